"""A map with one class a parcel: the user's own features with their classes, and a raster that agrees."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import numpy as np

from quadrat.arrays import Array, ClassCodes, Mask
from quadrat.decision import Decision
from quadrat.edits import MapEdit, edited
from quadrat.features.samples import Samples
from quadrat.io.exports.map_writer import MapTile, ProbableTile
from quadrat.io.exports.outline_style import Outline
from quadrat.io.exports.vector_file import VECTOR_OUTPUTS
from quadrat.io.outputs import check_outputs
from quadrat.learning.model import Model
from quadrat.legend import MAX_CLASSES, NO_CLASS, MapClass
from quadrat.messages import Message, QuadratError
from quadrat.progress import Progress, no_progress
from quadrat.scene.scene import Scene
from quadrat.tiles import Window
from quadrat.workflow.maps.map_job import Tiles, write_map
from quadrat.workflow.maps.parcel_store import ParcelStore, Status
from quadrat.workflow.maps.recipe import MapOptions, MapOutputs, MapRecipe

if TYPE_CHECKING:
    from quadrat.io.parcels import Parcels

UNKNOWN_CLASS = MAX_CLASSES + 1
"""In place of a declared code: a class that the model's legend lacks."""
_LAYER_OUTPUTS = (*VECTOR_OUTPUTS, ".csv", ".xlsx")
_WRITTEN_SIDE = 1024


@dataclass(frozen=True, eq=False)
class ParcelClasses:
    """Arrays have an entry for each parcel of the layer."""

    parcels: "Parcels"
    status: Array
    codes: ClassCodes
    confidence: Array
    """In percent. Both are 0 for a parcel that cannot be given a class."""
    percent: Array
    """(parcels, known codes): each class's probability."""
    known: Array
    declared: Array
    """The declared code, or 0."""
    declared_chance: Array
    """The probability of the declared class, from 0 to 1. Whole percentages could not rank the unlikely."""
    is_untestable: Mask
    """The model has seen too few other parcels of the declared class to know it."""
    is_checked: Mask
    """The class is the analyst's own answer or edit."""

    @staticmethod
    def predicted(
        store: ParcelStore, model: Model, declared: Array, progress: Progress = no_progress
    ) -> "ParcelClasses":
        samples, count = store.means(model.space.spatial, progress), len(store.parcels)
        found, none = model.predict_with_probabilities(samples, store.usable), np.zeros(count, bool)
        chances, differs = np.ones(count), (declared > 0) & store.usable & (found.codes != declared)
        chances[differs] = chances_of(model, samples[differs], declared[differs])
        return ParcelClasses(
            store.parcels, store.status, *found, model.classifier.codes, declared, chances, none, none
        )

    def finished(self, decision: Decision, edits: Sequence[MapEdit] = ()) -> "ParcelClasses":
        """An edit changes each parcel whose middle it covers, and changes the whole of it."""
        decided = decision.among(self.known).apply(self.codes, self.confidence, self.percent, self.known)
        before = np.where(self.is_checked, (self.codes, self.confidence), decided).astype(np.uint8)
        codes, confidence = edited(edits, self.parcels.anchors.clip(0), *before)
        is_checked = self.is_checked | (codes != before[0])
        return replace(self, codes=codes, confidence=confidence, is_checked=is_checked)

    @cached_property
    def differs(self) -> Mask:
        """Which parcels have a class, and another one than was declared."""
        return np.asarray((self.declared > 0) & (self.codes != NO_CLASS) & (self.codes != self.declared))

    @cached_property
    def odds(self) -> Array:
        """For a parcel that differs: how many times as likely its class is as the declared one."""
        return np.where(
            self.is_checked, np.inf, (self.confidence / 100 / self.declared_chance.clip(1e-30)).clip(1)
        )

    @cached_property
    def differing(self) -> Array:
        """The numbers of the parcels whose class is not the declared one, the surest first.

        They go by the odds against the declaration, which may be long even where the true class is in doubt.
        """
        numbers = np.flatnonzero(self.differs)
        keys = -self.odds[numbers], (self.is_untestable & ~self.is_checked)[numbers]
        return np.asarray(numbers[np.lexsort(keys)])

    def painted(self, values: Array, window: Window, step: int = 1) -> Array:
        """(rows, columns): each pixel has its parcel's value, and 0 outside the parcels."""
        numbers = self.parcels.within(window, step)
        return np.asarray(values[numbers] * (numbers >= 0))

    def tiles(self, probabilities: bool = False) -> Tiles:
        for window in self.parcels.grid.window.tiles(_WRITTEN_SIDE, _WRITTEN_SIDE):
            numbers = self.parcels.within(window)
            tile = MapTile(
                window, *(each[numbers] * (numbers >= 0) for each in (self.codes, self.confidence))
            )
            if probabilities:
                planes = (column[numbers] for column in self.percent.T)
                yield ProbableTile(tile, dict(zip(self.known.tolist(), planes, strict=True)))
            else:
                yield tile

    def fields(self, classes: Sequence[MapClass]) -> dict[str, Array]:
        """What is added to the user's own fields. Masked values are null."""
        values, names = np.zeros(MAX_CLASSES + 1, np.int32), np.full(MAX_CLASSES + 1, None, object)
        is_shown = np.zeros(MAX_CLASSES + 1, bool)
        for entry in classes:
            values[entry.code], names[entry.code] = entry.value, None if entry.left_out else entry.name
            is_shown[entry.code] = not entry.left_out
        has_none, ranks = ~is_shown[self.codes], np.zeros(len(self.codes), np.int32)
        ranks[self.differing] = np.arange(1, len(self.differing) + 1)
        status = np.array([each.text for each in Status], object)[self.status]
        status[self.is_untestable & (self.status == Status.OK)] = "rare class"
        status[has_none & (self.confidence > 0)] = "unsure"
        status[has_none & (self.codes != NO_CLASS)] = "left out"
        return {
            "code": np.ma.masked_array(values[self.codes], has_none),
            "class": names[self.codes],
            "confidence": np.ma.masked_array(self.confidence.clip(0, 100).astype(np.int32), has_none),
            "declared": self.parcels.declared_names,
            "differs": self.differs,
            "rank": np.ma.masked_equal(ranks, 0),
            "status": status,
            "checked": self.is_checked,
        }

    def write_differing(self, path: Path, classes: Sequence[MapClass], inputs: Iterable[Path] = ()) -> None:
        """Just the parcels that differ from their declarations, the surest first, as a layer or a table."""
        from quadrat.io.exports.layer_writer import write_layer

        layer, rows = self.parcels.layer, self.differing
        own, zones, added = (
            {name: values[rows] for name, values in columns.items()}
            for columns in (layer.fields, layer.time_zones, self.fields(classes))
        )
        listed = replace(layer, geometries=layer.geometries[rows], fields=own, time_zones=zones)
        write_layer(path, listed, added, inputs)

    def summary(self) -> list[Message]:
        """How many parcels have a class, and what holds the others back."""
        counts = np.bincount(self.status, minlength=len(Status)).tolist()
        lines = [
            Message(
                "Parcels with a class: {count:,} of {total:,}.",
                count=int(np.count_nonzero(self.codes)),
                total=len(self.codes),
            ),
            *(
                Message("{status}: {count:,}.", status=status.title, count=count)
                for status, count in zip(Status, counts, strict=True)
                if status and count
            ),
        ]
        if self.declared.any():
            lines.append(Message("Differing from their declaration: {count:,}.", count=len(self.differing)))
        return lines


