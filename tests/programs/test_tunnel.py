"""stencil-flow with its default settings, against published drags."""

import math

from harness import ProgramTest
from shapes import sphere, write_stl


class Spheres(ProgramTest):
    program = "stencil-flow"

    def assert_drag(self, reynolds, drag, tolerance):
        """The drags are those of the standard curve; see docs/stencil-flow.md."""
        write_stl(self.folder / "ball.stl", sphere(1))
        found = self.results(f"tunnel --stl ball.stl --reynolds {reynolds}", timeout=1800)
        self.assertIsNone(found["withheld"])
        self.assertAlmostEqual(found["drag_coefficient"], drag, delta=tolerance * drag)
        self.assertLess(found["drag_uncertainty"], tolerance / 2 * drag)
        return found

    def test_a_steady_wake(self):
        self.assertIsNone(self.assert_drag(100, 1.09, 0.05)["strouhal"])

    def test_a_periodic_wake(self):
        found = self.assert_drag(300, 0.66, 0.05)
        # Johnson and Patel, J. Fluid Mech. 378 (1999) 19.
        self.assertAlmostEqual(found["strouhal"], 0.137, delta=0.05 * 0.137)

    def test_a_turbulent_wake(self):
        found = self.assert_drag(1000, 0.47, 0.15)
        # The wake wanders slowly, which must not be taken for its shedding at about 0.2.
        self.assertTrue(found["strouhal"] is None or 0.17 < found["strouhal"] < 0.23)

    def test_zick_and_homsy_s_arrays_on_24_cells_whatever_tau(self):
        for fraction, drag in {0.027: 2.008, 0.064: 2.810, 0.125: 4.292}.items():
            share = (6 * fraction / math.pi) ** (1 / 3)
            size = round(24 / share)
            for tau in (0.8, 3):
                with self.subTest(fraction=fraction, tau=tau):
                    flags = f"spheres --size {size} --diameter {size * share} --tau {tau}"
                    self.assertAlmostEqual(self.results(flags)["drag_k"], drag, delta=0.01 * drag)
