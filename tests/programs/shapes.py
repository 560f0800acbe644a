"""Bodies for the wind tunnel, as lists of triangles, and their STL files."""

import math
import struct
from itertools import pairwise


def skin(rings):
    """The surface through closed rings of equally many points."""
    triangles = []
    for near, far in pairwise(rings):
        for i in range(len(near)):
            triangles += [(near[i - 1], near[i], far[i]), (near[i - 1], far[i], far[i - 1])]
    return triangles


def prism(outline, depth):
    """A convex outline of (x, y), drawn out along z."""
    low, high = ([(x, y, z) for x, y in outline] for z in (0, depth))
    return skin([[low[0]] * len(low), low, high, [high[0]] * len(high)])


def circle(radius, points=48):
    angles = [2 * math.pi * i / points for i in range(points)]
    return [(radius * math.cos(angle), radius * math.sin(angle)) for angle in angles]


def box(x, y, z):
    return prism([(0, 0), (x, 0), (x, y), (0, y)], z)


def sphere(radius, rings=24):
    angles = [math.pi * i / rings for i in range(rings + 1)]
    return skin(
        [[(x, y, -radius * math.cos(a)) for x, y in circle(radius * math.sin(a))] for a in angles]
    )


def write_stl(path, triangles):
    records = (struct.pack("<12x9f2x", *a, *b, *c) for a, b, c in triangles)
    path.write_bytes(struct.pack("<80sI", b"solid model", len(triangles)) + b"".join(records))
