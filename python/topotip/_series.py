"""A series of frames."""

import io
import warnings
from pathlib import Path
from typing import Any

import pandas as pd
from numpy.typing import ArrayLike

from topotip._executors import outcomes
from topotip._inputs import Array, Frames, Options, read_exactly, stage_series, staging
from topotip._library import PathLike, call
from topotip._result import Result, analyse
from topotip.errors import SettingError, TopotipWarning


def solve_part(files: list[Path | tuple[str, bytes]], options: Options) -> bytes:
    """On a worker. A file comes as its path, or as its name and content."""
    with staging() as folder:
        paths = [file if isinstance(file, Path) else folder / file[0] for file in files]
        for path, file in zip(paths, files, strict=True):
            if not isinstance(file, Path):
                path.write_bytes(file[1])
        call("part", paths, options | {"output": folder / "solved"})
        return (folder / "solved").read_bytes()


def solve_parts(
    paths: list[PathLike],
    folder: Path,
    options: Options,
    executor: Any,
    parts: int,
    progress: bool | None,
) -> Path:
    """What a worker fails to solve is left for the run itself, which then reports any cause."""
    if parts < 1:
        raise SettingError(f"parts is {parts}, but must be at least 1")
    files = [
        (path.name, path.read_bytes()) if path.parent == folder else path.absolute()
        for path in map(Path, paths)
    ]
    tasks = [(files, {"threads": 1} | options | {"part": (n + 1, parts)}) for n in range(parts)]
    with open(folder / "solved", "wb") as solved:
        for number, outcome in outcomes(solve_part, tasks, executor, progress):
            if isinstance(outcome, bytes):
                solved.write(outcome)
            elif not isinstance(outcome, SettingError):
                warnings.warn(
                    f"part {number + 1} failed, and is solved here: {outcome}",
                    TopotipWarning,
                    stacklevel=3,
                )
    return folder / "solved"


def run(
    frames: Frames,
    times: ArrayLike | None = None,
    *,
    output: PathLike | None = None,
    progress: bool | None = None,
    executor: Any = None,
    parts: int = 16,
    **options: Any,
) -> Result:
    """Whether, when and where a series tips.

    Args:
        frames: A list of arrays, an array of frames x points x coordinates, a DataFrame with a row
            per point, or what the command reads. With `window`, a signal.
        times: One per frame, or per sample of a signal.
        output: The results folder. A run that was stopped there resumes.
        progress: Whether to draw a bar. By default, in a terminal or a notebook.
        executor: A `concurrent.futures` executor or a Dask client, to share the frames among.
        parts: How many tasks that makes.
        **options: Those of `topotip run`, with underscores, as in `dim=[0, 1], max_points=500`.
            With arrays, `weights` may be an array per frame.
    """
    with staging() as folder:
        paths = stage_series(frames, times, folder, options)
        if executor is not None:
            options["solved"] = solve_parts(paths, folder, options, executor, parts, progress)
        return analyse("run", paths, options, output, progress)


def reconstruct(frames: Frames, steps: int, **options: Any) -> list[Array]:
    """The frames in order, with `steps` reconstructed ones between each two."""
    result = run(frames, steps=steps, **options)
    return [result.frame(time) for time in result.curves["time"]]


def simulate(model: str, **options: Any) -> pd.DataFrame:
    """A series from "rvp", "double-well" or "dorsogna", with a row per point.

    The options are those of `topotip simulate`, with `from_` for `--from`.
    """
    options["from"] = options.pop("from_", options.get("from"))
    return read_exactly(io.BytesIO(call("simulate", [model], options)))
