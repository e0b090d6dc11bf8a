"""Results that were cut short, edited or removed, and inputs that results must not replace."""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import nibabel as nib
import numpy as np
import pytest
from conftest import PROGRAM, call, contents, record, refusal, ring, saved, write_series

FORMAT_1 = Path(__file__).with_name("formats") / "1"
TABLES = ["curves.csv", "events.csv", "bars.csv", "cycles.csv", "edges.csv", "points.csv"]


def cut(path):
    os.truncate(path, path.stat().st_size // 2)


def drop_last_line(path):
    path.write_bytes(b"".join(path.read_bytes().splitlines(keepends=True)[:-1]))


def flip_a_bit(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)


def add_note(path):
    with open(path, "a") as file:
        file.write("the pump was changed here\n")


def zero(path):
    path.write_bytes(bytes(path.stat().st_size))


def empty(path):
    path.write_bytes(b"")


HARMS = [cut, drop_last_line, flip_a_bit, add_note, zero, empty, Path.unlink]


def frames(count):
    random = np.random.default_rng(0)
    return [ring(random, 20) for _ in range(count)]


@pytest.mark.parametrize("harm", HARMS)
def test_every_changed_result_is_named_and_kept_until_forced(harm):
    command = ["run", write_series("in.csv", frames(3)), "-o", "out", "--all-pairs"]
    call(*command)
    Path("out/notes.txt").write_text("mine")
    whole = contents("out")
    for name in [*TABLES, "pairs.csv", "run.json"]:
        harm(Path("out", name))
        harmed = contents("out")
        if harm is Path.unlink and name != "run.json":  # so there is nothing to lose
            assert f"{name} is missing." in refusal("report", "out")
            assert f"{name} is missing, and is written again" in call(*command).stderr
            assert contents("out") == whole
            continue
        for said in (refusal(*command), refusal("report", "out")):
            assert f"{name} {'is missing' if harm is Path.unlink else 'has changed'}." in said
            assert "--force" in said
        assert contents("out") == harmed
        call(*command, "--force")
        assert contents("out") == whole


def test_any_changed_byte_of_the_record_is_noticed_and_leaves_a_way_on():
    command = ["run", write_series("in.csv", frames(2)), "-o", "out"]
    call(*command)
    whole = contents("out")
    text = whole["run.json"]
    after_program = text.index(b'"version"')
    for place in [0, *range(after_program, len(text), 37), len(text) - 10, len(text) - 1]:
        Path("out/run.json").write_bytes(
            text[:place] + bytes([text[place] ^ 1]) + text[place + 1 :]
        )
        assert "run.json" in refusal("report", "out")
        call(*command, "--force")
        assert contents("out") == whole


def test_a_note_outlives_a_longer_run_another_spelling_and_other_settings():
    call("run", write_series("in.csv", frames(3)), "-o", "out")
    add_note(Path("out/events.csv"))
    noted = contents("out")
    assert "events.csv has changed. Copy any edits" in refusal("run", "./in.csv", "-o", "out")
    assert "events.csv" in refusal("run", "in.csv", "-o", "out", "--cycles", 1)
    assert "events.csv" in refusal("run", write_series("in.csv", frames(4)), "-o", "out")
    assert contents("out") == noted
    shutil.copy("out/events.csv", "out/my_events.csv")
    assert "3 were already solved" in call("run", "in.csv", "-o", "out", "--force").stderr
    assert Path("out/my_events.csv").read_bytes() == noted["events.csv"]


@pytest.mark.parametrize("name", ["report.html", "figures/curves.svg"])
def test_an_edited_picture_is_kept_and_a_removed_one_is_drawn_again(series, name):
    run = ["run", series, "-o", "out"]
    call(*run)
    whole = contents("out")
    for command in (["report", "out"], run):
        add_note(Path("out", name))
        edited = contents("out")
        assert f"{name} has changed" in refusal(*command)
        assert contents("out") == edited
        Path("out", name).rename("mine")
        call(*command)
        assert contents("out") == whole


def test_a_page_that_is_drawn_differently_now_does_not_pass_for_edited():
    """The stored folder has the checksums of pictures that no version draws."""
    shutil.copytree(FORMAT_1.with_name("2"), "out")
    before = record("out")
    call("report", "out")
    after = record("out")
    assert after["checksums"]["report.html"] != before["checksums"]["report.html"]
    assert after | {"checksums": None} == before | {"checksums": None}
    drawn = contents("out")
    call("report", "out")
    assert contents("out") == drawn


def test_solved_work_is_only_a_cache(series):
    call("run", series, "-o", "out")
    whole = contents("out")
    cut(Path("out/solved.bin"))
    assert "solved.bin has changed" in call("report", "out", "-q").stderr
    assert "solved.bin has changed" in call("run", series, "-o", "out", "-q").stderr
    assert contents("out") == whole
    Path("out/solved.bin").unlink()
    assert call("report", "out", "-q").stderr == ""
    assert "left as it is" in call("run", series, "-o", "out").stderr


def test_a_lost_record_gives_up_no_file_of_the_user(series):
    call("run", series, "-o", "out")
    cut(Path("out/run.json"))
    Path("out/pairs.csv").write_text("mine")
    assert "pairs.csv is not part" in refusal("run", series, "-o", "out", "--force", "--all-pairs")
    Path("out/run.json").write_text('{"program": "another"}')
    assert "run.json is not part" in refusal("run", series, "-o", "out", "--force")
    Path("out/run.json").rename("out/theirs.json")
    call("run", series, "-o", "out", "--force")
    assert Path("out/pairs.csv").read_text() == "mine"


def test_a_folder_or_a_pipe_in_the_place_of_a_result(series):
    call("run", series, "-o", "out")
    Path("out/bars.csv").unlink()
    os.mkfifo("out/bars.csv")
    assert "bars.csv has changed" in refusal("report", "out", timeout=60)
    Path("out/bars.csv").unlink()
    Path("out/bars.csv").mkdir()
    Path("out/bars.csv/mine").touch()
    assert "bars.csv is not part" in refusal("run", series, "-o", "out", "--force")
    assert Path("out/bars.csv/mine").exists()


def test_a_mark_that_was_cut_short_stops_nothing(series):
    Path("out").mkdir()
    Path("out/incomplete.json").write_text('{\n "status": "incomplete: a ru')
    call("run", series, "-o", "out")
    assert not Path("out/incomplete.json").exists()


def add_column(path):
    path.write_text("".join(f"{line},note\n" for line in path.read_text().splitlines()))


@pytest.mark.parametrize("harm", [cut, add_note, add_column, empty, Path.unlink])
@pytest.mark.parametrize("name", TABLES)
def test_format_1_is_checked_without_checksums(name, harm):
    shutil.copytree(FORMAT_1, "out")
    harm(Path("out", name))
    said = refusal("report", "out")
    assert [table for table in TABLES if table in said] == [name]
    if harm is not Path.unlink:
        assert name in refusal("run", write_series("in.csv", frames(2)), "-o", "out")


@pytest.mark.parametrize("name", TABLES)
def test_so_is_a_table_of_it_that_ends_at_a_line(name):
    shutil.copytree(FORMAT_1, "out")
    call("report", "out")
    lines = Path("out", name).read_text().splitlines(keepends=True)
    Path("out", name).write_text("".join(lines[: len(lines) // 2]))
    assert f"{name} has changed." in refusal("report", "out")


def test_a_comparison_is_guarded_too():
    a, b = (saved(f"{name}.npy", frame) for name, frame in zip("ab", frames(2), strict=True))
    command = ["compare", a, b, "-o", "out"]
    call(*command)
    whole = contents("out")
    assert json.loads(whole["compare.json"])["checksums"].keys() == whole.keys()
    for name in whole:
        cut(Path("out", name))
        assert f"{name} has changed" in refusal(*command)
        call(*command, "--force")
        assert contents("out") == whole
    for pair in ([a, "out/cycles.npy"], ["out/cycles.npy", a]):
        assert "is an input" in refusal(
            "compare", *pair, "-o", "out", "--force", "--columns", "1,2"
        )


def test_so_are_the_maps_of_a_brain_and_what_its_options_name():
    random = np.random.default_rng(0)
    labels = 1 + (np.indices((6, 6, 3))[0] > 2).astype(np.int16)
    for name, voxels in [
        *zip("ab", random.normal(100, 1, (2, 6, 6, 3)), strict=True),
        ("c", labels),
    ]:
        nib.Nifti1Image(voxels, np.eye(4)).to_filename(f"{name}.nii")
    command = ["fmri", "a.nii", "b.nii", "--steps", 1, "-o", "out"]
    call(*command, "--atlas", "c.nii")
    whole = contents("out")
    for name in ("regions.csv", "field.nii.gz", "figures/slice.svg"):
        cut(Path("out", name))
        assert f"{name} has changed" in refusal(*command, "--atlas", "c.nii")
        assert f"{name} has changed" in refusal("report", "out")
        call(*command, "--atlas", "c.nii", "--force")
        assert contents("out") == whole
    shutil.copy("c.nii", "out/field.nii.gz")
    Path("out/regions.csv").write_text("1,left\n2,right\n")
    np.savetxt("out/bars.csv", np.eye(4))
    for options in (
        "--atlas out/field.nii.gz",
        "--atlas c.nii --names out/regions.csv",
        "--atlas c.nii --transform out/bars.csv --transform-kind world",
    ):
        assert "is an input" in refusal(*command, *options.split(), "--force")


def test_an_input_is_not_replaced_however_it_is_reached(series):
    call("run", series, "-o", "a")
    whole = contents("a")
    os.symlink("a/points.csv", "soft.csv")
    os.link("a/points.csv", "hard.csv")
    os.symlink("a", "same")
    for name in ("-", "/dev/stdin", "soft.csv", "hard.csv", "same/../same/points.csv"):
        with open("a/points.csv") as given:
            said = refusal("run", name, "--columns", "x,y", "-o", "same", "--force", stdin=given)
        assert "points.csv is an input" in said
    assert contents("a") == whole


def test_nor_by_a_single_file():
    np.savetxt("cloud.txt", frames(1)[0])
    cloud = Path("cloud.txt").read_bytes()
    os.link("cloud.txt", "hard.txt")
    for name in ("-", "hard.txt"):
        with open("cloud.txt") as given:
            assert "input" in refusal("homology", name, "-o", "cloud.txt", "--force", stdin=given)
    with open("cloud.txt", "a") as appended:
        assert subprocess.run([PROGRAM, "homology", "cloud.txt"], stdout=appended).returncode == 1
    assert Path("cloud.txt").read_bytes() == cloud


def test_a_link_to_standard_output_is_written_through():
    os.symlink("/proc/self/fd/1", "link")
    with open("ring.csv", "w") as file:
        subprocess.run(
            [PROGRAM, "simulate", "rvp", "--points=2", "-olink"], stdout=file, check=True
        )
    assert Path("ring.csv").read_text().startswith("time,x,y")
    assert Path("link").is_symlink()


def test_figures_on_another_disk(series):
    call("run", series, "-o", "fresh", "--cycles", 1)
    call("run", series, "-o", "out")
    command = ["run", series, "-o", "out", "--cycles", 1, "--force"]
    shutil.rmtree("out/figures")
    with tempfile.TemporaryDirectory(dir="/dev/shm") as elsewhere:
        os.symlink(elsewhere, "out/figures")
        call("report", "out")
        call(*command)
        assert contents(elsewhere) == contents("fresh/figures")
    assert record("out") == record("fresh")
    said = refusal(*command)  # that disk is gone
    assert "out/figures" in said
    assert "resume" not in said
    Path("out/figures").unlink()
    call("report", "out")
    assert contents("out") == contents("fresh")


@pytest.mark.parametrize(("name", "cell"), [("date", "2024-03-12"), ("he_spectral_high", "1")])
def test_format_1_may_end_its_curves_with_dates_or_bands(name, cell):
    shutil.copytree(FORMAT_1, "out")
    header, *lines = Path("out/curves.csv").read_text().splitlines()
    Path("out/curves.csv").write_text(
        f"{header},{name}\n" + "".join(f"{line},{cell}\n" for line in lines)
    )
    call("report", "out")
