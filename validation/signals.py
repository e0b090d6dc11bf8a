"""Scalar signals: stationary noise, and heart cells beside variance and autocorrelation."""

import csv
from collections import defaultdict
from functools import partial
from pathlib import Path

import numpy as np
from command import Array, over_seeds, print_table, run_signal
from scipy.signal import lfilter
from scipy.stats import kendalltau

NOISES = {"white": [1], "slow": [1, -0.95], "alternating": [1, 0.8], "ringing": [1, -1.7, 0.9]}
WINDOWS = {
    "2 windows": (210, 100),
    "5 windows": (310, 50),
    "18 windows": (1000, 50),
    "40 windows, 5 apart": (300, 5),
}
WINDOW, STEP = 30, 15  # beats
SETTINGS = ["--signal", f"--delay 2,1 --window {WINDOW}", "--delay 6,1 --window 16"]


def has_event(noise: str, windows: str, seed: int) -> bool:
    length, step = WINDOWS[windows]
    signal = lfilter([1], NOISES[noise], np.random.default_rng(seed).normal(size=length + 300))[
        300:
    ]
    return bool(run_signal(signal, f"--delay 2,3 --window 100 --every {step}").events)


def read_rows(path: Path) -> list[dict[str, str]]:
    with open(path) as file:
        return list(csv.DictReader(file))


def trends(beats: Array) -> list[float]:
    """Kendall's tau of the windows' variance, and of their autocorrelation, which falls towards a
    period doubling. It is the usual early-warning statistic."""
    windows = np.lib.stride_tricks.sliding_window_view(beats, WINDOW + 1)[::STEP]
    correlations = [np.corrcoef(window[1:], window[:-1])[0, 1] for window in windows]
    order = np.arange(len(windows))
    return [kendalltau(order, windows.var(axis=1))[0], -kendalltau(order, correlations)[0]]


def with_event(series: dict[str, Array], options: str) -> set[str]:
    return {name for name, beats in series.items() if run_signal(beats, options).events}


def first_alarm(beats: Array, options: str) -> float:
    curves = run_signal(beats, options).curves
    return float(np.min(curves["time"][curves["alarm"] == 1], initial=np.inf))


def heart(data: Path) -> bool:
    beats = defaultdict(list)
    for row in read_rows(data / "df_chick.csv"):
        beats[f"{row['type']}/{row['tsid']}"].append(float(row["IBI (s)"]))
    onsets = {
        f"pd/{row['tsid']}": int(row["transition"])
        for row in read_rows(data / "df_transitions.csv")
    }
    whole = {name: np.array(values) for name, values in beats.items()}
    early = {name: values[: onsets.get(name)] for name, values in whole.items()}
    table: dict[str, list[str]] = defaultdict(list)
    for series in (whole, early):
        flagged = {f"topotip `{options}`": with_event(series, options) for options in SETTINGS}
        taus = {name: trends(values) for name, values in series.items()}
        false_alarms = len(flagged["topotip `--signal`"] - onsets.keys())
        for k, rival in enumerate(["variance", "autocorrelation"]):
            neutral = sorted(taus[name][k] for name in series if name not in onsets)
            flagged[rival] = {name for name in series if taus[name][k] > neutral[-1 - false_alarms]}
        for method, names in flagged.items():
            table[method] += [str(len(names & onsets.keys())), str(len(names - onsets.keys()))]
    print_table(
        f"Heart cells: {len(onsets)} series that double their period "
        f"and {len(whole) - len(onsets)} that do not",
        ["method", "detected", "false alarms", "detected before the onset", "false alarms"],
        ([method, *counts] for method, counts in table.items()),
    )
    for options in SETTINGS:
        alarms = {name: first_alarm(values, options) for name, values in whole.items()}
        in_time = sum(alarms[name] < onset for name, onset in onsets.items())
        false = sum(np.isfinite(alarms[name]) for name in whole.keys() - onsets.keys())
        print(f"With {options}: {in_time} alarms before the onset, and {false} in the others.")
    ours, rivals = (table[method][2:] for method in ("topotip `--signal`", "autocorrelation"))
    return int(ours[0]) >= int(rivals[0]) and int(ours[1]) <= int(rivals[1])


def validate(seeds: int, data: Path) -> bool:
    rates = {
        noise: [
            np.mean(over_seeds(partial(has_event, noise, windows), seeds)) for windows in WINDOWS
        ]
        for noise in NOISES
    }
    print_table(
        "Stationary signals with an event",
        ["noise", *WINDOWS],
        ([noise, *(f"{rate:.0%}" for rate in row)] for noise, row in rates.items()),
    )
    warned = heart(data / "heart") if data.is_dir() else True
    return warned and bool(np.mean(list(rates.values())) <= 0.05)
