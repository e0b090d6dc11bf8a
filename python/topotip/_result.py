"""What a run found, as tables."""

import gzip
import html
import io
import json
import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import numpy as np
import pandas as pd

from topotip._escapes import as_shown, as_stored
from topotip._evidence import gather_evidence, time_name
from topotip._files import RECORD, ResultFiles
from topotip._options import INDICATORS
from topotip._types import Array, Moment, PathLike
from topotip._values import time_number
from topotip.errors import InputError

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from nibabel.nifti1 import Nifti1Image

EVENT_TEXT = ["kind", "indicators", "course", "evidence", "sentence", "extent", "location"]
# By table, the columns whose cells may not show their type, or which may have none.
COLUMN_TYPES: dict[str, dict[str, Any]] = {
    "curves": {"state": "Int64"},
    "events": dict.fromkeys(EVENT_TEXT, str) | {"track": "Int64", "cluster": "Int64"},
    "bars": {"reference_cycle": "Int64"},
    "points": {"cluster": "Int64"},
    "changes": {"event": int, "point": int, "score": float, "significant": int},
    "drivers": {"event": int, "coordinate": str, "share": float},
}
GUARD = r"^'(?='*[=+\-@\t\r])"  # which keeps a spreadsheet from running text as a formula
USUAL_CURVES = [name for name, indicator in INDICATORS.items() if indicator["headline"]]
MOST_LEADING_CURVES = 4
MOST_NAMED_COORDINATES = 8
NOT_COMPARED = (
    "Each group was tested on its own, and none against another. For arms, see topotip.cohort."
)


def read_exactly(content: bytes | memoryview, **options: Any) -> pd.DataFrame:
    """Before 3.1, pandas's default parser could change a number's last digit."""
    if tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1):
        options["float_precision"] = "round_trip"
    return cast(pd.DataFrame, pd.read_csv(io.BytesIO(content), **options))


def in_words(event: Mapping[Any, Any]) -> str:
    return " ".join(event[column] for column in ("sentence", "location") if column in event)


def with_keywords(remark: str) -> str:
    """A stored remark names options as the command does."""
    remark = re.sub(r"--delay (\d+),(\d+) --window (\d+)", r"delay=(\1, \2), window=\3", remark)
    return remark.replace("--fixed-axes", "fixed_axes=True").replace("--max-points", "max_points")


def summary_html(summary: list[str]) -> str:
    head, *lines = map(html.escape, summary)
    items = "".join(f"<li>{line}</li>" for line in lines)
    return f'<div class="tex2jax_ignore"><b>{head}</b><ul>{items}</ul></div>'


