"""The library's tables of options and of indicators, and a function's keywords by the first."""

import difflib
import functools
import inspect
import json
import os
from collections.abc import Callable, Iterator, Mapping
from datetime import timedelta
from typing import Any, ParamSpec, TypeVar

import numpy as np
import pandas as pd

from topotip._library import Request
from topotip._types import Options
from topotip._values import time_number
from topotip.errors import SettingError

Parameters = ParamSpec("Parameters")
Returned = TypeVar("Returned")

COMMANDS: dict[str, dict[str, dict[str, Any]]]
INDICATORS: dict[str, dict[str, Any]]
TIME_NAMES: list[str]
COMMANDS, INDICATORS, TIME_NAMES = json.loads(Request("tables").run_here()[0].tobytes())


def keyword_of(name: str) -> str:
    return "from_" if name == "from" else name


def default_of(option: Mapping[str, Any]) -> Any:
    """As a signature shows it."""
    default = option["default"]
    return default[0] if option["type"] == "dimensions" else default


KEYWORDS = {
    command: [(name, keyword_of(name), default_of(option)) for name, option in options.items()]
    for command, options in COMMANDS.items()
}


def plain_value(name: str, value: Any) -> Any:
    """One that can be read more than once, and whose text the library parses."""
    if isinstance(value, Iterator):
        return list(value)
    if name == "reference" and isinstance(value, timedelta | np.timedelta64 | pd.Period):
        return time_number(value)
    return os.fsdecode(value) if isinstance(value, bytes) else value


def options_of(command: str, arguments: Mapping[str, Any]) -> Options:
    """Those of a function's arguments that are the command's options, and not their defaults."""
    options = {}
    for name, keyword, default in KEYWORDS[command]:
        value = arguments.get(keyword)
        if value is not None and not (type(value) is type(default) and value == default):
            options[name] = plain_value(name, value)
    return options


def refuses_unknown_options(
    function: Callable[Parameters, Returned],
) -> Callable[Parameters, Returned]:
    """With a SettingError that names the nearest option, where Python would give a TypeError."""
    known = set(inspect.signature(function).parameters)

    @functools.wraps(function)
    def checked(*arguments: Parameters.args, **keywords: Parameters.kwargs) -> Returned:
        for name in keywords.keys() - known:
            nearest = difflib.get_close_matches(name, known, 1)
            hint = f"; did you mean {nearest[0]}?" if nearest else ""
            raise SettingError(f"{function.__qualname__.split('.')[0]} has no option {name}{hint}")
        return function(*arguments, **keywords)

    return checked
