"""Images as their standards and nibabel have them, in files and in memory."""

import gzip
import struct
import subprocess
from pathlib import Path

import nibabel as nib
import numpy as np
import pytest
import topotip
from conftest import PROGRAM, call
from scipy.io import savemat

VOXELS = np.random.default_rng(0).integers(80, 120, (8, 6, 5)).astype(np.int16)
LABELS = (1 + (np.indices(VOXELS.shape)[0] > 3)).astype(np.int16)
AFFINE = nib.affines.from_matvec(nib.eulerangles.euler2mat(0.3, 0.2) * [2, 3, -4], [9, -7, 5])
VERSIONS = [nib.Nifti1Image, nib.Nifti2Image]


def saved(name, kind=nib.Nifti1Image, voxels=VOXELS, **fields):
    """The fields are set afterwards, since nibabel mends a header as it saves it."""
    image = kind(voxels, AFFINE, dtype=voxels.dtype)
    image.to_filename(name)
    if fields:
        with open(image.file_map.get("header", image.file_map["image"]).filename, "r+b") as file:
            header = kind.header_class(file.read(kind.header_class.sizeof_hdr), check=False)
            for field, value in fields.items():
                header[field] = value
            file.seek(0)
            file.write(header.binaryblock)
    return name


def assert_read(path, voxels=VOXELS, affine=AFFINE):
    found = topotip.read_scan(path)
    np.testing.assert_allclose(found[0], voxels, rtol=1e-6)
    np.testing.assert_allclose(found[1], affine, atol=1e-5)


def assert_read_as_by_nibabel(path):
    image = nib.load(path)
    assert_read(path, image.get_fdata(), image.affine)


def assert_refused(path, cause):
    with pytest.raises(topotip.InputError, match=cause):
        topotip.read_scan(path)


def field_of(scan, atlas):
    """Its header is checked as it is stored, before nibabel mends it."""
    topotip.fmri([scan, scan], atlas, output="out", force=True, steps=0)
    stored = gzip.decompress(Path("out/field.nii.gz").read_bytes())
    assert nib.Nifti1Header.diagnose_binaryblock(stored[:348]) == ""
    return nib.Nifti1Image.from_bytes(stored)


def in_unit(voxels, unit, factor):
    image = nib.Nifti1Image(voxels, np.diag([factor] * 3 + [1]) @ AFFINE)
    image.header.set_xyzt_units(unit)
    return image


@pytest.mark.parametrize("kind", VERSIONS)
@pytest.mark.parametrize("offset", [0, 348, 351, -1])
def test_an_offset_within_the_header_means_the_first_free_byte(kind, offset):
    assert_read(saved("low.nii", kind, vox_offset=offset))


@pytest.mark.parametrize("kind", VERSIONS)
def test_so_it_does_in_an_image_that_nibabel_loaded(kind):
    first, atlas = nib.load(saved("a.nii", kind)), kind(LABELS, AFFINE)
    seconds = first, nib.load(saved("low.nii", kind, vox_offset=0))
    same, low = (topotip.fmri([first, second], atlas, steps=0).regions for second in seconds)
    assert low.equals(same)


@pytest.mark.parametrize("kind", VERSIONS)
def test_extensions_are_passed_over_unless_the_offset_ignores_them(kind):
    image = kind(VOXELS, AFFINE)
    image.header.extensions.append(nib.nifti1.Nifti1Extension("comment", b"a note" * 20))
    image.to_filename("noted.nii")
    assert_read("noted.nii")
    stored = bytearray(Path("noted.nii").read_bytes())
    number, place = kind.header_class.template_dtype.fields["vox_offset"]
    stored[place : place + number.itemsize] = bytes(number.itemsize)
    Path("noted.nii").write_bytes(stored)
    assert_refused("noted.nii", "leaves no room")


@pytest.mark.parametrize(
    ("name", "kind", "offset"),
    [
        ("a.nii", nib.Nifti1Image, np.nan),
        ("a.nii", nib.Nifti1Image, 1e30),
        ("a.hdr", nib.Nifti1Pair, -16),
    ],
)
def test_an_offset_that_is_no_place_is_refused(name, kind, offset):
    assert_refused(saved(name, kind, vox_offset=offset), "vox_offset")


@pytest.mark.parametrize("kind", VERSIONS)
@pytest.mark.parametrize(("slope", "scaled"), [(0, VOXELS), (np.nan, VOXELS), (-2, 7 - 2 * VOXELS)])
def test_a_slope_of_zero_or_nan_turns_scaling_off(kind, slope, scaled):
    assert_read(saved("a.nii", kind, scl_slope=slope, scl_inter=7), scaled)


