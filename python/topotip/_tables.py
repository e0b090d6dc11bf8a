"""From a table of any library to typed columns, and from its labels to those columns' names."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from topotip._options import TIME_NAMES
from topotip._sources import Column, Kind, Table
from topotip._types import Options
from topotip._values import (
    check_times_stay_apart,
    from_polars,
    is_instance,
    label_values,
    values_of,
)
from topotip.errors import InputError, SettingError

ONE_COLUMN = ("time", "id", "weights")
SEVERAL_COLUMNS = ("columns", "group")


def table_from_mapping(columns: Mapping[Any, Any], what: str) -> pd.DataFrame:
    try:
        if isinstance(columns, dict) and all(np.ndim(values) == 1 for values in columns.values()):
            return pd.DataFrame(columns)
    except ValueError as cause:
        raise InputError(f"{what} is a dict, but no table of columns: {cause}") from cause
    raise InputError(
        f"{what} is a {type(columns).__name__}, but no dict of columns. Give a DataFrame, or a "
        "list of frames and their times"
    )


def as_data_frame(data: Any, what: str) -> pd.DataFrame | None:
    """None for what is no table. What only looks like one is refused."""
    if isinstance(data, pd.DataFrame):
        return data
    if isinstance(data, np.ndarray):
        if data.dtype.names is None or data.ndim != 1:
            return None
        return pd.DataFrame({name: data[name] for name in data.dtype.names})
    if is_instance(data, "polars", "DataFrame"):
        return pd.DataFrame({column.name: from_polars(column) for column in data.iter_columns()})
    if isinstance(data, Mapping):
        return table_from_mapping(data, what)
    if not any(hasattr(type(data), name) for name in ("columns", "colnames", "schema", "obs")):
        return None
    if type(data).__module__.startswith("pyarrow") and hasattr(type(data), "to_pandas"):
        return pd.DataFrame(data.to_pandas(integer_object_nulls=True))  # or they lose digits
    if hasattr(type(data), "to_pandas"):
        return pd.DataFrame(data.to_pandas())
    raise InputError(
        f"{what} is a {type(data).__name__}, which topotip does not read. Collect or convert it "
        "into a pandas or Polars DataFrame, an Arrow table or an array"
    )


def name_of(label: Hashable) -> str:
    """What the results call a column. A bare number there would pass for a column's place."""
    if isinstance(label, tuple):
        return "_".join(str(level) for level in label if level != "")
    return label if isinstance(label, str) else f"x{label}"


def with_index_as_columns(frame: pd.DataFrame, options: Options) -> pd.DataFrame:
    """Each named level of the index becomes a column."""
    named = [name for name in frame.index.names if name is not None and name not in frame]
    if len(set(named)) < len(named):
        raise InputError(f"the index has the levels {named}, whose names must differ")
    if not named:
        return frame
    for option in options.keys() & {*ONE_COLUMN, *SEVERAL_COLUMNS}:
        for item in listed(options[option], list(frame.columns)):
            if is_number(item) and item not in frame and item <= frame.shape[1] + len(named):
                raise SettingError(
                    f"{option} has the number {item}, which may or may not count the index "
                    f"{named}; give the column's name"
                )
    return frame.reset_index(named)


def is_number(value: object) -> bool:
    return isinstance(value, int | np.integer) and not isinstance(value, bool)


def name_by_number(number: int, labels: Sequence[Hashable], option: str, as_label: bool) -> str:
    """A number counts from 1, but may also be a label."""
    places = [place for place, label in enumerate(labels, 1) if str(label) == str(number)]
    if not places:
        return str(number)
    if as_label or places[0] == number:
        return name_of(labels[places[0] - 1])
    raise SettingError(
        f"{option} has {number}, which could be the column with that label, or the one in that "
        f"place from 1. Give a label as text: '{number}' for the former, or "
        f"'{labels[number - 1]}' for the latter"
    )


def names_of_choice(choice: Sequence[Any], labels: Sequence[Hashable], option: str) -> list[str]:
    if any(isinstance(item, Iterable) and not isinstance(item, str | tuple) for item in choice):
        advice = "; for a time per row of a series, use times=" if option == "time" else ""
        raise SettingError(f"{option} takes the name or number of a column, and not values{advice}")
    # One number that can be no place, such as 0, shows that all are labels.
    as_labels = any(is_number(item) and not 1 <= item <= len(labels) for item in choice)
    by_text = {str(label): name_of(label) for label in labels}
    return [
        name_by_number(item, labels, option, as_labels)
        if is_number(item)
        else by_text.get(str(item), name_of(item))
        for item in choice
    ]


def csv_line(names: Iterable[str]) -> str:
    def cell(name: str) -> str:
        is_plain = name == name.strip() and "," not in name and '"' not in name
        return name if is_plain else '"' + name.replace('"', '""') + '"'

    return ",".join(map(cell, names))


def listed(choice: Any, labels: Sequence[Hashable]) -> list[Any]:
    """The columns in an option that takes several. Text is split at commas, as by the command."""
    if isinstance(choice, str | tuple) and choice in labels:
        return [choice]
    if isinstance(choice, str):
        return [name.strip() for name in choice.split(",")]
    return list(choice) if isinstance(choice, Iterable) else [choice]


def name_columns(options: Options, labels: Sequence[Hashable] = ()) -> Options:
    """The options, with their columns as the library knows them. `labels` are those of a table."""
    named = dict(options)
    for option in options.keys() & ONE_COLUMN:
        (named[option],) = names_of_choice([options[option]], labels, option)
    for option in options.keys() & SEVERAL_COLUMNS:
        if labels or not isinstance(options[option], str):
            named[option] = csv_line(
                names_of_choice(listed(options[option], labels), labels, option)
            )
    return named


def typed_column(label: Hashable, cells: "pd.Series[Any]", options: Options) -> Column:
    """`options` are the caller's own."""
    name, values = name_of(label), values_of(cells)
    if values.kind != Kind.DATES:
        return Column(name, repr(label), values)
    if label == options.get("id") or label in listed(options.get("group", ()), [label]):
        return Column(name, repr(label), label_values(cells))  # as their owner writes them
    if label == options.get("time") or ("time" not in options and name.lower() in TIME_NAMES):
        check_times_stay_apart(cells, values, f"the column {label!r}")
    return Column(name, repr(label), values)


def with_deeplabcut_names(frame: pd.DataFrame) -> pd.DataFrame:
    """As its file is read: without the scorer, and with the index as the frame."""
    if frame.columns.names[0] != "scorer" or frame.columns.names[-1] != "coords":
        return frame
    names = [".".join(map(str, levels[1:])) for levels in frame.columns]
    is_numbered = frame.index.name is None and pd.api.types.is_integer_dtype(frame.index)
    return frame.set_axis(names, axis=1).rename_axis("frame" if is_numbered else frame.index.names)


def typed_table(frame: pd.DataFrame, options: Options, what: str) -> tuple[Table, Options]:
    """With the options as `name_columns` gives them."""
    frame = with_index_as_columns(with_deeplabcut_names(frame), options)
    if frame.empty:
        raise InputError(f"{what} is a table without {'columns' if len(frame) else 'rows'}")
    named = name_columns(options, list(frame.columns))
    columns = [typed_column(label, cells, options) for label, cells in frame.items()]
    return Table(what, len(frame), columns=columns), named
