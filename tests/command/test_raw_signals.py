"""`--signal` on a few fixed signals. `make validate` measures its rates over many."""

import re

import numpy as np
import pytest
from conftest import call, record, refusal, rows, saved, table
from scipy.signal import lfilter
from scipy.stats import rankdata


@pytest.fixture
def random():
    return np.random.default_rng(0)


def events_of(signal, *options, folder="out"):
    call("run", saved("in.npy", signal), "--signal", "-o", folder, *options)
    return rows(f"{folder}/events.csv")


def holds(event, time):
    return float(event["earliest"]) <= time <= float(event["latest"])


def ramp(random, period, length, channels=1):
    """The cycle's radius is twice the noise at 0.545 of the way."""
    radius = np.sqrt(np.maximum(np.linspace(-1, 1, length), 0))
    phases = 2 * np.pi * np.arange(length)[:, None] / period + np.arange(channels)
    return radius[:, None] * np.cos(phases) + random.normal(0, 0.15, (length, channels))


def respliced(random, length, cut, harmonic=0.25, period=20):
    """A harmonic's phase jumps, which leaves the spectrum as it was."""
    phase = 2 * np.pi * np.arange(length) / period
    shift = np.where(np.arange(length) < cut, 0, np.pi)
    return np.sin(phase) + harmonic * np.sin(2 * phase + shift) + random.normal(0, 0.1, length)


@pytest.mark.parametrize(("period", "channels"), [(8, 1), (30, 3), (90, 1)])
def test_a_cycle_that_is_born_is_named_and_dated(random, period, channels):
    length = max(40 * period, 1500)
    events = events_of(ramp(random, period, length, channels))
    (loop,) = [event for event in events if event["kind"] == "topological"]
    assert loop["evidence"] == "loops"
    assert "appeared" in loop["sentence"]
    assert holds(loop, 0.545 * length)
    assert float(loop["latest"]) - float(loop["earliest"]) < 0.4 * length
    assert record("out")["signal"]["period"] == pytest.approx(period, rel=0.05)


def test_it_says_what_it_chose_and_those_options_give_the_same_curves(random):
    signal = respliced(random, 1200, 0)
    said = call("run", saved("in.npy", signal), "--signal", "-o", "out").stderr
    choice = record("out")["signal"]
    assert choice["windows_tried"] == [40, 80, 160]
    assert "cycle of about 20 samples. It was read as with --delay 6,3 --window 40." in said
    call("run", "in.npy", "--delay", "6,3", "--window", 40, "-o", "given")
    assert rows("given/curves.csv") == rows("out/curves.csv")


def test_what_is_given_is_not_chosen(random):
    events_of(respliced(random, 600, 0), "--delay", "2,5")
    assert record("out")["signal"]["delay"] == [2, 5]
    events_of(respliced(random, 600, 0), "--window", 50, "--every", 40, folder="window")
    choice = record("window")["signal"]
    assert (choice["delay"], choice["windows_tried"], choice["every"]) == ([6, 3], [50], 40)


def test_a_change_is_dated_in_the_signals_own_time(random):
    times = 100 + np.arange(1500) / 50
    samples = np.column_stack([times, respliced(random, 1500, 900)])
    np.savetxt("in.csv", samples, delimiter=",", header="time,volts", comments="")
    call("run", "in.csv", "--signal", "-o", "out")
    (event,) = rows("out/events.csv")
    assert float(event["time"]) == pytest.approx(times[900], abs=15 / 50)
    assert holds(event, times[900])
    assert float(event["time_before"]) < times[900] < float(event["time_after"])


def test_a_step_in_amplitude_is_not_dated_late(random):
    (event,) = events_of(random.normal(size=3000) * np.repeat([1, 3], 1500))
    assert float(event["time"]) == pytest.approx(1500, abs=60)
    assert holds(event, 1500)


