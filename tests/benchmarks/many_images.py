"""Collections: their accuracy against one joined image, an image that is added, and 200 large images.

    python tests/benchmarks/many_images.py joined|added|large [SEEDS]

QUADRAT_TEST_DATA must be set. The truth answers every question, and maps are scored at the lattice's points.
"""

import os
import resource
import sys
import time
import warnings
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import rasterio
from affine import Affine

import quadrat
from quadrat.io.collection_grid import renumbered
from quadrat.io.weights import WEIGHTS
from quadrat.labels import Labels
from quadrat.learning.settings import LoopSettings
from quadrat.process import take_over_process
from quadrat.workflow.collection_opening import enlarged, image_of
from quadrat.workflow.loop.loop import LabellingLoop
from quadrat.workflow.loop.scene_features import SceneFeatures

DATA = Path(os.environ["QUADRAT_TEST_DATA"]) / "data"
FILES = {name: (DATA / name / "image.tif", DATA / name / "truth.tif") for name in ("loveda_0", "loveda_1")}
FILES |= {
    name: (DATA / "dubai/images" / f"{name}.tif", DATA / "dubai/truth" / f"{name}.tif")
    for name in ("tile1", "tile2", "tile3", "tile7")
}
COLLECTIONS = {"LoveDA": ("loveda_0", "loveda_1"), "Dubai": ("tile1", "tile2", "tile3", "tile7")}
PAIRS = (
    ("loveda_0", "loveda_1"), ("loveda_1", "loveda_0"),
    ("tile2", "tile1"), ("tile2", "tile3"), ("tile3", "tile2"),
)  # fmt: skip
SCORED = 20_000


def read(path):
    with rasterio.open(path) as dataset:
        return dataset.read()


def truth_on(grid, names):
    truth = np.zeros(grid.window[2:], np.uint8)
    for frame, name in zip(grid.frames, names, strict=True):
        truth[frame.slices] = read(FILES[name][1])[0]
    return truth.ravel()


