"""What more right labels may cost. The tests and the benchmark both measure it with these functions.

Each gives a loss in points of overall accuracy; a negative loss is a gain.
"""

from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import numpy as np
import rasterio
from scipy.ndimage import gaussian_filter

from quadrat.features.space import spatial_among
from quadrat.io.labels.placing import patches
from quadrat.labels import Labels
from quadrat.learning.settings import LoopSettings
from quadrat.scene.spec import Extra, SceneSpec
from quadrat.workflow.experiments.simulation_data import open_simulation_data
from quadrat.workflow.loop.loop import LabellingLoop
from quadrat.workflow.loop.scene_features import SceneFeatures

POINTS, STEP = 3000, 80


def files_of(data, name):
    """The images and the truth of a folder, of one date of it (`folder@date`), or of `folder/image`."""
    name, _, date = name.partition("@")
    folder = Path(data, name)
    if "/" in name:
        return [folder.parent / f"images/{folder.name}.tif"], folder.parent / f"truth/{folder.name}.tif"
    patterns = (f"image*{date}.tif", f"scl_*{date}.tif", "lsat*.tif")
    images = [path for pattern in patterns for path in sorted(folder.glob(pattern))]
    return images, next(path for path in (folder / "truth.tif", folder / "strata.tif") if path.exists())


@contextmanager
def ground(images, truth, layer=None, detail="quick", tested=20_000):
    spec = SceneSpec(tuple(images), extras=(Extra(layer),) if layer else ())
    with open_simulation_data(spec, truth) as data:
        yield Ground(data.scene, data.truth, detail, tested)


class Ground:
    """A scene with its truth. The learner sees the truth only through the labels that it is given."""

    def __init__(self, scene, truth, detail, tested):
        self.scene, self.truth, self._detail, self._tested = scene, truth, detail, tested
        self.features = SceneFeatures(scene, LoopSettings(detail=detail))
        self.rows, self.columns = np.divmod(truth.pixels, scene.grid.width)

    @cached_property
    def tested(self):
        rows = np.sort(np.random.default_rng(10**6).permutation(len(self.truth))[: self._tested])
        extractors = spatial_among(self.features.pipeline.values())
        samples, valid = self.features.store.at(self.truth.pixels[rows], extractors)
        return rows[valid], samples[valid]

    def loop(self, candidates=None, **settings):
        return LabellingLoop(
            self.scene, LoopSettings(detail=self._detail, **settings), candidates, shared=self.features
        )

    def mapped(self, model):
        return model.predict(self.tested[1], confidence=False).codes

    def accuracy(self, labels, where=None):
        """In percent, on the truth that `where` marks."""
        return self.accuracy_of(self.loop().train(labels).model, where)

    def accuracy_of(self, model, where=None):
        is_right = self.mapped(model) == self.truth.codes[self.tested[0]]
        return 100 * is_right[slice(None) if where is None else where[self.tested[0]]].mean()

    def points(self, count, seed, where=None):
        rows = np.arange(len(self.truth)) if where is None else np.flatnonzero(where)
        rows = np.random.default_rng(seed).permutation(rows)[:count]
        return Labels.of(self.truth.pixels[rows], self.truth.codes[rows])

    def regions(self, where=None):
        """Every pixel of the truth, in connected patches, as a raster or polygons give them."""
        own = self.truth if where is None else self.truth[where]
        return Labels.of(own.pixels, own.codes, patches(own.pixels, own.codes, self.scene.grid.width))

    def corner(self, share, number=0):
        """Marks the truth in one corner, within this share of it along each side."""
        rows, columns = (-1) ** number * self.rows, (-1) ** (number // 2) * self.columns
        beside = columns <= np.quantile(columns, share)
        return beside & (rows <= np.quantile(rows[beside], share))


def whole_truth_loss(ground, seeds):
    points = np.mean([ground.accuracy(ground.points(POINTS, seed)) for seed in range(seeds)])
    return points - ground.accuracy(ground.regions())


def block_loss(ground, seeds):
    """A quarter of the truth is labelled, and the rest is tested. Each seed takes another corner."""
    blocks = [ground.corner(0.5, seed) for seed in range(seeds)]
    return np.mean(
        [
            ground.accuracy(ground.points(POINTS, seed, block), ~block)
            - ground.accuracy(ground.regions(block), ~block)
            for seed, block in enumerate(blocks)
        ]
    )


def stroke_loss(ground, seeds, count=60):
    """Strokes of 3 by 21 pixels through some points. They keep to the class of their point."""
    losses, width = [], ground.scene.grid.width
    along, across = (each.ravel() for each in np.mgrid[-10:11, -1:2])
    for seed in range(seeds):
        points = ground.points(count, seed)
        is_level = np.random.default_rng(seed).random((len(points), 1)) < 0.5
        pixels = points.pixels[:, None] + np.where(is_level, along + across * width, along * width + across)
        stroke, _ = own = np.nonzero(ground.truth.codes_at(pixels) == points.codes[:, None])
        strokes = Labels.of(pixels[own], points.codes[stroke], stroke)
        losses.append(ground.accuracy(points) - ground.accuracy(strokes))
    return np.mean(losses)


def answered(ground, loop, count, answers=None):
    """Yields the answers and the training after each round, until there are `count` answers."""
    answers = answers or Labels()
    training = loop.train(answers)
    while len(answers) < count:
        number = int(answers.rounds.max(initial=-1)) + 1
        pixels, state = loop.ask(training, number)
        if not len(pixels):
            return
        answers = answers.updated([Labels.of(pixels, ground.truth.codes_at(pixels).clip(0), rounds=number)])
        yield answers, (training := loop.train(answers, state))


def further_answers_loss(ground, seed, count, batch, crowded):
    """The most that 80 answers cost after the first 80. If `crowded`, they lie in one corner."""
    settings = {"seed": seed, "batch": batch}
    *_, (answers, training) = answered(ground, ground.loop(ground.truth.pixels, **settings), STEP)
    candidates = ground.truth.pixels[ground.corner(0.25, seed)] if crowded else ground.truth.pixels
    curve = [ground.accuracy_of(training.model)] + [
        ground.accuracy_of(later.model)
        for more, later in answered(ground, ground.loop(candidates, **settings), count, answers)
        if len(more) % STEP == 0
    ]
    return -np.diff(curve).min()


def write_noise(like, path, grain=0):
    """A layer on the grid of an image. With a `grain`, in pixels, it is smooth."""
    with rasterio.open(like) as image:
        place = {"width": image.width, "height": image.height, "crs": image.crs, "transform": image.transform}
    noise = np.random.default_rng(0).standard_normal((place["height"], place["width"]), np.float32)
    with rasterio.open(path, "w", "GTiff", count=1, dtype="float32", **place) as layer:
        layer.write(gaussian_filter(noise, grain), 1)
    return path


def layer_loss(ground, with_layer, seeds):
    labels = [ground.points(300, seed) for seed in range(seeds)]
    return np.mean([ground.accuracy(each) - with_layer.accuracy(each) for each in labels])
