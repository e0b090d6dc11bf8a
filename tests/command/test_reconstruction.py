from pathlib import Path

import numpy as np
import pytest
from conftest import call, refusal, ring, rows, table, write_series


def squared_distances(points):
    return ((points[:, None] - points) ** 2).sum(axis=2)


def test_matching_by_id_follows_the_tracked_points():
    random = np.random.default_rng(0)
    first, second = random.normal(size=(2, 30, 2))
    lines = [f"0,=p{i},{x},{y}" for i, (x, y) in enumerate(first)]
    lines += [f"1,=p{i},{x},{y}" for i, (x, y) in reversed(list(enumerate(second))) if i >= 5]
    with open("in.csv", "w") as file:
        print("time,name,x,y", *lines, sep="\n", file=file)
    call(
        "run",
        "in.csv",
        "-o",
        "out",
        "--id",
        "name",
        "--match",
        "id",
        "--steps",
        1,
        "--geodesic",
        "lifted",
    )
    points = table("out/points.csv")
    middle = np.array(points[points["time"] == 0.5][["x", "y", "x_lifted", "y_lifted"]].tolist())
    expected = (squared_distances(first[5:]) + squared_distances(second[5:])) / 2
    assert np.sort(squared_distances(middle), axis=None) == pytest.approx(
        np.sort(expected, axis=None)
    )
    assert rows("out/points.csv")[3]["id"] == "'=p3"


def test_matching_by_id_needs_shared_ids():
    with open("in.csv", "w") as file:
        print("time,name,x\n0,a,1\n0,b,2\n1,c,1\n1,d,3", file=file)
    arguments = ["run", "in.csv", "-o", "out", "--match", "id", "--steps", 1]
    assert "with --id" in refusal(*arguments, status=2)
    assert "share only 0 ids" in refusal(*arguments, "--id", "name")


@pytest.mark.parametrize("order", [1, -1])
def test_the_neighbours_pace_finds_a_corner_between_keyframes(order):
    """The squared radius falls in a straight line, and stops between the middle keyframes."""
    squares = np.maximum(1 - np.arange(19) / 9, 0.05)[::order]
    shape = ring(np.random.default_rng(1), 30)
    write_series("in.csv", [np.sqrt(square) * shape for square in squares])
    for pace in ("even", "neighbours"):
        call("run", "in.csv", "-o", pace, "--keyframes", 4, "--pace", pace)
    even, paced = (table(f"{pace}/curves.csv")["size"] ** 2 for pace in ("even", "neighbours"))
    assert paced / paced.max() == pytest.approx(squares, abs=1e-9)
    assert even / even.max() == pytest.approx(np.interp(range(19), [0, 6, 12, 18], squares[::6]))


def write_collapse(times):
    """A ring that shrinks faster and faster, and then fills in. Returns the file."""
    random = np.random.default_rng(2)
    lines = ["time,x,y"]
    for number, time in enumerate(times):
        points = ring(random, 60) * (1 - (number / 22) ** 3)
        points = points if number < 16 else random.normal(0, 0.1, (60, 2))
        lines += [f"{float(time)!r},{x},{y}" for x, y in points]
    Path("in.csv").write_text("\n".join(lines))
    return "in.csv"


@pytest.mark.parametrize(
    ("start", "step"),
    [(1.7e15, 1), (-1.7e15, 1), (-11, 1), (0, 1e-300), (0, 2.0**-1040), (-1e300, 9e298)],
)
def test_the_origin_and_the_unit_of_time_change_nothing(start, step):
    options = ["--steps", 2, "--pace", "neighbours"]
    call("run", write_collapse(range(22)), "-o", "plain", *options)
    call("run", write_collapse(start + step * np.arange(22)), "-o", "moved", *options)
    plain, moved = (table(f"{folder}/curves.csv") for folder in ("plain", "moved"))
    assert (np.diff(moved["time"]) > 0).all()
    for name in plain.dtype.names[1:]:
        assert moved[name] == pytest.approx(plain[name], rel=1e-6, nan_ok=True), name
    plain, moved = (rows(f"{folder}/events.csv") for folder in ("plain", "moved"))
    assert len(moved) == len(plain) > 0
    for one, other in zip(plain, moved, strict=True):
        assert (other["kind"], other["p_value"]) == (one["kind"], one["p_value"])
        for name in ("time", "earliest", "latest"):
            assert (float(other[name]) - start) / step == pytest.approx(float(one[name]))


def test_a_gap_has_no_more_steps_than_doubles():
    """Doubles near 1.7e15 are a quarter apart."""
    call("run", write_collapse(range(22)), "-o", "plain", "--steps", 3)
    call("run", write_collapse(1.7e15 + np.arange(22)), "-o", "epoch", "--steps", 4)
    plain, epoch = (table(f"{folder}/curves.csv") for folder in ("plain", "epoch"))
    assert np.array_equal(epoch["time"] - 1.7e15, plain["time"])
    assert np.array_equal(epoch["geom"], plain["geom"])
    assert np.array_equal(np.unique(table("epoch/points.csv")["time"]), epoch["time"])


@pytest.mark.parametrize(
    ("times", "cause"),
    [
        (2.0**52 + np.arange(3), "between 4503599627370496 and 4503599627370497"),
        ([-1.5e308, 1.5e308], "1e300"),
    ],
)
def test_times_without_a_double_between_them_are_refused_before_any_work(times, cause):
    assert cause in refusal("run", write_collapse(times), "-o", "out", "--steps", 1)
    assert not Path("out").exists()
