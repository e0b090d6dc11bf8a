"""run.json records every option that shapes the results, in a form that the command takes back."""

import csv
import io
import re
import shlex
from pathlib import Path

import numpy as np
import pytest
from conftest import call, contents, distances, record, ring

# They change nothing in the results.
UNRECORDED = {"output", "force", "threads", "quiet", "help"}

# Between them, these give every other option a value that is not its default.
COMMANDS = [
    "in.csv --time day --id fish --group tank --columns y,x --drop-missing --standardize"
    " --max-points 15 --match id --steps 1 --geodesic lifted --unpaired --seed 3 --cpu plain",
    "in.csv --time day --columns x,y --weights mass --drop-missing --every 2 --box 9,0 --dim 0,1"
    " --cycles all --ties index --threshold 1.5 --reference 2 --all-pairs",
    "in.csv --time day --columns x,y --drop-missing --keyframes 3 --pace neighbours --bootstrap 2"
    " --incidence harmonic --kernel euclidean --alpha 0.3 --beta 0.7 --gamma 0.1 --fixed-axes"
    " --eps-points 0.05 --eps-cycles 0 --max-iterations 9 --field geom",
    "in.npz --array points --embed umap --landmarks 12",
    "in.npz --array matrices --distances",
    "in.npz --array signal --delay 2,3 --window 20 --in-order",
    "in.npz --array signal --signal",
    "wide.csv --min-score 0.5",
]


@pytest.fixture(autouse=True)
def _inputs(_work_in_a_scratch_folder):
    random = np.random.default_rng(0)
    frames = np.array([ring(random, 40) for _ in range(5)])
    lines = [
        f"{day},{fish},{'ab'[fish % 2]},{1 + fish % 3},{x},{y}"
        for day, frame in enumerate(frames)
        for fish, (x, y) in enumerate(frame)
    ]
    Path("in.csv").write_text("\n".join(["day,fish,tank,mass,x,y", *lines, "0,99,a,1,,0"]))
    names = [f"{part}_{field}" for part in range(40) for field in ("x", "y", "score")]
    scored = np.dstack([frames, random.random((5, 40))]).reshape(5, -1)
    np.savetxt("wide.csv", scored, delimiter=",", header=",".join(names), comments="")
    matrices = [distances(frame) for frame in frames]
    np.savez("in.npz", points=frames, matrices=matrices, signal=random.normal(size=60))


def options_in(text):
    return set(re.findall(r"--([a-z-]+)", text))


def recorded_options(folder):
    run = record(folder)
    options = run["column_options"] | run["settings"]
    return {name.replace("_", "-"): value for name, value in options.items()}


def as_arguments(name, value):
    if value is None or value is False:
        return []
    if value is True:
        return [f"--{name}"]
    line = io.StringIO()
    if isinstance(value, list):
        csv.writer(line).writerow(value)
    return [f"--{name}", line.getvalue().strip() or value]


def test_the_commands_here_use_every_option_in_the_help():
    lines = re.findall(r"^ +(?:-\w, )?--[a-z-]+", call("run", "--help").stdout, re.MULTILINE)
    assert options_in(" ".join(lines)) == options_in(" ".join(COMMANDS)) | UNRECORDED


@pytest.mark.parametrize("command", COMMANDS, ids=range(len(COMMANDS)))
def test_the_recorded_options_repeat_the_run(command):
    call("run", *shlex.split(command), "-o", "first")
    options = recorded_options("first")
    assert [name for name in options_in(command) if not as_arguments(name, options[name])] == []
    arguments = [word for option in options.items() for word in as_arguments(*option)]
    call("run", *record("first")["inputs"], *arguments, "-o", "again")
    assert contents("again") == contents("first")
