"""Tables as people save them give the clean table's results, or a message naming the cause."""

import json
from pathlib import Path

import numpy as np
import pytest
from conftest import answer, call, contents, record, refusal, rows, table

POINTS = [(0.25, 0.5), (1.25, 0.5), (1.25, 1.75), (0.25, 1.5), (-0.5, 1.125)]
BODY = [(time, x + time, y * time) for time in (1, 2, 3) for x, y in POINTS]


def lines(pattern, header="time,x,y"):
    body = [pattern.format(t=t, x=x, y=y, i=i) for i, (t, x, y) in enumerate(BODY)]
    return "\n".join([header, *body]) + "\n"


CLEAN = lines("{t},{x},{y}")
SAVED = {
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": lines('{t},"{x}","{y}"').replace(".", ","),
    "spaces and decimal commas": CLEAN.replace(",", " ").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "aligned": lines("  {t:4} {x:9.4f}\t{y:9.4e}", "  time  x   y"),
    "padded": CLEAN.replace(",", " , "),
    "quoted": lines('"{t}","{x}","{y}"', '"time","x","y"'),
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "empty rows": "\n,,\n" + CLEAN.replace("\n2,", "\n\n,,\n2,"),
    "trailing commas": CLEAN.replace("\n", ",\n"),
    "capitals": CLEAN.upper(),
    "units in names": lines("{t},{x},{y}", "Time (s),x [m],y/m"),
    "units row": lines("{t},{x},{y}", "time,x,y\ns,m,m"),
    "dashes for units": lines("{t},{x},{y}", "time,x,y\n-,-,-"),
    "hashed labels": lines("c{i},{t},{x},{y}", "colour,time,x,y").replace("c7", "#1f77b4"),
    "a row commented out": CLEAN.replace("\n2,2.25", "\n#2,9,9\n2,2.25"),
    "spaced comment over tabs": lines("{t}\t{x}\t{y}", "# time x/m y/m"),
    "title": 'Run 7 of the 12" tank\nRate,100\n\n' + CLEAN,
    "padded title": "Tank 3,,\n" + CLEAN,
    "title with commas": "Tank three, second day, as exported\n" + CLEAN,
    "excel hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "comments": '# made by a "script\n' + CLEAN.replace("\n2,", "\n# 1,2,3\n2,"),
    "header in a comment": lines("{t} {x} {y}", "# a run\n# time x y"),
    "pandas index": lines("{i},{t},{x},{y}", ",time,x,y"),
    "r row names": lines('"{i}" {t} {x} {y}', '"time" "x" "y"'),
    "frame beside t": lines("{t}0,{t},{x},{y}", "frame,t,x,y"),
    "id and notes": lines('{i},{t},{x},{y},"seen,\ntwice"', "track_id,time,x,y,note"),
    "joined files": CLEAN.replace("\n2,2.25", "\ntime,x,y\n2,2.25"),
    "typeset minus": lines("{t},{x:+},{y}").replace("-", "\u2212"),
    "unsorted": "time,x,y\n"
    + "".join(f"{t},{x},{y}\n" for i in range(5) for t, x, y in reversed(BODY[i::5])),
}


def run_on(text, *options, folder="out"):
    Path("in.csv").write_bytes(text.encode())
    call("run", "in.csv", "-o", folder, *options)
    return np.loadtxt(f"{folder}/points.csv", delimiter=",", skiprows=1)


