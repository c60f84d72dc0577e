"""Many pixels at once: those inside a drawn shape, and those like a clicked one."""

import numpy as np
import shapely

from quadrat.arrays import Array, Mask, PixelIndices
from quadrat.features.scaling import Scaling
from quadrat.features.statistics import principal_axes
from quadrat.io.exports.outlines import on_image, runs_within
from quadrat.messages import QuadratError
from quadrat.progress import Progress, no_progress
from quadrat.scene.scene import Scene
from quadrat.tiles import Window

MAX_REGION_PIXELS = 2_000_000
WAND_REACH = 128
_TILE = 256


def pixels_within(scene: Scene, shape: shapely.Geometry, progress: Progress = no_progress) -> PixelIndices:
    """The valid pixels whose centres lie in a shape drawn in (column, row) coordinates."""
    grid = scene.grid
    shape = on_image(shape, grid)
    if shape.area > MAX_REGION_PIXELS:
        raise QuadratError(
            "The region holds {size:,.0f} pixels, and the limit is {limit:,}. Draw a smaller one.",
            size=shape.area,
            limit=MAX_REGION_PIXELS,
        )
    runs, found = runs_within(shape, grid), [np.empty(0, np.int64)]
    windows = list(runs.window.tiles(_TILE, _TILE)) if runs.size else []
    for done, window in enumerate(windows):
        progress(done / len(windows))
        inside = runs.holds(_flat(np.ones(window[2:], bool), window, grid.width)).reshape(window[2:])
        if inside.any():
            found.append(_flat(inside & scene.read(window).valid, window, grid.width))
    return np.concatenate(found)


def pixels_like(scene: Scene, pixel: int, typical: Array, tolerance: float) -> Array:
    """The connected patch whose spectra lie within `tolerance` standard deviations of the pixel's.

    Only the first components of the `typical` spectra count, or the noise of many bands would decide.
    """
    from scipy import ndimage

    row, column = divmod(pixel, scene.grid.width)
    window = Window(row, column, 1, 1).grown(WAND_REACH).clipped(scene.grid.window)
    values, valid = scene.read(window)
    seed = row - window.row, column - window.column
    if not valid[seed]:
        return np.empty(0, np.int64)
    with np.errstate(invalid="ignore", over="ignore"):
        components = Scaling(values[:, *seed], principal_axes(typical).T).apply(np.moveaxis(values, 0, -1))
        squares = np.square(components).sum(axis=-1)
    patches, _ = ndimage.label(valid & (squares <= tolerance**2 * len(values)))
    return _flat(patches == patches[seed], window, scene.grid.width)


def _flat(chosen: Mask, window: Window, width: int) -> Array:
    rows, columns = np.nonzero(chosen)
    return np.asarray((rows + window.row) * width + columns + window.column)
