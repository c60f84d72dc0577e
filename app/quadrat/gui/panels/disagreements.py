"""The places where a colleague's labels differ from the analyst's: look at each, and choose."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QAbstractItemView, QHeaderView

from quadrat.gui.dialogs.dialog import choose_output
from quadrat.gui.figure_view import TextTable
from quadrat.gui.panels.lazy_panel import LazyPanel
from quadrat.gui.state.project_state import ProjectState
from quadrat.gui.widgets import GAP, STRETCH, button, column, note, row, swatch
from quadrat.labels import Role
from quadrat.messages import tr
from quadrat.workflow.handover.disagreements import (
    Disagreement,
    open_disagreements,
    settle,
    write_disagreements,
)

_MOST_ROWS = 500


class DisagreementPanel(LazyPanel):
    def __init__(self, state: ProjectState, show_pixel: Callable[[int], None]) -> None:
        super().__init__(state)
        self._show_pixel = show_pixel
        self.places: list[Disagreement] = []
        self._hint, self.table = note(), TextTable(tr("Disagreements"))
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.table.itemSelectionChanged.connect(self._jump)
        self._choices = [
            button(text, partial(self._settle, take_theirs))
            for text, take_theirs in ((tr("Keep mine"), False), (tr("Take theirs"), True))
        ]
        buttons = row(*self._choices, STRETCH, button(tr("Export…"), self._export))
        self.setLayout(column(self._hint, self.table, buttons, spacing=GAP))
        self._shown: object = None
        state.changed.connect(self.invalidate)

    def refresh(self) -> None:
        session = self.state.session
        if self._shown is session.state:
            return
        self._shown, found = session.state, open_disagreements(session.project)
        self.places = found[:_MOST_ROWS]
        roles = {Role.TRAINING: "", Role.REFERENCE: tr("Reference"), Role.VALIDATION: tr("Validation")}
        self.table.clearSelection()
        self.table.show_rows(
            [tr("Yours"), tr("Theirs"), tr("By"), tr("Pixels"), tr("Role"), tr("Image")],
            [
                [
                    self._name(each.ours),
                    self._name(each.theirs),
                    each.their_author,
                    f"{len(each.pixels):,}",
                    roles[each.role],
                    session.scene.grid.place_of(each.pixel)[0],
                ]
                for each in self.places
            ],
        )
        for down, each in enumerate(self.places):
            for across, code in enumerate((each.ours, each.theirs)):
                if (entry := session.class_of(code)) and (item := self.table.item(down, across)):
                    item.setIcon(swatch(entry.colour))
        self.table.setColumnHidden(4, all(each.role is Role.TRAINING for each in self.places))
        self.table.setColumnHidden(5, len(session.scene.grid.frames) == 1)
        for names in (0, 1):
            self.table.horizontalHeader().setSectionResizeMode(names, QHeaderView.ResizeMode.Stretch)
        self._hint.setText(
            tr(
                "Places to settle: {count:,}. Click one to see it; Ctrl+A selects all those listed.",
                count=len(found),
            )
        )
        self._jump()

    def _name(self, code: int) -> str:
        return entry.name if (entry := self.state.session.class_of(code)) else tr("No label")

    @property
    def _selected(self) -> list[Disagreement]:
        return [self.places[index.row()] for index in self.table.selectionModel().selectedRows()]

    def _jump(self) -> None:
        chosen = self._selected
        for each in self._choices:
            each.setEnabled(bool(chosen))
        if len(chosen) == 1:
            self._show_pixel(chosen[0].pixel)
            if len(chosen[0].pixels) > 1 and chosen[0].role is Role.TRAINING:
                # The place is outlined, and an answer goes to all of it and to nothing else.
                self.state.question.region = chosen[0].pixels
                self.state.changed.emit()

    def _settle(self, take_theirs: bool) -> None:
        position = min((index.row() for index in self.table.selectionModel().selectedRows()), default=0)
        settle(self.state.session.project, self._selected, take_theirs)
        self.state.pick(None)
        self.state.edited()
        self.refresh()
        self.table.selectRow(min(position, len(self.places) - 1))

    def _export(self) -> None:
        session, kinds = self.state.session, [tr("GeoPackage (*.gpkg)"), tr("CSV (*.csv)")]

        def write(path: Path) -> None:
            write_disagreements(session.project, path, session.inputs)
            self.state.announced.emit(tr("Exported to {path}", path=path), {})

        choose_output(self, tr("Export the disagreements"), "disagreements", kinds, write)
