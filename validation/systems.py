"""Seeded series whose truth is known. Rows keep their order, so a row is a tracked particle."""

import io
import subprocess
from dataclasses import dataclass

import numpy as np
from command import PROGRAM, Array, Series


@dataclass(frozen=True)
class Particles:
    """Independent particles, each a vector of standard normal deviates that forgets its past at a
    rate of 1 - memory per frame. Every frame has the same distribution."""

    points: int
    frames: int = 50
    memory: float = 0

    def deviates(self, seed: int) -> Array:
        values = np.random.default_rng(seed).normal(size=(self.frames, self.points, 4))
        for frame in range(1, self.frames):
            values[frame] = (
                self.memory * values[frame - 1] + np.sqrt(1 - self.memory**2) * values[frame]
            )
        return values


def as_series(clouds: Array) -> Series:
    return Series(np.arange(len(clouds), dtype=float), list(clouds))


def directions(deviates: Array) -> Array:
    unit: Array = deviates[..., :2] / np.linalg.norm(deviates[..., :2], axis=-1, keepdims=True)
    return unit


def ring_points(deviates: Array, noise: float = 0.05) -> Array:
    return directions(deviates) + noise * deviates[..., 2:]


def ring(particles: Particles, seed: int) -> Series:
    return as_series(ring_points(particles.deviates(seed)))


def faint_ring(particles: Particles, seed: int) -> Series:
    """So noisy that its loop comes and goes."""
    return as_series(ring_points(particles.deviates(seed), 0.2))


def blob(particles: Particles, seed: int) -> Series:
    return as_series(particles.deviates(seed)[..., :2])


def disc_points(deviates: Array) -> Array:
    """Uniform, with the ring's mean and covariance."""
    uniform = np.exp(-(deviates[..., 2:] ** 2).sum(axis=-1, keepdims=True) / 2)
    points: Array = directions(deviates) * np.sqrt(2 * (1 + 2 * 0.05**2) * uniform)
    return points


def filling_ring(particles: Particles, seed: int) -> Series:
    """A disc from the middle frame on."""
    deviates, middle = particles.deviates(seed), particles.frames // 2
    return as_series(
        np.concatenate([ring_points(deviates[:middle]), disc_points(deviates[middle:])])
    )


def slowly_filling_ring(seed: int) -> Series:
    """Slow particles that glide from a ring to a disc."""
    deviates = Particles(150, 51, 0.999).deviates(seed)
    share = np.linspace(0, 1, 51)[:, None, None]
    return as_series((1 - share) * ring_points(deviates) + share * disc_points(deviates))


def splitting_ring(particles: Particles, seed: int) -> Series:
    """From the middle frame on, two rings of half the radius, side by side."""
    deviates = particles.deviates(seed)
    sides = np.where(np.arange(particles.points) % 2, 0.6, -0.6)[:, None] * [1, 0]
    two = 0.5 * ring_points(deviates, 0.1) + sides
    middle = particles.frames // 2
    return as_series(np.concatenate([ring_points(deviates)[:middle], two[middle:]]))


def swelling_blob(particles: Particles, seed: int) -> Series:
    """Grows steadily by 5% in all."""
    growth = np.linspace(1, 1.05, particles.frames)[:, None, None]
    return as_series(growth * particles.deviates(seed)[..., :2])


def simulated(arguments: str, seed: int) -> Series:
    command = [PROGRAM, "simulate", *arguments.split(), "--seed", str(seed)]
    table = np.loadtxt(io.BytesIO(subprocess.check_output(command)), delimiter=",", skiprows=1)
    times = np.unique(table[:, 0])
    return Series(times, [table[table[:, 0] == time, 1:] for time in times])


def sphere_points(random: np.random.Generator, count: int) -> Array:
    deviates = random.normal(size=(count, 3))
    points: Array = deviates / np.linalg.norm(deviates, axis=1, keepdims=True)
    return points + random.normal(0, 0.05, (count, 3))


def filling_sphere(filled_from: int, seed: int) -> Series:
    """Thirty frames. From `filled_from` on, a ball of the same size."""
    random = np.random.default_rng(seed)
    clouds = np.array([sphere_points(random, 150) for _ in range(30)])
    clouds[filled_from:] *= 1.29 * random.uniform(size=(30 - filled_from, 150, 1)) ** (1 / 3)
    return as_series(clouds)
