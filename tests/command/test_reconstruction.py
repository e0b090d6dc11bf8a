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
