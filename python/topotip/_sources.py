"""What the library reads: a path, or data in memory. These pickle, and so can go to a worker."""

import os
from collections.abc import Callable, Generator, Iterable, Sequence
from ctypes import Array as CArray
from ctypes import c_char_p
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from topotip._structs import Bytes, InputSource, TypedColumn, TypedTable
from topotip._types import Array, Indices, PathLike
from topotip.errors import InputError


class Kind(IntEnum):
    """cell_type"""

    NUMBERS = 1
    DATES = 2
    LABELS = 3
    RANKS = 4


@dataclass(frozen=True)
class Values:
    """Numbers, dates as seconds since 1970, or else places among `labels` with -1 for missing."""

    kind: Kind
    array: NDArray[Any]  # contiguous, of float64 or int64
    labels: Sequence[str] = ()


@dataclass(frozen=True)
class Column:
    name: str
    shown_name: str  # for messages
    values: Values


@dataclass(slots=True)
class Table:
    name: str  # for messages
    row_count: int
    matrix: Array | None = None  # columns of numbers, which come first
    columns: Sequence[Column] = ()
    times: Array | None = None  # one for the whole table, or one per row
    piece_ends: Indices | None = None  # where it is a list of tables, end to end
    matrix_names: Sequence[str] = ()  # without them, its columns are numbered
    box: Array | None = None  # a periodic edge, or zeros, for each column of the matrix


class Stream(NamedTuple):
    """Frames that are read one at a time, anew for each call of the library."""

    frames: Callable[[], Generator[Table, None, None]]
    length: int


@dataclass(slots=True)
class Source:
    name: str  # the path, unless there are tables, a stream or an image
    tables: Sequence[Table] = ()
    times_are_dates: bool = False
    time_name: str = "time"
    prefers_time_column: bool = False
    image: bytes | None = None
    stream: Stream | None = None
    time_unit: str = ""
    id_name: str | None = None  # the column that tracks the points unless the caller names one
    has_lost_points: bool = False  # whose coordinates are all NaN

    @property
    def is_path(self) -> bool:
        return not self.tables and self.stream is None and self.image is None


def path_source(path: PathLike) -> Source:
    return Source(os.fsdecode(path))


def c_text(text: str) -> bytes:
    """Paths come back as the bytes that they were."""
    if "\0" in text:
        raise InputError(f"{text!r} holds a null character, which no name, label or path can")
    try:
        return os.fsencode(text)
    except UnicodeError as cause:
        raise InputError(f"{text!r} cannot be written as text: {cause}") from cause


def c_texts(texts: Iterable[str]) -> "CArray[c_char_p]":
    """Ending in NULL."""
    encoded = [c_text(text) for text in texts]
    return (c_char_p * (len(encoded) + 1))(*encoded)


def c_bytes(data: bytes | memoryview) -> Bytes:
    """The data must outlive it."""
    return Bytes(np.frombuffer(data, np.uint8).ctypes.data, len(data))


def c_column(column: Column) -> TypedColumn:
    values = column.values
    packed = TypedColumn(c_text(column.name), c_text(column.shown_name), values.kind)
    if values.kind in (Kind.NUMBERS, Kind.DATES):
        packed.numbers = values.array.ctypes.data
    else:
        packed.codes = values.array.ctypes.data
        packed.labels = c_texts(values.labels)
    return packed


def c_table(table: Table) -> TypedTable:
    packed = TypedTable(c_text(table.name), table.row_count)
    if table.matrix is not None:
        packed.matrix = table.matrix.ctypes.data
        packed.matrix_width = table.matrix.shape[1]
    if table.matrix_names:
        packed.matrix_names = c_texts(table.matrix_names)
    if table.box is not None:
        packed.box = table.box.ctypes.data
    if table.columns:
        packed.columns = (TypedColumn * len(table.columns))(*map(c_column, table.columns))
        packed.column_count = len(table.columns)
    if table.times is not None:
        packed.times = table.times.ctypes.data
        packed.time_stride = 1 if len(table.times) > 1 else 0
    if table.piece_ends is not None:
        packed.piece_ends = table.piece_ends.ctypes.data
    return packed


def c_source(source: Source) -> InputSource:
    """It points into the source's arrays, so the source must outlive it."""
    packed = InputSource(c_text(source.name))
    if source.tables:
        packed.tables = (TypedTable * len(source.tables))(*map(c_table, source.tables))
        packed.table_count = len(source.tables)
    packed.time_name = c_text(source.time_name)
    packed.time_unit = c_text(source.time_unit)
    packed.times_are_dates = source.times_are_dates
    packed.prefers_time_column = source.prefers_time_column
    packed.has_lost_points = source.has_lost_points
    if source.id_name is not None:
        packed.id_name = c_text(source.id_name)
    if source.image is not None:
        packed.image = c_bytes(source.image)
    return packed
