"""The paper's claim that `he_sym` moves before `pe` and `topo`."""

import numpy as np
import systems
from command import Results, Table, over_seeds, print_table, run

NAMES = ["he_sym", "pe", "topo"]


def half_way(curves: Table, name: str) -> float:
    """The middle, in frames, of the ramp between two levels that fits the curve best."""
    values = curves[name][1:]  # the first frame is compared with itself
    frames = np.arange(len(values))
    starts, ends = np.triu_indices(len(values), 1)
    ramps = np.clip((frames - starts[:, None]) / (ends - starts)[:, None], 0, 1)
    ramps -= ramps.mean(axis=1, keepdims=True)
    best = np.argmax((ramps @ values) ** 2 / (ramps**2).sum(axis=1))
    return float(starts[best] + ends[best]) / 2


def order_row(name: str, runs: list[Results]) -> list[str]:
    he_sym, pe, topo = np.array([[half_way(run.curves, n) for run in runs] for n in NAMES])
    leads = [
        f"{(he_sym < other).mean():.0%}, {np.median(other - he_sym):+.1f}" for other in (pe, topo)
    ]
    return [name, str(len(runs)), *leads, f"{((he_sym < pe) & (he_sym < topo)).mean():.0%}"]


def run_swarm(seed: int) -> Results:
    return run(systems.simulated("dorsogna", seed))


def validate(oscillators: list[Results], real_swarm: Results | None, swarm_seeds: int) -> None:
    groups = {
        "oscillator": oscillators,
        "simulated swarm, 4-D": over_seeds(run_swarm, swarm_seeds),
        "the paper's swarm, positions": [real_swarm] if real_swarm else [],
    }
    header = ["system", "runs", "before `pe`", "before `topo`", "before both"]
    rows = [order_row(name, runs) for name, runs in groups.items() if runs]
    print_table("How often `he_sym` is half-way first, and its median lead in frames", header, rows)
