"""Hu Feng et al. (2024): BSDE against entropy, GAL and QUIRE, beside the paper's tables 2 and 3.

Standardised features, stratified ten-fold, logistic regression, one starting label a class, one question
at a time, up to 20% of the pool. `papers/bsde_printed.csv` holds the figures as printed.
"""

import csv
import warnings
from pathlib import Path

import numpy as np
from papers import newton
from papers.common import heading, options, row, table
from scipy.stats import rankdata
from skactiveml.pool import Quire
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import scale

from quadrat.accuracy.confusion import ConfusionMatrix
from quadrat.learning.density import boundary_samples, density_peaks, transfer_lengths
from quadrat.learning.probabilities import entropy
from quadrat.learning.strategies.bsde import density_entropy

PERCENTS = (1, 3, 5, 7, 10, 13, 15, 20)
RANKED = ("BSDE", "Entropy", "GAL", "QUIRE")
METHODS = (*RANKED, "BSDE, dense first", "Random")
with Path(__file__).with_name("papers").joinpath("bsde_printed.csv").open(encoding="utf-8") as lines:
    PRINTED = {(entry["set"], entry["method"]): entry for entry in csv.DictReader(lines)}


def quire_utilities(kernel, classes, labelled):
    """scikit-activeml's utilities in closed form: its own loop would take over half an hour here."""
    inverse = np.linalg.inv(kernel[np.ix_(labelled, labelled)] + np.eye(len(labelled)))
    signs = np.where(classes[labelled, None] == np.unique(classes), 1.0, -1.0)
    reach = kernel[:, labelled] @ inverse
    variance = 2 - (reach * kernel[:, labelled]).sum(axis=1)
    return -((signs * (inverse @ signs)).sum(axis=0) + (1 - reach @ signs) ** 2 / variance[:, None]).max(
        axis=1
    )


def check_quire(pool, classes, labelled):
    known = np.full(len(classes), np.nan)
    known[labelled] = classes[labelled]
    theirs = Quire(np.unique(classes)).query(pool, known, return_utilities=True)[1][0]
    ours = quire_utilities(rbf_kernel(pool), classes, labelled)
    np.testing.assert_allclose(ours[np.isnan(known)], theirs[np.isnan(known)], rtol=1e-6)


def scorer(method, pool, classes, peaks, random):
    """A function from the model and the labelled rows to a score for each row of the pool."""
    extended = newton.with_ones(pool)
    if method == "Entropy":
        return lambda model, _: entropy(model.probabilities(extended))
    if method == "QUIRE":
        kernel = rbf_kernel(pool)
        return lambda _, labelled: quire_utilities(kernel, classes, labelled)
    if method in ("GAL", "Random"):
        fixed = transfer_lengths(pool.astype(np.float32)) if method == "GAL" else random.random(len(pool))
        return lambda *_: fixed.copy()
    order = np.argsort(peaks.density if method == "BSDE" else -peaks.density, kind="stable")
    rim = np.flatnonzero(boundary_samples(peaks, order))
    on_rim = extended[rim]

    def scores(model, _):
        values = np.full(len(pool), -1.0)
        values[rim] = density_entropy(model.probabilities(on_rim), peaks.density[rim])
        return values

    return scores


