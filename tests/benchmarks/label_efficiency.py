"""Prints the tables of docs/benchmarks.md: accuracy for each question asked.

Name the sections to run, or none for all. Scenes and tables that do not ship with Quadrat are read from
QUADRAT_TEST_DATA.
"""

import sys
import warnings
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import numpy as np
from papers.common import data_path, heading, options, row

from quadrat.accuracy.confusion import ConfusionMatrix
from quadrat.examples import INDIAN_PINES, NORTH_CAROLINA
from quadrat.io.labels.label_set import LabelOptions
from quadrat.learning.settings import LoopSettings
from quadrat.learning.strategies.ba_al import BaAl
from quadrat.learning.strategies.registry import STRATEGIES, StrategyEntry
from quadrat.messages import Message
from quadrat.scene.spec import SceneSpec
from quadrat.workflow.experiments.simulation import Plan, mean_curve, simulate
from quadrat.workflow.experiments.simulation_data import open_simulation_data

sys.path.append(str(Path(__file__).parents[1]))
from array_scene import ArrayScene
from made_scenes import pines_arrays, shuffled, truth_of

PINES = "Indian Pines"
SHUFFLED = {"Indian Pines, pixels shuffled": 1, "Indian Pines, 2 x 2 squares shuffled": 2}
ABLATIONS = {
    "a random start": BaAl(clustered_start=False),
    "random questions for w(x)": BaAl(by_value=False),
    "no balance adjustment": BaAl(balancing=False),
    "no model of answerability": BaAl(answerable=False),
}
FIGURE = Path(__file__).parents[2] / "docs" / "images" / "learning-curves.png"
open_files = ExitStack()
seeds = 10


@cache
def ground(name):
    if name in SHUFFLED:
        values, truth = shuffled(*pines_arrays(), SHUFFLED[name])
        return ArrayScene(values), truth_of(truth)
    field = None
    if name == PINES:
        images, truth = INDIAN_PINES.images, INDIAN_PINES.truth
    elif name == "North Carolina":
        images, truth = NORTH_CAROLINA.images, NORTH_CAROLINA.truth
    elif name == "Potsdam":
        images, truth = [data_path("enmap_potsdam", "image.tif")], data_path("enmap_potsdam", "truth.tif")
    elif name == "Chiapas":
        images = [data_path("chiapas_landsat7", "LE70220491999322EDC01_stack.gtif")]
        truth, field = data_path("chiapas_landsat7", "training_data.shp"), "class"
    else:
        images, truth = [data_path("tables", f"{name}.csv")], None
    opened = open_simulation_data(SceneSpec(tuple(images)), truth, None, LabelOptions(field))
    data = open_files.enter_context(opened)
    return data.scene, data.truth


finished = {}


def runs(name, strategy="ba-al", budget=160, context="auto", **plan):
    """A longer run that is already there serves too, since a run does not know its budget."""
    key = (name, strategy, context, *plan.items())
    if key not in finished or finished[key][0].checkpoints[-1].asked < budget:
        whole = Plan((strategy,), budget, seeds, settings=LoopSettings(context=context), **plan)
        finished[key] = simulate(*ground(name), whole)[strategy]
    return finished[key]


def at(some_runs, asked):
    return next(point for point in mean_curve(some_runs) if point["asked"] == asked)


def both(some_runs, asked):
    point = at(some_runs, asked)
    return f"{100 * point['overall_accuracy']:.1f} / {100 * point['average_accuracy']:.1f}"


def pines():
    heading("Indian Pines: overall / average accuracy", "Options", "Strategy", 80, 160, 320)
    everyone, two = ("ba-al", "ba-al-paper", "tong", "random"), ("ba-al", "random")
    for title, plan, strategies in (
        ("defaults", {}, everyone),
        ("`--context off`", {"context": "off"}, everyone),
        ("`--split blocks`", {"split": "blocks"}, two),
        ("`--pool scene`", {"pool": "scene"}, two),
        ("`--label-noise 0.1`", {"label_noise": 0.1}, two),
    ):
        for strategy in strategies:
            own = runs(PINES, strategy, 320, **plan)
            row(title, f"`{strategy}`", *(both(own, asked) for asked in (80, 160, 320)))


def scenes():
    heading("At 160 questions", "Scene", "`auto`", "`on`", "`off`", "`random`", "Runs that chose context")
    for name in ("Potsdam", "North Carolina", "Chiapas", *SHUFFLED):
        figures = [both(runs(name, context=context), 160) for context in ("auto", "on", "off")]
        row(name, *figures, both(runs(name, "random"), 160), f"{at(runs(name), 160)['uses_context']:.0%}")


def ablation():
    cases = ((PINES, {}, 20), (PINES, {}, 80), (PINES, {"pool": "scene"}, 160), ("Potsdam", {}, 160))
    cases += (("North Carolina", {}, 160),)
    titles = [f"{name}{' (ground)' * bool(plan)}, {asked}" for name, plan, asked in cases]
    heading("Ablation", "`ba-al` with", *titles)
    for title, strategy in ABLATIONS.items():
        STRATEGIES[title] = StrategyEntry(Message("Ablation"), Message("Ablation"), strategy)
    variants = {"everything": {}, **{title: {"strategy": title} for title in ABLATIONS}}
    for title, variant in (variants | {"no context": {"context": "off"}}).items():
        row(title, *(both(runs(name, budget=asked, **variant, **plan), asked) for name, plan, asked in cases))


