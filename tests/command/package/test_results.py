import json
from pathlib import Path

import gudhi
import matplotlib.pyplot as plt
import nibabel as nib
import numpy as np
import pandas as pd
import pytest
import topotip
from conftest import answer, call, contents, refusal, ring, saved, table, write_series
from pandas.testing import assert_frame_equal
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from topotip.sklearn import CloudFeatures

RANDOM = np.random.default_rng(0)
FRAMES = [ring(RANDOM, 60) if n < 6 else RANDOM.normal(size=(60, 2)) for n in range(12)]


def test_every_kind_of_input_gives_the_numbers_of_the_command():
    call("run", write_series("in.csv", FRAMES), "--cycles", 5, "--dim", "0,1", "-o", "out")
    expected = topotip.load("out")
    long = pd.DataFrame(table("in.csv"))
    tables = [pd.DataFrame(frame, columns=["x", "y"]) for frame in FRAMES]
    for frames in (
        FRAMES,
        np.array(FRAMES),
        iter(FRAMES),
        tables,
        long,
        long.set_index("time"),
        "in.csv",
    ):
        result = topotip.run(frames, cycles=5, dim=[0, 1])
        assert_frame_equal(result.curves, expected.curves, check_exact=True)
        assert result.events["kind"][0] == "topological"
    assert contents(result.save("saved")) == contents("out")
    assert np.array_equal(result.frame(3), FRAMES[3])


def test_times_weights_and_signals():
    weights = [np.arange(1, 61)] * 3
    result = topotip.run(FRAMES[:3], [0.5, 2, 7], weights=weights)
    assert result.curves["time"].tolist() == [0.5, 2, 7]
    pair = topotip.compare(FRAMES[0], FRAMES[2], weights=weights[:2])
    assert pair.total == result.curves["total"][2]
    np.testing.assert_allclose(pair.point_coupling.sum(axis=1), weights[0] / 1830, atol=1e-4)
    windows = topotip.run(
        np.sin(np.arange(62)), np.arange(62) / 10, delay=(2, 2), window=30, every=30
    )
    assert windows.curves["time"].tolist() == [3.1, 6.1]


def test_one_cloud_and_two():
    a, b = FRAMES[0], FRAMES[7][:50]
    bars = answer("homology", saved("a.npy", a))["bars"]
    found = topotip.homology(a)
    assert found.diagram().tolist() == [[bar["birth"], bar["death"]] for bar in bars]
    tree = gudhi.RipsComplex(points=a).create_simplex_tree(2)
    tree.compute_persistence()
    assert (
        gudhi.bottleneck_distance(found.diagram(), tree.persistence_intervals_in_dimension(1))
        < 1e-9
    )
    assert found.diagram(2).shape == (0, 2)
    incidence = np.array([np.isin(np.arange(60), bar.points) for bar in found.bars]).T
    entropies = topotip.entropies(incidence, np.diff(found.diagram()).ravel())
    assert {name: entropies[name] for name in found.entropies} == pytest.approx(found.entropies)
    pair = topotip.compare(a, b, alpha=0.3)
    assert pair.total == answer("compare", "a.npy", saved("b.npy", b), "--alpha", 0.3)["total"]
    assert pair.point_coupling.shape == (60, 50)
    assert pair.point_coupling.sum() == pytest.approx(1)


def test_umap_is_that_of_a_run():
    result = topotip.run(FRAMES[:6], embed="umap", seed=3)
    assert np.array_equal(topotip.umap(np.vstack(FRAMES[:6]), seed=3)[60:120], result.frame(1))


def test_reconstruction_and_simulation():
    frames = topotip.reconstruct([FRAMES[0], 3 * FRAMES[0]], 1, match="transport")
    spreads = [frame.std(axis=0).mean() / FRAMES[0].std(axis=0).mean() for frame in frames]
    assert spreads == pytest.approx([1, 5**0.5, 3], rel=0.05)
    call("simulate", "rvp", "--frames", 3, "--from", -0.5, "-o", "rvp.csv")
    assert_frame_equal(topotip.simulate("rvp", frames=3, from_=-0.5), pd.read_csv("rvp.csv"))


@pytest.mark.parametrize(
    ("arguments", "options", "kind", "words"),
    [
        ((FRAMES,), {"alpha": 2}, topotip.SettingError, "alpha"),
        ((FRAMES,), {"alhpa": 2}, topotip.SettingError, "no option alhpa; did you mean alpha"),
        ((FRAMES,), {"standardize": "no"}, topotip.SettingError, "True or False"),
        ((FRAMES, [1, 2]), {}, topotip.InputError, "12 are needed"),
        ((FRAMES[0],), {}, topotip.InputError, "one cloud"),
        (([FRAMES[0], [[1, 2], [3]]],), {}, topotip.InputError, "frame 1 is not an array"),
        (([FRAMES[0], FRAMES[0] * 1j],), {}, topotip.InputError, "real numbers"),
        (
            ([FRAMES[0], np.ma.masked_less(FRAMES[0], 0)],),
            {},
            topotip.InputError,
            "^frame 1, row .*missing value; drop_missing=True leaves",
        ),
        (([np.ones((2001, 2))] * 2,), {"dim": 2}, topotip.TooLargeError, "past the limit"),
        ((FRAMES,), {"output": "/dev/null/out"}, topotip.FileError, "/dev/null/out"),
    ],
)
def test_failures_are_specific(arguments, options, kind, words):
    with pytest.raises(kind, match=words):
        topotip.run(*arguments, **options)


