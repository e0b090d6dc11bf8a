import contextlib
import os
import pty
import subprocess
from pathlib import Path

import numpy as np
import pytest
from conftest import (
    PROGRAM,
    answer,
    call,
    contents,
    record,
    refusal,
    ring,
    rows,
    table,
    write_series,
)

INDICATORS = [
    "geom",
    "topo",
    "hyper",
    "total",
    "objective",
    "pe",
    "he_v",
    "he_e",
    "he_sym",
    "he_spectral",
]


def test_the_tables_agree_with_homology_and_compare(series):
    done = call("run", series, "-o", "out")
    assert "coordinates: x, y" in done.stderr
    assert "3 converged" in done.stderr
    curves, bars, cycles, points = (
        table(f"out/{n}.csv") for n in ("curves", "bars", "cycles", "points")
    )
    for time in (0, 2):
        np.savetxt(f"{time}.txt", points[points["time"] == time][["x", "y"]].tolist())
    homology, comparison = answer("homology", "2.txt"), answer("compare", "0.txt", "2.txt")
    assert [curves[2][name] for name in INDICATORS] == [
        (comparison | homology["entropies"])[n] for n in INDICATORS
    ]
    assert points[points["time"] == 2]["field"].tolist() == comparison["field"]
    assert record("out")["scale"] == comparison["scale"]
    last = bars[bars["time"] == 2]
    assert curves[2]["longest_bar"] == last[0]["death"] - last[0]["birth"]
    for row, bar in zip(last, homology["bars"], strict=True):
        members = cycles[(cycles["time"] == 2) & (cycles["cycle"] == row["cycle"])]
        assert (row["birth"], row["death"], members["point"].tolist()) == (
            bar["birth"],
            bar["death"],
            bar["points"],
        )
    matched = last[~np.isnan(last["reference_cycle"])][["reference_cycle", "cycle"]].tolist()
    assert sorted(map(list, matched)) == comparison["cycle_matching"]


def test_any_number_of_threads_writes_the_same_bytes():
    random = np.random.default_rng(1)  # large and of high rank, so that BLAS would use threads
    write_series("in.csv", [size * random.normal(size=(260, 2)) for size in (1, 4, 1)])
    for threads in (1, 2, 7):
        environment = os.environ | {"OMP_NUM_THREADS": str(threads)}
        options = ["--steps", 1, "--threads", threads]
        said = call("run", "in.csv", "-o", threads, *options, env=environment).stderr
        assert f"({min(threads, 5)} thread" in said  # there are five frames
    assert contents("1") == contents("2") == contents("7")


def test_units_change_no_indicator():
    random = np.random.default_rng(2)
    frames = np.array([size * ring(random, 50) for size in (1, 0.7, 0.1)])
    for factor in (1e-6, 1, 1e6):
        call("run", write_series(f"{factor}.csv", factor * frames), "-o", factor, "--steps", 2)
    for factor in (1e-6, 1e6):
        for name in INDICATORS:
            assert table(f"{factor}/curves.csv")[name] == pytest.approx(
                table("1/curves.csv")[name], rel=1e-6
            )


def test_degenerate_frames_give_no_nan():
    frames = [[[1.0, 1]], [[0.0, 0], [1, 1]], [[i, 0.0] for i in range(5)], [[2.0, 2]] * 3]
    call("run", write_series("in.csv", frames), "-o", "out", "--steps", 1)
    curves = table("out/curves.csv")
    assert all(np.isfinite(curves[name]).all() for name in curves.dtype.names if name != "state")
    assert np.isfinite(table("out/points.csv").tolist()).all()
    assert np.isfinite(table("out/changes.csv").tolist()).all()
    assert np.isfinite(table("out/drivers.csv")["share"]).all()
    assert curves["converged"].all()
    assert not curves["cycles"][curves["observed"] == 1].any()


def test_four_keyframes_of_51():
    call("simulate", "rvp", "--points", 20, "-o", "in.csv")
    call("run", "in.csv", "-o", "out", "--keyframes", 4)
    curves = table("out/curves.csv")
    assert np.flatnonzero(curves["observed"]).tolist() == [0, 17, 33, 50]
    assert curves["time"] == pytest.approx(np.linspace(-1, 1, 51))
    assert curves["tau"][[17, 25, 33]] == pytest.approx([1 / 3, 1 / 2, 2 / 3])


def test_lifted_frames_are_written_whole(series):
    call("run", series, "-o", "out", "--steps", 1, "--geodesic", "lifted")
    points, bars = table("out/points.csv"), table("out/bars.csv")
    np.savetxt(
        "lifted.txt", points[points["time"] == 0.5][["x", "y", "x_lifted", "y_lifted"]].tolist()
    )
    assert (
        answer("homology", "lifted.txt")["bars"][0]["death"]
        == bars[bars["time"] == 0.5]["death"][0]
    )
    assert not table("out/curves.csv")["dropped_variance"].any()


