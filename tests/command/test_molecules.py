"""Trajectories of atoms. Each must give the points, the times and the box that were written."""

import itertools
from pathlib import Path

import numpy as np
import pytest
from conftest import call, record, refusal, ring, rows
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


def write_xyz(comment, line="C {} {} {}"):
    Path("in.xyz").write_text(
        "".join(
            f"  {len(frame)}\n{comment.format(n=n)}\n"
            + "".join(line.format(*atom) + "\n" for atom in frame)
            for n, frame in enumerate(FRAMES)
        )
        + "\n"
    )
    return "in.xyz"


@pytest.mark.parametrize(
    ("comment", "line", "times"),
    [
        ("", "6\t{}\t{}\t{}", [0, 1, 2, 3, 4, 5]),
        (" i = {n}, time = {n}.5, E = -1", "O {} {} {} 0.1", [0.5, 1.5, 2.5, 3.5, 4.5, 5.5]),
        (
            'note="time=3" Properties=m:R:1:pos:R:3:species:S:1 Time={n}0',
            "1.5 {} {} {} H",
            [0, 10, 20, 30, 40, 50],
        ),
    ],
)
def test_xyz(comment, line, times):
    assert (points_read(write_xyz(comment, line)) == FRAMES.reshape(-1, 3)).all()
    assert times_read() == times


def test_frames_with_one_time_are_not_merged():
    assert "--time frame" in refusal("run", write_xyz("time=0"), *QUICK)
    assert len(points_read("in.xyz", "--time", "frame")) == 54


def test_a_trajectory_cut_short_says_where():
    Path("cut.xyz").write_text("\n".join(Path(write_xyz("")).read_text().split("\n")[:28]))
    assert "line 28: the file ends inside a frame" in refusal("run", "cut.xyz", *QUICK)


@pytest.mark.parametrize(("flags", "periodic"), [("", [0, 1, 2]), ('pbc="T F T"', [0, 2])])
def test_extended_xyz_has_its_box(flags, periodic):
    atoms = "".join("Si {} {} {}\n".format(*atom) for atom in SHARES @ EDGES)
    Path("in.xyz").write_text(f'25\nLattice="{" ".join(map(str, EDGES.ravel()))}" {flags}\n{atoms}')
    assert_has_distances("in.xyz", nearest_images(SHARES @ EDGES, EDGES[periodic]))
    assert_has_distances(
        "in.xyz", nearest_images(SHARES @ EDGES, np.zeros((1, 3))), "--box", "none"
    )


BOXES = {
    "xy xz yz pp pp pp\n-0.5 6 -1.5\n2 9 1\n3 6 2": EDGES,
    "abc origin pp pp pp\n4 0 0 1\n-1.5 5 0 2\n1 2 3 3": EDGES,
    "pp pp pp\n1 5\n2 7\n3 6": np.diag([4, 5, 3]),
}


@pytest.mark.parametrize("style", ["x y z", "xu yu zu", "xs ys zs"])
@pytest.mark.parametrize("box", BOXES, ids=["tilted", "general", "square"])
def test_lammps(box, style):
    positions = SHARES @ BOXES[box] + [1, 2, 3]
    atoms = "".join(
        "{} 1 {} {} {} 0.5\n".format(n + 1, *atom)
        for n, atom in enumerate(SHARES if "s" in style else positions)
    )
    frame = f"ITEM: NUMBER OF ATOMS\n25\nITEM: BOX BOUNDS {box}\n"
    frame += f"ITEM: ATOMS id type {style} vx\n{atoms}"
    Path("one.dump").write_text(f"ITEM: UNITS\nreal\nITEM: TIMESTEP\n0\n{frame}")
    assert_has_distances("one.dump", nearest_images(positions, BOXES[box]))
    Path("in.dump").write_text("".join(f"ITEM: TIMESTEP\n{100 * n}\n{frame}" for n in range(6)))
    assert points_read("in.dump")[:25] == pytest.approx(positions)
    assert times_read() == [0, 100, 200, 300, 400, 500]
    assert record("out")["columns"]["id"] == "id"


