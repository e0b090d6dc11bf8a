"""The files of a results folder, held apart from that folder."""

import mmap
import os
import shutil
import tempfile
import weakref
from collections.abc import Mapping
from pathlib import Path

from topotip._library import Request
from topotip._sources import c_bytes, c_text, path_source
from topotip._structs import NamedBytes
from topotip._types import PathLike
from topotip.errors import FileError

RECORD = "run.json"
USUAL_FILES = ["curves.csv", "events.csv", "bars.csv", "cycles.csv", "edges.csv", "points.csv"]
MOST_BYTES_IN_MEMORY = 32_000_000
BLOCK = 1 << 20
MADE_BY = {
    "pairs.csv": "all_pairs=True",
    "field.csv": "landmarks=",
    "changes.csv": "a run with topotip 0.2 or later",
    "drivers.csv": "a run with topotip 0.2 or later",
    "regions.csv": "topotip.fmri",
    "field.nii.gz": "topotip.fmri",
}

Contents = Mapping[str, bytes | memoryview]


def mapped_copy(paths: Mapping[str, Path]) -> Contents:
    """In one file without a name, which the system removes when no process maps it any more."""
    spans = {}
    with tempfile.TemporaryFile(prefix="topotip-") as copy:
        for name, path in paths.items():
            start = copy.tell()
            with open(path, "rb") as file:
                shutil.copyfileobj(file, copy)
            spans[name] = slice(start, copy.tell())
        copy.flush()
        whole = memoryview(mmap.mmap(copy.fileno(), 0, access=mmap.ACCESS_READ))
    return {name: whole[span] for name, span in spans.items()}


def read_record(folder: Path) -> bytes | None:
    try:
        return (folder / RECORD).read_bytes()
    except OSError:
        return None


def holds(path: Path, content: bytes | memoryview) -> bool:
    try:
        with open(path, "rb") as file:
            starts = range(0, len(content) + 1, BLOCK)
            return all(file.read(BLOCK) == bytes(content[at : at + BLOCK]) for at in starts)
    except OSError:
        return False


def list_files(folder: PathLike) -> list[str]:
    """Those that its record names, or the usual ones if it names none; and last the record."""
    listed = Request("list_results", [path_source(folder)]).run_here()[0].tobytes().decode()
    return [name for name in listed.split("\0")[:-1] or USUAL_FILES if name != RECORD] + [RECORD]


def remove_in_process(folder: Path, owner: int) -> None:
    """A forked child has its parent's finalisers, but the folder is still the parent's."""
    if os.getpid() == owner:
        shutil.rmtree(folder, ignore_errors=True)


class ResultFiles:
    """`names` are all that the run wrote, and `contents` those that were there when it was read."""

    def __init__(self, names: list[str], contents: Contents, origin: Path | None) -> None:
        self.names = names
        self.contents = contents
        self._origin = origin
        self._copies: dict[int, Path] = {}  # by process

    @classmethod
    def read(cls, folder: PathLike, *, is_temporary: bool = False) -> "ResultFiles":
        path = Path(folder).absolute()
        record = read_record(path)
        names = list_files(folder)  # which refuses a folder without results, or with changed ones
        record = record or read_record(path)  # that may have put back what a kill left aside
        try:
            paths = {name: path / name for name in names if (path / name).is_file()}
            if sum(file.stat().st_size for file in paths.values()) > MOST_BYTES_IN_MEMORY:
                contents = mapped_copy(paths)
            else:
                contents = {name: file.read_bytes() for name, file in paths.items()}
        except OSError as cause:
            raise FileError(f"the results in {folder} cannot be read: {cause}") from cause
        # A run removes the record before it replaces any file.
        if contents.get(RECORD) != record:
            raise FileError(f"the results in {folder} were replaced as they were read")
        return cls(names, contents, None if is_temporary else path)

    def content(self, name: str) -> bytes | memoryview:
        if name not in self.contents:
            made_by = (
                f"; {MADE_BY[name]} makes it" if name in MADE_BY and name not in self.names else ""
            )
            if name == "report.html":
                made_by = "; `topotip report` draws it in their folder"
            raise FileError(f"these results have no {name}{made_by}")
        return self.contents[name]

    def are_in(self, folder: Path) -> bool:
        if read_record(folder) != self.contents[RECORD]:
            return False
        return all(holds(folder / name, content) for name, content in self.contents.items())

    def folder(self) -> Path:
        """The one that they came from while it holds them, and else a temporary copy."""
        for folder in (self._origin, self._copies.get(os.getpid())):
            if folder and self.are_in(folder):
                return folder
        copy = Path(tempfile.mkdtemp(prefix="topotip-"))
        weakref.finalize(self, remove_in_process, copy, os.getpid())
        for name, content in self.contents.items():
            (copy / name).parent.mkdir(exist_ok=True)
            (copy / name).write_bytes(content)
        self._copies[os.getpid()] = copy
        return copy

    def save(self, folder: PathLike, force: bool) -> None:
        is_origin = self._origin and self._origin.resolve() == Path(folder).resolve()
        if is_origin and self.are_in(Path(folder)):
            return
        files = [NamedBytes(c_text(name), c_bytes(data)) for name, data in self.contents.items()]
        Request(
            "save_results",
            options={"output": folder, "force": force},
            borrowed=self,
            files=(NamedBytes * len(files))(*files),
            file_count=len(files),
        ).run()

    def __reduce__(self) -> tuple[type["ResultFiles"], tuple[object, ...]]:
        contents = {name: bytes(content) for name, content in self.contents.items()}
        return ResultFiles, (self.names, contents, self._origin)
