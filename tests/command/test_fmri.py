import json
from pathlib import Path

import nibabel as nib
import numpy as np
import pytest
from conftest import call, record, refusal, rows, table

AFFINE = np.array([[3.0, 0, 0, -24], [0, 3, 0, -20], [0, 0, 4, -10], [0, 0, 0, 1]])
SHAPE = (16, 14, 8)
SMALL = ["--steps", 0, "--max-points", 80]


def save(name, values, affine=AFFINE, kind=nib.Nifti1Image):
    kind(values, affine).to_filename(name)
    return name


@pytest.fixture
def labels():
    """Two scans and an atlas. The second scan has another gain, and a lesion in region 5."""
    random = np.random.default_rng(0)
    labels = np.zeros(SHAPE, np.int16)
    labels[2:8, 2:12, 1:7], labels[8:13, 2:10, 1:7] = 3, 5
    anatomy = (labels > 0) * random.normal(100, 10, SHAPE)
    save("a.nii", anatomy + random.normal(size=SHAPE))
    anatomy[10:13, 2:6] /= 2
    save("b.nii.gz", 3 * (anatomy + random.normal(size=SHAPE)))
    save("atlas.nii", labels)
    return labels


def fmri(*options, scans=("a.nii", "b.nii.gz"), atlas="atlas.nii", out="out"):
    call("fmri", *scans, "--atlas", atlas, *SMALL, *options, "-o", out)
    return Path(out, "regions.csv").read_text()


def refused(*options, scans=("a.nii", "b.nii.gz"), atlas="atlas.nii"):
    message = refusal("fmri", *scans, "--atlas", atlas, *options, "-o", "out")
    assert not Path("out").exists()
    return message


def test_the_phantom_shows_its_lesion_and_a_rescan_shows_nothing():
    for name, lesion in (("stroke", 0.5), ("rescan", 0)):
        call("simulate", "stroke", "--lesion", lesion, "-o", name)
        scans = [f"{name}/month{month}.nii.gz" for month in (3, 12)]
        call("fmri", *scans, "--atlas", f"{name}/atlas.nii.gz", "--steps", 0, "-o", f"{name}/out")
    truth = json.loads(Path("stroke/phantom.json").read_text())["lesion"]
    scan, field = nib.load("stroke/month3.nii.gz"), nib.load("stroke/out/field.nii.gz")
    assert scan.shape == (64, 64, 34, 60)
    first = rows("stroke/out/regions.csv")[0]
    assert first["group"] == str(truth["region"])
    for change in ("change", "total_change"):
        unchanged = [abs(float(row[change])) for row in rows("rescan/out/regions.csv")]
        assert float(first[change]) > 2 * max(unchanged)
    assert {row["group"] for row in rows("stroke/out/events.csv")} == {first["group"]}
    assert rows("rescan/out/events.csv") == []
    np.testing.assert_allclose(field.affine, scan.affine)
    peak = np.unravel_index(field.get_fdata().argmax(), scan.shape[:3])
    place = nib.affines.apply_affine(field.affine, peak)
    assert np.linalg.norm(place - truth["centre_mm"]) < truth["radius_mm"] + 6


def test_the_field_lies_on_the_scan_and_within_the_atlas(labels):
    fmri()
    field = nib.load("out/field.nii.gz")
    np.testing.assert_allclose(field.affine, AFFINE)
    values = field.get_fdata()
    assert values[labels == 0].max() == 0
    assert values[10:13, 2:6, 1:7].mean() > 3 * values[labels == 3].mean()
    assert [(row["group"], int(row["voxels"])) for row in rows("out/regions.csv")] == [
        (str(label), (labels == label).sum()) for label in (5, 3)
    ]
    assert {f"figures/{name}.svg" for name in ("slice", "group_clouds", "group_curves")} <= set(
        record("out")["files"]
    )


