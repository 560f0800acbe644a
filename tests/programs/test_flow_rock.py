"""stencil-flow rock on samples whose permeability is known, and on those that it must refuse."""

import math
import os
import random
import struct
import unittest

from harness import ProgramTest, in_full, needs_mpi, read_image

VOXEL = 2e-6
DARCY = 9.869233e-13
# The mean speed in a square duct over its side squared, from the series for Poiseuille flow.
SQUARE_DUCT = 0.14057701 / 4
TOLERANCE = 1e-3
KEYS = """version device ranks cells seconds warnings size steps axis voxel_size_m porosity
    connected_porosity percolates fluid_cells bytes_per_fluid_cell throat_m permeability_m2
    permeability_darcy permeability_error_m2 withheld cells_needed"""


def voxels(size, value):
    nx, ny, nz = size
    return bytes(value(x, y, z) for z in range(nz) for y in range(ny) for x in range(nx))


def duct(x, y, z):
    """In 6 x 16 x 14: 12 voxels square along x, beside a closed pore and one at the inlet."""
    return not ((1 <= y < 13 and 1 <= z < 13) or (x, y, z) in ((0, 14, 5), (3, 14, 5)))


def pack(size):
    """The voxels of overlapping spheres of radius 3, which leave 40% as pores."""
    draw = random.Random(1).randrange
    span = range(-3, 4)
    ball = [(x, y, z) for x in span for y in span for z in span if x * x + y * y + z * z <= 9]
    count = math.prod(n + 6 for n in size) // 135
    centres = [[draw(-3, n + 3) for n in size] for _ in range(count)]
    return {(a + x, b + y, c + z) for a, b, c in centres for x, y, z in ball}


def imagej_stack(size, data, sides):
    """A TIFF of one directory, with voxels of `sides` micrometres."""
    text = f"ImageJ=1.54\nimages={size[2]}\nunit=micron\nspacing={sides[2]}\n".encode()
    tags = [(256, 3, 1, size[0]), (257, 3, 1, size[1]), (258, 3, 1, 8), (262, 3, 1, 1)]
    tags += [(270, 2, len(text) + 1, 144), (273, 4, 1, 256), (279, 4, 1, size[0] * size[1])]
    tags += [(282, 5, 1, 128), (283, 5, 1, 136)]
    head = b"II*\0" + struct.pack("<IH", 8, len(tags))
    head += b"".join(struct.pack("<HHII", *tag) for tag in tags)
    head = head.ljust(128, b"\0") + struct.pack("<4I", 1, sides[0], 1, sides[1]) + text
    return head.ljust(256, b"\0") + data


