"""Measures the findings' error rates on seeds that played no part in tuning, as Markdown tables."""

import argparse
import sys
from pathlib import Path

import brains
import detection
import dimensions
import ordering
import reconstruction
import resampling
import signals
from command import Results, print_table, run_file

PARTS = ["detection", "resampling", "reconstruction", "dimensions", "signals", "brains"]


def describe(name: str, results: Results) -> list[list[str]]:
    alarms = f"{results.curves['alarm'].mean():.0%}"
    events = sorted(results.events, key=lambda event: event.time)
    rows = [
        [e.kind, f"{e.earliest:.3g} to {e.latest:.3g}", f"{e.p_value:.1g}"] for e in events
    ] or [["none", "", ""]]
    return [
        [name, alarms, *row] if number == 0 else ["", "", *row] for number, row in enumerate(rows)
    ]


def real_data(data: Path) -> tuple[bool, Results | None]:
    """Whether the swarm's event is where it should be, and the swarm's results."""
    if not data.is_dir():
        print(f"\nReal data: skipped, since {data} is absent.")
        return True, None
    swarm = run_file(data / "swarm/dorsogna_xy.csv", "--time t --columns x,y")
    rows = describe("swarm", swarm)
    for columns in ("x,y", "vx,vy", "x,y,vx,vy"):
        rows += describe(
            f"fish, `{columns}`",
            run_file(data / "fish/sunbleak.csv", f"--columns {columns} --drop-missing"),
        )
    print_table("Real data", ["series", "frames with an alarm", "event", "interval", "p"], rows)
    event = swarm.strongest("topological")
    return event is not None and event.earliest <= 33 and event.latest >= 13, swarm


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
    if "detection" in parts:
        simulated_met, oscillators = detection.validate(options.seeds)
        real_met, swarm = real_data(options.data)
        ordering.validate(oscillators, swarm, few_seeds)
        met = simulated_met and real_met
    if "resampling" in parts:
        met &= resampling.validate_few_frames(options.seeds)
        resampling.validate_bands(options.seeds)
    if "reconstruction" in parts:
        reconstruction.validate(few_seeds)
    if "dimensions" in parts:
        met &= dimensions.validate(options.seeds, few_seeds)
    if "signals" in parts:
        met &= signals.validate(options.seeds, options.data)
    if "brains" in parts:
        met &= brains.validate(7, options.data)
    print("\nEvery target was met." if met else "\nA target was missed.")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
