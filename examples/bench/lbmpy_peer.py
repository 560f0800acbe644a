"""The cavity of `stencil-bench d3q19` in lbmpy, as a peer that speaks the protocol of peer.h.

It times each way of generating and compiling the kernels, keeps the fastest, and then takes a round
of steps whenever it is asked to.
"""

# mypy: disable-error-code="import-not-found"

import argparse
import os
import shutil
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from subprocess import CalledProcessError
from typing import Any

import lbmpy
import numpy as np
import pystencils as ps
from lbmpy.advanced_streaming.utility import get_accessor, get_timesteps, is_inplace
from lbmpy.boundaries import UBB, NoSlip
from lbmpy.boundaries.boundaryhandling import create_lattice_boltzmann_boundary_kernel
from pystencils.alignedarray import aligned_zeros
from pystencils.boundaries.createindexlist import numpy_data_type_for_boundary_object
from pystencils.cpu.cpujit import get_cache_config, get_compiler_config

STENCIL = lbmpy.LBStencil(lbmpy.Stencil.D3Q19)
WEIGHTS = [(1 / 3, 1 / 18, 1 / 36)[sum(map(abs, c))] for c in STENCIL]
OBJECT_CACHE = Path(get_cache_config()["object_cache"])
COMPILER_FLAGS = "-Ofast -DNDEBUG -fPIC -march=native -fopenmp -std=c++11"


@dataclass(frozen=True)
class Setting:
    pattern: str
    split: bool
    compiler: str

    def __str__(self) -> str:
        return "-".join([self.pattern, *(["split"] if self.split else []), self.compiler])


def settings() -> Iterator[Setting]:
    compilers = [name for name in ("g++", "clang++") if shutil.which(name)]
    for compiler, pattern in product(compilers, ("aa", "esotwist", "esopull", "pull")):
        yield Setting(pattern, False, compiler)
        # Split loops would overwrite, in place, what their later parts read.
        if not is_inplace(pattern):
            yield Setting(pattern, True, compiler)


class Cavity:
    """The arrays, with a layer of ghost cells, and the links that cross the walls."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.size = tuple(options.size)
        self.arrays = {"src": self.allocate(), "dst": self.allocate()}
        self.fields = {
            name: ps.Field.create_from_numpy_array(name, array, index_dimensions=1)
            for name, array in self.arrays.items()
        }
        lid = UBB((options.lid, 0, 0), density=1, data_type=options.type)
        self.walls = [(NoSlip(), self.links(lid=False)), (lid, self.links(lid=True))]

    def allocate(self) -> Any:
        """x varies fastest, and the first cell of each row starts a cache line."""
        shape = (len(STENCIL), *(n + 2 for n in reversed(self.size)))
        dtype = np.dtype(self.options.type)
        return aligned_zeros(shape, byte_alignment=64, byte_offset=dtype.itemsize, dtype=dtype).T

    def links(self, lid: bool) -> Any:
        """The list that lbmpy's BoundaryHandling builds, which takes it minutes without Cython."""
        on_wall = np.ones(self.size[::-1], dtype=bool)
        on_wall[1:-1, 1:-1, 1:-1] = False
        cells = np.argwhere(on_wall)[:, ::-1]
        beyond = cells[:, None, :] + np.array(list(STENCIL))
        leaves = ((beyond < 0) | (beyond >= self.size)).any(axis=2)
        cell, direction = np.nonzero(leaves & ((beyond[:, :, 1] == self.size[1]) == lid))
        links = np.empty(len(cell), dtype=numpy_data_type_for_boundary_object(NoSlip(), 3))
        links["x"], links["y"], links["z"] = cells[cell].T + 1
        links["dir"] = direction
        return links

    def swirl(self) -> list[Any]:
        """The initial velocity of cavity_cell in d3q19.c."""
        x, y, z = np.ix_(*(np.pi * (np.arange(n) + 0.5) / n for n in self.size))
        speed = self.options.lid / 2 * np.sin(z)
        return [-speed * np.sin(x) * np.cos(y), speed * np.cos(x) * np.sin(y)]


