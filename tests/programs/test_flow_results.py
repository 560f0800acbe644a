"""stencil-flow's results against published ones, and its files against its results."""

import csv
import math
import re
from itertools import pairwise
from xml.etree import ElementTree

from harness import ProgramTest, needs_mpi, read_image
from shapes import box, circle, prism, sphere, write_stl


def interpolate(pairs, position):
    for (a, at_a), (b, at_b) in pairwise(pairs):
        if a <= position <= b:
            return at_a + (at_b - at_a) * (position - a) / (b - a)
    raise ValueError(position)


class Results(ProgramTest):
    program = "stencil-flow"

    def setUp(self):
        super().setUp()
        write_stl(self.folder / "rod.stl", prism(circle(1), 9))
        write_stl(self.folder / "ball.stl", sphere(1))

    def table(self, name):
        with (self.folder / name).open() as file:
            return list(csv.DictReader(file))

    def test_a_run_too_short_to_measure_a_change_reports_none(self):
        found = self.results("spheres --size 32 --steps 10")
        self.assertEqual((found["steady"], found["change"]), (False, None))
        self.assertIsNone(found["drag_k"])
        self.assertIn("of the force on the fluid", found["withheld"])

    def test_the_cavity_has_ghia_s_profiles(self):
        found = self.results("cavity --size 64x64 --reynolds 100 --out out")
        self.assertTrue(found["steady"])
        # Ghia, Ghia and Shin, J. Comput. Phys. 48 (1982) 387.
        for key, position, speed in (
            ("u_centre", 0.4531, -0.21090),
            ("u_centre", 0.9531, 0.68717),
            ("v_centre", 0.2344, 0.17527),
            ("v_centre", 0.8047, -0.24533),
        ):
            self.assertAlmostEqual(interpolate(found[key], position), speed, delta=0.012)
        self.assertEqual([found["u_centre"][0], found["u_centre"][-1]], [[0, 0], [1, 1]])
        for row, (x, v) in zip(self.table("out/profiles.csv"), found["v_centre"], strict=True):
            self.assertEqual(float(row["x"]), x)
            self.assertAlmostEqual(float(row["v"]), v, delta=1e-7)
        for name in ("speed", "vorticity", "profiles"):
            self.assertEqual((self.folder / f"out/{name}.png").read_bytes()[1:4], b"PNG")

    def test_a_thin_periodic_cavity_is_the_plane_one(self):
        plane = self.results("cavity --size 17x16 --steps 201")
        thin = self.results("cavity --size 17x16x3 --periodic z --steps 201")
        self.assertEqual((plane["steps"], plane["cells"], thin["cells"]), (201, 272, 816))
        self.assertEqual(thin["u_centre"], plane["u_centre"])

    def test_spheres_have_zick_and_homsy_s_drag(self):
        found = self.results("spheres --size 32 --diameter 16 --tau 1 --out out")
        self.assertEqual((found["withheld"], found["warnings"]), (None, []))
        self.assertAlmostEqual(found["drag_k"], 2.842, delta=0.04 * 2.842)
        # The sphere takes all that drives the fluid. With U = L = 1 the viscosity is d/0.1.
        drive = 3 * math.pi * 0.5 * (0.5 / 0.1)
        force = float(self.table("out/forces.csv")[-1]["fx"])
        self.assertAlmostEqual(force / drive, 1 - found["solid_fraction"], delta=0.005)

    def test_spheres_with_a_narrow_throat_tell_their_error(self):
        found = self.results("spheres --size 16 --diameter 16 --trt")
        (warning,) = found["warnings"]
        self.assertIn("about 15%, since the throat", warning)
        self.assertAlmostEqual(found["drag_k"], 42.1, delta=0.15 * 42.1)  # Zick and Homsy

    def test_a_cylinder_sheds_eddies_and_a_raised_nose_lifts(self):
        found = self.results("tunnel --stl rod.stl --size 160x80 --reynolds 100")
        self.assertGreater(found["lift_deviation"], 0.1)
        self.assertLess(abs(found["lift_coefficient"]), 0.1)
        write_stl(self.folder / "plate.stl", box(8, 1, 20))
        found = self.results("tunnel --stl plate.stl --size 96x64 --rotate 0,0,-15 --reynolds 50")
        self.assertGreater(found["lift_coefficient"], 0.5)

    def test_the_tunnel_tells_how_far_its_drag_is_above_that_in_open_air(self):
        found = self.results("tunnel --stl ball.stl --size 64 --reynolds 50 --steps 2400")
        (warning,) = found["warnings"]
        told = float(re.search(r"roughly (\d+)% above that in open air", warning)[1]) / 100
        open_air = 24 / 50 * (1 + 0.15 * 50**0.687)  # Schiller and Naumann
        self.assertTrue(told / 2 < found["drag_coefficient"] / open_air - 1 < 2 * told)

    def test_si_units_scale_every_result(self):
        run = "tunnel --stl rod.stl --size 96x64 --steps 2500"
        plain = self.results(f"{run} --reynolds 20")
        si = "--wind 0.002 --length 0.01 --viscosity 1e-6 --density 1000"
        found = self.results(f"{run} {si} --out out --snapshot-every 1000")
        self.assertAlmostEqual(found["drag_coefficient"], plain["drag_coefficient"], delta=1e-4)
        cell, pressure = 0.01 / 8, 1000 * 0.002**2 / 2
        self.assertAlmostEqual(found["dt"], 0.08 * cell / 0.002)
        self.assertAlmostEqual(found["frontal_area"], plain["frontal_area"])
        self.assertAlmostEqual(found["frontal_area_m2"] / found["frontal_area"], 0.01**2)
        newtons = found["drag_coefficient"] * pressure * 0.01 * cell
        self.assertAlmostEqual(found["drag_n"] / newtons, 1)
        last = self.table("out/forces.csv")[-1]
        self.assertEqual((last["step"], last["time_s"]), ("2500", "125"))
        self.assertAlmostEqual(float(last["fx_n"]) / newtons, 1, delta=0.05)

        index = ElementTree.parse(self.folder / "out/snapshots.pvd").findall("*/DataSet")
        self.assertEqual(
            [round(float(entry.get("timestep"))) for entry in index], [0, 50, 100, 125]
        )
        image, arrays = read_image(self.folder / "out" / index[-1].get("file"))
        self.assertAlmostEqual(image["Spacing"][0], cell)
        self.assertAlmostEqual(image["Origin"][1], -31.5 * cell)
        self.assertEqual(sum(arrays["solid"]), found["solid_cells"])
        self.assertAlmostEqual(arrays["velocity"][3 * 96 * 10], 0.002, delta=1e-4)
        self.assertTrue(1 < max(arrays["pressure"]) / pressure < 2.5)

    def test_a_fast_wind_gets_a_turbulence_model(self):
        run = "tunnel --stl rod.stl --size 96x64 --wind 20 --length 0.3"
        done = self.launch(f"{run} --allow-unresolved")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn("needs a model 40000 cells long", done.stderr)
        self.assertIn("Smagorinsky 0.16", done.stdout)
        self.assertTrue(0.5 < float(re.search(r"Drag +coefficient +(\S+),", done.stdout)[1]) < 4)

    def test_forces_on_an_unresolved_body_are_withheld_whatever_the_model(self):
        run = "tunnel --stl rod.stl --size 48x32 --cells 8 --steps 1200 --wind 1 --length 1"
        for flags, cells in {
            "--reynolds 10000": 1000,
            "--reynolds 10000 --smagorinsky 0.3 --trt": 1000,
            "--reynolds 16 --smagorinsky 1": 16,
        }.items():
            with self.subTest(flags):
                found = self.results(f"{run} {flags} --quiet")
                self.assertEqual(found["cells_needed"], cells)
                self.assertIn(f"a model {cells} cells long", found["withheld"])
                for force in ("drag", "lift", "side"):
                    for kind in ("coefficient", "deviation", "n"):
                        self.assertIsNone(found[f"{force}_{kind}"])

        text = self.launch(f"{run} --out out").stdout
        self.assertIn("Withheld", text)
        self.assertNotIn("coefficient", text)
        rows = self.table("out/forces.csv")
        self.assertEqual({cell for row in rows for cell in list(row.values())[2:]}, {""})
        self.assertEqual((self.folder / "out/speed.png").read_bytes()[1:4], b"PNG")

    def test_a_picture_without_its_figures_gives_the_reason(self):
        """These runs differ in the reason alone."""
        for cells in (8, 9):
            self.results(f"cavity --size {cells}x{cells} --steps 0 --out {cells} --quiet")
        self.assertNotEqual(*((self.folder / f"{n}/profiles.png").read_bytes() for n in (8, 9)))

    def test_unresolved_profiles_and_drags_are_withheld_unless_allowed(self):
        for run, key, reason in (
            ("cavity --size 16x16 --reynolds 1000 --smagorinsky 0.2 --steps 9", "u_centre", "72"),
            ("cavity --size 16x16 --reynolds 1 --lid 0.1 --steps 9", "v_centre", "tau 5.3"),
            ("spheres --size 8", "drag_k", "a sphere 8 cells long"),
            ("spheres --size 16 --tau 3", "drag_k", "--trt"),
            ("spheres --size 16 --tolerance 0.5", "drag_k", "smaller --tolerance"),
        ):
            with self.subTest(run):
                found = self.results(f"{run} --quiet")
                self.assertIsNone(found[key])
                self.assertIn(reason, found["withheld"])
                allowed = self.results(f"{run} --quiet --allow-unresolved")
                self.assertIsNotNone(allowed[key])
                self.assertIsNone(allowed["withheld"])
                self.assertIn(reason, allowed["warnings"][0])

    def test_a_viscous_cavity_has_stokes_s_flow(self):
        """As the Reynolds number vanishes, v along the centre line becomes antisymmetric."""
        found = self.results("cavity --size 24x24 --reynolds 0.2")
        self.assertAlmostEqual(found["tau"], 1)
        speeds = [v for _, v in found["v_centre"]]
        self.assertGreater(max(speeds), 0.1)
        for left, right in zip(speeds, reversed(speeds), strict=True):
            self.assertAlmostEqual(left, -right, delta=0.002)

    def test_a_slow_shear_flow_is_steady_only_when_it_is_linear(self):
        run = "cavity --size 4x32 --periodic xz --reynolds 30"
        found = self.results(run)
        self.assertTrue(found["steady"])
        for y, u in found["u_centre"]:
            self.assertAlmostEqual(u, y / 8, delta=50 * 1e-4 * 1.1)
        self.assertIsNone(self.results(f"{run} --storage f16 --steps 0 --quiet")["u_centre"])

    @needs_mpi
    def test_ranks_and_snapshots_change_nothing(self):
        for run, files in (
            ("tunnel --stl ball.stl --size 40x36x33 --rotate 9,20,3 --steps 90", ["forces.csv"]),
            ("cavity --size 16 --reynolds 10", ["profiles.csv"]),
            ("spheres --size 16", ["forces.csv"]),
        ):
            with self.subTest(run):
                flags = f"{run} --allow-unresolved --quiet"
                one = self.results(f"{flags} --out one")
                many = self.results(f"{flags} --out many --snapshot-every 777", ranks=3)
                for key in one.keys() - {"ranks", "seconds"}:
                    self.assertEqual(many[key], one[key], key)
                last = ElementTree.parse(self.folder / "many/snapshots.pvd").findall("*/DataSet")[
                    -1
                ]
                pairs = [(name, name) for name in (*files, "speed.png")]
                for ours, theirs in [*pairs, (last.get("file"), "snapshots_000000.vti")]:
                    paths = (self.folder / "many" / ours, self.folder / "one" / theirs)
                    self.assertTrue(paths[0].read_bytes() == paths[1].read_bytes(), ours)
