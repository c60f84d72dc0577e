"""Qu Yubin and Chen Xiang: error reduction among the 20 samples of highest entropy, against 20 at random.

Five times two-fold, stratified; a tenth of the training half labelled at the start; text as integers;
scikit-learn's defaults; every candidate retrained with both labels and scored on the whole pool.
"""

import csv

import numpy as np
from papers import newton
from papers.common import data_path, heading, options, row
from papers.small_forest import forest_chances, ranked
from scipy.special import expit
from scipy.stats import ttest_rel
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import RepeatedStratifiedKFold, train_test_split

from quadrat.learning.probabilities import entropy
from quadrat.learning.strategies.error_reduction import CANDIDATES, expected_losses

SETS = (
    "tic_tac_toe",
    "blood_transfusion",
    "kr_vs_kp",
    "acute_inflammations_bladder",
    "breast_cancer_wisconsin",
)
PERCENTS = (20, 40, 60, 80, 100)


def encoded(name):
    """As the paper's LabelEncoder gives them: words by their alphabetical rank. A gap takes the median."""
    with data_path("tables", f"{name}.csv").open(encoding="utf-8") as lines:
        *columns, classes = np.array(list(csv.reader(lines))[1:]).T
    numbers = []
    for cells in columns:
        if cells[0].isalpha():
            numbers.append(np.unique(cells, return_inverse=True)[1])
        else:
            values = np.where(cells == "?", "nan", cells).astype(float)
            numbers.append(np.nan_to_num(values, nan=np.nanmedian(values)))
    return np.array(numbers, float).T, np.unique(classes, return_inverse=True)[1]


def both(probabilities):
    return np.stack([1 - probabilities, probabilities], axis=-1)


def mean_entropy(probabilities):
    probabilities = probabilities.astype(np.float32)
    return entropy(np.concatenate([probabilities, 1 - probabilities], axis=-1)) / probabilities.shape[-1]


class Logistic:
    def __init__(self, features, classes, _trees):
        self.features, self.classes = newton.with_ones(features), classes
        self.model = newton.Newton(2, self.features.shape[1])

    def probabilities(self, labelled, asked):
        self.model.fit(self.features[labelled], self.classes[labelled])
        return expit(self.features[asked] @ self.model.weights[1])

    def with_each(self, labelled, added, added_classes, asked):
        features = self.features
        weights = self.model.with_each(
            features[labelled], self.classes[labelled], features[added], added_classes
        )
        return expit(weights @ features[asked].T)

    def check(self, labelled, asked):
        self.probabilities(labelled, asked)
        ours = self.with_each(labelled, asked[:1], 1 - self.classes[asked[:1]], asked)[0]
        classes = np.append(self.classes[labelled], 1 - self.classes[asked[0]])
        newton.check(both(ours), self.features[np.append(labelled, asked[0])], classes, self.features[asked])


class Forest:
    def __init__(self, features, classes, trees):
        self.features, self.classes, self.trees = features, classes, trees
        self.ranks, self.state = ranked(features), np.ones(1, np.uint64)

    def probabilities(self, labelled, asked, trees=None):
        return forest_chances(
            *self.ranks, labelled, self.classes[labelled], asked, trees or self.trees, self.state
        )

    def with_each(self, labelled, added, added_classes, asked):
        rows, classes, found = np.append(labelled, 0), np.append(self.classes[labelled], 0), []
        for rows[-1], classes[-1] in zip(added, added_classes, strict=True):
            found.append(forest_chances(*self.ranks, rows, classes, asked, self.trees, self.state))
        return np.array(found)

    def check(self, labelled, asked):
        """Two large forests differ only by their random draws."""
        theirs = RandomForestClassifier(500, random_state=0).fit(
            self.features[labelled], self.classes[labelled]
        )
        gaps = theirs.predict_proba(self.features[asked])[:, 1] - self.probabilities(labelled, asked, 5000)
        assert np.abs(gaps).mean() < 0.02, np.abs(gaps).mean()


def accuracies(learner, start, train, test, by_entropy, random):
    labelled, pool, found = start, random.permutation(np.setdiff1d(train, start)), []
    for percent in PERCENTS[:-1]:
        while len(labelled) < len(train) * percent // 100:
            probabilities = both(learner.probabilities(labelled, pool))
            rows = (
                np.argsort(-entropy(probabilities), kind="stable")
                if by_entropy
                else random.permutation(len(pool))
            )
            rows = rows[:CANDIDATES]

            def loss_after(candidates, classes, labelled=labelled, pool=pool, rows=rows):
                future = learner.with_each(labelled, pool[rows[candidates]], classes, pool)
                # A sample that has its label has left the pool.
                future[np.arange(len(future)), rows[candidates]] = 0
                return mean_entropy(future)

            best = rows[np.argmin(expected_losses(probabilities[rows], 2, loss_after))]
            labelled, pool = np.r_[labelled, pool[best]], np.delete(pool, best)
        found.append(np.mean((learner.probabilities(labelled, test) > 0.5) == learner.classes[test]))
    return found


def compare(name, kind, trees):
    """Accuracies as (strategy, fold, percent). At 100% both have the same labels, and share one model."""
    features, classes = encoded(name)
    learner, found, random = kind(features, classes, trees), [], np.random.default_rng(0)
    for train, test in RepeatedStratifiedKFold(n_splits=2, n_repeats=5, random_state=0).split(
        features, classes
    ):
        start = train_test_split(train, train_size=0.1, stratify=classes[train], random_state=0)[0]
        if not found:
            learner.check(train[::3], test)
        complete = np.mean((learner.probabilities(train, test) > 0.5) == classes[test])
        found.append(
            [[*accuracies(learner, start, train, test, way, random), complete] for way in (True, False)]
        )
    return np.swapaxes(found, 0, 1)


def tally(signs):
    return "/".join(str(np.count_nonzero(signs == sign)) for sign in (1, 0, -1))


if __name__ == "__main__":
    parser = options(__doc__)
    parser.add_argument("--sets", nargs="+", default=SETS)
    parser.add_argument("--classifiers", nargs="+", default=["logistic", "forest"])
    parser.add_argument(
        "--trees", type=int, default=10, help="scikit-learn's default was 10 until version 0.22"
    )
    arguments = parser.parse_args()
    for classifier in arguments.classifiers:
        columns = (*(f"{percent}%" for percent in PERCENTS), "By means", "By paired t-test")
        heading(f"{classifier}: accuracy of aleerie / eer-random, and win/draw/loss", "Set", *columns)
        signs, tested = [], []
        for name in arguments.sets:
            kind = {"logistic": Logistic, "forest": Forest}[classifier]
            ours, baseline = compare(name, kind, arguments.trees)
            signs.append(np.sign((ours - baseline).mean(axis=0).round(9)))
            with np.errstate(invalid="ignore"):
                tested.append(signs[-1] * (ttest_rel(ours, baseline).pvalue < 0.05))
            cells = (
                f"{100 * a:.1f} / {100 * b:.1f}" for a, b in zip(ours.mean(0), baseline.mean(0), strict=True)
            )
            row(name, *cells, tally(signs[-1]), tally(tested[-1]))
        row("All", *[""] * len(PERCENTS), tally(np.array(signs)), tally(np.array(tested)))
