"""The paper's Experiment 2: two clusters merge, and no loop is involved. Usage: SCRIPT FOLDER"""

import sys
from functools import partial
from pathlib import Path

import numpy as np
from claims import Claims, Curves, Verdict, between, examine, topotip


def geom_rises(curves: Curves) -> Verdict:
    geom = curves["geom"]
    setback = (np.maximum.accumulate(geom) - geom).max() / np.ptp(geom)
    figures = f"{geom[0]:.3f} to {geom[-1]:.3f}, with setbacks up to {setback:.0%}"
    return geom[-1] > 10 * geom[0] and setback < 0.2, figures


def stays_small(name: str, curves: Curves) -> Verdict:
    share = curves[name].max() / curves["geom"].max()
    return share < 0.01, f"{share:.1%}"


def entropies_stay(curves: Curves) -> Verdict:
    shift = max(
        abs(between(curves, name, 0.3, 1).mean() / between(curves, name, -1, -0.3).mean() - 1)
        for name in ("pe", "he_v", "he_e", "he_sym")
    )
    return shift < 0.05, f"at most {shift:.1%}"


CLAIMS: Claims = {
    "`geom` rises steadily": geom_rises,
    "`topo` stays under 1% of `geom`'s peak": partial(stays_small, "topo"),
    "`hyper` stays under 1% of `geom`'s peak": partial(stays_small, "hyper"),
    "No entropy shifts by 5% from before the merger to after": entropies_stay,
}

if __name__ == "__main__":
    stem = Path(sys.argv[1], "double_well")
    topotip("simulate", "double-well", "-o", stem.with_suffix(".csv"))
    examine(stem.with_suffix(".csv"), stem, "-h", CLAIMS)
