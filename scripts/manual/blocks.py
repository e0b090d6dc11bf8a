"""Runs the code of a page of the manual.

Blocks marked `python` or `sh` are run, in order, and a `text` block shows lines that the block
before it prints. Blocks marked `py` or `shell` need something that is not here, and are not run.
"""

import contextlib
import io
import os
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib.pyplot as plt

ROOT = Path(__file__).parents[2]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)


class Output(NamedTuple):
    shown: str
    printed: str


def pages() -> list[Path]:
    return [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks_of(page: Path) -> list[tuple[str, str]]:
    """Each block's language and its text."""
    return FENCED.findall(page.read_text())


def run_python(code: str, names: dict[str, Any]) -> str:
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(code, names)
    plt.close("all")
    return printed.getvalue()


def run_shell(code: str) -> str:
    path = f"{Path(os.environ['TOPOTIP']).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-eo", "pipefail", "-c", code],
        env=os.environ | {"PATH": path},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    if done.returncode != 0:
        raise RuntimeError(f"{code}failed:\n{done.stdout}")
    return done.stdout


def run_page(page: Path) -> Iterator[Output]:
    """In the working directory."""
    names: dict[str, Any] = {}
    printed = ""
    for language, text in blocks_of(page):
        if language == "python":
            printed = run_python(text, names)
        elif language == "sh":
            printed = run_shell(text)
        elif language == "text":
            yield Output(text, printed)
