"""The times and the other arrays of an NPZ file."""

import gzip
from pathlib import Path

import numpy as np
import pytest
from conftest import call, refusal, rows, table

FRAMES = np.random.default_rng(0).normal(size=(4, 9, 3))
TIMES = np.array([0, 5, 10, 20])
DAY = 86400


def times_read(*options, path="in.npz"):
    call("run", path, "-o", "out", "--force", *options)
    return table("out/curves.csv")["time"].tolist()


@pytest.mark.parametrize(
    ("times", "expected"),
    [
        (TIMES[:, None], TIMES),
        (TIMES[None].astype(">f4"), TIMES),
        (TIMES.astype("datetime64[D]"), TIMES * DAY),
        (TIMES.astype("datetime64[D]").astype(">M8[ns]"), TIMES * DAY),
        (TIMES.astype("datetime64[M]"), np.array([0, 151, 304, 608]) * DAY),
        (TIMES.astype("timedelta64[ms]"), TIMES / 1000),
    ],
)
def test_times_of_any_shape_and_type(times, expected):
    np.savez("in.npz", points=FRAMES, time=times)
    assert times_read() == expected.tolist()
    np.savez("in.npz", *FRAMES, time=times)
    assert times_read() == expected.tolist()


def test_the_times_may_be_named_or_left_out():
    np.savez("in.npz", points=FRAMES, dose=TIMES, t=7.5)
    assert times_read() == [0, 1, 2, 3]
    assert times_read("--time", "dose") == TIMES.tolist()
    assert "dose, t, points" in refusal("run", "in.npz", "-o", "out", "--time", "hour")


@pytest.mark.parametrize(
    ("times", "cause"),
    [
        (TIMES[:3], "3 times"),
        (TIMES.astype(str), "neither numbers"),
        (np.array([0, 1, 1, 2]), "a second frame"),
    ],
)
def test_times_that_do_not_fit_are_refused_with_a_remedy(times, cause):
    np.savez("in.npz", points=FRAMES, time=times)
    said = refusal("run", "in.npz", "-o", "out")
    assert cause in said
    assert "--time frame" in said
    assert times_read("--time", "frame") == [0, 1, 2, 3]


def test_a_file_per_frame_may_have_its_time():
    Path("frames").mkdir()
    for number, frame in enumerate(FRAMES):
        np.savez(f"frames/{number}.npz", points=frame, time=TIMES[number])
    assert times_read(path="frames") == TIMES.tolist()


def test_a_long_array_may_have_a_time_per_row():
    np.savez("in.npz", points=FRAMES.reshape(-1, 3), time=TIMES.repeat(9))
    assert times_read() == TIMES.tolist()
    assert "36 points" in call("homology", "in.npz").stderr


@pytest.mark.parametrize("shape", [(40,), (40, 2)])
def test_a_signal_has_its_times(shape):
    np.savez("in.npz", t=100 + np.arange(40) / 4, signal=np.sin(np.ones(shape).cumsum(axis=0)))
    assert times_read("--delay", "2,1", "--window", 19, "--every", 20) == [104.75, 109.75]


def test_nanoseconds_that_a_double_cannot_hold_are_not_merged():
    times = np.datetime64("2024-03-12", "ns") + TIMES
    np.savez("in.npz", points=FRAMES, time=times)
    assert "too many digits" in refusal("run", "in.npz", "-o", "out")
    np.savez("in.npz", points=FRAMES.reshape(-1, 3), time=np.tile(times, 9))
    assert "too many digits" in refusal("run", "in.npz", "-o", "out")


def test_other_arrays_are_passed_over_and_gzip_is_unpacked():
    labels = {"labels": np.array(["a", None]), "names": np.full((4, 9, 1), "C"), "notes": {"a": 1}}
    np.savez("plain.npz", FRAMES)
    call("run", "plain.npz", "-o", "plain")
    for save in (
        lambda: np.savez("in.npz", FRAMES, **labels),
        lambda: np.savez("in.npz", *FRAMES, **labels),
    ):
        save()
        Path("in.npz.gz").write_bytes(gzip.compress(Path("in.npz").read_bytes()))
        times_read(path="in.npz.gz")
        assert rows("out/curves.csv") == rows("plain/curves.csv")


def test_a_pickled_list_may_be_the_frames():
    np.savez("in.npz", frames=np.array([FRAMES[0], FRAMES[1, :4]], dtype=object), box=np.eye(3))
    assert "--array" in refusal("homology", "in.npz")
    assert "pickle" in refusal("homology", "in.npz", "--array", "frames")


def test_positions_and_velocities_are_not_frames_of_one_series():
    np.savez("in.npz", **{f"f{k}_{kind}": FRAMES[k] for k in range(4) for kind in ("pos", "vel")})
    assert "several arrays" in refusal("run", "in.npz", "-o", "out")


def test_the_name_of_the_times_may_have_a_unit():
    np.savez("in.npz", points=FRAMES, time_ms=TIMES)
    assert times_read() == TIMES.tolist()
