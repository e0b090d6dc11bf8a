"""The report's files. browser/ tests the page itself."""

import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from conftest import call, contents, refusal, rows, write_series

FIGURES = ["curves", "frames", "field"]


def labels(figure):
    return [
        node.text for node in ElementTree.parse(figure).iter("{http://www.w3.org/2000/svg}text")
    ]


def test_the_report_is_redrawn_from_the_folder_alone(series):
    said = call("run", series, "-o", "out", "--steps", 1, "--bootstrap", 2).stderr
    assert said.endswith("Open out/report.html\n")
    assert "█" in said
    before = contents("out")
    Path(series).unlink()
    Path("out").rename("moved")
    Path("moved/report.html").unlink()
    shutil.rmtree("moved/figures")
    call("report", "moved")
    assert contents("moved") == before


@pytest.mark.parametrize(
    "stored", sorted(Path(__file__).with_name("formats").iterdir()), ids=lambda path: path.name
)
def test_a_folder_of_every_format_opens(stored):
    shutil.copytree(stored, "out")
    call("report", "out")
    assert {"time = -1", "time = 1"} <= set(labels("out/figures/frames.svg"))


def test_a_run_on_a_folder_of_an_older_format_replaces_its_verdict():
    shutil.copytree(Path(__file__).with_name("formats") / "1", "out")
    lines = [f"{row['time']},{row['x']},{row['y']}" for row in rows("out/points.csv")]
    Path("ring.csv").write_text("\n".join(["time,x,y", *lines]))
    assert "--force" in refusal("run", "ring.csv", "-o", "out", "--cycles", 3)
    for folder in ("out", "fresh"):
        call("run", "ring.csv", "-o", folder, "--cycles", 2)
    assert contents("out") == contents("fresh")


def test_the_figure_leads_with_the_curve_that_the_event_rests_on():
    random = np.random.default_rng(0)
    write_series("in.csv", [size * random.normal(size=(60, 2)) for size in np.repeat([1, 2], 6)])
    call("run", "in.csv", "-o", "out")
    texts = labels("out/figures/curves.svg")
    assert texts.index("size") < texts.index("geometric distortion")


def test_names_stay_text_in_the_figures(series):
    name = "</text><script>&"
    Path("in.csv").write_text(Path(series).read_text().replace("time,x,y", f"{name}t,{name}x,y"))
    call("run", "in.csv", "-o", "out", "--time", f"{name}t", "--columns", "2,3")
    assert f"{name}t" in labels("out/figures/curves.svg")
    assert {f"{name}x", "y", "birth", "death"} <= set(labels("out/figures/frames.svg"))
    assert f"{name}x" in labels("out/figures/field.svg")


@pytest.mark.parametrize("size", [0, 1e-200, 1, 1e200])
def test_any_cloud_can_be_drawn(size):
    write_series("in.csv", size * np.random.default_rng(0).normal(size=(2, 12, 2)))
    call("run", "in.csv", "-o", "out")
    for figure in FIGURES:
        text = Path(f"out/figures/{figure}.svg").read_text()
        assert "nan" not in text
        assert "inf" not in text
        assert labels(f"out/figures/{figure}.svg")


def test_principal_axes_are_those_of_all_frames():
    points = np.random.default_rng(0).normal(size=(60, 4)) @ np.vander([1.0, 2, 3, 4])
    np.savetxt("a.txt", points[:30])
    np.savetxt("b.txt", points[30:])
    call("run", "a.txt", "b.txt", "-o", "out")
    data = (
        Path("out/report.html")
        .read_text()
        .split('type="application/json">')[1]
        .split("</script>")[0]
    )
    spans = [axis["high"] - axis["low"] for axis in json.loads(data)["groups"][0]["axes"]]
    principal = points @ np.linalg.svd(points - points.mean(axis=0))[2][:3].T
    assert spans == pytest.approx(np.ptp(np.hstack([principal, points]), axis=0))


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("run.json", '"format_version": 1', '"format_version": 99', "later topotip"),
        ("run.json", "{", "", "run.json"),
        ("bars.csv", "birth", "start", "columns"),
        ("bars.csv", "\n-1,0,1,", "\n-1,0,x,", "line 2"),
        ("edges.csv", "\n-1,0,", "\n-1,77,", "do not agree"),
        ("points.csv", "\n1,0,", "\n5,0,", "do not agree"),
    ],
)
def test_a_damaged_folder_is_refused(name, old, new, cause):
    """Even where no checksum tells."""
    shutil.copytree(Path(__file__).with_name("formats") / "1", "out")
    Path("out", name).write_text(Path("out", name).read_text().replace(old, new, 1))
    before = contents("out")
    assert cause in refusal("report", "out")
    assert contents("out") == before


def test_a_report_that_is_not_ours_stays(series):
    Path("report.html").write_text("mine")
    assert "report.html" in refusal("run", series, "-o", ".", "--force")
    assert "no finished results" in refusal("report", ".")
    assert Path("report.html").read_text() == "mine"
