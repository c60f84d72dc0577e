"""A scene's map as a window of the mosaic's: made with its neighbours, and then cut out."""

from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from quadrat.features.cleanup import Cleanup
from quadrat.io.exports.map_writer import OVERRULED_CONFIDENCE, ProbableTile, tidied
from quadrat.io.grid import Grid
from quadrat.io.outputs import explained
from quadrat.io.raw_band import RawBand
from quadrat.messages import Message
from quadrat.progress import Progress, part
from quadrat.scene.footprints import part_of
from quadrat.scene.neighbourhood import Neighbourhood
from quadrat.scene.resampled_scene import ResampledScene, at_chosen_pixel_size
from quadrat.tiles import Window
from quadrat.workflow.maps.applying import AppliedModel
from quadrat.workflow.maps.map_job import Tiles, write_map
from quadrat.workflow.maps.mapping import joined_planes, tile_of
from quadrat.workflow.maps.recipe import MapRecipe

_SIDE = 1024


class SceneMap:
    """The map of a scene that stands alone."""

    def __init__(self, applied: AppliedModel, recipe: MapRecipe) -> None:
        self.applied, self.recipe = applied, recipe
        self.grid: Grid = applied.scene.grid
        self.classified = self.grid.window
        """What must be classified, on the grid of the applied model's scene."""

    @property
    def notes(self) -> list[Message]:
        return self.applied.notes

    def write(self, tiles: Tiles, inputs: Iterable[Path], progress: Progress) -> dict[int, int]:
        """`tiles` cover `classified`. Returns the pixels of each class."""
        scene, classes = self.applied.scene, self.applied.saved.classes
        return write_map(scene, tiles, classes, self.recipe, inputs=inputs, progress=progress)


class TileMap(SceneMap):
    def __init__(self, applied: AppliedModel, recipe: MapRecipe, tile: Neighbourhood, overlaps: bool) -> None:
        """The applied model's scene is `tile`, at the chosen pixel size. `overlaps`: a neighbour does."""
        super().__init__(applied, recipe)
        scene, self._tile, self._own = applied.scene, tile, tile.place
        if isinstance(scene, ResampledScene):
            # Each coarser pixel goes to the tile that holds its centre.
            (top, bottom), (left, right) = (
                np.searchsorted(axis.source_at(np.arange(length)), [span.start, span.stop]).tolist()
                for axis, length, span in zip(
                    (scene.rows, scene.columns), scene.grid.window[2:], tile.place.slices, strict=True
                )
            )
            self._own = Window(top, left, bottom - top, right - left)
        self._alone = at_chosen_pixel_size(tile.alone()) if overlaps else None
        self.grid = tile.own_grid if scene is tile else part_of(scene.grid, self._own)
        self.classified = self._own.grown(recipe.cleanup.halo).clipped(scene.grid.window)

    @property
    def notes(self) -> list[Message]:
        return [*self.applied.notes, *{str(note): note for note in self._tile.unread}.values()]

    def write(self, tiles: Tiles, inputs: Iterable[Path], progress: Progress) -> dict[int, int]:
        assert self.recipe.outputs is not None
        applied, path = self.applied, self.recipe.outputs.map
        with explained(path), TemporaryDirectory(prefix="quadrat-") as folder:
            planes = self._gathered(tiles, Path(folder), part(progress, 0, 0.85))
            return write_map(
                applied.scene,
                self._cut_out(planes),
                applied.saved.classes,
                replace(self.recipe, cleanup=Cleanup()),
                inputs=inputs,
                progress=part(progress, 0.85, 1),
                grid=self.grid,
            )

    def _gathered(self, tiles: Tiles, folder: Path, progress: Progress) -> list[RawBand]:
        """The codes, and any confidence and probabilities, of all that was classified."""
        bands: list[RawBand] = []
        done = 0
        with closing(tiles):
            for each in tiles:
                window = (each.tile if isinstance(each, ProbableTile) else each).window
                if (shared := window.clipped(self.classified)).size:
                    planes = joined_planes([each], window)[:, *shared.relative_to(window).slices]
                    bands = bands or [
                        RawBand(folder / str(n), *self.classified[2:]) for n in range(len(planes))
                    ]
                    for band, plane in zip(bands, planes, strict=True):
                        band.write(shared.relative_to(self.classified), plane)
                    progress((done := done + shared.size) / self.classified.size)
        return bands

    def _cut_out(self, bands: list[RawBand]) -> Tiles:
        saved, cleanup = self.applied.saved, self.recipe.cleanup
        for strip in self._own.tiles(_SIDE, self._own.width):
            around = strip.grown(cleanup.halo).clipped(self.classified)
            held = np.stack([band.read(around.relative_to(self.classified)) for band in bands])
            for window in strip.tiles(_SIDE, _SIDE):
                planes, grown = held[:, *window.relative_to(around).slices].copy(), window.grown(cleanup.halo)
                grown = grown.clipped(around)
                codes = tidied(held[0, *grown.relative_to(around).slices], cleanup, saved.classes)
                codes = codes[window.relative_to(grown).slices]
                planes[1:2, codes != planes[0]] = OVERRULED_CONFIDENCE
                planes[0] = codes
                if self._alone:
                    # Where only a neighbour has data, the ground belongs on the neighbour's map.
                    planes *= self._alone.read(window).valid
                yield tile_of(window.relative_to(self._own), planes, saved.model)
