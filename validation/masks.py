"""Whether the zeros of a mask or a field of view are left out, and those of a lesion are not."""

import csv
import json
import subprocess
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import movement
import nibabel as nib
import numpy as np
from command import PROGRAM, Array, over_seeds, print_table
from movement import Change, Head, ramp
from scipy import ndimage


def masked_template(data: Path, seed: int) -> Head:
    head = movement.template(data, seed)
    brain = movement.load(data, "brain/MNI*.gz").get_fdata() > 0
    return Head(head.first * brain, head.second * brain, head.labels, head.affine)


def brain_of(head: Head) -> Array:
    """A scan with no zeros has a skull, and its regions are the brain."""
    return np.asarray(head.labels > 0 if (head.second != 0).all() else head.second != 0)


def tighter(voxels: int, head: Head, _: np.random.Generator) -> Array:
    return np.asarray(ndimage.binary_erosion(brain_of(head), iterations=voxels))


def ragged(head: Head, random: np.random.Generator) -> Array:
    patches = ndimage.gaussian_filter(random.normal(size=head.second.shape), 3)
    depth = ndimage.distance_transform_cdt(brain_of(head), "taxicab")
    return np.asarray(depth > np.clip(1 + patches / patches.std(), 0, 2))


def lower_slices(head: Head, _: np.random.Generator) -> Array:
    height = np.indices(head.second.shape)[2]
    return np.asarray(height < np.quantile(height[head.labels > 0], 0.8))


def slab(head: Head, random: np.random.Generator) -> Array:
    return np.asarray(np.abs(ramp(head, random)) < 0.6, float)


def spared(head: Head, random: np.random.Generator) -> Array:
    """All but the quarter of a region that is nearest to one of its voxels."""
    region = head.labels == random.integers(1, 8)
    places = np.indices(region.shape).T
    reach = np.linalg.norm(places - random.choice(np.argwhere(region)), axis=3).T
    return np.asarray(~region | (reach > np.quantile(reach[region], 0.25)))


MASKS: dict[str, Change] = {
    "a mask 1 voxel tighter": partial(tighter, 1),
    "a mask 3 voxels tighter": partial(tighter, 3),
    "a mask 0 to 2 voxels tighter": ragged,
    "no top slices": lower_slices,
    "an oblique slab": slab,
}
LESIONS: dict[str, Change] = {
    "a lesion": spared,
    "a lesion and a tighter mask": lambda *given: spared(*given) * tighter(1, *given),
    "a lesion and a slab": lambda *given: spared(*given) * lower_slices(*given),
}


def outcome(head: Head, kept: Array, swap: bool) -> tuple[bool, bool]:
    """Whether it has an event, and whether any voxel is left out."""
    scans = [head.first, head.second * kept]
    command = "fmri 0.nii 1.nii --atlas 2.nii --steps 0 --threads 1 -o out"
    with tempfile.TemporaryDirectory() as folder:
        for number, voxels in enumerate((*scans[:: -1 if swap else 1], head.labels)):
            nib.Nifti1Image(voxels, head.affine).to_filename(f"{folder}/{number}.nii")
        subprocess.run([PROGRAM, *command.split()], cwd=folder, check=True, capture_output=True)
        record = json.loads(Path(folder, "out/run.json").read_text())
        with open(f"{folder}/out/regions.csv") as file:
            has_event = any(row["events"] != "0" for row in csv.DictReader(file))
    return has_event, record["voxels_left_out"] > 0


def trial(make: Callable[[int], Head], seed: int) -> list[tuple[bool, bool]]:
    head, random = make(seed), np.random.default_rng([seed, 2])
    return [outcome(head, keep(head, random), seed % 2 == 1) for keep in (MASKS | LESIONS).values()]


def validate(seeds: int, data: Path) -> bool:
    makers: dict[str, Callable[[int], Head]] = {"phantom": movement.phantom}
    if data.is_dir():
        makers["template"] = partial(masked_template, data)
    trials = np.array([over_seeds(partial(trial, make), seeds) for make in makers.values()])
    counts = trials.sum(axis=1)
    header = [f"{name}: {count}" for name in makers for count in ("events", "left out")]
    rows = [[name, *counts[:, k].ravel()] for k, name in enumerate(MASKS | LESIONS)]
    print_table(f"Zeros, of {seeds} pairs each", ["one scan has", *header], rows)
    events = trials[..., 0]
    return bool(events[..., len(MASKS)].all() and not events[..., : len(MASKS)].any())
