"""From a caller's cloud or series to sources, with the options that go with them."""

import re
from collections.abc import Collection, Iterator, Sequence, ValuesView
from typing import Any

import numpy as np
import pandas as pd

from topotip._arrays import WEIGHTS, array_table, as_numbers, as_points, weight_arrays
from topotip._objects import (
    XARRAY,
    check_are_single_frames,
    join_clouds,
    reader_of,
    times_of_objects,
    with_common_time,
)
from topotip._options import TIME_NAMES
from topotip._sources import Column, Kind, Source, Table, Values, path_source
from topotip._tables import as_data_frame, name_columns, typed_table
from topotip._types import Options, cuts_windows, is_path
from topotip._values import checked_times, frame_times, is_instance, time_values
from topotip.errors import InputError, SettingError

SERIES = "frames"  # what messages call it: the name of the argument
TIME_INDEXES = (pd.DatetimeIndex, pd.PeriodIndex, pd.TimedeltaIndex)

Input = tuple[list[Source], Options]


def array_options(options: Options) -> Options:
    if weight_arrays(options) is None:
        return name_columns(options)
    return name_columns(options | {"weights": WEIGHTS})


def check_weights_are_named(options: Options) -> None:
    if weight_arrays(options) is not None:
        raise InputError("with a table or a file, weights is the name of a column")


def cloud_input(cloud: Any, what: str, options: Options) -> tuple[Source, Options]:
    if is_path(cloud):
        check_weights_are_named(options)
        return path_source(cloud), name_columns(options)
    if reader := reader_of(cloud):
        return reader.cloud(cloud, what, options)
    frame = as_data_frame(cloud, what)
    if frame is None:
        table = array_table(cloud, weight_arrays(options), what)
        return Source(what, [table]), array_options(options)
    check_weights_are_named(options)
    table, options = typed_table(frame, options, what)
    return Source(what, [table]), options


def timed_source(table: Table, times: Values) -> Source:
    table.times = times.array
    return Source(SERIES, [table], times_are_dates=times.kind == Kind.DATES)


def is_time_index(index: Any) -> bool:
    is_named_so = isinstance(index, pd.Index) and str(index.name).lower() in TIME_NAMES
    return is_named_so or isinstance(index, TIME_INDEXES)


def is_time_column(column: Column) -> bool:
    """By its name, which may end in a unit."""
    return re.split(r"[(\[/]", column.name)[0].strip().lower() in TIME_NAMES


def source_with_row_times(table: Table, times: Any, index: Any, options: Options) -> Source:
    """The times that were given; or else those of an index of dates, unless a column has some."""
    if times is not None:
        return timed_source(table, checked_times(times, table.row_count, "row"))
    if not is_time_index(index):
        return Source(SERIES, [table])
    try:
        source = timed_source(table, time_values(index))
    except InputError as cause:
        if "time" in options or any(map(is_time_column, table.columns)):
            return Source(SERIES, [table])
        raise InputError(f"the index gives no times: {cause}; or give times=") from cause
    source.prefers_time_column = True
    source.time_name = index.name if isinstance(index.name, str) else "time"
    return source


def table_input(frame: pd.DataFrame, times: Any, options: Options) -> Input:
    check_weights_are_named(options)
    table, options = typed_table(frame, options, SERIES)
    return [source_with_row_times(table, times, frame.index, options)], options


def index_of(data: Any) -> Any:
    return data.index if isinstance(data, pd.Series) else None


def signal_input(signal: Any, times: Any, options: Options) -> Input:
    """Its channels are x0, x1 and so on."""
    samples = as_points(signal, "the signal")
    columns = [
        Column(f"x{number}", str(number), Values(Kind.NUMBERS, np.ascontiguousarray(channel)))
        for number, channel in enumerate(samples.T)
    ]
    table = Table("the signal", len(samples), columns=columns)
    source = source_with_row_times(table, times, index_of(signal), options)
    source.name = table.name
    return [source], array_options(options)


def points_input(points: Any, times: Any, options: Options) -> Input:
    """All the frames' points in one array, with a time per row."""
    table = array_table(points, weight_arrays(options), SERIES)
    source = source_with_row_times(table, times, index_of(points), options)
    if table.times is None and "time" not in options:
        raise InputError(
            f"an array of shape {np.shape(points)} is one cloud and not a series. Give times= with "
            "one per row, frames x points x coordinates, or a list of frames; for a signal, add "
            "signal=True"
        )
    return [source], array_options(options)


def times_of_tables(tables: Sequence[pd.DataFrame]) -> Any:
    """Each one's last date, if all have an index of dates and those differ. Or else its number."""
    if all(isinstance(table.index, TIME_INDEXES) for table in tables):
        ends = pd.Series([table.index.max() for table in tables])
        if ends.is_unique:
            return ends
    return np.arange(len(tables))


def tables_input(tables: Sequence[pd.DataFrame], times: Any, options: Options) -> Input:
    """A frame each, unless they have a time column and no `times` were given."""
    check_weights_are_named(options)
    for number, frame in enumerate(tables):
        if len(frame) == 0:
            raise InputError(f"frame {number} is a table without rows")
        if set(frame.columns) != set(tables[0].columns):
            raise InputError(
                f"frame {number} has the columns {list(frame.columns)}, but frame 0 has "
                f"{list(tables[0].columns)}"
            )
    moments = frame_times(times_of_tables(tables) if times is None else times, len(tables))
    joined = pd.concat(tables)  # so that a column has one type and one role in all
    if isinstance(joined.index, TIME_INDEXES) and "time" not in options:
        joined = joined.reset_index(drop=True)
    table, options = typed_table(joined, options, SERIES)
    sizes = [len(frame) for frame in tables]
    table.piece_ends = np.cumsum(sizes, dtype=np.intp)
    per_row = np.repeat(moments.array, sizes)
    source = timed_source(table, Values(moments.kind, per_row))
    source.prefers_time_column = times is None
    return [source], options


