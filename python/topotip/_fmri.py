"""Regional change between fMRI scans. It is validated on phantoms, and is no clinical tool."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from topotip._inputs import Array, as_numbers, is_path, staging
from topotip._library import PathLike, call
from topotip._result import Result, analyse
from topotip.errors import InputError

if TYPE_CHECKING:
    from nibabel.spatialimages import SpatialImage


def stage_image(image: Any, name: str, folder: Path) -> PathLike:
    """In the voxels' own type, since nibabel would otherwise scale and round them."""
    if is_path(image):
        return Path(image)
    from nibabel.nifti1 import Nifti1Image
    from nibabel.spatialimages import SpatialImage

    if not isinstance(image, SpatialImage):
        raise InputError(
            f"{name} is a {type(image).__name__}, but must be a nibabel image or a path"
        )
    voxels = np.asanyarray(image.dataobj)
    staged = Nifti1Image(voxels, image.affine, image.header, dtype=voxels.dtype)
    staged.to_filename(folder / f"{name}.nii")
    return folder / f"{name}.nii"


def fmri(
    scans: "Sequence[SpatialImage | PathLike]",
    atlas: "SpatialImage | PathLike",
    *,
    names: Mapping[int, str] | PathLike | None = None,
    transform: ArrayLike | PathLike | None = None,
    output: PathLike | None = None,
    progress: bool | None = None,
    **options: Any,
) -> Result:
    """Which of the atlas's regions changed between scans, given earliest first.

    `transform` is a 4 x 4 matrix from the atlas's millimetres to the scans'. The other options are
    those of `topotip fmri`. See the result's `regions` and `field_image`.
    """
    if not isinstance(scans, Sequence) or isinstance(scans, str):
        raise InputError("scans must be a list of two images or more")
    with staging() as folder:
        paths = [stage_image(scan, f"scan{number}", folder) for number, scan in enumerate(scans)]
        options.update(atlas=stage_image(atlas, "atlas", folder), names=names, transform=transform)
        if isinstance(names, Mapping):
            options["names"] = folder / "names"
            pd.Series(dict(names)).to_csv(options["names"], sep="\t", header=False)
        if transform is not None and not is_path(transform):
            options["transform"] = folder / "transform"
            np.savetxt(options["transform"], as_numbers(transform, "transform"))
        return analyse("fmri", paths, options, output, progress)


def read_scan(path: PathLike) -> tuple[Array, Array]:
    """A NIfTI file as `fmri` sees it: the voxels averaged over time, and the affine."""
    sizes, affine, voxels = np.split(np.frombuffer(call("scan", [path], {})).copy(), [3, 19])
    return voxels.reshape(sizes.astype(int), order="F"), affine.reshape(4, 4)


def simulate_stroke(folder: PathLike, **options: Any) -> tuple[list[Path], Path]:
    """Writes the phantom of `topotip simulate stroke`, and returns its scans and its atlas."""
    call("simulate", ["stroke"], options | {"output": folder})
    return [Path(folder, f"month{n}.nii.gz") for n in (3, 12)], Path(folder, "atlas.nii.gz")
