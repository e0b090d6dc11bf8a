"""What touches no disk, what a status comes from, and what a Result outlives."""

import gc
import os
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import topotip
from conftest import answer, contents, ring, saved
from topotip import _files
from topotip.sklearn import CloudFeatures

RANDOM = np.random.default_rng(0)
FRAMES = [ring(RANDOM, 30) for _ in range(8)]


def python(script, **environment):
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, env=os.environ | environment
    )
    assert (done.returncode, done.stderr) == (0, "")


def test_single_clouds_need_no_file():
    python(
        """
import resource, numpy as np, pandas as pd, topotip
from topotip.sklearn import CloudFeatures
small, large = np.random.default_rng(0).uniform(size=(2, 2000, 2))
small = small[:30]
def work():
    assert topotip.homology(small).bars and topotip.homology(large).bars
    assert topotip.compare(small, pd.DataFrame(small)).point_coupling.shape == (30, 30)
    assert topotip.umap(small).shape == (30, 2)
    assert topotip.entropies([[1], [1]], [1])["pe"] == 0
    assert CloudFeatures().fit_transform([small] * 3).shape == (3, 13)
    assert len(topotip.simulate("rvp", frames=2)) == 400
work()  # which imports what the libraries import late
resource.setrlimit(resource.RLIMIT_NOFILE, (3, 3))  # no file can now be opened
work()
"""
    )


def test_no_extra_is_imported_for_other_data():
    python(
        """
import sys, topotip
topotip.homology(topotip.run(topotip.simulate("rvp", frames=3, points=20)).frame(0))
assert not {"anndata", "xarray", "MDAnalysis"} & set(sys.modules)
"""
    )


@pytest.mark.parametrize(
    "options",
    [
        {"dim": [0, 1, 2]},
        {"incidence": "harmonic", "landmarks": 20},
        {"threshold": 0.9, "max_points": 40},
        {"box": 3, "cycles": "all"},
    ],
)
@pytest.mark.filterwarnings("ignore::topotip.TopotipWarning")
def test_arrays_hold_what_the_command_prints(options):
    a, b = RANDOM.uniform(0, 3, (2, 60, 3))
    b[4, 1] = np.nan
    words = ["--drop-missing"]
    for name, value in options.items():
        words += ["--" + name.replace("_", "-"), ",".join(map(str, np.atleast_1d(value)))]
    printed = answer("homology", saved("b.npy", b), *words)
    found = topotip.homology(b, drop_missing=True, **options)
    assert found.entropies == printed["entropies"]
    assert len(found.bars) > 0
    for bar, expected in zip(found.bars, printed["bars"], strict=True):
        assert (bar.dim, bar.birth, bar.prominence) == tuple(
            expected[k] for k in ("dim", "birth", "prominence")
        )
        assert (bar.death, bar.box) == (expected["death"] or np.inf, expected.get("box", False))
        assert (bar.points.tolist(), bar.simplices.tolist()) == (
            expected["points"],
            expected["simplices"],
        )
        np.testing.assert_equal(
            np.array(bar.weights, float), np.array(expected.get("weights"), float)
        )
    printed = answer("compare", saved("a.npy", a), "b.npy", *words, "-o", "out")
    pair = topotip.compare(a, b, drop_missing=True, **options)
    for name in printed.keys() - {"program", "field"}:
        np.testing.assert_equal(np.array(getattr(pair, name)).tolist(), printed[name])
    np.testing.assert_equal(pair.field, np.array(printed["field"], float))
    assert np.array_equal(pair.point_coupling, np.load("out/points.npy"))
    assert np.array_equal(pair.cycle_coupling, np.load("out/cycles.npy"))


def test_a_status_comes_from_the_cause_and_not_from_the_message():
    with pytest.raises(topotip.TooLargeError, match=r"landmarks= or max_points=$"):
        topotip.homology(np.zeros((2_100_000, 2)))
    with pytest.raises(topotip.TooLargeError, match=r"landmarks= or max_points=$"):
        topotip.run(np.zeros((600_000, 2)), np.zeros(600_000))
    for name in ("out of memory.csv", "absent.csv"):
        with pytest.raises(topotip.InputError, match="No such file"):
            topotip.run(name)


def test_features_are_the_curves_of_a_run():
    model = CloudFeatures(indicators=["order", "loops", "total"], options={"standardize": True})
    expected = topotip.run(FRAMES, standardize=True).curves[["order", "loops", "total"]]
    assert np.array_equal(model.fit_transform(iter(FRAMES)), expected)
    assert np.array_equal(model.fit_transform(np.array(FRAMES)), expected)


def test_features_have_a_row_per_cloud_or_are_refused():
    clouds = iter(FRAMES)
    with pytest.raises(topotip.InputError, match="used up"):
        CloudFeatures().fit(clouds).transform(clouds)
    for name, value in {
        "steps": 1,
        "every": 2,
        "keyframes": 2,
        "embed": "umap",
        "group": 1,
    }.items():
        with pytest.raises(topotip.SettingError, match=f"^{name} is for a series"):
            CloudFeatures(options={name: value}).fit_transform(FRAMES)
    with pytest.raises(topotip.InputError, match="every row"):
        CloudFeatures(options={"drop_missing": True}).fit_transform([*FRAMES, FRAMES[0] * np.nan])


@pytest.mark.parametrize("most_in_memory", [_files.MOST_BYTES_IN_MEMORY, 0])
def test_a_result_outlives_its_folder(monkeypatch, most_in_memory):
    monkeypatch.setattr(_files, "MOST_BYTES_IN_MEMORY", most_in_memory)
    result = topotip.run(FRAMES, output="out")
    loaded, pickled, written = topotip.load("out"), pickle.dumps(result), contents("out")
    assert result.report == Path("out/report.html").absolute()
    topotip.run(FRAMES[::-1], output="out", force=True)
    copy = pickle.loads(pickled)
    assert result.report.read_bytes() == copy.report.read_bytes() == written["report.html"]
    shutil.rmtree("out")
    for number, same in enumerate([result, loaded, copy]):
        assert np.array_equal(same.frame(1), FRAMES[1])
        assert contents(same.save(f"saved{number}")) == written
    temporary = copy.folder
    del copy, same
    gc.collect()
    assert not temporary.exists()


def test_a_result_outlives_either_side_of_a_fork(tmp_path):
    Path("temporary").mkdir()
    python(
        """
import os, sys, warnings, numpy as np, topotip
warnings.simplefilter("ignore", DeprecationWarning)  # of fork beside a BLAS's threads
frames = np.random.default_rng(0).normal(size=(3, 20, 2))
result = topotip.run(frames)
page = result.report
if os.fork() == 0:
    assert len(topotip.run(frames).curves) == 3
    del result
    sys.exit()
assert os.wait()[1] == 0 and page.exists()
reading, writing = os.pipe()
if os.fork() == 0:
    os.close(writing)
    os.read(reading, 1)  # until the parent is gone
    assert not page.exists() and result.report.exists()
    assert np.array_equal(result.frame(1), frames[1])
    open("done", "w").close()
""",
        TMPDIR=str(tmp_path / "temporary"),
    )
    assert Path("done").exists()
    assert os.listdir("temporary") == []
