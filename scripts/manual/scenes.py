"""For each indicator, a change that moves it. `progress` runs from 0 to 1 through a scene."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import topotip
from numpy.random import Generator
from numpy.typing import NDArray

Array = NDArray[np.float64]

FRAMES, POINTS = 21, 300
RISES, FALLS, STAYS = "rises", "falls", "stays"


@dataclass(frozen=True)
class Scene:
    cloud_at: Callable[[float, Generator], Array]
    claims: dict[str, str]  # what each curve does, as docs/indicators.md says
    options: dict[str, Any] = field(default_factory=dict)

    def run(self) -> topotip.Result:
        """Every frame has the same random numbers, so the curves show no sampling noise."""
        times = np.linspace(0, 1, FRAMES)
        frames = [self.cloud_at(progress, np.random.default_rng(0)) for progress in times]
        tables = [dict(zip("xyz", frame.T, strict=False)) for frame in frames]
        return topotip.run(tables, times=times, **self.options)


def circle(count: int, random: Generator, noise: float) -> Array:
    angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
    rim: Array = np.column_stack([np.cos(angles), np.sin(angles)])
    return rim + random.normal(0, noise, rim.shape)


def blob(random: Generator) -> Array:
    return random.normal(size=(POINTS, 2))


def splits(progress: float, random: Generator) -> Array:
    return blob(random) + np.outer(random.choice([-1, 1], POINTS), [4 * progress, 0])


def hollowed(cloud: Array, progress: float) -> Array:
    radii = np.linalg.norm(cloud, axis=1, keepdims=True)
    return np.asarray(cloud / radii * (radii + 0.85 * progress * (2 - radii)))


def hollows(progress: float, random: Generator) -> Array:
    return hollowed(blob(random), progress)


def becomes_a_shell(progress: float, random: Generator) -> Array:
    return hollowed(random.normal(size=(POINTS, 3)), progress)


def grows(progress: float, random: Generator) -> Array:
    return blob(random) * (1 + progress)


def stretches(progress: float, random: Generator) -> Array:
    return np.asarray(blob(random) * [1 + progress, 1 / (1 + progress)])


def clumps(progress: float, random: Generator) -> Array:
    cloud = random.uniform(-1.5, 1.5, (POINTS, 2))
    return cloud + 0.85 * progress * (np.round(cloud) - cloud)


def condenses(progress: float, random: Generator) -> Array:
    cloud = blob(random)
    cloud[: 2 * POINTS // 3] *= 1 - 0.85 * progress
    return cloud


def melts(progress: float, random: Generator) -> Array:
    row, column = np.indices((18, 16)).reshape(2, -1)
    sites = np.column_stack([column + row % 2 / 2, row * np.sqrt(3) / 2])
    return sites + random.normal(0, 0.002 + 0.3 * progress, sites.shape)


def bends(progress: float, random: Generator) -> Array:
    angle = 0.01 + 2.2 * progress
    along, across = random.uniform(-1, 1, POINTS), random.normal(0, 0.04, POINTS)
    radii = 1 / angle + across
    cloud = np.column_stack([radii * np.sin(along * angle), radii * np.cos(along * angle)])
    return np.asarray(cloud - cloud.mean(axis=0))


def ring_fills(progress: float, random: Generator) -> Array:
    return hollows(1 - progress, random)


def rings_even_out(progress: float, random: Generator) -> Array:
    """Two small rings grow to the size of the first. The points stay evenly spaced."""
    radius = 0.12 + 0.88 * progress
    radii = np.array([1, radius, radius])
    counts = np.round(180 * radii / radii.sum()).astype(int)
    centres = np.array([[-1.5, 0], [1.1, 1.4], [1.1, -1.4]])
    rings = zip(centres, radii, counts, strict=True)
    return np.vstack([centre + r * circle(count, random, 0.01) for centre, r, count in rings])


def rings_join(progress: float, random: Generator) -> Array:
    """Two square frames slide together, until they have one wall in common."""
    rim = circle(64, random, 0.005)
    square = rim / np.abs(rim).max(axis=1, keepdims=True)
    shift = np.array([1 + max(0.6 - progress, 0) * 2, 0])
    return np.vstack([square - shift, square * [-1, 1] + shift])


def turns_and_moves(progress: float, random: Generator) -> Array:
    angle = progress * np.pi / 4
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    return np.asarray((blob(random) * [2, 0.5]) @ turn + [5 * progress, 0])


SCENES = {
    "split": Scene(splits, {"clusters": RISES}),
    "hole": Scene(
        hollows,
        {"loops": RISES, "longest_bar": RISES, "hollowness": RISES},
    ),
    "shell": Scene(
        becomes_a_shell,
        {"cavities": RISES},
        {"dim": [1, 2]},
    ),
    "growth": Scene(grows, {"size": RISES, "length": RISES, "elongation": STAYS}),
    "stretch": Scene(stretches, {"length": RISES, "elongation": RISES}),
    "clumps": Scene(
        clumps,
        {"clumping": RISES, "spacing_16": FALLS, "spacing_64": FALLS, "spacing_256": FALLS},
    ),
    "core": Scene(condenses, {"compactness": RISES, "spacing_4": FALLS}),
    "melt": Scene(melts, {"order": FALLS, "persistence": RISES}),
    "bend": Scene(bends, {"geom": RISES, "topo": STAYS, "total": RISES, "objective": RISES}),
    "fill": Scene(ring_fills, {"topo": RISES, "hyper": RISES}),
    "dominance": Scene(hollows, {"pe": FALLS, "he_e": FALLS, "he_sym": FALLS}),
    "rings": Scene(
        rings_even_out,
        {"pe": RISES, "he_e": RISES, "he_spectral": RISES, "he_sym": RISES},
        {"cycles": 3},
    ),
    "wall": Scene(rings_join, {"he_v": FALLS}, {"cycles": 2}),
    "pose": Scene(
        turns_and_moves,
        {"size": STAYS, "mean_x": RISES, "spread_y": RISES, "correlation_x_y": RISES},
        {"fixed_axes": True},
    ),
}
