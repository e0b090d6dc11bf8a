"""Pairs in a box, in many dimensions and from distances, as whole commands on one thread."""

import json
import os
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from baseline import Array
from measure import check, command, report, saved
from scipy.spatial.distance import cdist

Draw = Callable[[np.random.Generator, int], Array]


class Timing(NamedTuple):
    seconds: float
    megabytes: float
    objective: float


def in_cube(random: np.random.Generator, count: int) -> Array:
    return random.uniform(size=(count, 3))


def normal(dimension: int) -> Draw:
    return lambda random, count: random.normal(size=(count, dimension))


def distances(random: np.random.Generator, count: int) -> Array:
    points = random.normal(size=(count, 5)) * [2, 1.5, 1, 1, 0.5]
    matrix: Array = cdist(points, points)
    return matrix


KINDS: dict[str, tuple[Draw, list[str]]] = {
    "in a 3-D box": (in_cube, ["--box", "1,1,1"]),
    "in 10-D": (normal(10), []),
    "in 50-D": (normal(50), []),
    "from distances": (distances, ["--distances"]),
}


def time_pair(draw: Draw, count: int, options: list[str], program: str | None = None) -> Timing:
    random = np.random.default_rng(count)
    pair = [saved(name, draw(random, count)) for name in "ab"]
    seconds, megabytes, answer = command(
        "compare", *pair, *options, "--threads", 1, program=program
    )
    return Timing(seconds, megabytes, json.loads(answer)["objective"])


def beside_peer(name: str, draw: Draw, options: list[str]) -> None:
    ours = time_pair(draw, 2000, options)
    if "--box" in options:
        opened = time_pair(draw, 2000, [])
        ratio = ours.seconds / opened.seconds
        check(
            f"a pair of 2,000 {name}: {ours.seconds:.3g} s; {ratio:.3g} times open space's "
            f"(target 3)",
            ratio <= 3,
        )
        return
    released = time_pair(draw, 2000, options, os.environ["TOPOTIP_RELEASED"])
    report(f"a pair of 2,000 {name}", ours.seconds, "version 0.1", released.seconds, 10)
    print(f"  objective {ours.objective / released.objective - 1:+.4%} of its", flush=True)


def growth(draw: Draw, options: list[str]) -> None:
    timings = {count: time_pair(draw, count, options) for count in (500, 1000, 2000, 5000)}
    power = np.log10(timings[5000].seconds / timings[500].seconds)
    listed = "; ".join(
        f"{count}: {timing.seconds:.3g} s, {timing.megabytes:.0f} MB"
        for count, timing in timings.items()
    )
    is_small = all(timing.megabytes < 32e-6 * count**2 + 100 for count, timing in timings.items())
    check(f"  {listed}; time as N^{power:.2f} (target 2.2)", power <= 2.2 and is_small)


def run() -> None:
    for name, (draw, options) in KINDS.items():
        beside_peer(name, draw, options)
        growth(draw, options)
