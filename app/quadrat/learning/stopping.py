"""Watches a fixed sample of the map from round to round, to tell when more labels are unlikely to help.

Where classes overlap, uncertain pixels flicker for ever and the map gets no better. So what counts is the
share of the map that has changed class, with each pixel weighted by how sure the model now is of it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from quadrat.arrays import Array, ClassCodes
from quadrat.legend import NO_CLASS

_QUESTIONS_LOOKED_BACK = 50
_QUIET_SHARE = 0.01
_QUIET_ROUNDS = 2


class WatchedRound(NamedTuple):
    number: int
    asked: int
    changed: float | None
    """Since the round before."""
    quiet: bool
    codes: bytes
    """0 where a pixel's features were not there yet. Empty once no later round will look back to it."""


def watch(
    history: Sequence[WatchedRound], codes: ClassCodes, margins: Array, asked: int, round_number: int
) -> tuple[WatchedRound, ...]:
    """The history after seeing this map. Training again in a round, or after an undo, revises it."""
    rounds = [entry for entry in history if entry.number < round_number]
    maps = [entry for entry in rounds if len(entry.codes) == len(codes)]

    def changed_since(entry: WatchedRound, weights: Array) -> float:
        before = np.frombuffer(entry.codes, np.uint8)
        known = (before != NO_CLASS) & (codes != NO_CLASS)
        return float(np.mean(((before != codes) * weights)[known])) if known.any() else 1.0

    long_ago = [entry for entry in maps if entry.asked <= asked - _QUESTIONS_LOOKED_BACK]
    quiet = bool(long_ago) and changed_since(long_ago[-1], margins.clip(0, 1)) < _QUIET_SHARE
    changed = changed_since(maps[-1], np.ones(1)) if maps else None
    oldest = long_ago[-2].number if len(long_ago) > 1 else -1
    rounds = [entry._replace(codes=b"") if entry.number < oldest else entry for entry in rounds]
    return (*rounds, WatchedRound(round_number, asked, changed, quiet, codes.astype(np.uint8).tobytes()))


def is_settled(history: Sequence[WatchedRound]) -> bool:
    return sum(entry.quiet for entry in history[-_QUIET_ROUNDS:]) == _QUIET_ROUNDS
