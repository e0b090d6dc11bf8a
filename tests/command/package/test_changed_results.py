"""Loading results that have changed, and names that are not plain text."""

import os
import re
import shutil
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import topotip
from conftest import contents, ring, write_series

RANDOM = np.random.default_rng(0)
FRAMES = [ring(RANDOM, 20) for _ in range(3)]
ODD = [
    "caf\udce9",
    "caf\udce8",
    "caf\\xe9",
    "café",
    "a\uffff",
    "a\x1b[31m",
    "a\x9b",
    "a\nb",
    "a\rb",
]


def test_load_names_what_has_changed_and_save_mends_it():
    result = topotip.run(FRAMES, output="out")
    whole = contents("out")
    for name in [name for name in whole if name.endswith((".csv", ".json"))]:
        os.truncate(f"out/{name}", len(whole[name]) - 1)
        for refused in (
            lambda: topotip.load("out"),
            lambda: topotip.run(FRAMES, output="out"),
            lambda: result.save("out"),
        ):
            with pytest.raises(topotip.FileError, match=f"{name} has changed.*force=True"):
                refused()
        assert contents(result.folder) == whole
        result.save("out", force=True)
        assert contents("out") == whole
    Path("out/bars.csv").unlink()
    with pytest.raises(topotip.FileError, match=r"bars\.csv is missing"):
        topotip.load("out")


def test_what_is_only_drawn_or_cached_does_not_keep_results_from_loading():
    topotip.run(FRAMES, output="out")
    Path("out/solved.bin").unlink()
    Path("out/report.html").unlink()
    Path("out/figures/curves.svg").write_text("mine")
    with pytest.warns(topotip.TopotipWarning, match=r"figures/curves\.svg has changed"):
        loaded = topotip.load("out")
    assert contents(loaded.save("copy")) == contents("out")
    with pytest.raises(topotip.FileError, match="topotip report"):
        loaded.report.read_text()


def test_format_1_that_is_cut_short_does_not_load():
    shutil.copytree(Path(__file__).parents[1] / "formats/1", "out")
    assert contents(topotip.load("out").save("copy")) == contents("out")
    os.truncate("out/events.csv", 150)
    with pytest.raises(topotip.FileError, match=r"events\.csv has changed"):
        topotip.load("out")


def test_load_puts_back_the_results_that_a_kill_left_aside():
    expected = topotip.run(FRAMES, output="out").curves
    whole = contents("out")
    stage = Path("out/.topotip-partial")
    stage.mkdir()
    (stage / ".swap.json").write_text('{"old": ["run.json"], "new": ["run.json"]}')
    (stage / "run.json").touch()
    Path("out/run.json").rename(stage / ".old-run.json")
    assert topotip.load("out").curves.equals(expected)
    assert contents("out") == whole


def is_plain(text):
    return not re.search("[\0-\t\x0b-\x1f\x7f-\x9f\ud800-\udfff\uffff]", text)


def test_odd_groups_are_found_by_the_names_that_were_given():
    lines, names = ["time,g,x,y"], ODD[:-1]  # in a file, a carriage return is a line end
    for number, name in enumerate(names):
        lines += [f'{t},"{name}",{x + number},{y}' for t in (0, 1) for x, y in FRAMES[t]]
    Path("in.csv").write_bytes(os.fsencode("\n".join(lines)))
    result = topotip.run("in.csv", group="g")
    for number, name in enumerate(names):
        if name != "caf\\xe9":  # which is how the results spell the first
            assert result.frame(0, group=name)[0, 0] == FRAMES[0][0, 0] + number
            assert result.remarks(group=name)
    assert result.curves["group"].nunique() == len(names)
    assert all(is_plain(text.get_text()) for text in result.plot().legends[0].texts)
    plt.close("all")


def test_line_ends_keep_groups_apart():
    table = pd.concat(
        pd.DataFrame(FRAMES[time], columns=["x", "y"]).assign(time=time, g=name)
        for name in ("a\nb", "a\rb", "a\r\nb")
        for time in (0, 1)
    )
    groups = topotip.run(table, group="g").curves["group"]
    assert set(groups) == {"a\nb", "a\\x0db", "a\\x0d\nb"}


@pytest.mark.parametrize("name", ODD)
def test_errors_are_plain_text(name):
    for refused in (
        lambda: topotip.run(name),
        lambda: topotip.load(name),
        lambda: topotip.run_many(name),
    ):
        with pytest.raises(topotip.TopotipError) as failure:
            refused()
        assert is_plain(str(failure.value))


@pytest.mark.parametrize("shift", range(3))
def test_a_long_error_ends_at_a_whole_character(shift):
    with pytest.raises(topotip.InputError, match=r"[語/]$"):
        topotip.run("x" * shift + "/".join(["語" * 80] * 6))


def test_subjects_may_have_any_names():
    long = ["語" * 30, "語" * 100 + "1", "語" * 100 + "2", "x" * 300, "." * 300]
    names = [*ODD, *long, "\ud800", "語"]
    table = topotip.run_many(dict.fromkeys(names, FRAMES), "out")
    assert table["error"].isna().all()
    assert table["subject"].nunique() == len(os.listdir("out")) == len(names)
    assert {"語" * 30, "%E8%AA%9E"} <= set(os.listdir("out"))
    assert set(long) <= set(table["subject"])
    table.to_csv("cohort.csv")


def test_so_may_their_files_and_those_of_a_manifest():
    paths = [write_series(name, FRAMES) for name in ("caf\udce9.csv", "caf\udce8.csv")]
    assert topotip.run_many(paths, "listed")["subject"].unique().tolist() == [
        r"caf\xe9",
        r"caf\xe8",
    ]
    rows = [["\udce9", paths[0], "\udcb5"], ["\udce8", paths[1], "b"], ["gone", "\udce9", "c"]]
    header = ["subject", "path", "arm"]
    Path("all.csv").write_bytes(os.fsencode("\n".join(map(",".join, [header, *rows]))))
    for manifest in ("all.csv", pd.DataFrame(rows, columns=header, dtype=object)):
        with pytest.warns(topotip.TopotipWarning, match="subject gone failed"):
            table = topotip.run_many(manifest, "out")
        assert table.dropna(subset="total")["subject"].unique().tolist() == [r"\xe9", r"\xe8"]
        assert table["arm"][0] == r"\xb5"


def test_saving_does_not_replace_the_input():
    topotip.run(FRAMES, output="out")
    before = contents("out")
    result = topotip.run("out/points.csv", columns=[3, 4], max_points=5, quiet=True)
    with pytest.raises(topotip.FileError, match="is an input"):
        result.save("out", force=True)
    assert contents("out") == before
