"""Events in dimensions 0 and 2, and binary against harmonic incidence."""

from collections.abc import Callable
from functools import partial

import numpy as np
import systems
from command import Array, Series, over_seeds, print_table, run
from systems import Particles

Maker = Callable[[int], Series]

# Per case: its options, and whether it has a topological change.
CASES: dict[str, tuple[Maker, str, bool]] = {
    "double well": (partial(systems.simulated, "double-well"), "--dim 0", True),
    "sphere fills in, 150 points": (partial(systems.filling_sphere, 15), "--dim 2", True),
    "unchanging blob, 200 points": (partial(systems.blob, Particles(200)), "--dim 0", False),
    "unchanging ring, 50 points": (partial(systems.ring, Particles(50)), "--dim 0,1", False),
    "slow ring, 50 points": (partial(systems.ring, Particles(50, memory=0.98)), "--dim 0,1", False),
    "unchanging sphere": (partial(systems.filling_sphere, 30), "--dim 0,1,2", False),
    "unchanging ball": (partial(systems.filling_sphere, 0), "--dim 2", False),
}

# Per case: the frames before its change and after it.
CHANGES: dict[str, tuple[Maker, slice, slice]] = {
    "oscillator": (partial(systems.simulated, "rvp"), slice(1, 18), slice(30, None)),
    "double well": (partial(systems.simulated, "double-well"), slice(1, 12), slice(30, None)),
    "ring fills in": (partial(systems.filling_ring, Particles(200)), slice(1, 25), slice(25, None)),
    "loop splits": (partial(systems.splitting_ring, Particles(200)), slice(1, 25), slice(25, None)),
}
CURVES = ["he_v", "he_e", "he_sym", "hyper"]


def find(name: str, seed: int) -> tuple[float, bool]:
    """The time of the strongest topological event, and whether there was any event."""
    make, options, _ = CASES[name]
    results = run(make(seed), options)
    event = results.strongest("topological")
    return event.time if event else np.nan, bool(results.events)


def separation(values: Array, before: slice, after: slice) -> float:
    a, b = values[before], values[after]
    return float(abs(a.mean() - b.mean()) / np.sqrt((a.var(ddof=1) + b.var(ddof=1)) / 2))


def separations(name: str, incidence: str, seed: int) -> list[float]:
    make, before, after = CHANGES[name]
    curves = run(make(seed), f"--incidence {incidence}").curves
    return [separation(curves[curve], before, after) for curve in CURVES]


def validate(seeds: int, few_seeds: int) -> bool:
    rows, met = [], True
    for name, (_, options, changes) in CASES.items():
        times, eventful = np.array(over_seeds(partial(find, name), seeds)).T
        found = np.isfinite(times)
        met &= bool(found.mean() >= 0.9 if changes else eventful.mean() <= 0.1)
        when = f"{np.median(times[found]):.3g}" if changes else ""
        rows.append([name, f"`{options}`", f"{found.mean():.0%}", f"{eventful.mean():.0%}", when])
    print_table(
        "Other dimensions",
        ["case", "options", "topological event", "any event", "median time"],
        rows,
    )
    print_table(
        "The change in each curve, in its own standard deviations (median)",
        ["case", "incidence", *(f"`{curve}`" for curve in CURVES)],
        (
            [
                name,
                incidence,
                *np.median(
                    over_seeds(partial(separations, name, incidence), few_seeds), axis=0
                ).round(1),
            ]
            for name in CHANGES
            for incidence in ("binary", "harmonic")
        ),
    )
    return met
