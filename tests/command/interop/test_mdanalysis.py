"""A Universe gives the numbers of its positions and boxes as plain arrays, or as a file."""

import _thread
import multiprocessing
import signal
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import MDAnalysis as mda
import numpy as np
import pandas as pd
import pytest
import topotip
from MDAnalysis.lib.mdamath import triclinic_vectors

pytestmark = [
    pytest.mark.filterwarnings("ignore:::MDAnalysis"),
    pytest.mark.filterwarnings("error::topotip.TopotipWarning"),
]

RANDOM = np.random.default_rng(0)
POSITIONS = RANDOM.uniform(0, 10, (6, 30, 3))
CUBE = [10, 10, 10, 90, 90, 90]
TIMES = 100 + 2.5 * np.arange(6)


def topology(count=30):
    universe = mda.Universe.empty(count, 2, atom_resindex=np.arange(count) % 2, trajectory=True)
    universe.add_TopologyAttr("names", np.resize(["NA", "CL", "CL"], count))
    universe.add_TopologyAttr("masses", np.resize([23.0, 35.5, 35.5], count))
    universe.add_TopologyAttr("resnames", ["A", "B"])
    universe.add_TopologyAttr("ids", 101 + np.arange(count))
    return universe


def write(path, positions=POSITIONS, boxes=(CUBE,) * 6, times=TIMES):
    universe = topology(positions.shape[1])
    with mda.Writer(path, len(universe.atoms)) as writer:
        for points, box, time in zip(positions, boxes, times, strict=True):
            universe.atoms.positions, universe.dimensions = points, box
            universe.trajectory.ts.time = time
            writer.write(universe)
    return path


def load(*paths):
    return topology().load_new(list(paths))


def positions_of(atoms):
    return [atoms.positions for _ in atoms.universe.trajectory]


def same(result, expected):
    pd.testing.assert_frame_equal(result.curves, expected.curves, check_exact=True)


def as_xyz(universe):
    """With all the digits that MDAnalysis has."""
    lines = []
    for step in universe.trajectory:
        edges = triclinic_vectors(step.dimensions, dtype=float).ravel()
        lines += ["30", f'Lattice="{" ".join(map(str, edges))}" time={step.time}']
        lines += ["X {} {} {}".format(*point) for point in step.positions.tolist()]
    Path("same.xyz").write_text("\n".join(lines) + "\n")
    return "same.xyz"


@pytest.mark.parametrize("path", ["a.xtc", "a.trr", "a.dcd"])
def test_boxes_that_tilt_and_change_are_those_of_a_file(path):
    boxes = [[10 + n / 4, 11, 12, 80, 95 + n, 70] for n in range(6)]
    universe = load(write(path, boxes=boxes))
    result = topotip.run(universe)
    same(result, topotip.run(as_xyz(universe)))
    assert result.points["id"].astype(int).tolist() == list(range(101, 131)) * 6
    times = [step.time for step in universe.trajectory]
    opened = topotip.run(universe, box="none")
    same(opened, topotip.run(positions_of(universe.atoms), times))
    assert not opened.curves["total"].equals(result.curves["total"])


@pytest.mark.parametrize(
    ("dimensions", "box"),
    [(None, None), ([0] * 6, None), ([10, 11, 0, 0, 0, 90], [10, 11, 0]), (CUBE, 10)],
)
def test_a_box_that_is_absent_or_open_along_an_axis(dimensions, box):
    universe = topology().load_new(POSITIONS, order="fac", dimensions=dimensions)
    same(topotip.run(universe), topotip.run(positions_of(universe.atoms), box=box))


def test_some_of_the_axes():
    universe = load(write("a.trr", boxes=[[10, 11, 12, 90, 90, 90]] * 6))
    flat = [points[:, [2, 0]] for points in positions_of(universe.atoms)]
    sides = universe.dimensions[[2, 0]].tolist()
    same(topotip.run(universe, columns=["z", "x"]), topotip.run(flat, TIMES, box=sides))


@pytest.mark.parametrize(
    ("dimensions", "words"),
    [([10, 10, 10, 60, 60, 90], "tilted box"), ([10, 10, 10, 0, 0, 0], "no box has")],
)
def test_a_box_that_cannot_serve_is_refused_with_a_remedy(dimensions, words):
    universe = topology().load_new(POSITIONS, order="fac", dimensions=dimensions)
    with pytest.raises(topotip.InputError, match=f"^frame 0.*{words}.*box='none'"):
        topotip.run(universe, columns="x,z")
    flat = [points[:, ::2] for points in positions_of(universe.atoms)]
    same(topotip.run(universe, columns="x,z", box="none"), topotip.run(flat))


def test_times_are_in_picoseconds_unless_there_are_none():
    grown = POSITIONS[RANDOM.integers(6, size=12)] * np.repeat([1, 50], 6)[:, None, None]
    timed = load(write("a.xtc", grown, [None] * 12, 2.5 * np.arange(12)))
    assert "time = 12.5 and 15 ps" in topotip.run(timed).events["sentence"][0]
    untimed = load(write("a.xyz", grown, [None] * 12, range(12)))
    assert "frame = 5 and 6 (" in topotip.run(untimed).events["sentence"][0]


