"""Running the command as a user would, and reading what it wrote."""

import csv
import json
import os
import subprocess
import tempfile
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Table = NDArray[np.void]
Result = TypeVar("Result")

PROGRAM = os.environ.get("TOPOTIP", str(Path(__file__).parents[1] / "build/topotip"))

# Seeds below this were used while the method was designed and tuned.
FIRST_SEED = 10_000


@dataclass
class Series:
    times: Array
    clouds: list[Array]
    options: str = ""  # that say what the points are, such as their box


@dataclass
class Event:
    kind: str
    time: float
    earliest: float
    latest: float
    p_value: float
    course: str
    evidence: str
    before: float
    after: float
    sentence: str
    time_before: float
    time_after: float
    extent: str


@dataclass
class Results:
    curves: Table
    bars: Table
    events: list[Event]
    remarks: list[str]
    tables: dict[str, Table]  # any others that were asked for

    def strongest(self, kind: str) -> Event | None:
        return next((event for event in self.events if event.kind == kind), None)


def read_table(path: Path) -> Table:
    return np.atleast_1d(np.genfromtxt(path, delimiter=",", names=True))


def read_event(row: dict[str, str]) -> Event:
    cells: dict[str, Any] = {
        field.name: float(row[field.name]) if field.type is float else row[field.name]
        for field in fields(Event)
    }
    return Event(**cells)


def run_file(path: Path, options: str = "", tables: Iterable[str] = ()) -> Results:
    with tempfile.TemporaryDirectory() as folder:
        command = [PROGRAM, "run", str(path), "-o", folder, "--quiet", *options.split()]
        subprocess.run(command, check=True)
        with open(Path(folder, "events.csv")) as file:
            events = list(map(read_event, csv.DictReader(file)))
        curves, bars = (read_table(Path(folder, f"{name}.csv")) for name in ("curves", "bars"))
        remarks = json.loads(Path(folder, "run.json").read_text())["remarks"]
        others = {name: read_table(Path(folder, f"{name}.csv")) for name in tables}
        return Results(curves, bars, events, remarks, others)


def run_signal(signal: Array, options: str = "--signal") -> Results:
    """On one thread."""
    with tempfile.NamedTemporaryFile(suffix=".npy") as file:
        np.save(file.name, signal)
        return run_file(Path(file.name), f"--threads 1 {options}")


def run(series: Series, options: str = "", tables: Iterable[str] = ()) -> Results:
    """On one thread. The table's column `id` holds the row numbers."""
    rows = [
        np.column_stack([np.full(len(cloud), time), np.arange(len(cloud)), cloud])
        for time, cloud in zip(series.times, series.clouds, strict=True)
    ]
    header = ",".join(["time", "id", *(f"x{k}" for k in range(series.clouds[0].shape[1]))])
    with tempfile.NamedTemporaryFile("w", suffix=".csv") as file:
        np.savetxt(file, np.vstack(rows), fmt="%.10g", delimiter=",", header=header, comments="")
        file.flush()
        return run_file(Path(file.name), f"--threads 1 {series.options} {options}", tables)


def over_seeds(work: Callable[[int], Result], seeds: int) -> list[Result]:
    with ProcessPoolExecutor() as pool:
        return list(pool.map(work, range(FIRST_SEED, FIRST_SEED + seeds)))


def print_table(title: str, header: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    names = list(header)
    print(f"\n## {title}\n\n| {' | '.join(names)} |\n|{'---|' * len(names)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
