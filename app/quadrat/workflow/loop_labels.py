"""From the analyst's answers, however many, to a training set that is quick to read and to learn."""

from dataclasses import dataclass

import numpy as np

from quadrat.arrays import Array
from quadrat.features.samples import Samples
from quadrat.learning.reduction import fair_rows, region_weights, rows_in_few_tiles
from quadrat.legend import NO_CLASS
from quadrat.messages import Message
from quadrat.progress import Progress
from quadrat.workflow.loop_inputs import Answers
from quadrat.workflow.pool import joined
from quadrat.workflow.pool_survey import Survey

MOST_LABELS = 3000
_SECONDS_FOR_TILES = 6
_FEWEST_WITH_CONTEXT = 1000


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
    rows = free
    if with_context and len(free):
        rows = _in_few_tiles(survey, answers, asked, free)
        too_few = len(rows) < min(len(free) / 2, _FEWEST_WITH_CONTEXT)
        if too_few or len(np.unique(answers.codes[rows])) < len(np.unique(answers.codes[free])):
            rows, with_context = free, context == "on"
            if not with_context:
                notes.append(
                    Message(
                        "The labels are scattered too widely to try spatial context quickly, so the map "
                        "uses spectra alone. Set context to “on” to use it all the same."
                    )
                )
    rows = rows[fair_rows(answers.codes[rows], answers.groups[rows], MOST_LABELS, np.random.default_rng(0))]
    offered, rows = len(free) + len(asked), np.union1d(asked, rows)
    samples = survey.samples(answers.pixels[rows], with_context, progress)
    codes, groups, pixels, rounds = (
        column[rows] for column in (answers.codes, answers.groups, answers.pixels, answers.rounds)
    )
    weights = region_weights(codes, groups)
    if carried is not None:
        offered += len(carried.codes)
        rows = fair_rows(carried.codes, carried.groups, MOST_LABELS, np.random.default_rng(0))
        brought = carried.samples[rows]
        samples = joined([samples, brought if with_context else Samples(brought.spectra)])
        weights = np.r_[
            weights, carried.weights[rows] * region_weights(carried.codes[rows], carried.groups[rows])
        ]
        own_groups = np.unique(carried.groups[rows], return_inverse=True)[1]
        codes, groups = (
            np.r_[codes, carried.codes[rows]],
            np.r_[groups, groups.max(initial=0) + 1 + own_groups],
        )
        pixels, rounds = (np.r_[column, np.full(len(rows), -1)] for column in (pixels, rounds))
    if len(codes) < offered:
        notes.append(
            Message(
                "To stay quick, training uses {used:,} of the {offered:,} labelled pixels, "
                "shared fairly among classes and regions.",
                used=len(codes),
                offered=offered,
            )
        )
    return TrainingSet(samples, codes.astype(np.uint8), groups, pixels, rounds, weights, notes)


def _in_few_tiles(survey: Survey, answers: Answers, asked: Array, free: Array) -> Array:
    tiles, limit = survey.tile_numbers(answers.pixels), survey.tiles_within(_SECONDS_FOR_TILES)
    kept: Array = free[rows_in_few_tiles(answers.codes[free], tiles[free], tiles[asked], limit)]
    return kept
