"""GRO and PDB against chemfiles, in real files and as chemfiles, MDAnalysis and ASE write them."""

import ase.io
import chemfiles
import MDAnalysis
import numpy as np
import pytest
from conftest import answer, call, rows, table
from trajectories import QUICK, assert_has_distances, nearest_images, points_read

CELL = [14, 15, 13, 70, 80, 110]
FRAMES = np.random.default_rng(0).uniform(0, 9, size=(4, 20, 3))
NAMES = ["O", "Na"] * 10


def frames_of(path):
    """In the file's unit, since chemfiles turns GRO's nanometres into angstroms."""
    scale = 10 if str(path).endswith("gro") else 1
    with chemfiles.Trajectory(str(path)) as file:
        return [
            (frame.positions / scale, frame.cell.matrix.T / scale, [a.name for a in frame.atoms])
            for frame in file
        ]


def write_with_chemfiles(path, frames):
    with chemfiles.Trajectory(path, "w") as file:
        for positions in frames:
            frame = chemfiles.Frame()
            frame.cell = chemfiles.UnitCell(CELL[:3], CELL[3:])
            for name, position in zip(np.resize(NAMES, len(positions)), positions, strict=True):
                frame.add_atom(chemfiles.Atom(str(name)), position)
            file.write(frame)


def write_with_mdanalysis(path, frames):
    """It writes one frame to a GRO file."""
    universe = MDAnalysis.Universe.empty(frames.shape[1], trajectory=True)
    universe.add_TopologyAttr("names", np.resize(NAMES, frames.shape[1]))
    universe.dimensions = CELL
    with MDAnalysis.Writer(path, multiframe=path.endswith("pdb")) as file:
        for positions in frames:
            universe.atoms.positions = positions
            file.write(universe.atoms)


def write_with_ase(path, frames):
    """It too writes one frame to a GRO file."""
    atoms = [ase.Atoms(NAMES, positions, cell=CELL, pbc=True) for positions in frames]
    ase.io.write(path, atoms if path.endswith("pdb") else atoms[0])


WRITERS = [write_with_chemfiles, write_with_mdanalysis, write_with_ase]


@pytest.mark.parametrize("write", WRITERS)
@pytest.mark.parametrize("ending", ["gro", "pdb"])
def test_positions_names_and_box(write, ending):
    paths = [f"part{n}.{ending}" for n in range(4)]
    for path, frame in zip(paths, FRAMES, strict=True):
        write(path, frame[None])
    positions, edges, names = frames_of(paths[0])[0]
    assert_has_distances(paths[0], nearest_images(positions, edges))
    expected = np.vstack([frames_of(path)[0][0] for path in paths])
    assert points_read(*paths) == pytest.approx(expected)
    call("run", *paths, "--group", "name", *QUICK)
    assert sorted(row["group"] for row in rows("out/points.csv")) == sorted(names * 4)


@pytest.mark.parametrize(
    ("write", "path"),
    [(write_with_chemfiles, "all.gro"), *((write, "all.pdb") for write in WRITERS)],
)
def test_many_frames(write, path):
    write(path, FRAMES)
    expected = [positions for positions, _, _ in frames_of(path)]
    assert len(expected) == 4
    assert points_read(path) == pytest.approx(np.vstack(expected))


def test_ases_gro_without_a_box():
    ase.io.write("open.gro", ase.Atoms(NAMES, FRAMES[0]))
    assert_has_distances("open.gro", nearest_images(ase.io.read("open.gro").positions / 10, []))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("write", WRITERS[:2])
@pytest.mark.parametrize("ending", ["gro", "pdb"])
def test_past_100000_atoms_each_keeps_its_id(write, ending):
    frame = np.random.default_rng(1).uniform(0, 9, size=(1, 120_000, 3))
    write(f"large.{ending}", frame)
    with open(f"large.{ending}") as file, open("twice", "w") as twice:
        twice.write(file.read() * 2)
    points = points_read("twice", "--max-points", 60, "--box", "none")
    ids = table("out/points.csv")["id"].astype(int)
    assert ids.max() > 100_000
    assert points * (10 if ending == "gro" else 1) == pytest.approx(frame[0, ids - 1], abs=0.006)


def test_real_water(data):
    path = data / "molecules/water.pdb.gz"
    frames = frames_of(path)
    assert len(frames) == 100
    points = points_read(path, "--max-points", 30).reshape(100, 30, 3)
    kept = table("out/points.csv")["point"].astype(int).reshape(100, 30)
    expected = np.array([frame[0][k] for frame, k in zip(frames, kept, strict=True)])
    assert points == pytest.approx(expected, abs=1e-12)
    bars = rows("out/bars.csv")
    assert frames[0][1] == pytest.approx(np.diag([15] * 3))
    call("run", path, "--max-points", 30, "--box", 15, *QUICK)
    assert rows("out/bars.csv") == bars


def test_real_ubiquitin(data):
    path = data / "molecules/ubiquitin.gro"
    positions, edges, _ = frames_of(path)[0]
    np.save("positions.npy", positions)
    sides = ",".join(map(str, np.diag(edges)))
    deaths = [
        [bar["death"] for bar in answer("homology", *source, "--threshold", 0.6)["bars"]]
        for source in ([path], ["positions.npy", "--box", sides])
    ]
    assert len(deaths[0]) > 0
    assert deaths[0] == pytest.approx(deaths[1])