def write_atoms(comment, positions, copies=1):
    atoms = "".join("Si {} {} {}\n".format(*atom) for atom in positions)
    Path("in.xyz").write_text(f"{len(positions)}\n{comment}\n{atoms}" * copies)
    return "in.xyz"


LATTICE = "4 0 0 -1.5 5 0 1 2 3"
ALL, OPEN = EDGES, []


@pytest.mark.parametrize(
    ("comment", "edges"),
    [
        (f'Lattice="{LATTICE}" note="2\\" wafer" pbc="F F F"', OPEN),
        (f'note="a \\" pbc=F \\\\" Lattice="{LATTICE}"', ALL),
        (f"note='x pbc=F' Lattice='{LATTICE}'", ALL),
        (f"note={{x pbc=F}} Lattice={{{LATTICE}}} pbc={{T T F}}", EDGES[:2]),
        (f'names=["a]", "b pbc=F"] "Lattice" = "{LATTICE}" "pbc"="False True True"', EDGES[1:]),
        (f'Bob\'s 5" wafer Lattice="{LATTICE}" pbc=F', OPEN),
        ("Lattice=[[4,0,0],[-1.5,5,0],[1,2,3]] pbc=[T,T,F]", EDGES[:2]),
        ("Lattice=[ [4, 0, 0], [-1.5, 5, 0], [1, 2, 3] ] pbc=[ F, T, T ]", EDGES[1:]),
        ('Lattice="4.0D0 0 0 -15d-1 0.5D+01 0 1 2 3"', ALL),
        ('Lattice="4 5 3"', np.diag([4, 5, 3])),
        (f'Lattice="{LATTICE}" Origin="-7 2 0.5"', ALL),
        ('Lattice="4 0 0 -1.5 5 0 0 0 0" pbc="T T T"', EDGES[:2]),
        ('Lattice="0 0 0 0 0 0 0 0 0" pbc="T T T"', OPEN),
        ('pbc="T T T"', OPEN),
        ("lattice=fcc", OPEN),
        (
            "# CELL(abcABC): 0.4 0.5 0.3 90 90 90 Step: 0 positions{angstrom} cell{nanometer}",
            np.diag([4, 5, 3]),
        ),
        (
            "# CELL(abcABC): 8 9 7 90 90 90 Step: 0 x_centroid{angstrom} cell{atomic_unit}",
            np.diag([8, 9, 7]) * 0.52917721,
        ),
        ("# CELL(abcABC): 4 5 3 90 90 90 Step: 0 forces{atomic_unit} cell{atomic_unit}", OPEN),
    ],
)
def test_the_spellings_of_a_box(comment, edges):
    assert_has_distances(
        write_atoms(comment, SHARES @ EDGES), nearest_images(SHARES @ EDGES, edges)
    )
    assert ("periodic" in call("homology", "in.xyz").stderr) == (len(edges) > 0)


@pytest.mark.parametrize(
    "comment",
    [
        'Lattice="4 0 0 0 5 0 0 0" 3',
        f'Lattice="{LATTICE} 1"',
        f'Lattice="{LATTICE}" pbc="T T"',
        f'Lattice="{LATTICE}" pbc=maybe',
        "# CELL(abcABC): 4 5 3 90 90 90 positions{angstrom} cell{furlong}",
    ],
)
def test_a_box_that_cannot_be_read_is_refused(comment):
    assert "in.xyz, line 2: its " in refused(write_atoms(comment, SHARES, copies=2))
    call("run", "in.xyz", "--box", 4, *QUICK)


STEPS = [0, 10, 20, 30, 40, 50]
HALVES = [0.5, 1.5, 2.5, 3.5, 4.5, 5.5]


