"""The tutorial's programs print what theory says they should."""

import csv
import math
import re
import unittest

from harness import FAULT_HEADER, GRAVITY, PROGRAMS, ProgramTest, needs_mpi, read_netcdf

needs_io = unittest.skipUnless((PROGRAMS / "stencil-pde").exists(), "this build has no I/O")


class Tutorial(ProgramTest):
    def printed(self, lesson, label, **options):
        self.program = f"tutorial-{lesson}"
        return re.search(rf"^{label}: (\S+)", self.output(**options), re.M)[1]

    def test_fields_integrates_x_y_over_its_rectangle(self):
        self.assertAlmostEqual(float(self.printed("01-fields", "integral of x y")), 1, delta=1e-6)

    def test_basin_has_the_period_of_a_seiche(self):
        merian = 2 * 1000 / math.sqrt(GRAVITY * 10)
        self.assertAlmostEqual(float(self.printed("02-basin", "period")), merian, delta=1)

    def test_clock_brings_the_frost_of_a_half_space(self):
        reach = 2 * math.sqrt((10 * 2.5e-7 + 14 * 8e-7) * 3600)
        exact = 5 - 15 * math.erfc(0.215 / reach)
        found = float(self.printed("17-clock", "after 24 hours"))
        self.assertAlmostEqual(found, exact, delta=15 * (0.01 / reach) ** 2)

    @needs_io
    def test_output_writes_one_wave_into_every_file(self):
        self.program = "tutorial-03-output"
        self.output()
        with (self.folder / "island.csv").open(encoding="utf-8") as table:
            rows = [
                (float(row["surface_m"]), float(row["time_s"])) for row in csv.DictReader(table)
            ]
        # The gauge is 5 km from the hump's centre, and the crest leads by less than its radius.
        self.assertTrue(4000 < max(rows)[1] * math.sqrt(GRAVITY * 50) < 5000, max(rows))
        last_snapshot = read_netcdf(self.folder / "island.nc", "surface")[-300 * 200 :]
        self.assertAlmostEqual(last_snapshot[100 * 300 + 130], rows[-1][0], delta=1e-7)
        self.assertEqual((self.folder / "island.pvd").read_text().count(".vti"), 4)
        self.assertEqual((self.folder / "island.png").read_bytes()[1:4], b"PNG")

    @needs_io
    def test_checkpoint_ends_as_the_unbroken_run(self):
        self.program = "tutorial-04-checkpoint"
        found = dict(line.split(": ") for line in self.output().splitlines())
        self.assertEqual(found["resumed at step"], "75")
        self.assertEqual(found["restored"], found["unbroken"])

    @needs_io
    def test_long_run_prints_the_same_in_several_jobs(self):
        self.program = "tutorial-18-long-run"
        whole = self.output()
        self.assertEqual(
            [int(line.split()[0]) for line in whole.splitlines()], [*range(0, 601, 120)]
        )
        jobs = [self.launch("1e-9") for _ in range(2)]
        self.assertEqual([job.returncode for job in jobs], [3, 3])
        self.assertEqual("".join(job.stdout for job in jobs) + self.output(), whole)

    @needs_io
    def test_tsunami_brings_the_buoy_the_wave_that_the_program_does(self):
        self.write_relief("sea.asc", (-96, -64, -46, -10), 0.5, lambda *_: -4000)
        (self.folder / "quake.csv").write_text(f"{FAULT_HEADER}\n-76,-33,30,300,100,45,15,90,9\n")
        self.program = "tutorial-16-tsunami"
        found = dict(line.split()[:2] for line in self.output("sea.asc quake.csv").splitlines())
        # The crest comes from the fault's upper edge, which is 1967 km from the buoy.
        seconds = 1967e3 / math.sqrt(GRAVITY * 4000)
        self.assertAlmostEqual(float(found["after:"]), seconds, delta=50e3 / 198)
        self.program = "stencil-tsunami"
        run = "--bathymetry sea.asc --fault quake.csv --region -90/-66/-42/-15 --resolution 10"
        gauge = self.gauges(f"{run} --method lattice --steps 500 --gauge g:-86.392,-17.975")["g"]
        self.assertAlmostEqual(float(found["crest:"]), gauge["max_m"], delta=5e-5)

    def test_poisson_sags_as_fourier_s_series_says(self):
        self.need_f64()
        terms = ((-1) ** (n // 2) / (n**3 * math.cosh(n * math.pi / 2)) for n in range(1, 20, 2))
        exact = 1 / 8 - 4 / math.pi**3 * sum(terms)
        self.assertAlmostEqual(
            float(self.printed("12-poisson", "sag at the centre")), exact, delta=1e-5
        )

    def test_raw_kernel_doubles_every_cell(self):
        self.assertEqual(self.printed("15-raw-kernel", "mean"), "6")

    def test_flow_has_poiseuille_s_speed(self):
        speed = float(self.printed("10-flow", "speed in the middle"))
        self.assertAlmostEqual(speed, 80 * 1e-3**2 / (8 * 1e-3), delta=5e-5)

    def test_acoustic_sounds_the_depth_of_the_rock(self):
        self.assertAlmostEqual(
            float(self.printed("11-acoustic", "sounded depth")), 402.5, delta=1.5
        )

    def test_heat_settles_where_the_biot_number_says(self):
        self.assertAlmostEqual(float(self.printed("07-heat", "at the end")), 80, delta=0.02)

    @needs_io
    def test_heat_sink_gives_the_chip_s_heat_to_the_air(self):
        self.program = "tutorial-20-heat-sink"
        rows = re.findall(r"(\d+) min: chip (\S+), fin (\S+)", self.output())
        chip, fin = ({int(row[0]): float(row[n]) - 20 for row in rows} for n in (1, 2))
        # The base and eight fins, in mm, are nearly at one temperature. The tips are the coolest.
        area = 2 * 64 * 64 - 32 * 32 + 4 * 64 * 8 + 8 * 2 * 52 * (64 + 2)
        capacity = 2.43e6 * 64 * (64 * 8 + 8 * 2 * 52) + 2.2e6 * 32 * 32 * 4
        loss = 8 * area * 1e-6
        self.assertTrue(0.94 < fin[60] / (15 / loss) < 1, fin)
        self.assertAlmostEqual(fin[70] / fin[60], math.exp(-600e9 * loss / capacity), delta=0.015)
        # From the middle of the pad's lowest layer, and a few degrees more through the metal.
        self.assertTrue(0 < chip[60] - fin[60] - 15 / 0.032**2 * 3.5e-3 / 3 < 4, chip)
        self.assertEqual((self.folder / "heat-sink.png").read_bytes()[1:4], b"PNG")

    @needs_io
    def test_flood_has_the_volume_of_critical_flow_over_the_gap(self):
        self.program = "tutorial-21-flood"
        # The head over a gap of 40 m rises to 1.5 m and falls again, at 3.5 m in 900 s.
        weir = 40 * math.sqrt(9.81) * (2 / 3) ** 1.5 * 1.5**2.5 / 2.5 * 2 * 900 / 3.5
        self.assertAlmostEqual(float(self.output().split()[0]) * 1000 / weir, 1, delta=0.2)
        self.assertEqual((self.folder / "flood.png").read_bytes()[1:4], b"PNG")

    def test_nests_have_the_run_up_of_synolakis(self):
        # The highest surface of NTHMP's first problem in 50 m of water, and its limit.
        self.assertAlmostEqual(float(self.printed("22-nests", "run-up")) / 4.545, 1, delta=0.05)

    def test_a_spinning_cylinder_has_its_lift(self):
        # Kang, Choi and Lee, Phys. Fluids 11 (1999) 3312: 2.48 at this spin and Re 100.
        lift = float(self.printed("24-magnus", "lift coefficient"))
        self.assertAlmostEqual(lift / 2.48, 1, delta=0.05)

    def test_rock_has_the_permeability_of_a_square_duct(self):
        exact = 0.14057701 * 50e-6**2 * (20 / 32) ** 2 / 9.869e-13
        printed = float(self.printed("23-rock", "permeability"))
        self.assertAlmostEqual(printed / exact, 1, delta=0.01)

    def test_laplace_has_the_capacitance_of_a_square_line(self):
        # Sides in the ratio 2 have 10.234 times the permittivity, by conformal mapping.
        self.assertAlmostEqual(float(self.printed("09-laplace", "capacitance")), 90.6, delta=0.2)

    def test_string_sounds_an_a(self):
        self.assertAlmostEqual(float(self.printed("08-string", "pitch")), 110, delta=0.2)

    @needs_mpi
    def test_gray_scott_grows_alike_on_any_ranks(self):
        self.program = "tutorial-06-gray-scott"
        one, two = (self.output(ranks=ranks) for ranks in (1, 2))
        self.assertEqual(one, two)
        seed = 0.25 * math.pi * 6**2
        self.assertGreater(float(re.search(r"total: (\S+)", one)[1]), 20 * seed)

    def test_burgers_decays_as_its_characteristics_say(self):
        self.program = "tutorial-19-burgers"
        rows = re.findall(r"(\d) s: crest (\S+) m/s, step (\S+)", self.output())
        self.assertEqual(len(rows), 5)
        for seconds, crest, step in (map(float, row) for row in rows[1:]):
            # The crest has come from x to the shock at 1/2, so sin(2 pi x) t = 1/2 - x.
            x = 0.0
            for _ in range(50):
                x = math.asin((0.5 - x) / seconds) / (2 * math.pi)
            self.assertAlmostEqual(crest, math.sin(2 * math.pi * x), delta=2e-3 / seconds)
            self.assertAlmostEqual(step, 0.9e-3 / crest, delta=1e-5)

    @needs_mpi
    def test_ranks_gives_one_checksum(self):
        one, four = (self.printed("05-ranks", "checksum", ranks=ranks) for ranks in (1, 4))
        self.assertEqual(one, four)

    @needs_mpi
    def test_halos_hold_the_neighbours_rows(self):
        self.program = "tutorial-13-halos"
        expected = [
            "rank 0: rows 0 to 2, between 9 and 3",
            "rank 1: rows 3 to 6, between 2 and 7",
            "rank 2: rows 7 to 9, between 6 and 0",
        ]
        self.assertEqual(sorted(self.output(ranks=3).splitlines()), expected)

    @needs_mpi
    def test_projection_keeps_the_vortex_free_of_divergence(self):
        self.need_f64()
        self.program = "tutorial-14-projection"
        found = dict(line.split(": ") for line in self.output(ranks=3).splitlines())
        self.assertLess(float(found["divergence"]), 1e-9)
        self.assertLess(float(found["error in u"]), 1e-4)
        self.assertLess(float(found["error in p"]), 2e-3)