def tables():
    heading(
        "Tables: mean overall accuracy along the curve, and at its end",
        "Table",
        "Questions",
        "`ba-al`",
        "`random`",
    )
    for path in sorted(data_path("tables").glob("*.csv")):
        budget = min(160, len(ground(path.stem)[1].codes) // 40 * 10)
        curves = [
            [100 * point["overall_accuracy"] for point in mean_curve(runs(path.stem, strategy, budget))]
            for strategy in ("ba-al", "random")
        ]
        row(path.stem, budget, *(f"{np.mean(curve):.1f}, {curve[-1]:.1f}" for curve in curves))


def stopping():
    titles = ("Runs advised by 320", "Median questions", "Mean gain in the next 100", "Largest gain")
    heading("Advice to stop", "Case", *titles)
    for name, plan in (
        (PINES, {}),
        (PINES, {"context": "off"}),
        (PINES, {"pool": "scene"}),
        (PINES, {"label_noise": 0.1}),
        ("Potsdam", {}),
        ("North Carolina", {}),
        ("Chiapas", {}),
    ):
        moments, gains = [], []
        for run in runs(name, budget=420, **plan):
            if first := next((p for p in run.checkpoints if p.settled and p.asked <= 320), None):
                later = [point for point in run.checkpoints if point.asked <= first.asked + 100][-1]
                moments.append(first.asked)
                gains.append(100 * (later.matrix.overall_accuracy - first.matrix.overall_accuracy))
        figures = (
            (f"{np.median(moments):.0f}", f"{np.mean(gains):.1f}", f"{max(gains):.1f}") if gains else "–––"
        )
        row(" ".join([name, *(f"{key}={value}" for key, value in plan.items())]), len(moments), *figures)


def suspects():
    heading("Suspect labels among 160", "Scene", "Noise", "Wrong", "Wrong and listed", "Right but listed")
    for name in (PINES, "Potsdam"):
        scene, truth = ground(name)
        true_code = dict(zip(truth.pixels.tolist(), truth.codes.tolist(), strict=True))
        for noise in (0, 0.1):
            counts = []
            for run in simulate(scene, truth, Plan(("ba-al",), 160, seeds, label_noise=noise))["ba-al"]:
                given = zip(run.answers.pixels.tolist(), run.answers.codes.tolist(), strict=True)
                wrong = {pixel for pixel, code in given if code != true_code[pixel]}
                listed = {suspect.pixel for suspect in run.training.suspects}
                counts.append((len(wrong), len(wrong & listed), len(listed - wrong)))
            row(name, noise, *np.mean(counts, axis=0).round(1))


def peer():
    from skactiveml.classifier import SklearnClassifier
    from skactiveml.pool import UncertaintySampling
    from sklearn.preprocessing import scale
    from sklearn.svm import SVC

    warnings.simplefilter("ignore")
    scene, truth = ground(PINES)
    spectra, marks = scale(scene.read_pixels(truth.pixels).values.astype(float)), (80, 160, 320)
    figures = {asked: [] for asked in marks}
    for seed in range(seeds):
        pool, test = np.array_split(np.random.default_rng(seed).permutation(len(spectra)), 2)
        given = np.full(len(pool), np.nan)
        svm = SVC(C=100, gamma=0.5 / spectra.shape[1], probability=True, random_state=seed)
        classifier = SklearnClassifier(svm, classes=np.unique(truth.codes), random_state=seed)
        sampling = UncertaintySampling("margin_sampling", random_state=seed)
        for asked in range(10, marks[-1] + 1, 10):
            rows = sampling.query(spectra[pool], given, classifier, batch_size=10)
            given[rows] = truth.codes[pool[rows]]
            if asked in marks:
                known = ~np.isnan(given)
                mapped = svm.fit(spectra[pool[known]], given[known]).predict(spectra[test])
                matrix = ConfusionMatrix.of(mapped, truth.codes[test])
                figures[asked].append((matrix.overall_accuracy, matrix.average_accuracy))
    heading("scikit-activeml on the standardised spectra of Indian Pines", "Strategy", *marks)
    row("margin", *("{:.1f} / {:.1f}".format(*100 * np.mean(pairs, axis=0)) for pairs in figures.values()))


def figure():
    from quadrat.render.line_chart import LineChart, Series
    from quadrat.render.painting import picture

    series = []
    for name, colour, strategy, context in (
        ("ba-al", "#0072b2", "ba-al", "auto"),
        ("ba-al-paper", "#009e73", "ba-al-paper", "auto"),
        ("random", "#d55e00", "random", "auto"),
        ("ba-al, context off", "#56b4e9", "ba-al", "off"),
        ("random, context off", "#e69f00", "random", "off"),
    ):
        curve = [point for point in mean_curve(runs(PINES, strategy, 320, context)) if point["asked"] <= 320]
        columns = (
            [point[key] for point in curve] for key in ("asked", "overall_accuracy", "overall_accuracy_sd")
        )
        series.append(Series(name, colour, *columns))
    FIGURE.parent.mkdir(exist_ok=True)
    picture(LineChart(series, "Questions asked", "Overall accuracy", percent=True), 720).save(str(FIGURE))


if __name__ == "__main__":
    sections = {
        job.__name__: job for job in (stopping, pines, figure, scenes, ablation, suspects, peer, tables)
    }
    parser = options(__doc__)
    parser.add_argument("sections", nargs="*", help=", ".join(sections))
    parser.add_argument("--seeds", type=int, default=seeds)
    arguments = parser.parse_args()
    seeds = arguments.seeds
    with open_files:
        for section in arguments.sections or sections:
            sections[section]()
