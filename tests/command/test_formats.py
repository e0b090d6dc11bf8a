"""Arrays, trajectories and compressed files. Each must give the points that were written."""

import gzip
import pickle
from pathlib import Path

import numpy as np
import pytest
from conftest import answer, call, record, refusal, rows, saved, table

FRAMES = np.random.default_rng(0).integers(0, 100, size=(6, 9, 3)).astype(float)
QUICK = ["--eps-points", 1, "-o", "out", "--force"]


def points_read(*arguments, **keywords):
    call("run", *arguments, *QUICK, **keywords)
    width = len(record("out")["columns"]["coordinates"])
    return np.loadtxt("out/points.csv", delimiter=",", skiprows=1, usecols=range(2, 2 + width))


def times_read():
    return table("out/curves.csv")["time"].tolist()


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize(
    "kind", ["<f8", ">f8", "<f4", ">f2", "g", "i1", ">i2", "<i4", ">i8", "u1", ">u4", "<u8", "?"]
)
def test_an_array_of_any_type_and_layout(kind, order):
    """The values reach both ends of the type, where signs and sizes are told apart."""
    if np.issubdtype(kind, np.integer):
        limits = np.iinfo(kind)
        array = np.array(FRAMES - 50 if limits.min < 0 else FRAMES, dtype=kind, order=order)
        array[0, :2, 0] = limits.min, limits.max
    else:
        array = np.array(FRAMES > 50 if kind == "?" else FRAMES - 50.125, dtype=kind, order=order)
        array[0, :2, 0] = 2**-20, -65504  # a subnormal half float, and the lowest
    assert (points_read(saved("in.npy", array)) == array.astype(float).reshape(-1, 3)).all()


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_archives(save):
    save("in.npz", labels=np.array(["a"]), X=FRAMES, t=np.arange(6.0)[::-1] / 2, other=np.eye(3))
    assert (points_read("in.npz") == FRAMES[::-1].reshape(-1, 3)).all()
    assert times_read() == [0, 0.5, 1, 1.5, 2, 2.5]
    ragged = [FRAMES[n % 6, : 3 + n % 5] for n in range(12)]
    save("in.npz", *ragged)
    assert (points_read("in.npz") == np.vstack(ragged)).all()
    with open("in.npz", "rb") as file:
        assert (points_read("-", stdin=file) == np.vstack(ragged)).all()


def test_an_archive_that_could_be_read_in_two_ways_is_not_guessed():
    np.savez("in.npz", positions=FRAMES, velocities=-FRAMES)
    assert "positions, velocities. Name one with --array" in refusal("run", "in.npz", *QUICK)
    assert (points_read("in.npz", "--array", "velocities") == -FRAMES.reshape(-1, 3)).all()
    np.savez("in.npz", x=FRAMES[..., 0], y=FRAMES[..., 1])
    assert "--array" in refusal("run", "in.npz", *QUICK)


def test_a_long_array_has_its_roles_by_number():
    long = np.column_stack(
        [np.tile(np.arange(9), 6), np.repeat(np.arange(6) * 10, 9), FRAMES.reshape(-1, 3)]
    )
    assert (points_read(saved("in.npy", long), "--time", 2, "--id", 1) == long[:, 2:]).all()
    assert rows("out/points.csv")[10]["id"] == "1"


def test_lost_points_in_an_array():
    array = FRAMES.copy()
    array[2, 4, 1], array[3, 0, 0] = np.nan, np.inf
    assert "frame 2, row 4" in refusal("run", saved("in.npy", array), *QUICK)
    assert len(points_read("in.npy", "--drop-missing")) == 52
    assert table("out/points.csv")["point"][18:26].tolist() == [0, 1, 2, 3, 5, 6, 7, 8]


