"""Many subjects, each analysed as its own series."""

import csv
import hashlib
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote

import pandas as pd

from topotip._escapes import as_shown, as_stored
from topotip._executors import outcomes
from topotip._fmri import fmri
from topotip._inputs import list_frames
from topotip._library import warn
from topotip._series import run
from topotip._tables import as_data_frame
from topotip._types import Options, PathLike, is_path
from topotip.errors import InputError, SettingError

TableName = Literal["curves", "events", "regions"]
PATH_NAMES = ["path", "file"]
LONGEST_FOLDER_NAME = 255  # in bytes, on the usual file systems


def read_manifest(path: PathLike) -> pd.DataFrame:
    """The header is the first row with a column of paths."""
    try:
        with open(path, encoding="utf-8-sig", errors="surrogateescape") as file:
            lines = file.readlines()
    except OSError as cause:
        raise InputError(f"the manifest {path} cannot be read: {cause}") from cause
    if any("\0" in line for line in lines):
        raise InputError(f'the manifest {path} is binary or UTF-16; save it as "CSV UTF-8"')
    for number, line in enumerate(lines):
        for separator in ",;\t|":
            header = [cell.strip() for cell in next(csv.reader([line], delimiter=separator), [])]
            if set(PATH_NAMES).intersection(map(str.lower, header)):
                rows = csv.reader(lines[number + 1 :], delimiter=separator, skipinitialspace=True)
                cells = [[cell.strip() for cell in row] for row in rows if "".join(row).strip()]
                if any(any(row[len(header) :]) for row in cells):
                    raise InputError(f"{path} has a row with more cells than its header")
                names = [as_stored(name) for name in header]
                named = [dict(zip(names, row, strict=False)) for row in cells]
                return pd.DataFrame(named, columns=names, dtype=object)
    raise InputError(f'{path} has no column "path", which a manifest needs')


def escaped(value: Any) -> Any:
    """As in the results. pandas cannot group or merge by text that is not UTF-8."""
    return as_stored(value) if isinstance(value, str) else value


def list_manifest(manifest: pd.DataFrame, base: Path) -> tuple[dict[Any, Any], pd.DataFrame]:
    """Each subject's files, and what else its first row says of it."""
    roles = {"subject": "subject"} | dict.fromkeys(PATH_NAMES, "path")
    rows = manifest.rename(columns=lambda name: roles.get(str(name).lower(), name))
    if list(rows.columns).count("path") != 1:
        raise InputError('a manifest needs one column "path"')
    paths = rows["path"].tolist()
    for name, column in rows.items():
        if column.dtype == object:
            rows[name] = pd.Series([escaped(cell) for cell in column], rows.index)
    if "subject" not in rows:
        rows["subject"] = rows["path"]
    if rows[["subject", "path"]].replace("", None).isna().any(axis=None):
        raise InputError("a row of the manifest lacks its subject or its path")
    files: dict[Any, list[Path]] = {}
    for subject, path in zip(rows["subject"], paths, strict=True):
        files.setdefault(subject, []).append(base / str(path))
    return files, rows.drop(columns=["path", ""], errors="ignore").drop_duplicates("subject")


def list_subjects(subjects: Any) -> tuple[dict[Any, Any], pd.DataFrame]:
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
    return named, pd.DataFrame({"subject": list(named)})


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
    inputs, described = list_subjects(subjects)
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
    if not tables:
        return described
    rows = pd.concat([rows for rows in tables if len(rows)] or tables, ignore_index=True)
    rows = rows.astype({"subject": described["subject"].dtype})
    return described.merge(rows, on="subject", how="left", suffixes=("_of_subject", ""))
