"""Input that can be read as points, but plainly is something else."""

import numpy as np
import pytest
from conftest import call, refusal, saved


@pytest.mark.parametrize("shape", [(16, 2, 100), (16, 3, 20), (16, 4, 100)])
def test_an_array_on_its_side_is_refused_with_its_shape(shape):
    frames = np.random.default_rng(0).normal(size=shape)
    assert str(shape) in refusal("run", saved("in.npy", frames), "-o", "out")
    call("run", saved("in.npy", frames.swapaxes(1, 2)), "-o", "out")
    np.savetxt("one.txt", frames[0])
    assert str(shape[1:]) in refusal("homology", "one.txt")


def tracks(last_columns):
    """The frame, an id, and a position in whole pixels."""
    random = np.random.default_rng(0)
    frames, ids = np.indices((14, 30)).reshape(2, -1)
    return np.column_stack([frames, ids, random.integers(0, 900, (420, 2)), *last_columns])


@pytest.mark.parametrize("name", ["in.txt", "in.npy"])
@pytest.mark.parametrize(
    ("last_columns", "options"),
    [
        ([], []),
        ([np.random.default_rng(1).uniform(0.5, 1, 420)], ["--id", 2]),
        ([np.full(420, -1)], ["--id", 2]),
    ],
)
def test_a_trackers_ids_and_scores_are_no_coordinates(name, last_columns, options):
    (np.save if name.endswith("npy") else np.savetxt)(name, tracks(last_columns))
    arguments = ["run", name, "--time", 1, "-o", "out", *options]
    assert "--columns" in refusal(*arguments)
    call(*arguments, "--columns", "3,4")


@pytest.mark.parametrize("kind", ["pixels", "unit cube", "lattice"])
def test_three_plain_coordinates_need_no_names(kind):
    random = np.random.default_rng(0)
    points = {
        "pixels": random.integers(0, 900, (420, 3)),
        "unit cube": random.random((420, 3)),
        "lattice": random.integers(0, 9, (420, 3)),
    }[kind]
    call(
        "run",
        saved("in.npy", np.column_stack([np.arange(420) // 30, points])),
        "--time",
        1,
        "-o",
        "out",
    )
