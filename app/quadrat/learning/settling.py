"""Watches a fixed sample of the map from round to round, to tell when more labels are unlikely to help.

Where classes overlap, doubtful pixels flicker for ever and the map gets no better. So what counts is the
share of the map that has changed class, with each pixel weighted by how sure the model now is of it.
"""

from typing import Any, NamedTuple

import numpy as np

from quadrat.arrays import Array
from quadrat.learning.strategies.protocol import Memory

_QUESTIONS_LOOKED_BACK = 50
_QUIET_SHARE = 0.01
_QUIET_ROUNDS = 2


class _Round(NamedTuple):
    number: int
    asked: int
    changed: float | None
    """Since the round before."""
    quiet: bool
    codes: str
    """In hexadecimal; empty once no later round will look back to it."""


def watch(memory: Memory, codes: Array, margins: Array, asked: int, round_number: int) -> list[Any]:
    """The record after seeing this map. Training again in a round, or after an undo, revises it."""
    rounds = [entry for entry in _rounds(memory) if entry.number < round_number]
    maps = [entry for entry in rounds if len(entry.codes) == 2 * len(codes)]

    def differs(entry: _Round) -> Array:
        different: Array = np.frombuffer(bytes.fromhex(entry.codes), np.uint8) != codes
        return different

    long_ago = [entry for entry in maps if entry.asked <= asked - _QUESTIONS_LOOKED_BACK]
    quiet = bool(long_ago and np.mean(differs(long_ago[-1]) * margins.clip(0, 1)) < _QUIET_SHARE)
    changed = float(differs(maps[-1]).mean()) if maps else None
    oldest = long_ago[-2].number if len(long_ago) > 1 else -1
    rounds = [entry._replace(codes="") if entry.number < oldest else entry for entry in rounds]
    rounds.append(_Round(round_number, asked, changed, quiet, codes.astype(np.uint8).tobytes().hex()))
    return [list(entry) for entry in rounds]


def changed_shares(memory: Memory) -> list[float]:
    """The share of the map that each round changed, oldest first."""
    return [entry.changed for entry in _rounds(memory) if entry.changed is not None]


def is_settled(memory: Memory) -> bool:
    return sum(entry.quiet for entry in _rounds(memory)[-_QUIET_ROUNDS:]) == _QUIET_ROUNDS


def _rounds(memory: Memory) -> list[_Round]:
    return [_Round(*entry) for entry in memory.get("watch", [])]
