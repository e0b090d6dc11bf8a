"""`watch` and `Monitor` over 10,000 frames: time, memory, and warnings beside those of `run`."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import topotip
from command import FIRST_SEED, PROGRAM, Array, print_table, run_file

FRAMES, POINTS, TIPS_AT = 10_050, 100, 9_000
MOMENTS = [100, 1_000, 10_000]  # each is timed over the 50 frames on either side


def make_frames() -> list[Array]:
    """A ring, but for 500 frames of a blob."""
    random = np.random.default_rng(FIRST_SEED)
    angles = random.uniform(0, 2 * np.pi, (FRAMES + 1, POINTS))
    frames = random.normal(np.dstack([np.cos(angles), np.sin(angles)]), 0.06)
    frames[TIPS_AT : TIPS_AT + 500] = random.normal(0, 0.7, (500, POINTS, 2))
    return list(frames)


def resident_megabytes(process: int) -> float:
    return (
        int(Path(f"/proc/{process}/statm").read_text().split()[1])
        * os.sysconf("SC_PAGE_SIZE")
        / 1e6
    )


def rows_of(number: int, frame: Array) -> list[str]:
    return [f"{number},{x!r},{y!r}\n" for x, y in frame.tolist()]


def measure(
    step: Callable[[int], float], process: int
) -> tuple[list[float], list[float], list[float]]:
    """The warnings, and at each moment the median milliseconds of a step and the memory."""
    warnings, seconds, memory = [], [], []
    for number in range(FRAMES):
        start = time.perf_counter()
        warnings.append(step(number))
        seconds.append(time.perf_counter() - start)
        if number in MOMENTS:
            memory.append(resident_megabytes(process))
    return warnings, [1000 * float(np.median(seconds[at - 50 : at + 50])) for at in MOMENTS], memory


def by_command(frames: list[Array], folder: Path) -> tuple[list[float], list[float], list[float]]:
    """Through a pipe. Each step sends the rest of a frame and the next one's first row."""
    command = [PROGRAM, "watch", "-", "-o", str(folder), "--threads", "1", "--quiet"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        sent, answers = process.stdin, process.stdout
        assert sent is not None
        assert answers is not None

        def step(number: int) -> float:
            sent.writelines(
                [*rows_of(number, frames[number][1:]), *rows_of(number + 1, frames[number + 1][:1])]
            )
            sent.flush()
            return float(json.loads(answers.readline())["warning"])

        sent.writelines(["time,x,y\n", *rows_of(0, frames[0][:1])])
        measured = measure(step, process.pid)
        process.kill()
    return measured


def by_monitor(frames: list[Array]) -> tuple[list[float], list[float], list[float]]:
    with topotip.Monitor(threads=1) as monitor:
        return measure(lambda number: float(monitor.push(frames[number])["warning"]), os.getpid())


def validate() -> bool:
    frames = make_frames()
    with tempfile.TemporaryDirectory() as folder:
        measured = {
            "`watch`": by_command(frames, Path(folder, "live")),
            "`Monitor`": by_monitor(frames),
        }
        np.save(f"{folder}/all.npy", frames[:FRAMES])
        expected = run_file(Path(folder, "all.npy")).curves
    rows, met = [], True
    for name, (warnings, milliseconds, memory) in measured.items():
        equal = int(np.sum(warnings == expected["warning"]))
        rows.append(
            [
                name,
                *(f"{t:.2f} ms, {m:.1f} MB" for t, m in zip(milliseconds, memory, strict=True)),
                equal,
            ]
        )
        met &= (
            equal == FRAMES
            and milliseconds[-1] <= 1.25 * milliseconds[0]
            and memory[-1] <= 1.1 * memory[0]
        )
    print_table(
        f"A live frame of {POINTS} points, on one thread",
        ["by", *(f"at frame {at:,}" for at in MOMENTS), f"warnings equal to run's, of {FRAMES:,}"],
        rows,
    )
    alarms = expected["time"][expected["alarm"] == 1].astype(int).tolist()
    print(f"\nThe shape changes at {TIPS_AT} and {TIPS_AT + 500}. The alarms are at {alarms}.")
    return met
