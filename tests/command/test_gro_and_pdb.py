"""The two formats of fixed columns. Each must give the atoms, the times and the box written."""

import gzip
from pathlib import Path

import numpy as np
import pytest
from conftest import call, record, rows
from trajectories import (
    EDGES,
    FRAMES,
    QUICK,
    SHARES,
    assert_has_distances,
    nearest_images,
    points_read,
    refused,
    said,
    times_read,
)

POINTS = FRAMES.reshape(-1, 3)
ROUNDED = np.round(SHARES @ EDGES, 3)


def write(*parts):
    Path("in").write_text("".join(parts))
    return "in"


def gro(atoms, title="water", box="0 0 0", digits=3, first=1):
    """An atom has three numbers, or six with its velocity."""
    lines = [
        f"{n // 3 + 1:5}{'NA' if n % 3 else 'SOL':<5}{'NA' if n % 3 else 'OW':>5}"
        f"{(first + n) % 100000:5}"
        + "".join(f"{value:{digits + 5}.{digits + k // 3}f}" for k, value in enumerate(atom))
        for n, atom in enumerate(atoms)
    ]
    return "\n".join([title, f"{len(atoms):5}", *lines, box, ""])


def atom(serial, position, name=" O", residue="HOH A   1", location=" ", rest="", record="ATOM"):
    numbers = "".join(f"{value:8.3f}" for value in position)
    return f"{record:6}{serial:>5} {name:4}{location}{residue}    {numbers}{rest}\n"


def atoms(positions):
    return "".join(atom(n + 1, position) for n, position in enumerate(positions))


def cell(sides, angles=(90, 90, 90), group="P 1           1"):
    numbers = [f"{side:9.3f}" for side in sides] + [f"{angle:7.2f}" for angle in angles]
    return f"CRYST1{''.join(numbers)} {group}\n"


def column(name):
    return [row[name] for row in rows("out/points.csv")]


@pytest.mark.parametrize("digits", [1, 3, 5, 9])
def test_gro_of_any_precision_whose_numbers_touch(digits):
    frames = np.round(-100 - FRAMES - 1 / 7, digits)
    frames[:, :, 1] += 2000
    write(*(gro(frame, digits=digits) for frame in frames), "\n\n\n")
    assert points_read("in") == pytest.approx(frames.reshape(-1, 3), abs=1e-11)


def test_the_velocities_of_gro():
    write(*(gro(np.hstack([frame, -frame / 16])) for frame in FRAMES))
    assert (points_read("in") == POINTS).all()
    assert (points_read("in", "--columns", "vx,vy,vz") == -POINTS / 16).all()


@pytest.mark.parametrize(
    ("title", "options", "step"),
    [
        ("Protein in water t= {n}.00000 step= {n}00", "", 1),
        ("Protein in water t= {n}.00000 step= {n}00", "--time step", 100),
        ("Generated with MDTraj, t= {n}0", "--time time", 10),
        ("step= {n}00", "", 100),
        ("T=300 at=4", "", 1),
        ("", "", 1),
        ("{n}", "", 1),
    ],
)
def test_the_time_in_a_title(title, options, step):
    times = [step * n for n in range(6)]
    write(*(gro(frame, title.format(n=n)) for n, frame in enumerate(FRAMES)))
    assert times_read("in", *options.split()) == times
    write(*(f"TITLE     {title.format(n=n)}\n{atoms(f)}END\n" for n, f in enumerate(FRAMES)))
    assert times_read("in", *options.split()) == times


def test_cp2ks_remarks_have_times_and_others_have_none():
    write(*(f"REMARK    Step {n}, time = {n}.500, E = -1\n{atoms(FRAMES[n])}END\n" for n in (1, 2)))
    assert times_read("in") == [1.5, 2.5]
    write("REMARK 280 GROWN AT t=20\n", *(f"{atoms(frame)}END\n" for frame in FRAMES[:2]))
    assert times_read("in") == [0, 1]


def test_a_title_that_goes_back_is_refused():
    times = [0, 10, 5]
    write(*(gro(FRAMES[n], f"t= {time}") for n, time in enumerate(times)))
    assert "in, line 25: t goes back to 5, from 10" in refused("in")
    write(*(f"TITLE     t= {time}\n{atoms(FRAMES[n])}END\n" for n, time in enumerate(times)))
    assert "in, line 23: t goes back to 5, from 10" in refused("in")


