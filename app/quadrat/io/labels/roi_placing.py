"""Lays ENVI ROIs on an image, after checking that they were made for it."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from quadrat.arrays import Array
from quadrat.io.grid import Grid
from quadrat.io.images.image import Image
from quadrat.io.labels.label_set import SpectraDiffer
from quadrat.io.labels.placing import OUTSIDE, Marks, most_inside, pixels_at
from quadrat.io.labels.roi_text import RoiText
from quadrat.messages import Message, QuadratError

_COMPARED_PIXELS = 200
_SHIFTS = ((0, 0), (1, 1), (-1, -1), (0, 1), (0, -1), (1, 0), (-1, 0))
# ENVI prints four decimals or more.
_PRINTING_ERROR = 1e-4
_RECALIBRATED = 0.98
"""Bands that correlate this well are the same scene in other units."""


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


def checked_against(path: Path, marks: Marks, image: Image) -> Marks:
    """Compares the file's band values with the image's, which shows up an offset or the wrong image."""
    if marks.spectra is None or marks.pixels is None or not len(inside := np.flatnonzero(marks.pixels >= 0)):
        return marks
    chosen = inside[:: len(inside) // _COMPARED_PIXELS + 1]
    theirs = marks.spectra[chosen].astype(float)
    if theirs.shape[1] == len(image.bands):
        theirs = theirs[:, image.used_bands]
    elif theirs.shape[1] != len(image.used_bands):
        note = Message(
            "{path} has {theirs} bands and the image {ours}, so their values could not be compared. "
            "Only its positions were used.",
            path=path,
            theirs=theirs.shape[1],
            ours=len(image.bands),
        )
        return replace(marks, notes=(*marks.notes, note))

    rows, columns = np.divmod(marks.pixels, image.grid.width)
    for down, across in _SHIFTS:
        ours, stated = _pairs(
            image, pixels_at(image.grid, rows[chosen] + down, columns[chosen] + across), theirs
        )
        if (down, across) == (0, 0):
            if not len(ours) or _same_values(ours, stated):
                return marks
            recalibrated = _correlation(ours, stated) >= _RECALIBRATED
        elif 2 * len(ours) > len(theirs) and _same_values(ours, stated):
            moved = np.where(marks.pixels >= 0, pixels_at(image.grid, rows + down, columns + across), OUTSIDE)
            note = Message(
                "The positions in {path} have an offset: its band values match the image only after a shift "
                "of {across:+} in X and {down:+} in Y. That shift was applied.",
                path=path,
                across=across,
                down=down,
            )
            return replace(marks, pixels=moved, notes=(*marks.notes, note))
    if recalibrated:
        note = Message(
            "The band values in {path} differ from the image's but follow them closely, as after another "
            "calibration. The image's values were used.",
            path=path,
        )
        return replace(marks, notes=(*marks.notes, note))
    raise SpectraDiffer(
        "The band values in {path} do not match the image at the same pixels, so the ROIs were made for "
        "another image or have an offset. Open the image that they were drawn on; if this is the same "
        "ground on another date, choose to use the positions all the same (--trust-positions).",
        path=path,
    )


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


def _pairs(image: Image, pixels: Array, theirs: Array) -> tuple[Array, Array]:
    usable = (pixels != OUTSIDE) & np.isfinite(theirs).all(axis=1)
    spectra = image.read_pixels(pixels[usable])
    return spectra.values[spectra.valid].astype(float), theirs[usable][spectra.valid]


def _same_values(ours: Array, theirs: Array) -> bool:
    """Equal but for rounding, or for a power of ten, which is how reflectance is stored as integers."""
    sizes = np.abs(ours).sum(), np.abs(theirs).sum()
    factor = 10 ** np.round(np.log10(sizes[1] / sizes[0])) if all(sizes) else 1
    rounding = 0.5 if np.abs(theirs).max() > 100 and (theirs == np.round(theirs)).all() else _PRINTING_ERROR
    return bool(np.isclose(ours * factor, theirs, rtol=1e-4, atol=rounding).all(axis=1).mean() >= 0.95)


def _correlation(ours: Array, theirs: Array) -> float:
    ours, theirs = ours - ours.mean(axis=0), theirs - theirs.mean(axis=0)
    spread = np.linalg.norm(ours, axis=0) * np.linalg.norm(theirs, axis=0)
    if len(ours) < 5 or not spread.any():
        return 0
    return float(np.median((ours * theirs).sum(axis=0)[spread > 0] / spread[spread > 0]))
