"""The cavity and the sphere of scene.c in lbmpy, as a peer that speaks the protocol of peer.h.

It times each way of generating and compiling the kernels, keeps the fastest, and then takes a round
of steps whenever it is asked to.
"""

# mypy: disable-error-code="import-not-found"

import argparse
import os
import shutil
import sys
import time
from abc import ABC, abstractmethod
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
from lbmpy.boundaries import UBB, NoSlip, NoSlipLinearBouzidi
from lbmpy.boundaries.boundaryhandling import create_lattice_boltzmann_boundary_kernel
from lbmpy.macroscopic_value_kernels import pdf_initialization_assignments
from pystencils.alignedarray import aligned_zeros
from pystencils.boundaries.createindexlist import numpy_data_type_for_boundary_object
from pystencils.cpu.cpujit import get_cache_config, get_compiler_config

STENCIL = lbmpy.LBStencil(lbmpy.Stencil.D3Q19)
VELOCITIES = np.array(list(STENCIL))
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


class Scene(ABC):
    """The arrays, with a layer of ghost cells, and the links that cross the walls."""

    method: tuple[tuple[str, Any], ...]  # keywords of LBMConfig

    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.size = tuple(options.size)
        self.arrays = {"src": self.allocate(), "dst": self.allocate()}
        self.fields = {
            name: ps.Field.create_from_numpy_array(name, array, index_dimensions=1)
            for name, array in self.arrays.items()
        }
        self.moving = UBB((options.speed, 0, 0), density=1, data_type=options.type)
        self.walls = self.find_walls()

    def allocate(self) -> Any:
        """x varies fastest, and the first cell of each row starts a cache line."""
        shape = (len(STENCIL), *(n + 2 for n in reversed(self.size)))
        dtype = np.dtype(self.options.type)
        return aligned_zeros(shape, byte_alignment=64, byte_offset=dtype.itemsize, dtype=dtype).T

    def leaving(self) -> tuple[Any, Any]:
        """The cell and the direction of each link that leaves the box."""
        on_wall = np.ones(self.size[::-1], dtype=bool)
        on_wall[1:-1, 1:-1, 1:-1] = False
        cells = np.argwhere(on_wall)[:, ::-1]
        beyond = cells[:, None, :] + VELOCITIES
        cell, direction = np.nonzero(((beyond < 0) | (beyond >= self.size)).any(axis=2))
        return cells[cell], direction

    def indices(self) -> Any:
        return np.ix_(*map(np.arange, self.size))

    def is_solid(self, cell: tuple[int, ...]) -> bool:
        return bool(np.linalg.norm(np.subtract(cell, self.options.centre)) < self.options.radius)

    @abstractmethod
    def find_walls(self) -> list[tuple[Any, Any]]:
        """Each of lbmpy's boundaries, with its links."""

    @abstractmethod
    def first_velocity(self) -> list[Any]:
        """Its three components in every cell."""


def list_links(wall: Any, cells: Any, direction: Any) -> Any:
    """The list that lbmpy's BoundaryHandling builds, which takes it minutes without Cython."""
    links = np.empty(len(cells), dtype=numpy_data_type_for_boundary_object(wall, 3))
    links["x"], links["y"], links["z"] = cells.T + 1
    links["dir"] = direction
    return links


class Cavity(Scene):
    # The textbook equilibrium, as in the library.
    method = (("method", lbmpy.Method.SRT), ("continuous_equilibrium", False))

    def find_walls(self) -> list[tuple[Any, Any]]:
        cells, direction = self.leaving()
        lid = cells[:, 1] + VELOCITIES[direction, 1] == self.size[1]
        return [
            (wall, list_links(wall, cells[which], direction[which]))
            for wall, which in ((NoSlip(), ~lid), (self.moving, lid))
        ]

    def first_velocity(self) -> list[Any]:
        x, y, z = (np.pi * (i + 0.5) / n for i, n in zip(self.indices(), self.size, strict=True))
        speed = self.options.speed / 2 * np.sin(z)
        return [-speed * np.sin(x) * np.cos(y), speed * np.cos(x) * np.sin(y), 0 * speed]