@pytest.mark.parametrize(
    ("box", "edges"),
    [
        ("   4.00000   5.00000   3.00000", np.diag([4, 5, 3])),
        ("4 5 3 0 0 -1.5 0 1 2", EDGES),
        ("   4.000001000.000001000.00000", np.diag([4, 1000, 1000])),
        ("4 5 0", np.diag([4, 5, 0])),
        ("   0.00000   0.00000   0.00000", []),
    ],
)
def test_the_box_of_gro(box, edges):
    assert_has_distances(write(gro(ROUNDED, box=box)), nearest_images(ROUNDED, edges))
    assert ("periodic" in call("homology", "in").stderr) == (len(edges) > 0)


def test_ids_go_on_where_serial_numbers_overflow():
    expected = [str(n) for n in range(99996, 100005)] * 2
    call("run", write(*(gro(frame, first=99996) for frame in FRAMES[:2])), *QUICK)
    assert column("id") == expected
    for after in (["*****"] * 5, ["99999"] * 5, [f"A000{n}" for n in range(5)], range(5)):
        serials = [*range(99996, 100000), *after]
        write(*("".join(map(atom, serials, frame)) + "END\n" for frame in FRAMES[:2]))
        assert (points_read("in") == POINTS[:18]).all()
        assert column("id") == expected


def test_ids_follow_the_serial_numbers_in_any_order_and_never_repeat():
    serials = [[1, 2, 3, 4], [4, 2, 3, 1], [1, 2, 1, 2]]
    write(*("".join(map(atom, numbers, FRAMES[0])) + "END\n" for numbers in serials))
    call("run", "in", *QUICK)
    assert "".join(column("id")) == "123442311234"


@pytest.mark.parametrize(("by", "groups"), [("name", {"OW", "NA"}), ("residue", {"SOL", "NA"})])
def test_the_groups_of_gro(by, groups):
    call("run", write(*map(gro, FRAMES)), "--group", by, *QUICK)
    assert (len(column("group")), set(column("group"))) == (54, groups)


@pytest.mark.parametrize(
    ("before", "after", "last"),
    [
        ("MODEL     {n:4}\n", "TER\nENDMDL\n", "CONECT    1    2\nMASTER\nEND\n"),
        ("MODEL {n}\n", "", ""),
        ("", "END\n", ""),
        ("", "END   \r\n\n", "END"),
        ("MODEL {n}\n", "ENDMDL\nEND\n", ""),
        ("", "ENDMDL\n", ""),
        (cell([999] * 3), "", ""),
    ],
)
def test_what_parts_the_frames_of_pdb(before, after, last):
    write(*(before.format(n=n) + atoms(frame) + after for n, frame in enumerate(FRAMES)), last)
    assert "Left out" not in said("in")
    assert (points_read("in") == POINTS).all()
    assert times_read() == [0, 1, 2, 3, 4, 5]


def test_empty_frames_are_left_out_and_counted():
    frames = [[], FRAMES[0], [], FRAMES[1]]
    for parts in (map(gro, frames), (f"MODEL\n{atoms(frame)}ENDMDL\n" for frame in frames)):
        assert "Left out 2 frames without points" in said(write(*parts))
        assert times_read() == [1, 3]


HEXAGONAL = [[4, 0, 0], [-2.5, 2.5 * 3**0.5, 0], [0, 0, 3]]
DODECAHEDRON = [[4, 0, 0], [0, 4, 0], [2, 2, 8**0.5]]


@pytest.mark.parametrize(
    ("heading", "edges"),
    [
        (cell([4, 5, 3]), np.diag([4, 5, 3])),
        (cell([4, 5, 3], [90, 90, 120], ""), HEXAGONAL),
        (cell([4, 4, 4], [60, 60, 90], "P1"), DODECAHEDRON),
        (cell([4, 5, 0]), np.diag([4, 5, 0])),
        ("CRYST1 4.0 5.0 3.0 90 90 90 P 1 1\n", np.diag([4, 5, 3])),
        (cell([1, 1, 1]), []),
        (cell([0, 0, 0], [0, 0, 0]), []),
        (cell([4, 5, 3], group="P 21 21 21    4"), []),
        (cell([4, 5, 3], group="P 1 21 1      2"), []),
        (cell([4, 5, 3], group="P -1          2"), []),
        ("EXPDTA    X-RAY DIFFRACTION\n" + cell([4, 5, 3]), []),
    ],
)
def test_the_box_of_pdb(heading, edges):
    assert_has_distances(write(heading, atoms(ROUNDED)), nearest_images(ROUNDED, edges))
    assert ("periodic" in call("homology", "in").stderr) == (len(edges) > 0)


