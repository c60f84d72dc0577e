"""Applying a model to a scene, tile by tile."""

from collections.abc import Callable, Generator, Iterable

import numpy as np

from quadrat.arrays import Array, Mask
from quadrat.decision import BY_VOTE, Decision
from quadrat.features.samples import Samples
from quadrat.io.array_cache import ArrayCache
from quadrat.io.exports.map_writer import MapTile, ProbableTile
from quadrat.io.folders import cache_folder
from quadrat.learning.classifiers.svm import Svm
from quadrat.learning.model import Model
from quadrat.messages import QuadratError
from quadrat.scene.scene import Scene
from quadrat.threads import in_parallel
from quadrat.tiles import Window
from quadrat.workflow.maps.feature_store import FeatureStore, SizedCache
from quadrat.workflow.maps.recipe import MapRecipe

_CACHED_MAP_BYTES = 2**30


def decided(model: Model, decision: Decision, samples: Samples, valid: Mask) -> tuple[Array, Array]:
    """Each sample's code and confidence."""
    known = model.classifier.codes
    if (decision := decision.among(known)).target is not None:
        return decision.apply(*model.predict_with_probabilities(samples, valid), known)
    codes, confidence = model.predict(samples, True, valid)
    assert confidence is not None
    return decision.apply(codes, confidence, None, known)


def map_tiles(
    scene: Scene,
    model: Model,
    recipe: MapRecipe,
    *,
    within: Window | None = None,
    confidence: bool = False,
    probabilities: bool = False,
    cache_key: str | None = None,
    watch: Callable[[Window, Samples, Mask], None] | None = None,
    shared: SizedCache | None = None,
) -> Generator[MapTile | ProbableTile]:
    """The whole map before clean-up, or the tiles that cover `within`, row by row. Workers run ahead.

    The tiles hold what the recipe's outputs need, and `confidence` and `probabilities` ask for more. With a
    `cache_key`, which must stand for the scene, the model and the decision, tiles are kept on disk, and those
    that are there already are not classified again. Probabilities are too large to keep. `watch` is shown
    the features of each tile, on a worker's thread. `shared` is that of `FeatureStore`.
    """
    spatial, decision = model.space.spatial, recipe.decision
    if spatial and scene.is_table:
        raise QuadratError(
            "The model looks at each pixel's surroundings, which {path} does not hold. "
            "Give a whole image, or train a model with spatial context off.",
            path=scene.name,
        )
    store, within = FeatureStore(scene, False, shared), within or scene.grid.window
    confidence = confidence or recipe.needs_confidence or cache_key is not None
    probabilities = probabilities or recipe.needs_probabilities

    def classify(window: Window) -> Array:
        samples, valid = store.tile(window, spatial)
        if watch:
            watch(window, samples, valid)
        if (wanted := window.clipped(within)) != window:
            valid = valid & wanted.mask_in(window)
        planes = _planes(model, decision, samples, valid.ravel(), confidence, probabilities)
        return planes.reshape(-1, *valid.shape)

    work = _cached(classify, cache_key, reuse=not probabilities) if cache_key else classify
    height = width = store.tile_size
    if scene.stored_by_rows and not spatial and isinstance(model.classifier, Svm):
        # Whole rows are several times as quick to read, and an SVM gives a pixel the same bits in any window.
        width = min(within.width, store.tile_size**2)
        height = store.tile_size**2 // width
    return in_parallel(
        lambda window: tile_of(window, work(window), model),
        store.tiles_in(within) if spatial else within.tiles(height, width),
        store.workers(spatial),
    )


def tile_of(window: Window, planes: Array, model: Model) -> MapTile | ProbableTile:
    """`planes` are (1, 2 or 2 + the model's classes, rows, columns): codes, confidence, probabilities."""
    tile = MapTile(window, *planes[:2])
    if len(planes) <= 2:
        return tile
    return ProbableTile(tile, dict(zip(model.classifier.codes.tolist(), planes[2:], strict=True)))


def joined_planes(tiles: Iterable[MapTile | ProbableTile], whole: Window) -> Array:
    """The planes that `tile_of` takes, for a window that these tiles cover."""
    planes = None
    for each in tiles:
        tile, percent = each if isinstance(each, ProbableTile) else (each, {})
        own = [plane for plane in (tile.codes, tile.confidence, *percent.values()) if plane is not None]
        planes = np.zeros((len(own), whole.height, whole.width), np.uint8) if planes is None else planes
        planes[:, *tile.window.relative_to(whole).slices] = own
    assert planes is not None
    return planes


def _planes(
    model: Model, decision: Decision, samples: Samples, valid: Mask, confidence: bool, probabilities: bool
) -> Array:
    """(planes, samples) uint8, in the order that `tile_of` takes."""
    if probabilities:
        known, found = model.classifier.codes, model.predict_with_probabilities(samples, valid)
        return np.vstack([*decision.among(known).apply(*found, known), found.percent.T], dtype=np.uint8)
    if confidence or decision != BY_VOTE:
        return np.array(decided(model, decision, samples, valid), np.uint8)
    return model.predict(samples, False, valid).codes[None]


def _cached(classify: Callable[[Window], Array], key: str, reuse: bool) -> Callable[[Window], Array]:
    cache = ArrayCache(cache_folder() / "maps", _CACHED_MAP_BYTES)

    def fetch(window: Window) -> Array:
        name = "-".join(map(str, (key, *window)))
        if not reuse or (planes := cache.get(name)) is None:
            planes = classify(window)
            cache.put(name, planes[:2])
        return planes

    return fetch
