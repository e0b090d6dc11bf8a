"""Which points changed, along which coordinates, and which states there were."""

from functools import partial

import numpy as np
import planted
from command import Array, Results, over_seeds, print_table, run
from scipy.stats import mannwhitneyu
from steady import Shape

LEAST_AREA, MOST_AWAY = 0.9, 0.1
LEAST_FIRST, LEAST_CLUSTERED, LEAST_RETURNS = 0.95, 0.95, 0.9
AWAY = 0.1  # sizes from the change

PLANTERS = {
    "a bump on a ring": planted.bump,
    "a small dense group": planted.dense_group,
    "a new loop beside a blob": planted.new_loop,
    "a patch of a crystal melts": planted.molten_patch,
}
UNTARGETED = {"a dense group inside the blob": planted.inner_group}


def area_under_curve(scores: Array, changed: planted.Mask) -> float:
    wins = mannwhitneyu(scores[changed], scores[~changed]).statistic
    return float(wins / changed.sum() / (~changed).sum())


def planted_event(results: Results) -> int | None:
    """The number of the strongest event whose frames lie on the two sides of the change."""
    for number, event in enumerate(results.events):
        if event.time_before < planted.FIRST_NEW <= event.time_after:
            return number
    return None


def locate(planter: planted.Planter, moves: bool, seed: int) -> list[float]:
    """Whether there is an event, the areas of the score and of the field, whether it is local, and
    how many significant points there are, in all and away. Without an event, a score is chance."""
    series, frames = planted.plant(planter, moves, seed)
    results = run(series, tables=("changes", "points"))
    points, first_new = results.tables["points"], frames[planted.FIRST_NEW]
    field = area_under_curve(
        points["field"][points["time"] == planted.FIRST_NEW], first_new.changed
    )
    number = planted_event(results)
    if number is None:
        return [False, 0.5, field, False, 0, 0]
    event, changes = results.events[number], results.tables["changes"]
    rows = changes[changes["event"] == number]
    before, after = frames[int(event.time_before)], frames[int(event.time_after)]
    area = area_under_curve(rows["score"][rows["time"] == event.time_after], after.changed)
    is_away = np.concatenate([before.gaps, after.gaps]) > AWAY * planted.size_of(before.points)
    marks = rows["significant"]
    return [True, area, field, event.extent == "local", marks.sum(), marks[is_away].sum()]


def validate_points(seeds: int) -> bool:
    rows, met = [], True
    for name, planter in (PLANTERS | UNTARGETED).items():
        for moves in (False, True):
            outcomes = np.array(over_seeds(partial(locate, planter, moves), seeds))
            found, area, field, local, marked, away = outcomes.mean(axis=0)
            met &= name in UNTARGETED or (area >= LEAST_AREA and away <= MOST_AWAY * marked)
            rows.append(
                [
                    name,
                    "turned" if moves else "fixed",
                    f"{found:.0%}",
                    f"{area:.3f}",
                    f"{np.mean(outcomes[:, 1] >= LEAST_AREA):.0%}",
                    f"{field:.2f}",
                    f"{local:.0%}",
                    f"{marked:.0f}",
                    f"{away / marked:.1%}",
                ]
            )
    header = ["change", "frames", "event", "mean area", "area from 0.9", "the field's area"]
    print_table(f"Which points, {seeds} seeds", [*header, "local", "significant", "away"], rows)
    return met


def extent_of(change: planted.WholeChange, moves: bool, seed: int) -> str:
    results = run(planted.change_whole(change, moves, seed))
    number = planted_event(results)
    return results.events[number].extent if number is not None else "no event"


def validate_whole(seeds: int) -> None:
    answers = ["whole", "local", "unclear", "no event"]
    rows = []
    for name, change in planted.WHOLE_CHANGES.items():
        for moves in (False, True):
            found = over_seeds(partial(extent_of, change, moves), seeds)
            rows.append([name, "turned" if moves else "fixed", *map(found.count, answers)])
    print_table(f"Changes of the whole cloud, {seeds} seeds", ["change", "frames", *answers], rows)


def judge_split(gap: float, seed: int) -> list[float]:
    """Whether the coordinate ranks first, its share, and that of the rightly clustered points."""
    series, coordinate, groups = planted.split(gap, seed)
    results = run(series, tables=("drivers", "points"))
    points, drivers = results.tables["points"], results.tables["drivers"]
    clusters = points["cluster"][points["time"] >= planted.FIRST_NEW].reshape(groups.shape)
    right = np.maximum(np.mean(clusters == groups, axis=1), np.mean(clusters == 1 - groups, axis=1))
    number = planted_event(results)
    if number is None:
        return [False, 0, right.mean()]
    shares = drivers["share"][drivers["event"] == number]
    return [shares.argmax() == coordinate, shares[coordinate], right.mean()]


def validate_splits(seeds: int) -> bool:
    rows, met = [], True
    for gap in (8, 6, 5, 4):
        first, share, right = np.mean(over_seeds(partial(judge_split, gap), seeds), axis=0)
        met &= first >= LEAST_FIRST and (gap < 5 or right >= LEAST_CLUSTERED)
        rows.append([gap, f"{first:.0%}", f"{share:.0%}", f"{right:.1%}"])
    header = ["deviations apart", "ranks first", "its share", "points in the right cluster"]
    print_table(f"A split along one of 10 coordinates, {seeds} seeds", header, rows)
    return met


def has_states(shapes: list[Shape], wanted: list[int], seed: int) -> bool:
    """In the middle of each stretch, and with no further state."""
    states = run(planted.stretches(shapes, seed)).curves["state"]
    middles = states[planted.STRETCH // 2 :: planted.STRETCH]
    return list(middles) == wanted and np.nanmax(states) == max(wanted)


def validate_states(seeds: int) -> bool:
    rows, met = [], True
    for name, (a, b, c) in planted.STATES.items():
        returns, goes_on = (
            np.mean(over_seeds(partial(has_states, shapes, wanted), seeds))
            for shapes, wanted in (([a, b, a, c], [0, 1, 0, 2]), ([a, b, c], [0, 1, 2]))
        )
        met &= bool(returns >= LEAST_RETURNS)
        rows.append([name, f"{returns:.0%}", f"{goes_on:.0%}"])
    header = ["A, B and C", "A, B, A, C is right", "A, B, C is right"]
    print_table(f"States, {seeds} seeds", header, rows)
    return met


def validate(seeds: int, few_seeds: int) -> bool:
    met = validate_points(seeds)
    validate_whole(few_seeds)
    return all([met, validate_splits(seeds), validate_states(seeds)])