@pytest.mark.parametrize(
    ("comment", "options", "times"),
    [
        ("Atoms. Timestep: {n}0", "--time Timestep", STEPS),
        (" Atoms. Timestep: {n}0 Time: {n}.5", "--time timestep", STEPS),
        (" Atoms. Timestep: {n}0 Time: {n}.5", "--time time", HALVES),
        (" i = {n}0, time = {n}.5, E = -1", "--time i", STEPS),
        ("# CELL(abcABC): 99 99 99 90 90 90 Step: {n}0 Bead: 0", "--time step", STEPS),
        ("time={n}5.0D-01", "", HALVES),
        ('"time"="{n}.5" "wall time"=3', "", HALVES),
        ("note='a time=1' list=[1, time=2] time={n}.5", "", HALVES),
        ("Frame: time = {n}.5 fs", "", HALVES),
        ("T={n}0 t={n}.5", "--time t", HALVES),
        ("t={n}.5 T={n}0K", "--time T", STEPS),
        ('"md step"={n}0', "--time md step", STEPS),
        ('time="12:30:0{n}"', "", [0, 1, 2, 3, 4, 5]),
    ],
)
def test_the_spellings_of_a_time(comment, options, times):
    assert times_read(write_xyz(comment), *options.split(maxsplit=1)) == times


def test_fortrans_exponents_keep_the_frames_in_order():
    times = ["5.0D-01", "1.0D+00", "2.0D+00", "8.0D+00", "1.6D+01", "3.2D+01"]
    write_timed("in.xyz", times, line="C {}D+01 {}d1 {}D1")
    assert (points_read("in.xyz") == 10 * FRAMES.reshape(-1, 3)).all()
    assert times_read() == [0.5, 1, 2, 8, 16, 32]


@pytest.mark.parametrize("name", ["NA", "NaN", "None", "null", "n/a"])
def test_no_species_is_a_missing_value(name):
    text = Path(write_xyz("")).read_text().split("\n")
    lines = [line.replace("C", name) if n % 2 else line for n, line in enumerate(text)]
    Path("in.xyz").write_text("\n".join(lines))
    for options in ([], ["--drop-missing"]):
        call("run", "in.xyz", "--group", "species", *options, *QUICK)
        groups = [row["group"] for row in rows("out/points.csv")]
        assert (len(groups), set(groups)) == (54, {"C", name})


def write_timed(path, times, frames=FRAMES, key="time", line="C {} {} {}"):
    """A time of None is left out."""
    Path(path).write_text(
        "".join(
            f"{len(frame)}\n{'' if time is None else f'{key}={time}'}\n"
            + "".join(line.format(*atom) + "\n" for atom in frame)
            for time, frame in zip(times, frames, strict=False)
        )
    )
    return path


@pytest.mark.parametrize(("times", "line"), [([None, 1, 2], 13), ([0, 1, None], 24)])
def test_some_frames_without_a_time_are_refused(times, line):
    message = refused(write_timed("in.xyz", times))
    assert f"in.xyz, line {line}: this frame has" in message
    assert "--time frame" in message


def test_times_in_two_units_are_refused():
    assert "line 13: this time is in ps" in refused(write_timed("in.xyz", ["0.5 fs", "1 ps"]))


@pytest.mark.parametrize("empty", [1, 2, 2000])
def test_empty_frames_of_xyz_are_left_out_and_counted(empty):
    frames = [[]] * empty + [FRAMES[0], [], FRAMES[1], []]
    assert f"Left out {empty + 2} frames" in said(write_timed("in", range(9999), frames))
    assert times_read() == [empty, empty + 2]


def test_empty_frames_need_no_time_and_keep_their_numbers():
    frames = [[], FRAMES[0], [], FRAMES[1], []]
    assert times_read(write_timed("in", [None, 5, None, 7, None], frames)) == [5, 7]
    assert times_read(write_timed("in", [None] * 5, frames)) == [1, 3]


