"""`cohort` beside plain versions of its tests. `make validate` measures their rates."""

import shutil
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import topotip
from conftest import call, ring
from scipy.stats import spearmanr

NEVER = 99
DAYS = {"control": [5, 6, 7, 6, 8], "treated": [11, 13, NEVER, 12, NEVER]}


def subject(random, tips_on, days=range(18), points=50):
    frames = [
        ring(random, points) if day < tips_on else random.normal(0, 0.5, (points, 2))
        for day in days
    ]
    return pd.DataFrame(np.vstack(frames), columns=["x", "y"]).assign(time=np.repeat(days, points))


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """The third treated subject drops out on day 9."""
    folder, random = tmp_path_factory.mktemp("cohort"), np.random.default_rng(0)
    lines = ["Trial 12", "", "Subject;Path;Arm;Recovery;site;age"]
    for arm, days in DAYS.items():
        for number, day in enumerate(days):
            name = f"{len(lines):03d}"
            seen = range(10 if (arm, number) == ("treated", 2) else 18)
            subject(random, day, seen).to_csv(folder / f"{name}.csv", index=False)
            recovery = f"{min(day, 15) + number / 10}".replace(".", ",")
            spelt = arm.title() if number == 3 else arm
            lines.append(f"{name};{name}.csv;{spelt};{recovery};0{number};{40 + number}")
    (folder / "all.csv").write_text("\n".join(lines))
    return folder, topotip.run_many(folder / "all.csv", folder / "out", progress=False)


@pytest.fixture
def out(made):
    return shutil.copytree(made[0] / "out", Path("out"))


@pytest.fixture
def study(out):
    return topotip.cohort(out, by="arm", scores=["recovery"])


def rows_of(study, test):
    return study.tests[study.tests["test"] == test]


def test_the_manifests_numbers_stay_numbers_and_its_labels_stay_text(made, study):
    for table in (made[1].drop_duplicates("subject"), study.subjects):
        assert table.iloc[1][["subject", "Recovery", "site", "age"]].tolist() == [
            "004",
            6.1,
            "01",
            41,
        ]
        assert (table["Recovery"].dtype, table["age"].dtype) == (float, int)


def test_those_that_did_not_tip_are_censored(study):
    assert study.subjects["tipped"].tolist() == [
        day != NEVER for days in DAYS.values() for day in days
    ]
    assert study.subjects["time"].tolist() == [4.5, 5.5, 6.5, 5.5, 7.5, 10.5, 12.5, 9, 11.5, 17]


def restricted_mean(times, tipped, horizon):
    """Under Kaplan and Meier's curve from 0, step by step."""
    area, share, last = 0, 1, 0
    for time in sorted(set(times[tipped & (times <= horizon)])):
        area, last = area + share * (time - last), time
        share *= 1 - np.sum(tipped & (times == time)) / np.sum(times >= time)
    return area + share * (horizon - last)


def test_the_tipping_times_test_is_that_of_a_plain_version(study):
    times, tipped = (study.subjects[name].to_numpy().reshape(2, 5) for name in ("time", "tipped"))
    means, values = [], []
    for own, flags in zip(times, tipped, strict=True):
        means.append(restricted_mean(own, flags, 17))
        values += [
            5 * means[-1] - 4 * restricted_mean(np.delete(own, i), np.delete(flags, i), 17)
            for i in range(5)
        ]

    def welch(members):
        a, b = np.take(values, members), np.delete(values, members)
        return abs(a.mean() - b.mean()) / np.sqrt(a.var(ddof=1) + b.var(ddof=1))

    all_ways = np.array([welch(list(members)) for members in combinations(range(10), 5)])
    (row,) = rows_of(study, "tipping time").itertuples()
    assert row.effect == pytest.approx(means[1] - means[0])
    assert row.p_value == pytest.approx(np.mean(all_ways >= all_ways[0] - 1e-9))
    assert 0 < row.low < row.effect < row.high
    assert (row.variable, row.comparison, row.subjects) == ("Arm", "treated - control", 10)


def test_the_curves_differ_between_the_arms_tipping_times(study):
    rows = rows_of(study, "curves")
    found = rows[rows["p_value"] <= 0.05]
    assert "loops" in found["variable"].tolist()
    assert 5 <= found["earliest"].min() <= found["latest"].max() <= 12
    assert ((rows["low"] > 0) | (rows["high"] < 0)).tolist() == (rows["p_value"] <= 0.05).tolist()


