"""From the analyst's answers, however many, to a training set that is quick to read and to learn."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from quadrat.features.extractor import Extractor
from quadrat.features.samples import LabelledSamples
from quadrat.features.space import spatial_among
from quadrat.io.labels.placing import lattice_steps, patches
from quadrat.labels import EARLIER, UNASKED, Labels
from quadrat.learning.reduction import regions, spread_rows
from quadrat.learning.rims import is_inside, rim_weights
from quadrat.learning.sites import Sites, find_sites, merged, sites_of_regions
from quadrat.messages import Message, QuadratError
from quadrat.progress import Progress
from quadrat.workflow.loop.scene_features import SceneFeatures

MOST_LABELS = 3000


class TrainingSet(NamedTuple):
    labels: LabelledSamples
    sites: Sites
    extractors: list[Extractor]
    """The families that every label has."""
    notes: list[Message]


def gather(
    features: SceneFeatures, answers: Labels, transferred: LabelledSamples | None, progress: Progress
) -> TrainingSet:
    """Every answered question, and an even spread of the other labels."""
    notes, scene, extractors = [], features.scene, list(features.pipeline.values())
    if transferred and spatial_among(extractors):
        extractors = [each for each in extractors if not each.halo]
        if not extractors:
            raise QuadratError(
                "Some labels are spectra with no surroundings, which the chosen features need. "
                "Add “components” to the features, or leave those labels out."
            )
        notes.append(Message("Some labels are spectra with no surroundings, so the map uses spectra alone."))
    named, width = answers.named, scene.grid.width
    free = np.flatnonzero(named.rounds == UNASKED)
    areas = lattice_steps(named.pixels[free], named[free].distinct_groups, width) ** 2
    kept = free[spread_rows(named.pixels[free], named.codes[free], width, MOST_LABELS, areas)]
    rows = np.union1d(np.flatnonzero(named.rounds != UNASKED), kept)
    samples, valid = features.store.labelled(named.pixels[rows], spatial_among(extractors), progress)
    if hidden := int(np.count_nonzero(~valid)):
        notes.append(Message("Labels left out because their pixels are masked: {count:,}.", count=hidden))
    own = LabelledSamples.placed(named[rows], samples)[valid]
    if scene.is_table:
        sites = _by_region(own)
    else:
        sites = find_sites(np.column_stack(np.divmod(own.pixels, width)), own.codes, features.ground)
        spectra = features.statistics.standard.apply(own.samples.spectra)
        rims = rim_weights(spectra, sites.numbers, is_inside(named, rows[valid], width))
        # Labels of one class that touch are one group, however they were given.
        groups = merged(own.distinct_groups, patches(own.pixels, own.codes, width))
        own = replace(own, weights=rims, groups=groups)
    parts = [own]
    if transferred:
        # Spectra have no places, so they are laid in a row.
        parts.append(transferred[spread_rows(np.arange(len(transferred)), transferred.codes, 1, MOST_LABELS)])
        theirs = _by_region(parts[1])
        sites = Sites(np.r_[sites.numbers, len(own) + theirs.numbers], np.r_[sites.weights, theirs.weights])
    labels = LabelledSamples.joined(parts)
    if len(labels) < (offered := len(named) - hidden + len(transferred or ())):
        notes.append(
            Message(
                "To stay quick, training uses {used:,} of the {offered:,} labelled pixels.",
                used=len(labels),
                offered=offered,
            )
        )
    return TrainingSet(
        replace(labels, weights=labels.weights * sites.weights), sites, extractors, notes + features.notes
    )


def _by_region(labels: Labels) -> Sites:
    """Each ROI is a site, and so is each class of the earlier images.

    Their labels share another day's light and season. However well they predict each other, that says nothing
    of how closely they may be followed in this image.
    """
    groups = np.where(labels.pixels == EARLIER, -1, labels.distinct_groups)
    return sites_of_regions(regions(labels.codes, groups))
