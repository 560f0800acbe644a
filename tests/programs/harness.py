"""Runs the programs as a user does, on input files made up on the spot."""

import array
import ctypes
import ctypes.util
import functools
import json
import math
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

PROGRAMS = Path(os.environ["STENCIL_PROGRAMS"])
MPIRUN = os.environ.get("STENCIL_MPIRUN")
HAS_GDAL = "STENCIL_HAS_GDAL" in os.environ
DEMO = Path(__file__).resolve().parents[2] / "examples/tsunami"
GRAVITY = 9.81
FAULT_HEADER = "lon_deg,lat_deg,top_depth_km,length_km,width_km,strike_deg,dip_deg,rake_deg,slip_m"

needs_mpi = unittest.skipUnless(MPIRUN, "this build has no MPI")

# As is_brief() in C: the sanitizers need each path on the host only once.
BRIEF = "STENCIL_TEST_BRIEF" in os.environ
in_full = unittest.skipIf(BRIEF, "another case takes the same path on the host")


def execute(command, env=None, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 300, **options}
    return subprocess.run(
        [str(word) for word in command],
        env={**os.environ, **(env or {})},
        stdin=subprocess.DEVNULL,
        encoding="utf-8",
        check=False,
        **options,
    )


def changed(flags, changes):
    """`flags` with `changes` added, in place of any flags of the same names."""
    for name in re.findall(r"--\S+", changes):
        flags = re.sub(rf"{name}(?!\S)(\s+(?!--)\S+)?", "", flags)
    return f"{flags} {changes}"


@functools.cache
def has_f64():
    """Whether the device that the programs choose has double precision."""
    info = json.loads(execute([PROGRAMS / "stencil-info", "--json"]).stdout)
    return next(one["f64"] for one in info["devices"] if one["name"] == info["device"])


def read_netcdf(path, name):
    """A variable's values, flattened, as the netCDF library reads them."""
    netcdf = ctypes.CDLL(ctypes.util.find_library("netcdf"))

    def call(function, *arguments):
        if getattr(netcdf, function)(*arguments) != 0:
            raise OSError(f"{function} failed for {name} in {path}")

    file, variable, rank = ctypes.c_int(), ctypes.c_int(), ctypes.c_int()
    axes, length = (ctypes.c_int * 8)(), ctypes.c_size_t()
    call("nc_open", bytes(path), 0, ctypes.byref(file))
    call("nc_inq_varid", file, name.encode(), ctypes.byref(variable))
    call("nc_inq_var", file, variable, None, None, ctypes.byref(rank), axes, None)
    count = 1
    for axis in axes[: rank.value]:
        call("nc_inq_dimlen", file, axis, ctypes.byref(length))
        count *= length.value
    values = (ctypes.c_double * count)()
    call("nc_get_var_double", file, variable, values)
    call("nc_close", file)
    return list(values)


def read_image(path):
    """The attributes of a .vti file's image, and its arrays by name."""
    header, data = path.read_bytes().split(b'<AppendedData encoding="raw">\n_', 1)
    image = ElementTree.fromstring(header + b"</VTKFile>").find("ImageData")
    arrays = {}
    for entry in image.find("Piece/PointData"):
        start = int(entry.get("offset")) + 8
        end = start + array.array("Q", data[start - 8 : start])[0]
        code = {"Float32": "f", "UInt8": "B"}[entry.get("type")]
        arrays[entry.get("Name")] = array.array(code, data[start:end])
    return {key: [float(word) for word in text.split()] for key, text in image.items()}, arrays


def published(name):
    """The path of a file under STENCIL_TEST_DATA. Skips the test if there is none."""
    path = Path(os.environ.get("STENCIL_TEST_DATA", "/"), name)
    if not path.exists():
        raise unittest.SkipTest(f"STENCIL_TEST_DATA has no {name}")
    return path


class ProgramTest(unittest.TestCase):
    """Tests of one program, each in a folder of its own."""

    program = "stencil-tsunami"

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def need_f64(self):
        if not has_f64():
            self.skipTest("the device has no fp64")

    def launch(self, flags="", *words, ranks=None, **options):
        """Runs the program with `flags`, split at spaces, and then `words` as they are."""
        launcher = [MPIRUN, "-np", ranks] if ranks else []
        command = [*launcher, PROGRAMS / self.program, *flags.split(), *words]
        return execute(command, cwd=self.folder, **options)

    def output(self, *flags, **options):
        done = self.launch(*flags, **options)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def results(self, *flags, **options):
        return json.loads(self.output(*flags, "--json", **options))

    def gauges(self, *flags, **options):
        return {gauge["name"]: gauge for gauge in self.results(*flags, **options)["gauges"]}

    def message(self, done, status, *fragments):
        """Checks that a run failed with one message that holds `fragments`, and returns it."""
        self.assertEqual(done.returncode, status, done.stderr)
        lines = [line for line in done.stderr.splitlines() if line.startswith(f"{self.program}: ")]
        lines = [line for line in lines if not line.startswith(f"{self.program}: warning: ")]
        self.assertEqual(len(lines), 1, done.stderr)
        for fragment in fragments:
            self.assertIn(fragment, lines[0])
        self.assertNotIn("stencil_", lines[0], "the message names a C function")
        return lines[0]

    def refused(self, flags, *fragments, **options):
        done = self.launch(flags, **options)
        self.assertEqual(done.stdout, "")
        return self.message(done, 2, *fragments)

    def write_relief(self, name, region, step, elevation, digits=0):
        """An ESRI grid of elevation(lon, lat), whose cells fill `region` (W, E, S, N)."""
        west, east, south, north = region
        columns, rows = round((east - west) / step), round((north - south) / step)
        lines = [f"ncols {columns}", f"nrows {rows}", f"xllcorner {west}", f"yllcorner {south}"]
        lines += [f"cellsize {step}", "NODATA_value -99999"]
        for j in reversed(range(rows)):
            lat = south + (j + 0.5) * step
            row = (elevation(west + (i + 0.5) * step, lat) for i in range(columns))
            lines.append(" ".join(f"{value:.{digits}f}" for value in row))
        (self.folder / name).write_text("\n".join(lines) + "\n")

    def write_coast(self):
        """coast.asc: a rough sea from 80W, land east of 72W, and an island; and quake.csv."""

        def elevation(lon, lat):
            if lon > -72 or math.hypot(lon + 77, lat + 28) < 0.6:
                return 300
            return -3000 + 800 * math.sin(3 * lon) * math.cos(2 * lat)

        self.write_relief("coast.asc", (-80, -70, -35, -25), 0.25, elevation)
        self.write_fault("quake.csv", -74, -31)

    def write_fault(self, name, lon, lat):
        (self.folder / name).write_text(f"{FAULT_HEADER}\n{lon},{lat},10,200,80,10,15,90,5\n")

    def write_scenario(self, name, size, spacing, node):
        """A scenario file, from node(x, y) = (bed, surface)."""
        lines = [f"{size[0]} {size[1]} {spacing} 0 0"]
        for j in range(size[1]):
            for i in range(size[0]):
                bed, surface = node(i * spacing, j * spacing)
                lines.append(f"{bed:.16f} {surface:.16f} {2 if surface > bed else 0}")
        (self.folder / name).write_text("\n".join(lines) + "\n")
