"""Runs other people's programs, each from a Python environment of its own."""

from pathlib import Path

from harness import PROGRAMS, ProgramTest, execute

HERE = Path(__file__).resolve().parent


class PeerTest(ProgramTest):
    def checked(self, *command):
        done = execute(command, env={"TMPDIR": str(self.folder)}, cwd=self.folder, timeout=900)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout.strip()

    def python_of(self, peer):
        return self.checked(HERE.parents[1] / "examples/bench/peers.sh", PROGRAMS.parent, peer)
