"""`--signal`, with nothing else given: a Hopf ramp, steady signals, and spliced real ones."""

import json
import subprocess
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import pairwise, product
from pathlib import Path

import numpy as np
import pandas as pd
from command import Array, Event, over_seeds, print_table, run_signal
from scipy.stats import binom
from waves import HOPF_NOISES, STEADY, clearing_sample, hopf_ramp, steady_signal

CLASPY_PYTHON = Path(__file__).parents[1] / "build/venv-claspy/bin/python"
PERIODS = [8, 25, 70, 200]


def loop_in_ramp(period: int, noise: str, channels: int, seed: int) -> tuple[bool, bool, float]:
    """Whether the loop is named, whether its interval holds the moment, and the interval's share of
    the signal."""
    length = max(60 * period, 2000)
    signal = hopf_ramp(np.random.default_rng(seed), period, length, noise, channels)
    for event in run_signal(signal).events:
        if event.sentence.startswith(("A loop appeared", "A loop gradually appeared")):
            holds = event.earliest <= clearing_sample(length, noise) <= event.latest
            return True, holds, (event.latest - event.earliest) / length
    return False, False, np.nan


def validate_ramps(seeds: int) -> bool:
    rows, shares = [], []
    for noise, channels in product(HOPF_NOISES, (1, 3)):
        runs = np.array(
            [over_seeds(partial(loop_in_ramp, p, noise, channels), seeds) for p in PERIODS]
        )
        named, held, width = np.nanmean(runs, axis=(0, 1))
        by_period = ", ".join(f"{share:.0%}" for share in runs[:, :, 1].mean(axis=1))
        rows.append([noise, channels, f"{named:.0%}", f"{held:.0%}", by_period, f"{width:.0%}"])
        shares.append(held)
    print_table(
        f"A Hopf ramp, {seeds} seeds at each of the periods {PERIODS}",
        ["noise", "channels", "loop named", "and in the interval", "by period", "interval's width"],
        rows,
    )
    return bool(min(shares) >= 0.9)


def outcome_of_steady(kind: str, seed: int) -> tuple[bool, float]:
    results = run_signal(steady_signal(kind, seed))
    return bool(results.events), float(results.curves["alarm"].mean())


def validate_steady(seeds: int) -> bool:
    rates = {
        kind: np.mean(over_seeds(partial(outcome_of_steady, kind), seeds), 0) for kind in STEADY
    }
    print_table(
        "Steady signals under --signal",
        ["signal", "with an event", "frames with an alarm"],
        ([kind, f"{events:.0%}", f"{alarms:.2%}"] for kind, (events, alarms) in rates.items()),
    )
    events = [rate[0] for rate in rates.values()]
    return bool(np.mean(events) <= 0.05 and max(events) * seeds <= binom.ppf(0.95, seeds, 0.05))


def covering(truth: list[int], found: list[float], length: int) -> float:
    """The mean over samples of the best Jaccard index of the true segment with a found one."""
    segments = list(pairwise([0, *sorted(found), length]))
    total = 0.0
    for start, end in pairwise([0, *truth, length]):
        overlaps = [
            (min(end, b) - max(start, a)) / (max(end, b) - min(start, a)) for a, b in segments
        ]
        total += (end - start) * max(overlaps)
    return total / length


def events_in(signal: Array) -> list[Event]:
    return run_signal(signal).events


def clasp(signals: list[Array]) -> list[list[float]]:
    done = subprocess.run(
        [CLASPY_PYTHON, Path(__file__).with_name("clasp.py")],
        input=json.dumps([signal.tolist() for signal in signals]),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    points: list[list[float]] = json.loads(done.stdout)
    return points


def validate_spliced(folder: Path) -> bool:
    samples = pd.read_csv(folder / "signals.csv.gz")
    listed = pd.read_csv(folder / "truth.csv", dtype=str, keep_default_na=False)
    signals = [samples["value"][samples["series"] == name].to_numpy() for name in listed["series"]]
    truths = [list(map(int, points.split())) for points in listed["change_points"]]
    with ProcessPoolExecutor() as pool:
        events = list(pool.map(events_in, signals))
    found: dict[str, list[list[float]]] = {
        "topotip `--signal`": [[event.time for event in own] for own in events],
        "ClaSP": clasp(signals),
        "no change": [[] for _ in signals],
    }
    lengths = list(map(len, signals))
    means = {
        name: np.mean(list(map(covering, truths, own, lengths))) for name, own in found.items()
    }
    print_table(
        f"{len(signals)} spliced signals, with {sum(map(len, truths))} change points",
        ["method", "mean covering", "change points given"],
        ([name, f"{mean:.1%}", sum(map(len, found[name]))] for name, mean in means.items()),
    )
    held = [
        any(event.earliest <= point <= event.latest for point in truth)
        for truth, own in zip(truths, events, strict=True)
        for event in own
    ]
    print(f"\nOf our {len(held)} intervals, {sum(held)} hold a true change point.")
    return bool(means["topotip `--signal`"] >= 0.7)


def validate(seeds: int, few_seeds: int, data: Path) -> bool:
    met = validate_ramps(few_seeds)
    met &= validate_steady(seeds)
    return (validate_spliced(data / "spliced") if data.is_dir() else True) and met
