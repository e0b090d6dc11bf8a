"""movement's data sets give the numbers of their positions as plain arrays."""

import numpy as np
import pandas as pd
import pytest
import topotip
import xarray as xr
from movement.io import load_bboxes, load_poses
from movement.kinematics import compute_velocity

RANDOM = np.random.default_rng(0)
POSITION = RANDOM.normal(size=(6, 2, 9, 3))  # time, space, keypoint, individual
KEYPOINTS, MICE = [f"joint{number}" for number in range(9)], ["ann", "bob", "cy"]
TIMES = np.arange(6) / 4


def as_frames(values):
    """Each individual's keypoints are together."""
    return values.transpose(0, 3, 2, 1).reshape(6, 27, 2)


def poses(position=POSITION, ending="s"):
    """Their dimensions were named in the plural before movement 0.17."""
    confidence = 0.5 + np.abs(POSITION[:, 0]) / 10
    data = load_poses.from_numpy(position, confidence, MICE, KEYPOINTS, fps=4)
    names = {name: name.rstrip("s") + ending for name in set(data.dims) - {"time", "space"}}
    return data.rename({old: new for old, new in names.items() if old != new})


def same(result, expected):
    pd.testing.assert_frame_equal(result.curves, expected.curves, check_exact=True)


@pytest.mark.parametrize("ending", ["s", ""])
def test_poses(ending):
    data = poses(ending=ending)
    result = topotip.run(data)
    same(result, topotip.run(as_frames(POSITION), TIMES))
    same(topotip.run(data.position), result)
    assert result.points["id"][:27].tolist() == [f"{m}/{k}" for m in MICE for k in KEYPOINTS]
    assert result.record["columns"]["coordinates"] == ["x", "y"]
    for group in ("individual", "individuals"):
        curves = topotip.run(data, group=group).curves
        for number, mouse in enumerate(MICE):
            alone = topotip.run(POSITION[..., number].transpose(0, 2, 1)).curves
            assert curves["total"][curves["group"] == mouse].tolist() == alone["total"].tolist()


def test_other_variables():
    data = poses()
    data["velocity"] = compute_velocity(data.position)
    same(topotip.run(data, array="velocity"), topotip.run(as_frames(data.velocity.values), TIMES))
    masses = data.confidence.values.transpose(0, 2, 1).reshape(6, 27)
    expected = topotip.run(as_frames(POSITION), TIMES, weights=masses)
    same(topotip.run(data, weights="confidence"), expected)
    same(topotip.run(data.position, weights=data.confidence), expected)
    with pytest.raises(topotip.InputError, match="it has 'position', 'confidence', 'velocity'"):
        topotip.run(data, array="speed")
    with pytest.raises(topotip.InputError, match="do not show which holds a point's coordinates"):
        topotip.run(data, array="confidence")


def test_bounding_boxes():
    centres, sizes = RANDOM.uniform(1, 9, (2, 6, 2, 20))
    frames = np.array([3, 4, 5, 8, 9, 10])
    data = load_bboxes.from_numpy(centres, sizes, frame_array=frames[:, None])
    same(topotip.run(data), topotip.run(centres.transpose(0, 2, 1), frames))
    same(topotip.run(data, array="shape"), topotip.run(sizes.transpose(0, 2, 1), frames))


def test_lost_points_are_left_out_and_counted():
    position = POSITION.copy()
    position[1, :, 4, 0] = position[2, :, :, 1] = np.nan
    frames = [points[~np.isnan(points[:, 0])] for points in as_frames(position)]
    with pytest.warns(topotip.TopotipWarning, match="Dropped 10 rows"):
        result = topotip.run(poses(position))
    assert result.curves["total"].equals(topotip.run(frames).curves["total"])


def test_the_sentence_has_the_unit():
    position = RANDOM.normal(size=(12, 2, 40, 1)) * np.repeat([1, 50], 6)[:, None, None, None]
    result = topotip.run(load_poses.from_numpy(position, fps=4))
    assert "time = 1.25 and 1.5 seconds" in result.events["sentence"][0]


def test_a_file_that_was_opened_lazily_stays_on_disk():
    poses().drop_attrs().to_netcdf("poses.nc")
    with xr.open_dataset("poses.nc") as data:
        same(topotip.run(data), topotip.run(as_frames(POSITION), TIMES))
        assert not data.position.variable._in_memory
