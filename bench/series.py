"""Whole runs beside the baseline."""

from functools import partial
from pathlib import Path

import baseline
import numpy as np
import topotip
from baseline import Network
from measure import DATA, check, command, report, timed


def network_at(result: topotip.Result, time: float, group: str | None) -> Network:
    points, bars = result.frame(time, group), result.diagram(time, group=group)
    members = result.cycles[result.cycles["time"] == time]
    if group is not None:
        members = members[members["group"] == group]
        rows = result.points.query("group == @group and time == @time")["point"]
        members = members.assign(point=np.searchsorted(rows, members["point"]))
    incidence = np.zeros((len(points), len(bars)))
    incidence[members["point"], members["cycle"]] = members["weight"]
    return Network(points, bars, incidence)


def solve_as_published(reference: Network, target: Network, scale: float) -> float:
    baseline.run_ripser(Path("frame.txt"))
    return baseline.solve(reference, target, scale)


def beside_baseline(name: str, arguments: list[object], every: int, target: float) -> float:
    """The baseline solves one frame in `every`, and its time is scaled up to all."""
    ours, megabytes, _ = command(*arguments, "-o", name, "--force", patience=6)
    result = topotip.load(name)
    scales = {
        group.get("name"): group["scale"] for group in result.record.get("groups", [result.record])
    }
    sample = result.curves.iloc[every // 2 :: every]
    seconds, objectives = 0.0, []
    for row in sample.to_dict("records"):
        group = row.get("group")
        reference, frame = (
            network_at(result, time, group) for time in (result.curves["time"][0], row["time"])
        )
        np.savetxt("frame.txt", frame.points)
        spent, objective = timed(partial(solve_as_published, reference, frame, scales[group]), 1e-9)
        seconds += spent
        objectives.append(objective)
    frames = len(result.curves)
    report(
        f"{name}, {frames} frames",
        ours,
        f"baseline (from {len(sample)} frames)",
        seconds * frames / len(sample),
        target,
    )
    excess = sample["objective"].mean() / np.mean(objectives) - 1
    converged = result.curves["converged"].sum()
    check(
        f"  mean objective {excess:+.3%} of the baseline's; "
        f"{converged} converged; {megabytes:.0f} MB",
        excess <= 1e-5 and converged == frames and megabytes < 1000,
    )
    return ours


def run() -> None:
    command("simulate", "rvp", "-o", "rvp.csv", "--force")
    beside_baseline("oscillator", ["run", "rvp.csv"], 1, 200)
    swarm: list[object] = ["run", DATA / "swarm/dorsogna_xy.csv", "--time", "t", "--columns", "x,y"]
    if DATA.is_dir():
        ours = beside_baseline("swarm", swarm, 10, 150)
        alone, _, _ = command(*swarm, "-o", "alone", "--force", "--threads", 1, patience=9)
        report("swarm on every core", ours, "one thread", alone, 1.8)
    command("simulate", "dorsogna", "-o", "4d.csv", "--force", patience=1e-9)
    beside_baseline("4-D swarm", ["run", "4d.csv"], 10, 100)
    scans, atlas = topotip.simulate_stroke("phantom")
    beside_baseline("phantom", ["fmri", *scans, "--atlas", atlas], 60, 10)
