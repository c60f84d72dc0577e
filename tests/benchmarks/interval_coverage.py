"""What the validation design saves, and how often its 95% intervals hold, over simulated samples.

    python tests/benchmarks/interval_coverage.py CACHE_FOLDER [--samples N] [SCENE...]

"Saving" is how many times as many answers strata of classes alone need for the same mean width of overall
accuracy's interval. "Can't tell" is given for half of the pixels on a boundary of the truth.
"""

import argparse

import numpy as np
from labelled_maps import SCENES, labelled_map
from scipy.ndimage import maximum_filter, minimum_filter

from quadrat.accuracy.allocation import allocate, proposed_size
from quadrat.accuracy.confusion import ConfusionMatrix
from quadrat.accuracy.design import Design
from quadrat.accuracy.estimators import stratified_estimates
from quadrat.accuracy.strata import PERCENTS, Frame, Stratum, confidence_strata, support

RAREST = 0.003


class Ground:
    def __init__(self, labelled):
        known = labelled.truth > 0
        self.codes, self.truth = labelled.codes[known], labelled.truth[known]
        self.confidence = support(labelled.codes, labelled.confidence)[known]
        highest, lowest = (
            maximum_filter(labelled.truth, 3),
            minimum_filter(labelled.truth - np.uint8(1), 3) + 1,
        )
        self.on_boundary = (highest != lowest)[known]
        self.actual = ConfusionMatrix.of(self.codes, self.truth)
        counts = np.zeros((256, PERCENTS), int)
        np.add.at(counts, (self.codes, self.confidence), 1)
        table, described = confidence_strata(counts)
        self.by_confidence = self._frame(table[self.codes, self.confidence], described)
        self.by_class = self._frame(
            self.codes, {code: (code, None) for code in np.unique(self.codes).tolist()}
        )

    def estimates(self, stratified, size, samples, cant_tell=False):
        (frame, members), random = stratified, np.random.default_rng(0)
        wanted = allocate(frame, Design(size))
        strata = np.repeat(list(wanted), list(wanted.values()))
        for _ in range(samples):
            pixels = np.concatenate(
                [random.choice(members[key], count, False) for key, count in wanted.items()]
            )
            told = ~(self.on_boundary[pixels] & (random.random(len(pixels)) < 0.5) & cant_tell)
            yield stratified_estimates(
                frame.strata, strata, self.codes[pixels], self.truth[pixels] * told, codes=self.actual.codes
            )

    @staticmethod
    def _frame(strata, described):
        members = {number: np.flatnonzero(strata == number) for number in described}
        sizes = {number: Stratum(len(own), len(own), *described[number]) for number, own in members.items()}
        return Frame(sizes, False), members


def covered(intervals, true):
    """An accuracy that the sample leaves undefined is not shown, so it is not counted."""
    return np.mean(
        [each.low <= true <= each.high for each in intervals if not np.isnan(each.low)] or [np.nan]
    )


def width(found):
    return np.mean([each.overall.high - each.overall.low for each in found])


def study(name, ground, samples):
    actual, size = ground.actual, proposed_size(ground.by_confidence[0])
    found = list(ground.estimates(ground.by_confidence, size, samples))
    needed = size
    for _ in range(3):
        plain = width(ground.estimates(ground.by_class, needed, samples // 10))
        needed = round(needed * (plain / width(found)) ** 2)
    untold = list(ground.estimates(ground.by_confidence, size, samples // 2, cant_tell=True))
    areas = actual.counts.sum(axis=0)
    classes = [(row, code) for row, code in enumerate(actual.codes) if areas[row] >= RAREST * areas.sum()]
    worst = [
        np.nanmin(
            [covered([getattr(each, figure)[code] for each in runs], true[row]) for row, code in classes]
        )
        for runs, figure, true in (
            (found, "areas", areas),
            (found, "users", actual.users),
            (found, "producers", actual.producers),
            (untold, "areas", areas),
        )
    ]
    overall = [covered([each.overall for each in runs], actual.overall_accuracy) for runs in (found, untold)]
    print(
        f"{name:16}{actual.overall_accuracy:9.1%}{size:8}{50 * width(found):7.1f}{needed / size:7.2f}"
        f"{overall[0]:8.1%}{worst[0]:7.1%}{worst[1]:7.1%}{worst[2]:7.1%} |"
        f"{50 * width(untold):6.1f}{overall[1]:8.1%}{worst[3]:7.1%}",
        flush=True,
    )
    return needed / size


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cache")
    parser.add_argument("scenes", nargs="*", default=SCENES)
    parser.add_argument("--samples", type=int, default=1000)
    options = parser.parse_intermixed_args()
    print(f"{'':48}Coverage; the worst class's  | With can't tell")
    print(f"{'':16} Accuracy Answers      ± Saving Overall   Area User's Prod's |     ± Overall   Area")
    savings = [
        study(name, Ground(labelled_map(name, options.cache)), options.samples) for name in options.scenes
    ]
    print(f"Mean saving: {np.mean(savings):.2f}")


if __name__ == "__main__":
    main()
