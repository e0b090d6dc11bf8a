from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from conftest import call, distances, ring, table, write_series
from scipy.optimize import linear_sum_assignment

SIZES = np.linspace(0.85, 1.15, 6)


def crossing_rings():
    shape = ring(np.random.default_rng(0), 60, 0.02)
    return [np.vstack([size * shape, (2 - size) * shape + [5, 0]]) for size in SIZES]


def members(folder):
    """Per frame: its bars, and the set of points on each."""
    bars, cycles = table(f"{folder}/bars.csv"), table(f"{folder}/cycles.csv")
    for time in np.unique(bars["time"]):
        own = cycles[cycles["time"] == time]
        yield (
            bars[bars["time"] == time],
            [set(own[own["cycle"] == cycle]["point"]) for cycle in np.unique(own["cycle"])],
        )


def assert_tracks_keep_their_rings(folder):
    tracks = [
        (bar["track"], max(points) < 60)
        for bars, sets in members(folder)
        for bar, points in zip(bars, sets, strict=True)
    ]
    assert set(tracks) == {(0, False), (1, True)}
    assert [tracks[0], tracks[-2]] == [(0, False), (1, True)]  # the longest bar changes rings


def test_two_rings_whose_bars_cross():
    call("run", write_series("in.csv", crossing_rings()), "-o", "out", "--cycles", 2)
    assert_tracks_keep_their_rings("out")


def test_ids_hold_tracks_while_the_cloud_turns():
    frames = [frame * (-1) ** number for number, frame in enumerate(crossing_rings())]
    call("run", write_series("in.csv", frames, ids=True), "-o", "out", "--cycles", 2, "--id", "id")
    assert_tracks_keep_their_rings("out")


def test_distance_matrices_are_followed_by_transport():
    tail = np.column_stack([np.linspace(6.5, 9, 30), np.zeros(30)])  # which tells the rings apart
    Path("in").mkdir()
    for number, frame in enumerate(crossing_rings()):
        np.save(f"in/{number}.npy", distances(np.vstack([frame, tail])))
    call("run", "in", "-o", "out", "--cycles", 2, "--distances")
    assert_tracks_keep_their_rings("out")


def diagram_matching(before, after):
    a, b = (np.column_stack([bars["birth"], bars["death"]]) for bars in (before, after))
    savings = (np.diff(a) ** 2 + np.diff(b).T ** 2) / 2 - ((a[:, None] - b) ** 2).sum(axis=2)
    pairs = zip(*linear_sum_assignment(-np.maximum(savings, 0)), strict=True)
    return [(u, v) for u, v in pairs if savings[u, v] > 0]


@pytest.mark.parametrize("cycles", [4, 10])
def test_the_trefoils_tracks_share_their_beads(data, cycles):
    """The run is not told that a row is the same bead in every file."""
    call("run", data / "knots/trefoil", "-o", "out", "--cycles", cycles, "--eps-points", 1)
    frames = list(members("out"))
    ours, theirs = [], []
    for (before, a), (after, b) in pairwise(frames):
        tracked = np.argwhere(before["track"][:, None] == after["track"])
        for shares, pairs in ((ours, tracked), (theirs, diagram_matching(before, after))):
            shares += [len(a[u] & b[v]) / len(a[u] | b[v]) for u, v in pairs]
    ours, theirs = np.array(ours), np.array(theirs)
    assert len(ours) > 0.6 * len(theirs)
    assert ours.mean() > theirs.mean() + 0.1
    assert (ours < 0.1).mean() < (theirs < 0.1).mean() / 3
