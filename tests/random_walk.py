"""A seeded walk through the window's actions, which checks that no label or edit is ever lost."""

import random
from collections import Counter, deque
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QSlider,
    QTabBar,
    QWidget,
)

from quadrat.examples import INDIAN_PINES
from quadrat.gui.dialogs.parcels import ParcelsDialog
from quadrat.io.class_map import ClassMap
from quadrat.io.exports.map_writer import without_left_out
from quadrat.progress import no_progress
from quadrat.project.documents import Declarations
from quadrat.project.project import Project
from quadrat.workflow.session.project_map import ProjectMap
from quadrat.workflow.session.results import Results
from walk_errands import Errands
from walk_scenes import walk_scenes

_NAMES = ("Corn", "<b>x", "=1+1", "水体", "A&B", " ", "water", "'; DROP TABLE steps", "12, 40", "{0}")
_KEYS = (
    *"1234561234QRVCBMXZ+-,",
    *("Space", "Return", "Esc", "Del", "F2", "F3", "F3", "Left", "Shift+Up", "Ctrl+Z", "Ctrl+Y", "F6", "F7"),
    *("Shift+Return", "Ctrl+A", "Shift+Z", "Shift+V"),
    *("Alt+Up", "Alt+Down", "Home", "Alt+1", "Alt+2", "Alt+2", "Alt+2", "Alt+3", "Alt+4", "Alt+5"),
)
# Those that leave the program, and those that run for as long as they are asked to, or on a cluster.
_NEVER = ("quit", "compare", "batch")
_NEVER_CLICKED = ("Show the folder", "Open the report")
_CONTROLS = (QAbstractButton, QComboBox, QAbstractSpinBox, QLineEdit, QSlider, QTabBar, QAbstractItemView)
_MODIFIERS = (
    *[Qt.KeyboardModifier.NoModifier] * 3,
    Qt.KeyboardModifier.ShiftModifier,
    Qt.KeyboardModifier.ControlModifier,
)
_LEFT, _RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton


def content(project):
    """By row and column, which stay when a wider image is added."""
    state, widths = project.log.state, {key: record.grid.width for key, record in project.scenes.items()}
    tables = {
        key: np.stack([*np.divmod(labels.pixels, widths[key[0]]), *labels.columns[1:]]).tobytes()
        for key, labels in state.tables.items()
        if len(labels)
    }
    edits = [
        (
            scene,
            edit.number,
            np.stack(np.divmod(edit.ground.pixels, edit.ground.width)).tobytes(),
            edit.to,
            edit.only,
        )
        for scene, own in sorted(state.edits.items())
        for edit in own
    ]
    return state.classes, tables, edits, {scene: own for scene, own in state.given_maps.items() if own}


def assert_view_equals_export(analyst):
    """The tiles on screen once all is quiet, against the file that Export would then write."""
    analyst.view.repaint()
    analyst.settle()
    state, classes, grid = analyst.state, analyst.session.classes, analyst.session.scene.grid
    pixels, result = np.arange(grid.window.size), state.rounds.job(ask=False)(no_progress)
    if ProjectMap.of(analyst.session, result) is None:
        assert state.learner.live_map is None
        return
    with TemporaryDirectory() as folder:
        Results.of(analyst.session, result).write_map(path := Path(folder) / "map.tif")
        exported = np.zeros(grid.window[2:], np.uint8)
        for frame in grid.frames:
            name = grid.place_of(frame.row * grid.width).image
            # An image that is left out has no map.
            if (own := path.with_stem(f"map_{name}") if name else path).exists():
                exported[frame.slices] = ClassMap(own, known=classes).read(frame._replace(row=0))
        exported = exported.ravel()
    assert np.array_equal(without_left_out(state.learner.live_map.codes_at(pixels), classes), exported)
    tiles = analyst.workspace.map_panel.class_layers.tiles
    for window in grid.window.tiles(*[state.learner.live_map.tile_size] * 2):
        if on_screen := tiles.current(window.row, window.column):
            shown = without_left_out(on_screen[1].codes, classes)
            assert np.array_equal(shown, exported.reshape(grid.window[2:])[on_screen[0].window.slices])


