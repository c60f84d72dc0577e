"""The classes with their counts and balance, and what can be done to them."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView, QColorDialog, QHeaderView, QMessageBox, QWidget

from quadrat.gui.actions import Actions
from quadrat.gui.dialogs.classes import FindClassDialog
from quadrat.gui.dialogs.dialog import NameDialog, choose_files, choose_output, tell
from quadrat.gui.figure_view import TextTable
from quadrat.gui.state.project_state import ProjectState
from quadrat.gui.widgets import STRETCH, action_button, column, label, row, tooltip
from quadrat.io.class_scheme import read_scheme, write_scheme
from quadrat.labels import ERASED
from quadrat.legend import MapClass, name_key
from quadrat.messages import tr
from quadrat.workflow.class_matching import adopt_classes

_EDITS = ("rename_class", "recolour_class", "merge_class", "leave_out_class", "delete_class")


class ClassList(QWidget):
    def __init__(self, state: ProjectState, actions: Actions) -> None:
        super().__init__()
        self._state, self._session, self._actions = state, state.session, actions
        self.table = TextTable(tr("Classes"))
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.table.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.table.addActions([actions[name] for name in _EDITS])
        self.balance = label(wrap=True)
        self.balance.setToolTip(
            tooltip(
                tr(
                    "The smallest class's count over the largest's. When it is low, Ba-AL asks more about "
                    "the small classes."
                )
            )
        )
        tools = row(*(action_button(actions[name], text=False) for name in ("add_class", *_EDITS)), STRETCH)
        tools.setSpacing(2)
        self.setLayout(column(self.table, tools, self.balance))
        self._shown: object = None
        actions.bind(
            lambda: self.selected,
            rename_class=self._on_selected(self._rename),
            recolour_class=self._on_selected(self._recolour),
            leave_out_class=self._on_selected(
                lambda entry: self._edit(replace(entry, left_out=not entry.left_out))
            ),
            delete_class=self._on_selected(self._delete),
        )
        actions.bind(
            lambda: self.selected and len(self._session.classes) > 1,
            merge_class=self._on_selected(self._merge),
        )
        actions.bind(add_class=lambda: NameDialog(self, tr("New class"), tr("Name of the class:"), self._add))
        kinds = [tr("Class scheme (*.csv)")]
        actions.bind(
            load_scheme=lambda: choose_files(
                self, tr("Add classes from a scheme"), kinds, lambda paths: self._load_scheme(paths[0])
            )
        )
        actions.bind(
            lambda: self._session.classes,
            save_scheme=lambda: choose_output(
                self, tr("Save the classes as a scheme"), "classes", kinds, self._save_scheme
            ),
        )
        self.table.itemSelectionChanged.connect(self._follow_selection)
        self.table.doubleClicked.connect(actions["rename_class"].trigger)
        state.changed.connect(self._refresh)

    @property
    def selected(self) -> MapClass | None:
        rows, classes = self.table.selectionModel().selectedRows(), self._session.classes
        return classes[rows[0].row()] if rows and rows[0].row() < len(classes) else None

    def _on_selected(self, edit: Callable[[MapClass], object]) -> Callable[[], object]:
        return lambda: self.selected and edit(self.selected)

    def _follow_selection(self) -> None:
        self._actions["leave_out_class"].setChecked(bool(self.selected and self.selected.left_out))
        self._actions.refresh()

    def _refresh(self) -> None:
        classes, counts = self._session.classes, self._session.label_counts
        rows = [
            [
                tr("{name} (left out)", name=entry.name) if entry.left_out else entry.name,
                f"{counts[entry.code]:,}",
            ]
            for entry in classes
        ]
        if self._shown != (shown := (classes, rows)):
            self._shown = shown
            self.table.show_rows([tr("Class"), tr("Labels")], rows, [entry.colour for entry in classes])
            self.table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
            self._follow_selection()
        present = [counts[entry.code] for entry in classes if counts[entry.code]]
        self.balance.setText(
            tr(
                "Labels: {labels:,} · Balance b = {balance:.2f}",
                labels=sum(present),
                balance=min(present) / max(present),
            )
            if present
            else tr("No labels yet")
        )

    def _add(self, name: str) -> None:
        self._session.add_class(name, self._state.step.role)
        self._state.edited()

    def _edit(self, entry: MapClass) -> None:
        self._session.edit_class(entry)
        self._state.edited()

    def _remove(self, entry: MapClass, merge_into: int = ERASED) -> None:
        self._session.remove_class(entry.code, merge_into)
        self.table.clearSelection()
        self._state.edited()

    def _rename(self, entry: MapClass) -> None:
        NameDialog(
            self,
            tr("Rename the class"),
            tr("Name of the class:"),
            lambda name: self._edit(replace(entry, name=name)),
            entry.name,
        )

    def _recolour(self, entry: MapClass) -> None:
        dialog = QColorDialog(QColor(entry.colour), self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.colorSelected.connect(lambda colour: self._edit(replace(entry, colour=colour.name())))
        dialog.open()

    def _merge(self, entry: MapClass) -> None:
        others = [other for other in self._session.classes if other != entry]
        FindClassDialog(
            self, tr("Merge {name} into", name=entry.name), others, lambda code: self._remove(entry, code)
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
        tell(self, text, {tr("Delete"): lambda: self._remove(entry)}, QMessageBox.Icon.Question)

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
