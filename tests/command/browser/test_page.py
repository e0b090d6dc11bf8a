"""The page in headless Chromium. Every test also fails on a console message or a request."""

import ctypes
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest
from conftest import call, contents, ring, rows
from playwright.sync_api import expect, sync_playwright
from report_inputs import (
    BOXES,
    box_of_frame,
    write_boxed_ring,
    write_ring_that_returns,
    write_signal,
    write_split,
)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def show(browser):
    page = browser.new_page(viewport={"width": 1366, "height": 800})
    complaints, requests = [], []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", complaints.append)
    page.on("request", lambda request: requests.append(request.url))

    def open_report(folder="out"):
        page.goto(Path(folder, "report.html").resolve().as_uri())
        return page

    yield open_report
    assert complaints == []
    assert {url.split("#")[0] for url in requests} == {page.url.split("#")[0]}
    page.close()


@pytest.fixture
def oscillator(show):
    call("simulate", "rvp", "--points", 80, "--frames", 21, "-o", "in.csv")
    call("run", "in.csv", "-o", "out")
    return show()


@pytest.fixture
def returning(show):
    call("run", write_ring_that_returns(), "-o", "out")
    return show()


def picture(page, canvas="cloud"):
    return page.evaluate("id => document.getElementById(id).toDataURL()", canvas)


def attributes(page, selector, name):
    return page.locator(selector).evaluate_all(
        "(all, name) => all.map(n => n.getAttribute(name))", name
    )


def test_it_opens_with_the_finding(oscillator):
    event = next(event for event in rows("out/events.csv") if event["kind"] == "topological")
    expect(oscillator.locator("h1")).to_have_text(event["sentence"])
    expect(oscillator.locator("#curves rect.topological")).to_have_count(8)
    expect(oscillator.locator("#curves h3").first).to_contain_text("loops")
    oscillator.click("summary")
    expect(oscillator.locator("#more-curves .curve")).to_have_count(17)


def test_the_slider_the_curves_and_play_move_together(oscillator):
    before, cursor = picture(oscillator), oscillator.locator("#curves .cursor").first
    place = cursor.get_attribute("transform")
    oscillator.fill("#slider", "2")
    expect(oscillator.locator("#now")).to_have_text("time = -0.8")
    titles = oscillator.locator("#curves h3")
    shown = dict(
        titles.evaluate_all("all => all.map(h => [...h.childNodes].map(n => n.textContent))")
    )
    expected = rows("out/curves.csv")[2]
    assert {"loops", "geom", "topo"} <= shown.keys()
    for name, value in shown.items():
        assert float(value) == pytest.approx(float(expected[name]), rel=0.01)
    assert picture(oscillator) != before
    assert cursor.get_attribute("transform") != place
    chart = oscillator.locator("#curves svg").first
    chart.click(position={"x": chart.bounding_box()["width"] - 2, "y": 40})
    expect(oscillator.locator("#slider")).to_have_value("20")
    oscillator.fill("#slider", "18")
    oscillator.click("#play")
    expect(oscillator.locator("#now")).to_have_text("time = 1")
    expect(oscillator.locator("#play")).to_have_text("Play")


def test_pointing_at_a_bar_lights_its_loop(oscillator):
    oscillator.fill("#slider", "0")
    unlit = picture(oscillator)
    oscillator.hover(".bar[data-cycle='0']")
    assert picture(oscillator) != unlit
    oscillator.hover("h1")
    assert picture(oscillator) == unlit
    oscillator.select_option("#colouring", "field")
    assert picture(oscillator) != unlit


def test_the_page_holds_the_points_and_the_loops(oscillator):
    x, y, edges = oscillator.evaluate(
        "(f => [...f.positions, f.edges].map(a => [...a]))(unpackFrame(0))"
    )
    points = np.array([[row["x"], row["y"]] for row in rows("out/points.csv")[:80]], float)
    written = [[row["from"], row["to"]] for row in rows("out/edges.csv") if row["time"] == "-1"]
    drawn = np.column_stack([x, y])[np.reshape(edges, (-1, 3))[:, 1:]]
    assert len(x) == 80
    assert drawn == pytest.approx(points[np.array(written, int)], abs=1e-4)


