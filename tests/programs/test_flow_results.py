"""stencil-flow's results against published ones, and its files against its results."""

import csv
import math
import statistics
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
        self.assertAlmostEqual(found["drag_k"], 2.842, delta=0.01 * 2.842)
        # The sphere takes all that drives the fluid. With U = L = 1 the viscosity is d/0.1.
        drive = 3 * math.pi * 0.5 * (0.5 / 0.1)
        force = float(self.table("out/forces.csv")[-1]["fx"])
        self.assertAlmostEqual(force / drive, 1 - found["solid_fraction"], delta=0.005)

    def test_coarse_spheres_tell_their_error_whatever_tau(self):
        stiff, loose = (
            self.results(f"spheres --size 16 --diameter 9.9256 --tau {t}") for t in (0.7, 5)
        )
        (warning,) = stiff["warnings"]
        self.assertIn("about 3%, since the sphere", warning)
        self.assertAlmostEqual(stiff["drag_k"], 4.292, delta=0.03 * 4.292)  # Zick and Homsy
        self.assertAlmostEqual(loose["drag_k"] / stiff["drag_k"], 1, delta=1e-3)

    def test_a_cylinder_sheds_eddies_until_its_means_are_known(self):
        found = self.results("tunnel --stl rod.stl --section --cells 12 --out out")
        (warning,) = found["warnings"]
        self.assertIn("give --cells 27", warning)
        # Williamson's fit to measurements, J. Fluid Mech. 206 (1989) 579.
        self.assertAlmostEqual(
            found["strouhal"], -3.3265 / 100 + 0.1816 + 1.6e-4 * 100, delta=0.005
        )
        self.assertLess(found["drag_uncertainty"], 0.01 * found["drag_coefficient"])
        self.assertLess(abs(found["lift_coefficient"]), 0.01 * found["drag_coefficient"])
        self.assertLess(found["steps"] * found["dt"], 150)
        rows = [r for r in self.table("out/forces.csv") if int(r["step"]) > found["mean_from_step"]]
        lift = statistics.pstdev(float(row["cy"]) for row in rows)
        self.assertAlmostEqual(found["lift_deviation"], lift, delta=1e-5)
        self.assertGreater(lift, 0.1)

        # The eddies pass on both sides in turn, so on the axis v swings about 0.
        _, means = read_image(self.folder / "out/means_000000.vti")
        columns, lines, _ = found["size"]
        cells = [(lines // 2 - side) * columns + columns * 2 // 3 for side in (0, 1)]
        self.assertLess(abs(sum(means["mean_velocity"][3 * cell + 1] for cell in cells)), 0.1)
        self.assertGreater(means["velocity_covariance"][6 * cells[0] + 1], 0.3**2 / 2)

    def test_the_uncertainty_covers_a_drag_that_still_drifts(self):
        run = "tunnel --stl rod.stl --size 96x64 --reynolds 20 --quiet"
        early, late = (self.results(f"{run} --steps {steps}") for steps in (1600, 8000))
        error = abs(early["drag_coefficient"] - late["drag_coefficient"])
        self.assertTrue(late["drag_uncertainty"] < error < early["drag_uncertainty"] < 10 * error)
        self.assertIsNone(late["strouhal"])

    def test_a_raised_nose_lifts_and_pitches_up(self):
        write_stl(self.folder / "plate.stl", box(8, 1, 20))
        found = self.results("tunnel --stl plate.stl --size 96x64 --rotate 0,0,-15 --reynolds 50")
        self.assertGreater(found["lift_coefficient"], 0.5)
        self.assertLess(found["pitch_coefficient"], 0)
        height = math.sin(math.radians(15)) + math.cos(math.radians(15)) / 8
        self.assertAlmostEqual(found["frontal_area"] * found["model_cells"], height)

    def test_backspin_lifts_and_is_braked(self):
        found = self.results("tunnel --stl rod.stl --size 96x64 --reynolds 20 --spin z:-1 --quiet")
        # Without friction the circulation of the rim would give 2 pi.
        self.assertTrue(2 < found["lift_coefficient"] < 2 * math.pi)
        self.assertGreater(found["pitch_coefficient"], 0)

    def test_lift_brings_no_drag_in_a_narrow_jet(self):
        """Uncorrected, the two drags would differ by Cl^2 (1/8 - 1/16)/4."""
        run = "tunnel --stl rod.stl --cells 8 --reynolds 50 --spin z:1.8 --steps 5000 --quiet"
        narrow = self.results(f"{run} --size 160x64 --out out")
        wide = self.results(f"{run} --size 160x128")
        lift = wide["lift_coefficient"]
        difference = narrow["drag_coefficient"] - wide["drag_coefficient"]
        self.assertLess(abs(difference), lift**2 / 64 / 3)
        self.assertAlmostEqual(wide["downwash_degrees"], math.degrees(-lift / 64), delta=0.1)
        rows = self.table("out/forces.csv")
        drags = [float(row["cx"]) for row in rows if int(row["step"]) > narrow["mean_from_step"]]
        self.assertAlmostEqual(statistics.mean(drags), narrow["drag_coefficient"], delta=0.01)
        self.assertRegex("\n".join(narrow["warnings"]), r"turns the wind.* --size \d+x\d+")
        self.assertIn("turns the wind", self.results(f"{run} --size 160x40")["withheld"])
        self.assertEqual(self.results(f"{run} --size 96x40 --boundary slip")["downwash_degrees"], 0)

    def test_a_dying_gust_is_not_shedding(self):
        """A cylinder's wake is steady below a Reynolds number of 47."""
        run = "tunnel --stl rod.stl --size 128x96 --cells 8 --reynolds 40 --steps 5400 --quiet"
        found = self.results(run)
        self.assertGreater(found["lift_deviation"], 1e-3 * found["drag_coefficient"])
        self.assertIsNone(found["strouhal"])

    def test_faces_on_the_centres_of_cells_leave_a_model_symmetric(self):
        write_stl(self.folder / "bar.stl", box(10, 5, 99))
        found = self.results("tunnel --stl bar.stl --size 96x64 --cells 10 --steps 0 --quiet")
        self.assertEqual(found["solid_cells"], 10 * 6)

    def test_the_ground_lies_at_its_gap_and_moves_with_the_wind(self):
        self.results("tunnel --stl rod.stl --size 96x64 --ground 0.5 --steps 400 --out out --quiet")
        image, arrays = read_image(self.folder / "out/snapshots_000000.vti")
        self.assertAlmostEqual(image["Origin"][1] - image["Spacing"][1] / 2, -1)
        self.assertEqual(arrays["solid"].index(1) // 96, 4)
        self.assertAlmostEqual(arrays["velocity"][3 * 95], 1, delta=0.2)  # half a cell above it

    def test_si_units_scale_every_result(self):
        run = "tunnel --stl rod.stl --size 96x64 --steps 2500 --spin z:0.2"
        plain = self.results(f"{run} --reynolds 20")
        si = "--wind 0.002 --length 0.01 --viscosity 1e-6 --density 1000"
        found = self.results(f"{run} {si} --out out --snapshot-every 1000")
        self.assertAlmostEqual(found["drag_coefficient"], plain["drag_coefficient"], delta=1e-4)
        cell, pressure = 0.01 / 8, 1000 * 0.002**2 / 2
        self.assertAlmostEqual(found["dt"], 0.1 * cell / 0.002)
        self.assertAlmostEqual(found["frontal_area"], plain["frontal_area"])
        self.assertAlmostEqual(found["frontal_area_m2"] / found["frontal_area"], 0.01**2)
        newtons = found["drag_coefficient"] * pressure * 0.01 * cell
        self.assertAlmostEqual(found["drag_n"] / newtons, 1)
        self.assertAlmostEqual(found["drag_n_per_m"] * cell / newtons, 1)
        moment = plain["pitch_coefficient"] * pressure * 0.01 * cell * 0.01
        self.assertAlmostEqual(found["pitch_n_m"] / moment, 1, delta=1e-3)
        last = self.table("out/forces.csv")[-1]
        self.assertEqual((last["step"], last["time_s"]), ("2500", "156.25"))
        self.assertAlmostEqual(float(last["fx_n"]) / newtons, 1, delta=0.05)

        index = ElementTree.parse(self.folder / "out/snapshots.pvd").findall("*/DataSet")
        self.assertEqual(
            [round(float(e.get("timestep")), 2) for e in index], [0, 62.5, 125, 156.25]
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
        self.assertIn("validated up to Reynolds number 1000", done.stderr)
        self.assertIn("QR eddy viscosity", done.stdout)
        self.assertTrue(0.5 < float(done.stdout.split("Drag")[1].split()[1]) < 4)

    def test_forces_on_an_unresolved_body_are_withheld_whatever_the_model(self):
        run = "tunnel --stl rod.stl --size 48x32 --cells 8 --steps 1200 --wind 1 --length 1"
        for flags, cells in {
            "--reynolds 400": 15,
            "--reynolds 10000": 134,
            "--reynolds 10000 --smagorinsky 0.3 --trt": 134,
            "--reynolds 16 --smagorinsky 1": 16,
        }.items():
            with self.subTest(flags):
                found = self.results(f"{run} {flags} --quiet")
                self.assertEqual(found["cells_needed"], cells)
                self.assertIn(f" {cells} cells long", found["withheld"])
                for force in ("drag", "lift", "side"):
                    for kind in ("coefficient", "uncertainty", "deviation", "n"):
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
            (
                "tunnel --stl rod.stl --size 48x32 --cells 8 --reynolds 20",
                "drag_coefficient",
                "an open face",
            ),
            ("spheres --size 8", "drag_k", "a sphere 8 cells long"),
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
            (
                "tunnel --stl ball.stl --size 40x36x33 --rotate 9,20,3 --steps 90",
                ["forces.csv", "means_000000.vti"],
            ),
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
