"""The installed library, as a program outside the tree meets it."""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
CC = shlex.split(os.environ["CC"])
CXX = shlex.split(os.environ.get("CXX", "c++"))
STRICT = ["-Wall", "-Wextra", "-Wconversion", "-pedantic", "-Werror"]
HAVE_MPI = os.environ["HAVE_MPI"] == "1"
HAVE_IO = os.environ["HAVE_IO"] == "1"
LIBRARIES = ["stencil", "stencil-io"] if HAVE_IO else ["stencil"]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    if done.returncode != 0:
        raise AssertionError(f"{shlex.join(map(str, command))}\n{done.stdout}{done.stderr}")
    return done.stdout


def symbols(library, *options):
    listing = run("nm", "--defined-only", "--extern-only", *options, library)
    return set(re.findall(r"^\w+ \w (\S+)$", listing, re.MULTILINE))


class Installed(unittest.TestCase):
    def setUp(self):
        self.stage = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.stage)
        run("meson", "install", "-C", os.environ["BUILD_DIR"], "--destdir", self.stage)
        prefix = self.stage / os.environ["PREFIX"].lstrip("/")
        self.lib = prefix / os.environ["LIBDIR"]
        self.headers = sorted((prefix / os.environ["INCLUDEDIR"] / "stencil").rglob("*.h"))
        for file in self.lib.glob("pkgconfig/*.pc"):
            file.write_text(re.sub(r"\Aprefix=.*", f"prefix={prefix}", file.read_text()))

    def environment(self, search_path, folder):
        folders = filter(None, [str(folder), os.environ.get(search_path)])
        return {**os.environ, search_path: os.pathsep.join(folders)}

    def pkg_config(self, *arguments):
        environment = self.environment("PKG_CONFIG_PATH", self.lib / "pkgconfig")
        return shlex.split(run("pkg-config", *arguments, env=environment))

    def need(self, pattern):
        if not any(self.lib.glob(pattern)):
            self.skipTest(f"this build has no {pattern}")

    def build_and_run(self, source, package, static=False):
        self.need(f"lib{package}.{'a' if static else 'so'}")
        for other_kind in self.lib.glob("*.so*" if static else "*.a"):
            other_kind.unlink()
        flags = self.pkg_config(*(["--static"] if static else []), "--cflags", "--libs", package)
        run(*CC, shutil.copy(HERE / source, self.stage), "-o", "program", *flags, cwd=self.stage)
        environment = self.environment("LD_LIBRARY_PATH", self.lib)
        return run(self.stage / "program", cwd=self.stage, env=environment)

    def assert_solver_runs(self, static):
        version, volume, middle = self.build_and_run("basin.c", "stencil", static).split()
        self.assertEqual([version], self.pkg_config("--modversion", "stencil"))
        self.assertAlmostEqual(float(volume), 0.25, delta=1e-5)
        self.assertLess(abs(float(middle)), 0.05)

    def test_a_program_runs_a_solver_with_the_shared_library(self):
        self.assert_solver_runs(static=False)

    def test_the_readmes_program_works_when_pasted(self):
        readme = (HERE.parents[1] / "README.md").read_text(encoding="utf-8")
        source = self.stage / "pasted" / "readme.c"
        source.parent.mkdir()
        source.write_text(re.search(r"```c\n(.*?)```", readme, re.DOTALL)[1])
        self.assertEqual(self.build_and_run(source, "stencil"), "0.10 m after 107 s\n")

    def test_a_program_runs_a_solver_with_the_static_library(self):
        self.assert_solver_runs(static=True)

    def test_a_program_reads_files_with_the_shared_libraries(self):
        self.assertIn("absent.nc", self.build_and_run("reader.c", "stencil-io"))

    def test_a_program_reads_files_with_the_static_libraries(self):
        self.assertIn("absent.nc", self.build_and_run("reader.c", "stencil-io", static=True))

    @unittest.skipUnless(HAVE_MPI, "this build has no MPI")
    def test_a_parallel_program_needs_no_further_flags(self):
        self.assertEqual(self.build_and_run("parallel.c", "stencil"), "1 rank\n")

    def assert_headers_compile(self, *compiler):
        flags = self.pkg_config("--cflags", "stencil")
        # MPI's own header is not ours to judge.
        flags = [
            flag if str(self.stage) in flag else flag.replace("-I", "-isystem", 1) for flag in flags
        ]
        flags += ["-DOMPI_SKIP_MPICXX"] if HAVE_MPI else ["-DSTENCIL_NO_MPI_WRAPPERS"]
        self.assertIn("stencil.h", [header.name for header in self.headers])
        for header in self.headers:
            with self.subTest(header.name):
                twice = f'#include "{header}"\n' * 2
                run(*compiler, *STRICT, *flags, "-fsyntax-only", "-", input=twice)

    def test_each_header_compiles_alone_as_c99(self):
        self.assert_headers_compile(*CC, "-x", "c", "-std=c99", "-Wstrict-prototypes")

    @unittest.skipUnless(shutil.which(CXX[0]), "there is no C++ compiler")
    def test_each_header_compiles_alone_as_cxx(self):
        self.assert_headers_compile(*CXX, "-x", "c++", "-std=c++11")
        for header in self.headers:
            text = header.read_text()
            self.assertTrue("\nSTENCIL_API" not in text or 'extern "C"' in text, header.name)

    def test_the_main_header_needs_only_the_c_library(self):
        flags = self.pkg_config("--cflags", "stencil")
        included = run(*CC, *flags, "-M", "-x", "c", "-", input="#include <stencil/stencil.h>\n")
        self.assertIn("/stencil/field.h", included)
        self.assertNotRegex(included, r"/CL/|/mpi\.h")

    def test_exactly_the_declared_functions_are_exported(self):
        self.need("libstencil.so")
        text = "".join(header.read_text() for header in self.headers)
        declared = set(re.findall(r"^STENCIL_API[^(;]*\b(stencil_\w+)\(", text, re.MULTILINE))
        exported = set().union(*(symbols(self.lib / f"lib{name}.so", "-D") for name in LIBRARIES))
        self.assertIn("stencil_version", exported)
        self.assertEqual(exported - declared, set())
        if HAVE_IO:
            self.assertEqual(declared - exported, set())

    def test_the_static_libraries_keep_to_their_prefixes(self):
        self.need("libstencil.a")
        for name, private in zip(LIBRARIES, ["st_", "sio_"], strict=False):
            found = symbols(self.lib / f"lib{name}.a")
            self.assertTrue(found)
            strays = {each for each in found if not each.startswith(("stencil_", private))}
            self.assertEqual(strays, set())
