"""The public functions that take options.

`make signatures` writes the keywords between the marks, and each docstring's "Options", from
tables/options.def. The rest is by hand.
"""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import pandas as pd
from numpy.typing import ArrayLike

from topotip import _clouds, _fmri, _many, _series
from topotip._clouds import Comparison, Homology
from topotip._options import COMMANDS, options_of, plain_value, refuses_unknown_options
from topotip._result import Result
from topotip._types import (
    Array,
    Cloud,
    ColumnName,
    ColumnNames,
    Dimensions,
    Frames,
    Moment,
    PathLike,
    Sides,
    TableLike,
    Times,
    Weights,
    Workers,
)
from topotip.errors import SettingError

if TYPE_CHECKING:
    from nibabel.spatialimages import SpatialImage


@refuses_unknown_options
def run(
    frames: Frames,
    times: Times | None = None,
    *,
    output: PathLike | None = None,
    progress: bool | None = None,
    executor: Workers | None = None,
    parts: int = 16,
    # options of run
    array: str | None = None,
    time: ColumnName | None = None,
    id: ColumnName | None = None,
    group: ColumnNames | None = None,
    weights: Weights | None = None,
    columns: ColumnNames | None = None,
    min_score: float = 0.0,
    drop_missing: bool = False,
    distances: bool = False,
    box: Sides | None = None,
    signal: bool = False,
    delay: int | Sequence[int] | None = None,
    window: int | None = None,
    in_order: bool = False,
    every: int | None = None,
    standardize: bool = False,
    embed: Literal["none", "umap", "separate"] = "none",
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
    geodesic: Literal["mds", "lifted"] = "mds",
    match: Literal["transport", "id"] = "transport",
    pace: Literal["even", "neighbours"] = "even",
    unpaired: bool = False,
    reference: Moment | None = None,
    steps: int = 0,
    keyframes: int = 0,
    bootstrap: int = 0,
    all_pairs: bool = False,
    fixed_axes: bool = False,
    seed: int = 0,
    cpu: Literal["plain", "neon", "avx2", "avx512"] = "avx512",
    force: bool = False,
    threads: int | None = None,
    quiet: bool = False,
    # end of options
) -> Result:
    """Whether, when and where a series tips.

    Args:
        frames: A list of arrays or tables, an array of frames x points x coordinates, a table or an
            array with a row per point, an AnnData, an xarray, an MDAnalysis Universe or AtomGroup,
            or what the command reads. With `signal` or `window`, a signal.
        times: One per frame of a list, or one per row. Numbers, dates or durations.
        output: The results folder. A run that was stopped there resumes.
        progress: Whether to draw a bar. By default, in a terminal or a notebook. Unless it is
            False, a long run also prints its expected time.
        executor: A `concurrent.futures` executor or a Dask client, to share the frames among.
        parts: How many tasks the executor is given.

    Options:
        array: the points' entry of obsm, variable of a Dataset or array of an NPZ file.
        time: the time column (default: time, t, date or frame).
        id: the column that names each point, so that it can be followed between frames.
        group: the columns whose values split the rows into separate series.
        weights: a column of the points' masses; with arrays, an array for each.
        columns: the columns of the coordinates, by name or by number from 1.
        min_score: leave out the points that a tracker scored lower than this.
        drop_missing: leave out rows with a missing value, and count them.
        distances: read each frame as a square matrix of distances, and not as points.
        box: the sides of a periodic box, with 0 for an open axis; none ignores a file's box, and
            takes longitude and latitude as plain numbers.
        signal: read each row as a sample of a signal, and choose the delay and the window.
        delay: make each point of a signal from DIM samples that lie LAG samples apart.
        window: cut a signal into frames of this many points.
        in_order: take a signal's rows as successive samples, even where its times have gaps.
        every: keep every Nth frame; for a signal, move the window by N samples (default: all
            frames, or half a window).
        standardize: rescale each coordinate to a mean of 0 and a deviation of 1 in the reference.
        embed: put the points in a plane first: none, umap for all frames together, or separate for
            a UMAP of each.
        max_points: keep a random sample of this many points of each larger frame.
        landmarks: replace each larger frame by this many well-spread points, which bounds the error
            of its bars.
        dim: which features get bars: 0 for clusters, 1 for loops, 2 for cavities; clusters are
            counted even without 0.
        cycles: how many of each frame's longest bars to keep, per dimension.
        ties: how equal edges are ordered: geometric, which row order cannot change, or index, for
            the cycles of Ripserer.jl.
        threshold: ignore edges longer than this; a bar that is still alive there is cut off.
        incidence: how points belong to a cycle: binary, for on or off it, or harmonic, for graded
            weights.
        kernel: the function of distance that geom compares: gaussian, euclidean or squared.
        alpha: the weight of geom in the transport's cost, from 0 to 1; that of topo is 1 minus
            this.
        beta: the weight of hyper in the transport's cost.
        gamma: the weight of he_v in he_sym, from 0 to 1; that of he_e is 1 minus this.
        eps_points: how much the matching of points is blurred; 0 is exact and slower.
        eps_cycles: how much the matching of cycles is blurred; 0 is exact.
        max_iterations: the most steps that one transport solve may take.
        field: the value that each point gets in the column field: entropy, for the change in its
            cycles' entropy, or geom, for its share of the change of shape.
        geodesic: the coordinates of reconstructed frames: mds keeps as many as the input has, and
            lifted doubles them to make the distances exact.
        match: how reconstruction pairs the points of two frames: transport, or id.
        pace: how reconstructed frames move through a gap: even, or neighbours, at the speeds of the
            gaps on either side.
        unpaired: in under 12 frames, test frames as independent samples even if their points have
            ids.
        reference: the time of the frame that the others are compared with (default: the first).
        steps: how many frames to reconstruct between each two observed ones.
        keyframes: keep this many evenly spaced frames and reconstruct the rest; 0 keeps all.
        bootstrap: add 95% bands to the curves, from this many more runs on resampled points.
        all_pairs: also compare every frame with every other.
        fixed_axes: count a shift, a turn or a mirror image as change too.
        seed: the seed of all random numbers.
        cpu: the widest vector instructions to use, if the CPU has them: plain, neon, avx2 or
            avx512.
        force: replace existing results.
        threads: the most threads to use (default: one per core).
        quiet: print only errors and warnings.
    """
    return _series.run(frames, times, options_of("run", locals()), progress, executor, parts)


