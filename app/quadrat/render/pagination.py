"""Where a run of strips breaks into pages: all breaks are chosen together, as TeX chooses a paragraph's."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

_LEAST_SCALE, _MOST_STRETCH = 0.68, 2.2
_WIDE_GAP, _SECTION_GAP = 12, 20
_SPARE_AT_THE_END = 0.2
# Costs, beside the square of the share of a page that stays empty.
_SHRINKING, _WITHIN_A_SECTION, _PARTING = 0.4, 0.02, 5


@dataclass(frozen=True)
class Strip:
    """A piece of the page's full width that is never split."""

    height: float
    paint: Callable[[QPainter, QRectF], None]
    space_above: float = 0
    with_next: bool = False
    headings: "Strip | None" = None
    """Repeated if this strip opens a page."""
    shrinks: bool = False
    """It can be painted into less than its height."""


Page = list[tuple[float, Strip]]
"""Each strip with its top."""


def paginate(strips: Sequence[Strip], room: float) -> list[Page]:
    """So that no page is left half empty, figures shrink a little and gaps widen."""
    costs, starts = [0.0] + [np.inf] * len(strips), [0] * (len(strips) + 1)
    scales = [1.0] * (len(strips) + 1)
    for start, first in enumerate(strips):
        fixed, flexible = (first.headings.height if first.headings else 0) - first.space_above, 0.0
        for end, last in enumerate(strips[start:], start + 1):
            fixed += last.space_above + last.height * (not last.shrinks)
            flexible += last.height * last.shrinks
            if fixed + _LEAST_SCALE * flexible > room and end > start + 1:
                break
            scale, spare = min((room - fixed) / flexible, 1) if flexible else 1, 1 - (fixed + flexible) / room
            cost = costs[start] + _SHRINKING * (1 - scale) ** 2
            if end == len(strips):
                cost += max(spare - _SPARE_AT_THE_END, 0) ** 2
            else:
                cost += max(spare, 0) ** 2 + _PARTING * last.with_next
                cost += _WITHIN_A_SECTION * (strips[end].space_above < _SECTION_GAP)
            if cost < costs[end]:
                costs[end], starts[end], scales[end] = cost, start, scale
    pages, end = [], len(strips)
    while end:
        pages.append(_laid_out(strips[starts[end] : end], scales[end], room))
        end = starts[end]
    return pages[::-1]


def _laid_out(strips: Sequence[Strip], scale: float, room: float) -> Page:
    """With the spare room shared among the gaps before headings and figures."""
    own = [replace(strip, height=strip.height * scale) if strip.shrinks else strip for strip in strips]
    own = [own[0].headings, *own] if own[0].headings else own
    heights, gaps = np.array([(strip.height, strip.space_above) for strip in own], float).T
    gaps[0] = 0
    wide = gaps * (gaps >= _WIDE_GAP)
    gaps += wide * min((room - heights.sum() - gaps.sum()) / max(wide.sum(), 1), _MOST_STRETCH - 1)
    return list(zip((np.cumsum(heights + gaps) - heights).tolist(), own, strict=True))
