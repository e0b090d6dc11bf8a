"""Distance matrices as people store them."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import answer, call, distances, refusal, ring, rows, saved
from scipy.spatial.distance import squareform

MATRIX = distances(ring(np.random.default_rng(0), 25))


def bars(path):
    found = answer("homology", path, "--distances", "--dim", "0,1", "--cycles", "all")["bars"]
    return [(bar["birth"], bar["death"], bar["points"]) for bar in found]


def part_of(matrix, lower, diagonal):
    kept = np.tri(len(matrix), k=0 if diagonal else -1, dtype=bool)
    return np.where(kept if lower else kept.T, matrix, np.nan)


@pytest.mark.parametrize("lower", [True, False])
@pytest.mark.parametrize("diagonal", [True, False])
@pytest.mark.parametrize(
    "form", [",", " ", "\t", ";", "ended", "labels", "padded", "table", "zeros"]
)
def test_one_triangle_is_the_whole_matrix(lower, diagonal, form):
    part = part_of(MATRIX, lower, diagonal)
    lines = [[repr(float(value)) for value in row[~np.isnan(row)]] for row in part]
    path = Path("part.csv")
    if form == "ended":
        path.write_text("".join("".join(f"{cell}," for cell in line) + "\n" for line in lines))
    elif form == "labels":
        path.write_text("\n".join(" ".join([f"s{i}", *line]) for i, line in enumerate(lines)))
    elif form in ("padded", "table"):
        pd.DataFrame(part).to_csv(path, header=form == "table", index=form == "table")
    elif form == "zeros":
        np.savetxt(path, np.nan_to_num(part))
    else:
        text = "\n".join(form.join(line) for line in lines)
        path.write_text(text.replace(".", ",") if form == ";" else text)
    assert bars(path) == bars(saved("whole.npy", MATRIX)) == bars(saved("part.npy", part))


def test_a_triangle_of_whole_numbers():
    matrix = np.rint(400 * MATRIX)
    Path("d.csv").write_text(
        "\n".join(",".join(f"{value:.0f}" for value in row[:i]) for i, row in enumerate(matrix))
    )
    assert bars("d.csv") == bars(saved("whole.npy", matrix))


@pytest.mark.parametrize("value", [np.nan, np.inf, 5e-4])
def test_the_diagonal_need_not_be_exactly_zero(value):
    assert bars(saved("d.npy", MATRIX + np.diag([value] * 25))) == bars(saved("d.npy", MATRIX))


def test_distances_from_inner_products_in_single_precision():
    points = (ring(np.random.default_rng(0), 25) + 3).astype(np.float32)
    squares = (points**2).sum(axis=1)
    matrix = np.sqrt(abs(squares[:, None] + squares - 2 * points @ points.T))
    assert matrix.diagonal().max() > 1e-4
    loop = answer("homology", saved("d.npy", matrix), "--distances")["bars"][0]
    expected = answer("homology", saved("points.npy", points))["bars"][0]
    assert loop["death"] == pytest.approx(expected["death"], abs=1e-4)
    assert "Add --distances" in refusal("homology", "d.npy")


@pytest.mark.parametrize("name", ["d.npy", "d.txt"])
def test_a_loop_that_only_infinite_distances_would_fill_never_dies(name):
    steps = abs(np.arange(8)[:, None] - np.arange(8))
    matrix = np.select([steps == 0, (steps == 1) | (steps == 7)], [0, 1], np.inf)
    (np.save if name.endswith("npy") else np.savetxt)(name, matrix)
    [loop] = answer("homology", name, "--distances")["bars"]
    assert (loop["birth"], loop["death"], len(loop["points"])) == (1, None, 8)


@pytest.mark.parametrize("changes", [True, False])
def test_an_unreachable_item_neither_hides_nor_makes_an_event(changes):
    random = np.random.default_rng(0)
    clouds = [
        random.normal(0, 0.7, (80, 2)) if changes and time >= 7 else ring(random, 80)
        for time in range(14)
    ]
    matrices = np.array([distances(cloud) for cloud in clouds])
    matrices[3:, 0, 1:] = matrices[3:, 1:, 0] = np.inf
    said = call("run", saved("d.npy", matrices), "--distances", "-o", "out").stderr
    assert "In 11 frames, infinite distances" in said
    assert ("A loop vanished between frame = 6 and 7" in said) == changes
    assert bool(rows("out/events.csv")) == changes


def test_what_neither_triangle_has_is_named():
    matrix = MATRIX.copy()
    matrix[2, 5] = matrix[5, 2] = np.nan
    assert "entry (2, 5)" in refusal("homology", saved("d.npy", matrix), "--distances")
    assert bars(saved("d.npy", np.where(np.isnan(matrix), np.inf, matrix)))


def test_a_list_of_distances_is_refused_with_its_remedy():
    assert "squareform" in refusal("homology", saved("d.npy", squareform(MATRIX)), "--distances")


@pytest.mark.parametrize("labelled", [False, True])
def test_a_table_with_an_empty_diagonal_keeps_all_its_items(labelled):
    pd.DataFrame(MATRIX + np.diag([np.nan] * 25)).to_csv("d.csv", header=labelled, index=labelled)
    assert bars("d.csv") == bars(saved("whole.npy", MATRIX))


def test_a_triangles_row_numbers_are_not_taken_for_distances():
    lines = [" ".join(map(str, [i + 1, *row[:i]])) for i, row in enumerate(MATRIX)]
    Path("d.txt").write_text("\n".join(lines))
    assert "labels" in refusal("homology", "d.txt", "--distances")


@pytest.mark.parametrize("cell", ["#DIV/0!", "n/a", "1.5*"])
def test_a_damaged_line_of_a_triangle_is_named(cell):
    lines = [",".join(map(str, row[:i])) for i, row in enumerate(MATRIX)]
    lines[-1] = cell + lines[-1][lines[-1].index(",") :]
    Path("d.csv").write_text("\n".join(lines))
    assert "line 25: has 23 numbers" in refusal("homology", "d.csv", "--distances")
