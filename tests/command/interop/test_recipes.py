"""Runs the cookbook's `py` blocks, which need other packages, on files made here."""

import re

import anndata
import MDAnalysis
import numpy as np
import pandas as pd
import pytest
import topotip
from conftest import ROOT, ring
from movement.io import load_poses, save_poses

RECIPES = re.findall(r"```py\n(.*?)```", (ROOT / "docs/cookbook.md").read_text(), re.DOTALL)
RANDOM = np.random.default_rng(0)
CLOUDS = np.array([ring(RANDOM, 80) if n < 4 else RANDOM.normal(size=(80, 2)) for n in range(8)])


def write_poses():
    position = CLOUDS.repeat(10, axis=0).transpose(0, 2, 1)[..., None]
    save_poses.to_sleap_analysis_file(load_poses.from_numpy(position), "flies.analysis.h5")


def write_trajectory():
    universe = MDAnalysis.Universe.empty(80, trajectory=True)
    universe.add_TopologyAttr("names", ["AR"] * 80)
    universe.atoms.write("melt.gro")
    with MDAnalysis.Writer("melt.xtc", 80) as writer:
        for time, cloud in enumerate(CLOUDS):
            universe.atoms.positions = np.c_[10 * cloud, np.zeros(80)]
            universe.trajectory.ts.time = time
            writer.write(universe)


def write_cells():
    obs = pd.DataFrame({"day": np.arange(640) // 80}, np.arange(640).astype(str))
    cells = anndata.AnnData(np.zeros((640, 3)), obs, obsm={"X_pca": CLOUDS.reshape(640, 2)})
    cells.write_h5ad("cells.h5ad")


@pytest.mark.parametrize(
    ("write", "recipe"),
    list(zip([write_poses, write_trajectory, write_cells], RECIPES, strict=True)),
    ids=["movement", "MDAnalysis", "AnnData"],
)
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_recipe_finds_its_change(write, recipe):
    write()
    names = {"topotip": topotip}
    exec(recipe, names)
    assert "topological" in set(names["result"].events["kind"])
