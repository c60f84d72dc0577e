"""A class map that was made elsewhere, brought into a project to be edited and validated over its imagery."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from rasterio.io import MemoryFile

from quadrat.edits import MapEdit
from quadrat.features.cleanup import Cleanup
from quadrat.io.class_map import ClassMap
from quadrat.io.exports.map_writer import MapTile, write_class_map
from quadrat.io.labels.label_set import LabelClass
from quadrat.io.labels.resampling import nearest_tiles
from quadrat.legend import MAX_CLASSES, NO_CLASS, MapClass
from quadrat.messages import Message, QuadratError
from quadrat.progress import Progress, no_progress, part
from quadrat.project.history import GivenMap, SetClasses, SetGivenMap, StepSource
from quadrat.scene.scene import Scene
from quadrat.tiles import Window
from quadrat.workflow.class_matching import adopt_classes
from quadrat.workflow.maps.feature_store import FeatureStore
from quadrat.workflow.maps.tiled_map import TiledMap
from quadrat.workflow.session.session import Session


@dataclass(frozen=True)
class PlacedMap:
    """On the scene's grid, and not yet in the project."""

    path: Path
    classes: tuple[LabelClass, ...]
    """Those of the raster's values, from 1."""
    resampled: bool
    geotiff: bytes
    notes: tuple[Message, ...] = ()


def place_map(
    path: Path, scene: Scene, progress: Progress = no_progress, zero_is_class: bool | None = None
) -> PlacedMap:
    """Any grid and CRS will do: each of the scene's valid pixels takes the class at its centre."""
    source, grid = ClassMap(path, part(progress, 0, 0.2), zero_is_class), scene.grid
    aligned = source.grid.same_pixels_as(grid)
    if not (aligned or (source.grid.is_georeferenced and grid.is_georeferenced)):
        raise QuadratError(
            "{path} and the image differ in size, and one of them has no georeferencing. Georeference both.",
            path=path,
        )
    entries = source.classes
    numbers = np.zeros(MAX_CLASSES + 1, np.uint8)
    numbers[[entry.code for entry in entries]] = np.arange(1, len(entries) + 1)
    pieces = (
        ((window, source.read(window)) for window in grid.window.tiles(512, 512))
        if aligned
        else nearest_tiles(source.read, source.grid, source.grid.crs, grid, no_progress)
    )

    def tiles() -> Iterator[MapTile]:
        for window, codes in pieces:
            progress(0.2 + 0.7 * window.row / grid.height)
            yield MapTile(window, numbers[codes] * scene.read(window).valid if codes.any() else codes)

    legend = [MapClass(number, entry.name, entry.colour) for number, entry in enumerate(entries, 1)]
    with TemporaryDirectory() as folder:
        placed = Path(folder) / "map.tif"
        if not any(write_class_map(placed, grid, legend, tiles()).values()):
            raise QuadratError(
                "{path} gives no class to any pixel of the image. Check that they cover the same ground.",
                path=path,
            )
        classes = tuple(LabelClass(entry.name, entry.colour, entry.value) for entry in entries)
        return PlacedMap(path, classes, not aligned, placed.read_bytes(), tuple(source.notes))


def adopt_map(session: Session, placed: PlacedMap) -> None:
    """Its classes join the project's, and it stands in place of the model's map until it is closed."""
    classes, codes = adopt_classes(session.classes, placed.classes)
    given = GivenMap(placed.path.name, (NO_CLASS, *codes.tolist()), placed.resampled, placed.geotiff)
    session.project.add_input(placed.path)
    session.project.log.record(
        StepSource.IMPORT, SetClasses(tuple(classes)), SetGivenMap(session.scene_id, given)
    )


def close_map(session: Session) -> None:
    session.project.log.record(StepSource.IMPORT, SetGivenMap(session.scene_id, None))


def given_tile(given: GivenMap, window: Window, step: int = 1) -> MapTile:
    """It is taken at its word, so its confidence is 100 wherever it has a class."""
    with warnings.catch_warnings(action="ignore"), MemoryFile(given.geotiff) as file, file.open() as dataset:
        shape = -(-window.height // step), -(-window.width // step)
        values = dataset.read(
            1, window=tuple((side.start, side.stop) for side in window.slices), out_shape=shape
        )
    codes = np.array(given.codes, np.uint8)[values]
    return MapTile(window, codes, np.uint8(100) * (codes != NO_CLASS))


class TiledGivenMap(TiledMap):
    def __init__(
        self,
        store: FeatureStore,
        given: GivenMap,
        classes: Sequence[MapClass],
        cleanup: Cleanup,
        edits: Sequence[MapEdit],
    ) -> None:
        super().__init__(store, classes, cleanup, edits)
        self.given = given

    def unfinished(self, window: Window, step: int) -> MapTile:
        return given_tile(self.given, window, step)
