"""From the analyst's answers, however many, to a training set that is quick to read and to learn."""

from dataclasses import dataclass

import numpy as np

from quadrat.arrays import Array
from quadrat.features.samples import Samples
from quadrat.learning.reduction import fair_rows, region_weights, rows_in_few_tiles
from quadrat.legend import NO_CLASS
from quadrat.messages import Message
from quadrat.progress import Progress
from quadrat.workflow.loop.inputs import Answers, Carried
from quadrat.workflow.loop.pool import joined
from quadrat.workflow.loop.survey import Survey

MOST_LABELS = 3000
_SECONDS_FOR_TILES = 6
_FEWEST_WITH_CONTEXT = 1000
_FEW_REGIONS = 100


@dataclass(frozen=True)
class TrainingSet:
    samples: Samples
    codes: Array
    groups: Array
    pixels: Array
    """-1 for a carried label."""
    rounds: Array
    weights: Array
    notes: list[Message]


def gather(survey: Survey, answers: Answers, context: str, progress: Progress) -> TrainingSet:
    """Every answer to a question, and a fair share of the other labels."""
    notes = []
    named = answers.codes != NO_CLASS
    asked, free = np.flatnonzero(named & (answers.rounds >= 0)), np.flatnonzero(named & (answers.rounds < 0))
    carried = answers.carried if answers.carried is not None and len(answers.carried.codes) else None
    with_context = context != "off" and survey.context_filter is not None
    if with_context and carried is not None and carried.samples.context is None:
        with_context = False
        notes.append(Message("Some labels are spectra with no surroundings, so the map uses spectra alone."))
    offered = len(asked) + len(free) + (len(carried.codes) if carried else 0)
    if with_context and len(free):
        near = _in_few_tiles(survey, answers, free)
        if _stands_for(answers.codes[near], answers.codes[free]):
            free = near
        elif context == "auto":
            with_context = False
            notes.append(
                Message(
                    "The labels are scattered too widely to try spatial context quickly, so the map "
                    "uses spectra alone. To use it all the same, turn spatial context on in the learning "
                    "settings (--context on)."
                )
            )
    rows = np.union1d(asked, free[_fair(answers.codes[free], answers.groups[free])])
    samples, valid = survey.samples(answers.pixels[rows], with_context, progress)
    if not valid.all():
        hidden = int((~valid).sum())
        notes.append(Message("Labels left out because their pixels are masked: {count:,}.", count=hidden))
        offered -= hidden
    codes, groups, pixels, rounds = (
        column[rows[valid]] for column in (answers.codes, answers.groups, answers.pixels, answers.rounds)
    )
    if survey.image.has_neighbours:
        groups = _with_touching_joined(groups, codes, pixels, rounds < 0, survey.image.grid.width)
    labels = TrainingSet(
        samples[valid], codes.astype(np.uint8), groups, pixels, rounds, region_weights(codes, groups), notes
    )
    if carried is not None:
        labels = _with_carried(labels, carried, with_context)
    if len(labels.codes) < offered:
        notes.append(
            Message(
                "To stay quick, training uses {used:,} of the {offered:,} labelled pixels, "
                "shared fairly among classes and regions.",
                used=len(labels.codes),
                offered=offered,
            )
        )
    return labels


def _fair(codes: Array, groups: Array) -> Array:
    return fair_rows(codes, groups, MOST_LABELS, np.random.default_rng(0))


def _in_few_tiles(survey: Survey, answers: Answers, free: Array) -> Array:
    """Context is computed a tile at a time. While regions and single labels are few, each keeps a tile."""
    tiles = survey.tile_numbers(answers.pixels[free])
    _, firsts = np.unique(answers.groups[free], return_index=True)
    needed = tiles[firsts if len(firsts) <= _FEW_REGIONS else []]
    limit = survey.tiles_within(_SECONDS_FOR_TILES)
    kept: Array = free[rows_in_few_tiles(answers.codes[free], tiles, needed, limit)]
    return kept


def _stands_for(some: Array, codes: Array) -> bool:
    enough = len(some) >= min(len(codes) / 2, _FEWEST_WITH_CONTEXT)
    return enough and len(np.unique(some)) == len(np.unique(codes))


def _with_touching_joined(groups: Array, codes: Array, pixels: Array, free: Array, width: int) -> Array:
    """Free labels of one class that touch are one patch, however they were given."""
    if np.count_nonzero(free) < 2:
        return groups
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components
    from scipy.spatial import KDTree

    numbers, group_of = np.unique(groups, return_inverse=True)
    places = np.column_stack([*np.divmod(pixels, width), 2 * codes.astype(np.int64)])
    pairs = group_of[free][KDTree(places[free]).query_pairs(1.5, output_type="ndarray")]
    links = coo_array((np.ones(len(pairs)), pairs.T), shape=(len(numbers), len(numbers)))
    patches: Array = connected_components(links, directed=False)[1][group_of]
    return patches


def _with_carried(labels: TrainingSet, carried: Carried, with_context: bool) -> TrainingSet:
    rows = _fair(carried.codes, carried.groups)
    samples, codes = carried.samples[rows], carried.codes[rows].astype(np.uint8)
    groups, nowhere = np.unique(carried.groups[rows], return_inverse=True)[1], np.full(len(rows), -1)
    return TrainingSet(
        joined([labels.samples, samples if with_context else Samples(samples.spectra)]),
        np.r_[labels.codes, codes],
        np.r_[labels.groups, labels.groups.max(initial=0) + 1 + groups],
        np.r_[labels.pixels, nowhere],
        np.r_[labels.rounds, nowhere],
        np.r_[labels.weights, carried.weights[rows] * region_weights(codes, groups)],
        labels.notes,
    )