def refused(text, *options):
    Path("in.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    message = refusal("run", "in.csv", "-o", "out", *options)
    assert not Path("out").exists()
    assert "in.csv" in message
    return message


@pytest.mark.parametrize("form", SAVED)
def test_saved_forms_read_alike(form):
    assert run_on(SAVED[form])[:, [0, 2, 3]].tolist() == [list(row) for row in BODY]
    assert table("out/points.csv")["point"].tolist() == [0, 1, 2, 3, 4] * 3


def test_columns_are_chosen_by_name_or_number():
    expected = [[t, y, x] for t, x, y in BODY]
    named = run_on(lines("{y},{i},{t},{x}", "b,n,Day,a"), "--time", "day", "--columns", "B, a")
    numbered = run_on(lines("{t} {x} {y}", ""), "--time", 1, "--columns", "3,2", folder="other")
    assert named[:, [0, 2, 3]].tolist() == numbered[:, [0, 2, 3]].tolist() == expected


@pytest.mark.parametrize(
    ("header", "columns", "names"),
    [
        ('time,a,b,c,"a,b"', '"a,b",c', ["a,b", "c"]),
        ('time,a,b,"c ""d""","a,b"', ' "a,b" , "c ""d"""', ["a,b", 'c "d"']),
    ],
)
def test_chosen_names_may_be_quoted(header, columns, names):
    points = run_on(lines("{t},7.5,8.5,{y},{x}", header), "--columns", columns)
    assert points[:, [0, 2, 3]].tolist() == [list(row) for row in BODY]
    assert record("out")["columns"]["coordinates"] == names


@pytest.mark.parametrize(
    "spelling",
    [
        "2024-03-1{t}",
        "2024/3/1{t}",
        "1{t}.03.2024",
        "1{t}/03/2024",
        "3/1{t}/24",
        "1{t} March 2024",
        '"Mar 1{t}, 2024"',
        "2024-03-1{t}T02:00:00+02:00",
        "2024-03-1{t} 00:00:00.000",
        "3/1{t}/2024 12:00 AM",
    ],
)
def test_dates_are_times(spelling):
    run_on(lines(spelling + ",{x},{y}", "Date,x,y"), "--reference", "2024-03-12")
    curves = rows("out/curves.csv")
    assert [row["date"] for row in curves] == ["2024-03-11", "2024-03-12", "2024-03-13"]
    assert curves[0]["time"] == "1710115200"
    assert json.loads(Path("out/run.json").read_text())["settings"]["reference"] == 1710201600


@pytest.mark.parametrize("number", ["1 234,500", "1.234,5", "1,234.5", "1'234.5", "1.2345D+03"])
def test_long_numbers(number):
    assert run_on(f"time;x\n1;{number}\n2;7\n")[0, 2] == 1234.5


def test_a_date_column_gives_clock_times_their_day():
    run_on(lines("2024-03-1{t},10:00:00.04,{x},{y}", "Date,Time,x,y"))
    assert [row["date"] for row in rows("out/curves.csv")][1] == "2024-03-12T10:00:00.040000"


def test_a_temperature_is_not_the_time():
    text = lines("-{t},{t},{x},{y}", "T (K),frame,x,y")
    assert run_on(text, "--columns", "x,y")[:, 0].tolist() == [t for t, _, _ in BODY]


def test_clock_times_count_from_midnight():
    assert run_on(lines("1:00:0{t}.5,{x},{y}"))[0, 0] == 3601.5


@pytest.mark.parametrize(
    ("text", "causes"),
    [
        (CLEAN.replace("2,3.25,1.0", "2,nan,1.0"), ["line 8", '"x"', "--drop-missing"]),
        (CLEAN.replace("1,1.25,0.5", "1,1.25,"), ["line 2", '"y"', "missing"]),
        (CLEAN.replace("1,1.25,0.5", "1,1.2.5,0.5"), ["line 2", "1.2.5", "not a finite number"]),
        (CLEAN.replace("2,3.25,1.0", "2,inf,1.0"), ["line 8", "finite"]),
        (CLEAN.replace("2,3.25,1.0", "2,0x10,1.0"), ["line 8", "0x10"]),
        (CLEAN.replace("2,3.25,1.0", "2,3.25"), ["line 8", "2 cells"]),
        (CLEAN.replace("2,3.25,1.0", "2,3,25,1.0"), ["line 8", "4 cells"]),
        (CLEAN.replace("2,3.25,1.0", '2,"3.25,1.0'), ["line 8", "quote"]),
        (CLEAN.replace("2,3.25,1.0", '2,"3,25",1.0'), ["line 8", "decimal mark"]),
        (CLEAN + "Total,9,9\n", ["line 17", "Total"]),
        (lines("{t};1,{i:03};{t},500", "time;x;y"), ["line 2", "thousands"]),
        (lines("0{t}/04/2024,{x},{y}"), ["line 2", "day or the month"]),
        (lines("2023-02-2{t},{x},{y}") + "2023-02-30,1,1\n", ["line 17", "not a date"]),
        (lines("{t},{i},{x},{y}", "time,fish,x,y"), ['"fish"', "--id"]),
        (lines("{x},{y}", "x,y"), ["no time column", "--time"]),
        (lines("{i},{x},{y}"), ["same time"]),
        (lines("{t},{i},{x}", "time,time,x"), ["both named"]),
        (CLEAN.replace("2,3.25,1.0", "#DIV/0!,3.25,1.0"), ["line 8", "#DIV/0!"]),
        (CLEAN.replace("1,1.25,0.5", "inf,inf,inf"), ["line 2", "finite"]),
        (lines("{t},{t}{i}.0,{x},{y}", "time,fish,a,b"), ['"fish"', "--id"]),
        (lines("{i},{t},{x},{y}", "X,time,PC1,PC2"), ['"X"', "whole numbers"]),
        (lines("{t},{x},{y},{y}", "time,POSITION_X,POSITION_Y,Area"), ['"Area"', "--columns"]),
        ("time;x;y\n1;0,5;919.600\n1;850,25;920.704\n", ["line 3", "thousands"]),
        (CLEAN.replace("1,1.25,0.5", "1*,1.25,0.5"), ["line 2", '"1*"']),
        (lines("{t},{x},{y}", "time,S,T"), ['"T"', "--columns"]),
        ("time;x\n1;950\n2;1.050\n", ["line 3", "thousands"]),
        ("time,x\n23:59:59,1\n00:00:01,2\n", ["line 3", "midnight"]),
        ("time,x,y\n", ["no rows of numbers"]),
        ("", ["empty"]),
        (CLEAN.encode("utf-16"), ["UTF-8"]),
    ],
)
def test_bad_tables_name_the_place_and_the_cause(text, causes):
    message = refused(text)
    assert all(cause in message for cause in causes), message


def test_an_unknown_column_lists_the_known_ones():
    assert "time, x, y" in refused(CLEAN, "--columns", "x,z")


def test_dropped_rows_are_counted_and_row_numbers_survive():
    Path("cloud.csv").write_text("x,y\n0,0\nNA,7\n1,0\n1,1\n0,1\n")
    done = call("homology", "cloud.csv", "--drop-missing", "--quiet")
    assert "Dropped 1 row" in done.stderr
    assert json.loads(done.stdout)["bars"][0]["points"] == [0, 2, 3, 4]
    assert answer("compare", "cloud.csv", "cloud.csv", "--drop-missing")["field"] == [
        0,
        None,
        0,
        0,
        0,
    ]
    points = run_on(CLEAN.replace("2,3.25,1.0", "2,,1.0"), "--drop-missing")
    assert points[points[:, 0] == 2, 1].tolist() == [0, 2, 3, 4]


@pytest.mark.parametrize(
    "text",
    [
        "0,1\n0,0\n1,0\n1,1\n",
        "A square\n0 0\n1 0\n1 1\n0 1\n",
        ",0,1\n0,0,0\n1,1,0\n2,1,1\n3,0,1\n",
    ],
)
def test_a_cloud_needs_no_names(text):
    (bar,) = json.loads(call("homology", "-", input=text).stdout)["bars"]
    assert (bar["birth"], bar["death"], bar["points"]) == (1, 2**0.5, [0, 1, 2, 3])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0,1,2\n1,0,1.5\n2,1.5,0\n", "--distances"),
        ("0,1\n0.5,0.1\n0.2,0.3\n0.7,0.9\n", "column numbers or a point"),
        ("0,1\n35,41\n52,33\n27,19\n", "column numbers or a point"),
        (CLEAN, "3 frames"),
    ],
)
def test_what_may_not_be_a_cloud_is_refused(text, cause):
    assert cause in refusal("homology", "-", input=text)


