"""Distance matrices, boxes, thresholds, standardising, sampling, weights and all pairs."""

from pathlib import Path

import numpy as np
import pytest
from conftest import (
    answer,
    call,
    distances,
    record,
    refusal,
    ring,
    rows,
    saved,
    sphere,
    table,
    write_series,
)

SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
COMPARED = ["longest_bar", "geom", "topo", "hyper", "pe", "he_sym", "size", "loops"]


def assert_same_curves(a, b, tolerance=1e-6):
    for name in COMPARED:
        assert table(f"{a}/curves.csv")[name] == pytest.approx(
            table(f"{b}/curves.csv")[name], rel=tolerance, abs=1e-9
        )


def test_a_threshold_cuts_the_square_off():
    [bar] = answer("homology", saved("a.npy", SQUARE), "--threshold", 1.2)["bars"]
    assert (bar["birth"], bar["death"], len(bar["simplices"])) == (1, None, 4)
    call("run", write_series("in.csv", [SQUARE, 0.8 * SQUARE]), "-o", "out", "--threshold", 1.2)
    assert table("out/bars.csv")[["death", "cut_off"]].tolist() == [
        (1.2, 1),
        (pytest.approx(0.8 * 2**0.5), 0),
    ]


def test_a_cut_off_loop_is_closed_by_the_shortest_path():
    detour = [[0.3, -0.9], [1.1, -0.6]]  # which joins the ends of the lowest side the long way
    points = np.vstack([SQUARE * [0.99, 1] + [[0, 0], [0, 0.01], [0, 0], [0, 0]], detour])
    bars = answer("homology", saved("a.npy", points), "--threshold", 1.05)["bars"]
    assert sorted(bar["points"] for bar in bars) == [[0, 1, 2, 3], [0, 1, 4, 5]]


def test_a_periodic_interval_is_a_loop():
    line = saved("a.npy", np.arange(12) / 12)
    [bar] = answer("homology", line, "--box", 1)["bars"]
    assert (bar["birth"], bar["death"]) == pytest.approx((1 / 12, 1 / 3))
    assert bar["box"]
    assert answer("homology", line)["bars"] == answer("homology", line, "--box", 0)["bars"] == []
    assert "2 sides" in refusal("homology", line, "--box", "1,1")


@pytest.mark.parametrize(
    ("axes", "box", "loops", "cavities"),
    [(2, "1,1", 2, 1), (2, "1,0", 1, 0), (3, "1,1,1", 3, 3)],
)
def test_a_box_has_its_own_bars_which_take_no_places(axes, box, loops, cavities):
    side = {2: 12, 3: 7}[axes]
    grid = np.indices([side] * axes).reshape(axes, -1).T / side
    cloud = saved("a.npy", grid + np.random.default_rng(0).normal(0, 0.1 / side, grid.shape))
    options = ["--box", box, "--dim", "1,2", "--cycles", 4, "--threshold", 0.3]
    bars = answer("homology", cloud, *options)["bars"]
    of_box = [bar["dim"] for bar in bars if bar["box"]]
    assert (of_box.count(1), of_box.count(2)) == (loops, cavities)
    assert sum(bar["dim"] == 1 and not bar["box"] for bar in bars) == 4


def test_a_tilted_box_has_its_own_bars_too():
    edges = np.array([[7, 0, 0], [3, 7, 0], [-2, 2, 7]])
    grid = np.indices([7] * 3).reshape(3, -1).T + np.random.default_rng(0).normal(0, 0.1, (343, 3))
    atoms = "".join(f"X {x} {y} {z}\n" for x, y, z in grid @ edges / 7)
    Path("a.xyz").write_text(f'343\nLattice="{" ".join(map(str, edges.ravel()))}"\n{atoms}')
    bars = answer("homology", "a.xyz", "--dim", "1,2", "--threshold", 2.2)["bars"]
    assert sorted(bar["dim"] for bar in bars if bar["box"]) == [1, 1, 1, 2, 2, 2]


def test_a_ring_across_the_edge_of_a_box_is_not_the_boxs_own():
    cloud = saved("a.npy", ring(np.random.default_rng(0), 60) % 9)
    boxed = answer("homology", cloud, "--box", 9)["bars"]
    assert not any(bar["box"] for bar in boxed)
    assert boxed[0]["death"] > 1.5


def test_drifting_through_a_box_is_no_change():
    cloud = ring(np.random.default_rng(0), 60)
    call("run", write_series("still.csv", [cloud] * 3), "-o", "still")
    call(
        "run",
        write_series("in.csv", [(cloud + shift) % 9 for shift in (4, 8.6, 9.3)]),
        "-o",
        "out",
        "--box",
        "9,9",
    )
    assert_same_curves("out", "still", 1e-3)
    assert rows("out/events.csv") == []


