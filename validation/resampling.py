"""The tests between few frames, and the bootstrap's bands."""

from collections.abc import Callable
from functools import partial

import numpy as np
import systems
from command import Results, Series, over_seeds, print_table, run
from scipy.stats import binom
from systems import Particles

System = Callable[[Particles, int], Series]

# Name, system, particles, options, and the kind of event that is there, if any.
CASES: list[tuple[str, System, Particles, str, str]] = [
    ("ring, 2 frames", systems.ring, Particles(100, 2), "", ""),
    ("ring, 5 frames", systems.ring, Particles(100, 5), "", ""),
    ("blob, 2 frames", systems.blob, Particles(100, 2), "", ""),
    ("blob, 5 frames", systems.blob, Particles(100, 5), "", ""),
    ("barely a ring, 2 frames", systems.faint_ring, Particles(100, 2), "", ""),
    ("tracked ring, 2 frames, `--id`", systems.ring, Particles(100, 2, 0.98), "--id id", ""),
    ("tracked blob, 5 frames, `--id`", systems.blob, Particles(100, 5, 0.98), "--id id", ""),
    ("ring fills in, 2 frames", systems.filling_ring, Particles(100, 2), "", "topological"),
    ("ring fills in, 4 frames", systems.filling_ring, Particles(100, 4), "", "topological"),
    ("loop splits, 2 frames", systems.splitting_ring, Particles(100, 2), "", "topological"),
    (
        "tracked blob swells by 5%, 2 frames",
        systems.swelling_blob,
        Particles(100, 2, 0.98),
        "",
        "geometric",
    ),
    (
        "the same with `--id`",
        systems.swelling_blob,
        Particles(100, 2, 0.98),
        "--id id",
        "geometric",
    ),
]
BANDED = ["geom", "topo", "hyper", "pe", "he_sym", "longest_bar", "size"]


def try_system(system: System, particles: Particles, options: str, seed: int) -> Results:
    return run(system(particles, seed), options)


def validate_few_frames(seeds: int) -> bool:
    rows, met = [], True
    for name, system, particles, options, kind in CASES:
        results = over_seeds(partial(try_system, system, particles, options), seeds)
        count = sum(bool(r.strongest(kind) if kind else r.events) for r in results)
        met &= bool(kind) or count <= binom.ppf(0.99, seeds, 0.05)
        rows.append(
            [name, f"{kind} event" if kind else "any event (false)", f"{count / seeds:.0%}"]
        )
    print_table("Few frames, of 100 points", ["case", "counted", "share"], rows)
    return met


def validate_bands(seeds: int) -> None:
    """How often a band holds the indicator's mean over all the seeds."""
    results = over_seeds(
        partial(try_system, systems.filling_ring, Particles(100, 6), "--bootstrap 30"), seeds
    )
    rows = []
    for label, frame in (("ring", 1), ("disc", 4)):
        curves = np.array([r.curves[frame] for r in results])
        covered = [
            (curves[f"{n}_low"] <= curves[n].mean()) & (curves[n].mean() <= curves[f"{n}_high"])
            for n in BANDED
        ]
        rows.append([label, *(f"{flags.mean():.0%}" for flags in covered)])
    print_table(
        "Coverage of the bands, at 100 points and 30 replicates",
        ["frame", *(f"`{n}`" for n in BANDED)],
        rows,
    )
