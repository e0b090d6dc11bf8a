"""`watch` on pipes, growing files and folders, against `run` on the same frames."""

import json
import os
import queue
import signal
import subprocess
import threading
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import pytest
from conftest import PROGRAM, call, contents, refusal, ring, rows

PATIENCE = 60  # seconds, for a line that must come
TABLES = ["curves.csv", "events.csv", "points.csv", "bars.csv", "changes.csv"]


def clouds(count=24, sizes=(60,)):
    """A ring that fills in at 14."""
    random = np.random.default_rng(0)
    points = [sizes[time % len(sizes)] for time in range(count)]
    return [
        ring(random, n) if t < 14 else random.normal(0, 0.7, (n, 2)) for t, n in enumerate(points)
    ]


def csv_frames(frames, spell=str):
    return ["".join(f"{spell(t)},{x},{y}\n" for x, y in frame) for t, frame in enumerate(frames)]


def atoms(frame, start):
    return "".join(
        f"{start(k + 1)} {x + 5:.4f} {y + 5:.4f} {k % 3 / 9:.4f}\n"
        for k, (x, y) in enumerate(frame)
    )


def xyz_frames(frames):
    return [f"{len(frame)}\nno time\n{atoms(frame, lambda _: 'Ar')}" for frame in frames]


def dump_frames(frames):
    box = "ITEM: BOX BOUNDS pp pp pp\n0 10\n0 10\n0 10\nITEM: ATOMS id x y z\n"
    return [
        f"ITEM: TIMESTEP\n{50 * t}\nITEM: NUMBER OF ATOMS\n{len(frame)}\n{box}{atoms(frame, str)}"
        for t, frame in enumerate(frames)
    ]


def gro_frames(frames):
    def atom(k, x, y):
        return f"{k:5d}SOL     OW{k:5d}{x + 5:8.3f}{y + 5:8.3f}{k % 3 / 9:8.3f}\n"

    return [
        f"water t= {t / 2}\n{len(frame)}\n"
        + "".join(atom(k + 1, *point) for k, point in enumerate(frame))
        + "  10.0 10.0 10.0\n"
        for t, frame in enumerate(frames)
    ]


HEADER = "time,x,y\n"