@pytest.mark.parametrize(
    ("times", "line"),
    [
        ([100, 200, 300, 0, 10, 20], 35),
        ([0, 100, 200, 50, 150, 250], 35),
        ([0, 100, 200, 0, 100, 200], 35),
        ([0, 100, 200, 200, 300, 400], 35),
        ([500, 0, 100, 200, 300, 400], 13),
    ],
)
def test_a_clock_that_starts_again_is_refused(times, line):
    message = refused(write_timed("in.xyz", times))
    assert f"in.xyz, line {line}:" in message
    assert "--time frame" in message
    assert (points_read("in.xyz", "--time", "frame") == FRAMES.reshape(-1, 3)).all()


def write_parts(parts, key="time"):
    Path("in").mkdir()
    frames = iter(FRAMES)
    for name, times in parts.items():
        write_timed(f"in/{name}", times, frames, key)
    return "in"


@pytest.mark.parametrize(
    "parts",
    [
        {"run9": [100, 200, 300], "run10": [0, 10, 20]},
        {"first": [0, 100, 200], "second": [50, 150, 250]},
        {"first": [0, 100, 200], "second": [0, 100, 200]},
        {"first": [0, 100, 200], "second": [200, 300, 400]},
        {"at10": [0, 100], "at20": [200, 300], "at30": [50], "at40": [400]},
    ],
)
def test_so_is_one_that_starts_again_in_another_file(parts):
    message = refused(write_parts(parts))
    assert ", line 2: " in message
    assert "--time frame" in message
    assert (points_read("in", "--time", "frame") == FRAMES.reshape(-1, 3)).all()


@pytest.mark.parametrize(
    "names",
    [
        ("run1", "run2", "run3"),
        ("melt", "anneal", "cool"),
        ("T300", "T200", "T100"),
        ("md1.0", "md1.500", "md1.1000"),
    ],
)
def test_files_that_follow_on_are_put_in_the_order_of_their_times(names):
    parts = dict(zip(names, ([0, 1], [2, 3], [4, 5]), strict=True))
    assert (points_read(write_parts(parts)) == FRAMES.reshape(-1, 3)).all()


def test_a_key_that_is_no_clock_may_fall_but_not_turn():
    parts = {"run1": [600, 500, 400], "run2": [300, 200, 100]}
    points = points_read(write_parts(parts, "T"), "--time", "T")
    assert (points == FRAMES[::-1].reshape(-1, 3)).all()
    assert times_read() == [100, 200, 300, 400, 500, 600]
    write_timed("in.xyz", [300, 200, 100, 250], key="T")
    assert "line 35: T goes back to 250, from 100" in refused("in.xyz", "--time", "T")


@pytest.mark.parametrize("names", [("run1", "run2"), ("melt", "anneal"), ("one", "one")])
def test_a_restart_may_repeat_the_last_frame(names):
    Path("in").mkdir()
    write_timed("before", [0, 1, 2])
    write_timed("after", [2, 3, 4, 5], [FRAMES[2, ::-1], *FRAMES[3:]])
    for name, part in zip(names, ("before", "after"), strict=True):
        with open(f"in/{name}", "a") as file:
            file.write(Path(part).read_text())
    points = points_read("in").reshape(6, 9, 3)
    assert (np.sort(points, axis=1) == np.sort(FRAMES, axis=1)).all()


def dump(box, columns, step=0, heading=""):
    """A frame, from the values of each column by its name."""
    atoms = list(zip(*columns.values(), strict=True))
    return (
        f"{heading}ITEM: TIMESTEP\n{step}\nITEM: NUMBER OF ATOMS\n{len(atoms)}\n"
        f"ITEM: BOX BOUNDS {box}\nITEM: ATOMS {' '.join(columns)}\n"
    ) + "".join(" ".join(map(str, atom)) + "\n" for atom in atoms)


TILTED, GENERAL, SQUARE = BOXES
IMAGES = np.random.default_rng(3).integers(-2, 3, size=(25, 3))


