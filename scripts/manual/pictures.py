"""The manual's pictures that no page's own code draws."""

from collections.abc import Sequence
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import topotip
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure, SubFigure
from numpy.typing import NDArray
from scenes import SCENES, Array, circle

BLUE, ORANGE, GREY = "#0072b2", "#e69f00", "#6b7280"
LEAST_SPAN = 0.02  # of an axis, so that a curve that hardly moves looks flat


def two_rows(width: float, *heights: float) -> tuple[Figure, SubFigure, SubFigure]:
    figure = plt.figure(figsize=(width, sum(heights)), layout="constrained")
    rows = figure.add_gridspec(2, height_ratios=heights)
    return figure, figure.add_subfigure(rows[0]), figure.add_subfigure(rows[1])


def draw_frames(panels: Sequence[Axes], clouds: Sequence[Array]) -> None:
    """At one scale."""
    everything = np.vstack(clouds)[:, :2]
    margin = 0.04 * np.ptp(everything, axis=0).max()
    low, high = everything.min(axis=0) - margin, everything.max(axis=0) + margin
    for panel, cloud in zip(panels, clouds, strict=True):
        panel.scatter(cloud[:, 0], cloud[:, 1], s=4, color=GREY, linewidths=0)
        panel.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect="equal")
        panel.set_axis_off()


def draw_edges(
    panel: Axes, cloud: Array, pairs: NDArray[np.int64], colour: str, width: float
) -> None:
    panel.add_collection(
        LineCollection(list(cloud[pairs]), colors=colour, linewidths=width, zorder=2)
    )


def draw_curve(panel: Axes, result: topotip.Result, name: str) -> None:
    values = result.curves[name]
    panel.plot(result.curves["time"], values, color=BLUE)
    span = max(1.1 * np.ptp(values), LEAST_SPAN)
    middle = (values.min() + values.max()) / 2
    panel.set(title=name, ylim=(middle - span / 2, middle + span / 2))
    panel.spines[["top", "right"]].set_visible(False)


def draw_change(result: topotip.Result, names: Sequence[str]) -> Figure:
    """The first, the middle and the last frame, above some curves."""
    figure, above, below = two_rows(7.5, 1.9, 1.4)
    times = result.curves["time"].quantile([0, 0.5, 1], interpolation="nearest")
    clouds = [result.frame(time) for time in times]
    if clouds[0].shape[1] == 3:  # a slice shows the inside
        clouds = [cloud[np.abs(cloud[:, 2]) < 0.9] for cloud in clouds]
    panels = above.subplots(1, len(times))
    draw_frames(panels, clouds)
    for panel, time in zip(panels, times, strict=True):
        panel.set_title(f"time = {time:g}", color=GREY)
    for panel, name in zip(below.subplots(1, len(names), squeeze=False)[0], names, strict=True):
        draw_curve(panel, result, name)
    return figure


def draw_complex(panel: Axes, cloud: Array, length: float) -> None:
    """The edges up to a length, and the triangles that they make."""
    is_near = np.linalg.norm(cloud[:, None] - cloud, axis=2) <= length + 1e-9
    triangles = np.argwhere(is_near[:, :, None] & is_near[:, None, :] & is_near[None])
    panel.add_collection(PolyCollection(list(cloud[triangles]), color="#e3e6ea", zorder=0))
    draw_edges(panel, cloud, np.argwhere(is_near), "#9aa1ad", 0.5)
    panel.scatter(cloud[:, 0], cloud[:, 1], s=12, color="black", zorder=3)


def draw_bar() -> Figure:
    """How a loop is born and dies as ever longer edges are drawn."""
    cloud = circle(16, np.random.default_rng(0), 0.09)
    bar = topotip.homology(cloud).bars[0]
    stages = {
        "a: no loop yet": 0.7 * bar.birth,
        "b: the loop is born": bar.birth,
        "c: there is still a hole": (bar.birth + bar.death) / 2,
        "d: it is filled, and dies": bar.death,
    }
    figure, above, below = two_rows(7.5, 2, 0.9)
    panels = above.subplots(1, len(stages))
    draw_frames(panels, [cloud] * len(stages))
    scale = below.subplots()
    for panel, (title, length) in zip(panels, stages.items(), strict=True):
        draw_complex(panel, cloud, length)
        if bar.birth <= length < bar.death:
            draw_edges(panel, cloud, bar.simplices, BLUE, 1.8)
        panel.set_title(title)
        scale.text(length, 0.5, title[0], ha="center")
    scale.barh(0, bar.death - bar.birth, left=bar.birth, height=0.7, color=BLUE)
    scale.text(
        (bar.birth + bar.death) / 2, 0, "the loop's bar", color="white", ha="center", va="center"
    )
    scale.set(
        xlim=(0, 2), ylim=(-0.6, 1), yticks=[], xlabel="longest edge drawn (the ring's radius is 1)"
    )
    scale.spines[["top", "right", "left"]].set_visible(False)
    return figure


def draw_slowing_down() -> Figure:
    """Noise that drives a system whose pull towards rest fades."""
    random, signal = np.random.default_rng(0), [0.0]
    for memory in np.linspace(0, 0.95, 8000):
        signal.append(memory * signal[-1] + random.normal())
    result = topotip.run({"x": signal}, delay=(2, 1), window=400)
    return draw_change(result, ["autocorrelation_x", "roughness_x", "warning"])


def draw_overview() -> Figure:
    """The README's own example."""
    result = topotip.run(topotip.simulate("rvp"))
    event = result.events.iloc[0]
    figure, above, below = two_rows(8, 1.6, 1.5)
    times = [-1, -0.6, -0.2, 0.2, 0.6]
    panels = above.subplots(1, len(times))
    draw_frames(panels, [result.frame(time) for time in times])
    own = result.bars[result.bars["track"] == event["track"]]
    loop = result.edges.merge(own[own["time"] <= event["earliest"]], on=["time", "cycle"])
    for panel, time in zip(panels, times, strict=True):
        edges = loop[np.isclose(loop["time"], time)][["from", "to"]].to_numpy()
        draw_edges(panel, result.frame(time), edges, BLUE, 1.2)
        panel.set_title(f"time = {time}", color=GREY)
    curve = below.subplots()
    curve.plot(result.curves["time"], result.curves["loops"], ".-", color=BLUE)
    curve.axvspan(event["earliest"], event["latest"], color=ORANGE, alpha=0.5, linewidth=0)
    curve.text(
        event["latest"] + 0.05,
        1,
        event["sentence"].replace(" between", "\nbetween"),
        va="top",
        size=10,
    )
    curve.set(xlabel="time", ylabel="loops", yticks=[0, 1])
    curve.spines[["top", "right"]].set_visible(False)
    return figure


def draw_all(folder: Path) -> None:
    with plt.rc_context({"font.size": 9, "axes.titlesize": 9}):
        figures = {
            name: draw_change(scene.run(), list(scene.claims)) for name, scene in SCENES.items()
        }
        figures |= {"bar": draw_bar(), "slowing": draw_slowing_down(), "overview": draw_overview()}
        for name, figure in figures.items():
            figure.savefig(folder / f"{name}.png", dpi=110)
            plt.close(figure)
