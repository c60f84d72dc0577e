"""Wang Chan et al.: Ba-AL, as published and as the default, against random and Tong's rule.

As in the paper, the pool grows from run to run (20% to 70% of a table, 20% to 80% of the scene's truth),
the rest is the test set, and the scene is read as spectra alone, for 100 rounds.
"""

import numpy as np
from papers.common import heading, opened_pines, opened_table, options, row

from quadrat.learning.settings import LoopSettings
from quadrat.workflow.experiments.comparison import KAPPA, Comparison, mean
from quadrat.workflow.experiments.simulation import Plan, simulate

STRATEGIES = ("ba-al", "ba-al-paper", "tong", "random")
TABLES = ("waveform", "kr_vs_kp", "thyroid_ann", "yeast", "breast_cancer_wisconsin")


def compare(data, shares, budget, batch):
    runs = {name: [] for name in STRATEGIES}
    for seed, share in enumerate(shares):
        order = np.random.default_rng(seed).permutation(len(data.truth.codes))
        pool, test = (data.truth[rows] for rows in map(np.sort, np.split(order, [int(share * len(order))])))
        plan = Plan(STRATEGIES, budget, 1, settings=LoopSettings(context="off", batch=batch, seed=seed))
        for name, own in simulate(data.scene, pool, plan, test).items():
            runs[name] += own
    return Comparison.of(runs, data.classes)


def report(title, comparison):
    """The target is the accuracy with which random ends, to the whole point below."""
    target = np.floor(100 * mean(comparison.figures("random"))[-1]) / 100
    comparison = Comparison.of(comparison.runs, comparison.classes, target)
    for name in STRATEGIES:
        used = comparison.utilisation(name)
        row(
            f"{title}, {comparison.asked[-1]} asked, target {target:.0%}" if name == STRATEGIES[0] else "",
            name,
            f"{100 * mean(comparison.figures(name))[-1]:.1f}",
            f"{mean(comparison.figures(name, KAPPA))[-1]:.3f}",
            *(("–", "–") if used is None else (f"{used.training_size:.0f}", used.asked)),
            "" if name == "random" else "/".join(map(str, comparison.duel(name, "random")[:3])),
        )


if __name__ == "__main__":
    parser = options(__doc__)
    parser.add_argument("--tables", nargs="*", default=TABLES)
    parser.add_argument("--table-runs", type=int, default=6)
    parser.add_argument("--scene-runs", type=int, default=20)
    arguments = parser.parse_args()
    heading("Ba-AL", "Set", "Strategy", "Accuracy", "Kappa", "Trained on", "Asked", "Against random")
    for name in arguments.tables:
        with opened_table(name) as data:
            report(name, compare(data, np.linspace(0.2, 0.7, arguments.table_runs), 200, 10))
    with opened_pines() as data:
        report("Indian Pines", compare(data, np.linspace(0.2, 0.8, arguments.scene_runs), 300, 3))
