"""The samples of a scene that its feature extractors are fitted on."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from quadrat.arrays import Array
from quadrat.features.scene_statistics import Patch, SceneStatistics
from quadrat.features.statistics import long_tail_knees
from quadrat.io.areas import pixel_size
from quadrat.io.weights import WEIGHTS
from quadrat.messages import QuadratError
from quadrat.scene.scene import Band, BandRole, Scene
from quadrat.tiles import Window

_SAMPLE = 10_000
_RED_GREEN_BLUE, _COLOUR_TOLERANCE = (650, 550, 470), 45


def statistics_of(scene: Scene, taming: bool = True) -> SceneStatistics:
    sample, grid = scene.sample(_SAMPLE), scene.grid
    if not len(sample.pixels):
        raise QuadratError(
            "The image has no valid pixel. Check its nodata value, its masks and the area of interest."
        )

    def read_patches(count: int, side: int) -> Iterator[Patch]:
        tiles = (tile for frame in grid.frames for tile in scene.extent.clipped(frame).tiles(side, side))
        windows = list(islice(tiles, count + 1))
        if len(windows) > count or side < 64:
            centres = np.random.default_rng(0).choice(sample.pixels, count).tolist()
            windows = [
                Window(row, column, 0, 0).grown(side // 2).clipped(grid.frame_at(row))
                for row, column in (divmod(pixel, grid.width) for pixel in centres)
            ]
        return (scene.read(window) for window in windows if not scene.is_table)

    knees = long_tail_knees(sample.values if taming and not scene.is_table else sample.values[:0])
    size = pixel_size(grid)
    imagery = [scene.bands[band] for band in scene.used_bands if scene.bands[band].role == BandRole.IMAGERY]
    return SceneStatistics(
        sample.values,
        read_patches,
        WEIGHTS,
        knees,
        len(imagery),
        _colour_bands(imagery, sample.values[:, : len(imagery)]),
        max(size) if size else None,
    )


def _colour_bands(bands: list[Band], spectra: Array) -> tuple[int, ...]:
    """By wavelength; a photograph has none, and is known by its 8 bits."""
    wavelengths = np.array([band.wavelength or 0 for band in bands])
    if not wavelengths.any():
        is_photograph = len(bands) in (3, 4) and np.isin(spectra, range(256)).all()
        return (0, 1, 2) if is_photograph else ()
    gaps = np.abs(wavelengths - np.array(_RED_GREEN_BLUE)[:, None])
    return tuple(gaps.argmin(axis=1).tolist()) if gaps.min(axis=1).max() < _COLOUR_TOLERANCE else ()
