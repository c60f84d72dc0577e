"""Watches a fixed sample of the map from round to round, to tell when more labels are unlikely to help."""

import numpy as np

from quadrat.arrays import Array
from quadrat.learning.strategies.protocol import Memory

_QUIET_QUESTIONS = 30
_QUIET_SHARE = 0.01


def watch(memory: Memory, codes: Array, asked: int, round_number: int) -> Memory:
    """The record after seeing this map. Training again within a round revises that round's entry."""
    now = codes.astype(np.uint8).tobytes().hex()
    changes = [entry for entry in memory.get("changes", []) if entry[0] < round_number]
    last_round = memory.get("round", round_number)
    before = (
        memory.get("now" if last_round < round_number else "before") if last_round <= round_number else None
    )
    if before is not None and len(before) == len(now):
        share = np.mean(np.frombuffer(bytes.fromhex(before), np.uint8) != codes)
        changes.append([round_number, asked, float(share)])
    return {"round": round_number, "before": before, "now": now, "changes": changes}


def changed_shares(memory: Memory) -> list[float]:
    """The share of the map that each round changed, oldest first."""
    return [share for _, _, share in memory.get("changes", [])]


def is_settled(memory: Memory) -> bool:
    changes = memory.get("changes", [])
    if not changes or changes[-1][1] - changes[0][1] < _QUIET_QUESTIONS:
        return False
    recent = [share for _, asked, share in changes if asked > changes[-1][1] - _QUIET_QUESTIONS]
    return bool(sum(recent) < 3 * _QUIET_SHARE)
