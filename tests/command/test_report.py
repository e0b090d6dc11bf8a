"""The report's files. browser/ tests the page itself."""

import json
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from conftest import call, contents, record, refusal, ring, rows, saved, write_series
from report_inputs import (
    BOXES,
    box_of_frame,
    write_boxed_ring,
    write_ring_that_returns,
    write_signal,
    write_split,
)

FIGURES = ["curves", "event", "frames", "field"]


def labels(figure):
    return [
        node.text for node in ElementTree.parse(figure).iter("{http://www.w3.org/2000/svg}text")
    ]


def shapes(figure, tag, kind=None):
    nodes = ElementTree.parse(f"out/figures/{figure}.svg").iter(
        f"{{http://www.w3.org/2000/svg}}{tag}"
    )
    return [node for node in nodes if kind in (None, node.get("class"))]


def segments(path):
    """Each is two ends, in pixels."""
    found = re.findall(r"M([-\d.]+) ([-\d.]+)L([-\d.]+) ([-\d.]+)", path.get("d"))
    return np.array(found, float).reshape(-1, 2, 2)


def lengths(path):
    return np.linalg.norm(np.diff(segments(path), axis=1)[:, 0], axis=1)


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
    drawn = contents("out")
    assert set(drawn) <= {"figures", *record("out")["files"]}
    call("report", "out")
    assert contents("out") == drawn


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


@pytest.mark.parametrize("case", BOXES)
def test_a_loop_is_wrapped_into_its_cell(case):
    box, repeats, *_ = BOXES[case]
    call("run", write_boxed_ring(*BOXES[case]), "-o", "out")
    stored = np.zeros((3, 3, 3))
    for row in rows("out/boxes.csv"):
        stored[int(row["time"]), int(row["edge"]), int(row["axis"])] = row["component"]
    periodic = np.array([[flag == "T"] for flag in repeats.split()])
    assert stored == pytest.approx(np.array([box_of_frame(box, k) * periodic for k in range(3)]))
    assert {"x", "y"} <= set(labels("out/figures/frames.svg"))
    cells, loops = shapes("frames", "path", "cell"), shapes("frames", "path", "loop")
    widths = [np.ptp(segments(cell)[..., 0]) for cell in cells]
    assert np.divide(widths, widths[0]) == pytest.approx([1, 1.05, 1.1], abs=0.01)
    unit = widths[0] / box[:2, 0].sum()
    for cell, loop in zip(cells, loops, strict=True):
        assert lengths(loop).sum() / unit == pytest.approx(2 * np.pi, rel=0.05)
        assert segments(loop)[..., 0].min() >= segments(cell)[..., 0].min() - 0.1
        assert segments(loop)[..., 0].max() <= segments(cell)[..., 0].max() + 0.1


def test_a_box_from_the_options_is_stored_and_open_space_has_none(series):
    call("run", series, "-o", "open")
    assert not Path("open/boxes.csv").exists()
    call("run", series, "-o", "out", "--box", "5,0")
    assert [tuple(row.values()) for row in rows("out/boxes.csv")] == [
        (time, "0", "0", "5") for time in "012"
    ]
    walls = segments(shapes("field", "path", "cell")[0])
    assert (walls[:, 0, 0] == walls[:, 1, 0]).all()


def test_a_short_signal_is_stored_whole_with_its_gap_and_windows():
    table = write_signal(300, range(140, 170))
    call("run", "in.csv", "--time", "time", "--delay", "2,5", "--window", 40, "-o", "out")
    wave = [row for row in rows("out/signal_outline.csv") if row["channel"] == "wave"]
    assert [(row["time"], row["until"]) for row in wave if not row["low"]] == [("139", "170")]
    stored = [[row["time"], row["low"], row["high"]] for row in wave if row["low"]]
    assert (np.array(stored, float) == table[:, [0, 1, 1]]).all()
    windows = rows("out/signal_windows.csv")
    assert [row["time"] for row in windows] == [row["time"] for row in rows("out/curves.csv")]
    assert {float(row["time"]) - float(row["start"]) for row in windows} == {44}
    assert [line.get("d").count("M") for line in shapes("curves", "path", "signal")] == [2, 2]


def test_a_long_signal_keeps_its_extremes_in_few_rows():
    write_signal(50000, range(20000, 21000))
    call("run", "in.csv", "--time", "time", "--window", 20, "--every", 9000, "-o", "out")
    wave = [row for row in rows("out/signal_outline.csv") if row["channel"] == "wave"]
    assert 1900 < len(wave) <= 2000
    assert (wave[0]["time"], wave[-1]["until"]) == ("0", "49999")
    assert [(row["time"], row["until"]) for row in wave if not row["low"]] == [("19999", "21000")]
    (spike,) = (row for row in wave if row["high"] == "5")
    assert float(spike["time"]) <= 5000 <= float(spike["until"])


