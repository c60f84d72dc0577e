"""The table by zone: the analyst's polygons, groups of classes, and a preview."""

import re
from collections.abc import Callable
from dataclasses import replace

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
from quadrat.workflow.reporting.zone_summary import zone_summary
from quadrat.workflow.session.products import Products, written
from quadrat.workflow.session.project_map import ProjectMap
from quadrat.workflow.zones.zone_table import ClassGroup, ZoneTable

_WIDTH, _HEIGHT, _CHOICES_WIDTH = 1040, 560, 330
_MOST_ROWS, _MOST_QUANTITIES, _LONGEST_NAME = 200, 8, 20


class ZonesDialog(Dialog):
    """Once zones are chosen here, Export writes their table too."""

    def __init__(self, parent: QWidget, state: ProjectState, save: Callable[[], object]) -> None:
        super().__init__(parent, tr("Table by zone"))
        self._state, self._save, self._is_faulty = state, save, False
        self._sums: ZoneTable | QuadratError | None = None
        kept = Products.of(state.session.project).zones
        self.zones = FileField(tr("Zones"), tr("Any polygons"))
        self.zones.set_paths([kept.path] if kept.path else [])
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
        self.layer.currentIndexChanged.connect(self._sum)
        self.base.currentIndexChanged.connect(self._show)
        for field in self.groups.values():
            field.editingFinished.connect(self._show)
        self._sum()

    @property
    def chosen(self) -> ZoneChoice:
        groups: dict[str, tuple[int, ...]] = {}
        spellings: dict[str, str] = {}
        for code, field in self.groups.items():
            for name in filter(None, map(str.strip, re.split("[,，]", field.text()))):
                name = spellings.setdefault(name_key(name), name)
                groups[name] = (*groups.get(name, ()), code)
        path = self.zones.path and self.zones.path.absolute()
        return ZoneChoice(path, self.layer.currentData(), groups, self.base.currentData())

    def done(self, result: int) -> None:
        """The project keeps the choices, unless they are known to give no table."""
        self._show()
        if not self._is_faulty:
            project = self._state.session.project
            if self.zones.path:
                project.add_input(self.zones.path)
            project.store(self.chosen)
            self._state.edited()
        super().done(result)

    def _take_file(self) -> None:
        self._offer_layers([])
        self._sum()

    def _offer_layers(self, names: list[str]) -> None:
        with QSignalBlocker(self.layer):
            self.layer.clear()
            for name in names:
                self.layer.addItem(name, name)
            self.layer.setCurrentIndex(-1)
        self._source.setRowVisible(self.layer, bool(names))

    def _sum(self) -> None:
        """Only another file or layer needs the map to be summed again."""
        chosen, session, result = (
            replace(self.chosen, groups={}),
            self._state.session,
            self._state.rounds.result,
        )
        current = ProjectMap.of(session, result) if result else None
        self.queue.cancel()
        self._take(None)
        if not (chosen.path and current):
            return
        products = replace(Products.of(session.project), zones=chosen)

        def tabulate(progress: Progress) -> ZoneTable | QuadratError | None:
            try:
                with written(current, part(progress, 0, 0.5)) as files:
                    return products.made_from(files, part(progress, 0.5, 1))[1]
            except QuadratError as error:
                return error

        self.queue.add(tr("Summing the zones"), tabulate, self._take)

    def _take(self, sums: ZoneTable | QuadratError | None) -> None:
        self._sums = sums
        if isinstance(sums, QuadratError) and sums.choices:
            self._offer_layers(list(sums.choices))
        self._show()

    def _show(self) -> None:
        table, chosen = self._sums, self.chosen
        if isinstance(table, ZoneTable):
            try:
                table = table.grouped([ClassGroup(*each) for each in chosen.groups.items()], chosen.of_mapped)
            except QuadratError as error:
                table = error
        self._is_faulty = isinstance(table, QuadratError)
        self.show_problem(table if self._is_faulty else "")
        self.save_button.setEnabled(isinstance(table, ZoneTable))
        if isinstance(table, ZoneTable):
            summary, caption = zone_summary(table, _MOST_ROWS, _MOST_QUANTITIES)
            self.table.show_rows(summary.headings, summary.rows)
            self.caption.setText(paragraph(caption, *table.notes))
        else:
            self.table.show_rows([], [])
            self.caption.setText(tr("Choose polygons in any coordinate system. They keep their own fields."))

    def _save_when_ready(self) -> None:
        self._show()
        if not self._is_faulty:
            save = self._save
            self.reject()
            save()
