"""Arrays and tables go to the library as files, so that it reads them as the command would."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, cast

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from topotip._library import STAGING_NAME, PathLike
from topotip.errors import InputError

Array = NDArray[np.float64]
Cloud = ArrayLike | pd.DataFrame | PathLike
Frames = Cloud | Sequence[Cloud]
Options = dict[str, Any]


def read_exactly(source: Any, **options: Any) -> pd.DataFrame:
    """Before 3.1, pandas's default parser could change a number's last digit."""
    if tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1):
        options["float_precision"] = "round_trip"
    return cast(pd.DataFrame, pd.read_csv(source, **options))


@contextmanager
def staging() -> Iterator[Path]:
    with TemporaryDirectory(suffix=STAGING_NAME, ignore_cleanup_errors=True) as folder:
        yield Path(folder)


def is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def as_numbers(values: Any, what: str) -> Array:
    """A masked value becomes a missing one."""
    try:
        array = np.ma.asarray(values.toarray() if hasattr(values, "toarray") else values)
        numbers = array.astype(float, casting="unsafe" if array.dtype == object else "same_kind")
    except (TypeError, ValueError) as cause:
        raise InputError(f"{what} is not an array of real numbers: {cause}") from cause
    return np.asarray(np.ma.filled(numbers, np.nan))


def as_points(values: Any, weights: Any, what: str) -> Array:
    """With any weights as one more column."""
    points = as_numbers(values, what)
    if points.ndim not in (1, 2) or len(points) == 0:
        raise InputError(f"{what} has the shape {points.shape}, but must have a row per point")
    if weights is None:
        return np.column_stack([points])
    masses = as_numbers(weights, "weights")
    if masses.shape != points.shape[:1]:
        raise InputError(f"{what} has {len(points)} points, but weights of shape {masses.shape}")
    return np.column_stack([points, masses])


def has_weight_arrays(options: Options) -> bool:
    return not isinstance(options.get("weights"), str | int | None)


def stage_table(table: pd.DataFrame, path: Path) -> Path:
    named = [name for name in table.index.names if name is not None and name not in table]
    table = table.reset_index(named) if named else table.copy(deep=False)
    for name in table.select_dtypes("timedelta"):
        table[name] = table[name].dt.total_seconds()
    table = table.astype(dict.fromkeys(table.select_dtypes("float32"), float))
    # A header of numbers would pass for a point.
    header = [name if isinstance(name, str) else f"x{name}" for name in table.columns]
    table.to_csv(path, index=False, header=header, na_rep="NaN")
    return path


def stage_cloud(cloud: Any, name: str, folder: Path, options: Options) -> PathLike:
    """Puts the number of the weights' column in `options`, where they were an array."""
    weights = options["weights"] if has_weight_arrays(options) else None
    if weights is not None and (is_path(cloud) or isinstance(cloud, pd.DataFrame)):
        raise InputError("with a table or a file, weights is the name of a column")
    if is_path(cloud):
        return os.fspath(cloud)  # type: ignore[no-any-return]
    if isinstance(cloud, pd.DataFrame):
        return stage_table(cloud, folder / name)
    points = as_points(cloud, weights, name)
    if weights is not None:
        options["weights"] = points.shape[1]
    with open(folder / name, "wb") as file:
        np.save(file, points)
    return folder / name


def as_times(times: ArrayLike, count: int) -> Array:
    """Dates become seconds since 1970, as in the command."""
    given = np.asarray(times)
    if given.dtype.kind in "Mm":
        given = (given - np.zeros(1, given.dtype)) / np.timedelta64(1, "s")
    numbers = as_numbers(given, "times")
    if numbers.shape != (count,):
        raise InputError(f"times has the shape {numbers.shape}, but {count} are needed")
    return numbers


def stage_arrays(
    frames: Sequence[Any], times: ArrayLike | None, folder: Path, options: Options
) -> Path:
    weights = options["weights"] if has_weight_arrays(options) else [None] * len(frames)
    if len(frames) < 2 or len(weights) != len(frames):
        raise InputError(
            f"a series needs two frames or more, and any weights for each; "
            f"it has {len(frames)} frames"
        )
    arrays: dict[str, Any] = {
        f"frame{number}": as_points(frame, weights[number], f"frame {number}")
        for number, frame in enumerate(frames)
    }
    if has_weight_arrays(options):
        options["weights"] = arrays["frame0"].shape[1]
    if times is not None:
        arrays["time"] = as_times(times, len(frames))
    np.savez(folder / "frames.npz", **arrays)
    return folder / "frames.npz"


def stage_series(
    frames: Any, times: ArrayLike | None, folder: Path, options: Options
) -> list[PathLike]:
    if is_path(frames) or isinstance(frames, pd.DataFrame):
        if times is not None:
            raise InputError("a table or a file has its own times; name their column with time=")
        return [stage_cloud(frames, "table", folder, options)]
    if options.get("window") is not None and not is_path(next(iter(frames), None)):
        signal = pd.DataFrame(as_points(frames, None, "the signal"))
        if times is not None:
            signal["time"] = as_times(times, len(signal))
        return [stage_table(signal, folder / "signal")]
    if isinstance(frames, np.ndarray) and frames.ndim < 3 and frames.dtype != object:
        raise InputError(
            f"an array of shape {frames.shape} is one cloud and not a series. Give frames x points "
            "x coordinates, or a list of frames; for a signal, see delay= and window="
        )
    frames = list(frames)
    if frames and all(map(is_path, frames)):
        if times is not None:
            raise InputError("files have their own times, or are numbered; leave times out")
        return list(frames)
    if frames and all(isinstance(frame, pd.DataFrame) for frame in frames):
        moments = np.arange(len(frames)) if times is None else as_times(times, len(frames))
        if len(set(moments)) < len(frames):
            raise InputError("two frames have the same time")
        table = pd.concat(
            [frame.assign(time=time) for frame, time in zip(frames, moments, strict=True)]
        )
        return [stage_table(table, folder / "table")]
    return [stage_arrays(frames, times, folder, options)]
