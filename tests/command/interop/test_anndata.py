"""An AnnData gives the numbers of its cells as plain arrays."""

import anndata
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import topotip
from conftest import ring
from topotip import _anndata

RANDOM = np.random.default_rng(0)
DAYS = np.array([0, 4, 11, 30])
STEPS = RANDOM.permutation(np.repeat(np.arange(4), 24))
PCS = np.c_[ring(RANDOM, 96), RANDOM.normal(0, 0.1, 96)].astype(np.float32)
COUNTS = RANDOM.poisson(1.5, (96, 6)).astype(np.float32)
GENES = ["Sox2", "Gata6", "id", "T", "day", "Nanog"]


def cells(X=COUNTS):
    obs = pd.DataFrame(
        {
            "day": DAYS[STEPS],
            "batch": pd.Categorical(np.tile(["NA", "b"], 48)),
            "mass": 1 + np.arange(96) / 7,
        },
        index=[f"cell{number}" for number in range(96)],
    )
    obsm = {"X_pca": PCS, "scores": pd.DataFrame(PCS, obs.index, ["point", "t", "z"])}
    return anndata.AnnData(X, obs, pd.DataFrame(index=GENES), obsm=obsm)


def check(result, points, times=DAYS[STEPS], **options):
    expected = topotip.run(points, times, **options)
    pd.testing.assert_frame_equal(result.curves, expected.curves, check_exact=True)
    assert np.array_equal(result.frame(times[0]), points[times == times[0]])


@pytest.mark.parametrize(
    ("array", "names"),
    [("X_pca", ["X_pca_1", "X_pca_2", "X_pca_3"]), ("scores", ["point", "t", "z"])],
)
def test_an_entry_of_obsm(array, names):
    result = topotip.run(cells(), time="day", array=array)
    check(result, PCS)
    assert result.record["columns"]["coordinates"] == names
    check(topotip.run(cells(), time="day", array=array, columns=[3, names[0]]), PCS[:, [2, 0]])


@pytest.mark.parametrize("store", [np.array, scipy.sparse.csr_matrix, scipy.sparse.csc_array])
@pytest.mark.parametrize("backed", [None, "r"])
def test_x_however_it_is_kept(store, backed, monkeypatch):
    monkeypatch.setattr(_anndata, "VALUES_AT_ONCE", 60)
    cells(store(COUNTS)).write_h5ad("cells.h5ad")
    adata = anndata.read_h5ad("cells.h5ad", backed=backed)
    check(topotip.run(adata, time="day"), COUNTS)
    check(topotip.run(adata, time="day", columns=["Nanog", "day", "sox2"]), COUNTS[:, [5, 4, 0]])
    later = STEPS > 0
    check(topotip.run(adata[later], time="day"), COUNTS[later], DAYS[STEPS][later])
    check(topotip.run(adata[:, 1:4], time="day"), COUNTS[:, 1:4])


def test_a_layer():
    adata = cells()
    adata.layers["log"] = np.log1p(COUNTS)
    check(topotip.run(adata, time="day", array="log"), np.log1p(COUNTS))


@pytest.mark.parametrize(
    ("times", "expected"),
    [
        (pd.Categorical(DAYS[STEPS], DAYS[::-1]), DAYS),
        (pd.Categorical(DAYS[STEPS].astype(str)), DAYS),
        (pd.Categorical(DAYS[STEPS].astype(str), DAYS.astype(str), ordered=True), DAYS),
        (pd.Categorical.from_codes(STEPS, ["zygote", "morula", "early", "late"], True), range(4)),
        (pd.to_timedelta(DAYS[STEPS], "min"), 60 * DAYS),
    ],
)
def test_every_kind_of_time(times, expected):
    adata = cells()
    adata.obs["Time"] = times
    check(topotip.run(adata, array="X_pca"), PCS, np.array(expected)[STEPS])
    check(topotip.run(adata, times, array="X_pca"), PCS, np.array(expected)[STEPS])


def test_stages_are_times():
    adata = cells()
    adata.obs["stage"] = pd.Categorical.from_codes(STEPS, ["E0", "E4", "E11", "E30"])
    check(topotip.run(adata, time="stage", array="X_pca"), PCS, np.array([0, 4, 11, 30])[STEPS])


