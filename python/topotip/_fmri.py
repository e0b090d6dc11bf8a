"""Regional change between fMRI scans. It is validated on phantoms, and is no clinical tool."""

import ctypes
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from topotip._arrays import as_numbers
from topotip._library import Request
from topotip._result import Result
from topotip._series import run_in_folder
from topotip._sources import Source, c_bytes, c_texts, path_source
from topotip._structs import AtlasInMemory
from topotip._types import Array, Options, PathLike, is_path
from topotip.errors import InputError

# The magic of an image in one file, its place, and the least place of the voxels.
SINGLE_FILES = [(b"n+1\0", 344, 352), (b"n+2\0", 4, 544)]


def stored_voxels(stored: Any) -> Any:
    """An image's `dataobj`, mended where nibabel would read the header as voxels."""
    from nibabel.arrayproxy import ArrayProxy
    from nibabel.openers import ImageOpener

    if not isinstance(stored, ArrayProxy) or stored.offset != 0:
        return stored
    with ImageOpener(stored.file_like) as file:
        file.seek(0)
        header = file.read(348)
    for magic, place, offset in SINGLE_FILES:
        if header.startswith(magic, place):
            layout = (stored.shape, stored.dtype, offset, stored.slope, stored.inter)
            return ArrayProxy(stored.file_like, layout)
    return stored


def image_source(image: Any, name: str) -> Source:
    """In the voxels' own type, since nibabel would otherwise scale and round them."""
    if is_path(image):
        return path_source(image)
    from nibabel.nifti1 import Nifti1Image
    from nibabel.nifti2 import Nifti2Header, Nifti2Image
    from nibabel.spatialimages import SpatialImage

    if not isinstance(image, SpatialImage):
        raise InputError(
            f"{name} is a {type(image).__name__}, but must be a nibabel image or a path"
        )
    voxels = np.asanyarray(stored_voxels(image.dataobj))
    if voxels.dtype in (np.bool_, np.float16):  # which NIfTI lacks
        voxels = voxels.astype(np.float32)
    kind: Any = Nifti2Image if isinstance(image.header, Nifti2Header) else Nifti1Image
    packed = kind(voxels, image.affine, image.header, dtype=voxels.dtype)
    return Source(name, image=packed.to_bytes())


class Atlas:
    """The parts of an atlas that are in memory. Its `options` have a name in the place of each."""

    def __init__(self, options: Options) -> None:
        self.packed = AtlasInMemory()
        self.source = image_source(options["atlas"], "atlas")
        self.options = options | {"atlas": self.source.name}
        if self.source.image is not None:
            self.packed.image = c_bytes(self.source.image)
        if isinstance(options.get("names"), Mapping):
            self._take_names(options["names"])
        if "transform" in options and not is_path(options["transform"]):
            self._take_transform(options["transform"])

    def _take_names(self, names: Mapping[Any, Any]) -> None:
        try:
            self.labels = np.array([int(label) for label in names], np.int64)
        except (TypeError, ValueError, OverflowError) as cause:
            raise InputError(f"names must be keyed by the regions' labels: {cause}") from cause
        self.packed.labels = self.labels.ctypes.data
        self.packed.names = c_texts(map(str, names.values()))
        self.packed.name_count = len(names)
        self.options["names"] = "names"

    def _take_transform(self, transform: Any) -> None:
        self.matrix = as_numbers(transform, "transform")
        if self.matrix.shape != (4, 4) or not np.isfinite(self.matrix).all():
            raise InputError("transform must be a 4 x 4 matrix of finite numbers, or a path")
        self.packed.transform = self.matrix.ctypes.data
        self.options["transform"] = "transform"


def fmri(scans: Any, options: Options, progress: bool | None) -> Result:
    if not isinstance(scans, Sequence) or isinstance(scans, str) or len(scans) < 2:
        raise InputError("scans must be a list of two images or more")
    if "atlas" not in options:
        raise InputError("atlas must be a nibabel image or a path")
    sources = [image_source(scan, f"scan {number}") for number, scan in enumerate(scans)]
    atlas = Atlas(options)
    return run_in_folder(
        "fmri", sources, atlas.options, progress, borrowed=atlas, atlas=ctypes.pointer(atlas.packed)
    )


def read_scan(path: PathLike) -> tuple[Array, Array]:
    """An image file as `fmri` sees it: the voxels averaged over time, and the affine in mm."""
    sizes, affine, voxels, *_ = Request("read_scan", [path_source(path)]).run()
    return voxels.view(float).reshape(sizes.view(np.intp), order="F"), affine.view(float).reshape(
        4, 4
    )


def simulate_stroke(folder: PathLike, options: Options) -> tuple[list[Path], Path]:
    Request("simulate", [Source("stroke")], options | {"output": folder}).run()
    return [Path(folder, f"month{n}.nii.gz") for n in (3, 12)], Path(folder, "atlas.nii.gz")