class Solver:
    def __init__(self, cavity: Cavity, setting: Setting) -> None:
        self.cavity = cavity
        self.setting = setting
        self.steps = 0
        self.timesteps = get_timesteps(setting.pattern)
        # Compiled objects are filed under their source alone, so each compiler needs a folder.
        folder = OBJECT_CACHE / setting.compiler
        folder.mkdir(exist_ok=True)
        get_cache_config()["object_cache"] = str(folder)
        get_compiler_config().update(command=setting.compiler, flags=COMPILER_FLAGS)
        self.sweeps = [self.make_sweep(timestep) for timestep in self.timesteps]
        self.walls = [self.make_walls(timestep) for timestep in self.timesteps]

    def make_sweep(self, timestep: Any) -> Any:
        options, fields = self.cavity.options, self.cavity.fields
        vectors = {
            "instruction_set": "best",
            "assume_aligned": True,
            "assume_inner_stride_one": True,
            "assume_sufficient_line_padding": True,
            "nontemporal": not is_inplace(self.setting.pattern),
        }
        return lbmpy.create_lb_function(
            lbm_config=lbmpy.LBMConfig(
                stencil=STENCIL,
                method=lbmpy.Method.SRT,
                relaxation_rate=1 / options.tau,
                compressible=True,
                continuous_equilibrium=False,  # the textbook equilibrium, as in the library
                streaming_pattern=self.setting.pattern,
                timestep=timestep,
            ),
            lbm_optimisation=lbmpy.LBMOptimisation(
                symbolic_field=fields["src"],
                symbolic_temporary_field=fields["dst"],
                split=self.setting.split,
                cse_global=not self.setting.split,
            ),
            config=ps.CreateKernelConfig(
                data_type=options.type,
                default_number_float=options.type,
                cpu_openmp=options.threads,
                cpu_vectorize_info=vectors,
            ),
        )

    def make_walls(self, timestep: Any) -> list[tuple[Any, Any]]:
        options = self.cavity.options
        kernels = []
        for wall, links in self.cavity.walls:
            kernel = create_lattice_boltzmann_boundary_kernel(
                self.cavity.fields["src"],
                ps.Field.create_generic("links", spatial_dimensions=1, dtype=links.dtype),
                self.sweeps[0].method,
                wall,
                prev_timestep=timestep,
                streaming_pattern=self.setting.pattern,
                cpu_openmp=options.threads,
                data_type=options.type,
                default_number_float=options.type,
            )
            kernels.append((kernel.compile(), links))
        return kernels

    def advance(self, steps: int) -> None:
        arrays = self.cavity.arrays
        for _ in range(steps):
            for kernel, links in self.walls[self.steps % len(self.walls)]:
                kernel(src=arrays["src"], links=links)
            self.steps += 1
            self.sweeps[self.steps % len(self.sweeps)](**arrays)
            if not is_inplace(self.setting.pattern):
                arrays["src"], arrays["dst"] = arrays["dst"], arrays["src"]

    def populations(self) -> Iterator[Any]:
        """A view of each population after the latest collision, less its weight."""
        timestep = self.timesteps[self.steps % len(self.timesteps)]
        accessor = get_accessor(self.setting.pattern, timestep)
        for access in accessor.write(self.cavity.fields["src"], STENCIL):
            ranges = zip(access.offsets, self.cavity.size, strict=True)
            box = [slice(1 + int(offset), 1 + int(offset) + n) for offset, n in ranges]
            yield self.cavity.arrays["src"][(*box, int(access.index[0]))]

    def start(self) -> None:
        self.steps = 0
        u, v = (np.asfortranarray(part, self.cavity.options.type) for part in self.cavity.swirl())
        kinetic = 1.5 * (u * u + v * v)
        for c, weight, population in zip(STENCIL, WEIGHTS, self.populations(), strict=True):
            along = c[0] * u + c[1] * v
            population[...] = weight * (along * (3 + 4.5 * along) - kinetic)

    def x_velocity(self, cell: tuple[int, ...]) -> float:
        values = [float(population[cell]) for population in self.populations()]
        momentum: float = sum(c[0] * value for c, value in zip(STENCIL, values, strict=True))
        return momentum / (1 + sum(values))


def seconds_for_two_steps(solver: Solver) -> float:
    start = time.perf_counter()
    solver.advance(2)
    return time.perf_counter() - start


def fastest(cavity: Cavity, only: str | None) -> Solver:
    solvers = []
    for setting in settings():
        try:
            if only in (None, str(setting)):
                solvers.append(Solver(cavity, setting))
        except CalledProcessError:
            print(f"  lbmpy {setting}: does not compile", file=sys.stderr)
    if not solvers:
        sys.exit(f"no setting works; there are: {', '.join(map(str, settings()))}")

    # Fluid at rest that is slightly denser than 1 has no zeros, whatever the pattern.
    for array in cavity.arrays.values():
        array[...] = 1e-3
    rounds = [[seconds_for_two_steps(solver) for solver in solvers] for _ in range(5)]
    seconds = np.min(rounds, axis=0)
    for solver, taken in zip(solvers, seconds, strict=True):
        rate = 2e-6 * np.prod(cavity.size) / taken
        print(f"  lbmpy {solver.setting}: {rate:.0f} Mcells/s at best", file=sys.stderr)
    return solvers[int(np.argmin(seconds))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, nargs=3, required=True)
    parser.add_argument("--type", choices=("float32", "float64"), required=True)
    parser.add_argument("--tau", type=float, required=True)
    parser.add_argument("--lid", type=float, required=True)
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--only", metavar="SETTING", help="try this one alone, such as aa-g++")
    options = parser.parse_args()

    # pystencils prints a compiler's complaints, which are no replies.
    replies, sys.stdout = sys.stdout, sys.stderr
    solver = fastest(Cavity(options), options.only)
    solver.start()
    print(f"lbmpy {lbmpy.__version__}, {options.type}, {solver.setting}", file=replies, flush=True)
    for request in sys.stdin:
        verb, *numbers = request.split()
        if verb == "advance":
            solver.advance(int(numbers[0]))
            print(solver.steps, file=replies, flush=True)
        else:
            print(solver.x_velocity(tuple(map(int, numbers))), file=replies, flush=True)


if __name__ == "__main__":
    main()
