"""Tables and times of every library and type give the numbers that plain arrays do."""

import datetime as dt

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import topotip
import xarray as xr
from conftest import call, contents, ring
from topotip.sklearn import CloudFeatures

RANDOM = np.random.default_rng(0)
FRAMES = [ring(RANDOM, 20) for _ in range(4)]
POINTS, STEPS = np.vstack(FRAMES), np.repeat(np.arange(4), 20)
LONG = pd.DataFrame({"time": STEPS, "x": POINTS[:, 0], "y": POINTS[:, 1]})
TOTALS = topotip.run(FRAMES).curves["total"].tolist()
DAYS = pd.date_range("2024-03-30", periods=4)
SECONDS = [1711756800 + 86400 * day for day in range(4)]


def check(result, times=(0, 1, 2, 3)):
    assert result.curves["total"].tolist() == TOTALS
    assert result.curves["time"].tolist() == list(times)
    assert np.array_equal(result.frame(times[2]), FRAMES[2])


def test_a_table_in_memory_writes_the_bytes_of_its_file():
    table = LONG.assign(
        time=DAYS[STEPS],
        id=np.arange(80) % 20,
        arm=np.tile(["a", "b"], 40),
        w=1 + POINTS[:, 0] ** 2,
    )
    table.to_csv("frames", index=False)
    call("run", "frames", "--id", "id", "--group", "arm", "--weights", "w", "-o", "file")
    topotip.run(table, id="id", group="arm", weights="w", output="memory")
    assert contents("memory") == contents("file")


@pytest.mark.parametrize(
    "convert",
    [
        lambda table: pl.DataFrame(table.to_dict("list")),
        pa.Table.from_pandas,
        pa.RecordBatch.from_pandas,
        lambda table: table.to_dict("list"),
        lambda table: table.to_records(index=False),
        lambda table: table.convert_dtypes(),
        lambda table: table.convert_dtypes(dtype_backend="pyarrow"),
        lambda table: table.astype(object),
        lambda table: table.map(repr),
        lambda table: table.astype("category"),
    ],
)
def test_every_kind_of_table(convert):
    check(topotip.run(convert(LONG)))
    frames = [convert(frame.drop(columns="time")) for _, frame in LONG.groupby("time")]
    check(topotip.run(frames))
    assert np.array_equal(
        topotip.homology(frames[0]).diagram(), topotip.homology(FRAMES[0]).diagram()
    )


class Opaque:
    def __iter__(self):
        raise AssertionError("iterated")


@pytest.mark.parametrize(
    "table",
    [
        pl.DataFrame(LONG.to_dict("list")).lazy(),
        pa.Table.from_pandas(LONG).to_reader(),
        LONG.groupby("time"),
        LONG.to_xarray(),
        dict(enumerate(FRAMES)),
        {1.0, 2.0, 3.0},
        Opaque(),
    ],
    ids=lambda table: type(table).__name__,
)
def test_what_only_looks_like_a_table_is_refused(table):
    for use in (topotip.run, topotip.homology, CloudFeatures().fit):
        with pytest.raises(topotip.InputError):
            use(table)


def test_numbers_as_a_header_are_names():
    cloud = pd.DataFrame(FRAMES[0], columns=["450", "520"])
    assert np.array_equal(topotip.homology(cloud).diagram(), topotip.homology(FRAMES[0]).diagram())
    wide = pd.DataFrame(np.c_[POINTS, np.zeros((80, 8))], columns=list("0123456789"))
    result = topotip.run(wide.assign(day=STEPS), time="day")
    assert result.curves["points"].tolist() == [20] * 4
    assert result.record["columns"]["coordinates"] == list("0123456789")
    check(topotip.run(wide.assign(day=STEPS), time="day", columns=["0", "1"]))


def test_names_and_labels_are_taken_as_they_are():
    table = LONG.rename(columns={"x": "x, mm", "y": ' "y" '})
    check(topotip.run(table, columns=["x, mm", ' "y" ']))
    labels = ["# 3", "7", "7.0", "NA", "null"]
    groups = pd.concat(LONG.assign(**{"a,b": label}) for label in labels)[["a,b", *LONG]]
    result = topotip.run(groups, group="a,b")
    assert sorted(result.curves["group"].unique()) == labels
    assert result.curves["total"].tolist() == TOTALS * 5


