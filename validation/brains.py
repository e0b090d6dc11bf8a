"""Lesions against rescans, on the phantom and on a real template, under each embedding."""

import csv
import json
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import masks
import movement
import nibabel as nib
import numpy as np
from command import FIRST_SEED, PROGRAM, Array, over_seeds, print_table
from nibabel.processing import resample_from_to

EMBEDDINGS = ["none", "umap", "separate"]
NEAR = 8  # mm: two voxels


@dataclass
class Lesion:
    region: int
    centre: Array
    radius: float


@dataclass
class Outcome:
    change: float  # of the lesion's region, or on a rescan the largest of any
    total_change: float
    ranks_first: bool
    peak_is_near: bool
    event: bool  # in the lesion's region, or on a rescan in any


Maker = Callable[[Path, float, int], Lesion]


def phantom(folder: Path, loss: float, seed: int) -> Lesion:
    command = f"simulate stroke -q --lesion {loss} --seed {seed} -o".split()
    subprocess.run([PROGRAM, *command, folder], check=True)
    truth = json.loads((folder / "phantom.json").read_text())["lesion"]
    return Lesion(truth["region"], np.array(truth["centre_mm"]), truth["radius_mm"])


def template(data: Path, folder: Path, loss: float, seed: int) -> Lesion:
    """With 1% noise. The lesion is the quarter of a network nearest to one of its voxels."""
    brain, atlas = (
        nib.Nifti1Image.from_filename(next(data.glob(f"brain/{name}*.gz")))
        for name in ("MNI", "Yeo")
    )
    atlas.to_filename(folder / "atlas.nii.gz")
    labels = resample_from_to(nib.squeeze_image(atlas), brain, order=0).get_fdata()
    random, region = np.random.default_rng(seed), (seed - FIRST_SEED) % 7 + 1
    voxels = np.argwhere(labels == region)
    places = nib.affines.apply_affine(brain.affine, voxels)
    centre = random.choice(places)
    reach = np.linalg.norm(places - centre, axis=1)
    radius = float(np.quantile(reach, 0.25))
    signal = brain.get_fdata()
    noise = 0.01 * signal[labels > 0].mean()
    for name in ("month3", "month12"):
        scan = signal + random.normal(0, noise, signal.shape)
        nib.Nifti1Image(scan, brain.affine).to_filename(folder / f"{name}.nii.gz")
        signal[tuple(voxels[reach <= radius].T)] *= 1 - loss
    return Lesion(region, centre, radius)


def analyse(folder: Path, lesion: Lesion | None, embedding: str, seed: int) -> Outcome:
    command = f"""fmri month3.nii.gz month12.nii.gz --atlas atlas.nii.gz --steps 0 --threads 1
        --embed {embedding} --seed {seed} -o {embedding}"""
    subprocess.run([PROGRAM, *command.split()], cwd=folder, check=True, capture_output=True)
    with open(folder / embedding / "regions.csv") as file:
        ranked = list(csv.DictReader(file))
    rows = [row for row in ranked if not lesion or row["group"] == str(lesion.region)]
    field = nib.Nifti1Image.from_filename(folder / embedding / "field.nii.gz")
    peak = np.unravel_index(field.get_fdata().argmax(), field.shape)
    place = nib.affines.apply_affine(field.affine, peak)
    return Outcome(
        max(float(row["change"]) for row in rows),
        max(float(row["total_change"]) for row in rows),
        rows[0] is ranked[0],
        bool(lesion and np.linalg.norm(place - lesion.centre) < lesion.radius + NEAR),
        any(row["events"] != "0" for row in rows),
    )


def trial(make: Maker, loss: float, seed: int) -> list[Outcome]:
    with tempfile.TemporaryDirectory() as folder:
        lesion = make(Path(folder), loss, seed)
        return [analyse(Path(folder), lesion if loss else None, how, seed) for how in EMBEDDINGS]


def validate(seeds: int, data: Path) -> bool:
    makers: dict[str, Maker] = {"phantom": phantom}
    if data.is_dir():
        makers["template"] = partial(template, data)
    rows, met = [], True
    for name, make in makers.items():
        trials = [over_seeds(partial(trial, make, loss), seeds) for loss in (0.5, 0)]
        for k, embedding in enumerate(EMBEDDINGS):
            lesions, rescans = ([outcomes[k] for outcomes in runs] for runs in trials)
            ratios = [
                min(getattr(o, change) for o in lesions) / max(getattr(o, change) for o in rescans)
                for change in ("change", "total_change")
            ]
            counts = [
                sum(o.ranks_first for o in lesions),
                sum(o.peak_is_near for o in lesions),
                sum(o.event for o in lesions),
                sum(o.event for o in rescans),
            ]
            met &= k > 0 or (ratios[0] > 2 and counts[:2] == [seeds] * 2 and counts[3] == 0)
            largest = max(o.change for o in rescans)
            rows.append(
                [name, f"`{embedding}`", f"{largest:.2g}", *(f"{r:.1f}" for r in ratios), *counts]
            )
    header = [
        "scans",
        "`--embed`",
        "largest rescan",
        "least lesion over that",
        "the same in `total`",
    ]
    header += ["ranks first", "peak is near", "event in a lesion", "event in a rescan"]
    print_table(f"Brains, {seeds} lesions and {seeds} rescans each", header, rows)
    return all([met, *(part.validate(seeds // 2 + 1, data) for part in (movement, masks))])
