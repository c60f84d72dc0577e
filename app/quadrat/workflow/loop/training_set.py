"""From the analyst's answers, however many, to a training set that is quick to read and to learn."""

from dataclasses import replace

import numpy as np

from quadrat.arrays import Array
from quadrat.features.extractor import Extractor
from quadrat.features.samples import LabelledSamples
from quadrat.features.space import spatial_among
from quadrat.labels import UNASKED, Labels
from quadrat.learning.reduction import fair_rows, random_rows, region_weights
from quadrat.learning.rims import is_inside, rim_weights
from quadrat.messages import Message, QuadratError
from quadrat.progress import Progress
from quadrat.scene.scene import Scene
from quadrat.workflow.loop.scene_features import SceneFeatures

MOST_LABELS = 3000
_FEW_REGIONS = 100
_CELLS, _COVERING = 32, 0.8


def gather(
    features: SceneFeatures, answers: Labels, transferred: LabelledSamples | None, progress: Progress
) -> tuple[LabelledSamples, list[Extractor], list[Message]]:
    """Every answer and a fair share of the other labels, with the families that all of them have."""
    notes, scene, extractors = [], features.scene, list(features.pipeline.values())
    if transferred and spatial_among(extractors):
        extractors = [each for each in extractors if not each.halo]
        if not extractors:
            raise QuadratError(
                "Some labels are spectra with no surroundings, which the chosen features need. "
                "Add “components” to the features, or leave those labels out."
            )
        notes.append(Message("Some labels are spectra with no surroundings, so the map uses spectra alone."))
    named = answers.named
    named = replace(named, groups=named.distinct_groups)
    free = np.flatnonzero(named.rounds == UNASKED)
    is_sample = len(free) > MOST_LABELS and _covers_the_ground(scene, named[free])
    kept, weights = _thinned(named[free], is_sample)
    rows, lift = np.union1d(np.flatnonzero(named.rounds != UNASKED), free[kept]), np.ones(len(named))
    lift[free[kept]] = weights
    samples, valid = features.store.labelled(named.pixels[rows], spatial_among(extractors), progress)
    if hidden := int(np.count_nonzero(~valid)):
        notes.append(Message("Labels left out because their pixels are masked: {count:,}.", count=hidden))
    own = LabelledSamples.placed(named[rows], samples, lift[rows])[valid]
    inside = is_inside(named, rows[valid], scene.grid.width)
    # A sample's patches say only how dense it is.
    groups = np.arange(len(own)) if is_sample else own.groups
    if not scene.is_table:
        groups = _with_touching_joined(own, groups, scene.grid.width)
        spectra = features.statistics.standard.apply(own.samples.spectra)
        own = replace(own, weights=own.weights * rim_weights(spectra, groups, inside))
    parts = [replace(own, groups=groups)]
    if transferred:
        kept, weights = _thinned(transferred, len(np.unique(transferred.groups)) == len(transferred))
        parts.append(replace(transferred[kept], weights=transferred.weights[kept] * weights))
    labels = LabelledSamples.joined(parts)
    if len(labels) < (offered := len(named) - hidden + len(transferred or ())):
        notes.append(
            Message(
                "To stay quick, training uses {used:,} of the {offered:,} labelled pixels.",
                used=len(labels),
                offered=offered,
            )
        )
    if features.lacks_weights:
        notes.append(
            Message(
                "Pretrained networks would map this imagery better. Run “quadrat weights” once to get them."
            )
        )
    return (
        replace(labels, weights=labels.weights * region_weights(labels.codes, labels.groups)),
        extractors,
        notes,
    )


def _thinned(labels: Labels, is_sample: bool) -> tuple[Array, Array]:
    """Rows and weights. A sample keeps its class shares; drawn regions are evened out."""
    if is_sample:
        return random_rows(labels.codes, MOST_LABELS, np.random.default_rng(0))
    rows = fair_rows(labels.codes, labels.groups, MOST_LABELS, np.random.default_rng(0))
    return rows, np.ones(len(rows))


def _covers_the_ground(scene: Scene, labels: Labels) -> bool:
    """Whether labels lie all over the part of the scene that they span, as a sample or a full map does."""
    if len(np.unique(labels.groups)) <= _FEW_REGIONS:
        return False
    places, ground = (
        np.array(np.divmod(each, scene.grid.width)) for each in (labels.pixels, scene.sample(4000).pixels)
    )
    first, extent = places.min(axis=1, keepdims=True), np.ptp(places, axis=1, keepdims=True) + 1
    labelled, valid = (((each - first) * _CELLS // extent).T for each in (places, ground))
    valid = valid[((valid >= 0) & (valid < _CELLS)).all(axis=1)]
    return len(valid) > 0 and np.isin(valid @ (_CELLS, 1), labelled @ (_CELLS, 1)).mean() > _COVERING


def _with_touching_joined(labels: Labels, groups: Array, width: int) -> Array:
    """Free labels of one class that touch are one patch, however they were given."""
    free = labels.rounds == UNASKED
    if np.count_nonzero(free) < 2:
        return groups
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components
    from scipy.spatial import KDTree

    numbers, group_of = np.unique(groups, return_inverse=True)
    places = np.column_stack([*np.divmod(labels.pixels, width), 2 * labels.codes.astype(np.int64)])
    pairs = group_of[free][KDTree(places[free]).query_pairs(1.5, output_type="ndarray")]
    links = coo_array((np.ones(len(pairs)), pairs.T), shape=(len(numbers), len(numbers)))
    patches: Array = connected_components(links, directed=False)[1][group_of]
    return patches
