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
        ",index,name\n0,3,left\n1,5,right\n2,7,back\n3,9,front\n",
        "abbreviation\tname\tindex\nL\tleft\t3\nR\tright\t5\n",
        '0 0 0 0 0 0 0 "Clear Label"\n3 255 0 0 1 1 1 "left"\n5 0 255 0 1 1 1 "right"\n',
    ],
)
def test_regions_take_their_names(labels, text):
    Path("names.txt").write_text(text)
    fmri("--names", "names.txt")
    assert [row["group"] for row in rows("out/regions.csv")] == ["5 right", "3 left"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0,3,left\n1,5,right\n2,7,back\n3,9,front\n", "line 1 has two numbers"),
        ("3,left\n5,right\n3,back\n", "line 3 gives label 3 a second name"),
        ('3,left\n5,"right" side"\n', "line 2 has a stray quote"),
        ("0,top\n1,back\n2,left\n3,front\n4,right\n", "Add 1 to its labels"),
    ],
)
def test_names_that_could_fall_on_the_wrong_region_are_refused(labels, text, cause):
    Path("names.txt").write_text(text)
    assert cause in refused("--names", "names.txt")


def test_a_long_name_is_cut_between_characters(labels):
    Path("names.txt").write_text(f"3,left\n5,{'脳' * 80}\n", encoding="utf-8")
    fmri("--names", "names.txt")
    assert rows("out/regions.csv")[0]["group"] == "5 " + "脳" * 52


def fsl_coordinates(image):
    matrix = np.diag([*image.header.get_zooms(), 1.0])
    if np.linalg.det(image.affine) > 0:
        matrix[0] = -matrix[0, 0], 0, 0, matrix[0, 0] * (image.shape[0] - 1)
    return matrix


@pytest.mark.parametrize("stretch", [(1.5, 1.5, 1.5), (-0.5, 2, 1), None])
def test_flirt_goes_by_pixdim_and_handedness(labels, stretch):
    """The atlas is twice as fine in x, and has its axes in another order."""
    atlas = nib.Nifti1Image(labels.repeat(2, axis=0).transpose(1, 0, 2), None)
    atlas.header.set_zooms((3, 1.5, 4))
    if stretch:
        atlas.set_sform(np.diag([*np.multiply(stretch, (3, 1.5, 4)), 1]), code=4)
    atlas.to_filename("other.nii")
    atlas = nib.load("other.nii")
    to_scan = nib.affines.from_matvec(np.array([[0, 0.5, 0], [1, 0, 0], [0, 0, 1]]), [-0.25, 0, 0])
    matrix = fsl_coordinates(nib.load("a.nii")) @ to_scan @ np.linalg.inv(fsl_coordinates(atlas))
    np.savetxt("m.mat", matrix)
    flirt = ["--transform", "m.mat", "--transform-kind", "flirt"]
    assert fmri(*flirt, atlas="other.nii", out="flirt") == fmri()


def test_a_matrix_of_flirt_is_known_under_any_name(labels):
    Path("m.txt").write_text("1  0  0  0  \n0  1  0  0  \n0  0  1  0  \n0  0  0  1  \n")
    assert "--transform-kind flirt" in refused("--transform", "m.txt")
    assert fmri("--transform", "m.txt", "--transform-kind", "flirt", out="flirt") == fmri()


@pytest.mark.parametrize(
    "text",
    [
        "# to the scan\n1, 0, 0, 7.5\n0, 1, 0, 0\n0, 0, 1, 0\n0, 0, 0, 1 # last\n",
        "a;b;c;d\r\n1;0;0;7,5\r\n0;1;0;0\r\n0;0;1;0\r\n0;0;0;1\r\n;;;\r\n",
        '"1","0","0","7.5"\n"0","1","0","0"\n"0","0","1","0"\n"0","0","0","1"',
        "0x1p+0 0 0 0x1.ep+2\n0 1 0 0\n0 0 1 0\n0 0 0 1\n",
    ],
)
def test_a_transform_may_be_spelt_in_many_ways(labels, text):
    save("moved.nii", labels, nib.affines.from_matvec(np.eye(3), [-7.5, 0, 0]) @ AFFINE)
    Path("m.txt").write_text(text)
    assert fmri("--transform", "m.txt", atlas="moved.nii", out="moved") == fmri()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 0 0 1 5\n0 1 0 0\n0 0 1 0\n0 0 0 1\n", "line 1"),
        ("1 0 0 0\n0 1 0 2D1\n0 0 1 0\n0 0 0 1\n", "line 2"),
        ("1 0 0 0\n0 1 0 0\n0 0 1 0\n0 0 0 1\n" * 2, "line 5"),
        ("1 0 0 0\n0 1 0 0\nnan 0 1 0\n0 0 0 1\n", "line 3"),
        ("1 0 0 0\n0 1 0 0\n0 0 1 0\n", "four rows"),
        ("#Insight Transform File V1.0\nParameters: 1 0 0 0 1 0 0 0 1 0 0 0\n", "ITK"),
    ],
)
def test_what_is_no_transform_is_refused(labels, text, cause):
    Path("m.txt").write_text(text)
    assert cause in refused("--transform", "m.txt")


def test_a_lesion_may_take_a_third_of_the_atlas(labels):
    scan = nib.load("a.nii").get_fdata()
    scan[labels == 5] = 0
    for scans in (("a.nii", save("lost.nii", scan)), ("lost.nii", "a.nii")):
        fmri("--force", scans=scans)
        assert rows("out/regions.csv")[0]["group"] == "5"


def test_a_series_without_its_mean_is_refused(labels):
    series = np.random.default_rng(1).normal(100, 5, (*SHAPE, 20))
    centred = (series - series.mean(axis=3, keepdims=True)).astype(np.float32)
    assert "mean over time" in refused(scans=("a.nii", save("centred.nii", centred)))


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
    assert "no regions" in refused(atlas=save("blank.nii", 0 * labels))
    assert "whole numbers" in refused(atlas="a.nii")
    np.savetxt("same.mat", np.eye(4))
    assert "--transform-kind" in refused("--transform", "same.mat")
    Path("short.nii").write_bytes(Path("a.nii").read_bytes()[:2000])
    assert "cut short" in refused(scans=("a.nii", "short.nii"))
    assert "not a NIfTI" in refused(scans=("a.nii", "same.mat"))


def test_an_unregistered_real_scan_is_refused(data):
    scans = sorted(data.glob("brain/ax_*.nii"))
    assert "misses the brain" in refused(scans=scans, atlas=next(data.glob("brain/Yeo*.nii.gz")))