def chances_of(model: Model, samples: Samples, codes: ClassCodes) -> Array:
    """For each sample, the probability of its entry in `codes`."""
    chances, classifier = np.zeros(len(codes)), model.classifier
    for rows, features in model.batches(samples):
        chances[rows] = (classifier.probabilities(features) * (classifier.codes == codes[rows, None])).sum(
            axis=1
        )
    return chances


def is_layer_output(path: Path) -> bool:
    return path.suffix.lower() in _LAYER_OUTPUTS


def refuse_cleanup(options: MapOptions) -> None:
    if options.majority or options.minimum_pixels:
        raise QuadratError(
            "A parcel has one class throughout, so there is nothing to clean up. Leave out the majority "
            "filter and the minimum of pixels."
        )


def check_parcel_outputs(
    scene: Scene,
    outputs: MapOutputs,
    inputs: Iterable[Path],
    overwrite: bool = True,
    others: Sequence[Path] = (),
) -> None:
    """As `MapOutputs.check`, where a vector file or a table is the parcels themselves."""
    from quadrat.io.exports.layer_writer import check_layer_output

    inputs = list(inputs)
    if outputs.outline is not Outline.PIXELS:
        raise QuadratError("Parcels keep their own outlines. Leave out the choice of an outline.")
    if is_layer_output(outputs.map):
        check_layer_output(outputs.map, inputs, overwrite)
        check_outputs([*outputs.paths, *others], (), inputs, overwrite)
    else:
        outputs.check(scene.grid, inputs, overwrite, others)


def write_parcel_map(
    scene: Scene,
    found: ParcelClasses,
    classes: Sequence[MapClass],
    outputs: MapOutputs,
    inputs: Iterable[Path] = (),
    progress: Progress = no_progress,
) -> tuple[dict[int, int], tuple[Message, ...]]:
    """Writes the parcels with their classes, or for a raster's name the same classes as a raster.

    Returns the pixels of each class by its code, and notes on the names of fields.
    """
    from quadrat.io.exports.layer_writer import write_layer

    inputs = (*scene.files, *inputs)
    check_parcel_outputs(scene, outputs, inputs)

    def write_rasters(path: Path) -> dict[int, int]:
        recipe = MapRecipe(outputs=replace(outputs, map=path))
        tiles = found.tiles(recipe.needs_probabilities)
        return write_map(scene, tiles, classes, recipe, inputs=inputs, progress=progress)

    if not is_layer_output(outputs.map):
        return write_rasters(outputs.map), ()
    if outputs.confidence or outputs.probabilities:
        with TemporaryDirectory() as folder:
            write_rasters(Path(folder) / "map.tif")
    notes = write_layer(outputs.map, found.parcels.layer, found.fields(classes), inputs)
    pixels = np.bincount(found.codes, found.parcels.sizes, MAX_CLASSES + 1)
    return {entry.code: int(pixels[entry.code]) for entry in classes if not entry.left_out}, notes
