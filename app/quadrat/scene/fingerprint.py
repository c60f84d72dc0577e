"""Knowing an image again by its values, wherever its files move and whatever their format."""

import hashlib

import numpy as np

from quadrat.io.rasters.source import Source
from quadrat.tiles import Window

_WHOLE_VALUES = 8_000_000
_STRIP = 64
_MOST_TRIES = 512
# Steps through the unit square that never bunch up: the inverse powers of the plastic number.
_DOWN, _ACROSS = 0.7548776662466927, 0.5698402909980532


def fingerprint_of(source: Source, most_strips: int = _MOST_TRIES) -> str:
    """Of the size and the values. Of a large scene, strips are read until several have shown real ground."""
    bands, height, width = source.shape
    whole = Window(0, 0, height, width)
    digest = hashlib.sha256(f"{bands} {height} {width}".encode())
    strips = (
        Window(int((0.5 + turn * _DOWN) % 1 * height), int((0.5 + turn * _ACROSS) % 1 * width), 1, _STRIP)
        for turn in range(most_strips)
    )
    # A strip of a compressed cube costs far more than one of a few bands.
    wanted = 12 if bands <= 32 else 4
    for window in [whole] if bands * height * width <= _WHOLE_VALUES else strips:
        varies = False
        for values in source.read(window.clipped(whole), 1, range(bands)):
            values = np.nan_to_num(values.astype("<f8"))
            digest.update(values.tobytes())
            varies |= len(np.unique(values[0])) > 2
        if not (wanted := wanted - varies):
            break
    return digest.hexdigest()
