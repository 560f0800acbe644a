"""The acoustic benchmarks in Devito, as a peer of stencil-bench (see peer.h).

It tries each form of the operator with each block shape, and races with the fastest.
"""

# mypy: disable-error-code="import-not-found"

import argparse
import itertools
import os
import sys
import time
from dataclasses import dataclass
from typing import Any

import devito
import numpy as np

BLOCKS = tuple(itertools.product((4, 8, 16, 32, 128), (4, 8, 16, 32)))
MOST_STEPS = 4096
RECEIVERS_PER_SIDE = 24


@dataclass(frozen=True)
class Form:
    levels: int  # of the pressure in memory; with 2, each step overwrites the oldest
    profiles: bool  # the damping is a sum of three 1-D arrays, and not a field

    def __str__(self) -> str:
        return f"{self.levels}{'p' if self.profiles else 'f'}"


class Problem:
    """The problem of acoustic.c. Devito's last axis is the fastest, so arrays are [z, y, x]."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.size = tuple(options.size[::-1])
        self.layer: int = options.layer
        self.spacing: float = options.spacing
        self.time_step: float = options.time_step
        self.frequency: float = options.frequency
        self.amplitude: float = options.amplitude
        shape = tuple(n + 2 * self.layer for n in self.size)
        self.grid = devito.Grid(
            shape,
            extent=tuple((n - 1) * self.spacing for n in shape),
            origin=(-self.layer * self.spacing,) * 3,
            dtype=np.dtype(options.type).type,
        )
        self.factor = devito.Function(
            name="factor", grid=self.grid, space_order=int(self.layer > 0)
        )
        velocity = 1500 + 200 * self.pattern(1, 2, 3, 8)
        self.factor.data[:] = np.pad((velocity * self.time_step) ** 2, self.layer, "edge")

    def pattern(self, x: int, y: int, z: int, period: int) -> Any:
        k, j, i = (np.arange(n, dtype=np.int32) for n in self.size)
        return (z * k[:, None, None] + y * j[:, None] + x * i) % period

    def damping(self, form: Form) -> Any:
        """Half the damping rate times the time step: quadratic, for a reflection of 3 %."""
        peak = self.time_step * 3 * 2900 * np.log(1 / 0.03) / (2 * self.layer * self.spacing)
        ramp = peak * (np.arange(1, self.layer + 1) / self.layer) ** 2
        z, y, x = (np.concatenate([ramp[::-1], np.zeros(n), ramp]) for n in self.size)
        if not form.profiles:
            field = devito.Function(name="damp", grid=self.grid, space_order=0)
            field.data[:] = z[:, None, None] + y[:, None] + x
            return field
        total = 0
        for axis, values in zip(self.grid.dimensions, (z, y, x), strict=True):
            profile = devito.Function(
                name=f"damp_{axis.name}", grid=self.grid, dimensions=(axis,), shape=values.shape
            )
            profile.data[:] = values
            total += profile
        return total

    def survey(self, pressure: Any) -> list[Any]:
        """Points are interpolated linearly, which costs Devito less than a sinc."""
        source = devito.SparseTimeFunction(name="source", grid=self.grid, npoint=1, nt=MOST_STEPS)
        source.coordinates.data[0] = [(n - 1) // 2 * self.spacing for n in self.size]
        a = (np.pi * (self.frequency * self.time_step * np.arange(MOST_STEPS) - 1.5)) ** 2
        source.data[:, 0] = self.amplitude * (1 - 2 * a) * np.exp(-a) / self.spacing**3
        shares = (np.arange(RECEIVERS_PER_SIDE) + 0.5) / RECEIVERS_PER_SIDE
        places = np.array(list(itertools.product([0.01], shares, shares)))
        receivers = devito.SparseTimeFunction(
            name="receivers", grid=self.grid, npoint=len(places), nt=MOST_STEPS
        )
        receivers.coordinates.data[:] = places * (np.array(self.size) - 1) * self.spacing
        return [
            source.inject(pressure.forward, source * self.factor),
            receivers.interpolate(pressure),
        ]


class Solver:
    def __init__(self, problem: Problem, form: Form) -> None:
        self.problem = problem
        self.form = form
        self.block = BLOCKS[0]
        self.steps = 0
        p = self.pressure = devito.TimeFunction(
            name="p",
            grid=problem.grid,
            time_order=2,
            space_order=8,
            save=devito.Buffer(form.levels),
        )
        g = problem.damping(form) if problem.layer else 0
        update = (2 * p - (1 - g) * p.backward + problem.factor * p.laplace) / (1 + g)
        equations = [devito.Eq(p.forward, update), *(problem.survey(p) if problem.layer else [])]
        self.operator = devito.Operator(equations, subs=problem.grid.spacing_map, opt="advanced")
        self.start()

    def start(self) -> None:
        values = self.problem.pattern(7, 13, 29, 64).astype(np.float32) / 32 - 63 / 64
        self.pressure.data[:] = np.pad(values, self.problem.layer)
        self.steps = 0

    def advance(self, steps: int) -> None:
        self.operator.apply(
            nthreads=len(os.sched_getaffinity(0)),
            time_m=self.steps,
            time_M=self.steps + steps - 1,
            x0_blk0_size=min(self.block[0], self.problem.grid.shape[0]),
            y0_blk0_size=min(self.block[1], self.problem.grid.shape[1]),
        )
        self.steps += steps

    def seconds_with(self, block: tuple[int, int]) -> float:
        self.block = block
        start = time.perf_counter()
        self.advance(2)
        return time.perf_counter() - start

    def tune(self, blocks: tuple[Any, ...]) -> float:
        """Keeps the fastest block shape, and returns its seconds for two steps."""
        self.advance(1)
        finalists = sorted(blocks, key=self.seconds_with)[:4]
        seconds = np.min([[self.seconds_with(block) for block in finalists] for _ in range(3)], 0)
        self.block = finalists[np.argmin(seconds)]
        rate = 2e-6 * np.prod(self.problem.size) / min(seconds)
        print(f"  Devito {self}: {rate:.0f} Mcells/s at best", file=sys.stderr)
        return float(min(seconds))

    def probe(self, cell: list[int]) -> float:
        index = (i + self.problem.layer for i in cell[::-1])
        return float(self.pressure.data[(self.steps % self.form.levels, *index)])

    def __str__(self) -> str:
        return f"{self.form}-{self.block[0]}x{self.block[1]}"


def fastest(problem: Problem, only: str | None) -> Solver:
    forms = [Form(3, False), Form(2, False), *([Form(2, True)] if problem.layer else [])]
    best: tuple[float, Solver] | None = None
    for form in forms:
        blocks = tuple(b for b in BLOCKS if only in (None, f"{form}-{b[0]}x{b[1]}"))
        if blocks:
            solver = Solver(problem, form)
            seconds = solver.tune(blocks)
            best = (seconds, solver) if not best or seconds < best[0] else best
    if not best:
        sys.exit(f"there is no setting '{only}'; one is 2f-16x8")
    return best[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, nargs=3, required=True)
    parser.add_argument("--type", choices=("float32", "float64"), required=True)
    parser.add_argument("--layer", type=int, required=True, help="0 also leaves the survey out")
    for name in ("--spacing", "--time-step", "--frequency", "--amplitude"):
        parser.add_argument(name, type=float, required=True)
    parser.add_argument("--only", metavar="SETTING", help="try this one alone, such as 2f-16x8")
    options = parser.parse_args()

    devito.configuration["log-level"] = "WARNING"
    devito.configuration["language"] = "openmp"
    solver = fastest(Problem(options), options.only)
    solver.start()
    print(f"Devito {devito.__version__}, {solver}", flush=True)
    for request in sys.stdin:
        verb, *numbers = request.split()
        if verb == "advance":
            solver.advance(int(numbers[0]))
            print(solver.steps, flush=True)
        else:
            print(solver.probe([int(n) for n in numbers]), flush=True)


if __name__ == "__main__":
    main()
