"""Runs that are killed or stopped, and resumed, against runs that nothing disturbed."""

import json
import os
import random
import shutil
import signal
import subprocess
import time

from harness import MPIRUN, PROGRAMS, ProgramTest, needs_mpi, read_netcdf
from shapes import box, write_stl

PATIENCE = 100  # seconds for a run to get going, which may mean compiling its kernels
SERIES = {"stencil-tsunami": ["time", "surface", "u"], "stencil-seismic": ["time", "pressure"]}
SURVEY = (
    "--velocity 1500 --size 40x30 --absorb 8 --steps 90 --snapshot-every 0.05 "
    "--source-line 100,50:300,50:3 --receiver 50,30 --receiver 250,100"
)


class Interrupted(ProgramTest):
    def start(self, flags, ranks=None):
        launcher = [MPIRUN, "-np", str(ranks)] if ranks else []
        process = subprocess.Popen(
            [*launcher, PROGRAMS / self.program, *flags.split()],
            cwd=self.folder,
            # Else mpirun loads PoCL to list the devices, and LLVM takes SIGUSR1 away from it.
            env={**os.environ, "HWLOC_COMPONENTS": "-opencl"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )
        self.addCleanup(process.communicate)
        self.addCleanup(process.terminate)
        return process

    def wait_for(self, process, name):
        deadline = time.monotonic() + PATIENCE
        while not (self.folder / name).exists():
            if process.poll() is not None or time.monotonic() > deadline:
                self.fail(f"the run wrote no {name}")
            time.sleep(0.001)

    def assert_same_files(self):
        """Pictures and tables byte for byte, and netCDF series value for value."""
        names = {path.name for path in (self.folder / "whole").iterdir()}
        found = {path.name for path in (self.folder / "broken").iterdir()}
        self.assertEqual({name for name in found if not name.startswith("checkpoint.nc")}, names)
        for name in names:
            whole, broken = self.folder / "whole" / name, self.folder / "broken" / name
            if name.startswith("snapshots"):
                for series in SERIES[self.program]:
                    self.assertTrue(read_netcdf(whole, series) == read_netcdf(broken, series), name)
            elif not name.endswith(".nc"):
                self.assertTrue(whole.read_bytes() == broken.read_bytes(), name)

    def step_of(self, done, *fragments):
        """The step at which a run says that it has stopped."""
        return int(self.message(done, 3, "--resume", *fragments).split("step ")[1].split()[0])

    def assert_goes_on(self, flags, step):
        flags += f" --steps {step + 5}"
        resumed = self.results(f"{flags} --out broken --resume")
        self.assertEqual(resumed["resumed_at"], step)
        self.assertEqual(resumed["checksum"], self.results(flags)["checksum"])

    def assert_resumes(self, flags, whole, ranks=None):
        """Returns the step that the run went on from."""
        resumed = self.results(f"{flags} --out broken --resume", ranks=ranks)
        step = resumed.pop("resumed_at")
        self.assertGreater(step, 0)
        self.assertEqual(resumed, {**whole, "seconds": resumed["seconds"], "ranks": ranks or 1})
        self.assert_same_files()
        return step


class Killed(Interrupted):
    def kill(self, flags, after, delay):
        """Kills a run a while after the file `after` appears. False if it had ended by then."""
        shutil.rmtree(self.folder / "broken", ignore_errors=True)
        process = self.start(f"{flags} --out broken")
        self.wait_for(process, f"broken/{after}")
        time.sleep(delay)
        process.kill()
        return process.wait() == -signal.SIGKILL

    def kill_and_resume(self, program, flags, every, after="checkpoint.nc"):
        self.program = program
        whole = self.results(f"{flags} --out whole")
        often = f"{flags} --checkpoint-every {every}"
        self.assertTrue(any(self.kill(often, after, random.random() / 10**n) for n in range(1, 9)))
        return self.assert_resumes(flags, whole, ranks=2 if MPIRUN else None)

    def test_shallow_water(self):
        self.write_coast()
        flags = "--bathymetry coast.asc --fault quake.csv --steps 300 --gauge a:-78,-27"
        self.kill_and_resume("stencil-tsunami", f"{flags} --snapshot-every 400", 3)

    def test_flow(self):
        flags = "cavity --size 16x16 --reynolds 10 --snapshot-every 50"
        self.kill_and_resume("stencil-flow", flags, 3, after="flow_000004.vti")

    def test_heat(self):
        self.kill_and_resume("stencil-pde", "rod --size 41 --steps 300", 3)

    def test_wave(self):
        self.kill_and_resume("stencil-pde", "pond --size 33 --steps 300", 3)

    def test_in_the_middle_of_a_write(self):
        self.program = "stencil-pde"
        flags = "pond --size 400 --steps 1000000000 --out broken --checkpoint-every 1 --resume"
        draft = self.folder / "broken/checkpoint.nc.part"
        while not draft.exists():
            process = self.start(flags)
            self.wait_for(process, "broken/checkpoint.nc")
            self.wait_for(process, draft)
            process.kill()
            process.wait()
        self.assert_goes_on(
            "pond --size 400", self.step_of(self.launch(flags, "--max-wall-time=1e-9"))
        )
        self.assertFalse(draft.exists())

    def test_acoustic_in_its_second_shot(self):
        step = self.kill_and_resume("stencil-seismic", SURVEY, 2, after="snapshots_0002.nc")
        self.assertGreaterEqual(step, 90)


class Stopped(Interrupted):
    program = "stencil-pde"
    endless = "pond --size 33 --steps 1000000000 --out broken"

    def assert_stops(self, number, ranks=None):
        process = self.start(f"{self.endless} --checkpoint-every 50", ranks)
        self.wait_for(process, "broken/checkpoint.nc")
        process.send_signal(number)
        errors = process.communicate(timeout=PATIENCE)[1]
        done = subprocess.CompletedProcess([], process.returncode, "", errors)
        self.assert_goes_on("pond --size 33", self.step_of(done, number.name))
        (self.folder / "broken/checkpoint.nc").unlink()

    def test_signals_stop_at_a_checkpoint(self):
        # A shell has its background jobs ignore SIGINT, and the programs would respect that.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        for number in (signal.SIGUSR1, signal.SIGINT, signal.SIGTERM):
            with self.subTest(number.name):
                self.assert_stops(number)

    @needs_mpi
    def test_the_ranks_agree_on_a_step(self):
        self.assert_stops(signal.SIGUSR1, ranks=3)

    def test_without_out_a_signal_ends_the_run(self):
        process = self.start("pond --size 33 --steps 1000000000")
        process.stdout.readline()
        process.terminate()
        self.assertEqual(process.wait(PATIENCE), -signal.SIGTERM)

    def test_a_tunnel_in_several_legs(self):
        """The wind is still rising, so the inlet is a setting that has to be made again."""
        self.program = "stencil-flow"
        write_stl(self.folder / "model.stl", box(1, 1, 1))
        flags = "tunnel --stl model.stl --size 48x24 --reynolds 10 --steps 60 --quiet"
        whole = self.results(f"{flags} --out whole")
        leg = f"{flags} --out broken --resume --checkpoint-every 7 --max-wall-time 1e-9"
        while self.step_of(self.launch(leg), "--max-wall-time") < 7:
            pass
        self.assertEqual(self.assert_resumes(flags, whole), 7)

    def test_outputs_past_the_checkpoint_are_cut_back(self):
        self.program = "stencil-flow"
        flags = "spheres --size 12 --snapshot-every 10 --quiet"
        self.output(f"{flags} --steps 90 --out broken --checkpoint-every 47")
        whole = self.results(f"{flags} --steps 60 --out whole")
        self.refused(f"{flags} --steps 40 --out broken --resume", "other flags")
        self.assertEqual(self.assert_resumes(f"{flags} --steps 60", whole), 47)

    def test_snapshots_are_cut_back_even_after_a_kill_in_the_copy(self):
        self.program = "stencil-tsunami"
        self.write_coast()
        flags = "--bathymetry coast.asc --fault quake.csv --snapshot-every 400"
        self.output(f"{flags} --steps 90 --out broken --checkpoint-every 47")
        snapshots = self.folder / "broken/snapshots.nc"
        snapshots.rename(self.folder / "broken/snapshots.nc.old")
        snapshots.write_bytes(b"half a copy")
        self.assert_resumes(f"{flags} --steps 60", self.results(f"{flags} --steps 60 --out whole"))

    def test_traces_are_cut_back(self):
        self.program = "stencil-seismic"
        flags = f"{SURVEY} --quiet"
        self.output(f"{flags} --out broken --checkpoint-every 140")
        self.assertEqual(self.assert_resumes(flags, self.results(f"{flags} --out whole")), 140)
        for name in ("traces.csv", "shots.sgy"):
            os.truncate(self.folder / "broken" / name, 1000)
            self.message(self.launch(f"{flags} --out broken --resume"), 2, name, "to go on from")

    def test_what_cannot_be_resumed_is_refused(self):
        flags = "pond --size 33 --steps 20 --out run"
        first = self.launch(f"{flags} --resume --checkpoint-every 9 --json")
        self.assertIn("starts from the beginning", first.stderr)
        self.assertEqual(json.loads(first.stdout)["resumed_at"], 0)
        self.refused(flags, "run/checkpoint.nc", "--resume")
        self.refused(f"{flags} --resume --size 35", "run/checkpoint.nc", "(33, 33)", "(35, 35)")
        self.refused(f"{flags} --resume --steps 10", "step 18")
        self.refused(f"{flags} --resume --speed 1000", "time step")
        os.truncate(self.folder / "run/checkpoint.nc", 5000)
        self.refused(f"{flags} --resume", "run/checkpoint.nc", "cut short")
        self.refused("plate --out run --resume", "steady")
        for flag in ("--resume", "--checkpoint-every 5", "--max-wall-time 5"):
            self.refused(f"pond {flag}", flag.split()[0], "--out")
