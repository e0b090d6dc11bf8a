"""What the verdict costs: whole runs beside version 0.1, and many groups beside few."""

import os
import statistics
import subprocess
import time
from pathlib import Path

import numpy as np
from measure import DATA, PROGRAM, check, command, ring

RELEASED = os.environ["TOPOTIP_RELEASED"]
ROUNDS = 7


def seconds_of(program: str, arguments: list[object], folder: str) -> float:
    start = time.perf_counter()
    line = [program, "run", *map(str, arguments), "-o", folder, "--force", "-q"]
    subprocess.run(line, check=True)
    return time.perf_counter() - start


def beside_released(name: str, arguments: list[object], rounds: int = ROUNDS) -> None:
    """The two take turns, so that a slow spell of the machine falls on both."""
    pairs = [
        (seconds_of(PROGRAM, arguments, "new"), seconds_of(RELEASED, arguments, "released"))
        for _ in range(rounds)
    ]
    ours, theirs = (statistics.median(times) for times in zip(*pairs, strict=True))
    check(
        f"{name}: {ours:.3g} s; version 0.1 {theirs:.3g} s; "
        f"{ours / theirs:.2f} times (at most 1.25)",
        ours <= 1.25 * theirs,
    )


def seconds_for_groups(groups: int) -> float:
    lines = [
        f"{group},{frame},{x},{y}"
        for group in range(groups)
        for frame in range(2)
        for x, y in ring(100, 0.05, seed=2 * group + frame)
    ]
    Path("groups.csv").write_text("\n".join(["unit,time,x,y", *lines]))
    return command("run", "groups.csv", "--group", "unit", "-o", "groups", "--force")[0]


def run() -> None:
    for frames, points in [(20, 50), (51, 200), (51, 500), (2000, 50)]:
        command(
            "simulate", "rvp", "--frames", frames, "--points", points, "-o", "in.csv", "--force"
        )
        beside_released(f"{frames} oscillator frames of {points} points", ["in.csv"])
    np.save("blobs.npy", np.random.default_rng(0).normal(size=(40, 200, 10)))
    beside_released("40 frames of 200 points in 10-D", ["blobs.npy"])
    if DATA.is_dir():
        swarm: list[object] = [DATA / "swarm/dorsogna_xy.csv", "--time", "t", "--columns", "x,y"]
        beside_released("the swarm", swarm, 3)
        beside_released("the aluminium", [DATA / "molecules/aluminium.xyz.gz"], 3)
    few, many = seconds_for_groups(10), seconds_for_groups(1000)
    check(
        f"groups of two frames: 10 take {few:.3g} s and 1,000 take {many:.3g} s "
        "(at most 125 times)",
        many <= 125 * few,
    )
