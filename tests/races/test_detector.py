"""That the race check can fail. `make test-races` runs this beside the threaded paths."""

import os
import subprocess
from pathlib import Path


def planted(*arguments):
    program = Path(os.environ["TOPOTIP"]).with_name("planted_race")
    return subprocess.run([program, *arguments], capture_output=True, text=True)


def test_a_planted_race_is_reported():
    done = planted("race")
    assert done.returncode != 0
    assert "ThreadSanitizer: data race" in done.stderr
    assert "unguarded_loads" in done.stderr


def test_cancelling_from_another_thread_is_no_race():
    done = planted()
    assert (done.returncode, done.stderr) == (0, "")
