"""A cohort's subjects: what the manifest says of each, and what its run found."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from topotip._evidence import time_name
from topotip._library import warn
from topotip._manifest import (
    describe_subjects,
    is_missing,
    read_manifest,
    varying_columns,
    with_escapes,
    with_known_names,
    with_numbers,
)
from topotip._result import Result
from topotip._roster import FOLDER, VARYING, read_roster
from topotip._tables import as_data_frame
from topotip._types import PathLike, is_path
from topotip.errors import InputError, SettingError

SECONDS_PER_DAY = 86_400
PLAIN_P = 0.001  # an event this sure is not passed over for a later one that is surer
FRAMES_PER_END = 5  # a subject's final level is that of its last frames, one in so many
UNGROUPED = ""
EVENT_TIMES = ["time", "earliest", "latest"]


@dataclass
class Records:
    """Of the subjects that have results. `subject` is their place in the table of subjects."""

    outcomes: pd.DataFrame  # per subject and group: tipped, time, change and sentence
    curves: pd.DataFrame  # the observed frames
    time_name: str


def with_manifest(roster: pd.DataFrame, manifest: Any) -> pd.DataFrame:
    """Its subjects and its columns, in place of those that run_many had."""
    table = (
        read_manifest(manifest, ["subject"])
        if is_path(manifest)
        else as_data_frame(manifest, "manifest")
    )
    if table is None or "subject" not in (table := with_known_names(table)):
        raise InputError('manifest must be a table or its file, with a column "subject"')
    table = with_escapes(table)
    described = describe_subjects(table).reset_index(drop=True)
    known = roster.set_index(roster["subject"].astype(str)).drop(columns="subject")
    names = described["subject"].astype(str)
    if described["subject"].dtype.kind in "iu":  # pandas reads 007 as 7
        unpadded = known.index.str.replace(r"^0+(?=\d)", "", regex=True)
        known.index = unpadded if unpadded.is_unique else known.index
    found = known.reindex(names).reset_index(drop=True)
    found["error"] = found["error"].where(
        found[FOLDER].notna() | found["error"].notna(), "it has no results"
    )
    subjects = described.join(found.drop(columns=[name for name in described if name in found]))
    subjects.attrs[VARYING] = [name for name in roster.attrs[VARYING] if name not in described]
    subjects.attrs[VARYING] += varying_columns(table)
    return subjects


def list_subjects(folder: PathLike, manifest: Any) -> pd.DataFrame:
    roster = read_roster(Path(folder), only_listed=manifest is None)
    subjects = roster if manifest is None else with_manifest(roster, manifest)
    lacking = subjects[subjects[FOLDER].isna()]
    if len(lacking) == len(subjects):
        raise InputError(f"none of the manifest's subjects has results in {folder}")
    if len(lacking):
        first = lacking.iloc[0]
        warn(
            f"The tests leave out {len(lacking)} of the subjects, which have no results. "
            f"One is {first['subject']}: {first['error']}"
        )
    return subjects


def find_column(subjects: pd.DataFrame, name: str) -> str:
    """In any letter case."""
    names = [str(own) for own in subjects if own not in (FOLDER, "error")]
    alike = [own for own in names if own.strip().lower() == str(name).strip().lower()]
    if name in names or len(alike) == 1:
        return name if name in names else alike[0]
    raise SettingError(
        f"the subjects have no column {name!r}, only {names}; "
        "give it in the manifest of run_many and let that finish, or give manifest="
    )


def as_arms(cells: "pd.Series[Any]", name: str) -> "pd.Series[Any]":
    """Labels that differ only in case or spaces are one, as first spelt. "None" may be one."""
    spellings: dict[str, str] = {}

    def label(cell: Any) -> str | None:
        text = f"{cell:g}" if isinstance(cell, float) else " ".join(str(cell).split())
        if (is_missing(cell) and text.lower() != "none") or cell is None:
            return None
        is_a_word = isinstance(cell, str) and not text.isdigit()
        return spellings.setdefault(text.lower(), text if is_a_word else f"{name} {text}")

    return pd.Series([label(cell) for cell in cells], cells.index, object)


def as_scores(subjects: pd.DataFrame, name: str) -> "pd.Series[float]":
    cells = subjects[name]
    if cells.dtype.kind not in "biuf":
        cells = with_numbers(
            pd.Series(
                ["" if is_missing(cell) else str(cell).strip() for cell in cells],
                cells.index,
                object,
            )
        )
    if cells.dtype.kind in "biuf" or all(map(is_missing, cells)):
        return pd.to_numeric(cells, errors="coerce").astype(float)
    odd = (
        (subject, cell)
        for subject, cell in zip(subjects["subject"], cells, strict=True)
        if not is_missing(cell) and with_numbers(pd.Series([cell])).dtype.kind not in "if"
    )
    for subject, cell in odd:
        raise InputError(
            f"subject {subject} has the {name} {cell!r}, which is not plainly a number"
        )
    raise InputError(f"{name} has both decimal commas and points; write its numbers in one way")


def tipping_event(events: pd.DataFrame) -> "pd.Series[Any] | None":
    """The first step or topological event, of those that are plain or else the surest."""
    tipping = events[(events["course"] == "step") | (events["kind"] == "topological")]
    plain = tipping[tipping["p_value"] <= max(PLAIN_P, tipping["p_value"].min())]
    return plain.sort_values("time").iloc[0] if len(plain) else None


def outcome_of(curves: pd.DataFrame, events: pd.DataFrame) -> dict[str, Any]:
    """One that did not tip has the time at which it was last seen."""
    geom = curves["geom"].to_numpy()
    change = np.median(geom[-max(len(geom) // FRAMES_PER_END, 1) :]) - geom[0]
    event = tipping_event(events)
    if event is None:
        drift = events["sentence"].iloc[0] if len(events) else None
        event = pd.Series({"time": curves["time"].iloc[-1], "sentence": drift})
    dates = {name: event.get(name, np.nan) for name in EVENT_TIMES}
    return {"tipped": "kind" in event} | dates | {"change": change, "sentence": event["sentence"]}


def days_of(curves: pd.DataFrame) -> "pd.Series[float] | None":
    """Of each frame since the first, where the times are dates or numbers such as 20240131."""
    times = curves["time"]
    if "date" in curves:
        return times.sub(times.min()).div(SECONDS_PER_DAY)
    if not (times.between(19000101, 21001231) & (times % 1 == 0)).all():
        return None
    dates = pd.to_datetime(times.astype(int).astype(str), format="%Y%m%d", errors="coerce")
    return None if dates.isna().any() else (dates - dates.min()).dt.days.astype(float)


def tables_of(result: Result) -> tuple[pd.DataFrame, pd.DataFrame, bool]:
    """Its observed curves and its events, with a group; and whether their times became days."""
    curves, events = result.curves[result.curves["observed"] == 1], result.events
    if "group" not in curves:
        curves, events = curves.assign(group=UNGROUPED), events.assign(group=UNGROUPED)
    days = days_of(curves)
    if days is None:
        return curves, events, False
    known = np.sort(curves["time"]), np.sort(days)
    events = events.assign(
        **{name: np.interp(events[name].astype(float), *known) for name in EVENT_TIMES}
    )
    return curves.assign(time=days), events, True


def read_records(subjects: pd.DataFrame) -> Records:
    outcomes, tables, names = [], [], {}
    folders = subjects[FOLDER].dropna()
    for place, folder in zip(folders.index, folders, strict=True):
        result = Result(folder)
        curves, events, in_days = tables_of(result)
        tables.append(curves.assign(subject=place))
        names[in_days] = time_name(result.record)
        for group, own in curves.groupby("group", sort=False):
            outcomes.append(
                {"subject": place, "group": group}
                | outcome_of(own, events[events["group"] == group])
            )
    if len(names) > 1:
        raise InputError(
            "some subjects' times are dates and others' are numbers, so they cannot be compared"
        )
    name = "days since the first frame" if True in names else names[False]
    return Records(pd.DataFrame(outcomes), pd.concat(tables, join="inner", ignore_index=True), name)


def overall_outcomes(outcomes: pd.DataFrame) -> pd.DataFrame:
    """By subject: its first group to tip, or else the last seen; and the largest change."""
    order = outcomes.assign(key=outcomes["time"].where(outcomes["tipped"], -outcomes["time"]))
    first = order.sort_values(
        ["tipped", "key"], ascending=[False, True], kind="stable"
    ).drop_duplicates("subject")
    overall = first.drop(columns="key").set_index("subject").sort_index()
    return overall.assign(change=outcomes.groupby("subject")["change"].max())
