"""When, and in which indicator, two arms' curves differ.

Each subject's curves are interpolated to common times. Welch's t is taken at every time, for every
indicator and group, and its largest value is compared with that under permutations of the subjects.
"""

from dataclasses import dataclass
from typing import cast

import numpy as np
import pandas as pd
from scipy import stats

from topotip._findings import LEVEL, Finding, certainty, in_group, null_of_largest, p_values
from topotip._options import INDICATORS
from topotip._subjects import UNGROUPED
from topotip._types import Array, Indices

MOST_TIMES = 60
FEWEST_SUBJECTS = 3  # of an arm at a time, unless it has fewer in all
REPEATS = {"total", "objective"}  # sums of other indicators
MEANS_OVER_PAIRS = ["size", "compactness", "clumping"]  # of any number of points alike
COUNT_FACTOR = 1.1  # by which the arms' numbers of points may differ unnoticed

# A count is often the same in a whole arm, which alone would make its t infinite. So this share of
# the variance among all subjects is added to each arm's.
SHARED_VARIANCE = 0.1


@dataclass
class CurveTable:
    cells: pd.DataFrame  # a row for each group, indicator and time
    values: Array  # subjects x cells; NaN where the subject was not followed then
    doubts: Array  # the same shape: how far interpolation may be out


def common_times(curves: pd.DataFrame) -> Array:
    """Only times at which someone was seen, so that an arm is never compared by guesses alone."""
    times: Array = np.unique(curves["time"])
    places: Indices = np.unique(np.linspace(0, len(times) - 1, MOST_TIMES).round().astype(int))
    return times[places]


def interpolate(seen: Array, values: Array, times: Array) -> tuple[Array, Array]:
    """A row for each column of `values`: its values at the times, and their doubts. Between two
    frames a curve may have stepped anywhere, so half-way the doubt is their whole difference."""
    place = np.interp(times, seen, np.arange(len(seen)), left=np.nan, right=np.nan)
    before = np.nan_to_num(place).astype(int)
    share, step = (
        (place - before)[:, None],
        values[np.minimum(before + 1, len(seen) - 1)] - values[before],
    )
    return (values[before] + share * step).T, (2 * np.sqrt(share * (1 - share)) * np.abs(step)).T


def tabulate(curves: pd.DataFrame, subjects: list[int], names: list[str]) -> CurveTable:
    times, groups = common_times(curves), list(curves["group"].unique())
    values, doubts = np.full((2, len(subjects), len(groups), len(names), len(times)), np.nan)
    numbers, seen = curves[names].to_numpy(float), curves["time"].to_numpy(float)
    for key, rows in curves.groupby(["subject", "group"], sort=False).indices.items():
        subject, group = cast(tuple[int, str], key)
        place = subjects.index(subject), groups.index(group)
        values[place], doubts[place] = interpolate(seen[rows], numbers[rows], times)
    cells = pd.MultiIndex.from_product([groups, names, times], names=["group", "indicator", "time"])
    return CurveTable(
        cells.to_frame(index=False),
        *(table.reshape(len(subjects), -1) for table in (values, doubts)),
    )


def counts_differ(curves: pd.DataFrame, arms: list[list[int]]) -> bool:
    points = curves.groupby("subject")["points"].mean()
    first, second = (np.log(points[arm]) for arm in arms)
    is_large = abs(first.mean() - second.mean()) > np.log(COUNT_FACTOR)
    return bool(is_large and stats.mannwhitneyu(first, second).pvalue <= LEVEL)


def indicators_in(curves: pd.DataFrame, ignoring_count: bool) -> list[str]:
    """And the moments. `ignoring_count` leaves out those that the number of points alone moves."""
    names = [name for name in INDICATORS if name in curves and name not in REPEATS]
    names = MEANS_OVER_PAIRS if ignoring_count else names
    kinds = ("mean_", "spread_", "correlation_", "skew_", "roughness_", "autocorrelation_")
    return names + [str(name) for name in curves if str(name).startswith(kinds)]


