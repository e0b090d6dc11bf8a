"""The tables and the figure that say where an event lies."""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import topotip
from conftest import distances, ring

RANDOM = np.random.default_rng(0)
BLOBS = [RANDOM.normal(size=(150, 2)) for _ in range(12)]
FRAMES = BLOBS[:6] + [
    np.vstack([blob[:100], [5, 0] + 1.2 * ring(RANDOM, 50)]) for blob in BLOBS[6:]
]


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    plt.close("all")


def test_the_figure_shows_the_numbers_of_the_tables():
    result = topotip.run(FRAMES)
    event, changes = result.events.iloc[0], result.changes
    assert event["location"] in repr(result)
    curve, drivers, _, after, _ = result.plot_event(0).axes
    assert curve.lines[0].get_ydata().tolist() == result.curves[event["evidence"]].tolist()
    assert [bar.get_width() for bar in drivers.patches] == sorted(result.drivers["share"])[::-1]
    dots, loop = after.collections
    scored = changes[changes["time"] == event["time_after"]]
    is_ringed = np.array(dots.get_linewidths()) > 0
    marked = result.frame(event["time_after"])[scored["significant"] == 1]
    assert len(marked) > 40
    assert sorted(dots.get_offsets()[is_ringed].tolist()) == sorted(marked.tolist())
    assert np.linalg.norm(np.array(loop.get_segments()) - [5, 0], axis=2).max() < 1.5


def test_a_loop_that_has_gone_is_not_drawn():
    arcs = [points[points[:, 0] < 0.6][:100] for points in (ring(RANDOM, 200) for _ in range(6))]
    figure = topotip.run([ring(RANDOM, 100) for _ in range(6)] + arcs).plot_event()
    before, after = (len(ax.collections[1].get_segments()) for ax in figure.axes[2:4])
    assert before > 10
    assert after == 0


def test_empty_tables_have_their_types():
    assert topotip.run(BLOBS).drivers.nlargest(3, "share").empty


def test_whole_numbers_with_gaps_stay_whole():
    result = topotip.run(FRAMES, steps=1)
    assert result.curves["state"].tolist() == [0] * 11 + [pd.NA] + [1] * 11
    assert result.points["cluster"].dtype == result.events["track"].dtype == "Int64"


def test_names_stay_as_they_were_typed():
    names = ["=$a_$", "cluster", "score"]
    tables = [pd.DataFrame(np.column_stack([f, f[:, 1] / 9]), columns=names) for f in FRAMES]
    result = topotip.run(tables, columns=names)
    assert result.drivers["coordinate"].tolist() == names
    assert result.frame(0).tolist() == tables[0].to_numpy().tolist()
    result.plot_event(0).savefig("event.png")


@pytest.mark.parametrize(
    ("frames", "options", "panels"),
    [
        ([distances(frame) for frame in FRAMES], {"distances": True}, 4),
        ([frame[:, :1] for frame in FRAMES], {}, 5),
        ([RANDOM.normal(size=(80, 12)) * size for size in [1] * 6 + [2] * 6], {}, 4),
        (FRAMES, {"box": [20, 20]}, 5),
        (FRAMES, {"steps": 1, "geodesic": "lifted"}, 5),
    ],
)
def test_every_kind_of_cloud_is_drawn(frames, options, panels):
    figure = topotip.run(frames, **options).plot_event()
    figure.savefig("event.png")
    assert len(figure.axes) == panels


def test_an_event_is_drawn_from_its_own_group(groups):
    result = topotip.run(groups, group="region")
    shown = result.plot_event(0).axes[3].collections[0].get_offsets()
    expected = result.frame(result.events["time_after"][0], group="=<b>")
    assert sorted(shown.tolist()) == sorted(expected.tolist())


def test_what_cannot_be_drawn_is_named():
    with pytest.raises(topotip.InputError, match="no event 1: they are numbered from 0 to 0"):
        topotip.run(FRAMES).plot_event(1)
    with pytest.raises(topotip.InputError, match="the run found none"):
        topotip.run(BLOBS).plot_event()
    with pytest.raises(topotip.FileError, match=r"a run with topotip 0\.2"):
        topotip.load(Path(__file__).parents[1] / "formats/1").plot_event()


def test_a_frames_title_has_no_more_digits_than_tell_it_from_the_next():
    frames = [table[["x", "y"]] for _, table in topotip.simulate("rvp", frames=21).groupby("time")]
    result = topotip.run(frames, times=1000 + np.arange(21) / 3)
    event = result.events.iloc[0]
    titles = [ax.get_title() for ax in result.plot_event(0).axes]
    assert f"before: time = {round(event['time_before'], 2):g}" in titles
