"""The scene's dates: correcting one, leaving one out, adding more, and what the files are to each other."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QTableWidget, QTableWidgetItem, QWidget

from quadrat.gui.dialogs.dialog import Dialog, choose_files, form
from quadrat.gui.widgets import STRETCH, button, check_box, choice, note, row, style_table, tooltip
from quadrat.io.sensors.dates import date_of_path, parse_date
from quadrat.messages import QuadratError, tr
from quadrat.scene.recipe import file_keys
from quadrat.scene.scene import Scene
from quadrat.scene.spec import Combine, Correction, SceneSpec

_USE, _DATE = 0, 1


@dataclass(frozen=True)
class _Row:
    date: date | None
    paths: Sequence[Path]
    """Those that a corrected date is stated for."""
    shown_files: Sequence[Path]
    bands: Sequence[int] = ()


class DatesDialog(Dialog):
    def __init__(
        self, parent: QWidget, scene: Scene, then: Callable[[SceneSpec], object], added: Sequence[Path] = ()
    ) -> None:
        super().__init__(parent, tr("Dates"))
        self._scene, self._then, self._rows = scene, then, list[_Row]()
        self._added: list[Path] = []
        spec = scene.spec
        self.table = QTableWidget(0, 4)
        self.table.setAccessibleName(tr("Dates"))
        style_table(self.table)
        self.table.setEditTriggers(QAbstractItemView.EditTrigger.AllEditTriggers)
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.table.setHorizontalHeaderLabels([tr("Use"), tr("Date"), tr("Clear of cloud"), tr("Files")])
        self.table.horizontalHeader().setStretchLastSection(True)
        self.table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.table.setMinimumHeight(280)
        self.fill_gaps = check_box(tr("Fill each date's clouds from the other dates"), spec.fill_gaps)
        self.fill_gaps.setToolTip(tooltip(tr("If not, a pixel is mapped only if it is clear on every date.")))
        ways = {
            tr("Told by their footprints and dates"): Combine.AUTO,
            tr("Dates of one place"): Combine.DATES,
            tr("Tiles of one mosaic"): Combine.MOSAIC,
            tr("Bands of one image"): Combine.BANDS,
        }
        self.combine = choice(tr("The files are"), ways.items(), spec.combine)
        if len(scene.images) > 1:
            shown, files = scene.recipe_paths, scene.recipe.files
            for image in scene.images:
                # The steps of one file's time axis have no file of their own to correct.
                paths = [path for path, file in zip(shown, files, strict=True) if file.date == image.date]
                self._add_row(_Row(image.date, paths, paths or image.files[:1], image.bands))
        else:
            stated = dict(spec.dates)
            for path in spec.paths:
                day = (
                    stated.get(path)
                    or dict(
                        zip(scene.recipe_paths, (file.date for file in scene.recipe.files), strict=True)
                    ).get(path)
                    or scene.images[0].date
                    or date_of_path(path)
                )
                self._add_row(_Row(day, [path], [path]))
        self.table.setColumnHidden(_USE, len(scene.images) < 2)
        self._add_files(added)
        self.present(
            note(tr("Dates are read from the files or their names. Click one to correct it.")),
            self.table,
            row(self.fill_gaps, STRETCH, button(tr("Add dates…"), self._choose_more)),
            form(self.combine),
            confirm_text=tr("Apply"),
            width=720,
        )

    def confirm(self) -> None:
        # A date that is still being typed counts.
        self.table.setCurrentCell(-1, -1)
        spec = self._scene.spec
        stated, left_out = dict(spec.dates), set(spec.left_out_bands)
        keys = dict(zip(self._scene.recipe_paths, file_keys(self._scene.recipe_paths), strict=True))
        for at, entry in enumerate(self._rows):
            text = self._cell(at, _DATE).text().strip()
            if self._added and not text:
                raise QuadratError(
                    "{name} has no date. Type one, as in 2024-06-30.", name=entry.shown_files[0].name
                )
            if text and (day := parse_date(text)) != entry.date:
                stated |= {path: day for path in entry.paths if path not in keys}
                spec = spec.corrected(
                    *(Correction(keys[path], date=day) for path in entry.paths if path in keys)
                )
            if self._cell(at, _USE).checkState() is Qt.CheckState.Unchecked:
                left_out |= set(entry.bands)
            elif left_out >= set(entry.bands):
                left_out -= set(entry.bands)
        if len(self._scene.images) > 1 and left_out >= set(range(self._scene.images[-1].bands.stop)):
            raise QuadratError("Every date is left out. Use at least one.")
        chosen = replace(
            spec,
            paths=(*spec.paths, *self._added),
            dates=tuple(stated.items()),
            left_out_bands=tuple(sorted(left_out)),
            fill_gaps=self.fill_gaps.isChecked(),
            combine=Combine(self.combine.currentData()),
        )
        if chosen != self._scene.spec:
            self._then(chosen)

    def _cell(self, at: int, column: int) -> QTableWidgetItem:
        item = self.table.item(at, column)
        assert item is not None
        return item

    def _add_row(self, entry: _Row) -> None:
        share = self._scene.clear_shares.get(entry.date) if entry.date and entry.bands else None
        names = ", ".join(path.name for path in entry.shown_files[:12])
        texts = "", str(entry.date or ""), "" if share is None else f"{share:.0%}", names
        items = [QTableWidgetItem(text) for text in texts]
        for item in items:
            item.setFlags(Qt.ItemFlag.ItemIsEnabled)
        is_out = entry.bands and set(entry.bands) <= set(self._scene.spec.left_out_bands)
        items[_USE].setCheckState(Qt.CheckState.Unchecked if is_out else Qt.CheckState.Checked)
        if entry.bands:
            items[_USE].setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsUserCheckable)
        if entry.paths:
            items[_DATE].setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsEditable)
        items[-1].setToolTip(tooltip(names))
        self.table.insertRow(len(self._rows))
        for column, item in enumerate(items):
            self.table.setItem(len(self._rows), column, item)
        self._rows.append(entry)

    def _choose_more(self) -> None:
        choose_files(self, tr("Add dates"), [], self._add_files, several=True)

    def _add_files(self, paths: Sequence[Path]) -> None:
        for path in paths:
            if path not in (*self._scene.spec.paths, *self._added):
                self._added.append(path)
                self._add_row(_Row(date_of_path(path), [path], [path]))
                self.table.scrollToBottom()
        self.table.resizeColumnsToContents()
        self.table.setColumnWidth(_DATE, self.fontMetrics().horizontalAdvance("0000-00-00") * 3 // 2)
