"""The three figures that all get called accuracy, and the kinds of reference that they may rest on."""

from enum import Enum, StrEnum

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


class ReferenceSource(StrEnum):
    """How the reference classes were found. An accuracy is no better than they are."""

    SAME_IMAGE = "same-image"
    OTHER_IMAGERY = "other-imagery"
    FIELD = "field"
    RECORDS = "records"
    UNSTATED = "unstated"

    @property
    def choice(self) -> Message:
        """As an entry of a list to choose from."""
        return _SOURCES[self][0]

    @property
    def statement(self) -> Message:
        """As a report says it."""
        return _SOURCES[self][1]


_SOURCES = {
    ReferenceSource.SAME_IMAGE: (
        Message("By eye, on the image that was mapped"),
        Message(
            "The reference classes were judged by eye on the image that made the map. Where that image "
            "misleads, the interpreter and the map err together, so the map is likely to be less accurate "
            "on the ground, and the intervals do not allow for that."
        ),
    ),
    ReferenceSource.OTHER_IMAGERY: (
        Message("By eye, on finer or other imagery"),
        Message("The reference classes were judged by eye on finer or other imagery than made the map."),
    ),
    ReferenceSource.FIELD: (
        Message("On the ground"),
        Message("The reference classes were observed on the ground."),
    ),
    ReferenceSource.RECORDS: (
        Message("From records or another map"),
        Message("The reference classes come from records or another map, whose own errors count here too."),
    ),
    ReferenceSource.UNSTATED: (
        Message("Not stated"),
        Message(
            "How the reference classes were found has not been stated. If they were judged on the image "
            "that made the map, these figures are likely to be too high."
        ),
    ),
}
