"""What 0.1's manual showed still runs, and the folders that 0.1 wrote still open."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import topotip
from conftest import PROGRAM, ROOT, call, contents, ring, rows

OLD_PROGRAM = Path(os.environ["TOPOTIP_RELEASED"])
OLD_ROOT = OLD_PROGRAM.parents[1]


def run(*command, **keywords):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **keywords)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_its_python_blocks_pass_its_own_test_of_them():
    tests = OLD_ROOT / "tests/command/package/test_docs.py"
    assert "passed" in run(sys.executable, "-m", "pytest", "-p", "no:cacheprovider", tests)


def test_its_commands_run():
    random = np.random.default_rng(0)
    swarm = topotip.simulate("dorsogna", points=100, frames=20).rename(columns={"time": "t"})
    swarm.to_csv("swarm.csv", index=False)
    beat = np.arange(600)
    intervals = 1 + 0.2 * (beat > 300) * (-1) ** beat + random.normal(0, 0.02, len(beat))
    pd.DataFrame({"beat": beat, "interval": intervals}).to_csv("beats.csv", index=False)
    manual = "".join(
        page.read_text() for page in [OLD_ROOT / "README.md", *OLD_ROOT.glob("docs/*.md")]
    )
    lines = "".join(re.findall(r"```sh\n(.*?)```", manual, re.DOTALL)).splitlines()
    commands = [line for line in lines if line.startswith("topotip ")]
    assert len(commands) == 4
    run("bash", "-ec", "\n".join([f"PATH={PROGRAM.parent}:$PATH", *commands]))
    assert len(topotip.load("swarm").curves) == 20
    assert "topological" in set(topotip.load("beats").events["kind"])
    assert topotip.load("recovery").regions["events"].iloc[0] == 1


@pytest.mark.parametrize(
    "script", sorted(OLD_ROOT.glob("examples/experiment*.py")), ids=lambda p: p.stem
)
def test_its_experiments_run(script):
    assert "holds" in run(sys.executable, script, "figures")


def test_its_c_example_prints_the_same_numbers():
    printed = []
    for root, build in ((OLD_ROOT, OLD_PROGRAM.parent), (ROOT, PROGRAM.parent)):
        source = OLD_ROOT / "examples/frame_by_frame.c"
        run("cc", source, f"-I{root}/include", f"-L{build}", f"-Wl,-rpath,{build}", "-ltopotip")
        printed.append(np.array(re.findall(r"-?\d+\.\d+", run("./a.out")), float))
    assert len(printed[0]) > 10
    np.testing.assert_allclose(*printed, atol=0.002)


def write_folder_as_0_1(kind):
    if kind == "fmri":
        run(OLD_PROGRAM, "simulate", "stroke", "-o", ".")
        scans = ["month3.nii.gz", "month12.nii.gz"]
        run(OLD_PROGRAM, "fmri", *scans, "--atlas", "atlas.nii.gz", "--steps", 2, "-o", "old")
        return
    random = np.random.default_rng(0)
    points = [
        (time, group, *point)
        for time in range(14)
        for group in "ab"
        for point in 3 + (ring(random, 60) if time < 7 else random.normal(0, 0.4, (60, 2)))
    ]
    pd.DataFrame(points, columns=["time", "group", "x", "y"]).to_csv("in.csv", index=False)
    run(OLD_PROGRAM, "run", "in.csv", "--columns", "x,y", *kind.split(), "-o", "old")


@pytest.mark.parametrize(
    "kind",
    [
        "",
        "--group group",
        "--box 6,6",
        "fmri",
        "--landmarks 50 --all-pairs",
        "--steps 1 --bootstrap 3",
    ],
)
def test_its_folders_open_whole(kind):
    write_folder_as_0_1(kind)
    before = contents("old")
    result = topotip.load("old")
    assert result.record["format_version"] == 1
    for path in Path("old").glob("*.csv"):
        loaded, written = (
            getattr(result, {"field": "landmarks"}.get(path.stem, path.stem)),
            rows(path),
        )
        assert written
        assert list(loaded.columns) == list(written[0])
        for name in loaded.select_dtypes("number"):
            expected = [float(row[name] or "nan") for row in written]
            np.testing.assert_array_equal(loaded[name].astype(float), expected)
    assert all(sentence in repr(result) for sentence in result.events["sentence"])
    assert result.plot().axes
    if kind == "fmri":
        assert result.field_image.get_fdata().max() > 0
    assert contents("old") == before

    shutil.copytree("old", "redrawn")
    call("report", "redrawn")
    after = contents("redrawn")
    drawn = {name for name in after if name.endswith((".html", ".svg"))}
    assert set(before) <= set(after)
    assert {name: after[name] for name in before.keys() - drawn} == {
        name: before[name] for name in before.keys() - drawn
    }
    assert after["report.html"] != before["report.html"]
    assert topotip.load("redrawn").curves.equals(result.curves)
