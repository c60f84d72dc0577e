"""The question: its words, how far the round is, the close-ups and the spectrum."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from quadrat.gui.actions import Actions
from quadrat.gui.map.map_panel import MapPanel
from quadrat.gui.panels.answering import Answering
from quadrat.gui.panels.close_up import CloseUpPair, Showing
from quadrat.gui.panels.date_strip import DateCloseUps
from quadrat.gui.panels.time_profile import pixel_plot
from quadrat.gui.state.project_state import ProjectState
from quadrat.gui.theme import colours
from quadrat.gui.widgets import TIGHT, TITLE, action_button, column, heading, label, row, yielding
from quadrat.legend import MapClass
from quadrat.workflow.loop.training import Training

_MOST_PIPS = 25
_PHOTOGRAPH_BANDS = 4


class Pips(QWidget):
    """One for each question of the round, or a bar where there are many."""

    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(4)
        self._place: tuple[int, int] | None = None

    def show_place(self, place: tuple[int, int] | None) -> None:
        if place != self._place:
            self._place = place
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        number, total = self._place or (0, 1)
        done, waiting = QColor(colours().accent), QColor(colours().line)
        width = self.width() / total
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), waiting)
            painter.fillRect(QRectF(0, 0, number * width, self.height()), done)
            for position in range(1, total if total <= _MOST_PIPS else 0):
                painter.fillRect(round(position * width) - 1, 0, 3, self.height(), QColor(colours().window))


class QuestionPanel(QWidget):
    def __init__(
        self, state: ProjectState, actions: Actions, map_panel: MapPanel, answering: Answering
    ) -> None:
        super().__init__()
        self._state, self._answering, self._imagery = state, answering, map_panel.imagery
        scene, layers = state.session.scene, map_panel.layers
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)
        self.title, self.hint, self._pips = yielding(heading(scale=TITLE)), yielding(label(wrap=True)), Pips()
        # Of fixed heights, so that the pictures keep still from one question to the next.
        self._back = action_button(actions["escape"])
        for each in (self.title, self._back):
            each.setFixedHeight(self.fontMetrics().height() + 3 * TIGHT)
        self.hint.setFixedHeight(2 * self.fontMetrics().lineSpacing() + TIGHT)
        self.hint.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.close_up = DateCloseUps(state) if len(scene.dates) > 1 else CloseUpPair(layers, scene)
        self.close_up.setMinimumHeight(110)
        self.sharper = CloseUpPair(layers, scene, "sharper")
        self.sharper.show_imagery(Showing.SHARPER_IMAGE)
        pictures = row(self.close_up, self.sharper, spacing=TIGHT)
        self.spectrum = pixel_plot(state.picture)
        self.spectrum.setMinimumHeight(80)
        self.spectrum.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        top = row(self.title, self._back)
        top.setStretch(0, 1)
        layout = column(top, self._pips, self.hint, pictures, self.spectrum, spacing=TIGHT)
        # A photograph is read by eye, and its spectrum says little.
        layout.setStretch(3, 12 if len(scene.used_bands) <= _PHOTOGRAPH_BANDS else 5)
        layout.setStretch(4, 3)
        self.setLayout(layout)
        self.close_up.setVisible(not scene.is_table)
        self.sharper.hide()
        if isinstance(self.close_up, CloseUpPair):
            self.close_up.zoomed.connect(self.sharper.set_spans)
            self.sharper.zoomed.connect(self.close_up.set_spans)
        self._imagery.reference_changed.connect(self._place_sharper_image)
        self._shown_means: tuple[Training | None, tuple[MapClass, ...]] = (None, ())
        answering.changed.connect(self._show_words)
        answering.spectrum_read.connect(self.spectrum.show_pixel)
        state.question.moved.connect(self._follow_focus)
        for signal in (state.step_changed, state.classes_changed, state.learner.trained):
            signal.connect(self._show_means)

    def _place_sharper_image(self) -> None:
        is_beside = self._imagery.reference is not None and self._imagery.is_reference_beside
        self.sharper.setVisible(is_beside)
        if isinstance(self.close_up, CloseUpPair):
            self.close_up.show_imagery(Showing.IMAGE if is_beside else Showing.BOTH)

    def _follow_focus(self) -> None:
        self.sharper.show_pixel(self._state.question.focus)
        if isinstance(self.close_up, CloseUpPair):
            self.close_up.show_pixel(self._state.question.focus)

    def _show_words(self) -> None:
        title, hint = self._answering.words
        self.title.setText(title)
        self.hint.setText(hint)
        self._pips.show_place(self._answering.place)
        self._back.setVisible(self._answering.is_aside)

    def _show_means(self) -> None:
        state, classes = self._state, self._state.session.classes
        training = None if state.step.is_blind else state.learner.training
        if training is not self._shown_means[0] or classes != self._shown_means[1]:
            self._shown_means = training, classes
            means = training.class_means if training else {}
            self.spectrum.show_means({entry: means[entry.code] for entry in classes if entry.code in means})
