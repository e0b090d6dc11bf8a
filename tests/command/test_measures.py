"""The columns that describe one frame, against their definitions in NumPy."""

from itertools import combinations, combinations_with_replacement

import numpy as np
import pytest
from conftest import call, distances, rows, saved, table


@pytest.fixture(params=[2, 3, 9])
def cloud(request):
    random = np.random.default_rng(request.param)
    stretches = np.linspace(3, 1, request.param)
    return 5 + stretches * random.uniform(size=(150, request.param)) ** 1.5


def measures(points, *options):
    call("run", saved("in.npy", np.array([points] * 2)), "-o", "out", "--force", *options)
    return table("out/curves.csv")[0]


def pair_distances(points):
    return distances(points)[np.triu_indices(len(points), 1)]


def rms(values):
    return np.sqrt(np.mean(values**2))


def test_a_spacing_is_that_of_the_closest_pairs(cloud):
    pairs, found = np.sort(pair_distances(cloud)), measures(cloud)
    for part in (4, 16, 64, 256):
        closest = pairs[: round(len(pairs) / part)]
        assert found[f"spacing_{part}"] == pytest.approx(rms(closest) / rms(pairs), rel=0.01)


def test_the_length_is_the_size_along_the_longest_axis(cloud):
    length, found = np.sqrt(2 * np.linalg.eigvalsh(np.cov(cloud.T))[-1]), measures(cloud)
    assert found["length"] == pytest.approx(length, rel=1e-6)
    assert found["elongation"] == pytest.approx(length / rms(pair_distances(cloud)), rel=1e-6)


def test_the_hollowness_is_how_alike_the_radii_are(cloud):
    radii = np.linalg.norm(cloud - cloud.mean(axis=0), axis=1)
    assert measures(cloud)["hollowness"] == pytest.approx(1 - radii.std() / rms(radii))


def test_the_persistence_takes_in_every_bar(cloud):
    found = measures(cloud, "--cycles", 1000)
    bars = table("out/bars.csv")
    lengths = (bars["death"] - bars["birth"])[bars["time"] == 0]
    assert measures(cloud, "--cycles", 2)["persistence"] == found["persistence"]
    assert found["persistence"] == pytest.approx(lengths.sum() / found["size"])


def plain_order(points):
    nearest = np.argsort(distances(points), axis=1)[:, 1:17]
    steps = points[nearest] - points[:, None]
    recurrences = []
    for own, partners in zip(steps, nearest[:, -4:], strict=True):
        for step in own[:4]:
            mismatches = ((steps[partners] - step) ** 2).sum(axis=2).min(axis=1)
            recurrences.append(1 / (1 + mismatches / (0.05 * step @ step)))
    return np.mean(recurrences)


@pytest.mark.parametrize("axes", [2, 3])
def test_the_order_is_how_well_steps_to_neighbours_recur(axes):
    sites = np.indices([12 if axes == 2 else 5] * axes).reshape(axes, -1).T
    noise = np.random.default_rng(0).normal(size=sites.shape)
    orders = [measures(sites + jitter * noise)["order"] for jitter in (0.02, 0.4)]
    assert orders == pytest.approx([plain_order(sites + jitter * noise) for jitter in (0.02, 0.4)])
    assert orders[0] > 2 * orders[1]


def test_fixed_axes_add_the_moments_of_the_coordinates():
    points = np.random.default_rng(0).gamma(4, size=(80, 3)) @ np.triu(np.ones((3, 3)))
    table_ = np.column_stack([np.repeat([0, 1], 80), np.vstack([points, points])])
    np.savetxt("in.csv", table_, delimiter=",", header="time,a,b,c", comments="")
    call("run", "in.csv", "-o", "out", "--fixed-axes")
    found = rows("out/curves.csv")[0]
    columns = dict(zip("abc", points.T, strict=True))
    expected = {f"mean_{name}": values.mean() for name, values in columns.items()}
    expected |= {f"spread_{name}": values.std(ddof=1) for name, values in columns.items()}
    for names in [*combinations("abc", 2), *combinations_with_replacement("abc", 3)]:
        scores = [(columns[name] - columns[name].mean()) / columns[name].std() for name in names]
        kind = "correlation" if len(names) == 2 else "skew"
        expected["_".join([kind, *names])] = np.prod(scores, axis=0).mean()
    assert {name: float(found[name]) for name in expected} == pytest.approx(expected)
