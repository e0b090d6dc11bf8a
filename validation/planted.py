"""Seeded series in which known points change, at a known frame."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from command import Array, Series
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.stats import special_ortho_group
from steady import blob, numbered, ring

FRAMES, FIRST_NEW, POINTS = 24, 12, 300


@dataclass
class Frame:
    points: Array
    changed: NDArray[np.bool_]  # the points that make the change; none before it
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


def dense_group(random: Generator, is_new: bool) -> Frame:
    """A tenth of a blob gathers 1.5 deviations out, with 0.15 of its deviation."""
    points, place = blob(random, POINTS), np.array([1.5, 0])
    changed = is_new & (np.arange(POINTS) < POINTS // 10)
    points[changed] = place + 0.15 * points[changed]
    return Frame(points, changed, np.maximum(np.linalg.norm(points - place, axis=1) - 0.3, 0))


def new_loop(random: Generator, is_new: bool) -> Frame:
    """A quarter of a blob forms a ring beside it."""
    points, place = blob(random, POINTS), np.array([4, 0])
    changed = is_new & (np.arange(POINTS) < POINTS // 4)
    points[changed] = place + 1.2 * ring(random, POINTS)[changed]
    return Frame(points, changed, np.maximum(np.linalg.norm(points - place, axis=1) - 1.35, 0))


def molten_patch(random: Generator, is_new: bool) -> Frame:
    """In a hexagonal crystal of 360 points, a disc of about 60 jitters by 0.35 spacings, not 0.04."""
    columns, rows = np.indices([18, 20]).reshape(2, -1)
    sites = np.column_stack([columns + rows % 2 / 2, rows * np.sqrt(3) / 2])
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
