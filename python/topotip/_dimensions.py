"""Which of a DataArray's dimensions are those of the time, the coordinates and the points."""

import re
from collections.abc import Hashable
from typing import Any, NamedTuple

from topotip._labelled import in_words
from topotip._options import TIME_NAMES
from topotip.errors import InputError

# Each also counts in the plural.
TIME_WORDS = f"{' '.join(TIME_NAMES)} step timestep timepoint day"
SPACE_WORDS = (
    "space coordinate coord feature axis axes dim dimension component pc channel gene variable "
    "xy xyz"
)
POINT_WORDS = (
    "point keypoint bodypart individual animal agent particle atom cell sample obs id track"
)


class Layout(NamedTuple):
    frames: Hashable | None  # None where all rows are one table
    points: list[Hashable]
    space: Hashable | None  # None where a point has one coordinate


def stem(name: Hashable) -> str:
    return str(name).lower().removesuffix("s")


def named_among(names: list[Hashable], words: str) -> list[Hashable]:
    return [name for name in names if stem(name) in map(stem, words.split())]


def is_unnamed(dimension: Hashable) -> bool:
    return re.fullmatch(r"dim_\d+", str(dimension)) is not None


def are_axes(labels: Any) -> bool:
    return 1 < len(labels) <= 3 and {str(label).lower() for label in labels} <= {"x", "y", "z"}


def described(array: Any, what: str) -> str:
    return f"{what} has the dimensions {in_words(array.dims)}"


def find_time(array: Any, wanted: str | None, what: str) -> Hashable | None:
    """A dimension, or a coordinate along one. `wanted` is the option."""
    along_one = [name for name, values in array.coords.items() if values.ndim == 1]
    if wanted in (*array.dims, *along_one):
        return wanted
    if wanted is not None and wanted.lower() != "frame":
        known = dict.fromkeys([*array.dims, *along_one])
        raise InputError(f"{what} has no {wanted!r} for time=; it has {in_words(known)}")
    found = (
        named_among(list(array.dims), TIME_WORDS)
        or named_among(along_one, " ".join(TIME_NAMES))
        or [name for name in array.dims if array[name].dtype.kind in "Mm"]
    )
    if len(found) > 1:
        raise InputError(f"{what}: {in_words(found)} could each be the time; choose with time=")
    if found and found[0] not in array.coords:  # whose times may be a coordinate by another name
        beside = [name for name in along_one if array[name].dims == (found[0],)]
        found = named_among(beside, " ".join(TIME_NAMES)) or found
    return found[0] if found else None


def find_space(array: Any, candidates: list[Hashable], what: str) -> Hashable | None:
    found = named_among(candidates, SPACE_WORDS) or [
        name for name in candidates if name in array.indexes and are_axes(array.indexes[name])
    ]
    if "space" in found:
        return "space"
    if len(found) > 1:
        raise InputError(
            f"{what}: {in_words(found)} could each hold a point's coordinates; rename the one "
            f"that does, as with .rename({{{found[-1]!r}: 'space'}})"
        )
    return found[0] if found else None


def table_layout(array: Any, time: Hashable | None, space: Hashable | None) -> Layout:
    """Of one or two dimensions. Where the names say nothing, the first has the rows."""
    dimensions = list(array.dims)
    if len(dimensions) == 1:
        return Layout(None, dimensions, None)
    if space is None:
        rows = [time] if time is not None else named_among(dimensions, POINT_WORDS)
        space = dimensions[0] if rows == dimensions[1:] else dimensions[1]
    return Layout(None, [name for name in dimensions if name != space], space)


def is_space_by_its_place(array: Any, rest: list[Hashable]) -> bool:
    """As in a plain array the last is, where the others can only be points."""
    *others, last = rest
    are_points = all(is_unnamed(name) or named_among([name], POINT_WORDS) for name in others)
    return last == array.dims[-1] and are_points and not named_among([last], POINT_WORDS)


def layout_of(array: Any, time: Hashable | None, are_distances: bool, what: str) -> Layout:
    """`time` is a dimension. The points' are sorted, so that their order makes no difference."""
    rest = [name for name in array.dims if name != time]
    if not rest:
        return table_layout(array, time, None)
    space = rest[-1] if are_distances else find_space(array, rest, what)
    if array.ndim <= 2:
        return table_layout(array, time, space)
    if space is None and not is_space_by_its_place(array, rest):
        raise InputError(
            f"{described(array, what)}, and their names do not show which holds a point's "
            "coordinates. Rename that one to 'space', or add it with .expand_dims('space') if a "
            "point has one value"
        )
    space = rest[-1] if space is None else space
    return Layout(time, sorted((name for name in rest if name != space), key=str), space)
