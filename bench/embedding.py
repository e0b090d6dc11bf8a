"""UMAP beside umap-learn, once that has compiled itself."""

from functools import partial

import numpy as np
import pandas as pd
import topotip
from baseline import Array
from measure import DATA, check, report, timed
from scipy.spatial.distance import cdist

import umap

NEIGHBOURS = 15


def trustworthiness(cloud: Array, places: Array) -> float:
    """Venna and Kaski's, over 2,000 of the points, each against all."""
    n, k = len(cloud), NEIGHBOURS
    penalties = []
    for i in np.random.default_rng(0).permutation(n)[:2000]:
        before, after = (cdist(points[i : i + 1], points)[0] for points in (cloud, places))
        ranks = (before < before[np.argpartition(after, k)[: k + 1], None]).sum(axis=1)
        penalties.append(np.maximum(ranks - k, 0).sum())
    return float(1 - 2 * np.mean(penalties) / (k * (2 * n - 3 * k - 1)))


def run() -> None:
    signal, _ = topotip.read_scan(next(DATA.glob("brain/MNI*")))
    voxels = np.column_stack([np.argwhere(signal > 0), signal[signal > 0]])
    voxels = np.random.default_rng(0).permutation(voxels)[:20_000]
    clouds = {
        "20,000 voxels": (voxels - voxels.mean(axis=0)) / voxels.std(axis=0),
        "cells": pd.read_csv(DATA / "cells/emt.csv").iloc[:, 1:].to_numpy(),
    }
    for name, cloud in clouds.items():
        seconds, places = timed(partial(topotip.umap, cloud))
        umap.UMAP().fit_transform(cloud[:5000])
        theirs, their_places = timed(partial(umap.UMAP().fit_transform, cloud))
        report(f"UMAP, {name}", seconds, "umap-learn", theirs, 1)
        scores = [trustworthiness(cloud, found) for found in (places, their_places)]
        check(
            f"  trustworthiness {scores[0]:.4f}; umap-learn {scores[1]:.4f}",
            scores[0] > scores[1] - 0.02,
        )