@pytest.mark.parametrize("kind", [*VERSIONS, nib.Nifti1Pair, nib.Nifti2Pair])
@pytest.mark.parametrize("order", "<>")
def test_every_real_type_is_read(kind, order):
    name = "a.nii" if kind in VERSIONS else "a.img"
    for number in ("i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f4", "f8"):
        voxels = VOXELS if number[0] == "u" else -VOXELS
        header = kind.header_class(endianness=order)
        kind(voxels.astype(number), AFFINE, header, dtype=number).to_filename(name)
        assert_read(name, voxels)


def test_other_types_and_further_axes_are_refused():
    assert_refused(saved("a.nii", voxels=VOXELS.astype(np.complex64)), "real numbers")
    colours = np.zeros(VOXELS.shape, [(letter, "u1") for letter in "RGB"])
    assert_refused(saved("a.nii", voxels=colours), "real numbers")
    twice = np.stack([VOXELS, 3 * VOXELS], axis=3)
    assert_refused(saved("a.nii", voxels=twice[:, :, :, None]), "2 voxels along axis 5")
    assert_read(saved("a.nii", voxels=twice[..., None, None]), 2 * VOXELS)


@pytest.mark.parametrize("kind", VERSIONS)
@pytest.mark.parametrize(("qform", "sform"), [(1, 2), (1, 0), (0, 5), (0, 0), (1, 77), (77, 0)])
@pytest.mark.parametrize("pixdim", [(1, 5, 6, 7), (-1, -5, 6, -7), (0, 5, 0, 7)])
def test_an_image_and_its_field_are_placed_as_by_nibabel(kind, qform, sform, pixdim):
    codes = {"qform_code": qform, "sform_code": sform, "pixdim": [*pixdim, 1, 1, 1, 1]}
    assert_read_as_by_nibabel(saved("a.nii", kind, **codes))
    scan, field = nib.load("a.nii"), field_of("a.nii", saved("atlas.nii", kind, LABELS, **codes))
    np.testing.assert_allclose(field.affine, scan.affine, atol=1e-5)
    np.testing.assert_allclose(field.header.get_zooms(), scan.header.get_zooms())
    for form in ("qform_code", "sform_code"):
        assert field.header[form] == scan.header[form]
    if qform == 1:
        np.testing.assert_allclose(field.get_qform(), scan.get_qform(), atol=1e-5)


def test_a_doubtful_mirror_is_refused():
    pixdim = [-2, 2, 3, 4, 1, 1, 1, 1]
    assert_refused(saved("a.nii", qform_code=1, sform_code=0, pixdim=pixdim), r"pixdim\[0\] = -2")
    assert_read(saved("a.nii", qform_code=1, sform_code=0, pixdim=[-1, *pixdim[1:]]))


@pytest.mark.parametrize(("unit", "factor"), [("micron", 1e3), ("meter", 1e-3)])
def test_units_are_honoured(unit, factor):
    scan = in_unit(VOXELS, unit, factor)
    scan.to_filename("scan.nii")
    assert_read("scan.nii")
    atlases = [(unit, factor), ("mm", 1), ("unknown", 1), ("unknown", factor)]
    for image, atlas in [(scan, atlases[1]), *(("scan.nii", atlas) for atlas in atlases)]:
        field = field_of(image, in_unit(LABELS, *atlas))
        assert field.header.get_xyzt_units()[0] == unit
        np.testing.assert_allclose(field.affine, scan.affine, rtol=1e-6)
        assert list(topotip.load("out").regions["voxels"]) == [120, 120]
    field = field_of(in_unit(VOXELS, "mm", 1), in_unit(LABELS, unit, factor))
    np.testing.assert_allclose(field.affine, AFFINE, rtol=1e-6)


@pytest.mark.parametrize("kind", [nib.Nifti1Pair, nib.Nifti2Pair, nib.AnalyzeImage])
@pytest.mark.parametrize(
    "names",
    [
        ("UP.HDR", "UP.IMG"),
        ("b.Hdr", "b.img"),
        ("b.hdr.gz", "b.img.gz"),
        ("b.hdr", "b.img.gz"),
        ("UP.HDR.GZ", "UP.IMG"),
        ("UP.HDR", "UP.IMG.gz"),
    ],
)
def test_a_pair_is_found_from_either_name(kind, names):
    affine = nib.load(saved("a.hdr", kind)).header.get_best_affine()
    for name, part in zip(names, ("a.hdr", "a.img"), strict=True):
        stored = Path(part).read_bytes()
        Path(name).write_bytes(gzip.compress(stored) if name.lower().endswith("gz") else stored)
    for name in names:
        assert_read(name, affine=affine)