class Rock(ProgramTest):
    program = "stencil-flow"

    def scan(self, size, value):
        """Writes a raw scan, and returns the flags for it."""
        (self.folder / "scan.raw").write_bytes(voxels(size, value))
        return f"rock --image scan.raw --size {'x'.join(map(str, size))} --voxel-size {VOXEL}"

    def assert_duct(self, found, share):
        """A sum over n voxels of a parabola's values is high by 1/(2 n^2), along each side."""
        exact = share * SQUARE_DUCT * (12 * VOXEL) ** 2
        self.assertAlmostEqual(found["permeability_m2"] / exact, 1, delta=1 / 12**2 + TOLERANCE)

    def test_a_duct_beside_closed_pores(self):
        flags = self.scan((6, 16, 14), duct)
        found = self.results(f"{flags} --pore 0 --out out")
        self.assertEqual(set(found), set(KEYS.split()))
        self.assertEqual(found["porosity"], (6 * 144 + 2) / 1344)
        self.assertEqual(found["connected_porosity"], 6 * 144 / 1344)
        self.assertEqual(found["warnings"], [])
        self.assert_duct(found, 144 / (16 * 14))
        k = found["permeability_m2"]
        self.assertAlmostEqual(found["permeability_darcy"] * DARCY / k, 1)
        self.assertLessEqual(found["permeability_error_m2"], TOLERANCE * k)
        self.assertLess(found["bytes_per_fluid_cell"], 200)

        self.assertEqual((self.folder / "out/speed.png").read_bytes()[:4], b"\x89PNG")
        image, arrays = read_image(self.folder / "out/snapshots_000000.vti")
        self.assertEqual(image["Spacing"], [VOXEL] * 3)
        self.assertAlmostEqual(sum(arrays["velocity"][::3]) / 1344, 1, places=4)
        self.assertEqual([arrays["solid"].count(label) for label in (0, 2)], [6 * 144, 2])
        middle = 6 * (7 + 16 * 7)
        for x in range(6):
            self.assertAlmostEqual(arrays["pressure"][middle + x], 1 - (x + 0.5) / 6, places=2)

    def test_a_periodic_slit_along_another_axis(self):
        flags = self.scan((10, 3, 4), lambda x, y, z: 255 * (x < 2))
        found = self.results(f"{flags} --periodic xyz --axis z")
        exact = 0.8 * (8 * VOXEL) ** 2 / 12 * (1 + 1 / (2 * 8**2))
        self.assertAlmostEqual(found["permeability_m2"] / exact, 1, delta=TOLERANCE)
        # A tube that shears its fluid as much as a slit does is wider by the root of 2.4.
        self.assertAlmostEqual(found["throat_m"] / (8 * VOXEL * math.sqrt(2.4)), 1, delta=1 / 8**2)

    @in_full
    def test_a_crop_of_grey_values_has_sealed_sides(self):
        flags = self.scan((6, 16, 14), lambda x, y, z: 100 * duct(x, y, z) + x + 2 * y)
        self.refused(flags, "not segmented", "--pore LEAST:GREATEST")
        found = self.results(f"{flags} --pore 0:99 --crop 2:,1:13,1:13")
        self.assertEqual((found["size"], found["porosity"]), ([4, 12, 12], 1))
        self.assert_duct(found, 1)

    @unittest.skipUnless("STENCIL_HAS_TIFF" in os.environ, "this build has no libtiff")
    def test_a_tiff_has_its_own_size_and_voxels(self):
        size, path = (6, 16, 14), self.folder / "scan.tif"
        path.write_bytes(imagej_stack(size, voxels(size, duct), (2, 2, 2)))
        found = self.results("rock --image scan.tif")
        self.assert_duct(found, 144 / (16 * 14))
        self.assertIn("if 0 is the solid", found["warnings"][0])
        path.write_bytes(imagej_stack(size, voxels(size, duct), (2, 2, 5)))
        self.refused("rock --image scan.tif", "2e-06 x 2e-06 x 5e-06 m", "cubes")

    def test_a_sample_that_does_not_percolate_gets_zero(self):
        flags = self.scan((8, 8, 8), lambda x, y, z: x == y or z > 2)
        sealed = self.results(f"{flags} --crop :,2:6,: --out out")
        self.assertEqual((sealed["permeability_m2"], sealed["percolates"]), (0, False))
        self.assertEqual((sealed["porosity"], sealed["connected_porosity"]), (21 / 64, 0))
        self.assertIn("does not percolate along x", sealed["warnings"][0])

    @in_full
    def test_what_cannot_be_trusted_is_withheld(self):
        flags = self.scan((4, 4, 4), lambda x, y, z: y != 1)
        found = self.results(flags)
        self.assertIsNone(found["permeability_m2"])
        self.assertIn("voxels wide", found["withheld"])
        self.assertGreater(self.results(f"{flags} --allow-unresolved")["permeability_m2"], 0)
        found = self.results(f"{self.scan((6, 16, 14), duct)} --steps 3")
        self.assertEqual((found["steps"], found["permeability_m2"]), (3, None))
        self.assertIn("--steps", found["withheld"])

    @in_full
    def test_what_fp32_cannot_reach_is_solved_in_fp64(self):
        self.need_f64()
        flags = f"{self.scan((6, 16, 14), duct)} --pore 0 --tolerance 1e-9"
        self.assertIn("fp64", self.results(f"{flags} --precision f32")["withheld"])
        found = self.results(flags)
        self.assert_duct(found, 144 / (16 * 14))
        self.assertLessEqual(found["permeability_error_m2"], 1e-9 * found["permeability_m2"])

    def test_a_size_in_the_wrong_order(self):
        grains = pack((32, 24, 16))
        flags = self.scan((32, 24, 16), lambda *at: at in grains)
        for size in ("32x16x24", "24x32x16", "16x24x32"):
            self.refused(flags.replace("32x24x16", size), "wrong order", "as 32x24x16")
        # Rows of 32, or slices of 32 x 8, would be more alike in these layers.
        self.results(f"{self.scan((16, 32, 8), lambda x, y, z: y % 2)} --steps 1")
        self.results(f"{self.scan((32, 32, 8), lambda x, y, z: z % 4 < 2)} --steps 1")

    def core(self, outside):
        """Of radius 14 along z. The square inside it has the 20 voxels from 6 on."""
        grains = pack((32, 32, 32))
        return self.scan(
            (32, 32, 32),
            lambda x, y, z: outside if math.hypot(x - 15.5, y - 15.5) > 14 else (x, y, z) in grains,
        )

    def test_a_round_core_is_told_its_crop(self):
        crop = "--crop 6:26,6:26,0:32"
        found = self.results(f"{self.core(0)} --pore 0 --axis z --steps 1 --crop 1:,:,:")
        self.assertIn(crop, found["withheld"])
        flags = f"{self.core(2)} --pore 0 --axis z --steps 1"
        found = self.results(flags)
        self.assertRegex(found["warnings"][0], f"too low.*round core along z.*{crop}")
        self.assertNotIn("core", found["withheld"])
        self.assertNotIn("core", str(self.results(f"{flags} {crop}")["warnings"]))

    @in_full
    def test_a_ball_in_a_duct_is_no_core(self):
        flags = self.scan((16, 16, 16), lambda *at: math.dist(at, [7.5] * 3) < 7)
        self.assertNotIn("core", str(self.results(f"{flags} --steps 1")["warnings"]))

    def test_a_sample_shorter_than_its_pores(self):
        grains = pack((24, 16, 16))
        flags = self.scan((24, 16, 16), lambda *at: at in grains)
        for end, is_short in (1, True), (2, True), (24, False):
            found = self.results(f"{flags} --crop :{end},:,:")
            self.assertEqual("too short" in str(found["warnings"]), is_short, end)

    def test_bad_input(self):
        flags = self.scan((4, 4, 4), lambda x, y, z: x % 3)
        for words, *fragments in [
            ("rock", "--image FILE"),
            ("rock --image .", "folder"),
            ("rock --image scan.raw", "4x4x4", "--size"),
            ("rock --image scan.raw --size 4", "--voxel-size"),
            ("rock --image scan.raw --size 4x4x5", "--size", "64 bytes", "80"),
            (flags, "0 (50%), 1 (25%), 2 (25%)", "--pore"),
            (f"{flags} --crop :5,:,:", "0:4 along x"),
            (f"{flags} --crop 2:2,:,:", "three ranges"),
            (f"{flags} --pore 9:1", "rising"),
            (f"{flags} --storage f16", "does not apply to rock"),
            (f"{flags} --out out --resume", "no checkpoints"),
            ("cavity --axis z", "does not apply to cavity"),
        ]:
            with self.subTest(words):
                self.refused(words, *fragments)

    @needs_mpi
    def test_ranks_give_the_same_figures_and_files(self):
        flags = self.scan((12, 9, 10), lambda x, y, z: (x // 3 + y // 3 + 2 * (z // 4)) % 4 == 0)
        flags += " --periodic y --crop 1:,:,:"
        one, many = self.results(f"{flags} --out a"), self.results(f"{flags} --out b", ranks=3)
        for key in one.keys() - {"ranks", "seconds", "bytes_per_fluid_cell"}:
            self.assertEqual(many[key], one[key], key)
        for name in ("speed.png", "snapshots_000000.vti"):
            files = [(self.folder / out / name).read_bytes() for out in "ab"]
            self.assertTrue(files[0] == files[1], name)
        found = self.results(f"{self.core(0)} --pore 0 --steps 1", ranks=3)
        self.assertIn("--crop 6:26,6:26,0:32", found["withheld"])
        # No rank sees more than two of the values.
        self.refused(self.scan((4, 4, 30), lambda x, y, z: z // 10), "2 (33.3%)", ranks=3)
