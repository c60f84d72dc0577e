"""Chiapas from 1999 to 2002, through the code behind "Continue on another image"."""

from contextlib import closing
from dataclasses import replace

import numpy as np

from papers.common import data_path, heading, row
from quadrat.accuracy.confusion import ConfusionMatrix
from quadrat.io.images.image import ImageSpec
from quadrat.io.images.opening import open_image
from quadrat.io.labels.reading import LabelOptions, read_labels
from quadrat.workflow.loop import transfer
from quadrat.workflow.loop.loop import Answers, LabellingLoop, LoopSettings

SCENES = ("LE70220491999322EDC01_stack.gtif", "LE70220492002106EDC00_stack.gtif")
CLOUD_BAND = 7
SHOWN = (0, 10, 20, 30, 40, 60, 80)


def compare(seeds):
    for unit in ("pixels", "polygons"):
        _compare(seeds, unit)


def _compare(seeds, unit):
    """Half of each class's clear pixels, or polygons, test the 2002 map, and give no label on either date."""
    specs = [ImageSpec((data_path("chiapas_landsat7", name),), mask_bands=(CLOUD_BAND,)) for name in SCENES]
    polygons = data_path("chiapas_landsat7", "training_data.shp")
    with closing(open_image(specs[0])) as before, closing(open_image(specs[1], before.used_bands)) as after:
        # Read against the grid, so that a polygon has one number on both dates.
        labels = read_labels(polygons, before.grid, LabelOptions(field="class"))
        codes = (labels.class_indices + 1).astype(np.uint8)
        old, clear = before.read_pixels(labels.pixels), after.read_pixels(labels.pixels).valid
        statistics = transfer.band_statistics(before.sample(10_000).values)
        base, curves = LabellingLoop(after, LoopSettings()), {}
        for seed in range(seeds):
            held = _held_out(
                codes,
                labels.pixels if unit == "pixels" else labels.groups,
                clear,
                np.random.default_rng(seed),
            )
            rows = old.valid & ~held
            earlier = [
                transfer.EarlierLabels(old.values[rows], codes[rows], labels.groups[rows], *statistics)
            ]
            pool, test = ((labels.pixels[part & clear], codes[part & clear]) for part in (~held, held))
            for title, strategy, brought in (
                ("Continued, three-way", "three-way", earlier),
                ("Continued, random", "random", earlier),
                ("Afresh, three-way", "three-way", []),
                ("Afresh, ba-al", "ba-al", []),
                ("Afresh, random", "random", []),
            ):
                loop = base.variant(LoopSettings(strategy, seed=seed), pool[0])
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
    truth, typical = dict(zip(*pool, strict=True)), loop.image.sample(10_000).values
    answers, memory, tested = Answers.none(), {}, loop.features.at(test[0])
    for number in range(max(SHOWN) // 10 + 1):
        if earlier:
            own = loop.image.read_pixels(answers.pixels).values
            answers = replace(answers, carried=transfer.carried(earlier, typical, own, answers.codes))
        training = loop.train(answers, memory)
        if training.model is None:
            yield np.nan, np.nan
        else:
            matrix = ConfusionMatrix.of(training.model.predict(tested).codes, test[1])
            yield matrix.overall_accuracy, matrix.average_accuracy
        pixels, memory = loop.ask(answers, training, number)
        asked, rounds = np.r_[answers.pixels, pixels], np.r_[answers.rounds, np.full(len(pixels), number)]
        answers = Answers(asked, np.array([truth[pixel] for pixel in asked]), np.arange(len(asked)), rounds)
