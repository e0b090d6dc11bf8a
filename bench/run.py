"""Times topotip beside its peers, in one run on the same cores. Usage: run.py [PART...]"""

import importlib
import os
import platform
import sys
import tempfile

import measure
import numpy as np
import threadpoolctl

PARTS = [
    "series",
    "minima",
    "high_rank",
    "verdict_cost",
    "homology",
    "small_clouds",
    "transport",
    "scale",
    "embedding",
    "cohort",
]


def main() -> int:
    blas = ", ".join(
        f"{pool['internal_api']} {pool['version']} ({pool.get('architecture')})"
        for pool in threadpoolctl.threadpool_info()
    )
    print(
        f"{platform.machine()}, {len(os.sched_getaffinity(0))} cores; "
        f"NumPy {np.__version__} on {blas}"
    )
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for part in sys.argv[1:] or PARTS:
            if part == "embedding" and not measure.DATA.is_dir():
                print(f"{part}: skipped, since {measure.DATA} is absent")
            else:
                importlib.import_module(part).run()
    print(f"Targets missed: {len(measure.missed)}")
    return 1 if measure.missed else 0


if __name__ == "__main__":
    sys.exit(main())
