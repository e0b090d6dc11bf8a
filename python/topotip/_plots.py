"""Figures in matplotlib, which is imported only when one is drawn."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from topotip._escapes import as_shown
from topotip._types import Array

# Okabe and Ito's colours, with indigo for yellow, as in the report.
PALETTE = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#332288", "#000000"]
BLUE, GREY = PALETTE[0], "#6b7280"
SHADES = {"topological": "#e69f00", "geometric": "#cc79a7"}
MOST_GROUPS_IN_A_LEGEND = 20


def plain(text: object) -> str:
    """Between dollar signs, matplotlib would see a formula."""
    return as_shown(str(text)).replace("$", r"\$")


def mark_events(ax: Axes, events: pd.DataFrame) -> None:
    """Only steps are shaded, since a drift's shade would merge with those beside it."""
    for event in events.to_dict("records"):
        span, colour = (event["earliest"], event["latest"]), SHADES[event["kind"]]
        if event["course"] == "drift":
            near_top = ax.get_xaxis_transform()
            ax.plot(span, [0.96, 0.96], "|-", color=colour, linewidth=2, transform=near_top)
        else:
            ax.axvspan(*span, color=colour, alpha=0.25, linewidth=0)


def colour_groups(count: int) -> list[Any]:
    """No two have the same colour."""
    if count <= len(PALETTE):
        return PALETTE[:count]
    return list(plt.colormaps["viridis"](np.linspace(0, 0.9, count)))


def draw_curve(ax: Axes, rows: pd.DataFrame, name: str, label: object, colour: Any) -> None:
    ax.plot(rows["time"], rows[name], label=plain(label), color=colour)
    if f"{name}_low" in rows:
        low, high = rows[f"{name}_low"], rows[f"{name}_high"]
        ax.fill_between(rows["time"], low, high, color=colour, alpha=0.2)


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
        for (label, rows), colour in zip(groups, colour_groups(len(groups)), strict=True):
            draw_curve(ax, rows, name, label, colour)
        mark_events(ax, events)
        ax.set_ylabel(plain(name))
    axes[-1, 0].set_xlabel(plain(time_name))
    if 1 < len(groups) <= MOST_GROUPS_IN_A_LEGEND:
        figure.legend(handles=axes[0, 0].lines[: len(groups)], loc="outside right upper")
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
