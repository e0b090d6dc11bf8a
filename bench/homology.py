"""Homology on one thread, from an array in memory. Only topotip finds cycles."""

from functools import partial
from pathlib import Path

import baseline
import geoph
import gph
import numpy as np
import redzed_tda
import topotip
from baseline import Array
from measure import check, command, gaussian, report, ring, saved, timed, uniform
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


def cavities_at_the_limit() -> None:
    normal = gaussian(2000, 3)
    clouds: dict[str, tuple[Array, list[str]]] = {
        "a sphere": (normal / np.linalg.norm(normal, axis=1, keepdims=True), []),
        "a 3-D box": (np.random.default_rng(0).uniform(size=(2000, 3)), ["--box", "1,1,1"]),
        "Gaussian, 30-D": (gaussian(2000, 30), []),
    }
    for name, (cloud, options) in clouds.items():
        seconds, megabytes, _ = command("homology", saved("cloud", cloud), "--dim", 2, *options)
        check(f"H2 of 2,000, {name}: {seconds:.3g} s, {megabytes:.0f} MB", seconds < 60)


def in_the_plane() -> None:
    clouds = {
        "Gaussian, 2,000": gaussian(2000, 2),
        **{f"uniform, {count:,}": uniform(count) for count in (10_000, 100_000, 250_000)},
        "thin ring of 1,000": ring(1000),
    }
    for name, cloud in clouds.items():
        ours, found = timed(partial(topotip.homology, cloud, threads=1))
        theirs, loops = timed(partial(geoph.ripsPersistenceGenerators2, cloud))
        check_bars(found.diagram(), np.array([bar for _, bar in loops]))
        report(f"H1 with cycles, {name}", ours, "GeoPH", theirs, 4 if "ring" in name else 1.5)


def with_an_outlier() -> None:
    for dimension in (2, 3, 16):
        cloud = gaussian(3000, dimension)
        plain, far = (
            timed(partial(topotip.homology, points, threads=1))[0]
            for points in (cloud, np.vstack([cloud, np.full(dimension, 1000)]))
        )
        check(
            f"H1, 3,000 in {dimension}-D with a far outlier: {far / plain:.3g} times the time "
            f"(target 1.5)",
            far <= 1.5 * plain,
        )


def as_a_command() -> None:
    np.savetxt("cloud.txt", gaussian(1000, 16))
    ours, _, _ = command("homology", "cloud.txt", "--threads", 1)
    theirs, _ = timed(partial(baseline.run_ripser, Path("cloud.txt")))
    report("H1, Gaussian, 16-D, 1,000, as a whole command", ours, "Ripser", theirs, 20)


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
    in_the_plane()
    with_an_outlier()
    as_a_command()
    cavities()
    cavities_at_the_limit()
