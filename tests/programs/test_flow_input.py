"""What stencil-flow refuses, and what it warns of."""

from harness import ProgramTest, needs_mpi
from shapes import box, circle, prism, sphere, write_stl


class Input(ProgramTest):
    program = "stencil-flow"

    def setUp(self):
        super().setUp()
        write_stl(self.folder / "ball.stl", sphere(1))

    def warnings(self, flags):
        done = self.launch(flags)
        self.assertEqual(done.returncode, 0, done.stderr)
        return [line for line in done.stderr.splitlines() if "wind takes" not in line]

    def warned(self, flags, *fragments):
        (warning,) = self.warnings(flags)
        for fragment in ("stencil-flow: warning: ", *fragments):
            self.assertIn(fragment, warning)

    def test_flags_that_do_not_go_together(self):
        for flags, fragment in {
            "": "cavity, spheres, tunnel or rock",
            "pipe": "cavity, spheres, tunnel or rock",
            "tunnel": "--stl FILE",
            "cavity --tau 0.8": "--tau does not apply to cavity",
            "spheres --reynolds 10": "--reynolds does not apply to spheres",
            "cavity --periodic y": "the lid is on a y face",
            "cavity --size 64x64x1": "add --periodic z",
            "cavity --storage f16 --precision f64": "--storage",
            "cavity --snapshot-every 10": "--out",
            "cavity --steps 9000000000000": "the limit is 1e+12",
            "spheres --size 32x16": "cube",
            "spheres --size 16 --diameter 17": "from 2 to 16",
            "cavity --ground 0": "--ground does not apply to cavity",
            "tunnel --stl ball.stl --spin 1": "z:-0.5",
            "tunnel --stl ball.stl --section --spin x:1": "only about z",
            "tunnel --stl ball.stl --section --size 64": "NXxNY",
            "tunnel --stl ball.stl --wind 10": "--length",
            "tunnel --stl ball.stl --rotate 10": "0,0,-10",
            "tunnel --stl ball.stl --wind 1 --length 1 --viscosity 1 --reynolds 1": "leave out",
        }.items():
            with self.subTest(flags):
                self.refused(flags, fragment)

    def test_refusals_name_the_resolution_that_works(self):
        self.refused("cavity --size 64x64 --lid 0.4", "--lid 0.4", "Mach 0.69", "256 cells")
        self.refused("cavity --size 64x64 --reynolds 1e10", "tau", "5e+08 cells")
        self.refused("spheres --tau 0.5", "above 0.5")
        self.refused("tunnel --stl ball.stl --size 64 --cells 40", "the inlet", "--cells 32")
        self.refused("tunnel --stl ball.stl --ground 0", "would jam", "--ground 0.112")
        self.refused("tunnel --stl ball.stl --size 99x16 --cells 20", "wider", "--cells 16")

    def test_a_grid_too_large_is_refused_with_its_bytes(self):
        self.refused("cavity --size 100000", "8.9e+07 GB", "the device has")
        self.refused("cavity --size 100000 --storage f16", "5.1e+07 GB")
        self.refused("tunnel --stl ball.stl --size 9000000000000000000", "GB")

    def test_a_marginal_case_warns_once(self):
        self.warned("cavity --size 32x32 --lid 0.2 --steps 400", "Mach 0.35")
        self.assertIn(
            "may blow up", self.warnings("cavity --size 32x32 --reynolds 700 --steps 9")[1]
        )
        run = "tunnel --stl ball.stl --cells 8"
        self.warned(f"{run} --section --lattice-speed 0.2 --steps 20", "Mach 0.35")
        self.warned(f"{run} --section --steps 0 --trt", "--trt is unstable")
        near, coarse = self.warnings(f"{run} --size 96x64 --steps 1200 --tolerance 1")
        self.assertIn("--cells 8 in a --size 2.7 times", near)
        self.assertIn("give --cells 27", coarse)
        self.warned(
            "cavity --size 32x32 --reynolds 1 --lid 0.1 --steps 10", "tau 10.1", "--lid 0.0052"
        )
        self.assertEqual(self.warnings("cavity --size 32x32 --steps 10"), [])

    def test_a_blow_up_names_its_step(self):
        done = self.launch("cavity --size 32x32 --reynolds 1000 --quiet --json")
        self.assertRegex(self.message(done, 1, "Smagorinsky"), r"at step \d{2,3}\b")
        self.assertEqual(done.stdout, "")

    def test_the_rush_under_a_section_gets_a_speed_that_bears_it(self):
        write_stl(self.folder / "rod.stl", prism(circle(1), 9))
        run = "tunnel --stl rod.stl --size 224x112 --cells 27 --ground 0.2 --spin z:1 --steps 300"
        self.assertEqual(self.warnings(run), [])
        done = self.launch(f"{run} --lattice-speed 0.1 --quiet")
        self.assertRegex(self.message(done, 1, "give --lattice-speed 0.05"), r"at step \d+: ")

    def test_rounding_adds_no_cell_to_those_needed(self):
        run = "tunnel --stl ball.stl --size 64x64 --wind 0.1 --length 0.06 --steps 0 --quiet"
        self.assertEqual(self.results(run)["cells_needed"], 15)

    def test_faults_of_the_model(self):
        run = "tunnel --size 64 --reynolds 100 --steps 0 --stl"
        write_stl(self.folder / "torn.stl", sphere(1)[:500] + sphere(1)[501:])
        write_stl(self.folder / "finned.stl", box(8, 4, 4) + box(8, 8, 0.3))
        write_stl(self.folder / "foil.stl", box(8, 0.3, 8))
        self.assertEqual(self.warnings(f"{run} ball.stl"), [])
        self.warned(f"{run} torn.stl", "torn.stl", "3 open edges")
        self.warned(f"{run} finned.stl", "43% of the surface", "--cells 32")
        self.refused(f"{run} foil.stl", "fills no cell", "--cells 32")
        self.refused(f"{run} finned.stl --spin x:1", "round about x")
        self.refused(f"{run} absent.stl", "absent.stl")

    def test_a_thin_model_gets_the_cells_that_keep_it(self):
        write_stl(self.folder / "foil.stl", box(100, 1.5, 400))
        found = self.results("tunnel --stl foil.stl --section --steps 0 --quiet")
        self.assertGreater(found["model_cells"], 100 / 1.5)

    def test_a_sharp_edge_is_no_fault_but_a_fin_is(self):
        write_stl(self.folder / "wedge.stl", prism([(0, 0), (3, -1), (10, 0), (3, 1)], 99))
        write_stl(self.folder / "tailed.stl", box(9, 9, 99) + box(10, 0.2, 99))
        run = "tunnel --section --cells 30 --steps 0 --stl"
        self.assertEqual(self.warnings(f"{run} wedge.stl"), [])
        self.warned(f"{run} tailed.stl", "thinner than a cell")

    @needs_mpi
    def test_ranks_give_the_one_rank_message(self):
        (self.folder / "cut.stl").write_bytes((self.folder / "ball.stl").read_bytes()[:-7])
        run = "tunnel --stl cut.stl"
        self.assertEqual(self.refused(run, ranks=3), self.refused(run, "cut short"))
