"""The pixels that may be asked about: a bounded sample of the scene, renewed as rounds go on.

Context is computed a tile at a time, so the pool is drawn from a few tiles. Each is there because of an
anchor: a pixel, from a scouting sample of the whole scene, whose spectrum the pool lacked.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache

from quadrat.arrays import Array, Mask
from quadrat.features.samples import Samples
from quadrat.learning.distances import cluster_centres, squared_distances
from quadrat.progress import Progress
from quadrat.workflow.loop.survey import Survey

_HELD = 24_000
_OFFERED = 6_000
_SCOUTED = 4_000
_ROUNDS_A_SCOUT = 5
_SECONDS_FOR_TILES = 1.2


class Drawn(NamedTuple):
    pixels: Array
    samples: Samples


class ScenePool:
    """`barred` pixels are in ascending order."""

    def __init__(self, survey: Survey, candidates: Array | None, seed: int) -> None:
        self._survey, self._seed = survey, seed
        self._candidates = None if candidates is None else np.sort(candidates)
        self._most_tiles = survey.tiles_within(_SECONDS_FOR_TILES)
        self._draws: LRUCache[int, Drawn] = LRUCache(self._most_tiles + 1)
        self._scouts: LRUCache[int, tuple[Array, Array]] = LRUCache(2)
        pixels, features = self._scout(0)
        numbers, firsts = np.unique(survey.tile_numbers(pixels), return_index=True)
        if not survey.image.has_neighbours:
            firsts = firsts[:1]
        elif len(numbers) > self._most_tiles:
            random = np.random.default_rng(seed)
            rows = np.r_[cluster_centres(features, self._most_tiles, random), random.permutation(len(pixels))]
            firsts = rows[np.sort(np.unique(survey.tile_numbers(pixels[rows]), return_index=True)[1])]
        self.first_anchors: list[int] = pixels[firsts[: self._most_tiles]].tolist()
        self._held_a_tile = _HELD // max(1, len(self.first_anchors))

    def offer(
        self, anchors: Sequence[int], barred: Array, random: np.random.Generator, progress: Progress
    ) -> Drawn | None:
        """A round's share of these anchors' tiles; None if they hold nothing that is not barred."""
        draws = self.draw(anchors, progress)
        pixels = np.concatenate([np.empty(0, np.int64), *(drawn.pixels for drawn in draws)])
        free = np.flatnonzero(~_among(pixels, barred))
        if not len(free):
            return None
        offered = np.isin(pixels, anchors) & ~_among(pixels, barred)
        offered[random.permutation(free)[:_OFFERED]] = True
        masks = np.split(offered, np.cumsum([len(drawn.pixels) for drawn in draws])[:-1])
        return Drawn(pixels[offered], joined([d.samples[mask] for d, mask in zip(draws, masks, strict=True)]))

    def renewed(self, anchors: Sequence[int], round_number: int, barred: Array, asked: Samples) -> list[int]:
        """With one new anchor, likelier the less it is like anything asked. The oldest tile makes room."""
        pixels, features = self._scout(round_number)
        odds = (~_among(pixels, barred)).astype(np.float64)
        if not odds.any():
            return list(anchors)
        if len(asked):
            known = self._survey.space.components.apply(asked.spectra[-1000:])
            novelty = squared_distances(features, known).min(axis=1).astype(np.float64)
            # The strangest spectra lead to small classes, but a few wild pixels must not take every turn.
            odds *= (novelty + 1e-9) ** (6 if round_number % 2 else 0.5)
        random = np.random.default_rng([self._seed, round_number, len(barred)])
        anchor = int(random.choice(pixels, p=odds / odds.sum()))
        if not self._survey.image.has_neighbours:
            return [anchor] if len(self._draw(anchors[0]).pixels) >= self._held_a_tile else list(anchors)
        numbers = self._survey.tile_numbers(np.array([*anchors, anchor]))
        same_tile = [old for old, number in zip(anchors, numbers, strict=False) if number == numbers[-1]]
        if same_tile and anchor in self._draw(same_tile[0]).pixels:
            return list(anchors)
        return [*(old for old in anchors if old not in same_tile), anchor][-self._most_tiles :]

    def draw(self, anchors: Sequence[int], progress: Progress) -> list[Drawn]:
        draws = []
        for done, anchor in enumerate(anchors):
            progress(done / len(anchors))
            draws.append(self._draw(anchor))
        return draws

    def _draw(self, anchor: int) -> Drawn:
        if anchor not in self._draws:
            survey, candidates = self._survey, self._candidates
            if not survey.image.has_neighbours:
                pixels = survey.image.sample(_HELD, anchor).pixels if candidates is None else candidates
            else:
                window = survey.window(int(survey.tile_numbers(np.array(anchor))))
                rows, columns = np.nonzero(survey.image.read(window).valid)
                pixels = (rows + window.row) * survey.image.grid.width + columns + window.column
                if candidates is not None:
                    pixels = pixels[_among(pixels, candidates)]
            drawn = np.random.default_rng([self._seed, anchor]).permutation(pixels)[: self._held_a_tile]
            pixels = np.union1d(drawn, pixels[pixels == anchor])
            self._draws[anchor] = Drawn(pixels, survey.features.at(pixels))
        return self._draws[anchor]

    def _scout(self, round_number: int) -> tuple[Array, Array]:
        turn, survey = round_number // _ROUNDS_A_SCOUT, self._survey
        if turn not in self._scouts:
            if self._candidates is not None:
                pixels = np.random.default_rng([self._seed, turn]).permutation(self._candidates)[:_SCOUTED]
                found = survey.image.read_pixels(np.sort(pixels))
            else:
                found = survey.image.sample(_SCOUTED, turn) if turn else survey.sample
            self._scouts[turn] = (
                found.pixels[found.valid],
                survey.space.components.apply(found.values[found.valid]),
            )
        return self._scouts[turn]


def _among(pixels: Array, ascending: Array) -> Mask:
    """`np.isin` would sort a million imported labels again at every call."""
    return np.searchsorted(ascending, pixels, "right") > np.searchsorted(ascending, pixels)


def joined(parts: Sequence[Samples]) -> Samples:
    """With context only if every part that has rows has it."""
    parts = [part for part in parts if len(part)] or parts[:1]
    contexts = [part.context for part in parts if part.context is not None]
    return Samples(
        np.concatenate([part.spectra for part in parts]),
        np.concatenate(contexts) if len(contexts) == len(parts) else None,
    )
