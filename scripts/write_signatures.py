"""Writes the options of tables/options.def into the package's signatures.

`make signatures` runs it, on the package as it was just built.
"""

import json
import re
import textwrap
from pathlib import Path
from typing import Any

from topotip._options import COMMANDS, default_of, keyword_of

PACKAGE = Path(__file__).parents[1] / "python/topotip"
MODULES = [PACKAGE / "_api.py", PACKAGE / "_monitor.py"]
ANNOTATIONS = {
    "flag": "bool",
    "real": "float",
    "count": "int",
    "cycles": 'int | Literal["all"]',
    "dimensions": "Dimensions",
    "pair": "int | Sequence[int]",
    "name": "str",
    "path": "PathLike",
    "column": "ColumnName",
    "columns": "ColumnNames",
    "sides": "Sides",
    "time": "Moment",
}
# Where Python takes more than the command does.
WIDER = {
    "array": ("str", "the points' entry of obsm, variable of a Dataset or array of an NPZ file"),
    "weights": ("Weights", "a column of the points' masses; with arrays, an array for each"),
}

# `indent` is that of a method.
FUNCTION = re.compile(
    r"(?P<head>^(?P<indent> *)def \w+\(\n(?:(?P=indent)    .*\n)*?"
    r" +# options of (?P<commands>.*)\n)"
    r"(?:    .*\n)*?"
    r'(?P<middle> +# end of options\n *\).*\n +"""(?s:.*?))'
    r'(?P<listing> +Options:\n(?:(?P=indent)        .*\n)*)?(?P<tail> *"""\n)',
    re.MULTILINE,
)

Option = dict[str, Any]


def annotation_of(name: str, option: Option) -> str:
    if name in WIDER:
        return WIDER[name][0]
    if option["type"] == "choice":
        return f"Literal{json.dumps(option['choices'])}"
    return ANNOTATIONS[option["type"]]


def parameter(name: str, option: Option, has_default: bool) -> str:
    annotation = annotation_of(name, option)
    default = default_of(option) if has_default else None
    if default is None:
        annotation += " | None"
    shown = json.dumps(default) if isinstance(default, str) else repr(default)
    return f"    {keyword_of(name)}: {annotation} = {shown},\n"


def description(name: str, option: Option, indent: str) -> str:
    words = WIDER[name][1] if name in WIDER else option["help"]
    line = f"{keyword_of(name)}: {words}."
    first, others = indent + 8 * " ", indent + 12 * " "
    return textwrap.fill(line, 100, initial_indent=first, subsequent_indent=others) + "\n"


def rewrite(function: re.Match[str]) -> str:
    """A function of two commands has no defaults of its own, since theirs differ."""
    commands = function["commands"].split(" and ")
    by_hand = re.findall(r"^ +(\w+):", function["head"], re.MULTILINE)
    merged = {name: option for command in commands for name, option in COMMANDS[command].items()}
    options = [(name, option) for name, option in merged.items() if name not in by_hand]
    options.sort(key=lambda item: item[1]["section"])
    indent, has_defaults = function["indent"], len(commands) == 1
    parameters = "".join(indent + parameter(*item, has_defaults) for item in options)
    listing = ""
    if function["listing"]:
        listing = f"{indent}    Options:\n" + "".join(
            description(*item, indent) for item in options
        )
    return function["head"] + parameters + function["middle"] + listing + function["tail"]


def with_signatures(source: str) -> str:
    return FUNCTION.sub(rewrite, source)


if __name__ == "__main__":
    for module in MODULES:
        module.write_text(with_signatures(module.read_text()))
