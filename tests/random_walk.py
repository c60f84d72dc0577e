"""A seeded walk through the window's actions, checking after each that no label has been lost."""

import os
import random
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QFileDialog, QLineEdit, QSpinBox

from quadrat.examples import INDIAN_PINES
from quadrat.gui import jobs
from quadrat.gui.action_table import ENTRIES
from quadrat.io.class_map import ClassMap
from quadrat.io.exports.map_writer import without_left_out
from quadrat.progress import no_progress
from quadrat.project import drafts
from quadrat.project.project import Project
from quadrat.workflow.session.results import Results

_NAMES = ("Corn", "<b>x", "=1+1", "水体", "A&B", " ", "water", "'; DROP TABLE steps", "12, 40", "{0}")
_KEYS = (
    *"123456QRVCBMXZ+-",
    "Space",
    "Return",
    "Esc",
    "Del",
    "F2",
    "F3",
    "Left",
    "Shift+Up",
    "Ctrl+Z",
    "Ctrl+Y",
    "F6",
    "F7",
    *["Alt+2"] * 3,
)
# Those that leave the program, and the comparison, which runs for as long as it is asked to.
_NEVER = ("quit", "compare", "batch")
_NEVER_CLICKED = ("Show the folder",)


def content(state):
    tables = {key: np.stack(labels.columns).tobytes() for key, labels in state.tables.items() if len(labels)}
    return state.classes, tables


def assert_view_equals_export(analyst):
    """What is on screen once all is quiet, against the file that Export would then write."""
    analyst.settle()
    state = analyst.state
    if state.learner.live_map is None:
        return
    pixels, classes = np.arange(analyst.session.scene.grid.window.size), analyst.session.classes
    shown = without_left_out(state.learner.live_map.codes_at(pixels), classes)
    with TemporaryDirectory() as folder:
        result = state.rounds.job(ask=False)(no_progress)
        Results.of(analyst.session, result).write_map(Path(folder) / "map.tif")
        assert np.array_equal(ClassMap(Path(folder) / "map.tif", known=classes).values_at(pixels), shown)