def asked(features, truth, count, seed, batch=10, answers=None):
    """The answers after `count` more questions, and the model that they give."""
    loop = LabellingLoop(features.scene, LoopSettings(seed=seed, batch=batch), shared=features)
    answers = answers or Labels()
    training, first = loop.train(answers), int(answers.rounds.max(initial=-1)) + 1
    for number in range(first, first + count // batch):
        pixels, state = loop.ask(training, number)
        answers = answers.updated([Labels.of(pixels, truth[pixels], rounds=number)])
        training = loop.train(answers, state)
    return answers, training.model


def accuracy(features, model, truth, image=None):
    lattice = features.lattice
    lattice.fill()
    points = lattice.valid_points()
    is_scored = (truth[lattice.pixels_at(points)] > 0) & (image is None or lattice.images_at(points) == image)
    points = np.sort(np.random.default_rng(0).permutation(points[is_scored])[:SCORED])
    mapped = model.predict(lattice.samples_at(points)[0], False).codes
    return 100 * np.mean(mapped == truth[lattice.pixels_at(points)])


def features_of(scene):
    return SceneFeatures(scene, LoopSettings())


def mean(figures):
    return f"{np.mean(figures):.1f} ± {np.std(figures, ddof=1) / np.sqrt(len(figures)):.1f}"


def joined(seeds):
    print("| Images | Questions | Collection | One image |\n|---|---|---|---|")
    for title, names in COLLECTIONS.items():
        collection = quadrat.open_scene([FILES[name][0] for name in names], combine="collection")
        # One below another with no gap, and nodata beside the narrower ones.
        parts = [np.vstack([read(path) for path in FILES[name]]) for name in names]
        margins = [((0, 0), (0, 0), (0, collection.grid.width - part.shape[2])) for part in parts]
        values = np.hstack([np.pad(part, margin) for part, margin in zip(parts, margins, strict=True)])
        outside = np.hstack([
            np.pad(np.zeros(part[:3].shape, bool), margin, constant_values=True)
            for part, margin in zip(parts, margins, strict=True)
        ])  # fmt: skip
        whole = quadrat.open_scene(np.ma.masked_array(values[:3], outside))
        scores = {}
        for scene, truth in ((collection, truth_on(collection.grid, names)), (whole, values[3].ravel())):
            features = features_of(scene)
            for seed in range(seeds):
                answers = None
                for total in (100, 200):
                    answers, model = asked(features, truth, 100, seed, answers=answers)
                    scores.setdefault(total, {}).setdefault(scene, []).append(
                        accuracy(features, model, truth)
                    )
        for total, own in scores.items():
            print(f"| {title} | {total} | {' | '.join(map(mean, own.values()))} |", flush=True)


def added(seeds):
    print("| First, then second | 300 alone | 300 and 30 | The same 30 alone | 30 of its own choosing |")
    print("|---|---|---|---|---|")
    alone = {name: features_of(quadrat.open_scene(FILES[name][0])) for pair in PAIRS for name in pair}
    truths, earlier, every = {name: read(FILES[name][1]).ravel() for name in alone}, {}, []
    for first, second in PAIRS:
        both = features_of(enlarged(alone[first].scene, [image_of(alone[second].scene, second)]))
        grid, scores = both.scene.grid, []
        truth = truth_on(grid, (first, second))
        for seed in range(seeds):
            if (first, seed) not in earlier:
                earlier[first, seed] = asked(alone[first], truths[first], 300, seed, batch=30)[0]
            before = earlier[first, seed]
            before = replace(before, pixels=renumbered(before.pixels, alone[first].scene.grid, grid))
            answers, model = asked(both, truth, 30, seed, answers=before)
            *_, (_, rows, pixels) = grid.by_image(answers.pixels)
            same = asked(
                alone[second], truths[second], 0, seed, answers=replace(answers[rows], pixels=pixels)
            )[1]
            own = asked(alone[second], truths[second], 30, seed)[1]
            with_first = (asked(both, truth, 0, seed, answers=before)[1], model)
            scores.append(
                [accuracy(both, each, truth, image=1) for each in with_first]
                + [accuracy(alone[second], each, truths[second]) for each in (same, own)]
            )
        every += scores
        print(f"| {first}, {second} | {' | '.join(map(mean, np.transpose(scores)))} |", flush=True)
    print(f"| Mean | {' | '.join(f'{each:.1f}' for each in np.mean(every, axis=0))} |")


def write_large(folder):
    """Four compressed files of 5,000 x 5,000, and 200 hard links to them."""
    values = read(FILES["tile7"][0])[:, :5000, :5000]
    profile = {"crs": "EPSG:32640", "transform": Affine(0.5, 0, 300_000, 0, -0.5, 2_800_000), "tiled": True}
    for turn in range(4):
        path = folder / f"tile_{turn:03}.tif"
        with rasterio.open(
            path, "w", "GTiff", 5000, 5000, 3, dtype="uint8", compress="deflate", **profile
        ) as file:
            file.write(np.rot90(values, turn, (1, 2)))
        for number in range(turn + 4, 200, 4):
            (folder / f"tile_{number:03}.tif").hardlink_to(path)


def large(folder):
    truths = [np.rot90(read(FILES["tile7"][1])[0, :5000, :5000], turn) for turn in range(4)]
    clocks, times, images = (time.perf_counter, time.process_time), [], set()
    marks = np.array([clock() for clock in clocks])
    learner = quadrat.ActiveLearner(quadrat.open_scene(folder, combine="collection"))
    for _ in range(16):
        places = learner.query()
        times.append((now := np.array([clock() for clock in clocks])) - marks)
        learner.teach(places, [int(truths[image % 4][row, column]) for image, row, column in places])
        marks, images = now, images | set(places[:, 0])
    for name, (wall, processor) in (("First question", times[0]), ("A round", np.median(times[1:], axis=0))):
        print(f"{name}: {wall:.1f} s, and {processor:.1f} s of processor time")
    opened = sum(bool(each.fingerprint) for each in learner.scene.members)
    print(f"Images asked: {len(images)}; opened: {opened}; files open: {len([*Path('/dev/fd').iterdir()])}")
    print(f"Memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.2f} GB")


def main(part, seeds="5"):
    take_over_process()
    warnings.simplefilter("ignore")
    with TemporaryDirectory() as folder:
        if part == "large":
            # An empty cache, so that no network's work is there already.
            os.environ.update(QUADRAT_WEIGHTS=str(WEIGHTS.folder), QUADRAT_HOME=folder)
            (images := Path(folder, "images")).mkdir()
            write_large(images)
            large(images)
        else:
            {"joined": joined, "added": added}[part](int(seeds))


if __name__ == "__main__":
    main(*sys.argv[1:])
