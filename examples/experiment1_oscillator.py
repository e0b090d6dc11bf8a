"""The paper's Experiment 1: the oscillator's ring collapses at h = 0. Usage: SCRIPT FOLDER"""

import sys
from functools import partial
from pathlib import Path

import numpy as np
from claims import Claims, Curves, Verdict, between, examine, step_time, topotip


def topo_peaks(curves: Curves) -> Verdict:
    peak = curves["time"][curves["topo"].argmax()]
    return -0.25 <= peak <= 0, f"at {peak:.2f}"


def topo_is_flat(curves: Curves) -> Verdict:
    after = between(curves, "topo", 0.01, 1)
    spread = np.ptp(after) / after.mean()
    return spread < 0.05, f"{spread:.1%}"


def jumps(name: str, curves: Curves) -> Verdict:
    before, after = between(curves, name, -1, -0.3), between(curves, name, 0.4, 1)
    time = step_time(curves, name)
    figures = f"{before.mean():.2g} to {after.mean():.2g}, at {time:.2f}"
    return after.min() > before.max() and -0.3 <= time <= 0.05, figures


def settling_time(curves: Curves, name: str, band: float) -> float:
    """From when a curve stays within `band` of its final level, as a share of its whole change."""
    values = curves[name]
    final = values[-10:].mean()
    outside = np.abs(values - final) > band * abs(final - values[0])
    return float(curves["time"][np.flatnonzero(outside)[-1] + 1])


def geom_settles_last(curves: Curves) -> Verdict:
    geom, topo = (settling_time(curves, name, 0.05) for name in ("geom", "topo"))
    hyper = step_time(curves, "hyper")  # too noisy ever to stay within 5%
    return geom > max(topo, hyper), f"{geom:.2f}, after {topo:.2f} and {hyper:.2f}"


def he_e_drives_he_sym(curves: Curves) -> Verdict:
    he_e, he_v = (
        between(curves, name, 0.4, 1).mean() - between(curves, name, -1, -0.3).mean()
        for name in ("he_e", "he_v")
    )
    return he_e > 5 * abs(he_v), f"{he_e:+.3f} against {he_v:+.3f}"


def he_e_is_sudden(curves: Curves) -> Verdict:
    values = curves["he_e"]
    share = (values[3:] - values[:-3]).max() / np.ptp(values)
    return share > 0.5, f"{share:.0%}"


CLAIMS: Claims = {
    "`topo` peaks between h = -0.25 and 0": topo_peaks,
    "`topo` is flat for h > 0: its range is under 5% of its mean": topo_is_flat,
    "`hyper` jumps to a new level, between h = -0.3 and 0.05": partial(jumps, "hyper"),
    "`pe` jumps likewise": partial(jumps, "pe"),
    "`he_e` jumps likewise": partial(jumps, "he_e"),
    "`geom` settles last, after `topo` settles and `hyper` jumps": geom_settles_last,
    "The rise of `he_sym` comes from `he_e`, not `he_v`": he_e_drives_he_sym,
    "The rise of `he_e` is sudden: half of its range within three frames": he_e_is_sudden,
}

if __name__ == "__main__":
    stem = Path(sys.argv[1], "oscillator")
    topotip("simulate", "rvp", "-o", stem.with_suffix(".csv"))
    examine(stem.with_suffix(".csv"), stem, "h", CLAIMS)
