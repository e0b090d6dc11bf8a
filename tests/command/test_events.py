"""Findings on a few fixed series. `make validate` measures their rates over many."""

from pathlib import Path

import numpy as np
import pytest
from conftest import call, contents, refusal, ring, rows, table, write_series


@pytest.fixture
def random():
    return np.random.default_rng(0)


def blob(random, count):
    return random.normal(0, 0.7, (count, 2))


def events_of(frames, *options, folder="out"):
    """In time order."""
    call("run", write_series("in.csv", frames, ids=True), "-o", folder, *options)
    return sorted(rows(f"{folder}/events.csv"), key=lambda event: float(event["time"]))


def spans(events):
    return [(event["kind"], float(event["earliest"]), float(event["latest"])) for event in events]


def assert_dated(event, kind, time):
    assert event["kind"] == kind
    assert time - 3 < float(event["earliest"]) < time < float(event["latest"]) < time + 3
    assert float(event["earliest"]) <= float(event["time"]) <= float(event["latest"])


def test_the_oscillator_is_dated_in_words_and_in_the_table():
    call("simulate", "rvp", "--points", 120, "-o", "in.csv")
    said = call("run", "in.csv", "-o", "out").stderr
    event = rows("out/events.csv")[0]
    assert event["kind"] == "topological"
    assert -0.2 <= float(event["time"]) <= 0.05
    assert float(event["p_value"]) < 0.001
    assert {"loops", "pe", "he_e"} <= set(event["indicators"].split())
    assert f"A loop vanished between time = {event['earliest']} and {event['latest']}" in said


def test_the_double_wells_groups_merge_as_it_shrinks():
    call("simulate", "double-well", "--points", 80, "-o", "in.csv")
    call("run", "in.csv", "-o", "out")
    merger, drift = rows("out/events.csv")
    assert (merger["kind"], merger["evidence"]) == ("topological", "clusters")
    assert (drift["kind"], drift["course"], drift["evidence"]) == ("geometric", "drift", "size")
    assert "geom" in drift["indicators"].split()


def test_fifty_samples_of_one_ring_have_no_event(random):
    done = call("run", write_series("in.csv", [ring(random, 60) for _ in range(50)]), "-o", "out")
    assert "No event" in done.stderr
    assert (
        Path("out/events.csv")
        .read_text()
        .startswith("kind,time,earliest,latest,p_value,effect,indicators")
    )
    assert rows("out/events.csv") == []
    assert not table("out/curves.csv")["alarm"].any()


def test_slow_particles_and_identical_frames_have_none(random):
    angles = random.uniform(0, 7, 60) + random.normal(0, 0.03, (50, 60)).cumsum(axis=0)
    assert events_of(np.stack([np.cos(angles), np.sin(angles)], axis=2)) == []
    for count in (2, 5, 6, 20):
        assert events_of([ring(random, 30)] * count, folder=count) == []
        assert events_of([[[1.0, 2]] * 2] * count, folder=f"point{count}") == []


def test_frames_of_changing_size_have_none(random):
    assert events_of([blob(random, count) for count in [40] * 12 + [160] * 12]) == []


def test_several_events_are_kept_apart(random):
    shapes = [ring] * 10 + [blob] * 10 + [ring] * 10
    frames = [shape(random, 80) for shape in shapes] + [2 * ring(random, 80) for _ in range(10)]
    vanishing, appearing, growing = events_of(frames)
    assert_dated(vanishing, "topological", 9.5)
    assert_dated(appearing, "topological", 19.5)
    assert_dated(growing, "geometric", 29.5)
    assert float(growing["after"]) / float(growing["before"]) == pytest.approx(2, rel=0.02)
    p_values = [float(event["p_value"]) for event in rows("out/events.csv")]
    assert p_values == sorted(p_values)


def test_a_shrinking_ring_is_one_geometric_drift(random):
    (event,) = events_of([size * ring(random, 80) for size in np.linspace(1, 0.3, 40)])
    assert (event["kind"], event["course"]) == ("geometric", "drift")
    assert float(event["latest"]) - float(event["earliest"]) > 30


def test_a_jump_on_a_drift_is_an_event_of_its_own(random):
    events = events_of([(1 + t / 30 + 0.6 * (t >= 15)) * ring(random, 80) for t in range(30)])
    assert [event["course"] for event in rows("out/events.csv")] == ["step", "drift"]
    assert ("geometric", 14, 15) in spans(events)


def test_a_ring_that_breathes_has_none(random):
    sizes = 1 + 0.3 * np.cos(np.arange(31) * np.pi / 5)
    assert events_of([size * ring(random, 80) for size in sizes]) == []


def test_loops_that_appear_in_turn_are_separate_events(random):
    def frame(time):
        parts = [ring(random, 60) if time >= start else blob(random, 60) / 2 for start in (10, 20)]
        return np.vstack([parts[0], parts[1] + np.array([4, 0])])

    first, second = (e for e in events_of(map(frame, range(30))) if e["kind"] == "topological")
    assert abs(float(first["time"]) - 9.5) < 2
    assert abs(float(second["time"]) - 19.5) < 2


def test_one_odd_frame_is_no_event(random):
    assert events_of([(blob if time == 9 else ring)(random, 80) for time in range(20)]) == []


