"""Scans are refused if the head moved, and not if it changed."""

from pathlib import Path

import nibabel as nib
import numpy as np
import pytest
from conftest import call, refusal, rows
from nibabel.processing import resample_from_to
from scipy import ndimage, optimize
from scipy.spatial.transform import Rotation

AFFINE = np.diag([3.0, 3, 3, 1])
X, Y, Z = np.indices((36, 40, 28)) - np.array([17.5, 19.5, 13.5])[:, None, None, None]
DEPTH = np.sqrt((X / 12) ** 2 + (Y / 15) ** 2 + (Z / 9) ** 2)
LABELS = ((DEPTH < 1) & (DEPTH > 0.7)) * (1 + (X > 0))
FOLDS = ndimage.gaussian_filter(np.random.default_rng(0).normal(0, 150, DEPTH.shape), 1.2)
HEAD = ndimage.gaussian_filter((DEPTH < 1) * (100 + FOLDS), 0.6)
COMMAND = ["fmri", "a.nii", "b.nii", "--atlas", "atlas.nii", "--steps", 0, "-o", "out"]


def save(first, second, labels=LABELS, affine=AFFINE):
    for name, voxels in (("a", first), ("b", second), ("atlas", labels)):
        nib.Nifti1Image(voxels.astype(np.float32), affine).to_filename(f"{name}.nii")


def scanned(first, second):
    """With noise, but for what a mask has taken."""
    random = np.random.default_rng(1)
    return [scan + (scan != 0) * random.normal(size=scan.shape) for scan in (first, second)]


def moved(scan, shift, degrees=(0, 0, 0), sides=(1, 1, 1), order=3):
    turn = Rotation.from_rotvec(degrees, degrees=True).as_matrix() * sides / np.c_[list(sides)]
    centre = np.array(scan.shape) / 2
    offset = centre - turn @ centre + shift
    return ndimage.affine_transform(scan, turn, offset, order=order, mode="nearest")


def changed_regions(*options):
    done = call(*COMMAND, "--force", *options)
    assert "moved" not in done.stderr
    return {row["group"] for row in rows("out/events.csv")}


def assert_refused(cause="not aligned"):
    message = refusal(*COMMAND)
    assert cause in message
    assert "--assume-aligned" in message
    assert not Path("out").exists()


@pytest.mark.parametrize(
    "second",
    [
        moved(HEAD, (0.4, 0, 0)),
        moved(HEAD, (0, 1, 0)),
        moved(HEAD, (1.5, -2, 1.5)),
        moved(HEAD, 0, (3, 0, 0)),
        moved(HEAD, 0, (0, 0, 40)),
        moved(HEAD, (0, 0, 0.5)) * np.where(X > 6, 0.5, 1),
        moved(HEAD, (0, 9, 0)),
    ],
    ids=["fraction", "voxel", "far", "nod", "turn", "with a lesion", "out of reach"],
)
def test_a_head_that_moved_is_refused(second):
    save(*scanned(HEAD, second))
    assert_refused()


@pytest.mark.parametrize("outside", [0, np.nan])
@pytest.mark.parametrize("shift", [0.7, 3])
def test_so_it_is_behind_a_mask_that_did_not(outside, shift):
    scans = scanned(HEAD, moved(HEAD, (shift, 0, 0)))
    save(*(np.where(DEPTH < 1, scan, outside) for scan in scans))
    assert_refused()


def test_so_is_a_plain_box_and_a_third_scan():
    box = np.pad(np.ones((10, 9, 6)), 3)
    save(*scanned(100 * box, 100 * np.roll(box, 2, axis=0)), labels=box)
    assert "b.nii is not aligned with a.nii" in refusal("fmri", "a.nii", *COMMAND[1:])


def test_the_refusal_can_be_overruled():
    save(*scanned(HEAD, moved(HEAD, (0, 1, 0))))
    assert changed_regions("--assume-aligned") == {"1", "2"}


