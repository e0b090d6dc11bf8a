"""Measures the findings' error rates on seeds that played no part in tuning, as Markdown tables."""

import argparse
import sys
from pathlib import Path

import brains
import cohorts
import detection
import dimensions
import live
import ordering
import raw_signals
import real
import reconstruction
import resampling
import verdict
import where

import signals

PARTS = [
    "verdict",
    "detection",
    "where",
    "resampling",
    "reconstruction",
    "dimensions",
    "signals",
    "raw_signals",
    "brains",
    "cohorts",
    "live",
]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of real data sets")
    parser.add_argument(
        "--seeds", type=int, default=100, help="per case; a fifth where runs are slow"
    )
    parser.add_argument("--only", choices=PARTS)
    options = parser.parse_args()
    parts, few_seeds = [options.only] if options.only else PARTS, max(options.seeds // 5, 1)
    met = True
    if "verdict" in parts:
        met &= verdict.validate(options.seeds, few_seeds)
    if "detection" in parts:
        simulated_met, oscillators = detection.validate(options.seeds)
        real_met, swarm = real.validate(options.data)
        ordering.validate(oscillators, swarm, few_seeds)
        met &= simulated_met and real_met
    if "where" in parts:
        met &= where.validate(options.seeds, few_seeds)
    if "resampling" in parts:
        met &= resampling.validate_few_frames(options.seeds)
        resampling.validate_bands(options.seeds)
    if "reconstruction" in parts:
        reconstruction.validate(few_seeds)
    if "dimensions" in parts:
        met &= dimensions.validate(options.seeds, few_seeds)
    if "signals" in parts:
        met &= signals.validate(options.seeds, options.data)
    if "raw_signals" in parts:
        met &= raw_signals.validate(options.seeds, few_seeds, options.data)
    if "brains" in parts:
        met &= brains.validate(7, options.data)
    if "cohorts" in parts:
        met &= cohorts.validate(options.seeds)
    if "live" in parts:
        met &= live.validate()
    print("\nEvery target was met." if met else "\nA target was missed.")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
