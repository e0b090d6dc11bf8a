"""Each file that is not read is named, and the line that its message gives does read it."""

import subprocess
from pathlib import Path

import anndata
import ase.io
import chemfiles
import h5py
import MDAnalysis
import movement.io.load_poses
import movement.io.save_poses
import numpy as np
import pandas
import pyarrow.ipc
import pytest
import scipy.io
import sleap_io
import topotip
import xarray
from conftest import call, refusal
from trajectories import FRAMES, QUICK, points_read

POINTS = FRAMES.reshape(-1, 3)
TABLE = pandas.DataFrame(POINTS, columns=list("xyz")).assign(time=np.repeat(range(6), 9))
ATOMS = [ase.Atoms("Ar9", frame, cell=[100] * 3, pbc=True) for frame in FRAMES]
PACKAGES = [anndata, ase, chemfiles, h5py, MDAnalysis, movement, pandas, pyarrow, scipy, xarray]


def follow_advice(path, name):
    message = refusal("run", path, *QUICK)
    assert f"{path} is {name}" in message
    line = message.rpartition(": ")[2].replace("time=...", "time='time'")
    names = {package.__name__: package for package in [*PACKAGES, topotip]}
    return eval(line, names | {"NAME": "points", "TOPOLOGY": "topology.pdb"})


def coordinates(result):
    width = len(result.record["columns"]["coordinates"])
    points = result.points.drop(columns=["time", "point", "id"], errors="ignore")
    return points.iloc[:, :width].to_numpy()


def write_stream(path):
    table = pyarrow.Table.from_pandas(TABLE)
    with pyarrow.ipc.new_stream(path, table.schema) as stream:
        stream.write_table(table)


def write_hdf5(path):
    with h5py.File(path, "w") as file:
        file["points"] = FRAMES


def write_new_matlab(path):
    """HDF5 after a block of MATLAB's own, with the axes in reverse."""
    with h5py.File(path, "w", userblock_size=512) as file:
        file["points"] = FRAMES.T
    with open(path, "r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file, Platform: GLNXA64")


def write_netcdf(path, kind):
    data = xarray.Dataset({"points": (("time", "point", "space"), FRAMES)})
    data.to_netcdf(path, format=kind)


def write_excel(path):
    TABLE.to_excel("book.xlsx", index=False)
    Path("book.xlsx").rename(path)


@pytest.mark.parametrize(
    ("write", "name"),
    [
        (TABLE.to_parquet, "a Parquet table"),
        (TABLE.to_feather, "a Feather (Arrow) table"),
        (write_stream, "an Arrow stream"),
        (write_excel, "an Excel workbook"),
        (lambda path: TABLE.to_hdf(path, key="atoms"), "a pandas table in HDF5"),
        (write_hdf5, "an HDF5 file"),
        (lambda path: scipy.io.savemat(path, {"points": FRAMES}), "a MATLAB file"),
        (write_new_matlab, "a MATLAB 7.3 file"),
        (lambda path: write_netcdf(path, "NETCDF4"), "a NetCDF file"),
        (lambda path: write_netcdf(path, "NETCDF3_64BIT"), "a NetCDF file"),
    ],
)
def test_tables_and_arrays_whatever_their_names(write, name):
    write("file.dat")
    assert (coordinates(follow_advice("file.dat", name)) == POINTS).all()


@pytest.mark.parametrize("path", ["cells.h5ad", "cells.h5"])
def test_anndata(path):
    anndata.AnnData(POINTS, obs=TABLE[["time"]].rename(index=str)).write_h5ad(path)
    assert (coordinates(follow_advice(path, "an AnnData file")) == POINTS).all()


@pytest.mark.parametrize(
    ("ending", "name"),
    [("xtc", "an XTC"), ("trr", "a TRR"), ("dcd", "a DCD"), ("ncdf", "an AMBER")],
)
def test_binary_trajectories(ending, name):
    ase.io.write("topology.pdb", ATOMS)
    universe = MDAnalysis.Universe("topology.pdb")
    universe.atoms.write(f"run.{ending}", frames="all")
    result = follow_advice(f"run.{ending}", f"{name} trajectory")
    assert coordinates(result) == pytest.approx(POINTS, abs=1e-4)


def write_sleap_project(path):
    skeleton = sleap_io.Skeleton([f"part{n}" for n in range(9)])
    video, track = sleap_io.Video("video.mp4", open_backend=False), sleap_io.Track("mouse")
    frames = [
        sleap_io.LabeledFrame(video, n, [sleap_io.Instance.from_numpy(frame, skeleton, track)])
        for n, frame in enumerate(FRAMES[..., :2])
    ]
    sleap_io.save_slp(sleap_io.Labels(frames), path)


POSES = movement.io.load_poses.from_numpy(FRAMES[..., :2].transpose(0, 2, 1)[..., None])


@pytest.mark.parametrize(
    ("path", "write", "name"),
    [
        ("a.slp", write_sleap_project, "a SLEAP file"),
        (
            "a.analysis.h5",
            lambda path: movement.io.save_poses.to_sleap_analysis_file(POSES, path),
            "a SLEAP file",
        ),
        (
            "a.h5",
            lambda path: movement.io.save_poses.to_dlc_file(POSES, path, split_individuals=False),
            "a DeepLabCut file",
        ),
    ],
)
def test_poses(path, write, name):
    write(path)
    assert (coordinates(follow_advice(path, name)) == POINTS[:, :2]).all()


def test_mmcif():
    with chemfiles.Trajectory("models.cif", "w", "mmCIF") as file:
        for positions in FRAMES:
            frame = chemfiles.Frame()
            residue = chemfiles.Residue("ALA", 1)
            for n, position in enumerate(positions):
                frame.add_atom(chemfiles.Atom("C"), position)
                residue.atoms.append(n)
            frame.add_residue(residue)
            file.write(frame)
    assert (coordinates(follow_advice("models.cif", "an mmCIF structure")) == POINTS).all()


@pytest.mark.parametrize(
    ("kind", "name"), [("traj", "an ASE trajectory"), ("cif", "a CIF crystal structure")]
)
def test_what_ase_converts(kind, name):
    ase.io.write("file", ATOMS, kind)
    follow_advice("file", name)
    assert points_read("atoms.xyz") == pytest.approx(POINTS)


def test_the_other_files_of_lammps():
    script = """lattice sc 1
        region box block 0 2 0 2 0 2
        create_box 1 box
        create_atoms 1 box
        mass 1 40
        dump a all atom 1 atom.bin
        dump b all custom 1 custom.bin id x y z
        run 0
        write_data system"""
    subprocess.run(["lmp", "-screen", "none"], input=script, text=True, check=True)
    for path in ("atom.bin", "custom.bin"):
        assert "is a binary LAMMPS dump" in refusal("run", path, *QUICK)
    follow_advice("system", "a LAMMPS data file")
    assert "8 points" in call("homology", "atoms.xyz").stderr


def test_xdatcar():
    crystal = ase.Atoms(f"C{len(POINTS)}", POINTS, cell=[500] * 3, pbc=True)
    ase.io.write("XDATCAR", [crystal, crystal])
    follow_advice("XDATCAR", "a VASP trajectory")
    assert "2 frames" in call("run", "atoms.xyz", *QUICK).stderr