def test_the_curves_test_is_that_of_a_plain_version(made, out):
    """Without the subject that dropped out, all were seen on the same days."""
    names = [f"{number:03d}" for number in (3, 4, 5, 6, 8, 9, 11, 12)]
    manifest = pd.DataFrame({"subject": names, "arm": list("aaaabbbb")})
    rows = rows_of(topotip.cohort(out, "arm", manifest=manifest), "curves").set_index("variable")
    values = np.array([made[1][made[1]["subject"] == name][rows.index] for name in names])
    shared = 0.1 * values.var(axis=0)

    def largest(members):
        a, b = values[members], np.delete(values, members, axis=0)
        variance = (a.var(axis=0, ddof=1) + b.var(axis=0, ddof=1) + 2 * shared) / 4
        return (abs(a.mean(axis=0) - b.mean(axis=0)) / np.sqrt(variance + 1e-22)).max(axis=0)

    all_ways = np.array([largest(list(members)) for members in combinations(range(8), 4)])
    expected = np.mean(all_ways.max(axis=1)[:, None] >= all_ways[0] - 1e-6, axis=0)
    assert rows["p_value"].tolist() == pytest.approx(expected)


def test_a_score_goes_with_the_tipping_time(study, out):
    first = rows_of(study, "score").iloc[0]
    assert (first["variable"], first["comparison"]) == ("Recovery", "tipping time")
    assert first["p_value"] < 0.01
    tipped = study.subjects[study.subjects["tipped"]]
    rows = topotip.cohort(out, scores="Recovery", manifest=tipped[["subject"]]).tests.set_index(
        "comparison"
    )
    assert rows["effect"]["tipping time"] == pytest.approx(
        spearmanr(tipped["time"], tipped["Recovery"])[0]
    )
    assert rows["effect"]["size of the change"] == pytest.approx(
        spearmanr(tipped["change"], tipped["Recovery"])[0]
    )


def run_arms(make, count=6):
    random = np.random.default_rng(1)
    arms = ["a"] * count + ["b"] * count
    topotip.run_many([make(random, arm) for arm in arms], "arms", progress=False)
    return topotip.cohort("arms", "arm", manifest={"subject": range(2 * count), "arm": arms})


@pytest.mark.parametrize(
    ("a", "b"), [(range(26), range(0, 26, 2)), (range(0, 60, 4), range(2, 60, 4))]
)
def test_arms_that_were_only_seen_at_different_times_do_not_differ(a, b):
    study = run_arms(lambda random, arm: subject(random, 12.2, np.array(a if arm == "a" else b)))
    assert study.subjects["time"].nunique() > 1
    assert study.tests["p_value"].min() > 0.05
    assert study.tests["low"][0] <= 0 <= study.tests["high"][0]


def test_nor_do_arms_that_only_have_different_numbers_of_points():
    study = run_arms(lambda random, arm: subject(random, 0, range(4), 30 if arm == "a" else 150))
    assert study.tests["p_value"].min() > 0.05
    assert "No subject of a or b tipped." in repr(study)
    assert "numbers of points" in study.remarks[0]


@pytest.mark.parametrize("as_numbers", [False, True])
def test_dates_count_from_each_subjects_first_frame(as_numbers):
    def dated(random, arm):
        table, start = (
            subject(random, 7, range(14)),
            pd.Timestamp("2026-01-05" if arm == "a" else "2026-06-24"),
        )
        dates = start + pd.to_timedelta(table["time"], "D")
        return table.assign(time=dates.dt.strftime("%Y%m%d").astype(int) if as_numbers else dates)

    study = run_arms(dated, count=2)
    assert study.subjects["time"].tolist() == [6.5] * 4
    assert "too few subjects" in study.remarks[0]


def test_three_arms_are_compared_in_pairs(out, study):
    manifest = study.subjects[["subject"]].assign(dose=[0, 0, 0, 1.5, 1.5, 1.5, 3, 3, 3, 3])
    rows = rows_of(topotip.cohort(out, "dose", manifest=manifest), "tipping time")
    assert sorted(rows["comparison"]) == [
        "dose 1.5 - dose 0",
        "dose 3 - dose 0",
        "dose 3 - dose 1.5",
    ]
    assert rows["p_value"].min() >= 3 / 35


def test_a_score_is_related_to_each_region():
    subjects, losses = {}, np.linspace(0, 0.7, 9)
    for number, loss in enumerate(losses):
        subjects[number], atlas = topotip.simulate_stroke(f"s{number}", lesion=loss, seed=number)
    regions = topotip.run_many(
        subjects, "out", atlas=atlas, steps=0, max_points=150, table="regions", progress=False
    )
    study = topotip.cohort(
        "out", scores=["deficit"], manifest={"subject": range(9), "deficit": losses}
    )
    lesioned = regions[(regions["subject"] == 8) & (regions["rank"] == 1)]["group"].item()
    found = study.tests[study.tests["p_value"] <= 0.05]
    assert set(found["group"]) == {lesioned}
    changes = regions[regions["group"] == lesioned]["change"]
    assert found.set_index("comparison")["effect"]["size of the change"] == pytest.approx(
        spearmanr(changes, losses)[0]
    )
    assert len(study.plot().axes) == 7
    assert study.subjects["group"].notna().tolist() == study.subjects["tipped"].tolist()


