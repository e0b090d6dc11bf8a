"""The verdict on series that sway, step and drift as real ones do, beside stronger rivals."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import changing
import learners
import molecules
import numpy as np
import steady
from changing import FIRST_NEW
from command import Array, Event, Results, Series, over_seeds, print_table, run
from steady import FRAMES, Sway, blob, ring

Maker = Callable[[int], Series]

ALARM_RATE = 0.001
SHAPES = {"ring": ring, "blob": blob}
TENFOLD = [30] * FIRST_NEW + [300] * (FRAMES - FIRST_NEW)
DWINDLING = [round(count) for count in np.linspace(200, 1, FRAMES)]
GAPS = [1 if frame % 10 in (3, 4) else 200 for frame in range(FRAMES)]

# Series whose frames are independent samples of one distribution.
INDEPENDENT: dict[str, Maker] = {
    "blob": partial(steady.count_changes, blob, [200] * FRAMES),
    "ring": partial(steady.count_changes, ring, [200] * FRAMES),
    "blob on whole pixels": partial(steady.whole_pixels, blob, 5),
    "ring on whole pixels": partial(steady.whole_pixels, ring, 10),
    "blob with outliers in every frame": partial(steady.wild_outliers, blob, 1),
    "ring with outliers in some frames": partial(steady.wild_outliers, ring, 0.15),
    "jittering crystal": partial(steady.jittered_crystal, [0.05] * FRAMES),
}
STEADY: dict[str, Maker] = {
    **INDEPENDENT,
    **{
        f"{name}'s {what} sways by {deviation:.0%}, correlation {correlation}": partial(
            system, shape, Sway(deviation, correlation)
        )
        for what, system in (("size", steady.size_sways), ("shape", steady.shape_sways))
        for name, shape in SHAPES.items()
        for deviation, correlation in ((0.05, 0.9), (0.1, 0.7), (0.2, 0.9))
    },
    "ring's size sways smoothly": partial(steady.size_sways, ring, Sway(0.15, 0.9, smooth=True)),
    "ring's size sways for 200 frames": partial(steady.size_sways, ring, Sway(0.1, 0.9, 200)),
    "ring breathes periodically": steady.breathing_ring,
    "ring's thickness sways": partial(steady.thickness_sways, Sway(0.2, 0.9)),
    "each frame has its own gain": partial(steady.size_sways, blob, Sway(0.2, 0)),
    "shares of two groups sway, 4 deviations apart": partial(steady.shares_sway, 4, Sway(0.1, 0.9)),
    "the same, 6 apart and by more": partial(steady.shares_sway, 6, Sway(0.15, 0.9)),
    "`--fixed-axes`: nothing sways": partial(steady.pose_sways, Sway(0, 0), Sway(0, 0)),
    "`--fixed-axes`: place and angle sway": partial(
        steady.pose_sways, Sway(0.2, 0.9), Sway(0.2, 0.9)
    ),
    "blob's count rises tenfold": partial(steady.count_changes, blob, TENFOLD),
    "ring's count falls tenfold": partial(steady.count_changes, ring, TENFOLD[::-1]),
    "ring's count dwindles to 1": partial(steady.count_changes, ring, DWINDLING),
    "blob's count is 1 now and then": partial(steady.count_changes, blob, GAPS),
    "nine in ten slow points are lost": steady.slow_points_are_lost,
    "Lennard-Jones crystal": molecules.crystal,
    "Lennard-Jones liquid": molecules.liquid,
    "Hopf oscillators, just below the onset": partial(steady.hopf_ensemble, -0.05),
    "Hopf oscillators, just above": partial(steady.hopf_ensemble, 0.05),
    "one Hopf oscillator's signal, just below": partial(steady.hopf_signal, -0.03),
    "one Hopf oscillator's signal, just above": partial(steady.hopf_signal, 0.05),
}
PAST_THE_LIMITS: dict[str, Maker] = {
    "blob's size sways by 35%": partial(steady.size_sways, blob, Sway(0.35, 0.9)),
    "by 10%, correlation 0.98": partial(steady.size_sways, blob, Sway(0.1, 0.98)),
    "by 10% in only 20 frames": partial(steady.size_sways, blob, Sway(0.1, 0.7, 20)),
    "by 10% in only 8 frames": partial(steady.size_sways, blob, Sway(0.1, 0.7, 8)),
}


@dataclass(frozen=True)
class Step:
    make: Maker
    topological: bool = False
    truths: tuple[float, ...] = (FIRST_NEW - 0.5,)

    def event_at(self, results: Results, truth: float) -> Event | None:
        """A step of the right kind within two frames."""
        wanted = (
            event
            for event in results.events
            if event.course == "step" and (event.kind == "topological" or not self.topological)
        )
        return next((event for event in wanted if abs(event.time - truth) <= 2), None)


def fills_in(noise: float, count: int, wrap: Callable[..., Array] | None = None) -> Step:
    shapes = [partial(shape, noise) for shape in (changing.noisy_ring, changing.disc)]
    before, after = (partial(wrap, shape) if wrap else shape for shape in shapes)
    return Step(partial(changing.step, before, after, count), topological=True)


def splits(axes: int) -> Step:
    before, after = (partial(changing.groups, gap, axes) for gap in (0, 4))
    return Step(partial(changing.step, before, after, 200), topological=True)


EPISODE = (changing.EPISODE.start - 0.5, changing.EPISODE.stop - 0.5)
JITTERS = [0.04] * FIRST_NEW + [0.08] * (FRAMES - FIRST_NEW)
STEPS = {
    "Lennard-Jones crystal melts": Step(partial(molecules.melting, FIRST_NEW)),
    "crystal's jitter doubles": Step(partial(steady.jittered_crystal, JITTERS)),
    "blob stretches by 20%": Step(
        partial(changing.step, blob, partial(changing.stretched, 1.2), 200)
    ),
    "tight group of 8% at a blob's edge": Step(
        partial(changing.step, blob, changing.group_at_edge, 200)
    ),
    "blob swells by 20% for ten frames": Step(
        partial(changing.episode, blob, partial(changing.swollen, 1.2)), truths=EPISODE
    ),
    "ring fills in for ten frames": Step(
        partial(changing.episode, ring, partial(changing.disc, 0.05)), truths=EPISODE
    ),
    "growing ring jumps by 10%": Step(changing.step_on_a_drift),
    "blob splits, 2-D": splits(2),
    "blob splits, 10-D": splits(10),
    "ring fills in under 20% outliers": fills_in(0.05, 200, changing.with_outliers),
    "among 30 noisy coordinates": fills_in(0.05, 200, changing.with_noisy_axes),
    "with 25 points": fills_in(0.05, 25),
    "with noise of a quarter of its radius": fills_in(0.25, 200),
}

LENGTHS = [2, 4, 8, 11, 12, 16, 24, 40, 100, 400]
GROWTHS: dict[str, Callable[[int, int], Series]] = {
    "doubles, straight": partial(changing.growth, changing.straight, 2),
    "doubles, levelling off": partial(changing.growth, changing.levelling_off, 2),
    "100-fold, straight": partial(changing.growth, changing.straight, 100),
    "100-fold, levelling off": partial(changing.growth, changing.levelling_off, 100),
    "diffuses freely": changing.diffusion,
}


@dataclass
class Trial:
    results: Results
    splits: list[learners.Split]


def try_series(make: Maker, seed: int) -> Trial:
    """The rivals are spared series of another length or with a changing count. Their gains
    grow with both, which would raise their thresholds."""
    series = make(seed)
    results = run(series)
    is_fair = len(series.clouds) == FRAMES and len({len(cloud) for cloud in series.clouds}) == 1
    return Trial(results, learners.try_learners(series, results) if is_fair else [])


def gains_of(trials: list[Trial]) -> Array:
    return np.array([[split.gain for split in trial.splits] for trial in trials])


def shares_over(trials: list[Trial], thresholds: list[Array]) -> list[str]:
    """Per rival, how often it passes each of its thresholds."""
    if not trials[0].splits:
        return [""] * len(learners.NAMES)
    shares = np.array([(gains_of(trials) > limits).mean(axis=0) for limits in thresholds])
    return ["; ".join(f"{share:.0%}" for share in own) for own in shares.T]


def false_events(seeds: int) -> tuple[bool, list[Array]]:
    """Whether the targets were met, and the rivals' thresholds at topotip's own rate of false
    events: over all the steady series that they tried, and over the independent ones alone."""
    trials = {name: over_seeds(partial(try_series, make), seeds) for name, make in STEADY.items()}
    rates = {name: np.mean([bool(t.results.events) for t in trials[name]]) for name in trials}
    alarms = {name: np.mean([t.results.curves["alarm"] for t in trials[name]]) for name in trials}
    shared = [name for name in trials if trials[name][0].splits]
    rate = np.mean([rates[name] for name in shared])
    thresholds = [
        np.quantile(np.vstack([gains_of(trials[name]) for name in names]), 1 - rate, axis=0)
        for names in (shared, list(INDEPENDENT))
    ]
    rows = [
        [name, f"{rates[name]:.0%}", f"{alarms[name]:.2%}", *shares_over(own, thresholds)]
        for name, own in trials.items()
    ]
    overall = np.mean(list(rates.values()))
    rows.append(["**all**", f"{overall:.1%}", f"{np.mean(list(alarms.values())):.2%}", "", ""])
    print_table(
        f"Steady series. The rivals' thresholds give {rate:.1%} false events: "
        "over all; over the independent ones",
        ["series", "any event", "frames with an alarm", *learners.NAMES],
        rows,
    )
    met = overall <= 0.05 and max(rates.values()) <= 0.09
    return bool(met and max(alarms.values()) <= 2 * ALARM_RATE), thresholds


def rival_cells(step: Step, trials: list[Trial], thresholds: list[Array]) -> Iterator[str]:
    """A rival need only put its best cut within two frames of a step, of any kind."""
    for k in range(len(learners.NAMES)):
        splits = [trial.splits[k] for trial in trials]
        near = [min(abs(split.frame - truth) for truth in step.truths) <= 2 for split in splits]
        found = [np.mean(near & (gains_of(trials)[:, k] > limits[k])) for limits in thresholds]
        yield "; ".join(f"{share:.0%}" for share in found)


def steps(seeds: int, thresholds: list[Array]) -> bool:
    rows, met = [], True
    for name, step in STEPS.items():
        trials = over_seeds(partial(try_series, step.make), seeds)
        events = [[step.event_at(t.results, truth) for truth in step.truths] for t in trials]
        dated = [
            (event, truth)
            for own in events
            for event, truth in zip(own, step.truths, strict=True)
            if event
        ]
        shares = [
            np.mean([all(own) for own in events]),
            np.mean([event.earliest < truth < event.latest for event, truth in dated]),
            np.mean([event.latest - event.earliest <= 3 for event, _ in dated]),
        ]
        met &= bool(shares[0] >= 0.9 and shares[1] >= 0.9 and shares[2] > 0.5)
        kind = "topological" if step.topological else "any"
        cells = [f"{share:.0%}" for share in shares]
        rows.append([name, kind, *cells, *rival_cells(step, trials, thresholds)])
    header = ["step", "kind", "found", "interval holds it", "at most 3 frames wide"]
    print_table("Steps in 40 frames", [*header, *learners.NAMES], rows)
    return met


def growth_events(make: Callable[[int, int], Series], frames: int, seed: int) -> tuple[bool, bool]:
    """Whether it was said to have grown, and whether that was the only event."""
    events = run(make(frames, seed)).events
    grew = any("grew" in event.sentence for event in events)
    return grew, grew and len(events) == 1


def growths(seeds: int) -> bool:
    shares = {
        name: [
            np.mean(over_seeds(partial(growth_events, make, frames), seeds), axis=0)
            for frames in LENGTHS
        ]
        for name, make in GROWTHS.items()
    }
    print_table(
        "Growth of 100 points, by the number of frames: found (as the only event)",
        ["a blob", *map(str, LENGTHS)],
        (
            [name, *(f"{found:.0%} ({alone:.0%})" for found, alone in row)]
            for name, row in shares.items()
        ),
    )
    return all(found >= 0.9 for row in shares.values() for found, _ in row)


def ring_is_lost_and_returns(people: int, seed: int) -> bool:
    events = sorted(run(changing.crossing_crowd(people, seed)).events, key=lambda event: event.time)
    return [event.after > event.before for event in events if event.evidence == "loops"] == [
        False,
        True,
    ]


def melting_error(seed: int) -> float:
    """Of the leading event, in frames, if that is a loss of order."""
    series, truth = molecules.slow_heating(seed)
    events = run(series).events
    led = events and events[0].course == "step" and "order was lost" in events[0].sentence
    return abs(events[0].time - truth) if led else np.inf


def wild_signal_is_dated(seed: int) -> bool:
    events = run(changing.signal_turns_wild(seed)).events
    return any(e.course == "step" and abs(e.time - FIRST_NEW + 0.5) <= 2 for e in events[:1])


def reversals_are_dated(seed: int) -> bool:
    events = sorted(run(changing.reversing_blob(seed)).events, key=lambda event: event.time)
    return len(events) == len(changing.SWITCHES) and all(
        event.earliest < switch < event.latest
        for event, switch in zip(events, changing.SWITCHES, strict=True)
    )


def smooth_series(seeds: int) -> bool:
    crowds = {
        people: np.mean(over_seeds(partial(ring_is_lost_and_returns, people), seeds))
        for people in (16, 32, 64)
    }
    melted = np.mean(np.array(over_seeds(melting_error, seeds)) <= 2)
    rows = [
        [f"a ring of {people} people crosses over", "its loss and its return", f"{share:.0%}"]
        for people, share in crowds.items()
    ]
    wild = np.mean(over_seeds(wild_signal_is_dated, seeds))
    rows.append(["a noisy signal turns wild", "a step first, within two frames", f"{wild:.0%}"])
    slants = np.mean(over_seeds(reversals_are_dated, seeds))
    rows.append(
        [
            "a blob's slant reverses three times, `--fixed-axes`",
            "those three events",
            f"{slants:.0%}",
        ]
    )
    rows.append(
        ["256 atoms are heated steadily", "the melting first, within two frames", f"{melted:.0%}"]
    )
    print_table(
        f"Steps amid drifts and bursts, on {seeds} seeds", ["series", "wanted", "found"], rows
    )
    return bool(melted >= 0.9)


def has_event(make: Maker, seed: int) -> bool:
    return bool(run(make(seed)).events)


def past_the_limits(seeds: int) -> None:
    print_table(
        "Steady series past the stated limits",
        ["series", "any event"],
        (
            [name, f"{np.mean(over_seeds(partial(has_event, make), seeds)):.0%}"]
            for name, make in PAST_THE_LIMITS.items()
        ),
    )


def validate(seeds: int, few_seeds: int) -> bool:
    quiet, thresholds = false_events(seeds)
    past_the_limits(seeds)
    return all([quiet, steps(seeds, thresholds), growths(seeds), smooth_series(few_seeds)])
