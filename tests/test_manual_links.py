"""The manual's links lead somewhere, and its contents and pictures leave nothing out."""

import re

import pytest

from quadrat.examples import MANUAL

PAGES = sorted(MANUAL.rglob("*.md"))
OTHERS = [MANUAL.parent / name for name in ("README.md", "CHANGELOG.md", "packaging/README.md")]


def prose_of(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text("utf-8"))


def links_of(page):
    """Each relative link's file and anchor."""
    targets = [link.partition("#") for link in re.findall(r"]\((?!https?:)([^)\s]+)\)", prose_of(page))]
    return [((page.parent / name).resolve() if name else page, anchor) for name, _, anchor in targets]


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose_of(page))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES + OTHERS, ids=lambda page: page.relative_to(MANUAL.parent).as_posix())
def test_every_link_resolves(page):
    broken = [
        f"{file.name}#{anchor}"
        for file, anchor in links_of(page)
        if not file.exists() or (anchor and anchor not in anchors_of(file))
    ]
    assert not broken


def test_the_contents_list_every_page():
    contents = MANUAL / "README.md"
    assert {file for file, _ in links_of(contents)} == set(PAGES) - {contents}


def test_every_picture_is_shown():
    assert set((MANUAL / "images").iterdir()) <= {file for page in PAGES for file, _ in links_of(page)}
