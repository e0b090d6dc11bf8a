"""Every path that uses threads. `make test-races` runs this under ThreadSanitizer."""

import numpy as np
import pytest
from conftest import call, contents, distances, ring, rows, saved, write_series


@pytest.mark.parametrize(
    ("count", "options"),
    [
        (2, ""),
        (80, "--dim 0,1"),
        (7, "--steps 2 --pace neighbours"),
        (6, "--all-pairs --bootstrap 2"),
    ],
)
def test_threads_change_no_byte(count, options):
    random = np.random.default_rng(0)
    frames = [ring(random, 24) if n % 2 else random.normal(size=(24, 2)) for n in range(count + 1)]
    command = ["run", "in.csv", "--eps-points", 0.05, *options.split(), "--threads"]
    write_series("in.csv", frames[:-1])
    call(*command, 2, "-o", "shared")
    write_series("in.csv", frames)
    call(*command, 2, "-o", "shared")
    call(*command, 1, "-o", "alone")
    assert contents("shared") == contents("alone")


def test_nor_between_distance_matrices():
    random = np.random.default_rng(1)
    saved("in.npy", [distances(ring(random, 20)) for _ in range(6)])
    for threads in (1, 3):
        call("run", "in.npy", "--distances", "--steps", 1, "--threads", threads, "-o", threads)
    assert contents("1") == contents("3")


@pytest.mark.parametrize("options", ["--group region", "--group region --embed umap"])
def test_nor_between_groups_side_by_side(groups, options):
    for threads in (1, 2):
        call("run", groups, *options.split(), "--every", 6, "--threads", threads, "-o", threads)
    assert contents("1") == contents("2")


def test_nor_in_locating_an_event():
    random = np.random.default_rng(3)
    write_series("in.csv", [ring(random, 80), 0.2 * random.normal(size=(80, 2))])
    for threads in (1, 3):
        call("run", "in.csv", "--threads", threads, "-o", threads)
    assert contents("1") == contents("3")
    assert len(rows("1/changes.csv")) >= 160


def test_nor_within_one_large_pair():
    random = np.random.default_rng(2)
    clouds = [saved(f"{name}.npy", random.uniform(size=(750, 2))) for name in "ab"]
    alone, shared = (call("compare", *clouds, "--eps-points", 0.05, "--threads", n) for n in (1, 3))
    assert alone.stdout == shared.stdout


def test_nor_in_planning_a_signal():
    phases = np.cumsum(np.repeat([0.9, 1.3], 150))
    np.save("in.npy", np.random.default_rng(4).normal(np.sin(phases), 0.1))
    for threads in (1, 3):
        call("run", "in.npy", "--signal", "--threads", threads, "-o", threads)
    assert contents("1") == contents("3")
    assert len(rows("1/events.csv")) == 1
