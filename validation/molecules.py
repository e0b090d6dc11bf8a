"""Lennard-Jones crystals and liquids in three dimensions, simulated by LAMMPS."""

import subprocess
import tempfile
from pathlib import Path

import numpy as np
from command import Array, Series
from steady import FRAMES, numbered

DENSITY = 0.95

SETUP = """
units lj
lattice fcc {density}
region box block 0 {cells} 0 {cells} 0 {cells}
create_box 1 box
create_atoms 1 box
mass 1 1
pair_style lj/cut 2.3
pair_coeff 1 1 1 1
velocity all create 1 {seed}
fix motion all nve
"""
HEAT = "fix heat all langevin {start} {end} 0.2 {seed} zero yes\nrun {steps}\n"
RECORD = """
reset_timestep 0
compute energy all pe/atom
dump atoms all custom {every} atoms.txt x y z c_energy
dump_modify atoms sort id
"""

Stage = tuple[float, float, int]  # the first and last temperature, and how many frames


def simulate(
    cells: int, settling: list[Stage], recorded: list[Stage], every: int, seed: int
) -> tuple[Series, Array]:
    """The atoms at every so many steps, and their mean potential energy."""

    def heat(stages: list[Stage]) -> str:
        return "".join(
            HEAT.format(start=start, end=end, steps=frames * every, seed=seed)
            for start, end, frames in stages
        )

    setup = SETUP.format(density=DENSITY, cells=cells, seed=seed)
    script = setup + heat(settling) + RECORD.format(every=every) + heat(recorded)
    with tempfile.TemporaryDirectory() as folder:
        command = ["lmp", "-log", "none", "-screen", "none"]
        subprocess.run(command, input=script, text=True, cwd=folder, check=True)
        lines = Path(folder, "atoms.txt").read_text().splitlines()
    atoms, heading = 4 * cells**3, 9
    starts = range(heading, len(lines), heading + atoms)
    frames = np.array([np.loadtxt(lines[start : start + atoms]) for start in starts])
    side = cells * (4 / DENSITY) ** (1 / 3)
    return numbered(list(frames[..., :3]), f"--box {side}"), frames[..., 3].mean(axis=1)


def crystal(seed: int) -> Series:
    return simulate(3, [(0.6, 0.6, 20)], [(0.6, 0.6, FRAMES - 1)], 100, seed)[0]


def liquid(seed: int) -> Series:
    return simulate(3, [(4, 4, 10), (2, 2, 10)], [(2, 2, FRAMES - 1)], 100, seed)[0]


def melting(first_new: int, seed: int) -> Series:
    """The crystal is heated far past its melting point, just before that frame."""
    stages = [(0.8, 0.8, first_new - 1), (3, 3, FRAMES - first_new)]
    return simulate(3, [(0.8, 0.8, 5)], stages, 400, seed)[0]


def slow_heating(seed: int) -> tuple[Series, float]:
    """256 atoms, heated steadily over 80 frames, and when their potential energy jumped."""
    series, energies = simulate(4, [(0.6, 0.6, 4)], [(0.6, 2, 79)], 500, seed)
    frames = np.arange(len(energies))
    errors = [
        np.linalg.lstsq(np.column_stack([frames**0, frames, frames >= cut]), energies)[1][0]
        for cut in frames[2:-1]
    ]
    return series, 1.5 + float(np.argmin(errors))