class Result:
    """What a run found. docs/outputs.md describes the columns.

    It holds its own copy of the results, so it can be pickled, and still works if its folder is
    replaced or deleted. The longer tables are parsed when first used.

    Attributes:
        curves: A row per frame, with a column for each indicator.
        events: A row per event, with its `time`, its `p_value` and a `sentence`.
        record: The settings, and what was read, as in run.json.
    """

    def __init__(self, folder: PathLike | ResultFiles) -> None:
        self._files = folder if isinstance(folder, ResultFiles) else ResultFiles.read(folder)
        self.record: dict[str, Any] = json.loads(bytes(self._files.content(RECORD)))
        self.curves = self._read("curves")
        self.events = self._read("events")

    def _read(self, name: str) -> pd.DataFrame:
        types = {"group": str, "id": str} | COLUMN_TYPES.get(name, {})
        if (
            "cluster" in self.record["columns"]["coordinates"]
            and self.record["format_version"] == 1
        ):
            types.pop("cluster", None)
        table = read_exactly(
            self._files.content(f"{name}.csv"),
            dtype=types | {"time": float},
            keep_default_na=False,
            na_values=[""],
            encoding_errors="backslashreplace",  # format 1 has no escapes
        )
        for column in {"group", "id", "coordinate"}.intersection(types, table):
            table[column] = table[column].str.replace(GUARD, "", regex=True)
        return table.rename(columns=lambda column: re.sub(GUARD, "", column))

    @cached_property
    def bars(self) -> pd.DataFrame:
        """A row per frame and kept bar, with its `birth`, `death` and `track`."""
        return self._read("bars")

    @cached_property
    def cycles(self) -> pd.DataFrame:
        """A row per frame, cycle and point on that cycle."""
        return self._read("cycles")

    @cached_property
    def edges(self) -> pd.DataFrame:
        """A row per edge of a cycle, with the points `from` and `to`."""
        return self._read("edges")

    @cached_property
    def points(self) -> pd.DataFrame:
        """A row per frame and point, with its coordinates and its `cluster`."""
        return self._read("points")

    @cached_property
    def changes(self) -> pd.DataFrame:
        """Per event, a score for each point of a frame before it and of one after."""
        return self._read("changes")

    @cached_property
    def drivers(self) -> pd.DataFrame:
        """Per event, each coordinate's share of the change."""
        return self._read("drivers")

    @cached_property
    def landmarks(self) -> pd.DataFrame:
        """With `landmarks=N`: every point's landmark and field."""
        return self._read("field")

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """With `all_pairs=True`: how far each frame is from every other."""
        return self._read("pairs")

    @cached_property
    def regions(self) -> pd.DataFrame:
        """From `fmri`: the regions, most changed first."""
        return self._read("regions")

    @cached_property
    def field_image(self) -> "Nifti1Image":
        """From `fmri`: the field on the first scan's grid."""
        from nibabel.nifti1 import Nifti1Image

        return Nifti1Image.from_bytes(gzip.decompress(self._files.content("field.nii.gz")))

    @property
    def folder(self) -> Path:
        """A folder with these results: `output` if it still holds them, or else a temporary one."""
        return self._files.folder()

    @property
    def report(self) -> Path:
        """The page, to open in a browser."""
        self._files.content("report.html")
        return self.folder / "report.html"

    def _group_name(self, group: object) -> str:
        """As the results spell it: 1.0 is "1", and a date at midnight has no clock."""
        names = list(self.curves["group"].unique())
        spellings = [
            str(group),
            as_stored(str(group)),
            str(group).removesuffix(".0"),
            str(group).removesuffix(" 00:00:00"),
        ]
        for spelling in spellings:
            if spelling in names:
                return spelling
        raise InputError(f"group is {group!r}, but must be one of {names}")

    def _at(self, table: pd.DataFrame, time: Moment, group: object) -> pd.DataFrame:
        curves = self.curves
        if "group" in curves:
            name = self._group_name(group)
            curves, table = (rows[rows["group"] == name] for rows in (curves, table))
        times = curves["time"].to_numpy()
        rows: pd.DataFrame = table[
            table["time"] == times[np.abs(times - time_number(time)).argmin()]
        ]
        return rows

    def _coordinates(self) -> pd.DataFrame:
        return self.points.loc[:, "point":"field"].iloc[:, 1:-1]

    def frame(self, time: Moment, group: object = None) -> Array:
        """The points of the frame nearest to `time`, whether observed or reconstructed."""
        return self._at(self.points, time, group)[self._coordinates().columns].to_numpy(float)

    def field(self, time: Moment, group: object = None) -> Array:
        """The paper's field at each point of that frame. For where an event lies, see `changes`."""
        return self._at(self.points, time, group)["field"].to_numpy(float)

    def diagram(self, time: Moment, dim: int = 1, group: object = None) -> Array:
        """That frame's births and deaths as an (n, 2) array, which GUDHI and persim take."""
        bars = self._at(self.bars, time, group)
        return bars[bars["dim"] == dim][["birth", "death"]].to_numpy(float)

    def plot(self, indicators: Sequence[str] | str | None = None) -> "Figure":
        """The curves, with each event's interval marked. Those that events rest on come first."""
        from topotip._plots import draw_curves

        leading = list(self.events["evidence"].unique()[:MOST_LEADING_CURVES])
        usual = [name for name in dict.fromkeys(leading + USUAL_CURVES) if name in self.curves]
        names = [indicators] if isinstance(indicators, str) else indicators or usual
        return draw_curves(self.curves, self.events, names, time_name(self.record))

    def plot_event(self, event: int = 0) -> "Figure":
        """An event's evidence: its curve, its drivers, and the clouds before and after it."""
        from topotip._event_plot import draw_event

        return draw_event(gather_evidence(self, event, list(self._coordinates().columns)))

    def plot_field(self, time: Moment, group: object = None, ax: "Axes | None" = None) -> "Axes":
        """A frame's first two coordinates, coloured by the field."""
        from topotip._plots import draw_field

        return draw_field(
            self.frame(time, group), self.field(time, group), list(self._coordinates().columns), ax
        )

    def save(self, folder: PathLike, *, force: bool = False) -> Path:
        """Writes the folder that the command would have, with its report."""
        self._files.save(folder, force)
        return Path(folder)

    def remarks(self, group: object = None) -> list[str]:
        """What was tested, and anything plain that the verdict leaves out, such as a move."""
        own = self.record
        if "groups" in own:
            own = own["groups"][list(self.curves["group"].unique()).index(self._group_name(group))]
        said: list[str] = own.get("remarks", [])
        return [with_keywords(remark) for remark in said]

    def _summary(self) -> list[str]:
        groups = f" in {self.curves['group'].nunique()} groups" if "group" in self.curves else ""
        found = [
            f"{event['group']}: {in_words(event)}" if groups else in_words(event)
            for event in self.events.to_dict("records")
        ]
        converged = self.curves["converged"].sum()
        head = f"topotip: {len(self.curves)} frames{groups}; {converged} converged."
        names = self.record.get("column_options", {}).get("columns")
        if isinstance(names, list) and len(names) <= MOST_NAMED_COORDINATES:
            head += f" Coordinates: {', '.join(names)}."  # which may have been guessed
        verdict = found or ["No event: no lasting change of shape beyond noise."]
        return [
            as_shown(line)
            for line in (head, *verdict, *([NOT_COMPARED] if groups else self.remarks()))
        ]

    def __repr__(self) -> str:
        return "\n  ".join(self._summary())

    def _repr_html_(self) -> str:
        return summary_html(self._summary())

    def __reduce__(self) -> tuple[Any, ...]:
        return Result, (self._files,)


def load(folder: PathLike) -> Result:
    """Opens a folder that the command or `Result.save` wrote."""
    return Result(folder)
