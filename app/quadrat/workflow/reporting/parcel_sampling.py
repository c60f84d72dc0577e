"""Whole parcels as the units of a validation sample, and of a map that was made pixel by pixel."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from quadrat.accuracy.parcels import size_strata
from quadrat.accuracy.strata import Frame
from quadrat.arrays import Array, ClassCodes, Mask, PixelIndices
from quadrat.io.areas import PixelAreas
from quadrat.io.class_map import ClassMap
from quadrat.io.exports.map_writer import MapTile, write_class_map
from quadrat.io.labels.label_set import LabelSet
from quadrat.labels import Labels
from quadrat.legend import MAX_CLASSES, NO_CLASS, MapClass
from quadrat.messages import QuadratError
from quadrat.workflow.loop.parcel_labels import by_parcel, check_labelled, leading_codes
from quadrat.workflow.reporting.stratifying import strata_legend

if TYPE_CHECKING:
    from quadrat.io.parcels import Parcels

_WRITTEN_ROWS = 512


@dataclass(frozen=True)
class ParcelVote:
    """Any class map, read as one class a parcel."""

    parcels: "Parcels"
    codes: ClassCodes
    """For each parcel the code that most of its classified pixels have, or 0 if it has none."""

    @staticmethod
    def of(class_map: ClassMap, parcels: "Parcels") -> "ParcelVote":
        tallies = []
        for window, codes, _ in class_map.tiles():
            numbers = parcels.within(window).astype(np.int64)
            keys = (numbers * (MAX_CLASSES + 1) + codes)[(numbers >= 0) & (codes != NO_CLASS)]
            tallies.append(np.unique(keys, return_counts=True))
        keys, counts = map(np.concatenate, zip(*tallies, strict=True))
        if not len(keys):
            raise QuadratError(
                "{map} gives no class to any parcel of {path}. Check that they cover the same ground.",
                map=class_map.path,
                path=parcels.layer.path,
            )
        numbers, codes, _ = leading_codes(*np.divmod(keys, MAX_CLASSES + 1), counts)
        voted = np.zeros(len(parcels), np.uint8)
        voted[numbers] = codes
        return ParcelVote(parcels, voted)

    def codes_at(self, pixels: PixelIndices) -> ClassCodes:
        """The class code of the parcel that each pixel lies in, or 0 outside the parcels."""
        numbers = self.parcels.at(pixels.clip(-1))
        return np.asarray(self.codes[numbers] * (numbers >= 0))

    def one_a_parcel(self, labels: LabelSet) -> LabelSet:
        """A label on the anchor of each parcel that these labels give a class."""
        assert labels.pixels is not None
        found, notes = by_parcel(
            self.parcels, Labels.of(labels.pixels, labels.class_indices + 1, labels.groups)
        )
        check_labelled(self.parcels, found)
        groups = np.arange(len(found))
        return LabelSet(labels.classes, found.codes - 1, groups, found.pixels, notes=(*labels.notes, *notes))

    def touched(self, labels: LabelSet) -> LabelSet:
        """As `one_a_parcel`, whatever the classes: the parcels that training labels lie in."""
        return self.one_a_parcel(replace(labels, class_indices=0 * labels.class_indices))


def write_parcel_strata(
    path: Path, parcels: "Parcels", codes: ClassCodes, is_sampled: Mask, classes: Sequence[MapClass]
) -> Frame:
    """Writes a class map with each sampled parcel's stratum on its anchor, and nothing anywhere else.

    A sample of that raster's pixels is then a sample of whole parcels. `codes` are the map's.
    """
    grid, numbers = parcels.grid, np.flatnonzero(is_sampled)
    strata, frame = size_strata(codes[numbers], parcels.areas[numbers], PixelAreas(grid).in_hectares)
    rows, columns = np.divmod(parcels.anchors[numbers], grid.width)

    def tile(top: int, height: int) -> Array:
        plane, own = np.zeros((height, grid.width), np.uint8), (rows >= top) & (rows < top + height)
        plane[rows[own] - top, columns[own]] = strata[own]
        return plane

    legend = strata_legend(
        {number: (own.code or NO_CLASS, 0) for number, own in frame.strata.items()}, classes
    )
    strips = grid.window.tiles(_WRITTEN_ROWS, grid.width)
    write_class_map(path, grid, legend, (MapTile(strip, tile(strip.row, strip.height)) for strip in strips))
    return frame
