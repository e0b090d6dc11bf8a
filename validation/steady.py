"""Seeded series in which nothing changes, though much may seem to."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from command import Array, Series
from numpy.random import Generator
from scipy.signal import lfilter

Shape = Callable[[Generator, int], Array]

FRAMES, POINTS = 40, 200


def numbered(clouds: list[Array], options: str = "") -> Series:
    return Series(np.arange(len(clouds), dtype=float), clouds, options)


def blob(random: Generator, count: int) -> Array:
    return random.normal(size=(count, 2))


def ring(random: Generator, count: int, noise: float = 0.05) -> Array:
    angles = random.uniform(0, 2 * np.pi, count)
    points: Array = np.column_stack([np.cos(angles), np.sin(angles)]) + random.normal(
        0, noise, (count, 2)
    )
    return points


@dataclass(frozen=True)
class Sway:
    """A stationary autoregression with this standard deviation and lag-1 correlation."""

    deviation: float
    correlation: float
    frames: int = FRAMES
    smooth: bool = False  # it has a slope, as a sway with inertia does

    def draw(self, random: Generator) -> Array:
        rho = self.correlation
        decay = (1 - np.sqrt(1 - rho**2)) / rho if self.smooth else rho
        values = random.normal(size=self.frames + 20_000)
        for _ in range(2 if self.smooth else 1):
            values = lfilter([1], [1, -decay], values)
        sway: Array = self.deviation * values[-self.frames :] / values.std()
        return sway


def size_sways(shape: Shape, sway: Sway, seed: int) -> Series:
    random = np.random.default_rng(seed)
    return numbered([np.exp(gain) * shape(random, POINTS) for gain in sway.draw(random)])


def shape_sways(shape: Shape, sway: Sway, seed: int) -> Series:
    """One axis alone is stretched."""
    random = np.random.default_rng(seed)
    return numbered([np.exp([gain, 0]) * shape(random, POINTS) for gain in sway.draw(random)])


def pose_sways(shift: Sway, turn: Sway, seed: int) -> Series:
    """Of a blob that is twice as long as wide, in its long deviations and in radians."""
    random = np.random.default_rng(seed)
    centres = shift.draw(random) + 1j * shift.draw(random)
    places = [
        centre + np.exp(1j * angle) * (blob(random, POINTS) @ [1, 0.5j])
        for centre, angle in zip(centres, turn.draw(random), strict=True)
    ]
    return numbered([np.column_stack([z.real, z.imag]) for z in places], "--fixed-axes")


def thickness_sways(sway: Sway, seed: int) -> Series:
    random = np.random.default_rng(seed)
    return numbered([ring(random, POINTS, 0.2 * np.exp(gain)) for gain in sway.draw(random)])


def breathing_ring(seed: int) -> Series:
    """By 15%, with a period of 10 to 20 frames."""
    random = np.random.default_rng(seed)
    phases = 2 * np.pi * (np.arange(FRAMES) / random.uniform(10, 20) + random.uniform())
    return numbered([(1 + 0.15 * np.sin(phase)) * ring(random, POINTS) for phase in phases])


def two_groups(random: Generator, count: int, gap: float, share: float, axes: int = 2) -> Array:
    points = random.normal(size=(count, axes))
    points[:, 0] += gap * (random.uniform(size=count) < share)
    return points


def shares_sway(gap: float, sway: Sway, seed: int) -> Series:
    """About a half each."""
    random = np.random.default_rng(seed)
    shares = np.clip(0.5 + sway.draw(random), 0.1, 0.9)
    return numbered([two_groups(random, POINTS, gap, share) for share in shares])


def count_changes(shape: Shape, counts: list[int], seed: int) -> Series:
    random = np.random.default_rng(seed)
    return numbered([shape(random, count) for count in counts])


def slow_points_are_lost(seed: int) -> Series:
    """Nine in ten, half-way through, of particles that hardly move."""
    random = np.random.default_rng(seed)
    start = blob(random, 400)
    clouds = [start + random.normal(0, 0.02, start.shape) for _ in range(FRAMES)]
    return numbered([cloud[: 400 if t < FRAMES // 2 else 40] for t, cloud in enumerate(clouds)])


def wild_outliers(shape: Shape, share_of_frames: float, seed: int) -> Series:
    """In that share of the frames, 5% of the points are thrown by Cauchy's distribution."""
    random = np.random.default_rng(seed)
    clouds = [shape(random, POINTS) for _ in range(FRAMES)]
    for cloud in clouds:
        if random.uniform() < share_of_frames:
            cloud[: POINTS // 20] += 2 * random.standard_cauchy((POINTS // 20, 2))
    return numbered(clouds)


def whole_pixels(shape: Shape, pixels_per_unit: float, seed: int) -> Series:
    random = np.random.default_rng(seed)
    return numbered([np.round(pixels_per_unit * shape(random, POINTS)) for _ in range(FRAMES)])


def jittered_crystal(jitters: list[float], seed: int) -> Series:
    """A hexagonal lattice of 120 points in its box, with a jitter per frame, in spacings."""
    random = np.random.default_rng(seed)
    columns, rows = np.indices([10, 12]).reshape(2, -1)
    sites = np.column_stack([columns + rows % 2 / 2, rows * np.sqrt(3) / 2])
    clouds = [sites + random.normal(0, jitter, sites.shape) for jitter in jitters]
    return numbered(clouds, f"--box 10,{6 * np.sqrt(3)}")


def hopf_paths(growth: float, steps: int, count: int, random: Generator) -> Array:
    """dz = ((growth + i) z - |z|^2 z) dt + 0.1 dW at steps of 0.25, once it has settled."""
    z = np.full(count, np.sqrt(max(growth, 0)), complex) * np.exp(2j * np.pi * random.random(count))
    settling, path = 800, []
    for _ in range(settling + steps):
        kick = 0.1 * np.sqrt(0.25) * (random.normal(size=count) + 1j * random.normal(size=count))
        z = z * np.exp(0.25 * (growth + 1j - np.abs(z) ** 2)) + kick
        path.append(np.column_stack([z.real, z.imag]))
    return np.array(path[settling:])


def hopf_ensemble(growth: float, seed: int) -> Series:
    """150 oscillators, seen once in each unit of time."""
    return numbered(list(hopf_paths(growth, 4 * 60, 150, np.random.default_rng(seed))[::4]))


def hopf_signal(growth: float, seed: int) -> Series:
    """One coordinate of one oscillator, in 60 windows of four periods."""
    samples = hopf_paths(growth, 3056, 1, np.random.default_rng(seed))[:, :, :1]
    return numbered(list(samples), "--delay 2,6 --window 100")