def styled(names, edges):
    """The columns of those names, for atoms that have crossed the box."""
    origin = np.array([1, 2, 3])
    styles = {
        "{}": SHARES @ edges + origin,
        "{}u": (SHARES + IMAGES) @ edges + origin,
        "{}s": SHARES,
        "{}su": SHARES + IMAGES,
        "i{}": IMAGES,
    }
    columns = {
        style.format(axis): values[:, k]
        for style, values in styles.items()
        for k, axis in enumerate("xyz")
    } | {"q": SHARES[::-1, 0], "r": SHARES[::-1, 1]}
    return {name: columns[name] for name in names.split()}


def write_dump(box, names, edges=None, copies=2):
    columns = styled(names, BOXES[box] if edges is None else edges)
    Path("in.dump").write_text("".join(dump(box, columns, step) for step in range(copies)))
    return "in.dump"


def expected(names, edges):
    return np.tile(np.column_stack(list(styled(names, edges).values())), (2, 1))


@pytest.mark.parametrize("box", BOXES, ids=["tilted", "general", "square"])
@pytest.mark.parametrize(
    "names",
    [
        "x y z xu yu zu",
        "x y z xsu ysu zsu",
        "x y z ix iy iz",
        "iz xs ys zs ix iy",
        "xs y zu ix iy iz",
    ],
)
def test_without_the_box_positions_are_unwrapped(box, names):
    points = points_read(write_dump(box, names), "--box", "none")
    assert points == pytest.approx(expected("xu yu zu", BOXES[box]))


def test_only_the_axes_that_are_opened_are_unwrapped():
    for names in ("x y z xu yu zu", "x y z ix iy iz"):
        points = points_read(write_dump(SQUARE, names), "--box", "4,0,3")
        assert points == pytest.approx(expected("x yu z", BOXES[SQUARE]))
        points = points_read("in.dump", "--box", "0,4", "--columns", "z,x")
        assert points == pytest.approx(expected("zu x", BOXES[SQUARE]))
        assert points_read("in.dump") == pytest.approx(expected("x y z", BOXES[SQUARE]))
    points = points_read(write_dump(TILTED, "x y z ix iy iz"), "--box", "4,0,3")
    assert points == pytest.approx(expected("xu yu zu", EDGES))


def test_a_ring_that_crosses_the_box_does_not_change():
    random = np.random.default_rng(0)
    with open("in.dump", "w") as file:
        for step in range(12):
            x, y = (2 * ring(random, 80) + [5 + step / 2, 5]).T
            columns = {"x": x % 10, "y": y, "xu": x, "yu": y}
            file.write(dump("pp pp pp" + "\n0 10" * 3, columns, step))
    call("run", "in.dump", "--box", "none", "-o", "out")
    assert rows("out/events.csv") == []


MIXES = [
    " ".join(axis + suffix for axis, suffix in zip("xyz", suffixes, strict=True))
    for suffixes in itertools.product(["", "u", "s", "su"], repeat=3)
]


@pytest.mark.parametrize("box", [TILTED, SQUARE], ids=["tilted", "square"])
def test_any_mix_of_styles_gives_the_atoms_or_is_refused(box):
    """In the tilted box, a plain or unwrapped axis must be of the image of the axes after it."""
    matrix = nearest_images(SHARES @ BOXES[box], BOXES[box])
    for mix in MIXES:
        names = mix.split()
        clash = any(
            "s" not in a and ("u" in a) != ("u" in b) for a, b in itertools.combinations(names, 2)
        )
        if box == TILTED and clash:
            assert "add ix, iy and iz" in refusal("homology", write_dump(box, mix, copies=1))
            mix += " ix iy iz"
        assert_has_distances(write_dump(box, mix, copies=1), matrix)


@pytest.mark.parametrize("columns", ["xu,yu,z", "x,y,z", "1,2,3"])
def test_positions_that_are_named_keep_their_box(columns):
    matrix = nearest_images(SHARES @ BOXES[SQUARE], BOXES[SQUARE])
    assert_has_distances(write_dump(SQUARE, "xu yu z", copies=1), matrix, "--columns", columns)


FLAT = "xy xz yz pp pp pp\n-0.5 5 -1.5\n2 7 0\n3 6 0"
FLAT_EDGES = np.array([[4, 0, 0], [-1.5, 5, 0], [0, 0, 3]])


