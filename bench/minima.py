"""The objective beside the baseline's, and in a box beside the best of many random starts."""

import warnings
from typing import Any

import baseline
import numpy as np
import topotip
from baseline import Array, Network
from measure import DATA, check

from series import network_at

RANDOM_STARTS = 32


def beside_baseline(name: str, frames: Any, references: list[int], every: int) -> None:
    """The baseline solves one frame in `every`, starting at a different one for each reference."""
    times = topotip.run(frames, progress=False).curves["time"]
    means, worst = [], -np.inf
    for number, reference in enumerate(references):
        result = topotip.run(frames, reference=times[reference], progress=False)
        source, sample = network_at(result, times[reference], None), result.curves[number::every]
        theirs = np.array(
            [
                baseline.solve(source, network_at(result, time, None), result.record["scale"])
                for time in sample["time"]
            ]
        )
        means.append(sample["objective"].mean() / theirs.mean() - 1)
        worst = max(worst, (sample["objective"] / theirs).max() - 1)
    listed = ", ".join(f"{mean:+.3%}" for mean in means)
    check(
        f"{name}, from frames {references}: mean objective {listed} of the baseline's; "
        f"at worst {worst:+.2%}",
        max(means) <= 0 and worst <= 0.02,
    )


def planar_liquid(frames: int, side: float) -> list[Array]:
    """256 soft discs of diameter 1.12 in Brownian motion, 300 steps apart."""
    random = np.random.default_rng(5)
    places, kept = np.indices((16, 16)).reshape(2, -1).T * side / 16, []
    for step in range(1, 300 * (frames + 2)):
        steps = places[:, None] - places
        steps -= side * np.rint(steps / side)
        distances = np.linalg.norm(steps, axis=2) + 2 * np.eye(len(places))
        pushes = (np.maximum(1.12 - distances, 0) / distances)[..., None] * steps
        places = (places + 0.2 * pushes.sum(axis=1) + random.normal(0, 0.063, places.shape)) % side
        if step % 300 == 0:
            kept.append(places)
    return kept[-frames:]


def beside_random_starts(name: str, result: topotip.Result, side: float) -> None:
    random = np.random.default_rng(0)
    networks = [network_at(result, time, None) for time in result.curves["time"]]
    source, *targets = (
        Network(baseline.rolled_up(n.points, side), n.bars, n.incidence) for n in networks
    )
    best = [
        min(
            baseline.solve(
                source,
                target,
                result.record["scale"],
                baseline.random_coupling(random, len(source.points)),
            )
            for _ in range(RANDOM_STARTS)
        )
        for target in targets
    ]
    excess = result.curves["objective"][1:] / best - 1
    check(
        f"{name}, {len(best)} frames: objective {excess.mean():+.2%} of the best of "
        f"{RANDOM_STARTS} random starts; at worst {excess.max():+.2%}",
        excess.mean() <= 0.02,
    )


def run() -> None:
    beside_baseline("oscillator", topotip.simulate("rvp"), [0, 12, 25, 38, 50], 5)
    liquid = topotip.run(planar_liquid(6, 19), box=[19, 19], progress=False)
    beside_random_starts("a planar liquid", liquid, 19)
    if not DATA.is_dir():
        return
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", topotip.TopotipWarning)  # of the frames left out
        water = topotip.run(DATA / "molecules/liquid_water.xyz.gz", every=75, progress=False)
    beside_random_starts("liquid water", water, 19.9906)
    swarm = topotip.run(DATA / "swarm/dorsogna_xy.csv", time="t", columns=["x", "y"])
    frames = [swarm.frame(time) for time in swarm.curves["time"]]
    beside_baseline("swarm", frames, [0, 3, 30, 60], 8)
