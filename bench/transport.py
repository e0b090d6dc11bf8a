"""One pair of clouds: beside POT, on two threads, and under harmonic incidence."""

from functools import partial

import baseline
import numpy as np
import ot
import topotip
from baseline import EPS_POINTS, Array
from measure import check, gaussian, report, ring, timed


def by_pot(a: Array, b: Array, scale: float) -> float:
    """Warm-started, and stopped after 50 steps, both of which only shorten its time."""
    left, right = (baseline.gaussian_kernel(cloud, scale) for cloud in (a, b))
    plan = ot.gromov.entropic_gromov_wasserstein(
        left, right, epsilon=EPS_POINTS, max_iter=50, warmstart=True
    )
    geom = (baseline.square_loss(left, right, plan) * plan).sum()
    return float(geom + EPS_POINTS * baseline.divergence(plan, ot.unif(len(a)), ot.unif(len(b))))


def run() -> None:
    compare = partial(topotip.compare, couplings=False)
    for count in (500, 2000):
        a, b = ring(count, 0.1), ring(count, 0.05, 1.3, seed=1)
        ours, found = timed(partial(compare, a, b, alpha=1, beta=0))
        theirs, objective = timed(partial(by_pot, a, b, found.scale))
        report(f"Gromov-Wasserstein, {count} points", ours, "POT", theirs, 30)
        excess = found.objective / objective - 1
        check(f"  objective {excess:+.4%} of POT's", excess <= 1e-5)
    a, b = ring(4000, 0.1), ring(4000, 0.05, 1.3, seed=1)
    alone, shared = (timed(partial(compare, a, b, threads=threads), 6)[0] for threads in (1, 2))
    report("a pair of 4,000 on two threads", shared, "one thread", alone, 1.6)
    a, b = np.split(gaussian(1000, 4), 2)
    binary, harmonic = (
        timed(partial(topotip.homology, b, cycles=10, incidence=kind))[0]
        for kind in ("binary", "harmonic")
    )
    solve = timed(partial(compare, a, b, cycles=10, threads=1))[0] - 2 * binary
    report("ten harmonic cycles, 500 points in 4-D", harmonic - binary, "its transport", solve, 1)
