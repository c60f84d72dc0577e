"""From the analyst's answers, however many, to a training set that is quick to read and to learn."""

from dataclasses import dataclass

import numpy as np

from quadrat.arrays import Array
from quadrat.features.samples import Samples
from quadrat.learning.reduction import fair_rows, random_rows, region_weights, rows_in_few_tiles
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
_CELLS, _COVERING = 32, 0.8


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
    all_groups, lift = answers.groups, np.ones(len(answers.codes))
    is_many = len(free) > MOST_LABELS and len(np.unique(answers.groups[free])) > _FEW_REGIONS
    if is_many and _covers_the_ground(survey, answers.pixels[free]):
        # Their class shares are the scene's, and their patches say only how dense they are.
        kept, weights = random_rows(answers.codes[free], MOST_LABELS, np.random.default_rng(0))
        free, all_groups = free[kept], all_groups.copy()
        lift[free], all_groups[free] = weights, all_groups.max() + 1 + np.arange(len(free))
    else:
        free = free[_fair(answers.codes[free], answers.groups[free])]
    rows = np.union1d(asked, free)
    samples, valid = survey.samples(answers.pixels[rows], with_context, progress)
    if not valid.all():
        hidden = int((~valid).sum())
        notes.append(Message("Labels left out because their pixels are masked: {count:,}.", count=hidden))
        offered -= hidden
    codes, groups, pixels, rounds, lift = (
        column[rows[valid]] for column in (answers.codes, all_groups, answers.pixels, answers.rounds, lift)
    )
    if survey.image.has_neighbours:
        groups = _with_touching_joined(groups, codes, pixels, rounds < 0, survey.image.grid.width)
    labels = TrainingSet(
        samples[valid],
        codes.astype(np.uint8),
        groups,
        pixels,
        rounds,
        lift * region_weights(codes, groups),
        notes,
    )
    if carried is not None:
        labels = _with_carried(labels, carried, with_context)
    if len(labels.codes) < offered:
        notes.append(
            Message(
                "To stay quick, training uses {used:,} of the {offered:,} labelled pixels.",
                used=len(labels.codes),
                offered=offered,
            )
        )
    return labels


def _fair(codes: Array, groups: Array) -> Array:
    return fair_rows(codes, groups, MOST_LABELS, np.random.default_rng(0))


def _covers_the_ground(survey: Survey, pixels: Array) -> bool:
    """Whether labels lie all over the part of the scene that they span, as a sample or a full map does."""
    places, ground = (
        np.array(np.divmod(each, survey.image.grid.width)) for each in (pixels, survey.sample.pixels)
    )
    first, extent = places.min(axis=1, keepdims=True), np.ptp(places, axis=1, keepdims=True) + 1
    labelled, valid = (((each - first) * _CELLS // extent).T for each in (places, ground))
    valid = valid[((valid >= 0) & (valid < _CELLS)).all(axis=1)]
    return len(valid) > 0 and np.isin(valid @ (_CELLS, 1), labelled @ (_CELLS, 1)).mean() > _COVERING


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
    rows, lift = _fair(carried.codes, carried.groups), np.ones(1)
    if len(rows) < len(carried.codes) == len(np.unique(carried.groups)):
        rows, lift = random_rows(carried.codes, MOST_LABELS, np.random.default_rng(0))
    samples, codes = carried.samples[rows], carried.codes[rows].astype(np.uint8)
    groups, nowhere = np.unique(carried.groups[rows], return_inverse=True)[1], np.full(len(rows), -1)
    return TrainingSet(
        joined([labels.samples, samples if with_context else Samples(samples.spectra)]),
        np.r_[labels.codes, codes],
        np.r_[labels.groups, labels.groups.max(initial=0) + 1 + groups],
        np.r_[labels.pixels, nowhere],
        np.r_[labels.rounds, nowhere],
        np.r_[labels.weights, lift * carried.weights[rows] * region_weights(codes, groups)],
        labels.notes,
    )
