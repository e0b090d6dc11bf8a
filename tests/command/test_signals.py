from pathlib import Path

import numpy as np
import pytest
from conftest import answer, call, refusal, rows, saved, table
from scipy.signal import lfilter


def test_windows_hold_the_delayed_samples_of_every_channel():
    random = np.random.default_rng(0)
    signal = random.normal(size=(50, 2))
    lines = [f"{100 + 2 * n},{a},{b}" for n, (a, b) in enumerate(signal)]
    Path("in.csv").write_text("\n".join(["time,a,b", *random.permutation(lines)]))
    call("run", "in.csv", "-o", "out", "--delay", "3,4", "--window", 10, "--every", 6)
    assert table("out/curves.csv")["time"].tolist() == [134, 146, 158, 170, 182, 194]
    points = table("out/points.csv")
    assert points.dtype.names[2:8] == ("a_lag8", "b_lag8", "a_lag4", "b_lag4", "a", "b")
    expected = np.hstack([signal[12:22], signal[16:26], signal[20:30]])
    assert np.array(points[20:30].tolist())[:, 2:8].tolist() == expected.tolist()


def test_a_gap_is_not_spliced_over():
    signal = np.arange(30.0)
    signal[12] = np.nan
    options = ["run", saved("in.npy", signal), "-o", "out", "--delay", "2,3", "--window", 9]
    assert "row 12" in refusal(*options)
    assert "Dropped 1 row" in call(*options, "--drop-missing").stderr
    points = table("out/points.csv")
    assert set(points["x_1"] - points["1_lag3"]) == {3}
    assert table("out/curves.csv")["points"].tolist() == [9, 7, 8, 9]


def test_a_delay_alone_makes_one_cloud():
    wave = saved("in.npy", np.sin(np.arange(80) * 0.31))
    bars = answer("homology", wave, "--delay", "2,5")["bars"]
    assert bars[0]["death"] > 10 * bars[0]["birth"]
    assert "--window" in refusal("run", wave, "-o", "out", "--delay", 2)
    assert "spans 81" in refusal("run", wave, "-o", "out", "--delay", "2,31", "--window", 50)


def test_several_signals_in_one_table_need_groups():
    Path("in.csv").write_text("time,v\n" + "".join(f"{n % 20},{n}.5\n" for n in range(40)))
    assert "--group" in refusal("run", "in.csv", "-o", "out", "--window", 5)


def test_an_oscillation_that_starts_is_a_loop():
    time = np.arange(1200)
    signal = np.sin(0.31 * time) * (time > 600) + np.random.default_rng(1).normal(0, 0.05, 1200)
    call("run", saved("in.npy", signal), "-o", "out", "--delay", "2,5", "--window", 80)
    event = next(row for row in rows("out/events.csv") if row["kind"] == "topological")
    assert float(event["earliest"]) <= 680
    assert float(event["latest"]) >= 600


@pytest.mark.parametrize(("length", "step"), [(200, 90), (300, 6)])
def test_slow_noise_is_no_event(length, step):
    """Taken as independent points, such windows differed in a fifth to four fifths of runs."""
    random = np.random.default_rng(2)
    changed = 0
    for _ in range(10):
        signal = lfilter([1], [1, -0.95], random.normal(size=length + 200))[200:]
        call(
            "run",
            saved("in.npy", signal),
            "-o",
            "out",
            "--force",
            "--delay",
            "2,3",
            "--window",
            90,
            "--every",
            step,
            "--eps-points",
            1,
        )
        changed += len(rows("out/events.csv")) > 0
    assert changed <= 1


def test_heart_cells_split_where_their_period_doubles(data):
    call(
        "run",
        data / "heart/df_chick.csv",
        "-o",
        "out",
        "--time",
        "Beat number",
        "--group",
        "type,tsid",
        "--delay",
        "2,1",
        "--window",
        30,
        "--dim",
        0,
        "--eps-points",
        1,
    )
    changed = {row["group"] for row in rows("out/events.csv")}
    assert sum(name.startswith("pd/") for name in changed) >= 18
    assert sum(name.startswith("neutral/") for name in changed) <= 2
