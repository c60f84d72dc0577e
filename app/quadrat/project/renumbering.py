"""What a project keeps by flat pixel index, moved to the wider grid that a wider image gives a collection."""

from dataclasses import replace

import numpy as np

from quadrat.edits import PixelRuns
from quadrat.io.collection_grid import renumbered
from quadrat.io.grid import Grid
from quadrat.project.documents import RoundLog, Validation
from quadrat.project.history import AddEdit, Change, SetLabels


def renumbered_change(change: Change, before: Grid, after: Grid) -> Change:
    match change:
        case SetLabels(labels=labels):
            return replace(change, labels=replace(labels, pixels=renumbered(labels.pixels, before, after)))
        case AddEdit(edit=edit):
            starts, ends = edit.ground.ends[::2], edit.ground.ends[1::2]
            moved = renumbered(starts, before, after)
            ground = PixelRuns(np.column_stack([moved, moved + ends - starts]).ravel(), after.width)
            return replace(change, edit=replace(edit, ground=ground))
    return change


def renumbered_rounds(log: RoundLog, before: Grid, after: Grid) -> RoundLog:
    """With no question open, and without what the loop remembers, which was of other features."""
    rounds = (
        each._replace(pixels=renumbered(np.array(each.pixels), before, after).tolist()) for each in log.rounds
    )
    return RoundLog(tuple(rounds), len(log.rounds))


def renumbered_validation(validation: Validation, before: Grid, after: Grid) -> Validation:
    if (sample := validation.sample) is None:
        return validation
    pixels = tuple(renumbered(np.array(sample.pixels), before, after).tolist())
    return replace(validation, sample=replace(sample, pixels=pixels))