def test_indicators_are_listed_as_they_moved(random):
    sizes = np.interp(range(40), [4, 14], [2, 1])
    frames = [size * (ring if time < 25 else blob)(random, 80) for time, size in enumerate(sizes)]
    moved = events_of(frames)[-1]["indicators"].split()
    assert moved.index("size") < moved.index("loops")


@pytest.mark.parametrize("count", [3, 24])
def test_units_row_order_and_threads_change_no_event(random, count):
    frames = np.array([(ring if time < count / 2 else blob)(random, 80) for time in range(count)])
    found = []
    for factor, threads in ((1, 1), (1e-6, 2), (1e6, 3)):
        write_series("in.csv", factor * random.permutation(frames, axis=1))
        call("run", "in.csv", "-o", "out", "--force", "--threads", threads)
        found.append(rows("out/events.csv"))
    assert found[0][0]["kind"] == "topological"
    assert found[0] == found[1] == found[2]


def test_reconstructed_frames_are_no_evidence(random):
    frames = [(ring if time < 8 else blob)(random, 100) for time in range(16)]
    assert spans(events_of(frames, "--keyframes", 4)) == [("topological", 5, 10)]
    assert events_of(frames, "--steps", 1, folder="filled") == events_of(frames, folder="plain")
    assert events_of(frames[:2], "--steps", 20, folder="same") == []


def test_ids_let_a_small_change_between_two_frames_show(random):
    first = blob(random, 80)
    frames = [first, 1.05 * first + random.normal(0, 0.02, first.shape)]
    assert events_of(frames, folder="unpaired") == []
    assert spans(events_of(frames, "--id", "id")) == [("geometric", 0, 1)]


def test_few_frames_make_one_drift(random):
    frames = [size * ring(random, 50) for size in (1, 0.8, 0.6, 0.4)]
    assert spans(events_of(frames)) == [("geometric", 0, 3)]


def test_the_warning_uses_no_later_frame(random):
    frames = [(ring if time < 14 else blob)(random, 60) for time in range(24)]
    events_of(frames)
    whole = table("out/curves.csv")
    assert not whole["alarm"][:14].any()
    assert whole["alarm"][14:19].any()
    for count in (3, 9, 16):
        events_of(frames[:count], folder=count)
        assert table(f"{count}/curves.csv")["warning"].tolist() == whole["warning"][:count].tolist()


def test_bands_surround_every_curve_and_leave_it_as_it_was(random):
    frames = [blob(random, 50) for _ in range(6)]
    events_of(frames, "--steps", 1, folder="plain")
    for folder, options in {
        "one": "--threads 1",
        "two": "--threads 2",
        "other": "--seed 1",
    }.items():
        events_of(frames, "--steps", 1, "--bootstrap", 8, *options.split(), folder=folder)
    plain, banded = table("plain/curves.csv"), table("one/curves.csv")
    assert banded[list(plain.dtype.names)].tolist() == plain.tolist()
    for name in ("geom", "topo", "hyper", "total", "pe", "he_v", "he_e", "he_sym", "longest_bar"):
        assert (banded[f"{name}_low"] <= banded[name]).all()
        assert (banded[name] <= banded[f"{name}_high"]).all()
        assert (banded[f"{name}_low"] < banded[name]).any()
        assert (banded[name] < banded[f"{name}_high"]).any()
    assert contents("one") == contents("two") != contents("other")


def test_the_band_of_the_size_is_its_known_standard_error(random):
    events_of([blob(random, 60) for _ in range(6)], "--bootstrap", 40)
    curves = table("out/curves.csv")
    reach = (curves["size_high"] - curves["size"]) / curves["size"]
    assert reach.mean() == pytest.approx(1.96 / (2 * np.sqrt(60)), rel=0.2)


def test_ids_must_be_there_and_distinct():
    Path("twice.csv").write_text("time,fish,x\n0,7,1\n1,7,3\n0,7.0,2\n")
    Path("absent.csv").write_text("time,fish,x\n0,7,1\n0,,2\n1,7,3\n")
    said = refusal("run", "twice.csv", "--id", "fish", "-o", "out")
    assert 'line 2 and line 4: two points at time = 0 have the same id, "7"' in said
    assert "line 3" in refusal("run", "absent.csv", "--id", "fish", "-o", "out")


def test_the_papers_swarm_forms_a_loop(data):
    call("run", data / "swarm/dorsogna_xy.csv", "--time", "t", "--columns", "x,y", "-o", "out")
    event = rows("out/events.csv")[0]
    assert event["kind"] == "topological"
    assert 13 <= float(event["time"]) <= 33


def test_the_warning_does_not_change_once_a_series_is_long(random):
    """Short series pair their tracked points, and long ones allow wider steps."""
    points = blob(random, 60)
    frames = [points * (1 + 0.02 * k) + random.normal(0, 0.01, points.shape) for k in range(20)]
    warnings = {}
    for count in (10, 20):
        call("run", write_series("in.csv", frames[:count], ids=True), "--id", "id", "-o", count)
        warnings[count] = table(f"{count}/curves.csv")["warning"].tolist()
    assert warnings[10] == warnings[20][:10]
