"""A treatment delays tipping in a cohort

In each of 16 subjects a ring fills in, about six days later in the treated arm than in the
control arm. `run_many` runs every subject, and `cohort` then compares the arms and relates the
tipping times to a score.

The unit of each test is the subject, and never the frame or the point.
"""

from pathlib import Path

import numpy as np
import pandas as pd
import topotip

random = np.random.default_rng(0)


def write_subject(path: Path, tipping_day: int) -> None:
    day = np.repeat(np.arange(30), 100)
    angle = random.uniform(0, 2 * np.pi, len(day))
    on_ring, in_disc = random.normal(1, 0.05, len(day)), np.sqrt(random.random(len(day)))
    radius = np.where(day < tipping_day, on_ring, in_disc)
    table = pd.DataFrame({"day": day, "x": radius * np.cos(angle), "y": radius * np.sin(angle)})
    table.to_csv(path, index=False)


manifest = []
for number, arm in enumerate(["control", "treated"] * 8):
    path = Path(f"subject_{number}.csv").absolute()
    tipping_day = round(random.normal(18 if arm == "treated" else 12, 2.5))
    write_subject(path, tipping_day)
    recovery = tipping_day + random.normal(0, 2)
    manifest.append({"subject": path.stem, "path": path, "arm": arm, "recovery": recovery})

topotip.run_many(pd.DataFrame(manifest), "results", time="day")
study = topotip.cohort("results", by="arm", scores=["recovery"])
print(study)
study.plot().savefig("trial.png")
