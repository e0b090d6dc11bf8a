import gzip
import os
import re
import resource
import subprocess
from pathlib import Path

import numpy as np
import pytest
from conftest import call, contents, refusal, ring, saved, table, write_series
from scipy.spatial.distance import cdist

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
@pytest.mark.parametrize("megabytes", [376, 766])
def test_under_a_memory_cap_what_fits_runs_and_the_rest_is_refused(series, megabytes):
    call("run", series, "-o", "small", **capped(megabytes))
    large = saved("in.npy", np.random.default_rng(0).normal(size=(6, 9000, 12)))
    message = refusal("run", large, "-o", "out", **capped(megabytes))
    assert "GB of memory" in message
    assert "--max-points" in message
    assert not Path("out").exists()
    call("run", large, "-o", "out", "--max-points", 100, **capped(megabytes))


def advised_size(message):
    return int(re.search(r"at most (\d+) points", message)[1])


def normal(*shape):
    return np.random.default_rng(0).normal(size=shape)


def uniform(*shape):
    return np.random.default_rng(0).uniform(size=shape)


def street_distances(frames):
    """They are not Euclidean, so their kernel has full rank."""
    return np.array([cdist(frame, frame, "cityblock") for frame in frames], dtype="f4")


def command_line(frames, words):
    """Memory does not depend on the iterations, so there are few."""
    command, *options = words.split()
    if command == "homology":
        return [command, saved("a.npy", frames[0]), *options]
    inputs = [saved(f"{number}.npy", frame) for number, frame in enumerate(frames)]
    return [command, *inputs, "-o", "out", "--max-iterations", 2, *options]


MODES = {
    "run": lambda: normal(2, 9000, 30),
    "compare": lambda: normal(2, 3000, 30),
    "homology": lambda: normal(1, 9000, 30),
    "run --threads 1": lambda: normal(2, 100000, 2),
    "run --reference 0": lambda: normal(2, 2500, 2) * [[[1]], [[30]]],
    "compare --box 1,1,1": lambda: uniform(2, 3000, 3),
    "run --distances": lambda: street_distances(normal(2, 700, 3)),
    "compare --distances": lambda: street_distances(normal(2, 700, 3)),
    "run --ties index": lambda: uniform(2, 6000, 2),
    "run --incidence harmonic": lambda: [ring(np.random.default_rng(0), 6000)] * 2,
    "run --dim 0": lambda: normal(2, 3000, 30),
    "run --dim 2": lambda: normal(2, 2001, 3),
    "run --cycles all": lambda: normal(2, 3000, 30),
    "run --eps-points 0": lambda: normal(2, 3000, 30),
    "run --kernel euclidean": lambda: normal(2, 3000, 2),
    "run --kernel squared": lambda: normal(2, 6000, 30),
    "run --steps 1": lambda: normal(2, 3000, 30),
    "run --steps 1 --geodesic lifted": lambda: normal(2, 3000, 30),
    "run --steps 1 --distances": lambda: street_distances(normal(2, 700, 3)),
    "run --all-pairs": lambda: normal(3, 3000, 30),
    "run --bootstrap 2": lambda: normal(2, 3000, 30),
}


@unsanitised
@pytest.mark.parametrize("words", MODES)
def test_the_size_that_is_advised_runs_under_the_same_cap(words):
    arguments = command_line(MODES[words](), words)
    message = refusal(*arguments, **capped(376))
    assert "--max-points" in message
    assert not Path("out").exists()
    call(*arguments, "--max-points", advised_size(message), **capped(376))


@unsanitised
@pytest.mark.parametrize(
    ("coordinates", "words", "gigabytes"),
    [
        (2, "run", 0.66),
        (3, "run", 1.1),
        (30, "run", 1.7),
        (3, "run --box 9,9,9", 1.7),
        (3, "run --kernel euclidean", 1.7),
        (30, "run --eps-points 0", 14),
        (9, "homology", 1.0),
        (3, "homology --box 9,9,9", 1.0),
    ],
)
def test_the_estimates_are_those_of_the_manual(coordinates, words, gigabytes):
    message = refusal(*command_line(normal(2, 9000, coordinates), words), **capped(376))
    assert float(re.search(r"about (\S+) GB", message)[1]) == pytest.approx(gigabytes, rel=0.1)


@unsanitised
def test_the_size_that_is_advised_runs_in_a_tilted_box():
    header = 'Lattice="1 0 0 0.4 1 0 0.2 0.3 1" Properties=species:S:1:pos:R:3'
    with open("in.xyz", "w") as file:
        for frame in uniform(2, 2000, 3):
            print(
                len(frame), header, *(f"Ar {x} {y} {z}" for x, y, z in frame), sep="\n", file=file
            )
    arguments = ["run", "in.xyz", "-o", "out", "--max-iterations", 2]
    size = advised_size(refusal(*arguments, **capped(376)))
    call(*arguments, "--max-points", size, **capped(376))


@unsanitised
def test_too_many_landmarks_are_advised_fewer():
    arguments = command_line(normal(2, 4000, 30), "run")
    message = refusal(*arguments, "--landmarks", 3000, **capped(376))
    assert message.endswith("with --landmarks\n")
    call(*arguments, "--landmarks", advised_size(message), **capped(376))


@unsanitised
def test_rows_do_not_keep_the_frames_that_their_landmarks_cover():
    frames = saved("in.npy", normal(24, 5000, 60).astype("f4"))
    call("run", frames, "-o", "out", "--landmarks", 10, **capped(376))


