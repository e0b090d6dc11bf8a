"""A Monitor against `run` on the same frames."""

import gc
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import topotip
from conftest import distances, ring


@pytest.fixture
def frames():
    random = np.random.default_rng(0)
    return [ring(random, 60) if t < 14 else random.normal(0, 0.7, (50, 2)) for t in range(24)]


def assert_as_a_run(rows, monitor, expected):
    curves = expected.curves.rename(
        columns=lambda name: re.sub(r"(?<!spacing)_(\d)", r"_x_\1", name)
    )
    known = curves.drop(columns=["tau", "state"])
    assert set(rows[0]) == set(curves)
    pd.testing.assert_frame_equal(
        pd.DataFrame(rows)[known.columns], known, check_dtype=False, check_exact=True
    )
    result = monitor.result()
    pd.testing.assert_frame_equal(result.curves, curves, check_exact=True)
    assert result.events["p_value"].tolist() == expected.events["p_value"].tolist()


@pytest.mark.parametrize(
    "options", [{}, {"fixed_axes": True, "dim": [0, 1]}, {"box": 9, "max_points": 40}]
)
def test_arrays(frames, options):
    monitor = topotip.Monitor(**options)
    rows = [monitor.push(points) for points in frames]
    assert next(row["time"] for row in rows if row["alarm"]) >= 14
    assert_as_a_run(rows, monitor, topotip.run(frames, **options))


def test_whole_numbers_are_coordinates_too():
    frames = [
        np.column_stack([np.arange(30), np.arange(30) ** 2 % (7 + t), np.ones(30)])
        for t in range(4)
    ]
    monitor = topotip.Monitor()
    assert_as_a_run([monitor.push(points) for points in frames], monitor, topotip.run(frames))


def test_distances(frames):
    matrices = [distances(points[:50]) for points in frames[10:16]]
    monitor = topotip.Monitor(distances=True)
    rows = [monitor.push(matrix, time=2.5 * t) for t, matrix in enumerate(matrices)]
    assert_as_a_run(rows, monitor, topotip.run(matrices, 2.5 * np.arange(6), distances=True))


def test_tables_with_ids_and_dates(frames):
    days = pd.date_range("2026-01-30", periods=len(frames))
    tables = [
        pd.DataFrame(points, columns=["east", "north"]).assign(fish=lambda t: t.index)
        for points in frames
    ]
    monitor = topotip.Monitor(id="fish")
    rows = [monitor.push(table, day) for table, day in zip(tables, days, strict=True)]
    assert_as_a_run(rows, monitor, topotip.run(tables, days, id="fish"))


def test_a_signal_by_samples_or_by_stretches():
    samples = np.random.default_rng(0).normal(size=400) * np.repeat([1, 5], [300, 100])
    monitor = topotip.Monitor(delay=(2, 1), window=30)
    rows = [row for row in map(monitor.push, samples) if row["time"] is not None]
    expected = topotip.run(samples, delay=(2, 1), window=30).curves
    assert [[row["time"], row["warning"]] for row in rows] == expected[
        ["time", "warning"]
    ].to_numpy().tolist()
    assert (
        topotip.Monitor(delay=(2, 1), window=30).push(samples)["warning"]
        == expected["warning"].max()
    )


def test_a_bad_frame_changes_nothing(frames):
    monitor, rows = topotip.Monitor(), []
    for time, points in enumerate(frames[:5]):
        for bad, words in [
            (np.where(points > 1, np.nan, points), "missing"),
            (np.empty((0, 2)), "shape"),
        ]:
            with pytest.raises(topotip.InputError, match=words):
                monitor.push(bad)
        rows.append(monitor.push(points))
        with pytest.raises(topotip.InputError, match="order of time"):
            monitor.push(points, time)
        with pytest.raises(topotip.InputError, match="columns"):
            monitor.push(np.ones((9, 3)))
    assert_as_a_run(rows, monitor, topotip.run(frames[:5]))


def test_more_frames_may_follow_a_result(frames):
    monitor = topotip.Monitor("out")
    rows = [monitor.push(points) for points in frames[:10]]
    assert monitor.result().events.empty
    assert len(topotip.load("out").curves) == 10
    rows += [monitor.push(points) for points in frames[10:]]
    assert_as_a_run(rows, monitor, topotip.run(frames))


def test_it_goes_on_from_its_folder_after_a_kill(frames):
    np.save("first.npy", frames[:13])
    script = "import os, numpy, topotip; m = topotip.Monitor('out')\n"
    script += "for points in numpy.load('first.npy'): m.push(points)\nos.kill(os.getpid(), 9)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == -9
    with pytest.raises(topotip.FileError, match="other settings"):
        topotip.Monitor("out", alpha=0.1)
    with topotip.Monitor("out") as monitor:
        assert (monitor.frames, monitor.time) == (13, 12)
        warnings = [monitor.push(points)["warning"] for points in frames[13:]]
        assert warnings == topotip.run(frames).curves["warning"][13:].tolist()
        assert len(monitor.result().curves) == 24
    with pytest.raises(topotip.InputError, match="closed"):
        monitor.push(frames[0])


def test_it_leaves_no_temporary_files(frames, monkeypatch):
    Path("scratch").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(Path("scratch").absolute()))
    monitor = topotip.Monitor()
    with pytest.raises(topotip.InputError, match="no whole frame"):
        monitor.result()
    monitor.push(frames[0])
    del monitor
    gc.collect()
    with pytest.raises(topotip.SettingError, match="Monitor has no option steps"):
        topotip.Monitor(steps=2)
    assert list(Path("scratch").iterdir()) == []


def test_closing_finishes_the_folder(frames):
    with topotip.Monitor("out") as monitor:
        monitor.push(frames[0])
        monitor.result()
        monitor.push(frames[1])
    assert len(topotip.load("out").curves) == 2


def test_a_signal_keeps_the_samples_after_its_last_window():
    samples = np.random.default_rng(0).normal(size=200)
    for part in (samples[:100], samples[100:]):
        with topotip.Monitor("out", delay=(2, 1), window=30) as monitor:
            monitor.push(part)
    assert topotip.load("out").curves.equals(topotip.run(samples, delay=(2, 1), window=30).curves)
