"""The objects of AnnData, MDAnalysis and xarray, none of which is imported for them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd

from topotip import _anndata, _mdanalysis, _xarray
from topotip._dimensions import TIME_WORDS, named_among
from topotip._sources import Source, Table
from topotip._types import Options
from topotip._values import is_instance
from topotip.errors import InputError


class Reader(NamedTuple):
    cloud: Callable[[Any, str, Options], tuple[Source, Options]]
    series: Callable[[Any, Any, str, Options], tuple[Source, Options]]


ANNDATA = Reader(_anndata.cloud_input, _anndata.series_input)
ATOMS = Reader(_mdanalysis.cloud_input, _mdanalysis.series_input)
XARRAY = Reader(_xarray.cloud_input, _xarray.series_input)


def reader_of(data: Any) -> Reader | None:
    """None for any other kind of data."""
    if is_instance(data, "anndata", "AnnData"):
        return ANNDATA
    if is_instance(data, "MDAnalysis", "Universe", "AtomGroup"):
        return ATOMS
    if is_instance(data, "xarray", "DataArray", "Dataset") and not _xarray.is_plain(data):
        return XARRAY
    if is_instance(data, "MDAnalysis.coordinates.base", "ProtoReader", "FrameIteratorBase"):
        raise InputError(
            f"a {type(data).__name__} has frames but no atoms; give its Universe or an AtomGroup, "
            "and keep fewer frames with every="
        )
    if is_instance(data, "MDAnalysis", "ResidueGroup", "SegmentGroup"):
        raise InputError(f"a {type(data).__name__} has no positions; give its .atoms")
    return None


def check_are_single_frames(objects: Sequence[Any]) -> None:
    """A list that was made while going through a trajectory holds its last frame many times."""
    for number, data in enumerate(objects):
        if reader_of(data) is ATOMS and len(_mdanalysis.trajectory_of(data, f"frame {number}")) > 1:
            raise InputError(
                f"frame {number} has a whole trajectory, of which only one frame would be read. "
                "Give one Universe or AtomGroup and no list; a Universe takes several files"
            )


def check_atoms_differ(clouds: Sequence[Any]) -> None:
    """For the same reason, where each is to be the frame at which it is."""
    groups = [cloud for cloud in clouds if reader_of(cloud) is ATOMS]
    if len(set(map(id, groups))) < len(groups):
        raise InputError(
            "the same atoms come twice, and would be read at the same frame both times; give their "
            "positions in each frame"
        )


def times_of_objects(objects: Sequence[Any]) -> Any:
    """Those that frames taken from an xarray still have, if all do and they differ; or None."""
    if any(reader_of(data) is not XARRAY for data in objects):
        return None
    for name in named_among(list(objects[0].coords), TIME_WORDS):
        if all(name in data.coords and data[name].ndim == 0 for data in objects):
            times = pd.Series([data[name].values[()] for data in objects])
            return times if times.is_unique else None
    return None


def with_common_time(objects: Sequence[Any], options: Options) -> Options:
    """The options, with the time column that AnnDatas all have."""
    if any(reader_of(data) is not ANNDATA for data in objects):
        return options
    first, *others = map(_anndata.time_columns, objects)
    is_common = len(first) == 1 and all(columns == first for columns in others)
    return {"time": first[0]} | options if is_common else options


def without_ids(source: Source) -> Source:
    """Those that it has of its own."""
    tables = [
        replace(table, columns=[c for c in table.columns if c.name != source.id_name])
        for table in source.tables
    ]
    return replace(source, tables=tables, id_name=None)


def join_clouds(clouds: Sequence[Source], name: str) -> Source:
    """A table for each. Their own ids and coordinates' names count only if all have some."""
    if not all(cloud.id_name for cloud in clouds):
        clouds = [without_ids(cloud) for cloud in clouds]
    are_named = all(cloud.tables[0].matrix_names for cloud in clouds)
    tables: list[Table] = [
        replace(table, matrix_names=table.matrix_names if are_named else ())
        for cloud in clouds
        for table in cloud.tables
    ]
    has_lost_points = all(cloud.has_lost_points for cloud in clouds)
    return replace(clouds[0], name=name, tables=tables, has_lost_points=has_lost_points)
