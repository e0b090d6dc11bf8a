"""An xarray DataArray, or a variable of a Dataset such as movement's."""

import math
from collections.abc import Generator, Hashable
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from topotip._arrays import WEIGHTS, as_numbers, weight_arrays
from topotip._dimensions import (
    Layout,
    described,
    find_space,
    find_time,
    is_unnamed,
    layout_of,
    stem,
)
from topotip._labelled import (
    ID,
    choose_coordinates,
    in_words,
    library_options,
    reads_signals,
    refuse_array,
    role_columns,
    role_names,
    takes_own_ids,
)
from topotip._sources import Column, Kind, Source, Stream, Table, Values
from topotip._types import Array, Options, cuts_windows
from topotip._values import check_frame_times, checked_times, is_instance, time_values
from topotip.errors import InputError

# A lazy array is read so many values at a time, or else a frame.
VALUES_AT_ONCE = 1 << 18


def is_plain(data: Any) -> bool:
    """Whether it is a DataArray that says no more than its values do."""
    is_array = is_instance(data, "xarray", "DataArray")
    return is_array and not data.coords and all(map(is_unnamed, data.dims))


def chosen_array(data: Any, what: str, options: Options) -> Any:
    if not is_instance(data, "xarray", "Dataset"):
        refuse_array(options, what)
        return data
    names = list(data.data_vars)
    name = options.get("array", names[0] if len(names) == 1 else "position")
    if name not in names:
        raise InputError(
            f"{what} has no variable {name!r}. Name that of the points with array=, or join those "
            f"of their coordinates as with [['x', 'y']].to_dataarray(); it has {in_words(names)}"
        )
    return data[name]


def label_of(value: Any) -> str:
    return "/".join(map(str, value)) if isinstance(value, tuple) else str(value)


class ArrayReader:
    """Makes tables of an array's points, with the labels that the options name."""

    def __init__(self, data: Any, array: Any, layout: Layout, what: str, options: Options) -> None:
        self.array, self.layout, self.what, self.options = array, layout, what, options
        self.rows = layout.points if layout.frames is None else [layout.frames, *layout.points]
        self.count = math.prod(array.sizes[name] for name in layout.points)
        labels = {name: array[name] for name in array.dims} | dict(array.coords)
        labels |= getattr(data, "data_vars", {})
        self.labels = {
            name: values.variable
            for name, values in labels.items()
            if set(values.dims) <= set(self.rows)
        }
        self.roles = role_names(options, self.labels)
        self.roles.pop("time", None)
        self._take_weights()
        self.coordinates = choose_coordinates(self._axis_labels(), self.roles, options, what)
        self.is_tracked = not (options.get("distances") or reads_signals(options))
        self.ids = self._ids() if self.is_tracked else []

    def _take_weights(self) -> None:
        """A DataArray of them goes by its dimensions, and an array is frames x points."""
        weights = weight_arrays(self.options)
        if weights is None:
            return
        sizes = {name: self.array.sizes[name] for name in self.rows}
        if not is_instance(weights, "xarray", "DataArray") or is_plain(weights):
            weights = as_numbers(weights, "weights")
            own_order = [name for name in self.array.dims if name in self.rows]
            shape = tuple(sizes[name] for name in own_order)
            if weights.shape != shape:
                raise InputError(f"weights has the shape {weights.shape}, but must have {shape}")
            weights = type(self.array)(weights, dims=own_order)
        if not weights.sizes.items() <= sizes.items():
            raise InputError(f"weights has the sizes {dict(weights.sizes)}, and the points {sizes}")
        for name in weights.indexes.keys() & self.array.indexes.keys():
            if not weights.indexes[name].equals(self.array.indexes[name]):
                raise InputError(f"weights and {self.what} differ in their labels of {name!r}")
        self.labels[WEIGHTS] = weights.variable
        self.roles["weights"] = [WEIGHTS]

    def _axis_labels(self) -> list[Hashable]:
        space = self.layout.space
        if space in self.array.indexes:
            return list(self.array.indexes[space])
        return [str(number + 1) for number in range(self.array.sizes.get(space, 1))]

    def _ids(self) -> list[Column]:
        """The points' labels, joined, where they have some that tell them apart."""
        has_labels = any(name in self.array.indexes for name in self.layout.points)
        if not has_labels or not takes_own_ids(self.roles):
            return []
        labels = (self.array.get_index(name) for name in self.layout.points)
        ids = ["/".join(map(label_of, parts)) for parts in product(*labels)]
        if len(set(ids)) < len(ids) or "" in ids:
            return []
        return [Column(ID, ID, Values(Kind.LABELS, np.arange(len(ids), dtype=np.int64), ids))]

    def _part(self, variable: Any, frames: slice) -> Any:
        return variable.isel({self.layout.frames: frames}, missing_dims="ignore")

    def _label(self, frames: slice, sizes: dict[Hashable, int], name: str, option: str) -> Any:
        """A value per row. Its name may be in either number, as movement's have been."""
        alike = [name] if name in self.labels else [n for n in self.labels if stem(n) == stem(name)]
        if len(alike) != 1:
            raise InputError(
                f"{self.what} has no {name!r} for {option}=; its points have "
                f"{in_words(self.labels)}"
            )
        return self._part(self.labels[alike[0]], frames).set_dims(sizes).values.ravel()

    def tables(self, frames: slice) -> list[Table]:
        """One for each of those frames."""
        part = self._part(self.array.variable, frames)
        sizes = {name: part.sizes[name] for name in self.rows}
        values = as_numbers(part.compute().transpose(*self.rows, ...).values, self.what)
        points = values.reshape(math.prod(sizes.values()), -1)[:, self.coordinates.places]
        columns = role_columns(self.roles, partial(self._label, frames, sizes), self.options)
        return [
            self._table(points, columns, slice(start, start + self.count))
            for start in range(0, len(points), self.count)
        ]

    def _table(self, points: Array, columns: list[Column], rows: slice) -> Table:
        own = [replace(c, values=replace(c.values, array=c.values.array[rows])) for c in columns]
        matrix = np.ascontiguousarray(points[rows])
        names = self.coordinates.names
        return Table(self.what, self.count, matrix, own + self.ids, matrix_names=names)

    def source(self) -> tuple[Source, Options]:
        """Still without its tables."""
        id_name = ID if self.ids else None
        source = Source(self.what, id_name=id_name, has_lost_points=self.is_tracked)
        return source, library_options(self.options, self.roles, self.coordinates)


