"""Tips that lead a first-time user through the first round. They follow the work, and take no keys."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from quadrat.gui.actions import Actions
from quadrat.gui.map.view import MapView
from quadrat.gui.panels.answering import Answering
from quadrat.gui.preferences import remember, remembered
from quadrat.gui.state.project_state import ProjectState
from quadrat.gui.state.step import WorkStep
from quadrat.gui.widgets import GAP, MARGIN, SMALL, STRETCH, button, column, heading, label, row, styled
from quadrat.messages import tr

_TIPS = 3
_CLEARANCE = 40


class Guide(QFrame):
    def __init__(self, state: ProjectState, actions: Actions, view: MapView, answering: Answering) -> None:
        super().__init__()
        self._state, self._view, self._answering = state, view, answering
        styled(self, "guide")
        self.setFixedWidth(17 * self.fontMetrics().height())
        self.title, self.text, self._count = heading(), label(wrap=True), label(muted=True, scale=SMALL)
        self._dismiss = button("", self._end)
        self.setLayout(
            column(
                self.title, self.text, row(self._count, STRETCH, self._dismiss), margin=MARGIN, spacing=GAP
            )
        )
        view.float_over(self, Qt.Corner.TopRightCorner)
        self._is_wanted = not remembered("guided")
        self._asked_at_last_tip: int | None = None
        actions.bind(lambda: state.step.current is WorkStep.LABEL, guide=self._begin)
        state.changed.connect(self._refresh)
        state.learner.map_changed.connect(self._refresh)
        view.moved.connect(self._keep_clear)
        state.question.moved.connect(self._keep_clear)
        self.hide()

    def _keep_clear(self) -> None:
        """Of the mark that it speaks of."""
        view, pixel = self._view, self._state.question.focus
        if self.isVisible() and pixel is not None:
            mark = view.viewport.to_screen(view.viewport.centre_of(pixel))
            is_in_the_way = mark.y() < self.height() + _CLEARANCE and mark.x() > self.x() - _CLEARANCE
            view.float_over(self, Qt.Corner.BottomRightCorner if is_in_the_way else Qt.Corner.TopRightCorner)

    def _begin(self) -> None:
        self._is_wanted, self._asked_at_last_tip = True, None
        self._refresh()

    def _end(self) -> None:
        self._is_wanted = False
        remember("guided", "yes")
        self.hide()

    def _refresh(self) -> None:
        state = self._state
        if not (self._is_wanted and state.step.current is WorkStep.LABEL and state.question.waiting):
            self.hide()
            return
        number, title, text = self._tip()
        if number == _TIPS:
            if self._asked_at_last_tip is None:
                self._asked_at_last_tip = state.rounds.asked
            elif state.rounds.asked >= self._asked_at_last_tip + state.session.settings.loop.batch:
                self._end()
                return
        self.title.setText(title)
        self.text.setText(text)
        self._count.setText(tr("Tip {number} of {total}", number=number, total=_TIPS))
        self._dismiss.setText(tr("Got it") if number == _TIPS else tr("Skip the tips"))
        self.show()
        self.setFixedHeight(self.heightForWidth(self.width()))
        self.raise_()
        self._keep_clear()

    def _tip(self) -> tuple[int, str, str]:
        state = self._state
        if not state.rounds.asked:
            if self._answering.has_truth:
                how = tr("Press F2 to reveal the true answer, then click that class or press its key.")
            elif state.session.classes:
                how = tr("Click its class in the list, or press the key on its colour.")
            else:
                how = tr("Press N and type what it is, such as Water or Forest.")
            where = tr(
                "Quadrat asks about the few pixels that teach it most. The yellow mark is the first, "
                "and its close-ups are on the right."
            )
            if state.session.scene.parcels:
                where = tr(
                    "The parcel in question is outlined in yellow, and its close-ups are on the right."
                )
                return 1, tr("Name the outlined parcel"), f"{where}\n\n{how}"
            return 1, tr("Name the marked pixel"), f"{where}\n\n{how}"
        if state.rounds.place_of(state.question.waiting[0])[0] == 0:
            text = tr(
                "Each class has a key, and N makes a new class. If you are not sure, press Space: a guess "
                "does more harm than no answer. Ctrl+Z takes an answer back."
            )
            return 2, tr("Answer the rest of the round"), text
        text = tr(
            "It improves with every answer. Hold Z to look under it, and click any wrong pixel to correct "
            "it. The strip below says when you can stop."
        )
        return 3, tr("This is your first map"), text
