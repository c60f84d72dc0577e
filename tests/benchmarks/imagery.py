"""Accuracy at 160 questions on every kind of imagery, beside random questions and the usual forest.

    python tests/benchmarks/imagery.py [SECTION...] [--seeds 10] [--scenes NAME,NAME]

The scenes are read from QUADRAT_TEST_DATA, and the pretrained weights must be installed.
"""

from contextlib import contextmanager

import numpy as np
from papers.common import data_path, heading, options, row

from quadrat.learning.settings import LoopSettings
from quadrat.scene.spec import SceneSpec
from quadrat.workflow.experiments import simulation
from quadrat.workflow.experiments.simulation import Plan, mean_weights, simulate
from quadrat.workflow.experiments.simulation_data import open_simulation_data

OBJECTS = ("isprs_potsdam", "houston2018_rgb", "weeds_cwfid", "loveda_0", "loveda_1", "dubai_tile1")
OBJECTS += ("polsar_flevoland", "flood_spain_s1")
SPECTRA = ("flood_spain_s2", "houston2018_hsi", "indian_pines", "enmap_potsdam", "nc_landsat7")
SPECTRA += ("s2_france_crops",)
HELD_BACK = ("change_taizhou",)
SPLITS = (("s2_france_crops", "fields"), ("indian_pines", "fields"), ("nc_landsat7", "halves"))
SPLITS += (("loveda_1", "halves"), ("isprs_potsdam", "halves"))
WITHOUT_NETWORKS = ("components", "smoothing", "texture")
BUDGET, BATCH, FOREST_SEEDS = 160, 10, 3


@contextmanager
def opened(name):
    folder = data_path(name)
    images = [path for pattern in ("image*", "scl_*", "lsat*") for path in sorted(folder.glob(pattern))]
    truth = folder / ("strata.tif" if name == "nc_landsat7" else "truth.tif")
    with open_simulation_data(SceneSpec(tuple(images)), truth) as data:
        yield data


def runs(data, seeds, strategies=("ba-al",), split="random", **settings):
    plan = Plan(strategies, BUDGET, seeds, split, settings=LoopSettings(**settings))
    return list(simulate(data.scene, data.truth, plan).values())


def percent(shares):
    return f"{100 * np.mean(shares):.1f}"


def accuracy(some_runs):
    return percent([run.checkpoints[-1].matrix.overall_accuracy for run in some_runs])


def filter_bank(values):
    """From (bands, rows, columns) to (pixels, features), as in ilastik."""
    from skimage.feature import multiscale_basic_features

    features = multiscale_basic_features(values.astype(np.float32), sigma_min=1, sigma_max=16, channel_axis=0)
    return features.reshape(-1, features.shape[-1])


def forest(data):
    """100 trees on a filter bank, with margin sampling. Over 10 bands, the filters see 10 components."""
    from sklearn.decomposition import PCA
    from sklearn.ensemble import RandomForestClassifier

    values, valid = data.scene.read(data.scene.grid.window)
    spectra = values[:, valid].T.astype(np.float32)
    seen = spectra if len(values) <= 10 else PCA(10, random_state=0).fit_transform(spectra)
    planes = np.zeros((seen.shape[1], *valid.shape), np.float32) + seen.mean(axis=0)[:, None, None]
    planes[:, valid] = seen.T
    truth = data.truth[valid.ravel()[data.truth.pixels]]
    truth = truth[np.sort(np.random.default_rng(0).permutation(len(truth))[:60_000])]
    features = np.hstack([values.reshape(len(values), -1).T[truth.pixels], filter_bank(planes)[truth.pixels]])
    shares = []
    for seed in range(FOREST_SEEDS):
        random = np.random.default_rng(seed)
        pool, test = np.array_split(random.permutation(len(truth)), 2)
        asked, trees = pool[:BATCH], RandomForestClassifier(100, random_state=seed)
        while trees.fit(features[asked], truth.codes[asked]) and len(asked) < BUDGET:
            offered = random.permutation(np.setdiff1d(pool, asked))[:6000]
            votes = np.sort(np.pad(trees.predict_proba(features[offered]), ((0, 0), (1, 0))), axis=1)
            asked = np.r_[asked, offered[np.argsort(votes[:, -1] - votes[:, -2])[:BATCH]]]
        shares.append(trees.score(features[test], truth.codes[test]))
    return percent(shares)


def scenes(seeds, only):
    heading("A random split", "Scene", "`ba-al`", "No networks", "`random`", "Mean weights")
    for name in only or OBJECTS + SPECTRA + HELD_BACK:
        with opened(name) as data:
            own, at_random = runs(data, seeds, ("ba-al", "random"))
            plain = accuracy(*runs(data, seeds, features=WITHOUT_NETWORKS)) if name in OBJECTS else ""
            weights = ", ".join(f"{family} {weight:.2f}" for family, weight in mean_weights(own).items())
            row(f"`{name}`", accuracy(own), plain, accuracy(at_random), weights)


def forests(_seeds, only):
    heading("The usual forest, on a random split", "Scene", "Forest")
    for name in only or OBJECTS + SPECTRA + HELD_BACK:
        with opened(name) as data:
            row(f"`{name}`", forest(data))


def splits(seeds, only):
    titles = ("`auto`", "`on`", "`off`", "`random`", "Cross-validation of `auto`")
    heading("Ground with no label near", "Scene", "Split", *titles)
    for name, split in (each for each in SPLITS if not only or each[0] in only):
        with opened(name) as data:
            own, at_random = runs(data, seeds, ("ba-al", "random"), split)
            fixed = (accuracy(*runs(data, seeds, split=split, context=each)) for each in ("on", "off"))
            claimed = [np.mean(run.training.cross_validation == run.training.labels.codes) for run in own]
            row(f"`{name}`", f"`{split}`", accuracy(own), *fixed, accuracy(at_random), percent(claimed))


def classifiers(seeds, only):
    heading("Other classifiers", "Scene", "Classifier", "`auto`", "`off`")
    for name in only or ("houston2018_rgb", "indian_pines", "enmap_potsdam"):
        with opened(name) as data:
            for classifier in ("forest", "logistic"):
                both = (runs(data, seeds, classifier=classifier, context=each) for each in ("auto", "off"))
                row(f"`{name}`", f"`{classifier}`", *(accuracy(*each) for each in both))


if __name__ == "__main__":
    # A simulation scores every round, which takes most of its time.
    simulation._MOST_TESTED = 20_000
    sections = {job.__name__: job for job in (scenes, forests, splits, classifiers)}
    parser = options(__doc__)
    parser.add_argument("sections", nargs="*", help=", ".join(sections))
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--scenes", type=lambda names: tuple(names.split(",")))
    arguments = parser.parse_args()
    for section in arguments.sections or sections:
        sections[section](arguments.seeds, arguments.scenes)