@refuses_unknown_options
def reconstruct(
    frames: Frames,
    steps: int,
    *,
    times: Times | None = None,
    progress: bool | None = None,
    executor: Workers | None = None,
    parts: int = 16,
    # options of run
    array: str | None = None,
    time: ColumnName | None = None,
    id: ColumnName | None = None,
    group: ColumnNames | None = None,
    weights: Weights | None = None,
    columns: ColumnNames | None = None,
    min_score: float = 0.0,
    drop_missing: bool = False,
    distances: bool = False,
    box: Sides | None = None,
    signal: bool = False,
    delay: int | Sequence[int] | None = None,
    window: int | None = None,
    in_order: bool = False,
    every: int | None = None,
    standardize: bool = False,
    embed: Literal["none", "umap", "separate"] = "none",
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
    geodesic: Literal["mds", "lifted"] = "mds",
    match: Literal["transport", "id"] = "transport",
    pace: Literal["even", "neighbours"] = "even",
    unpaired: bool = False,
    reference: Moment | None = None,
    keyframes: int = 0,
    bootstrap: int = 0,
    all_pairs: bool = False,
    fixed_axes: bool = False,
    seed: int = 0,
    cpu: Literal["plain", "neon", "avx2", "avx512"] = "avx512",
    output: PathLike | None = None,
    force: bool = False,
    threads: int | None = None,
    quiet: bool = False,
    # end of options
) -> list[Array]:
    """The frames in order, with `steps` reconstructed ones between each two.

    The other arguments are those of `run`.

    Options:
        array: the points' entry of obsm, variable of a Dataset or array of an NPZ file.
        time: the time column (default: time, t, date or frame).
        id: the column that names each point, so that it can be followed between frames.
        group: the columns whose values split the rows into separate series.
        weights: a column of the points' masses; with arrays, an array for each.
        columns: the columns of the coordinates, by name or by number from 1.
        min_score: leave out the points that a tracker scored lower than this.
        drop_missing: leave out rows with a missing value, and count them.
        distances: read each frame as a square matrix of distances, and not as points.
        box: the sides of a periodic box, with 0 for an open axis; none ignores a file's box, and
            takes longitude and latitude as plain numbers.
        signal: read each row as a sample of a signal, and choose the delay and the window.
        delay: make each point of a signal from DIM samples that lie LAG samples apart.
        window: cut a signal into frames of this many points.
        in_order: take a signal's rows as successive samples, even where its times have gaps.
        every: keep every Nth frame; for a signal, move the window by N samples (default: all
            frames, or half a window).
        standardize: rescale each coordinate to a mean of 0 and a deviation of 1 in the reference.
        embed: put the points in a plane first: none, umap for all frames together, or separate for
            a UMAP of each.
        max_points: keep a random sample of this many points of each larger frame.
        landmarks: replace each larger frame by this many well-spread points, which bounds the error
            of its bars.
        dim: which features get bars: 0 for clusters, 1 for loops, 2 for cavities; clusters are
            counted even without 0.
        cycles: how many of each frame's longest bars to keep, per dimension.
        ties: how equal edges are ordered: geometric, which row order cannot change, or index, for
            the cycles of Ripserer.jl.
        threshold: ignore edges longer than this; a bar that is still alive there is cut off.
        incidence: how points belong to a cycle: binary, for on or off it, or harmonic, for graded
            weights.
        kernel: the function of distance that geom compares: gaussian, euclidean or squared.
        alpha: the weight of geom in the transport's cost, from 0 to 1; that of topo is 1 minus
            this.
        beta: the weight of hyper in the transport's cost.
        gamma: the weight of he_v in he_sym, from 0 to 1; that of he_e is 1 minus this.
        eps_points: how much the matching of points is blurred; 0 is exact and slower.
        eps_cycles: how much the matching of cycles is blurred; 0 is exact.
        max_iterations: the most steps that one transport solve may take.
        field: the value that each point gets in the column field: entropy, for the change in its
            cycles' entropy, or geom, for its share of the change of shape.
        geodesic: the coordinates of reconstructed frames: mds keeps as many as the input has, and
            lifted doubles them to make the distances exact.
        match: how reconstruction pairs the points of two frames: transport, or id.
        pace: how reconstructed frames move through a gap: even, or neighbours, at the speeds of the
            gaps on either side.
        unpaired: in under 12 frames, test frames as independent samples even if their points have
            ids.
        reference: the time of the frame that the others are compared with (default: the first).
        keyframes: keep this many evenly spaced frames and reconstruct the rest; 0 keeps all.
        bootstrap: add 95% bands to the curves, from this many more runs on resampled points.
        all_pairs: also compare every frame with every other.
        fixed_axes: count a shift, a turn or a mirror image as change too.
        seed: the seed of all random numbers.
        cpu: the widest vector instructions to use, if the CPU has them: plain, neon, avx2 or
            avx512.
        output: where to write the results.
        force: replace existing results.
        threads: the most threads to use (default: one per core).
        quiet: print only errors and warnings.
    """
    if group is not None:
        raise SettingError(
            "reconstruct gives the frames of one series; for groups, use run with steps="
        )
    result = _series.run(frames, times, options_of("run", locals()), progress, executor, parts)
    return [result.frame(moment) for moment in result.curves["time"]]


