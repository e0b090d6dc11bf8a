"""From a pandas column of any type to numbers, dates or labels."""

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import infer_dtype

from topotip._sources import Kind, Values
from topotip._types import Array
from topotip.errors import InputError

# As infer_dtype names them.
INTEGERS = {"integer"}
REALS = {"floating", "mixed-integer-float", "integer-na", "decimal", "empty"}
DATES = {"datetime64", "datetime", "date"}
DURATIONS = {"timedelta64", "timedelta"}

# A double has every digit of a whole number below this. Larger ones, such as ids, stay text.
EXACT_INTEGERS = 1e15
EPOCH = pd.Timestamp("1970-01-01", tz="UTC").as_unit("s")
SECOND = pd.Timedelta(1, "s").as_unit("s")


def doubles(column: "pd.Series[Any]") -> Array:
    return np.ascontiguousarray(column.to_numpy(float, na_value=np.nan))


def date_values(column: "pd.Series[Any]") -> Values:
    """A date without a zone is taken to be in UTC, as in a file."""
    dates = pd.Series(pd.DatetimeIndex(pd.to_datetime(column, utc=True)))
    return Values(Kind.DATES, doubles((dates - EPOCH) / SECOND))


def label_values(column: "pd.Series[Any]") -> Values:
    codes, labels = pd.factorize(column.astype(str).where(column.notna()))
    return Values(Kind.LABELS, codes.astype(np.int64), list(labels))


def category_values(column: "pd.Series[Any]") -> Values:
    codes = column.cat.codes.to_numpy(np.int64)
    categories = values_of(pd.Series(column.cat.categories))
    if categories.kind in (Kind.NUMBERS, Kind.DATES):
        by_code = np.append(categories.array, np.nan)  # so that a code of -1 is missing
        return Values(categories.kind, by_code[codes])
    kind = Kind.RANKS if column.cat.ordered else Kind.LABELS
    return Values(kind, codes, [str(category) for category in column.cat.categories])


def typed_values(column: "pd.Series[Any]", content: str) -> Values | None:
    """None where the content is neither numbers nor dates."""
    if content in INTEGERS | REALS:
        numbers = doubles(column)
        is_exact = content in REALS or not (np.abs(numbers) >= EXACT_INTEGERS).any()
        return Values(Kind.NUMBERS, numbers) if is_exact else None
    if content == "period":
        return date_values(pd.Series(pd.PeriodIndex(column).to_timestamp()))
    if content in DATES:
        return date_values(column)
    if content in DURATIONS:
        return Values(Kind.NUMBERS, doubles(pd.Series(pd.TimedeltaIndex(column)) / SECOND))
    return None


def values_of(column: "pd.Series[Any]") -> Values:
    """A duration is a number of seconds, and a period is the date on which it starts."""
    content = infer_dtype(column, skipna=True)
    if content == "categorical":
        return category_values(column)
    try:
        return typed_values(column, content) or label_values(column)
    except (OverflowError, ValueError):  # out of range, which matters only if the column is used
        return label_values(column)


def check_times_stay_apart(column: "pd.Series[Any]", values: Values, what: str) -> None:
    """Seconds since 1970 in a double are a quarter of a microsecond apart."""
    if pd.Series(values.array).nunique() < column.nunique():
        raise InputError(f"{what} has too many digits to tell its times apart; subtract the first")


def is_instance(value: object, module: str, *class_names: str) -> bool:
    """Without importing the module, which a caller who has its objects has done."""
    loaded = sys.modules.get(module)
    return isinstance(value, tuple(getattr(loaded, name, ()) for name in class_names))


