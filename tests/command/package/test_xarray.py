"""A DataArray is read by the names of its dimensions."""

import itertools
from concurrent.futures import ThreadPoolExecutor

import dask.array
import numpy as np
import pandas as pd
import pytest
import topotip
import xarray as xr
from conftest import distances, ring
from topotip import _xarray
from topotip.sklearn import CloudFeatures

RANDOM = np.random.default_rng(0)
FRAMES = np.array([ring(RANDOM, 20) * [1, 2] for _ in range(4)])
TIMES = np.array([1.0, 2, 4, 8])
NAMES = [f"p{number}" for number in range(20)]
ARRAY = xr.DataArray(FRAMES, {"time": TIMES, "particle": NAMES, "space": ["x", "y"]})
TOTALS = topotip.run(FRAMES).curves["total"].tolist()


def check(result, times=TIMES):
    assert result.curves["total"].tolist() == TOTALS
    assert result.curves["time"].tolist() == list(times)
    assert np.array_equal(result.frame(times[2]), FRAMES[2])


@pytest.mark.parametrize("order", list(itertools.permutations(ARRAY.dims)))
def test_dimensions_in_any_order(order):
    array = ARRAY.transpose(*order)
    result = topotip.run(array)
    check(result)
    assert result.points["id"].tolist() == NAMES * 4
    assert result.record["columns"]["coordinates"] == ["x", "y"]
    check(topotip.run([array.sel(time=time) for time in TIMES]))
    assert np.array_equal(
        CloudFeatures().fit_transform(array), CloudFeatures().fit_transform(FRAMES)
    )
    a, b = array.isel(time=0), array.isel(time=[1])
    assert np.array_equal(topotip.homology(a).diagram(), topotip.homology(FRAMES[0]).diagram())
    assert topotip.compare(a, b).total == topotip.compare(a, FRAMES[1]).total == TOTALS[1]


@pytest.mark.parametrize(
    "dimensions",
    [
        ("frame", "foo", "features"),
        ("t", "atom", "foo"),
        ("dim_0", "dim_1", "dim_2"),
        ("Time", "dim_1", "dim_2"),
        ("dim_0", "dim_1", "coordinate"),
    ],
)
def test_names_that_leave_no_doubt(dimensions):
    check(topotip.run(xr.DataArray(FRAMES, dims=dimensions)), range(4))


def test_labels_can_show_what_names_do_not():
    days = pd.date_range("1970-01-02", periods=4)
    array = xr.DataArray(FRAMES, {"a": days, "c": ["X", "Y"]}, ("a", "b", "c"))
    check(topotip.run(array.transpose("c", "a", "b")), 86400 * np.arange(1, 5))


@pytest.mark.parametrize(
    ("dimensions", "words", "renamed", "options"),
    [
        (("time", "a", "b"), "Rename that one to 'space'", {"b": "space"}, {}),
        (("time", "cell", "keypoint"), "Rename that one to 'space'", {"keypoint": "space"}, {}),
        (
            ("time", "channel", "feature"),
            r"rename\({'feature': 'space'}\)",
            {"feature": "space"},
            {},
        ),
        (("trial", "cell", "space"), "none is named as the time", {}, {"time": "trial"}),
        (("time", "frame", "space"), "could each be the time", {}, {"time": "time"}),
    ],
)
def test_doubt_is_refused_with_a_remedy(dimensions, words, renamed, options):
    array = xr.DataArray(FRAMES, dims=dimensions)
    with pytest.raises(topotip.InputError, match=words):
        topotip.run(array)
    check(topotip.run(array.rename(renamed), **options), range(4))


def test_points_with_one_value():
    array = ARRAY.sel(space="x", drop=True).expand_dims("individual")
    with pytest.raises(topotip.InputError, match=r"expand_dims\('space'\)"):
        topotip.run(array)
    expected = topotip.run(FRAMES[..., :1], TIMES).curves
    assert topotip.run(array.expand_dims("space")).curves.equals(expected)
    assert topotip.run(ARRAY, columns="x").curves.equals(expected)


def test_times_of_every_kind():
    check(topotip.run(ARRAY.assign_coords(time=pd.to_timedelta(TIMES, "min"))), 60 * TIMES)
    check(topotip.run(ARRAY.isel(time=[2, 0, 3, 1])))
    check(topotip.run(ARRAY, time="frame"), range(4))
    check(topotip.run(ARRAY.assign_coords(age=("time", 2 * TIMES)), time="age"), 2 * TIMES)
    check(topotip.run(ARRAY.swap_dims(time="frame")))
    check(topotip.run(ARRAY.rename(time="trial"), 3 * TIMES, time="trial"), 3 * TIMES)
    dated = ARRAY.assign_coords(time=pd.date_range("2024-03-30", periods=4))
    assert str(topotip.run(dated).curves["date"][1]).startswith("2024-03-31")
    for times, words in (([1, 2, 2, 3], "same time for frames 1 and 2"), (list("abcd"), "must be")):
        array = ARRAY.assign_coords(time=times)
        with pytest.raises(topotip.InputError, match=f"{words}.*give times="):
            topotip.run(array)
        check(topotip.run(array, TIMES))


