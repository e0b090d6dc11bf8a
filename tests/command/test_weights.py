"""Rows with a weight of 0 are as if they were not there."""

import numpy as np
import pytest
from conftest import answer, call, distances, refusal, ring, rows, saved


def write(name, table, header="time,x,y,w"):
    np.savetxt(name, table, delimiter=",", header=header, comments="")
    return name


def collapsing_ring_with_filling(filling):
    random = np.random.default_rng(0)
    frames = []
    for time in range(16):
        points = ring(random, 80) if time < 8 else random.normal(0, 0.7, (80, 2))
        both = np.vstack([points, filling(random)])
        frames.append(np.column_stack([np.full(160, time), both, np.arange(160) < 80]))
    return np.vstack(frames)


@pytest.mark.parametrize("options", [[], ["--standardize"], ["--landmarks", 60]])
@pytest.mark.parametrize("spread", [0.4, 1e9, np.nan])
def test_weightless_rows_fill_no_hole(spread, options):
    table = collapsing_ring_with_filling(lambda random: spread * random.normal(size=(80, 2)))
    said = call("run", write("all.csv", table), "--weights", "w", "-o", "all", *options).stderr
    call("run", write("some.csv", table[table[:, 3] > 0]), "--weights", "w", "-o", "some", *options)
    assert "Left out 1280 rows with a weight of 0" in said
    assert rows("all/curves.csv") == rows("some/curves.csv")
    assert "vanished between time = 7 and 8" in rows("all/events.csv")[0]["sentence"]


def test_a_weightless_frame_is_left_out():
    table = collapsing_ring_with_filling(lambda _: np.zeros((80, 2)))
    table[table[:, 0] == 3, 3] = 0
    said = call("run", saved("in.npy", table), "--time", 1, "--weights", 4, "-o", "out").stderr
    assert "removed 1 whole frame" in said
    assert "3" not in [row["time"] for row in rows("out/curves.csv")]
    table[:, 3] = 0
    assert "every point has a weight of 0" in refusal(
        "run", write("in.csv", table), "--weights", "w", "-o", "none"
    )


def test_a_weightless_item_of_a_matrix_goes_with_its_column():
    points = np.vstack([[0, 0], ring(np.random.default_rng(0), 30)])
    matrix = np.column_stack([distances(points), np.arange(31) > 0])
    found = answer("homology", saved("d.npy", matrix), "--distances", "--weights", 32)["bars"][0]
    expected = answer("homology", saved("ring.npy", points[1:]))["bars"][0]
    assert found["death"] == pytest.approx(expected["death"])
    assert found["points"] == [row + 1 for row in expected["points"]]


def test_a_negative_weight_in_an_array_is_named_with_its_place():
    cloud = np.ones((5, 3))
    cloud[3, 2] = -1
    assert "row 3" in refusal("homology", saved("in.npy", cloud), "--weights", 3)
