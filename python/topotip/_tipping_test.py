"""Whether two arms differ in when their subjects tip.

The effect is the difference in restricted mean time (Royston and Parmar, 2013): the area between
the arms' Kaplan-Meier curves. Unlike a hazard ratio it is finite when the arms do not overlap.
"""

import warnings

import numpy as np
import pandas as pd
from scipy import stats

from topotip._findings import LEVEL, Finding, certainty, null_of_largest, p_values
from topotip._types import Array, Indices

TRIAL_TIMES = 97  # a prime, so that they fall in step with no schedule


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


def dating_errors(outcomes: pd.DataFrame, seen: dict[int, Array]) -> Array:
    """A row per subject: how much too late it would be dated, had it tipped at each of some times.
    Those span the gaps in which subjects did tip. A change is dated half-way between two frames."""
    ends = [outcomes[name].dropna() for name in ("earliest", "latest")]
    if ends[0].empty:
        return np.zeros((len(outcomes), 1))
    first, last = ends[0].min(), ends[1].max()
    times = first + (last - first) * (np.arange(TRIAL_TIMES) + 0.5) / TRIAL_TIMES
    errors = np.zeros((len(outcomes), TRIAL_TIMES))
    for row, subject in zip(errors, outcomes.index, strict=True):
        frames = seen[subject]
        after = np.searchsorted(frames, times)
        within = (after > 0) & (after < len(frames))
        row[within] = (frames[after[within] - 1] + frames[after[within]]) / 2 - times[within]
    return errors


class Contrast:
    """The difference in tipping time of two sets of subjects, for many such pairs of sets."""

    def __init__(self, values: Array, errors: Array) -> None:
        self.values, self.errors = values, errors

    def doubt(self, first: Indices, second: Indices) -> Array:
        """The most that the sets' times of observation alone could make of it."""
        bias = self.errors[second].mean(axis=1) - self.errors[first].mean(axis=1)
        doubt: Array = np.abs(bias).max(axis=1)
        return doubt

    def __call__(self, first: Indices, second: Indices) -> Array:
        """Welch's t of what is left, in one column."""
        a, b = self.values[first], self.values[second]
        variance = a.var(axis=1, ddof=1) / a.shape[1] + b.var(axis=1, ddof=1) / b.shape[1]
        left = np.abs(b.mean(axis=1) - a.mean(axis=1)) - self.doubt(first, second)
        t: Array = np.maximum(left, 0) / np.sqrt(variance + 1e-18)
        return t[:, None]


def half_interval(a: Array, b: Array, comparisons: int) -> float:
    """Welch's, or 0 where each arm's times are all the same."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)
        result = stats.ttest_ind(b, a, equal_var=False)
        low, high = result.confidence_interval(1 - LEVEL / comparisons)
    return float(np.nan_to_num((high - low) / 2))


def tipping_sentence(finding: Finding, arms: dict[str, pd.DataFrame]) -> str:
    first, second = arms
    tipped = {name: int(arm["tipped"].sum()) for name, arm in arms.items()}
    if not any(tipped.values()):
        return f"No subject of {first} or {second} tipped."
    early, late = (first, second) if finding.effect > 0 else (second, first)
    verdict = f"{late} tipped later than {early}" + ("" if tipped[late] else ", if at all")
    if finding.p_value > LEVEL:
        verdict = f"{second} and {first} were not shown to differ in when they tipped"
    low, high = sorted(np.array([finding.low, finding.high]) * (1 if late == second else -1))
    counts = ", and ".join(f"{tipped[name]} of {len(arm)} in {name}" for name, arm in arms.items())
    return (
        f"{verdict} ({certainty(finding.p_value)}). Up to time {finding.time:.4g}, the mean time "
        f"to tip was {abs(finding.effect):.3g} longer in {late} (interval {low:.3g} to "
        f"{high:.3g}). Tipped: {counts}."
    )


def compare_tipping(
    arms: dict[str, pd.DataFrame], seen: dict[int, Array], by: str, comparisons: int
) -> Finding:
    """Of two arms' outcomes. `seen` has the times of each subject's frames."""
    (first, one), (second, other) = arms.items()
    both = pd.concat([one, other])
    horizon = common_horizon([one, other])
    span = max(horizon - both["time"].min(), 0) or 1
    # In spans before the horizon, and rounded so that the jackknife's noise breaks no ties.
    a, b = (((pseudo_values(arm, horizon) - horizon) / span).round(9) for arm in (one, other))
    errors = dating_errors(both, seen)
    contrast = Contrast(np.concatenate([a, b]), errors / span)
    places = np.arange(len(a))[None], len(a) + np.arange(len(b))[None]
    null = null_of_largest([places[0][0], places[1][0]], contrast, "independent", errors.size)
    p_value = float(p_values(contrast(*places)[0], null, comparisons)[0])
    effect = float(span * (b.mean() - a.mean()))
    # Subjects that tip between the same two frames seem to agree better than they need to.
    reach = max(span * half_interval(a, b, comparisons), np.abs(errors).mean())
    reach += span * contrast.doubt(*places)[0]
    finding = Finding("tipping time", by, effect, p_value, effect - reach, effect + reach)
    finding.comparison, finding.time, finding.subjects = f"{second} - {first}", horizon, len(both)
    finding.sentence = tipping_sentence(finding, arms)
    return finding
