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


class QuestionPool:
    def __init__(self, lattice: Lattice, candidates: Array | None, seed: int) -> None:
        self._lattice, self._seed, scene = lattice, seed, lattice.store.scene
        self._candidates = scene.sample(_HELD).pixels if candidates is None and scene.is_table else candidates

    def offer(
        self, barred: Array, is_first: bool, hurried: bool, random: np.random.Generator, progress: Progress
    ) -> tuple[Array, Samples]:
        """A round's pixels, none of them `barred`, which are in ascending order.

        The first round comes from a few scattered tiles, so that it comes soon. Every later one comes from
        the whole scene or, if the caller is `hurried` and much is still to do, from all that is ready.
        """
        if self._candidates is not None:
            pixels, samples = self._held
            rows = np.sort(random.permutation(np.flatnonzero(~_among(pixels, barred)))[:_OFFERED])
            return pixels[rows], samples[rows]
        lattice = self._lattice
        if is_first or (hurried and lattice.tiles_to_do > 2 * lattice.first_tiles):
            count = lattice.first_tiles
        else:
            count = lattice.tile_count
        while True:
            lattice.fill(progress, count)
            points = lattice.valid_points(count if is_first else None)
            points = points[~_among(lattice.pixels_at(points), barred)]
            if len(points) or count >= lattice.tile_count:
                break
            count *= 2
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
