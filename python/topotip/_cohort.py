"""Many subjects' results, compared between arms and with scores.

SciPy and matplotlib take a second to load, so the modules that use them are imported when needed.
"""

from collections.abc import Iterable
from dataclasses import asdict, fields
from itertools import combinations
from math import comb
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import numpy as np
import pandas as pd

from topotip._escapes import as_shown
from topotip._library import warn
from topotip._result import summary_html
from topotip._roster import FOLDER, VARYING
from topotip._subjects import (
    UNGROUPED,
    as_arms,
    as_scores,
    find_column,
    list_subjects,
    overall_outcomes,
    read_records,
)
from topotip._types import Array, PathLike, TableLike
from topotip.errors import InputError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from topotip._cohort_plot import CohortPicture
    from topotip._findings import Finding

FEWEST_IN_AN_ARM = 2
MOST_SENTENCES = 3  # of each question, in the summary


class Cohort:
    """What `cohort` found. docs/cohorts.md describes the columns and the tests.

    Attributes:
        subjects: A row per subject: `tipped`, `time`, `change`, and the manifest's columns.
        tests: A row per question, with its `effect`, its `p_value` and a `sentence`.
        remarks: What was left out, or limits the tests.
    """

    def __init__(
        self, folder: PathLike, by: str | None, scores: Iterable[str], manifest: Any
    ) -> None:
        listed = list_subjects(folder, manifest)
        self._folder = Path(folder).absolute()
        self._by = None if by is None else find_column(listed, by)
        names = dict.fromkeys(find_column(listed, score) for score in scores)
        self._scores = {name: as_scores(listed, name).rename(name) for name in names}
        self._records = read_records(listed)
        self._outcomes = overall_outcomes(self._records.outcomes)
        self.remarks: list[str] = []
        for name in {self._by, *names}.intersection(listed.attrs[VARYING]):
            self._remark(f"A subject's rows differ in {name}, and its first was taken.", warns=True)
        self._arms = self._find_arms(listed)
        self.subjects = self._describe(listed)
        self.tests = self._test()

    def _remark(self, remark: str, *, warns: bool = False) -> None:
        if remark not in self.remarks:
            self.remarks.append(remark)
            if warns:
                warn(remark)

    def _find_arms(self, listed: pd.DataFrame) -> dict[str, list[int]]:
        """The subjects that have results, by arm in the manifest's order."""
        if self._by is None:
            return {}
        labels = as_arms(listed[self._by], self._by)[self._outcomes.index]
        arms = {arm: list(labels.index[labels == arm]) for arm in labels.dropna().unique()}
        sizes = {arm: len(members) for arm, members in arms.items()}
        if len(arms) < 2 or min(sizes.values()) < FEWEST_IN_AN_ARM:
            raise InputError(
                f"comparing takes two arms or more, each of {FEWEST_IN_AN_ARM} subjects or more, "
                f"but the column {self._by!r} gives {sizes}"
            )
        if labels.isna().any():
            self._remark(
                f"{self._by} is missing for {labels.isna().sum()} of the subjects.", warns=True
            )
        return arms

    def _describe(self, listed: pd.DataFrame) -> pd.DataFrame:
        found = self._outcomes.astype(
            {"tipped": "boolean" if listed[FOLDER].isna().any() else bool}
        )
        if (found["group"] == UNGROUPED).all():
            found = found.drop(columns="group")
        else:
            found["group"] = found["group"].where(self._outcomes["tipped"])
        known = listed.drop(columns=[FOLDER, "subject", "error"]).assign(**self._scores)
        known = known.rename(columns=lambda name: f"{name}_of_subject" if name in found else name)
        return listed[["subject"]].join(found).join(known).join(listed[["error"]])

    def _compare(self, pair: dict[str, list[int]], comparisons: int) -> list["Finding"]:
        from topotip._curve_test import compare_curves, counts_differ, indicators_in
        from topotip._findings import LEVEL
        from topotip._tipping_test import compare_tipping

        (first, a), (second, b) = pair.items()
        curves = self._records.curves
        ignoring_count = counts_differ(curves, [a, b])
        if ignoring_count:
            self._remark(
                f"{first} and {second} differ in their numbers of points, so the curves that move "
                "with that number were not compared."
            )
        if comparisons * (2 if len(a) == len(b) else 1) / comb(len(a) + len(b), len(a)) > LEVEL:
            self._remark(f"{first} and {second} have too few subjects for any p to reach {LEVEL}.")
        outcomes = {arm: self._outcomes.loc[members] for arm, members in pair.items()}
        in_curves = compare_curves(curves, pair, indicators_in(curves, ignoring_count), comparisons)
        if not in_curves:
            self._remark(
                f"{first} and {second} were not followed at the same times, so their curves were "
                "not compared. Count the times from something that they share.",
                warns=True,
            )
        seen = {place: np.unique(times) for place, times in curves.groupby("subject")["time"]}
        return [
            compare_tipping(outcomes, cast(dict[int, Array], seen), str(self._by), comparisons),
            *in_curves,
        ]

    def _relate(self, score: "pd.Series[float]") -> list["Finding"]:
        from topotip._score_test import FEWEST_SUBJECTS, relate_score

        score = score[self._outcomes.index]
        if score.count() < FEWEST_SUBJECTS:
            raise InputError(
                f"{score.count()} subjects have a {score.name}, but a test needs {FEWEST_SUBJECTS}"
            )
        if score.isna().any():
            self._remark(f"{score.name} is missing for {score.isna().sum()} of the subjects.")
        arm_of = {place: arm for arm, members in self._arms.items() for place in members}
        arms = pd.Series(arm_of, dtype=object).reindex(score.index) if arm_of else None
        return relate_score(self._records.outcomes, score, arms, len(self._scores))

    def _test(self) -> pd.DataFrame:
        from topotip._findings import Finding

        pairs = [dict(pair) for pair in combinations(self._arms.items(), 2)]
        findings = [finding for pair in pairs for finding in self._compare(pair, len(pairs))]
        findings += [finding for score in self._scores.values() for finding in self._relate(score)]
        order = ["tipping time", "curves", "score"]
        findings.sort(key=lambda finding: (order.index(finding.test), finding.p_value))
        return pd.DataFrame(
            map(asdict, findings), columns=[field.name for field in fields(Finding)]
        )

    def _summary(self) -> list[str]:
        """A head, and then of each question the clearest findings, or else the nearest to one."""
        from topotip._findings import LEVEL

        tipped = self._outcomes["tipped"]
        lines = [f"topotip: {tipped.sum()} of {len(tipped)} subjects tipped."]
        for test, rows in self.tests.groupby("test", sort=False):
            found = list(rows["sentence"][rows["p_value"] <= LEVEL])
            if test == "curves" and not found:
                lines.append(
                    f"No curve was shown to differ (least p = {rows['p_value'].min():.2g})."
                )
            else:
                lines += found[:MOST_SENTENCES] or [rows["sentence"].iloc[0]]
            if len(found) > MOST_SENTENCES:
                lines[-1] += f" The table of tests has {len(found) - MOST_SENTENCES} more."
        failed = len(self.subjects) - len(tipped)
        lines += [f"The tests leave out {failed} more, which have no results."] if failed else []
        return [as_shown(line) for line in lines + self.remarks]

    def _picture(self) -> "CohortPicture":
        from topotip._cohort_plot import CohortPicture

        return CohortPicture(self._records, self._outcomes, self._arms, self._scores, self.tests)

    def plot(self, indicators: Iterable[str] | str | None = None) -> "Figure":
        """The share that has not tipped, curves by arm, and each score's clearest relation.

        By default the curves are those that differ most. A bar marks the times at which they do.
        """
        import matplotlib.pyplot as plt

        names = [indicators] if isinstance(indicators, str) else list(indicators or [])
        return self._picture().draw(plt.figure(), names)

    @property
    def report(self) -> Path:
        """The page, to open in a browser: cohort.html in the folder, written for this study."""
        from topotip._cohort_page import write_page

        return write_page(self._folder, self._summary(), self._picture(), self.subjects, self.tests)

    def __repr__(self) -> str:
        return "\n  ".join(self._summary())

    def _repr_html_(self) -> str:
        return summary_html(self._summary())


def cohort(
    folder: PathLike,
    by: str | None = None,
    scores: Iterable[str] | str = (),
    *,
    manifest: TableLike | PathLike | None = None,
) -> Cohort:
    """When each subject tipped, whether the arms differ, and whether that goes with a score.

    Subjects are the unit of every test. It writes the report, cohort.html, in the folder.

    Args:
        folder: The `output` of `run_many`.
        by: The manifest's column that names each subject's arm.
        scores: Its columns of numbers to relate to the tipping time and the size of the change.
        manifest: A table or its file, with a column `subject`, where the scores came later or only
            some subjects are wanted. By default, that of the last `run_many`.
    """
    study = Cohort(folder, by, [scores] if isinstance(scores, str) else scores, manifest)
    _ = study.report
    return study
