"""A table of subjects, with their files and whatever else is known of them."""

import csv
from pathlib import Path
from typing import Any

import pandas as pd

from topotip._escapes import as_stored
from topotip._types import PathLike
from topotip.errors import InputError

PATH_NAMES = ["path", "file"]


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
