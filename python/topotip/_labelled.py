"""What other libraries' objects share: coordinates that have names, and labels beside them.

Options are looked up in the object here, so that only what they choose is read from it.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, NamedTuple

import pandas as pd

from topotip._arrays import WEIGHTS, weight_arrays, weight_column
from topotip._sources import Column
from topotip._tables import csv_line, listed, name_of, names_of_choice, typed_column
from topotip._types import Options, cuts_windows
from topotip.errors import InputError, SettingError

ID = "id"  # the column of an object's own ids
MOST_LISTED = 30


class Coordinates(NamedTuple):
    places: list[int]  # among all that the object has
    names: list[str]


def in_words(names: Iterable[Hashable]) -> str:
    shown = [repr(name) for name in names]
    rest = f" and {len(shown) - MOST_LISTED} more" if len(shown) > MOST_LISTED else ""
    return ", ".join(shown[:MOST_LISTED]) + rest if shown else "none"


def reads_signals(options: Options) -> bool:
    return cuts_windows(options) or "delay" in options


def role_names(options: Options, known: Iterable[Hashable] = ()) -> dict[str, list[str]]:
    """By option, the labels that it names. One that is `known` may have a comma."""
    roles: dict[str, list[str]] = {
        option: [options[option]] for option in ("time", "id") if option in options
    }
    if "weights" in options and weight_arrays(options) is None:
        roles["weights"] = [options["weights"]]
    if "group" in options:
        roles["group"] = listed(options["group"], list(known))
    for option, names in roles.items():
        if not all(isinstance(name, str) for name in names):
            advice = "; for a series' times themselves, use times=" if option == "time" else ""
            raise SettingError(f"with this kind of data, {option} takes a name{advice}")
    return roles


def takes_own_ids(roles: dict[str, list[str]]) -> bool:
    return "id" not in roles and not any(ID in names for names in roles.values())


def role_columns(
    roles: dict[str, list[str]], find: Callable[[str, str], Any], options: Options
) -> list[Column]:
    """`find` takes a name and its option, and gives a value per point."""
    wanted = {name: option for option, names in roles.items() for name in names}
    return [
        typed_column(name, pd.Series(find(name, option)), options)
        for name, option in wanted.items()
    ]


def given_weights(options: Options, count: int, what: str) -> list[Column]:
    weights = weight_arrays(options)
    return [] if weights is None else [weight_column(weights, count, what)]


def place_of(name: str, names: "pd.Index[str]", what: str) -> int:
    """As in a table: by its name, in any letter case if need be, or else by its number from 1."""
    places = (names == name).nonzero()[0]
    if len(places) == 0:
        places = (names.str.lower() == name.lower()).nonzero()[0]
    if len(places) > 1:
        raise InputError(
            f"{what}: columns {places[0] + 1} and {places[1] + 1} are both named {name!r}; choose "
            "by number"
        )
    if len(places) == 1:
        return int(places[0])
    if name.isdecimal() and 1 <= int(name) <= len(names):
        return int(name) - 1
    raise InputError(
        f"{what} has no column {name!r} for columns=; its columns, which also go by their numbers "
        f"from 1, are {in_words(names)}"
    )


def choose_coordinates(
    labels: Sequence[Hashable], roles: dict[str, list[str]], options: Options, what: str
) -> Coordinates:
    """Their names are made to differ from each other and from those of the labels."""
    names = pd.Index([name_of(label) for label in labels], dtype=object)
    places = list(range(len(labels)))
    if "columns" in options:
        chosen = names_of_choice(listed(options["columns"], labels), labels, "columns")
        places = [place_of(name, names, what) for name in chosen]
    if not places:
        raise InputError(f"{what} has no columns for coordinates")
    if len(set(places)) < len(places):
        raise InputError(f"{what}: a column is chosen twice in columns=")
    taken = {ID, WEIGHTS}.union(*roles.values())
    distinct = []
    for name in names[places]:
        while name in taken:
            name += "_"
        taken.add(name)
        distinct.append(name)
    return Coordinates(places, distinct)


def library_options(
    options: Options, roles: dict[str, list[str]], coordinates: Coordinates
) -> Options:
    """With the names of the columns that the library gets."""
    named = {name: value for name, value in options.items() if name not in ("array", "time")}
    for option, names in roles.items():
        named[option] = csv_line(names) if option == "group" else names[0]
    if weight_arrays(options) is not None:
        named["weights"] = WEIGHTS
    if "columns" in options:
        named["columns"] = csv_line(coordinates.names)
    return named


def refuse_array(options: Options, what: str) -> None:
    if "array" in options:
        raise SettingError(f"array chooses among several arrays, and {what} has one; leave it out")