def test_long_ids_keep_their_digits():
    ids = 2**60 + np.arange(80) % 20
    assert topotip.run(LONG.assign(id=ids), id="id").points["id"].tolist() == list(map(str, ids))
    arrow = pa.table(LONG).append_column("id", pa.array([None, *ids[1:].tolist()]))
    with pytest.warns(topotip.TopotipWarning, match="Dropped 1 row"):
        assert topotip.run(arrow, id="id", drop_missing=True).points["id"].tolist() == list(
            map(str, ids[1:])
        )


def test_whole_numbers_as_labels():
    table = pd.DataFrame(np.c_[POINTS, STEPS])
    with pytest.raises(topotip.SettingError, match="label, or the one in that place from 1"):
        topotip.run(table, time=3, columns=[1, 2])
    check(topotip.run(table, time="2", columns=["0", "1"]))
    check(topotip.run(table, time=3, columns=[0, 1]))  # 0 can only be a label
    check(topotip.run(table.set_axis([450, 520, 600], axis=1), time=600, columns=[450, 520]))
    check(topotip.run(LONG, time=1, columns=[2, 3]))
    with pytest.raises(topotip.SettingError, match="may or may not count the index"):
        topotip.run(LONG.set_index("time"), columns=[1, 2])


def test_columns_of_several_levels():
    table = LONG.set_axis(
        pd.MultiIndex.from_tuples([("time", ""), ("nose", "x"), ("nose", "y")]), axis=1
    )
    assert topotip.run(table).record["columns"]["coordinates"] == ["nose_x", "nose_y"]
    check(topotip.run(table, time=("time", ""), columns=[("nose", "x"), "nose_y"]))


def test_xarray_is_an_array():
    check(topotip.run(xr.DataArray(np.array(FRAMES))))
    check(topotip.run(xr.DataArray(POINTS), STEPS))
    with pytest.raises(topotip.InputError, match="one cloud and not a series"):
        topotip.run(xr.DataArray(POINTS))


@pytest.mark.parametrize(
    ("times", "expected"),
    [
        (DAYS, SECONDS),
        (DAYS.tz_localize("UTC").tz_convert("Europe/Paris"), SECONDS),
        (list(DAYS.tz_localize("Etc/GMT-1").to_pydatetime()), [s - 3600 for s in SECONDS]),
        (list(DAYS.to_pydatetime()), SECONDS),
        (list(DAYS.date), SECONDS),
        (list(DAYS.strftime("%Y-%m-%d")), SECONDS),
        (DAYS.to_period("D"), SECONDS),
        (pl.Series(list(DAYS.date)), SECONDS),
        (np.arange("1970-01", "1970-05", dtype="datetime64[M]"), 86400 * np.array([0, 31, 59, 90])),
        (pd.period_range("1970-01", periods=4, freq="M"), 86400 * np.array([0, 31, 59, 90])),
        ([dt.timedelta(minutes=n) for n in range(4)], [0, 60, 120, 180]),
        (np.arange(4, dtype=">f8"), [0, 1, 2, 3]),
        (["1000", "2000", "3000", "4000"], [1000, 2000, 3000, 4000]),
        (pd.Categorical(list("zyxw"), list("zyxw"), ordered=True), [0, 1, 2, 3]),
        (pd.Categorical(list("0259"), ordered=True), [0, 2, 5, 9]),
        (pl.Series(list("zyxw"), dtype=pl.Enum(list("zyxw"))), [0, 1, 2, 3]),
    ],
)
def test_every_kind_of_time(times, expected):
    check(topotip.run(FRAMES, times), expected)
    per_row = [times[int(step)] for step in STEPS] if isinstance(times, list) else times[STEPS]
    check(topotip.run(POINTS, per_row), expected)
    check(topotip.run(LONG[["x", "y"]], per_row), expected)
    library = pl if isinstance(times, pl.Series) else pd
    check(
        topotip.run(library.DataFrame({"time": per_row, "x": POINTS[:, 0], "y": POINTS[:, 1]})),
        expected,
    )


@pytest.mark.parametrize(
    ("kind", "step"),
    [
        ("m8[M]", 1),
        ("m8[3M]", 3),
        ("m8[15m]", 900),
        ("M8[15m]", 900),
        ("m8[500ps]", 5e-10),
        ("m8[fs]", 1e-15),
    ],
)
def test_every_unit_of_numpy(kind, step):
    times = topotip.run(POINTS, STEPS.astype(kind)).curves["time"]
    np.testing.assert_allclose(times, step * np.arange(4), rtol=1e-15)


