"""The samples of a scene that its feature extractors are fitted on."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from quadrat.features.scene_statistics import Patch, SceneStatistics
from quadrat.messages import QuadratError
from quadrat.scene.scene import Scene
from quadrat.tiles import Window

_SAMPLE = 10_000


def statistics_of(scene: Scene) -> SceneStatistics:
    sample, grid = scene.sample(_SAMPLE), scene.grid
    if not len(sample.pixels):
        raise QuadratError(
            "The image has no valid pixel. Check its nodata value, its masks and the area of interest."
        )

    def read_patches(count: int, side: int) -> Iterator[Patch]:
        windows = list(islice(scene.extent.tiles(side, side), count + 1))
        if len(windows) > count or side < 64:
            centres = np.random.default_rng(0).choice(sample.pixels, count).tolist()
            windows = [
                Window(pixel // grid.width, pixel % grid.width, 0, 0).grown(side // 2) for pixel in centres
            ]
        return (scene.read(window.clipped(grid.window)) for window in windows if not scene.is_table)

    return SceneStatistics(sample.values, read_patches)