class Walk:
    def __init__(self, analyst, folder, seed):
        self.analyst, self.folder, self.random = analyst, folder, random.Random(seed)
        self._inputs = [INDIAN_PINES.folder / name for name in ("train_rois.txt", "truth.tif", "classes.csv")]

    def step(self):
        analyst, pick = self.analyst, self.random
        if analyst.dialog:
            self._work_dialog(analyst.dialog)
        elif analyst.workspace is None:
            analyst.settle()
            if analyst.workspace is None and not analyst.dialog:
                analyst.open_example("indian_pines")
        else:
            moves = (self._key, self._mouse, self._menu, self._control, self._class_row)
            pick.choices(moves, (10, 5, 2, 3, 1))[0]()
        # Mostly it goes on while work is still running, as an impatient analyst would.
        analyst.settle() if pick.random() < 0.15 else analyst.pump()

    def check(self):
        self.analyst.settle()
        if self.analyst.workspace:
            assert_view_equals_export(self.analyst)
            with closing(Project(self.analyst.session.project.path, read_only=True)) as saved:
                assert content(saved.log.state) == content(self.analyst.session.state)

    def _key(self):
        self.analyst.press(self.random.choice(_KEYS), settle=False)

    def _mouse(self):
        view, pick = self.analyst.view, self.random
        button = pick.choice([Qt.MouseButton.LeftButton] * 5 + [Qt.MouseButton.RightButton])
        point = QPoint(pick.randrange(1, view.width()), pick.randrange(1, view.height()))
        QTest.mousePress(view, button, pos=point)
        for _ in range(pick.choice((0, 0, 3))):
            point += QPoint(pick.randint(-20, 20), pick.randint(-20, 20))
            QTest.mouseMove(view, point)
        QTest.mouseRelease(view, button, pos=point)

    def _menu(self):
        self.analyst.window.commands[
            self.random.choice([name for name in ENTRIES if name not in _NEVER])
        ].trigger()

    def _control(self):
        self._touch(self.analyst.workspace)

    def _class_row(self):
        """Answers with a class, or takes an item of its menu."""
        table, pick = self.analyst.workspace.class_list.table, self.random
        if table.isVisible():
            across = pick.choice((table.viewport().width() - 8, pick.randrange(1, table.width())))
            spot = QPoint(across, pick.randrange(1, table.height()))
            QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=spot)
        if menu := QApplication.activePopupWidget():
            item = pick.choice(menu.actions())
            menu.close()
            item.trigger()

    def _touch(self, parent):
        kinds = (QAbstractButton, QComboBox, QSpinBox, QLineEdit)
        usable = [
            each
            for kind in kinds
            for each in parent.findChildren(kind)
            if each.isVisible() and each.isEnabled()
        ]
        widget = self.random.choice(usable)
        if isinstance(widget, QAbstractButton):
            if widget.text() not in _NEVER_CLICKED:
                widget.click()
        elif isinstance(widget, QComboBox):
            QTest.keyClick(widget, self.random.choice((Qt.Key.Key_Down, Qt.Key.Key_Up)))
        elif isinstance(widget, QSpinBox):
            widget.stepBy(self.random.randint(-9, 9))
        else:
            widget.setText(self.random.choice(_NAMES))

    def _work_dialog(self, dialog):
        chance = self.random.random()
        if isinstance(dialog, QFileDialog):
            if chance < 0.6:
                dialog.reject()
            elif dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
                self.analyst.choose_file(self.folder / f"file-{self.random.getrandbits(32)}")
            elif dialog.fileMode() == QFileDialog.FileMode.Directory:
                self.analyst.choose_file(self.folder)
            else:
                self.analyst.choose_file(self.random.choice(self._inputs))
        elif chance < 0.65:
            self._touch(dialog)
        elif QApplication.activeModalWidget():
            self.analyst.press("Return" if chance < 0.9 else "Esc", settle=False)
        else:
            dialog.reject()


def answer_until_killed():
    """Prints each question before it is answered, and a line once the answer has been taken."""
    from analyst import Analyst

    jobs._give_way = int

    _application = QApplication([])
    analyst = Analyst()
    if earlier := drafts.drafts():
        analyst.window.opening.open_project(earlier[0])
    else:
        analyst.window.opening.open_example(INDIAN_PINES)
    while True:
        analyst.wait_until(lambda: analyst.workspace and analyst.state.question.focus is not None)
        pixel = analyst.state.question.focus
        code = int(analyst.state.rounds.truth_at([pixel])[0])
        print("asked", pixel, code, flush=True)
        analyst.answer(INDIAN_PINES.class_names[code - 1] if code else None, settle=False)
        print("answered", pixel, code, flush=True)


def survive_kills(count, seed):
    """Kills the window at random moments and reopens its project. Returns how many answers were given."""
    from quadrat.labels import Role

    pick, given, open_question = random.Random(seed), {}, None
    for _ in range(count):
        command = [sys.executable, "-c", "import random_walk; random_walk.answer_until_killed()"]
        environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(Path(__file__).parent), *sys.path])}
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True, env=environment
        ) as window:
            output = window.stdout.readline()
            assert output, "the window did not come back"
            time.sleep(pick.random() ** 2 * pick.choice((0.1, 0.1, 0.1, 1.5)))
            window.kill()
            output += window.stdout.read()
        events = [line.split() for line in output.splitlines(keepends=True) if line.endswith("\n")]
        assert open_question in (None, int(events[0][1])), "the open question changed"
        given |= {int(pixel): int(code) for kind, pixel, code in events if kind == "answered"}
        [path] = drafts.drafts()
        with closing(Project(path, read_only=True)) as project:
            labels = project.log.state.labels(1, Role.TRAINING)
        assert labels.codes_at(list(given)).tolist() == list(given.values()), "an answer was lost"
        last_asked = int(events[-1][1])
        open_question = None if labels.holds(last_asked) else last_asked
    return len(given)
