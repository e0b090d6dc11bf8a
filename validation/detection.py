"""Events and early warning in long series, beside the rivals."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import rivals
import systems
from command import Event, Results, Series, over_seeds, print_table, run
from scipy.stats import binom
from systems import Particles

MEMORY = 0.98  # of strongly dependent frames


@dataclass(frozen=True)
class Case:
    name: str
    make: Callable[[int], Series]
    memory: float = 0
    of_loops: bool = True
    truth: float = 24.5
    window: tuple[float, float] = (-np.inf, np.inf)
    target: float | None = 0.9

    def event_in(self, results: Results) -> Event | None:
        """A change that is not one of loops may be of any kind, so long as no loop is blamed."""
        loops = [event for event in results.events if event.evidence == "loops"]
        wanted = loops if self.of_loops else [] if loops else results.events
        return wanted[0] if wanted and self.window[0] <= wanted[0].time <= self.window[1] else None


def with_particles(
    name: str,
    system: Callable[[Particles, int], Series],
    points: int,
    memory: float,
    *,
    of_loops: bool = True,
    target: float | None = 0.9,
) -> Case:
    frames = "dependent" if memory else "independent"
    return Case(
        f"{name}, {points} points, {frames}",
        partial(system, Particles(points, memory=memory)),
        memory,
        of_loops,
        target=target,
    )


NULLS = [
    with_particles(name, system, points, memory)
    for name, system in (("ring", systems.ring), ("blob", systems.blob))
    for points in (50, 200, 500)
    for memory in (0, MEMORY)
] + [with_particles("barely a ring", systems.faint_ring, 50, memory) for memory in (0, MEMORY)]

# Going backwards, time is -h.
CHANGES = [
    Case(
        "oscillator", partial(systems.simulated, "rvp"), truth=0, window=(-0.2, 0.05), target=0.95
    ),
    Case(
        "oscillator, backwards",
        partial(systems.simulated, "rvp --from 1 --to -1"),
        truth=0,
        window=(-0.05, 0.2),
        target=0.95,
    ),
    Case("double well", partial(systems.simulated, "double-well"), of_loops=False, truth=0),
    *(with_particles("ring fills in", systems.filling_ring, 200, memory) for memory in (0, MEMORY)),
    *(with_particles("loop splits", systems.splitting_ring, 200, memory) for memory in (0, MEMORY)),
    with_particles("loop splits", systems.splitting_ring, 60, 0, target=None),
    with_particles("blob swells by 5%", systems.swelling_blob, 200, 0, of_loops=False, target=None),
]


@dataclass
class Trial:
    results: Results
    rivals: list[rivals.Verdict]


def try_case(case: Case, seed: int) -> Trial:
    series = case.make(seed)
    results = run(series)
    return Trial(results, rivals.try_rivals(series, results))


Trials = dict[Case, list[Trial]]


def thresholds(
    trials: Trials, memory: float, score: Callable[[rivals.Verdict], float]
) -> list[float]:
    """Per rival, what 5% of the unchanging series with this memory exceed."""
    scores = [
        list(map(score, t.rivals)) for case in NULLS if case.memory == memory for t in trials[case]
    ]
    return list(np.quantile(scores, 0.95, axis=0))


def step_score(verdict: rivals.Verdict) -> float:
    return verdict.statistic


def warning_score(verdict: rivals.Verdict) -> float:
    return float(verdict.surprises.max())


def share(flags: list[bool]) -> str:
    return f"{np.mean(flags):.0%}"


def null_rows(trials: Trials) -> Iterator[list[str]]:
    limits = thresholds(trials, 0, step_score)
    for case in NULLS:
        alarms = np.array([t.results.curves["alarm"] for t in trials[case]])
        theirs = [
            share([t.rivals[k].statistic > limit for t in trials[case]])
            for k, limit in enumerate(limits)
        ]
        yield [
            case.name,
            share([bool(t.results.events) for t in trials[case]]),
            f"{alarms.mean():.2%}",
            *theirs,
        ]


def summarise(case: Case, trials: list[Trial], times: list[float], signed: bool) -> str:
    """How often there was a time, and its median distance in frames from the truth."""
    leads = (case.truth - np.array(times)) / np.diff(trials[0].results.curves["time"])[0]
    figure = (
        ""
        if not times
        else f", {np.median(leads):+.1f}"
        if signed
        else f", {np.median(np.abs(leads)):.1f}"
    )
    return f"{len(times) / len(trials):.0%}{figure}"


def power_rows(trials: Trials) -> Iterator[list[str]]:
    for case in CHANGES:
        events = [case.event_in(t.results) for t in trials[case]]
        columns = [[event.time for event in events if event]]
        for k, limit in enumerate(thresholds(trials, case.memory, step_score)):
            columns.append(
                [t.rivals[k].time for t in trials[case] if t.rivals[k].statistic > limit]
            )
        target = f"{case.target:.0%}" if case.target else ""
        yield [
            case.name,
            target,
            *(summarise(case, trials[case], times, False) for times in columns),
        ]


def warning_rows(trials: Trials) -> Iterator[list[str]]:
    for case in CHANGES:
        alarms = [[t.results.curves["time"][t.results.curves["alarm"] == 1] for t in trials[case]]]
        for k, limit in enumerate(thresholds(trials, case.memory, warning_score)):
            alarms.append([t.rivals[k].times[t.rivals[k].surprises > limit] for t in trials[case]])
        firsts = [[times[0] for times in column if len(times)] for column in alarms]
        yield [case.name, *(summarise(case, trials[case], times, True) for times in firsts)]


def validate(seeds: int) -> tuple[bool, list[Results]]:
    """Whether every target was met, and the oscillator's results."""
    trials = {case: over_seeds(partial(try_case, case), seeds) for case in NULLS + CHANGES}
    print_table(
        "False alarms, with the rivals' thresholds set on independent frames",
        ["unchanging series", "any event", "frames with an alarm", *rivals.NAMES],
        null_rows(trials),
    )
    print_table(
        "Power, and median dating error in frames",
        ["case", "target", "topotip", *rivals.NAMES],
        power_rows(trials),
    )
    print_table(
        "Share with an alarm, and its median lead in frames",
        ["case", "topotip", *rivals.NAMES],
        warning_rows(trials),
    )
    allowed = binom.ppf(0.99, seeds, 0.05)
    quiet = all(sum(bool(t.results.events) for t in trials[case]) <= allowed for case in NULLS)
    found = all(
        np.mean([bool(case.event_in(t.results)) for t in trials[case]]) >= (case.target or 0)
        for case in CHANGES
    )
    return quiet and found, [trial.results for trial in trials[CHANGES[0]]]
