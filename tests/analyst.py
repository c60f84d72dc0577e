"""Works the real window with mouse and key events, as an analyst would."""

import sys
import time

from PySide6.QtCore import QCoreApplication, QEvent, QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QFileDialog, QLineEdit, QMessageBox

from quadrat.gui.actions import CLASS_KEYS
from quadrat.gui.errors import show_errors_over
from quadrat.gui.jobs import JobQueue
from quadrat.gui.main_window import MainWindow
from quadrat.messages import QuadratError

LEFT = Qt.MouseButton.LeftButton


class Analyst:
    def __init__(self, size=(1366, 740), patience=180):
        self.unexpected, self._patience = [], patience
        self._outer_hook = sys.excepthook
        self.window = MainWindow()
        show_errors_over(self.window)
        shown_in_a_box = sys.excepthook

        def hook(kind, error, trace):
            if not isinstance(error, QuadratError):
                self.unexpected.append(error)
            shown_in_a_box(kind, error, trace)

        sys.excepthook = hook
        self.window.showNormal()
        self.window.resize(*size)
        self.settle()

    @property
    def workspace(self):
        return self.window.workspace

    @property
    def state(self):
        return self.workspace.state

    @property
    def session(self):
        return self.workspace.session

    @property
    def view(self):
        return self.workspace.map_panel.view

    @property
    def dialog(self):
        """The one on top, or None."""
        shown = [dialog for dialog in self.window.findChildren(QDialog) if dialog.isVisible()]
        return QApplication.activeModalWidget() or (shown[-1] if shown else None)

    @property
    def is_busy(self):
        return bool(self._busy_parts())

    def _busy_parts(self):
        layers = [self.workspace.map_panel.layers] if self.workspace else []
        return [part for part in (*self.window.findChildren(JobQueue), *layers) if part.busy]

    def pump(self):
        QApplication.processEvents()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if self.unexpected:
            raise self.unexpected.pop()

    def wait_until(self, condition):
        deadline = time.monotonic() + self._patience
        self.pump()
        while not condition():
            assert time.monotonic() < deadline, "the window never got there"
            time.sleep(0.002)
            self.pump()

    def settle(self):
        """Waits for all background work, and for what the repainting after it orders."""
        quiet_turns = 0
        while quiet_turns < 3:
            self.pump()
            quiet_turns += 1
            if busy := self._busy_parts():
                self.wait_until(lambda busy=busy: not any(part.busy for part in busy))
                quiet_turns = 0

    def press(self, *keys, settle=True):
        for key in keys:
            top = QApplication.activeModalWidget() or self.window
            top.activateWindow()
            self.pump()
            combination = QKeySequence(key)[0]
            QTest.keyClick(top.focusWidget() or top, combination.key(), combination.keyboardModifiers())
            self.settle() if settle else self.pump()

    def type(self, text):
        """Into the dialog's field, then Enter."""
        self.dialog.findChild(QLineEdit).setText(text)
        self.press("Return")

    def click(self, widget):
        assert widget.isVisible() and widget.isEnabled()
        spot = QPoint(8, widget.height() // 2) if widget.inherits("QCheckBox") else widget.rect().center()
        QTest.mouseClick(widget, LEFT, pos=spot)
        self.settle()

    def click_button(self, text):
        """In the dialog if there is one, else in the window."""
        buttons = (self.dialog or self.window).findChildren(QAbstractButton)
        [found] = [button for button in buttons if button.isVisible() and button.text() == text]
        self.click(found)

    def choose_menu(self, name):
        assert self.window.commands[name].isEnabled(), name
        self.window.commands[name].trigger()
        self.settle()

    def choose_file(self, *paths):
        dialog = self.dialog
        assert isinstance(dialog, QFileDialog)
        dialog.setDirectory(str(paths[0].parent))
        names = paths[0].name if len(paths) == 1 else " ".join(f'"{path.name}"' for path in paths)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(names)
        dialog.accept()
        self.settle()

    def message(self):
        """The text of the box on show, which is then dismissed."""
        assert isinstance(self.dialog, QMessageBox), self.dialog
        text = self.dialog.text()
        self.press("Esc")
        return text

    def open(self, *paths):
        self.press("Ctrl+O")
        self.choose_file(*paths)

    def drop(self, *paths):
        files = QMimeData()
        files.setUrls([QUrl.fromLocalFile(path) for path in paths])
        no_keys = Qt.KeyboardModifier.NoModifier
        self.window.dropEvent(QDropEvent(QPointF(500, 300), Qt.DropAction.CopyAction, files, LEFT, no_keys))
        self.settle()

    def open_example(self, key):
        self.click(self.window.welcome.examples[key])

    def show_tab(self, title):
        """Returns the page's widget."""
        drawer = self.workspace.drawer
        [page] = [page for page in drawer.tabs if page.title == title]
        if drawer.page is not page:
            self.click(drawer.tabs[page])
        return page.widget

    def index_of_class(self, name):
        listed = self.workspace.class_list.table.classes
        return listed.index(*divmod([entry.name for entry in listed.classes].index(name), listed.columns))

    def place_of_class(self, name):
        """In the viewport of the list of classes, which is scrolled to it."""
        table = self.workspace.class_list.table
        table.scrollTo(index := self.index_of_class(name))
        return table.visualRect(index).center()

    def click_class(self, name):
        QTest.mouseClick(self.workspace.class_list.table.viewport(), LEFT, pos=self.place_of_class(name))
        self.settle()

    def edit_class(self, name, item):
        """Through the menu at the end of its row."""
        table, spot = self.workspace.class_list.table, self.place_of_class(name)
        spot.setX(table.visualRect(table.indexAt(spot)).right() - 8)
        QTest.mouseClick(table.viewport(), LEFT, pos=spot)
        menu = QApplication.activePopupWidget()
        [action] = [action for action in menu.actions() if action.text() == item]
        QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
        self.settle()

    def point_of(self, row, column):
        return self.view.viewport.to_screen(QPointF(column + 0.5, row + 0.5)).toPoint()

    def click_pixel(self, row, column):
        QTest.mouseClick(self.view, LEFT, pos=self.point_of(row, column))
        self.settle()

    def drag(self, *points, button=LEFT):
        QTest.mousePress(self.view, button, pos=points[0])
        for point in points[1:]:
            QTest.mouseMove(self.view, point)
        QTest.mouseRelease(self.view, button, pos=points[-1])
        self.settle()

    def key_of(self, name):
        return CLASS_KEYS[[entry.name for entry in self.session.classes].index(name)]

    def answer(self, name, settle=True):
        """With the class's key, naming the class first if it is new. None is "can't tell"."""
        if name is None:
            self.press("Space", settle=settle)
        elif name in [entry.name for entry in self.session.classes]:
            self.press(self.key_of(name), settle=settle)
        else:
            self.press("N")
            self.type(name)

    def leave(self):
        try:
            while dialog := self.dialog:
                dialog.reject()
                self.pump()
            self.settle()
        finally:
            self.window.close()
            self.window.deleteLater()
            sys.excepthook = self._outer_hook
        self.pump()
