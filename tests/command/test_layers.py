"""The check of the folders' order, on small trees with planted faults."""

import runpy
from pathlib import Path

import pytest
from conftest import ROOT

find_faults = runpy.run_path(str(ROOT / "scripts/check_layers.py"))["find_faults"]

SOUND = {
    "include/topotip/cloud.h": [],
    "src/base/memory.h": ["topotip/cloud.h"],
    "src/cloud/cloud.c": ["base/memory.h"],
    "app/base/text.h": ["app/base/bytes.h"],
    "app/base/bytes.h": ["topotip/cloud.h"],
    "app/store/folder.h": ["app/base/text.h"],
    "cli/help.h": ["app/store/folder.h"],
}


def faults_in(includes):
    for name, headers in includes.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text("".join(f'#include "{header}"\n' for header in headers))
    return find_faults(Path.cwd())


def test_a_sound_tree_has_no_faults():
    assert faults_in(SOUND) == []


@pytest.mark.parametrize(
    ("file", "header"),
    [
        ("app/base/text.c", "app/store/folder.h"),
        ("src/base/memory.c", "cloud/cloud.h"),
        ("app/store/folder.c", "base/memory.h"),
        ("python/binding/call.c", "cli/help.h"),
    ],
    ids=["backward", "backward in the library", "private", "other front end"],
)
def test_an_include_out_of_order_is_found(file, header):
    (fault,) = faults_in(SOUND | {file: [header]})
    assert fault.startswith(f"{file} includes ")
    assert header in fault


def test_a_cycle_within_a_folder_is_found():
    (fault,) = faults_in(SOUND | {"app/base/bytes.h": ["app/base/text.h"]})
    assert "include each other" in fault
    assert "app/base/bytes.h" in fault
    assert "app/base/text.h" in fault
