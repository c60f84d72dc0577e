"""A batch's spot check: a few blind answers on some of its scenes."""

import random
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from typing import NamedTuple

import msgspec
import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage, QKeySequence, QPainter, QPaintEvent, QShortcut
from PySide6.QtWidgets import QWidget

from quadrat.gui.actions import CLASS_KEYS
from quadrat.gui.dialogs.dialog import Dialog, form
from quadrat.gui.jobs import JobQueue
from quadrat.gui.map import marks
from quadrat.gui.map.imagery import hatching
from quadrat.gui.map.spans import Spans
from quadrat.gui.map.viewport import Viewport
from quadrat.gui.state.question import has_been_read
from quadrat.gui.widgets import (
    STRETCH,
    TITLE,
    button,
    choice,
    column,
    heading,
    label,
    note,
    number,
    panel,
    row,
    scrolling,
    swatch,
)
from quadrat.io.class_map import ClassMap
from quadrat.io.grid import Grid
from quadrat.legend import MapClass
from quadrat.messages import tr
from quadrat.progress import Progress
from quadrat.render.composite import Composite, presets
from quadrat.tiles import Window
from quadrat.workflow.batch.jobs import SceneJob, open_scene_of
from quadrat.workflow.batch.spot_check import (
    DEFAULT_TARGET,
    MOST_ANSWERS,
    SpotAnswer,
    next_questions,
    record_answer,
)

_DOUBTFUL_SCENES, _ANSWERS = 3, 20
_ANSWERS_WIDTH = 220


class Question(NamedTuple):
    job: SceneJob
    blank: SpotAnswer
    pictures: list[tuple[str, QImage]]
    """The pixel's setting in each composite, with the pixel in its centre."""
    spans: Spans


class SpotCheckChoices(Dialog):
    def __init__(
        self,
        parent: QWidget,
        ranked: Sequence[SceneJob],
        chosen: SceneJob | None,
        then: Callable[..., object],
    ) -> None:
        """`then` gets the scenes, the answers for each, and the target. `chosen` is the selected row."""
        super().__init__(parent, tr("Spot check"))
        self._ranked, self._then = ranked, then
        counts = sorted({min(each, len(ranked)) for each in (1, _DOUBTFUL_SCENES, 5, 10)})
        options: list[tuple[str, object]] = [(tr("The most doubtful: {count}", count=n), n) for n in counts]
        self._chosen = chosen
        self.scenes = choice(
            tr("Scenes"), options + ([(chosen.name, 0)] if chosen else []), min(_DOUBTFUL_SCENES, len(ranked))
        )
        self.answers = number(tr("Answers for each"), _ANSWERS, 5, MOST_ANSWERS)
        self.target = number(tr("A map must be right in"), round(100 * DEFAULT_TARGET), 50, 99, suffix="%")
        about = tr(
            "You name the class of random pixels without seeing the map. Twenty answers catch a bad map, but "
            "cannot tell a good one from a fair one."
        )
        self.present(
            label(about, wrap=True), form(self.scenes, self.answers, self.target), confirm_text=tr("Start")
        )

    def confirm(self) -> None:
        jobs = self._ranked[: self.scenes.currentData()] or list(filter(None, [self._chosen]))
        self._then(jobs, self.answers.value(), self.target.value() / 100)


