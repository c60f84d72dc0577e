"""From clicks and boxes to the outline of an object, by Segment Anything. Positions are (x, y) in pixels."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np
import shapely
from cachetools import LRUCache

from quadrat.arrays import Array, Mask
from quadrat.edits import PixelRuns
from quadrat.features.networks.sam import CHECKPOINT, Cue, Encoding, Prompt, Sam
from quadrat.features.networks.sam_encoder import SIDE
from quadrat.features.resampling import interpolation, valid_means
from quadrat.io.exports.outlines import traced
from quadrat.io.weights import WEIGHTS
from quadrat.progress import Progress, no_progress
from quadrat.tiles import Window
from quadrat.workflow.objects.frames import Position, frame_at

KEPT_FRAMES = 20
_SMALLEST_HOLE = 0.02
"""Of an object's area. Smaller holes are chimneys and skylights, and are filled."""
_SAME_READING = 0.9
"""Two masks that overlap by more than this IoU are not offered as different readings."""
_INSISTING_REACH = 0.3
"""Of an object's width."""
_BUILDING = threading.Lock()

Imagery = Callable[[Window, int], Array]
"""The (rows, columns, 4) uint8 picture of every n-th pixel of a window, transparent where it has no data."""


@dataclass(frozen=True, eq=False)
class ClickedObject:
    frame: Window
    prompts: tuple[Prompt, ...]
    """In the image's pixels."""
    mask: Mask
    """It covers the frame. In a frame of over 1,024 pixels a side, each of its cells is several pixels."""
    others: tuple[Array, ...] = ()
    """The logits of the other readings of a single click, the likeliest first."""

    @cached_property
    def outline(self) -> shapely.Geometry:
        """Along the edges of the pixels. It is empty if no object was found."""
        if not self.mask.any():
            return shapely.MultiPolygon()
        size, frame = len(self.mask), self.frame
        cells = traced(PixelRuns.of(self.mask, Window(0, 0, size, size), size))
        return shapely.transform(cells, lambda xy: xy * (frame.width // size) + (frame.column, frame.row))


class ObjectFinder:
    """It finds objects in one picture of an image. Any thread may use it."""

    def __init__(self, imagery: Imagery, extent: Window) -> None:
        self._imagery, self._extent = imagery, extent
        self._encodings: LRUCache[Window, Encoding] = LRUCache(KEPT_FRAMES)
        self._keeping, self._encoding = threading.Lock(), threading.Lock()

    def is_encoded(self, frame: Window) -> bool:
        return self._kept(frame) is not None

    def encoding(self, frame: Window) -> Encoding:
        """It takes a second or two the first time. A frame that is kept never waits for another."""
        if (kept := self._kept(frame)) is None:
            with self._encoding:
                if (kept := self._kept(frame)) is None:
                    kept = _network().encode(self._picture(frame))
                    with self._keeping:
                        self._encodings[frame] = kept
        return kept

    def at(self, position: Position, side: int, progress: Progress = no_progress) -> ClickedObject:
        """The object under a click, seen in a frame of this side, or in a wider one if that frame cuts it."""
        prompts = (Prompt(*position, Cue.INSIDE),)
        for wider in (side, 2 * side):
            progress(0)
            frame = frame_at(position, wider, self._extent)
            best, *others = _readings(*self._masks(frame, prompts))
            found = ClickedObject(frame, prompts, _mask(best, frame, prompts), tuple(others))
            if not self._is_cut(found):
                break
        if not found.mask.any():
            return found
        # Once the network is told how far the object reaches, it draws a closer outline.
        logits, scores = self._masks(frame, (*_corners(*found.outline.bounds), *prompts))
        return replace(found, mask=_mask(logits[scores.argmax()], frame, prompts))

    def within(self, corner: Position, opposite: Position, side: int) -> ClickedObject:
        """The object that fills a box."""
        top, _, height, width = self._extent
        corners = np.sort([corner, opposite], axis=0).clip((0, top), (width, top + height))
        bounds = corners.ravel().tolist()
        prompts, frame = _corners(*bounds), self._frame_around(shapely.box(*bounds), side)
        logits, scores = self._masks(frame, prompts)
        return ClickedObject(frame, prompts, _mask(logits[scores.argmax()], frame, prompts))

    def next_reading(self, found: ClickedObject) -> ClickedObject | None:
        """Another object that its click may have meant, such as a part or the whole, if there is one."""
        for position, logits in enumerate(found.others):
            mask = _mask(logits, found.frame, found.prompts)
            if mask.any() and (mask & found.mask).sum() < _SAME_READING * (mask | found.mask).sum():
                shown = np.where(found.mask, np.float32(1), np.float32(-1))
                return replace(found, mask=mask, others=(*found.others[position + 1 :], shown))
        return None

    def corrected(self, found: ClickedObject, position: Position, adds: bool) -> ClickedObject:
        """After one more click. A click that adds never takes anything away, and one that cuts never adds."""
        click = Prompt(*position, Cue.INSIDE if adds else Cue.OUTSIDE)
        prompts = (*found.prompts, click)
        frame = found.frame
        if not _box_of(frame).contains(point := shapely.Point(position)):
            frame = self._frame_around(found.outline.union(point), frame.width)
        before = found.mask if frame == found.frame else _covered(found.outline, frame)
        logits, scores = self._masks(frame, prompts)
        reach = _INSISTING_REACH * np.sqrt(before.mean())
        mask = _mask(_heeding(logits[scores.argmax()], click, frame, reach), frame, prompts)
        return ClickedObject(frame, prompts, before | mask if adds else before & mask)

    def _kept(self, frame: Window) -> Encoding | None:
        with self._keeping:
            return self._encodings.get(frame)

    def _masks(self, frame: Window, prompts: Sequence[Prompt]) -> tuple[Array, Array]:
        placed = [
            Prompt((x - frame.column) / frame.width, (y - frame.row) / frame.height, cue)
            for x, y, cue in prompts
        ]
        return _network().masks(self.encoding(frame), placed)

    def _picture(self, frame: Window) -> Array:
        """Ground with no data, or beyond the image, takes the mean colour, which draws the weakest edge."""
        step = max(frame.width // (2 * SIDE), 1)
        seen = self._imagery(frame.clipped(self._extent), step)
        rgba = np.zeros((frame.height // step, frame.width // step, 4), np.uint8)
        rgba[: len(seen), : seen.shape[1]] = seen
        colours, filled = valid_means(
            rgba[..., :3] / np.float32(255), rgba[..., 3] > 0, max(len(rgba) // SIDE, 1)
        )
        if filled.any() and not filled.all():
            colours[~filled] = colours[filled].mean(axis=0)
        return colours

    def _frame_around(self, shape: shapely.Geometry, side: int) -> Window:
        """The smallest frame of at least this side that holds the shape."""
        middle = shape.envelope.centroid
        while not _box_of(frame := frame_at((middle.x, middle.y), side, self._extent)).covers(shape):
            if side >= max(self._extent[2:]):
                break
            side *= 2
        return frame

    def _is_cut(self, found: ClickedObject) -> bool:
        """Whether it touches a side of its frame beyond which the image goes on."""
        mask, frame, extent = found.mask, found.frame, self._extent
        return bool(
            (frame.row > extent.row and mask[0].any())
            or (frame.column > 0 and mask[:, 0].any())
            or (frame.row + frame.height < extent.row + extent.height and mask[-1].any())
            or (frame.column + frame.width < extent.width and mask[:, -1].any())
        )


def has_network() -> bool:
    return WEIGHTS.has(CHECKPOINT)


def _network() -> Sam:
    with _BUILDING:
        return _built()


@cache
def _built() -> Sam:
    return Sam(WEIGHTS.load(CHECKPOINT))


def _corners(left: float, top: float, right: float, bottom: float) -> tuple[Prompt, Prompt]:
    return Prompt(left, top, Cue.TOP_LEFT), Prompt(right, bottom, Cue.BOTTOM_RIGHT)


def _readings(logits: Array, scores: Array) -> Array:
    """The logits of the three masks that answer a single click, the likeliest first.

    The network is surest of parts, such as one face of a roof, and the analyst wants wholes. So its score is
    weighted by the mask's width, and by how little the mask depends on the threshold (the "stability" of
    Kirillov and others 2023).
    """
    strict, area, loose = ((logits[1:] > threshold).sum(axis=(1, 2)) for threshold in (1, 0, -1))
    return np.asarray(logits[1:][np.argsort(-scores[1:] * np.sqrt(area) * strict / np.maximum(loose, 1))])


def _heeding(logits: Array, click: Prompt, frame: Window, reach: float) -> Array:
    """The logits, bent around a click until they agree with it, since the network ignores some corrections.

    `reach` is a share of the frame's side.
    """
    row, column = _cell_of(click, frame, size := len(logits))
    lacking = max(1 - logits[row, column], 0) if click.cue is Cue.INSIDE else min(-1 - logits[row, column], 0)
    rows, columns = np.ogrid[:size, :size]
    squares = (rows - row) ** 2 + (columns - column) ** 2
    return np.asarray(logits + lacking * np.exp(-squares / (2 * (reach * size) ** 2 + 1)), np.float32)


def _mask(logits: Array, frame: Window, prompts: Sequence[Prompt]) -> Mask:
    """At the frame's resolution: the patches that were clicked or else the largest, without small holes."""
    from scipy import ndimage

    size = min(frame.width, SIDE)
    mask, resize = np.zeros((size, size), bool), interpolation(len(logits), size)
    # An object is mostly a small part of its frame, and only that part is worth enlarging.
    rows, columns = (np.flatnonzero(resize @ (logits > 0).any(axis=axis)) for axis in (1, 0))
    if not (len(rows) and len(columns)):
        return mask
    part = slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)
    inside, outside = np.zeros((2, size, size), bool)
    for prompt in prompts:
        if prompt.cue in (Cue.INSIDE, Cue.OUTSIDE):
            (inside if prompt.cue is Cue.INSIDE else outside)[_cell_of(prompt, frame, size)] = True
    patches = ndimage.label(resize[part[0]] @ logits @ resize[part[1]].T > 0)[0]
    if patches.any():
        clicked = np.setdiff1d(patches[inside[part]], 0)
        own = np.isin(patches, clicked if len(clicked) else np.bincount(patches[patches > 0]).argmax())
        gaps = ndimage.label(np.pad(~own, 1, constant_values=True))[0]
        is_filled = np.bincount(gaps.ravel()) < _SMALLEST_HOLE * own.sum()
        is_filled[[gaps[0, 0], *gaps[1:-1, 1:-1][outside[part]]]] = False
        mask[part] = own | is_filled[gaps[1:-1, 1:-1]]
    return mask


def _cell_of(prompt: Prompt, frame: Window, size: int) -> tuple[int, int]:
    """Its row and column, in a grid of this size over the frame."""
    places = np.array([prompt.y - frame.row, prompt.x - frame.column]) * size / frame.width
    row, column = places.clip(0, size - 1).astype(int).tolist()
    return row, column


def _box_of(frame: Window) -> shapely.Geometry:
    return shapely.box(frame.column, frame.row, frame.column + frame.width, frame.row + frame.height)


def _covered(outline: shapely.Geometry, frame: Window) -> Mask:
    size = min(frame.width, SIDE)
    centres = (np.arange(size) + 0.5) * frame.width / size
    return np.asarray(shapely.contains_xy(outline, frame.column + centres, frame.row + centres[:, None]))