def test_two_dimensions_are_a_table():
    rows = xr.DataArray(FRAMES.reshape(80, 2), dims=("cell", "feature"))
    days = TIMES.repeat(20)
    check(topotip.run(rows.T, days))
    check(topotip.run(rows.assign_coords(age=("cell", days)), time="age"))
    check(topotip.run(rows.rename(cell="time").assign_coords(time=days)))
    with pytest.raises(topotip.InputError, match="one cloud and not a series"):
        topotip.run(rows)


def test_a_signal_keeps_its_times():
    samples = np.c_[np.sin(np.arange(62)), np.cos(np.arange(62) / 3)]
    signal = xr.DataArray(samples.T, {"time": 2 * np.arange(62)}, ("electrode", "time"))
    for array, values in ((signal, samples), (signal[0], samples[:, 0])):
        expected = topotip.run(values, 2 * np.arange(62), delay=(2, 2), window=30).curves
        curves = topotip.run(array, delay=(2, 2), window=30).curves
        np.testing.assert_array_equal(curves, expected)  # the channels have other names


def test_matrices_of_distances():
    matrices = np.array([distances(frame) for frame in FRAMES])
    array = xr.DataArray(matrices, {"time": TIMES, "from": NAMES, "to": NAMES})
    expected = topotip.run(matrices, TIMES, distances=True).curves
    assert topotip.run(array.transpose("from", "time", "to"), distances=True).curves.equals(
        expected
    )


def test_coordinates_give_groups_ids_and_weights():
    masses = 1 + RANDOM.random((4, 20))
    array = ARRAY.assign_coords(
        kind=("particle", np.tile(["a", "b"], 10)),
        tag=("particle", np.arange(20)),
        mass=(("particle", "time"), masses.T),
    )
    table = array.to_dataset("space").to_dataframe(["time", "particle"]).reset_index()
    options = {"group": "kind", "id": "tag", "weights": "mass"}
    result, expected = topotip.run(array, **options), topotip.run(table, **options)
    assert result.curves.equals(expected.curves)
    assert result.points.equals(expected.points)
    weighted = topotip.run(FRAMES, TIMES, weights=masses).curves
    assert topotip.run(ARRAY, weights=masses).curves.equals(weighted)
    with pytest.raises(topotip.InputError, match="differ in their labels of 'particle'"):
        topotip.run(ARRAY, weights=array.mass[::-1])
    with pytest.raises(topotip.InputError, match=r"no 'arm' for group=; .*'kind', 'tag'"):
        topotip.run(array, group="arm")


def test_a_dataset_with_a_variable_per_coordinate():
    data = ARRAY.to_dataset("space")
    with pytest.raises(topotip.InputError, match=r"\[\['x', 'y'\]\].to_dataarray\(\)"):
        topotip.run(data)
    check(topotip.run(data[["x", "y"]].to_dataarray()))


def test_a_point_is_lost_only_with_all_of_its_coordinates():
    array = ARRAY.reindex(particle=["lost", *NAMES], time=[*TIMES, 9])
    with pytest.warns(topotip.TopotipWarning) as notices:
        result = topotip.run(array)
    assert [str(notice.message) for notice in notices] == [
        "Dropped 25 rows with a missing value.",
        "That removed 1 whole frame.",
    ]
    check(result)
    assert result.points["point"].tolist() == list(range(1, 21)) * 4
    with pytest.raises(topotip.InputError, match="drop_missing=True"):
        topotip.umap(array[0])
    array[1, 0, 0] = 0.5
    with pytest.raises(topotip.InputError, match=r"^frame 1, row 0, column 1 .*drop_missing=True"):
        topotip.run(array)
    with pytest.warns(topotip.TopotipWarning):
        check(topotip.run(array, drop_missing=True))


def test_a_lazy_array_is_read_in_parts(monkeypatch):
    monkeypatch.setattr(_xarray, "VALUES_AT_ONCE", 120)
    shapes = []

    class OnDisk:
        shape, dtype, ndim = FRAMES.shape, FRAMES.dtype, 3

        def __getitem__(self, index):
            shapes.append(FRAMES[index].shape)
            return FRAMES[index]

    lazy = dask.array.from_array(OnDisk(), (3, 20, 2), name=False, meta=FRAMES[:0])
    array = xr.DataArray(lazy, ARRAY.coords)
    check(topotip.run(array))
    assert shapes == [(3, 20, 2), (1, 20, 2)]
    with ThreadPoolExecutor(2) as executor:
        check(topotip.run(array, executor=executor, parts=2))


def test_an_array_without_points():
    for array in (ARRAY[:0], ARRAY[0, 0, 0]):
        with pytest.raises(topotip.InputError, match="no points"):
            topotip.run(array)


def test_a_series_is_no_cloud():
    with pytest.raises(topotip.InputError, match=r"4 frames, not one cloud.*isel\({'time': 0}\)"):
        topotip.homology(ARRAY)
