"""Inputs whose reports are known, for the tests of the figures and of the page."""

from pathlib import Path

import numpy as np
from conftest import ring, write_series

SQUARE = np.diag([4.0, 4.0, 4.0])
TILTED = np.array([[4.0, 0, 0], [1.5, 4, 0], [0, 0, 4]])

# A box, which of its edges repeat, the place of its first corner, and whether it is wrapped.
BOXES = {
    "square": (SQUARE, "T T T", 0, True),
    "tilted": (TILTED, "T T T", 0, True),
    "far from the origin": (TILTED, "T T T", 100.3, True),
    "unwrapped": (TILTED, "T T T", 0, False),
    "open along y": (SQUARE, "T F T", 0, True),
}


def box_of_frame(box, frame):
    return box * (1 + frame / 20)


def write_boxed_ring(box, repeats, origin, is_wrapped):
    """A ring of radius 1 around a corner of a box that grows, so that its faces cut the ring."""
    random = np.random.default_rng(0)
    periodic = np.array([flag == "T" for flag in repeats.split()])
    lines = []
    for frame in range(3):
        cell = box_of_frame(box, frame)
        angles = np.linspace(0, 2 * np.pi, 60, endpoint=False)
        points = np.column_stack([np.cos(angles), np.sin(angles), 2 + 0 * angles])
        places = (points + random.normal(0, 0.01, points.shape)) @ np.linalg.inv(cell)
        images = -np.floor(places) if is_wrapped else random.integers(-3, 4, places.shape)
        lattice = " ".join(map(str, cell.flat))
        lines += ["60", f'Lattice="{lattice}" Properties=species:S:1:pos:R:3 pbc="{repeats}"']
        lines += [f"C {x} {y} {z}" for x, y, z in (places + images * periodic + origin) @ cell]
    Path("in.xyz").write_text("\n".join(lines) + "\n")
    return "in.xyz"


def write_ring_that_returns():
    """Beside a blob, a ring fills in at time 12 and is back at 24."""
    random = np.random.default_rng(0)
    frames = [
        np.vstack(
            [
                random.normal(0, 0.4, (60, 2)) - [4, 0],
                random.normal(0, 0.35, (70, 2)) if 12 <= time < 24 else ring(random, 70),
            ]
        )
        for time in range(36)
    ]
    return write_series("in.csv", frames)


def write_split(name="c18"):
    """At time 8 a third of the points part along the named coordinate, the 19th of 20."""
    points = np.random.default_rng(0).normal(size=(16, 90, 20))
    points[8:, :30, 18] += 12
    names = ["time", *(name if k == 18 else f"c{k}" for k in range(20))]
    table = np.column_stack([np.repeat(np.arange(16), 90), points.reshape(-1, 20)])
    np.savetxt("in.csv", table, delimiter=",", header=",".join(names), comments="")
    return "in.csv"


def write_signal(length, gap):
    """Two channels at times 0, 1, 2..., without the rows of a range. Returns its rows."""
    times = np.setdiff1d(np.arange(length), gap)
    table = np.column_stack([times, np.sin(times / 3), times / length])
    table[length // 10, 1] = 5
    np.savetxt("in.csv", table, delimiter=",", header="time,wave,ramp", comments="")
    return table
