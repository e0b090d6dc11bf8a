"""Wide tables, stages and the globe, from memory as from a file."""

import numpy as np
import pandas as pd
import pytest
import topotip

POSITIONS = np.random.default_rng(0).normal(size=(5, 6, 2))
WIDE = pd.DataFrame(
    POSITIONS.reshape(5, -1), columns=[f"{axis}{fish}" for fish in range(6) for axis in "xy"]
)
DAYS = pd.date_range("2024-03-01", periods=5)


def check(result, times):
    assert result.curves["geom"].equals(topotip.run(POSITIONS).curves["geom"])
    assert result.curves["time"].tolist() == topotip.run(POSITIONS, times).curves["time"].tolist()


def test_a_wide_table_has_its_times_from_anywhere():
    seconds = np.arange(5) / 4
    check(topotip.run(WIDE), range(5))
    check(topotip.run(WIDE.assign(seconds=seconds)), seconds)
    check(topotip.run(WIDE, seconds), seconds)
    check(topotip.run(WIDE.set_index(DAYS)), DAYS)
    check(topotip.run(WIDE.set_index(DAYS.rename("date"))), DAYS)


def test_deeplabcuts_own_table():
    levels = [["net"], ["m1", "m2"], ["snout", "ear", "tail"], ["x", "y", "likelihood"]]
    values = np.dstack([POSITIONS, np.ones((5, 6))]).reshape(5, -1)
    names = ["scorer", "individuals", "bodyparts", "coords"]
    frames = [0, 2, 3, 7, 8]
    table = pd.DataFrame(values, frames, pd.MultiIndex.from_product(levels, names=names))
    check(topotip.run(table), frames)
    points = topotip.run(table, group="individual").points
    assert points[["group", "id"]].iloc[-1].tolist() == ["m2", "m2.tail"]


def test_a_trackers_ids_are_no_coordinates_in_a_table_without_names():
    table = pd.DataFrame(np.c_[np.indices((5, 6)).reshape(2, -1).T, POSITIONS.reshape(-1, 2)])
    with pytest.raises(topotip.InputError, match="looks like an id"):
        topotip.run(table, time="0")


@pytest.mark.parametrize(
    ("stages", "ordered", "times"),
    [
        (["E0", "E4", "E8.5", "E11", "E12"], False, [0, 4, 8.5, 11, 12]),
        (["E0", "E4", "E8.5", "E11", "E12"], True, [0, 4, 8.5, 11, 12]),
        (["E16", "E18", "P0", "P3", "adult"], True, range(5)),
        (["G4", "G3", "G2", "G1", "G0"], True, range(5)),
    ],
)
def test_stages_have_their_numbers_unless_their_order_says_otherwise(stages, ordered, times):
    table = pd.DataFrame(POSITIONS.reshape(-1, 2), columns=["x", "y"])
    table["stage"] = pd.Categorical(np.repeat(stages, 6), stages, ordered)
    check(topotip.run(table, time="stage"), times)


def test_longitude_and_latitude():
    table = pd.DataFrame(POSITIONS.reshape(-1, 2), columns=["lon", "lat"])
    result = topotip.run(table, np.arange(30) // 6)
    assert np.linalg.norm(result.frame(0), axis=1) == pytest.approx(6371.0088)
