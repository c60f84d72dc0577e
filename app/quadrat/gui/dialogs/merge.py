"""Merging a colleague's project: which class and which image is which, and what would come of it."""

from collections.abc import Callable

from PySide6.QtWidgets import QComboBox, QHeaderView, QWidget

from quadrat.gui.dialogs.dialog import Dialog
from quadrat.gui.figure_view import TextTable
from quadrat.gui.jobs import JobQueue
from quadrat.gui.widgets import choice, label, note, swatch
from quadrat.labels import Role
from quadrat.messages import QuadratError, paragraph, tr
from quadrat.progress import Progress
from quadrat.workflow.handover.merging import Merge, plan_merge
from quadrat.workflow.handover.pairing import ProjectPairing
from quadrat.workflow.handover.work import ProjectImage, Work

_UNDECIDED, _LEFT_OUT = -1, -2


class MergeDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        ours: Work,
        theirs: Work,
        proposed: ProjectPairing,
        then: Callable[[Merge], object],
    ) -> None:
        super().__init__(parent, tr("Merge {name}", name=theirs.path.name))
        self._ours, self._theirs, self._proposed, self._then = ours, theirs, proposed, then
        self._merge: Merge | None = None
        self.queue, self.summary = JobQueue(self), label(wrap=True)
        self.finished.connect(self.queue.close)
        self.classes: list[QComboBox] = []
        self.images: dict[ProjectImage, QComboBox] = {}
        tables = [self._class_table()]
        # Images that are the same pixel for pixel need no choice.
        if strangers := [
            each for each in theirs.images if each not in proposed.images and theirs.count_on(each)
        ]:
            tables.append(self._image_table(strangers))
        self.summary.setMinimumHeight(4 * self.fontMetrics().lineSpacing())
        about = note(tr("None of your labels is changed, and one Undo takes the whole merge back."))
        self.present(about, *tables, self.summary, confirm_text=tr("Merge"), width=600)
        for box in (*self.classes, *self.images.values()):
            box.activated.connect(self._plan)
        self._plan()

    def confirm(self) -> None:
        self.queue.finish()
        if self._merge is None:
            raise QuadratError("Choose what becomes of each image.")
        self._then(self._merge)

    def _class_table(self) -> TextTable:
        classes, own = self._theirs.state.classes, self._ours.state.classes
        tables = [labels for (_, role), labels in self._theirs.state.tables.items() if role is Role.TRAINING]
        for entry, code in zip(classes, self._proposed.classes, strict=True):
            box = choice(
                entry.name, [(tr("A new class"), None), *((each.name, each.code) for each in own)], code
            )
            for place, each in enumerate(own, 1):
                box.setItemIcon(place, swatch(each.colour))
            self.classes.append(box)
        counts = [labels.counts for labels in tables]
        rows = [(entry.name, sum(int(each[entry.code]) for each in counts)) for entry in classes]
        return _table(tr("Their class"), rows, self.classes, [entry.colour for entry in classes])

    def _image_table(self, strangers: list[ProjectImage]) -> TextTable:
        for image in strangers:
            fitting = [
                (tr("Labels of {name}", name=own.name), number)
                for number, own in enumerate(self._ours.images)
                if own.can_take_labels_of(image)
            ]
            options = [(tr("Choose…"), _UNDECIDED), *fitting, (tr("Left out"), _LEFT_OUT)]
            self.images[image] = choice(image.name, options)
        rows = [(image.name, self._theirs.count_on(image)) for image in strangers]
        return _table(tr("Their image, which you do not have"), rows, list(self.images.values()), [])

    def _plan(self) -> None:
        self._merge = None
        chosen = {image: box.currentData() for image, box in self.images.items()}
        self.confirm_button.setEnabled(_UNDECIDED not in chosen.values())
        if _UNDECIDED in chosen.values():
            self.queue.cancel()
            self.summary.setText(tr("Choose what becomes of each image."))
            return
        images = {
            image: self._ours.images[number] if number >= 0 else None for image, number in chosen.items()
        }
        pairing = ProjectPairing(
            tuple(box.currentData() for box in self.classes), {**self._proposed.images, **images}
        )

        def plan(_progress: Progress) -> Merge | QuadratError:
            try:
                return plan_merge(self._ours, self._theirs, pairing)
            except QuadratError as error:
                return error

        self.queue.replace("", plan, self._show)

    def _show(self, found: Merge | QuadratError) -> None:
        self._merge = found if isinstance(found, Merge) else None
        self.summary.setText(paragraph(*self._merge.summary) if self._merge else "")
        self.confirm_button.setEnabled(self._merge is not None)
        self.show_problem("" if self._merge else found)


def _table(title: str, rows: list[tuple[str, int]], boxes: list[QComboBox], colours: list[str]) -> TextTable:
    table = TextTable(title)
    table.show_rows([title, tr("Labels"), tr("Becomes")], [[name, f"{n:,}", ""] for name, n in rows], colours)
    table.horizontalHeader().setSectionResizeMode(2, QHeaderView.ResizeMode.Stretch)
    table.setMinimumHeight(table.verticalHeader().defaultSectionSize() * (min(len(rows), 8) + 2))
    for position, box in enumerate(boxes):
        table.setCellWidget(position, 2, box)
    return table