def test_messages_are_those_of_the_command_with_its_options_as_keywords(series):
    with pytest.raises(topotip.InputError) as failure:
        topotip.run(series, columns=["x", "q"])
    printed = refusal("run", series, "--columns", "x,q", "-o", "out")
    assert printed.replace("--columns", "columns=") == f"topotip: {failure.value}\n"
    with pytest.raises(topotip.InputError, match='no column "--time" for id='):
        topotip.run(series, id="--time")
    with pytest.raises(topotip.SettingError, match=r"leave the box out with box='none'$"):
        topotip.run(series, box=9, steps=1)
    with pytest.warns(
        topotip.TopotipWarning, match=r"(?s)^3 of 3 .* larger max_iterations"
    ) as seen:
        topotip.run(series, max_iterations=1)
    assert seen[0].filename == __file__


def test_saving_loses_nothing(series):
    result = topotip.run(series)
    Path("mine").mkdir()
    Path("mine/curves.csv").write_text("mine")
    with pytest.raises(topotip.FileError, match="not part of topotip's results"):
        result.save("mine", force=True)
    result.save("out")
    with pytest.raises(topotip.FileError, match="already holds"):
        result.save("out")
    loaded = topotip.load("out")
    loaded.save("out")
    topotip.run(series, cycles=1).save("out", force=True)
    assert topotip.load("out").curves["cycles"].max() == 1


def test_stored_formats_open():
    for folder in Path(__file__).parents[1].glob("formats/*"):
        result = topotip.load(folder)
        assert len(result.frame(0)) == result.curves["points"][0]


def test_so_does_a_folder_whose_record_lists_no_files():
    expected = topotip.load(Path(__file__).parents[1] / "formats/1")
    expected.save("out")
    absent = ("files", "column_options")
    record = {key: value for key, value in expected.record.items() if key not in absent}
    Path("out/run.json").write_text(json.dumps(record))
    assert_frame_equal(topotip.load("out").points, expected.points)
    assert repr(topotip.load("out")).startswith("topotip: 6 frames")


def test_the_summary_and_the_plot_lead_with_the_verdict():
    sizes = np.repeat([1, 2], 6)
    result = topotip.run([size * RANDOM.normal(size=(60, 2)) + 9 * size for size in sizes])
    assert repr(result).splitlines()[1].strip().startswith("The cloud grew by")
    assert any("fixed_axes=True" in remark for remark in result.remarks())
    first = result.plot().axes[0]
    assert first.lines[0].get_ydata().tolist() == result.curves["size"].tolist()
    plt.close("all")


def test_results_draw_themselves_and_text_stays_text(groups):
    result = topotip.run(groups, group="region")
    assert set(result.events["group"]) == {"=<b>"}
    assert "=&lt;b&gt;: A loop vanished" in result._repr_html_()
    assert len(result.plot().axes[0].lines) == 3
    assert len(result.plot_field(9, group="=<b>").collections[0].get_offsets()) == 70
    assert topotip.homology(FRAMES[0]).plot().get_xlabel() == "birth"
    plt.close("all")


def test_features_tell_rings_from_blobs_in_a_pipeline():
    model = make_pipeline(CloudFeatures(cycles=5), StandardScaler(), LogisticRegression())
    assert cross_val_score(model, FRAMES, [0] * 6 + [1] * 6, cv=2).min() == 1
    features = CloudFeatures().set_output(transform="pandas").fit(FRAMES)
    assert features.transform(FRAMES).iloc[8].equals(features.transform([FRAMES[8]]).iloc[0])


def test_images_in_memory_give_the_numbers_of_their_files():
    labels = 1 + (np.indices((8, 8, 4))[0] > 3).astype(np.int16)
    scans = [nib.Nifti1Image(RANDOM.normal(100, 1, labels.shape), np.eye(4)) for _ in range(2)]
    images = [*scans, nib.Nifti1Image(labels, np.eye(4))]
    for number, image in enumerate(images):
        image.to_filename(f"{number}.nii")
    call("fmri", "0.nii", "1.nii", "--atlas", "2.nii", "--steps", 1, "-o", "out")
    result = topotip.fmri(
        scans, images[2], names={1: "left side", 2: "right"}, transform=np.eye(4), steps=1
    )
    assert result.curves["total"].equals(topotip.load("out").curves["total"])
    assert set(result.regions["group"]) == {"1 left side", "2 right"}
    assert result.field_image.shape == labels.shape


def test_real_images_are_read_as_nibabel_reads_them(data):
    paths = [*data.glob("nifti/*"), *data.glob("brain/*.nii*")]
    assert len(paths) >= 10
    for path in paths:
        image, (voxels, affine) = nib.load(path), topotip.read_scan(path)
        expected = image.get_fdata().reshape(*image.shape[:3], -1).mean(axis=3)
        np.testing.assert_allclose(voxels, expected, rtol=1e-12, atol=1e-12)
        np.testing.assert_allclose(affine, image.affine, atol=1e-5)


def test_a_signals_remark_names_keywords():
    result = topotip.run(np.sin(np.arange(600) / 3), signal=True)
    chosen = result.record["signal"]
    said = f"delay={tuple(chosen['delay'])}, window={chosen['window']}."
    assert any(said in remark for remark in result.remarks())
