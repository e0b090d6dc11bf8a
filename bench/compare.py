"""Times topotip beside its peers, in one run on the same cores, and prints a table.

Usage: compare.py TOPOTIP [SWARM_CSV]
"""

import json
import os
import platform
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import baseline
import numpy as np
import threadpoolctl
from baseline import Array, Network
from numpy.typing import NDArray

Result = TypeVar("Result")
REPEATS = 5


def timed(work: Callable[[], Result]) -> tuple[float, Result]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def time_command(*command: str | Path) -> tuple[float, str]:
    """The median wall time of the whole process, and what it printed."""
    runs = [timed(lambda: subprocess.check_output(command, text=True)) for _ in range(REPEATS)]
    return statistics.median(seconds for seconds, _ in runs), runs[0][1]


def read_table(path: Path) -> NDArray[np.void]:
    return np.genfromtxt(path, delimiter=",", names=True)


def read_networks(results: Path) -> list[Network]:
    points, bars, cycles = (
        read_table(results / f"{name}.csv") for name in ("points", "bars", "cycles")
    )
    networks = []
    for moment in np.unique(points["time"]):
        cloud, diagram, members = (
            table[table["time"] == moment] for table in (points, bars, cycles)
        )
        incidence = np.zeros((len(cloud), len(diagram)))
        incidence[members["point"].astype(int), members["cycle"].astype(int)] = members["weight"]
        coordinates = np.column_stack([cloud["x"], cloud["y"]])
        networks.append(
            Network(coordinates, np.column_stack([diagram["birth"], diagram["death"]]), incidence)
        )
    return networks


def run_baseline(results: Path, scratch: Path) -> tuple[float, Array]:
    """The baseline's time and objectives on the frames of a results folder."""
    networks = read_networks(results)
    scale = json.loads((results / "run.json").read_text())["scale"]
    files = [scratch / f"frame{number}.txt" for number in range(len(networks))]
    for file, network in zip(files, networks, strict=True):
        np.savetxt(file, network.points)

    def work() -> Array:
        for file in files:
            baseline.run_ripser(file)
        return np.array([baseline.solve(networks[0], network, scale) for network in networks])

    return timed(work)


def report(work: str, ours: float, peer: str, theirs: float, target: float) -> bool:
    ratio = theirs / ours
    print(
        f"{work}: {ours:.3f} s; {peer} {theirs:.1f} s; {ratio:.0f}x (target {target}x)", flush=True
    )
    return ratio >= target


def oscillator(topotip: str, scratch: Path) -> bool:
    series, results = scratch / "rvp.csv", scratch / "rvp"
    subprocess.run([topotip, "simulate", "rvp", "-q", "-o", series], check=True)
    ours, _ = time_command(topotip, "run", series, "-o", results, "-q", "--force")
    theirs, objectives = run_baseline(results, scratch)
    fast = report("51 oscillator frames", ours, "baseline", theirs, 25)
    our_objectives = read_table(results / "curves.csv")["objective"]
    mean_excess = our_objectives.mean() / objectives.mean() - 1
    excesses = our_objectives / objectives - 1
    print(
        f"  objective against the baseline's: mean {mean_excess:+.3%} (at most +0.2%), "
        f"worst frame {excesses.max():+.2%} (at most +5%), best {excesses.min():+.2%}"
    )
    return bool(fast and mean_excess <= 0.002 and excesses.max() <= 0.05)


def thin_ring(topotip: str, scratch: Path) -> bool:
    random = np.random.default_rng(0)
    angles = random.uniform(0, 2 * np.pi, 1000)
    ring = np.column_stack([np.cos(angles), np.sin(angles)]) + random.normal(0, 0.02, (1000, 2))
    file = scratch / "ring.txt"
    np.savetxt(file, ring)
    ours, output = time_command(topotip, "homology", file, "-q")
    theirs, their_bars = timed(lambda: baseline.run_ripser(file))
    our_bars = [[bar["birth"], bar["death"]] for bar in json.loads(output)["bars"]]
    # Ripser works in single precision, and prints six digits.
    np.testing.assert_allclose(our_bars, their_bars[: len(our_bars)], rtol=1e-4)
    return report("H1 with cycles, thin ring of 1,000", ours, "Ripser (bars only)", theirs, 100)


def swarm(topotip: str, table: Path, scratch: Path) -> bool:
    if not table.exists():
        print(f"swarm: skipped, since {table} is absent")
        return True
    peak = scratch / "peak.txt"
    command = [topotip, "run", str(table), "--time", "t", "--columns", "x,y", "-q", "--force"]
    seconds, _ = time_command("time", "-f", "%M", "-o", peak, *command, "-o", scratch / "swarm")
    megabytes = int(peak.read_text()) * 1024 / 1e6
    kernels = json.loads((scratch / "swarm" / "run.json").read_text())["settings"]["cpu"]
    print(f"swarm: {seconds:.2f} s with {kernels} kernels; {megabytes:.0f} MB (at most 300)")
    return megabytes < 300


def main(topotip: str, swarm_table: str = "dorsogna_xy.csv") -> int:
    blas = ", ".join(
        f"{pool['internal_api']} {pool['version']} ({pool.get('architecture')})"
        for pool in threadpoolctl.threadpool_info()
    )
    cores = len(os.sched_getaffinity(0))
    print(f"{platform.machine()}, {cores} cores; NumPy {np.__version__} on {blas}")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        met = [
            oscillator(topotip, scratch),
            thin_ring(topotip, scratch),
            swarm(topotip, Path(swarm_table), scratch),
        ]
    print("Every target was met." if all(met) else "A target was missed.")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
