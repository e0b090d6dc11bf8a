"""Seeded series that change at a known time."""

from collections.abc import Callable

import numpy as np
from command import Array, Series
from numpy.random import Generator
from steady import FRAMES, POINTS, Shape, Sway, blob, numbered, ring, two_groups

FIRST_NEW = 20  # the frame at which a step has happened
EPISODE = range(15, 25)
SWITCHES = (40.5, 70.5, 100.5)
WINDOW = 200  # samples of a signal


def step(before: Shape, after: Shape, count: int, seed: int) -> Series:
    random = np.random.default_rng(seed)
    return numbered([(before if t < FIRST_NEW else after)(random, count) for t in range(FRAMES)])


def episode(usual: Shape, during: Shape, seed: int) -> Series:
    random = np.random.default_rng(seed)
    return numbered([(during if t in EPISODE else usual)(random, POINTS) for t in range(FRAMES)])


def step_on_a_drift(seed: int) -> Series:
    """A ring that doubles steadily, and jumps by a tenth on the way."""
    random = np.random.default_rng(seed)
    sizes = np.linspace(1, 2, FRAMES) * np.where(np.arange(FRAMES) < FIRST_NEW, 1, 1.1)
    return numbered([size * ring(random, POINTS) for size in sizes])


def stretched(factor: float, random: Generator, count: int) -> Array:
    points: Array = blob(random, count) * np.array([factor, 1])
    return points


def swollen(factor: float, random: Generator, count: int) -> Array:
    return factor * blob(random, count)


def group_at_edge(random: Generator, count: int) -> Array:
    """8% of the points, with a fifth of the blob's deviation, 2.5 deviations out."""
    points, members = blob(random, count), round(0.08 * count)
    points[:members] = 0.2 * points[:members] + [2.5, 0]
    return points


def groups(gap: float, axes: int, random: Generator, count: int) -> Array:
    return two_groups(random, count, gap, 0.5, axes)


def noisy_ring(noise: float, random: Generator, count: int) -> Array:
    return ring(random, count, noise)


def disc(noise: float, random: Generator, count: int) -> Array:
    """That ring, filled in."""
    radii = np.sqrt(random.uniform(size=(count, 1)))
    points: Array = radii * ring(random, count, 0) + random.normal(0, noise, (count, 2))
    return points


def with_outliers(shape: Shape, random: Generator, count: int) -> Array:
    """A fifth of the points are spread over a square half as wide again as the ring."""
    points = shape(random, count)
    points[: count // 5] = random.uniform(-1.5, 1.5, (count // 5, 2))
    return points


def with_noisy_axes(shape: Shape, random: Generator, count: int) -> Array:
    return np.hstack([shape(random, count), random.normal(0, 0.15, (count, 30))])


def signal_turns_wild(seed: int) -> Series:
    """Four channels of slow noise, in 40 windows. Half-way a rhythm sets in that about doubles the
    amplitude, and that waxes and wanes by 30%, as in a seizure."""
    random = np.random.default_rng(seed)
    samples = np.arange(FRAMES * WINDOW)
    noise = np.column_stack([Sway(1, 0.9, len(samples)).draw(random) for _ in range(4)])
    strength = 2.8 * np.exp(Sway(0.3, 0.997, len(samples)).draw(random))
    strength[: FIRST_NEW * WINDOW] = 0
    rhythm = strength[:, None] * np.sin(0.3 * samples[:, None] + np.arange(4))
    # Each window's time, that of its last sample, is its number.
    times = (samples + 1) / WINDOW - 1
    return Series(times, list((noise + rhythm)[:, None]), f"--window {WINDOW} --every {WINDOW}")


def reversing_blob(seed: int) -> Series:
    """A wobbling blob of 160 frames that is squeezed along one diagonal and then the other,
    at each of SWITCHES, over about eight frames. Its size stays the same."""
    random = np.random.default_rng(seed)
    frames = np.arange(160)
    sides = np.prod([np.tanh((frames - switch) / 3) for switch in SWITCHES], axis=0)
    correlations = np.tanh(1.2 * sides + Sway(0.1, 0.8, len(frames)).draw(random))
    clouds = [random.multivariate_normal([0, 0], [[1, r], [r, 1]], 100) for r in correlations]
    return numbered(clouds, "--fixed-axes")


def straight(share: Array) -> Array:
    return share


def levelling_off(share: Array) -> Array:
    risen: Array = np.expm1(-5 * share) / np.expm1(-5)
    return risen


def growth(course: Callable[[Array], Array], factor: float, frames: int, seed: int) -> Series:
    random = np.random.default_rng(seed)
    sizes = 1 + (factor - 1) * course(np.linspace(0, 1, frames))
    return numbered([size * blob(random, 100) for size in sizes])


def diffusion(frames: int, seed: int) -> Series:
    """100 free particles, whose variance triples."""
    random = np.random.default_rng(seed)
    steps = random.normal(0, np.sqrt(2 / (frames - 1)), (frames, 100, 2))
    steps[0] = blob(random, 100)
    return numbered(list(steps.cumsum(axis=0)))


def crossing_crowd(people: int, seed: int) -> Series:
    """They stand on a circle, and each walks to the far side at a pace of their own, passing the
    middle on the right. The ring is lost, and returns."""
    random = np.random.default_rng(seed)
    starts = np.exp(2j * np.pi * np.arange(people) / people)
    times = np.arange(150)[:, None]
    way = np.clip((times - random.normal(20, 2, people)) / random.normal(90, 10, people), 0, 1)
    eased = (1 - np.cos(np.pi * way)) / 2
    swerve = random.normal(0.05, 0.15, people) * np.sin(np.pi * eased)
    places = starts * (1 - 2 * eased + 1j * swerve)
    clouds = np.stack([places.real, places.imag], axis=2)
    return numbered(list(clouds + random.normal(0, 0.003, clouds.shape)))
