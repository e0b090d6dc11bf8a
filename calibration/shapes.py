"""Clouds with and without a cluster, loop or cavity, to fit the scores to.

Those with one are the faintest that should still count, and those without are the most misleading.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.random import Generator
from probe import Array

Shape = Callable[[Generator], Array]


def gaussian(count: int, axes: int, random: Generator) -> Array:
    return random.normal(size=(count, axes))


def long_tailed(count: int, random: Generator) -> Array:
    return random.standard_t(3, (count, 2))


def elongated(count: int, random: Generator) -> Array:
    points: Array = gaussian(count, 2, random) * np.array([5, 1])
    return points


def cube(count: int, axes: int, random: Generator) -> Array:
    return random.uniform(size=(count, axes))


def shell(count: int, axes: int, noise: float, random: Generator) -> Array:
    """A unit ring in two axes, or a sphere in three."""
    directions = gaussian(count, axes, random)
    points: Array = directions / np.linalg.norm(directions, axis=1, keepdims=True)
    return points + random.normal(0, noise, points.shape)


def ball(count: int, axes: int, random: Generator) -> Array:
    return shell(count, axes, 0, random) * random.uniform(size=(count, 1)) ** (1 / axes)


def on_circle(angles: Array, noise: float, random: Generator) -> Array:
    points: Array = np.column_stack([np.cos(angles), np.sin(angles)])
    return points + random.normal(0, noise, points.shape)


def arc(count: int, turns: float, random: Generator) -> Array:
    return on_circle(random.uniform(0, 2 * np.pi * turns, count), 0.05, random)


def polygon(count: int, random: Generator) -> Array:
    return on_circle(2 * np.pi * np.arange(count) / count, 0.05, random)


def four_corners(count: int, random: Generator) -> Array:
    return on_circle(np.pi / 2 * random.integers(4, size=count).astype(np.float64), 0.03, random)


def bowl(count: int, random: Generator) -> Array:
    points = shell(count, 3, 0.05, random)
    points[:, 2] = np.abs(points[:, 2])
    return points


def lattice(count: int, axes: int, jitter: float, random: Generator) -> Array:
    sites = np.indices([round(count ** (1 / axes))] * axes).reshape(axes, -1).T
    return sites + random.normal(0, jitter, sites.shape)


def pixels(count: int, random: Generator) -> Array:
    return np.round(4 * gaussian(count, 2, random))


def two_groups(count: int, axes: int, gap: float, share: float, random: Generator) -> Array:
    points = gaussian(count, axes, random)
    points[:, 0] += gap * (random.uniform(size=count) < share)
    return points


def group_at_edge(count: int, random: Generator) -> Array:
    points, members = gaussian(count, 2, random), count // 12
    points[:members] = 0.15 * points[:members] + [2.5, 0]
    return points


def two_rings(count: int, random: Generator) -> Array:
    sides = np.where(np.arange(count) % 2, 1.2, -1.2)[:, None] * [1, 0]
    points: Array = shell(count, 2, 0.1, random) + sides
    return points


def annulus(count: int, random: Generator) -> Array:
    return shell(count, 2, 0, random) * np.sqrt(random.uniform(0.1, 1, (count, 1)))


def with_outliers(shape: Shape, reach: float, random: Generator) -> Array:
    points = shape(random)
    outliers = points[: len(points) // 5]
    outliers[:] = random.uniform(-reach, reach, outliers.shape)
    return points


def in_noisy_axes(shape: Shape, noise: float, random: Generator) -> Array:
    points = np.pad(shape(random), [(0, 0), (0, 30)])
    return points + random.normal(0, noise, points.shape)


def one_cluster() -> list[Shape]:
    shapes: list[Shape] = []
    for count in (15, 30, 60, 100, 200, 500):
        shapes += [partial(gaussian, count, axes) for axes in (1, 2, 3, 10)]
        shapes += [partial(cube, count, axes) for axes in (1, 2, 3)]
        shapes += [partial(shell, count, 2, noise) for noise in (0.02, 0.05, 0.1, 0.25)]
        shapes += [partial(shape, count) for shape in (elongated, long_tailed, pixels)]
        shapes += [partial(shell, count, 3, 0.05), partial(lattice, count, 2, 0.1)]
        shapes += [partial(with_outliers, partial(shell, count, 2, 0.05), 2)]
    return shapes


def several_clusters() -> list[Shape]:
    shapes: list[Shape] = [partial(two_groups, 100, 2, 4, 0.5)]
    for count in (150, 200, 400):
        shapes += [partial(two_groups, count, axes, 4, 0.5) for axes in (1, 2)]
        shapes += [partial(two_groups, count, 2, 5, 0.25), partial(group_at_edge, count)]
    return shapes + [partial(two_groups, count, 2, 8, 0.5) for count in (20, 30, 60)]


def no_loop() -> list[Shape]:
    shapes: list[Shape] = [partial(ball, count, 2) for count in (8, 10)]
    for count in (15, 25, 60, 200, 600):
        shapes += [partial(gaussian, count, axes) for axes in (2, 3, 10, 32)]
        shapes += [partial(ball, count, 2), partial(cube, count, 3), partial(long_tailed, count)]
        shapes += [partial(two_groups, count, 2, 4, 0.5), partial(arc, count, 0.5)]
    for count in (60, 200, 600):
        disc = partial(ball, count, 2)
        shapes += [partial(in_noisy_axes, disc, noise) for noise in (0.1, 0.2)]
        shapes += [partial(lattice, count, 2, jitter) for jitter in (0.02, 0.1, 0.25)]
        shapes += [partial(with_outliers, disc, 2), partial(arc, count, 0.75)]
        shapes += [partial(pixels, count), partial(four_corners, count)]
    return shapes


def one_loop() -> list[Shape]:
    shapes: list[Shape] = [partial(polygon, count) for count in (12, 16, 32)]
    shapes += [partial(shell, count, 2, noise) for count in (25, 50) for noise in (0.05, 0.1)]
    shapes += [partial(shell, 50, 2, 0.2), partial(two_rings, 60), partial(annulus, 500)]
    for count in (100, 200, 400):
        ring = partial(shell, count, 2, 0.05)
        shapes += [partial(shell, count, 2, 0.25)]
        shapes += [partial(in_noisy_axes, ring, noise) for noise in (0.1, 0.2)]
        shapes += [partial(with_outliers, ring, reach) for reach in (1.2, 2)]
    return shapes


def no_cavity() -> list[Shape]:
    shapes: list[Shape] = []
    for count in (30, 60, 120, 250):
        shapes += [partial(gaussian, count, axes) for axes in (3, 4, 10)]
        shapes += [partial(ball, count, axes) for axes in (2, 3, 4)]
        shapes += [partial(shell, count, 2, noise) for noise in (0.05, 0.2)]
        shapes += [partial(lattice, count, 3, 0.1), partial(bowl, count)]
    return shapes


def one_cavity() -> list[Shape]:
    shapes: list[Shape] = [partial(shell, count, 3, 0.05) for count in (50, 80, 150)]
    shapes += [partial(shell, count, 3, 0.15) for count in (100, 200)]
    shapes += [partial(shell, 250, 3, 0.2), partial(with_outliers, partial(shell, 200, 3, 0.05), 2)]
    return [*shapes, partial(in_noisy_axes, partial(shell, 150, 3, 0.05), 0.1)]


# By dimension: the shapes without a feature, and those with one.
SHAPES = [(one_cluster(), several_clusters()), (no_loop(), one_loop()), (no_cavity(), one_cavity())]