@pytest.mark.parametrize(
    ("second", "has_changed"),
    [
        (3 * HEAD, False),
        (moved(HEAD, (0.05, 0, 0)), False),
        (HEAD * (DEPTH < 1), False),
        (HEAD * np.where(X > 3, 0.3, 1), True),
        (HEAD * np.where(X > 3, 2, 1), True),
        (HEAD * ((X < 2) | (Y < 0)), True),
    ],
    ids=["gain", "a hair", "masked", "darker", "brighter", "gone"],
)
def test_a_head_that_kept_still_is_compared(second, has_changed):
    save(*scanned(HEAD, second))
    assert bool(changed_regions()) == has_changed


def test_noise_and_bias_are_no_movement():
    random = np.random.default_rng(2)
    white, smooth = random.normal(0, 20, (2, *HEAD.shape))
    smooth = ndimage.gaussian_filter(8 * smooth, 1.5)
    for other in (HEAD + white, HEAD + smooth, HEAD * np.exp(Y / 30), HEAD * np.exp(-DEPTH / 2)):
        for scans in ((HEAD, other), (other, HEAD)):
            save(*scanned(*scans))
            call(*COMMAND, "--force", "--max-points", 20)
            assert len(rows("out/regions.csv")) == 2


def test_a_scan_on_another_grid_is_interpolated():
    first, second = scanned(HEAD, moved(HEAD, 0.5, order=5))
    save(first, second)
    nib.Nifti1Image(second, AFFINE @ nib.affines.from_matvec(np.eye(3), [0.5] * 3)).to_filename(
        "b.nii"
    )
    assert changed_regions() == set()


def test_a_coarser_scan_is_refused_until_all_are_as_coarse():
    save(*scanned(HEAD, HEAD))
    grid = (18, 20, 14), AFFINE @ np.diag([2, 2, 2, 1])
    resample_from_to(nib.load("b.nii"), grid).to_filename("b.nii")
    assert_refused("coarsest grid")
    resample_from_to(nib.load("a.nii"), grid).to_filename("a.nii")
    assert changed_regions() == set()


def registered(scan, target, sides=(1, 1, 1)):
    """Rigidly, by least squares on smoothed copies."""
    blurred, fixed = (ndimage.gaussian_filter(image, 1) for image in (scan, target))

    def residuals(move):
        return (moved(blurred, move[:3] - 1, move[3:] - 1, sides, order=1) - fixed).ravel()

    move = optimize.least_squares(residuals, np.ones(6), diff_step=0.01, xtol=1e-3).x - 1
    return moved(scan, move[:3], move[3:], sides)


def test_registering_the_scans_mends_it():
    first, second = scanned(HEAD, moved(HEAD, (1.3, -0.6, 0.4), (2, 0, -3)))
    save(first, second)
    assert_refused()
    save(first, registered(second, first))
    assert changed_regions() == set()


def test_the_real_scans_are_refused_until_the_remedy_is_followed(data):
    """In each the head turns during the second volume, which no rigid movement undoes."""
    images = [nib.load(path) for path in sorted(data.glob("brain/ax_*.nii"))]
    first, second = (image.get_fdata() for image in images)
    target, affine = first[..., 0], images[0].affine
    brain = ndimage.binary_erosion(ndimage.binary_fill_holes(target > 400), iterations=2)
    labels = brain * (1 + (np.indices(brain.shape)[0] > 32))
    for scans in ((first, second), (second, first), (target, second)):
        save(*scans, labels, affine)
        assert_refused()
    save(
        target, registered(second[..., 0], target, nib.affines.voxel_sizes(affine)), labels, affine
    )
    assert changed_regions() == set()


@pytest.mark.parametrize(
    "rescale",
    [lambda scan: (scan - scan.mean()) / scan.std(), np.square, lambda scan: scan + 100],
    ids=["z-scored", "squared", "offset"],
)
def test_another_contrast_is_named_and_matching_histograms_mends_it(rescale):
    first, second = scanned(HEAD, HEAD)
    save(first, rescale(second))
    assert_refused("b.nii has another contrast")
    ranks = rescale(second).argsort(axis=None).argsort()
    save(first, np.sort(first, axis=None)[ranks].reshape(first.shape))
    assert changed_regions() == set()


def test_another_contrast_hides_no_movement():
    first, second = scanned(HEAD, moved(HEAD, (0, 1, 0)))
    save(first, second**2)
    assert_refused()
