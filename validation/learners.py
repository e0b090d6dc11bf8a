"""Stronger rivals: general change-point methods, on a row of features for each frame."""

import re
from dataclasses import dataclass

import numpy as np
import ruptures
from changeforest import changeforest
from command import Array, Results, Series
from scipy.spatial.distance import squareform

NAMES = ["ruptures", "changeforest"]
FEWEST_POINTS = 7  # for the fifth neighbour and the lower quantiles to mean something


@dataclass
class Split:
    gain: float  # of the best single cut
    frame: float  # half-way between the frames on either side of it


def distances(cloud: Array, options: str) -> Array:
    steps = cloud[:, None] - cloud
    if box := re.search(r"--box (\S+)", options):
        sides = np.array(box[1].split(","), float)
        steps -= sides * np.round(steps / sides)
    lengths: Array = np.linalg.norm(steps, axis=2)
    return lengths


def describe(cloud: Array, options: str) -> list[float]:
    """The size, the longest axis, quantiles of the distances, and those to near neighbours."""
    matrix = distances(cloud, options)
    pairs = squareform(matrix, checks=False)
    size = np.sqrt(np.mean(pairs**2))
    length = np.sqrt(np.linalg.eigvalsh(np.atleast_2d(np.cov(cloud.T)))[-1])
    neighbours = np.sort(matrix, axis=1)[:, [1, 5]] / size
    quantiles = np.quantile(pairs, [0.01, 0.05, 0.25, 0.5, 0.9]) / size
    return [np.log(size), np.log(length), *quantiles, *neighbours.mean(0), *neighbours.std(0)]


def features(series: Series, results: Results) -> tuple[Array, Array]:
    """A row for each frame with enough points, in units of the frame-to-frame noise, and the
    numbers of those frames. The longest bar and the persistence entropy are topotip's."""
    kept = np.flatnonzero([len(cloud) >= FEWEST_POINTS for cloud in series.clouds])
    own = np.array([describe(series.clouds[frame], series.options) for frame in kept])
    curves = results.curves[kept]
    table = np.column_stack([own, curves["longest_bar"], curves["pe"]])
    noise = np.diff(table, axis=0).std(axis=0)
    return (table - table.mean(axis=0)) / np.where(noise > 0, noise, 1), kept.astype(float)


def kernel_split(table: Array) -> tuple[float, int]:
    search = ruptures.KernelCPD("rbf", min_size=2).fit(table)
    cut, end = search.predict(n_bkps=1)
    return search.cost.error(0, end) - search.cost.sum_of_costs([cut, end]), cut


def forest_split(table: Array) -> tuple[float, int]:
    root = changeforest(table, "random_forest", "bs")
    return root.max_gain, root.best_split


def try_learners(series: Series, results: Results) -> list[Split]:
    """In the order of NAMES."""
    table, frames = features(series, results)
    splits = [method(table) for method in (kernel_split, forest_split)]
    return [Split(gain, frames[cut - 1 : cut + 1].mean()) for gain, cut in splits]
