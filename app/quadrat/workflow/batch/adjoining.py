"""Which scenes of a batch are tiles of one mosaic, and where each lies in it."""

import hashlib
import math
import secrets
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from quadrat.arrays import Array, groups
from quadrat.features.cleanup import Cleanup
from quadrat.io.grid import Grid
from quadrat.io.rasters.band_file import raster_file
from quadrat.io.sensors.dates import date_of_path
from quadrat.messages import QuadratError
from quadrat.project.model_file import SavedModel
from quadrat.scene.footprints import areas, shared_areas
from quadrat.scene.resampling import nominal_pixel_size
from quadrat.scene.spec import SceneSpec
from quadrat.tiles import Window

_PERIOD = 512
"""Tiles of features, and the networks' windows, repeat every so many pixels from a scene's corner."""
_SLACK = 0.05
"""In pixels: a corner this near a line of the grid lies on it."""
_MOST_OVERLAP = 0.9
"""Scenes that share more of their ground are that ground at different times."""


class Neighbour(msgspec.Struct, frozen=True):
    paths: tuple[Path, ...]
    dates: tuple[tuple[Path, date], ...]
    window: Window


class Placement(msgspec.Struct, frozen=True):
    """The windows are on the mosaic's grid, in the pixels of the files."""

    window: Window
    whole: Window
    neighbours: tuple[Neighbour, ...]
    """Only those near enough to bear on the tile's map."""
    digest: str
    """Of as much of the layout as bears on the map, so that a tile added far away leaves it current."""
    mosaic: str
    """The same for the tiles of one mosaic in one run."""
    shares_features: bool
    """The tiles are small and none overlap, so the features around one serve the next."""

    @property
    def turn(self) -> tuple[str, int, int]:
        """In this order, tiles that need the same features follow each other."""
        return self.mosaic, self.window.row // _PERIOD, self.window.column // _PERIOD

    @property
    def paths(self) -> list[Path]:
        return [path for each in self.neighbours for path in each.paths]


class _Footprint(NamedTuple):
    number: int
    spec: SceneSpec
    grid: Grid


def placements(specs: Sequence[SceneSpec], saved: SavedModel, cleanup: Cleanup) -> list[Placement | None]:
    """For each scene; None if it adjoins no other, or if the map of a pixel depends on that pixel alone."""
    found: list[Placement | None] = [None] * len(specs)
    sizes = [specs[0].pixel_size, saved.bands.pixel_size]
    if len(specs) < 2 or not (saved.model.space.spatial or cleanup.halo or any(sizes)):
        return found
    if saved.model.space.spatial and saved.ground and saved.ground.pixel_size:
        sizes.append(max(saved.ground.pixel_size))
    for tiles in (part for lattice in _lattices(specs) for part in _mosaics(lattice)):
        bounds = _bounds(tiles)
        bounds -= np.tile(bounds[:, :2].min(axis=0), 2)
        windows = [Window(top, left, down - top, right - left) for top, left, down, right in bounds.tolist()]
        whole = Window(0, 0, *bounds[:, 2:].max(axis=0).tolist())
        own_size = min(nominal_pixel_size(tiles[0].grid) or [0])
        factors = [size / own_size for size in sizes if size and own_size]
        token, overlap = (
            secrets.token_hex(),
            any(np.count_nonzero(shared_areas(own, bounds)) > 1 for own in bounds),
        )
        for tile, window in zip(tiles, windows, strict=True):
            frame = _frame(window, whole, cleanup, factors)
            corners = np.array([*frame[:2], frame.row + frame.height, frame.column + frame.width])
            near = [
                Neighbour(tiles[at].spec.paths, tiles[at].spec.dates, windows[at])
                for at in np.flatnonzero(shared_areas(corners, bounds)).tolist()
                if tiles[at] is not tile
            ]
            # A resampled grid is laid from the mosaic's corner, and does not repeat.
            origin = frame if all(math.isclose(each, 1) for each in factors) else whole
            layout = [(str(each.paths), each.window.relative_to(origin)) for each in near]
            digest = hashlib.sha256(msgspec.json.encode([frame[2:], window.relative_to(origin), layout]))
            is_small = window.size <= (2 * _PERIOD) ** 2
            found[tile.number] = Placement(
                window, whole, tuple(near), digest.hexdigest(), token, is_small and not overlap
            )
    return found


