"""Stopping, resuming, extending and locking."""

import os
import re
import resource
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from conftest import PROGRAM, call, contents, refusal, ring, write_series

OPTIONS = ["--steps", "3", "--threads", "1"]


def frames(count):
    random = np.random.default_rng(0)
    return [ring(random, 60, 0.1) for _ in range(count)]


@contextmanager
def under_way(*arguments):
    """A run into `out` that has solved some of its frames, and is held still."""
    journal = Path("out/.topotip-partial/journal")
    with subprocess.Popen(
        [PROGRAM, "run", *arguments, "-o", "out"], stderr=subprocess.PIPE, text=True
    ) as process:
        while not (journal.exists() and journal.stat().st_size > 120_000):
            assert process.poll() is None
            time.sleep(0.001)
        process.send_signal(signal.SIGSTOP)
        try:
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_says_so_and_resumes_to_the_same_bytes(stop):
    write_series("in.csv", frames(30))
    call("run", "in.csv", "-o", "whole", *OPTIONS)
    with under_way("in.csv", *OPTIONS) as process:
        assert "another topotip" in refusal("run", "in.csv", "-o", "out", "--force")
        assert "another topotip" in refusal("report", "out")
        process.send_signal(stop)
        process.send_signal(signal.SIGCONT)
        assert process.wait() == (130 if stop == signal.SIGINT else -stop)
    assert "incomplete" in Path("out/incomplete.json").read_text()
    assert not Path("out/curves.csv").exists()
    assert "incomplete" in refusal("report", "out")
    assert "other settings (steps)" in refusal("run", "in.csv", "-o", "out")
    with open("out/.topotip-partial/journal", "r+b") as journal:  # as after a power cut
        journal.seek(5000)
        journal.write(b"damage")
        journal.truncate(110_001)
    assert "already solved" in call("run", "in.csv", "-o", "out", *OPTIONS[:2]).stderr
    assert contents("out") == contents("whole")


@pytest.mark.parametrize(("limit", "least_kept"), [(2000, 6), (25_000, 6), (60_000, 7)])
def test_a_full_disk_keeps_the_old_results_and_the_new_work(limit, least_kept):
    """Six frames are solved in the old results, so any more come from the failed run."""
    write_series("in.csv", frames(6))
    call("run", "in.csv", "-o", "whole", *OPTIONS)
    call("run", "in.csv", "-o", "out")
    before = contents("out")
    command = ["run", "in.csv", "-o", "out", "--force", *OPTIONS]
    message = refusal(
        *command, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
    )
    assert "File too large" in message
    assert "same command" not in message  # which would only fail again
    assert contents("out").items() >= before.items()
    resumed = re.search(r"(\d+) were already solved", call(*command).stderr)
    assert int(resumed[1]) >= least_kept
    assert contents("out") == contents("whole")


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("", "7 were already solved, and 2 are new"),
        ("--steps 2 --incidence harmonic --bootstrap 2", "19 were already solved, and 6 are new"),
        ("--all-pairs --dim 0,1 --standardize --max-points 30", "7 were already solved"),
    ],
)
def test_only_appended_frames_are_solved(options, said):
    command = ["run", "in.csv", *options.split(), "-o"]
    write_series("in.csv", frames(7))
    call(*command, "out")
    write_series("in.csv", frames(9))
    assert said in call(*command, "out").stderr
    call(*command, "whole")
    assert contents("out") == contents("whole")


def test_a_changed_frame_is_noticed_and_never_mixed_in():
    clouds = frames(7)
    call("run", write_series("in.csv", clouds), "-o", "out")
    before = contents("out")
    clouds[3][5, 0] += 1e-9
    for changed in (clouds, frames(6)):
        assert "has changed" in refusal("run", write_series("in.csv", changed), "-o", "out")
    assert contents("out") == before
    write_series("in.csv", clouds)
    assert "6 were already solved" in call("run", "in.csv", "-o", "out", "--force").stderr
    call("run", "in.csv", "-o", "whole")
    assert contents("out") == contents("whole")


def test_repeating_a_finished_run_changes_nothing_unless_forced(series):
    call("run", series, "-o", "out")
    whole = contents("out")
    written = Path("out/events.csv").stat().st_mtime_ns
    assert "left as it is" in call("run", series, "-o", "out").stderr
    assert Path("out/events.csv").stat().st_mtime_ns == written
    assert "already solved" not in call("run", series, "-o", "out", "--force").stderr
    assert contents("out") == whole


@pytest.mark.parametrize("is_stopped", [False, True])
def test_a_note_that_is_added_during_a_run_is_kept(is_stopped):
    call("run", write_series("in.csv", frames(2)), "-o", "out", *OPTIONS)
    command = ["run", write_series("in.csv", frames(30)), "-o", "out", *OPTIONS]
    with under_way("in.csv", *OPTIONS) as process:
        Path("out/events.csv").write_text("my note")
        if not is_stopped:
            process.send_signal(signal.SIGCONT)
            assert "events.csv has changed" in process.communicate()[1]
    assert "events.csv has changed" in refusal(*command)
    assert Path("out/events.csv").read_text() == "my note"
    assert int(re.search(r"(\d+) were already solved", call(*command, "--force").stderr)[1]) > 5


def test_force_removes_only_what_the_run_before_wrote(series):
    call("run", series, "-o", "out")
    for name in ("pairs.csv", "figures/pairs.svg", "figures/mine.svg"):
        Path("out", name).write_text("mine")
    run = Path("out/run.json")
    run.write_text(run.read_text().replace('"files": [', f'"files": ["../{series}", '))
    call("run", series, "-o", "out", "--force", "--cycles", 2)
    assert "pairs.csv is not part" in refusal("run", series, "-o", "out", "--force", "--all-pairs")
    assert list(contents("out").values()).count(b"mine") == 3
    assert os.path.exists(series)
