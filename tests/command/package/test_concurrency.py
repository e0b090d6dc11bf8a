import contextlib
import ctypes
import os
import signal
import struct
import tempfile
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import topotip
from conftest import contents, ring, write_series
from distributed import Client, LocalCluster
from pandas.testing import assert_frame_equal
from topotip._library import Request, library


def frames_of(seed, count=6, points=40):
    random = np.random.default_rng(seed)
    return [ring(random, points) for _ in range(count)]


def wait_for(path):
    while not list(Path().glob(path)):
        time.sleep(0.005)


def test_an_interrupt_stops_the_work_and_leaves_the_library_usable():
    """The other thread could not send it unless the GIL were released."""
    endless = np.random.default_rng(0).normal(size=(400, 700, 6))

    def interrupt():
        wait_for("out/incomplete.json")
        os.kill(os.getpid(), signal.SIGINT)

    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        topotip.run(endless, output="out", progress=True)
    for thread in threading.enumerate():
        if thread.name == "topotip":
            thread.join()
    assert not Path("out/curves.csv").exists()
    assert len(topotip.run(frames_of(0), output="out", force=True).curves) == 6


def endless_file():
    os.mkfifo("endless.csv")

    def write():
        with contextlib.suppress(BrokenPipeError), open("endless.csv", "wb", 0) as pipe:
            pipe.write(b"time,x,y\n")
            while True:
                pipe.write(b"0,0.5,0.25\n" * 1000)
                time.sleep(0.001)

    threading.Thread(target=write, daemon=True).start()
    return "endless.csv"


def random_distances(count):
    upper = np.triu(np.random.default_rng(0).uniform(1, 2, (count, count)), 1)
    return upper + upper.T


# Uninterrupted, each would take far longer than the test waits.
LONG_WORK = {
    "reading": lambda: topotip.run(endless_file(), max_points=10),
    "covering": lambda: topotip.run(
        np.random.default_rng(0).normal(size=(2, 400_000, 12)), landmarks=60_000, output="out"
    ),
    "cavities of few points": lambda: topotip.homology(
        random_distances(256), distances=True, dim=2
    ),
    "simulating": lambda: topotip.simulate("dorsogna", points=2000, to=1000),
    "embedding": lambda: topotip.umap(np.random.default_rng(0).normal(size=(300_000, 20))),
}


@pytest.mark.parametrize("work", LONG_WORK)
def test_an_interrupt_stops_any_step_and_leaves_nothing(work, monkeypatch, tmp_path):
    def interrupt(*_):
        time.sleep(0.5)
        raise KeyboardInterrupt

    monkeypatch.setattr(Request, "_wait", interrupt)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with pytest.raises(KeyboardInterrupt):
        LONG_WORK[work]()
    for thread in threading.enumerate():
        if thread.name == "topotip":
            thread.join(20)
            assert not thread.is_alive()
    assert set(os.listdir()) <= {"endless.csv"}


@pytest.mark.parametrize(
    "options", [{}, {"steps": 2, "reference": 4}, {"group": "region", "standardize": True}]
)
def test_a_series_in_parts_has_the_same_bytes(groups, options):
    frames = pd.read_csv(groups) if "group" in options else frames_of(0, 9)
    topotip.run(frames, output="whole", **options)
    with ProcessPoolExecutor(2) as pool:
        topotip.run(frames, output="parts", executor=pool, parts=4, **options)
    assert contents("parts") == contents("whole")


def marked(entries, values):
    """The journal's entries, with each of the values negated and the checksums made good.

    An entry has a key of 16 bytes, a size, a checksum and its value.
    """
    checksum = library.XXH3_64bits_withSeed
    checksum.argtypes = [ctypes.c_char_p, ctypes.c_size_t, ctypes.c_uint64]
    checksum.restype = ctypes.c_uint64
    result = b""
    while entries:
        low, high, size, _ = struct.unpack_from("4Q", entries)
        content, entries = entries[32 : 32 + size], entries[32 + size :]
        for value in values:
            content = content.replace(struct.pack("d", value), struct.pack("d", -value))
        result += struct.pack("4Q", low, high, size, checksum(content, size, low ^ high)) + content
    return result


def test_the_parts_do_all_of_the_solving():
    """A row that was solved again here would not bear the workers' marks."""
    frames, options = frames_of(0, 9), {"steps": 1, "reference": 4}
    # One comes from a frame's own solve, and the other from its transport.
    true = topotip.run(frames, **options).curves[["hollowness", "hyper"]].to_numpy()
    assert (true > 0).all()

    class Marking(ThreadPoolExecutor):
        def submit(self, work, *arguments):
            return super().submit(lambda: marked(work(*arguments), set(true.flat)))

    with Marking(2) as pool:
        curves = topotip.run(frames, executor=pool, parts=3, **options).curves
    assert np.array_equal(curves[["hollowness", "hyper"]], -true)


@pytest.mark.parametrize(
    "manifest",
    [
        "subject,path,arm\n007,a.csv,x\n../b,b.csv,y\n",
        "\ufeffMy cohort\n\nSubject; File; arm\n007; a.csv; x\n;;\n../b; b.csv; y",
    ],
)
def test_a_manifest(manifest):
    Path("data").mkdir()
    for seed, name in enumerate("ab"):
        write_series(f"data/{name}.csv", frames_of(seed))
    Path("data/cohort.csv").write_text(manifest)
    table = topotip.run_many("data/cohort.csv", "out")
    assert table[["subject", "arm"]].drop_duplicates().to_numpy().tolist() == [
        ["007", "x"],
        ["../b", "y"],
    ]
    assert table["total"][6:].tolist() == topotip.run(frames_of(1)).curves["total"].tolist()
    assert sorted(os.listdir("out")) == ["%2E.%2Fb", "007"]
    assert (
        topotip.run_many("data/cohort.csv", "out", table="events")["kind"].isna().tolist()
        == [True] * 2
    )


def test_a_cluster_outlives_a_killed_worker_and_a_bad_subject():
    subjects = {f"s{seed}": frames_of(seed, 20, 120) for seed in range(8)}
    subjects["bad"] = [np.full((5, 2), np.nan)] * 2
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None) as cluster,
        Client(cluster) as client,
    ):
        victim = next(iter(client.run(os.getpid).values()))

        def kill():
            wait_for("out/*/run.json")
            wait_for("out/*/incomplete.json")
            os.kill(victim, signal.SIGKILL)

        killer = threading.Thread(target=kill, daemon=True)
        killer.start()
        with pytest.warns(topotip.TopotipWarning, match="subject bad failed.*missing value"):
            table = topotip.run_many(subjects, "out", executor=client)
        assert not killer.is_alive()
        written = {path: path.stat().st_mtime_ns for path in Path("out").glob("*/*.csv")}
        with pytest.warns(topotip.TopotipWarning):
            again = topotip.run_many(subjects, "out", executor=client.get_executor(pure=False))
    assert written == {path: path.stat().st_mtime_ns for path in written}
    assert table.dropna(subset="error")["subject"].tolist() == ["bad"]
    with pytest.warns(topotip.TopotipWarning):
        alone = topotip.run_many(subjects)
    assert_frame_equal(table, alone, check_exact=True)
    assert_frame_equal(again, alone, check_exact=True)