@refuses_unknown_options
def run_many(
    subjects: Mapping[Any, Any] | Iterable[Any] | TableLike | PathLike,
    output: PathLike | None = None,
    *,
    executor: Workers | None = None,
    table: Literal["curves", "events", "regions"] = "curves",
    progress: bool | None = None,
    times: Times | None = None,
    atlas: "SpatialImage | PathLike | None" = None,
    names: Mapping[int, str] | PathLike | None = None,
    transform: ArrayLike | PathLike | None = None,
    # options of run and fmri
    array: str | None = None,
    time: ColumnName | None = None,
    id: ColumnName | None = None,
    group: ColumnNames | None = None,
    weights: Weights | None = None,
    columns: ColumnNames | None = None,
    min_score: float | None = None,
    transform_kind: Literal["auto", "world", "flirt"] | None = None,
    assume_aligned: bool | None = None,
    drop_missing: bool | None = None,
    distances: bool | None = None,
    box: Sides | None = None,
    signal: bool | None = None,
    delay: int | Sequence[int] | None = None,
    window: int | None = None,
    in_order: bool | None = None,
    every: int | None = None,
    standardize: bool | None = None,
    embed: Literal["none", "umap", "separate"] | None = None,
    max_points: int | None = None,
    landmarks: int | None = None,
    dim: Dimensions | None = None,
    cycles: int | Literal["all"] | None = None,
    ties: Literal["geometric", "index"] | None = None,
    threshold: float | None = None,
    incidence: Literal["binary", "harmonic"] | None = None,
    kernel: Literal["gaussian", "euclidean", "squared"] | None = None,
    alpha: float | None = None,
    beta: float | None = None,
    gamma: float | None = None,
    eps_points: float | None = None,
    eps_cycles: float | None = None,
    max_iterations: int | None = None,
    field: Literal["entropy", "geom"] | None = None,
    geodesic: Literal["mds", "lifted"] | None = None,
    match: Literal["transport", "id"] | None = None,
    pace: Literal["even", "neighbours"] | None = None,
    unpaired: bool | None = None,
    reference: Moment | None = None,
    steps: int | None = None,
    keyframes: int | None = None,
    bootstrap: int | None = None,
    all_pairs: bool | None = None,
    fixed_axes: bool | None = None,
    seed: int | None = None,
    cpu: Literal["plain", "neon", "avx2", "avx512"] | None = None,
    force: bool | None = None,
    threads: int | None = None,
    quiet: bool | None = None,
    # end of options
) -> pd.DataFrame:
    """Runs every subject, and returns their rows of one table with `subject` and `error` columns.

    A subject that fails, or has no rows, keeps one row. Failures are also warned of. The other
    arguments are those of `run`, or of `fmri` where there is an `atlas`, and None is their default.

    Args:
        subjects: A dict or a list of what `run` takes; or a manifest, as a file or a table, with a
            row per file and the columns `subject` and `path`. Its other columns are kept.
        output: A folder that all workers see, with a results folder for each subject. Subjects
            that are finished there are not redone, and those that were stopped resume.
        executor: A `concurrent.futures` executor or a Dask client. Each task uses one thread,
            unless `threads` says more.
        table: Which of the results' tables to return.
        progress: Whether to draw a bar. By default, in a terminal.

    Options:
        array: the points' entry of obsm, variable of a Dataset or array of an NPZ file.
        time: the time column (default: time, t, date or frame).
        id: the column that names each point, so that it can be followed between frames.
        group: the columns whose values split the rows into separate series.
        weights: a column of the points' masses; with arrays, an array for each.
        columns: the columns of the coordinates, by name or by number from 1.
        min_score: leave out the points that a tracker scored lower than this.
        transform_kind: what that matrix maps: world for millimetres, or flirt if FSL's FLIRT made
            it.
        assume_aligned: compare the scans even if the head seems to have moved.
        drop_missing: leave out rows with a missing value, and count them.
        distances: read each frame as a square matrix of distances, and not as points.
        box: the sides of a periodic box, with 0 for an open axis; none ignores a file's box, and
            takes longitude and latitude as plain numbers.
        signal: read each row as a sample of a signal, and choose the delay and the window.
        delay: make each point of a signal from DIM samples that lie LAG samples apart.
        window: cut a signal into frames of this many points.
        in_order: take a signal's rows as successive samples, even where its times have gaps.
        every: keep every Nth frame; for a signal, move the window by N samples (default: all
            frames, or half a window).
        standardize: rescale each coordinate to a mean of 0 and a deviation of 1 in the reference.
        embed: put the points in a plane first: none, umap for all frames together, or separate for
            a UMAP of each.
        max_points: keep a random sample of this many points of each larger frame.
        landmarks: replace each larger frame by this many well-spread points, which bounds the error
            of its bars.
        dim: which features get bars: 0 for clusters, 1 for loops, 2 for cavities; clusters are
            counted even without 0.
        cycles: how many of each frame's longest bars to keep, per dimension.
        ties: how equal edges are ordered: geometric, which row order cannot change, or index, for
            the cycles of Ripserer.jl.
        threshold: ignore edges longer than this; a bar that is still alive there is cut off.
        incidence: how points belong to a cycle: binary, for on or off it, or harmonic, for graded
            weights.
        kernel: the function of distance that geom compares: gaussian, euclidean or squared.
        alpha: the weight of geom in the transport's cost, from 0 to 1; that of topo is 1 minus
            this.
        beta: the weight of hyper in the transport's cost.
        gamma: the weight of he_v in he_sym, from 0 to 1; that of he_e is 1 minus this.
        eps_points: how much the matching of points is blurred; 0 is exact and slower.
        eps_cycles: how much the matching of cycles is blurred; 0 is exact.
        max_iterations: the most steps that one transport solve may take.
        field: the value that each point gets in the column field: entropy, for the change in its
            cycles' entropy, or geom, for its share of the change of shape.
        geodesic: the coordinates of reconstructed frames: mds keeps as many as the input has, and
            lifted doubles them to make the distances exact.
        match: how reconstruction pairs the points of two frames: transport, or id.
        pace: how reconstructed frames move through a gap: even, or neighbours, at the speeds of the
            gaps on either side.
        unpaired: in under 12 frames, test frames as independent samples even if their points have
            ids.
        reference: the time of the frame that the others are compared with (default: the first).
        steps: how many frames to reconstruct between each two observed ones.
        keyframes: keep this many evenly spaced frames and reconstruct the rest; 0 keeps all.
        bootstrap: add 95% bands to the curves, from this many more runs on resampled points.
        all_pairs: also compare every frame with every other.
        fixed_axes: count a shift, a turn or a mirror image as change too.
        seed: the seed of all random numbers.
        cpu: the widest vector instructions to use, if the CPU has them: plain, neon, avx2 or
            avx512.
        force: replace existing results.
        threads: the most threads to use (default: one per core).
        quiet: print only errors and warnings.
    """
    known = COMMANDS["run"] | COMMANDS["fmri"]
    options = {
        name: plain_value(name, value)
        for name, value in locals().items()
        if name in known and value is not None
    }
    return _many.run_many(subjects, times, table, options, executor, progress)