class Sphere(Scene):
    method = (("method", lbmpy.Method.CUMULANT),)

    def arms(self) -> list[Any]:
        return [i - centre for i, centre in zip(self.indices(), self.options.centre, strict=True)]

    def find_walls(self) -> list[tuple[Any, Any]]:
        distance = np.sqrt(sum(arm * arm for arm in self.arms())) - self.options.radius
        cells = np.argwhere((distance.T >= 0) & (distance.T < 2))[:, ::-1]
        beyond = distance[tuple((cells[:, None, :] + VELOCITIES).T)].T
        cell, direction = np.nonzero(beyond < 0)
        near = distance[tuple(cells[cell].T)]
        curved = NoSlipLinearBouzidi(data_type=self.options.type)
        links = list_links(curved, cells[cell], direction)
        links["q"] = near / (near - beyond[cell, direction])
        return [(self.moving, list_links(self.moving, *self.leaving())), (curved, links)]

    def first_velocity(self) -> list[Any]:
        arms, radius = self.arms(), self.options.radius
        squared = sum(arm * arm for arm in arms)
        speed = np.where(squared < radius**2, 0, self.options.speed)
        squared = np.maximum(squared, radius**2)
        dipole = radius**3 / squared**1.5 / 2
        return [
            speed * ((axis == 0) * (1 + dipole) - 3 * dipole * arms[0] * arm / squared)
            for axis, arm in enumerate(arms)
        ]


class Solver:
    def __init__(self, scene: Scene, setting: Setting) -> None:
        self.scene = scene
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
        options, fields = self.scene.options, self.scene.fields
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
                relaxation_rate=1 / options.tau,
                compressible=True,
                streaming_pattern=self.setting.pattern,
                timestep=timestep,
                **dict(self.scene.method),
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
        options = self.scene.options
        kernels = []
        for wall, links in self.scene.walls:
            kernel = create_lattice_boltzmann_boundary_kernel(
                self.scene.fields["src"],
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
        arrays = self.scene.arrays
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
        for access in accessor.write(self.scene.fields["src"], STENCIL):
            ranges = zip(access.offsets, self.scene.size, strict=True)
            box = [slice(1 + int(offset), 1 + int(offset) + n) for offset, n in ranges]
            yield self.scene.arrays["src"][(*box, int(access.index[0]))]

    def start(self) -> None:
        self.steps = 0
        src = self.scene.arrays["src"]
        velocity = np.zeros((*src.shape[:3], 3), src.dtype, order="F")
        for axis, part in enumerate(self.scene.first_velocity()):
            velocity[1:-1, 1:-1, 1:-1, axis] = part
        equilibrium = pdf_initialization_assignments(
            self.sweeps[0].method,
            density=1,
            velocity=ps.Field.create_from_numpy_array("u", velocity, 1).center_vector,
            pdfs=self.scene.fields["src"],
            streaming_pattern=self.setting.pattern,
            previous_timestep=self.timesteps[0],
        )
        ps.create_kernel(equilibrium, ghost_layers=1).compile()(src=src, u=velocity)

    def x_velocity(self, cell: tuple[int, ...]) -> float:
        values = [float(population[cell]) for population in self.populations()]
        momentum: float = sum(c[0] * value for c, value in zip(STENCIL, values, strict=True))
        return 0 if self.scene.is_solid(cell) else momentum / (1 + sum(values))


def seconds_for_two_steps(solver: Solver) -> float:
    start = time.perf_counter()
    solver.advance(2)
    return time.perf_counter() - start


def fastest(scene: Scene, only: str | None) -> Solver:
    solvers = []
    for setting in settings():
        try:
            if only in (None, str(setting)):
                solvers.append(Solver(scene, setting))
        except CalledProcessError:
            print(f"  lbmpy {setting}: does not compile", file=sys.stderr)
    if not solvers:
        sys.exit(f"no setting works; there are: {', '.join(map(str, settings()))}")

    # Fluid at rest that is slightly denser than 1 has no zeros, whatever the pattern.
    for array in scene.arrays.values():
        array[...] = 1e-3
    rounds = [[seconds_for_two_steps(solver) for solver in solvers] for _ in range(5)]
    seconds = np.min(rounds, axis=0)
    for solver, taken in zip(solvers, seconds, strict=True):
        rate = 2e-6 * np.prod(scene.size) / taken
        print(f"  lbmpy {solver.setting}: {rate:.0f} Mcells/s at best", file=sys.stderr)
    return solvers[int(np.argmin(seconds))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, nargs=3, required=True)
    parser.add_argument("--type", choices=("float32", "float64"), required=True)
    parser.add_argument("--tau", type=float, required=True)
    parser.add_argument("--speed", type=float, required=True)
    parser.add_argument("--centre", type=float, nargs=3, required=True)
    parser.add_argument("--radius", type=float, required=True, help="0 for the cavity")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--only", metavar="SETTING", help="try this one alone, such as aa-g++")
    options = parser.parse_args()

    # pystencils prints a compiler's complaints, which are no replies.
    replies, sys.stdout = sys.stdout, sys.stderr
    solver = fastest(Sphere(options) if options.radius > 0 else Cavity(options), options.only)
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
