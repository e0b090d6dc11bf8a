"""Timing, test clouds, and the lines of the report."""

import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import numpy as np
from baseline import Array

Result = TypeVar("Result")

PROGRAM = os.environ.get("TOPOTIP", "build/topotip")
DATA = Path(os.environ.get("TOPOTIP_DATA", "../shared/data"))

missed: list[str] = []


def timed(work: Callable[[], Result], patience: float = 2) -> tuple[float, Result]:
    """The median of up to five runs, of which none starts after `patience` seconds."""
    times: list[float] = []
    while len(times) < 5 and sum(times) < patience:
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return statistics.median(times), result


def command(
    *arguments: object, patience: float = 2, program: str | None = None
) -> tuple[float, float, str]:
    """The whole process's seconds, its peak megabytes, and what it printed."""
    with tempfile.NamedTemporaryFile("r") as peak:
        line = ["time", "-f", "%M", "-o", peak.name, program or PROGRAM, *map(str, arguments), "-q"]
        seconds, done = timed(
            lambda: subprocess.run(line, capture_output=True, text=True, check=True), patience
        )
        return seconds, int(peak.read()) * 1024 / 1e6, done.stdout


def check(what: str, met: bool) -> None:
    print(f"{what}{'' if met else '   MISSED'}", flush=True)
    if not met:
        missed.append(what)


def report(work: str, ours: float, peer: str, theirs: float, target: float) -> None:
    ratio = theirs / ours
    check(
        f"{work}: {ours:.3g} s; {peer} {theirs:.3g} s; {ratio:.3g}x (target {target}x)",
        ratio >= target,
    )


def ring(count: int, noise: float = 0.02, stretch: float = 1, seed: int = 0) -> Array:
    random = np.random.default_rng(seed)
    angles = random.uniform(0, 2 * np.pi, count)
    circle = np.column_stack([stretch * np.cos(angles), np.sin(angles)])
    cloud: Array = circle + random.normal(0, noise, (count, 2))
    return cloud


def gaussian(count: int, dimension: int) -> Array:
    return np.random.default_rng(1).normal(size=(count, dimension))


def uniform(count: int, stretch: float = 1, seed: int = 0) -> Array:
    return np.random.default_rng(seed).uniform(size=(count, 2)) * [stretch, 1]


def saved(name: str, array: Array) -> str:
    np.save(f"{name}.npy", array)
    return f"{name}.npy"
