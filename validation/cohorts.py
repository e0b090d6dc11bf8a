"""Cohorts of 8 subjects an arm, through `run_many` and `cohort`: false findings and power."""

import tempfile
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
import topotip
from command import Array, over_seeds, print_table
from numpy.random import Generator

ARMS = ["control"] * 8 + ["treated"] * 8
QUESTIONS = ["tipping time", "curves", "score"]
POINTS, LAST_DAY, MEAN_DAY, DEVIATION = 50, 24, 9.0, 2.5


@dataclass
class Design:
    shift: float = 0  # of the treated arm's tipping day, in deviations
    scored: bool = False  # whether the score follows that day, with a correlation of 0.8
    never: float = 0  # the share that does not tip
    schedule: str = "daily"


NULLS = {
    "all tip, and are seen daily": Design(),
    "two in five never tip; seen on days of their own, until they drop out": Design(
        never=0.4, schedule="own"
    ),
    "one arm is seen every other day, and for less long": Design(never=0.2, schedule="by arm"),
}
EFFECTS = {
    "seen daily": Design(shift=2, scored=True),
    "seen on days of their own, until they drop out": Design(shift=2, scored=True, schedule="own"),
}


def days_seen(random: Generator, schedule: str, arm: str) -> Array:
    if schedule == "own":
        days = np.cumsum(random.uniform(0.4, 1.6, 2 * LAST_DAY))
        return days[days <= random.uniform(0.7, 1) * LAST_DAY]
    if schedule == "by arm" and arm == "treated":
        return np.arange(0.5, 0.8 * LAST_DAY, 2)
    return np.arange(LAST_DAY + 1.0)


def subject(random: Generator, days: Array, tips_on: float) -> pd.DataFrame:
    """A ring of its own size and thickness, which fills in."""
    size, thickness = np.exp(random.normal(0, 0.15)), random.uniform(0.04, 0.08)
    frames = []
    for day in days:
        angles = random.uniform(0, 2 * np.pi, POINTS)
        ring = np.column_stack([np.cos(angles), np.sin(angles)])
        points = (
            random.normal(ring, thickness) if day < tips_on else random.normal(0, 0.5, ring.shape)
        )
        frames.append(np.column_stack([np.full(POINTS, day), size * points]))
    return pd.DataFrame(np.vstack(frames), columns=["time", "x", "y"])


def outcomes(design: Design, seed: int) -> list[bool]:
    """Whether each question has a finding, and whether the interval holds the true shift."""
    random = np.random.default_rng(seed)
    own = random.normal(size=len(ARMS))
    days = MEAN_DAY + DEVIATION * (own + design.shift * (np.array(ARMS) == "treated"))
    score = 0.8 * (days - days.mean()) / days.std() * design.scored + random.normal(
        0, 0.6, len(ARMS)
    )
    days[random.random(len(ARMS)) < design.never] = np.inf
    frames = [
        subject(random, days_seen(random, design.schedule, arm), day)
        for arm, day in zip(ARMS, days, strict=True)
    ]
    manifest = pd.DataFrame({"subject": range(len(ARMS)), "arm": ARMS, "score": score})
    with tempfile.TemporaryDirectory() as folder:
        topotip.run_many(frames, folder, threads=1, progress=False)
        tests = topotip.Cohort(folder, "arm", ["score"], manifest).tests
    found = [
        bool((tests["p_value"][tests["test"] == question] <= 0.05).any()) for question in QUESTIONS
    ]
    return [*found, tests["low"][0] <= design.shift * DEVIATION <= tests["high"][0]]


def counts_in(title: str, designs: dict[str, Design], seeds: int) -> Array:
    counts = np.array(
        [
            np.sum(over_seeds(partial(outcomes, design), seeds), axis=0)
            for design in designs.values()
        ]
    )
    print_table(
        f"{title}, of {seeds} cohorts",
        ["subjects", *QUESTIONS, "the interval holds the shift"],
        ([name, *row] for name, row in zip(designs, counts, strict=True)),
    )
    return counts


def validate(seeds: int) -> bool:
    false = counts_in("Findings where there is nothing to find", NULLS, 2 * seeds)
    true = counts_in(
        "Findings where tipping is two deviations later, and the score follows it", EFFECTS, seeds
    )
    return bool(false[:, :-1].max() <= 0.08 * 2 * seeds and true[:, 0].min() >= 0.8 * seeds)