def test_it_fits_a_phone(oscillator):
    oscillator.set_viewport_size({"width": 360, "height": 700})
    oscillator.wait_for_timeout(200)
    assert oscillator.evaluate("document.documentElement.scrollWidth") <= 360


def test_choosing_an_event_shows_its_evidence(returning):
    events, changes = rows("out/events.csv"), rows("out/changes.csv")
    pictures = set()
    for number, event in enumerate(events[:2]):
        if number > 0:
            returning.locator("#curves .event", has_text=event["sentence"]).first.click()
            expect(returning.locator("#own-sentence")).to_have_text(event["sentence"])
        expect(returning.locator("#event-choice [aria-pressed=true] b")).to_have_text(
            event["event"]
        )
        expect(returning.locator("#location")).to_have_text(event["location"])
        expect(returning.locator("#own-name")).to_have_text(event["evidence"])
        expect(returning.locator("#own-curve .level")).to_have_count(2)
        for k, side in enumerate(("before", "after")):
            time = event[f"time_{side}"]
            expect(returning.locator(f"#{side}-time")).to_have_text(f"time = {time}")
            scored = (row for row in changes if (row["event"], row["time"]) == (str(number), time))
            points = (row for row in rows("out/points.csv") if row["time"] == time)
            pairs = zip(points, scored, strict=True)
            lit = sorted(float(point["x"]) for point, row in pairs if row["significant"] == "1")
            drawn = returning.evaluate(f"unpackSide(page.event.scene.sides[{k}])")
            assert sorted(p["x"] for p in drawn if p["lit"]) == pytest.approx(lit, abs=1e-3)
            pictures.add(picture(returning, side))
    assert len(pictures) == 4


def test_the_states_and_the_alarms_are_shown(returning):
    expect(returning.locator("#states-strip text.dark", has_text="state")).to_have_text(
        ["state 0", "state 1", "state 0"]
    )
    alarms = sum(row["alarm"] == "1" for row in rows("out/curves.csv"))
    assert attributes(returning, "#warning .alarm", "d")[0].count("M") == alarms > 0


def test_only_the_loops_that_matter_have_lines_and_an_event_s_own_has_a_colour(returning):
    events = [event for event in rows("out/events.csv") if event["track"]]
    own = [returning.evaluate(f"trackColour({event['track']})") for event in events]
    assert len({row["track"] for row in rows("out/bars.csv")}) > 30
    assert sorted(attributes(returning, "#tracks .track", "stroke")) == sorted(own)
    assert len(set(own) - {returning.evaluate("trackColour(-1)")}) == 2


def test_a_step_within_a_drift_is_told_apart(oscillator):
    chart = oscillator.locator("#curves svg").first
    events = rows("out/events.csv")
    expect(chart.locator(".event text")).to_have_text([event["event"] for event in events])
    step, drift = (chart.locator(f"rect.{kind}").first.bounding_box() for kind in ("step", "drift"))
    assert drift["y"] + drift["height"] <= step["y"] + 1
    expect(chart.locator(".shade")).to_have_count(1)


def test_a_split_shows_its_driver_and_its_clusters(show):
    call("run", write_split("<img src=x>"), "-o", "out")
    page = show()
    expect(page.locator("#drivers span")).to_have_count(10)
    expect(page.locator("#drivers span").first).to_have_text("<img src=x>")
    assert page.evaluate("page.event.scene.axes[0]") == "<img src=x>"
    expect(page.locator("#scene-key")).to_contain_text("cluster 1 after")
    plain = picture(page)
    page.select_option("#colouring", "cluster")
    assert picture(page) != plain
    assert page.evaluate("frame.clusters.filter(cluster => cluster === 1).length") == 30


