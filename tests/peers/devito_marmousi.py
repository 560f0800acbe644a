"""Fire a Marmousi shot with Devito, and compare ours with it: devito_marmousi.py MODEL.vp SHOT.sgy

Prints the relative L2 differences as JSON. Devito gets no boundary condition at all. Its model is
padded until nothing can come back, and its free surface is a mirror image with a negated source.
"""

import json
import sys
from pathlib import Path

import numpy as np
from devito import Eq, Function, Grid, Operator, SparseTimeFunction, TimeFunction, configuration

NX, NZ, SPACING = 500, 174, 20.0
SOURCE, RECEIVER_DEPTH, FREQUENCY, DT = (5000.0, 40.0), 60.0, 6.0, 0.001


def fire(velocity, padding, samples):
    """A trace at every node along x, from the model continued by `padding` nodes on each side."""
    below = np.pad(velocity, ((padding, padding), (0, padding)), mode="edge")
    mirrored = np.concatenate([below[:, :0:-1], below], axis=1)
    grid = Grid(
        shape=mirrored.shape,
        extent=tuple(SPACING * (n - 1) for n in mirrored.shape),
        origin=(-SPACING * padding, -SPACING * (below.shape[1] - 1)),
        dtype=np.float64,
    )
    c = Function(name="c", grid=grid)
    c.data[:] = mirrored
    p = TimeFunction(name="p", grid=grid, time_order=2, space_order=8)

    a = (np.pi * FREQUENCY * (DT * np.arange(samples) - 1.5 / FREQUENCY)) ** 2
    sources = SparseTimeFunction(name="sources", grid=grid, npoint=2, nt=samples)
    sources.coordinates.data[:] = [SOURCE, (SOURCE[0], -SOURCE[1])]
    sources.data[:] = np.outer((1 - 2 * a) * np.exp(-a), [1, -1])
    receivers = SparseTimeFunction(name="receivers", grid=grid, npoint=NX, nt=samples)
    receivers.coordinates.data[:] = [(SPACING * i, RECEIVER_DEPTH) for i in range(NX)]

    step = Eq(p.forward, 2 * p - p.backward + (c * DT) ** 2 * p.laplace)
    inject = sources.inject(field=p.forward, expr=sources * (c * DT / SPACING) ** 2)
    Operator([step, inject, receivers.interpolate(expr=p)]).apply(time_m=0, time_M=samples - 1)
    return np.array(receivers.data).T


def main():
    configuration["log-level"] = "ERROR"
    velocity = np.fromfile(sys.argv[1], "<f4").reshape(NX, NZ)
    ours = np.frombuffer(Path(sys.argv[2]).read_bytes()[3600:], ">f4").reshape(NX, -1)[:, 60:]
    samples = ours.shape[1]
    open_shot = fire(velocity, int(velocity.max() * samples * DT / 2 / SPACING), samples)

    # Without the padding, the edges reflect everything. A trace is untouched by whatever lies
    # beyond them until that changes it by a part in a million.
    change = np.abs(fire(velocity, 0, samples) - open_shot)
    untouched = np.cumsum(change > 1e-6 * np.abs(open_shot).max(axis=1, keepdims=True), axis=1) == 0
    # The direct wave near the source would otherwise carry nearly all of the norm.
    offsets = np.abs(SPACING * np.arange(NX) - SOURCE[0])[:, np.newaxis]
    after_direct = DT * np.arange(samples) > offsets / 1500 + 3.5 / FREQUENCY

    def difference(window):
        return float(np.linalg.norm((ours - open_shot)[window]) / np.linalg.norm(open_shot[window]))

    figures = {
        "untouched_share": float(untouched.mean()),
        "untouched": difference(untouched),
        "untouched_reflections": difference(untouched & after_direct),
        "whole": difference(np.ones_like(untouched)),
        "whole_reflections": difference(after_direct),
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
