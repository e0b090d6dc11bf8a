"""That "no event" claims only what was tested."""

import numpy as np
import pytest
from conftest import call, record, saved


@pytest.mark.parametrize(
    ("dimension", "options", "ending"),
    [
        (2, [], "size, shape, local order and the persistence diagram."),
        (2, ["--threshold", 0.5], "size, shape and local order."),
        (5, [], "size, shape and the persistence diagram."),
        (5, ["--every", 4], "size and shape."),
    ],
)
def test_what_cannot_be_measured_is_not_said_to_be_tested(dimension, options, ending):
    frames = np.random.default_rng(0).normal(size=(14, 60, dimension))
    call("run", saved("in.npy", frames), *options, "-o", "out")
    assert record("out")["remarks"][0].endswith(ending)
