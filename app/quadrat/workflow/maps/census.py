"""What one model says all over the scene, from the lattice: quick enough to follow a slider."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from quadrat.accuracy.confusion import ratio
from quadrat.arrays import Array, ClassCodes, PixelIndices
from quadrat.decision import BY_VOTE, Decision
from quadrat.edits import MapEdit, edited
from quadrat.io.areas import PixelAreas
from quadrat.learning.model import Model
from quadrat.legend import MAX_CLASSES, NO_CLASS
from quadrat.workflow.maps.lattice import Lattice
from quadrat.workflow.maps.tiled_map import TiledMap

MOST_POINTS = 200_000


class HardPair(NamedTuple):
    first: int
    second: int
    share: float
    """Of the two classes' ground, how much the model expects to have given to the other one."""


@dataclass(frozen=True, eq=False)
class Census:
    """Clean-up is not in it. Areas are in hectares, or in pixels where the scene has no CRS."""

    pixels: PixelIndices
    """Ascending."""
    weights: Array
    """The area that each pixel stands for."""
    in_hectares: bool
    codes: ClassCodes
    confidence: Array
    percent: Array
    """(pixels, known codes)."""
    known: Array

    @staticmethod
    def of(lattice: Lattice, model: Model, most_points: int = MOST_POINTS) -> "Census":
        """From as much of the lattice as is there."""
        each, points = lattice.pixels_per_point(), lattice.valid_points()
        each = each * max(len(points) / most_points, 1)
        points = np.sort(np.random.default_rng(0).permutation(points)[:most_points])
        pixels, ground, (samples, valid) = (
            lattice.pixels_at(points),
            PixelAreas(lattice.store.scene.grid),
            lattice.samples_at(points),
        )
        codes, confidence, percent = model.predict_with_probabilities(samples, valid)
        return Census(
            pixels,
            each[lattice.images_at(points)] * ground.at(pixels),
            ground.in_hectares,
            codes,
            confidence,
            percent,
            model.classifier.codes,
        )

    @staticmethod
    def of_map(tiled: TiledMap) -> "Census":
        """For a map with no model behind it, and so no probabilities."""
        grid = tiled.store.scene.grid
        step, ground = math.isqrt(grid.window.size // MOST_POINTS) + 1, PixelAreas(grid)
        _, codes, confidence = tiled.unfinished(grid.window, step)
        assert confidence is not None
        rows, columns = np.nonzero(codes != NO_CLASS)
        pixels = (rows * grid.width + columns) * step
        return Census(
            pixels,
            ground.at(pixels) * grid.window.size / codes.size,
            ground.in_hectares,
            codes[rows, columns],
            confidence[rows, columns],
            np.empty((len(pixels), 0), np.uint8),
            np.empty(0, np.uint8),
        )

    def areas(self, decision: Decision = BY_VOTE, edits: Sequence[MapEdit] = ()) -> Array:
        """By code; that of code 0 is the unclassified ground."""
        codes, confidence = (
            each.copy()
            for each in decision.among(self.known).apply(
                self.codes, self.confidence, self.percent, self.known
            )
        )
        for edit in edits:
            rows = slice(*np.searchsorted(self.pixels, edit.ground.ends[[0, -1]]))
            codes[rows], confidence[rows] = edited([edit], self.pixels[rows], codes[rows], confidence[rows])
        return np.bincount(codes, self.weights, MAX_CLASSES + 1)

    def hard_pairs(self) -> list[HardPair]:
        """The hardest first."""
        if not len(self.known):
            return []
        places = np.searchsorted(self.known, self.codes)
        expected = np.array(
            [np.bincount(places, self.weights * each / 100, len(self.known)) for each in self.percent.T]
        )
        areas = expected.sum(axis=0)
        shares = np.nan_to_num(ratio(expected + expected.T, areas + areas[:, None]))
        pairs = [
            HardPair(int(self.known[first]), int(self.known[second]), float(shares[first, second]))
            for first, second in zip(*np.triu_indices(len(self.known), 1), strict=True)
        ]
        return sorted(pairs, key=lambda pair: -pair.share)
