"""What the three experiments share: run a series in full and from four keyframes, draw both, and
test the paper's claims on each."""

import os
import subprocess
from collections.abc import Callable
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

Array = NDArray[np.float64]
Curves = NDArray[np.void]  # curves.csv, by column name
Verdict = tuple[bool, str]  # whether a claim holds, and the figures behind that
Claims = dict[str, Callable[[Curves], Verdict]]

PROGRAM = os.environ.get("TOPOTIP", Path(__file__).parents[1] / "build/topotip")
DRAWN = ["geom", "topo", "hyper", "pe", "he_e", "he_sym"]


def topotip(*arguments: str | Path) -> None:
    subprocess.run([PROGRAM, *arguments, "--quiet", "--force"], check=True)


def between(curves: Curves, name: str, start: float, end: float) -> Array:
    values: Array = curves[name][(curves["time"] >= start) & (curves["time"] <= end)]
    return values


def step_time(curves: Curves, name: str) -> float:
    """The first time of the later level, when two levels are fitted by least squares."""
    values = curves[name]
    errors = [
        values[:cut].var() * cut + values[cut:].var() * (len(values) - cut)
        for cut in range(1, len(values))
    ]
    return float(curves["time"][1 + np.argmin(errors)])


def draw(full: Curves, rebuilt: Curves, time_label: str, path: Path) -> None:
    figure = Figure(figsize=(10, 5), layout="constrained")
    for axes, name in zip(figure.subplots(2, 3, sharex=True).flat, DRAWN, strict=True):
        axes.plot(full["time"], full[name], color="#0072b2", label="every frame")
        axes.plot(
            rebuilt["time"],
            rebuilt[name],
            "--o",
            color="#d55e00",
            label="from four keyframes",
            markevery=list(np.flatnonzero(rebuilt["observed"])),
        )
        axes.set_title(name)
    figure.axes[0].legend(frameon=False)
    figure.supxlabel(time_label)
    figure.savefig(path, dpi=100)


def examine(series: Path, stem: Path, time_label: str, claims: Claims) -> None:
    """Writes STEM_full, STEM_keyframes and STEM.png, and prints a Markdown table."""
    topotip("run", series, "-o", f"{stem}_full")
    topotip("run", series, "-o", f"{stem}_keyframes", "--keyframes", "4")
    full, rebuilt = (
        np.genfromtxt(f"{stem}_{name}/curves.csv", delimiter=",", names=True)
        for name in ("full", "keyframes")
    )
    draw(full, rebuilt, time_label, stem.with_suffix(".png"))
    print(f"\n{stem}.png\n\n| claim | every frame | from four keyframes |\n|---|---|---|")
    for claim, test in claims.items():
        verdicts = [
            f"{'holds' if holds else '**fails**'}: {figures}"
            for holds, figures in map(test, (full, rebuilt))
        ]
        print(f"| {claim} | {' | '.join(verdicts)} |")
