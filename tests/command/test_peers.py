"""The method's parts beside other libraries' implementations of them."""

import gudhi
import numpy as np
import ot
import pytest
from conftest import answer, distances, ring, saved, sphere
from gudhi.wasserstein import wasserstein_distance
from scipy.cluster.hierarchy import linkage, to_tree

EXACT = ["--beta", 0, "--eps-points", 0, "--eps-cycles", 0]
KERNELS = {"gaussian": lambda d: np.exp(-(d**2)), "euclidean": lambda d: d, "squared": np.square}


def diagram(points, dimension, threshold=np.inf):
    tree = gudhi.RipsComplex(points=points, max_edge_length=threshold).create_simplex_tree(
        dimension + 1
    )
    tree.compute_persistence(homology_coeff_field=2)
    return tree.persistence_intervals_in_dimension(dimension)


@pytest.mark.parametrize("threshold", [np.inf, 1.3])
@pytest.mark.parametrize("dimension", [1, 2])
def test_bars_are_gudhis(dimension, threshold):
    points = np.random.default_rng(0).normal(size=(70, 5)) / 2
    options = [] if threshold == np.inf else ["--threshold", threshold]
    bars = answer(
        "homology", saved("a.npy", points), "--dim", dimension, "--cycles", "all", *options
    )
    ours = sorted((bar["birth"], bar["death"] or np.inf) for bar in bars["bars"])
    assert len(ours) > 5
    assert np.array(ours) == pytest.approx(
        np.array(sorted(map(tuple, diagram(points, dimension, threshold))))
    )


def test_a_cavity_among_several_words_of_points_is_gudhis():
    points = sphere(np.random.default_rng(1), 140)
    [bar] = answer(
        "homology", saved("a.npy", points), "--dim", 2, "--cycles", 1, "--threshold", 1.15
    )["bars"]
    [theirs] = [bar for bar in diagram(points, 2, 1.15) if bar[1] == np.inf]
    assert (bar["birth"], bar["death"]) == (pytest.approx(theirs[0]), None)


def test_components_are_the_smaller_sides_of_single_linkage():
    points = np.random.default_rng(2).normal(size=(60, 2))
    places = np.argsort(np.argsort(points[:, 0]))
    _, nodes = to_tree(linkage(points, "single"), rd=True)
    expected = [
        sorted(
            min(
                (node.left.pre_order(), node.right.pre_order()),
                key=lambda side: (len(side), -places[side].max()),
            )
        )
        for node in nodes[:59:-1]
    ]
    bars = answer("homology", saved("a.npy", points), "--dim", 0, "--cycles", "all")["bars"]
    assert [bar["points"] for bar in bars] == expected


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("kernel", KERNELS)
def test_exact_geom_is_pots_gromov_wasserstein_or_lower(kernel, weighted):
    random = np.random.default_rng(3)
    ratios = []
    for sizes in ((30, 30), (45, 28), (20, 37), (40, 40)):
        clouds = [ring(random, sizes[0], 0.2), random.normal(size=(sizes[1], 3)) * [1, 0.6, 0.3]]
        masses = [random.uniform(0.2, 1, size) if weighted else np.ones(size) for size in sizes]
        files = [saved(f"{k}.npy", np.column_stack([masses[k], clouds[k]])) for k in (0, 1)]
        result = answer(
            "compare", *files, *EXACT, "--kernel", kernel, "--weights", 1, "-o", "out", "--force"
        )
        a, b = (KERNELS[kernel](distances(cloud) / result["scale"]) for cloud in clouds)
        p, q = (mass / mass.sum() for mass in masses)
        plan = np.load("out/points.npy")
        assert np.concatenate([plan.sum(axis=1), plan.sum(axis=0)]) == pytest.approx(
            [*p, *q], abs=1e-11
        )
        assert result["converged"]
        # POT can do no better from our plan, and from its own start ends no lower.
        assert result["geom"] == pytest.approx(
            ot.gromov.gromov_wasserstein2(a, b, p, q, G0=plan), rel=1e-6
        )
        ratios.append(result["geom"] / ot.gromov.gromov_wasserstein2(a, b, p, q))
    assert max(ratios) < 1 + 1e-6


@pytest.mark.parametrize("dimensions", ["0", "1", "0,1,2"])
def test_exact_topo_is_gudhis_wasserstein(dimensions):
    random = np.random.default_rng(4)
    clouds = [sphere(random, count, 0.15) for count in (45, 38)]
    files = [saved(f"{k}.npy", cloud) for k, cloud in enumerate(clouds)]
    result = answer("compare", *files, *EXACT, "--cycles", "all", "--dim", dimensions)
    squares = count = 0
    for dimension in map(int, dimensions.split(",")):
        a, b = (
            bars[np.isfinite(bars[:, 1])]
            for bars in (diagram(cloud, dimension) for cloud in clouds)
        )
        squares += wasserstein_distance(a, b, order=2, internal_p=2) ** 2
        count += len(a) + len(b)
    assert result["topo"] == pytest.approx(squares / count / result["scale"] ** 2, rel=1e-7)


def test_exact_tpot_is_zero_for_a_shuffled_turned_copy():
    random = np.random.default_rng(5)
    angles = np.arange(24) * np.pi / 12
    for cloud in (ring(random, 50), np.column_stack([np.cos(angles), np.sin(angles)])):
        turned = random.permutation(cloud) @ [[0.6, 0.8], [-0.8, 0.6]]
        result = answer("compare", saved("a.npy", cloud), saved("b.npy", turned), *EXACT[2:])
        assert max(abs(result[term]) for term in ("geom", "topo", "hyper", "total")) < 1e-10
        assert result["tpot"] == np.sqrt(result["total"])
