"""Runs that are killed or stopped, and resumed, against runs that nothing disturbed."""

import os
import random
import re
import shutil
import signal
import subprocess
import time

from harness import BRIEF, MPIRUN, PROGRAMS, ProgramTest, changed, in_full, read_netcdf
from shapes import box, write_stl

PATIENCE = 100  # seconds for a run to get going, which may mean compiling its kernels
SERIES = {"stencil-tsunami": ["time", "surface", "u"], "stencil-seismic": ["time", "pressure"]}
SURVEY = (
    "--velocity 1500 --size 40x30 --absorb 8 --steps 90 --snapshot-interval 0.05 "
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

    def wait_for(self, process, name, unlike=None):
        deadline = time.monotonic() + PATIENCE
        path = self.folder / name
        while not path.exists() or (unlike and path.read_bytes() == unlike):
            if process.poll() is not None or time.monotonic() > deadline:
                self.fail(f"the run wrote no {name}")
            time.sleep(0.002)

    def assert_same_files(self):
        """Pictures and tables byte for byte, and netCDF series value for value."""
        names, found = (
            {
                path.name
                for path in (self.folder / run).glob("[!.]*")
                if "checkpoint" not in path.name
            }
            for run in ("whole", "broken")
        )
        self.assertEqual(found, names)
        for name in names:
            whole, broken = self.folder / "whole" / name, self.folder / "broken" / name
            if name.startswith("snapshots") and name.endswith(".nc"):
                for series in SERIES[self.program]:
                    self.assertTrue(read_netcdf(whole, series) == read_netcdf(broken, series), name)
            elif not name.endswith(".nc"):
                self.assertTrue(whole.read_bytes() == broken.read_bytes(), name)

    def step_of(self, done, *fragments):
        """The step at which a run says that it has stopped."""
        return int(self.message(done, 3, "--resume", *fragments).split("step ")[1].split()[0])

    def assert_resumes(self, flags, whole, ranks=None):
        """Returns the step that the run went on from."""
        resumed = self.results(f"{flags} --out broken --resume", ranks=ranks)
        step = resumed.pop("resumed_at")
        self.assertGreater(step, 0)
        self.assertEqual(resumed, {**whole, "seconds": resumed["seconds"], "ranks": ranks or 1})
        self.assert_same_files()
        return step

    def assert_cuts_back(self, flags, whole):
        """Resumes a copy of the whole run, whose outputs reach far past its checkpoint."""
        shutil.rmtree(self.folder / "broken", ignore_errors=True)
        shutil.copytree(self.folder / "whole", self.folder / "broken")
        for snapshots in self.folder.glob("broken/snapshots.nc"):
            # As if an earlier attempt had been killed while it copied them.
            snapshots.rename(self.folder / "broken/snapshots.nc.old")
            snapshots.write_bytes(b"half a copy")
        return self.assert_resumes(flags, whole)

    def assert_noticed(self, flags, changes):
        """Each change of the flags is refused, with these words."""
        for change, words in list(changes.items())[: 1 if BRIEF else None]:
            self.refused(changed(flags, f"{change} --out broken --resume"), "checkpoint.nc", words)


class Killed(Interrupted):
    def kill(self, flags, after, delay):
        """Kills a run a while after the file `after` appears. False if it had ended by then."""
        shutil.rmtree(self.folder / "broken", ignore_errors=True)
        process = self.start(f"{flags} --out broken")
        self.wait_for(process, f"broken/{after}")
        time.sleep(delay)
        process.kill()
        return process.wait() == -signal.SIGKILL

    def kill_and_resume(self, flags, whole, every, after="checkpoint.nc"):
        often = f"{flags} --checkpoint-every {every}"
        delays = (random.uniform(0, 0.05) / 4**attempt for attempt in range(9))
        self.assertTrue(any(self.kill(often, after, delay) for delay in delays))
        return self.assert_resumes(flags, whole, ranks=2 if MPIRUN else None)

    def test_shallow_water(self):
        self.write_coast()
        flags = "--bathymetry coast.asc --fault quake.csv --steps 90 --gauge a:-78,-27"
        flags += " --snapshot-interval 400"
        whole = self.results(f"{flags} --out whole --checkpoint-every 47")
        self.kill_and_resume(flags, whole, 3)

        # Files count by what they hold, and not by their names or their bytes.
        coast = (self.folder / "coast.asc").read_text()
        (self.folder / "new").mkdir()
        (self.folder / "new/coast.asc").write_text(coast.replace("\n", "\r\n"))
        self.assertEqual(
            self.assert_cuts_back(changed(flags, "--bathymetry new/coast.asc"), whole), 47
        )
        header, corner, rest = re.split(r"(?<=-99999\n)(\S+)", coast)
        (self.folder / "shoal.asc").write_text(f"{header}{int(corner) + 1}{rest}")
        self.write_fault("other.csv", -74.01, -31)
        changes = {
            "--bathymetry shoal.asc": '"depth" has other values',
            "--fault other.csv": "in its sources",
            "--manning 0.03": "--manning: 0 there, and 0.03 here",
        }
        self.assert_noticed(flags, changes)

    @in_full
    def test_flow(self):
        self.program = "stencil-flow"
        flags = "cavity --size 16x16 --reynolds 10 --snapshot-every 50"
        whole = self.results(f"{flags} --out whole")
        self.kill_and_resume(flags, whole, 23, after="snapshots_000004.vti")

    @in_full
    def test_heat(self):
        self.program = "stencil-pde"
        flags = "rod --size 41 --steps 90"
        self.kill_and_resume(flags, self.results(f"{flags} --out whole"), 3)
        self.assert_noticed(flags, {"--boundary insulated": "--boundary"})

    @in_full
    def test_wave(self):
        self.program = "stencil-pde"
        flags = "pond --size 251 --steps 90"
        self.kill_and_resume(flags, self.results(f"{flags} --out whole"), 3)

    def test_acoustic_in_its_second_shot(self):
        self.program = "stencil-seismic"
        whole = self.results(f"{SURVEY} --out whole --checkpoint-every 140")
        if not BRIEF:
            step = self.kill_and_resume(SURVEY, whole, 9, after="snapshots_0002.nc")
            self.assertGreaterEqual(step, 90)
        self.assertEqual(self.assert_cuts_back(SURVEY, whole), 140)
        self.assert_noticed(SURVEY, {"--velocity 1501": '"velocity"', "--source 9,9": "sources"})
        for name in ("traces.csv", "shots.sgy"):
            os.truncate(self.folder / "broken" / name, 1000)
            done = self.launch(f"{SURVEY} --quiet --out broken --resume")
            self.message(done, 2, name, "to go on from")

    @in_full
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
        self.assertGreater(self.step_of(self.launch(flags, "--max-wall-time=1e-9")), 1)
        self.assertFalse(draft.exists())


class Stopped(Interrupted):
    program = "stencil-pde"

    def stop_with(self, number, ranks=None):
        """Resumes an endless run, and signals it once it has written a checkpoint of its own."""
        flags = "pond --size 251 --steps 1000000000 --out broken --resume --checkpoint-every 50"
        checkpoint = self.folder / "broken/checkpoint.nc"
        earlier = checkpoint.read_bytes() if checkpoint.exists() else None
        process = self.start(f"{flags} --quiet", ranks)
        self.wait_for(process, checkpoint, unlike=earlier)
        process.send_signal(number)
        errors = process.communicate(timeout=PATIENCE)[1]
        done = subprocess.CompletedProcess([], process.returncode, "", errors)
        return self.step_of(done, number.name)

    def test_signals_stop_the_ranks_at_one_step(self):
        # A shell has its background jobs ignore SIGINT, and the programs would respect that.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        if not BRIEF:
            self.stop_with(signal.SIGINT)
            self.stop_with(signal.SIGUSR1, ranks=2 if MPIRUN else None)
        step = self.stop_with(signal.SIGTERM)
        flags = f"pond --size 251 --steps {step + 5}"
        resumed = self.results(f"{flags} --out broken --resume")
        self.assertEqual(resumed["resumed_at"], step)
        self.assertEqual(resumed["checksum"], self.results(flags)["checksum"])

    @in_full
    def test_without_out_a_signal_ends_the_run(self):
        process = self.start("pond --size 251 --steps 1000000000")
        process.stdout.readline()
        process.terminate()
        self.assertEqual(process.wait(PATIENCE), -signal.SIGTERM)

    def test_a_tunnel_goes_on_with_its_gauges_and_means(self):
        """The means start at step 40, and that is a setting that has to be made again."""
        self.program = "stencil-flow"
        write_stl(self.folder / "model.stl", box(1, 1, 1))
        flags = "tunnel --stl model.stl --size 48x24 --reynolds 10 --steps 60 --snapshot-every 10"
        flags += " --quiet --allow-unresolved"
        whole = self.results(f"{flags} --out whole --checkpoint-every 43")
        self.assertEqual(self.assert_cuts_back(flags, whole), 43)
        changes = {
            "--reynolds 11": "--reynolds",
            "--boundary slip": "--boundary",
            "--steps 30": "a longer run",
        }
        self.assert_noticed(flags, changes)

        self.results(changed(flags, "--steps 44 --out broken --resume"))
        rows, fewer = (
            (self.folder / run / "forces.csv").read_text().splitlines()
            for run in ("whole", "broken")
        )
        self.assertTrue(fewer[-1].startswith("44,"))
        self.assertEqual(fewer, rows[: len(fewer)])

    def test_what_cannot_be_resumed_is_refused(self):
        flags = "pond --size 251 --steps 20 --checkpoint-every 9"
        first = self.launch(f"{flags} --out broken --resume --max-wall-time 1e-9")
        self.assertIn("starts from the beginning", first.stderr)
        self.assertIn("stopped at step 9 (--max-wall-time)", first.stderr)
        self.refused(f"{flags} --out broken", "broken/checkpoint.nc", "--resume")
        changes = {"--steps 5": "step 9", "--size 253": "(253, 253)"}
        self.assert_noticed(flags, changes)
        self.refused(f"{flags} --out broken --resume --dt 1e-6", "time step")
        self.refused("string --velocity 1493 --out broken --resume", "another program or problem")
        os.truncate(self.folder / "broken/checkpoint.nc", 5000)
        self.refused(f"{flags} --out broken --resume", "broken/checkpoint.nc", "cut short")
        self.refused("plate --out run --resume", "steady")
        for flag in ("--resume", "--checkpoint-every 5", "--max-wall-time 5"):
            self.refused(f"pond {flag}", flag.split()[0], "--out")
