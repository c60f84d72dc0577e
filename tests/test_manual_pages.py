"""The manual's links lead somewhere, nothing is left out of it, and its commands are real."""

import re
import shlex
import shutil

import pytest

from command_line import quadrat
from quadrat.cli.main import COMMANDS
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


def commands_of(page):
    return [shlex.split(line) for line in re.findall(r"(?m)^quadrat (.*)", page.read_text("utf-8"))]


def test_every_option_that_is_named_exists():
    def options_in(text):
        return set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", text))

    known = {name: options_in(quadrat(name, "--help").out) for name in COMMANDS}
    for page in PAGES:
        for name, *arguments in commands_of(page):
            assert options_in(" ".join(arguments)) <= known[name], page.name
        # These pages also name the options of scripts.
        if page.stem not in ("architecture", "benchmarks", "papers"):
            assert options_in(prose_of(page)) <= set().union(*known.values()), page.name


def test_the_first_recipes_commands_run(pines, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(pines, tmp_path / "pines"))
    outcomes = [quadrat(*arguments) for arguments in commands_of(MANUAL / "recipes" / "hyperspectral.md")]
    assert [outcome.status for outcome in outcomes] == [0, 0]
    assert "shares fields" in outcomes[1].out and (tmp_path / "pines" / "report.pdf").exists()
