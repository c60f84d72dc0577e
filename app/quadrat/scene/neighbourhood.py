"""One tile of a mosaic with the tiles around it, on the grid of the whole mosaic."""

import threading
from collections.abc import Callable, Sequence
from copy import copy
from pathlib import Path

import numpy as np

from quadrat.arrays import PixelIndices
from quadrat.messages import Message, QuadratError
from quadrat.progress import Progress, no_progress
from quadrat.scene.footprints import part_of
from quadrat.scene.scene import AreaCounts, Block, Scene, Spectra
from quadrat.scene.spec import SceneSpec
from quadrat.tiles import Window

Neighbour = tuple[Window, Callable[[], Scene]]
"""Its place on the mosaic's grid, and what opens it in the tile's own bands and units."""


class Neighbourhood(Scene):
    """Features are made on a grid of tiles laid from a scene's corner, so this scene has the mosaic's corner.

    Its `extent` is the tile, and samples come from the tile alone. The tile's own pixels always win.
    """

    def __init__(self, own: Scene, place: Window, whole: Window, neighbours: Sequence[Neighbour]) -> None:
        """`place` is the tile's window within `whole`, the mosaic's. A neighbour opens when first read."""
        self._own, self.place, self._neighbours = own, place, list(neighbours)
        self.spec, self.bands, self.images, self.notes = own.spec, own.bands, own.images, own.notes
        self.recipe = own.recipe
        self.own_grid, self.grid = own.grid, part_of(own.grid, whole.relative_to(place))
        self.extent = own.extent._replace(
            row=own.extent.row + place.row, column=own.extent.column + place.column
        )
        self._opened: dict[Window, Scene | None] = {}
        self._lock = threading.Lock()
        self.unread: list[Message] = []
        """About the neighbours that failed while they were read. They count as nodata."""

    @property
    def files(self) -> tuple[Path, ...]:
        return self._own.files

    @property
    def fingerprint(self) -> str:
        return self._own.fingerprint

    @property
    def lacks_a_neighbour(self) -> bool:
        return bool(self.unread) or None in self._opened.values()

    def alone(self) -> "Neighbourhood":
        """On the same grid, with nodata in place of the neighbours."""
        other = copy(self)
        other._neighbours = []
        return other

    def read(self, window: Window, step: int = 1, bands: Sequence[int] | None = None) -> Block:
        assert step == 1 and bands is None, "it is only ever mapped, never shown"
        if window.clipped(self.place) == window:
            return self._own.read(window.relative_to(self.place))
        shared = window.clipped(self.place)
        parts = [(shared, self._own.read(shared.relative_to(self.place)))] if shared.size else []
        for place, opener in self._neighbours:
            if (shared := window.clipped(place)).size and (block := self._read_other(place, opener, shared)):
                parts.append((shared, block))
        dtype = np.result_type(*(block.values for _, block in parts), np.uint8)
        values = np.zeros((len(self.used_bands), *window[2:]), dtype)
        valid = np.zeros(window[2:], bool)
        for shared, block in parts:
            target = shared.relative_to(window).slices
            np.copyto(values[:, *target], block.values, where=~valid[target])
            valid[target] |= block.valid
        return Block(values, valid)

    def read_pixels(self, pixels: PixelIndices) -> Spectra:
        """Only the tile's own are valid."""
        rows, columns = np.divmod(pixels, self.grid.width)
        top, left, height, width = self.place
        own = (rows - top).clip(0, height - 1), (columns - left).clip(0, width - 1)
        _, values, valid = self._own.read_pixels(own[0] * width + own[1])
        return Spectra(pixels, values, valid & (own[0] == rows - top) & (own[1] == columns - left))

    def sample(self, count: int, seed: int = 0) -> Spectra:
        found = self._own.sample(count, seed)
        rows, columns = np.divmod(found.pixels, self.place.width)
        return found._replace(pixels=(rows + self.place.row) * self.grid.width + columns + self.place.column)

    def with_spec(self, spec: SceneSpec) -> Scene:
        return self._own.with_spec(spec)

    def area_counts(self, progress: Progress = no_progress) -> AreaCounts:
        return self._own.area_counts(progress)

    def close(self) -> None:
        for scene in filter(None, (self._own, *self._opened.values())):
            scene.close()

    def _read_other(self, place: Window, opener: Callable[[], Scene], window: Window) -> Block | None:
        with self._lock:
            if place not in self._opened:
                try:
                    self._opened[place] = opener()
                except QuadratError:
                    # It has no data or does not fit the model, which its own turn in the batch reports.
                    self._opened[place] = None
        if (scene := self._opened[place]) is None or scene.grid.window[2:] != place[2:]:
            return None
        try:
            return scene.read(window.relative_to(place))
        except QuadratError:
            self.unread.append(Message("The edge of {path} could not be read.", path=scene.name))
            return None