@pytest.mark.parametrize(
    "names",
    [
        ["f2", "f9", "f010"],
        ["t0.25", "t0.5", "t1"],
        ["h_-1", "h_-0.5", "h_2"],
        ["a-9", "A-10", "b-1"],
        ["h-1.0", "h-0.5", "h0.0"],
        ["t_5e-05", "t_0.0002", "t_1"],
        ["f.0.25", "f.0.5", "f.1"],
    ],
)
def test_files_are_frames_in_natural_order(names):
    Path("frames").mkdir()
    paths = [Path("frames", f"{name}.txt") for name in names]
    for count, path in enumerate(paths, start=3):
        columns = slice(
            None, None, -1 if count == 4 else 1
        )  # one file has them the other way round
        np.savetxt(path, np.array(POINTS[:count])[:, columns], header=" ".join("xy"[columns]))
    call("run", "frames", "-o", "folder")
    call("run", *reversed(paths), "-o", "listed")
    assert table("folder/curves.csv")["points"].tolist() == [3, 4, 5]
    assert table("folder/points.csv")["x"][3] == POINTS[0][0]
    assert contents("folder") == contents("listed")


def written(text, name="in.csv"):
    Path(name).write_text(text.replace(" ", "\n"))
    return name


@pytest.mark.parametrize(
    "text",
    [
        "frame,x,y,T 0,.5,.5,300 0,1.5,.5,300 1,.5,.5,300 1,2.5,.5,300 2,.5,.5,290 2,3.5,.5,290",
        "frame,x,y,T 0,.5,.5,300 0,1.5,.5,300 1,.5,.5,295 1,2.5,.5,295",
        "date,time,x,y 2024-01-01,0,.5,.5 2024-01-01,1,1.5,.5 2024-01-02,0,.5,2 2024-01-02,1,1,2",
        "date,frame,x,y 2024-01-01,0,.5,.5 2024-01-01,1,1.5,.5 2024-01-02,2,.5,2 2024-01-02,3,1,2",
    ],
)
def test_times_that_disagree_are_not_chosen_between(text):
    assert "could each be the time" in refusal("run", written(text), "-o", "out")


