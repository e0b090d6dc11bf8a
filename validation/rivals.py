"""What a user would try instead: one curve, and a test for a step in it."""

from dataclasses import dataclass

import numpy as np
from command import Array, Results, Series
from scipy.optimize import linear_sum_assignment

NAMES = ["variance", "autocorrelation", "longest bar", "Wasserstein", "Betti curve"]
WINDOW = 10  # frames, for the autocorrelation


@dataclass
class Verdict:
    statistic: float  # the largest two-sample t over all cuts
    time: float  # of that cut
    times: Array
    surprises: Array  # per time, the last two frames against those before, in their deviations


def wasserstein(a: Array, b: Array) -> float:
    to_diagonal = [np.diff(bars).ravel() ** 2 / 2 for bars in (a, b)]
    costs = np.zeros((len(a) + len(b),) * 2)
    costs[: len(a), : len(b)] = ((a[:, None] - b) ** 2).sum(axis=2)
    costs[: len(a), len(b) :] = to_diagonal[0][:, None]
    costs[len(a) :, : len(b)] = to_diagonal[1]
    return float(np.sqrt(costs[linear_sum_assignment(costs)].sum()))


def betti_distance(a: Array, b: Array) -> float:
    """The area between two Betti curves."""
    radii = np.sort(np.concatenate([a.ravel(), b.ravel()]))
    first, second = (
        ((bars[:, :1] <= radii) & (radii < bars[:, 1:])).sum(axis=0) for bars in (a, b)
    )
    return float(np.abs(first - second)[:-1] @ np.diff(radii))


def rolling_autocorrelation(values: Array) -> Array:
    windows = np.lib.stride_tricks.sliding_window_view(values, WINDOW)
    centred = windows - windows.mean(axis=1, keepdims=True)
    correlations: Array = (centred[:, 1:] * centred[:, :-1]).sum(axis=1) / (centred**2).sum(axis=1)
    return correlations


def judge(values: Array, all_times: Array) -> Verdict:
    """`values` belong to the last of the times."""
    count = len(values)
    times = all_times[-count:]
    cuts = range(3, count - 2)
    statistics = []
    for cut in cuts:
        before, after = values[:cut], values[cut:]
        variance = (before.var() * cut + after.var() * (count - cut)) / (count - 2)
        statistics.append(
            abs(after.mean() - before.mean()) / np.sqrt(variance * count / (cut * (count - cut)))
        )
    best = cuts[int(np.argmax(statistics))]
    surprises = np.zeros(count)
    for now in range(5, count):
        past = values[: now - 1]
        surprises[now] = abs(values[now - 1 : now + 1].mean() - past.mean()) / past.std(ddof=1)
    return Verdict(max(statistics), times[best - 1 : best + 1].mean(), times, surprises)


def try_rivals(series: Series, results: Results) -> list[Verdict]:
    """In the order of NAMES. Diagrams are the ten longest bars, against the first frame's."""
    variances = np.array([cloud.var(axis=0).sum() for cloud in series.clouds])
    tables = [results.bars[results.bars["time"] == time] for time in results.curves["time"]]
    first, *later = (np.column_stack([table["birth"], table["death"]]) for table in tables)
    curves = [
        variances,
        rolling_autocorrelation(variances),
        results.curves["longest_bar"],
        np.array([wasserstein(first, diagram) for diagram in later]),
        np.array([betti_distance(first, diagram) for diagram in later]),
    ]
    return [judge(curve, series.times) for curve in curves]