@pytest.mark.parametrize(
    ("array", "cause"),
    [
        (np.array([FRAMES[0], FRAMES[1, :4]], dtype=object), "pickle"),
        (FRAMES * 1j, "complex"),
        (np.zeros(3, dtype=[("x", float)]), "named fields"),
        (FRAMES[None], "4 axes"),
        (FRAMES[:, :0], "empty"),
    ],
)
def test_what_is_not_an_array_of_points_is_refused(array, cause):
    assert cause in refusal("run", saved("in.npy", array), *QUICK)
    np.savez("in.npz", array)
    assert cause in refusal("run", "in.npz", *QUICK)


def test_damaged_files_and_pickles_are_refused(series):
    np.savez("whole.npz", FRAMES)
    archive = bytearray(Path("whole.npz").read_bytes())
    archive[400] ^= 1
    for content, cause in (
        (pickle.dumps(FRAMES), "pickle"),
        (Path(saved("whole.npy", FRAMES)).read_bytes()[:-9], "cut short"),
        (archive[:-30], "damaged"),
        (archive, "CRC"),
        (gzip.compress(Path(series).read_bytes())[:-200], "damaged gzip"),
    ):
        Path("in").write_bytes(content)
        assert cause in refusal("run", "in", *QUICK)


def test_gzip_and_pipes_give_what_the_plain_file_does():
    """It spans blocks, its frames are interleaved, and its whole numbers are read twice."""
    values = np.random.default_rng(1).integers(10**9, size=(10, 3000, 2))
    lines = [f"{time},{x},{y}" for point in values for time, (x, y) in enumerate(point)]
    text = "\r\n".join(["time,x,y", *lines]).encode()
    Path("in.csv.gz").write_bytes(gzip.compress(text))
    expected = values.transpose(1, 0, 2)[::500].reshape(-1, 2)
    assert (points_read("in.csv.gz", "--every", 500) == expected).all()
    with open("in.csv.gz", "rb") as file:
        assert (points_read("-", "--every", 500, stdin=file) == expected).all()
    Path("in.csv").write_bytes(text + b"\r\n5,oops,1")
    assert "line 30002" in refusal("run", "in.csv", *QUICK)


def test_a_quoted_cell_may_span_lines_and_blocks():
    note = '"' + ("a, b" * 400 + "\n") * 9 + '"'
    lines = [f"{n // 9},{x},{y},{note}" for n, (x, y, _) in enumerate(FRAMES.reshape(-1, 3))]
    Path("in.csv").write_text("\n".join(["time,x,y,note", *lines]))
    assert (points_read("in.csv") == FRAMES.reshape(-1, 3)[:, :2]).all()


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


def test_a_folder_of_mixed_formats():
    Path("in").mkdir()
    np.save("in/f9.npy", FRAMES[0])
    np.savetxt("in/f10.txt.gz", FRAMES[1])
    assert (points_read("in") == FRAMES[:2].reshape(-1, 3)).all()


@pytest.mark.parametrize(
    ("path", "options", "said"),
    [
        ("swarm/dorsogna_xy.csv", "", "61 frames of 500 points|time: t |coordinates: x, y\n"),
        ("fish/sunbleak.csv", "--id fish --columns x,y", "time: time |not used: frame, vx, vy"),
        ("knots/trefoil", "", "20 frames of 100 points|coordinates: 1, 2, 3"),
        ("cells/emt.csv", "--time samples", "4 frames of 577 to 885 points"),
        ("tracks/trackmate_spots.csv", "", "180 frames|time: FRAME |POSITION_Y, POSITION_Z\n"),
        ("tracks/040_c_56_h-.txt", "", "1657 frames|time: frame |coordinates: x/m, y/m, z/m\n"),
        ("molecules/water.xyz", "", "100 frames of 297 points"),
        ("molecules/extended.xyz", "", "3 frames of 8 to 192 points|periodic"),
        ("molecules/nacl.lammpstrj", "", "6 frames of 512 points|time: timestep |periodic"),
    ],
)
def test_real_files(data, path, options, said):
    message = call("run", data / path, *options.split(), "--max-points", 12, *QUICK).stderr
    assert [part for part in said.split("|") if part not in message] == []
