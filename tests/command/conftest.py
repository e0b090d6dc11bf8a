import csv
import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parents[2]
PROGRAM = Path(os.environ.get("TOPOTIP", ROOT / "build/topotip")).resolve()
GOLDEN = ROOT / "tests/golden"


def call(*arguments, status=0, **keywords):
    done = subprocess.run(
        [PROGRAM, *map(str, arguments)],
        capture_output=True,
        text=True,
        errors="replace",
        **keywords,
    )
    assert done.returncode == status, done.stderr
    assert "Sanitizer" not in done.stderr, done.stderr
    return done


def answer(*arguments, **keywords):
    return json.loads(call(*arguments, **keywords).stdout)


def refusal(*arguments, status=1, **keywords):
    done = call(*arguments, status=status, **keywords)
    assert done.stdout == ""
    return done.stderr


def table(path):
    return np.atleast_1d(np.genfromtxt(path, delimiter=",", names=True))


def rows(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def contents(folder):
    return {
        str(path.relative_to(folder)): path.is_dir() or path.read_bytes()
        for path in Path(folder).rglob("*")
    }


def write_series(path, frames, ids=False):
    """With `ids`, a column of row numbers."""
    points = [
        (time, row, *point) for time, frame in enumerate(frames) for row, point in enumerate(frame)
    ]
    names = ["time", "id", "x", "y"]
    kept = [0, 1, 2, 3] if ids else [0, 2, 3]
    header = ",".join(names[column] for column in kept)
    np.savetxt(path, np.array(points)[:, kept], delimiter=",", header=header, comments="")
    return path


def ring(random, count, noise=0.05):
    angles = random.uniform(0, 2 * np.pi, count)
    return np.column_stack([np.cos(angles), np.sin(angles)]) + random.normal(0, noise, (count, 2))


def sphere(random, count, noise=0.03):
    directions = random.normal(size=(count, 3))
    radii = 1 + random.normal(0, noise, (count, 1))
    return radii * directions / np.linalg.norm(directions, axis=1, keepdims=True)


def distances(points):
    return np.linalg.norm(points[:, None] - points, axis=2)


def saved(name, array):
    np.save(name, array)
    return name


def record(folder):
    return json.loads(Path(folder, "run.json").read_text())


@pytest.fixture(autouse=True)
def _work_in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def series():
    random = np.random.default_rng(0)
    return write_series("series.csv", [ring(random, count) for count in (40, 37, 45)])


@pytest.fixture
def groups():
    """Three regions, with their rows mixed. The ring of the oddly named one fills in at time 6."""
    random = np.random.default_rng(0)
    lines = ["time,region,x,y"]
    for time in range(12):
        for region in ("r10", "=<b>", "r2"):
            filled = region == "=<b>" and time >= 6
            points = random.normal(size=(70, 2)) if filled else ring(random, 70)
            lines += [f"{time},{region},{x},{y}" for x, y in points]
    Path("groups.csv").write_text("\n".join(lines))
    return "groups.csv"


@pytest.fixture
def data():
    folder = Path(os.environ.get("TOPOTIP_DATA", ROOT / "../shared/data"))
    if not folder.is_dir():
        pytest.skip(f"the real data sets are not in {folder}")
    return folder