class _Picture(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Close-up"))
        self.setMinimumSize(200, 200)
        self._shown: tuple[QImage, float] | None = None

    def show_picture(self, picture: QImage, span: float) -> None:
        self._shown = picture, span
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), hatching())
            if self._shown:
                picture, span = self._shown
                extent, centre = Window(0, 0, picture.height(), picture.width()), picture.width() / 2
                scale = max(self.width(), self.height()) / span
                viewport = Viewport(
                    extent, Grid(extent.width, extent.height), self.size(), QPointF(centre, centre), scale
                )
                painter.drawImage(viewport.rectangle(extent), picture)
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                marks.paint_pixel_outline(painter, viewport, extent.size // 2)
                marks.paint_edge_ticks(painter, viewport)


class SpotCheckDialog(Dialog):
    """Every answer is on disk at once, so it can be closed at any time."""

    def __init__(
        self,
        parent: QWidget,
        classes: Sequence[MapClass],
        jobs: Sequence[SceneJob],
        count: int,
        target: float,
    ) -> None:
        super().__init__(parent, tr("Spot check"))
        self.questions: list[Question] = []
        self.position, self._target, self._shown_at = 0, target, 0.0
        self.title, self._pictures = heading(tr("Reading…"), TITLE), (_Picture(), _Picture())
        self.composite = choice(tr("Bands"), [])
        self.composite.setMinimumWidth(_ANSWERS_WIDTH)
        self.composite.activated.connect(self._show)
        keys = [*CLASS_KEYS, *[""] * len(classes)]
        offers: list[tuple[str, str, str | None, str]] = [
            (key, entry.name, entry.name, entry.colour) for key, entry in zip(keys, classes, strict=False)
        ]
        offers += [("N", tr("None of these"), "", ""), ("Space", tr("Can't tell"), None, "")]
        buttons = []
        for key, text, given, colour in offers:
            buttons.append(each := button(f"{text} ({key})" if key else text, partial(self.answer, given)))
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            if colour:
                each.setIcon(swatch(colour))
            QShortcut(QKeySequence(key), self, partial(self.answer, given), autoRepeat=False)
        self.back = button(tr("Back"), self._go_back)
        QShortcut(QKeySequence("Ctrl+Z"), self, self._go_back)
        side = scrolling(panel(column(*buttons, STRETCH)))
        side.setFixedWidth(_ANSWERS_WIDTH)
        self.queue = JobQueue(self)
        self.finished.connect(self.queue.close)
        self.queue.add("", partial(_questions, classes, jobs, count), self._begin)
        pictures = row(*self._pictures, side)
        hint = note(tr("The map is hidden. If you are unsure, choose Can't tell: it widens the interval."))
        top = row(self.title, STRETCH, self.composite, self.back)
        self.present(top, pictures, hint, confirm_text=None, width=1080, height=580)

    def answer(self, given: str | None) -> None:
        if self.position < len(self.questions) and has_been_read(self._shown_at):
            job, blank, *_ = self.questions[self.position]
            record_answer(job.folder, job.name, msgspec.structs.replace(blank, given=given), self._target)
            self.position += 1
            self._show()

    def _go_back(self) -> None:
        if self.position:
            self.position -= 1
            self._show()

    def _begin(self, questions: list[Question]) -> None:
        self.questions = questions
        self.composite.addItems([title for title, _ in questions[0].pictures] if questions else [])
        self._show()

    def _show(self) -> None:
        if self.position == len(self.questions):
            self.accept()
            return
        _, _, pictures, spans = self.questions[self.position]
        for widget, span in zip(self._pictures, spans, strict=True):
            widget.show_picture(pictures[min(self.composite.currentIndex(), len(pictures) - 1)][1], span)
        number, count = self.position + 1, len(self.questions)
        self.title.setText(tr("What is the marked pixel? {number} of {count}", number=number, count=count))
        self.back.setEnabled(self.position > 0)
        self._shown_at = time.monotonic()


def _questions(
    classes: Sequence[MapClass], jobs: Sequence[SceneJob], count: int, progress: Progress
) -> list[Question]:
    """The scenes take turns, so that a check that is left early has asked about each."""
    turns = []
    for done, job in enumerate(jobs):
        blanks, grid = (
            next_questions(job.folder, job.name, classes, count),
            ClassMap(job.map_path, known=classes).grid,
        )
        with closing(open_scene_of(job)) as scene:
            spans = Spans.suiting(scene)
            composites = [
                (str(title), Composite.fit(scene, scene.typical.values, bands))
                for title, bands in presets(scene)
            ]
            for turn, blank in enumerate(blanks):
                progress(done / len(jobs))
                place = np.add(divmod(blank.pixel, grid.width), 0.5)
                # At a chosen pixel size, a tile's map lies on the mosaic's coarser grid and not on its own.
                row, column = place if grid == scene.grid else scene.grid.to_pixel(*grid.to_map(*place))
                window = Window(int(row), int(column), 1, 1).grown(int(spans.setting / 2) + 1)
                pictures = [(title, _picture(each, window)) for title, each in composites]
                turns.append((turn, random.random(), Question(job, blank, pictures, spans)))
    return [question for *_, question in sorted(turns, key=lambda each: each[:2])]


def _picture(composite: Composite, window: Window) -> QImage:
    rgba, inside = np.zeros((*window[2:], 4), np.uint8), window.clipped(composite.scene.grid.window)
    rgba[inside.relative_to(window).slices] = composite.rgba(inside)
    return QImage(rgba.data, window.width, window.height, QImage.Format.Format_RGBA8888).copy()
