"""Run by tests/install in a clean environment, where the command has written `ring`."""

import sys
from importlib.metadata import version
from pathlib import Path

import numpy as np
import topotip

matrix = np.random.default_rng(0).normal(size=(300, 300))
before = np.linalg.svd(matrix, compute_uv=False)
result = topotip.run(topotip.simulate("rvp"))
assert result.curves.equals(topotip.load("ring").curves)
assert "topological" in set(result.events["kind"])
assert topotip.__version__ == version("topotip")
assert np.array_equal(before, np.linalg.svd(matrix, compute_uv=False))
if sys.argv[1].endswith(".whl"):
    loaded = {line.split()[-1] for line in Path("/proc/self/maps").read_text().splitlines()}
    needed = [
        path
        for path in loaded
        if any(n in path for n in ("blas", "lapack", "gomp", "nifti", "jansson"))
    ]
    assert needed
    assert all(path.startswith(sys.prefix) for path in needed), needed
