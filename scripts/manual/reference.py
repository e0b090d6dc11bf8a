"""The reference pages, from the table of options, the package and the public headers."""

import dataclasses
import inspect
import os
import re
import subprocess
import textwrap
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import topotip
from blocks import ROOT
from topotip._options import COMMANDS
from topotip.sklearn import CloudFeatures

OPTIONS_INTRODUCTION = """\
# Commands and options

In Python an option is a keyword with underscores: `--max-points 500` is `max_points=500`, and
`--fixed-axes` is `fixed_axes=True`. Only `--from` differs, as `from_`.
`topotip COMMAND --help` lists one command's options.
"""
PYTHON_INTRODUCTION = """\
# Python reference

[Python](../python.md) is the guide to these. Where a signature ends in `**options`, it takes the
[options of the command](options.md) as keywords, which `help()` lists too.
"""
C_INTRODUCTION = """\
# C reference

The public headers, which `topotip/topotip.h` includes. [The C API](../c-api.md) has the
conventions, and says how to link.
"""
OPTION_ENTRY = re.compile(r"^  (?:-\w,|   ) --([a-z-]+) (\S*) +(.*(?:\n {20}.*)*)", re.MULTILINE)


def as_markdown(text: str) -> str:
    return re.sub(r"[*<|]", r"\\\g<0>", text)


class Help(NamedTuple):
    summary: str
    sections: dict[str, str]  # the options' entries, by heading


def help_of(command: str) -> Help:
    text = subprocess.check_output([os.environ["TOPOTIP"], command, "--help"], text=True)
    summary, *parts = re.split(r"^(\w[\w ]*):\n", text, flags=re.MULTILINE)
    return Help(summary.strip(), dict(zip(parts[::2], parts[1::2], strict=True)))


def option_rows(helps: dict[str, Help]) -> dict[str, dict[tuple[str, str], list[str]]]:
    """By section: the commands that have each usage and meaning."""
    sections: dict[str, dict[tuple[str, str], list[str]]] = {}
    for command, own in helps.items():
        for heading, entries in own.sections.items():
            for name, placeholder, meaning in OPTION_ENTRY.findall(entries):
                row = (f"--{name} {placeholder}".strip(), " ".join(meaning.split()))
                sections.setdefault(heading, {}).setdefault(row, []).append(command)
    return dict(sorted(sections.items(), key=lambda section: section[0] == "General"))


def options_page() -> Iterator[str]:
    helps = {command: help_of(command) for command in COMMANDS}
    yield OPTIONS_INTRODUCTION
    yield "## Commands\n"
    for command, own in helps.items():
        yield f"### topotip {command}\n\n```\n{own.summary}\n```\n"
    for heading, rows in option_rows(helps).items():
        yield f"## {heading}\n\n| option | means | in |\n|---|---|---|"
        for (usage, meaning), commands in sorted(rows.items()):
            owners = "all" if len(commands) == len(COMMANDS) else ", ".join(commands)
            cell = usage.replace("|", r"\|")
            yield f"| `{cell}` | {as_markdown(meaning)} | {owners} |"
        yield ""


def signature_of(function: Any) -> str:
    """Without types. The options of a command, which can be dozens, become **options."""
    documented = described_options(function)
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for parameter in inspect.signature(function).parameters.values()
        if parameter.name != "self" and parameter.name not in documented
    ]
    if documented:
        parameters.append(inspect.Parameter("options", inspect.Parameter.VAR_KEYWORD))
    return str(inspect.Signature(parameters))


def described_options(function: Any) -> set[str]:
    """The keywords that scripts/write_signatures.py wrote."""
    target = function.__init__ if inspect.isclass(function) else inspect.unwrap(function)
    written = re.search(r"# options of .*?# end of options", inspect.getsource(target), re.DOTALL)
    return set(re.findall(r"^ +(\w+):", written[0], re.MULTILINE)) if written else set()


