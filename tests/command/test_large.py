"""The paths that only large clouds take, against plain ones."""

import json
import os
import resource
from pathlib import Path

import gudhi
import numpy as np
import pytest
from conftest import answer, call, record, refusal, ring, saved, table
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

RANDOM = np.random.default_rng(0)


def kernel_of(cloud, scale):
    return np.exp(-cdist(cloud, cloud, "sqeuclidean") / scale**2)


def check_is_fixed_point(a, b, folder):
    """`geom` of the coupling, and that one more step of the published method would not move it."""
    found, plan = (
        json.loads(Path(folder, "compare.json").read_text()),
        np.load(f"{folder}/points.npy"),
    )
    left, right = (kernel_of(cloud, found["scale"]) for cloud in (a, b))
    gains = left @ plan @ right
    assert found["converged"]
    assert (
        abs(plan.sum(axis=0) - 1 / len(b)).sum() + abs(plan.sum(axis=1) - 1 / len(a)).sum() < 1e-4
    )
    assert found["geom"] == pytest.approx(
        (left**2).mean() + (right**2).mean() - 2 * (gains * plan).sum(), abs=2e-5
    )
    gains -= gains.mean(axis=0)
    weights = np.exp((gains - gains.max(axis=1, keepdims=True)) * 2 / 0.003)
    scales = plan.sum(axis=0) / weights.sum(axis=0)
    for _ in range(1500):
        scales = 1 / len(b) / ((1 / len(a) / (weights @ scales)) @ weights)
    following = weights * scales / (len(a) * weights @ scales)[:, None]
    assert abs(following - plan).sum() < 0.01


@pytest.mark.parametrize(
    "clouds",
    [
        (ring(RANDOM, 1100, 0.05), ring(RANDOM, 1000, 0.03) * [1.3, 1]),
        (RANDOM.normal(size=(420, 4)), RANDOM.normal(size=(450, 4)) * [1.5, 1, 1, 0.7]),
    ],
    ids=["from cells", "from modes"],
)
def test_a_rough_start_ends_at_a_minimum_of_the_whole(clouds):
    call("compare", saved("a.npy", clouds[0]), saved("b.npy", clouds[1]), "--beta", 0, "-o", "out")
    check_is_fixed_point(*clouds, "out")


def leave_no_spare_memory():
    resource.setrlimit(resource.RLIMIT_AS, (1_016_000_000,) * 2)


@pytest.mark.skipif("TOPOTIP_SANITIZED" in os.environ, reason="it would take minutes")
def test_a_plan_too_large_to_store_gives_what_a_stored_one_does():
    """Copies of points change nothing but the size of the plan."""
    a, b = RANDOM.uniform(size=(1000, 2)) ** 2, RANDOM.uniform(size=(1000, 2)) ** [1, 3]
    small, large, alone = (
        answer(
            "compare",
            saved("a.npy", np.tile(a, (n, 1))),
            saved("b.npy", np.tile(b, (n, 1))),
            "--field",
            "geom",
            "--threads",
            threads,
            preexec_fn=cap,
        )
        for n, threads, cap in ((1, 2, None), (6, 2, None), (6, 1, leave_no_spare_memory))
    )
    assert large == alone
    assert large["converged"]
    assert large["objective"] == pytest.approx(small["objective"], rel=1e-4)
    assert np.corrcoef(large["field"][:1000], small["field"])[0, 1] > 0.99


def test_matching_in_parts_is_nearly_the_best():
    a = RANDOM.uniform(size=(1300, 2)) ** [1, 2] * [2, 1]
    b = RANDOM.uniform(size=(1300, 2)) ** [1, 2] * [2, 1]
    a[:, 0], b[:, 0] = a[:, 0] ** 1.5, b[:, 0] ** 1.5
    call(
        "run",
        saved("in.npy", [a, b]),
        "--steps",
        1,
        "--geodesic",
        "lifted",
        "--beta",
        0,
        "-o",
        "out",
    )
    points = table("out/points.csv")
    middle = points[points["time"] == 0.5]
    costs = cdist(a, b, "sqeuclidean")
    least = costs[linear_sum_assignment(costs)].mean()
    # Half way, a pair's lifted coordinates are half of the step between its ends.
    lifted = [name for name in points.dtype.names if name.endswith("_lifted")]
    assert 4 * sum(middle[name].var() for name in lifted) < 3 * least
    assert len(middle) == 1300


def test_landmarks_bound_the_bars_and_carry_the_field_back():
    a, b = ring(RANDOM, 1500), np.vstack([ring(RANDOM, 1000), 0.5 * ring(RANDOM, 500) + 3])
    whole, covered = (
        answer("homology", saved("b.npy", b), "--cycles", "all", *extra)
        for extra in ([], ["--landmarks", 100])
    )
    diagrams = [
        [(bar["birth"], bar["death"]) for bar in found["bars"]] for found in (whole, covered)
    ]
    assert 0 < gudhi.bottleneck_distance(*diagrams) <= 2 * covered["covering_radius"] < 0.4
    call("run", saved("in.npy", [a, b]), "--landmarks", 100, "--field", "geom", "-o", "out")
    points, field = (
        rows[rows["time"] == 1] for rows in (table("out/points.csv"), table("out/field.csv"))
    )
    gaps = cdist(b, b[points["point"].astype(int)])
    assert gaps.min(axis=1).max() == pytest.approx(covered["covering_radius"])
    assert record("out")["covering_radius"] == covered["covering_radius"]
    assert np.array_equal(field["landmark"], points["point"][gaps.argmin(axis=1)])
    assert np.array_equal(field["field"], points["field"][gaps.argmin(axis=1)])
    pair = answer("compare", saved("a.npy", a), "b.npy", "--landmarks", 100, "--field", "geom")
    assert pair["field"] == field["field"].tolist()
    assert pair["geom"] == pytest.approx(answer("compare", "a.npy", "b.npy")["geom"], rel=0.1)
    assert "unequal masses" in refusal(
        "run", "in.npy", "--landmarks", 9, "--steps", 1, "-o", "x", status=2
    )
