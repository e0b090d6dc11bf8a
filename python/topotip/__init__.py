"""Whether, when and where the shape of a changing point cloud tips.

>>> import topotip
>>> result = topotip.run(topotip.simulate("rvp"))
>>> result.events
"""

from topotip._clouds import Bar, Comparison, Homology, compare, entropies, homology, umap
from topotip._cohorts import run_many
from topotip._fmri import fmri, read_scan, simulate_stroke
from topotip._library import VERSION as __version__
from topotip._result import Result, load
from topotip._series import reconstruct, run, simulate
from topotip.errors import (
    FileError,
    InputError,
    NumericalError,
    OutOfMemoryError,
    SettingError,
    TooLargeError,
    TopotipError,
    TopotipWarning,
)

__all__ = [
    "Bar",
    "Comparison",
    "FileError",
    "Homology",
    "InputError",
    "NumericalError",
    "OutOfMemoryError",
    "Result",
    "SettingError",
    "TooLargeError",
    "TopotipError",
    "TopotipWarning",
    "__version__",
    "compare",
    "entropies",
    "fmri",
    "homology",
    "load",
    "read_scan",
    "reconstruct",
    "run",
    "run_many",
    "simulate",
    "simulate_stroke",
    "umap",
]
