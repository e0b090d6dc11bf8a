"""An event's evidence as one figure: its curve, its drivers, and the clouds before and after."""

import math
import textwrap
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from topotip._evidence import Evidence, Side
from topotip._plots import BLUE, GREY, PALETTE, SHADES, plain
from topotip._types import Array

MOST_DRIVERS = 10
MARGIN_ROWS = 60  # of the curve, on each side of the event
TRAVELLED = 1.3  # times as wide as either frame, if the two shared a panel
HEAT = LinearSegmentedColormap.from_list("score", ["#c9ced6", "#e69f00", "#b2182b"])


def wrapped(name: str, width: int = 26) -> str:
    return "\n".join(map(plain, textwrap.wrap(name, width)))


def draw_levels(ax: Axes, evidence: Evidence) -> None:
    event, name = evidence.event, evidence.event["evidence"]
    observed = evidence.curves[evidence.curves["observed"] == 1]
    first, last = np.searchsorted(observed["time"], [event["earliest"], event["latest"]])
    rows = observed.iloc[max(first - MARGIN_ROWS, 0) : last + MARGIN_ROWS + 1]
    shown = observed[observed["time"].isin([side.time for side in evidence.sides])]
    ax.axvspan(event["earliest"], event["latest"], color=SHADES[event["kind"]], alpha=0.2, lw=0)
    ax.plot(rows["time"], rows[name], color=BLUE, linewidth=1.2)
    ax.plot(shown["time"], shown[name], "o", color="black", markerfacecolor="white", markersize=5)
    ax.hlines(event["before"], rows["time"].min(), event["time"], "black", "dashed", linewidth=0.8)
    ax.hlines(event["after"], event["time"], rows["time"].max(), "black", "dashed", linewidth=0.8)
    ax.set(xlabel=plain(evidence.time_name), ylabel=wrapped(name))
    ax.spines[["top", "right"]].set_visible(False)


def draw_drivers(ax: Axes, shares: "pd.Series[float]") -> None:
    leading = shares.nlargest(MOST_DRIVERS)
    ax.barh(range(len(leading)), leading, height=0.7, color=BLUE)
    ax.set_yticks(range(len(leading)), [wrapped(name, 20) for name in leading.index])
    ax.set(xlim=(0, 1), ylim=(max(len(leading), 4) - 0.5, -0.5), xlabel="share of the change")
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.spines[["top", "right"]].set_visible(False)


def choose_plane(evidence: Evidence) -> tuple[list[str], list[Array]]:
    """The axes' names, and each side's points in them. They are the two leading drivers, unless
    those have under half of the change."""
    names, shares = evidence.coordinates, evidence.shares
    clouds = [side.cloud for side in evidence.sides]
    if len(names) == 1:
        return [names[0], ""], [np.column_stack([c, np.zeros(len(c))]) for c in clouds]
    if shares.empty:
        return names[:2], [cloud[:, :2] for cloud in clouds]
    leaders = np.sort(np.argsort(-shares.to_numpy(), kind="stable")[:2])
    if evidence.is_periodic or shares.iloc[leaders].sum() >= 0.5:
        return [names[k] for k in leaders], [cloud[:, leaders] for cloud in clouds]
    centre = np.vstack(clouds).mean(axis=0)
    axes = np.linalg.svd(np.vstack(clouds) - centre, full_matrices=False)[2][:2]
    return ["principal axis 1", "principal axis 2"], [(c - centre) @ axes.T for c in clouds]


def draw_loop(ax: Axes, side: Side, places: Array, is_periodic: bool) -> None:
    numbers = pd.Index(side.points["point"])
    starts, ends = (places[numbers.get_indexer(pd.Index(side.loop[end]))] for end in ("from", "to"))
    # An edge through a face of the box would be drawn right across the cell.
    is_drawn = np.all(np.abs(ends - starts) <= np.ptp(places, axis=0) / 2, axis=1) | (
        not is_periodic
    )
    edges = list(np.stack([starts, ends], axis=1)[is_drawn])
    ax.add_collection(LineCollection(edges, colors=BLUE, linewidths=1, zorder=3))


