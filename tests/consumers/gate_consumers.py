"""The project as others get it, from an archive and from a git URL: gate_consumers.py BUILD_DIR

Two builds are installed, and meet the suite 'consumers' of BUILD_DIR. Two more are subprojects.
Between them they have both compilers, both MPI libraries, and each optional dependency off in turn.
None is optimised.
"""

import functools
import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from installed import ROOT, Copy, run

WORK = Path(tempfile.mkdtemp(prefix="stencil-consumers-"))
PARTS = ["mpi", "clfft", "io"]


def features(without, scope=""):
    return [f"-D{scope}{part}={'disabled' if part == without else 'enabled'}" for part in PARTS]


@functools.cache
def git_url():
    """A repository of the working tree as it is now, whatever its own history, if it has any."""
    repository = WORK / "stencil.git"
    # The caller's settings might sign commits or run hooks.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    git = ["git", "--git-dir", repository, "-c", "user.name=test", "-c", "user.email="]
    run(*git, "init", "--bare", "--initial-branch=main", env=environment)
    for command in (["add", "--all"], ["commit", "--message=The working tree"]):
        run(*git, "--work-tree", ROOT, *command, cwd=ROOT, env=environment)
    return repository.as_uri()


def configure(source, *options, **environment):
    run("meson", "setup", source / "build", source, *options, env=os.environ | environment)
    return source / "build"


def configure_to_install(source, *options, **environment):
    common = ["-Dbuildtype=plain", "-Dwerror=true", "-Dtests=disabled"]
    return configure(source, f"--prefix={source}-installed", *common, *options, **environment)


@functools.cache
def build_of_a_clone():
    run("git", "clone", git_url(), WORK / "clone")
    return configure_to_install(WORK / "clone", *features(without="clfft"), "-Dexamples=false")


@functools.cache
def archive():
    run("meson", "dist", "-C", build_of_a_clone(), "--no-tests", "--formats=gztar")
    return Path(shutil.copy(next(build_of_a_clone().glob("meson-dist/*.tar.gz")), WORK))


def path_with_mpich():
    """Debian keeps MPICH's programs beside Open MPI's, under names with a suffix."""
    folder = WORK / "mpich"
    folder.mkdir()
    for name in ("mpirun", "mpicc", "mpifort"):
        (folder / name).write_text(f'#!/bin/sh\nexec {name}.mpich "$@"\n')
        (folder / name).chmod(0o755)
    return f"{folder}{os.pathsep}{os.environ['PATH']}"


class Installs(unittest.TestCase):
    def install(self, build):
        """Removes the sources and the build afterwards, so that nothing can lean on them."""
        run("meson", "install", "-C", build)
        shutil.rmtree(build.parent)
        return Copy(Path(f"{build.parent}-installed"))

    def assert_serves_consumers(self, copy, lacks, **environment):
        # A test skips where a part is missing, so none may be missing by accident.
        self.assertEqual({part for part, present in copy.parts.items() if not present}, lacks)
        suite = [sys.executable, ROOT / ".ci/run_tests.py", MAIN_BUILD, "--suite", "consumers"]
        environment = os.environ | environment | {"STENCIL_TEST_PREFIX": str(copy.prefix)}
        self.assertEqual(subprocess.run(suite, env=environment, check=False).returncode, 0)

    def test_from_the_archive_with_clang_and_mpich(self):
        shutil.unpack_archive(archive(), WORK / "unpacked")
        (source,) = (WORK / "unpacked").iterdir()
        options = [*features(without=None), "-Dmpi_package=mpich"]
        copy = self.install(configure_to_install(source, *options, CC="clang-15"))
        self.assertIn("[libmpich.so", run("readelf", "--dynamic", copy.lib / "libstencil.so"))
        self.assert_serves_consumers(copy, set(), PATH=path_with_mpich())

    def test_from_git_without_clfft(self):
        archive()  # while the clone still exists
        self.assert_serves_consumers(self.install(build_of_a_clone()), {"clfft", "programs"})


class Subprojects(unittest.TestCase):
    def build(self, name, wrap, *options):
        source = Path(shutil.copytree(ROOT / "tests/consumers/subproject", WORK / name))
        for program in ("basin.c", "parallel.c", "reader.c"):
            shutil.copy(ROOT / "tests/consumers" / program, source)
        (source / "subprojects").mkdir()
        provide = "[provide]\ndependency_names = stencil, stencil-io\n"
        (source / "subprojects/stencil.wrap").write_text(f"{wrap}\n{provide}")
        build = configure(source, "--force-fallback-for=stencil", "-Dstencil:werror=true", *options)
        run("ninja", "-C", build)
        self.assert_keeps_to_itself(build)

        caches = MAIN_BUILD / "tests/cache"
        environment = {"XDG_CACHE_HOME": str(caches), "POCL_CACHE_DIR": str(caches / "pocl")}
        volume = run(build / "basin", env=os.environ | environment).split()[1]
        self.assertAlmostEqual(float(volume), 0.25, delta=1e-5)
        return build

    def assert_keeps_to_itself(self, build):
        """It adds only its libraries, and neither project's compiler flags reach the other."""
        targets = json.loads(run("meson", "introspect", build, "--targets"))
        added = {target["name"] for target in targets if target["subproject"]}
        self.assertIn("stencil", added)
        self.assertLessEqual(added, {"stencil", "stencil-io"})
        self.assertEqual(json.loads(run("meson", "introspect", build, "--tests")), [])
        for entry in json.loads((build / "compile_commands.json").read_text()):
            if "subprojects/" in entry["file"]:
                self.assertIn("-std=c11", entry["command"])
            else:
                self.assertNotRegex(entry["command"], r"_POSIX_C|-Wconversion|stencil[^/ ]*/lib\b")

    def test_wrap_git_without_mpi(self):
        wrap = f"[wrap-git]\nurl = {git_url()}\nrevision = main"
        build = self.build("wrap-git", wrap, *features(without="mpi", scope="stencil:"))
        self.assertIn("absent.nc", run(build / "reader", cwd=build))
        self.assertFalse((build / "parallel").exists())

    def test_wrap_file_static_without_io(self):
        wrap = [
            "[wrap-file]",
            f"directory = {archive().name.removesuffix('.tar.gz')}",
            f"source_url = {archive().as_uri()}",
            f"source_filename = {archive().name}",
            f"source_hash = {hashlib.sha256(archive().read_bytes()).hexdigest()}",
        ]
        options = [*features(without="io", scope="stencil:"), "-Dstencil:default_library=static"]
        build = self.build("wrap-file", "\n".join(wrap), *options)
        self.assertNotIn("libstencil", run("readelf", "--dynamic", build / "parallel"))
        self.assertFalse((build / "reader").exists())


if __name__ == "__main__":
    MAIN_BUILD = Path(sys.argv.pop(1)).resolve()
    try:
        unittest.main()
    finally:
        shutil.rmtree(WORK)
