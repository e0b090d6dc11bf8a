"""The page in headless Chromium. Every test also fails on a console message or a request."""

import ctypes
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest
from conftest import call, contents, ring, rows
from playwright.sync_api import expect, sync_playwright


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


def picture(page):
    return page.evaluate("document.getElementById('cloud').toDataURL()")


def test_it_opens_with_the_finding(oscillator):
    event = next(event for event in rows("out/events.csv") if event["kind"] == "topological")
    expect(oscillator.locator("h1")).to_have_text(event["sentence"])
    expect(oscillator.locator("#curves rect.topological")).to_have_count(8)
    expect(oscillator.locator("#curves h3").first).to_contain_text("loops")
    oscillator.click("summary")
    expect(oscillator.locator("#more-curves .curve")).to_have_count(18)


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
    oscillator.check("#by-field")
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
