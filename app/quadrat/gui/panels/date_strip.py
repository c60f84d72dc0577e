"""A close-up of the pixel in question on each date: beside the question, or as a strip under the scene."""

import math
from datetime import date

from PySide6.QtCore import QEvent, QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QHelpEvent, QImage, QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QToolTip, QWidget

from quadrat.gui.display_bar import date_title
from quadrat.gui.jobs import JobQueue
from quadrat.gui.map.imagery import as_image, hatching
from quadrat.gui.map.parcel_marks import framing, paint_subject
from quadrat.gui.map.spans import Spans
from quadrat.gui.map.viewport import Viewport
from quadrat.gui.state.picture import with_surroundings
from quadrat.gui.state.project_state import ProjectState
from quadrat.gui.state.step import WorkStep
from quadrat.gui.theme import colours
from quadrat.gui.widgets import SMALL, TIGHT, sized, tooltip
from quadrat.messages import tr
from quadrat.progress import Progress
from quadrat.tiles import Window

_STRIP_SIDE = 84
_SMALLEST = 32
_WIDEST_SHAPE = 1.6
_MOST_SPAN = 160


class DateCloseUps(QWidget):
    """In the rows that make them largest. A click shows that date on the map, and the wheel zooms."""

    def __init__(self, state: ProjectState) -> None:
        super().__init__()
        self._state, self._picture, self._reading = state, state.picture, JobQueue(state)
        self._span = Spans.suiting(state.session.scene).between
        self.setAccessibleName(tr("A close-up for each date"))
        self.setFont(sized(self.font(), SMALL))
        self.images: dict[date, QImage] = {}
        self._window, self._pixel = Window(0, 0, 0, 0), 0
        state.question.moved.connect(self._read)
        state.picture.restyled.connect(self._read)
        state.picture.date_changed.connect(self.update)

    @property
    def cells(self) -> dict[date, QRect]:
        """Each picture's place. Of more dates than fit, those around the one on show."""
        dates, shown = self._picture.dates, self._picture.date
        room, caption = self.contentsRect().adjusted(0, 0, TIGHT, 0), self.fontMetrics().height() + 2
        most = room.width() // (_SMALLEST + TIGHT) * (room.height() // (_SMALLEST + caption))
        count = min(len(dates), max(most, 2))
        first = min(max((dates.index(shown) if shown else 0) - count // 2, 0), len(dates) - count)

        def sides(across: int) -> tuple[int, int]:
            return room.width() // across - TIGHT, room.height() // -(-count // across) - caption

        across = max(range(1, count + 1), key=lambda across: sorted(sides(across)))
        width, height = sides(across)
        width, height = (
            min(width, int(height * _WIDEST_SHAPE)),
            max(min(height, int(width * _WIDEST_SHAPE)), 1),
        )
        left = (room.width() - across * (width + TIGHT)) // 2
        return {
            day: QRect(
                left + at % across * (width + TIGHT),
                room.top() + at // across * (height + caption),
                width,
                height,
            )
            for at, day in enumerate(dates[first : first + count])
        }

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            self._read()
        if isinstance(event, QHelpEvent) and (day := self._date_at(event.pos())):
            QToolTip.showText(event.globalPos(), tooltip(date_title(self._picture.scene, day)), self)
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if day := self._date_at(event.position().toPoint()):
            self._picture.choose_date(day)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._span = min(max(self._span / 1.25 ** (event.angleDelta().y() / 120), 5), _MOST_SPAN)
        self._read()

    def paintEvent(self, event: QPaintEvent) -> None:
        cells, year = self.cells, None
        with QPainter(self) as painter:
            for day, cell in cells.items():
                is_shown = day == self._picture.date
                self._paint_close_up(painter, day, cell)
                if is_shown:
                    painter.setPen(QPen(QColor(colours().accent), 3, j=Qt.PenJoinStyle.MiterJoin))
                    painter.drawRect(QRectF(cell).adjusted(1.5, 1.5, -1.5, -1.5))
                painter.setPen(QColor(colours().accent if is_shown else colours().muted))
                painter.setFont(sized(self.font(), 1, bold=is_shown))
                under = QRect(
                    cell.left() - 2, cell.bottom() + 2, cell.width() + 4, self.fontMetrics().height()
                )
                fitting = (
                    text
                    for text in self._captions(day, day.year != year)
                    if painter.fontMetrics().horizontalAdvance(text) <= under.width()
                )
                painter.drawText(under, Qt.AlignmentFlag.AlignCenter, next(fitting, f"{day.month}-{day.day}"))
                year = day.year

    def _captions(self, day: date, starts_year: bool) -> list[str]:
        """The fullest first."""
        dates = self._picture.dates
        if len(dates) == 2:
            return [
                tr("Before, {date}", date=day) if day == dates[0] else tr("After, {date}", date=day),
                str(day),
            ]
        # Dates that are years apart are told by their years.
        is_yearly = starts_year and len({each.year for each in dates}) > 2
        return [str(day), f"{day:%Y}" if is_yearly else f"{day:%m-%d}"]

    def _paint_close_up(self, painter: QPainter, day: date, cell: QRect) -> None:
        painter.fillRect(cell, QColor(colours().canvas))
        if day not in self.images:
            return
        scene = self._picture.scene
        middle, span = self._framing(self._pixel)
        viewport = Viewport.around(middle, scene.grid, cell.size(), min(cell.width(), cell.height()) / span)
        painter.save()
        painter.setClipRect(cell)
        painter.translate(cell.topLeft())
        # Beyond the image's edge too, where a plain dark ground would pass for shadow.
        painter.fillRect(QRect(QPoint(), cell.size()), hatching())
        painter.drawImage(viewport.rectangle(self._window), self.images[day])
        if self._state.question.focus is not None:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            paint_subject(painter, viewport, scene, self._pixel)
        painter.restore()

    def _framing(self, pixel: int) -> tuple[int, float]:
        """Every date is read at full size, so of a very large parcel only the middle is shown."""
        middle, span = framing(self._picture.scene, pixel, self._span)
        return (middle, span) if span <= 2 * _MOST_SPAN else (pixel, 2 * _MOST_SPAN)

    def _date_at(self, point: QPoint) -> date | None:
        with_caption = 0, 0, TIGHT, self.fontMetrics().height()
        return next(
            (day for day, cell in self.cells.items() if cell.adjusted(*with_caption).contains(point)), None
        )

    def _read(self) -> None:
        if not self.isVisible():
            return
        scene, pixel = self._picture.scene, self._state.question.focus
        if pixel is None:
            pixel = self._pixel or int(next(iter(scene.typical.pixels), 0))
        middle, span = self._framing(pixel)
        reach = math.ceil(span * _WIDEST_SHAPE / 2)
        window = Window(*divmod(middle, scene.grid.width), 1, 1).grown(reach).clipped(scene.grid.window)
        pictures = {day: self._picture.on(day) for day in self._picture.dates}
        if pixel != self._pixel:
            # The last pixel's pictures must not pass for this one's.
            self.images = {}
        self.update()

        def read(progress: Progress) -> dict[date, QImage]:
            images = {}
            for day, picture in pictures.items():
                progress(0)
                images[day] = as_image(with_surroundings(picture, window))
            return images

        def show(images: dict[date, QImage]) -> None:
            self.images, self._window, self._pixel = images, window, pixel
            self.update()

        self._reading.replace("", read, show)


class DateStrip(DateCloseUps):
    """For the Scene step, where the map can spare the room."""

    def __init__(self, state: ProjectState) -> None:
        super().__init__(state)
        self.setContentsMargins(0, TIGHT, 0, 0)
        self.setFixedHeight(_STRIP_SIDE + self.fontMetrics().height())
        state.step_changed.connect(self._follow_step)

    def _follow_step(self) -> None:
        self.setVisible(self._state.step.current is WorkStep.SCENE)
