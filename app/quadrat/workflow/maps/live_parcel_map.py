"""The map of a scene's parcels, as the window shows it."""

import threading
from collections.abc import Callable, Sequence

import numpy as np

from quadrat.arrays import Array, ClassCodes, Mask, PixelIndices
from quadrat.decision import Decision
from quadrat.edits import MapEdit
from quadrat.io.areas import PixelAreas
from quadrat.io.exports.map_writer import NO_CLEANUP, MapTile
from quadrat.learning.model import Model
from quadrat.legend import MapClass
from quadrat.progress import Progress, no_progress
from quadrat.tiles import Window
from quadrat.workflow.maps.census import Census
from quadrat.workflow.maps.lattice import Lattice
from quadrat.workflow.maps.live_map import LiveMap
from quadrat.workflow.maps.parcel_map import ParcelClasses


class LiveParcelMap(LiveMap):
    """The parcels are classified all together, when the first of them is wanted."""

    def __init__(
        self,
        lattice: Lattice,
        model: Model,
        classes: Sequence[MapClass],
        decision: Decision,
        edits: Sequence[MapEdit],
        classify: Callable[[], ParcelClasses],
    ) -> None:
        """`classify` gives the parcels before the decision and the edits."""
        super().__init__(lattice, model, classes, NO_CLEANUP, decision, edits)
        self._classify, self._turn = classify, threading.Lock()
        self._found: ParcelClasses | None = None

    @property
    def found(self) -> ParcelClasses:
        with self._turn:
            self._found = self._found or self._classify().finished(self.decision, self.edits)
            return self._found

    def census(self) -> Census:
        """Each parcel that has a class stands for its own area, before the decision and the edits."""
        found = self._classify()
        parcels, numbers = found.parcels, np.flatnonzero(found.confidence)
        numbers = numbers[np.argsort(parcels.anchors[numbers])]
        columns = found.codes[numbers], found.confidence[numbers], found.percent[numbers]
        in_hectares = PixelAreas(parcels.grid).in_hectares
        return Census(parcels.anchors[numbers], parcels.areas[numbers], in_hectares, *columns, found.known)

    def at(self, pixel: int) -> tuple[int, int]:
        [number] = self.found.parcels.at(np.array([pixel]))
        return (int(self.found.codes[number]), int(self.found.confidence[number])) if number >= 0 else (0, 0)

    def codes_at(self, pixels: PixelIndices, progress: Progress = no_progress) -> ClassCodes:
        numbers = self.found.parcels.at(pixels)
        return np.asarray(self.found.codes[numbers] * (numbers >= 0))

    def probability(self, window: Window, step: int, code: int) -> tuple[Array, Mask]:
        found = self.found
        percent = found.percent[:, found.known == code].sum(axis=1, dtype=np.uint8)
        return found.painted(percent, window, step), found.painted(found.confidence, window, step) > 0

    def _edited(self, tile: MapTile, step: int) -> MapTile:
        """Edits go to whole parcels, which have them already."""
        return tile

    def unfinished(self, window: Window, step: int) -> MapTile:
        found = self.found
        return MapTile(
            window, *(found.painted(each, window, step) for each in (found.codes, found.confidence))
        )
