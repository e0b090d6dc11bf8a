"""Figures in matplotlib, which is imported only when one is drawn."""

from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from topotip._escapes import as_shown
from topotip._types import Array

SHADES = {"topological": "tab:orange", "geometric": "tab:blue"}


def plain(text: object) -> str:
    """Between dollar signs, matplotlib would see a formula."""
    return as_shown(str(text)).replace("$", r"\$")


def draw_curves(
    curves: pd.DataFrame, events: pd.DataFrame, names: Sequence[str], time_name: str
) -> Figure:
    figure, axes = plt.subplots(
        len(names),
        sharex=True,
        squeeze=False,
        layout="constrained",
        figsize=(7, 0.6 + 1.3 * len(names)),
    )
    groups = list(curves.groupby("group", sort=False)) if "group" in curves else [("", curves)]
    for ax, name in zip(axes[:, 0], names, strict=True):
        for label, rows in groups:
            (line,) = ax.plot(rows["time"], rows[name], label=plain(label))
            if f"{name}_low" in rows:
                ax.fill_between(
                    rows["time"],
                    rows[f"{name}_low"],
                    rows[f"{name}_high"],
                    color=line.get_color(),
                    alpha=0.2,
                )
        for event in events.to_dict("records"):
            ax.axvspan(
                event["earliest"],
                event["latest"],
                color=SHADES[event["kind"]],
                alpha=0.12,
                linewidth=0,
            )
        ax.set_ylabel(plain(name))
    axes[-1, 0].set_xlabel(plain(time_name))
    if 1 < len(groups) <= 10:
        figure.legend(handles=axes[0, 0].lines, loc="outside right upper")
    return figure


def draw_field(points: Array, field: Array, names: Sequence[str], ax: Axes | None) -> Axes:
    ax = ax or plt.subplots(layout="constrained")[1]
    order = np.argsort(field)
    heights = points[:, 1] if len(names) > 1 else np.zeros(len(points))
    dots = ax.scatter(points[order, 0], heights[order], c=field[order], s=14, cmap="viridis")
    ax.set(xlabel=plain(names[0]), ylabel=plain(names[1]) if len(names) > 1 else "", aspect="equal")
    ax.figure.colorbar(dots, ax=ax, label="field")
    return ax


def draw_diagrams(diagrams: Mapping[int, Array], ax: Axes | None) -> Axes:
    ax = ax or plt.subplots(layout="constrained")[1]
    for dim, diagram in sorted(diagrams.items()):
        ax.scatter(diagram[:, 0], diagram[:, 1], s=16, label=f"H{dim}")
    ax.axline((0, 0), slope=1, color="grey", linewidth=0.8)
    ax.set(xlabel="birth", ylabel="death")
    if diagrams:
        ax.legend()
    return ax
