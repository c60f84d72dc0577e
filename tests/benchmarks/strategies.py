"""Every strategy as an analyst gets it: on Indian Pines, with the cost of a round, and on every table."""

import time

import numpy as np
from papers.common import data_path, heading, opened_pines, opened_table, options, row

from quadrat.learning.classifiers.trainers import TRAINERS
from quadrat.learning.settings import LoopSettings
from quadrat.learning.strategies.registry import STRATEGIES
from quadrat.workflow.experiments.comparison import Comparison
from quadrat.workflow.experiments.simulation import Plan, simulate
from quadrat.workflow.loop.loop import LabellingLoop
from quadrat.workflow.loop.scene_features import SceneFeatures

BUDGET = 160


def on_pines(seeds):
    """A round is a training and the next questions, after the budget, with the whole scene as the pool."""
    heading(
        f"Indian Pines, {BUDGET} questions; seconds of one core a round",
        *("Strategy", "Overall", "Average", "Overall, asked anywhere", *TRAINERS),
    )
    with opened_pines() as data:
        shared = SceneFeatures(data.scene, LoopSettings())
        shared.lattice.fill()
        for name in STRATEGIES:
            runs, anywhere = (
                simulate(data.scene, data.truth, Plan((name,), BUDGET, seeds, pool=pool))[name]
                for pool in ("labelled", "scene")
            )
            seconds = []
            for classifier in TRAINERS:
                loop, last = LabellingLoop(data.scene, LoopSettings(name, classifier), shared=shared), runs[0]
                start = time.process_time()
                loop.ask(loop.train(last.answers, last.training.state), BUDGET // 10)
                seconds.append(f"{time.process_time() - start:.2f}")
            figures = ((runs, "overall_accuracy"), (runs, "average_accuracy"), (anywhere, "overall_accuracy"))
            means = (
                np.mean([getattr(run.checkpoints[-1].matrix, key) for run in own]) for own, key in figures
            )
            row(name, *(f"{100 * mean:.1f}" for mean in means), *seconds)


def on_tables(seeds):
    """For 100 questions, or a quarter of a small table."""
    names, leads = [name for name in STRATEGIES if name != "random"], []
    heading("Overall accuracy of random, and the others' leads", "Table", "Asked", "random", *names)
    for path in sorted(data_path("tables").glob("*.csv")):
        with opened_table(path.stem) as data:
            plan = Plan(tuple(STRATEGIES), min(100, len(data.truth.codes) // 40 * 10), seeds)
            comparison = Comparison.of(simulate(data.scene, data.truth, plan), data.classes)
        last = {name: 100 * comparison.figures(name)[:, -1].mean() for name in STRATEGIES}
        leads.append([last[name] - last["random"] for name in names])
        row(path.stem, plan.budget, f"{last['random']:.1f}", *(f"{lead:+z.1f}" for lead in leads[-1]))
    for title, summary in (("Mean", np.mean), ("Worst", np.min)):
        row(title, "", "", *(f"{lead:+z.1f}" for lead in summary(leads, axis=0)))


if __name__ == "__main__":
    parser = options(__doc__)
    parser.add_argument("--parts", nargs="+", default=["pines", "tables"])
    parser.add_argument("--seeds", type=int, default=5)
    arguments = parser.parse_args()
    for part in arguments.parts:
        {"pines": on_pines, "tables": on_tables}[part](arguments.seeds)
