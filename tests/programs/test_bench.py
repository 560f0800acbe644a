"""stencil-bench: its figures are consistent and its checks pass. No speed is asserted."""

from harness import ProgramTest, in_full, needs_mpi

SMALL = "--size 203x157 --steps 5"
CAVITY = "d3q19 --size 37x23x9 --steps 3"


class Bench(ProgramTest):
    program = "stencil-bench"

    def launch(self, flags="", *words, **options):
        return super().launch(f"--ceiling-mib 2 {flags}", *words, **options)

    def assert_ratio(self, figures, ratio, over, under):
        self.assertGreater(figures[under], 0)
        self.assertAlmostEqual(figures[ratio] * figures[under] / figures[over], 1)

    def test_one_process_races_its_peers(self):
        swe = self.results(f"swe {SMALL}")
        self.assertEqual((swe["cells"], swe["ranks"]), (203 * 157, 1))
        self.assertTrue(36 < swe["bytes_per_cell"] <= 48, swe["bytes_per_cell"])
        self.assertLess(swe["difference_m"], 1e-5)
        moved = swe["mcells_per_s"] * 77 / 1000
        self.assertAlmostEqual(swe["ceiling_fraction"] * swe["ceiling_gb_per_s"] / moved, 1)
        self.assert_ratio(swe, "over_reference", "mcells_per_s", "reference_mcells_per_s")
        self.assert_ratio(swe, "over_unblocked", "mcells_per_s", "unblocked_mcells_per_s")
        self.assert_ratio(swe, "soa_over_aos", "soa_mcells_per_s", "aos_mcells_per_s")

    @in_full
    @needs_mpi
    def test_ranks_race_both_transports_to_the_same_bits(self):
        alone = self.results(f"{SMALL} --alone")["swe"]
        self.assertNotIn("over_reference", alone)
        swe = self.results(f"swe {SMALL}", ranks=2, env={"POCL_MAX_PTHREAD_COUNT": "1"})
        self.assertEqual((swe["ranks"], swe["checksum"]), (2, alone["checksum"]))
        self.assertIn(swe["mcells_per_s"], (swe["staged_mcells_per_s"], swe["direct_mcells_per_s"]))
        self.assert_ratio(swe, "over_no_exchange", "mcells_per_s", "no_exchange_mcells_per_s")

    @in_full
    def test_the_cavity_with_the_papers_comparisons(self):
        flow = self.results(f"{CAVITY} --paper")
        self.assertEqual((flow["cells"], flow["steps"]), (37 * 23 * 9, 7 * 3))
        self.assertTrue(0 < flow["difference"] < 2e-7, flow["difference"])
        moved = flow["mcells_per_s"] * 153 / 1000
        self.assertAlmostEqual(flow["ceiling_fraction"] * flow["ceiling_gb_per_s"] / moved, 1)
        self.assert_ratio(flow, "aligned_over_packed", "mcells_per_s", "packed_mcells_per_s")
        self.assert_ratio(flow, "soa_over_aos", "soa_mcells_per_s", "aos_mcells_per_s")
        for width in (32, 64, 128, 256, 512):
            self.assertGreater(flow[f"nx{width}_packed_mcells_per_s"], 0)

    @needs_mpi
    def test_the_cavity_in_16_bits_on_ranks(self):
        alone = self.results(f"{CAVITY} --storage f16 --alone")
        self.assertTrue(1e-6 < alone["difference"] < 2e-4, alone["difference"])
        flow = self.results(f"{CAVITY} --storage f16", ranks=2, env={"POCL_MAX_PTHREAD_COUNT": "1"})
        self.assertEqual(flow["checksum"], alone["checksum"])
        self.assert_ratio(flow, "over_no_exchange", "mcells_per_s", "no_exchange_mcells_per_s")

    def test_the_other_flows_match_plain_c(self):
        def measure(flow):
            figures = self.results(f"{CAVITY} --flow {flow}")
            self.assertTrue(0 < figures["difference"] < 2e-7, flow)
            return figures

        self.assert_ratio(measure("periodic"), "over_walls", "mcells_per_s", "walls_mcells_per_s")
        duct = measure("duct")
        self.assert_ratio(duct, "reading_over_plain", "reading_mcells_per_s", "mcells_per_s")
        self.assertNotEqual(measure("sphere")["checksum"], duct["checksum"])
        self.refused("d3q19 --flow duct --peer true", "--peer")
        self.refused("d3q19 --flow sphere --steps 129", "128", "--rounds")
        self.refused("heat --flow duct", "d3q19")

    def test_the_acoustic_shot_matches_plain_c(self):
        shot = self.results("shot --size 37x23x21 --steps 1")
        self.assertEqual((shot["cells"], shot["steps"]), (37 * 23 * 21, 8))
        self.assertTrue(0 < shot["difference"] < 2e-6, shot["difference"])
        self.refused("acoustic --size 7", "7 cells", "need 8")
        self.refused("acoustic --size 40x40 --peer true", "3-D")

    def test_a_peer_that_dies_or_is_wrong_fails_the_run(self):
        wrong = "echo wrong; while read -r request; do echo 0; done #"
        for peer, message in (("true", "without an answer"), (wrong, "wrong result")):
            self.message(self.launch(f"{CAVITY} --alone --peer", peer), 1, message)

    def test_heat_with_a_user_kernel_and_a_rod(self):
        heat = self.results(f"heat {SMALL}")
        self.assertEqual((heat["cells"], heat["steps"]), (203 * 157, 7 * 5))
        self.assertTrue(8 <= heat["bytes_per_cell"] < 8.5, heat["bytes_per_cell"])
        self.assertTrue(0 < heat["error"] < 3e-6, heat["error"])
        self.assert_ratio(heat, "over_unblocked", "mcells_per_s", "unblocked_mcells_per_s")
        for key in ("user_kernel_mcells_per_s", "rod_step_us", "rod_call_us"):
            self.assertGreater(heat[key], 0)

    def test_poisson_meets_its_series_and_doubts_its_peer(self):
        self.need_f64()
        problem = "poisson --size 37x23x10 --alone"
        poisson = self.results(problem)
        self.assertEqual((poisson["cells"], poisson["steps"]), (37 * 23 * 10, 1))
        self.assertLess(poisson["error"], 1e-12)
        self.assertGreater(poisson["ceiling_fraction"], 0)
        self.assertAlmostEqual(poisson["mcells_per_s"] * poisson["solve_s"], poisson["cells"] / 1e6)
        wrong = "echo wrong; while read -r request; do echo 0; done"
        self.message(self.launch(f"{problem} --peer", wrong), 1, "wrong result: hypre")

    def test_poisson_in_a_medium_meets_the_plain_c_matrix(self):
        self.need_f64()
        for medium in ("log-normal --size 37x23", "channel --size 12x14", "rock --size 13x12x11"):
            poisson = self.results(f"poisson --medium {medium}")
            self.assertTrue(0 < poisson["true_residual"] <= 1e-6, medium)
            self.assertEqual("new_coefficient_s" in poisson, "channel" not in medium)
        wrong = "echo wrong; while read -r request; do echo 1; done"
        done = self.launch("poisson --medium bubbles --size 20x20 --peer", wrong)
        self.message(done, 1, "wrong result: hypre", "residual")
        self.refused("heat --medium rock", "poisson")

    def test_bad_usage(self):
        self.refused("heat --size 8x8x8", "3 axes", "NXxNY")
        self.refused("heat --size 2", "no interior")
        self.refused("d3q19 --storage f16 --precision f64", "f16", "--precision")
        self.refused("d3q19 --size 100000", "bytes")
        self.refused("ocean", "'ocean'", "--help")
        self.refused("swe --size 8x8x8", "3 axes", "NXxNY")
        self.refused("swe --storage f16", "f16")
        self.refused("swe --rounds 4", "--rounds is 4", "5 to 99")
        self.refused("swe --steps 9999999999", "9999999999", "limit")
        self.refused("swe --size 1000000x1000000")
