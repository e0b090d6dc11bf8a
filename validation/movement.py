"""At what movement of the head false events begin, and at what movement scans are refused."""

import csv
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import nibabel as nib
import numpy as np
from command import PROGRAM, Array, over_seeds, print_table
from nibabel.processing import resample_from_to
from scipy import ndimage
from scipy.spatial.transform import Rotation


@dataclass
class Head:
    """A scan and a rescan."""

    first: Array
    second: Array
    labels: Array
    affine: Array


Change = Callable[[Head, np.random.Generator], Array]


def load(folder: Path, pattern: str) -> nib.Nifti1Image:
    return nib.Nifti1Image.from_filename(next(folder.glob(pattern)))


def phantom(seed: int) -> Head:
    with tempfile.TemporaryDirectory() as folder:
        command = f"simulate stroke -q --lesion 0 --seed {seed} -o".split()
        subprocess.run([PROGRAM, *command, folder], check=True)
        first, second = (load(Path(folder), f"month{n}*").get_fdata().mean(axis=3) for n in (3, 12))
        atlas = load(Path(folder), "atlas*")
        return Head(first, second, np.asarray(atlas.dataobj, float), np.array(atlas.affine))


def rescanned(signal: Array, labels: Array, affine: Array, seed: int) -> Head:
    noise = np.random.default_rng(seed).normal(0, 0.01, (2, *signal.shape))
    first, second = signal + noise * signal[labels > 0].mean()
    return Head(first, second, labels, affine)


def template(data: Path, seed: int) -> Head:
    brain, atlas = load(data, "brain/MNI*.gz"), load(data, "brain/Yeo*.gz")
    labels = resample_from_to(nib.squeeze_image(atlas), brain, order=0).get_fdata()
    return rescanned(np.asarray(brain.dataobj, float), labels, np.array(brain.affine), seed)


def epi(data: Path, seed: int) -> Head:
    """The regions are the eighths of the brain."""
    image = load(data, "brain/ax_asc*")
    signal = np.asarray(image.dataobj, float)[..., 0]
    brain = ndimage.binary_fill_holes(signal > signal[signal > signal.mean()].mean() / 2)
    halves = ndimage.center_of_mass(brain) < np.indices(signal.shape).T
    return rescanned(signal, brain * (1 + halves @ [1.0, 2, 4]).T, np.array(image.affine), seed)


def moved(voxels: float, degrees: float, head: Head, random: np.random.Generator) -> Array:
    """Along and about a random direction."""
    direction, sides = (
        Rotation.random(rng=random).apply([1, 0, 0]),
        np.linalg.norm(head.affine[:3, :3], axis=0),
    )
    turn = (
        Rotation.from_rotvec(degrees * direction, degrees=True).as_matrix() * sides / sides[:, None]
    )
    centre = np.array(head.second.shape) / 2
    offset = centre - turn @ centre + voxels * direction
    return np.asarray(ndimage.affine_transform(head.second, turn, offset, mode="nearest"))


def ramp(head: Head, random: np.random.Generator) -> Array:
    """From -1 to 1 across the regions, in a random direction."""
    along = (np.indices(head.labels.shape).T @ random.normal(size=3)).T
    inside = along[head.labels > 0]
    return np.asarray(2 * (along - inside.min()) / np.ptp(inside) - 1)


def noisy(head: Head, random: np.random.Generator) -> Array:
    noise = 0.1 * head.second[head.labels > 0].mean()
    return head.second + random.normal(0, noise, head.second.shape)


def lesioned(head: Head, random: np.random.Generator) -> Array:
    along = ramp(head, random)
    return np.where(along > np.quantile(along[head.labels > 0], 0.6), 0.3, 1) * head.second


STILL: dict[str, Change] = {
    "a rescan at three times the gain": lambda head, _: 3 * head.second,
    "noise of 10%": noisy,
    "a bias field of ±30%": lambda head, random: head.second * (1 + 0.3 * ramp(head, random)),
    "a lesion in 40% of the regions": lesioned,
}
MOVED: dict[str, Change] = {
    **{
        f"a shift of {n} voxel{'s' * (n > 1)}": partial(moved, n, 0)
        for n in (0.1, 0.2, 0.35, 0.5, 1, 3)
    },
    **{f"a turn of {n}°": partial(moved, 0, n) for n in (0.5, 1, 2, 5)},
}


def outcome(head: Head, second: Array) -> tuple[bool, bool]:
    """Whether it has an event if it is compared regardless, and whether it is refused."""
    command = [
        PROGRAM,
        *[
            "fmri",
            "0.nii",
            "1.nii",
            "--atlas",
            "2.nii",
            "--steps",
            "0",
            "--threads",
            "1",
            "-o",
            "out",
        ],
    ]
    with tempfile.TemporaryDirectory() as folder:
        for number, voxels in enumerate((head.first, second, head.labels)):
            nib.Nifti1Image(voxels, head.affine).to_filename(f"{folder}/{number}.nii")
        refused = subprocess.run(command, cwd=folder, capture_output=True).returncode != 0
        if refused:
            subprocess.run(
                [*command, "--assume-aligned"], cwd=folder, check=True, capture_output=True
            )
        with open(f"{folder}/out/regions.csv") as file:
            return any(row["events"] != "0" for row in csv.DictReader(file)), refused


def trial(make: Callable[[int], Head], seed: int) -> list[tuple[bool, bool]]:
    head, random = make(seed), np.random.default_rng([seed, 1])
    return [outcome(head, change(head, random)) for change in (STILL | MOVED).values()]


def validate(seeds: int, data: Path) -> bool:
    makers: dict[str, Callable[[int], Head]] = {"phantom": phantom}
    if data.is_dir():
        makers |= {"template": partial(template, data), "EPI": partial(epi, data)}
    trials = np.array([over_seeds(partial(trial, make), seeds) for make in makers.values()])
    counts = trials.sum(axis=1)
    header = [f"{name}: {count}" for name in makers for count in ("events", "refused")]
    rows = [[name, *counts[:, k].ravel()] for k, name in enumerate(STILL | MOVED)]
    print_table(f"Movement, of {seeds} pairs each", ["the second scan has", *header], rows)
    events, refused = trials[..., 0], trials[..., 1]
    return not refused[..., : len(STILL)].any() and not (events & ~refused)[..., len(STILL) :].any()
