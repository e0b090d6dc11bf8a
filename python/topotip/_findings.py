"""What the tests of a cohort share: their row, and the permutation of subjects."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import nan
from typing import Any, Literal

import numpy as np
from scipy import stats

from topotip._types import Array

LEVEL = 0.05
PERMUTATIONS = 20_000  # or all, where there are no more; 8 and 8 subjects have 12,870
VALUES_AT_ONCE = 2_000_000


@dataclass
class Finding:
    """A row of `Cohort.tests`. docs/cohorts.md describes the columns."""

    test: str
    variable: str
    effect: float
    p_value: float
    low: float = nan
    high: float = nan
    comparison: str | None = None
    group: str | None = None
    time: float = nan
    earliest: float = nan
    latest: float = nan
    within_arms: float = nan
    subjects: int = 0
    sentence: str = ""


def certainty(p_value: float) -> str:
    return "p < 0.001" if p_value < 0.001 else f"p = {p_value:.2g}"


def null_of_largest(
    samples: Sequence[Any],
    statistics: Callable[..., Array],
    kind: Literal["independent", "pairings"],
    count: int,
) -> Array:
    """The largest of `count` statistics under each permutation of the subjects.

    `statistics` takes the samples with a leading axis of permutations, and gives a row for each.
    """

    def largest(*permuted: Any, axis: int) -> Array:
        batch = statistics(*(np.atleast_2d(sample) for sample in permuted))
        highest: Array = batch.max(axis=1).reshape(np.shape(permuted[0])[:-1])
        return highest

    result = stats.permutation_test(
        samples,
        largest,
        permutation_type=kind,
        vectorized=True,
        n_resamples=PERMUTATIONS,
        batch=max(VALUES_AT_ONCE // count, 1),
        alternative="greater",
        rng=0,
    )
    null: Array = np.sort(result.null_distribution)
    # A sample of the permutations lacks the subjects' own order, which is one of them.
    return null if len(null) < PERMUTATIONS else np.sort(np.append(null, result.statistic))


def p_values(observed: Array, null: Array, families: int) -> Array:
    """Westfall and Young's single step within a family, and Bonferroni's correction among them."""
    as_large = len(null) - np.searchsorted(null, observed * (1 - 1e-9))
    return np.minimum(families * as_large / len(null), 1)


def in_group(words: str, group: str | None) -> str:
    """A group that is only a number is called one."""
    if not group:
        return words
    return f"{words} in group {group}" if group.isdigit() else f"{words} in {group}"