def draw_cloud(ax: Axes, side: Side, places: Array, evidence: Evidence) -> PathCollection:
    """By score where the change is local, and otherwise by cluster if clusters came or went."""
    order = np.argsort(side.points["score"].to_numpy())
    rows = side.points.iloc[order]
    style: dict[str, Any] = {"color": GREY}
    if evidence.event["extent"] == "local":
        highest = max(each.points["score"].max() for each in evidence.sides)
        style = {"c": rows["score"], "cmap": HEAT, "norm": Normalize(0, highest)}
    elif evidence.event["evidence"] == "clusters":
        style = {"c": [GREY if pd.isna(n) else PALETTE[n % len(PALETTE)] for n in rows["cluster"]]}
    area = np.clip(4000 / len(rows), 2, 16)
    rings = (0.5 * rows["significant"]).tolist()
    x, y = places[order].T
    return ax.scatter(x, y, s=area, linewidths=rings, edgecolors="black", **style)


def square_limits(planes: list[Array]) -> tuple[list[Array], float]:
    """Each panel's centre, and half their common width. A cloud that has travelled is followed."""
    both = np.vstack(planes)
    widest = max(np.ptp(plane, axis=0).max() for plane in planes)
    framed = planes if np.ptp(both, axis=0).max() > TRAVELLED * widest else [both, both]
    centres = [(plane.min(axis=0) + plane.max(axis=0)) / 2 for plane in framed]
    return centres, 0.54 * max(np.ptp(plane, axis=0).max() for plane in framed) or 1


def rounded_time(time: float, curves: pd.DataFrame) -> str:
    """To a tenth of the shortest step between frames, or finer."""
    decimals = 1 - math.floor(math.log10(curves["time"].diff().min()))
    return f"{round(float(time), max(decimals, 0)):.15g}"


def draw_sides(figure: Figure, axes: list[Axes], evidence: Evidence) -> None:
    names, planes = choose_plane(evidence)
    centres, reach = square_limits(planes)
    for number, (ax, side) in enumerate(zip(axes, evidence.sides, strict=True)):
        dots = draw_cloud(ax, side, planes[number], evidence)
        draw_loop(ax, side, planes[number], evidence.is_periodic)
        x, y = centres[number]
        ax.set(xlim=(x - reach, x + reach), ylim=(y - reach, y + reach), aspect="equal")
        ax.set(xlabel=wrapped(names[0]), ylabel="" if number else wrapped(names[1]))
        ax.tick_params(left=bool(names[1]), labelleft=bool(names[1]))
        moment = f"{plain(evidence.time_name)} = {rounded_time(side.time, evidence.curves)}"
        ax.set_title(f"{'after' if number else 'before'}: {moment}", fontsize="medium")
    if evidence.event["extent"] == "local":
        figure.colorbar(dots, ax=axes, label="score (ringed if significant)", shrink=0.8)


def draw_event(evidence: Evidence) -> Figure:
    figure = plt.figure(figsize=(7, 5.6), layout="constrained")
    rows = figure.add_gridspec(2, height_ratios=[2, 3])
    widths = [1] if evidence.shares.empty else [2, 1]
    panels = rows[0].subgridspec(1, len(widths), width_ratios=widths)
    axes = [figure.add_subplot(panels[0])]
    draw_levels(axes[0], evidence)
    if not evidence.shares.empty:
        axes.append(figure.add_subplot(panels[1]))
        draw_drivers(axes[1], evidence.shares)
    clouds = rows[1].subgridspec(1, 2)
    axes += [figure.add_subplot(clouds[0]), figure.add_subplot(clouds[1])]
    draw_sides(figure, axes[-2:], evidence)
    for letter, ax in zip("abcd", axes, strict=False):
        ax.set_title(letter, loc="left", fontweight="bold")
    return figure
