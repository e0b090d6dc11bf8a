import json

import numpy as np
import pytest
from conftest import GOLDEN, answer

HOMOLOGY, ENTROPY, TRANSPORT, HARMONIC = (
    json.loads((GOLDEN / f"{name}.json").read_text())
    for name in ("homology", "entropy", "transport", "harmonic")
)


def cloud(name):
    return GOLDEN / "clouds" / f"{name}.csv"


@pytest.mark.parametrize("ties", ["geometric", "index"])
@pytest.mark.parametrize("name", HOMOLOGY)
def test_bars_and_cycles(name, ties):
    bars = answer("homology", cloud(name), "--cycles", "all", "--ties", ties)["bars"]
    for bar, expected in zip(bars, HOMOLOGY[name]["h1"], strict=True):
        assert bar["dim"] == 1
        assert bar["birth"] == pytest.approx(expected["birth"], rel=0, abs=1e-12)
        assert bar["death"] == pytest.approx(expected["death"], rel=0, abs=1e-12)
        assert bar["points"] == expected[f"points_{ties}"]
        assert bar["points"] == np.unique(bar["simplices"]).tolist()


@pytest.mark.parametrize("ties", ["geometric", "index"])
def test_cavities(ties):
    [bar] = answer("homology", cloud("sphere"), "--dim", 2, "--ties", ties)["bars"]
    [expected] = HOMOLOGY["sphere"]["h2"]
    assert (bar["birth"], bar["death"]) == pytest.approx(
        (expected["birth"], expected["death"]), rel=0, abs=1e-12
    )
    assert bar["points"] == expected[f"points_{ties}"]


@pytest.mark.parametrize("name", HOMOLOGY)
def test_components(name):
    bars = answer("homology", cloud(name), "--dim", 0, "--cycles", "all")["bars"]
    expected = sorted(HOMOLOGY[name]["h0_deaths"], reverse=True)
    assert [bar["death"] for bar in bars] == pytest.approx(expected, rel=0, abs=1e-12)


@pytest.mark.parametrize("name", HARMONIC)
def test_harmonic_weights(name):
    expected = np.array(HARMONIC[name])
    bars = answer("homology", cloud(name), "--incidence", "harmonic", "--cycles", len(expected))
    assert np.abs([bar["weights"] for bar in bars["bars"]] - expected).max() < 1e-5


@pytest.mark.parametrize("name", ENTROPY)
def test_entropies(name):
    entropies = answer("homology", cloud(name))["entropies"]
    assert entropies == pytest.approx(ENTROPY[name], rel=0, abs=1e-10)


@pytest.mark.parametrize("cpu", ["plain", "avx2", "avx512"])
@pytest.mark.parametrize("pair", TRANSPORT)
def test_transport(pair, cpu):
    result, expected = answer("compare", *map(cloud, pair.split()), "--cpu", cpu), TRANSPORT[pair]
    assert result["converged"] is True
    assert result["scale"] == pytest.approx(expected["scale"], rel=1e-12)
    assert result["objective"] == pytest.approx(expected["objective"], rel=1e-3)
    for term in ("geom", "topo", "hyper", "total"):
        assert result[term] == pytest.approx(expected[term], rel=0.01, abs=1e-5)
    assert result["cycle_matching"] == expected["cycle_matching"]
    assert result["field"] == pytest.approx(expected["field"], rel=0, abs=1e-8)


def test_couplings_are_written_in_the_rows_order():
    result = answer("compare", cloud("two_loops"), cloud("one_loop"), "-o", "pair")
    points, cycles = np.load("pair/points.npy"), np.load("pair/cycles.npy")
    assert np.abs(points.sum(axis=0) - 1 / 75).sum() < 1e-4
    assert cycles.sum(axis=1) == pytest.approx(np.array([1, 1, 7]) / 9)
    a, b = (
        np.loadtxt(cloud(name), delimiter=",", skiprows=1) for name in ("two_loops", "one_loop")
    )
    k, k2 = (np.exp(-((x[:, None] - x) ** 2).sum(axis=2) / result["scale"] ** 2) for x in (a, b))
    geom = (k**2).mean() + (k2**2).mean() - 2 * (k @ points @ k2 * points).sum()
    assert geom == pytest.approx(result["geom"], rel=1e-3)
