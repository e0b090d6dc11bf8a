"""Trackers' tables, with columns for each animal or body part."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import call, refusal, rows, saved, table
from scipy.signal import lfilter

POSITIONS = np.random.default_rng(0).normal(size=(5, 6, 2))
PARTS = ["snout", "left ear", "tail.tip"]
NAMES = [f"{mouse}.{part}" for mouse in ("m1", "m2") for part in PARTS]


def read(*options, path="in.csv"):
    said = call("run", path, "-o", "out", "--force", *options).stderr
    points = rows("out/points.csv")
    return said, [(float(p["time"]), p.get("id"), float(p["x"]), float(p["y"])) for p in points]


def expected(names, times=range(5), kept=lambda frame, point: True):
    return [
        (time, name, *POSITIONS[frame, point])
        for frame, time in enumerate(times)
        for point, name in enumerate(names)
        if kept(frame, point)
    ]


def wide(pattern, names, positions=POSITIONS):
    columns = [pattern.format(name=name, axis=axis) for name in names for axis in "xy"]
    return pd.DataFrame(positions.reshape(5, -1), columns=columns)


def deeplabcut(likelihoods=0.9, positions=POSITIONS, mice=("m1", "m2")):
    levels = {"scorer": ["net"], "individuals": mice, "bodyparts": PARTS}
    levels["coords"] = ["x", "y", "likelihood"]
    columns = pd.MultiIndex.from_product(levels.values(), names=list(levels))
    values = np.dstack([positions, np.broadcast_to(likelihoods, (5, 6))])
    return pd.DataFrame(values.reshape(5, -1), columns=columns)


@pytest.mark.parametrize("pattern", ["{axis}{name}", "{axis}_{name} (px)", "{name}.{axis}"])
@pytest.mark.parametrize("time", [None, "seconds", "Time", "time_s"])
def test_a_row_per_frame(pattern, time):
    names = ["1", "2", "10", "11", "3", "4"]
    frame = wide(pattern, names)
    times = np.arange(5) / 4 if time else range(5)
    if time:
        frame.insert(0, time, times)
    frame.to_csv("in.csv", index=False)
    assert read()[1] == expected(names, times)


@pytest.mark.parametrize("saving", [{}, {"sep": ";", "decimal": ","}, {"sep": "\t"}])
def test_deeplabcut(saving):
    deeplabcut().to_csv("in.csv", **saving)
    assert read()[1] == expected(NAMES)
    read("--group", "individual", "--weights", "likelihood")
    assert [row["group"] for row in rows("out/curves.csv")] == 5 * ["m1"] + 5 * ["m2"]
    deeplabcut().xs("m1", axis=1, level="individuals").to_csv("in.csv", **saving)
    assert read()[1] == expected(PARTS)


def test_lost_points_and_frames_are_left_out_and_counted():
    positions = POSITIONS.copy()
    positions[0] = positions[2, 3] = np.nan
    deeplabcut(np.where(np.isnan(positions[..., 0]), np.nan, 0.9), positions).to_csv("in.csv")
    said, points = read()
    assert points == expected(
        NAMES, kept=lambda frame, point: frame > 0 and (frame, point) != (2, 3)
    )
    assert "7 points that the tracker lost" in said
    assert table("out/points.csv")["point"][6:11].tolist() == [0, 1, 2, 4, 5]


def test_half_a_point_is_a_missing_value():
    positions = POSITIONS.copy()
    positions[2, 3, 1] = np.nan
    deeplabcut(positions=positions).to_csv("in.csv")
    assert 'line 7, point m2.snout, column "y"' in refusal("run", "in.csv", "-o", "out")
    assert len(read("--drop-missing")[1]) == 29


def test_unlikely_points_are_named_with_the_way_to_leave_them_out():
    deeplabcut([0.9, 0.01, 0.9, 0.9, 0.6, 0.9]).to_csv("in.csv")
    assert "Kept 5 points with a likelihood under 0.6; --min-score 0.6" in read()[0]
    assert read("--min-score", 0.6)[1] == expected(NAMES, kept=lambda _, point: point != 1)
    wide("{axis}{name}", range(6)).to_csv("in.csv", index=False)
    assert "has none" in refusal("run", "in.csv", "-o", "new", "--min-score", 0.6)


@pytest.mark.parametrize("tracks", [["m1", "m2"], ["", ""]])
def test_sleap_has_a_row_per_animal(tracks):
    columns = [f"{part}.{axis}" for part in PARTS for axis in "xy"]
    frame = pd.DataFrame(POSITIONS.reshape(10, -1), columns=columns)
    frame.insert(0, "frame_idx", np.arange(5).repeat(2))
    frame.insert(0, "track", tracks * 5)
    frame.to_csv("in.csv", index=False)
    ids = [f"{track}/{part}" if track else None for track in tracks for part in PARTS]
    assert read()[1] == expected(ids)


def test_velocities_are_no_points():
    frame = pd.concat(
        [wide("f{name}_{axis}", range(6)), wide("f{name}_vel_{axis}", range(6))], axis=1
    )
    frame.to_csv("in.csv", index=False)
    assert read()[1] == expected([f"f{number}" for number in range(6)])
    sensors = wide("{name}_{axis}", ["acc", "gyro", "mag", "pos", "vel", "gravity"])
    sensors.rename_axis("time").to_csv("in.csv")
    assert "--signal" in refusal("run", "in.csv", "-o", "new")


def test_the_same_names_are_coordinates_where_a_frame_has_many_rows():
    frame = wide("{axis}{name}", range(6))
    frame.to_csv("cloud.csv", index=False)
    assert "5 points" in call("homology", "cloud.csv").stderr
    pd.concat([frame.assign(time=0), frame.assign(time=1)]).to_csv("in.csv", index=False)
    assert "2 frames of 5 points" in call("run", "in.csv", "-o", "long").stderr
    Path("frames").mkdir()
    for name in "ab":
        frame.to_csv(f"frames/{name}.csv", index=False)
    assert "2 frames of 5 points" in call("run", "frames", "-o", "files").stderr


def test_a_body_part_is_a_signal_by_its_columns():
    deeplabcut().to_csv("in.csv")
    options = ["--window", 3, "--columns", "m1.snout.x,m1.snout.y"]
    assert "2 frames of 3 points" in call("run", "in.csv", "-o", "out", *options).stderr


def test_a_few_wandering_animals_seldom_have_an_event():
    """Their one faint loop comes and goes, and the paper's indicators leap with it."""
    found = 0
    for seed in range(12):
        steps = np.random.default_rng(seed).normal(size=(500, 8, 2))
        smooth = lfilter([1], np.poly([0.9, 0.9]), steps, axis=0)[300:]
        said = call("run", saved("in.npy", smooth), "-o", "out", "--force").stderr
        found += "No event" not in said
        assert "diagram" not in said
    assert found <= 2