@unsanitised
def test_a_low_rank_fits_where_a_full_one_does_not():
    flat = normal(2, 2000, 30) * (np.arange(30) < 2)
    call(*command_line(flat, "compare --force"), **capped(466))
    assert "GB of memory" in refusal(
        *command_line(normal(2, 2000, 30), "compare --force"), **capped(466)
    )


@unsanitised
def test_the_squared_kernel_takes_more_coordinates_than_lapack_does():
    frames = normal(2, 12, 3)
    call(*command_line(frames, "run --kernel squared --eps-points 0"))
    few = table("out/curves.csv")["geom"]
    wide = np.pad(frames, [(0, 0), (0, 0), (0, 33000)])
    call(*command_line(wide, "run --kernel squared --eps-points 0 --force"), **capped(466))
    assert table("out/curves.csv")["geom"] == pytest.approx(few, abs=1e-9)


@unsanitised
@pytest.mark.parametrize(("dimension", "count"), [(1, 500), (2, 200)])
def test_classes_that_outgrow_the_memory_are_refused(dimension, count):
    """Where a point is near only to those of other parts, most edges or triangles start a class."""
    parts = np.arange(count) % (dimension + 1)
    matrix = np.where(parts[:, None] == parts, 2.0, 1.0) - 2 * np.eye(count)
    arguments = ["homology", saved("in.npy", matrix), "--distances", "--dim", dimension]
    assert "so many, that they do not fit in memory" in refusal(*arguments, **capped(376))


@unsanitised
def test_groups_that_fit_only_one_at_a_time_are_worked_in_turn():
    """A far point brings in every edge, which no estimate foresees."""
    large, small = uniform(6000, 2), uniform(20, 2)
    large[0] = 5
    with open("in.csv", "w") as file:
        print("time,part,x,y", file=file)
        for part, frames in enumerate([(small, small), (small, large), (small, small)]):
            for time, frame in enumerate(frames):
                print(*(f"{time},{part},{x},{y}" for x, y in frame), sep="\n", file=file)
    arguments = ["run", "in.csv", "--group", "part", "--dim", 0, "--max-iterations", 2]
    call(*arguments, "-o", "two", "--threads", 2, **capped(1500))
    call(*arguments, "-o", "one", "--threads", 1)
    assert contents("two") == contents("one")


@unsanitised
@pytest.mark.parametrize("megabytes", [376, 385, 395])
def test_umap_advises_as_many_frames_as_fit(megabytes):
    arguments = ["run", saved("in.npy", normal(90, 40, 1000)), "-o", "out", "--embed"]
    message = refusal(*arguments, "umap", **capped(megabytes))
    frames = int(re.search(r"at most (\d+) frames with --every", message)[1])
    call(*arguments, "umap", "--every", -(-90 // frames), **capped(megabytes))


@pytest.mark.parametrize(
    ("shape", "options", "limit"),
    [
        ((2, 262145, 1), "", 262144),
        ((2, 65537, 9), "", 65536),
        ((2, 65537, 1), "--incidence harmonic", 65536),
        ((2, 65537, 1), "--box 9", 65536),
        ((2, 32767, 1), "--box 9 --eps-points 0", 32766),
        ((2, 32767, 1), "--kernel euclidean --eps-points 0", 32766),
        ((2, 2001, 1), "--dim 2", 2000),
        ((2, 3, 1), "--steps 999999", 1000000),
        ((2, 3, 1), "--steps 1999 --all-pairs", 2000),
        ((2, 7, 2049), "--steps 1", 2048),
        ((3, 666667, 1), "--embed umap --max-points 9", 2000000),
    ],
)
def test_one_more_than_a_limit_is_refused(shape, options, limit):
    message = refusal("run", saved("in.npy", normal(*shape)), "-o", "out", *options.split())
    assert re.search(rf"limit (of|is) {limit}\b", message)
    assert not Path("out").exists()


MANY_CORES = """
#define _GNU_SOURCE
#include <dlfcn.h>
#include <unistd.h>
long sysconf(int name) {
    long (*real)(int) = (long (*)(int))dlsym(RTLD_NEXT, "sysconf");
    return name == _SC_NPROCESSORS_CONF || name == _SC_NPROCESSORS_ONLN ? 64 : real(name);
}
"""


@unsanitised
@pytest.mark.parametrize("setting", [{}, {"OMP_NUM_THREADS": "16"}])
def test_a_cap_on_a_machine_of_many_cores_leaves_room_to_work(series, setting):
    compile_line = ["cc", "-shared", "-fPIC", "-x", "c", "-", "-o", "cores.so"]
    subprocess.run(compile_line, input=MANY_CORES, text=True, check=True)
    environment = os.environ | setting | {"LD_PRELOAD": str(Path("cores.so").resolve())}
    call("run", series, "-o", "capped", env=environment, **capped(1500))
    call("run", series, "-o", "free")
    assert contents("capped") == contents("free")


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
    call("homology", saved("even.npy", cloud), **capped(766))
    cloud[0] = 1e9
    call("homology", saved("apart.npy", cloud), **capped(766))
    call("homology", saved("in_space.npy", np.pad(cloud, [(0, 0), (0, 1)])), **capped(766))
    hollow = saved("hollow.npy", ring(np.random.default_rng(3), 20000, 0))
    assert "do not fit in memory" in refusal("homology", hollow, **capped(766))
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
        (lambda: b"time,x\n0,1\n0,1.1e300\n1,1\n1,2\n", "1e300"),
    ],
    ids=["line", "unpacked", "columns", "frames", "array", "atoms", "value"],
)
def test_input_past_a_limit(content, cause):
    Path("in").write_bytes(content())
    assert cause in refusal("run", "in", "-o", "out")
