"""Seeded series in which known points change, at a known frame."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from command import Array, Series
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.stats import special_ortho_group
from steady import Shape, blob, numbered, ring

FRAMES, FIRST_NEW, POINTS = 24, 12, 300
STRETCH = 12  # frames of one state

Mask = NDArray[np.bool_]


@dataclass
class Frame:
    points: Array
    changed: Mask  # the points that make the change; none before it
    gaps: Array  # each point's distance from where the change is, or will be


Planter = Callable[[Generator, bool], Frame]


def bump(random: Generator, is_new: bool) -> Frame:
    """An eighth of a ring bulges out by 0.25 to 0.5 of its radius."""
    points = ring(random, POINTS)
    angles = np.abs(np.arctan2(points[:, 1], points[:, 0]))
    half = np.pi / 8
    changed = is_new & (angles < half)
    points[changed] *= 1 + 0.5 * np.cos(angles[changed, None] / half * np.pi / 3)
    return Frame(points, changed, np.maximum(angles - half, 0))


def gathering(random: Generator, count: int, offset: float, width: float, is_new: bool) -> Frame:
    points, place = blob(random, POINTS), np.array([offset, 0])
    changed = is_new & (np.arange(POINTS) < count)
    points[changed] = place + width * points[changed]
    return Frame(points, changed, np.maximum(np.linalg.norm(points - place, axis=1) - 2 * width, 0))


def dense_group(random: Generator, is_new: bool) -> Frame:
    """24 points of a blob gather 2.5 deviations out, with 0.2 of its deviation."""
    return gathering(random, 24, 2.5, 0.2, is_new)


def inner_group(random: Generator, is_new: bool) -> Frame:
    """30 points gather 1.5 deviations out, with 0.15. That is about the least for an event."""
    return gathering(random, 30, 1.5, 0.15, is_new)


def new_loop(random: Generator, is_new: bool) -> Frame:
    """A quarter of a blob forms a ring beside it."""
    points, place = blob(random, POINTS), np.array([4, 0])
    changed = is_new & (np.arange(POINTS) < POINTS // 4)
    points[changed] = place + 1.2 * ring(random, POINTS)[changed]
    return Frame(points, changed, np.maximum(np.linalg.norm(points - place, axis=1) - 1.35, 0))


def crystal_sites() -> Array:
    """Hexagonal, with 360 points."""
    columns, rows = np.indices([18, 20]).reshape(2, -1)
    return np.column_stack([columns + rows % 2 / 2, rows * np.sqrt(3) / 2])


def molten_patch(random: Generator, is_new: bool) -> Frame:
    """A disc of about 60 of a crystal's points jitters by 0.35 spacings, and not by 0.04."""
    sites = crystal_sites()
    gaps = np.maximum(np.linalg.norm(sites - [6, 5.5], axis=1) - 4, 0)
    changed = is_new & (gaps == 0)
    jitter = np.where(changed, 0.35, 0.04)[:, None] * random.normal(size=sites.shape)
    return Frame(sites + jitter, changed, gaps)


def size_of(points: Array) -> float:
    return float(np.sqrt(2 * points.var(axis=0).sum()))


def turned_and_shifted(points: Array, random: Generator) -> Array:
    turn = special_ortho_group.rvs(points.shape[1], random_state=random)
    moved: Array = points @ turn + size_of(points) * random.normal(size=points.shape[1])
    return moved


def plant(planter: Planter, moves: bool, seed: int) -> tuple[Series, list[Frame]]:
    random = np.random.default_rng(seed)
    frames = [planter(random, t >= FIRST_NEW) for t in range(FRAMES)]
    clouds = [turned_and_shifted(f.points, random) if moves else f.points for f in frames]
    return numbered(clouds), frames


def scaled(shape: Shape, factors: float | list[float]) -> Shape:
    return partial(draw_scaled, shape, factors)


def draw_scaled(shape: Shape, factors: float | list[float], random: Generator, count: int) -> Array:
    return np.multiply(factors, shape(random, count))


def crystal(jitter: float, random: Generator, _count: int) -> Array:
    return random.normal(crystal_sites(), jitter)


def two_groups(random: Generator, count: int) -> Array:
    points = blob(random, count)
    points[:, 0] += random.choice([-3, 3], count)
    return points


WholeChange = tuple[Shape, Shape]

WHOLE_CHANGES: dict[str, WholeChange] = {
    "a blob grows by 30%": (blob, scaled(blob, 1.3)),
    "a ring grows by 30%": (ring, scaled(ring, 1.3)),
    "a blob is stretched by 60%": (blob, scaled(blob, [1.6, 1])),
    "a ring gets three times as thick": (ring, partial(ring, noise=0.15)),
    "a ring collapses": (ring, scaled(blob, 0.2)),
    "a crystal melts": (partial(crystal, 0.04), partial(crystal, 0.35)),
}

STATES: dict[str, tuple[Shape, Shape, Shape]] = {
    "a ring, a blob, two groups": (ring, blob, two_groups),
    "a blob, a ring, a ring 40% larger": (blob, ring, scaled(ring, 1.4)),
    "a blob, one 40% larger, one stretched by 60%": (
        blob,
        scaled(blob, 1.4),
        scaled(blob, [1.6, 1]),
    ),
}


def change_whole(change: WholeChange, moves: bool, seed: int) -> Series:
    random = np.random.default_rng(seed)
    clouds = [change[t >= FIRST_NEW](random, POINTS) for t in range(FRAMES)]
    return numbered([turned_and_shifted(c, random) for c in clouds] if moves else clouds)


def stretches(shapes: list[Shape], seed: int) -> Series:
    random = np.random.default_rng(seed)
    return numbered([shape(random, 200) for shape in shapes for _ in range(STRETCH)])


def split(gap: float, seed: int) -> tuple[Series, int, NDArray[np.int64]]:
    """With the coordinate of 10 along which a blob splits, and each later frame's groups."""
    random = np.random.default_rng(seed)
    clouds, coordinate = random.normal(size=(FRAMES, POINTS, 10)), int(random.integers(10))
    groups = random.integers(2, size=(FRAMES - FIRST_NEW, POINTS))
    clouds[FIRST_NEW:, :, coordinate] += gap * (groups - 0.5)
    return numbered(list(clouds)), coordinate, groups
