"""Trackers' tables, against their usual readers."""

import numpy as np
import pandas as pd
import pytest
import sleap_io
from conftest import call, rows
from movement.io import load_poses, save_poses


def points_read(path):
    call("run", path, "-o", "out", "--force")
    return {
        (float(row["time"]), row["id"]): (float(row["x"]), float(row["y"]))
        for row in rows("out/points.csv")
    }


def points_of(poses, name):
    """Of a dataset of movement's."""
    table = poses.position.to_series().unstack("space").dropna().reset_index()
    table.columns = [column.removesuffix("s") for column in table.columns]
    return {(row.time, name(row)): pytest.approx((row.x, row.y)) for row in table.itertuples()}


def positions():
    array = np.random.default_rng(0).uniform(0, 500, (6, 2, 4, 3))
    array[0, :, 1, 2] = array[3, :, :, 0] = np.nan
    return array


@pytest.mark.parametrize("split", [False, True])
def test_deeplabcut_as_movement_writes_it(split):
    poses = load_poses.from_numpy(positions(), np.ones((6, 4, 3)), ["a", "b", "c"], list("pqrs"))
    save_poses.to_dlc_file(poses, "poses.csv", split_individuals=split)
    path = "poses_a.csv" if split else "poses.csv"
    assert points_read(path) == points_of(
        load_poses.from_dlc_file(path),
        lambda row: row.keypoint if split else f"{row.individual}.{row.keypoint}",
    )


def test_a_real_deeplabcut_file(data):
    path = data / "tracks/deeplabcut.csv"
    theirs = points_of(
        load_poses.from_dlc_file(path), lambda row: f"{row.individual}.{row.keypoint}"
    )
    assert points_read(path) == theirs


def test_a_real_idtracker_file(data):
    path = data / "tracks/idtracker_wide.csv"
    theirs = pd.wide_to_long(pd.read_csv(path), ["x", "y"], "seconds", "animal").dropna()
    assert points_read(path) == {
        (time, str(animal)): pytest.approx((x, y)) for (time, animal), x, y in theirs.itertuples()
    }


@pytest.mark.parametrize("layout", ["sleap", "instances"])
def test_sleap(layout):
    skeleton = sleap_io.Skeleton(["head", "thorax", "abdomen", "wingL"])
    tracks = [sleap_io.Track(f"fly {number}") for number in range(3)]
    video = sleap_io.Video("flies.mp4", open_backend=False)
    frames = [
        sleap_io.LabeledFrame(
            video,
            10 * number,
            [
                sleap_io.PredictedInstance.from_numpy(points, skeleton, np.ones(4), 0.9, track)
                for points, track in zip(frame.T, tracks, strict=True)
            ],
        )
        for number, frame in enumerate(positions())
    ]
    sleap_io.save_csv(sleap_io.Labels(frames), "flies.csv", format=layout)
    assert points_read("flies.csv") == {
        (frame.frame_idx, f"{instance.track.name}/{node}"): pytest.approx(tuple(point))
        for frame in sleap_io.load_csv("flies.csv")
        for instance in frame
        for node, point in zip(instance.skeleton.node_names, instance.numpy(), strict=True)
        if not np.isnan(point).any()
    }
