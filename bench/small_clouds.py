"""What a call from Python costs on small clouds, and how many of them share the cores."""

import os
from functools import partial

import numpy as np
import ripser
import topotip
from baseline import Array
from measure import report, ring, timed
from topotip.sklearn import CloudFeatures

from homology import check_bars

CALLS = 200
# The share of the cores that must be of use.
EFFICIENCY = 0.8


def ours_on_each(clouds: list[Array]) -> list[Array]:
    return [topotip.homology(cloud).diagram() for cloud in clouds]


def theirs_on_each(clouds: list[Array]) -> list[Array]:
    return [ripser.ripser(cloud)["dgms"][1] for cloud in clouds]


def calls(kind: str, clouds: list[Array]) -> None:
    """Both with their defaults. Only topotip finds cycles and entropies."""
    ours, diagrams = timed(partial(ours_on_each, clouds))
    theirs, peers = timed(partial(theirs_on_each, clouds))
    for diagram, peer in zip(diagrams, peers, strict=True):
        if len(diagram) > 0:
            check_bars(diagram, peer)
    report(
        f"a call of homology, {kind} of {len(clouds[0])}",
        ours / CALLS,
        "ripser.py",
        theirs / CALLS,
        2,
    )


def features() -> None:
    cores = len(os.sched_getaffinity(0))
    clouds = [ring(100, 0.1, seed=seed) for seed in range(1000)]
    shared, rows = timed(partial(CloudFeatures().fit_transform, clouds), 10)
    alone, same = timed(partial(CloudFeatures(options={"threads": 1}).fit_transform, clouds), 10)
    np.testing.assert_array_equal(rows, same)
    report(
        f"features of 1,000 clouds of 100, on {cores} cores",
        shared,
        "one thread",
        alone,
        round(EFFICIENCY * cores, 1),
    )


def run() -> None:
    for count in (20, 50, 200):
        calls("noisy ring", [ring(count, 0.1, seed=seed) for seed in range(CALLS)])
        calls("Gaussian", list(np.random.default_rng(0).normal(size=(CALLS, count, 2))))
    features()
