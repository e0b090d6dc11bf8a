"""Extended XYZ as ASE writes it."""

import ase.build
import ase.io
import pytest
from conftest import answer, saved
from trajectories import EDGES, SHARES, assert_has_distances, nearest_images, times_read


def test_a_crystal_has_the_bars_of_its_positions_in_its_box():
    crystal = ase.build.bulk("Cu", cubic=True, a=3.6).repeat(2)
    crystal.rattle(0.05, seed=1)
    ase.io.write("copper.xyz", crystal)
    positions = saved("positions.npy", ase.io.read("copper.xyz").positions)
    assert answer("homology", "copper.xyz") == answer("homology", positions, "--box", 7.2)


NOTES = {
    "size": '2" wafer',
    "owner": "Bob's pbc=F",
    "a key": "{time=9} [",
    "nested": {"pbc": [False], "time": "a = c"},
    "matrix": [[1, 2], [3, 4]],
}


@pytest.mark.parametrize("pbc", [True, False, (True, False, True)])
@pytest.mark.parametrize("cell", [EDGES, EDGES * [[1], [1], [0]], None], ids=["3", "2", "0"])
def test_no_note_hides_the_box_or_the_time(cell, pbc):
    frames = [
        ase.Atoms("Si25", SHARES @ EDGES, cell=cell, pbc=pbc, info=NOTES | {"time": n / 4})
        for n in range(3)
    ]
    ase.io.write("all.xyz", frames)
    assert times_read("all.xyz") == [0, 0.25, 0.5]
    ase.io.write("one.xyz", frames[0])
    atoms = ase.io.read("one.xyz")
    assert_has_distances("one.xyz", nearest_images(atoms.positions, atoms.cell[:][atoms.pbc]))


def test_empty_frames():
    full = ase.Atoms("Si25", SHARES)
    ase.io.write("all.xyz", [ase.Atoms(), full, ase.Atoms(), full])
    assert times_read("all.xyz") == [1, 3]
