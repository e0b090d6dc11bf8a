"""Trajectories of atoms. Each must give the points, the times and the box that were written."""

from pathlib import Path

import numpy as np
import pytest
from conftest import answer, call, record, refusal, saved
from test_formats import FRAMES, QUICK, points_read, times_read


def write_xyz(comment, line="C {} {} {}"):
    Path("in.xyz").write_text(
        "".join(
            f"  {len(frame)}\n{comment.format(n=n)}\n"
            + "".join(line.format(*atom) + "\n" for atom in frame)
            for n, frame in enumerate(FRAMES)
        )
        + "\n"
    )
    return "in.xyz"


@pytest.mark.parametrize(
    ("comment", "line", "times"),
    [
        ("", "6\t{}\t{}\t{}", [0, 1, 2, 3, 4, 5]),
        (" i = {n}, time = {n}.5, E = -1", "O {} {} {} 0.1", [0.5, 1.5, 2.5, 3.5, 4.5, 5.5]),
        (
            'note="time=3" Properties=m:R:1:pos:R:3:species:S:1 Time={n}0',
            "1.5 {} {} {} H",
            [0, 10, 20, 30, 40, 50],
        ),
    ],
)
def test_xyz(comment, line, times):
    assert (points_read(write_xyz(comment, line)) == FRAMES.reshape(-1, 3)).all()
    assert times_read() == times


def test_frames_with_one_time_are_not_merged():
    assert "--time frame" in refusal("run", write_xyz("time=0"), *QUICK)
    assert len(points_read("in.xyz", "--time", "frame")) == 54


def test_a_trajectory_cut_short_says_where():
    Path("cut.xyz").write_text("\n".join(Path(write_xyz("")).read_text().split("\n")[:28]))
    assert "line 28: the file ends inside a frame" in refusal("run", "cut.xyz", *QUICK)


def nearest_images(points, edges):
    steps = np.arange(-2, 3)
    shifts = np.stack(np.meshgrid(*[steps] * len(edges)), axis=-1).reshape(-1, len(edges)) @ edges
    return np.linalg.norm(points[:, None, None] - points[:, None] + shifts, axis=-1).min(axis=-1)


def assert_has_distances(file, matrix, *options):
    deaths = [
        [
            bar["death"]
            for bar in answer("homology", *source, "--dim", "0,1", "--cycles", "all")["bars"]
        ]
        for source in ([file, *options], [saved("d.npy", matrix), "--distances"])
    ]
    assert deaths[0] == pytest.approx(deaths[1])


EDGES = np.array([[4, 0, 0], [-1.5, 5, 0], [1, 2, 3]])
SHARES = np.random.default_rng(2).uniform(size=(25, 3))


@pytest.mark.parametrize(("flags", "periodic"), [("", [0, 1, 2]), ('pbc="T F T"', [0, 2])])
def test_extended_xyz_has_its_box(flags, periodic):
    atoms = "".join("Si {} {} {}\n".format(*atom) for atom in SHARES @ EDGES)
    Path("in.xyz").write_text(f'25\nLattice="{" ".join(map(str, EDGES.ravel()))}" {flags}\n{atoms}')
    assert_has_distances("in.xyz", nearest_images(SHARES @ EDGES, EDGES[periodic]))
    assert_has_distances(
        "in.xyz", nearest_images(SHARES @ EDGES, np.zeros((1, 3))), "--box", "none"
    )


BOXES = {
    "xy xz yz pp pp pp\n-0.5 6 -1.5\n2 9 1\n3 6 2": EDGES,
    "abc origin pp pp pp\n4 0 0 1\n-1.5 5 0 2\n1 2 3 3": EDGES,
    "pp pp pp\n1 5\n2 7\n3 6": np.diag([4, 5, 3]),
}


@pytest.mark.parametrize("style", ["x y z", "xu yu zu", "xs ys zs"])
@pytest.mark.parametrize("box", BOXES, ids=["tilted", "general", "square"])
def test_lammps(box, style):
    positions = SHARES @ BOXES[box] + [1, 2, 3]
    atoms = "".join(
        "{} 1 {} {} {} 0.5\n".format(n + 1, *atom)
        for n, atom in enumerate(SHARES if "s" in style else positions)
    )
    frame = f"ITEM: NUMBER OF ATOMS\n25\nITEM: BOX BOUNDS {box}\n"
    frame += f"ITEM: ATOMS id type {style} vx\n{atoms}"
    Path("one.dump").write_text(f"ITEM: UNITS\nreal\nITEM: TIMESTEP\n0\n{frame}")
    assert_has_distances("one.dump", nearest_images(positions, BOXES[box]))
    Path("in.dump").write_text("".join(f"ITEM: TIMESTEP\n{100 * n}\n{frame}" for n in range(6)))
    assert points_read("in.dump")[:25] == pytest.approx(positions)
    assert times_read() == [0, 100, 200, 300, 400, 500]
    assert record("out")["columns"]["id"] == "id"


@pytest.mark.parametrize(
    ("path", "said"),
    [
        ("molecules/water.xyz", "100 frames of 297 points"),
        ("molecules/extended.xyz", "3 frames of 8 to 192 points|periodic"),
        ("molecules/nacl.lammpstrj", "6 frames of 512 points|time: timestep |periodic"),
    ],
)
def test_real_files(data, path, said):
    message = call("run", data / path, "--max-points", 12, *QUICK).stderr
    assert [part for part in said.split("|") if part not in message] == []
