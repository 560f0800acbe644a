"""stencil-info, and through it the flags that every program has."""

import re
from pathlib import Path

from harness import MPIRUN, ProgramTest, needs_mpi


class Info(ProgramTest):
    program = "stencil-info"

    def test_lists_the_chosen_device_among_the_devices(self):
        info = self.results()
        names = [device["name"] for device in info["devices"]]
        self.assertIn(info["device"], names)
        self.assertEqual((info["ranks"], info["cells"]), (1, 0))
        self.assertEqual(bool(info["mpi"]), bool(MPIRUN))
        self.assertIsNone(info["cuda_aware"], "MPI was started without a launcher")
        text = self.output()
        for name in names:
            self.assertIn(name, text)

    def test_chooses_each_device_by_its_index(self):
        for device in self.results()["devices"]:
            self.assertEqual(self.results(f"--device={device['index']}")["device"], device["name"])

    def test_reports_the_transport_in_force(self):
        for transport in ("staged", "direct"):
            info = self.results(env={"STENCIL_TRANSPORT": transport})
            self.assertEqual(info["transport"], transport)

    @needs_mpi
    def test_reports_every_rank_once(self):
        info = self.results(ranks=3)
        self.assertEqual([entry["rank"] for entry in info["placement"]], [0, 1, 2])
        self.assertIsInstance(info["cuda_aware"], bool)
        self.assertEqual(re.findall(r"^Rank (\d)", self.output(ranks=2), re.M), ["0", "1"])

    def test_help_and_version_need_no_device(self):
        nowhere = {"OCL_ICD_VENDORS": str(self.folder)}
        text = self.output("--help", env=nowhere)
        for flag in ("--device", "--precision", "--layout", "--out", "--quiet", "--json"):
            self.assertIn(flag, text)
        self.assertIn("Example:", text)
        self.assertRegex(self.output("--version", env=nowhere), r"^stencil-info \d+\.\d+\.\d+\n$")

    def test_refuses_a_machine_without_opencl(self):
        self.refused("", "OpenCL", env={"OCL_ICD_VENDORS": str(self.folder)})

    def test_refuses_bad_usage(self):
        self.refused("--device abacus", "abacus")
        self.refused("--colour", "--colour", "--help")
        self.refused("stray", "stray")
        self.refused("--device", "needs a value")
        self.refused("--device --json", "needs a value")
        self.refused("--json=yes", "takes no value")
        self.refused("--precision f16", "'f16'", "f32|f64")

    def test_fails_when_its_output_is_lost(self):
        if not Path("/dev/full").exists():
            self.skipTest("there is no /dev/full")
        with Path("/dev/full").open("w") as full:
            self.message(self.launch("--json", stdout=full), 1, "standard output")
