"""The tutorial's programs print what theory says they should."""

import math
import re

from harness import GRAVITY, ProgramTest, needs_mpi


class Tutorial(ProgramTest):
    def printed(self, lesson, label, **options):
        self.program = f"tutorial-{lesson}"
        return re.search(rf"^{label}: (\S+)", self.output(**options), re.M)[1]

    def test_fields_integrates_x_y_over_its_rectangle(self):
        self.assertAlmostEqual(float(self.printed("1-fields", "integral of x y")), 1, delta=1e-6)

    def test_wave_has_the_period_of_a_seiche(self):
        merian = 2 * 1000 / math.sqrt(GRAVITY * 10)
        self.assertAlmostEqual(float(self.printed("2-wave", "period")), merian, delta=1)

    def test_flow_has_poiseuille_s_speed(self):
        speed = float(self.printed("5-flow", "speed in the middle"))
        self.assertAlmostEqual(speed, 80 * 1e-3**2 / (8 * 1e-3), delta=5e-5)

    def test_acoustic_sounds_the_depth_of_the_rock(self):
        self.assertAlmostEqual(
            float(self.printed("10-acoustic", "sounded depth")), 402.5, delta=1.5
        )

    @needs_mpi
    def test_ranks_gives_one_checksum(self):
        one, four = (self.printed("3-ranks", "checksum", ranks=ranks) for ranks in (1, 4))
        self.assertEqual(one, four)

    @needs_mpi
    def test_halos_hold_the_neighbours_rows(self):
        self.program = "tutorial-4-halos"
        expected = [
            "rank 0: rows 0 to 2, between 9 and 3",
            "rank 1: rows 3 to 6, between 2 and 7",
            "rank 2: rows 7 to 9, between 6 and 0",
        ]
        self.assertEqual(sorted(self.output(ranks=3).splitlines()), expected)
