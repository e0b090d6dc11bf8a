"""The rows of a run's tables that bear on one event."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from topotip._types import Array
from topotip.errors import InputError

if TYPE_CHECKING:
    from topotip._result import Result

Event = Mapping[Any, Any]  # a row of events.csv


@dataclass
class Side:
    """A frame beside the event."""

    time: float
    cloud: Array
    points: pd.DataFrame  # per row of the cloud: its row of changes.csv, and its `cluster`
    loop: pd.DataFrame  # the edges of the event's own loop, if this frame has it


@dataclass
class Evidence:
    event: Event
    curves: pd.DataFrame
    shares: "pd.Series[float]"  # by coordinate; none for distances
    sides: list[Side]
    coordinates: list[str]
    time_name: str
    is_periodic: bool


def time_name(record: Mapping[str, Any]) -> str:
    """Without a column of times, the unit is what was counted: frames, files or samples."""
    return str(record["columns"]["time"] or record["columns"]["time_unit"])


def rows_of(table: pd.DataFrame, event: Event, /, **values: object) -> pd.DataFrame:
    """Those of the event's group that have these values."""
    if "group" in event:
        values["group"] = event["group"]
    for column, value in values.items():
        table = table[table[column].isin([value])]
    return table


def gather_side(result: "Result", event: Event, time: float, coordinates: list[str]) -> Side:
    points = rows_of(result.points, event, time=time)
    changes = rows_of(result.changes, event, time=time, event=event["event"])
    cycles = rows_of(result.bars, event, time=time, track=event["track"])["cycle"]
    came = event["after"] > event["before"]
    if time != event["time_after" if came else "time_before"]:
        cycles = cycles.head(0)  # the track goes on, but as noise
    edges = rows_of(result.edges, event, time=time)
    return Side(
        time,
        points[coordinates].to_numpy(float),
        points[["point", "cluster"]].merge(changes, on="point", how="left"),
        edges[edges["cycle"].isin(cycles)],
    )


def gather_evidence(result: "Result", number: int, coordinates: list[str]) -> Evidence:
    drivers, count = result.drivers, len(result.events)  # a folder of format 1 says what it lacks
    if number not in range(count):
        known = f"they are numbered from 0 to {count - 1}" if count else "the run found none"
        raise InputError(f"there is no event {number!r}: {known}")
    event = result.events.to_dict("records")[int(number)]
    times = (event["time_before"], event["time_after"])
    shares = rows_of(drivers, event, event=number)["share"]
    coordinates = coordinates[: len(shares) or None]  # without those that a reconstruction lifts
    return Evidence(
        event,
        rows_of(result.curves, event),
        shares.set_axis(coordinates[: len(shares)]),
        [gather_side(result, event, time, coordinates) for time in times],
        coordinates,
        time_name(result.record),
        bool(result.record["periodic"]),
    )
