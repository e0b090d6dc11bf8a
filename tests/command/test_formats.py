"""Arrays and compressed files. Each must give the points that were written."""

import gzip
import os
import pickle
import threading
from pathlib import Path

import numpy as np
import pytest
from conftest import call, record, refusal, rows, saved, table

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
    ],
)
def test_real_files(data, path, options, said):
    message = call("run", data / path, *options.split(), "--max-points", 12, *QUICK).stderr
    assert [part for part in said.split("|") if part not in message] == []


@pytest.mark.parametrize("name", ["in.csv", "in.npy"])
def test_a_file_that_is_written_as_it_is_read_is_refused(name):
    table = np.column_stack([np.arange(200_000) % 4, np.linspace(0, 9, 200_000)])
    (np.save if name.endswith("npy") else np.savetxt)(name, table)
    arguments = ["run", name, "--time", 1, "--max-points", 9, "-o", "out"]
    last_byte, done = Path(name).read_bytes()[-1:], threading.Event()

    def rewrite():
        with open(name, "r+b", buffering=0) as file:
            while not done.is_set():
                file.seek(-1, os.SEEK_END)
                file.write(last_byte)

    writer = threading.Thread(target=rewrite)
    writer.start()
    try:
        assert "changed as it was read" in refusal(*arguments)
    finally:
        done.set()
        writer.join()
    call(*arguments)