@pytest.mark.parametrize("names", ["x y", "xs ys", "xu yu", "xsu y", "xs ys zs"])
def test_a_sheared_plane(names):
    plane = ["--columns", "x,y"] if "z" in names else []
    matrix = nearest_images((SHARES @ FLAT_EDGES)[:, :2], FLAT_EDGES[:2, :2])
    assert_has_distances(write_dump(FLAT, names, FLAT_EDGES, copies=1), matrix, *plane)


@pytest.mark.parametrize(
    ("box", "names", "columns", "advises_columns"),
    [
        (FLAT, "xs ys", "x", True),
        (FLAT, "x y q r", "x,y,q,r", True),
        (TILTED, "xs ys zs", "x,y", True),
        (TILTED, "x y", "x,y", False),
    ],
)
def test_what_a_tilted_box_advises_works(box, names, columns, advises_columns):
    message = refused(write_dump(box, names, EDGES), "--columns", columns)
    assert "its box is tilted" in message
    assert "--box none" in message
    assert ("--columns x,y" in message) == advises_columns


def test_part_of_a_scaled_position_takes_the_tilt_from_the_rest():
    points = points_read(write_dump(TILTED, "xs ys zs"), "--columns", "x,y", "--box", "none")
    assert points == pytest.approx(expected("x y", EDGES))
    assert "need zs" in refused(write_dump(TILTED, "xs ys"))
    assert "absent or flat" in refused(write_dump("pp pp pp" + "\n0 0" * 3, "xs ys", EDGES))


def test_an_empty_first_frame_of_a_dump_gives_the_unit_and_is_counted():
    random = np.random.default_rng(0)
    clouds = [ring(random, 80) * (1 if n < 6 else 3) for n in range(12)]
    Path("in.dump").write_text(
        "ITEM: UNITS\nmetal\n"
        + "".join(
            dump("ff ff ff" + "\n-9 9" * 3, {"x": x, "y": y}, n, f"ITEM: TIME\n{n}.5D0\n")
            for n, (x, y) in enumerate([([], []), *(cloud.T for cloud in clouds), ([], [])])
        )
    )
    assert "Left out 2 frames without points" in said("in.dump", "--time", "time")
    assert "time = 6.5 and 7.5 ps" in rows("out/events.csv")[0]["sentence"]


@pytest.mark.parametrize(("shift", "is_copy"), [(0, True), (0.01, False)])
def test_a_repeated_frame_may_have_been_wrapped_but_not_moved(shift, is_copy):
    def frame(shares, step):
        positions = np.round(shares @ EDGES, 5)
        return dump(TILTED, {"id": range(25), **dict(zip("xyz", positions.T, strict=True))}, step)

    moved = SHARES + IMAGES
    moved[7] += shift
    Path("in.dump").write_text(frame(SHARES, 0) + frame(SHARES, 1) + frame(moved, 1))
    if is_copy:
        assert times_read("in.dump") == [0, 1]
    else:
        assert "line 70: a second frame at timestep = 1" in refused("in.dump")


@pytest.mark.parametrize(
    ("path", "parts"),
    [
        ("molecules/water.xyz", "100 frames of 297 points"),
        ("molecules/extended.xyz", "3 frames of 8 to 192 points|periodic"),
        ("molecules/water.pdb.gz", "100 frames of 297 points|id: id|periodic"),
        ("molecules/nacl.lammpstrj", "6 frames of 512 points|time: timestep |periodic"),
    ],
)
def test_real_files(data, path, parts):
    message = said(data / path, "--max-points", 12)
    assert [part for part in parts.split("|") if part not in message] == []


def test_positions_may_be_named_in_capitals():
    path = Path(write_dump(TILTED, "x y z", copies=1))
    path.write_text(path.read_text().replace("x y z", "X Y Z"))
    assert_has_distances(path, nearest_images(SHARES @ BOXES[TILTED], BOXES[TILTED]))
