"""What can be done to a class: adding, renaming, recolouring, merging, leaving out and deleting."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QColorDialog, QMenu, QMessageBox, QWidget

from quadrat.gui.actions import Actions
from quadrat.gui.dialogs.classes import FindClassDialog
from quadrat.gui.dialogs.dialog import NameDialog, choose_files, choose_output, tell
from quadrat.gui.state.project_state import ProjectState
from quadrat.io.class_scheme import read_scheme, write_scheme
from quadrat.labels import ERASED
from quadrat.legend import MapClass, name_key
from quadrat.messages import tr
from quadrat.workflow.class_matching import adopt_classes


class ClassFlow:
    def __init__(self, parent: QWidget, state: ProjectState, actions: Actions) -> None:
        self._parent, self._state, self._session, self._actions = parent, state, state.session, actions
        self._edits: dict[str, Callable[[MapClass], object]] = {
            "rename_class": self._rename,
            "recolour_class": self._recolour,
            "merge_class": self._merge,
            "leave_out_class": lambda entry: self._edit(replace(entry, left_out=not entry.left_out)),
            "delete_class": self._delete,
        }
        actions.bind(
            lambda: self._session.classes, **{name: partial(self._ask_which, name) for name in self._edits}
        )
        actions.bind(
            lambda: len(self._session.classes) > 1, merge_class=partial(self._ask_which, "merge_class")
        )
        actions.bind(
            add_class=lambda: NameDialog(parent, tr("New class"), tr("Name of the class:"), self._add)
        )
        kinds = [tr("Class scheme (*.csv)")]
        actions.bind(
            load_scheme=lambda: choose_files(
                self._parent,
                tr("Add classes from a scheme"),
                kinds,
                lambda paths: self._load_scheme(paths[0]),
            )
        )
        actions.bind(
            lambda: self._session.classes,
            save_scheme=lambda: choose_output(
                self._parent, tr("Save the classes as a scheme"), "classes", kinds, self._save_scheme
            ),
        )

    def menu_for(self, entry: MapClass) -> QMenu:
        menu = QMenu(self._parent)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        leaving = tr("Put back on the map") if entry.left_out else tr("Leave out of the map")
        for name, edit in self._edits.items():
            action = self._actions[name]
            item = menu.addAction(action.icon(), leaving if name == "leave_out_class" else action.text())
            item.setEnabled(action.isEnabled())
            item.triggered.connect(lambda _checked=False, edit=edit: edit(entry))
        return menu

    def _ask_which(self, name: str) -> None:
        def edit(code: int) -> None:
            # The edit's own dialog must not open until this one has closed.
            if entry := self._session.class_of(code):
                QTimer.singleShot(0, self._parent, partial(self._edits[name], entry))

        FindClassDialog(self._parent, self._actions[name].text().rstrip("…"), self._session.classes, edit)

    def _add(self, name: str) -> None:
        self._session.add_class(name, self._state.step.role)
        self._state.edited()

    def _edit(self, entry: MapClass) -> None:
        self._session.edit_class(entry)
        self._state.edited()

    def _remove(self, entry: MapClass, merge_into: int = ERASED) -> None:
        self._session.remove_class(entry.code, merge_into)
        self._state.edited()

    def _rename(self, entry: MapClass) -> None:
        NameDialog(
            self._parent,
            tr("Rename the class"),
            tr("Name of the class:"),
            lambda name: self._edit(replace(entry, name=name)),
            entry.name,
        )

    def _recolour(self, entry: MapClass) -> None:
        dialog = QColorDialog(QColor(entry.colour), self._parent)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.colorSelected.connect(lambda colour: self._edit(replace(entry, colour=colour.name())))
        dialog.open()

    def _merge(self, entry: MapClass) -> None:
        others = [other for other in self._session.classes if other != entry]
        FindClassDialog(
            self._parent,
            tr("Merge {name} into", name=entry.name),
            others,
            lambda code: self._remove(entry, code),
        )

    def _delete(self, entry: MapClass) -> None:
        count = sum(int(labels.counts[entry.code]) for labels in self._session.state.tables.values())
        if not count:
            self._remove(entry)
            return
        text = tr(
            "Delete {name}? Pixels that lose this label, reference and validation ones included: {count:,}. "
            "Undo brings them back.",
            name=entry.name,
            count=count,
        )
        tell(self._parent, text, {tr("Delete"): lambda: self._remove(entry)}, QMessageBox.Icon.Question)

    def _save_scheme(self, path: Path) -> None:
        write_scheme(path, self._session.classes, self._session.inputs)

    def _load_scheme(self, path: Path) -> None:
        incoming, left_out = read_scheme(path)
        existing = self._session.classes
        added = adopt_classes(existing, incoming)[0][len(existing) :]
        self._session.set_classes(
            [*existing, *(replace(entry, left_out=name_key(entry.name) in left_out) for entry in added)]
        )
        self._state.edited()
