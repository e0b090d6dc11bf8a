"""Kernels whose modes are not all kept, and plans in single precision, against dense sums."""

import json
from pathlib import Path

import numpy as np
import pytest
from conftest import answer, call, saved
from scipy.spatial.distance import cdist
from scipy.spatial.transform import Rotation

RANDOM = np.random.default_rng(0)
COUNT = 420


def cells(dimension):
    centres = np.random.default_rng(1).normal(size=(6, dimension))
    spreads = (1 + np.arange(dimension)) ** -0.4
    return spreads * (
        centres[RANDOM.integers(6, size=COUNT)] + RANDOM.normal(size=(COUNT, dimension))
    )


def rolled_up(cloud):
    angles = 2 * np.pi * cloud
    return np.hstack([np.cos(angles), np.sin(angles)]) / (2 * np.pi)


def street_distances(cloud):
    return cdist(cloud, cloud, "cityblock")


def between(cloud):
    return cdist(cloud, cloud)


def normal(dimension):
    return RANDOM.normal(size=(COUNT, dimension))


# Two inputs, the options, and the distances that an input stands for.
PAIRS = {
    "10-D": (normal(10), 1.1 * normal(10), "", between),
    "noise in 1,000-D": (normal(1000), normal(1000), "", between),
    "cells": (cells(30), cells(30), "", between),
    "a frame far above the scale": (normal(2), 8 * normal(2), "", between),
    "one side of low rank": (cells(30), normal(2), "", between),
    "the Euclidean kernel": (cells(5), cells(5), "--kernel euclidean --eps-points 0.01", between),
    "street distances": (*map(street_distances, (cells(30), cells(30))), "--distances", np.asarray),
    "a box": (*RANDOM.uniform(size=(2, COUNT, 3)), "--box 1,1,1", lambda x: between(rolled_up(x))),
}


def split_kernel(distances, options):
    """Its mean, its centralities and the rest, in which missed marginals make no error."""
    kernel = distances if "euclidean" in options else np.exp(-(distances**2))
    centralities = kernel.mean(axis=0) - kernel.mean()
    return (
        kernel.mean(),
        centralities,
        kernel - kernel.mean() - centralities - centralities[:, None],
    )


@pytest.mark.parametrize("name", PAIRS)
def test_geom_is_that_of_the_whole_kernels(name):
    a, b, options, distances_of = PAIRS[name]
    call("compare", saved("a.npy", a), saved("b.npy", b), "-o", "out", *options.split())
    found, plan = json.loads(Path("out/compare.json").read_text()), np.load("out/points.npy")
    (m, c, k), (m2, c2, k2) = (
        split_kernel(distances_of(cloud) / found["scale"], options) for cloud in (a, b)
    )
    energies = (k**2).mean() + (k2**2).mean() + 2 * (c**2).mean() + 2 * (c2**2).mean()
    geom = (m - m2) ** 2 + energies - 4 * c @ plan @ c2 - 2 * (k @ plan @ k2 * plan).sum()
    assert found["converged"]
    assert found["geom"] / 2 == pytest.approx(geom / 2, abs=1e-5 * found["objective"])


def test_turning_a_cloud_in_many_dimensions_changes_nothing():
    a, b = PAIRS["cells"][:2]
    turned = b @ np.linalg.qr(RANDOM.normal(size=(30, 30)))[0] + 7
    first, second = (answer("compare", saved("a.npy", a), saved("b.npy", x)) for x in (b, turned))
    assert second["objective"] == pytest.approx(first["objective"], rel=1e-6)
    assert second["geom"] == pytest.approx(first["geom"], rel=1e-4)


def test_single_precision_ends_where_double_does():
    """The plain kernels have only the latter."""
    pair = saved("a.npy", normal(2)), saved("b.npy", normal(2) * [1.5, 0.8])
    single, double = answer("compare", *pair), answer("compare", *pair, "--cpu", "plain")
    assert single["objective"] == pytest.approx(double["objective"], rel=1e-5)


def test_a_molecule_that_tumbles_in_a_tight_box_keeps_its_shape():
    molecule = RANDOM.uniform(-1, 1, size=(80, 3)) * [1.6, 1, 0.7]
    tumbled = (Rotation.from_rotvec([0.4, 0.7, 0.2]).apply(molecule) + 3.3) % 8
    reference = saved("a.npy", molecule % 8)
    still, moved = (
        answer("compare", reference, saved("b.npy", x), "--box", "8,8,8")
        for x in (molecule, tumbled)
    )
    assert moved["objective"] == pytest.approx(still["objective"], rel=1e-6)
    # The marginals' tolerance moves `geom` by up to 3e-4, as it does in open space.
    assert moved["geom"] == pytest.approx(still["geom"], rel=1e-3)
