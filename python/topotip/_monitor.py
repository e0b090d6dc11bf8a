"""Frames that come one at a time."""

import ctypes
import json
import math
import os
import shutil
import tempfile
import weakref
from collections.abc import Sequence
from pathlib import Path
from types import TracebackType
from typing import Any, Literal

import numpy as np
import pandas as pd

from topotip._arrays import as_numbers, as_points
from topotip._files import ResultFiles
from topotip._library import Answer, Request, library
from topotip._options import TIME_NAMES, options_of, refuses_unknown_options
from topotip._result import Result
from topotip._sources import c_bytes
from topotip._tables import as_data_frame, name_columns, name_of
from topotip._types import (
    Cloud,
    ColumnName,
    ColumnNames,
    Dimensions,
    Moment,
    Options,
    PathLike,
    Sides,
    Times,
    Weights,
)
from topotip.errors import InputError

Row = dict[str, Any]


def as_table(points: Any, is_signal: bool) -> pd.DataFrame:
    """An array's columns are named as in the points.csv of a run."""
    table = as_data_frame(points, "points")
    if table is not None:
        return table.rename(columns=name_of)
    values = as_points(
        np.atleast_1d(as_numbers(points, "points")) if is_signal else points, "points"
    )
    names = [f"x{k}" if is_signal else f"x_{k + 1}" for k in range(values.shape[1])]
    return pd.DataFrame(values, columns=names)


def has_times(table: pd.DataFrame, options: Options) -> bool:
    if "time" in options:
        return isinstance(options["time"], int) or options["time"] in table
    return any(str(name).lower() in TIME_NAMES for name in table)


def spelt(times: Any) -> Any:
    """Dates in ISO 8601, and durations in seconds."""
    values = pd.Series(times)
    if values.dtype == object or isinstance(values.dtype, pd.PeriodDtype):
        values = pd.Series(
            [time.start_time if isinstance(time, pd.Period) else time for time in values]
        )
    if values.dtype.kind == "m":
        return values.dt.total_seconds().to_numpy()
    return [time.isoformat() if hasattr(time, "isoformat") else time for time in values]


def release(address: int | None, borrowed: Request, temporary: Path | None, owner: int) -> None:
    """`borrowed` holds the options until now. A forked child leaves the parent's monitor alone."""
    if os.getpid() != owner:
        return
    if address:
        library.topotip_python_close_monitor(ctypes.c_void_p(address))
    if temporary:
        shutil.rmtree(temporary, ignore_errors=True)


