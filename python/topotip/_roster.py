"""Who is in a cohort, as `run_many` notes it for `cohort`.

Each subject's folder has its row of the manifest, so that the cohort's folder holds subjects alone.
Those that failed may have no folder, so their rows are in all the others'.
"""

import json
import os
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import pandas as pd

from topotip._files import RECORD
from topotip._library import warn
from topotip.errors import FileError

NOTE = "subject.json"
FOLDER = "\0folder"  # a column that no manifest has
VARYING = "varying"  # the columns in which some subject's rows disagreed

Note = dict[str, Any]


def read_note(folder: Path) -> Note | None:
    """None unless it has one of ours."""
    try:
        note = json.loads((folder / NOTE).read_bytes())
    except (OSError, ValueError):
        return None
    return note if isinstance(note, dict) and note.get("program") == "topotip" else None


def write_note(folder: Path, note: Note) -> None:
    """A user's own file of that name stays."""
    earlier = read_note(folder)
    if earlier == note or (earlier is None and (folder / NOTE).exists()):
        return
    aside = folder / f".{NOTE}.{os.getpid()}"
    aside.write_text(json.dumps(note, indent=2) + "\n")
    aside.replace(folder / NOTE)


def plain_value(value: Any) -> Any:
    """As JSON can hold it."""
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return None
    return value if isinstance(value, str | int | float) else str(value)


def write_roster(
    output: Path, described: pd.DataFrame, folders: list[str], varying: list[str]
) -> None:
    """Subjects of earlier calls that this one does not have are marked as no longer listed."""
    rows = [
        {"place": place, "row": {str(name): plain_value(value) for name, value in row.items()}}
        for place, row in enumerate(described.to_dict("records"))
    ]
    failed = [row for row, error in zip(rows, described["error"], strict=True) if error]
    finished = {name: row for name, row in zip(folders, rows, strict=True) if row not in failed}
    try:
        for folder in output.iterdir() if output.is_dir() else []:
            if folder.name in finished:
                own = {"program": "topotip", "listed": True} | finished[folder.name]
                write_note(folder, own | {"failed": failed, VARYING: varying})
            elif note := read_note(folder):
                write_note(folder, note | {"listed": False})
    except OSError as cause:
        warn(f"the manifest could not be noted in {output}, so give it to `cohort` too: {cause}")


def read_roster(output: Path, *, only_listed: bool) -> pd.DataFrame:
    """With the columns FOLDER and `error`. A folder without a note is known by its name."""
    if not output.is_dir():
        raise FileError(f"{output} is not a folder; give the `output` of run_many")
    notes = {
        path: read_note(path) for path in sorted(output.iterdir()) if (path / RECORD).is_file()
    }
    if not notes:
        raise FileError(f"{output} has no subjects' results in it; give the `output` of run_many")
    listed = {path: note for path, note in notes.items() if note and note["listed"]}
    shared: Note = next(iter(listed.values()), {"failed": [], VARYING: []})
    entries = [(note["place"], note["row"] | {FOLDER: path}) for path, note in listed.items()]
    entries += [(note["place"], note["row"]) for note in shared["failed"]]
    rows = [row for _, row in sorted(entries, key=lambda entry: entry[0])]
    names = {str(row["subject"]) for row in rows}
    others = [
        {"subject": note["row"]["subject"] if note else unquote(path.name), FOLDER: path}
        for path, note in notes.items()
        if path not in listed
    ]
    others = [row for row in others if str(row["subject"]) not in names]
    if listed and only_listed and others:
        warn(
            f"{len(others)} of the subjects in {output}, such as {others[0]['subject']}, were "
            "not in the last run_many, and are left out; manifest= says who is in"
        )
        others = []
    roster = pd.DataFrame([{FOLDER: None, "error": None} | row for row in rows + others])
    roster.attrs[VARYING] = shared[VARYING]
    return roster
