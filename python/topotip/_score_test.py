"""Whether a score goes with when the subjects tipped, or with how much they changed.

Each is a rank correlation. The largest, over both measures and all groups, is compared with that
under permutations of the scores.
"""

from typing import Any, cast

import numpy as np
import pandas as pd
from scipy import stats

from topotip._findings import LEVEL, Finding, certainty, in_group, null_of_largest, p_values
from topotip._types import Array

FEWEST_SUBJECTS = 4
TIPPING, CHANGE = "tipping time", "size of the change"


def lateness(outcomes: pd.DataFrame) -> Array:
    """Gehan's scores: how many subjects surely tipped before each, less how many surely did after.
    Without censoring they are the ranks, doubled and centred."""
    times, tipped = outcomes["time"].to_numpy(), outcomes["tipped"].to_numpy(bool)
    is_after = (times[:, None] > times) | ((times[:, None] == times) & ~tipped[:, None])
    surely_after = is_after & tipped
    scores: Array = (surely_after.sum(axis=1) - surely_after.sum(axis=0)).astype(float)
    return scores


def ranked_measures(outcomes: pd.DataFrame) -> pd.DataFrame:
    """A row per subject, and a column per group and measure."""
    columns = {}
    for group, own in outcomes.set_index("subject").groupby("group", sort=False):
        columns[group, TIPPING] = pd.Series(lateness(own), own.index)
        columns[group, CHANGE] = own["change"].rank()
    return pd.DataFrame(columns)


def correlation(x: "pd.Series[float]", y: "pd.Series[float]") -> float:
    """Over the subjects that have both. NaN where either is the same in all."""
    both = x.notna() & y.notna()
    x, y = x[both], y[both]
    return float(stats.pearsonr(x, y).statistic) if x.nunique() > 1 and y.nunique() > 1 else np.nan


def interval_of(rho: float, count: int) -> Array:
    """On Fisher's scale, with the variance of Bonett and Wright (2000)."""
    reach = stats.norm.ppf(1 - LEVEL / 2) * np.sqrt((1 + rho**2 / 2) / max(count - 3, 1e-9))
    interval: Array = np.tanh(
        np.arctanh(np.clip(rho, -1 + 1e-12, 1 - 1e-12)) + np.array([-reach, reach])
    )
    return interval


def within_arms(x: "pd.Series[float]", y: "pd.Series[float]", arms: "pd.Series[Any]") -> float:
    """Arms that differ in both would make a correlation that no two subjects of one arm show."""
    x, y = (own - own.groupby(arms).transform("mean") for own in (x, y))
    return correlation(x.round(9), y.round(9))


def score_sentence(finding: Finding) -> str:
    measure = in_group(f"The {finding.comparison}", finding.group)
    if np.isnan(finding.effect):
        return f"{measure} or {finding.variable} does not vary, so they cannot be related."
    verdict = "rose" if finding.effect > 0 else "fell"
    verdict = verdict if finding.p_value <= LEVEL else "was not shown to go"
    sentence = f"{measure} {verdict} with {finding.variable} "
    sentence += f"(rho = {finding.effect:.2f}, {certainty(finding.p_value)})."
    if np.isnan(finding.within_arms) or finding.p_value > LEVEL:
        return sentence
    is_of_arms = finding.within_arms / finding.effect < 0.5
    cause = ", so the arms' difference accounts for most of it" if is_of_arms else ""
    return f"{sentence} Within arms, rho = {finding.within_arms:.2f}{cause}."


def relate_score(
    outcomes: pd.DataFrame, score: "pd.Series[float]", arms: "pd.Series[Any] | None", scores: int
) -> list[Finding]:
    """`score` and `arms` are by subject, and `scores` is how many are tested in all."""
    measures = ranked_measures(outcomes[outcomes["subject"].isin(score.dropna().index)])
    ranks = score[measures.index].rank()
    centred = (measures - measures.mean()).fillna(0).to_numpy()
    norms = np.linalg.norm(centred, axis=0)
    units = centred / np.where(norms > 0, norms, 1)
    own = np.asarray(ranks - ranks.mean(), np.float64)

    def strengths(permuted: Array) -> Array:
        products: Array = permuted @ units
        return np.abs(products)

    null = null_of_largest([own], strengths, "pairings", units.shape[1] + len(own))
    findings = []
    for column, p_value in zip(measures, p_values(strengths(own), null, scores), strict=True):
        group, measure = cast(tuple[str, str], column)
        rho, count = correlation(measures[column], ranks), int(measures[column].count())
        low, high = interval_of(rho, count)
        finding = Finding(
            "score",
            str(score.name),
            rho,
            p_value,
            low,
            high,
            measure,
            group or None,
            subjects=count,
        )
        if arms is not None:
            finding.within_arms = within_arms(measures[column], ranks, arms[ranks.index])
        finding.sentence = score_sentence(finding)
        findings.append(finding)
    return sorted(
        findings, key=lambda finding: (finding.p_value, -abs(np.nan_to_num(finding.effect)))
    )
