"""The maps of a collection: one for each image, on that image's own grid, and one table of them all."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from quadrat.edits import MapEdit, edits_within
from quadrat.io.class_map import ClassMap, ConfidenceMap
from quadrat.io.collection_grid import CollectionGrid
from quadrat.io.exports.map_writer import (
    ENVI_SUFFIXES,
    GEOTIFF_SUFFIXES,
    MapTile,
    ProbableTile,
    write_class_map,
)
from quadrat.io.exports.vector_file import VECTOR_OUTPUTS
from quadrat.io.outputs import Inputs, check_outputs, output_folder
from quadrat.legend import MapClass
from quadrat.progress import Progress, no_progress, part
from quadrat.scene.collection import Collection
from quadrat.scene.scene import Scene
from quadrat.tiles import Window
from quadrat.workflow.maps.class_areas import ClassArea, class_areas
from quadrat.workflow.maps.map_job import Tiles, write_map
from quadrat.workflow.maps.recipe import MapOutputs, MapRecipe
from quadrat.workflow.reporting.csv_tables import write_rows

TABLE = "areas_by_image.csv"
_MAP_SUFFIXES = (*GEOTIFF_SUFFIXES, *ENVI_SUFFIXES, *VECTOR_OUTPUTS)


class ImageMap(NamedTuple):
    name: str
    path: Path
    confidence: Path | None
    counts: dict[int, int]
    """The pixels of each class, by its code."""
    areas: tuple[ClassArea, ...]


def image_outputs(outputs: MapOutputs, name: str) -> MapOutputs:
    """A collection's outputs are folders. One that is named as a file, `map.gpkg`, gives `map_NAME.gpkg`."""

    def own(path: Path, kind: str = "") -> Path:
        if path.suffix.lower() in _MAP_SUFFIXES:
            return path.with_name(f"{path.stem}_{name}{path.suffix}")
        return path / f"{name}{kind}.tif"

    return replace(
        outputs,
        map=own(outputs.map),
        confidence=outputs.confidence and own(outputs.confidence, "_confidence"),
        probabilities=outputs.probabilities and own(outputs.probabilities, "_probabilities"),
    )


def table_path(outputs: MapOutputs) -> Path:
    path = outputs.map
    return path.with_name(f"{path.stem}_{TABLE}") if path.suffix.lower() in _MAP_SUFFIXES else path / TABLE


def check_image_outputs(
    collection: Collection,
    outputs: MapOutputs,
    inputs: Iterable[Path],
    overwrite: bool = True,
    others: Sequence[Path] = (),
) -> None:
    """As `MapOutputs.check`, for every image and for the table. It makes the folders."""
    inputs = Inputs(collection.files, inputs)
    with _in_folders(outputs):
        check_outputs([*others, table_path(outputs)], (), inputs, overwrite)
        for member in collection.members:
            image_outputs(outputs, member.name).check(member.grid, inputs, overwrite, others)


@contextmanager
def _in_folders(outputs: MapOutputs) -> Iterator[None]:
    with ExitStack() as stack:
        for path in image_outputs(outputs, "").paths:
            stack.enter_context(output_folder(path.parent))
        yield


def write_image_maps(
    collection: Collection,
    tiles_of: Callable[[Scene, Window], Tiles],
    classes: Sequence[MapClass],
    recipe: MapRecipe,
    *,
    edits: Sequence[MapEdit] = (),
    inputs: Iterable[Path] = (),
    progress: Progress = no_progress,
) -> list[ImageMap]:
    """Writes the recipe's outputs for each image that has data, and then the table.

    `tiles_of` is given an image and its frame in the collection, and classifies it on its own grid.
    `edits` lie on the collection's grid.
    """
    outputs = recipe.outputs
    assert outputs is not None, "the recipe names no file"
    inputs = Inputs(collection.files, inputs)
    frames, made, done = collection.grid.frames, [], 0
    total = sum(frames[number].size for number in collection.in_use)
    for number in collection.in_use:
        name, frame = collection.members[number].name, frames[number]
        share, done = part(progress, done / total, (done + frame.size) / total), done + frame.size
        if (scene := collection.image(number)) is None:
            continue
        own = image_outputs(outputs, name)
        within = edits_within(edits, frame)
        with _in_folders(outputs):
            counts = write_map(
                scene,
                tiles_of(scene, frame),
                classes,
                recipe.to(own),
                edits=within,
                inputs=inputs,
                progress=share,
            )
        made.append(
            ImageMap(name, own.map, own.confidence, counts, class_areas(own.map, scene.grid, classes, counts))
        )
    write_rows(table_path(outputs), _rows(made), inputs)
    return made


def total_counts(made: Sequence[ImageMap]) -> dict[int, int]:
    """The pixels of each class in all the maps."""
    return {code: sum(each.counts[code] for each in made) for code in made[0].counts}


def write_joined(
    path: Path,
    made: Sequence[ImageMap],
    grid: CollectionGrid,
    classes: Sequence[MapClass],
    progress: Progress,
) -> Path | None:
    """Writes the GeoTIFFs as one map on the collection's grid, for the figures that cover all the images.

    Returns the path of the confidence that it writes beside that, if the maps have one.
    """
    frames = dict(zip(grid.names, grid.frames, strict=True))

    def tiles() -> Iterator[MapTile]:
        for each in made:
            class_map = ClassMap(each.path, known=classes)
            percent = ConfidenceMap(each.confidence, class_map.grid) if each.confidence else None
            for window, codes, _ in class_map.tiles():
                moved = window._replace(row=window.row + frames[each.name].row)
                yield MapTile(moved, codes, percent.read(window) if percent else None)

    confidence = made[0].confidence and path.with_stem("confidence")
    write_class_map(path, grid, classes, tiles(), confidence_path=confidence, progress=progress)
    return confidence


def on_own_grid(tiles: Tiles, frame: Window) -> Tiles:
    """Tiles of the collection's grid that cover one image's frame, cut to it, as tiles of that image."""
    with closing(tiles):
        for each in tiles:
            tile, percent = each if isinstance(each, ProbableTile) else (each, None)
            window = tile.window.clipped(frame)
            kept = window.relative_to(tile.window).slices
            confidence = None if tile.confidence is None else tile.confidence[kept]
            own = MapTile(window.relative_to(frame), tile.codes[kept], confidence)
            yield (
                own
                if percent is None
                else ProbableTile(own, {code: plane[kept] for code, plane in percent.items()})
            )


def _rows(made: Sequence[ImageMap]) -> Iterator[Sequence[object]]:
    yield "image", "map", "class", "code", "pixels", "hectares", "percent"
    for each in made:
        total = sum(area.pixels for area in each.areas) or 1
        for area in each.areas:
            hectares = "" if area.hectares is None else area.hectares
            percent = round(100 * area.pixels / total, 3)
            yield each.name, each.path.name, area.name, area.value, area.pixels, hectares, percent