class Contrast:
    """The difference of two sets of subjects in every cell, for many such pairs of sets at once."""

    def __init__(self, table: CurveTable, fewest: int) -> None:
        self.known = np.isfinite(table.values).astype(float)
        count = np.maximum(self.known.sum(axis=0), 1)
        centred = np.nan_to_num(table.values - np.nansum(table.values, axis=0) / count)
        deviation = np.sqrt((centred**2).sum(axis=0) / count)
        varies = deviation > 1e-9 * np.abs(np.nan_to_num(table.values)).max(axis=0)
        self.unit = np.where(varies, deviation, 0)
        self.values, self.doubts = (
            np.nan_to_num(x) * varies / np.where(varies, deviation, 1)
            for x in (centred, table.doubts)
        )
        self.fewest = fewest
        self.freedom = np.maximum(count - 2, 1)

    def moments(self, members: Indices) -> tuple[Array, Array, Array]:
        """The mean, its variance and the mean doubt. The mean is NaN with too few subjects."""
        chosen = np.zeros((len(members), len(self.known)))
        np.put_along_axis(chosen, members.astype(int), 1, axis=1)
        count = chosen @ self.known
        count[count < self.fewest] = np.nan
        mean = chosen @ self.values / count
        variance = (chosen @ self.values**2 - count * mean**2) / (count - 1)
        return mean, (variance + SHARED_VARIANCE) / count, chosen @ self.doubts / count

    def difference(self, first: Indices, second: Indices) -> tuple[Array, Array, Array]:
        """With its standard error, and how much of it may come from the arms' different times."""
        (a, a_variance, a_doubt), (b, b_variance, b_doubt) = (
            self.moments(first),
            self.moments(second),
        )
        return b - a, np.sqrt(a_variance + b_variance), np.abs(b_doubt - a_doubt)

    def __call__(self, first: Indices, second: Indices) -> Array:
        """About as normal deviates, or else the times with fewest subjects would be the largest."""
        difference, error, doubt = self.difference(first, second)
        t = np.fmax((np.abs(difference) - doubt) / error, 0)
        strengths: Array = np.sqrt(self.freedom * np.log1p(t**2 / self.freedom))
        return strengths

    def as_t(self, strength: float) -> Array:
        t: Array = np.sqrt(self.freedom * np.expm1(strength**2 / self.freedom))
        return t


def curve_sentence(finding: Finding, first: str, second: str) -> str:
    curve = in_group(finding.variable, finding.group)
    sure = certainty(finding.p_value)
    if finding.p_value > LEVEL:
        return f"{curve} was not shown to differ between {second} and {first} ({sure})."
    when = f"at time {finding.time:.4g}"
    if finding.earliest < finding.latest:
        when = f"between times {finding.earliest:.4g} and {finding.latest:.4g}, and most {when}"
    amount = f"{abs(finding.effect):.3g} {'higher' if finding.effect > 0 else 'lower'}"
    return f"{curve} differed {when}, where it was {amount} in {second} than in {first} ({sure})."


def finding_of(cells: pd.DataFrame, first: str, second: str) -> Finding:
    """Of an indicator's or a group's cells, which come strongest first."""
    best = cells.iloc[0]
    times = cells["time"][(cells["indicator"] == best["indicator"]) & (cells["p_value"] <= LEVEL)]
    finding = Finding("curves", *best[["indicator", "effect", "p_value", "low", "high"]])
    finding.comparison, finding.group = f"{second} - {first}", best["group"] or None
    finding.time, finding.earliest, finding.latest = best["time"], times.min(), times.max()
    finding.subjects = best["subjects"]
    finding.sentence = curve_sentence(finding, first, second)
    return finding


def compare_curves(
    curves: pd.DataFrame, arms: dict[str, list[int]], names: list[str], comparisons: int
) -> list[Finding]:
    """A finding for each indicator, or with groups for each group. None if no time is shared."""
    first, second = arms.values()
    table = tabulate(curves[curves["subject"].isin(first + second)], first + second, names)
    contrast = Contrast(table, min(FEWEST_SUBJECTS, len(first), len(second)))
    a, b = np.arange(len(first)), len(first) + np.arange(len(second))
    null = null_of_largest([a, b], contrast, "independent", len(table.cells))
    difference, error, doubt = (
        row[0] * contrast.unit for row in contrast.difference(a[None], b[None])
    )
    strength = contrast(a[None], b[None])[0]
    reach = (
        contrast.as_t(float(np.quantile(null, 1 - LEVEL / comparisons, method="higher"))) * error
        + doubt
    )
    cells = table.cells.assign(
        effect=difference,
        low=difference - reach,
        high=difference + reach,
        strength=strength,
        p_value=p_values(strength, null, comparisons),
        subjects=contrast.known.sum(axis=0).astype(int),
    ).dropna()
    strongest_first = cells.sort_values("strength", ascending=False, kind="stable")
    rows = strongest_first.groupby(
        "group" if (cells["group"] != UNGROUPED).any() else "indicator", sort=False
    )
    return [finding_of(own, *arms) for _, own in rows]
