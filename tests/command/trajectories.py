"""What the tests of trajectories share."""

import re
import shlex

import numpy as np
import pytest
from conftest import answer, call, record, refusal, saved, table

FRAMES = np.random.default_rng(0).integers(0, 100, size=(6, 9, 3)).astype(float)
EDGES = np.array([[4, 0, 0], [-1.5, 5, 0], [1, 2, 3]])
SHARES = np.random.default_rng(2).uniform(size=(25, 3))
QUICK = ["--eps-points", 1, "-o", "out", "--force"]


def points_read(*arguments, **keywords):
    call("run", *arguments, *QUICK, **keywords)
    points = table("out/points.csv")
    return np.column_stack([points[axis] for axis in record("out")["columns"]["coordinates"]])


def times_read(*arguments):
    """Of a run with those arguments; or without any, of the last run."""
    if arguments:
        call("run", *arguments, *QUICK)
    return table("out/curves.csv")["time"].tolist()


def said(*arguments):
    return call("run", *arguments, *QUICK).stderr


def refused(*arguments):
    """The message, once each whole option that it advises is seen to work."""
    message = refusal("run", *arguments, *QUICK)
    for advice in re.findall(r"--time frame|--box none|--columns x,[yz,]*[yz]", message):
        option, value = shlex.split(advice)
        kept = list(arguments)
        if option in kept:
            del kept[kept.index(option) : kept.index(option) + 2]
        call("run", *kept, option, value, *QUICK)
    return message


def nearest_images(points, edges):
    """Without edges, the plain distances."""
    edges = np.reshape(edges, (-1, points.shape[1]))
    steps = np.indices([5] * len(edges)).reshape(len(edges), 5 ** len(edges)).T - 2
    gaps = points[:, None, None] - points[:, None] + steps @ edges
    return np.linalg.norm(gaps, axis=-1).min(axis=-1)


def assert_has_distances(file, matrix, *options, **tolerance):
    deaths = [
        [
            bar["death"]
            for bar in answer("homology", *source, "--dim", "0,1", "--cycles", "all")["bars"]
        ]
        for source in ([file, *options], [saved("d.npy", matrix), "--distances"])
    ]
    assert deaths[0] == pytest.approx(deaths[1], **tolerance)