def docstring_of(member: Any) -> str:
    """Its lists of arguments become Markdown's, and its examples blocks of code."""
    text = (inspect.getdoc(member) or "").split("\n\nOptions:")[0]
    paragraphs = []
    for paragraph in text.split("\n\n"):
        if paragraph.startswith(">>>"):
            paragraph = f"```pycon\n{paragraph}\n```"
        elif paragraph.startswith(("Args:", "Attributes:")):
            label, entries = paragraph.replace("Args:", "Arguments:").split("\n", 1)
            entries = textwrap.dedent(entries)
            paragraph = f"{label}\n\n" + re.sub(
                r"^(\w[\w, ]*):", r"- `\1`:", entries, flags=re.MULTILINE
            )
        elif paragraph.startswith("Returns:"):
            paragraph = re.sub(r"\n +", "\n", paragraph)
        paragraphs.append(re.sub(r"docs/(\w+)\.md", r"[\g<0>](../\1.md)", paragraph))
    return "\n\n".join(paragraphs) + "\n"


def call_entry(heading: str, name: str, function: Any) -> str:
    call = textwrap.fill(name + signature_of(function), 90, subsequent_indent="    ")
    return f"{heading} {name}\n\n```py\n{call}\n```\n\n{docstring_of(function)}"


def class_entries(name: str, cls: type) -> Iterator[str]:
    if cls in (topotip.Monitor, CloudFeatures):  # the others are only ever returned
        yield call_entry("###", name, cls)
        if cls.__init__.__doc__:
            yield docstring_of(cls.__init__)
    else:
        yield f"### {name}\n\n{docstring_of(cls)}"
    if dataclasses.is_dataclass(cls):
        yield f"Its fields are {', '.join(f'`{f.name}`' for f in dataclasses.fields(cls))}.\n"
    for member_name, member in vars(cls).items():
        if member_name.startswith(("_", "set_")):
            continue
        if isinstance(member, property | cached_property):
            yield f"#### {cls.__name__}.{member_name}\n\n{docstring_of(member)}"
        elif inspect.isfunction(member):
            yield call_entry("####", f"{cls.__name__}.{member_name}", member)


def python_page() -> Iterator[str]:
    public = {f"topotip.{name}": getattr(topotip, name) for name in topotip.__all__}
    public["topotip.sklearn.CloudFeatures"] = CloudFeatures
    classes = {name: value for name, value in public.items() if inspect.isclass(value)}
    errors = {name: cls for name, cls in classes.items() if issubclass(cls, Exception)}
    yield PYTHON_INTRODUCTION
    yield "## Functions\n"
    for name, value in public.items():
        if inspect.isfunction(value):
            yield call_entry("###", name, value)
    yield "## Classes\n"
    for name, cls in classes.items():
        if name not in errors:
            yield from class_entries(name, cls)
    yield "## Errors and warnings\n\n| class | is a | means |\n|---|---|---|"
    for name, cls in errors.items():
        bases = ", ".join(f"`{base.__name__}`" for base in cls.__bases__)
        yield f"| `{name}` | {bases} | {docstring_of(cls).strip()} |"


def header_entry(header: Path) -> str:
    """Its opening comment as prose, and the rest without the guard and the includes."""
    opening, rest = header.read_text().split("*/", 1)
    prose = re.sub(r"^(/\*| \*) ?", "", opening, flags=re.MULTILINE).strip()
    body = rest.split("\n", 3)[3].rsplit("#endif", 1)[0]
    declarations = re.sub(r"^#include.*\n", "", body, flags=re.MULTILINE).strip()
    return f"## {header.name}\n\n{as_markdown(prose)}\n\n```c\n{declarations}\n```\n"


def c_page() -> Iterator[str]:
    yield C_INTRODUCTION
    for header in sorted((ROOT / "include/topotip").glob("*.h")):
        if header.name != "topotip.h":
            yield header_entry(header)


def reference_pages() -> dict[Path, str]:
    sources = {
        "options": ("tables/options.def", options_page()),
        "python": ("python/topotip", python_page()),
        "c": ("include/topotip", c_page()),
    }
    return {
        ROOT / f"docs/reference/{name}.md": f"<!-- `make pages` writes this from {source}. -->\n"
        + "\n".join(parts).rstrip()
        + "\n"
        for name, (source, parts) in sources.items()
    }