def test_frames_and_groups_are_found_by_the_callers_own_values():
    quarters = pd.period_range("2020", periods=2, freq="Q")
    for labels in (
        quarters,
        DAYS[:2],
        DAYS[:2].tz_localize("Asia/Tokyo"),
        [1.0, 2.0],
        ["a", "a "],
        ["=a", "'=a"],
    ):
        table = pd.concat(
            LONG.assign(time=DAYS[STEPS], g=label, x=LONG["x"] + n)
            for n, label in enumerate(labels)
        )
        result = topotip.run(table, group="g")
        for n, label in enumerate(labels):
            assert np.array_equal(result.frame(DAYS[2], group=label), FRAMES[2] + [n, 0])
    with pytest.raises(topotip.InputError, match="no time"):
        result.frame(np.nan, "=a")


def test_a_column_that_is_not_used_does_no_harm():
    ticks = pd.Timestamp("2020") + pd.to_timedelta(range(80))
    odd = LONG.assign(
        seen=ticks,
        huge=pd.Series([10**400] * 80, dtype=object),
        long=pd.Series([dt.timedelta.max] * 80, dtype=object),
    )
    check(topotip.run(odd.set_index(ticks), columns=["x", "y"]))


def test_the_summary_names_the_coordinates_that_were_found():
    assert "Coordinates: x, y." in repr(topotip.run(LONG.assign(point=np.arange(80) % 20)))


@pytest.mark.parametrize("name", ["point", "label", "no", "step", "T", "cell_id", "timestamp"])
def test_a_coordinate_named_like_a_label_is_not_left_out(name):
    table = LONG.rename(columns={"x": name})
    uses = [
        lambda: topotip.run(table.sample(frac=1, random_state=0), time="time"),
        lambda: topotip.run(table, time="time", window=10),
        lambda: topotip.homology(table[:20], time="time"),
    ]
    for use in uses:
        with pytest.raises(topotip.InputError, match=f'"{name}" is named like a label.*columns='):
            use()
    check(topotip.run(table, time="time", columns=[name, "y"]))


def test_a_second_clock_is_no_coordinate():
    check(topotip.run(LONG.assign(timestamp=STEPS / 3, t=STEPS / 7), time="time"))
    check(topotip.run(LONG.assign(time=np.arange(80) / 20), STEPS))
    signal = pd.DataFrame({"timestamp": np.arange(80) / 3, "x": POINTS[:, 0]})
    assert topotip.run(signal, window=20).record["columns"]["coordinates"] == ["x"]


def test_a_missing_time_of_distances_is_not_advised_to_be_dropped():
    with pytest.raises(topotip.InputError, match=r"row 1 .* has a missing time$"):
        topotip.run([[0, 1], [1, 0], [0, 2], [2, 0]], [0, None, 1, 1], distances=True)


def test_two_tables_and_many_are_matched_by_their_names():
    a, b = (pd.DataFrame(frame * [1, 3], columns=["x", "y"]) for frame in FRAMES[:2])
    swapped = b[["y", "x"]]
    assert (
        topotip.compare(a, swapped, standardize=True).total
        == topotip.compare(a, b, standardize=True).total
    )
    features = CloudFeatures(options={"standardize": True})
    expected = features.fit_transform([a.to_numpy(), b.to_numpy()])
    assert np.array_equal(
        features.fit_transform([a.assign(id=range(20), time=0), swapped]), expected
    )
    assert np.array_equal(features.fit([a]).transform([b.to_numpy()]), expected[1:])
    with pytest.raises(topotip.InputError, match="must be a list of clouds"):
        features.fit(FRAMES[0])


def test_tables_keep_their_own_times():
    later = LONG.assign(time=10 + 5 * STEPS)
    tables = [frame for _, frame in later.groupby("time")]
    check(topotip.run(tables), [10, 15, 20, 25])
    check(topotip.run(tables, [1, 2, 4, 8]), [1, 2, 4, 8])
    dated = LONG[["x", "y"]].set_index(DAYS[STEPS])
    check(topotip.run(dated), SECONDS)
    check(topotip.run(dated.rename_axis("when")), SECONDS)
    check(topotip.run([frame for _, frame in dated.groupby(level=0)]), SECONDS)
    check(topotip.run(pd.Series(FRAMES, DAYS)), SECONDS)
    check(topotip.run(POINTS.tolist(), STEPS))
    spread = dated.set_index(dated.index - pd.to_timedelta(np.arange(80) % 20, "s")).rename_axis(
        "date"
    )
    check(topotip.run([spread[20 * step : 20 * step + 20] for step in range(4)]), SECONDS)
    check(topotip.run(later.set_index(DAYS[STEPS])), [10, 15, 20, 25])
    assert topotip.run(dated, reference=DAYS[1]).record["settings"]["reference"] == SECONDS[1]


