"""Times, groups and ids that are labels, or that could be taken for one another."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import call, refusal, ring, rows, table


def write(name, times, **columns):
    """A ring per time, which fills in at the last two. The rows are shuffled."""
    random = np.random.default_rng(0)
    frames = [
        pd.DataFrame(
            random.normal(0, 0.7, (90, 2)) if number >= len(times) - 2 else ring(random, 90),
            columns=["x", "y"],
        ).assign(day=time, **columns)
        for number, time in enumerate(times)
    ]
    pd.concat(frames).sample(frac=1, random_state=0).to_csv(name, index=False)
    return name


@pytest.mark.parametrize(
    ("labels", "times", "interval"),
    [
        (["E0", "E4", "E8.5", "E11"], [0, 4, 8.5, 11], "E4 and E8.5"),
        (["day-2", "day-9", "day-10", "day-30"], [2, 9, 10, 30], "day-9 and day-10"),
        (["t-10", "t-2", "t0", "t5"], [-10, -2, 0, 5], "t-2 and t0"),
        (["0d", "8h", "1d", "3d"], [0, 8, 24, 72], "8 h and 24 h"),
        (["20 ka", "10 ka", "5 ka", "1 ka"], [-20, -10, -5, -1], "10 ka and 5 ka"),
        (["6 hpf", "12 hpf", "24 hpf", "100 hpf"], [6, 12, 24, 100], "12 hpf and 24 hpf"),
    ],
)
def test_a_stage_has_the_time_of_its_number(labels, times, interval):
    said = call("run", write("in.csv", labels), "--time", "day", "-o", "out").stderr
    assert table("out/curves.csv")["time"].tolist() == times
    assert f"A loop vanished between day = {interval}" in said
    said = call("run", "in.csv", "--time", "day", "-o", "later", "--reference", labels[1]).stderr
    assert f"against the one at {interval.split(' and ')[0]};" in said


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        (["early", "mid", "late"], "a label with one number"),
        (["D30", "W1", "W2"], "order is not known"),
        (["Q4-2023", "Q1-2024", "Q2-2024"], "a label with one number"),
    ],
)
def test_labels_of_unknown_order_are_refused(labels, cause):
    assert cause in refusal("run", write("in.csv", labels), "--time", "day", "-o", "out")


@pytest.mark.parametrize("labels", [["E18", "P0"], ["day-7", "day3"]])
def test_files_must_agree_on_their_stages(labels):
    files = [write(f"{number}.csv", [label]) for number, label in enumerate(labels)]
    assert "order is not known" in refusal("run", *files, "--time", "day", "-o", "out")


def test_files_may_have_their_stages_in_other_units():
    files = [write(f"{number}.csv", [label]) for number, label in enumerate(["8h", "2d", "1d"])]
    call("run", *files, "--time", "day", "-o", "out")
    assert table("out/curves.csv")["time"].tolist() == [8, 24, 48]


def test_a_group_may_be_called_na():
    tables = [pd.read_csv(write("one.csv", [0, 1])).assign(ion=ion) for ion in ("NA", "CL")]
    pd.concat(tables).to_csv("in.csv", index=False)
    call("run", "in.csv", "--time", "day", "--group", "ion", "--drop-missing", "-o", "out")
    assert {row["group"] for row in rows("out/curves.csv")} == {"NA", "CL"}


@pytest.mark.parametrize(
    "form", ["2024-03-12T10:00:00.00000{}00", "1710237600.00000{}00", "17102376000000000{}"]
)
def test_times_that_a_double_cannot_tell_apart_are_not_merged(form):
    lines = [
        f"{form.format(f'{time:02}')},{x},{x * x}" for x in (0.5, 1.5, 2.5) for time in (0, 99, 1)
    ]
    Path("in.csv").write_text("\n".join(["time,x,y", *lines]))
    assert "too many digits" in refusal("run", "in.csv", "-o", "out")


def test_one_time_may_be_spelt_in_two_ways():
    write("in.csv", ["2024-03-12 10:00:00.1", "2024-03-12T11:00:00.100+01:00", "2024-03-12 12:00"])
    assert "2 frames" in call("run", "in.csv", "--time", "day", "-o", "out").stderr


def test_groups_whose_parts_join_alike_stay_apart():
    parts = [("u/v", "w"), ("u", "v/w"), ('"u', 'v"/w'), ("u", "v")]
    tables = [pd.read_csv(write("one.csv", [0, 1], a=a, b=b)) for a, b in parts]
    pd.concat(tables).to_csv("in.csv", index=False)
    call("run", "in.csv", "--time", "day", "--group", "a,b", "-o", "out")
    names = {row["group"] for row in rows("out/curves.csv")}
    assert names == {'"u/v"/w', 'u/"v/w"', '"""u"/"v""/w"', "u/v"}


def test_a_column_that_is_also_the_index_counts_once():
    tracks = pd.read_csv(write("plain.csv", [0, 1, 2])).rename(columns={"day": "frame"})
    tracks.set_index("frame", drop=False).to_csv("in.csv")
    call("run", "in.csv", "-o", "twice")
    call("run", "plain.csv", "--time", "day", "-o", "once")
    assert rows("twice/curves.csv") == rows("once/curves.csv")
    tracks.set_index(tracks["frame"] % 2).to_csv("in.csv")
    assert "both named" in refusal("run", "in.csv", "-o", "unlike")