@refuses_unknown_options
def fmri(
    scans: "Sequence[SpatialImage | PathLike]",
    atlas: "SpatialImage | PathLike",
    *,
    names: Mapping[int, str] | PathLike | None = None,
    transform: ArrayLike | PathLike | None = None,
    output: PathLike | None = None,
    progress: bool | None = None,
    # options of fmri
    transform_kind: Literal["auto", "world", "flirt"] = "auto",
    assume_aligned: bool = False,
    embed: Literal["none", "umap", "separate"] = "none",
    max_points: int = 600,
    dim: Dimensions = 1,
    cycles: int | Literal["all"] = 20,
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
    field: Literal["entropy", "geom"] = "geom",
    geodesic: Literal["mds", "lifted"] = "mds",
    match: Literal["transport", "id"] = "id",
    pace: Literal["even", "neighbours"] = "even",
    unpaired: bool = True,
    steps: int | None = None,
    bootstrap: int = 0,
    all_pairs: bool = False,
    seed: int = 0,
    cpu: Literal["plain", "neon", "avx2", "avx512"] = "avx512",
    force: bool = False,
    threads: int | None = None,
    quiet: bool = False,
    # end of options
) -> Result:
    """Which of the atlas's regions changed between scans. See `regions` and `field_image`.

    Args:
        scans: Two or more, earliest first.
        atlas: An image of the regions' labels.
        names: Each label's name, or a table of them.
        transform: A 4 x 4 matrix from the atlas's millimetres to the scans'.
        output: The results folder. A run that was stopped there resumes.
        progress: Whether to draw a bar. By default, in a terminal or a notebook. Unless it is
            False, a long run also prints its expected time.

    Options:
        transform_kind: what that matrix maps: world for millimetres, or flirt if FSL's FLIRT made
            it.
        assume_aligned: compare the scans even if the head seems to have moved.
        embed: put the points in a plane first: none, umap for all frames together, or separate for
            a UMAP of each.
        max_points: keep a random sample of this many points of each larger frame.
        dim: which features get bars: 0 for clusters, 1 for loops, 2 for cavities; clusters are
            counted even without 0.
        cycles: how many of each frame's longest bars to keep, per dimension.
        ties: how equal edges are ordered: geometric, which row order cannot change, or index, for
            the cycles of Ripserer.jl.
        threshold: ignore edges longer than this; a bar that is still alive there is cut off.
        incidence: how points belong to a cycle: binary, for on or off it, or harmonic, for graded
            weights.
        kernel: the function of distance that geom compares: gaussian, euclidean or squared.
        alpha: the weight of geom in the transport's cost, from 0 to 1; that of topo is 1 minus
            this.
        beta: the weight of hyper in the transport's cost.
        gamma: the weight of he_v in he_sym, from 0 to 1; that of he_e is 1 minus this.
        eps_points: how much the matching of points is blurred; 0 is exact and slower.
        eps_cycles: how much the matching of cycles is blurred; 0 is exact.
        max_iterations: the most steps that one transport solve may take.
        field: the value that each point gets in the column field: entropy, for the change in its
            cycles' entropy, or geom, for its share of the change of shape.
        geodesic: the coordinates of reconstructed frames: mds keeps as many as the input has, and
            lifted doubles them to make the distances exact.
        match: how reconstruction pairs the points of two frames: transport, or id.
        pace: how reconstructed frames move through a gap: even, or neighbours, at the speeds of the
            gaps on either side.
        unpaired: in under 12 frames, test frames as independent samples even if their points have
            ids.
        steps: how many frames to reconstruct between each two observed ones.
        bootstrap: add 95% bands to the curves, from this many more runs on resampled points.
        all_pairs: also compare every frame with every other.
        seed: the seed of all random numbers.
        cpu: the widest vector instructions to use, if the CPU has them: plain, neon, avx2 or
            avx512.
        force: replace existing results.
        threads: the most threads to use (default: one per core).
        quiet: print only errors and warnings.
    """
    return _fmri.fmri(scans, options_of("fmri", locals()), progress)