LAYOUTS = {
    "bare": lambda names, lines: lines,
    "header": lambda names, lines: [",".join(names), *lines],
    "both": lambda names, lines: [
        "," + ",".join(names),
        *map(",".join, zip(names, lines, strict=True)),
    ],
    "R": lambda names, lines: [",".join(names), *map(",".join, zip(names, lines, strict=True))],
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    "names",
    [["a", "t", "id", "x", *"bcdefgh"], [*map(str, range(11))], [*map(str, range(1, 12))]],
    ids=["words", "from 0", "from 1"],
)
def test_a_matrix_with_any_labels_gives_its_points_bars(layout, names):
    points = ring(np.random.default_rng(1), 11, 0.01)
    lines = [",".join(map(repr, row)) for row in distances(points).tolist()]
    Path("d.csv").write_text("\n".join(LAYOUTS[layout](names, lines)))
    ours, theirs = (
        answer("homology", "d.csv", "--distances", "--dim", 0),
        answer("homology", saved("p.npy", points), "--dim", 0),
    )
    assert [bar["death"] for bar in ours["bars"]] == pytest.approx(
        [bar["death"] for bar in theirs["bars"]]
    )


@pytest.mark.parametrize(
    ("matrix", "cause"),
    [
        ([[1, -0.3], [-0.3, 1]], "entry (0, 1)"),
        ([[0, 1, 2], [1, 0, 3], [2, 4, 0]], "entry (1, 2)"),
        ([[1, 0.3], [0.3, 1]], "diagonal"),
        ([[0, 1, 2], [1, 0, 3]], "square"),
    ],
)
def test_what_is_no_distance_matrix_is_refused(matrix, cause):
    np.savetxt("d.txt", matrix)
    assert cause in refusal("homology", "d.txt", "--distances")


def test_a_series_of_matrices_is_that_of_their_points():
    random = np.random.default_rng(2)
    frames = [ring(random, 60), ring(random, 55), random.normal(size=(58, 2)) / 2]
    np.savez("in.npz", *map(distances, frames))
    call("run", "in.npz", "-o", "out", "--distances", "--steps", 1)
    call("run", write_series("in.csv", frames), "-o", "points", "--steps", 1)
    ours, theirs = table("out/curves.csv"), table("points/curves.csv")
    assert ours["objective"] == pytest.approx(theirs["objective"], rel=0.02)
    assert ours["longest_bar"][::2] == pytest.approx(theirs["longest_bar"][::2])
    assert rows("out/events.csv")[0]["kind"] == "topological"
    first = table("out/points.csv")[:60]
    assert distances(np.column_stack([first["mds1"], first["mds2"]])) == pytest.approx(
        distances(frames[0])
    )


def test_standardising_is_one_transform_fitted_on_the_reference():
    random = np.random.default_rng(3)
    frames = np.array([size * ring(random, 40) for size in (1, 0.5, 2)]) * [1000, 0.01] + 7
    call("run", write_series("in.csv", frames), "-o", "out", "--standardize", "--reference", 1)
    plain = (frames - frames[1].mean(axis=0)) / frames[1].std(axis=0)
    call("run", write_series("plain.csv", plain), "-o", "plain", "--reference", 1)
    assert_same_curves("out", "plain", 1e-4)
    assert record("out")["deviations"] == pytest.approx(frames[1].std(axis=0))
    pair = answer("compare", saved("a.npy", frames[1]), saved("b.npy", frames[2]), "--standardize")
    assert pair["objective"] == table("out/curves.csv")["objective"][2]


def test_a_sample_is_announced_repeatable_and_keeps_its_row_numbers():
    random = np.random.default_rng(4)
    frames = [ring(random, count) for count in (300, 30, 200)]
    said = call("run", write_series("in.csv", frames), "-o", "out", "--max-points", 50, "-q").stderr
    assert "Subsampled 2 frames to 50 points" in said
    assert table("out/curves.csv")["points"].tolist() == [50, 30, 50]
    first = table("out/points.csv")[:50]
    assert first[["x", "y"]].tolist() == list(map(tuple, frames[0][first["point"].astype(int)]))
    write_series("shuffled.csv", map(random.permutation, frames))
    call("run", "shuffled.csv", "-o", "shuffled", "--max-points", 50)
    assert Path("shuffled/curves.csv").read_text() == Path("out/curves.csv").read_text()
    call("run", "in.csv", "-o", "seeded", "--max-points", 50, "--seed", 1)
    assert set(table("seeded/points.csv")[:50]["point"]) != set(first["point"])


