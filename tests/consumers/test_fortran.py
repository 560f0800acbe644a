"""Fortran programs, built with the installed modules."""

import atexit
import functools
import math
import re
import shutil
import struct
import subprocess
import tempfile
from pathlib import Path

from installed import ConsumerTest, installed_copy, run

STRICT = ["-std=f2018", "-pedantic", "-Wall", "-Wextra", "-Werror", "-fcheck=bounds,pointer"]
HERE = "tests/consumers/fortran"


def numbers_in(text):
    return [float(each) for each in re.findall(r"\d+\.\d+(?:E[-+]\d+)?", text)]


def module_of(package):
    return installed_copy().pkg_config("--variable=fortran_module", package)[0]


@functools.cache
def compiled_module():
    """The folder of stencil.o and stencil.mod, which most cases share to save time."""
    folder = Path(tempfile.mkdtemp(prefix="stencil-fortran-"))
    atexit.register(shutil.rmtree, folder)
    run("gfortran", *STRICT, "-c", module_of("stencil"), cwd=folder)
    return folder


class Fortran(ConsumerTest):
    def setUp(self):
        super().setUp()
        self.need_programs("gfortran")

    def build(self, *sources, first=(), compiler="gfortran", packages=("stencil",)):
        self.take(*sources)
        module = [f"-I{compiled_module()}", compiled_module() / "stencil.o"]
        files = [*module, *first, *(Path(source).name for source in sources)]
        return self.compile(*STRICT, *files, packages=packages, compiler=[compiler])

    def on_two_ranks(self, *sources):
        self.need("mpi")
        self.need_programs("mpifort", "mpirun")
        return self.output("mpirun", "-np", "2", self.build(*sources, compiler="mpifort"))

    def test_one_command_builds_the_plate_which_warms_as_a_half_space_does(self):
        self.take("examples/fortran/plate.f90")
        program = self.compile(*STRICT, module_of("stencil"), "plate.f90", compiler=["gfortran"])
        seconds, found, printed = numbers_in(self.output(program))
        exact = 100 * math.erfc(0.02 / math.sqrt(4 * 1.2e-5 * seconds))
        self.assertAlmostEqual(seconds, 60, delta=0.05)
        self.assertAlmostEqual(printed, exact, delta=0.005)
        self.assertAlmostEqual(found, exact, delta=0.02)

    def test_a_hump_on_two_ranks_decays_at_the_exact_rate(self):
        output = self.on_two_ranks("examples/fortran/ranks.f90")
        peak, seconds, error = numbers_in(output)
        self.assertIn("ranks: 2\n", output)
        self.assertAlmostEqual(seconds, 0.02)
        self.assertAlmostEqual(peak, math.exp(-2 * math.pi**2 * seconds), delta=5e-5)
        self.assertLess(error, 5e-5)

    def test_an_integer_serves_as_a_communicator(self):
        output = self.on_two_ranks(f"{HERE}/checks.f90", f"{HERE}/old_mpi.f90")
        self.assertEqual(output, "3 0 6 40 7 8\n")

    def test_every_kind_of_argument_and_result_crosses(self):
        output = self.output(self.build(f"{HERE}/checks.f90", f"{HERE}/wrappers.f90"))
        self.assertEqual(output.split(), 2 * self.copy.pkg_config("--modversion", "stencil"))

    def test_lists_of_strings_handles_and_arrays_cross(self):
        self.need("io")
        sources = f"{HERE}/checks.f90", f"{HERE}/files.f90"
        self.output(self.build(*sources, first=[module_of("stencil-io")], packages=["stencil-io"]))
        for number, values in enumerate([(1.5, 3), (11.5, 23)]):
            image = (self.folder / f"series_{number:06}.vti").read_bytes()
            self.assertRegex(image, rb'(?s)Name="hot".*Name="pressure"')
            hot, pressure = (image.index(24 * struct.pack("d", value)) for value in values)
            self.assertLess(hot, pressure)
        self.assertIn(b"warmth", (self.folder / "fields.nc").read_bytes())

    def test_the_compiler_tells_a_grid_from_a_field(self):
        for handle, errors in [("stencil_field", ""), ("stencil_grid", "Type mismatch")]:
            source = f"use stencil\ntype({handle}) :: it\nprint *, stencil_field_halo(it)\nend\n"
            (self.folder / "halo.f90").write_text(source)
            command = ["gfortran", "-fsyntax-only", f"-I{compiled_module()}", "halo.f90"]
            done = subprocess.run(command, cwd=self.folder, capture_output=True, check=False)
            self.assertEqual(done.returncode != 0, bool(errors))
            self.assertIn(errors.encode(), done.stderr)
