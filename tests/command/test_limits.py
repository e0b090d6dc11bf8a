import gzip
import os
import resource
from pathlib import Path

import numpy as np
import pytest
from conftest import call, refusal, saved, table, write_series

unsanitised = pytest.mark.skipif(
    "TOPOTIP_SANITIZED" in os.environ, reason="sanitisers reserve terabytes of address space"
)


def capped(megabytes):
    limit = megabytes * 10**6
    return {
        "preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_AS, (limit, limit)),
        "timeout": 60,
    }


@unsanitised
@pytest.mark.parametrize("megabytes", [510, 900])
def test_under_a_memory_cap_what_fits_runs_and_the_rest_is_refused(series, megabytes):
    call("run", series, "-o", "small", **capped(megabytes))
    large = saved("in.npy", np.random.default_rng(0).normal(size=(6, 9000, 12)))
    message = refusal("run", large, "-o", "out", **capped(megabytes))
    assert "GB of memory" in message
    assert "--max-points" in message
    assert not Path("out").exists()
    call("run", large, "-o", "out", "--max-points", 100, **capped(megabytes))


@unsanitised
def test_a_cap_too_low_to_start_under_is_named(series):
    assert "address space" in refusal("run", series, "-o", "out", **capped(200))


def test_too_many_points_are_refused_unless_sampled():
    write_series("in.csv", np.random.default_rng(3).normal(size=(2, 70000, 2)))
    message = refusal("run", "in.csv", "-o", "out", "--ties", "index")
    assert "78 GB" in message
    assert "--max-points" in message
    call("run", "in.csv", "-o", "out", "--max-points", 20)
    assert table("out/points.csv")["point"].max() > 40000
    assert "dimension 2" in refusal("run", "in.csv", "-o", "out", "--max-points", 2001, "--dim", 2)


@unsanitised
def test_memory_follows_the_holes_and_not_the_pairs():
    cloud = np.random.default_rng(3).uniform(size=(20000, 2))
    call("homology", saved("even.npy", cloud), **capped(900))
    cloud[0] = 5
    assert "do not fit in memory" in refusal("homology", saved("apart.npy", cloud), **capped(900))
    assert "past the limit" in refusal("homology", saved("many.npy", np.ones((300000, 1))))


def array_header(shape):
    with open("header.npy", "wb") as file:
        np.lib.format.write_array_header_1_0(
            file, {"descr": "<f8", "fortran_order": False, "shape": shape}
        )
    return Path("header.npy").read_bytes()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"x,y\n" + b"1," * 20_000_000, "line of more than 16 MB"),
        (lambda: gzip.compress(b"x,y\n1,2\n" + b"\n" * 40_000_000), "200 times"),
        (lambda: (b"1," * 140_000 + b"1\n") * 2, "140001 columns"),
        (lambda: array_header((10**7, 5, 2)), "10000000 frames"),
        (lambda: array_header((2, 10**12, 2)), "GB of memory"),
        (lambda: b"99999999999\n\nC 0 0 0\n", "GB of memory"),
    ],
    ids=["line", "unpacked", "columns", "frames", "array", "atoms"],
)
def test_input_past_a_limit(content, cause):
    Path("in").write_bytes(content())
    assert cause in refusal("run", "in", "-o", "out")