class Walk(Errands):
    def __init__(self, analyst, folder, seed):
        self.analyst, self.folder, self.random = analyst, folder / "written", random.Random(seed)
        self.folder.mkdir()
        self.scenes = walk_scenes(folder)
        self.recorded = Counter()
        """The undo steps that the walk has made, by their source."""
        self.visited = Counter()
        """The actions that it has run, and the dialogs and tabs that it has seen."""
        self.trail = deque(maxlen=25)
        """Its last moves, to explain a failure."""
        self._example, self._logs, self._last_step = INDIAN_PINES, {}, None

    def open(self, example):
        self._example = example
        self.trail.append(f"open {example.title}")
        self.analyst.window.opening.open_example(example)

    def step(self, move=None):
        """Makes that move, or any, unless a dialog is waiting or no project is open."""
        analyst, pick = self.analyst, self.random
        if analyst.dialog:
            self._work_dialog(analyst.dialog)
        elif analyst.workspace is None:
            analyst.settle()
            if analyst.workspace is None and not analyst.dialog:
                self.open(*pick.choices(list(self.scenes), (1, 3, 3)))
        else:
            moves = {self._key: 10, self._mouse: 4, self._menu: 3, self._control: 5, self._class_row: 1}
            moves |= {
                self._draw: 2,
                self._wheel: 1,
                self._gallery: 1,
                self._validate: 0.3,
                self._images: 0.4,
                self._parcels: 0.5,
                lambda: self._menu("close"): 0.15,
                **self.errands,
            }
            move = move or pick.choices(list(moves), list(moves.values()))[0]
            if move in self.errands:
                self._settle()
            if analyst.workspace and not analyst.dialog:
                move()
        if menu := QApplication.activePopupWidget():
            self._work_menu(menu)
        # Mostly it goes on while work is still running, as an impatient analyst would.
        analyst.settle() if pick.random() < 0.15 else analyst.pump()
        self._look_around()

    def check(self):
        self.analyst.settle()
        if self.analyst.workspace:
            # A project may have finished opening just now, and the next action may add to it.
            self._follow_log(self.analyst.session.project)
            assert_view_equals_export(self.analyst)
            with closing(Project(self.analyst.session.project.path, read_only=True)) as saved:
                assert content(saved) == content(self.analyst.session.project)

    def _settle(self):
        self.analyst.settle()
        self._look_around()

    def _look_around(self):
        if self.analyst.dialog:
            self.visited[type(self.analyst.dialog).__name__] += 1
        if workspace := self.analyst.workspace:
            self.visited.update([workspace.drawer.page.title] if workspace.drawer.page else [])
            self._follow_log(workspace.session.project)

    def _name(self):
        return self.random.choice(_NAMES)

    def _follow_log(self, project):
        before = self._logs.get(project.path)
        self._logs[project.path] = SimpleNamespace(
            log=project.log, scenes=dict(project.scenes), declared=project.document(Declarations)
        )
        if before and before.log is not project.log and project.log.holds_work and before.log.holds_work:
            now, earlier = content(project), content(before)
            if before.declared != project.document(Declarations):
                # Other declarations bring their own table and classes, and must touch nothing else.
                now, earlier = (
                    ({key: own for key, own in each[1].items() if key[1] != "declared"}, *each[2:])
                    for each in (now, earlier)
                )
            assert now == earlier, "the project changed as it reopened or grew"
        if (last := project.log.last) is not self._last_step and last and not project.log.next:
            self.recorded[last.source.value] += 1
        self._last_step = last

    def _key(self, key=None):
        self.trail.append(key := key or self.random.choice(_KEYS))
        self.analyst.press(key, settle=False)

    def _spot_in(self, widget):
        return QPoint(*(self.random.randrange(1, max(side, 2)) for side in widget.size().toTuple()))

    def _mouse(self, button=None, point=None):
        view, pick = self.analyst.view, self.random
        button, point = button or pick.choice([_LEFT] * 5 + [_RIGHT]), point or self._spot_in(view)
        self.trail.append(f"{button} at {point.toTuple()}")
        QTest.mousePress(view, button, pick.choice(_MODIFIERS), point)
        for _ in range(pick.choice((0, 0, 3))):
            point += QPoint(pick.randint(-20, 20), pick.randint(-20, 20))
            QTest.mouseMove(view, point)
        QTest.mouseRelease(view, button, pos=point)

    def _draw(self):
        """A whole use of any step's tool, which single moves would seldom stumble on."""
        self._menu(self.random.choice(list(self.analyst.workspace.map_panel.tools)))
        moves = [lambda: self._key(self.random.choice("1234")), *[lambda: self._mouse(_LEFT)] * 4]
        # Twice on one spot, which is how the Object tool is corrected.
        spot = self._spot_in(self.analyst.view)
        moves += [lambda: self._mouse(_LEFT, QPoint(spot)), lambda: self._mouse(point=QPoint(spot))]
        for move in (*moves, lambda: self._key("Return")):
            if self.analyst.workspace and not self.analyst.dialog:
                move()

    def _tab(self, step, title):
        """Opens that tab of that step, and returns its widget; or None if it is not on offer."""
        # Work that is still running may open the project anew, with other tabs.
        self._settle()
        self._start(step)
        if self.analyst.dialog or not (workspace := self.analyst.workspace):
            return None
        page = next((page for page in workspace.drawer.tabs if page.title == title), None)
        if page:
            workspace.drawer.show_page(page)
            self._settle()
        return page and page.widget

    def _gallery(self):
        """Selects some cards, and answers them."""
        if gallery := self._tab("label_step", "Gallery"):
            cards = gallery.cards.viewport()
            for _ in range(3):
                QTest.mouseClick(cards, _LEFT, self.random.choice(_MODIFIERS), self._spot_in(cards))
            self._key(self.random.choice(("1", "2", "Space", "Return", "Shift+Return")))

    def _images(self):
        """Adds an image, which is wider than the first; or works the list of a collection."""
        drawer, path = self.analyst.workspace.drawer, self.scenes[self._example][0].with_name("wider.tif")
        if pages := [page for page in drawer.tabs if page.title == "Images"]:
            drawer.show_page(pages[0])
            self._touch(pages[0].widget)
        elif path.exists():
            self._menu("add_images")
            if isinstance(self.analyst.dialog, QFileDialog):
                self.analyst.choose_file(path)

    def _parcels(self):
        """Makes the parcel the unit, with declared classes or without; or works the list of parcels."""
        analyst, path = self.analyst, self.scenes[self._example][0].with_name("parcels.gpkg")
        if analyst.session.scene.parcels:
            if parcels := self._tab("label_step", "Parcels"):
                self._touch(parcels)
                self._key(self.random.choice(("Down", "1", "Return", "Space")))
        elif path.exists():
            self._menu("parcels")
            if isinstance(dialog := analyst.dialog, ParcelsDialog):
                dialog.file.set_paths([path])
                analyst.settle()
                dialog.declared.setCurrentIndex(self.random.randrange(2))
                self._key("Return")

    def _validate(self):
        for key in ("Alt+2", "F3", "Alt+4", "Return", "Return", "F3"):
            self._key(key)
            self.analyst.settle()

    def _wheel(self):
        workspace = self.analyst.workspace
        widget = workspace.childAt(spot := self._spot_in(workspace)) or self.analyst.view
        self.trail.append(f"wheel over {type(widget).__name__}")
        turn, where = (
            QPoint(0, self.random.choice((-360, 120, 360))),
            QPointF(widget.mapFrom(workspace, spot)),
        )
        nothing = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False
        QApplication.sendEvent(widget, QWheelEvent(where, where, QPoint(), turn, *nothing))

    def _menu(self, name=None):
        names = [entry.name for entry in self.analyst.window.commands.entries if entry.name not in _NEVER]
        self.trail.append(name := name or self.random.choice(names))
        self.visited[name] += self.analyst.window.commands[name].isEnabled()
        self.analyst.window.commands[name].trigger()

    def _control(self):
        workspace = self.analyst.workspace
        self._touch(self.random.choice((workspace, workspace.side, workspace.drawer)))

    def _class_row(self):
        """Answers with a class, or opens its menu."""
        table = self.analyst.workspace.class_list.table
        if table.isVisible():
            spot = self._spot_in(table.viewport())
            spot.setX(self.random.choice((table.viewport().width() - 8, spot.x())))
            self.trail.append(f"class at {spot.toTuple()}")
            QTest.mouseClick(table.viewport(), _LEFT, pos=spot)

    def _work_menu(self, menu):
        items = [item for item in menu.actions() if self._is_allowed(item)]
        menu.close()
        if items:
            self.trail.append((item := self.random.choice(items)).text())
            item.trigger()

    def _is_allowed(self, control):
        barred = (self.analyst.window.commands[name] for name in _NEVER)
        texts = {*_NEVER_CLICKED, *(text for action in barred for text in (action.text(), action.iconText()))}
        return control.isVisible() and control.isEnabled() and control.property("text") not in texts

    def _touch(self, parent):
        pick, controls = self.random, parent.findChildren(QWidget)
        if not (
            usable := [each for each in controls if isinstance(each, _CONTROLS) and self._is_allowed(each)]
        ):
            return
        widget = pick.choice(usable)
        self.trail.append(f"{type(widget).__name__} {widget.accessibleName() or widget.property('text')}")
        if isinstance(widget, QAbstractButton):
            # A button that opens a menu would wait in `click` until the menu has closed.
            menu = getattr(widget, "menu", lambda: None)()
            self._work_menu(menu) if menu else widget.click()
        elif isinstance(widget, QComboBox):
            QTest.keyClick(widget, pick.choice((Qt.Key.Key_Down, Qt.Key.Key_Up)))
        elif isinstance(widget, QAbstractSpinBox):
            widget.stepBy(pick.randint(-9, 9))
        elif isinstance(widget, QSlider):
            widget.setValue(pick.randint(widget.minimum(), widget.maximum()))
        elif isinstance(widget, QTabBar):
            widget.setCurrentIndex(pick.randrange(widget.count()))
        elif isinstance(widget, QAbstractItemView):
            QTest.mouseClick(widget.viewport(), _LEFT, pos=self._spot_in(widget.viewport()))
        else:
            widget.setText(self._name())

    def _work_dialog(self, dialog):
        chance = self.random.random()
        if isinstance(dialog, QFileDialog):
            self.trail.append(dialog.windowTitle())
            if chance < 0.4:
                dialog.reject()
            elif dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
                self.analyst.choose_file(self.folder / f"file-{self.random.getrandbits(32)}")
            elif dialog.fileMode() == QFileDialog.FileMode.Directory:
                self.analyst.choose_file(self.folder) if chance > 0.8 else dialog.reject()
            elif "Merge" in dialog.windowTitle():
                # The walk's own earlier projects and packs stand in for a colleague's.
                earlier = [*filter(Path.exists, self._logs), *sorted(self.folder.glob("*.zip"))]
                self.analyst.choose_file(self.random.choice(earlier))
            else:
                self.trail.append((path := self.random.choice(self.scenes[self._example])).name)
                self.analyst.choose_file(path)
        elif chance < 0.65:
            self._touch(dialog)
        elif QApplication.activeModalWidget():
            self._key("Return" if chance < 0.9 else "Esc")
        else:
            dialog.reject()
