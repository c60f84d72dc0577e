"""Segment Anything 2.1, tiny (Ravi and others 2024): masks from a picture and prompts. Apache-2.0."""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from quadrat.arrays import Array
from quadrat.features.checkpoint import Checkpoint
from quadrat.features.networks.sam_decoder import decoder
from quadrat.features.networks.sam_encoder import SIDE, encoder

CHECKPOINT = Checkpoint(
    "facebook/sam2.1-hiera-tiny",
    "de431c4043854a71d8101e17995dfe596bf101a5",
    "48c14467e5cf9e51870511feb72c89688e82dd74523142c0538b663e193ac2a7",
    155_908_064,
)
_COARSEST_STRIDE = 16
_MEAN, _SPREAD = np.array([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], np.float32)

Encoding = Sequence[Array]
"""A picture's features, in half precision. They take 8 MB."""


class Cue(IntEnum):
    """What a point says. The values are the rows of the network's table of prompts."""

    OUTSIDE = 0
    INSIDE = 1
    TOP_LEFT = 2
    BOTTOM_RIGHT = 3


class Prompt(NamedTuple):
    x: float
    y: float
    cue: Cue


class Sam:
    """Any thread may use it."""

    def __init__(self, weights: Mapping[str, Array], quantised: bool = True) -> None:
        self._frequencies = weights["prompt_encoder.shared_embedding.positional_embedding"]
        self._cues = weights["prompt_encoder.point_embed.weight"]
        self._end = weights["prompt_encoder.not_a_point_embed.weight"]
        centres = (np.arange(size := SIDE // _COARSEST_STRIDE) + 0.5) / size
        self._encode = encoder(weights, quantised)
        self._decode = decoder(weights, self._placed(np.stack(np.meshgrid(centres, centres), axis=-1)))

    def encode(self, picture: Array) -> Encoding:
        """`picture` is (side, side, 3) with a side of up to 1,024, from 0 to 1. This is the slow part."""
        planes = ((picture - _MEAN) / _SPREAD).transpose(2, 0, 1)[None]
        return [level.astype(np.float16) for level in self._encode(np.ascontiguousarray(planes, np.float32))]

    def masks(self, encoding: Encoding, prompts: Sequence[Prompt]) -> tuple[Array, Array]:
        """The (4, 256, 256) logits of four masks, and the IoU that the network expects of each.

        The prompts' coordinates run from 0 to 1 across the picture. The first mask is trained to answer
        several prompts. The other three are readings of a single click, such as a part and the whole.
        """
        points = np.array([prompt[:2] for prompt in prompts])
        embedded = self._placed(points) + self._cues[[prompt.cue for prompt in prompts]]
        levels = (level.astype(np.float32) for level in encoding)
        logits, scores = self._decode(np.vstack([embedded, self._end])[None], *levels)
        return np.moveaxis(logits, -1, 0), scores

    def _placed(self, points: Array) -> Array:
        angles = 2 * np.pi * (2 * points - 1) @ self._frequencies
        return np.concatenate([np.sin(angles), np.cos(angles)], axis=-1).astype(np.float32)
