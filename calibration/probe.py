"""The library's raw statistics, through probe.c."""

import ctypes
import os
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

BUILD = Path(os.environ.get("TOPOTIP", Path(__file__).parents[1] / "build/topotip")).parent
TERMS, MOST_CANDIDATES = 3, 2000

library = ctypes.CDLL(str(BUILD / "libprobe.so"))
doubles, size = np.ctypeslib.ndpointer(np.float64, flags="C"), ctypes.c_size_t
library.probe_candidates.argtypes = [doubles, size, size, ctypes.c_int, size, doubles]
library.probe_odds.argtypes = [ctypes.c_int, doubles, size, size, doubles]


def candidates(cloud: Array, dimension: int) -> Array:
    """A row of terms for each would-be cluster, loop or cavity."""
    terms = np.zeros((MOST_CANDIDATES, TERMS))
    points = np.ascontiguousarray(cloud)
    count = library.probe_candidates(points, *points.shape, dimension, len(terms), terms)
    if count < 0:
        raise RuntimeError("the library could not describe a cloud")
    return terms[:count].copy()


def log_odds(test: int, curves: Array) -> Array:
    """Of each row of `curves`, by a test as src/events/tails.h numbers them."""
    odds = np.zeros(len(curves))
    library.probe_odds(test, np.ascontiguousarray(curves), *curves.shape, odds)
    return odds
