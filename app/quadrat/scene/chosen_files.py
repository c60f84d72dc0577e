"""What files are to each other when they are chosen or dropped together, with no option to say it."""

from collections.abc import Sequence
from pathlib import Path

from quadrat.io.labels.formats import FileKind, file_kind
from quadrat.io.rasters.projection import overlap
from quadrat.io.sensors.dates import date_in
from quadrat.io.sensors.registry import open_band_file
from quadrat.messages import QuadratError
from quadrat.scene.extra_layer import names_elevation
from quadrat.scene.recipe import FileRole
from quadrat.scene.resolving.listing import entries_of
from quadrat.scene.scene import Scene
from quadrat.scene.spec import Extra, SceneSpec


def spec_of(rasters: Sequence[Path]) -> tuple[SceneSpec, list[Path]]:
    """The image, with any elevation beside it; and rasters of classes among dated images, as labels."""
    heights = [path for path in rasters if is_elevation_file(path)]
    images = [path for path in rasters if path not in heights]
    if not images:
        return SceneSpec(tuple(rasters)), []
    is_series = len({date_in(path.name) for path in images} - {None}) > 1
    labels = [
        path
        for path in images
        if is_series and not date_in(path.name) and file_kind(path) is FileKind.CLASS_RASTER
    ]
    paths = tuple(path for path in images if path not in labels)
    return SceneSpec(paths, extras=tuple(map(Extra, heights))), labels


def is_elevation_file(path: Path) -> bool:
    """A photograph of the Terrain Park is none."""
    try:
        return path.is_file() and names_elevation(path.name) and len(open_band_file(path).bands) == 1
    except QuadratError:
        return False


def lies_over(paths: Sequence[Path], scene: Scene) -> bool:
    """Whether these are other files that show some of the scene's ground."""
    files = [entry.path for path in paths for entry in entries_of(path) if entry.role is FileRole.IMAGERY]
    if not scene.grid.is_georeferenced or {file.absolute() for file in files} & set(scene.files):
        return False
    try:
        grid = open_band_file(files[0]).grid
    except QuadratError:
        # Opening it will tell what is wrong, or ask which of its arrays is meant.
        return False
    return grid.is_georeferenced and overlap(scene.grid, grid)
