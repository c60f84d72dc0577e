"""Going through the validation answers with the map in view, once they are all in."""

import numpy as np

from quadrat.gui.state.project_state import ProjectState
from quadrat.labels import Role
from quadrat.legend import NO_CLASS, unclassified_ground, with_left_out_joined
from quadrat.messages import tr
from quadrat.workflow.session import validating


class Review:
    """Any sample pixel that is picked is under review. The marked ones are those to step through."""

    def __init__(self, state: ProjectState) -> None:
        self._state, self._session = state, state.session

    @property
    def pixel(self) -> int | None:
        step, picked = self._state.step, self._state.question.picked
        sample = self._session.sample if step.is_validating and not step.is_blind else None
        return picked if sample and picked in sample.pixels else None

    @property
    def pixels(self) -> list[int]:
        marked: list[int] = self._state.question.highlights.tolist()
        return marked if self.pixel is None or self.pixel in marked else [self.pixel]

    @property
    def answer(self) -> int:
        return int(self._session.labels(Role.VALIDATION).codes_at([self.pixel or 0])[0])

    @property
    def words(self) -> tuple[str, str]:
        assert self.pixel is not None
        title = tr(
            "Review {number} of {total}", number=self.pixels.index(self.pixel) + 1, total=len(self.pixels)
        )
        given = entry.name if (entry := self._session.class_of(self.answer)) else tr("can't tell")
        if self.pixel in validating.unsure_pixels(self._session):
            given = tr("{name} (unsure)", name=given)
        lines = tr("Your answer: {name}", name=given), tr("The map: {name}", name=self._mapped_name)
        return title, "\n".join(lines)

    def show_cell(self, mapped: int, true: int) -> int | None:
        """Marks the pixels in a cell of the matrix, and returns the first."""
        accuracy = self._state.learner.validated
        if not (accuracy and accuracy.compared):
            return None
        pixels = np.sort(accuracy.compared.pixels_in_cell(mapped, true))
        self._state.question.highlight(pixels)
        return int(pixels[0]) if len(pixels) else None

    def neighbour(self, offset: int) -> int:
        assert self.pixel is not None
        return self.pixels[(self.pixels.index(self.pixel) + offset) % len(self.pixels)]

    def correct(self, code: int) -> None:
        assert self.pixel is not None
        if code != self.answer:
            validating.correct_answer(self._session, self.pixel, code)
            self._state.edited()
            self._state.said.emit(tr("Corrected. The report says how many answers were."))

    @property
    def _mapped_name(self) -> str:
        accuracy = self._state.learner.validated
        if not (accuracy and accuracy.compared):
            return "…"
        code = next(iter(accuracy.compared.mapped[accuracy.compared.pixels == self.pixel]), NO_CLASS)
        entries = with_left_out_joined(self._session.classes)[0]
        return next((entry for entry in entries if entry.code == code), unclassified_ground()).name