def test_times_replace_those_that_tables_repeat():
    tables = [frame.assign(day=0) for _, frame in LONG[["x", "y"]].groupby(STEPS)]
    with pytest.raises(topotip.InputError, match="give times= with one for each"):
        topotip.run(tables, time="day")
    check(topotip.run(tables, range(4), time="day"))


def test_an_index_of_times_is_used_or_refused():
    ticks = pd.to_timedelta(range(80))
    signal = pd.Series(POINTS[:, 0], pd.Timestamp("2024") + ticks)
    with pytest.raises(
        topotip.InputError, match=r"^the index .*subtract the first; or give times="
    ):
        topotip.run(signal, window=40)
    for result in (
        topotip.run(signal.set_axis(ticks), window=40),
        topotip.run(signal, ticks, window=40),
    ):
        np.testing.assert_allclose(result.curves["time"], [39e-9, 59e-9, 79e-9])


def test_a_signal_keeps_the_times_of_its_index():
    signal = pd.Series(np.sin(np.arange(62)), pd.date_range("1970-01-01", periods=62, freq="2s"))
    for data in (signal, signal.to_frame("x")):
        assert topotip.run(data, delay=(2, 2), window=30, every=30).curves["time"].tolist() == [
            62,
            122,
        ]


def test_a_time_per_row_with_weights_and_gaps():
    masses = 1 + POINTS[:, 0] ** 2
    expected = topotip.run(FRAMES, weights=masses.reshape(4, 20)).curves["total"]
    order = RANDOM.permutation(4).repeat(20) * 20 + np.arange(80) % 20
    assert (
        topotip.run(POINTS[order], STEPS[order], weights=masses[order])
        .curves["total"]
        .equals(expected)
    )
    points, times = np.r_[POINTS, [[9, 9]]], np.r_[STEPS, np.nan]
    with pytest.raises(topotip.InputError, match=r"row 80 .* missing time; drop_missing=True"):
        topotip.run(points, times)
    with pytest.warns(topotip.TopotipWarning, match="Dropped 1 row"):
        check(topotip.run(points, times, drop_missing=True))


@pytest.mark.parametrize(
    ("frames", "times", "words"),
    [
        (
            LONG.assign(y=LONG["y"].where(STEPS != 1)),
            None,
            r"^frames, row 20 \(from 0\), column 'y': nan",
        ),
        (pd.DataFrame({"time": STEPS, 450: np.inf, 520: 0.5}), None, "^frames, .* column 450: inf"),
        (LONG.assign(time=pd.Timestamp("2024") + pd.to_timedelta(STEPS)), None, "too many digits"),
        (FRAMES, pd.Timestamp("2024") + pd.to_timedelta(range(4)), "too many digits"),
        (FRAMES, list("abcd"), "times must be numbers"),
        (FRAMES, [0, 1, 1, 2], "same time"),
        (FRAMES, [0, 1, None, 2], "no time for frame 2"),
        (FRAMES, np.ma.masked_less([0, 1, 2, -999], 0), "no time for frame 3"),
        ([LONG[:20], LONG[:20]], None, "^frames 0 and 1 both have rows at time = 0; give times="),
        ([LONG[:20], LONG[20:].assign(x=np.nan)], None, "^frame 1, row 0 "),
        (POINTS, range(4), "80 are needed: one per row"),
        ([FRAMES[0], np.ones((5, 3))], None, "^frame 1 has 3 coordinates"),
        ([LONG, LONG[["x"]]], None, "^frame 1 has the columns"),
        (LONG[:0], None, "without rows"),
        (LONG[["x", "y"]], None, "Name that column with time=.*or give times="),
    ],
)
def test_messages_speak_of_the_callers_own_data(frames, times, words):
    with pytest.raises(topotip.InputError, match=words) as failure:
        topotip.run(frames, times)
    assert "--" not in str(failure.value)


def test_a_generator_may_reuse_its_array():
    def frames():
        points = np.empty_like(FRAMES[0])
        for frame in FRAMES:
            points[:] = frame
            yield points

    assert topotip.run(frames()).curves.equals(topotip.run(list(FRAMES)).curves)