class Watch:
    def __init__(self, *arguments):
        self.process = subprocess.Popen(
            [PROGRAM, "watch", *map(str, arguments)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.lines = queue.Queue()
        self.reader = threading.Thread(
            target=lambda: list(map(self.lines.put, self.process.stdout))
        )
        self.reader.start()
        assert "Watching" in self.process.stderr.readline()

    def send(self, text):
        self.process.stdin.write(text)
        self.process.stdin.flush()

    def next(self, count):
        return [json.loads(self.lines.get(timeout=PATIENCE)) for _ in range(count)]

    def is_silent(self, seconds=3):
        """For longer than an input takes to rest."""
        with pytest.raises(queue.Empty):
            self.lines.get(timeout=seconds)
        return True

    def stop(self, how=signal.SIGINT, status=0):
        self.process.send_signal(how)
        said = self.process.stderr.read()
        assert self.process.wait(PATIENCE) == status, said
        self.reader.join()
        return said


@pytest.fixture
def watch():
    started = []
    yield lambda *arguments: started.append(Watch(*arguments)) or started[-1]
    for one in started:
        one.process.kill()
        one.reader.join()
        with one.process:
            pass


def piped(text, *options, **keywords):
    printed = call("watch", "-", "-o", "live", *options, input=text, **keywords).stdout
    return [json.loads(line) for line in printed.splitlines()]


def append(path, text):
    with open(path, "a") as file:
        file.write(text)


def assert_as_a_run(lines, source, *options):
    call("run", source, "-o", "whole", *options)
    expected = rows("whole/curves.csv")
    assert len(lines) == len(expected)
    for line, row in zip(lines, expected, strict=True):
        assert line.keys() == row.keys()
        assert line.pop("date", None) == row.pop("date", None)
        assert line == {name: float(row[name] or 0) for name in row} | {"tau": None, "state": None}
    assert [Path("live", name).read_text() for name in TABLES] == [
        Path("whole", name).read_text() for name in TABLES
    ]
    assert not Path("live/incomplete.json").exists()


def dated(time):
    return f"2026-03-{time + 1:02d}"


TEXTS = {
    "a table": HEADER + "".join(csv_frames(clouds(60, (60, 45, 70)))),
    "dates": "date,x,y\n" + "".join(csv_frames(clouds(), dated)),
    "days before months": HEADER
    + "".join(csv_frames(clouds(45), lambda t: f"{date(2026, 1, 20) + timedelta(t):%d/%m/%Y}")),
    "labels in two units": HEADER
    + "".join(csv_frames(clouds(45), lambda t: f"{t}h" if t < 8 else f"{t - 7}d")),
    "from a spreadsheet": ("\ufeffTank 4\n\n" + HEADER + "\n".join(csv_frames(clouds())))
    .replace(",", ";")
    .replace(".", ",")
    .replace("\n", "\r\n"),
    "a column for each point": ",".join(f"p{k}_{axis}" for k in range(60) for axis in "xy")
    + "".join("\n" + ",".join(map(str, frame.ravel())) for frame in clouds(70)),
    "xyz": "".join(xyz_frames(clouds())),
    "lammps": "".join(dump_frames(clouds())),
    "gro": "".join(gro_frames(clouds())),
}


@pytest.mark.parametrize("kind", TEXTS)
def test_the_lines_and_the_folder_are_those_of_a_run(kind):
    Path("in.txt").write_bytes(TEXTS[kind].encode())
    lines = piped(TEXTS[kind])
    assert any(line["alarm"] for line in lines)
    assert_as_a_run(lines, "in.txt")


@pytest.mark.parametrize(
    "options",
    [
        "--fixed-axes --standardize --dim 0,1",
        "--every 2 --max-points 40 --seed 3",
        "--landmarks 30 --box 9,9",
        "--columns y",
    ],
)
def test_so_they_are_with_options(options):
    Path("in.csv").write_text(TEXTS["a table"])
    assert_as_a_run(piped(TEXTS["a table"], *options.split()), "in.csv", *options.split())


def test_frames_without_a_shape_or_without_points_are_as_in_a_run():
    frames = clouds()
    frames[0], frames[9], frames[11] = np.ones((5, 2)), frames[9][:2], np.full((4, 2), np.nan)
    text = HEADER + "".join(csv_frames(frames))
    Path("in.csv").write_text(text)
    lines = piped(text, "--drop-missing")
    call("run", "in.csv", "--drop-missing", "-o", "whole")
    assert [line["warning"] for line in lines] == [
        float(row["warning"]) for row in rows("whole/curves.csv")
    ]
    assert Path("live/curves.csv").read_text() == Path("whole/curves.csv").read_text()


@pytest.mark.parametrize("timed", [False, True])
def test_a_signal_is_cut_into_windows_as_it_comes(timed):
    samples = np.random.default_rng(0).normal(size=9000) * np.repeat([1, 4], [7000, 2000])
    text = "".join(f"{k / 4},{x}\n" if timed else f"{x}\n" for k, x in enumerate(samples))
    text = ("time,volts\n" if timed else "volts\n") + text
    Path("in.csv").write_text(text)
    options = ["--delay", "2,3", "--window", 100, "--every", 90]
    lines = piped(text, *options)
    assert any(line["alarm"] for line in lines)
    assert_as_a_run(lines, "in.csv", *options)


def test_nothing_is_solved_again_at_the_end():
    said = call("watch", "-", "-o", "live", input=TEXTS["dates"]).stderr
    assert "24 of them had been solved" in said
    assert "Alarm at 2026-03-18" in said


@pytest.mark.parametrize(
    "frames", [csv_frames(clouds(8)), dump_frames(clouds(8))], ids=["csv", "dump"]
)
def test_a_half_written_frame_waits(watch, frames):
    half = frames[6].index("\n", len(frames[6]) // 2) + 1
    Path("in.txt").write_text(
        (HEADER if "," in frames[0] else "") + "".join(frames[:6]) + frames[6][:half]
    )
    live = watch("in.txt", "-o", "live")
    lines = live.next(6)
    assert live.is_silent()
    append("in.txt", frames[6][half:-3])  # all its rows, but not the last number's last digits
    assert live.is_silent()
    append("in.txt", frames[6][-3:])
    lines += live.next(1)
    Path("seven.txt").write_text(Path("in.txt").read_text())
    append("in.txt", frames[7][:half])
    assert "Left out the last frame" in live.stop()
    assert_as_a_run(lines, "seven.txt")


def test_frames_of_differing_sizes_wait_for_the_next(watch):
    frames = csv_frames(clouds(7, (60, 50)))
    live = watch("-", "-o", "live")
    live.send(HEADER + "".join(frames[:6]))
    live.next(5)
    assert live.is_silent()
    live.send(frames[6][:60])
    assert live.next(1)[0]["time"] == 5
    live.stop(signal.SIGTERM)
    assert len(rows("live/curves.csv")) == 6


def test_a_pipe_that_ends_in_a_frame_leaves_that_out():
    frames = csv_frames(clouds(6))
    cut = frames[5].index("\n", 500) + 1
    assert len(piped(HEADER + "".join(frames[:5]) + frames[5][:cut])) == 5


@pytest.mark.parametrize("ending", ["csv", "npy"])
def test_a_folder_is_read_in_natural_order(watch, ending):
    def write(number, frame):
        if ending == "npy":
            np.save(f"in/f{number}.npy", frame)
        else:
            np.savetxt(f"in/f{number}.csv", frame, delimiter=",", header="x,y", comments="")

    os.mkdir("in")
    live, frames = watch("in", "-o", "live"), clouds(18)
    for number, frame in enumerate(frames):
        write(number, frame)
    lines = live.next(18)
    whole = Path(f"in/f17.{ending}").read_bytes()
    Path(f"in/f18.{ending}").write_bytes(whole[: whole.index(b"\n", 100) + 1])
    assert live.is_silent()
    assert "may not be a whole frame" in live.stop()
    os.remove(f"in/f18.{ending}")
    assert_as_a_run(lines, "in")


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_file_goes_on_after_a_stop(watch, how):
    frames = xyz_frames(clouds())
    Path("in.xyz").write_text("".join(frames[:13]))
    live = watch("in.xyz", "-o", "live")
    lines = live.next(13)
    assert "holds its lock" in refusal("watch", "in.xyz", "-o", "live")
    assert live.is_silent(0.5)
    live.stop(how, status=-how if how == signal.SIGKILL else 0)
    append("in.xyz", "".join(frames[13:]))
    live = watch("in.xyz", "-o", "live")
    lines += live.next(11)
    assert "24 of them had been solved" in live.stop()
    assert_as_a_run(lines, "in.xyz")


@pytest.mark.parametrize(("header", "first"), [(HEADER, 0), (HEADER, 9), (HEADER, 13), ("", 13)])
def test_a_pipe_goes_on_after_a_kill_wherever_it_starts_again(watch, header, first):
    frames = csv_frames(clouds())
    live = watch("-", "-o", "live")
    live.send(HEADER + "".join(frames[:13]) + frames[13][:200])
    lines = live.next(13)
    assert live.is_silent(0.5)
    live.stop(signal.SIGKILL, status=-signal.SIGKILL)
    lines += piped(header + "".join(frames[first:]))
    Path("in.csv").write_text(HEADER + "".join(frames))
    assert_as_a_run(lines, "in.csv")


def test_a_run_resumes_a_watch_that_was_killed(watch):
    Path("in.xyz").write_text("".join(xyz_frames(clouds(8))))
    live = watch("in.xyz", "-o", "live")
    live.next(8)
    live.stop(signal.SIGKILL, status=-signal.SIGKILL)
    assert "8 were already solved" in call("run", "in.xyz", "-o", "live").stderr


def test_another_input_or_setting_is_refused_and_nothing_is_lost():
    piped(HEADER + "".join(csv_frames(clouds(6))))
    before = contents("live")
    other = HEADER + "".join(csv_frames([2 * frame for frame in clouds(9)]))
    assert "an input that has changed" in refusal("watch", "-", "-o", "live", input=other)
    assert "other settings (alpha)" in refusal(
        "watch", "-", "-o", "live", "--alpha", 0.2, input=other
    )
    Path("other.csv").write_text(other)
    assert "an input that has changed" in refusal(
        "watch", "other.csv", "-o", "live", timeout=PATIENCE
    )
    assert contents("live") == before
    assert len(piped(other, "--force")) == 9


@pytest.mark.parametrize(
    ("line", "words"),
    [("40,1,oops\n", "line 2412"), ("3,1,1\n", "line 2412: 3 comes after 40")],
)
def test_a_bad_row_is_named_and_the_frames_before_it_are_kept(line, words):
    lines = (HEADER + "".join(csv_frames(clouds(45)))).splitlines(keepends=True)
    done = call(
        "watch", "-", "-o", "live", input="".join([*lines[:2411], line, *lines[2411:]]), status=1
    )
    assert words in done.stderr
    assert len(done.stdout.splitlines()) == len(rows("live/curves.csv")) == 40


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("", [], "no whole frame"),
        ("x,y\n1,2\n3,4\n5,7\n", [], "has no time column"),
        (HEADER + "".join(f"{t},{t % 7}.5,1\n" for t in range(200)), [], "a single point"),
        ("\x93NUMPY\0", [], "cannot be read as it grows"),
        (HEADER + "0,1,2\n", ["--columns", "x,z"], '"z"'),
    ],
)
def test_what_cannot_be_watched_leaves_no_folder(text, options, words):
    assert words in refusal("watch", "-", "-o", "live", *options, input=text)
    assert not Path("live").exists()


def test_a_folder_is_not_watched_into_itself():
    os.mkdir("in")
    assert "would pass for frames" in refusal("watch", "in", "-o", "in", timeout=PATIENCE)


@pytest.mark.parametrize("timed", [False, True])
def test_a_signal_goes_on_at_its_next_sample(timed):
    samples = np.random.default_rng(0).normal(size=700)
    lines = [f"{k / 4},{x}\n" if timed else f"{x}\n" for k, x in enumerate(samples)]
    header, options = "time,volts\n" if timed else "volts\n", ["--delay", "2,5", "--window", 60]
    printed = piped(header + "".join(lines[:410]), *options)
    printed += piped(header + "".join(lines[300 if timed else 410 :]), *options)
    Path("in.csv").write_text(header + "".join(lines))
    assert_as_a_run(printed, "in.csv", *options)


def test_a_last_frame_far_short_of_the_one_before_is_left_out():
    frames = csv_frames(clouds(6, (60, 50)))
    assert (
        len(piped(HEADER + "".join(frames[:5]) + frames[5][: frames[5].index("\n", 400) + 1])) == 5
    )


def test_a_stream_with_nothing_new_changes_nothing():
    frames = csv_frames(clouds(6))
    piped(HEADER + "".join(frames))
    before = contents("live")
    assert piped(HEADER + "".join(frames[:3])) == []
    assert contents("live") == before


def test_a_footer_keeps_the_last_frame():
    text = HEADER + "".join(csv_frames(clouds(6))) + "Simulation finished\n"
    assert len(call("watch", "-", "-o", "live", input=text, status=1).stdout.splitlines()) == 6


@pytest.mark.parametrize("text", ["", "9,9,9\n" * 9000], ids=["cut short", "replaced"])
def test_a_file_that_is_overwritten_still_leaves_results(watch, text):
    Path("in.csv").write_text(HEADER + "".join(csv_frames(clouds(6))))
    live = watch("in.csv", "-o", "live")
    live.next(6)
    Path("in.csv").write_text(text)
    assert "was cut short or replaced" in live.process.stderr.read()
    assert live.process.wait() == 1
    assert len(rows("live/curves.csv")) == 6
    assert not list(Path("live").glob(".*"))


def test_a_log_beside_the_frames_does_not_end_one(watch):
    os.mkdir("in")
    Path("in/log.txt").write_text("started\n")
    frames = ["x,y\n" + "".join(f"{x},{y}\n" for x, y in frame) for frame in clouds(3)]
    Path("in/f0.csv").write_text(frames[0])
    Path("in/f1.csv").write_text(frames[1][: frames[1].index("\n", 400) + 1])
    live = watch("in", "-o", "live")
    live.next(1)
    assert live.is_silent()
    Path("in/f1.csv").write_text(frames[1])
    Path("in/f2.csv").write_text(frames[2])
    assert live.next(1)[0]["points"] == 60
    Path("in/e9.csv").write_text(frames[0])
    assert "in the order of their names" in live.process.stderr.read()
    assert len(rows("live/curves.csv")) == 2
