"""Applying a model to a scene, tile by tile: for the view, and streamed to a file."""

from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from pathlib import Path

from quadrat.arrays import Mask
from quadrat.features.cleanup import Cleanup
from quadrat.features.samples import Samples
from quadrat.io.exports.map_writer import NO_CLEANUP, MapTile, write_class_map
from quadrat.learning.classifiers.svm import Svm
from quadrat.learning.model import Model
from quadrat.legend import MapClass
from quadrat.messages import QuadratError
from quadrat.progress import Progress, no_progress
from quadrat.scene.scene import Scene
from quadrat.tiles import Window
from quadrat.workflow.maps.feature_store import FeatureStore
from quadrat.workflow.maps.threads import in_parallel


def classified(
    model: Model, window: Window, samples: Samples, valid: Mask, confidence: bool = True
) -> MapTile:
    codes, percent = model.predict(samples, confidence, valid.ravel())
    return MapTile(
        window, codes.reshape(valid.shape), None if percent is None else percent.reshape(valid.shape)
    )


def map_tiles(scene: Scene, model: Model, confidence: bool = False) -> Generator[MapTile]:
    """The whole map, row by row. Workers read and classify while the caller writes."""
    spatial = model.space.spatial
    if spatial and scene.is_table:
        raise QuadratError(
            "The model looks at each pixel's surroundings, which {path} does not hold. "
            "Give a whole image, or train a model with spatial context off.",
            path=scene.name,
        )
    store = FeatureStore(scene, caching=False)
    height = width = store.tile_size
    if scene.stored_by_rows and not spatial and isinstance(model.classifier, Svm):
        # Whole rows are several times as quick to read, and an SVM gives a pixel the same bits in any window.
        width = min(scene.grid.width, store.tile_size**2)
        height = store.tile_size**2 // width
    return in_parallel(
        lambda window: classified(model, window, *store.tile(window, spatial), confidence),
        scene.grid.window.tiles(height, width),
        store.workers(spatial),
    )


def export_map(
    scene: Scene,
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
    """Returns the pixels of each class."""
    with closing(map_tiles(scene, model, confidence_path is not None)) as tiles:
        return write_class_map(
            path,
            scene.grid,
            classes,
            tiles,
            confidence_path=confidence_path,
            cleanup=cleanup,
            inputs=(*scene.files, *inputs),
            progress=progress,
            show_left_out=show_left_out,
        )
