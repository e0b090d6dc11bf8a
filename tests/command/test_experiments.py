"""The paper's experiments, by the scripts in examples/."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import PROGRAM, ROOT, table

# The claims that must hold on the full series, by their first words.
REQUIRED = {
    "experiment1_oscillator.py": [
        "`topo` peaks",
        "`topo` is flat",
        "`hyper` jumps",
        "`pe` jumps",
        "`he_e` jumps",
        "`geom` settles",
    ],
    "experiment2_double_well.py": ["`geom` rises", "`topo` stays", "No entropy"],
    "experiment3_swarm.py": ["`he_sym` falls:", "`pe` falls", "`topo` rises"],
}


def assert_claims_hold(script, *arguments):
    command = [sys.executable, ROOT / "examples" / script, "out", *arguments]
    output = subprocess.check_output(command, text=True, env=os.environ | {"TOPOTIP": str(PROGRAM)})
    for claim in REQUIRED[script]:
        (line,) = (line for line in output.splitlines() if line.startswith(f"| {claim}"))
        assert line.split(" | ")[1].startswith("holds"), line
    for name in ("full", "keyframes"):
        (curves,) = Path("out").glob(f"*_{name}/curves.csv")
        assert table(curves)["converged"].all()


@pytest.mark.parametrize("script", REQUIRED)
def test_simulated_systems(script):
    assert_claims_hold(script)


def test_the_papers_swarm(data):
    assert_claims_hold("experiment3_swarm.py", data / "swarm/dorsogna_xy.csv")
