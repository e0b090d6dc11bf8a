"""Sphinx's settings. The site's source is the repository itself, so that a link which works
between the plain files works in the site too."""

from typing import Any

NAVIGATION = {
    "Start": ["install", "tutorial", "indicators", "gallery/index", "cookbook", "glossary"],
    "Your data": ["input", "molecules", "signals", "watch", "fmri", "cohorts", "limits"],
    "The results": ["events", "where", "report", "outputs"],
    "Reference": ["reference/options", "python", "reference/python", "c-api", "reference/c"],
    "Behind it": [
        "method",
        "validation",
        "experiments",
        "performance",
        "development",
        "../CHANGELOG",
    ],
}

project = "topotip"
root_doc = "README"
include_patterns = ["README.md", "CHANGELOG.md", "docs/**"]
extensions = ["myst_parser", "sphinx_copybutton"]
myst_heading_anchors = 4
highlight_language = "text"
smartquotes = False  # which would turn an option's two hyphens into a dash
html_theme = "furo"
html_title = "topotip"
html_show_copyright = False
html_copy_source = False


def toctree(entries: list[str], option: str) -> str:
    return "\n".join(["\n```{toctree}", ":hidden:", option, "", *entries, "```\n"])


def add_navigation(app: Any, page: str, source: list[str]) -> None:
    """Here and not in the pages, where a reader of the plain files would see it."""
    if page == root_doc:
        for caption, names in NAVIGATION.items():
            source[0] += toctree([f"docs/{name}" for name in names], f":caption: {caption}")
    if page == "docs/gallery/index":
        source[0] += toctree(["*"], ":glob:")


def setup(app: Any) -> None:
    app.connect("source-read", add_navigation)