def from_polars(column: Any) -> "pd.Series[Any]":
    """Its own to_pandas needs pyarrow."""
    if isinstance(column.dtype, sys.modules["polars"].Enum):
        order = column.dtype.categories.to_list()
        return pd.Series(pd.Categorical(column.to_list(), order, ordered=True))
    loses_digits = column.dtype.is_integer() and (
        column.null_count() > 0 or "128" in str(column.dtype)
    )
    if column.dtype.is_nested() or loses_digits:
        return pd.Series(column.to_list(), dtype=object)
    return pd.Series(column.to_numpy())


def numpy_durations(durations: NDArray[np.timedelta64]) -> Array:
    """In seconds, but months and years, which have no length in seconds, are counted."""
    unit = np.datetime_data(durations.dtype)[0]
    one = np.ones(1, f"timedelta64[{unit if unit in ('Y', 'M') else 's'}]")
    if unit in ("fs", "as"):  # in which a second overflows
        return np.asarray(durations / np.timedelta64(1, "ps") / 1e12)
    return np.asarray(durations / one)


def as_series(times: Any) -> "pd.Series[Any]":
    """From NumPy's too, of which pandas takes only some units and byte orders, and no mask."""
    if isinstance(times, pd.Series | pd.Index | pd.api.extensions.ExtensionArray):
        return pd.Series(times)
    if is_instance(times, "polars", "Series"):
        return from_polars(times)
    array = np.asarray(times)
    if array.ndim != 1:
        raise InputError(f"times has the shape {array.shape}, but must be a list")
    array = array.astype(array.dtype.newbyteorder("="))
    if array.dtype.kind == "M":
        unit, _multiple = np.datetime_data(array.dtype)
        array = array.astype(f"datetime64[{unit}]")
    column = pd.Series(numpy_durations(array) if array.dtype.kind == "m" else array)
    return column.mask(np.ma.getmaskarray(times)) if np.ma.is_masked(times) else column


def parse_times(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """Text or long integers, as numbers if all are, and else as dates."""
    try:
        return pd.to_numeric(column)
    except (TypeError, ValueError):
        pass
    try:
        return pd.to_datetime(column, format="ISO8601", utc=True)
    except (TypeError, ValueError) as cause:
        raise InputError(
            "times must be numbers, durations, dates or an ordered Categorical"
        ) from cause


def are_numbers(labels: Sequence[str]) -> bool:
    return bool(pd.to_numeric(pd.Series(labels), errors="coerce").notna().all())


def time_values(times: Any) -> Values:
    """Numbers or dates. An ordered Categorical of names gives their places, from 0."""
    column = as_series(times)
    values = values_of(column)
    if values.kind == Kind.RANKS and not are_numbers(values.labels):
        return Values(Kind.NUMBERS, np.where(values.array < 0, np.nan, values.array))
    if values.kind in (Kind.LABELS, Kind.RANKS):
        column = parse_times(column.astype(object))
        is_dates = column.dtype.kind == "M"
        values = date_values(column) if is_dates else Values(Kind.NUMBERS, doubles(column))
    check_times_stay_apart(column, values, "times")
    return values


def checked_times(times: Any, count: int, unit: str) -> Values:
    values = time_values(times)
    if len(values.array) != count:
        raise InputError(
            f"times has {len(values.array)} values, but {count} are needed: one per {unit}"
        )
    return values


def check_frame_times(times: Array, what: str, advice: str = "") -> None:
    if not np.isfinite(times).all():
        raise InputError(f"{what} has no time for frame {np.argmin(np.isfinite(times))}{advice}")
    if (repeats := pd.Index(times).duplicated()).any():
        first, second = np.flatnonzero(times == times[repeats.argmax()])[:2]
        raise InputError(f"{what} has the same time for frames {first} and {second}{advice}")


def frame_times(times: Any, count: int) -> Values:
    values = checked_times(times, count, "frame")
    check_frame_times(values.array, "times")
    return values


def time_number(moment: Any) -> float:
    """One time as the results have it."""
    (number,) = time_values([moment]).array
    if np.isnan(number):
        raise InputError(f"{moment!r} is no time")
    return float(number)
