"""What files are to each other when they are chosen or dropped together, with no option to say it."""

from collections.abc import Sequence
from pathlib import Path

from quadrat.io.archives import folder_of, is_archive
from quadrat.io.labels.formats import FileKind, file_kind
from quadrat.io.rasters.projection import overlap
from quadrat.io.sensors.dates import date_in
from quadrat.io.sensors.products import image_files
from quadrat.messages import QuadratError
from quadrat.scene.extra_layer import names_elevation
from quadrat.scene.scene import DatedFiles, Extra, Scene, SceneSpec
from quadrat.scene.scene_files import open_files

_SIDECARS = (".xml", ".ovr", ".hdr", ".msk", ".prj", ".tfw")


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
        return path.is_file() and names_elevation(path.name) and len(open_files([path])[0].bands) == 1
    except QuadratError:
        return False


def lies_over(paths: Sequence[Path], scene: Scene) -> bool:
    """Whether these are other files that show some of the scene's ground."""
    files = image_files(paths)[0]
    if not scene.grid.is_georeferenced or {file.absolute() for file in files} & set(scene.files):
        return False
    try:
        grid = open_files(files[:1])[0].grid
    except QuadratError:
        # Opening it will tell what is wrong, or ask which of its arrays is meant.
        return False
    return grid.is_georeferenced and overlap(scene.grid, grid)


def datable_paths(scene: Scene) -> dict[DatedFiles, list[Path]]:
    """What to state a date for, to move each image in time. Steps of one file's time axis have nothing."""
    places = {path: (folder_of(path) if is_archive(path) else path).resolve() for path in scene.spec.paths}
    owners: dict[Path, set[DatedFiles]] = {}
    for image in scene.images:
        for file in image.files:
            for place in (resolved := file.resolve(), *resolved.parents):
                owners.setdefault(place, set()).add(image)
    named = {place: path for path, place in places.items()}

    def widest(file: Path, image: DatedFiles) -> Path | None:
        own = [place for place in (file.resolve(), *file.resolve().parents) if owners[place] == {image}]
        loose = file if own and file.suffix.lower() not in _SIDECARS else None
        return next((named[place] for place in reversed(own) if place in named), loose)

    return {
        image: list(dict.fromkeys(filter(None, (widest(file, image) for file in image.files))))
        for image in scene.images
    }