def read_frames(reader: ArrayReader, times: Array) -> Generator[Table, None, None]:
    step = max(1, VALUES_AT_ONCE * len(times) // reader.array.size)
    for start in range(0, len(times), step):
        for number, table in enumerate(reader.tables(slice(start, start + step)), start):
            table.name, table.times = f"frame {number}", times[number : number + 1]
            yield table


def own_times(data: Any, clock: Any, source: Source, options: Options) -> Values:
    """Those of the coordinate `clock`. The source gets their name and unit."""
    is_numbered = str(options.get("time")).lower() == "frame" and clock.name != options["time"]
    if is_numbered or clock.name not in data.coords:
        source.time_name = "frame" if is_numbered or is_unnamed(clock.name) else str(clock.name)
        return Values(Kind.NUMBERS, np.arange(clock.size, dtype=float))
    source.time_name = str(clock.name)
    unit = clock.attrs.get("units", data.attrs.get("time_unit", ""))  # the second is movement's
    source.time_unit = "s" if clock.dtype.kind == "m" else str(unit)
    try:
        return time_values(clock.to_index())
    except InputError as cause:
        raise InputError(f"{source.name}, {clock.name!r}: {cause}; or give times=") from cause


def time_and_layout(
    array: Any, what: str, options: Options, is_series: bool
) -> tuple[Hashable | None, Layout]:
    if array.size == 0 or array.ndim == 0:
        raise InputError(f"{what} has the shape {array.shape}, and so no points")
    role_names(options)  # which checks that they are names
    time = find_time(array, options.get("time"), what)
    if time is None and is_series and array.ndim > 2:
        if not is_unnamed(array.dims[0]):
            raise InputError(
                f"{described(array, what)}, and none is named as the time; choose with time="
            )
        time = array.dims[0]
    dimension = None if time is None else array[time].dims[0]
    return time, layout_of(array, dimension, bool(options.get("distances")), what)


def cloud_input(data: Any, what: str, options: Options) -> tuple[Source, Options]:
    array = chosen_array(data, what, options)
    time, layout = time_and_layout(array, what, options, is_series=False)
    if array.sizes.get(layout.frames, 1) > 1:
        raise InputError(
            f"{what} holds {array.sizes[layout.frames]} frames, not one cloud; use topotip.run "
            f"for a series, or take a frame as with .isel({{{layout.frames!r}: 0}})"
        )
    reader = ArrayReader(data, array, layout, what, options)
    source, named = reader.source()
    source.tables = reader.tables(slice(None))
    if time is not None and layout.frames is None and ("time" in options or "delay" in options):
        source.tables[0].times = own_times(data, array[time], source, options).array
    return source, named


def list_clouds(data: Any, what: str, options: Options) -> list[Any]:
    """Along its time, or else along the first dimension that is not that of the coordinates."""
    array = chosen_array(data, what, options)
    if array.ndim < 3:
        raise InputError(f"{described(array, what)}, but must be a list of clouds")
    time = find_time(array, None, what)
    if time is None:
        space = find_space(array, list(array.dims), what)
        time = next(name for name in array.dims if name != space)
    (dimension,) = array[time].dims
    return [data.isel({dimension: number}) for number in range(array.sizes[dimension])]


def series_input(data: Any, times: Any, what: str, options: Options) -> tuple[Source, Options]:
    array = chosen_array(data, what, options)
    time, layout = time_and_layout(array, what, options, is_series=True)
    reader = ArrayReader(data, array, layout, what, options)
    source, named = reader.source()
    if layout.frames is None:
        source.tables = reader.tables(slice(None))
    if times is None and time is None:
        if cuts_windows(options):
            return source, named
        raise InputError(
            f"{described(array, what)}, so it is one cloud and not a series. Name a coordinate "
            "with time=, or give times= with one per row; for a signal, add signal=True"
        )
    if times is None:
        moments = own_times(data, array[time], source, options)
    elif layout.frames is None:
        moments = checked_times(times, reader.count, "row")
    else:
        moments = checked_times(times, array.sizes[layout.frames], "frame")
    source.times_are_dates = moments.kind == Kind.DATES
    if layout.frames is None:
        source.tables[0].times = moments.array
    else:
        check_frame_times(
            moments.array, what if times is None else "times", "; give times= with one for each"
        )
        source.stream = Stream(partial(read_frames, reader, moments.array), len(moments.array))
    return source, named
