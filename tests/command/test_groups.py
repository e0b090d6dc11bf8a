import shutil
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from conftest import call, contents, refusal, rows, write_series


def test_each_group_is_its_own_series(groups):
    said = call("run", groups, "--group", "region", "-o", "all").stderr
    assert "=<b>: A loop vanished" in said
    assert "1 of 3" in said
    lines = [
        line for line in Path(groups).read_text().split() if "r10" not in line and "=" not in line
    ]
    Path("r2.csv").write_text("\n".join(lines))
    call("run", "r2.csv", "-o", "alone")
    for name in ("curves", "bars", "cycles", "edges", "points"):
        table = rows(f"all/{name}.csv")
        assert next(iter(table[0])) == "group"
        assert list(dict.fromkeys(row["group"] for row in table)) == ["'=<b>", "r2", "r10"]
        assert [row for row in table if row.pop("group") == "r2"] == rows(f"alone/{name}.csv")
    assert [(e["group"], e["kind"]) for e in rows("all/events.csv")] == [("'=<b>", "topological")]


def test_the_heat_maps_name_the_groups_and_are_redrawn(groups):
    call("run", groups, "--group", "region", "-o", "out")
    texts = [node.text for node in ElementTree.parse("out/figures/heat_maps.svg").iter()]
    assert texts.count("=<b>") == texts.count("r10") == 6
    before = contents("out")
    shutil.rmtree("out/figures")
    call("report", "out")
    assert contents("out") == before


def test_p_values_allow_for_all_groups():
    random = np.random.default_rng(0)
    write_series(
        "one.csv", [size * random.normal(size=(60, 2)) for size in np.repeat([1, 1.4], 12)]
    )
    header, *lines = Path("one.csv").read_text().split()
    copies = [f"{a},{b},{line}" for a in ("#a", "b") for b in ("1.0", "2") for line in lines]
    Path("four.csv").write_text("\n".join([f"kind,unit,{header}", *copies]))
    call("run", "one.csv", "-o", "one")
    call("run", "four.csv", "-o", "four", "--group", "kind,unit")
    (alone,), together = rows("one/events.csv"), rows("four/events.csv")
    assert [event["group"] for event in together] == ["#a/1", "#a/2", "b/1", "b/2"]
    assert float(together[0]["p_value"]) == pytest.approx(4 * float(alone["p_value"]), rel=0.01)


def test_an_error_names_its_group(groups):
    assert "in group =<b>" in refusal(
        "run", groups, "--group", "region", "-o", "out", "--keyframes", 13, status=2
    )


def test_among_many_groups_of_two_frames_the_changed_one_is_found():
    random = np.random.default_rng(0)
    lines = [
        f"{unit},{time},{x},{y}"
        for unit in range(60)
        for time in range(2)
        for x, y in random.normal(0, 2 if (unit, time) == (17, 1) else 1, (80, 2))
    ]
    Path("in.csv").write_text("\n".join(["unit,time,x,y", *lines]))
    call("run", "in.csv", "--group", "unit", "-o", "out")
    assert [event["group"] for event in rows("out/events.csv")] == ["17"]
