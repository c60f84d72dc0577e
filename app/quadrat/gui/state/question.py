"""The open questions, and the pixel that an answer would label."""

import time

import numpy as np
from PySide6.QtCore import QObject, Signal

from quadrat.arrays import Array, PixelIndices

READING_SECONDS = 0.4
"""A key that is pressed sooner than this after something appears was not meant for it."""


def has_been_read(shown_at: float) -> bool:
    """Whether something that appeared at this `time.monotonic()` can have been taken in."""
    return time.monotonic() - shown_at >= READING_SECONDS


class QuestionModel(QObject):
    moved = Signal()
    highlighted = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.waiting: list[int] = []
        self.picked: int | None = None
        """Any pixel, in place of the open question."""
        self.region: Array = np.empty(0, np.int64)
        """All the pixels of the picked one's region, if an answer is to go to the whole of it."""
        self.sheet: dict[int, int] = {}
        """While the Gallery shows the round: its pixels in order, each with the guess on its card, or 0."""
        self.selected: list[int] = []
        """The pixels of the sheet that an answer would go to, in place of the open question."""
        self.seen_since: dict[int, float] = {}
        """When each card of the sheet first came on screen with its imagery."""
        self.highlights: Array = np.empty(0, np.int64)
        self.is_unsure = False
        """The next validation answer is a best guess."""
        self._announced: int | None = None

    @property
    def focus(self) -> int | None:
        if self.picked is not None:
            return self.picked
        return self.selected[-1] if self.selected else next(iter(self.waiting), None)

    def was_seen(self, pixel: int) -> bool:
        return pixel in self.seen_since and has_been_read(self.seen_since[pixel])

    def set_waiting(self, pixels: list[int]) -> None:
        """If the sheet shows the first one's round, that round is asked in the order of its cards."""
        order = self.sheet if pixels and pixels[0] in self.sheet else {}
        places = {pixel: place for place, pixel in enumerate(order)}
        self.waiting = sorted(pixels, key=lambda pixel: places.get(pixel, len(places)))

    def announce(self) -> None:
        before, self._announced = self._announced, self.focus
        if self._announced != before:
            self.is_unsure = False
            self.moved.emit()

    def highlight(self, pixels: PixelIndices) -> None:
        self.highlights = pixels
        self.highlighted.emit()
