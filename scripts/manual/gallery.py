"""The gallery's pages, from the scripts in examples/gallery."""

import ast
from pathlib import Path
from typing import NamedTuple

from blocks import ROOT

NAMES = ["swarm", "crystal", "cells", "hum", "brain", "trial"]
INTRODUCTION = """\
Each example is a short script that makes its own data, so you know what topotip should find.
For the same jobs on your own files, see the [cookbook](../cookbook.md).
"""


class Example(NamedTuple):
    name: str
    title: str
    description: str
    code: str


def read_example(name: str) -> Example:
    """The docstring's first line is the title."""
    source = (ROOT / f"examples/gallery/{name}.py").read_text()
    module = ast.parse(source)
    title, description = str(ast.get_docstring(module)).split("\n\n", 1)
    code = "\n".join(source.splitlines()[module.body[1].lineno - 1 :])
    return Example(name, title, description, code)


def page_of(example: Example, printed: str) -> str:
    script = Path("examples/gallery", f"{example.name}.py")
    return (
        f"<!-- `make pages` writes this from {script}. -->\n"
        f"# {example.title}\n\n{example.description}\n\n"
        f"![{example.title}](../pictures/{example.name}.png)\n\n"
        f"```python\n{example.code}\n```\n\n```text\n{printed}```\n\n"
        f"The script is [{script}](../../{script}).\n"
    )


def index_of(examples: list[Example]) -> str:
    entries = (
        f"## [{title}]({name}.md)\n\n[![{title}](../pictures/{name}.png)]({name}.md)\n"
        for name, title, _, _ in examples
    )
    return "\n".join(["<!-- `make pages` writes this. -->\n# Gallery\n", INTRODUCTION, *entries])
