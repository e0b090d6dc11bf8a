"""A cohort's report: one page, with no script and nothing to fetch."""

import contextlib
import html
import io
import tempfile
from pathlib import Path
from typing import Any

import matplotlib as mpl
import pandas as pd
from matplotlib.figure import Figure

from topotip._cohort_plot import CohortPicture
from topotip._escapes import as_shown

NAME = "cohort.html"
START = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="generator" content="topotip">
<meta name="viewport" content="width=device-width">
"""
STYLE = """
body { max-width: 70rem; margin: 1.5rem auto; padding: 0 1.25rem; color: #1c2128;
  font: 15px/1.45 system-ui, "Helvetica Neue", Arial, sans-serif; }
h1 { font-size: 1.4rem; }
h2 { font-size: 1.1rem; margin-top: 2rem; }
svg { width: 100%; height: auto; }
.quiet { color: #5b6470; }
.wide { overflow-x: auto; }
table { border-collapse: collapse; font-size: 0.9rem; }
th, td { padding: 0.2rem 0.9rem 0.2rem 0; border-bottom: 1px solid #d9dde2; text-align: left; }
"""
OF_THE_FIGURE = """Thin lines are subjects, and thick ones their arm's mean. A black bar runs from
the first to the last time at which the arms differ. A tick or an open circle is a subject that had
not tipped when last seen."""
OF_THE_TESTS = """Subjects are the unit of every test. Within each kind of test, the p-values allow
for all the arms, times, indicators, groups and scores that were tried. The effect is a difference
in mean tipping time, a difference in the indicator, or a rank correlation."""
OF_THE_SUBJECTS = """A subject tipped if it had a step or a topological event. If not, its time is
when it was last seen. Its change is the rise in geom from its first frame to its last few."""


def cell_text(value: Any) -> str:
    if pd.isna(value):
        return ""
    text = f"{value:.4g}" if isinstance(value, float) and abs(value) < 1e4 else str(value)
    return html.escape(as_shown(text))


def table_html(table: pd.DataFrame) -> str:
    """Without the columns that are empty."""
    table = table.dropna(axis="columns", how="all")
    head = "".join(f"<th>{cell_text(str(name))}</th>" for name in table)
    rows = (
        "".join(f"<td>{cell_text(cell)}</td>" for cell in row)
        for row in table.itertuples(index=False)
    )
    body = "".join(f"<tr>{row}</tr>\n" for row in rows)
    return f'<div class="wide"><table>\n<tr>{head}</tr>\n{body}</table></div>'


def figure_svg(picture: CohortPicture) -> str:
    text = io.StringIO()
    with mpl.rc_context({"svg.fonttype": "none", "svg.hashsalt": "topotip"}):
        picture.draw(Figure(), []).savefig(
            text, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"])
        )
    return text.getvalue()[text.getvalue().index("<svg") :]


def page_html(
    summary: list[str], picture: CohortPicture, subjects: pd.DataFrame, tests: pd.DataFrame
) -> str:
    head, *lines = (html.escape(line.removeprefix("topotip: ")) for line in summary)
    parts = [
        f"<title>topotip: a cohort</title>\n<style>{STYLE}</style>",
        f"<h1>{head}</h1>",
        *(f"<p>{line}</p>" for line in lines),
        figure_svg(picture),
        f'<p class="quiet">{OF_THE_FIGURE}</p>',
    ]
    if len(tests):
        parts += [
            f'<h2>Tests</h2>\n<p class="quiet">{OF_THE_TESTS}</p>',
            table_html(tests.drop(columns="sentence")),
        ]
    parts += [f'<h2>Subjects</h2>\n<p class="quiet">{OF_THE_SUBJECTS}</p>', table_html(subjects)]
    return START + "\n".join(parts) + "\n</html>\n"


def write_page(
    folder: Path,
    summary: list[str],
    picture: CohortPicture,
    subjects: pd.DataFrame,
    tests: pd.DataFrame,
) -> Path:
    """In a temporary folder if this one cannot be written, or has another file of that name."""
    page, path = page_html(summary, picture, subjects, tests).encode(), folder / NAME
    with contextlib.suppress(OSError):
        if not path.exists() or path.read_bytes().startswith(START.encode()):
            path.write_bytes(page)
            return path
    path = Path(tempfile.mkdtemp(prefix="topotip-"), NAME)
    path.write_bytes(page)
    return path
