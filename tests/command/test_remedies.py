"""What a refusal of the library's advises is an option that works beside those given."""

import re
from pathlib import Path

import numpy as np
import pytest
from conftest import call, refusal, saved, table


def advice_of(message):
    return re.search(r"topotip: .*; (.*)", message)[1]


@pytest.mark.parametrize(
    ("given", "advised"),
    [
        ("", ["--landmarks", "--max-points"]),
        ("--steps 1", ["--max-points"]),
        ("--keyframes 2", ["--max-points"]),
        ("--bootstrap 2", ["--max-points"]),
        ("--max-points 69000", ["--max-points"]),
    ],
)
def test_ways_to_fewer_points(given, advised):
    frames = saved("in.npy", np.random.default_rng(0).normal(size=(3, 70000, 1)))
    arguments = ["run", frames, "-o", "out", "--ties", "index", "--force"]
    assert re.findall(r"--[a-z-]+", advice_of(refusal(*arguments, *given.split()))) == advised
    kept = [] if "--max-points" in given else given.split()
    for option in advised:
        call(*arguments, *kept, option, 30)


def test_too_many_frames_are_advised_to_be_thinned():
    frames = saved("in.npy", np.random.default_rng(0).normal(size=(4004, 3, 1)))
    arguments = ["run", frames, "-o", "out", "--all-pairs"]
    assert advice_of(refusal(*arguments)) == "keep fewer with --every"
    assert advice_of(refusal(*arguments, "--every", 2)) == "keep fewer with --every above 2"
    call(*arguments, "--every", 500)


def test_windows_are_advised_a_longer_stride():
    np.savetxt("in.csv", np.random.default_rng(0).normal(size=12000), header="x", comments="")
    arguments = ["run", "in.csv", "-o", "out", "--window", 10, "--all-pairs"]
    assert advice_of(refusal(*arguments)) == "keep fewer with --every above 5"
    call(*arguments, "--every", 2000)


def test_scans_are_advised_only_what_their_command_has():
    call("simulate", "stroke", "-o", "study")
    scans, atlas = ["study/month3.nii.gz", "study/month12.nii.gz"], "study/atlas.nii.gz"
    arguments = ["fmri", *scans, "--atlas", atlas, "-o", "out", "--all-pairs", "--embed", "none"]
    assert advice_of(refusal(*arguments, "--steps", 2000)) == "keep fewer with a lower --steps"
    call(*arguments, "--steps", 1, "--max-points", 20)


def test_a_signal_is_not_advised_ids():
    np.savetxt("in.csv", np.random.default_rng(0).normal(size=40), header="x", comments="")
    arguments = ["run", "in.csv", "-o", "out", "--window", 20, "--steps", 1, "--match"]
    assert advice_of(refusal(*arguments, "id", status=2)) == "use --match transport"
    call(*arguments, "transport")


def test_frames_that_share_no_ids_are_advised_transport():
    Path("in.csv").write_text("time,name,x\n0,a,1\n0,b,2\n1,c,1\n1,d,3\n")
    arguments = ["run", "in.csv", "-o", "out", "--id", "name", "--steps", 1, "--match"]
    assert refusal(*arguments, "id").endswith("with --match transport\n")
    call(*arguments, "transport")


def test_a_box_is_advised_to_be_left_out():
    frames = saved("in.npy", np.random.default_rng(0).uniform(size=(2, 20, 2)))
    arguments = ["run", frames, "-o", "out", "--steps", 1, "--box"]
    assert advice_of(refusal(*arguments, "1,1", status=2)).endswith("with --box none")
    call(*arguments, "none")


def test_a_frame_at_its_limit_of_points_has_bands():
    """About half of all replicates have more rows than their frame."""
    frames = saved("in.npy", np.random.default_rng(0).integers(0, 6, size=(2, 2000, 2)))
    call("run", frames, "-o", "out", "--dim", 2, "--bootstrap", 4, "--max-iterations", 2)
    curves = table("out/curves.csv")
    assert (curves["size_low"] < curves["size"]).all()


def test_a_solve_that_does_not_converge_does_so_as_advised():
    random = np.random.default_rng(0)
    light, heavy = random.standard_cauchy((90, 2)), random.standard_cauchy((80, 2)) ** 3
    arguments = ["compare", saved("a.npy", light), saved("b.npy", heavy), "--kernel", "squared"]
    assert "Try --eps-points 0." in call(*arguments).stderr
    assert "converge" not in call(*arguments, "--eps-points", 0).stderr


@pytest.mark.parametrize(
    "options", ["--standardize", "--fixed-axes", "--embed umap", "--steps 1", ""]
)
def test_what_a_files_box_forbids_runs_without_it(options):
    """Without options, only the first frame has a box."""
    lattice = 'Lattice="5 0 0 0 5 0 0 0 5"'
    atoms = "".join(f"C {x} {y} {z}\n" for x, y, z in np.random.default_rng(0).random((20, 3)))
    Path("in.xyz").write_text(f"20\n{lattice}\n{atoms}20\n{lattice if options else ''}\n{atoms}")
    arguments = ["run", "in.xyz", "-o", "out", *options.split()]
    assert "--box none" in refusal(*arguments, status=2 if options else 1)
    call(*arguments, "--box", "none")
