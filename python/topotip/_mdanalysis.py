"""An MDAnalysis Universe or AtomGroup: its atoms in each frame, with the box and the time."""

import math
import os
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from functools import partial
from threading import RLock
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from topotip._labelled import (
    ID,
    choose_coordinates,
    given_weights,
    in_words,
    library_options,
    reads_signals,
    refuse_array,
    role_columns,
    role_names,
    takes_own_ids,
)
from topotip._library import warn
from topotip._sources import Column, Kind, Source, Stream, Table, Values
from topotip._tables import is_number
from topotip._types import Array, Options
from topotip._values import frame_times, is_instance
from topotip.errors import InputError, SettingError

# Those that a message lists. Any other attribute with a value per atom serves too.
ATTRIBUTES = "names types elements resnames resids segids chainIDs ids masses charges"
OTHER_TIMES = "number the frames with time='frame', or give times= with one for each"

# A Universe is at one frame at a time, so threads that share it take turns.
LOCKS: WeakKeyDictionary[Any, RLock] = WeakKeyDictionary()


def lock_of(universe: Any) -> RLock:
    return LOCKS.setdefault(universe, RLock())


def trajectory_of(atoms: Any, what: str) -> Any:
    if not hasattr(atoms.universe, "trajectory"):
        raise InputError(f"{what} has no positions; load a trajectory into its Universe")
    return atoms.universe.trajectory


def attribute_of(atoms: Any, what: str, name: str, option: str) -> Any:
    """By its name in either number, as `resnames` or `resname`."""
    for spelling in (name, f"{name}s", f"{name}es"):
        values = getattr(atoms, spelling, None)
        if isinstance(values, np.ndarray) and values.shape == (len(atoms),):
            return values
    known = [name for name in ATTRIBUTES.split() if hasattr(atoms, name)]
    raise InputError(
        f"the atoms of {what} have no {name!r} for {option}=; they have {in_words(known)}"
    )


def atom_ids(universe: Any) -> Array:
    """The topology's, unless some repeat, as they do past 99,999 in a GRO or PDB file."""
    atoms = universe.atoms
    are_distinct = hasattr(atoms, "ids") and len(np.unique(atoms.ids)) == len(atoms)
    return np.asarray(atoms.ids if are_distinct else atoms.indices + 1, float)


def box_edges(dimensions: Any, what: str) -> Array:
    """A row for each. A length of 0 leaves its axis open, whatever its angles."""
    from MDAnalysis.lib.mdamath import triclinic_vectors

    lengths, angles = np.split(np.asarray(dimensions, float), 2)
    is_open = lengths == 0
    beside_open = is_open.sum() - is_open > 0  # each angle lies between the other two edges
    cell = np.r_[np.where(is_open, 1, lengths), np.where(beside_open, 90, angles)]
    edges: Array = triclinic_vectors(cell, dtype=np.float64)
    if not edges.any() or not np.isfinite(edges).all():
        raise InputError(
            f"{what}: no box has the lengths and angles {dimensions.tolist()}; give its sides "
            "with box=, or leave it out with box='none'"
        )
    edges[is_open] = 0
    return edges


class AtomReader:
    """Makes a table of the frame at which the atoms are."""

    def __init__(self, atoms: Any, what: str, options: Options) -> None:
        refuse_array(options, what)
        if options.get("distances") or reads_signals(options):
            raise InputError(f"{what} holds atoms, which are neither distances nor signals")
        self.atoms, self.what, self.options = atoms, what, options
        self.is_updating = is_instance(atoms, "MDAnalysis.core.groups", "UpdatingAtomGroup")
        self.roles = role_names(options)
        self.roles.pop("time", None)
        self.coordinates = choose_coordinates(["x", "y", "z"], self.roles, options, what)
        self.id_name = ID if takes_own_ids(self.roles) else None
        self.ids = atom_ids(atoms.universe)
        with lock_of(atoms.universe):
            if not self.is_updating and len(atoms) == 0:
                raise InputError(f"{what} is a selection without atoms")
            self.columns = self._columns()

    def _columns(self) -> list[Column]:
        ids = Column(ID, ID, Values(Kind.NUMBERS, self.ids[self.atoms.indices]))
        return [
            *([ids] if self.id_name else []),
            *role_columns(self.roles, partial(attribute_of, self.atoms, self.what), self.options),
            *given_weights(self.options, len(self.atoms), self.what),
        ]

    def _box(self, name: str) -> Array | None:
        dimensions, places = self.atoms.dimensions, self.coordinates.places
        if dimensions is None or "box" in self.options:
            return None
        edges = box_edges(dimensions, name)[places]
        if np.delete(edges, places, axis=1).any():
            raise InputError(
                f"{name} has a tilted box, which ties x, y and z together; use all three as the "
                "columns=, or leave the box out with box='none'"
            )
        return np.ascontiguousarray(edges[:, places]) if edges.any() else None

    def table(self, name: str) -> Table:
        points = np.ascontiguousarray(self.atoms.positions[:, self.coordinates.places], float)
        columns = self._columns() if self.is_updating else self.columns
        names = self.coordinates.names
        return Table(name, len(points), points, columns, matrix_names=names, box=self._box(name))

    def library_options(self) -> Options:
        return library_options(self.options, self.roles, self.coordinates)