@refuses_unknown_options
def homology(
    points: Cloud,
    *,
    output: PathLike | None = None,
    # options of homology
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
    in_order: bool = False,
    standardize: bool = False,
    max_points: int | None = None,
    landmarks: int | None = None,
    dim: Dimensions = 1,
    cycles: int | Literal["all"] = 10,
    ties: Literal["geometric", "index"] = "geometric",
    threshold: float | None = None,
    incidence: Literal["binary", "harmonic"] = "binary",
    gamma: float = 0.5,
    seed: int = 0,
    force: bool = False,
    threads: int | None = None,
    quiet: bool = False,
    # end of options
) -> Homology:
    """The bars, cycles and entropies of a cloud.

    Args:
        points: An array or a table with a row per point, an AnnData, an xarray, an AtomGroup at
            its present frame, or a path.
        output: A file for the command's JSON as well.

    Options:
        array: the points' entry of obsm, variable of a Dataset or array of an NPZ file.
        time: the time column (default: time, t, date or frame).
        id: the column that names each point, so that it can be followed between frames.
        weights: a column of the points' masses; with arrays, an array for each.
        columns: the columns of the coordinates, by name or by number from 1.
        min_score: leave out the points that a tracker scored lower than this.
        drop_missing: leave out rows with a missing value, and count them.
        distances: read each frame as a square matrix of distances, and not as points.
        box: the sides of a periodic box, with 0 for an open axis; none ignores a file's box, and
            takes longitude and latitude as plain numbers.
        delay: make each point of a signal from DIM samples that lie LAG samples apart.
        in_order: take a signal's rows as successive samples, even where its times have gaps.
        standardize: rescale each coordinate to a mean of 0 and a deviation of 1 in the reference.
        max_points: keep a random sample of this many points of each larger frame.
        landmarks: replace each larger frame by this many well-spread points, which bounds the error
            of its bars.
        dim: which features get bars: 0 for clusters, 1 for loops, 2 for cavities; clusters are
            counted even without 0.
        cycles: how many of each frame's longest bars to keep, per dimension.
        ties: how equal edges are ordered: geometric, which row order cannot change, or index, for
            the cycles of Ripserer.jl.
        threshold: ignore edges longer than this; a bar that is still alive there is cut off.
        incidence: how points belong to a cycle: binary, for on or off it, or harmonic, for graded
            weights.
        gamma: the weight of he_v in he_sym, from 0 to 1; that of he_e is 1 minus this.
        seed: the seed of all random numbers.
        force: replace existing results.
        threads: the most threads to use (default: one per core).
        quiet: print only errors and warnings.
    """
    return _clouds.homology(points, options_of("homology", locals()))