def frame_weights(options: Options, count: int) -> Collection[Any]:
    """An array or None for each frame."""
    weights = weight_arrays(options)
    if weights is None:
        return [None] * count
    if not isinstance(weights, Collection) or len(weights) != count:
        raise InputError(f"weights must be a column, or an array for each of {count} frames")
    return weights


def with_frame_times(source: Source, times: Any) -> Source:
    if times is not None:
        moments = frame_times(times, len(source.tables))
        source.times_are_dates = moments.kind == Kind.DATES
        for number, table in enumerate(source.tables):
            table.times = moments.array[number : number + 1]
    return source


def arrays_input(frames: Sequence[Any], times: Any, options: Options) -> Input:
    weights = frame_weights(options, len(frames))
    tables = [
        array_table(frame, masses, f"frame {number}")
        for number, (frame, masses) in enumerate(zip(frames, weights, strict=True))
    ]
    return [with_frame_times(Source(SERIES, tables), times)], array_options(options)


def objects_input(frames: Sequence[Any], times: Any, options: Options) -> Input:
    """A frame each, unless they have a time column."""
    check_are_single_frames(frames)
    if times is None and "time" not in options:
        times, options = times_of_objects(frames), with_common_time(frames, options)
    clouds = []
    for number, masses in enumerate(frame_weights(options, len(frames))):
        own = options if masses is None else options | {"weights": np.asanyarray(masses)}
        cloud, named = cloud_input(frames[number], f"frame {number}", own)
        clouds.append(cloud)
    return [with_frame_times(join_clouds(clouds, SERIES), times)], named


def paths_input(paths: Sequence[Any], times: Any, options: Options) -> Input:
    if times is not None:
        raise InputError(
            "files have their own times, in the column time=, or are numbered; leave times out"
        )
    check_weights_are_named(options)
    return [path_source(path) for path in paths], name_columns(options)


def is_one_point(item: Any) -> bool:
    """Up to three numbers are a point sooner than a frame of points on a line."""
    is_flat = isinstance(item, list | tuple) or (isinstance(item, np.ndarray) and item.ndim == 1)
    return is_flat and len(item) <= 3 and all(map(is_scalar, item))


def list_input(frames: list[Any], times: Any, options: Options) -> Input:
    if frames and all(map(is_path, frames)):
        return paths_input(frames, times, options)
    if cuts_windows(options):
        return signal_input(frames, times, options)
    if len(frames) < 2:
        raise InputError(f"a series needs two frames or more, and this has {len(frames)}")
    if any(map(reader_of, frames)):
        return objects_input(frames, times, options)
    tables = [as_data_frame(frame, f"frame {number}") for number, frame in enumerate(frames)]
    found = [table for table in tables if table is not None]
    are_unlike_matrices = options.get("distances") and len({table.shape for table in found}) > 1
    if len(found) == len(frames) and not are_unlike_matrices:
        return tables_input(found, times, options)
    if all(map(is_one_point, frames)) and len({len(frame) for frame in frames}) == 1:
        return points_input(frames, times, options)
    return arrays_input(frames, times, options)


def is_array_of_numbers(data: Any) -> bool:
    """An array of objects may hold a frame in each."""
    if hasattr(data, "toarray"):
        return True
    if not hasattr(data, "__array__"):
        return False
    if getattr(data, "ndim", 1) != 1:  # without converting it, which may read it from a disk
        return True
    array = np.asarray(data)
    if array.ndim != 1 or array.dtype.kind not in "OU" or array.size == 0:
        return True
    return is_scalar(array[0])


def is_scalar(value: object) -> bool:
    return isinstance(value, int | float | np.number | None)


def as_it_is_now(frame: Any) -> Any:
    """An iterator may fill the same array again for its next frame, as a trajectory does."""
    if isinstance(frame, np.ndarray | pd.DataFrame):
        return frame.copy()
    if is_instance(frame, "MDAnalysis.coordinates.timestep", "Timestep"):
        return frame.positions.copy()
    return frame


def list_frames(frames: Any, what: str) -> list[Any]:
    """Only what has an order and holds its items is gone through."""
    is_grouping = hasattr(type(frames), "agg") and not isinstance(frames, pd.Series)
    if (
        isinstance(frames, Sequence | Iterator | ValuesView | np.ndarray | pd.Series)
        and not is_grouping
    ):
        return list(map(as_it_is_now, frames) if isinstance(frames, Iterator) else frames)
    raise InputError(
        f"{what} is a {type(frames).__name__}, which topotip does not read. Give a list, an array, "
        "a table or paths"
    )


def series_input(frames: Any, times: Any, options: Options) -> Input:
    reader = reader_of(frames)
    # `times` replace those along an xarray's dimension, and those that a list's tables repeat.
    takes_both = reader is XARRAY or isinstance(frames, list | tuple | Iterator)
    if times is not None and "time" in options and not takes_both:
        raise SettingError("times= gives the times, and time= names their column; give one of them")
    if reader:
        source, options = reader.series(frames, times, SERIES, options)
        return [source], options
    if is_path(frames):
        return paths_input([frames], times, options)
    table = as_data_frame(frames, SERIES)
    if table is not None:
        return table_input(table, times, options)
    if not is_array_of_numbers(frames):
        if times is None and is_time_index(index_of(frames)):
            times = frames.index
        return list_input(list_frames(frames, SERIES), times, options)
    if cuts_windows(options):
        return signal_input(frames, times, options)
    if np.ndim(frames) < 3:
        return points_input(frames, times, options)
    return list_input(list(as_numbers(frames, SERIES)), times, options)