def return_to(trajectory: Any, kept: Any) -> None:
    """To the frame of that copy of a Timestep, with whatever its owner had changed there."""
    step = trajectory[kept.frame]
    if not np.array_equal(step.dimensions, kept.dimensions):
        step.dimensions = kept.dimensions
    for name in ("positions", "velocities", "forces"):
        if hasattr(kept, name) and not np.array_equal(getattr(kept, name), getattr(step, name, ())):
            setattr(step, name, getattr(kept, name))


@contextmanager
def borrowed_trajectory(universe: Any) -> Iterator[Any]:
    with lock_of(universe):
        kept = universe.trajectory.ts.copy()
        try:
            yield universe.trajectory
        finally:
            return_to(universe.trajectory, kept)


def has_clock(trajectory: Any) -> bool:
    """Without one, MDAnalysis makes up steps of 1 ps."""
    return "time" in trajectory.ts.data or "dt" in trajectory.ts.data


def frame_name(trajectory: Any, number: int) -> str:
    path = trajectory.filename  # in a chain, that of the present file
    return f"frame {number}" + (f" ({os.path.basename(path)})" if isinstance(path, str) else "")


def checked_clock(time: float, last: float, name: str) -> float:
    if not math.isfinite(time):
        raise InputError(f"{name} has no time; {OTHER_TIMES}")
    if time <= last:
        fault = "repeats" if time == last else f"goes back from {last:.9g} to"
        raise InputError(f"{name}: the clock {fault} {time:.9g} ps; {OTHER_TIMES}")
    return time


def read_frames(
    reader: AtomReader, numbers: range, times: Array | None
) -> Generator[Table, None, None]:
    """By their numbers, since going through a trajectory takes a damaged frame for its end."""
    last = -math.inf
    with borrowed_trajectory(reader.atoms.universe) as trajectory:
        for number in numbers:
            step = trajectory[number]
            name = frame_name(trajectory, number)
            if not step.has_positions:  # a TRR file may save forces more often
                yield Table(name, 0)
                continue
            table = reader.table(name)
            last = checked_clock(step.time, last, name) if times is None else times[number]
            table.times = np.array([last], float)
            yield table


def group_of(data: Any) -> Any:
    """The `atoms` of a selection that updates would be those of one frame."""
    return data.atoms if data.universe is data else data


def cloud_input(data: Any, what: str, options: Options) -> tuple[Source, Options]:
    atoms = group_of(data)
    if "time" in options:
        raise SettingError(f"{what} is read at its current frame, so leave time out")
    with lock_of(atoms.universe):
        if not trajectory_of(atoms, what).ts.has_positions:
            raise InputError(f"{what} is at a frame without positions")
        reader = AtomReader(atoms, what, options)
        source = Source(what, [reader.table(what)], id_name=reader.id_name)
    return source, reader.library_options()


def own_times(source: Source, trajectory: Any, times: Any, options: Options) -> Array | None:
    """Names the source's times, and returns them unless they are the trajectory's clock."""
    if times is not None:
        moments = frame_times(times, len(trajectory))
        source.times_are_dates = moments.kind == Kind.DATES
        return moments.array
    choice = str(options.get("time", "time" if has_clock(trajectory) else "frame")).lower()
    if choice == "frame":
        source.time_name = "frame"
        return np.arange(len(trajectory), dtype=float)
    if choice != "time" or not has_clock(trajectory):
        raise InputError(f"{source.name} has no clock {options['time']!r} for time=; {OTHER_TIMES}")
    source.time_unit = "ps"
    return None


def series_input(data: Any, times: Any, what: str, options: Options) -> tuple[Source, Options]:
    atoms = group_of(data)
    trajectory = trajectory_of(atoms, what)
    if len(trajectory) < 2:
        raise InputError(f"a series needs two frames or more, and {what} has {len(trajectory)}")
    reader = AtomReader(atoms, what, options)
    source = Source(what, id_name=reader.id_name)
    moments = own_times(source, trajectory, times, options)
    options = reader.library_options()
    numbers = range(len(trajectory))
    if is_number(options.get("every")) and options["every"] > 1:  # so the others are never read
        numbers = numbers[:: options.pop("every")]
        warn(f"Kept {len(numbers)} of {len(trajectory)} frames (every).")
    source.stream = Stream(partial(read_frames, reader, numbers, moments), len(numbers))
    return source, options
