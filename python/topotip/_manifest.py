"""A table of subjects, with their files and whatever else is known of them."""

import csv
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from topotip._escapes import as_stored
from topotip._types import PathLike
from topotip.errors import InputError

PATH_NAMES = ["path", "file"]
MISSING = {"", "nan", "na", "n/a", "#n/a", "<na>", "null", "none", "missing", "-", "."}

# A label such as 007 is no number, and nor is one with more digits than a double has.
NUMBER = re.compile(r"[+-]?((0|[1-9]\d{0,14})([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)
THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")
GROUPED = re.compile(
    r"[+-]?[1-9]\d{0,2}((?P<mark>[.,'\s])\d{3})+(?P<fraction>(?!(?P=mark))[.,]\d+)?"
)

Listing = tuple[dict[Any, Any], pd.DataFrame, list[str]]


def is_missing(cell: Any) -> bool:
    return cell.strip().lower() in MISSING if isinstance(cell, str) else bool(pd.isna(cell))


def ungrouped(cell: str) -> str:
    """With a plain minus, and without marks of thousands where those cannot be decimal ones."""
    cell = cell.replace("\N{MINUS SIGN}", "-")
    grouped = GROUPED.fullmatch(cell)
    if grouped and (grouped["mark"] not in ".," or grouped["fraction"]):
        return cell.replace(grouped["mark"], "")
    return cell


def with_numbers(cells: "pd.Series[Any]") -> "pd.Series[Any]":
    """As numbers if all are, and if no comma or point among them might mark thousands."""
    numbers = ["nan" if is_missing(cell) else ungrouped(cell) for cell in cells]
    known = [number for number in numbers if number != "nan"]
    if not known or not all(map(NUMBER.fullmatch, known)):
        return cells
    doubtful = {mark[1] for number in known if (mark := THOUSANDS.fullmatch(number))}
    has_decimal_commas = any("," in number and not THOUSANDS.fullmatch(number) for number in known)
    if ("." if has_decimal_commas else ",") in doubtful:
        return cells
    numbers = [number.replace(",", ".") for number in numbers]
    is_whole = all(number.lstrip("+-").isdigit() for number in numbers)
    return pd.Series(map(int if is_whole else float, numbers), cells.index)


def typed_manifest(header: list[str], rows: list[list[str]]) -> pd.DataFrame:
    names = [as_stored(name) for name in header]
    named = [dict(zip(names, row, strict=False)) for row in rows]
    manifest = pd.DataFrame(named, columns=names, dtype=object)
    for place, name in enumerate(names):
        if name.lower() not in ("subject", *PATH_NAMES):
            cells = with_numbers(manifest.iloc[:, place])
            if cells.dtype != object:
                manifest.isetitem(place, cells.to_numpy())
    return manifest


def read_manifest(path: PathLike, needed: Sequence[str] = PATH_NAMES) -> pd.DataFrame:
    """The header is the first row with one of the needed names."""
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
            if set(needed).intersection(map(str.lower, header)):
                rows = csv.reader(lines[number + 1 :], delimiter=separator, skipinitialspace=True)
                cells = [[cell.strip() for cell in row] for row in rows if "".join(row).strip()]
                if any(any(row[len(header) :]) for row in cells):
                    raise InputError(f"{path} has a row with more cells than its header")
                return typed_manifest(header, cells)
    raise InputError(f'{path} has no column "{needed[0]}", which a manifest needs')


def escaped(value: Any) -> Any:
    """As in the results. pandas cannot group or merge by text that is not UTF-8."""
    return as_stored(value) if isinstance(value, str) else value


def with_known_names(manifest: pd.DataFrame) -> pd.DataFrame:
    roles = {"subject": "subject"} | dict.fromkeys(PATH_NAMES, "path")
    return manifest.rename(columns=lambda name: roles.get(str(name).lower(), name))


def with_escapes(rows: pd.DataFrame) -> pd.DataFrame:
    rows = rows.copy()
    for name, column in rows.items():
        if column.dtype == object:
            rows[name] = pd.Series([escaped(cell) for cell in column], rows.index)
    return rows


def varying_columns(rows: pd.DataFrame) -> list[str]:
    """Those in which some subject's rows disagree."""
    if rows["subject"].is_unique:
        return []
    cells = rows.drop(columns=["subject", "path", ""], errors="ignore")
    spelt = cells.astype(str).apply(lambda column: column.str.lower())
    counts = spelt.mask(cells.isna() | cells.isin([""])).groupby(rows["subject"]).nunique()
    return [str(name) for name in counts.columns[counts.max() > 1]]


def describe_subjects(rows: pd.DataFrame) -> pd.DataFrame:
    """A row each, with the first value that its rows have in each column."""
    rows = rows.drop(columns=["path", ""], errors="ignore")
    first = rows.drop_duplicates("subject")
    if len(first) == len(rows):
        return first
    filled = rows.mask(rows.isin([""]))
    return filled.groupby("subject", sort=False, as_index=False).first()[rows.columns]


def list_manifest(manifest: pd.DataFrame, base: Path) -> Listing:
    """Each subject's files, what else is said of it, and the columns in which that varies."""
    rows = with_known_names(manifest)
    if list(rows.columns).count("path") != 1:
        raise InputError('a manifest needs one column "path"')
    paths = rows["path"].tolist()
    rows = with_escapes(rows)
    if "subject" not in rows:
        rows["subject"] = rows["path"]
    lacking = rows[["subject", "path"]].replace("", None).isna().any(axis=1).to_numpy()
    if lacking.any():
        raise InputError(
            f"a row of the manifest lacks its subject or its path: number {lacking.argmax() + 1} "
            "below the header"
        )
    files: dict[Any, list[Path]] = {}
    for subject, path in zip(rows["subject"], paths, strict=True):
        files.setdefault(subject, []).append(base / str(path))
    return files, describe_subjects(rows), varying_columns(rows)
