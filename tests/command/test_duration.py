"""What a run says of the time that it will take."""

import os
import re
import subprocess
import sys

import numpy as np
import pytest
from conftest import PROGRAM, call, saved

SECONDS = {"seconds": 1, "minutes": 60, "hours": 3600, "days": 86400}


def expectation_of(*command):
    """The run is stopped once it has said that."""
    with subprocess.Popen(list(map(str, command)), stderr=subprocess.PIPE, text=True) as process:
        line = next((line for line in process.stderr if "should take" in line), "")
        process.kill()
    return line


def durations_in(line):
    return [int(count) * SECONDS[unit] for count, unit in re.findall(r"about (\d+) (\w+)", line)]


@pytest.fixture
def large():
    return saved("in.npy", np.random.default_rng(0).uniform(size=(150, 12000, 2)))


def test_a_short_run_says_nothing(series):
    assert "should take" not in call("run", series, "-o", "out").stderr


def test_a_long_run_names_shorter_ones_without_a_terminal(large):
    line = expectation_of(PROGRAM, "run", large, "-o", "out", "--threads", 1, "--bootstrap", 99)
    whole, sampled, covered = durations_in(line)
    assert re.search(r"on 1 thread\. With --max-points (\d+) .* with --landmarks \1 ", line)
    assert whole > 600
    assert whole > 4 * covered >= 4 * sampled


def test_where_frames_are_small_fewer_are_advised():
    frames = saved("in.npy", np.random.default_rng(0).uniform(size=(2000, 100, 2)))
    line = expectation_of(PROGRAM, "run", frames, "-o", "out", "--steps", 400, "--threads", 1)
    assert "--every" in line
    assert "--max-points" not in line


@pytest.mark.skipif("TOPOTIP_SANITIZED" in os.environ, reason="Python cannot load that build")
def test_python_says_it_while_it_waits(large):
    program = f"import topotip; topotip.run('{large}', output='out', threads=1, bootstrap=99)"
    assert re.search(r"With max_points=\d+ ", expectation_of(sys.executable, "-c", program))
