"""ENVI's ROI XML: regions of pixels, or of polygons, lines and points."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

import numpy as np
import shapely
from affine import Affine
from defusedxml import ElementTree

from quadrat.arrays import Array
from quadrat.io.geometry import to_pixel_space
from quadrat.io.grid import Grid
from quadrat.io.labels.label_set import LabelClass, LabelOptions, distinct_classes
from quadrat.io.labels.placing import NO_GROUP, OUTSIDE, Marks, pixels_at
from quadrat.io.labels.roi_placing import made_for_another_image, placed_by_coordinates
from quadrat.io.labels.shapes import combined, mark_shapes
from quadrat.io.text import read_text
from quadrat.legend import hex_colour
from quadrat.messages import Message, QuadratError
from quadrat.progress import Progress


def read_roi_xml(path: Path, grid: Grid | None, options: LabelOptions, progress: Progress) -> Marks:
    try:
        regions = list(ElementTree.fromstring(read_text(path, options.encoding).strip()).iter("Region"))
        return _read_regions(path, regions, grid, options, progress)
    except (ParseError, ValueError, shapely.errors.ShapelyError) as error:
        raise QuadratError(
            "{path} is not complete ROI XML: {cause}. Save the ROIs from ENVI again.",
            path=path,
            cause=str(error)[:200],
        ) from error


def _read_regions(
    path: Path, regions: list[Element], grid: Grid | None, options: LabelOptions, progress: Progress
) -> Marks:
    classes, class_of_region = distinct_classes(path, map(_class_of, regions, range(1, len(regions) + 1)))
    shapes: list[shapely.Geometry] = []
    shape_classes: list[int] = []
    pixels, pixel_classes = [np.zeros(0, np.int64)], [np.zeros(0, np.intp)]
    notes: dict[str, Message] = {}
    for region, class_index in zip(regions, class_of_region, strict=True):
        for definition in region.iter("GeometryDef"):
            drawn = np.array(list(_shapes(definition)), object)
            crs = options.crs or _crs(definition.findtext("CoordSysStr"))
            if grid is not None and crs:
                if not grid.is_georeferenced:
                    raise QuadratError(
                        "{path} holds map coordinates, but the image has no georeferencing. "
                        "Open the image that the ROIs were drawn on.",
                        path=path,
                    )
                drawn = to_pixel_space(drawn, grid, crs)
            shapes += list(drawn)
            shape_classes += [class_index] * len(drawn)
        for definition in region.iter("PixelDef"):
            positions = _coordinates(definition)
            pixel_classes.append(np.full(len(positions), class_index))
            if grid is not None:
                placed, moved = _place_pixels(path, positions, definition.findtext("SpatialRef") or "", grid)
                pixels.append(placed)
                if moved:
                    notes["moved"] = placed_by_coordinates(path)
        if region.find("ThresholdDef") is not None:
            notes["threshold"] = Message(
                "ROIs defined by a band threshold were left out. Convert them to pixels in ENVI."
            )
    if grid is None:
        indices = np.concatenate([np.array(shape_classes, np.intp), *pixel_classes])
        return Marks(classes, indices, notes=tuple(notes.values()), unit="shapes" if shapes else "pixels")
    marks = mark_shapes(
        classes,
        np.array(shapes, object),
        np.array(shape_classes, np.intp),
        grid,
        progress,
        scratch=options.scratch,
    )
    indices = np.concatenate(pixel_classes)
    marks = combined(marks, Marks(classes, indices, np.concatenate(pixels), np.full(len(indices), NO_GROUP)))
    return replace(marks, notes=(*marks.notes, *notes.values()))


def _class_of(region: Element, number: int) -> LabelClass:
    levels = [int(level) for level in re.findall(r"\d{1,4}", region.get("color", ""))]
    colour = hex_colour(levels) if len(levels) == 3 and max(levels) <= 255 else None
    return LabelClass(region.get("name", "").strip() or f"ROI {number}", colour)


def _crs(text: str | None) -> str | None:
    text = (text or "").strip()
    return None if text.lower() in ("", "none") else text


def _coordinates(element: Element) -> Array:
    numbers = np.array(" ".join(part.text or "" for part in element.iter("Coordinates")).split(), float)
    if len(numbers) % 2 or not (np.abs(numbers) < 1e12).all():
        raise ValueError(Message("its coordinates are not pairs of numbers"))
    return numbers.reshape(-1, 2)


def _shapes(definition: Element) -> Iterator[shapely.Geometry]:
    for element in definition:
        if polygons := list(element.iter("Polygon")):
            for polygon in polygons:
                holes = [_coordinates(ring) for ring in polygon.iterfind("Interior/LinearRing")]
                for outline in polygon.iter("Exterior"):
                    yield shapely.Polygon(_coordinates(outline), holes)
        elif "Line" in element.tag:
            yield from (shapely.LineString(_coordinates(line)) for line in element.iter("Coordinates"))
        else:
            yield from shapely.points(_coordinates(element))


def _place_pixels(path: Path, positions: Array, reference: str, grid: Grid) -> tuple[Array, bool]:
    """Also tells whether they had to be moved from the image that `reference` describes."""
    columns, rows = positions.T + 0.5
    stated = {
        key: [float(number) for number in numbers.split(",")]
        for key, numbers in re.findall(r"\b(tiePoint|pixelSize|dims|rotation)=([-+\d.,eE]+)", reference)
    }
    width, height = map(int, np.clip(stated.get("dims", (grid.width, grid.height)), 0, 2**31))
    source = Grid(width, height)
    if "tiePoint" in stated and "pixelSize" in stated and not any(stated.get("rotation", ())):
        (column, row, x, y), (across, down) = stated["tiePoint"], stated["pixelSize"]
        source = Grid(width, height, Affine(across, 0, x - column * across, 0, -down, y + row * down))
    if not (source.is_georeferenced and grid.is_georeferenced):
        if (width, height) != (grid.width, grid.height):
            raise made_for_another_image(path, (width, height), grid)
        return pixels_at(grid, rows, columns), False
    crs = re.search(r"coordSys=\{([^{}]*)\}", reference)
    pixels = pixels_at(grid, *grid.to_pixel(*source.to_map(rows, columns), crs and _crs(crs[1])))
    inside = pixels != OUTSIDE
    return pixels, bool((pixels != pixels_at(grid, rows, columns))[inside].any())