def test_failed_and_dropped_subjects_are_accounted_for(made, out):
    manifest = pd.DataFrame(
        {"subject": [f"{number:03d}" for number in range(4, 13)], "arm": list("aaaabbbbb")}
    )
    manifest["path"] = [made[0] / f"{name}.csv" for name in manifest["subject"]]
    manifest.loc[9] = ["lost", "a", "lost.csv"]
    with pytest.warns(topotip.TopotipWarning, match="lost failed"):
        topotip.run_many(manifest, out, progress=False)
    assert all(path.is_dir() for path in out.iterdir())
    with (
        pytest.warns(topotip.TopotipWarning, match="have no results"),
        pytest.warns(topotip.TopotipWarning, match="such as 003"),
    ):
        study = topotip.cohort(out, "arm")
    assert study.subjects["subject"].tolist() == manifest["subject"].tolist()
    assert "lost.csv" in study.subjects["error"].iloc[-1]
    assert study.tests["subjects"][0] == 9


def test_folders_without_notes_open_with_a_manifest(made, out, study):
    for note in out.glob("*/subject.json"):
        note.unlink()
    with pytest.raises(topotip.SettingError, match="manifest="):
        topotip.cohort(out, "arm")
    assert topotip.cohort(out, "arm", ["recovery"], manifest=made[0] / "all.csv").tests.equals(
        study.tests
    )


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"by": "age", "manifest": {"subject": ["003", "004", "005"]}}, "two arms or more"),
        ({"scores": ["arm"]}, "003 has the Arm 'control'"),
        (
            {"scores": ["x"], "manifest": {"subject": ["003", "004"], "x": ["1,234", "2"]}},
            "'1,234'",
        ),
        ({"manifest": {"subject": ["nobody"]}}, "none of the manifest's subjects"),
    ],
)
def test_what_cannot_be_tested_is_named(out, keywords, words):
    with pytest.raises(topotip.InputError, match=words):
        topotip.cohort(out, **keywords)


def test_the_report_has_the_findings_and_keeps_text_as_text(out, study):
    assert Path(out, "cohort.html").is_file()
    page = study.report.read_text()
    assert "treated tipped later than control" in page
    assert "share not yet tipped" in page
    odd = "<script>$a_$</script>"
    manifest = study.subjects[["subject"]].assign(**{odd: [odd] * 5 + ["_b"] * 5})
    page = topotip.cohort(out, odd, manifest=manifest).report.read_text()
    assert "<script" not in page
    assert "_b (5)" in page
    Path(out, "cohort.html").write_text("mine")
    assert "treated tipped later" in study.report.read_text()
    assert Path(out, "cohort.html").read_text() == "mine"


def test_groups_do_not_read_as_a_comparison(groups):
    assert (
        "does not show that any two differ"
        in call("run", groups, "--group", "region", "-o", "out").stderr
    )
    assert "none against another" in repr(topotip.load("out"))


def test_ids_that_pandas_read_as_numbers_are_found(made, out, study):
    manifest = pd.read_csv(made[0] / "all.csv", sep=";", skiprows=2)
    assert (
        topotip.cohort(out, "arm", manifest=manifest).tests["p_value"][0]
        == study.tests["p_value"][0]
    )


def test_rows_that_disagree_are_warned_of():
    random, rows = np.random.default_rng(0), []
    for number in range(8):
        np.save(f"{number}.npy", ring(random, 30))
        rows.append(
            {"subject": number // 2, "path": f"{number}.npy", "age": number // 2, "nihss": number}
        )
    topotip.run_many(pd.DataFrame(rows), "out", progress=False)
    assert topotip.cohort("out", scores="age").remarks == []
    with pytest.warns(topotip.TopotipWarning, match="rows differ in nihss"):
        assert topotip.cohort("out", scores="nihss").subjects["nihss"].tolist() == [0, 2, 4, 6]


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1,130.25", "\N{MINUS SIGN}3"], [1130.25, -3]),
        (["1.130,25", "2,5"], [1130.25, 2.5]),
        (["1 130", "1,125", "0,5"], [1130, 1.125, 0.5]),
        (["1.130", "2.5"], [1.13, 2.5]),
        (["1.130", "2,5"], None),
        (["1,130", "25"], None),
    ],
)
def test_a_manifests_numbers_are_read_only_where_they_are_plain(cells, numbers):
    np.save("in.npy", np.random.default_rng(0).normal(size=(2, 9, 2)))
    lines = [f"s{number};in.npy;{cell}" for number, cell in enumerate(cells)]
    Path("all.csv").write_text("\n".join(["subject;path;dose", *lines]), encoding="utf-8")
    assert topotip.run_many("all.csv").drop_duplicates("subject")["dose"].tolist() == (
        numbers or cells
    )
