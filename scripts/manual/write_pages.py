"""Writes the parts of the manual that come from code. `make pages` runs it."""

import os
import shutil
import tempfile
from pathlib import Path

import gallery
import pictures
from blocks import ROOT, run_page, run_python
from reference import reference_pages

PICTURES = ROOT / "docs/pictures"


def write_gallery() -> None:
    examples = [gallery.read_example(name) for name in gallery.NAMES]
    for example in examples:
        page = gallery.page_of(example, run_python(example.code, {}))
        (ROOT / f"docs/gallery/{example.name}.md").write_text(page)
    (ROOT / "docs/gallery/index.md").write_text(gallery.index_of(examples))


def main() -> None:
    for path, text in reference_pages().items():
        path.write_text(text)
    pictures.draw_all(PICTURES)
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        write_gallery()
        list(run_page(ROOT / "docs/tutorial.md"))
        for picture in Path().glob("*.png"):
            shutil.copy(picture, PICTURES)
        os.chdir(ROOT)


if __name__ == "__main__":
    main()
