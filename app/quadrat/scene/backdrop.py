"""A sharper reference image, in any CRS, drawn on the scene's grid."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from quadrat.arrays import Array
from quadrat.features.statistics import display_range
from quadrat.io.collection_grid import CollectionGrid
from quadrat.io.grid import Grid
from quadrat.io.rasters.datasets import colour_entries, open_raster
from quadrat.io.rasters.projection import overlap, project_mesh
from quadrat.messages import QuadratError
from quadrat.scene.masks import lies_elsewhere
from quadrat.scene.opening import open_scene
from quadrat.scene.scene import Scene
from quadrat.scene.spec import SceneSpec
from quadrat.tiles import Window

_TRUE_COLOUR = (650, 555, 475)
_STRETCH_PIXELS = 5000
_CLIP_PERCENT = 2


class Backdrop:
    """Any thread may read it."""

    def __init__(self, scene: Scene, grid: Grid, palette: Array | None, bands: Sequence[int] = ()) -> None:
        """`bands` are for red, green and blue. Unless `scene` has them all, its most natural are shown."""
        self.scene, self._grid, self._palette = scene, grid, palette
        self.bands = list(bands) if bands and set(bands) <= set(scene.used_bands) else _display_bands(scene)
        self._black, self._gain = np.zeros(3), np.ones(3)
        # A photograph of bytes has been toned already.
        if len(self.bands) == 1 or scene.read(Window(0, 0, 1, 1), 1, self.bands).values.dtype != np.uint8:
            sample = scene.sample(_STRETCH_PIXELS).values[
                :, [scene.used_bands.index(band) for band in self.bands]
            ]
            if len(sample):
                self._black, white = display_range(sample, _CLIP_PERCENT)
                self._gain = 255 / np.where(white > self._black, white - self._black, 1)

    @property
    def files(self) -> tuple[Path, ...]:
        return self.scene.files

    def with_bands(self, bands: Sequence[int]) -> "Backdrop":
        """Another picture of the same open files. It reads a sample of them for its stretch."""
        return Backdrop(self.scene, self._grid, self._palette, bands)

    def read(self, window: Window, out_height: int, out_width: int) -> Array:
        """(rows, columns, 4) RGBA for a window of the scene; transparent where the reference has no data."""
        own, frame = self.scene.grid, self._grid.frame_at(window.row)
        grid, window = self._grid.image_grid(self._grid.frames.index(frame)), window.relative_to(frame)
        picture = np.zeros((out_height, out_width, 4), np.uint8)
        if grid is not self._grid and not grid.is_georeferenced:
            return picture
        scene_rows = window.row + (np.arange(out_height) + 0.5) * window.height / out_height
        scene_columns = window.column + (np.arange(out_width) + 0.5) * window.width / out_width
        rows, columns, inside = project_mesh(grid, scene_rows, scene_columns, own)
        if not len(rows):
            return picture
        top, left = int(rows.min()), int(columns.min())
        covering = Window(top, left, int(rows.max()) - top + 1, int(columns.max()) - left + 1)
        # About one pixel of the reference for each one shown, which bounds the memory at any zoom.
        step = max(int(np.sqrt(covering.size / (2 * len(rows)))), 1)
        values, valid = self.scene.read(covering, step, self.bands)
        rows, columns = (rows - top) // step, (columns - left) // step
        valid = valid[rows, columns]
        shown = np.where(valid, values[:, rows, columns], 0).T
        if self._palette is None:
            picture[inside, :3] = ((shown - self._black) * self._gain).clip(0, 255)
        else:
            picture[inside, :3] = self._palette.take(shown[:, 0].astype(int), axis=0, mode="clip")
        picture[inside, 3] = valid * 255
        return picture

    def close(self) -> None:
        self.scene.close()


def open_backdrop(path: Path, grid: Grid, bands: Sequence[int] = ()) -> Backdrop:
    scene = open_scene(SceneSpec((path,), use_quality_band=False))
    if len(scene.bands) in (3, 4) and scene.used_bands[:3] != [0, 1, 2]:
        # A colour that never varies is no feature, but it is still part of the picture.
        scene = scene.with_spec(replace(scene.spec, used_bands=(0, 1, 2)))
    if isinstance(grid, CollectionGrid):
        placed = (own for own in grid.grids if own.is_georeferenced and scene.grid.is_georeferenced)
        if not any(overlap(own, scene.grid) for own in placed):
            raise lies_elsewhere(path)
    elif not (grid.is_georeferenced and scene.grid.is_georeferenced):
        # With no coordinates to go by, a picture of the same proportions is taken to show the same ground.
        if (
            abs(scene.grid.width / grid.width * grid.height / scene.grid.height - 1) > 0.01
            or grid.is_georeferenced
        ):
            raise QuadratError(
                "{path} cannot be laid on the image, since one of them has no georeferencing. "
                "Georeference it in your GIS.",
                path=path,
            )
    elif not overlap(grid, scene.grid):
        raise lies_elsewhere(path)
    return Backdrop(scene, grid, _palette(scene), bands)


def _display_bands(scene: Scene) -> list[int]:
    used = scene.used_bands
    wavelengths = np.array([scene.bands[band].wavelength or np.inf for band in used])
    nearest = [used[int(np.abs(wavelengths - target).argmin())] for target in _TRUE_COLOUR]
    if len(set(nearest)) == 3:
        return nearest
    # A photograph has red first, and a satellite's stack blue.
    return used[:1] if len(used) < 3 else used[:3] if len(used) <= 4 else used[2::-1]


def _palette(scene: Scene) -> Array | None:
    """The colours of a scanned map."""
    if len(scene.bands) > 1 or not scene.grid.is_georeferenced:
        return None
    with open_raster(scene.files[0]) as dataset:
        entries = colour_entries(dataset)
    return np.array(list(entries.values()), np.uint8)[:, :3] if entries else None
