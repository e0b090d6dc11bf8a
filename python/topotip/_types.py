"""The types of the package's arguments."""

import os
from collections.abc import Hashable, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from datetime import date, timedelta
from typing import Any, Literal, Protocol, TypeAlias, TypeGuard

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray


class ConvertibleTable(Protocol):
    """Such as a Polars DataFrame or an Arrow table."""

    def to_pandas(self) -> pd.DataFrame: ...


class AnnData(Protocol):
    @property
    def obsm(self) -> Any: ...


class Dataset(Protocol):
    """Of xarray, whose DataArray is an array."""

    @property
    def data_vars(self) -> Any: ...


class Atoms(Protocol):
    """A Universe or an AtomGroup of MDAnalysis."""

    @property
    def universe(self) -> Any: ...


class DaskClient(Protocol):
    def get_executor(self, *, pure: bool) -> Any: ...


Array: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]
PathLike: TypeAlias = str | os.PathLike[str]
TableLike: TypeAlias = pd.DataFrame | ConvertibleTable | Mapping[str, ArrayLike]
Cloud: TypeAlias = ArrayLike | TableLike | AnnData | Dataset | Atoms | PathLike
Frames: TypeAlias = Cloud | Iterable[Cloud]
Times: TypeAlias = ArrayLike | Sequence[date] | Sequence[timedelta] | Sequence[pd.Period]
Workers: TypeAlias = Executor | DaskClient

# A name, a number from 1, or the levels of a MultiIndex.
ColumnName: TypeAlias = str | int | tuple[Hashable, ...]
ColumnNames: TypeAlias = ColumnName | Iterable[ColumnName]
Weights: TypeAlias = ColumnName | ArrayLike | Sequence[ArrayLike]
Dimensions: TypeAlias = int | Sequence[int]
Sides: TypeAlias = float | Sequence[float] | Array | Literal["none"]
Moment: TypeAlias = float | str | date | timedelta | np.datetime64 | np.timedelta64 | pd.Period

# Those that were given, by their names in the table of options.
Options: TypeAlias = dict[str, Any]


def is_path(value: object) -> TypeGuard[PathLike]:
    return isinstance(value, str | os.PathLike)


def cuts_windows(options: Options) -> bool:
    """Whether the input is a signal, to be cut into frames."""
    return "window" in options or bool(options.get("signal"))