@pytest.mark.parametrize(
    ("layout", "sides"),
    [
        ("{cell}MODEL\n{atoms}ENDMDL\n", [4, 5, 6]),
        ("MODEL\n{cell}{atoms}ENDMDL\n", [4, 5, 6]),
        ("{atoms}{cell}END\n", [4, 5, 6]),
        ("{cell}{atoms}END\n", [4, None, 6]),
    ],
)
def test_each_frame_has_the_cell_that_is_its_own_or_the_last(layout, sides):
    """Two atoms 3 apart are nearer across the box."""
    pair = atoms([[0, 0, 0], [3, 0, 0]])
    write(*(layout.format(cell=cell([side] * 3) if side else "", atoms=pair) for side in sides))
    call("run", "in", "--dim", 0, *QUICK)
    deaths = [float(bar["death"]) for bar in rows("out/bars.csv")]
    assert [death for death in deaths if death < np.inf] == [(side or 4) - 3 for side in sides]


def test_a_cell_that_is_no_box_is_refused():
    write(cell([4, 5, 3], [10, 10, 90]), *(atoms(frame) + "END\n" for frame in FRAMES))
    assert "in, line 1: is not the sides and angles of a box" in refused("in")


@pytest.mark.parametrize(
    ("by", "groups"),
    [
        ("element", ["C", "C", "C", "NA", "OW"]),
        ("name", ["CA", "CA", "CB", "NA", "OW"]),
        ("residue", ["GLY", "NA", "SER", "SER", "TIP3"]),
        ("chain", ["A", "A", "A", "B", "blank"]),
        ("segment", ["ION", "PRO", "PRO", "PRO", "blank"]),
    ],
)
def test_a_structure_with_a_long_header_and_alternate_locations(by, groups):
    carbon, sodium = "  1.00  0.00      PRO  C", "  1.00  0.00      ION NA1+"
    model = [
        atom(1, [1, 0, 0], " CA", "SER A   1", " ", carbon),
        "ANISOU    1  CA  SER A   1     2406   1892   1614    198    519   -328       C\n",
        atom(2, [2, 0, 0], " CB", "SER A   1", "A", carbon),
        atom(3, [9, 0, 0], " CB", "SER A   1", "B", carbon),
        atom(4, [3, 0, 0], " CA", "GLY A   2", "B", carbon),
        atom(5, [9, 0, 0], " CA", "GLY A   2", "C", carbon),
        "TER       6      GLY A   2\n",
        atom(7, [4, 0, 0], "NA", " NA B   3", " ", sodium, "HETATM"),
        atom(8, [5, 0, 0], " OW", "TIP3    4"),
    ]
    header = "HEADER    HYDROLASE\n" + "REMARK 465   1 2 3 4\n" * 20000
    write(header, *["MODEL\n", *model, "ENDMDL\n"] * 2)
    assert points_read("in")[:, 0].tolist() == [1, 2, 3, 4, 5] * 2
    call("run", "in", "--group", by, *QUICK)
    assert sorted(column("group")) == sorted(groups * 2)


@pytest.mark.parametrize("make", [gro, lambda frame: atoms(frame) + "END\n"], ids=["gro", "pdb"])
class TestBothFormats:
    def test_gzipped_piped_or_from_windows(self, make):
        text = "\ufeff" + "".join(map(make, FRAMES)).replace("\n", "\r\n")
        Path("in").write_bytes(gzip.compress(text.encode()))
        assert (points_read("in") == POINTS).all()
        assert (points_read("-", input=text) == POINTS).all()

    def test_a_file_cut_short_says_where(self, make):
        lines = "".join(map(make, FRAMES)).splitlines(keepends=True)
        assert "line 28: the file ends inside a frame" in refused(write(*lines[:28]))
        assert "in, line 29: should" in refused(write(*lines[:28], lines[28][:40]))

    def test_a_line_out_of_its_columns_is_refused(self, make):
        lines = "".join(map(make, FRAMES)).splitlines(keepends=True)
        lines[4] = lines[4][:8] + " " + lines[4][8:]
        assert "in, line 5: should" in refused(write(*lines))

    def test_a_lost_atom_is_named_or_dropped(self, make):
        frames = FRAMES.copy()
        frames[0, 3, 1] = np.nan
        assert 'column "y": "nan" is a missing value' in refused(write(*map(make, frames)))
        assert len(points_read("in", "--drop-missing")) == 53


@pytest.mark.parametrize(
    "heading", ["TITLE of my table\n54\n", "54\nREMARK\n", "REMARK a\n" * 20, "MODEL one\n"]
)
@pytest.mark.parametrize("label", ["ATOM", "HETATM", "SITE"])
def test_a_table_is_taken_for_neither(heading, label):
    lines = [f"{label:6}{n // 9:4}{n:10}{x:8.3f}{y:8.3f}\n" for n, (x, y, _) in enumerate(POINTS)]
    write(heading, "KIND time number x y\n", *lines)
    assert (points_read("in", "--columns", "x,y") == POINTS[:, :2]).all()
    assert record("out")["columns"]["time"] == "time"
