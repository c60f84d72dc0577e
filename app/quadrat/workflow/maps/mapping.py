"""Applying a model to an image, tile by tile: for the view, and streamed to a file."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

from quadrat.arrays import Array, Mask
from quadrat.features.cleanup import Cleanup
from quadrat.io.exports.class_map import NO_CLEANUP, MapTile, write_class_map
from quadrat.io.images.image import Image
from quadrat.learning.model import Model
from quadrat.learning.svm import Svm
from quadrat.legend import MapClass
from quadrat.messages import QuadratError
from quadrat.progress import Progress, no_progress
from quadrat.tiles import Window
from quadrat.workflow.maps.threads import in_parallel
from quadrat.workflow.maps.tile_features import TileFeatures


def map_tile(
    features: TileFeatures, model: Model, window: Window, step: int = 1, confidence: bool = True
) -> MapTile:
    """One result for each `step` pixels. At step 1, a tile of the fixed grid equals the export's."""
    samples, valid = features.tile(window, step, context=model.context is not None)
    codes, percent = model.predict(samples if valid.all() else samples.where(valid.ravel()), confidence)
    return MapTile(window, _laid_out(codes, valid), None if percent is None else _laid_out(percent, valid))


def export_map(
    image: Image,
    model: Model,
    classes: Sequence[MapClass],
    path: Path,
    *,
    confidence_path: Path | None = None,
    cleanup: Cleanup = NO_CLEANUP,
    inputs: Iterable[Path] = (),
    progress: Progress = no_progress,
    show_left_out: bool = False,
) -> dict[int, int]:
    """Returns the pixels of each class. Workers read and classify while the calling thread writes."""
    if model.context is not None and not image.has_neighbours:
        raise QuadratError(
            "The model looks at each pixel's surroundings, which {path} does not hold. "
            "Give a whole image, or train a model with spatial context off.",
            path=image.spec.paths[0],
        )
    features = TileFeatures(image, model.context, cache_bytes=0)
    height = width = features.tile_size
    if image.stored_by_rows and model.context is None and isinstance(model.classifier, Svm):
        # Whole rows are several times as quick to read, and an SVM gives a pixel the same bits in any window.
        width = min(image.grid.width, features.tile_size**2)
        height = features.tile_size**2 // width
    tiles = in_parallel(
        lambda window: map_tile(features, model, window, confidence=confidence_path is not None),
        image.grid.window.tiles(height, width),
        features.workers,
    )
    with closing(tiles):
        return write_class_map(
            path,
            image.grid,
            classes,
            tiles,
            confidence_path=confidence_path,
            cleanup=cleanup,
            inputs=(*image.files, *inputs),
            progress=progress,
            show_left_out=show_left_out,
        )


def _laid_out(results: Array, valid: Mask) -> Array:
    if len(results) == valid.size:
        return results.reshape(valid.shape)
    tile = np.zeros(valid.shape, np.uint8)
    tile[valid] = results
    return tile
