"""stencil-info --self-test, on the device as it is and on drivers with a fault."""

import json
import unittest

from harness import BRIEF, PROGRAMS, ProgramTest, execute, needs_mpi

SOLVERS = {"user kernel", "heat", "wave", "relaxation", "shallow water", "flow", "acoustic"}
SOLVERS |= {"fields", "poisson"}


def verdicts(report):
    return [check["verdict"] for check in report["checks"]]


class SelfTest(ProgramTest):
    program = "stencil-info"

    def on_broken_driver(self, flags, status, **faults):
        program = PROGRAMS.parent / "tests/programs/broken-info"
        env = {f"BROKEN_{name.upper()}": value for name, value in faults.items()}
        done = execute([program, "--self-test", *flags.split()], {**env, "STENCIL_CACHE_DIR": ""})
        if done.returncode == 77:
            self.skipTest("PoCL is not installed")
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return json.loads(done.stdout) if "--json" in flags else done.stdout

    def test_passes_every_solver_in_every_precision(self):
        report = self.results("--self-test --precision f32" if BRIEF else "--self-test")
        passed = [check for check in report["checks"] if check["verdict"] == "passed"]
        has_f64 = next(one["f64"] for one in report["devices"] if one["name"] == report["device"])
        for kind in ["f32", "f64"] if has_f64 and not BRIEF else ["f32"]:
            names = {check["name"].split(":")[0] for check in passed if check["precision"] == kind}
            self.assertEqual(names, SOLVERS)
        self.assertIn("f16", [check["precision"] for check in passed])
        self.assertEqual((report["passed"], report["failed"]), (len(passed), 0))
        for key in ("version", "compiler", "system", "opencl", "mapping", "max_work_group"):
            self.assertTrue(report[key], key)

    @needs_mpi
    @unittest.skipIf(BRIEF, "the host takes the same paths as on one rank")
    def test_passes_on_several_ranks(self):
        text = self.output("--self-test --precision f32", ranks=2)
        self.assertEqual(text.count("\nheat: 3-D "), 1)
        self.assertNotIn(" f64  ", text)
        self.assertRegex(text, r"\n\d+ passed, 0 failed")

    def test_catches_wrong_arithmetic(self):
        prologue = "#undef fma\n#define fma(a, b, c) ((a) * (b) * 1.001f + (c))\n"
        report = self.on_broken_driver("--only 3-D --precision f32 --json", 1, prologue=prologue)
        (check,) = report["checks"]
        self.assertEqual(check["verdict"], "failed")
        self.assertGreater(check["error"], check["tolerance"])

    def test_quotes_the_compiler_and_goes_on(self):
        text = self.on_broken_driver("--only fields --precision f32", 1, prologue="#error mishap\n")
        self.assertEqual(text.count("FAILED"), 2)
        self.assertIn("mishap", text)

    def test_a_failed_device_fails_only_the_check_that_was_running(self):
        report = self.on_broken_driver("--only heat --precision f32 --json", 1, launch="3")
        self.assertEqual(verdicts(report), ["failed", "passed"])
        self.assertIn("CL_OUT_OF_RESOURCES", report["checks"][0]["message"])

    def test_names_the_check_that_a_crash_interrupts(self):
        text = self.on_broken_driver("--only relaxation", 70, crash="1")
        self.assertRegex(text, r"\nrelaxation: Jacobi +f32 +$")

    def test_skips_fp64_where_there_is_none(self):
        report = self.on_broken_driver("--only direct --json", 0, f64="1")
        self.assertEqual(verdicts(report), ["passed", "skipped"])
        self.on_broken_driver("--only direct --precision f64", 2, f64="1")

    def test_refuses_to_check_nothing(self):
        self.refused("--self-test --only abacus", "abacus")
        self.refused("--only heat", "--self-test")