def test_signals_that_are_frames_lie_end_to_end():
    for name in "ab":
        np.savetxt(f"{name}.txt", np.sin(np.arange(40) / 3))
    call("run", "a.txt", "b.txt", "--delay", "2,5", "-o", "out")
    times = [float(row["time"]) for row in rows("out/signal_outline.csv")]
    assert times == pytest.approx(np.arange(-39, 41) / 40)


def test_the_figures_show_the_evidence_of_the_leading_event():
    call("run", write_ring_that_returns(), "-o", "out")
    events = rows("out/events.csv")
    event, texts = events[0], labels("out/figures/event.svg")
    assert {event["sentence"], event["location"]} <= set(texts)
    for side in ("before", "after"):
        assert f"{side}: time = {event[f'time_{side}']}" in texts
        assert f"{side} {float(event[side]):.3g}" in texts
    lit = sum(row["significant"] == "1" for row in rows("out/changes.csv") if row["event"] == "0")
    ringed = [
        dot for dot in shapes("event", "circle") if dot.get("stroke") and dot.get("fill") != "white"
    ]
    assert len(ringed) == lit > 0
    assert len(shapes("event", "path", "loop")) == 1
    titles = {f"The paper's field: time = {event[name]}" for name in ("time_before", "time_after")}
    assert titles & set(labels("out/figures/field.svg"))
    assert len(shapes("curves", "rect", "event")) == 7 * len(events)
    alarms = sum(row["alarm"] == "1" for row in rows("out/curves.csv"))
    assert len(shapes("curves", "circle")) == alarms > 0
    assert "state" in labels("out/figures/curves.svg")


def test_the_lines_of_many_events_do_not_cover_the_curves():
    random = np.random.default_rng(0)
    write_series("in.csv", [ring(random, 30) * (1 + time // 15 % 2) for time in range(450)])
    call("run", "in.csv", "-o", "out")
    count = len(rows("out/events.csv"))
    assert count > 20
    spans = [re.findall(r"[\d.]+", line.get("d"))[1:] for line in shapes("curves", "path", "step")]
    assert np.diff(np.array(spans[:count], float)).max() < 10


@pytest.mark.parametrize("size", [1e-200, 1, 1e200])
def test_an_event_s_loop_is_seen_from_the_front(size):
    random = np.random.default_rng(0)
    frames = random.normal(0, 0.5, (16, 60, 3))
    for frame in frames[:8]:
        frame[:, 0] /= 10
        frame[:, 1:] = ring(random, 60)
    call("run", saved("in.npy", size * frames), "-o", "out")
    ends = segments(shapes("event", "path", "loop")[0]).reshape(-1, 2)
    assert np.ptp(ends, axis=0).min() > 0.8 * np.ptp(ends, axis=0).max()


def test_an_event_is_seen_along_its_driver():
    call("run", write_split("<b>&"), "-o", "out")
    assert labels("out/figures/event.svg").count("<b>&") == 3  # below each frame, and by its bar


def test_without_an_event_the_figures_say_so(series):
    call("run", series, "-o", "out")
    assert labels("out/figures/event.svg")[0].startswith("No event")
    assert "it may all be noise" in " ".join(labels("out/figures/field.svg"))


def test_many_groups_share_no_colour_and_run_over_time():
    random = np.random.default_rng(0)
    lines = [
        f"g{group},{100 * time},{x},{y}"
        for group in range(12)
        for time in range(10, 16)
        for x, y in ring(random, 30) * (3 if group in (1, 9) and time >= 13 else 1)
    ]
    Path("in.csv").write_text("\n".join(["g,time,x,y", *lines]))
    call("run", "in.csv", "--group", "g", "-o", "out")
    colours = [line.get("stroke") for line in shapes("group_curves", "polyline")[:12]]
    assert sorted(map(colours.count, set(colours))) == [1, 1, 10]
    assert {"g1", "g9", "10 other groups", "size"} <= set(labels("out/figures/group_curves.svg"))
    for figure in ("group_curves", "heat_maps"):
        assert {"time", "1400"} <= set(labels(f"out/figures/{figure}.svg"))


def test_the_map_of_pairs_is_labelled_by_time_and_uses_its_whole_scale():
    random = np.random.default_rng(0)
    lines = [f"{1000 + 10 * k},{x},{y}" for k in range(8) for x, y in ring(random, 30)]
    Path("in.csv").write_text("\n".join(["time,x,y", *lines]))
    call("run", "in.csv", "--all-pairs", "-o", "out")
    assert labels("out/figures/pairs.svg").count("1040") == 2
    cells = np.reshape([cell.get("fill") for cell in shapes("pairs", "rect")[1:65]], (8, 8))
    assert {"#fed976", "#6e0028"} <= set(cells[~np.eye(8, dtype=bool)])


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
