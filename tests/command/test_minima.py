"""The solver's minimum, against those that a plain solver reaches from random starts."""

import sys

import numpy as np
import pytest
from conftest import ROOT, answer, call, saved
from scipy.spatial.distance import cdist

sys.path.insert(0, str(ROOT / "bench"))
import baseline


def network_of(cloud, *options):
    found = answer("homology", saved("cloud.npy", cloud), *options)
    bars = [bar for bar in found["bars"] if not bar.get("box")]
    incidence = np.zeros((len(cloud), len(bars)))
    for number, bar in enumerate(bars):
        incidence[bar["points"], number] = 1
    points = baseline.rolled_up(cloud, 1) if options else cloud
    return baseline.Network(points, np.array([[b["birth"], b["death"]] for b in bars]), incidence)


def liquid(random):
    """Evenly spread, as a liquid's atoms are."""
    return (np.indices((8, 8)).reshape(2, -1).T + random.normal(0, 0.3, (64, 2))) / 8 % 1


def flock(random):
    return random.uniform(size=(64, 2)) * [1, 0.85]


@pytest.mark.parametrize(("draw", "options"), [(liquid, ["--box", "1,1"]), (flock, [])])
def test_the_minimum_is_near_the_best_of_many_starts(draw, options):
    random = np.random.default_rng(0)
    ours, usual, best = [], [], []
    for _ in range(3):
        a, b = draw(random), draw(random)
        found = answer("compare", saved("a.npy", a), saved("b.npy", b), *options)
        pair = network_of(a, *options), network_of(b, *options), found["scale"]
        ends = [baseline.solve(*pair, baseline.random_coupling(random, 64)) for _ in range(6)]
        ours.append(found["objective"])
        usual.append(np.mean(ends))
        best.append(min(ends))
    assert np.mean(ours) < 0.98 * np.mean(usual)
    assert 0.9 < np.mean(ours) / np.mean(best) < 1.02


@pytest.mark.parametrize(
    ("dimension", "seed", "beta"), [(4, 2, 1), (6, 7, 1), (6, 101, 1), (6, 0, 0)]
)
def test_a_round_cloud_finds_its_noisy_copy(dimension, seed, beta):
    random = np.random.default_rng(seed)
    cloud = random.normal(size=(450, dimension))
    noisy = cloud + 0.05 * random.normal(size=cloud.shape)
    call("compare", saved("a.npy", cloud), saved("b.npy", noisy), "--beta", beta, "-o", "out")
    images = np.load("out/points.npy") @ noisy
    assert np.corrcoef(images.ravel(), cloud.ravel())[0, 1] > 0.9


def test_the_order_of_a_matrix_does_not_choose_the_minimum():
    random = np.random.default_rng(1)
    a, b = (cdist(cloud, cloud) for cloud in random.normal(size=(2, 420, 3)))
    values = []
    for _ in range(3):
        order = np.ix_(*[random.permutation(420)] * 2)
        pair = saved("a.npy", a[order]), saved("b.npy", b[order])
        values.append(answer("compare", *pair, "--distances")["geom"])
    assert values == pytest.approx([values[0]] * 3, rel=1e-4)
