"""A labelled area in a project: the rest of it becomes ordinary labels of "Something else"."""

import numpy as np
import shapely

from quadrat.io.exports.outlines import on_image
from quadrat.io.labels.label_set import LabelClass, LabelSet
from quadrat.io.labels.labelled_area import unlabelled_within
from quadrat.labels import Labels, Role
from quadrat.legend import the_rest
from quadrat.messages import QuadratError, tr
from quadrat.progress import Progress
from quadrat.project.history import StepSource
from quadrat.scene.label_reading import valid_at
from quadrat.scene.scene import Scene
from quadrat.workflow.session.session import Session

_MOST_PIXELS = 100_000
"""Thirty times what training reads, and few enough that every later answer is still saved at once."""


def find_the_rest(scene: Scene, labels: Labels, area: shapely.Geometry, progress: Progress) -> LabelSet:
    """The valid pixels with no label in a shape drawn in (column, row) coordinates."""
    if not (area := on_image(area, scene.grid)).area:
        raise QuadratError("The area lies outside the image, so nothing was changed.")
    rest = unlabelled_within(area, labels.pixels, labels.distinct_groups, scene.grid, _MOST_PIXELS)
    found = LabelSet((LabelClass(tr("Something else")),), 0 * rest.groups, rest.groups, rest.pixels)
    return found.subset(valid_at(scene, progress, rest.pixels))


def label_the_rest(session: Session, found: LabelSet) -> None:
    """One undo step, which adds the class if it is new. A pixel labelled meanwhile keeps its label."""
    assert found.pixels is not None
    is_taken = session.labels().holds(found.pixels) | np.isin(found.pixels, session.validation_pixels)
    if is_taken.all():
        raise QuadratError("Every pixel there has a label or no data, so nothing was changed.")
    rest = the_rest(session.classes)
    pairing = [rest.code if rest else None]
    session.import_labels(None, found.subset(~is_taken), Role.TRAINING, pairing, StepSource.REGION)
