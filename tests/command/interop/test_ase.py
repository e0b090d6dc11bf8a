"""Extended XYZ as ASE writes it."""

import ase.build
import ase.io
from conftest import answer, saved


def test_a_crystal_has_the_bars_of_its_positions_in_its_box():
    crystal = ase.build.bulk("Cu", cubic=True, a=3.6).repeat(2)
    crystal.rattle(0.05, seed=1)
    ase.io.write("copper.xyz", crystal)
    positions = saved("positions.npy", ase.io.read("copper.xyz").positions)
    assert answer("homology", "copper.xyz") == answer("homology", positions, "--box", 7.2)
