"""Which stretches between events are alike."""

import numpy as np
import pytest
from conftest import call, ring, rows, write_series

SHAPES = {
    "A": lambda random: ring(random, 120),
    "B": lambda random: random.normal(0, 0.7, (120, 2)),
    "C": lambda random: 1.5 * ring(random, 120),
}


def states_of(frames, *options):
    said = call("run", write_series("in.csv", frames), "-o", "out", *options).stderr
    return [row["state"] for row in rows("out/curves.csv")], said


def stretches(letters):
    random = np.random.default_rng(0)
    return [SHAPES[letter](random) for letter in letters for _ in range(12)]


@pytest.mark.parametrize(
    ("letters", "states", "sentence"),
    [
        ("ABAC", "0102", "Three states; it returned to the first at time = 24."),
        ("ABC", "012", "Three states; it did not return to an earlier one."),
        ("BABA", "0101", "it returned to the first at time = 24 and the second at time = 36."),
    ],
)
def test_stretches_that_are_alike_share_a_state(letters, states, sentence):
    found, said = states_of(stretches(letters))
    assert found == [state for state in states for _ in range(12)]
    assert sentence in said


def test_a_steady_series_has_one_state_and_no_word_of_it():
    found, said = states_of(stretches("A"))
    assert set(found) == {"0"}
    assert "state" not in said


def test_the_state_is_empty_during_a_drift():
    random = np.random.default_rng(0)
    sizes = np.concatenate([np.ones(12), np.linspace(1, 2, 20), np.full(12, 2)])
    found, _ = states_of([size * ring(random, 100) for size in sizes])
    assert (set(found[:9]), set(found[16:27]), set(found[-9:])) == ({"0"}, {""}, {"1"})


def test_a_reconstructed_frame_has_the_state_of_both_its_neighbours():
    found, _ = states_of(stretches("AC"), "--steps", 1)
    assert found == ["0"] * 23 + [""] + ["1"] * 23
