"""Whether, when and where the shape of a changing point cloud tips.

>>> import topotip
>>> result = topotip.run(topotip.simulate("rvp"))
>>> result.events
"""

from topotip._api import (
    compare,
    fmri,
    homology,
    reconstruct,
    run,
    run_many,
    simulate,
    simulate_stroke,
    umap,
)
from topotip._clouds import Bar, Comparison, Homology, entropies
from topotip._cohort import Cohort, cohort
from topotip._fmri import read_scan
from topotip._library import VERSION as __version__
from topotip._monitor import Monitor
from topotip._result import Result, load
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
    "Cohort",
    "Comparison",
    "FileError",
    "Homology",
    "InputError",
    "Monitor",
    "NumericalError",
    "OutOfMemoryError",
    "Result",
    "SettingError",
    "TooLargeError",
    "TopotipError",
    "TopotipWarning",
    "__version__",
    "cohort",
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
