"""The window: the welcome screen or a project, under one set of menus."""

from collections.abc import Callable
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QComboBox,
    QMainWindow,
    QStackedWidget,
    QWidget,
)

from quadrat.gui import memory
from quadrat.gui.action_table import SECTIONS
from quadrat.gui.actions import Actions
from quadrat.gui.dialogs.appearance import PreferencesDialog
from quadrat.gui.dialogs.dialog import tell
from quadrat.gui.dialogs.help import ShortcutsDialog, show_about
from quadrat.gui.dialogs.manual import ManualDialog, page_for
from quadrat.gui.job_bar import JobBar
from quadrat.gui.jobs import JobQueue
from quadrat.gui.preferences import note_recent, remember, remembered
from quadrat.gui.theme import style_window
from quadrat.gui.welcome import Welcome
from quadrat.messages import tr
from quadrat.project import drafts

if TYPE_CHECKING:
    from quadrat.gui.flows.batch_flow import BatchFlow
    from quadrat.gui.flows.open_flow import OpenFlow
    from quadrat.gui.workspace import Workspace
    from quadrat.workflow.session.session import Session

_FIRST_SHARE, _ROOMY = 0.85, QSize(1366, 768)
"""Of the screen. A window that would be less than roomy takes all of it."""
_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        style_window(self)
        self.setAcceptDrops(True)
        self.workspace: Workspace | None = None
        self.commands = Actions(self, SECTIONS)
        self._queue = JobQueue(self)
        self.job_bar = JobBar()
        self.statusBar().addPermanentWidget(self.job_bar)
        self.statusBar().setSizeGripEnabled(False)
        self.welcome = Welcome(self.commands)
        self.welcome.example_chosen.connect(lambda example: self.opening.open_example(example))
        self.welcome.project_chosen.connect(lambda path: self.opening.open_project(path))
        self._pages = QStackedWidget()
        self._pages.addWidget(self.welcome)
        self.setCentralWidget(self._pages)
        if not (geometry := remembered("geometry")) or not self.restoreGeometry(geometry):
            room = self.screen().availableSize()
            self.resize(room * _FIRST_SHARE)
            if self.size().expandedTo(_ROOMY) != self.size():
                self.setWindowState(Qt.WindowState.WindowMaximized)
        self._follow_workspace()

    @property
    def widget(self) -> QWidget:
        return self

    def load_libraries(self, then: Callable[[], object]) -> None:
        """The welcome screen needs no raster, learning or plotting library, so those load behind it."""

        def load_panels(_module: object) -> None:
            import_module("quadrat.gui.workspace")
            QTimer.singleShot(0, self, then)

        self._queue.add(
            tr("Opening"), lambda _progress: import_module("quadrat.render.delivery"), load_panels
        )

    @cached_property
    def opening(self) -> "OpenFlow":
        # Two threads must not import the same libraries at once.
        self._queue.finish()
        from quadrat.gui.flows.open_flow import OpenFlow

        return OpenFlow(self, self._queue)

    def show_session(self, session: "Session") -> "Workspace":
        """Takes the open project's place. It may be the same project, on other bands or another image."""
        from quadrat.gui.workspace import Workspace

        self._close_workspace(
            keep_project=self.workspace is not None and self.workspace.session.project is session.project
        )
        self.workspace = Workspace(session, self.commands, self.opening, self.statusBar())
        self.workspace.renamed.connect(self.show_title)
        self._pages.setCurrentIndex(self._pages.addWidget(self.workspace))
        self._follow_workspace()
        self.workspace.start()
        return self.workspace

    def close_project(self) -> None:
        self._close_workspace()
        self._follow_workspace()

    def unless_exporting(self, then: Callable[[], object]) -> None:
        """Leaving a project cancels its export, so that takes a yes."""
        if self.workspace and (task := self.workspace.state.unfinished_task):
            cancel = self.workspace.state.cancel_tasks
            text = tr("This is still running: {task}. Stop it?", task=task)
            tell(self, text, {tr("Stop it"): lambda: (cancel(), then())})
        else:
            then()

    def show_title(self) -> None:
        if self.workspace is None:
            self.setWindowTitle("Quadrat")
            return
        path, title = self.workspace.session.project.path, self.workspace.session.project.title
        note_recent(path, self.workspace.session.scene.fingerprint)
        name = tr("{name} (saved, not yet named)", name=title) if drafts.is_draft(path) else title
        self.setWindowTitle(f"{name} – Quadrat")

    def _follow_workspace(self) -> None:
        self.commands.bind(
            open=lambda: self.opening.choose_files(),
            open_folder=lambda: self.opening.choose_folder(),
            open_collection=lambda: self.opening.choose_collection(),
            change=lambda: self.opening.choose_change(),
            quit=self.close,
            compare=self._compare,
            batch=self._batch,
            preferences=lambda: PreferencesDialog(self),
            manual=self._show_manual,
            shortcuts=lambda: ShortcutsDialog(self, self.commands.entries),
            about=lambda: show_about(self),
        )
        self.commands.bind(lambda: self.workspace, close=lambda: self.unless_exporting(self.close_project))
        self.commands.refresh()
        state = self.workspace and self.workspace.state
        self.job_bar.watch((self._queue, *(state.slow_queues if state else ())))
        self.show_title()

    def _show_manual(self) -> None:
        """At the page of the step in use. A manual that is already open turns to that page."""
        shown = [dialog for dialog in self.findChildren(ManualDialog) if dialog.isVisible()]
        manual = shown[0] if shown else ManualDialog(self)
        manual.show_page(page_for(self.workspace.state.step.current if self.workspace else None))
        manual.raise_()
        manual.activateWindow()

    def _compare(self) -> None:
        self._queue.finish()
        from quadrat.gui.dialogs.compare import CompareDialog

        CompareDialog(self.workspace or self, self.workspace.state if self.workspace else None)

    def _batch(self) -> None:
        self._queue.finish()
        self._batches.open()

    @cached_property
    def _batches(self) -> "BatchFlow":
        from quadrat.gui.flows.batch_flow import BatchFlow

        return BatchFlow(
            lambda: self.workspace or self,
            lambda: self.workspace.state if self.workspace else None,
            self.opening.collection,
        )

    def _close_workspace(self, keep_project: bool = False) -> None:
        workspace, self.workspace = self.workspace, None
        if workspace is None:
            return
        self.job_bar.watch(())
        workspace.stop()
        self.commands.unbind_all()
        if keep_project:
            workspace.session.scene.close()
        else:
            workspace.session.close()
        self._pages.removeWidget(workspace)
        workspace.destroyed.connect(memory.collect_all_soon)
        workspace.deleteLater()

    def event(self, event: QEvent) -> bool:
        if (
            event.type() == QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and self._focus_needs(event)
        ):
            event.accept()
            return True
        if event.type() == QEvent.Type.PaletteChange and hasattr(self, "commands"):
            self.commands.recolour_icons()
        return super().event(event)

    def _focus_needs(self, event: QKeyEvent) -> bool:
        """Space and Enter answer questions, but not while they would work the control that has the focus."""
        focus = self.focusWidget()
        if event.key() == Qt.Key.Key_Space:
            return isinstance(focus, QAbstractButton | QComboBox)
        return event.key() in _ENTER and isinstance(focus, QAbstractButton | QComboBox | QAbstractSpinBox)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (
            event.key() in _ENTER
            and isinstance(focus := self.focusWidget(), QAbstractButton)
            and not event.isAutoRepeat()
        ):
            focus.click()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        peek = self.commands["peek"]
        if event.key() == peek.shortcut()[0].key() and not event.isAutoRepeat():  # type: ignore[index]
            peek.setChecked(False)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        urls = event.mimeData().urls()
        if urls and all(url.isLocalFile() for url in urls):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.opening.open_files([Path(url.toLocalFile()) for url in event.mimeData().urls()], dropped=True)
        event.acceptProposedAction()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.workspace and self.workspace.state.unfinished_task:
            event.ignore()
            self.unless_exporting(self.close)
            return
        remember("geometry", self.saveGeometry())
        self._queue.close()
        self._close_workspace()