def likenesses(signal, length):
    """By brute force, in blocks of `length` stretches."""
    stretches = np.lib.stride_tricks.sliding_window_view(signal, length)
    blocks = len(stretches) // length
    correlations = np.corrcoef(stretches[: blocks * length])
    distances = np.log(2 - 2 * correlations.reshape(-1, blocks, length).max(axis=2) + 1e-15)
    distances[abs(np.arange(len(distances))[:, None] // length - np.arange(blocks)) < 2] = 99
    for values in (distances, np.log(rankdata(distances, axis=1))):
        means = values.reshape(blocks, length, blocks).mean(axis=1)
        yield -(means + means.T) / 2


def strengths(likeness):
    """Of each cut, by a regression with a column for every effect."""
    count = len(likeness)
    a, b = np.triu_indices(count, 2)
    effects = np.hstack([np.eye(count)[a] + np.eye(count)[b], np.eye(count)[b - a]])
    leave = np.eye(len(a)) - effects @ np.linalg.pinv(effects)
    patterns = np.array([-leave @ ((a < cut) & (b >= cut)) for cut in range(3, count - 2)])
    patterns /= np.linalg.norm(patterns, axis=1, keepdims=True)
    amounts = patterns @ likeness[a, b]
    left = np.zeros((count, count))
    left[a, b] = leave @ likeness[a, b] - amounts.max() * patterns[amounts.argmax()]
    freedom = len(a) - np.linalg.matrix_rank(effects) - 1
    squares = np.sum(left**2) + 1e-6 * freedom
    shared = (np.sum(left[1:] * left[:-1]) + np.sum(left[:, 1:] * left[:, :-1])) / squares
    t = np.maximum(amounts, 0) / np.sqrt(squares / freedom) / (1 + max(shared, 0))
    return (8 * freedom + 1) / (8 * freedom + 3) * np.sqrt(freedom * np.log1p(t**2 / freedom))


def test_the_waveforms_p_value_is_that_of_a_plain_regression(random):
    """So short a signal has one section of stretches of 8, which is one run of 14 blocks."""
    signal = respliced(random, 120, 60, harmonic=0.6, period=6)
    (event,) = events_of(signal)
    assert event["sentence"].startswith("The waveform changed")
    strength = np.mean([strengths(likeness) for likeness in likenesses(signal, 8)], axis=0).max()
    assert float(event["p_value"]) == pytest.approx(np.exp(1.6 - strength**2 / 8), rel=1e-3)


STEADY = {
    "white": lambda random: random.normal(size=1500),
    "slow": lambda random: lfilter([1], [1, -0.95], random.normal(size=1800))[300:],
    "ringing": lambda random: lfilter([1], [1, -1.7, 0.9], random.normal(size=1800))[300:],
    "an exact sine": lambda _: np.sin(2 * np.pi * np.arange(1500) / 25),
    "a sine that slips past its samples": lambda _: np.sin(2 * np.pi * np.arange(1500) / 25.02),
    "a sawtooth that does": lambda random: (
        np.arange(3000) / 48.04 % 1 + random.normal(0, 1e-3, 3000)
    ),
    "constant": lambda _: np.full(300, 2.5),
}


@pytest.mark.parametrize("kind", STEADY)
def test_a_steady_signal_has_no_event(random, kind):
    assert events_of(STEADY[kind](random)) == []


def test_slowing_down_raises_an_alarm_and_a_swaying_amplitude_does_not(random):
    signal, kicks = np.zeros(400), random.normal(size=400)
    for i, memory in enumerate(np.interp(range(1, 400), [0, 200, 400], [0, 0, -0.99])):
        signal[i + 1] = memory * signal[i] + kicks[i]
    assert events_of(signal)
    curves = table("out/curves.csv")
    assert curves["time"][curves["alarm"] == 1].min() > 250
    events_of(kicks * np.exp(0.5 * np.sin(np.arange(400) / 20)), folder="sway")
    assert not table("sway/curves.csv")["alarm"].any()


def test_roughness_and_autocorrelation_are_those_of_the_last_two_delays(random):
    signal = np.cumsum(random.normal(size=300))
    call("run", saved("in.npy", signal), "--delay", "3,2", "--window", 100, "-o", "out")
    first = table("out/curves.csv")[0]
    before, now = signal[2:102], signal[4:104]
    assert first["roughness_1"] == pytest.approx(np.std(now - before), rel=1e-6)
    assert first["autocorrelation_1"] == pytest.approx(np.corrcoef(before, now)[0, 1], rel=1e-6)


def test_each_group_has_its_own_delay(random):
    lines = ["probe,value"]
    for name, period, cut in [("p10", 12, 0), ("p9", 30, 500)]:
        lines += [f"{name},{value}" for value in respliced(random, 1000, cut, period=period)]
    with open("in.csv", "w") as file:
        file.write("\n".join(lines))
    call("run", "in.csv", "--signal", "--group", "probe", "-o", "out")
    chosen = {group["name"]: group["signal"]["delay"] for group in record("out")["groups"]}
    assert chosen == {"p9": [6, 5], "p10": [6, 2]}
    assert "value_delay5" in rows("out/points.csv")[0]
    (event,) = rows("out/events.csv")
    assert event["group"] == "p9"
    assert holds(event, 500)


def test_gaps_units_and_threads_change_nothing(random):
    signal = respliced(random, 1500, 900)
    (event,) = events_of(signal, "--threads", 1)
    assert events_of(signal, "--threads", 3, folder="threads") == [event]
    assert events_of(signal * 1e-40, folder="small")[0]["time"] == event["time"]
    signal[[100, 101, 700]] = signal[300:420] = np.nan
    (gapped,) = events_of(signal, "--drop-missing", folder="gaps")
    assert holds(gapped, 900)


def test_a_short_signal_is_refused(random):
    said = refusal("run", saved("in.npy", random.normal(size=30)), "--signal", "-o", "out")
    assert "has 30 samples, but choosing its windows takes at least 48" in said


@pytest.mark.parametrize(("rate", "noise"), [(0.005, 0), (0.01, 0), (0.02, 0.03), (0.2, 0)])
def test_random_spikes_have_no_event(random, rate, noise):
    assert events_of((random.random(3000) < rate) + random.normal(0, noise, 3000)) == []


def test_spikes_that_quicken_have_one(random):
    """Some 100 samples pass between the early spikes, which limits the dating."""
    (event,) = events_of(1.0 * (random.random(4000) < np.repeat([0.01, 0.08], 2000)))
    assert event["kind"] == "geometric"
    assert float(event["time"]) == pytest.approx(2000, abs=300)


@pytest.mark.parametrize("periods", [(30, 20), (40, 60), (60, 12)])
def test_a_new_period_is_named_and_no_loop_comes_or_goes(random, periods):
    signal = random.normal(np.sin(np.cumsum(2 * np.pi / np.repeat(periods, 1500))), 0.1)
    (event,) = events_of(signal)
    before, after = map(
        int, re.search(r"period went from about (\d+) to (\d+)", event["sentence"]).groups()
    )
    assert (before, after) == pytest.approx(periods, rel=0.03)
    assert event["kind"] == "geometric"
    assert holds(event, 1500)


def test_a_clock_is_no_channel_and_one_window_no_series(random):
    saved("in.npy", np.column_stack([np.arange(600) / 100, respliced(random, 600, 0)]))
    assert 'column "1" rises from each row' in refusal("run", "in.npy", "--signal", "-o", "out")
    call("run", "in.npy", "--signal", "--time", 1, "-o", "out")
    assert "only one window" in refusal(
        "run", "in.npy", "--signal", "--time", 1, "--window", 500, "-o", "new"
    )