def snapped(window: Window, side: int) -> Window:
    """The least window of whole tiles, laid from the grid's corner, that holds this one."""
    top, left = window.row // side * side, window.column // side * side
    bottom, right = (-(-edge.stop // side) * side for edge in window.slices)
    return Window(top, left, bottom - top, right - left)


def _frame(window: Window, whole: Window, cleanup: Cleanup, factors: Sequence[float]) -> Window:
    """All the ground that is read for a tile's map. `factors` are those by which it may be resampled."""
    if all(math.isclose(each, 1) for each in factors):
        return snapped(window.grown(cleanup.halo), _PERIOD).grown(_PERIOD).clipped(whole)
    return window.grown(math.ceil((cleanup.halo + 2 * _PERIOD) * max(1, *factors))).clipped(whole)


def _lattices(specs: Sequence[SceneSpec]) -> list[list[_Footprint]]:
    """The scenes whose pixels lie on one grid. A product in a folder or an archive is never a tile."""
    lattices: list[list[_Footprint]] = []
    for number, spec in enumerate(specs):
        if grid := _grid_of(spec):
            tile = _Footprint(number, spec, grid)
            if own := next((each for each in lattices if _is_aligned(each[0].grid, grid)), None):
                own.append(tile)
            else:
                lattices.append([tile])
    return lattices


def _grid_of(spec: SceneSpec) -> Grid | None:
    grids = []
    for path in filter(Path.is_file, spec.paths):
        with suppress(QuadratError):
            file = raster_file(path, spec.variable, spec.encoding)
            file.source.close()
            grids.append(file.grid)
    finest = max(grids, key=lambda grid: grid.window.size, default=None)
    return finest if finest and finest.transform and finest.is_georeferenced else None


def _corners(anchor: Grid, grid: Grid) -> Array:
    """Top, left, bottom and right in the anchor's pixels."""
    rows, columns = anchor.to_pixel(*grid.to_map(np.array([0, grid.height]), np.array([0, grid.width])))
    return np.array([rows[0], columns[0], rows[1], columns[1]])


def _is_aligned(anchor: Grid, grid: Grid) -> bool:
    corners = _corners(anchor, grid)
    expected = np.tile(corners[:2].round(), 2) + np.array([0, 0, grid.height, grid.width])
    return bool(np.allclose(corners, expected, rtol=0, atol=_SLACK) and anchor.crs == grid.crs)


def _bounds(tiles: Sequence[_Footprint]) -> Array:
    return np.array([_corners(tiles[0].grid, tile.grid) for tile in tiles]).round().astype(np.int64)


def _day(tile: _Footprint) -> Hashable:
    return tuple(day for _, day in tile.spec.dates) or date_of_path(tile.spec.paths[0])


def _folder(tile: _Footprint) -> Hashable:
    return tile.spec.paths[0].parent


def _mosaics(
    tiles: Sequence[_Footprint], ways_to_part: Sequence[Callable[[_Footprint], Hashable]] = (_day, _folder)
) -> Iterator[list[_Footprint]]:
    """Tiles that touch. Where some ground occurs twice, only those of one date or folder are joined."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    bounds = _bounds(tiles)
    touching = [np.flatnonzero(shared_areas(own + np.array([-1, -1, 1, 1]), bounds)) for own in bounds]
    first, second = np.repeat(np.arange(len(tiles)), list(map(len, touching))), np.concatenate(touching)
    shares = shared_areas(bounds[first], bounds[second]) / areas(bounds[first])
    repeated = first[(first != second) & (shares > _MOST_OVERLAP)]
    numbers = connected_components(coo_array((np.ones(len(first)), (first, second))), directed=False)[1]
    for _, members in groups(numbers):
        is_repeated = np.isin(members, repeated).any()
        if len(members) > 1 and not is_repeated:
            yield [tiles[at] for at in members]
        elif is_repeated and ways_to_part:
            parts = defaultdict(list)
            for at in members:
                parts[ways_to_part[0](tiles[at])].append(tiles[at])
            for part in parts.values():
                yield from _mosaics(part, ways_to_part[1:])
