"""An SVM's kernel values, decisions and vote in one compiled loop.

Samples go through in blocks, one a vector lane, so everything between a block's features and its classes
stays in the processor's cache. Lanes never mix: a sample's result does not depend on its neighbours.
"""

import math
from typing import NamedTuple

import numpy as np

from quadrat.arrays import Array
from quadrat.kernels import compiler
from quadrat.kernels.compiler import Code, Memory, Value

_LOG2_E = float(np.log2(np.e))
_FAR = 1e30


class Verdicts(NamedTuple):
    winners: Array
    """Positions among the classes."""
    margins: Array
    """The winner's narrowest decision, won or lost."""
    safety: Array
    """The narrowest decision that could change the winner."""
    odds_against: Array
    """The sum of `exp(-slope * lead)` over the winner's rivals, if a slope was given."""
    odds_against_each: Array
    """The same for every class as (classes, samples), if it was asked for."""
    decisions: Array
    """(samples, pairs), if they were asked for."""


class Predictor:
    """An SVM laid out for the loop."""

    def __init__(
        self, vectors: Array, gamma: float, counts: Array, coefficients: Array, intercepts: Array
    ) -> None:
        self._class_count, self._pairs = len(counts), _pair_lists(counts, coefficients)
        self._intercepts = np.ascontiguousarray(intercepts, np.float32)
        self._queues, self._group = compiler.register_block()
        # Centred features keep |x|² + |v|² - 2 x·v from cancelling in float32.
        self._centre = np.median(vectors, axis=0).astype(np.float32)
        self._gamma = float(gamma) * _LOG2_E
        centred = vectors.astype(np.float64) - self._centre
        centred = np.pad(centred, ((0, -len(vectors) % self._group), (0, 0)))
        self._norms = (-self._gamma * np.square(centred).sum(axis=1)).astype(np.float32)
        grouped = (2 * self._gamma * centred).reshape(-1, self._group, len(self._centre))
        self._vectors = np.ascontiguousarray(grouped.swapaxes(1, 2), np.float32)

    def run(self, features: Array, slope: float = 0, decisions: bool = False, each: bool = False) -> Verdicts:
        """Votes on (pixels, features). A `slope` adds the odds against the winner or `each` class."""
        features = np.require(features, np.float32, "A")
        count, width = features.shape
        if width != len(self._centre):
            raise ValueError(f"The SVM has {len(self._centre)} features, not {width}")
        lanes, pair_count = self._queues, len(self._intercepts)
        blocks = -(-count // lanes)
        results = np.empty((4, blocks * lanes), np.float32)
        each_odds = np.empty((self._class_count, blocks * lanes * each), np.float32)
        kept_blocks = blocks if decisions else 1
        kept = compiler.aligned(kept_blocks * pair_count * lanes).reshape(kept_blocks, pair_count, lanes)
        scratch = compiler.aligned((width + len(self._norms) + 2 * self._class_count) * lanes)
        compiler.run(
            _classify,
            *(compiler.Strided(features), count, width, features.strides[0] // 4, features.strides[1] // 4),
            *(self._centre, self._gamma, self._vectors, self._norms, len(self._norms)),
            *(self._class_count, *self._pairs, self._intercepts),
            *(scratch, kept, pair_count if decisions else 0, float(slope) * _LOG2_E, *results),
            *(each_odds, each_odds.shape[1]),
            lanes=lanes,
            group=self._group,
        )
        winners, margins, safety, odds = results[:, :count]
        by_sample = kept.swapaxes(1, 2).reshape(kept_blocks * lanes, pair_count)[: count if decisions else 0]
        return Verdicts(winners.astype(np.uint8), margins, safety, odds, each_odds[:, :count], by_sample)


def _pair_lists(counts: Array, coefficients: Array) -> tuple[Array, Array, Array]:
    """Pair `p` sums `members` times `weights` from `starts[p]` to `starts[p + 1]`.

    LIBSVM gives a support vector a coefficient for each class but its own, and most of them are 0.
    """
    rows, members = np.nonzero(coefficients)
    owners = np.repeat(np.arange(len(counts)), counts)[members]
    rivals = rows + (rows >= owners)
    first, second = np.minimum(owners, rivals), np.maximum(owners, rivals)
    pairs = first * (2 * len(counts) - first - 1) // 2 + second - first - 1
    order = np.argsort(pairs, kind="stable")
    starts = np.searchsorted(pairs[order], np.arange(math.comb(len(counts), 2) + 1))
    weights = coefficients[rows, members][order].astype(np.float32)
    return starts.astype(np.int64), members[order].astype(np.int64), weights


def _classify(
    code: Code,
    features: Memory, count: Value, width: Value, sample_stride: Value, feature_stride: Value,
    centre: Memory, gamma: Value, vectors: Memory, norms: Memory, vector_count: Value,
    class_count: Value, starts: Memory, members: Memory, weights: Memory, intercepts: Memory,
    scratch: Memory, kept: Memory, kept_stride: Value, slope: Value,
    winners: Memory, margins: Memory, safety: Memory, odds_against: Memory,
    each_odds: Memory, each_stride: Value,
    lanes: int, group: int,
) -> None:  # fmt: skip
    block = scratch.vectors(lanes)
    kernel = block + width
    tally = kernel + vector_count
    closest = tally + class_count
    zeros = code.full(lanes, 0)

    def load(start: Value) -> Value:
        """Fill `block` with centred features, and return each sample's share of the exponent."""
        present = code.minimum(count - start, lanes)
        is_run = code.where(sample_stride.equals(1), present, 0).equals(lanes)
        with code.when(is_run):
            for feature in code.range(0, width):
                block[feature] = (features + start + feature * feature_stride).vectors(lanes)[0]
        for lane in code.range(code.where(is_run, present, 0), lanes):
            sample = features + (start + code.minimum(lane, present - 1)) * sample_stride
            for feature in code.range(0, width):
                scratch[feature * lanes + lane] = sample[feature * feature_stride]
        squares = code.variable(zeros)
        for feature in code.range(0, width):
            block[feature] = centred = block[feature] - centre[feature]
            squares.set(centred * centred + squares)
        return squares * -gamma

    def compare(own_share: Value) -> None:
        """Fill `kernel` with the likeness of the samples to each support vector."""
        for first in code.range(0, vector_count, group):
            sums = [code.variable(own_share + norms[first + member]) for member in range(group)]
            for feature in code.range(0, width):
                values, factors = block[feature], vectors + first * width + feature * group
                for member, total in enumerate(sums):
                    total.set(values * factors[member] + total)
            for member, total in enumerate(sums):
                kernel[first + member] = total
        for vector in code.range(0, vector_count):
            kernel[vector] = code.exp2(code.where(kernel[vector] > 0, zeros, kernel[vector]))

    def vote(decisions: Memory) -> tuple[Value, Value, Value]:
        """Fill `decisions`. The winner is the class with the most wins: the first such, as in LIBSVM."""
        for own in code.range(0, class_count):
            tally[own], closest[own] = zeros, zeros + _FAR
        pair = code.variable(code.index(0))
        most, winner, margin = code.variable(zeros - 1), code.variable(zeros), code.variable(zeros)
        narrowest_of_all = code.variable(zeros + _FAR)
        for own in code.range(0, class_count):
            wins, narrowest = code.variable(tally[own]), code.variable(closest[own])
            for rival in code.range(own + 1, class_count):
                decision = code.variable(code.full(lanes, intercepts[pair]))
                for entry in code.range(starts[pair], starts[pair + 1]):
                    decision.set(kernel[members[entry]] * weights[entry] + decision)
                decisions[pair] = decision
                wins.set(code.where(decision > 0, wins + 1, wins))
                tally[rival] = code.where(decision > 0, tally[rival], tally[rival] + 1)
                narrowest.set(code.minimum(abs(decision), narrowest))
                closest[rival] = code.minimum(abs(decision), closest[rival])
                pair.set(pair + 1)
            winner.set(code.where(wins > most, own.as_float(), winner))
            margin.set(code.where(wins > most, narrowest, margin))
            most.set(code.maximum(wins, most))
            narrowest_of_all.set(code.minimum(narrowest, narrowest_of_all))
        # A class that won all its pairs cannot be caught by what happens between the others.
        return winner, margin, code.where(most.equals((class_count - 1).as_float()), margin, narrowest_of_all)

    def weigh(decisions: Memory, winner: Value) -> Value:
        """The odds against the winner, from its lead over each rival, which `tally` now gathers."""
        for own in code.range(0, class_count):
            tally[own] = zeros + _FAR
        pair, odds = code.variable(code.index(0)), code.variable(zeros)
        for own in code.range(0, class_count):
            lead, has_won = code.variable(tally[own]), winner.equals(own.as_float())
            for rival in code.range(own + 1, class_count):
                tally[rival] = code.where(has_won, decisions[pair], tally[rival])
                lead.set(code.where(winner.equals(rival.as_float()), -decisions[pair], lead))
                pair.set(pair + 1)
            odds.set(odds + code.exp2(code.minimum(lead * -slope, 80)))
        return odds

    def weigh_each(decisions: Memory, start: Value) -> None:
        for own in code.range(0, class_count):
            tally[own] = zeros
        pair = code.variable(code.index(0))
        for own in code.range(0, class_count):
            odds = code.variable(tally[own])
            for rival in code.range(own + 1, class_count):
                against = code.exp2(code.minimum(decisions[pair] * -slope, 80))
                odds.set(odds + against)
                tally[rival] = tally[rival] + (zeros + 1) / against
                pair.set(pair + 1)
            (each_odds + own * each_stride + start).vectors(lanes)[0] = odds

    place = code.variable(code.index(0))
    for start in code.range(0, count, lanes):
        decisions = kept.vectors(lanes) + place
        compare(load(start))
        outcome = vote(decisions)
        for results, result in zip((winners, margins, safety), outcome, strict=True):
            (results + start).vectors(lanes)[0] = result
        with code.when(slope > 0):
            (odds_against + start).vectors(lanes)[0] = weigh(decisions, outcome[0])
        with code.when(each_stride > 0):
            weigh_each(decisions, start)
        place.set(place + kept_stride)
