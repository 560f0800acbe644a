"""Our netCDF and VTK files, as xarray and VTK's own reader see them."""

from harness import MPIRUN, PROGRAMS, needs_mpi
from peer import HERE, PeerTest

WRITER = PROGRAMS.parent / "tests/peers/write_samples"


class Readers(PeerTest):
    def write_and_open(self, *writer):
        self.checked(*writer)
        self.checked(self.python_of("readers"), HERE / "open_samples.py", self.folder)

    def test_files_from_one_process(self):
        self.write_and_open(WRITER)

    @needs_mpi
    def test_files_from_three_ranks(self):
        self.write_and_open(MPIRUN, "-np", 3, WRITER, "--mpi")
