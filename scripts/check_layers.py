"""Checks that each folder of C includes only its own headers and those of the folders before it."""

import re
import sys
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).parents[1]
SHARED = ["include/topotip", "tables"]
LIBRARY = [
    f"src/{name}"
    for name in [
        "base",
        "kernels",
        "cloud",
        "umap",
        "homology",
        "network",
        "profile",
        "transport",
        "geodesic",
        "series",
        "events",
        "signals",
        "location",
        "models",
    ]
]
APPLICATION = [
    f"app/{name}"
    for name in [
        "base",
        "options",
        "frames",
        "read/table",
        "read/formats",
        "read",
        "prepare",
        "run",
        "store",
        "report",
        "fmri",
        "live",
        "commands",
    ]
]
# The application sees the library's public headers alone, and no front end sees the other.
ORDERS = [
    SHARED + LIBRARY,
    [*SHARED, *APPLICATION, "cli", "packaging"],
    [*SHARED, *APPLICATION, "python/binding"],
]


def resolve(name: str) -> Path:
    """As the include paths of the build do."""
    if name.startswith("topotip/"):
        return Path("include", name)
    return (
        Path(name)
        if name.split("/")[0] in ("app", "cli", "python", "tables")
        else Path("src", name)
    )


def read_includes(root: Path) -> dict[Path, list[Path]]:
    includes = {}
    for top in ("include", "tables", "src", "app", "cli", "packaging", "python"):
        for file in sorted((root / top).rglob("*.[ch]")):
            names = re.findall(r'^#include "(.+)"', file.read_text(), re.MULTILINE)
            includes[file.relative_to(root)] = [resolve(name) for name in names]
    return includes


def may_include(folder: str, other: str) -> bool:
    return any(folder in order and other in order[: order.index(folder) + 1] for order in ORDERS)


def find_faults(root: Path) -> list[str]:
    includes = read_includes(root)
    faults = [
        f"{file} includes {header}, which is not in a folder before its own"
        for file, headers in includes.items()
        for header in headers
        if not may_include(str(file.parent), str(header.parent))
    ]
    try:
        TopologicalSorter(includes).prepare()
    except CycleError as cycle:
        faults.append(f"these include each other: {', '.join(map(str, cycle.args[1]))}")
    return faults


if __name__ == "__main__":
    sys.exit("\n".join(find_faults(ROOT)) or None)
