"""The images of a collection: a thumbnail of each, its labels, and how unsure and unfamiliar it is."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, QSize, Qt, QTimer
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QHeaderView, QTableView

from quadrat.gui.actions import Actions
from quadrat.gui.jobs import JobQueue
from quadrat.gui.map.imagery import as_image
from quadrat.gui.map.view import MapView
from quadrat.gui.panels.lazy_panel import LazyPanel
from quadrat.gui.state.project_state import ProjectState
from quadrat.gui.widgets import GAP, STRETCH, CommandButton, button, column, note, row, style_table, tooltip
from quadrat.messages import tr
from quadrat.progress import Progress
from quadrat.scene.collection import Collection, ImageMisfit
from quadrat.workflow.maps.image_standing import Standing, image_standings

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_NAME, _LABELS, _UNSURE, _UNFAMILIAR = range(4)
_THUMBNAIL = 56
_CATCHING_UP_MS = 3000


class ImageModel(QAbstractTableModel):
    def __init__(self, parent: QObject, collection: Collection) -> None:
        super().__init__(parent)
        self._collection = collection
        self.order = list(range(len(collection.members)))
        """The image in each row."""
        self.thumbnails: dict[int, QImage] = {}
        self.label_counts = np.zeros(len(self.order), np.int64)
        self.standings: dict[int, Standing] = {}
        self._blank = _in_square(QImage())
        self._headings = {
            tr("Image"): tr("Click an image to see it."),
            tr("Labels"): tr("Its labelled pixels."),
            tr("Unsure"): tr("How far the map's mean confidence there falls short of 100%."),
            tr("Unfamiliar"): tr("The share of its ground that is unlike every label."),
        }

    def redraw(self) -> None:
        self.dataChanged.emit(self.index(0, 0), self.index(len(self.order) - 1, _UNFAMILIAR))

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        """Only on request, so that rows do not move under the pointer."""
        self.beginResetModel()
        self.order.sort(key=partial(self._figure, column), reverse=order == Qt.SortOrder.DescendingOrder)
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.order)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self._headings)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        heading, meaning = list(self._headings.items())[section]
        return {Qt.ItemDataRole.DisplayRole: heading, Qt.ItemDataRole.ToolTipRole: tooltip(meaning)}.get(
            Qt.ItemDataRole(role)
        )

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        image, which = self.order[index.row()], index.column()
        if role == Qt.ItemDataRole.DecorationRole and which == _NAME:
            return self.thumbnails.get(image, self._blank)
        if role == Qt.ItemDataRole.ToolTipRole:
            paths = self._collection.members[image].spec.paths
            return tooltip(self._collection.misfits.get(image) or paths[0])
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        if which == _NAME:
            return f"{self._collection.members[image].name}\n{self._state_of(image)}"
        figure = self._figure(which, image)
        return f"{figure:,.0f}" if which == _LABELS else f"{figure:.0%}" if figure >= 0 else "–"

    def _state_of(self, image: int) -> str:
        member = self._collection.members[image]
        if member.is_left_out:
            return tr("Left out")
        if image in self._collection.misfits:
            return tr("Cannot be used")
        return f"{member.grid.width:,} × {member.grid.height:,}"

    def _figure(self, which: int, image: int) -> float:
        """-1 where it is not known yet."""
        if which in (_NAME, _LABELS):
            return image if which == _NAME else int(self.label_counts[image])
        return self.standings.get(image, Standing(-1, -1))[which - _UNSURE]


class ImageList(LazyPanel):
    def __init__(
        self,
        state: ProjectState,
        collection: Collection,
        view: MapView,
        actions: Actions,
        leave_out: Callable[[int, bool], None],
    ) -> None:
        super().__init__(state)
        self._collection, self._view, self._leave_out = collection, view, leave_out
        self.model, self.table = ImageModel(self, collection), QTableView()
        self.table.setAccessibleName(tr("Images"))
        self.table.setModel(self.model)
        style_table(self.table)
        self.table.verticalHeader().setDefaultSectionSize(_THUMBNAIL + GAP)
        self.table.setIconSize(QSize(_THUMBNAIL, _THUMBNAIL))
        header = self.table.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(_NAME, QHeaderView.ResizeMode.Stretch)
        self.table.sortByColumn(_NAME, Qt.SortOrder.AscendingOrder)
        self.table.setSortingEnabled(True)
        self.leave_out = button("", self._toggle)
        hint = note(tr("Questions go where they are needed most. Neither share predicts accuracy."))
        adding = CommandButton(actions["add_images"])
        self.setLayout(column(hint, self.table, row(adding, self.leave_out, STRETCH), spacing=GAP))
        self._picturing, self._measured = JobQueue(state), object()
        # The lattice goes on filling between two rounds, and reaches more images.
        self._catching_up = QTimer(self, interval=_CATCHING_UP_MS, singleShot=True)
        self._catching_up.timeout.connect(self.invalidate)
        self.table.selectionModel().selectionChanged.connect(self._show_chosen)
        self.table.verticalScrollBar().valueChanged.connect(self._picture_next)
        self.table.verticalScrollBar().rangeChanged.connect(self._picture_next)
        state.picture.restyled.connect(self.model.thumbnails.clear)
        for signal in (
            self.model.modelReset,
            state.picture.restyled,
            state.changed,
            state.learner.trained,
            view.image_changed,
        ):
            signal.connect(self.invalidate)

    def refresh(self) -> None:
        grid, result = self._collection.grid, self.state.rounds.result
        images = grid.places(self.state.session.labels().named.pixels).images
        self.model.label_counts = np.bincount(images, minlength=len(grid.grids))
        self.model.redraw()
        self.table.selectRow(self.model.order.index(self._view.image))
        is_left_out = self._collection.members[self._view.image].is_left_out
        self.leave_out.setText(tr("Take it back") if is_left_out else tr("Leave the image out"))
        self._picture_next()
        model = result and result.training.model
        if not (result and model and len(model.classifier.codes) > 1):
            self._measured = None
            self.queue.cancel()
            self._take_standings({})
            return
        lattice, labels = result.lattice, result.training.labels
        if self._measured != (measured := (lattice, lattice.share_done, model.digest)):
            self._measured = measured
            self.queue.replace("", lambda _: image_standings(lattice, model, labels), self._take_standings)
        if lattice.share_done < 1:
            self._catching_up.start()

    def _take_standings(self, standings: dict[int, Standing]) -> None:
        self.model.standings = standings
        self.model.redraw()

    def _show_chosen(self) -> None:
        for index in self.table.selectionModel().selectedRows():
            self._view.show_image(self.model.order[index.row()])

    def _toggle(self) -> None:
        image = self._view.image
        self._leave_out(image, not self._collection.members[image].is_left_out)

    def _picture_next(self) -> None:
        """One at a time, and only of the rows in view: a thumbnail may have to read its whole image."""
        first, count = max(self.table.rowAt(0), 0), self.table.height() // _THUMBNAIL + 1
        lacking = [
            each for each in self.model.order[first : first + count] if each not in self.model.thumbnails
        ]
        if not lacking or self._picturing.busy:
            return
        picture, frame = (
            self.state.picture.on(self.state.picture.date),
            self._collection.grid.frames[lacking[0]],
        )

        def make(_progress: Progress) -> QImage:
            with suppress(ImageMisfit):
                return _in_square(as_image(picture.rgba(frame, max(max(frame[2:]) // (2 * _THUMBNAIL), 1))))
            return _in_square(QImage())

        self._picturing.add("", make, partial(self._take_thumbnail, lacking[0]))

    def _take_thumbnail(self, image: int, thumbnail: QImage) -> None:
        self.model.thumbnails[image] = thumbnail
        self.model.redraw()
        self._picture_next()


def _in_square(picture: QImage) -> QImage:
    """In the middle of a transparent square, so that the names line up."""
    square = QImage(_THUMBNAIL, _THUMBNAIL, QImage.Format.Format_ARGB32_Premultiplied)
    square.fill(Qt.GlobalColor.transparent)
    if not picture.isNull():
        small = picture.scaled(
            square.size(), Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
        )
        with QPainter(square) as painter:
            painter.drawImage((_THUMBNAIL - small.width()) // 2, (_THUMBNAIL - small.height()) // 2, small)
    return square