@refuses_unknown_options
def compare(
    a: Cloud,
    b: Cloud,
    *,
    couplings: bool = True,
    output: PathLike | None = None,
    # options of compare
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
    in_order: bool = False,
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
    seed: int = 0,
    cpu: Literal["plain", "neon", "avx2", "avx512"] = "avx512",
    force: bool = False,
    threads: int | None = None,
    quiet: bool = False,
    # end of options
) -> Comparison:
    """The transport from one cloud to another.

    Args:
        a: The reference, which sets the scale. Any cloud that `homology` takes.
        b: The other. For two arrays, `weights` may be a pair of arrays.
        couplings: Whether to keep the two couplings. That of the points is a matrix of
            len(a) x len(b), so give False for large clouds.
        output: A folder for the command's files as well.

    Options:
        array: the points' entry of obsm, variable of a Dataset or array of an NPZ file.
        time: the time column (default: time, t, date or frame).
        id: the column that names each point, so that it can be followed between frames.
        weights: a column of the points' masses; with arrays, an array for each.
        columns: the columns of the coordinates, by name or by number from 1.
        min_score: leave out the points that a tracker scored lower than this.
        drop_missing: leave out rows with a missing value, and count them.
        distances: read each frame as a square matrix of distances, and not as points.
        box: the sides of a periodic box, with 0 for an open axis; none ignores a file's box, and
            takes longitude and latitude as plain numbers.
        delay: make each point of a signal from DIM samples that lie LAG samples apart.
        in_order: take a signal's rows as successive samples, even where its times have gaps.
        standardize: rescale each coordinate to a mean of 0 and a deviation of 1 in the reference.
        max_points: keep a random sample of this many points of each larger frame.
        landmarks: replace each larger frame by this many well-spread points, which bounds the error
            of its bars.
        dim: which features get bars: 0 for clusters, 1 for loops, 2 for cavities; clusters are
            counted even without 0.
        cycles: how many of each frame's longest bars to keep, per dimension.
        ties: how equal edges are ordered: geometric, which row order cannot change, or index, for
            the cycles of Ripserer.jl.
        threshold: ignore edges longer than this; a bar that is still alive there is cut off.
        incidence: how points belong to a cycle: binary, for on or off it, or harmonic, for graded
            weights.
        kernel: the function of distance that geom compares: gaussian, euclidean or squared.
        alpha: the weight of geom in the transport's cost, from 0 to 1; that of topo is 1 minus
            this.
        beta: the weight of hyper in the transport's cost.
        gamma: the weight of he_v in he_sym, from 0 to 1; that of he_e is 1 minus this.
        eps_points: how much the matching of points is blurred; 0 is exact and slower.
        eps_cycles: how much the matching of cycles is blurred; 0 is exact.
        max_iterations: the most steps that one transport solve may take.
        field: the value that each point gets in the column field: entropy, for the change in its
            cycles' entropy, or geom, for its share of the change of shape.
        seed: the seed of all random numbers.
        cpu: the widest vector instructions to use, if the CPU has them: plain, neon, avx2 or
            avx512.
        force: replace existing results.
        threads: the most threads to use (default: one per core).
        quiet: print only errors and warnings.
    """
    return _clouds.compare(a, b, couplings, options_of("compare", locals()))


