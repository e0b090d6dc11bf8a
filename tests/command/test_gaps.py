"""Samples of a signal that are absent, as its times show."""

import re

import numpy as np
import pandas as pd
import pytest
from conftest import call, refusal, rows, table

WINDOWS = ["--delay", "2,5", "--window", 100]
TICKS = np.arange(3000)
RANDOM = np.random.default_rng(0)
WAVE = np.sin(2 * np.pi * TICKS / 20.3) + RANDOM.normal(0, 0.05, 3000)
PRESENT = (TICKS < 1500) | (RANDOM.random(3000) > 0.4) | (TICKS == 2999)


def write(name, times, values):
    pd.DataFrame({"time": times, "v": values}).to_csv(name, index=False)
    return name


def count_absent(times):
    path = write("in.csv", times, WAVE[: len(times)])
    said = call("homology", path, "--delay", "2,1", "--max-points", 9).stderr
    return sum(map(int, re.findall(r"(\d+) absent", said)))


@pytest.mark.parametrize("present", [PRESENT, (TICKS < 1400) | (TICKS > 2077)])
def test_absent_rows_are_missing_samples(present):
    said = call("run", write("a.csv", TICKS[present], WAVE[present]), "-o", "a", *WINDOWS).stderr
    marked = write("b.csv", TICKS, np.where(present, WAVE, np.nan))
    call("run", marked, "-o", "b", "--drop-missing", *WINDOWS)
    assert f"{np.sum(~present)} absent samples" in said
    assert rows("a/curves.csv") == rows("b/curves.csv")
    assert rows("a/events.csv") == []


def test_rows_may_be_said_to_be_simply_in_order():
    call("run", write("a.csv", TICKS[PRESENT], WAVE[PRESENT]), "-o", "a", "--in-order", *WINDOWS)
    call("run", write("b.csv", TICKS[: PRESENT.sum()], WAVE[PRESENT]), "-o", "b", *WINDOWS)
    assert table("a/curves.csv")["geom"].tolist() == table("b/curves.csv")["geom"].tolist()


def test_a_pause_of_any_length_takes_no_memory():
    times = TICKS + np.where(TICKS < 1500, 0, 1e12 + 0.3)
    call("run", write("in.csv", times, WAVE), "-o", "out", *WINDOWS)
    assert rows("out/events.csv") == []


@pytest.mark.parametrize(
    "times",
    [
        TICKS * 0.01,
        (TICKS / 30).round(3),
        (TICKS / 30).round(2),
        (TICKS / 360).round(3),
        (TICKS / 30 + 1000).astype(np.float32),
        TICKS + RANDOM.normal(0, 0.02, 3000),
        pd.date_range("1900-01-01", periods=3000, freq="MS"),
    ],
)
def test_gaps_show_through_rounding_and_slight_jitter(times):
    assert count_absent(times) == 0
    assert count_absent(times[PRESENT]) == np.sum(~PRESENT)


SKIPPED = np.where(TICKS % 100 == 50, 2, 1)


@pytest.mark.parametrize(
    "times",
    [
        TICKS + RANDOM.uniform(-0.45, 0.45, 3000),
        RANDOM.exponential(size=3000).cumsum(),
        (SKIPPED * RANDOM.normal(1, 0.01, 3000)).cumsum(),
        (SKIPPED * RANDOM.normal(800, 20, 3000)).round().cumsum(),
        1.01**TICKS,
    ],
)
def test_jittered_clocks_and_beats_have_no_gaps(times):
    assert count_absent(times) == 0


def test_real_beat_times_have_no_gaps(data):
    beats = pd.read_csv(data / "heart/df_chick.csv").groupby(["type", "tsid"])["IBI (s)"]
    assert not any(count_absent(intervals.cumsum()[:3000]) for _, intervals in beats)


def test_gaps_that_leave_no_point_are_named_with_a_remedy():
    times = TICKS[TICKS % 10 < 4]
    path = write("in.csv", times, WAVE[times])
    assert "--in-order" in refusal("run", path, "-o", "out", *WINDOWS)
    call("run", path, "-o", "out", "--in-order", *WINDOWS)


FEW_GAPS = np.delete(TICKS, np.r_[500:507, 900:903, 2000:2030])


@pytest.mark.parametrize("rate", [40, 60, 75, 90, 33.3])
def test_times_rounded_to_about_a_step_have_just_their_gaps(rate):
    assert count_absent((TICKS / rate).round(2)) == 0
    assert count_absent((FEW_GAPS / rate).round(2)) == pytest.approx(40, abs=2)


@pytest.mark.parametrize(("step", "code"), [("D", "%Y%m%d"), ("MS", "%Y%m"), ("min", "%H%M")])
def test_a_calendar_written_as_numbers_has_no_gaps_where_it_turns_over(step, code):
    times = pd.date_range("1950-01-01", periods=900, freq=step).strftime(code).astype(int)
    assert count_absent(times) == 0
    assert count_absent(times.delete([3, 4])) == 2


def test_beats_have_a_gap_only_where_the_recording_paused():
    assert count_absent(RANDOM.normal(1, 0.03, 3000).cumsum()[FEW_GAPS]) == 30


def test_the_name_of_the_time_may_have_a_unit():
    pd.DataFrame({"time_s": FEW_GAPS, "v": WAVE[FEW_GAPS]}).to_csv("in.csv", index=False)
    assert "40 absent" in call("run", "in.csv", "-o", "out", *WINDOWS).stderr