def test_a_sample_keeps_the_same_tracked_points():
    frames = np.random.default_rng(5).normal(size=(2, 100, 2))
    call(
        "run",
        write_series("in.csv", frames, ids=True),
        "-o",
        "out",
        "--max-points",
        20,
        "--id",
        "id",
    )
    assert len(set(table("out/points.csv")["id"])) == 20


def test_every_nth_frame(series):
    assert "Kept 2 of 3 frames" in call("run", series, "-o", "out", "--every", 2, "-q").stderr
    assert table("out/curves.csv")["time"].tolist() == [0, 2]


def test_moving_the_weights_alone_is_an_event():
    cloud = ring(np.random.default_rng(6), 120)
    lines = [
        f"{time},{x},{y},{1 if time < 5 or x > 0 else 0.02}" for time in range(10) for x, y in cloud
    ]
    Path("in.csv").write_text("\n".join(["time,x,y,mass", *lines]))
    call("run", "in.csv", "-o", "out", "--weights", "mass")
    [event] = rows("out/events.csv")
    assert (event["kind"], event["time"]) == ("geometric", "4.5")
    assert "weights" in refusal(
        "run", "in.csv", "-o", "other", "--weights", "mass", "--steps", 1, status=2
    )
    assert "negative" in refusal("run", "in.csv", "-o", "other", "--weights", "x", "--columns", "y")


def test_all_pairs_are_compare_at_one_scale(series):
    exact = ["--eps-points", 0, "--eps-cycles", 0]
    call("run", series, "-o", "out", "--all-pairs", *exact)
    assert Path("out/pairs.csv").read_text().startswith("time,0,1,2\n0,")
    matrix = np.loadtxt("out/pairs.csv", delimiter=",", skiprows=1)[:, 1:]
    assert (matrix == matrix.T).all()
    assert matrix[0] == pytest.approx(np.sqrt(table("out/curves.csv")["total"]))
    assert matrix.diagonal().max() < 1e-4
    assert Path("out/figures/pairs.svg").exists()
    call("run", series, "-o", "out", "--force")
    assert not Path("out/pairs.csv").exists()


def test_all_pairs_of_groups_with_their_own_times(groups):
    lines = [line for line in Path(groups).read_text().split("\n") if not line.startswith("3,r2")]
    Path(groups).write_text("\n".join(lines))
    call(
        "run",
        groups,
        "-o",
        "out",
        "--group",
        "region",
        "--all-pairs",
        "--every",
        3,
        "--max-points",
        20,
    )
    ours = [row for row in rows("out/pairs.csv") if row["group"] == "r2"]
    assert [name for name, cell in ours[0].items() if cell] == [
        "group",
        "time",
        "0",
        "4",
        "7",
        "10",
    ]


def test_two_wells_merge_in_dimension_0():
    call("simulate", "double-well", "--frames", 21, "--points", 150, "-o", "in.csv")
    assert "Two groups became one" in call("run", "in.csv", "-o", "out", "--dim", 0).stderr
    event = rows("out/events.csv")[0]
    assert (event["kind"], event["evidence"]) == ("topological", "clusters")
    assert -0.7 < float(event["time"]) < 0
    assert "loops" not in rows("out/curves.csv")[0]


@pytest.mark.parametrize("frames", [2, 10])
def test_a_sphere_fills_in_dimension_2(frames):
    random = np.random.default_rng(7)
    clouds = [sphere(random, 90) for _ in range(frames)]
    for cloud in clouds[frames // 2 :]:
        cloud *= 1.29 * random.uniform(size=(90, 1)) ** (1 / 3)  # a ball of the same size
    said = call("run", saved("in.npy", clouds), "-o", "out", "--dim", "1,2").stderr
    assert "A cavity vanished" in said
    assert float(rows("out/events.csv")[0]["time"]) == frames / 2 - 0.5
    assert len(rows("out/triangles.csv")) > 50


def test_harmonic_weights_even_out_as_the_ring_collapses():
    call("simulate", "rvp", "--frames", 9, "-o", "in.csv")
    call("run", "in.csv", "-o", "out", "--incidence", "harmonic", "--cycles", 4)
    entropy, cycles = table("out/curves.csv")["he_e"], table("out/cycles.csv")
    assert entropy[:2].mean() < 0.4
    assert entropy[5:].mean() > 0.85
    sizes = np.array(
        [cycles[(cycles["time"] == 1) & (cycles["cycle"] == k)]["weight"].sum() for k in range(4)]
    )
    shares = sizes / sizes.sum()
    assert entropy[-1] == pytest.approx(-(shares * np.log(shares)).sum() / np.log(4))