@pytest.mark.parametrize("mice", [("Maggie", "Errol"), ("m.1", "m.2"), ("m (WT)", "m (KO)")])
def test_animals_may_have_any_names(mice):
    deeplabcut(mice=mice).drop(columns="likelihood", level="coords").to_csv("in.csv")
    assert len(read("--group", "individual")[1]) == 30
    assert {row["group"] for row in rows("out/curves.csv")} == set(mice)


def test_the_points_lengths_are_put_in_one_unit():
    frame = wide("{axis}{name} (cm)", range(6), POSITIONS * [1, 10])
    frame.columns = [name.replace("cm", "mm") if "y" in name else name for name in frame]
    frame.to_csv("in.csv", index=False)
    assert [point[3] for point in read()[1]] == pytest.approx(POSITIONS[..., 1].ravel())


def test_a_folder_of_segments_is_a_frame_per_file():
    Path("frames").mkdir()
    for number in range(2):
        frame = wide("{axis}{name}", range(6)).assign(timestamp=5 * number + np.arange(5))
        frame.to_csv(f"frames/{number}.csv", index=False)
    assert "2 frames of 5 points" in call("run", "frames", "-o", "out").stderr


def test_untracked_animals_can_be_dropped_to_keep_the_others_ids():
    frame = pd.DataFrame(
        POSITIONS.reshape(10, -1), columns=[f"{p}.{a}" for p in PARTS for a in "xy"]
    )
    tracks = ["m1", "m2"] * 4 + ["m1", ""]
    frame.assign(track=tracks, frame_idx=np.arange(5).repeat(2)).to_csv("in.csv", index=False)
    assert "--drop-missing" in refusal("run", "in.csv", "--id", "track", "-o", "out")
    points = read("--id", "track", "--drop-missing")[1]
    assert (len(points), points[-1][1]) == (27, "m1/tail.tip")