@pytest.mark.parametrize("case", BOXES)
def test_a_box_is_shown_as_its_cell(show, case):
    box, repeats, *_ = BOXES[case]
    call("run", write_boxed_ring(*BOXES[case]), "-o", "out")
    page = show()
    page.fill("#slider", "2")
    expect(page.locator("#axis-0 option")).to_have_text(["x", "y", "z"])
    expect(page.locator("#cloud-note")).to_contain_text("60 points. Points and loops are wrapped")
    cell = page.evaluate("frame.cell")
    *axes, edges = page.evaluate("[...frame.positions, frame.edges].map(a => [...a])")
    periodic = [flag == "T" for flag in repeats.split()]
    assert np.array(cell["edges"])[periodic] == pytest.approx(box_of_frame(box, 2)[periodic])
    places = (np.transpose(axes) - cell["corner"]) @ np.linalg.inv(cell["edges"])
    assert np.abs(places - 0.5).max() < 0.501
    ends = np.transpose(axes)[[edge[1:] for edge in np.reshape(edges, (-1, 3)) if edge[0] == 0]]
    length = np.linalg.norm(ends[:, 0] - ends[:, 1], axis=1).sum()
    assert length == pytest.approx(2 * np.pi, rel=0.05)


def test_a_signal_is_shown_with_its_gap_and_the_window(show):
    write_signal(300, range(140, 170))
    call("run", "in.csv", "--time", "time", "--delay", "2,5", "--window", 40, "-o", "out")
    page = show()
    expect(page.locator("#channels h3")).to_have_text(["wave", "ramp"])
    assert [path.count("M") for path in attributes(page, ".signal", "d")] == [2, 2]
    page.fill("#slider", "2")
    signal, window = (
        page.locator(name).last.evaluate("n => (b => [b.x, b.width])(n.getBBox())")
        for name in (".signal", ".window")
    )
    start, length = np.array([window[0] - signal[0], window[1]]) * 299 / signal[1]
    assert (start, length) == pytest.approx((40, 44), abs=0.1)


def test_the_map_of_pairs_is_read_by_time(show):
    call("simulate", "rvp", "--points", 30, "--frames", 5, "-o", "in.csv")
    call("run", "in.csv", "--all-pairs", "-o", "out")
    page = show()
    page.hover("#pairs-map image", position={"x": 20, "y": 20})
    label, value = page.text_content("#pair").split(": ")
    assert label == "-1 and 1"
    assert float(value) == pytest.approx(float(rows("out/pairs.csv")[0]["1"]), rel=0.01)


def test_a_folder_of_the_first_format_has_a_whole_page(show):
    shutil.copytree(Path(__file__).parents[1] / "formats/1", "out")
    call("report", "out")
    page = show()
    expect(page.locator("#after-time")).to_have_text("time = 0.6")
    expect(page.locator("#own-curve .level")).to_have_count(2)
    for part in ("location", "drivers-card", "states", "signal"):
        expect(page.locator(f"#{part}")).to_be_hidden()


def test_more_dimensions_can_be_picked_and_turned(show):
    call("simulate", "dorsogna", "--points", 30, "--frames", 6, "--to", 3, "-o", "in.csv")
    call("run", "in.csv", "-o", "out", "--steps", 1, "--bootstrap", 2, "--max-iterations", 2)
    page = show()
    pictures = [picture(page)]
    page.select_option("#axis-0", label="vx")
    pictures.append(picture(page))
    page.drag_and_drop("#cloud", "#cloud", target_position={"x": 30, "y": 30})
    assert len({*pictures, picture(page)}) == 3
    for mark in ("band", "reconstructed", "observed", "unconverged"):
        expect(page.locator(f"#curves path.{mark}")).to_have_count(8)
    page.fill("#slider", "1")
    expect(page.locator("#now")).to_contain_text("reconstructed · did not converge")