@pytest.mark.parametrize("group", ["names", "resname", ["resnames", "names"]])
def test_groups_and_weights_are_attributes(group):
    universe = load(write("a.xtc"))
    atoms = universe.atoms
    labels = {"names": atoms.names, "resname": atoms.resnames, "resnames": atoms.resnames}
    table = pd.concat(
        pd.DataFrame(atoms.positions, columns=list("xyz")).assign(
            time=step.time, masses=atoms.masses, id=atoms.ids, **labels
        )
        for step in universe.trajectory
    )
    options = {"group": group, "weights": "masses", "box": 10}
    same(topotip.run(universe, **options), topotip.run(table, id="id", **options))
    with pytest.raises(topotip.InputError, match="no 'elements' for group=; they have 'names', "):
        topotip.run(universe, group="elements")


def test_ids_that_repeat_give_way_to_the_atoms_places():
    universe = load(write("a.xtc"))
    universe.atoms.ids = np.arange(30) % 10
    ids = topotip.run(universe.atoms[5:]).points["id"]
    assert ids.astype(int).tolist() == list(range(6, 31)) * 6


def test_a_selection_that_updates_and_is_once_empty():
    positions = POSITIONS.copy()
    positions[3, :, 0] = 9
    universe = load(write("a.xtc", positions))
    atoms = universe.select_atoms("prop x < 7", updating=True)
    frames = positions_of(atoms)
    masses = [atoms.masses for _ in universe.trajectory]
    del frames[3], masses[3]
    assert len(set(map(len, frames))) > 1
    with pytest.warns(topotip.TopotipWarning, match="Left out 1 frame without points"):
        result = topotip.run(atoms, weights="masses", box=10)
    same(result, topotip.run(frames, np.delete(TIMES, 3), weights=masses, box=10))


def test_frames_of_forces_alone_are_left_out():
    universe = topology()
    with mda.Writer("a.trr", 30) as writer:
        for number, points in enumerate(POSITIONS):
            step = universe.trajectory.ts
            step.time, step.positions, step.forces = number, points, points
            step.has_positions = number % 2 == 1
            writer.write(universe)
    with pytest.warns(topotip.TopotipWarning, match="Left out 3 frames"):
        assert topotip.run(load("a.trr")).curves["time"].tolist() == [1, 3, 5]


def test_every_reads_only_the_frames_that_it_keeps():
    universe = load(write("a.xtc"))
    expected = topotip.run(positions_of(universe.atoms)[::2], TIMES[::2], box=10)
    read = set()
    universe.trajectory.add_transformations(lambda step: read.add(step.frame) or step)
    with pytest.warns(topotip.TopotipWarning, match="Kept 3 of 6 frames"):
        same(topotip.run(universe, every=2, box=10), expected)
    assert read == {0, 2, 4}


@pytest.mark.parametrize(
    ("start", "words"), [(112.5, "repeats 112.5 ps"), (1, "goes back from 112.5 to 1 ps")]
)
def test_a_chain_whose_clock_starts_again(start, words):
    write("a.xtc")
    later = load("a.xtc", write("b.xtc", POSITIONS[::-1], times=TIMES + 15))
    assert topotip.run(later).curves["time"].tolist() == [*TIMES, *TIMES + 15]
    universe = load("a.xtc", write("c.xtc", POSITIONS[::-1], times=start + np.arange(6)))
    universe.trajectory[8]
    with pytest.raises(
        topotip.InputError, match=rf"^frame 6 \(c.xtc\): the clock {words}"
    ) as error:
        topotip.run(universe)
    assert "time='frame', or give times=" in str(error.value)
    assert universe.trajectory.frame == 8
    frames, times = positions_of(universe.atoms), 3 * np.arange(12)
    same(topotip.run(universe, time="frame", box=10), topotip.run(frames, box=10))
    same(topotip.run(universe, times, box=10), topotip.run(frames, times, box=10))


@pytest.mark.parametrize("path", ["a.xtc", "a.dcd"])
def test_the_trajectory_is_left_as_it_was(path):
    universe = load(write(path))
    universe.trajectory[4]
    universe.atoms.translate([1, 2, 3])
    universe.dimensions = None
    moved = universe.atoms.positions
    topotip.run(universe)
    assert (universe.trajectory.frame, universe.dimensions) == (4, None)
    assert np.array_equal(universe.atoms.positions, moved)
    assert next(universe.trajectory).frame == 5


def test_a_single_cloud_is_the_present_frame():
    universe, other = load(write("a.trr")), load("a.trr")
    universe.trajectory[3]
    atoms, side = universe.select_atoms("name CL"), float(universe.dimensions[0])
    found = topotip.homology(atoms)
    assert found.bars
    assert np.array_equal(found.diagram(), topotip.homology(atoms.positions, box=side).diagram())
    expected = topotip.compare(atoms.positions, other.atoms.positions, box=side).total
    assert topotip.compare(atoms, other).total == expected
    assert topotip.compare(atoms, other.atoms.positions, box=side).total == expected
    with pytest.raises(topotip.TopotipError, match="periodic box"):
        topotip.umap(atoms)
    assert np.array_equal(topotip.umap(atoms, box="none"), topotip.umap(atoms.positions))