def test_obs_gives_groups_ids_and_weights():
    adata = cells()
    options = {"time": "day", "group": "batch", "weights": "mass", "id": "obs_names"}
    table = adata.obs.assign(x=PCS[:, 0], y=PCS[:, 1], obs_names=adata.obs_names)
    expected = topotip.run(table, columns=["x", "y"], **options)
    result = topotip.run(adata, array="X_pca", columns=[1, 2], **options)
    assert result.curves.equals(expected.curves)
    assert result.points["id"].equals(expected.points["id"])
    masses = adata.obs["mass"].to_numpy()
    check(topotip.run(adata, time="day", weights=masses), COUNTS, weights=masses)


def test_a_list_has_its_times_and_is_matched_by_its_genes():
    days = [cells()[step == STEPS] for step in range(4)]
    days[2] = days[2][:, ::-1]
    check(topotip.run(days), COUNTS, STEPS)
    check(topotip.run(days, DAYS, array="X_pca"), PCS)
    check(topotip.run(days, time="day"), COUNTS)
    dated = [day.copy() for day in days]
    for day in dated:
        day.obs["time"] = day.obs["day"]
    check(topotip.run(dated), COUNTS)


def test_single_clouds():
    a, b = (cells()[step == STEPS] for step in range(2))
    found = topotip.homology(a, array="X_pca")
    assert found.bars
    assert np.array_equal(found.diagram(), topotip.homology(PCS[STEPS == 0]).diagram())
    total = topotip.compare(PCS[STEPS == 0], PCS[STEPS == 1]).total
    for pair in ((a, b), (a, PCS[STEPS == 1]), (PCS[STEPS == 0], b)):
        assert topotip.compare(*pair, array="X_pca").total == total
    assert (
        topotip.compare(a, b[:, ::-1], standardize=True).total
        == topotip.compare(COUNTS[STEPS == 0], COUNTS[STEPS == 1], standardize=True).total
    )
    assert np.array_equal(topotip.umap(a, array="X_pca"), topotip.umap(PCS[STEPS == 0]))


def test_too_large_a_dense_copy_is_refused_and_both_remedies_work():
    genes = 3_000_000
    counts = scipy.sparse.csr_matrix(COUNTS)
    counts.resize(96, genes)
    adata = anndata.AnnData(counts, cells().obs, obsm={"X_pca": PCS})
    with pytest.raises(topotip.TooLargeError, match=r"2\.3 GB.*columns=.*array=.*'X_pca'"):
        topotip.run(adata, time="day")
    check(topotip.run(adata, time="day", array="X_pca"), PCS)
    check(topotip.run(adata, time="day", columns=["0", "1", "2"]), COUNTS[:, :3])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, "time=.*obs has 'day', 'batch', 'mass'"),
        ({"time": "stage"}, "no column 'stage' for time=; it has 'day', 'batch', 'mass'"),
        ({"time": "day", "group": "arm"}, "no column 'arm' for group="),
        ({"time": "day", "array": "pca"}, "obsm has 'X_pca', 'scores'"),
        ({"time": "day", "columns": ["Oct4"]}, "no column 'Oct4'.*'Sox2', 'Gata6'"),
        ({"time": "day", "array": "X_pca", "columns": range(2)}, "numbers from 1"),
        ({"times": [0, 1]}, "96 are needed: one per cell"),
    ],
)
def test_a_refusal_lists_what_there_is(options, words):
    with pytest.raises(topotip.InputError, match=words):
        topotip.run(cells(), **options)


@pytest.mark.filterwarnings("ignore:Variable names are not unique")
def test_what_holds_no_points_is_refused_with_a_remedy():
    adata = cells(None)
    with pytest.raises(topotip.InputError, match=r"X of frames is empty.*array=.*'X_pca'"):
        topotip.run(adata, time="day")
    adata.obsm["scores"]["kind"] = "stem"
    with pytest.raises(topotip.InputError, match=r"'kind' holds no numbers.*columns="):
        topotip.run(adata, time="day", array="scores")
    check(topotip.run(adata, time="day", array="scores", columns="point,t,z"), PCS)
    twins = cells()
    twins.var_names = list("aabcde")
    with pytest.raises(topotip.InputError, match="both named 'a'; choose by number"):
        topotip.run(twins, time="day", columns=["a", "b"])
    check(topotip.run(twins, time="day", columns=[1, 2]), COUNTS[:, :2])
