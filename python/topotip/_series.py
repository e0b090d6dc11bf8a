"""A series of frames."""

import os
from collections.abc import Sequence
from dataclasses import replace
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from topotip._executors import outcomes
from topotip._files import ResultFiles
from topotip._inputs import series_input
from topotip._library import Request, warn
from topotip._result import Result
from topotip._sources import Source, c_bytes
from topotip._types import Frames, Options, Times, Workers
from topotip.errors import InputError, SettingError


def run_in_folder(
    function: str,
    sources: Sequence[Source],
    options: Options,
    progress: bool | None,
    **members: Any,
) -> Result:
    """That of `output`, or else one that lasts until the results have been read from it."""
    if options.get("quiet") and progress is None:
        progress = False
    if "output" in options:
        Request(function, sources, options, **members).run(progress)
        return Result(options["output"])
    with TemporaryDirectory(prefix="topotip-", ignore_cleanup_errors=True) as folder:
        options = options | {"output": folder}
        Request(function, sources, options, output_is_temporary=True, **members).run(progress)
        return Result(ResultFiles.read(folder, is_temporary=True))


def solve_part(sources: Sequence[Source], options: Options, part: int, parts: int) -> bytes:
    """On a worker."""
    return Request("solve_part", sources, options, part=part, parts=parts).run()[0].tobytes()


def solve_parts(
    sources: Sequence[Source],
    options: Options,
    executor: Workers,
    parts: int,
    progress: bool | None,
) -> bytes:
    """What a worker fails to solve is left for the run itself, which then reports any cause."""
    if parts < 1:
        raise SettingError(f"parts is {parts}, but must be at least 1")
    sources = [  # a worker may have another working directory
        replace(source, name=os.path.abspath(source.name)) if source.is_path else source
        for source in sources
    ]
    tasks = [(sources, {"threads": 1} | options, part, parts) for part in range(parts)]
    solved = []
    for number, outcome in outcomes(solve_part, tasks, executor, progress):
        if isinstance(outcome, bytes):
            solved.append(outcome)
        elif not isinstance(outcome, SettingError | InputError):
            warn(f"part {number + 1} failed, and is solved here: {outcome}")
    return b"".join(solved)


def run(
    frames: Frames,
    times: Times | None,
    options: Options,
    progress: bool | None,
    executor: Workers | None = None,
    parts: int = 1,
) -> Result:
    sources, options = series_input(frames, times, options)
    solved = b"" if executor is None else solve_parts(sources, options, executor, parts, progress)
    return run_in_folder("run", sources, options, progress, borrowed=solved, solved=c_bytes(solved))


def simulate(model: str, options: Options) -> pd.DataFrame:
    if str(model).lower() == "stroke":
        raise SettingError("the stroke is a folder of images; use topotip.simulate_stroke")
    answers = Request("simulate", [Source(str(model))], options).run()
    names = ["time", "x", "y", "vx", "vy"][: 1 + int(answers[0].view(float)[0])]
    return pd.DataFrame(answers[1].view(float).reshape(-1, len(names)), columns=names)
