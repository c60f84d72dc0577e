"""Lays ENVI ROIs on an image, after checking that they were made for it."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from quadrat.arrays import Array
from quadrat.io.grid import Grid
from quadrat.io.labels.placing import OUTSIDE, Marks, most_inside, pixels_at
from quadrat.io.labels.roi_text import RoiText
from quadrat.messages import Message, QuadratError


def place_rois(path: Path, rois: RoiText, grid: Grid | None, crs: str | None = None) -> Marks:
    marks = Marks(rois.classes, rois.class_indices, spectra=rois.spectra, made_for=rois.size)
    if grid is None:
        return marks
    on_ground = _by_coordinates(rois, grid, crs)
    if rois.positions is not None and rois.size in (None, (grid.width, grid.height)):
        columns, rows = rois.positions.T
        if not on_ground or any(_agree((rows, columns), reading) for reading in on_ground):
            if (
                rois.size is None
                and not on_ground
                and (columns.max() > grid.width or rows.max() > grid.height)
            ):
                raise made_for_another_image(path, (columns.max() + 1, rows.max() + 1), grid)
            return replace(marks, pixels=pixels_at(grid, rows, columns))
    if on_ground:
        readings = [pixels_at(grid, *reading) for reading in on_ground]
        pixels = readings[most_inside(readings)]
        if rois.positions is None:
            return replace(marks, pixels=pixels)
        if (pixels != OUTSIDE).any():
            return replace(marks, pixels=pixels, notes=(placed_by_coordinates(path),))
        if rois.size in (None, (grid.width, grid.height)):
            raise QuadratError(
                "{path} was made for another image: its map coordinates all lie outside this one. "
                "Open the image that the ROIs were drawn on.",
                path=path,
            )
    if rois.size is not None and rois.positions is not None:
        raise made_for_another_image(path, rois.size, grid)
    if rois.spectra is None:
        raise QuadratError(
            "{path} holds neither band values nor positions that fit this image. "
            "Export the ROIs again, with their pixel locations.",
            path=path,
        )
    return marks


def made_for_another_image(path: Path, size: tuple[int, int], grid: Grid) -> QuadratError:
    return QuadratError(
        "{path} was made for another image: it needs one of {width} x {height} pixels, and this one has "
        "{image_width} x {image_height}. Open the image that the ROIs were drawn on.",
        path=path,
        width=size[0],
        height=size[1],
        image_width=grid.width,
        image_height=grid.height,
    )


def placed_by_coordinates(path: Path) -> Message:
    return Message("{path} was drawn on another image, so it was placed by its map coordinates.", path=path)


def _by_coordinates(rois: RoiText, grid: Grid, crs: str | None) -> list[tuple[Array, Array]]:
    """Rows and columns of the pixel centres, by each kind of ground coordinates that the file has."""
    corners = []
    if rois.map_positions is not None and grid.is_georeferenced:
        corners.append(grid.to_pixel(rois.map_positions[:, 0], rois.map_positions[:, 1], crs))
    if rois.degrees is not None and grid.crs and (grid.crs.is_geographic or grid.crs.is_projected):
        corners.append(grid.to_pixel(rois.degrees[:, 0], rois.degrees[:, 1], "EPSG:4326"))
    readings = []
    for rows, columns in corners:
        half_pixel = 0.5
        if rois.positions is not None and (extent := np.hypot(*np.ptp(rois.positions, axis=0))):
            with np.errstate(invalid="ignore"):
                half_pixel *= np.hypot(np.ptp(rows), np.ptp(columns)) / extent
        readings.append((rows + half_pixel, columns + half_pixel))
    return readings


def _agree(positions: tuple[Array, Array], centres: tuple[Array, Array]) -> bool:
    """Within a pixel, since not every writer of these files means the pixel's corner."""
    return bool(np.median(np.abs(np.add(positions, 0.5) - centres).max(axis=0)) < 0.9)