def test_big_endian_files_are_the_same(labels):
    nib.Nifti1Image(labels, AFFINE, nib.Nifti1Header(endianness=">")).to_filename("big.nii")
    assert fmri(atlas="big.nii", out="big") == fmri()


def test_three_scans_make_51_frames(labels):
    call(
        "fmri", "a.nii", "a.nii", "b.nii.gz", "--atlas", "atlas.nii", "--max-points", 20, "-o", "o"
    )
    assert [row["observed"] for row in rows("o/curves.csv")] == (["1", *"0" * 24] * 2 + ["1"]) * 2


def test_the_atlas_may_be_flipped_finer_or_moved(labels):
    expected = fmri()
    turned = nib.load("atlas.nii").as_reoriented([[1, -1], [2, 1], [0, -1]])
    turned.to_filename("turned.nii")
    finer = AFFINE @ nib.affines.from_matvec(np.eye(3) / 3, [-1 / 3] * 3)
    save("finer.nii.gz", np.kron(labels, np.ones((3, 3, 3), np.int16)), finer, nib.Nifti2Image)
    save("pair.img", labels.astype(np.float32), kind=nib.Nifti1Pair)
    for name in ("turned.nii", "finer.nii.gz", "pair.hdr", "pair.img"):
        assert fmri(atlas=name, out=f"{name}.out") == expected
    move = nib.affines.from_matvec(nib.eulerangles.euler2mat(0.4, 0.2), [90, 0, 5])
    save("moved.nii", labels, np.linalg.inv(move) @ AFFINE)
    np.savetxt("move.txt", move)
    assert fmri("--transform", "move.txt", atlas="moved.nii", out="moved") == expected
    # FSL's coordinates ignore the header's place, so for it the two grids already coincide.
    np.savetxt("same.mat", np.eye(4))
    flirt = ["--transform", "same.mat", "--transform-kind", "flirt"]
    assert fmri(*flirt, atlas="moved.nii", out="flirt") == expected


@pytest.mark.parametrize(
    "text",
    [
        "3.0,left\n5.0,right\n",
        "index\tname\n5\tright\n3\tleft\n",
        "3 left 1 2 3 0\n5 right 4 5 6 0",
    ],
)
def test_regions_take_their_names(labels, text):
    Path("names.txt").write_text(text)
    fmri("--names", "names.txt")
    assert [row["group"] for row in rows("out/regions.csv")] == ["5 right", "3 left"]


@pytest.mark.parametrize("how", ["umap", "separate"])
def test_scans_can_be_embedded(labels, how):
    """One layout puts a scan and its copy in the same places, and a layout for each does not."""
    fmri("--embed", how, "--max-points", 1000, scans=("a.nii", "a.nii"))
    points = table("out/points.csv")
    places = np.column_stack([points["umap1"], points["umap2"]])
    gaps = np.linalg.norm(places[points["time"] == 0] - places[points["time"] == 1], axis=1)
    assert (np.median(gaps) < 0.1 * places.std(axis=0).min()) == (how == "umap")


def test_what_cannot_be_laid_over_the_scan_is_refused(labels):
    away = save("away.nii", labels, nib.affines.from_matvec(np.eye(3), [21, 0, 0]) @ AFFINE)
    assert "misses the brain" in refused(atlas=away)
    assert "orientation" in refused(scans=("a.nii", save("lost.nii", np.ones((9, 9, 9)), None)))
    assert "whole numbers" in refused(atlas="a.nii")
    np.savetxt("same.mat", np.eye(4))
    assert "--transform-kind" in refused("--transform", "same.mat")
    Path("short.nii").write_bytes(Path("a.nii").read_bytes()[:2000])
    assert "cut short" in refused(scans=("a.nii", "short.nii"))
    assert "not a NIfTI" in refused(scans=("a.nii", "same.mat"))


def test_an_unregistered_real_scan_is_refused(data):
    scans = sorted(data.glob("brain/ax_*.nii"))
    assert "misses the brain" in refused(scans=scans, atlas=next(data.glob("brain/Yeo*.nii.gz")))
