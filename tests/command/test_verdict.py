"""Kinds of series that a verdict easily gets wrong, and what it says beside its events."""

from pathlib import Path

import numpy as np
import pytest
from conftest import call, distances, record, ring, rows, saved, table, write_series


@pytest.fixture
def random():
    return np.random.default_rng(1)


def blob(random, count=150):
    return random.normal(size=(count, 2))


def verdict(frames, *options):
    """The events, as they are listed."""
    call("run", write_series("in.csv", frames), "-o", "out", "--force", *options)
    return rows("out/events.csv")


def sentences(frames, *options):
    return [event["sentence"] for event in verdict(frames, *options)]


def remarks():
    return " ".join(record("out")["remarks"])


def sway(random, deviation, correlation, frames=40):
    values = [random.normal()]
    for _ in range(frames - 1):
        values.append(correlation * values[-1] + np.sqrt(1 - correlation**2) * random.normal())
    return deviation * np.array(values)


def hexagonal_sites():
    columns, lines = np.indices([10, 12]).reshape(2, -1)
    return np.column_stack([columns + lines % 2 / 2, lines * np.sqrt(3) / 2])


def test_a_crystal_that_melts_in_its_box_loses_its_order(random):
    sites = hexagonal_sites()
    frames = [sites + random.normal(0, 0.04 if t < 8 else 0.5, sites.shape) for t in range(16)]
    assert sentences(frames, "--box", f"10,{6 * np.sqrt(3)}") == [
        "Local order was lost between time = 7 and 8 (p < 0.001)."
    ]
    assert table("out/curves.csv")["loops"].max() < 0.5


@pytest.mark.parametrize("count", [2, 5, 11, 12, 30, 100])
def test_growth_is_one_event_over_any_number_of_frames(random, count):
    for sizes in (np.linspace(1, 100, count), 2 - np.exp(-np.linspace(0, 5, count))):
        (sentence,) = sentences([size * blob(random, 100) for size in sizes])
        assert "grew" in sentence


def test_free_diffusion_is_growth(random):
    (sentence,) = sentences(random.normal(size=(30, 100, 2)).cumsum(axis=0))
    assert sentence.startswith("The cloud gradually grew")


def test_a_sway_is_no_event_but_is_remarked_on(random):
    assert verdict([np.exp(gain) * ring(random, 150) for gain in sway(random, 0.1, 0.8)]) == []
    assert "The size fluctuates by about" in remarks()


def test_an_episode_is_two_steps(random):
    events = verdict([(1.3 if 15 <= t < 25 else 1) * blob(random) for t in range(40)])
    assert sorted((e["course"], float(e["time"])) for e in events) == [
        ("step", 14.5),
        ("step", 24.5),
    ]


def test_a_split_is_topological_whatever_the_dimensions(random):
    sides = np.where(np.arange(150) % 2, 3, -3)[:, None] * [1, 0]
    frames = [blob(random) + (t >= 10) * sides for t in range(20)]
    for dimensions in ("0", "1"):
        assert sentences(frames, "--dim", dimensions) == [
            "One group became two between time = 9 and 10 (p < 0.001)."
        ]
        assert table("out/curves.csv")["clusters"][[0, -1]].round().tolist() == [1, 2]


def test_frames_of_one_point_are_no_evidence(random):
    assert verdict([blob(random, 1 if t in (7, 8) else 60) for t in range(20)]) == []
    assert "2 frames have too few distinct points" in remarks()


@pytest.mark.parametrize("count", [2, 8, 20])
def test_fewer_points_are_no_lost_loop(random, count):
    assert verdict([ring(random, 100 if t < count / 2 else 15) for t in range(count)]) == []
    assert "from 15 to 100 points" in remarks()


def test_repeated_rows_are_no_more_evidence(random):
    pairs = ([np.repeat(blob(random, 40), 5, axis=0) for _ in range(2)] for _ in range(30))
    assert sum(bool(verdict(frames)) for frames in pairs) <= 4


def test_lost_points_stored_as_zeros_are_named_and_left_out(random):
    frames = np.array([ring(random, 100) + 20 for _ in range(20)])
    frames[10:, :5] = 0
    assert verdict(frames) == []
    assert "at time = 10, 5 rows at (0, 0)" in remarks()


def test_an_unreachable_point_hides_nothing(random):
    clouds = [ring(random, 80) if t < 8 else blob(random, 80) / 1.4 for t in range(16)]
    matrices = np.array([distances(cloud) for cloud in clouds])
    matrices[:, 0, 1:] = matrices[:, 1:, 0] = 1e16
    call("run", saved("in.npy", matrices), "--distances", "-o", "out")
    assert [event["sentence"] for event in rows("out/events.csv")] == [
        "A loop vanished between frame = 7 and 8 (p < 0.001)."
    ]


def test_a_loop_that_outgrows_the_threshold_has_not_vanished(random):
    frames = [(1 if t < 10 else 5) * ring(random, 80) for t in range(20)]
    (sentence,) = sentences(frames, "--threshold", 1)
    assert sentence.startswith("The cloud grew 5-fold")