def test_a_pair_is_not_mixed_with_its_namesake():
    saved("a.hdr", nib.Nifti1Pair)
    saved("a.hdr.gz", nib.Nifti1Pair, 2 * VOXELS)
    saved("a.HDR", nib.Nifti1Pair, 3 * VOXELS)
    for times, name in enumerate(("a.hdr", "a.hdr.gz", "a.HDR"), 1):
        assert_read(name, times * VOXELS)


def test_the_names_overrule_a_wrong_magic():
    assert_read(saved("a.nii", magic=b"ni1", vox_offset=0))
    assert_read(saved("b.hdr", nib.Nifti1Pair, magic=b"n+1"))
    assert_refused(saved("c.nii", magic=b""), "not a NIfTI")


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"scl_slope": 0.5, "origin": [3, 2, 4, 0, 0]},
        {"scl_slope": 0, "glmin": 80, "glmax": 120, "cal_min": 1, "cal_max": 5},
        {"origin": [20000, 2, 4, 0, 0]},
    ],
)
def test_analyze_has_the_scale_and_origin_of_spm(order, fields):
    header = nib.Spm2AnalyzeHeader(endianness=order)
    header.set_data_shape(VOXELS.shape)
    header.set_data_dtype(np.int16)
    header.set_zooms((2, 3, 4))
    for field, value in fields.items():
        header[field] = value
    Path("a.hdr").write_bytes(header.binaryblock)
    Path("a.img").write_bytes(VOXELS.astype(f"{order}i2").tobytes("F"))
    assert_read_as_by_nibabel("a.hdr")


def test_analyze_that_spm_moved_is_refused_with_a_way_on():
    path = saved("a.hdr", nib.AnalyzeImage)
    savemat("a.mat", {"mat": AFFINE})
    with pytest.raises(topotip.InputError, match=r"a\.mat") as refusal:
        topotip.read_scan(path)
    exec(str(refusal.value).split("Python: ")[1], {"nibabel": nib, "path": path})
    assert_read("image.nii", affine=nib.load(path).affine)


def test_damage_inside_a_gzip_file_is_found():
    """zlib reads 8 KB at a time, and here the sum is alone in the last of those."""
    stored = nib.Nifti1Image(np.ones((64, 64, 3), np.float32), AFFINE).to_bytes()
    padded = bytearray(stored[:352].ljust(1 << 14, b"\0") + stored[352:])
    struct.pack_into("f", padded, 108, 1 << 14)
    packed = bytearray(gzip.compress(padded, compresslevel=0))
    packed[3] = gzip.FNAME
    packed[10:10] = b"a" * ((7 - len(packed)) % 8192) + b"\0"
    Path("a.nii.gz").write_bytes(packed)
    assert_read("a.nii.gz", np.ones((64, 64, 3)))
    packed[-100] ^= 1
    Path("a.nii.gz").write_bytes(packed)
    assert_refused("a.nii.gz", "damaged gzip")


def test_a_scan_may_come_through_a_pipe():
    scan, atlas = saved("a.nii"), saved("atlas.nii", voxels=LABELS)
    call("fmri", scan, scan, "--atlas", atlas, "--steps", 0, "-o", "file")
    command = [PROGRAM, "fmri", scan, "-", "--atlas", atlas, "--steps", "0", "-o", "pipe"]
    subprocess.run(command, input=Path(scan).read_bytes(), check=True)
    assert Path("pipe/regions.csv").read_text() == Path("file/regions.csv").read_text()


@pytest.mark.parametrize("kind", [nib.Nifti2Image, nib.Nifti1Pair, nib.MGHImage, nib.AnalyzeImage])
def test_any_image_of_nibabel_keeps_its_place(kind):
    mask = nib.Nifti1Image(LABELS > 1, AFFINE, nib.Nifti1Header())
    field = field_of(kind(VOXELS, AFFINE), mask)
    np.testing.assert_allclose(field.affine, AFFINE, atol=1e-5)
    assert list(topotip.load("out").regions["voxels"]) == [120]
