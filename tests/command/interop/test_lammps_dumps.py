"""Dumps as LAMMPS writes them, each against its other columns for the same atoms."""

import subprocess

import ase.io
import numpy as np
import pytest
from conftest import call, rows
from trajectories import (
    QUICK,
    assert_has_distances,
    nearest_images,
    points_read,
    refused,
    said,
    times_read,
)

TILTED = "lattice sc 0.7\nregion box prism 0 3 0 3 0 3 1 -1 1"
PLANE = "dimension 2\nlattice sq 0.7\nregion box prism 0 6 0 6 -0.5 0.5 -2 0 0"
MOTION = """
    pair_style lj/cut 1.12
    pair_coeff * * 1 1
    neigh_modify every 1 delay 0
    fix move all nve
"""


def lammps(script):
    subprocess.run(["lmp", "-screen", "none"], input=script, text=True, check=True)


def liquid(box, script):
    lammps(
        f"""{box}
        create_box 1 box
        create_atoms 1 box
        mass 1 1
        velocity all create 3 1
        {MOTION}
        {script}"""
    )


def dumps(**columns):
    return "".join(
        f"dump {name} all custom 400 {name} id type {names}\n"
        f"dump_modify {name} sort id format float %.12f\n"
        for name, names in columns.items()
    )


@pytest.mark.parametrize("box", [TILTED, PLANE], ids=["tilted", "plane"])
def test_every_style_gives_the_positions_that_lammps_unwrapped(box):
    styles = {
        "unwrapped": "xu yu zu",
        "both": "x y z xu yu zu",
        "flags": "x y z ix iy iz",
        "scaled": "xs ys zs ix iy iz",
        "scaled_unwrapped": "xsu ysu zsu",
        "mixed": "x ys zu ix iy iz",
    }
    if box == PLANE:
        styles = {
            name: " ".join(word for word in names.split() if "z" not in word)
            for name, names in styles.items()
        }
    liquid(box, dumps(truth="xu yu zu", wrapped="x y z", **styles) + "run 2000")
    truth = np.vstack([atoms.positions for atoms in ase.io.read("truth", ":", "lammps-dump-text")])
    assert np.ptp(truth - points_read("wrapped")) > 3
    for name in styles:
        points = points_read(name, "--box", "none")
        assert points == pytest.approx(truth[:, : 2 if box == PLANE else 3], abs=1e-9), name


@pytest.mark.parametrize(
    ("box", "names"),
    [(TILTED, "xs y zs"), (PLANE, "xs ys"), (PLANE, "xu yu")],
    ids=["tilted", "scaled", "unwrapped"],
)
def test_the_box_is_the_one_that_ase_reads(box, names):
    liquid(
        box,
        f"""run 100
        write_dump all custom truth id type x y z modify format float %.12f
        write_dump all custom frame id {names} modify format float %.12f""",
    )
    atoms = ase.io.read("truth", format="lammps-dump-text")
    assert_has_distances("frame", nearest_images(atoms.positions, atoms.cell[:]))


@pytest.mark.parametrize("style", ["atom", "custom"])
def test_a_restart_repeats_its_frame_in_another_order_and_image(style):
    columns = "id x y z" if style == "custom" else ""
    first = f"dump d all {style} 100 run1 {columns}\nrun 200\nwrite_restart saved"
    liquid(TILTED.replace("0 3", "0 6"), first)
    lammps(f"read_restart saved\n{MOTION}\ndump d all {style} 100 run2 {columns}\nrun 200")
    with open("run1") as before, open("run2") as after:
        last, repeat = before.read().split("TIMESTEP")[-1], after.read().split("TIMESTEP")[1]
    assert len(set(last.splitlines()) - set(repeat.splitlines())) > 0
    assert times_read("run1", "run2", "--max-points", 20) == [0, 100, 200, 300, 400]


@pytest.mark.parametrize(("second", "options"), [("run1", "append yes"), ("run2", "first no")])
def test_a_reset_counter_is_refused(second, options):
    liquid(
        TILTED,
        f"""run 1000
        dump d all atom 100 run1
        run 200
        undump d
        reset_timestep 0
        dump d all atom 100 {second}
        dump_modify d {options}
        run 200""",
    )
    assert "timestep goes back to 0, from 1200" in refused(*{"run1", second})


def test_atoms_that_come_later_with_units_and_names():
    lammps(
        """units metal
        lattice sc 3
        region box block 0 2 0 2 0 2
        create_box 2 box
        mass * 23
        dump a all custom 10 dump id element x y z
        dump b all xyz 10 xyz
        dump_modify a units yes time yes element NA CL
        dump_modify b element NA CL
        run 10
        create_atoms 1 box
        set atom 1*3 type 2
        run 20"""
    )
    assert "Left out 2 frames without points" in said("dump", "--time", "time")
    assert times_read() == [0.02, 0.03]
    assert "Left out 2 frames without points" in said("xyz", "--time", "Timestep")
    assert times_read() == [20, 30]
    for path, label in (("dump", "element"), ("xyz", "species")):
        call("run", path, "--group", label, *QUICK)
        assert [row["group"] for row in rows("out/points.csv")] == ["CL"] * 6 + ["NA"] * 10
