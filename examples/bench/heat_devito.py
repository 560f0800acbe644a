"""The plate of `stencil-bench heat` in Devito, with OpenMP, in whole rows and in blocks."""

# mypy: disable-error-code="import-not-found"

import argparse
from collections.abc import Callable, Iterator
from typing import Any

import devito
import numpy as np
from heat_peer import Way, serve

WHOLE = 1 << 30
BLOCKS = ((32, 2048), (16, WHOLE), (256, WHOLE), (2048, WHOLE))


def stepper(operator: Any, **arguments: int) -> Callable[[int, int], None]:
    def advance(first: int, count: int) -> None:
        operator.apply(time_m=first, time_M=first + count - 1, **arguments)

    return advance


def ways(options: argparse.Namespace) -> Iterator[Way]:
    devito.configuration["language"] = "openmp"
    devito.configuration["log-level"] = "ERROR"
    shape = tuple(reversed(options.size))
    grid = devito.Grid(shape, tuple(n - 1 for n in shape), dtype=np.dtype(options.type).type)
    u = devito.TimeFunction(name="u", grid=grid, space_order=2)
    update = devito.Eq(u.forward, u + options.beta * u.laplace, subdomain=grid.interior)
    levels = [np.asarray(u.data[n]) for n in range(2)]

    threads = options.threads
    plain = devito.Operator(update, subs=grid.spacing_map)
    yield Way("rows", levels, stepper(plain, nthreads=threads))
    passes = {"blockinner": True, "blockrelax": True}
    blocked = devito.Operator(update, subs=grid.spacing_map, opt=("advanced", passes))
    for block in BLOCKS:
        rows, columns = (min(side, n - 2) for side, n in zip(block, shape, strict=True))
        advance = stepper(blocked, nthreads=threads, x0_blk0_size=rows, y0_blk0_size=columns)
        yield Way(f"blocks of {columns}x{rows}", levels, advance)


if __name__ == "__main__":
    serve(f"Devito {devito.__version__}", ways)
