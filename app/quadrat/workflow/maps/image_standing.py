"""How a model stands on each image of a collection: how unsure it is there, and how much is new to it."""

from typing import NamedTuple

import numpy as np

from quadrat.arrays import groups
from quadrat.features.samples import LabelledSamples
from quadrat.learning.familiar_ground import FamiliarGround, comparing_space
from quadrat.learning.model import Model
from quadrat.learning.reduction import fair_rows, ranks_within
from quadrat.workflow.maps.lattice import Lattice

_POINTS, _FEWEST_POINTS_AN_IMAGE, _MOST_LABELS = 10_000, 100, 1000


class Standing(NamedTuple):
    """Both run from 0 to 1. They rank the images, and neither predicts accuracy."""

    doubt: float
    """One minus the map's mean confidence."""
    unfamiliar: float
    """The share of the ground that is further from every label than the labels are from each other."""


def image_standings(lattice: Lattice, model: Model, labels: LabelledSamples) -> dict[int, Standing]:
    """By the image's number, for those of which the lattice has seen something so far."""
    random, space = np.random.default_rng(0), comparing_space(model.space, lattice.extractors)
    placed = labels[labels.pixels >= 0]
    placed = placed[fair_rows(placed.codes, placed.groups, _MOST_LABELS, random)]
    points = random.permutation(lattice.valid_points())
    most = max(_POINTS // len(lattice.store.scene.grid.frames), _FEWEST_POINTS_AN_IMAGE)
    points = np.sort(points[ranks_within(lattice.images_at(points)) < most])
    if not (len(points) and len(placed)):
        return {}
    known = space.features(lattice.store.labelled(placed.pixels, space.spatial)[0])
    samples, valid = lattice.samples_at(points)
    confidence = model.predict(samples, True, valid).confidence
    assert confidence is not None
    is_remote = FamiliarGround(known, placed.distinct_groups).remoteness(space.features(samples)) > 1
    return {
        image: Standing(1 - float(confidence[rows].mean()) / 100, float(is_remote[rows].mean()))
        for image, rows in groups(lattice.images_at(points))
    }
