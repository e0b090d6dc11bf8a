"""Which points and coordinates an event lies in. `make validate` measures the rates over many."""

import numpy as np
import pytest
from conftest import call, contents, distances, ring, rows, saved, table, write_series
from scipy.stats import mannwhitneyu, special_ortho_group

FRAMES, POINTS = 16, 200


@pytest.fixture
def random():
    return np.random.default_rng(0)


def halves(before, after):
    return [before() if time < FRAMES // 2 else after() for time in range(FRAMES)]


def leading_event(frames, *options):
    """With its rows of changes.csv for the frame before and the frame after."""
    call("run", saved("in.npy", np.array(frames)), "-o", "out", *options)
    event, changes = rows("out/events.csv")[0], table("out/changes.csv")
    own = changes[changes["event"] == 0]
    return event, *(
        own[own["time"] == float(event[f"time_{side}"])] for side in ("before", "after")
    )


def shares():
    return np.array([float(row["share"]) for row in rows("out/drivers.csv") if row["event"] == "0"])


def at(name, time):
    found = table(f"out/{name}.csv")
    return found[found["time"] == float(time)]


def assert_located(changes, changed):
    scores, marks = changes["score"], changes["significant"] == 1
    wins = mannwhitneyu(scores[changed], scores[~changed]).statistic
    assert wins / changed.sum() / (~changed).sum() > 0.95
    assert marks[changed].mean() > 0.5
    assert marks[~changed].sum() <= 0.1 * marks.sum()


def tumbled(frames, random):
    size = frames[0].shape[1]
    return [
        frame @ special_ortho_group.rvs(size, random_state=random) + random.normal(0, 5, size)
        for frame in frames
    ]


ON_THE_LOOP = np.arange(POINTS) < 60


def blob_gains_a_loop(random):
    def after():
        return np.vstack([[4.5, 0] + 1.2 * ring(random, 60), random.normal(size=(POINTS - 60, 2))])

    return halves(lambda: random.normal(size=(POINTS, 2)), after)


@pytest.mark.parametrize("moves", [False, True])
def test_a_new_loop_is_found_with_its_points_and_its_track(random, moves):
    frames = blob_gains_a_loop(random)
    event, before, after = leading_event(tumbled(frames, random) if moves else frames)
    assert event["extent"] == "local"
    assert before["point"].tolist() == after["point"].tolist() == list(range(POINTS))
    assert_located(after, ON_THE_LOOP)
    assert ("mostly along coordinate 1" in event["location"]) != moves
    bars, cycles = at("bars", event["time_after"]), at("cycles", event["time_after"])
    (cycle,) = bars["cycle"][bars["track"] == float(event["track"])]
    assert ON_THE_LOOP[cycles["point"][cycles["cycle"] == cycle].astype(int)].all()


def test_what_vanishes_is_marked_in_the_frame_before(random):
    event, before, _ = leading_event(blob_gains_a_loop(random)[::-1])
    assert_located(before, ON_THE_LOOP)
    assert float(event["track"]) in at("bars", event["time_before"])["track"]


def group(random, count, x, width=0.4):
    return random.normal([x, 0], width, (count, 2))


@pytest.mark.parametrize("options", [[], ["--fixed-axes"]])
def test_a_large_new_group_is_not_taken_for_the_old_one(random, options):
    frames = halves(
        lambda: group(random, 60, 0),
        lambda: np.vstack([group(random, 60, 0), group(random, 130, 5)]),
    )
    call("run", write_series("in.csv", frames), "-o", "out", *options)
    event = rows("out/events.csv")[0]
    assert event["cluster"] == "0"
    assert_located(at("changes", event["time_after"]), np.arange(190) >= 60)


def with_a_second_group(random, x, width):
    return lambda: np.vstack([group(random, 60, x, width), group(random, POINTS - 60, 0)])


def test_one_group_that_moves_is_no_stretch(random):
    frames = halves(with_a_second_group(random, 4, 0.3), with_a_second_group(random, 8, 0.3))
    _, before, after = leading_event(frames)
    assert_located(before, np.arange(POINTS) < 60)
    assert_located(after, np.arange(POINTS) < 60)
    assert shares()[0] > 0.9


def test_one_that_swells_does_so_along_no_coordinate(random):
    frames = halves(with_a_second_group(random, 5, 0.15), with_a_second_group(random, 5, 0.6))
    assert leading_event(frames)[0]["extent"] == "local"
    assert shares() == pytest.approx([0.5, 0.5], abs=0.1)


def test_a_group_that_vanishes_is_no_turn(random):
    frames = [np.vstack([group(random, 100, 0), group(random, 60, 4)]) for _ in range(FRAMES)]
    frames[:8] = [np.vstack([frame, random.normal([0, 5], 0.4, (40, 2))]) for frame in frames[:8]]
    said = call("run", write_series("in.csv", frames), "-o", "out").stderr
    assert "Three groups became two" in said
    assert "turned" not in said


def test_in_many_dimensions_a_tight_group_does_not_mark_those_around_it(random):
    frames = random.normal(size=(FRAMES, POINTS, 10))
    frames[FRAMES // 2 :, :30] = 0.1 * frames[FRAMES // 2 :, :30] + 0.5
    assert_located(leading_event(frames)[2], np.arange(POINTS) < 30)


def test_distances_have_scores_and_no_drivers(random):
    _, _, after = leading_event(list(map(distances, blob_gains_a_loop(random))), "--distances")
    assert_located(after, ON_THE_LOOP)
    assert rows("out/drivers.csv") == []


def test_ids_lay_a_round_shape_over_itself(random):
    points = ring(random, POINTS)
    angles = np.arctan2(points[:, 1], points[:, 0])
    on_the_bump = np.abs(angles) < 0.45
    bumped = np.where(on_the_bump[:, None], 1.6 * points, points)
    frames = halves(lambda: random.normal(points, 0.01), lambda: random.normal(bumped, 0.01))
    write_series("in.csv", tumbled(frames, random), ids=True)
    call("run", "in.csv", "--id", "id", "-o", "out")
    changes = table("out/changes.csv")
    assert (changes["id"] == changes["point"]).all()
    assert_located(changes[:POINTS], on_the_bump)
    assert_located(changes[POINTS : 2 * POINTS], on_the_bump)


def test_a_molten_patch_is_found_across_the_faces_of_a_box(random):
    sites = np.indices([16, 16]).reshape(2, -1).T + 0.5
    radii = np.linalg.norm((sites + 8) % 16 - 8, axis=1)
    jitter = np.where(radii < 4, 0.35, 0.04)[:, None]
    frames = halves(lambda: random.normal(sites, 0.04), lambda: random.normal(sites, jitter))
    event, _, after = leading_event(np.mod(frames, 16), "--box", "16,16")
    clear = np.abs(radii - 4.5) > 0.5
    assert_located(after[clear], radii[clear] < 4)
    assert "mostly along" not in event["location"]


@pytest.mark.parametrize("seed", range(4))
def test_and_in_a_crystal_that_tumbles(seed):
    random = np.random.default_rng(seed)
    sites = np.array([[x + y % 2 / 2, y * 0.866] for x in range(16) for y in range(18)])
    radii = np.linalg.norm(sites - 5, axis=1)
    jitter = np.where(radii < 3.5, 0.35, 0.04)[:, None]
    frames = halves(lambda: random.normal(sites, 0.04), lambda: random.normal(sites, jitter))
    clear = np.abs(radii - 4) > 0.5
    assert_located(leading_event(tumbled(frames, random))[2][clear], radii[clear] < 3.5)


@pytest.mark.parametrize(("scale", "noise"), [(1.4, 0.05), (1, 0.15), (1, 0.25)])
def test_a_ring_that_grows_or_thickens_changes_as_a_whole(random, scale, noise):
    frames = halves(lambda: ring(random, 300), lambda: scale * ring(random, 300, noise))
    event, before, after = leading_event(frames)
    assert event["extent"] == "whole"
    assert not before["significant"].any()
    assert not after["significant"].any()
    assert shares() == pytest.approx([0.5, 0.5], abs=0.15)


def test_a_split_has_its_coordinate_and_its_clusters(random):
    frames, is_small = random.normal(size=(FRAMES, POINTS, 10)), np.arange(POINTS) < 70
    frames[FRAMES // 2 :, is_small, 6] += 7
    event, _, _ = leading_event(frames)
    assert shares()[6] > 0.9
    assert shares().sum() == pytest.approx(1)
    assert (event["cluster"], event["track"]) == ("1", "")
    assert np.mean(at("points", event["time_after"])["cluster"] == is_small) > 0.97
    assert np.mean(at("points", event["time_before"])["cluster"] == 0) > 0.97


def test_shares_are_those_of_the_wasserstein_distances(random):
    """For two normal laws, it is the squared gap of their means and that of their deviations."""
    frames = random.normal(size=(FRAMES, 350, 4))
    frames[FRAMES // 2 :] = frames[FRAMES // 2 :] * [2, 1, 3, 1] + [0, 2, 1, 0]
    leading_event(frames, "--fixed-axes", "--max-iterations", 5)
    assert shares() == pytest.approx(np.array([1, 4, 5, 0]) / 10, abs=0.03)


def test_a_melt_is_along_no_axis(data):
    call("run", data / "molecules/aluminium.xyz.gz", "-o", "out")
    assert all(event["extent"] == "whole" for event in rows("out/events.csv"))
    assert table("out/drivers.csv")["share"] == pytest.approx(1 / 3, abs=0.1)


def plain_scores(points, before, after):
    """docs/where.md's score, for frames that lie still, with as many points on each side."""
    pooled = np.vstack([*before, *after])
    is_after = np.arange(len(pooled)) >= len(pooled) / 2
    nearest = np.argsort(np.linalg.norm(points[:, None] - pooled, axis=2))[:, 1:]
    shares_after = np.array([is_after[nearest[:, :k]].mean(axis=1) for k in (24, 96, 384)])
    usual, share = np.median(shares_after[1]), np.clip(shares_after, 1e-12, 1 - 1e-12)
    divergence = share * np.log(share / usual) + (1 - share) * np.log((1 - share) / (1 - usual))
    z = np.sign(share - usual) * np.sqrt(2 * np.array([[24], [96], [384]]) * divergence)
    return np.abs(z.mean(axis=0))


def test_scores_agree_with_a_plain_count_of_neighbours(random):
    """That leaves out the dispersion and the empirical null, which are near 1 for such frames."""
    frames = blob_gains_a_loop(random)
    event, before, after = leading_event(frames, "--fixed-axes")
    shown = np.vstack([frames[int(event[f"time_{side}"])] for side in ("before", "after")])
    expected = plain_scores(shown, frames[: FRAMES // 2], frames[FRAMES // 2 :])
    scores = np.concatenate([before["score"], after["score"]])
    assert np.corrcoef(scores, expected)[0, 1] > 0.99
    assert scores.max() == pytest.approx(expected.max(), rel=0.15)


def test_the_order_of_rows_and_the_unit_change_no_score(random):
    frames, order = np.array(blob_gains_a_loop(random)), random.permutation(POINTS)
    _, _, expected = leading_event(frames)
    _, _, after = leading_event(frames[:, order] * 2.0**-40, "--force")
    assert after["score"] == pytest.approx(expected["score"][order], abs=0.01)


def test_nor_do_threads(random):
    saved("in.npy", tumbled(blob_gains_a_loop(random), random))
    for threads in (1, 2):
        call("run", "in.npy", "--threads", threads, "-o", threads)
    assert contents("1") == contents("2")


def test_without_an_event_the_tables_have_only_their_headers(series):
    call("run", series, "-o", "out")
    written = contents("out")
    assert written["changes.csv"] == b"event,time,point,score,significant\n"
    assert written["drivers.csv"] == b"event,coordinate,share\n"


def test_a_group_whose_scores_tie_is_placed_at_its_centre(random):
    frames = random.normal(size=(40, 60, 2))
    frames[20:, :15, 0] += 7
    event, _, after = leading_event(frames)
    tied = np.isclose(after["score"], after["score"].max(), rtol=1e-12)
    assert tied.sum() >= 3
    group = frames[int(event["time_after"])][tied]
    central = group[np.linalg.norm(group - group.mean(axis=0), axis=1).argmin()]
    assert (central != group[0]).any()
    assert f"most plainly at ({central[0]:.4g}, {central[1]:.4g})" in event["location"]
