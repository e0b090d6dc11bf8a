"""Reconstructed curves against the frames that were held out, beside straight lines."""

from collections.abc import Callable
from functools import partial

import numpy as np
import systems
from command import Array, Series, over_seeds, print_table, run

COMPARED = ["geom", "topo", "hyper", "longest_bar", "pe", "he_sym"]
PACED, TRACKED = "--pace neighbours", "--match id"

# Name, system, keyframes, and the options to try beside the paper's method.
CASES: list[tuple[str, Callable[[int], Series], int, list[str]]] = [
    ("oscillator, 4 of 51", partial(systems.simulated, "rvp"), 4, [PACED]),
    ("double well, 4 of 51", partial(systems.simulated, "double-well --points 200"), 4, [PACED]),
    ("tracked ring fills in, 6 of 51", systems.slowly_filling_ring, 6, [PACED, TRACKED]),
    (
        "swarm in 4-D, 11 of 51, t from 10 to 11",
        partial(systems.simulated, "dorsogna --points 150 --frames 51 --from 10 --to 11"),
        11,
        [TRACKED],
    ),
    (
        "swarm in 4-D, 6 of 51, t from 1 to 60",
        partial(systems.simulated, "dorsogna --points 150 --frames 51"),
        6,
        [PACED, TRACKED],
    ),
]


def errors(make: Callable[[int], Series], keyframes: int, variants: list[str], seed: int) -> Array:
    """RMS error over each curve's maximum: of lines, the paper's way, then each variant."""
    series = make(seed)
    truth = run(series).curves
    rebuilt = [
        run(series, f"--keyframes {keyframes} {variant} {'--id id' * (variant == TRACKED)}").curves
        for variant in ["", *variants]
    ]
    kept = rebuilt[0]["observed"] == 1
    lines = [np.interp(truth["time"], truth["time"][kept], truth[name][kept]) for name in COMPARED]
    guesses = np.array([lines, *([curves[name] for name in COMPARED] for curves in rebuilt)])
    actual = np.array([truth[name] for name in COMPARED])
    shares: Array = np.sqrt(((guesses - actual)[..., ~kept] ** 2).mean(axis=2)) / actual.max(axis=1)
    return shares


def validate(seeds: int) -> None:
    rows = []
    for name, make, keyframes, variants in CASES:
        means = np.mean(over_seeds(partial(errors, make, keyframes, variants), seeds), axis=0)
        methods = ["straight lines", "the paper's", *(f"`{variant}`" for variant in variants)]
        for number, (method, row) in enumerate(zip(methods, means, strict=True)):
            cells = [
                f"**{e:.3f}**" if e == best else f"{e:.3f}"
                for e, best in zip(row, means.min(axis=0), strict=True)
            ]
            rows.append([name if number == 0 else "", method, *cells])
    print_table(
        f"Reconstruction, over {seeds} seeds",
        ["keyframes", "method", *(f"`{n}`" for n in COMPARED)],
        rows,
    )
