"""Whether two arms differ in when their subjects tip.

The effect is the difference in restricted mean time (Royston and Parmar, 2013): the area between
the arms' Kaplan-Meier curves. Unlike a hazard ratio it is finite when the arms do not overlap.
"""

import warnings

import numpy as np
import pandas as pd
from scipy import stats

from topotip._findings import LEVEL, Finding, certainty, null_of_largest, p_values
from topotip._types import Array


def untipped_share(arm: pd.DataFrame) -> tuple[Array, Array]:
    """Kaplan and Meier's curve: the times, and the share that has not tipped from each on."""
    times = stats.CensoredData.right_censored(
        arm["time"].to_numpy(float), ~arm["tipped"].to_numpy(bool)
    )
    curve = stats.ecdf(times).sf
    return curve.quantiles, curve.probabilities


def restricted_mean(arm: pd.DataFrame, horizon: float) -> float:
    """The mean time of tipping, where one that has not tipped by the horizon counts as that."""
    times, shares = untipped_share(arm)
    return horizon - float(np.diff(shares, prepend=1) @ np.minimum(times - horizon, 0))


def pseudo_values(arm: pd.DataFrame, horizon: float) -> Array:
    """A time for each subject, by the jackknife (Andersen, Hansen and Klein, 2004). It is the
    subject's own unless someone is censored before the horizon."""
    without = np.array([restricted_mean(arm.drop(index=place), horizon) for place in arm.index])
    values: Array = len(arm) * restricted_mean(arm, horizon) - (len(arm) - 1) * without
    return values


def common_horizon(arms: list[pd.DataFrame]) -> float:
    """As far as both curves are known. One that has fallen to 0 is known for ever."""
    ends = [arm["time"].max() for arm in arms]
    open_ends = [end for arm, end in zip(arms, ends, strict=True) if untipped_share(arm)[1][-1] > 0]
    return float(min(open_ends, default=max(ends)))


def compare_tipping(arms: dict[str, pd.DataFrame], by: str, comparisons: int) -> Finding:
    """Of two arms, whose subjects have `tipped` and `time`."""
    first, second = arms
    horizon = common_horizon(list(arms.values()))
    span = max(horizon - min(arm["time"].min() for arm in arms.values()), 0) or 1
    # In spans before the horizon, and rounded so that the jackknife's noise breaks no ties.
    a, b = (((pseudo_values(arm, horizon) - horizon) / span).round(9) for arm in arms.values())

    def welch(one: Array, other: Array) -> Array:
        variance = one.var(axis=1, ddof=1) / len(a) + other.var(axis=1, ddof=1) / len(b)
        t: Array = (other.mean(axis=1) - one.mean(axis=1)) / np.sqrt(variance + 1e-18)
        return np.abs(t)[:, None]

    null = null_of_largest([a, b], welch, "independent", len(a) + len(b))
    p_value = float(p_values(welch(a[None], b[None])[0], null, comparisons)[0])
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)  # where an arm's times are all the same
        interval = stats.ttest_ind(b, a, equal_var=False).confidence_interval(
            1 - LEVEL / comparisons
        )
    effect, low, high = (float(value * span) for value in (b.mean() - a.mean(), *interval))
    if np.isnan(low):
        low = high = effect
    counts = ", and ".join(
        f"{arm['tipped'].sum()} of {len(arm)} in {name}" for name, arm in arms.items()
    )
    verdict = f"{second} tipped {'later' if effect > 0 else 'earlier'} than {first}"
    if p_value > LEVEL:
        verdict = f"{second} and {first} were not shown to differ in when they tipped"
    sentence = (
        f"{verdict} ({certainty(p_value)}). Up to time {horizon:.4g}, the means differ by "
        f"{effect:.3g} (interval {low:.3g} to {high:.3g}). Tipped: {counts}."
    )
    if not any(arm["tipped"].any() for arm in arms.values()):
        sentence = f"No subject of {first} or {second} tipped."
    return Finding(
        "tipping time",
        by,
        effect,
        p_value,
        low,
        high,
        f"{second} - {first}",
        time=horizon,
        subjects=len(a) + len(b),
        sentence=sentence,
    )
