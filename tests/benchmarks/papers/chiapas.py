"""Chiapas from 1999 to 2002, through the code behind "Continue on a later date"."""

from contextlib import closing
from dataclasses import replace

import numpy as np

from papers.common import data_path, heading, row
from quadrat.accuracy.confusion import ConfusionMatrix
from quadrat.features.samples import LabelledSamples
from quadrat.io.labels.label_set import LabelOptions
from quadrat.labels import Labels
from quadrat.learning.settings import LoopSettings
from quadrat.scene.label_reading import read_labels
from quadrat.scene.opening import open_scene
from quadrat.scene.spec import SceneSpec
from quadrat.workflow.loop import transfer
from quadrat.workflow.loop.loop import LabellingLoop
from quadrat.workflow.loop.scene_features import SceneFeatures

SCENES = ("LE70220491999322EDC01_stack.gtif", "LE70220492002106EDC00_stack.gtif")
CLOUD_BAND = 7
SHOWN = (0, 10, 20, 30, 40, 60, 80)


def compare(seeds):
    for unit in ("pixels", "polygons"):
        _compare(seeds, unit)


def _compare(seeds, unit):
    """Half of each class's clear pixels, or polygons, test the 2002 map, and give no label on either date."""
    specs = [SceneSpec((data_path("chiapas_landsat7", name),), mask_bands=(CLOUD_BAND,)) for name in SCENES]
    polygons = data_path("chiapas_landsat7", "training_data.shp")
    with (
        closing(open_scene(specs[0])) as before,
        closing(open_scene(replace(specs[1], used_bands=tuple(before.used_bands)))) as after,
    ):
        # Read against the grid, so that a polygon has one number on both dates.
        labels = read_labels(polygons, before.grid, LabelOptions(field="class"))
        codes = (labels.class_indices + 1).astype(np.uint8)
        old, clear = before.read_pixels(labels.pixels), after.read_pixels(labels.pixels).valid
        statistics = transfer.band_statistics(before.sample(10_000).values)
        base, curves = SceneFeatures(after, LoopSettings()), {}
        for seed in range(seeds):
            held = _held_out(
                codes,
                labels.pixels if unit == "pixels" else labels.groups,
                clear,
                np.random.default_rng(seed),
            )
            rows = old.valid & ~held
            first = LabelledSamples.transferred(old.values[rows], codes[rows], labels.groups[rows])
            earlier = [transfer.EarlierLabels(first, *statistics)]
            pool, test = ((labels.pixels[part & clear], codes[part & clear]) for part in (~held, held))
            for title, strategy, brought in (
                ("Continued, three-way", "three-way", earlier),
                ("Continued, random", "random", earlier),
                ("Afresh, three-way", "three-way", []),
                ("Afresh, ba-al", "ba-al", []),
                ("Afresh, random", "random", []),
            ):
                loop = LabellingLoop(after, LoopSettings(strategy, seed=seed), pool[0], shared=base)
                curves.setdefault(title, []).append(list(_replay(loop, brought, pool, test)))
    heading(
        f"Chiapas 2002: overall / average accuracy by questions asked, {seeds} splits of the {unit}",
        "",
        *SHOWN,
    )
    for title, runs in curves.items():
        means = 100 * np.mean(runs, axis=0)[np.array(SHOWN) // 10]
        row(
            title,
            *("–" if np.isnan(overall) else f"{overall:.1f} / {average:.1f}" for overall, average in means),
        )


def _held_out(codes, groups, clear, random):
    chosen = []
    for code in np.unique(codes):
        own = random.permutation(np.unique(groups[(codes == code) & clear]))
        chosen += own[: len(own) // 2].tolist()
    return np.isin(groups, chosen)


def _replay(loop, earlier, pool, test):
    truth, typical = Labels.of(*pool), loop.scene.sample(10_000).values
    answers, state, transferred = Labels(), None, None
    tested = loop.features.store.at(test[0], loop.features.lattice.extractors)[0]
    for number in range(max(SHOWN) // 10 + 1):
        if earlier:
            own = loop.scene.read_pixels(answers.pixels).values
            transferred = transfer.transferred(earlier, typical, own, answers.codes)
        training = loop.train(answers, state, transferred=transferred)
        if training.model is None:
            yield np.nan, np.nan
        else:
            matrix = ConfusionMatrix.of(training.model.predict(tested).codes, test[1])
            yield matrix.overall_accuracy, matrix.average_accuracy
        pixels, state = loop.ask(training, number)
        answers = answers.updated([Labels.of(pixels, truth.codes_at(pixels), rounds=number)])