def test_names_stay_text_and_the_command_repeats_the_run(show, series):
    name = "</script><img src=x> it's"
    Path("a <b>.csv").write_text(Path(series).read_text().replace("time,x", f"{name},{name}x"))
    call("run", "a <b>.csv", "-o", "out", "--time", name, "--alpha", 0.3, "--steps", 1)
    page = show()
    expect(page.locator("#now")).to_contain_text(name)
    expect(page.locator("img")).to_have_count(0)
    call(*shlex.split(page.text_content("#command"))[1:])
    assert contents("results") == contents("out")


def test_dates_one_dimension_and_no_loops(show):
    Path("in.csv").write_text("date,x\n2024-03-11,1\n2024-03-11,2\n2024-03-21,1\n2024-03-21,2\n")
    call("run", "in.csv", "-o", "out")
    page = show()
    page.check("#zoom")
    expect(page.locator("#now")).to_have_text("2024-03-11")
    expect(page.locator("h1")).to_contain_text("No event")


def test_groups_have_heat_maps_and_can_be_chosen(show, groups):
    call("run", groups, "--group", "region", "-o", "out")
    page = show()
    expect(page.locator("h1")).to_contain_text("Group =<b>. A loop vanished")
    expect(page.locator("#heat-maps canvas")).to_have_count(6 * 3)
    expect(page.locator("#heat-maps h3").first).to_contain_text("loops")
    expect(page.locator(".group-lines").first.locator(".group-line")).to_have_count(3)
    expect(page.locator(".group-lines text").last).to_have_text("time")
    call(*shlex.split(page.text_content("#command"))[1:])
    assert contents("results") == contents("out")
    page.locator(".strip", has_text="r10").first.click()
    expect(page.locator("h1")).to_contain_text("Group r10. No event")
    page.select_option("#group", label="r2")
    expect(page.locator("h1")).to_contain_text("Group r2. No event")


def checksum(content):
    xxh64 = ctypes.CDLL("libxxhash.so.0").XXH64
    xxh64.restype = ctypes.c_uint64
    return f"{xxh64(content, ctypes.c_size_t(len(content)), ctypes.c_uint64(0)):016x}"


def replace_table(name, text):
    """With its checksum and that of run.json, so that it passes for what the run wrote."""
    path, run = Path("out", name), Path("out/run.json")
    old = checksum(path.read_bytes())
    path.write_text(text)
    listed = run.read_text().replace(old, checksum(path.read_bytes()))
    start, key, end = listed.rpartition('"run.json": "')
    run.write_text(start + key + checksum((start + key).encode()) + end[len(old) :])


def enlarge(frames, dimension):
    """Repeats a real frame's results, since solving so many would take minutes."""
    cloud = np.pad(ring(np.random.default_rng(0), 1000, 0.3), ((0, 0), (0, dimension - 2)))
    np.savetxt("a.txt", cloud)
    call("run", "a.txt", "a.txt", "-o", "out")
    for name in ("curves", "bars", "edges", "points"):
        header, *lines = Path(f"out/{name}.csv").read_text().splitlines()
        rests = [line[1:] for line in lines if line.startswith("1,")]
        body = (f"{time}{rest}" for time in range(frames) for rest in rests)
        replace_table(f"{name}.csv", "\n".join([header, *body]))
    call("report", "out")


@pytest.mark.parametrize(("dimension", "note"), [(2, "1000 points."), (4, "Thinned for display")])
def test_a_thousand_frames_of_a_thousand_points(show, dimension, note):
    enlarge(1000, dimension)
    assert Path("out/report.html").stat().st_size < 15e6
    page = show()
    page.fill("#slider", "999")
    expect(page.locator("#now")).to_have_text("file = 999")
    expect(page.locator("#cloud-note")).to_contain_text(note)
