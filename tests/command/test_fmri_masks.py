"""The zeros of a mask or a field of view are left out, and those of a lesion are change."""

import nibabel as nib
import numpy as np
import pytest
from conftest import call, record, refusal, rows
from scipy import ndimage
from test_fmri_movement import (
    AFFINE,
    COMMAND,
    DEPTH,
    FOLDS,
    LABELS,
    X,
    Y,
    Z,
    changed_regions,
    moved,
    save,
    scanned,
)

BRAIN = DEPTH < 1
TISSUE = 100 + FOLDS
TIGHTER = ndimage.binary_erosion(BRAIN)
SPARED = (X - 11) ** 2 + Y**2 + Z**2 > 6**2
MASKS = {
    "tighter": TIGHTER,
    "much tighter": ndimage.binary_erosion(BRAIN, iterations=2),
    "tighter on one side": TIGHTER | (X < 0),
    "top slices": Z < 5,
    "middle slices": abs(Z) > 1,
    "oblique slab": abs(Z + 0.37 * X - 0.21 * Y) < 5,
    "thin slab": abs(Z) < 3,
    "two cuts and tighter": TIGHTER & (Z + 0.3 * Y < 5) & (X > -8),
}


def left_out():
    return record("out")["voxels_left_out"]


@pytest.mark.parametrize("order", [1, -1], ids=["second", "first"])
@pytest.mark.parametrize("kept", MASKS.values(), ids=MASKS)
def test_what_one_mask_lacks_is_left_out(kept, order):
    save(*scanned(TISSUE * BRAIN, TISSUE * BRAIN * kept)[::order])
    assert changed_regions() == set()
    assert left_out() == LABELS[~kept].astype(bool).sum()


@pytest.mark.parametrize(
    ("first", "second"),
    [(BRAIN & (TIGHTER | (Y > 0)), BRAIN & (TIGHTER | (Y < 0))), (DEPTH < 9, TIGHTER)],
    ids=["each lacks some", "one has no mask"],
)
def test_zeros_are_left_out_as_nan_is(first, second):
    scans = scanned(TISSUE * first, TISSUE * second)
    save(*(np.where(first & second, scan, np.nan) for scan in scans))
    changed_regions()
    expected = rows("out/regions.csv"), left_out()
    save(*scans)
    assert f"Left out {expected[1]} labelled voxels" in call(*COMMAND, "--force").stderr
    assert (rows("out/regions.csv"), left_out()) == expected


def test_a_third_scan_has_its_own_mask():
    save(*scanned(TISSUE * TIGHTER, TISSUE * BRAIN * (Z < 5)))
    nib.Nifti1Image(TISSUE * BRAIN, AFFINE).to_filename("whole.nii")
    call("fmri", "whole.nii", *COMMAND[1:])
    assert rows("out/events.csv") == []
    assert left_out() == LABELS[~TIGHTER | (Z > 5)].astype(bool).sum()


def test_a_cut_keeps_its_edge_on_another_grid():
    first, second = scanned(TISSUE, moved(TISSUE, 0.4, order=5) * (Z < 5))
    save(first, second)
    affine = AFFINE @ nib.affines.from_matvec(np.eye(3), [0.4] * 3)
    nib.Nifti1Image(second, affine).to_filename("b.nii")
    assert changed_regions() == set()
    assert left_out() == LABELS[Z > 5].astype(bool).sum()


@pytest.mark.parametrize("order", [1, -1], ids=["second", "first"])
@pytest.mark.parametrize("spared", [SPARED, (X < 1) | (Y < 0)], ids=["ball", "quarter"])
def test_a_lesion_of_zeros_on_the_surface_is_kept_whole(spared, order):
    save(*scanned(TISSUE * BRAIN, TISSUE * BRAIN * spared)[::order])
    assert changed_regions() == {"2"}
    assert left_out() == 0


@pytest.mark.parametrize("kept", [TIGHTER, Z < 5], ids=["tighter", "top slices"])
def test_a_lesion_is_found_under_another_mask(kept):
    save(*scanned(TISSUE * BRAIN, TISSUE * BRAIN * kept * SPARED))
    assert changed_regions() == {"2"}
    assert left_out() > 0


def test_a_flat_lesion_counts_once_it_is_not_quite_zero():
    first, second = scanned(TISSUE * BRAIN, TISSUE * BRAIN * (X < 7))
    save(first, np.where(BRAIN & (X > 7), 1e-6, second))
    assert changed_regions() == {"2"}


def test_a_blank_scan_is_refused():
    save(TISSUE * BRAIN, 0 * TISSUE)
    assert "b.nii is not aligned" in refusal(*COMMAND)


def test_a_masked_head_that_moved_is_refused():
    save(*scanned(TISSUE * BRAIN, np.roll(TISSUE * TIGHTER, 2, axis=0)))
    assert "not aligned" in refusal(*COMMAND)
