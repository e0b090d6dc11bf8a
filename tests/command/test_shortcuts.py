"""Homology's shortcuts, against the sweep over every edge, which `--dim 2` always takes."""

import gudhi
import numpy as np
import pytest
from conftest import answer, ring, saved
from scipy.spatial.distance import cdist

RANDOM = np.random.default_rng(0)


def channel(count):
    """A long face that is bent into a C, whose corners alone enclose a second hole."""
    angles = np.linspace(0.05, 2 * np.pi, count)
    arc = np.column_stack([np.cos(angles), np.sin(angles)])
    ends = np.linspace(1, 1.2, 12)[1:-1, None, None] * arc[[0, -1]]
    return np.vstack([arc, 1.2 * arc, *ends]) + RANDOM.normal(0, 1e-4, (2 * count + 20, 2))


GRID = np.argwhere(RANDOM.uniform(size=(30, 30)) < 0.65)
CLOUDS = {
    "uniform": RANDOM.uniform(size=(900, 2)),
    "ring": ring(RANDOM, 700, 0.02),
    "blob": RANDOM.normal(size=(600, 3)),
    "grid with holes": 0.1 * GRID,
    "grid far away": 1e6 + GRID,
    "hexagons": GRID @ [[1, 0], [0.5, 0.75**0.5]],
    "regular polygon": np.column_stack([f(np.arange(300) * np.pi / 150) for f in (np.cos, np.sin)]),
    "upright, with copies": np.column_stack([np.zeros(500), RANDOM.integers(0, 18, (500, 2))]),
    "apart": np.vstack([ring(RANDOM, 200), 0.01 * ring(RANDOM, 200) + 9, [[-50, 3]]]),
    "line": RANDOM.uniform(size=(300, 1)),
    "a face of 500 corners": ring(RANDOM, 500, 0),
    "channel": channel(250),
    "pixels": np.round(30 * ring(RANDOM, 500, 0.04)),
    "heavy tails": RANDOM.standard_t(2, size=(500, 2)),
    "a slanted line": np.arange(200)[:, None] * [0.1, 0.3],
    "too small to triangulate": np.vstack([ring(RANDOM, 200), [[1e-200, 0], [0, 1e-200]]]),
    "an outlier in space": np.vstack([RANDOM.normal(size=(300, 3)), [[90, 0, 0]]]),
    "a sentinel value": np.vstack([RANDOM.normal(size=(300, 2)), [[1e10, 0]]]),
    "a far group in 12-D": RANDOM.normal(size=(300, 12)) + 50 * (np.arange(300) < 9)[:, None],
    "binary codes": RANDOM.integers(0, 2, (150, 12)),
}


def bars_of(cloud, *options):
    found = answer("homology", saved("in.npy", cloud), "--cycles", "all", *options)
    return [bar for bar in found["bars"] if bar["dim"] < 2]


def assert_is_as_with_every_edge(cloud, dimensions, *options):
    """Edges that tie get the least of their lengths, among those that were listed."""
    expected = bars_of(cloud, "--dim", f"{dimensions},2", *options)
    for bar in expected:
        for name in ("birth", "death", "prominence"):
            bar[name] = bar[name] and pytest.approx(bar[name], rel=2e-12)
    assert bars_of(cloud, "--dim", dimensions, *options) == expected


@pytest.mark.parametrize("name", CLOUDS)
@pytest.mark.parametrize("options", ["1", "0", "0,1", "0,1 --threshold 0.2"])
def test_a_shortcut_gives_the_bars_and_cycles_of_the_whole_filtration(name, options):
    assert_is_as_with_every_edge(CLOUDS[name], *options.split())


def test_so_it_does_in_a_box_from_distances_and_under_index_ties():
    cloud = RANDOM.uniform(size=(200, 3))
    assert_is_as_with_every_edge(cloud, "0,1", "--box", "1,1,0")
    assert_is_as_with_every_edge(cdist(cloud, cloud, "cityblock"), "0,1", "--distances")
    assert_is_as_with_every_edge(np.round(5 * cloud), "0,1", "--ties", "index")


def test_lengths_that_nearly_tie_are_left_to_the_sweep():
    assert_is_as_with_every_edge(GRID + RANDOM.normal(0, 1e-12, GRID.shape), "1")


@pytest.mark.parametrize("name", ["uniform", "heavy tails", "pixels"])
def test_planar_bars_are_gudhis(name):
    cloud = CLOUDS[name][:250]
    tree = gudhi.RipsComplex(points=cloud).create_simplex_tree(max_dimension=1)
    tree.collapse_edges(5)
    tree.expansion(2)
    tree.compute_persistence()
    expected = sorted(map(tuple, tree.persistence_intervals_in_dimension(1)))
    found = sorted((bar["birth"], bar["death"]) for bar in bars_of(cloud))
    assert np.array(found) == pytest.approx(np.array(expected), rel=1e-12)
