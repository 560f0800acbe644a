"""Callers that bring another build system, another language, or their own OpenCL objects."""

import re
import shutil
import subprocess
import sys

from installed import CXX, ConsumerTest, run

CMAKE_PROJECT = [
    f"tests/consumers/{name}"
    for name in ("cmake/CMakeLists.txt", "basin.c", "parallel.c", "reader.c")
]


def python_with_numpy():
    """Debian's NumPy belongs to the system's Python, which need not be the one that runs this."""
    for python in filter(shutil.which, [sys.executable, "/usr/bin/python3"]):
        probe = subprocess.run([python, "-c", "import numpy"], capture_output=True, check=False)
        if probe.returncode == 0:
            return python
    return None


class CMake(ConsumerTest):
    def moved_copy(self):
        """The copy in another place, as if it had been installed in one that is gone."""
        prefix = shutil.copytree(self.copy.prefix, self.folder / "moved", symlinks=True)
        for file in prefix.rglob("*.pc"):
            file.write_text(file.read_text().replace(str(self.copy.prefix), str(prefix / "gone")))
        return prefix

    def assert_programs_run(self, prefix, kind):
        static = f"-Dstencil_USE_STATIC_LIBS={kind == 'static'}"
        run("cmake", "-GNinja", f"-DCMAKE_PREFIX_PATH={prefix}", static, ".", cwd=self.folder)
        commands = run("cmake", "--build", self.folder, "--verbose")
        self.assertNotIn(str(self.copy.prefix), commands)
        needs_library = "libstencil" in run("readelf", "--dynamic", self.folder / "basin")
        self.assertEqual(needs_library, kind == "shared")

        self.assertAlmostEqual(float(run(self.folder / "basin").split()[1]), 0.25, delta=1e-5)
        self.assertEqual((self.folder / "parallel").exists(), self.copy.parts["mpi"])
        if self.copy.parts["io"]:
            self.assertIn("absent.nc", run(self.folder / "reader", cwd=self.folder))

    def test_find_package_serves_from_a_moved_prefix(self):
        self.need_programs("cmake")
        self.take(*CMAKE_PROJECT)
        prefix = self.moved_copy()
        for kind in filter(self.copy.parts.get, ["shared", "static"]):
            with self.subTest(kind):
                self.assert_programs_run(prefix, kind)

    def test_the_core_is_found_where_a_dependency_of_the_files_is_missing(self):
        self.need("io")
        self.need_programs("cmake")
        self.take(*CMAKE_PROJECT)
        prefix = self.moved_copy()
        files = next(prefix.rglob("stencil-io.pc"))
        files.write_text(files.read_text().replace("Requires: ", "Requires: absent, "))
        run("cmake", "-GNinja", f"-DCMAKE_PREFIX_PATH={prefix}", ".", cwd=self.folder)
        rules = (self.folder / "build.ninja").read_text()
        self.assertIn("basin.c", rules)
        self.assertNotIn("reader.c", rules)


class Languages(ConsumerTest):
    def test_cxx_links_and_runs(self):
        self.need_programs(CXX[0])
        self.take("tests/consumers/owners.cpp")
        program = self.compile("-std=c++11", "owners.cpp", compiler=CXX)
        total, refusal = self.output(program).splitlines()
        self.assertEqual(float(total), 2 * 33 * 25)
        self.assertIn("stencil_grid_create", refusal)

    def test_cxx_needs_no_further_flags_for_mpi(self):
        self.need("mpi")
        self.need_programs(CXX[0])
        includes = "#include <mpi.h>\n#include <stencil/mpi.h>\n"
        main = "int main() { return !*stencil_mpi_library(); }\n"
        (self.folder / "main.cpp").write_text(includes + main)
        self.output(self.compile("main.cpp", compiler=CXX))

    def test_python_measures_the_diffusivity_that_it_set(self):
        self.need("shared")
        if not (python := python_with_numpy()):
            self.skipTest("NumPy is not installed")
        self.take("examples/python/heat.py")
        measured = re.search(r"diffusivity of (\S+)", self.output(python, "heat.py"))[1]
        self.assertAlmostEqual(float(measured), 1e-4, delta=1e-7)


class OwnOpenCL(ConsumerTest):
    def test_the_result_is_in_the_callers_buffer_and_in_order_with_its_kernel(self):
        self.take("examples/opencl/own_queue.c")
        program = self.compile("own_queue.c", "-lm", packages=["stencil", "OpenCL"])
        found, exact = (float(line.split()[-1]) for line in self.output(program).splitlines())
        self.assertAlmostEqual(found, exact, delta=1e-4)