def test_another_reference(series):
    call("run", series, "-o", "out", "--reference", 1)
    assert table("out/curves.csv")["objective"].argmin() == 1
    assert "nearest is 1" in refusal("run", series, "-o", "other", "--reference", 1.3, status=2)


def test_an_iteration_limit_is_reported_even_when_quiet(series):
    done = call("run", series, "-o", "out", "--max-iterations", 1, "--quiet")
    assert "3 of 3 frames did not converge" in done.stderr
    assert not table("out/curves.csv")["converged"].any()
    assert {frame["stop"] for frame in record("out")["frames"]} == {"iteration limit"}


def test_results_are_replaced_only_by_force_and_other_files_stay(series):
    assert call("run", series, "-o", "deep/out", "--quiet").stderr == ""
    Path("deep/out/notes.txt").write_text("mine")
    before = contents("deep/out")
    assert "--force" in refusal("run", series, "-o", "deep/out", "--cycles", 1)
    assert "input" in refusal(
        "run", "deep/out/points.csv", "--columns", "x,y", "-o", "deep/out", "--force"
    )
    assert contents("deep/out") == before
    call("run", series, "-o", "deep/out", "--cycles", 1, "--force")
    assert record("deep/out")["settings"]["cycles"] == 1
    assert contents("deep/out").keys() == before.keys()


def test_force_spares_files_that_are_not_ours(series):
    Path("points.csv").write_text("mine")
    assert "points.csv" in refusal("run", series, "-o", ".", "--force")
    assert "--force" in refusal("simulate", "rvp", "-o", "points.csv")
    assert Path("points.csv").read_text() == "mine"


def test_only_a_terminal_gets_a_progress_bar(series):
    ours, theirs = pty.openpty()
    subprocess.run([PROGRAM, "run", series, "-o", "out"], stderr=theirs, check=True)
    os.close(theirs)
    shown = b""
    with contextlib.suppress(OSError):  # how a terminal says that it has ended
        while chunk := os.read(ours, 4096):
            shown += chunk
    os.close(ours)
    assert b"] 1/3" in shown
    assert "1/3" not in call("run", series, "-o", "piped").stderr


def test_column_names_stay_text():
    Path("in.csv").write_bytes(
        b'time,=1+1,"a,""b",field,\xb5m\n' + b"0,1,2,3,4\n0,2,3,4,6\n1,2,3,4,5\n"
    )
    call("run", "in.csv", "-o", "out")
    header = Path("out/points.csv").read_bytes().split(b"\n")[0]
    assert header == b'time,point,\'=1+1,"a,""b",x_field,\\xb5m,field,cluster'
    assert record("out")["columns"]["coordinates"] == ["=1+1", 'a,"b', "field", r"\xb5m"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "topotip run"),
        ("walk", "no command"),
        ("run series.csv", "-o DIR"),
        ("run series.csv -o out --alpha 2", "alpha is 2"),
        ("run series.csv -o out --alpha nan", "--alpha"),
        ("run series.csv -o out --cycles 0", "--cycles"),
        ("run series.csv -o out --steps -1", "--steps"),
        ("run series.csv -o out --keyframes 4", "keyframes is 4"),
        ("run series.csv -o out --ties random", "geometric, index"),
        ("run series.csv -o out --bootstrap 1", "--bootstrap"),
        ("run series.csv -o out --colour", "--colour"),
        ("run series.csv -o out --beta", "needs a value"),
        ("run series.csv -o out --dim 3", "--dim"),
        ("run series.csv -o out --dim 0,1 --incidence harmonic", "dimension 1 alone"),
        ("run series.csv -o out --eps-points 1e-9", "0 for exact"),
        ("run series.csv -o out --threshold 0", "positive"),
        ("run series.csv -o out --box 1,x", "--box"),
        ("run series.csv -o out --box 9 --steps 1", "periodic box"),
        ("run series.csv -o out --box 9 --standardize", "--standardize"),
        ("run series.csv -o out --distances --box 1", "--distances"),
        ("run series.csv -o out --distances --delay 2", "--distances"),
        ("run series.csv -o out --delay 2,0", "DIM,LAG"),
        ("run series.csv -o out --window 9 --id x", "--group"),
        ("homology series.csv --steps 2", "--steps"),
        ("compare series.csv", "A B"),
        ("simulate lorenz", "rvp, double-well, dorsogna"),
        ("simulate dorsogna --from 5 --to 1", "ascend"),
    ],
)
def test_bad_usage(series, arguments, cause):
    assert cause in refusal(*arguments.split(), status=2)
    assert os.listdir() == [series]


def test_simulate_writes_time_then_coordinates():
    call("simulate", "dorsogna", "--points", 5, "--frames", 2, "--to", 2, "-o", "swarm.csv")
    assert list(rows("swarm.csv")[0]) == ["time", "x", "y", "vx", "vy"]
    wells = call("simulate", "double-well", "--points", 1, "--frames", 3, "--from", 0.5).stdout
    assert [line.split(",")[0] for line in wells.split()] == ["time", "-0.5", "0.25", "1"]
