"""Homology on one thread, from an array in memory. Only topotip finds cycles."""

from functools import partial
from pathlib import Path

import baseline
import gph
import numpy as np
import redzed_tda
import topotip
from baseline import Array
from measure import gaussian, report, ring, timed, uniform
from threadpoolctl import threadpool_limits


def faint_loop() -> Array:
    cloud = 0.05 * gaussian(1000, 2000)
    cloud[:, :2] += ring(1000, 0)
    return cloud


# With the least ratio to Ripser, or 0 where it would take too long.
CLOUDS = {
    "thin ring of 1,000": (ring(1000), 300),
    "Gaussian, 2-D, 2,000": (gaussian(2000, 2), 20),
    "Gaussian, 16-D, 1,000": (gaussian(1000, 16), 20),
    "faint loop, 2,000-D, 1,000": (faint_loop(), 3),
    "uniform, 10,000": (uniform(10_000), 0),
}


def giotto(cloud: Array) -> Array:
    bars: Array = gph.ripser_parallel(cloud, n_threads=1)["dgms"][1]
    return bars


def redzed(cloud: Array) -> Array:
    with threadpool_limits(1):
        bars: Array = redzed_tda.rips(redzed_tda.pairwise_distances(cloud), maxdim=1)[1]
    return bars


def check_bars(ours: Array, theirs: Array) -> None:
    """Some peers work in single precision."""
    lengths = np.sort(np.diff(theirs).ravel())[::-1]
    np.testing.assert_allclose(np.diff(ours).ravel(), lengths[: len(ours)], atol=1e-4 * ours.max())


def cavities() -> None:
    cloud = gaussian(200, 3)
    cloud /= np.linalg.norm(cloud, axis=1, keepdims=True)
    np.savetxt("cloud.txt", cloud)
    ours, found = timed(partial(topotip.homology, cloud, dim=2, threads=1))
    theirs, bars = timed(partial(baseline.run_ripser, Path("cloud.txt"), 2))
    check_bars(found.diagram(2), bars)
    report("H2, sphere of 200", ours, "Ripser", theirs, 1)


def run() -> None:
    for name, (cloud, target) in CLOUDS.items():
        ours, found = timed(partial(topotip.homology, cloud, threads=1))
        peers = {
            "redzed-tda": (partial(redzed, cloud), 2),
            "giotto-ph": (partial(giotto, cloud), 2),
        }
        if target:
            np.savetxt("cloud.txt", cloud)
            peers["Ripser"] = (partial(baseline.run_ripser, Path("cloud.txt")), target)
        for peer, (work, least) in peers.items():
            theirs, bars = timed(work, 1)
            check_bars(found.diagram(), bars)
            report(f"H1, {name}", ours, peer, theirs, least)
    cavities()
