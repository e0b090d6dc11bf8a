"""From what may be an array of points to one of doubles."""

from typing import Any

import numpy as np

from topotip._sources import Column, Kind, Table, Values
from topotip._tables import is_number
from topotip._types import Array, Options
from topotip.errors import InputError

WEIGHTS = "weights"  # the column that an array of them becomes


def as_numbers(values: Any, what: str) -> Array:
    """A masked value becomes a missing one. An array that is already right is not copied."""
    if type(values) is np.ndarray and values.dtype == float:
        return np.asarray(values, order="C")
    try:
        array = np.ma.asarray(values.toarray() if hasattr(values, "toarray") else values)
        numbers = array.astype(float, casting="unsafe" if array.dtype == object else "same_kind")
    except (TypeError, ValueError) as cause:
        raise InputError(f"{what} is not an array of real numbers: {cause}") from cause
    return np.asarray(np.ma.filled(numbers, np.nan), order="C")


def as_points(values: Any, what: str) -> Array:
    """With a row per point."""
    points = as_numbers(values, what)
    if points.ndim not in (1, 2) or points.size == 0:
        raise InputError(f"{what} has the shape {points.shape}, but must have a row per point")
    return points.reshape(len(points), -1)


def weight_arrays(options: Options) -> Any:
    """None where `weights` names a column, or was not given."""
    weights = options.get("weights")
    is_levels = isinstance(weights, tuple) and any(isinstance(level, str) for level in weights)
    return None if isinstance(weights, str) or is_number(weights) or is_levels else weights


def weight_column(weights: Any, count: int, what: str) -> Column:
    masses = as_numbers(weights, "weights")
    if masses.shape != (count,):
        raise InputError(f"{what} has {count} points, but weights of shape {masses.shape}")
    return Column(WEIGHTS, WEIGHTS, Values(Kind.NUMBERS, masses))


def array_table(values: Any, weights: Any, what: str) -> Table:
    points = as_points(values, what)
    columns = [] if weights is None else [weight_column(weights, len(points), what)]
    return Table(what, len(points), points, columns)
