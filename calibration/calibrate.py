"""Fits every constant that is fitted, and writes the two headers that hold them.

The seeds are small numbers, which `make validate` never uses.
"""

import argparse
from pathlib import Path

import scores
import tails
from probe import Array

SOURCES = Path(__file__).parents[1] / "src"


def write_header(folder: str, comment: str, name: str, rows: dict[str, Array]) -> None:
    guard = f"TT_{folder.upper()}_FITTED_H"
    cells = [f"{{{', '.join(f'{value:.3f}' for value in row)}}}," for row in rows.values()]
    width = max(map(len, cells))
    lines = [f"    {text:{width}} /* {label} */" for text, label in zip(cells, rows, strict=True)]
    columns = len(next(iter(rows.values())))
    text = [
        "/* Written by `make calibrate`. Do not edit. */",
        f"#ifndef {guard}\n#define {guard}\n",
        f"/* {comment} */",
        f"static const double {name}[{len(rows)}][{columns}] = {{",
        *lines,
        "};\n\n#endif\n",
    ]
    (SOURCES / folder / "fitted.h").write_text("\n".join(text))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["scores", "tails"])
    only = parser.parse_args().only
    if only != "tails":
        write_header(
            "profile",
            "Per dimension, a weight for each of a candidate's terms, and then a constant.",
            "TT_SCORE_WEIGHTS",
            {name: scores.fit(k) for k, name in enumerate(["clusters", "loops", "cavities"])},
        )
    if only != "scores":
        write_header(
            "events",
            "Per test, the a and b of log p = a - b strength.",
            "TT_TAILS",
            {name: tails.fit(k) for k, name in enumerate(tails.TESTS)},
        )


if __name__ == "__main__":
    main()
