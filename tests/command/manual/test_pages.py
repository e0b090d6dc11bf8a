"""Runs the code of every page, and checks the output that the page shows."""

import re
from pathlib import Path

import nibabel as nib
import numpy as np
import pandas as pd
import pytest
import topotip
from blocks import blocks_of, pages, run_page, run_python
from conftest import ROOT, ring, sphere, write_series

COOKBOOK = ROOT / "docs/cookbook.md"
WITH_CODE = [
    page
    for page in pages()
    if page != COOKBOOK and any(language in ("python", "sh") for language, _ in blocks_of(page))
]


def missing_lines(shown, printed):
    """In a page, "..." stands for anything. A track's number can depend on the CPU."""
    patterns = {
        line: re.sub(r"track\\ \d+", r"track \\d+", ".*".join(map(re.escape, line.split("..."))))
        for line in shown.splitlines()
    }
    return [
        line for line, pattern in patterns.items() if not re.search(f"(?m)^{pattern}$", printed)
    ]


@pytest.mark.parametrize("page", WITH_CODE, ids=lambda page: str(page.relative_to(ROOT)))
@pytest.mark.filterwarnings("ignore::topotip.TopotipWarning")
def test_a_page_prints_what_it_shows(page):
    for shown, printed in run_page(page):
        assert missing_lines(shown, printed) == [], printed


def test_a_wrong_line_is_noticed():
    shown = "A loop (p = 0.01).\nIt is track 3. ...\nTwo states."
    assert missing_lines(shown, "A loop (p = 0.02).\nIt is track 41. More.\nTwo states.\n") == [
        "A loop (p = 0.01)."
    ]


def write_inputs(random):
    clouds = [ring(random, 80) if n < 4 else random.normal(size=(80, 2)) for n in range(8)]
    table = pd.read_csv(write_series("tracks.csv", clouds, ids=True))
    table.rename(columns={"time": "frame", "id": "animal"}).to_csv("tracks.csv", index=False)
    with open("melt.xyz", "w") as file:
        for n in range(8):
            atoms = sphere(random, 60) if n < 4 else random.normal(size=(60, 3))
            file.write("60\n\n" + "".join(f"Ar {x} {y} {z}\n" for x, y, z in atoms))
    cells = pd.DataFrame(random.normal(size=(640, 10)), columns=[f"PC{n}" for n in range(1, 11)])
    cells["day"] = np.repeat(np.arange(8), 80)
    cells["PC3"] += 15 * (cells["day"] > 3) * (cells.index % 2)
    cells.to_csv("cells.csv", index=False)
    beat = np.arange(1000)
    np.savetxt("signal.txt", (beat > 500) * np.sin(beat * 0.31) + random.normal(0, 0.05, 1000))
    labels = 1 + (np.indices((12, 8, 6))[0] > 5).astype(np.int16)
    anatomy = random.normal(100, 5, labels.shape)
    lesioned = np.where(np.indices(labels.shape)[0] > 9, anatomy / 2, anatomy)
    for name, voxels in (("month3", anatomy), ("month12", lesioned), ("atlas", labels)):
        nib.Nifti1Image(voxels, np.eye(4)).to_filename(f"{name}.nii.gz")
    for name in "ab":
        write_series(f"{name}.csv", clouds)
    subjects = [f"{n},{'ab'[n % 2]}.csv,{['drug', 'placebo'][n % 2]},{n / 2}" for n in range(4)]
    Path("cohort.csv").write_text("\n".join(["subject,path,arm,recovery", *subjects]))


@pytest.mark.parametrize("number", range(7))
def test_a_recipe_finds_its_change(number):
    recipes = [code for language, code in blocks_of(COOKBOOK) if language == "python"]
    assert len(recipes) == 7
    write_inputs(np.random.default_rng(0))
    names = {"topotip": topotip}
    run_python(recipes[number], names)
    assert (
        len(names["result"].events)
        if "result" in names
        else names["study"].subjects["tipped"].all()
    )
