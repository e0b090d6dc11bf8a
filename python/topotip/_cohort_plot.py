"""A cohort's figure."""

from dataclasses import dataclass
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from topotip._curve_test import tabulate
from topotip._findings import LEVEL, certainty, in_group
from topotip._plots import colour_groups, plain
from topotip._score_test import TIPPING
from topotip._subjects import UNGROUPED, Records
from topotip._tipping_test import untipped_share
from topotip.errors import InputError

COLUMNS, MOST_CURVES, MOST_SCORES = 3, 5, 6
USUAL_CURVES = ["geom", "topo", "size", "loops", "pe"]
EVERYONE = "all subjects"


@dataclass
class CohortPicture:
    records: Records
    outcomes: pd.DataFrame  # by subject
    arms: dict[str, list[int]]
    scores: dict[str, "pd.Series[float]"]
    tests: pd.DataFrame

    def coloured_arms(self) -> list[tuple[str, list[int], Any]]:
        arms = self.arms or {EVERYONE: list(self.outcomes.index)}
        return list(zip(arms, arms.values(), colour_groups(len(arms)), strict=True))

    def draw_tipping(self, ax: Axes) -> None:
        """A tick is a subject that was last seen then, and had not tipped."""
        start, end = self.records.curves["time"].agg(["min", "max"])
        for name, members, colour in self.coloured_arms():
            arm = self.outcomes.loc[members]
            times, shares = untipped_share(arm)
            last = end if shares[-1] == 0 else times[-1]
            label = f"{plain(name)} ({len(members)})"
            ax.step(
                [start, *times, last],
                [1, *shares, shares[-1]],
                where="post",
                color=colour,
                label=label,
            )
            censored = arm["time"][~arm["tipped"]].to_numpy()
            ax.plot(
                censored, shares[np.searchsorted(times, censored)], "|", color=colour, markersize=10
            )
        ax.set(
            xlabel=plain(self.records.time_name), ylabel="share not yet tipped", ylim=(-0.04, 1.04)
        )

    def mark_differences(self, ax: Axes, group: str, name: str) -> None:
        """A bar above the panel for each pair of arms, which is named if there are several."""
        rows = self.tests[(self.tests["test"] == "curves") & (self.tests["variable"] == name)]
        rows = rows[(rows["group"].fillna(UNGROUPED) == group) & (rows["p_value"] <= LEVEL)]
        above: dict[str, Any] = {"transform": ax.get_xaxis_transform(), "clip_on": False}
        for place, row in enumerate(rows.to_dict("records")):
            height = 1.02 + 0.1 * place
            ax.plot([row["earliest"], row["latest"]], [height] * 2, "k|-", linewidth=2, **above)
            if len(self.arms) > 2:
                ax.text(row["earliest"], height + 0.02, plain(row["comparison"]), size=7, **above)

    def draw_curves(self, ax: Axes, group: str, name: str) -> None:
        """Each subject's, and the arm's mean while most of it is followed."""
        curves = self.records.curves[self.records.curves["group"] == group]
        for _, members, colour in self.coloured_arms():
            arm = curves[curves["subject"].isin(members)]
            if arm.empty:
                continue
            for _, own in arm.groupby("subject"):
                ax.plot(own["time"], own[name], color=colour, alpha=0.25, linewidth=0.7)
            table = tabulate(arm, members, [name])
            values = pd.DataFrame(table.values)
            mean = values.mean().where(2 * values.count() > len(members))
            ax.plot(table.cells["time"], mean, color=colour, linewidth=2.2)
        self.mark_differences(ax, group, name)
        ax.set(
            xlabel=plain(self.records.time_name),
            ylabel=plain(in_group(name, group)),
        )

    def draw_score(self, ax: Axes, row: "pd.Series[Any]") -> None:
        """An open mark is a subject that had not tipped by then."""
        group = UNGROUPED if pd.isna(row["group"]) else row["group"]
        outcomes = self.records.outcomes[self.records.outcomes["group"] == group].set_index(
            "subject"
        )
        is_time = row["comparison"] == TIPPING
        for _, members, colour in self.coloured_arms():
            arm = outcomes[outcomes.index.isin(members)]
            faces = [colour if tipped or not is_time else "none" for tipped in arm["tipped"]]
            ax.scatter(
                arm["time" if is_time else "change"],
                self.scores[row["variable"]][arm.index],
                facecolors=faces,
                edgecolors=[colour],
            )
        ax.set(
            xlabel=plain(in_group(row["comparison"], group)),
            ylabel=plain(row["variable"]),
        )
        if not np.isnan(row["effect"]):
            ax.set_title(
                f"rho = {row['effect']:.2f}, {certainty(row['p_value'])}", fontsize="medium"
            )

    def choose_curves(self, names: list[str]) -> list[tuple[str, str]]:
        """Groups and indicators. Those that are named are of the group that leads."""
        curves = self.records.curves
        for name in set(names) - set(curves):
            raise InputError(f"the subjects' curves have no column {name!r}")
        rows = self.tests[(self.tests["test"] == "curves") & (self.tests["p_value"] <= LEVEL)]
        found = list(zip(rows["group"].fillna(UNGROUPED), rows["variable"], strict=True))
        changes = self.records.outcomes.groupby("group")["change"].mean()
        group = found[0][0] if found else str(changes.idxmax())
        usual = [(group, name) for name in names or USUAL_CURVES if name in curves]
        return usual if names else list(dict.fromkeys(found + usual))[:MOST_CURVES]

    def draw(self, figure: Figure, names: list[str]) -> Figure:
        curves = self.choose_curves(names)
        scores = self.tests[self.tests["test"] == "score"].drop_duplicates("variable")[:MOST_SCORES]
        count = 1 + len(curves) + len(scores)
        rows, columns = ceil(count / COLUMNS), min(count, COLUMNS)
        figure.set_size_inches(3.6 * columns, 0.4 + 2.7 * rows)
        figure.set_layout_engine("constrained")
        axes = [figure.add_subplot(rows, columns, place + 1) for place in range(count)]
        self.draw_tipping(axes[0])
        for ax, (group, name) in zip(axes[1:], curves, strict=False):
            self.draw_curves(ax, group, name)
        for ax, (_, row) in zip(axes[1 + len(curves) :], scores.iterrows(), strict=True):
            self.draw_score(ax, row)
        for ax in axes:
            ax.spines[["top", "right"]].set_visible(False)
        lines = axes[0].lines[::2]  # every other has the ticks
        figure.legend(
            lines,
            [str(line.get_label()) for line in lines],
            loc="outside upper center",
            ncols=min(len(lines), 4),
            frameon=False,
        )
        return figure
