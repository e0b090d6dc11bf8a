"""What `make pages` writes must be up to date and whole, and what the pictures claim must hold."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import gallery
import numpy as np
import pytest
import topotip
from blocks import blocks_of
from conftest import ROOT
from reference import reference_pages
from scenes import FALLS, RISES, SCENES, STAYS
from topotip._options import COMMANDS, INDICATORS


def page(name):
    return (ROOT / f"docs/{name}.md").read_text()


def test_the_reference_is_up_to_date():
    for path, text in reference_pages().items():
        assert path.read_text() == text, "run `make pages`"


def test_the_reference_has_every_option_and_call():
    options = {name.replace("_", "-") for command in COMMANDS.values() for name in command}
    assert set(re.findall(r"^\| `--([a-z-]+)", page("reference/options"), re.MULTILINE)) == {
        *options,
        "help",
    }
    for name in set(topotip.__all__) - {"__version__"}:
        assert re.search(rf"topotip\.{name}\b", page("reference/python"))
    headers = "".join(path.read_text() for path in (ROOT / "include/topotip").glob("*.h"))
    assert set(re.findall(r"topotip_\w+", headers)) <= set(re.findall(r"\w+", page("reference/c")))


def test_the_gallery_is_up_to_date():
    scripts = {path.stem for path in (ROOT / "examples/gallery").glob("*.py")}
    assert scripts == set(gallery.NAMES)
    examples = [gallery.read_example(name) for name in gallery.NAMES]
    assert page("gallery/index") == gallery.index_of(examples), "run `make pages`"
    for example in examples:
        path = ROOT / f"docs/gallery/{example.name}.md"
        assert path.read_text() == gallery.page_of(example, blocks_of(path)[-1][1])


def test_every_indicator_has_a_picture_and_words():
    moved = {name for s in SCENES.values() for name, does in s.claims.items() if does != STAYS}
    assert set(INDICATORS) <= moved
    assert moved <= set(re.findall(r"`(\w+)`", page("indicators")))
    assert set(SCENES) <= set(re.findall(r"pictures/(\w+)\.png", page("indicators")))


@pytest.mark.parametrize("name", SCENES)
def test_a_scene_moves_its_curves_as_it_claims(name):
    curves = SCENES[name].run().curves
    for indicator, claim in SCENES[name].claims.items():
        values = curves[indicator].to_numpy()
        if claim == STAYS:
            assert np.ptp(values) < 1e-3, indicator
        else:
            direction = {RISES: 1, FALLS: -1}[claim]
            assert direction * (values[-1] - values[0]) > max(0.005, np.ptp(values) / 2), indicator


@pytest.mark.parametrize(
    ("link", "is_alive"),
    [
        ("[a](other.md#a-heading)", True),
        ("[a](absent.md)", False),
        ("[a](other.md#absent)", False),
        ("[a](#absent)", False),
        ("[a](../absent.c)", False),
        ("![a](absent.png)", False),
    ],
)
def test_a_dead_link_fails_the_build(link, is_alive):
    Path("docs").mkdir()
    shutil.copy(ROOT / "docs/conf.py", "docs")
    with open("docs/conf.py", "a") as settings:
        settings.write('NAVIGATION = {"All": ["page", "other"]}\n')
    Path("README.md").write_text("# Home\n")
    Path("docs/page.md").write_text(f"# Page\n\n{link}\n")
    Path("docs/other.md").write_text("# Other\n\n## A heading\n")
    command = [sys.executable, "-m", "sphinx", "-qW", "-b", "dummy", "-c", "docs", ".", "site"]
    assert (subprocess.run(command).returncode == 0) == is_alive
