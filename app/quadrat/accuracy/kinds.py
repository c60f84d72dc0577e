"""The three figures that all get called accuracy, and must never be taken for one another."""

from enum import Enum

from quadrat.messages import Message


class AccuracyKind(Enum):
    """From the one that says most about the map to the one that says least."""

    DESIGN_BASED = "design-based"
    REFERENCE = "reference"
    CROSS_VALIDATION = "cross-validation"

    @property
    def title(self) -> Message:
        return _WORDS[self][0]

    @property
    def explanation(self) -> Message:
        return _WORDS[self][1]


_WORDS = {
    AccuracyKind.DESIGN_BASED: (
        Message("Estimate from a probability sample"),
        Message(
            "Pixels were drawn at random within strata and weighted by the area that they stand for. "
            "This is the only kind of accuracy that describes the whole map."
        ),
    ),
    AccuracyKind.REFERENCE: (
        Message("Agreement with a reference set"),
        Message(
            "The map is compared with separate reference labels. The figures describe those places, "
            "which need not be typical of the whole map."
        ),
    ),
    AccuracyKind.CROSS_VALIDATION: (
        Message("Cross-validation on the training labels"),
        Message(
            "Each group of labels is predicted by a model trained without it. This is a hint of progress, "
            "not the map's accuracy: the pixels that a learner asks about are the hardest in the scene."
        ),
    ),
}