class Monitor:
    """Takes a frame at a time, and gives each the warning that `run` would.

    >>> monitor = topotip.Monitor()
    >>> for points in frames:
    ...     if monitor.push(points)["alarm"]:
    ...         break
    >>> print(monitor.result())

    Attributes:
        frames: How many frames it has taken, counting those that were already in its folder.
        time: The last frame's time as a number, or None before the first.
    """

    @refuses_unknown_options
    def __init__(
        self,
        output: PathLike | None = None,
        *,
        # options of watch
        array: str | None = None,
        time: ColumnName | None = None,
        id: ColumnName | None = None,
        weights: Weights | None = None,
        columns: ColumnNames | None = None,
        min_score: float = 0.0,
        drop_missing: bool = False,
        distances: bool = False,
        box: Sides | None = None,
        delay: int | Sequence[int] | None = None,
        window: int | None = None,
        in_order: bool = False,
        every: int | None = None,
        standardize: bool = False,
        max_points: int | None = None,
        landmarks: int | None = None,
        dim: Dimensions = 1,
        cycles: int | Literal["all"] = 10,
        ties: Literal["geometric", "index"] = "geometric",
        threshold: float | None = None,
        incidence: Literal["binary", "harmonic"] = "binary",
        kernel: Literal["gaussian", "euclidean", "squared"] = "gaussian",
        alpha: float = 0.5,
        beta: float = 1.0,
        gamma: float = 0.5,
        eps_points: float = 0.003,
        eps_cycles: float = 0.01,
        max_iterations: int = 2000,
        field: Literal["entropy", "geom"] = "entropy",
        unpaired: bool = False,
        fixed_axes: bool = False,
        seed: int = 0,
        cpu: Literal["plain", "neon", "avx2", "avx512"] = "avx512",
        force: bool = False,
        threads: int | None = None,
        quiet: bool = False,
        # end of options
    ) -> None:
        """Opens the folder, and goes on from the frames that a monitor left there.

        Args:
            output: The results folder, which keeps every frame. By default a temporary one.

        Options:
            array: the points' entry of obsm, variable of a Dataset or array of an NPZ file.
            time: the time column (default: time, t, date or frame).
            id: the column that names each point, so that it can be followed between frames.
            weights: a column of the points' masses; with arrays, an array for each.
            columns: the columns of the coordinates, by name or by number from 1.
            min_score: leave out the points that a tracker scored lower than this.
            drop_missing: leave out rows with a missing value, and count them.
            distances: read each frame as a square matrix of distances, and not as points.
            box: the sides of a periodic box, with 0 for an open axis; none ignores a file's box,
                and takes longitude and latitude as plain numbers.
            delay: make each point of a signal from DIM samples that lie LAG samples apart.
            window: cut a signal into frames of this many points.
            in_order: take a signal's rows as successive samples, even where its times have gaps.
            every: keep every Nth frame; for a signal, move the window by N samples (default: all
                frames, or half a window).
            standardize: rescale each coordinate to a mean of 0 and a deviation of 1 in the
                reference.
            max_points: keep a random sample of this many points of each larger frame.
            landmarks: replace each larger frame by this many well-spread points, which bounds the
                error of its bars.
            dim: which features get bars: 0 for clusters, 1 for loops, 2 for cavities; clusters are
                counted even without 0.
            cycles: how many of each frame's longest bars to keep, per dimension.
            ties: how equal edges are ordered: geometric, which row order cannot change, or index,
                for the cycles of Ripserer.jl.
            threshold: ignore edges longer than this; a bar that is still alive there is cut off.
            incidence: how points belong to a cycle: binary, for on or off it, or harmonic, for
                graded weights.
            kernel: the function of distance that geom compares: gaussian, euclidean or squared.
            alpha: the weight of geom in the transport's cost, from 0 to 1; that of topo is 1 minus
                this.
            beta: the weight of hyper in the transport's cost.
            gamma: the weight of he_v in he_sym, from 0 to 1; that of he_e is 1 minus this.
            eps_points: how much the matching of points is blurred; 0 is exact and slower.
            eps_cycles: how much the matching of cycles is blurred; 0 is exact.
            max_iterations: the most steps that one transport solve may take.
            field: the value that each point gets in the column field: entropy, for the change in
                its cycles' entropy, or geom, for its share of the change of shape.
            unpaired: in under 12 frames, test frames as independent samples even if their points
                have ids.
            fixed_axes: count a shift, a turn or a mirror image as change too.
            seed: the seed of all random numbers.
            cpu: the widest vector instructions to use, if the CPU has them: plain, neon, avx2 or
                avx512.
            force: replace existing results.
            threads: the most threads to use (default: one per core).
            quiet: print only errors and warnings.
        """
        self._options = name_columns(options_of("watch", locals()))
        self._temporary = None if output is not None else Path(tempfile.mkdtemp(prefix="topotip-"))
        self._folder = self._temporary or Path(self._options["output"]).absolute()
        self._written = 0  # the frames that the folder is known to have results of
        opening = Request("open_monitor", options=self._options | {"output": self._folder})
        try:
            self._note_place(opening.run()[1])
        finally:
            self._address = opening.monitor
            self._release = weakref.finalize(
                self, release, self._address, opening, self._temporary, os.getpid()
            )

    def _note_place(self, answer: Answer) -> None:
        frames, time = answer.view(float).tolist()
        self.frames = int(frames)
        self.time: float | None = None if math.isnan(time) else time

    def _request(self, function: str, **members: Any) -> Request:
        if not self._release.alive:
            raise InputError("the monitor is closed")
        return Request(function, monitor=self._address, **members)

    def _with_times(self, table: pd.DataFrame, time: Any) -> pd.DataFrame:
        if has_times(table, self._options):
            if time is not None:
                raise InputError("the points have a time column, so leave out time=")
            return table
        name = self._options.get("time", "time")
        if "window" not in self._options:
            following = 0 if self.time is None else self.time + 1
            timed = table.assign(**{name: spelt([following if time is None else time])[0]})
            # Last, it leaves the columns their numbers, but a matrix has its time first.
            return timed[[name, *table]] if self._options.get("distances") else timed
        if time is not None and np.size(time) != len(table):
            raise InputError(f"there are {len(table)} samples, but {np.size(time)} times")
        return table if time is None else table.assign(**{name: spelt(np.atleast_1d(time))})

    def push(self, points: Cloud, time: Moment | Times | None = None) -> Row:
        """Measures a frame. After an error the monitor is as it was.

        Args:
            points: An array or a table with a row per point. With `window`, the next samples.
            time: The frame's, or each sample's. By default 0, 1, 2 and so on.

        Returns:
            The frame's row of `curves`, in which `tau` and `state` are None. For a signal, that of
            the window with the highest warning among those that the samples completed; if they
            completed none, only `time`, which is None, and a `warning` and an `alarm` of 0.
        """
        table = self._with_times(as_table(points, "window" in self._options), time)
        if table.empty:
            raise InputError("points has no rows")
        text = table.to_csv(index=False, na_rep="nan", lineterminator="\n").encode(
            errors="surrogateescape"
        )
        lines, place = self._request("push", borrowed=(self, text), table=c_bytes(text)).run()[:2]
        self._note_place(place)
        rows = [json.loads(line) for line in reversed(lines.tobytes().splitlines())]
        return max(
            rows, key=lambda row: row["warning"], default={"time": None, "warning": 0.0, "alarm": 0}
        )

    def _finish(self) -> None:
        is_temporary = self._temporary is not None
        self._request("finish_monitor", borrowed=self, output_is_temporary=is_temporary).run()
        self._written = self.frames

    def result(self) -> Result:
        """The verdict on the frames so far, which it also writes to the folder. More may follow."""
        self._finish()
        return Result(ResultFiles.read(self._folder, is_temporary=self._temporary is not None))

    def close(self) -> None:
        """Makes `output` a results folder of all the frames, and unlocks it."""
        try:
            if self._release.alive and self._temporary is None and self.frames > self._written:
                self._finish()
        finally:
            self._release()

    def __enter__(self) -> "Monitor":
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        trace: TracebackType | None,
    ) -> None:
        self.close()
