"""Ratios of processor time for `--pixel-size`, the check of the ground, and a project's shared map.

QUADRAT_TEST_DATA must be set. Each job starts with an empty cache.
"""

import os
import shutil
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import rasterio

import quadrat
from quadrat.io.folders import cache_folder
from quadrat.io.weights import WEIGHTS

DATA = Path(os.environ["QUADRAT_TEST_DATA"]) / "data" / "drone_buildings"
IMAGE, TRUTH = DATA / "images" / "zanzibar1.tif", DATA / "truth" / "zanzibar1.tif"
LABELS_A_CLASS = 80


def timed(work, keeps_cache=False):
    if not keeps_cache:
        shutil.rmtree(cache_folder(), ignore_errors=True)
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def main(folder):
    os.environ.update(QUADRAT_WEIGHTS=str(WEIGHTS.folder), QUADRAT_HOME=str(folder))
    with rasterio.open(TRUTH) as dataset:
        truth = dataset.read(1)
    labels, random = np.zeros_like(truth), np.random.default_rng(0)
    for value in (1, 2):
        labels.flat[random.choice(np.flatnonzero(truth == value), LABELS_A_CLASS)] = value

    def classify(metres):
        scene = quadrat.open_scene(IMAGE, pixel_size=metres)
        model = quadrat.train(scene, labels)
        model.write_map(scene, folder / "map.tif")
        return model

    costs = {}
    for metres in (None, 0.3):
        costs[metres], model = timed(lambda metres=metres: classify(metres))
        accuracy = quadrat.assess(folder / "map.tif", TRUTH).overall_accuracy
        print(f"Pixel size {metres}: {costs[metres]:.1f} s, {accuracy:.1%} right", flush=True)
    print(f"The coarser grid is {costs[None] / costs[0.3]:.1f} times as quick")

    unaware = replace(model, saved=replace(model.saved, ground=None))
    with_check, without = (timed(lambda each=each: each.predict(IMAGE))[0] for each in (model, unaware))
    print(f"Counting unfamiliar ground makes a map take {with_check / without:.2f} times as long")

    learner = quadrat.ActiveLearner(model.scene)
    answers = model.training.answers
    learner.teach(np.divmod(answers.pixels, model.scene.grid.width), answers.codes)
    learner.save(folder / "work.quadrat")
    with quadrat.open_project(folder / "work.quadrat") as project:
        assert project.model
        first, second = (
            timed(lambda: project.write_map(folder / "map.tif"), keeps)[0] for keeps in (False, True)
        )
    print(f"A project's map is written {first / second:.0f} times as quickly once it has been classified")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