@refuses_unknown_options
def umap(
    points: Cloud,
    *,
    array: str | None = None,
    time: ColumnName | None = None,
    id: ColumnName | None = None,
    columns: ColumnNames | None = None,
    drop_missing: bool = False,
    box: Literal["none"] | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> Array:
    """The places in the plane that `embed="umap"` gives a cloud's points.

    The options are those of `run`.
    """
    return _clouds.umap(points, options_of("run", locals()))


@refuses_unknown_options
def simulate(
    model: Literal["rvp", "double-well", "dorsogna"],
    *,
    output: PathLike | None = None,
    # options of simulate
    points: int | None = None,
    frames: int | None = None,
    from_: float | None = None,
    to: float | None = None,
    lesion: float = 0.5,
    sampler: Literal["exact", "metropolis"] = "exact",
    seed: int = 0,
    force: bool = False,
    threads: int | None = None,
    quiet: bool = False,
    # end of options
) -> pd.DataFrame:
    """A series from one of the paper's systems, with a row per point.

    Args:
        model: In `rvp` a ring collapses, in `double-well` two clusters merge, and in `dorsogna` a
            swarm forms a mill.
        output: A file for the table as well.

    Options:
        points: points per frame.
        frames: how many frames.
        from_: the first value of the model's parameter h; for dorsogna, the first time.
        to: the last value of h; for dorsogna, the last time.
        lesion: for stroke, the share of its signal that the lesion loses; 0 makes a rescan.
        sampler: how rvp and double-well draw their points: exact, or metropolis as in the paper.
        seed: the seed of all random numbers.
        force: replace existing results.
        threads: the most threads to use (default: one per core).
        quiet: print only errors and warnings.
    """
    return _series.simulate(model, options_of("simulate", locals()))


@refuses_unknown_options
def simulate_stroke(
    folder: PathLike,
    *,
    lesion: float = 0.5,
    seed: int = 0,
    force: bool = False,
    threads: int | None = None,
    quiet: bool = False,
) -> tuple[list[Path], Path]:
    """Writes a phantom, and returns its scans and its atlas.

    `lesion` is the share of the signal that a known place loses in the second scan.
    """
    return _fmri.simulate_stroke(folder, options_of("simulate", locals()))
