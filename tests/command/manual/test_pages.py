"""Runs every `python` block of the manual, on files made here."""

import re
from pathlib import Path

import matplotlib.pyplot as plt
import nibabel as nib
import numpy as np
import pandas as pd
import pytest
import topotip
from conftest import ROOT, ring, sphere, write_series


def blocks_of(page):
    return re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/watch.md"])
def test_a_page_runs_from_top_to_bottom(page):
    names = {}
    exec("\n".join(blocks_of(page)), names)
    assert "topological" in set(names["result"].events["kind"])
    plt.close("all")


def write_inputs(random):
    clouds = [ring(random, 80) if n < 4 else random.normal(size=(80, 2)) for n in range(8)]
    table = pd.read_csv(write_series("tracks.csv", clouds, ids=True))
    table.rename(columns={"time": "frame", "id": "animal"}).to_csv("tracks.csv", index=False)
    with open("melt.xyz", "w") as file:
        for n in range(8):
            atoms = sphere(random, 60) if n < 4 else random.normal(size=(60, 3))
            file.write("60\n\n" + "".join(f"Ar {x} {y} {z}\n" for x, y, z in atoms))
    fates = np.repeat([[0, 0], [15, 0]], 40, axis=0)
    cells = [random.normal(size=(80, 2)) + (day > 3) * fates for day in range(8)]
    pd.read_csv(write_series("cells.csv", cells)).rename(columns={"time": "day"}).to_csv(
        "cells.csv", index=False
    )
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
    recipes = blocks_of("docs/cookbook.md")
    assert len(recipes) == 7
    write_inputs(np.random.default_rng(0))
    names = {"topotip": topotip}
    exec(recipes[number], names)
    assert (
        len(names["result"].events)
        if "result" in names
        else names["study"].subjects["tipped"].all()
    )
    plt.close("all")