def test_times_that_agree_are():
    text = "frame,t,x,y 0,0,.5,.5 0,0,1.5,.5 1,.1,.5,.5 1,.1,2.5,.5"
    call("run", written(text), "-o", "out")
    assert table("out/curves.csv")["time"].tolist() == [0, 0.1]


def test_times_too_long_for_a_double_are_not_merged():
    lines = [f"{17 * 10**17 + 100 * (n // 2)},{n}.5,.5" for n in range(8)]
    assert "too many digits" in refusal("run", written(" ".join(["time,x,y", *lines])), "-o", "out")


def test_sodium_and_no_treatment_are_labels():
    lines = [f"{t},{g},{x}.5,.5" for t in (0, 1) for g in ("Na", "None") for x in range(3)]
    call("run", written(" ".join(["time,g,x,y", *lines])), "--group", "g", "-o", "out")
    assert {row["group"] for row in rows("out/curves.csv")} == {"Na", "None"}


@pytest.mark.parametrize("text", ['v .1 .5 "" .2 .9', "a,b .1,.2 .5,.1 , .2,.3 .9,.4"])
def test_an_empty_sample_of_a_signal_is_missing(text):
    assert "line 4" in refusal("homology", written(text), "--delay", "2,1")
    assert "Read 2 points" in call("homology", "in.csv", "--delay", "2,1", "--drop-missing").stderr


def test_a_row_of_failed_formulas_is_no_comment():
    assert "line 3" in refusal("homology", written("x,y 1.5,2.5 #N/A,#N/A 3.5,1.5"))


def test_column_numbers_are_no_point_beside_a_time():
    text = "0,1,2 0,.5,.5 0,1.5,.5 1,.5,.5 1,2.5,.5"
    assert "column numbers" in refusal("run", written(text), "--time", 1, "-o", "out")


def test_rounding_is_not_standardised_into_an_axis():
    text = "x,y,z .5,.5,.3 1.5,.5,.30000000000000004 .5,1.5,.3"
    bars = answer("homology", written(text), "--dim", 0, "--standardize")["bars"]
    assert [bar["death"] for bar in bars] == pytest.approx([4.5**0.5] * 2)


def test_stacked_matrices_may_have_numbers_as_labels():
    text = "time,0,1,2 0,0,1,2 0,1,0,2 0,2,2,0 1,0,3,4 1,3,0,5 1,4,5,0"
    call("run", written(text), "--distances", "-o", "out")
    assert table("out/curves.csv")["points"].tolist() == [3, 3]


def test_arrays_are_ordered_by_signed_numbers():
    sizes = {"h-1.0": 3, "h-0.5": 4, "h0.0": 5, "h0.5": 6}
    np.savez("in.npz", **{name: np.eye(size, 2) for name, size in sizes.items()}, t=np.arange(4))
    call("run", "in.npz", "-o", "out")
    assert table("out/curves.csv")["points"].tolist() == [3, 4, 5, 6]


def test_a_folder_of_frames_has_no_backups_twins_or_results():
    Path("in").mkdir()
    for name in ("a1.csv", "a2.csv", "a1.csv~", "a1.csv.bak"):
        written("x,y .5,.5 1.5,.5", f"in/{name}")
    assert "Read 2 frames" in call("run", "in", "-o", "out").stderr
    assert "would pass for frames" in refusal("run", "in", "-o", "in")
    Path("in/a1.csv.gz").touch()
    assert "both as it is and as .gz" in refusal("run", "in", "-o", "other")


def test_bars_cut_off_are_warned_of(series):
    assert "cut off bars in 3 of 3" in call("run", series, "--threshold", 1, "-q", "-o", "o").stderr
