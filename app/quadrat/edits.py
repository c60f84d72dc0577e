"""The analyst's corrections of a map. They come last, and teach the model nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

import numpy as np

from quadrat.arrays import Array, ClassCodes, Mask, PixelIndices
from quadrat.labels import ERASED
from quadrat.messages import Message
from quadrat.tiles import Window

EDITED_CONFIDENCE = 100


@dataclass(frozen=True, eq=False)
class PixelRuns:
    """A set of pixels of any size, as runs along the rows."""

    ends: Array
    """Flat indices, ascending: the first pixel of each run, then the one after its last."""
    width: int
    """Of the image."""

    @staticmethod
    def of(mask: Mask, window: Window, width: int) -> "PixelRuns":
        """From a (rows, columns) mask that covers `window`, in an image that is `width` pixels wide."""
        rows, columns = np.nonzero(np.diff(mask, axis=1, prepend=False, append=False))
        return PixelRuns((rows.astype(np.int64) + window.row) * width + columns + window.column, width)

    @staticmethod
    def at(pixels: PixelIndices, width: int) -> "PixelRuns":
        """`pixels` are distinct and ascending."""
        starts = (np.diff(pixels, prepend=-2) != 1) | (pixels % width == 0)
        return PixelRuns(np.column_stack([pixels[starts], pixels[np.roll(starts, -1)] + 1]).ravel(), width)

    @property
    def pixels(self) -> PixelIndices:
        """The flat index of every pixel in the runs, in rising order."""
        lengths = self.ends[1::2] - self.ends[::2]
        return np.asarray(np.arange(self.size) + np.repeat(self.ends[1::2] - lengths.cumsum(), lengths))

    @cached_property
    def size(self) -> int:
        return int((self.ends[1::2] - self.ends[::2]).sum())

    @cached_property
    def window(self) -> Window:
        """The smallest that holds them. There must be some."""
        rows, firsts = np.divmod(self.ends[::2], self.width)
        left, right = int(firsts.min()), int((self.ends[1::2] - rows * self.width).max())
        return Window(int(rows[0]), left, int(rows[-1] - rows[0]) + 1, right - left)

    def within(self, frame: Window) -> "PixelRuns":
        """The part in one image of a collection, on that image's own grid."""
        rows, starts = np.divmod(self.ends[::2], self.width)
        columns = np.column_stack([starts, self.ends[1::2] - rows * self.width]).clip(max=frame.width)
        rows = rows - frame.row
        kept = (rows >= 0) & (rows < frame.height) & (starts < frame.width)
        return PixelRuns((rows[:, None] * frame.width + columns)[kept].ravel(), frame.width)

    def holds(self, pixels: PixelIndices) -> Mask:
        """Whether each of these pixels lies in a run."""
        return np.asarray(np.searchsorted(self.ends, pixels, "right") % 2 == 1)


class EditTool(StrEnum):
    POLYGON = "polygon"
    BRUSH = "brush"
    PATCH = "patch"
    OBJECT = "object"

    @property
    def description(self) -> Message:
        return {
            EditTool.POLYGON: Message("Polygon"),
            EditTool.BRUSH: Message("Brush"),
            EditTool.PATCH: Message("Patch"),
            EditTool.OBJECT: Message("Object"),
        }[self]


@dataclass(frozen=True)
class MapEdit:
    number: int
    """It identifies the edit, and rises with time."""
    tool: EditTool
    ground: PixelRuns
    to: int
    only: int | None = None
    """The one class that changes, 0 for unclassified ground; None for everything that has data."""

    def recoded(self, old: int, new: int) -> "MapEdit | None":
        """After a merge of classes, or a deletion."""
        to, only = (new if code == old else code for code in (self.to, self.only))
        return None if to is None or ERASED in (to, only) or to == only else replace(self, to=to, only=only)


def edited(
    edits: Sequence[MapEdit], pixels: PixelIndices, codes: ClassCodes, confidence: Array
) -> tuple[Array, Array]:
    """The codes and the confidence of these pixels afterwards. A confidence of 0 marks no data."""
    codes, confidence = codes.copy(), confidence.copy()
    for edit in edits:
        changed = edit.ground.holds(pixels) & (
            confidence > 0 if edit.only is None else (codes == edit.only) & (confidence > 0)
        )
        codes[changed], confidence[changed] = edit.to, EDITED_CONFIDENCE
    return codes, confidence


def edited_window(
    edits: Sequence[MapEdit], window: Window, codes: ClassCodes, confidence: Array, step: int = 1
) -> tuple[Array, Array]:
    """As `edited`, for every `step`-th row and column of a window."""
    if not (near := [edit for edit in edits if edit.ground.window.clipped(window).size]):
        return codes, confidence
    codes, confidence = codes.copy(), confidence.copy()
    rows, columns = (np.arange(side.start, side.stop, step, dtype=np.int64) for side in window.slices)
    for edit in near:
        down, across = (
            slice(*np.searchsorted(places, (side.start, side.stop)))
            for places, side in zip((rows, columns), edit.ground.window.slices, strict=True)
        )
        pixels = rows[down, None] * edit.ground.width + columns[across]
        codes[down, across], confidence[down, across] = edited(
            [edit], pixels, codes[down, across], confidence[down, across]
        )
    return codes, confidence


def edits_within(edits: Sequence[MapEdit], frame: Window) -> list[MapEdit]:
    """Those of one image of a collection, on that image's own grid."""
    return [replace(edit, ground=ground) for edit in edits if (ground := edit.ground.within(frame)).size]


def covered_pixels(edits: Sequence[MapEdit]) -> int:
    """Each counts once, however many edits lie on it."""
    ends = np.concatenate([edit.ground.ends for edit in edits])
    order = np.argsort(ends, kind="stable")
    depths = np.cumsum(1 - 2 * (order % 2))
    return int(np.diff(ends[order]) @ (depths[:-1] > 0))
