"""Public data sets whose changes are known."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from command import Event, Results, print_table, run_file

MOST_SHOWN = 4


def has_transitions(results: Results) -> bool:
    """The jumps in the potential energy, give or take two frames of 0.4 ps."""
    times = sorted(event.time for event in results.events[:2] if event.course == "step")
    return len(times) == 2 and abs(times[0] - 47.0) <= 0.8001 and abs(times[1] - 71.4) <= 0.8001


def has_reversals(results: Results) -> bool:
    def reversal(time: float) -> Event | None:
        near = (event for event in results.events if event.earliest <= time <= event.latest)
        return next((event for event in near if "reversed" in event.sentence), None)

    events = [reversal(time) for time in (112, 172, 242)]
    return len({event.time for event in events if event}) == 3


def forms_a_mill(results: Results) -> bool:
    event = results.strongest("topological")
    return event is not None and event.evidence == "loops" and 13 <= event.time <= 33


@dataclass(frozen=True)
class DataSet:
    path: str
    options: str
    wanted: str
    is_right: Callable[[Results], bool]


DATA_SETS = {
    "aluminium": DataSet(
        "molecules/aluminium.xyz.gz", "", "melts at 47.0, freezes at 71.4", has_transitions
    ),
    "water": DataSet("molecules/liquid_water.xyz.gz", "", "nothing", lambda r: not r.events),
    "helium": DataSet(
        "molecules/helium.xyz.gz",
        "",
        "expands",
        lambda r: any("grew" in event.sentence for event in r.events[:1]),
    ),
    "cells": DataSet(
        "cells/emt.csv",
        "--time samples",
        "move",
        lambda r: any("The cloud moved" in remark for remark in r.remarks),
    ),
    "fish": DataSet(
        "fish/sunbleak.csv",
        "--columns x,y,vx,vy --standardize --fixed-axes --drop-missing --max-points 300",
        "reverse near 112, 172 and 242",
        has_reversals,
    ),
    "swarm": DataSet(
        "swarm/dorsogna_xy.csv", "--time t --columns x,y", "core empties, 13 to 33", forms_a_mill
    ),
}


def validate(data: Path) -> tuple[bool, Results | None]:
    """Whether every verdict is right, and the swarm's results."""
    if not data.is_dir():
        print(f"\nReal data: skipped, since {data} is absent.")
        return True, None
    rows, met, found = [], True, {}
    for name, known in DATA_SETS.items():
        results = found[name] = run_file(data / known.path, known.options)
        right = known.is_right(results)
        met &= right
        said = [event.sentence for event in results.events[:MOST_SHOWN]] or ["No event."]
        if len(results.events) > MOST_SHOWN:
            said.append(f"And {len(results.events) - MOST_SHOWN} more.")
        said += [remark.split(" That is")[0] for remark in results.remarks if "moved:" in remark]
        alarms = f"{results.curves['alarm'].mean():.0%}"
        rows.append([name, known.wanted, "yes" if right else "**no**", alarms, "<br>".join(said)])
    print_table("Real data", ["series", "known", "right", "alarms", "topotip says"], rows)
    return met, found["swarm"]