def test_what_would_repeat_one_frame_is_refused():
    universe = load(write("a.xtc"))
    for frames in (universe.trajectory, universe.trajectory[::2]):
        with pytest.raises(topotip.InputError, match="give its Universe or an AtomGroup"):
            topotip.run(frames)
    with pytest.raises(topotip.InputError, match="Give one Universe or AtomGroup and no list"):
        topotip.run(universe.atoms for _ in universe.trajectory)
    singles = [topology().load_new(points, dimensions=CUBE) for points in POSITIONS]
    same(topotip.run(singles), topotip.run(POSITIONS.astype(np.float32), box=10))


def failing_at_frame_3(universe, fail):
    universe.trajectory[1]
    universe.trajectory.add_transformations(lambda step: fail() if step.frame == 3 else step)
    return universe


def wait_for_the_library():
    for thread in threading.enumerate():
        if thread.name == "topotip":
            thread.join()


@pytest.mark.parametrize("exception", [OSError("disk"), KeyboardInterrupt(), SystemExit(3)])
def test_an_exception_in_the_stream_comes_out_as_itself(exception):
    def fail():
        raise exception

    universe = failing_at_frame_3(load(write("a.xtc")), fail)
    with pytest.raises(type(exception)) as caught:
        topotip.run(universe, output="out")
    wait_for_the_library()
    assert caught.value is exception
    assert universe.trajectory.frame == 1
    assert not Path("out").exists()


def test_an_interrupt_stops_a_frame_that_never_comes():
    def hang():
        _thread.interrupt_main()
        while True:
            pass

    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    universe = failing_at_frame_3(load(write("a.xtc")), hang)
    with pytest.raises(KeyboardInterrupt):
        topotip.run(universe)
    wait_for_the_library()
    assert universe.trajectory.frame == 1


def test_a_refusal_of_the_library_ends_the_stream():
    positions = POSITIONS.copy()
    positions[2, 7, 1] = np.nan
    universe = load(write("a.trr", positions))
    with pytest.raises(topotip.InputError, match=r"^frame 2 \(a.trr\), row 7, column 1 "):
        topotip.run(universe)
    assert universe.trajectory.frame == 0
    with pytest.warns(topotip.TopotipWarning, match="Dropped 1 row"):
        assert topotip.run(universe, drop_missing=True).curves["points"][2] == 29


def test_a_file_that_was_cut_short_does_not_pass_for_a_shorter_one():
    path = Path(write("a.trr"))
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(OSError, match="TRR read error"):
        topotip.run(load("a.trr"))


@pytest.mark.parametrize(
    "pool",
    [
        lambda: ThreadPoolExecutor(4),
        lambda: ProcessPoolExecutor(1, multiprocessing.get_context("spawn")),
    ],
    ids=["threads", "processes"],
)
def test_workers_share_a_universe(pool):
    universe = load(write("a.xtc"))
    subjects = {
        "all": universe,
        "chloride": universe.select_atoms("name CL"),
        "left": universe.select_atoms("prop x < 7", updating=True),
    }
    expected = topotip.run_many(subjects)
    assert expected["error"].isna().all()
    universe.trajectory[2]
    with pool() as executor:
        assert topotip.run_many(subjects, executor=executor).equals(expected)
        same(
            topotip.run(subjects["left"], executor=executor, parts=3), topotip.run(subjects["left"])
        )
    assert universe.trajectory.frame == 2


PEAK = """
import sys, MDAnalysis, topotip
topotip.run(MDAnalysis.Universe(sys.argv[1]), max_points=10, threads=1)
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


def test_memory_does_not_grow_with_the_length():
    cloud = RANDOM.uniform(0, 10, (20_000, 3))
    peaks = []
    for count in (15, 150):
        write(
            f"{count}.dcd", np.broadcast_to(cloud, (count, 20_000, 3)), [None] * count, range(count)
        )
        printed = subprocess.check_output([sys.executable, "-c", PEAK, f"{count}.dcd"])
        peaks.append(1024 * int(printed))
    single_floats = 135 * cloud.size * 4
    assert peaks[1] - peaks[0] < single_floats / 4


def test_a_generator_of_steps_or_positions_has_each_frames_own():
    positions = np.random.default_rng(0).random((3, 20, 3)).astype(np.float32)
    universe = mda.Universe.empty(20).load_new(positions, order="fac")
    with mda.Writer("moved.trr", 20) as writer:
        for _ in universe.trajectory:
            writer.write(universe.atoms)
    steps = universe.load_new("moved.trr").trajectory
    for take in (lambda step: step, lambda step: step.positions):
        result = topotip.run(take(step) for step in steps)
        assert result.frame(0) == pytest.approx(positions[0], abs=1e-5)
