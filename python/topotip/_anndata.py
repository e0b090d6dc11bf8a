"""An AnnData: a point per cell, with its time and labels in obs."""

from collections.abc import Hashable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from topotip._arrays import as_numbers
from topotip._labelled import (
    choose_coordinates,
    given_weights,
    in_words,
    library_options,
    role_columns,
    role_names,
)
from topotip._library import library
from topotip._options import TIME_NAMES
from topotip._sources import Kind, Source, Table
from topotip._types import Array, Options
from topotip._values import checked_times
from topotip.errors import InputError, TooLargeError

# The library keeps a second copy of the doubles, in space that grows by doubling.
COPIES = 4
# Past this, a dense copy of sparse or backed values is seldom meant, even where it would fit.
MOST_UNPACKED_BYTES = 1e9
VALUES_AT_ONCE = 1 << 24


def other_arrays(adata: Any) -> str:
    layers = [name for name in adata.layers if name is not None]
    return f"obsm has {in_words(adata.obsm)}" + (
        f", and layers {in_words(layers)}" if layers else ""
    )


def labels_of_array(adata: Any, name: str, what: str) -> list[Hashable]:
    """Those of its columns. X is not touched, since a view makes a copy of it."""
    if name in adata.obsm:
        entry = adata.obsm[name]
        if isinstance(entry, pd.DataFrame):
            return list(entry.columns)
        if len(getattr(entry, "shape", ())) != 2:
            raise InputError(f"{what} must be a matrix with a row per cell")
        return [f"{name}_{number}" for number in range(1, entry.shape[1] + 1)]
    if name == "X" or name in adata.layers:
        return list(adata.var_names)
    raise InputError(f"{what} is not there for array=; {other_arrays(adata)}")


def check_size(adata: Any, name: str, width: int, what: str) -> None:
    size = 8 * adata.n_obs * width
    is_dense = name in adata.obsm or (not adata.isbacked and isinstance(adata.X, np.ndarray))
    most = library.topotip_python_memory_limit() / COPIES
    if size > (most if is_dense else min(most, MOST_UNPACKED_BYTES)):
        raise TooLargeError(
            f"{what}: a dense copy of {adata.n_obs} x {width} values would take {size / 1e9:.3g} "
            "GB. Keep fewer with columns=, or name principal components with array=; obsm has "
            f"{in_words(adata.obsm)}"
        )


def matrix_of(adata: Any, name: str, what: str) -> Any:
    if name in adata.obsm:
        return adata.obsm[name]
    if name in adata.layers:
        return adata.layers[name]
    matrix = adata.X
    if matrix is None:
        raise InputError(f"{what} is empty, so name the points with array=; {other_arrays(adata)}")
    return matrix


def table_numbers(table: pd.DataFrame, what: str) -> Array:
    for label, column in table.items():
        if not pd.api.types.is_numeric_dtype(column):
            raise InputError(
                f"{what}: column {label!r} holds no numbers; name the coordinates with columns="
            )
    return np.ascontiguousarray(table.to_numpy(float, na_value=np.nan))


def dense_columns(matrix: Any, places: list[int], what: str) -> Array:
    """Some rows at a time, so that the other columns are never all in memory."""
    if isinstance(matrix, pd.DataFrame):
        return table_numbers(matrix.iloc[:, places], what)
    if getattr(matrix, "format", None) == "csc":  # whose rows cannot be read alone
        return as_numbers(matrix[:, places], what)
    points = np.empty((matrix.shape[0], len(places)))
    step = max(1, VALUES_AT_ONCE // matrix.shape[1])
    for start in range(0, len(points), step):
        end = min(start + step, len(points))
        points[start:end] = as_numbers(matrix[start:end][:, places], what)
    return points


def obs_column(obs: pd.DataFrame, what: str, name: str, option: str) -> Any:
    if name in obs:
        return obs[name]
    if name in ("obs_names", obs.index.name):
        return obs.index
    raise InputError(f"{what}.obs has no column {name!r} for {option}=; it has {in_words(obs)}")


def time_columns(adata: Any) -> list[str]:
    return [name for name in adata.obs if str(name).lower() in TIME_NAMES]


def cloud_input(adata: Any, what: str, options: Options) -> tuple[Source, Options]:
    if adata.n_obs == 0:
        raise InputError(f"{what} has no cells")
    name = options.get("array", "X")
    shown = f"{name} of {what}"
    roles = role_names(options, adata.obs)
    columns = role_columns(roles, partial(obs_column, adata.obs, what), options)
    columns += given_weights(options, adata.n_obs, what)
    coordinates = choose_coordinates(labels_of_array(adata, name, shown), roles, options, shown)
    check_size(adata, name, len(coordinates.places), shown)
    points = dense_columns(matrix_of(adata, name, shown), coordinates.places, shown)
    table = Table(shown, adata.n_obs, points, columns, matrix_names=coordinates.names)
    return Source(shown, [table]), library_options(options, roles, coordinates)


def series_input(adata: Any, times: Any, what: str, options: Options) -> tuple[Source, Options]:
    if times is not None:
        moments = checked_times(times, adata.n_obs, "cell")
        source, options = cloud_input(adata, what, options)
        source.tables[0].times = moments.array
        source.times_are_dates = moments.kind == Kind.DATES
        return source, options
    found = time_columns(adata)
    if "time" not in options and len(found) != 1:
        raise InputError(
            f"{what} is an AnnData, so name the column of obs that has its times with time=, or "
            f"give times= with one per cell; obs has {in_words(adata.obs)}"
        )
    return cloud_input(adata, what, options if "time" in options else options | {"time": found[0]})
