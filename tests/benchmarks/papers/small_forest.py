"""scikit-learn's random forest for two classes and features with few distinct values, compiled by Numba.

Bootstrap, Gini impurity, the root of the feature count tried at each node, and trees grown until pure.
The exact protocol trains over a million forests, and scikit-learn takes 15 ms for the smallest.
"""

import numpy as np
from numba import njit


def ranked(features):
    """Each value as its rank among its column's distinct values, and those values."""
    columns = [np.unique(column, return_inverse=True) for column in features.T]
    levels = np.zeros((len(columns), max(len(values) for values, _ in columns)))
    for row, (values, _) in zip(levels, columns, strict=True):
        row[: len(values)] = values
    return np.array([ranks for _, ranks in columns], np.uint8), levels


@njit(inline="always")
def _below(state, limit):
    """A linear congruential draw: Numba's own generator would take a third of the time."""
    state[0] = state[0] * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return np.int64((state[0] >> np.uint64(32)) * np.uint64(limit) >> np.uint64(32))


@njit(inline="always")
def _split(rows, start, stop, column, last):
    """Moves the rows with a rank up to `last` to the front, and says where they end."""
    middle = start
    for position in range(start, stop):
        row = rows[position]
        rows[position] = rows[middle]
        rows[middle] = row
        middle += column[row] <= last
    return middle


@njit(error_model="numpy")
def forest_chances(ranks, levels, labelled, classes, asked, trees, state):
    """Grows a forest on the `labelled` rows, and gives the chance of class 1 for the `asked` rows."""
    width, total = ranks.shape
    # A row's weight is in the low half of its number, and again in the high half if it is of class 1.
    weights, probabilities = np.zeros(total, np.int64), np.zeros(total)
    tally, order = np.zeros(levels.shape[1], np.int64), np.arange(width)
    sizes = np.array([levels[feature].argmax() + 1 for feature in range(width)])
    rows, asked, stack = (
        np.empty(len(labelled), np.uint32),
        asked.astype(np.uint32),
        np.empty((total, 6), np.int64),
    )
    original = asked.copy()
    for _ in range(trees):
        weights[:], count, whole = 0, 0, 0
        for _ in range(len(labelled)):
            drawn = _below(state, len(labelled))
            weights[labelled[drawn]] += 1 + (classes[drawn] << 32)
        for row in labelled:
            rows[count] = row
            count += weights[row] > 0
            whole += weights[row]
        stack[0], depth = (0, count, 0, len(asked), whole, 0), 1
        while depth:
            depth -= 1
            start, stop, first, last = stack[depth, 0], stack[depth, 1], stack[depth, 2], stack[depth, 3]
            whole, constant = stack[depth, 4], stack[depth, 5]
            size, ones = whole & 0xFFFFFFFF, whole >> 32
            best, best_feature, best_left, low, high = -1.0, -1, 0, 0, 0
            for tried in range(width if 0 < ones < size and last > first else 0):
                # As in scikit-learn, a constant feature counts as tried, but some split must be found.
                if tried >= int(width**0.5) and best_feature >= 0:
                    break
                other = tried + _below(state, width - tried)
                order[tried], order[other] = order[other], order[tried]
                feature = order[tried]
                if constant >> feature & 1:
                    continue
                column, left, previous, varies = ranks[feature], 0, 0, False
                if sizes[feature] == 2:
                    above = 0
                    for position in range(start, stop):
                        above += weights[rows[position]] * column[rows[position]]
                    tally[0], tally[1] = whole - above, above
                else:
                    for position in range(start, stop):
                        tally[column[rows[position]]] += weights[rows[position]]
                for rank in range(sizes[feature]):
                    if tally[rank]:
                        if left:
                            left_size, left_ones, varies = left & 0xFFFFFFFF, left >> 32, True
                            purity = left_ones**2 / left_size + (ones - left_ones) ** 2 / (size - left_size)
                            if purity > best:
                                best, best_feature, best_left, low, high = (
                                    purity,
                                    feature,
                                    left,
                                    previous,
                                    rank,
                                )
                        left, previous, tally[rank] = left + tally[rank], rank, 0
                constant |= (not varies) << feature
            if best_feature < 0:
                for position in range(first, last):
                    probabilities[asked[position]] += ones / size
                continue
            threshold = (levels[best_feature, low] + levels[best_feature, high]) / 2
            while levels[best_feature, low + 1] <= threshold:
                low += 1
            middle = _split(rows, start, stop, ranks[best_feature], low)
            between = _split(asked, first, last, ranks[best_feature], low)
            stack[depth] = start, middle, first, between, best_left, constant
            stack[depth + 1] = middle, stop, between, last, whole - best_left, constant
            depth += 2
    return probabilities[original] / trees
