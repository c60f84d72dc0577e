"""The edits of the map: where each lies, and taking any of them back."""

from collections.abc import Hashable

from PySide6.QtCore import QPointF
from PySide6.QtGui import QHideEvent, QPainter
from PySide6.QtWidgets import QAbstractItemView

from quadrat.edits import MapEdit
from quadrat.gui.figure_view import TextTable
from quadrat.gui.map import marks
from quadrat.gui.map.layers import MapLayer
from quadrat.gui.map.map_panel import MapPanel
from quadrat.gui.map.viewport import Viewport
from quadrat.gui.panels.lazy_panel import LazyPanel
from quadrat.gui.state.project_state import ProjectState
from quadrat.gui.widgets import GAP, STRETCH, button, column, note, row
from quadrat.legend import NO_CLASS, unclassified_ground
from quadrat.messages import tr
from quadrat.workflow.reporting.report import edits_sentence
from quadrat.workflow.session.finishing import remove_edits

_SHARE_OF_VIEW = 0.9


class EditList(LazyPanel):
    def __init__(self, state: ProjectState, map_panel: MapPanel) -> None:
        super().__init__(state)
        self._map_panel = map_panel
        self._edits: tuple[MapEdit, ...] = ()
        self._summary, self.table = note(), TextTable(tr("Edits"))
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.table.horizontalHeader().setStretchLastSection(True)
        self.table.itemSelectionChanged.connect(self._follow_selection)
        self._remove = button(tr("Remove"), lambda: self._take_back(self._selected))
        self._remove_all = button(tr("Remove all"), lambda: self._take_back(list(self._edits)))
        self._frames = MapLayer("edits", tr("Edits"), tr("The edits that are selected"), 95, self._paint)
        self.setLayout(
            column(self._summary, self.table, row(self._remove, self._remove_all, STRETCH), spacing=GAP)
        )
        state.changed.connect(self.invalidate)

    def refresh(self) -> None:
        session = self.state.session
        if self._edits != (edits := session.edits[::-1]):
            self.table.clearSelection()
            self._edits = edits
        entries = {NO_CLASS: unclassified_ground()} | {entry.code: entry for entry in session.classes}
        self.table.show_rows(
            [tr("Into"), tr("Was"), tr("Tool"), tr("Pixels covered")],
            [
                [
                    entries[edit.to].name,
                    tr("Anything") if edit.only is None else entries[edit.only].name,
                    str(edit.tool.description),
                    f"{edit.ground.size:,}",
                ]
                for edit in edits
            ],
            [entries[edit.to].colour for edit in edits],
        )
        self._summary.setText(
            edits_sentence(edits, session.scene.grid)
            if edits
            else tr("No edits yet. Choose Polygon, Brush, Object or Patch above the map.")
        )
        self._remove.setEnabled(bool(self._selected))
        self._remove_all.setEnabled(bool(edits))

    def hideEvent(self, event: QHideEvent) -> None:
        self.table.clearSelection()

    @property
    def _selected(self) -> list[MapEdit]:
        return [self._edits[index.row()] for index in self.table.selectionModel().selectedRows()]

    def _follow_selection(self) -> None:
        selected, view = self._selected, self._map_panel.view
        self._remove.setEnabled(bool(selected))
        self._map_panel.layers.offer(self._frames, bool(selected))
        if len(selected) == 1:
            top, left, height, width = selected[0].ground.window
            fitting = _SHARE_OF_VIEW * min(view.width() / width, view.height() / height)
            view.zoom_to(min(fitting, max(view.viewport.scale, 3)))
            view.centre_on(QPointF(left + width / 2, top + height / 2))
        view.update()

    def _take_back(self, edits: list[MapEdit]) -> None:
        remove_edits(self.state.session, {edit.number for edit in edits})
        self.state.edited()
        self.state.said.emit(tr("Edits removed: {count:,}. Undo brings them back.", count=len(edits)))

    def _paint(self, painter: QPainter, viewport: Viewport, _viewer: Hashable) -> None:
        for edit in self._selected:
            marks.paint_corners(painter, viewport.rectangle(edit.ground.window).adjusted(-5, -5, 5, 5))
