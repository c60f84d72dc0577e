"""Each strategy's last map from the first seed, and the truth, at a size for showing side by side."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from quadrat.arrays import Array
from quadrat.io.images.image import Image
from quadrat.io.labels.spectra_image import SpectraImage
from quadrat.messages import tr
from quadrat.progress import Progress, no_progress
from quadrat.workflow.experiments.simulation import Run, Truth
from quadrat.workflow.maps.mapping import map_tile
from quadrat.workflow.maps.tile_features import TileFeatures

_LONGEST_SIDE = 640


def small_maps(
    image: Image, truth: Truth, runs: Mapping[str, Sequence[Run]], progress: Progress = no_progress
) -> dict[str, Array]:
    """Codes by title. A table's rows lie nowhere, so it has no maps."""
    if truth.pixels is None or (isinstance(image, SpectraImage) and image.table is not None):
        return {}
    models = {name: model for name, own in runs.items() if (model := own[0].model) is not None}
    features = TileFeatures(image, next((model.context for model in models.values() if model.context), None))
    grid = image.grid
    step = 2 ** max(0, math.ceil(math.log2(max(grid.height, grid.width) / _LONGEST_SIDE)))
    shape = math.ceil(grid.height / step), math.ceil(grid.width / step)
    known, maps = np.zeros(shape, np.uint8), {name: np.zeros(shape, np.uint8) for name in models}
    known[truth.pixels // grid.width // step, truth.pixels % grid.width // step] = truth.codes
    windows = list(grid.window.tiles(step * features.tile_size, step * features.tile_size))
    for done, window in enumerate(windows):
        for name, model in models.items():
            progress(done / len(windows))
            codes = map_tile(features, model, window, step, confidence=False).codes
            maps[name][window.row // step :, window.column // step :][: len(codes), : codes.shape[1]] = codes
    return {tr("Truth"): known, **maps}
