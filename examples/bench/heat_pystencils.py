"""The plate of `stencil-bench heat` in pystencils, with OpenMP and its widest intrinsics."""

# mypy: disable-error-code="import-not-found"

import argparse
from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

import numpy as np
import pystencils as ps
from heat_peer import Way, serve
from pystencils.alignedarray import aligned_zeros
from pystencils.cpu.cpujit import get_compiler_config

COMPILER_FLAGS = "-Ofast -DNDEBUG -fPIC -march=native -fopenmp -std=c++11"
BLOCKS = (False, (32, 2048))


def allocate(options: argparse.Namespace) -> Any:
    """The first cell inside each row starts a cache line, and rows are no power of two apart."""
    columns, rows = options.size
    dtype = np.dtype(options.type)
    padded = aligned_zeros((rows, columns + 16), 64, byte_offset=dtype.itemsize, dtype=dtype)
    return padded[:, :columns]


def stepper(kernel: Any, levels: list[Any]) -> Callable[[int, int], None]:
    def advance(first: int, count: int) -> None:
        for step in range(first, first + count):
            kernel(u=levels[step % 2], new=levels[1 - step % 2])

    return advance


def ways(options: argparse.Namespace) -> Iterator[Way]:
    get_compiler_config().update(flags=COMPILER_FLAGS)
    levels = [allocate(options), allocate(options)]
    u, new = (ps.Field.create_from_numpy_array(name, levels[0]) for name in ("u", "new"))
    around = u[-1, 0] + u[1, 0] + u[0, -1] + u[0, 1]
    update = ps.Assignment(new[0, 0], (1 - 4 * options.beta) * u[0, 0] + options.beta * around)
    for streams, block in product((True, False), BLOCKS):
        config = ps.CreateKernelConfig(
            data_type=options.type,
            default_number_float=options.type,
            cpu_openmp=options.threads,
            cpu_blocking=block or None,
            cpu_vectorize_info={
                "instruction_set": "best",
                "assume_aligned": True,
                "assume_inner_stride_one": True,
                "assume_sufficient_line_padding": False,
                "nontemporal": streams,
            },
        )
        name = ("blocks" if block else "rows") + (", streaming stores" if streams else "")
        yield Way(name, levels, stepper(ps.create_kernel(update, config=config).compile(), levels))


if __name__ == "__main__":
    serve(f"pystencils {ps.__version__}", ways)
