"""Scalar signals: stationary noise, and heart cells beside variance and autocorrelation."""

import csv
import tempfile
from collections import defaultdict
from functools import partial
from pathlib import Path

import numpy as np
from command import Array, over_seeds, print_table, run_file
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


def has_event(noise: str, windows: str, seed: int) -> bool:
    length, step = WINDOWS[windows]
    signal = lfilter([1], NOISES[noise], np.random.default_rng(seed).normal(size=length + 300))[
        300:
    ]
    with tempfile.NamedTemporaryFile(suffix=".npy") as file:
        np.save(file.name, signal)
        options = f"--delay 2,3 --window 100 --every {step} --threads 1"
        return bool(run_file(Path(file.name), options).events)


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


def detect(series: dict[str, Array], options: str) -> tuple[set[str], set[str]]:
    """The series with any event and with a topological one, each run on its own."""
    kinds = {}
    with tempfile.TemporaryDirectory() as folder:
        for name, beats in series.items():
            np.save(f"{folder}/beats.npy", beats)
            events = run_file(Path(folder, "beats.npy"), options).events
            kinds[name] = {event.kind for event in events}
    return {name for name in kinds if kinds[name]}, {
        name for name in kinds if "topological" in kinds[name]
    }


def heart(data: Path) -> None:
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
        windows = f"--delay 2,1 --window {WINDOW}"
        loops, _ = detect(series, windows)
        eventful, topological = detect(series, f"{windows} --dim 0")
        flagged = {
            "topotip": loops,
            "topotip `--dim 0`": eventful,
            "its topological events alone": topological,
        }
        taus = {name: trends(values) for name, values in series.items()}
        false_alarms = len(eventful - onsets.keys())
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
    if data.is_dir():
        heart(data / "heart")
    return bool(np.mean(list(rates.values())) <= 0.05)
