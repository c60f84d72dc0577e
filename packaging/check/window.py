"""The main job in the window, by keyboard alone."""

import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial

import pyogrio
from commands import check_map, check_pdf
from desktops import Desktop, desktop
from installing import Installation

_PATIENCE_SECONDS = 120
_CLASSES = ("forest", "water")
_ANSWERS = 24
"""Into the third round, so that a trained model has chosen questions."""


def check_window(quadrat: Installation) -> None:
    """Its window takes answers from real keys, exports everything and shows the manual."""
    export = quadrat.folder / "export"
    export.mkdir()
    # So that Return is enough in every system's own folder dialog.
    preferences = f'[General]\nlanguage=en\nfolder="{export.as_posix()}"\n'
    (quadrat.folder / "preferences.ini").write_text(preferences, "utf-8")
    with desktop() as screen:
        process = quadrat.start(quadrat.window_command, *quadrat.bands, **screen.variables)
        try:
            analyst = Analyst(quadrat, screen, lambda: process.poll() is None)
            analyst.answer_questions()
            analyst.export()
            analyst.wait_until("the export is written", (export / "report.pdf").exists)
            analyst.read_the_manual()
            screen.press("ctrl+q")
            assert process.wait(_PATIENCE_SECONDS) == 0, f"It ended with code {process.returncode}."
        finally:
            process.kill()
            remarks = process.communicate()[1]
            print(remarks, end="")
    assert "Traceback" not in remarks
    check_map(export / "map.tif", quadrat)
    check_pdf(export / "report.pdf")
    # The first answer was "can't tell".
    assert pyogrio.read_info(export / "labels.gpkg", layer=0)["features"] >= _ANSWERS - 1


class Analyst:
    """Its answers are arbitrary. It knows that one has arrived by reading the project."""

    def __init__(self, quadrat: Installation, screen: Desktop, is_running: Callable[[], bool]) -> None:
        self._folder, self._screen, self._is_running = quadrat.folder, screen, is_running

    def answer_questions(self) -> None:
        self._answer(" ")
        for name in _CLASSES:
            self._screen.type("n")
            self._wait_for_title("New class")
            self._screen.type(name)
            self._screen.press("Return")
            self._wait_for_project()
        while (given := self._answers()) < _ANSWERS:
            self._answer(str(given % len(_CLASSES) + 1))

    def export(self) -> None:
        self._screen.press("ctrl+e")
        # On macOS the dialog is a sheet, with no title to wait for.
        time.sleep(5)
        self._screen.press("Return")
        time.sleep(2)
        # Wine's dialog wants a name.
        if self._screen.title() == "Select Folder":
            self._screen.type(".")
            self._screen.press("Return")

    def read_the_manual(self) -> None:
        self._wait_for_project()
        self._screen.press("F1")
        self._wait_for_title("Quadrat manual")
        self._screen.press("Escape")
        self._wait_for_project()

    def wait_until(self, what: str, holds: Callable[[], bool]) -> None:
        deadline, log = time.monotonic() + _PATIENCE_SECONDS, self._folder / "last-error.log"
        while not holds():
            assert not log.exists(), log.read_text("utf-8")
            assert self._is_running(), f"It ended before {what}."
            assert time.monotonic() < deadline, (
                f"Waited in vain until {what}; in front is {self._screen.title()}."
            )
            time.sleep(0.1)

    def _answer(self, key: str) -> None:
        """A key does nothing while the next questions are being chosen, so it is pressed until it counts."""
        self._wait_for_project()
        self.wait_until("a question is answered", partial(self._try_key, key, self._answers()))

    def _try_key(self, key: str, given: int) -> bool:
        self._screen.type(key)
        time.sleep(0.3)
        return self._answers() > given

    def _answers(self) -> int:
        [project] = self._folder.glob("drafts/*/*.quadrat")
        with closing(sqlite3.connect(project)) as database:
            return int(database.execute("SELECT count(*) FROM steps WHERE source = 'question'").fetchone()[0])

    def _wait_for_project(self) -> None:
        self._wait_for_title("not yet named")

    def _wait_for_title(self, words: str) -> None:
        self.wait_until(f"a window says {words!r}", lambda: words in self._screen.title())
