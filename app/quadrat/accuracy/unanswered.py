"""How far the estimates could move because of the pixels that were answered "can't tell".

Such pixels are mostly mixed ones, where the map errs more, so they are not like the rest of their stratum.
The map may be right on them as little as half as often as on the rest of its class, or wrong half as often.
"""

import numpy as np

from quadrat.accuracy.confusion import ratio
from quadrat.arrays import Array

_UNLIKE = 0.5


class Leeway:
    """Each method gives how far a figure could fall, and how far it could rise."""

    def __init__(self, cells: Array, unknown: Array) -> None:
        """The areas of the matrix under a first row for unclassified ground, and the unknown area by row."""
        movable = cells * _UNLIKE * _shares(unknown, cells.sum(axis=1)).clip(max=1)[:, None]
        self._right, self._rows, self._columns = (
            cells[1:].diagonal(),
            cells[1:].sum(axis=1),
            cells[1:].sum(axis=0),
        )
        self._lost = movable[1:].diagonal()
        self._recovered = movable[1:].sum(axis=1) - self._lost
        self._returned = movable.sum(axis=0) - self._lost
        # What one class loses goes to the others in proportion to their areas.
        areas = cells.sum(axis=0)
        takers = np.vstack([areas, areas * (1 - np.eye(len(areas)))]) + 1e-12
        self._gained = np.r_[movable[0].sum(), self._lost] @ (takers / takers.sum(axis=1, keepdims=True))

    def overall(self) -> tuple[float, float]:
        return _pair(np.array([self._lost.sum(), self._recovered.sum()]), self._rows.sum())

    def users(self, place: int) -> tuple[float, float]:
        return _pair(np.array([self._lost[place], self._recovered[place]]), self._rows[place])

    def producers(self, place: int) -> tuple[float, float]:
        right, column, lost, recovered = (
            each[place] for each in (self._right, self._columns, self._lost, self._recovered)
        )
        worst, usual, best = _shares(
            np.array([right - lost, right, right + recovered]),
            np.array(
                [column - lost + self._gained[place], column, column + recovered - self._returned[place]]
            ),
        )
        return max(usual - worst, 0), max(best - usual, 0)

    def iou(self, place: int) -> tuple[float, float]:
        right = self._right[place]
        union = self._rows[place] + self._columns[place] - right
        worst, usual, best = _shares(
            np.array([right - self._lost[place], right, right + self._recovered[place]]),
            np.array([union + self._gained[place], union, union - self._returned[place]]),
        )
        return max(usual - worst, 0), max(best - usual, 0)

    def area(self, place: int) -> tuple[float, float]:
        return max(self._lost[place], self._returned[place]), max(self._gained[place], self._recovered[place])


def _shares(parts: Array, wholes: Array) -> Array:
    return np.nan_to_num(ratio(parts, wholes))


def _pair(parts: Array, whole: Array) -> tuple[float, float]:
    fall, rise = _shares(parts, whole).tolist()
    return fall, rise
