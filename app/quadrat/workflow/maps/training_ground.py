"""Samples of a scene's ground in a model's features, at a cost that the scene's size does not set."""

from collections.abc import Iterable
from contextlib import closing

import numpy as np

from quadrat.arrays import Array, PixelIndices
from quadrat.features.coarse import STRIDE
from quadrat.features.extractor import Extractor, FilterExtractor
from quadrat.features.samples import LabelledSamples, Samples
from quadrat.features.smoothing import Smoothing
from quadrat.features.space import FeatureSpace
from quadrat.learning.distances import cluster_centres
from quadrat.learning.familiar_ground import FamiliarGround, comparing_space
from quadrat.learning.reduction import fair_rows
from quadrat.project.model_file import TrainingGround
from quadrat.scene.resampling import nominal_pixel_size
from quadrat.threads import in_parallel
from quadrat.tiles import Window
from quadrat.workflow.maps.feature_store import FeatureStore
from quadrat.workflow.maps.parcel_store import ParcelStore
from quadrat.workflow.maps.scene_sampling import statistics_of

SAMPLED_PIXELS = 2000
_MOST_LABELS = 500
_BLOCKS_A_SIDE = 4
_PATCH_SIDE, _PATCHES_A_SIDE, _DISTINCT_PATCHES = 32, 6, 12
# Up to here, patches with their halos would cost as much as the scene's own tiles.
_SMALL_SCENE_PIXELS = 2**19


def training_ground(
    store: FeatureStore, space: FeatureSpace, labels: LabelledSamples, fitted: Iterable[Extractor]
) -> TrainingGround:
    """What a model with this space knows of the store's scene: its pixel size, its ground and its labels.

    `fitted` are all the extractors that the model's were chosen from.
    """
    # Ground is compared pixel by pixel, whatever the unit of the map.
    store = store.pixel_store if isinstance(store, ParcelStore) else store
    scene, fitted, random = store.scene, list(fitted), np.random.default_rng(0)
    if not any(isinstance(each, FilterExtractor) for each in (*fitted, *space.extractors)):
        # Another season shows in a pixel's surroundings, even to a model that does not map by them.
        fitted += filter(None, [Smoothing.fit(statistics_of(scene))])
    space = comparing_space(space, fitted)
    known = [
        _label_features(store, space, labels[fair_rows(labels.codes, labels.groups, _MOST_LABELS, random)])
    ]
    pixels, spectra, _ = scene.sample(SAMPLED_PIXELS)
    if _takes_patches(store, space):
        # Evenly spread patches may miss a small lake, so each kind of spectrum gets a patch too.
        standardised = (spectra - spectra.mean(axis=0)) / (spectra.std(axis=0) + 1e-12)
        known += _patches(
            store, space, pixels[cluster_centres(standardised, _DISTINCT_PATCHES, random)], _MOST_LABELS
        )
    typical, blocks = _sample(store, space, pixels, spectra)
    familiar = FamiliarGround(np.vstack([typical, *known]), blocks)
    return TrainingGround(None if scene.is_table else nominal_pixel_size(scene.grid), space, familiar)


def _label_features(store: FeatureStore, space: FeatureSpace, labels: LabelledSamples) -> Array:
    # A project's stored model may have other extractors than those that its labels were last read with.
    placed = labels.pixels[labels.pixels >= 0]
    return space.features(store.labelled(placed, space.spatial)[0] if space.spatial else labels.samples)


def sampled_features(store: FeatureStore, space: FeatureSpace) -> Array:
    """The (pixels, features) of valid pixels that are spread evenly over the scene."""
    return _sample(store, space, *store.scene.sample(SAMPLED_PIXELS)[:2])[0]


def _sample(
    store: FeatureStore, space: FeatureSpace, pixels: PixelIndices, spectra: Array
) -> tuple[Array, Array]:
    """Features from around these pixels, and for each row the block of the scene that it comes from."""
    width = store.scene.grid.width
    if _takes_patches(store, space):
        centres = pixels[np.unique(_blocks(pixels, width, _PATCHES_A_SIDE), return_index=True)[1]]
        patches = _patches(store, space, centres, SAMPLED_PIXELS)
        return np.vstack(patches), np.repeat(np.arange(len(patches)), list(map(len, patches)))
    samples = store.at(pixels, space.spatial)[0] if space.spatial else Samples(spectra)
    return space.features(samples), _blocks(pixels, width, _BLOCKS_A_SIDE)


def _takes_patches(store: FeatureStore, space: FeatureSpace) -> bool:
    return bool(space.spatial) and store.scene.extent.size > _SMALL_SCENE_PIXELS


def _patches(store: FeatureStore, space: FeatureSpace, centres: Array, count: int) -> list[Array]:
    """The features of about `count` valid pixels in all, from a small patch around each centre."""
    grid = store.scene.grid

    def sample(centre: int) -> Array:
        top, left = ((place - _PATCH_SIDE // 2) // STRIDE * STRIDE for place in divmod(centre, grid.width))
        patch = Window(top, left, _PATCH_SIDE, _PATCH_SIDE).clipped(grid.frame_at(centre // grid.width))
        samples, valid = store.tile(patch, space.spatial, keep=False)
        places = np.random.default_rng(centre).permutation(np.flatnonzero(valid))
        return space.features(samples[places[: count // len(centres)]])

    with closing(in_parallel(sample, centres.tolist(), store.workers(space.spatial))) as found:
        return list(found)


def _blocks(pixels: PixelIndices, width: int, per_side: int) -> Array:
    """Each pixel's block. Blocks hold equally many pixels, whatever the shape of the valid ground."""
    blocks, columns = np.empty(len(pixels), np.int64), pixels % width
    for strip, members in enumerate(np.array_split(np.argsort(pixels), per_side)):
        across = members[np.argsort(columns[members], kind="stable")]
        for number, own in enumerate(np.array_split(across, per_side)):
            blocks[own] = strip * per_side + number
    return blocks
