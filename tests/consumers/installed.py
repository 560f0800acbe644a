"""An installed copy of the libraries, for tests that use them as another project would.

The copy is the one under STENCIL_TEST_PREFIX, or else a staged install of BUILD_DIR that lasts as
long as the process. It may lack any optional part, so a test asks for those that it needs.
"""

import atexit
import functools
import os
import re
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CC = shlex.split(os.environ.get("CC", "cc"))
CXX = shlex.split(os.environ.get("CXX", "c++"))


def run(*command, **options):
    """The standard output of a command that must succeed."""
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    if done.returncode != 0:
        raise AssertionError(f"{shlex.join(map(str, command))}\n{done.stdout}{done.stderr}")
    return done.stdout


def stage(build):
    """Installs into a temporary folder, and returns the prefix within it."""
    folder = Path(tempfile.mkdtemp(prefix="stencil-stage-"))
    atexit.register(shutil.rmtree, folder)
    run("meson", "install", "-C", build, "--no-rebuild", "--destdir", folder)
    for file in folder.rglob("*.pc"):
        file.write_text(re.sub(r"^(\w+)=/", rf"\1={folder}/", file.read_text(), flags=re.MULTILINE))
    description = next(folder.rglob("stencil.pc")).read_text()
    return Path(re.search(r"^prefix=(.*)", description, re.MULTILINE)[1])


class Copy:
    """Where the parts of an installation are, and the environment that finds them."""

    def __init__(self, prefix):
        self.prefix = prefix
        self.lib = next(prefix.rglob("pkgconfig/stencil.pc")).parents[1]
        self.environment = dict(os.environ)
        for name, folder in [
            ("PKG_CONFIG_PATH", self.lib / "pkgconfig"),
            ("LD_LIBRARY_PATH", self.lib),
            ("PATH", prefix / "bin"),
        ]:
            folders = filter(None, [str(folder), os.environ.get(name)])
            self.environment[name] = os.pathsep.join(folders)
        self.include = Path(*self.pkg_config("--variable=includedir", "stencil"))
        self.parts = {
            "shared": (self.lib / "libstencil.so").exists(),
            "static": (self.lib / "libstencil.a").exists(),
            "io": (self.lib / "pkgconfig/stencil-io.pc").exists(),
            "programs": (prefix / "bin/stencil-info").exists(),
            "mpi": self.pkg_config("--variable=has_mpi", "stencil") == ["true"],
            "clfft": self.pkg_config("--variable=has_clfft", "stencil") == ["true"],
        }

    def pkg_config(self, *arguments):
        return shlex.split(run("pkg-config", *arguments, env=self.environment))


@functools.cache
def installed_copy():
    prefix = os.environ.get("STENCIL_TEST_PREFIX")
    return Copy(Path(prefix) if prefix else stage(os.environ["BUILD_DIR"]))


class ConsumerTest(unittest.TestCase):
    """Each case has an empty folder outside the source tree. All read the same copy."""

    def setUp(self):
        self.copy = installed_copy()
        self.folder = Path(tempfile.mkdtemp(prefix="stencil-consumer-"))
        self.addCleanup(shutil.rmtree, self.folder)

    def need(self, *parts):
        for part in parts:
            if not self.copy.parts[part]:
                self.skipTest(f"this copy lacks the part '{part}'")

    def need_programs(self, *names):
        for name in names:
            if not shutil.which(name):
                self.skipTest(f"{name} is not installed")

    def take(self, *paths):
        """Copies files, named from the top of the source tree, into the folder."""
        for path in paths:
            shutil.copy(ROOT / path, self.folder)

    def output(self, *command, **options):
        """Runs a command in the folder. The `mpirun` and `mpifort` in its PATH match the copy."""
        return run(*command, **{"cwd": self.folder, "env": self.copy.environment, **options})

    def compile(self, *arguments, packages=("stencil",), compiler=CC):
        """Builds a program in the folder with pkg-config's flags, and returns its path."""
        kind = [] if self.copy.parts["shared"] else ["--static"]
        flags = self.copy.pkg_config(*kind, "--cflags", "--libs", *packages)
        self.output(*compiler, *arguments, "-o", "program", *flags)
        return self.folder / "program"
