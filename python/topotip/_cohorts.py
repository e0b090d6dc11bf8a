"""Many subjects, each analysed as its own series."""

import csv
import warnings
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote

import pandas as pd

from topotip._executors import outcomes
from topotip._fmri import fmri
from topotip._inputs import Options, is_path
from topotip._library import PathLike
from topotip._series import run
from topotip.errors import InputError, SettingError, TopotipWarning

Table = Literal["curves", "events", "regions"]
PATH_NAMES = ["path", "file"]


def read_manifest(path: PathLike) -> pd.DataFrame:
    """The header is the first row with a column of paths."""
    try:
        lines = Path(path).read_text(encoding="utf-8-sig").splitlines(keepends=True)
    except (OSError, UnicodeError) as cause:
        raise InputError(f"the manifest {path} cannot be read as UTF-8 text: {cause}") from cause
    for number, line in enumerate(lines):
        for separator in ",;\t|":
            header = [cell.strip() for cell in next(csv.reader([line], delimiter=separator), [])]
            if set(PATH_NAMES).intersection(map(str.lower, header)):
                rows = csv.reader(lines[number + 1 :], delimiter=separator, skipinitialspace=True)
                cells = [[cell.strip() for cell in row] for row in rows if "".join(row).strip()]
                if any(any(row[len(header) :]) for row in cells):
                    raise InputError(f"{path} has a row with more cells than its header")
                return pd.DataFrame(
                    [dict(zip(header, row, strict=False)) for row in cells], columns=header
                )
    raise InputError(f'{path} has no column "path", which a manifest needs')


def list_manifest(manifest: pd.DataFrame, base: Path) -> tuple[dict[Any, Any], pd.DataFrame]:
    """Each subject's files, and what else its first row says of it."""
    roles = {"subject": "subject"} | dict.fromkeys(PATH_NAMES, "path")
    rows = manifest.rename(columns=lambda name: roles.get(str(name).lower(), name))
    if list(rows.columns).count("path") != 1:
        raise InputError('a manifest needs one column "path"')
    if "subject" not in rows:
        rows["subject"] = rows["path"]
    if rows[["subject", "path"]].replace("", None).isna().any(axis=None):
        raise InputError("a row of the manifest lacks its subject or its path")
    files = {
        name: [base / path for path in own["path"]]
        for name, own in rows.groupby("subject", sort=False)
    }
    return files, rows.drop(columns=["path", ""], errors="ignore").drop_duplicates("subject")


def list_subjects(subjects: Any) -> tuple[dict[Any, Any], pd.DataFrame]:
    if is_path(subjects):
        return list_manifest(read_manifest(subjects), Path(subjects).absolute().parent)
    if isinstance(subjects, pd.DataFrame):
        return list_manifest(subjects, Path.cwd())
    if not isinstance(subjects, Mapping):
        inputs = list(subjects)
        names: list[Any] = [Path(x).stem if is_path(x) else n for n, x in enumerate(inputs)]
        if len(set(names)) < len(names):
            names = [str(x) if is_path(x) else n for n, x in enumerate(inputs)]
        subjects = dict(zip(names, inputs, strict=True))
    return {name: anchored(x) for name, x in subjects.items()}, pd.DataFrame(
        {"subject": list(subjects)}
    )


def anchored(value: Any) -> Any:
    """A worker may have another working directory."""
    if isinstance(value, list | tuple) and all(map(is_path, value)):
        return [Path(path).absolute() for path in value]
    return Path(value).absolute() if is_path(value) else value


def folder_name(subject: object) -> str:
    name = quote(str(subject), safe=" ")
    return f"%2E{name[1:]}" if name.startswith(".") else name or "%"


def run_subject(frames: Any, table: Table, options: Options) -> pd.DataFrame:
    """On a worker."""
    result = (fmri if "atlas" in options else run)(frames, progress=False, **options)
    rows: pd.DataFrame = getattr(result, table)
    return rows


def run_many(
    subjects: Mapping[Any, Any] | Iterable[Any] | pd.DataFrame | PathLike,
    output: PathLike | None = None,
    *,
    executor: Any = None,
    table: Table = "curves",
    progress: bool | None = None,
    **options: Any,
) -> pd.DataFrame:
    """Runs every subject, and returns their rows of one table with `subject` and `error` columns.

    A subject that fails, or has no rows, keeps one row. Failures are also warned of.

    Args:
        subjects: A dict or a list of what `run` takes; or a manifest, as a file or a DataFrame,
            with a row per file and the columns `subject` and `path`. Its other columns are kept.
        output: A folder that all workers see, with a results folder for each subject. Subjects
            that are finished there are not redone, and those that were stopped resume.
        executor: A `concurrent.futures` executor or a Dask client. Each task uses one thread,
            unless `threads` says more.
        table: Which to return.
        progress: Whether to draw a bar. By default, in a terminal.
        **options: As for `run`, or for `fmri` where there is an `atlas`.
    """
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
        (frames, table, options | {"output": output and Path(output, folder_name(name)).absolute()})
        for name, frames in inputs.items()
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
            errors.append(str(outcome) or type(outcome).__name__)
            warnings.warn(f"subject {name} failed: {errors[-1]}", TopotipWarning, stacklevel=2)
    described = described.assign(error=pd.Series(errors, described.index, object))
    if not tables:
        return described
    rows = pd.concat([rows for rows in tables if len(rows)] or tables, ignore_index=True)
    rows = rows.astype({"subject": described["subject"].dtype})
    return described.merge(rows, on="subject", how="left", suffixes=("_of_subject", ""))
