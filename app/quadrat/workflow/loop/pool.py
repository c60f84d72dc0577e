"""The pixels that may be asked about: the scene's lattice, or some that were given."""

from functools import cached_property

import numpy as np

from quadrat.arrays import Array, Mask
from quadrat.features.samples import Samples
from quadrat.progress import Progress
from quadrat.workflow.maps.lattice import Lattice

_HELD = 24_000
_OFFERED = 6_000
_WATCHED = 2_000
_SECONDS_FOR_FIRST_TILES = 3


class QuestionPool:
    def __init__(self, lattice: Lattice, candidates: Array | None, seed: int) -> None:
        self._lattice, self._seed, scene = lattice, seed, lattice.store.scene
        self._candidates = scene.sample(_HELD).pixels if candidates is None and scene.is_table else candidates

    def offer(self, barred: Array, random: np.random.Generator, progress: Progress) -> tuple[Array, Samples]:
        """A round's pixels, none of them `barred`, which are in ascending order."""
        if self._candidates is not None:
            pixels, samples = self._held
            rows = np.sort(random.permutation(np.flatnonzero(~_among(pixels, barred)))[:_OFFERED])
            return pixels[rows], samples[rows]
        for seconds in (_SECONDS_FOR_FIRST_TILES, None):
            self._lattice.fill(progress, seconds)
            points = self._lattice.valid_points()
            if len(points := points[~_among(self._lattice.pixels_at(points), barred)]):
                break
        points = np.sort(random.choice(points, min(_OFFERED, len(points)), replace=False))
        return self._lattice.pixels_at(points), self._lattice.samples_at(points)[0]

    def watched(self) -> tuple[Samples, Mask]:
        """The same pixels every round, and which of them are there yet."""
        random = np.random.default_rng(0)
        if self._candidates is not None:
            samples = self._held[1][random.permutation(len(self._held[0]))[:_WATCHED]]
            return samples, np.ones(len(samples), bool)
        # Twice as many, since much of a scene may be nodata.
        return self._lattice.samples_at(random.permutation(self._lattice.size)[: 2 * _WATCHED])

    @cached_property
    def _held(self) -> tuple[Array, Samples]:
        assert self._candidates is not None
        pixels = np.sort(np.random.default_rng(self._seed).permutation(self._candidates)[:_HELD])
        samples, valid = self._lattice.store.at(pixels, self._lattice.extractors)
        return pixels[valid], samples[valid]


def _among(pixels: Array, ascending: Array) -> Mask:
    """`np.isin` would sort a million imported labels again at every call."""
    return np.searchsorted(ascending, pixels, "right") > np.searchsorted(ascending, pixels)
