"""The design of a sample, as each of its points carries it in one field of text.

Every point holds all that is needed to weigh it, so the design survives sorting, deleted rows and a change
of format. The text is scrambled, since a stratum would tell the interpreter the map's class. That keeps the
answers blind; it is not a secret.
"""

import struct
import zlib
from base64 import b32decode, b32encode
from enum import IntEnum
from hashlib import shake_128
from typing import NamedTuple

from quadrat.accuracy.design import Allocation
from quadrat.accuracy.kinds import ReferenceSource

PREFIX = "Q1-"
# A record holds positions in these two lists, so new entries go at their ends.
ALLOCATIONS = (Allocation.MINIMUM, Allocation.PROPORTIONAL, Allocation.EQUAL)
SOURCES = (
    ReferenceSource.UNSTATED,
    ReferenceSource.SAME_IMAGE,
    ReferenceSource.OTHER_IMAGERY,
    ReferenceSource.FIELD,
    ReferenceSource.RECORDS,
)
_LAYOUT = struct.Struct("<IIQBIIIQd??BBBQQdffB?")
_CHECKSUM_BYTES = 4


class Ground(IntEnum):
    """What the sampled map's file shows in a stratum."""

    CLASSIFIED = 0
    LEFT_OUT = 1
    UNCLASSIFIED = 2


class DesignRecord(NamedTuple):
    number: int
    """The point's place in the sample, from 1."""
    size: int
    seed: int
    allocation: int
    minimum: int
    width: int
    height: int
    """These two are the sampled map's, in pixels."""
    frame_pixels: int
    frame_area: float
    """These two measure all the strata together."""
    in_hectares: bool
    zero_is_class: bool
    stratum: int
    code: int
    """Of the sampled map's class at the point."""
    ground: int
    class_pixels: int
    """Of that class in the sampled map. With the classes at the points, they tell that map from another."""
    stratum_pixels: int
    stratum_area: float
    doubt: float
    """The share of the stratum that was expected to be wrong; 0 if the strata are just the classes."""
    pixel_area: float
    source: int
    """How the point's class was found, if it was answered when the file was written."""
    of_parcels: bool
    """The point stands for its whole parcel, and the counts of pixels above are counts of parcels."""

    @property
    def sample(self) -> tuple[object, ...]:
        """What all the points of one sample share, even once it has been enlarged."""
        return self.seed, self.allocation, self.width, self.height, self.frame_pixels

    def encode(self) -> str:
        plain = _LAYOUT.pack(*self)
        checksum = _checksum(plain)
        return PREFIX + b32encode(checksum + _scrambled(plain, checksum)).decode().rstrip("=")

    @staticmethod
    def decode(text: str) -> "DesignRecord | None":
        """None if the text is not a whole record."""
        letters = text[len(PREFIX) :]
        try:
            content = b32decode(letters + "=" * (-len(letters) % 8), casefold=True)
        except ValueError:
            return None
        checksum = content[:_CHECKSUM_BYTES]
        plain = _scrambled(content[_CHECKSUM_BYTES:], checksum)
        if len(plain) != _LAYOUT.size or _checksum(plain) != checksum:
            return None
        return DesignRecord(*_LAYOUT.unpack(plain))


def is_record(text: str) -> bool:
    return text[: len(PREFIX)].upper() == PREFIX


def _checksum(plain: bytes) -> bytes:
    return zlib.crc32(plain).to_bytes(_CHECKSUM_BYTES)


def _scrambled(content: bytes, checksum: bytes) -> bytes:
    """Scrambles or restores a record. Each point has its own checksum, so no two look alike."""
    mask = shake_128(checksum).digest(len(content))
    return (int.from_bytes(content) ^ int.from_bytes(mask)).to_bytes(len(content))
