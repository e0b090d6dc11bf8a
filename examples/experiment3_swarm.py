"""The paper's Experiment 3: a swarm forms a mill. Usage: SCRIPT FOLDER [TABLE]

Without a table the swarm is simulated, in positions and velocities.
"""

import sys
from functools import partial
from pathlib import Path

import numpy as np
from claims import Array, Claims, Curves, Verdict, between, examine, step_time, topotip


def early_and_late(curves: Curves, name: str) -> tuple[Array, Array]:
    """Without the first frame, which is compared with itself."""
    return between(curves, name, 1.5, 13), between(curves, name, 45, 61)


def moves(name: str, direction: int, curves: Curves) -> Verdict:
    early, late = early_and_late(curves, name)
    error = np.sqrt(early.var(ddof=1) / len(early) + late.var(ddof=1) / len(late))
    change = late.mean() - early.mean()
    return direction * change > 2 * error, f"{early.mean():.3g} to {late.mean():.3g}"


def falls_far(curves: Curves) -> Verdict:
    early, late = early_and_late(curves, "he_sym")
    return early.mean() - late.mean() > 0.25, f"by {early.mean() - late.mean():.2f}"


def he_sym_leads(curves: Curves) -> Verdict:
    he_sym, pe, topo = (step_time(curves, name) for name in ("he_sym", "pe", "topo"))
    return he_sym < min(pe, topo), f"t = {he_sym:.0f}, {pe:.0f} and {topo:.0f}"


CLAIMS: Claims = {
    "`he_sym` falls: from t < 13 to t > 45, by two standard errors": partial(moves, "he_sym", -1),
    "`pe` falls likewise": partial(moves, "pe", -1),
    "`topo` rises likewise": partial(moves, "topo", +1),
    "`he_sym` falls by about 0.3": falls_far,
    "`he_sym` steps before `pe` and `topo`": he_sym_leads,
}

if __name__ == "__main__":
    if len(sys.argv) > 2:
        examine(Path(sys.argv[2]), Path(sys.argv[1], "given_swarm"), "t", CLAIMS)
    else:
        stem = Path(sys.argv[1], "swarm")
        topotip("simulate", "dorsogna", "-o", stem.with_suffix(".csv"))
        examine(stem.with_suffix(".csv"), stem, "t", CLAIMS)
