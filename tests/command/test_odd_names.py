"""Names that are not plain text give valid files, and plain text in the terminal."""

import csv
import itertools
import json
import os
import re
import subprocess
import unicodedata
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from conftest import PROGRAM, call, contents, record, ring

# Each as it is given, and as it is stored.
NAMES = {
    b"caf\xe9": r"caf\xe9",
    b"caf\xe8": r"caf\xe8",
    b"caf\\xe9": r"caf\x5cxe9",
    b"caf\xc3\xa9": "café",
    b"a\xef\xbf\xbf": r"a\xef\xbf\xbf",
    b"a\xed\xa0\x80": r"a\xed\xa0\x80",
    b"a\xc0\xaf": r"a\xc0\xaf",
    b"a\x1b[31m": r"a\x1b[31m",
    b"a\xc2\x9b31m": r"a\xc2\x9b31m",
    b"a\x01b\x02c\x03\x7f": r"a\x01b\x02c\x03\x7f",
    b"a\tb": "a\tb",
    b"a\nb": "a\nb",
    b'"u/v"/w': '"u/v"/w',
    b"C:\\data": "C:\\data",
    "\U0001f600".encode(): "\U0001f600",
}


def cell(name):
    return b'"' + name.replace(b'"', b'""') + b'"'


def said(*arguments, status=0):
    done = subprocess.run([PROGRAM, *arguments], capture_output=True)
    text = done.stderr.decode()
    assert done.returncode == status, text
    assert {c for c in text if unicodedata.category(c) in ("Cc", "Cn")} <= {"\n"}
    return text


def column(path, name):
    with open(path, newline="", encoding="utf-8") as file:
        return [row[name] for row in csv.DictReader(file)]


def assert_valid(folder):
    for name, content in contents(folder).items():
        if name.endswith((".csv", ".json", ".html", ".svg")):
            assert not re.search("[\0-\x08\x0e-\x1f\x7f-\x9f\uffff]", content.decode()), name
        if name.endswith(".svg"):
            ElementTree.fromstring(content)
    drawn = contents(folder)
    said("report", folder)
    assert contents(folder) == drawn


def test_groups_and_ids_stay_apart():
    random = np.random.default_rng(0)
    lines = [b"time,g,id,x,y"]
    for time in range(2):
        for group in NAMES:
            for name, (x, y) in zip(NAMES, ring(random, len(NAMES)), strict=True):
                lines += [b"%d,%s,%s,%f,%f" % (time, cell(group), cell(name), x, y)]
    Path("in.csv").write_bytes(b"\n".join(lines))
    said("run", "in.csv", "--group", "g", "--id", "id", "-o", "out")
    assert_valid("out")
    groups = column("out/curves.csv", "group")[::2]
    assert len(set(groups)) == len(NAMES)
    assert set(groups) >= set(NAMES.values()) - {'"u/v"/w'}
    assert set(column("out/points.csv", "id")) == set(NAMES.values())
    assert [group["name"] for group in record("out")["groups"]] == groups
    page = Path("out/report.html").read_text("utf-8")
    data = json.loads(page.split('type="application/json">')[1].split("</script>")[0])
    assert [group["name"] for group in data["groups"]] == groups
    assert "left as it is" in said("run", "in.csv", "--group", "g", "--id", "id", "-o", "out")


def test_a_group_whose_name_begins_another_is_not_split():
    names = ["a", "aé", "ab", "b", "bé", "bb"]
    for order in itertools.permutations(names[:3]):
        rows = [
            f"{t},{g},{x},{x * x}" for t in (0, 1) for g in (*order, *names[3:]) for x in range(3)
        ]
        Path("in.csv").write_text("\n".join(["time,g,x,y", *rows]), "utf-8")
        call("run", "in.csv", "--group", "g", "-o", "out", "--force")
        assert [group["name"] for group in record("out")["groups"]] == sorted(names)


@pytest.mark.parametrize("name", NAMES)
def test_columns_and_files(name):
    """The cloud moves, so that sentences name the columns."""
    random = np.random.default_rng(0)
    lines = [b",".join(cell(name + end) for end in (b"t", b"x", b"y", b"unused"))]
    for time in range(12):
        lines += [b"%d,%f,%f,a" % (time, x + 9 * (time > 5), y) for x, y in ring(random, 20)]
    path = name.replace(b"/", b"-")
    Path(os.fsdecode(path)).write_bytes(b"\n".join(lines))
    folder = os.fsdecode(path + b".out")
    options = ["--time", "1", "--columns", "2,3", "--fixed-axes", "-o", folder]
    assert "moved to higher" in said("run", path, *options)
    assert_valid(folder)
    assert record(folder)["columns"]["coordinates"] == [NAMES[name] + end for end in "xy"]
    evidence = column(Path(folder, "events.csv"), "evidence")[0]
    assert evidence == f"mean_{NAMES[name]}x"
    assert column(Path(folder, "curves.csv"), evidence)
    assert "--force" in said("run", path, *options, "--cycles", "1", status=1)
    assert "--id" in said("run", path, *options, "--id", name + b"z", status=1)
    said("run", path + b".absent", *options, status=1)
    said("run", path, *options, b"--" + name, status=2)
    said(name, status=2)


@pytest.mark.parametrize("shift", range(3))
def test_a_long_message_ends_at_a_whole_character(shift):
    message = said("homology", "x" * shift + "/".join(["語" * 80] * 6), status=1)
    assert message.endswith(("語\n", "/\n"))


def test_a_folder_of_format_1_with_raw_bytes_is_drawn():
    stored = Path(__file__).with_name("formats") / "1"
    Path("out").mkdir()
    for name, content in contents(stored).items():
        Path("out", name).write_bytes(content.replace(b"vanished", b"vanished \xb5\x1b"))
    call("report", "out")
    assert r"vanished \\xb5\\x1b" in Path("out/report.html").read_text("utf-8")
