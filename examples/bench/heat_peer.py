"""The plate of `stencil-bench heat`, for peers that speak the protocol of peer.h.

A peer offers several ways of taking steps. Each is timed, and the fastest enters the race.
"""

# mypy: disable-error-code="import-not-found"

import argparse
import os
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

AMPLITUDES = (1, 0.25)
TRIAL_STEPS = 4


@dataclass
class Way:
    """`levels` are two arrays, y by x. `advance(first, count)` starts from `levels[first % 2]`."""

    name: str
    levels: list[Any]
    advance: Callable[[int, int], None]


def write_start(level: Any) -> None:
    """As in plate.c."""
    level[...] = 0
    for mode, amplitude in enumerate(AMPLITUDES):
        waves = [1 + mode * ((n - 1) // 32) for n in level.shape]
        y, x = (
            np.sin(np.linspace(0, np.pi * k, n)) for k, n in zip(waves, level.shape, strict=True)
        )
        level[1:-1, 1:-1] += np.outer(amplitude * y[1:-1], x[1:-1])


def seconds_for_trial(way: Way) -> float:
    start = time.perf_counter()
    way.advance(0, TRIAL_STEPS)
    return time.perf_counter() - start


def fastest(peer: str, ways: list[Way]) -> Way:
    """The ways share their arrays."""
    write_start(ways[0].levels[0])
    rounds = [[seconds_for_trial(way) for way in ways] for _ in range(4)]
    seconds = np.min(rounds, axis=0)
    for way, taken in zip(ways, seconds, strict=True):
        rate = 1e-6 * TRIAL_STEPS * way.levels[0].size / taken
        print(f"  {peer}, {way.name}: {rate:.0f} Mcells/s at best", file=sys.stderr)
    return ways[int(np.argmin(seconds))]


def serve(peer: str, make_ways: Callable[[argparse.Namespace], Iterator[Way]]) -> None:
    parser = argparse.ArgumentParser(description=f"The heat benchmark in {peer}.")
    parser.add_argument("--size", type=int, nargs=2, required=True)
    parser.add_argument("--type", choices=("float32", "float64"), required=True)
    parser.add_argument("--beta", type=float, required=True)
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))

    # What the peer's compiler prints is no reply.
    replies, sys.stdout = sys.stdout, sys.stderr
    way = fastest(peer, list(make_ways(parser.parse_args())))
    write_start(way.levels[0])
    print(f"{peer}, {way.name}", file=replies, flush=True)
    steps = 0
    for request in sys.stdin:
        verb, *numbers = request.split()
        if verb == "advance":
            way.advance(steps, int(numbers[0]))
            steps += int(numbers[0])
            print(steps, file=replies, flush=True)
        else:
            value = way.levels[steps % 2][int(numbers[1]), int(numbers[0])]
            print(float(value), file=replies, flush=True)
