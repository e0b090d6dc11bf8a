"""Time and memory against the number of points and of frames. These are the slow ones."""

import json
from pathlib import Path

import baseline
import numpy as np
from measure import check, command, report, ring, saved, timed, uniform


def run() -> None:
    np.savetxt("ring.txt", ring(1000))
    ripser, _ = timed(lambda: baseline.run_ripser(Path("ring.txt")))
    seconds, megabytes, _ = command(
        "compare", saved("a", ring(10_000)), saved("b", ring(10_000, 0.04, 1.2, seed=1))
    )
    report("two rings of 10,000", seconds, "twice Ripser's ring of 1,000", 2 * ripser, 1)
    check(f"  {megabytes:.0f} MB", megabytes < 2000)
    for count in (1000, 10_000, 100_000):
        seconds, megabytes, _ = command("homology", saved("a", uniform(count)))
        print(f"H1, {count} uniform points: {seconds:.3g} s, {megabytes:.0f} MB", flush=True)
    for count in (1000, 10_000, 50_000):
        pair = np.array([uniform(count), uniform(count, 1.3, seed=1)])
        seconds, megabytes, answer = command("compare", saved("a", pair[0]), saved("b", pair[1]))
        check(
            f"compare, {count} uniform points: {seconds:.3g} s, {megabytes:.0f} MB",
            json.loads(answer)["converged"],
        )
        for steps in (0, 1) if count == 10_000 else ():
            seconds, megabytes, _ = command(
                "run", saved("pair", pair), "--steps", steps, "-o", "pair", "--force"
            )
            print(f"  run --steps {steps}: {seconds:.3g} s, {megabytes:.0f} MB", flush=True)
    clouds = saved("a", ring(10**6)), saved("b", ring(10**6, 0.04, 1.2, seed=1))
    seconds, megabytes, answer = command("compare", *clouds, "--landmarks", 2000)
    radius = json.loads(answer)["covering_radius"]
    print(
        f"two rings of a million by 2,000 landmarks: "
        f"{seconds:.3g} s, {megabytes:.0f} MB, radius {radius:.2g}"
    )
    for frames in (100, 1000):
        command("simulate", "rvp", "--frames", frames, "-o", "long.csv", "--force", patience=1e-9)
        seconds, megabytes, _ = command("run", "long.csv", "-o", "long", "--force")
        print(f"{frames} oscillator frames: {seconds:.3g} s, {megabytes:.0f} MB", flush=True)