def curves(name, seed):
    """For each method, the weighted F1 after every question, a list a fold."""
    features, classes = table(name)
    features, class_count, found = scale(features), classes.max() + 1, {}
    extended, random = newton.with_ones(features), np.random.default_rng(seed)
    for fold, (train, test) in enumerate(
        StratifiedKFold(10, shuffle=True, random_state=seed).split(features, classes)
    ):
        train = random.permutation(train)
        pool, truth, tested = extended[train], classes[train], extended[test]
        start = np.unique(truth, return_index=True)[1].tolist()
        peaks = density_peaks(features[train].astype(np.float32), class_count)
        for method in METHODS:
            if method == "QUIRE" and (name, method) not in PRINTED:
                continue
            score = scorer(method, features[train], truth, peaks, random)
            model, labelled, curve = newton.Newton(class_count, pool.shape[1]), np.array(start), []
            for _ in range((len(train) - class_count) // 5 + 1):
                model.fit(pool[labelled], truth[labelled])
                mapped = (tested @ model.weights.T).argmax(axis=1)
                counts = np.bincount(mapped * class_count + classes[test], minlength=class_count**2)
                curve.append(
                    ConfusionMatrix(np.arange(class_count), counts.reshape(class_count, -1)).weighted_f1
                )
                scores = score(model, labelled)
                scores[labelled] = -np.inf
                labelled = np.append(labelled, scores.argmax())
            found.setdefault(method, []).append(np.array(curve))
            if fold == 0 and method == "BSDE":
                newton.check(model.probabilities(tested), pool[labelled[:-1]], truth[labelled[:-1]], tested)
            if fold == 0 and method == "QUIRE" and class_count < 4:
                check_quire(features[train], truth, labelled)
    return found


def at(folds, percent):
    return [curve[(len(curve) - 1) * percent // 20] for curve in folds]


def area(folds):
    return [np.trapezoid(curve) for curve in folds]


def beside(results, title, figure, columns, digits):
    heading(f"{title}: ours (the paper's)", "Set", *METHODS, "LAL", "TACS")
    for name, found in results.items():
        cells = []
        for method in (*METHODS, "LAL", "TACS"):
            ours, printed = figure(found.get(method, [])), PRINTED.get((name, method))
            cell = [f"{np.mean(ours):.{digits}f} ± {np.std(ours):.{digits}f}"] if ours else []
            cell += ["({} ± {})".format(*(printed[column] for column in columns))] if printed else []
            cells.append(" ".join(cell) or "–")
        row(name, *cells)


def summarise(results):
    beside(results, "Table 2, weighted F1 at 20%", lambda folds: at(folds, 20), ("f1_20", "sd_20"), 3)
    beside(results, "Table 3, area under the curve of weighted F1", area, ("area", "area_sd"), 1)
    heading("Table 2 in full: ours (the paper's)", "Set", "Method", *(f"{percent}%" for percent in PERCENTS))
    for name, found in results.items():
        for method in (method for method in RANKED if method in found):
            printed = PRINTED[name, method]
            row(
                name,
                method,
                *(f"{np.mean(at(found[method], p)):.3f} ({printed[f'f1_{p}']})" for p in PERCENTS),
            )
    heading("Sets within one printed standard deviation at 20%", "Method", "Within", "Above", "Below")
    for method in METHODS[:-1]:
        gaps = np.array([
            (np.mean(at(found[method], 20)) - float(printed["f1_20"])) / float(printed["sd_20"])
            for name, found in results.items()
            if (printed := PRINTED.get((name, method.partition(",")[0])))
        ])  # fmt: skip
        row(method, (np.abs(gaps) <= 1).sum(), (gaps > 1).sum(), (gaps < -1).sum())
    heading("Mean rank by area, among these four", "", *RANKED)
    ours = [[np.mean(area(found[m])) if m in found else np.nan for m in RANKED] for found in results.values()]
    theirs = [[float(PRINTED.get((name, m), {}).get("area", "nan")) for m in RANKED] for name in results]
    for title, areas in (("Ours", ours), ("The paper's", theirs)):
        ranks = rankdata(-np.array(areas), axis=1, nan_policy="omit")
        row(title, *(f"{rank:.2f}" for rank in np.nanmean(ranks, axis=0)))


if __name__ == "__main__":
    parser = options(__doc__)
    parser.add_argument("--sets", nargs="+", default=list(dict.fromkeys(name for name, _ in PRINTED)))
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    warnings.filterwarnings("ignore", "The least populated class|The number of unique classes")
    summarise({name: curves(name, arguments.seed) for name in arguments.sets})