def test_the_stated_least_change_is_found_and_a_third_of_it_is_not(random):
    frames = np.array([blob(random) for _ in range(30)])
    assert verdict(frames) == []
    assert "Tested in 30 frames" in remarks()
    least = float(remarks().split("change of about ")[1].split("%")[0]) / 100
    later = (np.arange(30) >= 15)[:, None, None]
    assert len(verdict(frames * (1 + 1.2 * least * later))) == 1
    assert verdict(frames * (1 + least / 3 * later)) == []


MOVES = {
    "shift": (lambda points: points + np.array([3, 0]), "The cloud moved"),
    "turn": (lambda points: points[:, ::-1] * [-1, 1], "The cloud turned"),
    "mirror image": (lambda points: points * [1, -1], "turned or was mirrored"),
}


@pytest.mark.parametrize("name", MOVES)
def test_rigid_moves_count_only_under_fixed_axes(random, name):
    move, remark = MOVES[name]
    frames = [blob(random) @ [[1.5, 1], [0, 0.4]] for _ in range(20)]
    frames[10:] = map(move, frames[10:])
    assert verdict(frames) == []
    assert remark in remarks()
    (event,) = verdict(frames, "--fixed-axes")
    assert (event["course"], event["earliest"], event["latest"]) == ("step", "9", "10")
    assert event["evidence"] in rows("out/curves.csv")[0]


def test_slow_reversals_are_an_event_each(random):
    switches, times = [40.5, 70.5, 100.5], np.arange(160)
    sides = np.prod([np.tanh((times - switch) / 3) for switch in switches], axis=0)
    slants = np.tanh(1.2 * sides + sway(random, 0.1, 0.8, len(times)))
    frames = [random.multivariate_normal([0, 0], [[1, r], [r, 1]], 60) for r in slants]
    events = verdict(frames, "--fixed-axes")
    assert all("reversed" in event["sentence"] for event in events)
    assert sorted(float(event["time"]) for event in events) == pytest.approx(switches, abs=2)


def test_a_step_in_one_curve_does_not_hide_a_drift_in_another(random):
    lengths = np.exp(np.interp(np.arange(120), [40, 80], [0, 0.5]) + sway(random, 0.04, 0.8, 120))
    noises = np.where(np.arange(120) < 60, 0.02, 0.08)
    frames = [
        length * (ring(random, 100, 0) + random.normal(0, noise, (100, 2)))
        for length, noise in zip(lengths, noises, strict=True)
    ]
    step, drift = verdict(frames)
    assert (step["course"], float(step["time"])) == ("step", pytest.approx(59.5, abs=1))
    assert drift["sentence"].startswith("The cloud gradually grew")
    assert float(drift["earliest"]) < 50 < 70 < float(drift["latest"])


def test_a_sentence_has_the_unit_of_the_time_column(random):
    frames = [(1 if t < 6 else 2) * ring(random, 60) for t in range(12)]
    text = Path(write_series("in.csv", frames)).read_text()
    Path("in.csv").write_text(text.replace("time", "time (ms)", 1))
    call("run", "in.csv", "--time", "time (ms)", "-o", "out")
    assert "between time = 5 and 6 ms" in rows("out/events.csv")[0]["sentence"]


def test_a_quiet_signal_that_turns_wild_steps(random):
    samples = np.arange(6000)
    noise = np.column_stack([sway(random, 1, 0.9, len(samples)) for _ in range(3)])
    strength = 5 * np.exp(sway(random, 0.3, 0.997, len(samples))) * (samples >= 3000)
    signal = noise + strength[:, None] * np.sin(0.3 * samples[:, None] + np.arange(3))
    call("run", saved("in.npy", signal), "--window", 150, "--every", 150, "-o", "out")
    event = rows("out/events.csv")[0]
    assert event["course"] == "step"
    assert abs(float(event["time"]) - 3000) <= 300


def test_aluminium_melts_and_freezes(data):
    call("run", data / "molecules/aluminium.xyz.gz", "-o", "out")
    melting, freezing = sorted(rows("out/events.csv")[:2], key=lambda event: float(event["time"]))
    assert melting["sentence"].startswith("Local order was lost")
    assert freezing["sentence"].startswith("Local order appeared")
    assert [float(melting["time"]), float(freezing["time"])] == pytest.approx([47, 71.4], abs=0.81)


@pytest.mark.parametrize("digits", [6, 16])
@pytest.mark.parametrize("second_edge", [(0, 1), (0.5, 0.75**0.5)])
def test_a_perfect_lattice_that_turns_has_no_event(second_edge, digits):
    lattice = np.indices((8, 8)).reshape(2, -1).T @ np.array([(1, 0), second_edge])
    turned = lattice @ np.array([[np.cos(0.5), np.sin(0.5)], [-np.sin(0.5), np.cos(0.5)]])
    assert verdict(8 * [lattice.round(digits)] + 8 * [turned.round(digits)]) == []
