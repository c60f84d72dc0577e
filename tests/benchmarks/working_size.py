"""Accuracy on scenes of a working size, with questions asked anywhere and answered by the truth.

    python tests/benchmarks/working_size.py [--scenes NAME,NAME] [--seeds 3] [--detail fine] [--peers]

Each cell is overall accuracy / mean IoU in percent, on 200,000 pixels of the truth. With two classes, the
second's IoU follows. The scenes are read from QUADRAT_TEST_DATA, and the weights must be installed.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import rasterio

sys.path.append(str(Path(__file__).parents[1]))

from imagery import filter_bank
from papers.common import data_path, heading, options, row

import invariants
from quadrat.accuracy.confusion import ConfusionMatrix
from quadrat.tiles import Window

SCENES = ("whu_buildings", "dubai/tile1", "dubai/tile3", "dubai/tile7", "drone_buildings/zanzibar1", "loveda")
ANSWERS, BATCH, TESTED = (160, 640), 10, 200_000


def side_by_side(folder):
    """The two LoveDA scenes as one image, and their truth."""
    for name in ("image", "truth"):
        parts = [rasterio.open(data_path(f"loveda_{number}", f"{name}.tif")).read() for number in (0, 1)]
        values = np.concatenate(parts, axis=2)
        with rasterio.open(folder / f"{name}.tif", "w", "GTiff", *values.shape[::-1], dtype="uint8") as out:
            out.write(values)
    return [folder / "image.tif"], folder / "truth.tif"


def scores(mapped, truth):
    matrix = ConfusionMatrix.of(mapped, truth)
    return 100 * np.array([matrix.overall_accuracy, matrix.mean_iou, matrix.iou[-1]])


def learner(ground, seed, strategy):
    loop = ground.loop(seed=seed, strategy=strategy)
    return [
        scores(ground.mapped(training.model), ground.truth.codes[ground.tested[0]])
        for answers, training in invariants.answered(ground, loop, max(ANSWERS))
        if len(answers) in ANSWERS
    ]


def filtered(ground, pixels):
    """ilastik's filter bank at these pixels, a tile at a time."""
    features, whole = np.zeros((len(pixels), 63), np.float32), ground.scene.grid.window
    for window, members, places in ground.features.store.by_tile(pixels):
        around = Window(*window).grown(48).clipped(whole)
        values = ground.scene.read(around).values
        planes = np.dstack([*values, filter_bank(values).reshape(*values.shape[1:], -1)])
        features[members] = planes[window.relative_to(around).slices].reshape(window.size, -1)[places]
    return features


def forest(features, codes, seed):
    """100 trees with margin sampling. It asks among half of the tested pixels, and is scored on the rest."""
    from sklearn.ensemble import RandomForestClassifier

    random = np.random.default_rng(seed)
    pool, test = np.array_split(random.permutation(len(codes)), 2)
    asked, trees = pool[:BATCH], RandomForestClassifier(100, random_state=seed)
    while len(asked) <= max(ANSWERS):
        trees.fit(features[asked], codes[asked])
        if len(asked) in ANSWERS:
            yield scores(trees.predict(features[test]), codes[test])
        offered = random.permutation(np.setdiff1d(pool, asked))[:6000]
        votes = np.sort(np.pad(trees.predict_proba(features[offered]), ((0, 0), (1, 0))), axis=1)
        asked = np.r_[asked, offered[np.argsort(votes[:, -1] - votes[:, -2])[:BATCH]]]


def measure(name, files, seeds, detail, peers):
    with invariants.ground(*files, detail=detail, tested=TESTED) as ground:
        strategy = "random" if peers else "ba-al"
        runs = {strategy: [learner(ground, seed, strategy) for seed in range(seeds)]}
        codes = ground.truth.codes[ground.tested[0]]
        if peers:
            runs["forest"] = [list(forest(filtered(ground, ground.truth.pixels[ground.tested[0]]), codes, 0))]
    for method, found in runs.items():
        shown = np.mean(found, axis=0)[:, : 3 if len(np.unique(codes)) == 2 else 2]
        row(f"`{name}`", method, *(" / ".join(f"{figure:.1f}" for figure in each) for each in shown))


if __name__ == "__main__":
    parser = options(__doc__)
    parser.add_argument("--scenes", type=lambda names: names.split(","), default=SCENES)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--detail", default="quick")
    parser.add_argument("--peers", action="store_true", help="random questions and the forest instead")
    arguments = parser.parse_args()
    heading(f"Asked anywhere, at {arguments.detail} detail", "Scene", "Method", *ANSWERS)
    with TemporaryDirectory() as scratch:
        for scene in arguments.scenes:
            found = (
                side_by_side(Path(scratch)) if scene == "loveda" else invariants.files_of(data_path(), scene)
            )
            measure(scene, found, arguments.seeds, arguments.detail, arguments.peers)
