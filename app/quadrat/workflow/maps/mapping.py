"""Applying a model to a scene, tile by tile: for the view, and streamed to a file."""

from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

from quadrat.arrays import Array, Mask
from quadrat.decision import BY_VOTE, Decision
from quadrat.features.cleanup import Cleanup
from quadrat.features.samples import Samples
from quadrat.io.exports.map_writer import NO_CLEANUP, MapTile, ProbableTile, write_class_map
from quadrat.learning.classifiers.svm import Svm
from quadrat.learning.model import Model
from quadrat.legend import MapClass
from quadrat.messages import QuadratError
from quadrat.progress import Progress, no_progress
from quadrat.scene.scene import Scene
from quadrat.threads import Result, in_parallel
from quadrat.tiles import Window
from quadrat.workflow.maps.feature_store import FeatureStore


def decided(model: Model, decision: Decision, samples: Samples, valid: Mask) -> tuple[Array, Array]:
    """Each sample's code and confidence."""
    known = model.classifier.codes
    if (decision := decision.among(known)).target is not None:
        return decision.apply(*model.predict_with_probabilities(samples, valid), known)
    codes, confidence = model.predict(samples, True, valid)
    assert confidence is not None
    return decision.apply(codes, confidence, None, known)


def classified(
    model: Model,
    window: Window,
    samples: Samples,
    valid: Mask,
    confidence: bool = True,
    decision: Decision = BY_VOTE,
) -> MapTile:
    if not confidence and decision == BY_VOTE:
        return MapTile(window, model.predict(samples, False, valid.ravel()).codes.reshape(valid.shape))
    return MapTile(
        window, *(each.reshape(valid.shape) for each in decided(model, decision, samples, valid.ravel()))
    )


def map_tiles(
    scene: Scene,
    model: Model,
    confidence: bool = False,
    decision: Decision = BY_VOTE,
    within: Window | None = None,
) -> Generator[MapTile]:
    """The whole map, or a block of its tiles, row by row. Workers classify while the caller writes."""
    return _over_scene(
        scene, model, partial(classified, model, confidence=confidence, decision=decision), within
    )


def probable_tiles(
    scene: Scene, model: Model, decision: Decision = BY_VOTE, within: Window | None = None
) -> Generator[ProbableTile]:
    """As `map_tiles`, with each class's probability."""

    def work(window: Window, samples: Samples, valid: Mask) -> ProbableTile:
        known, found = model.classifier.codes, model.predict_with_probabilities(samples, valid.ravel())
        both = decision.among(known).apply(*found, known)
        planes = zip(known.tolist(), found.percent.T.reshape(-1, *valid.shape), strict=True)
        return ProbableTile(MapTile(window, *(each.reshape(valid.shape) for each in both)), dict(planes))

    return _over_scene(scene, model, work, within)


def _over_scene(
    scene: Scene, model: Model, work: Callable[[Window, Samples, Mask], Result], within: Window | None
) -> Generator[Result]:
    spatial, within = model.space.spatial, within or scene.grid.window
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
        width = min(within.width, store.tile_size**2)
        height = store.tile_size**2 // width
    return in_parallel(
        lambda window: work(window, *store.tile(window, spatial)),
        within.tiles(height, width),
        store.workers(spatial),
    )


def export_map(
    scene: Scene,
    model: Model,
    classes: Sequence[MapClass],
    path: Path,
    *,
    confidence_path: Path | None = None,
    probabilities_path: Path | None = None,
    decision: Decision = BY_VOTE,
    cleanup: Cleanup = NO_CLEANUP,
    inputs: Iterable[Path] = (),
    progress: Progress = no_progress,
    show_left_out: bool = False,
) -> dict[int, int]:
    """Returns the pixels of each class."""
    tiles: Generator[MapTile | ProbableTile] = (
        probable_tiles(scene, model, decision)
        if probabilities_path
        else map_tiles(scene, model, confidence_path is not None, decision)
    )
    with closing(tiles):
        return write_class_map(
            path,
            scene.grid,
            classes,
            tiles,
            confidence_path=confidence_path,
            probabilities_path=probabilities_path,
            cleanup=cleanup,
            inputs=(*scene.files, *inputs),
            progress=progress,
            show_left_out=show_left_out,
        )
