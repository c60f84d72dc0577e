"""Li Jingyang et al.: three-way decisions on five drifting streams, with label noise, and between two dates.

Test, then train. River's two learners are given every label, one sample at a time.
"""

from dataclasses import replace

import numpy as np
from papers import chiapas
from papers.common import heading, options, row
from papers.streams import STREAMS
from river.naive_bayes import GaussianNB
from river.tree import HoeffdingTreeClassifier

from quadrat.workflow.experiments.simulation import with_noise
from quadrat.workflow.experiments.stream import StreamPlan, run_stream

COLUMNS = ("Three-way", "Labelled", "Random, same share", "Every label", "Hoeffding tree", "Naive Bayes")
UNTESTED = 100


def river_accuracy(learner, features, codes, plan):
    answers, right = with_noise(codes, plan.label_noise, np.random.default_rng(plan.seed)), []
    for values, code, answer in zip(features.tolist(), codes.tolist(), answers.tolist(), strict=True):
        sample = dict(enumerate(values))
        right.append(learner.predict_one(sample) == code)
        learner.learn_one(sample, answer)
    return np.mean(right[UNTESTED:])


def figures(features, codes, plan):
    active = run_stream(features, codes, plan)
    found = (
        *active,
        run_stream(features, codes, plan, at_random=True).accuracy,
        run_stream(features, codes, replace(plan, share=1)).accuracy,
        *(river_accuracy(kind(), features, codes, plan) for kind in (HoeffdingTreeClassifier, GaussianNB)),
    )
    return [f"{100 * figure:.1f}" for figure in found]


if __name__ == "__main__":
    parser = options(__doc__)
    parser.add_argument("--parts", nargs="+", default=["streams", "noise", "chiapas"])
    parser.add_argument("--share", type=float, default=StreamPlan.share)
    parser.add_argument("--splits", type=int, default=10, help="of Chiapas")
    arguments = parser.parse_args()
    plan = StreamPlan(arguments.share)
    if "streams" in arguments.parts:
        heading("Accuracy on streams", "Stream", *COLUMNS)
        for name, make in STREAMS.items():
            row(name, *figures(*make(), plan))
    if "noise" in arguments.parts:
        heading("With wrong answers, scored against the true classes", "Stream", "Noise", *COLUMNS)
        for name in ("SEA", "hyperplane"):
            stream = STREAMS[name]()
            for noise in (0.1, 0.2, 0.3):
                row(name, f"{noise:.0%}", *figures(*stream, replace(plan, label_noise=noise)))
    if "chiapas" in arguments.parts:
        chiapas.compare(arguments.splits)
