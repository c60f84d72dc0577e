"""The table by zone: the analyst's polygons, groups of classes, and a preview."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QDialogButtonBox, QWidget

from quadrat.gui.dialogs.dialog import Dialog, form
from quadrat.gui.dialogs.file_field import FileField
from quadrat.gui.figure_view import TextTable
from quadrat.gui.job_bar import JobBar
from quadrat.gui.jobs import JobQueue
from quadrat.gui.state.project_state import ProjectState
from quadrat.gui.widgets import (
    APART,
    STRETCH,
    button,
    choice,
    column,
    line_edit,
    note,
    panel,
    row,
    scrolling,
    section,
)
from quadrat.legend import name_key
from quadrat.messages import QuadratError, paragraph, tr
from quadrat.progress import Progress, part
from quadrat.project.documents import ZoneChoice
from quadrat.workflow.session.products import Products, written
from quadrat.workflow.session.project_map import ProjectMap

if TYPE_CHECKING:
    from quadrat.workflow.reporting.report_tables import Table

_WIDTH, _HEIGHT, _CHOICES_WIDTH = 1040, 560, 330
_MOST_ROWS, _MOST_QUANTITIES, _LONGEST_NAME = 200, 8, 20


class ZonesDialog(Dialog):
    """The project keeps each choice that gives a table, and Export then writes that table too."""

    def __init__(self, parent: QWidget, state: ProjectState, save: Callable[[], object]) -> None:
        super().__init__(parent, tr("Table by zone"))
        self._state, self._save, self._asked = state, save, ZoneChoice()
        kept = Products.of(state.session.project).zones
        self.zones = FileField(tr("Zones"), tr("Districts, parcels or any polygons"))
        self.zones.set_paths([Path(kept.path)] if kept.path else [])
        self.layer = choice(tr("Layer"), [(kept.layer, kept.layer)] if kept.layer else [])
        bases = [(tr("The whole zone"), False), (tr("The ground with a class"), True)]
        self.base = choice(tr("Percent of"), bases, kept.of_mapped)
        self.groups = {
            entry.code: line_edit(
                entry.name[:_LONGEST_NAME],
                ", ".join(name for name, codes in kept.groups.items() if entry.code in codes),
            )
            for entry in state.session.classes
            if not entry.left_out
        }
        self._source = form(self.zones, self.layer, self.base)
        self._source.setRowVisible(self.layer, bool(kept.layer))
        about = note(tr("To sum classes, write one name, such as “sealed”, beside each of them."))
        grouping = section(
            tr("Groups"), about, scrolling(panel(column(form(*self.groups.values()), STRETCH)))
        )
        choices = panel(column(self._source, grouping, spacing=APART))
        choices.setFixedWidth(_CHOICES_WIDTH)
        self.table, self.caption, bar = TextTable(tr("Table by zone")), note(), JobBar()
        self.queue = JobQueue(self)
        bar.watch([self.queue])
        self.finished.connect(self.queue.close)
        self.save_button = button(tr("Save the table…"), self._save_when_ready)
        self.buttons.addButton(self.save_button, QDialogButtonBox.ButtonRole.ActionRole)
        results = column(self.table, self.caption, bar)
        self.present(row(choices, results, spacing=APART), confirm_text=None, width=_WIDTH, height=_HEIGHT)
        # Enter in a group's field shows its sums, and must not close the dialog.
        for each in self.buttons.buttons():
            each.setProperty("autoDefault", False)
            each.setProperty("default", False)
        self.zones.changed.connect(self._take_file)
        for signal in (self.layer.currentIndexChanged, self.base.currentIndexChanged):
            signal.connect(self._preview)
        for field in self.groups.values():
            field.editingFinished.connect(self._preview)
        self._show(None)
        self._preview()

    @property
    def chosen(self) -> ZoneChoice:
        groups: dict[str, tuple[int, ...]] = {}
        spellings: dict[str, str] = {}
        for code, field in self.groups.items():
            for name in filter(None, map(str.strip, re.split("[,，]", field.text()))):
                name = spellings.setdefault(name_key(name), name)
                groups[name] = (*groups.get(name, ()), code)
        path = str(self.zones.path.absolute()) if self.zones.path else ""
        return ZoneChoice(path, self.layer.currentData(), groups, self.base.currentData())

    def done(self, result: int) -> None:
        """A choice whose table is still on its way is kept too, so that nothing typed is lost."""
        if self.queue.busy or self.chosen != self._asked:
            self._keep(self.chosen)
        self._asked = self.chosen
        super().done(result)

    def _take_file(self) -> None:
        self._offer_layers([])
        self._preview()

    def _offer_layers(self, names: list[str]) -> None:
        with QSignalBlocker(self.layer):
            self.layer.clear()
            for name in names:
                self.layer.addItem(name, name)
            self.layer.setCurrentIndex(-1)
        self._source.setRowVisible(self.layer, bool(names))

    def _preview(self) -> None:
        chosen, session, result = self.chosen, self._state.session, self._state.rounds.result
        if chosen == self._asked:
            return
        self._asked = chosen
        current = ProjectMap.of(session, result) if result else None
        if not (chosen.path and current):
            self.queue.cancel()
            self._keep(chosen)
            self._show(None)
            return
        products = replace(Products.of(session.project), zones=chosen)

        def tabulate(progress: Progress) -> "tuple[Table, str] | QuadratError":
            from quadrat.workflow.reporting.zone_summary import zone_summary

            try:
                with written(current, part(progress, 0, 0.5)) as files:
                    _, table = products.made_from(files, part(progress, 0.5, 1))
            except QuadratError as error:
                return error
            assert table is not None
            summary, caption = zone_summary(table, _MOST_ROWS, _MOST_QUANTITIES)
            return summary, paragraph(caption, *table.notes)

        self.save_button.setEnabled(True)
        self.queue.replace(tr("Summing the zones"), tabulate, self._show)

    def _show(self, result: "tuple[Table, str] | QuadratError | None") -> None:
        self.show_problem(result if isinstance(result, QuadratError) else "")
        self.save_button.setEnabled(isinstance(result, tuple))
        if isinstance(result, tuple):
            self._keep(self._asked)
            self.table.show_rows(result[0].headings, result[0].rows)
            self.caption.setText(result[1])
            return
        self.table.show_rows([], [])
        self.caption.setText(
            "" if result else tr("Choose polygons in any coordinate system. They keep their own fields.")
        )
        if result and result.choices:
            self._offer_layers(list(result.choices))

    def _keep(self, chosen: ZoneChoice) -> None:
        project = self._state.session.project
        if chosen.path:
            project.add_input(Path(chosen.path))
        project.store(chosen)
        self._state.edited()

    def _save_when_ready(self) -> None:
        save = self._save
        self.reject()
        save()
