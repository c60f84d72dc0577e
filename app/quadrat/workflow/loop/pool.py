"""The pixels that may be asked about: the scene's lattice, or some that were given."""

from functools import cached_property

import numpy as np

from quadrat.arrays import Array, Mask, PixelIndices
from quadrat.features.samples import Samples
from quadrat.progress import Progress
from quadrat.scene.collection import Collection
from quadrat.workflow.maps.lattice import Lattice

_HELD = 24_000
_OFFERED = 6_000
_WATCHED = 2_000
QUESTIONS_FOR_NEW_IMAGES = 30


class QuestionPool:
    def __init__(self, lattice: Lattice, candidates: Array | None, seed: int) -> None:
        self._lattice, self._seed, scene = lattice, seed, lattice.store.scene
        self._candidates = scene.sample(_HELD).pixels if candidates is None and scene.is_table else candidates

    def offer(
        self,
        barred: Array,
        asked: Array,
        round_number: int,
        hurried: bool,
        random: np.random.Generator,
        progress: Progress,
    ) -> tuple[Array, Samples]:
        """A round's pixels, none of them `barred`, which are in ascending order.

        The first round comes from a few scattered tiles, so that it comes soon. Every later one comes from
        the whole scene or, if the caller is `hurried` and much is still to do, from all that is ready.
        Images that were added to a collection get all the questions until enough were `asked` in them.
        """
        if self._candidates is not None:
            pixels, samples = self._held
            rows = np.sort(random.permutation(np.flatnonzero(~_among(pixels, barred)))[:_OFFERED])
            return pixels[rows], samples[rows]
        lattice = self._lattice
        is_behind = hurried and (lattice.is_partial or lattice.tiles_to_do > 2 * lattice.first_tiles)
        count = lattice.first_tiles if is_behind else lattice.tiles_for_round(round_number)
        while True:
            lattice.fill(progress, count)
            points = lattice.valid_points(None if is_behind and round_number else count)
            points = points[~_among(lattice.pixels_at(points), barred)]
            if len(points) or count >= lattice.tile_count:
                break
            count *= 2
        points = self._in_new_images(points, asked)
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

    def _in_new_images(self, points: Array, asked: Array) -> Array:
        """Just those points, while such images lack answers and have points to offer."""
        scene = self._lattice.store.scene
        if not isinstance(scene, Collection):
            return points
        answers = np.count_nonzero(np.isin(scene.grid.places(asked).images, scene.new_images))
        new = points[np.isin(self._lattice.images_at(points), scene.new_images)]
        return new if len(new) and answers < QUESTIONS_FOR_NEW_IMAGES else points

    @cached_property
    def _held(self) -> tuple[Array, Samples]:
        assert self._candidates is not None
        pixels = np.sort(np.random.default_rng(self._seed).permutation(self._candidates)[:_HELD])
        samples, valid = self._lattice.store.at(pixels, self._lattice.extractors)
        return pixels[valid], samples[valid]


def _among(pixels: PixelIndices, ascending: Array) -> Mask:
    """`np.isin` would sort a million imported labels again at every call."""
    return np.searchsorted(ascending, pixels, "right") > np.searchsorted(ascending, pixels)
