"""What is installed, and C programs that link it through pkg-config."""

import os
import re
from pathlib import Path

from installed import CC, CXX, ROOT, ConsumerTest, run

STRICT = ["-Wall", "-Wextra", "-Wconversion", "-pedantic", "-Werror"]


def symbols(library, *options):
    listing = run("nm", "--defined-only", "--extern-only", *options, library)
    return set(re.findall(r"^\w+ [^A] (\S+)$", listing, re.MULTILINE))


class Linking(ConsumerTest):
    def link(self, source, *packages):
        self.need("shared")
        self.take(f"tests/consumers/{source}")
        return self.compile(source, packages=packages)

    def link_statically(self, source, *packages):
        """As docs/installing.md says. The shared libraries stay where they are."""
        self.need("static")
        self.take(f"tests/consumers/{source}")
        archives = [self.copy.lib / f"lib{package}.a" for package in packages]
        program = self.compile(
            source, *archives, "-Wl,--as-needed", packages=["--static", packages[0]]
        )
        self.assertNotIn("libstencil", run("readelf", "--dynamic", program))
        return program

    def assert_solver_runs(self, program):
        version, volume, middle = self.output(program).split()
        self.assertEqual([version], self.copy.pkg_config("--modversion", "stencil"))
        self.assertAlmostEqual(float(volume), 0.25, delta=1e-5)
        self.assertLess(abs(float(middle)), 0.05)

    def test_a_program_runs_a_solver_with_the_shared_library(self):
        self.assert_solver_runs(self.link("basin.c", "stencil"))

    def test_a_program_runs_a_solver_with_the_static_library(self):
        self.assert_solver_runs(self.link_statically("basin.c", "stencil"))

    def test_a_program_reads_files_with_the_shared_libraries(self):
        self.need("io")
        self.assertIn("absent.nc", self.output(self.link("reader.c", "stencil-io")))

    def test_a_program_reads_files_with_the_static_libraries(self):
        self.need("io")
        program = self.link_statically("reader.c", "stencil-io", "stencil")
        self.assertIn("absent.nc", self.output(program))

    def test_a_parallel_program_needs_no_further_flags(self):
        self.need("mpi")
        program = self.link("parallel.c", "stencil")
        printed = self.output("mpirun", "-np", "2", program).splitlines()
        self.assertCountEqual(printed, ["rank 0 of 2 borders on 2", "rank 1 of 2 borders on 1"])


class Contents(ConsumerTest):
    def headers(self):
        return sorted((self.copy.include / "stencil").rglob("*.h"))

    def libraries(self):
        return ["stencil", "stencil-io"] if self.copy.parts["io"] else ["stencil"]

    def assert_headers_compile(self, *compiler):
        # MPI's own header is not ours to judge.
        flags = [
            flag if str(self.copy.prefix) in flag else flag.replace("-I", "-isystem", 1)
            for flag in self.copy.pkg_config("--cflags", "stencil")
        ]
        flags += [] if self.copy.parts["mpi"] else ["-DSTENCIL_NO_MPI_WRAPPERS"]
        self.assertIn("stencil.h", [header.name for header in self.headers()])
        for header in self.headers():
            with self.subTest(header.name):
                twice = f'#include "{header}"\n' * 2
                run(*compiler, *STRICT, *flags, "-fsyntax-only", "-", input=twice)

    def test_each_header_compiles_alone_as_c99(self):
        self.assert_headers_compile(*CC, "-x", "c", "-std=c99", "-Wstrict-prototypes")

    def test_each_header_compiles_alone_as_cxx(self):
        self.need_programs(CXX[0])
        self.assert_headers_compile(*CXX, "-x", "c++", "-std=c++11")
        for header in self.headers():
            text = header.read_text()
            self.assertTrue("\nSTENCIL_API" not in text or 'extern "C"' in text, header.name)

    def test_the_main_header_needs_only_the_c_library(self):
        flags = self.copy.pkg_config("--cflags", "stencil")
        included = run(*CC, *flags, "-M", "-x", "c", "-", input="#include <stencil/stencil.h>\n")
        self.assertIn("/stencil/field.h", included)
        self.assertNotRegex(included, r"/CL/|/mpi\.h")

    def test_headers_version_scripts_and_libraries_have_the_same_functions(self):
        self.need("shared")
        for name in self.libraries():
            own = [each for each in self.headers() if each.match("io*") == (name == "stencil-io")]
            text = "".join(header.read_text() for header in own)
            declared = set(re.findall(r"^STENCIL_API[^(;]*\b(stencil_\w+)\(", text, re.MULTILINE))
            script = next(ROOT.glob(f"lib/**/{name}.map")).read_text()
            self.assertCountEqual(re.findall(r"(stencil_\w+);", script), declared)

            library = self.copy.lib / f"lib{name}.so"
            exported = [each.partition("@@STENCIL_1.") for each in symbols(library, "-D")]
            self.assertCountEqual([function for function, _, _ in exported], declared)
            self.assertTrue(all(node for _, _, node in exported))
            self.assertIn(f"soname: [lib{name}.so.1]", run("readelf", "--dynamic", library))

    def test_what_is_installed_finds_its_libraries_under_any_prefix(self):
        self.need("shared")
        bare = {name: value for name, value in os.environ.items() if name != "LD_LIBRARY_PATH"}
        for file in [*self.copy.prefix.glob("bin/*"), *self.copy.lib.glob("libstencil-io.so")]:
            found = re.search(r"libstencil.so.1 => (\S+)", run("ldd", file, env=bare))[1]
            self.assertEqual(Path(found).resolve(), (self.copy.lib / "libstencil.so").resolve())
        if self.copy.parts["programs"]:
            printed = run(self.copy.prefix / "bin/stencil-info", "--version", env=bare)
            self.assertEqual(printed.split()[1:], self.copy.pkg_config("--modversion", "stencil"))

    def test_the_static_libraries_keep_to_their_prefixes(self):
        self.need("static")
        for name, private in zip(self.libraries(), ["st_", "sio_"], strict=False):
            found = symbols(self.copy.lib / f"lib{name}.a")
            self.assertTrue(found)
            strays = {each for each in found if not each.startswith(("stencil_", private))}
            self.assertEqual(strays, set())
