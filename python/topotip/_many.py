"""Many subjects, each analysed as its own series."""

import hashlib
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote

import pandas as pd

from topotip._escapes import as_shown
from topotip._executors import outcomes
from topotip._fmri import fmri
from topotip._inputs import list_frames
from topotip._library import warn
from topotip._manifest import Listing, escaped, list_manifest, read_manifest
from topotip._roster import write_roster
from topotip._series import run
from topotip._tables import as_data_frame
from topotip._types import Options, is_path
from topotip.errors import InputError, SettingError

TableName = Literal["curves", "events", "regions"]
LONGEST_FOLDER_NAME = 255  # in bytes, on the usual file systems


def list_subjects(subjects: Any) -> Listing:
    if is_path(subjects):
        return list_manifest(read_manifest(subjects), Path(subjects).absolute().parent)
    if isinstance(subjects, pd.Series):
        subjects = subjects.to_dict()
    if not isinstance(subjects, Mapping):
        if (manifest := as_data_frame(subjects, "subjects")) is not None:
            return list_manifest(manifest, Path.cwd())
        inputs = list_frames(subjects, "subjects")
        names: list[Any] = [Path(x).stem if is_path(x) else n for n, x in enumerate(inputs)]
        if len(set(names)) < len(names):
            names = [str(x) if is_path(x) else n for n, x in enumerate(inputs)]
        subjects = dict(zip(names, inputs, strict=True))
    named = {escaped(name): anchored(frames) for name, frames in subjects.items()}
    return named, pd.DataFrame({"subject": list(named)}), []


def anchored(value: Any) -> Any:
    """A worker may have another working directory."""
    if isinstance(value, list | tuple) and all(map(is_path, value)):
        return [Path(path).absolute() for path in value]
    return Path(value).absolute() if is_path(value) else value


def folder_name(subject: object) -> str:
    """Percent-encoded. Where that is too long its letters stay as they are, and where even that is,
    a hash stands for its end."""
    text = str(subject).encode(errors="backslashreplace").decode()
    parts = [quote(character, safe=" ") for character in text]
    if text.startswith("."):
        parts[0] = "%2E"
    name = "".join(parts) or "%"
    if len(name) > LONGEST_FOLDER_NAME:
        name = "".join(
            own if own.isalnum() else part for own, part in zip(text, parts, strict=True)
        )
    if len(name.encode()) > LONGEST_FOLDER_NAME:
        ending = f"%-{hashlib.sha256(text.encode()).hexdigest()[:16]}"
        name = name.encode()[: LONGEST_FOLDER_NAME - len(ending)].decode(errors="ignore") + ending
    return name


def run_subject(frames: Any, times: Any, table: TableName, options: Options) -> pd.DataFrame:
    """On a worker."""
    if "atlas" in options:
        result = fmri(frames, options, progress=False)
    else:
        result = run(frames, times, options, progress=False)
    rows: pd.DataFrame = getattr(result, table)
    return rows


def subject_options(options: Options, name: object) -> Options:
    if "output" not in options:
        return options
    return options | {"output": Path(options["output"], folder_name(name)).absolute()}


def run_many(
    subjects: Any,
    times: Any,
    table: TableName,
    options: Options,
    executor: Any,
    progress: bool | None,
) -> pd.DataFrame:
    if table not in ("curves", "events", "regions"):
        raise SettingError(f'table is "{table}", but must be curves, events or regions')
    inputs, described, varying = list_subjects(subjects)
    folders = Counter(folder_name(name).lower() for name in inputs)
    if not inputs or max(folders.values()) > 1:
        raise InputError("a cohort needs subjects, with names that differ by more than letter case")
    options = ({} if executor is None else {"threads": 1}) | options
    options |= {
        name: anchored(options[name]) for name in ("atlas", "names", "transform") if name in options
    }
    tasks = [
        (frames, times, table, subject_options(options, name)) for name, frames in inputs.items()
    ]
    found = dict(outcomes(run_subject, tasks, executor, progress))
    tables = []
    errors: list[str | None] = []
    for number, name in enumerate(inputs):
        outcome = found[number]
        if isinstance(outcome, pd.DataFrame):
            tables += [outcome.assign(subject=[name] * len(outcome))]
            errors.append(None)
        else:
            errors.append(as_shown(str(outcome)) or type(outcome).__name__)
            warn(f"subject {name} failed: {errors[-1]}")
    described = described.assign(error=pd.Series(errors, described.index, object))
    if "output" in options:
        write_roster(Path(options["output"]), described, list(map(folder_name, inputs)), varying)
    if not tables:
        return described
    rows = pd.concat([rows for rows in tables if len(rows)] or tables, ignore_index=True)
    rows = rows.astype({"subject": described["subject"].dtype})
    return described.merge(rows, on="subject", how="left", suffixes=("_of_subject", ""))
