"""Cloud-optimised GeoTIFFs of classes and of confidence."""

from collections.abc import Callable, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement

import numpy as np
import rasterio.shutil
from rasterio._err import CPLE_BaseError

from quadrat.arrays import Array
from quadrat.features.cleanup import commonest
from quadrat.io.exports.raw_band import RawBand
from quadrat.io.exports.sidecars import add_element, georeferencing, plain_text
from quadrat.io.grid import Grid
from quadrat.io.legends import NAME_TAG
from quadrat.legend import NO_CLASS, MapClass, colour_table
from quadrat.progress import Progress
from quadrat.tiles import Window

_BLOCK_SIZE = 512
# Higher levels take four times as long to save a tenth of the size.
_DEFLATE_LEVEL = 3


def write_classes(
    path: Path, codes: RawBand, grid: Grid, classes: Sequence[MapClass], progress: Progress
) -> None:
    band = _band_with_overviews(codes, commonest, progress)
    add_element(band, "Description", "Class")
    add_element(band, "ColorInterp", "Palette")
    table = SubElement(band, "ColorTable")
    for colour in colour_table(classes):
        SubElement(table, "Entry", {f"c{index}": str(level) for index, level in enumerate(colour, 1)})
    # A GIS takes the names from the sidecars; these keep them when the file travels alone.
    tags = SubElement(band, "Metadata")
    for entry in classes:
        add_element(tags, "MDI", plain_text(entry.name), key=f"{NAME_TAG}{entry.code}")
    _write(path, codes, band, grid)


def write_confidence(path: Path, confidence: RawBand, grid: Grid, progress: Progress) -> None:
    band = _band_with_overviews(confidence, _mean, progress)
    add_element(band, "Description", "Confidence (%)")
    _write(path, confidence, band, grid)


def _mean(*quarters: Array) -> Array:
    count = np.sum([quarter != NO_CLASS for quarter in quarters], axis=0, dtype=np.uint8)
    total = np.sum(quarters, axis=0, dtype=np.uint16)
    return np.asarray((total + count // 2) // np.maximum(count, 1), np.uint8)


def _band_with_overviews(full: RawBand, reduce: Callable[..., Array], progress: Progress) -> Element:
    """GDAL's own overviews by mode take many times as long, and cannot be cancelled."""
    band = _raw_source(full)
    level, done = full, 0
    while max(level.window.height, level.window.width) > _BLOCK_SIZE:
        height, width = (level.window.height + 1) // 2, (level.window.width + 1) // 2
        half = RawBand(level.path.with_name(level.path.name + "-half"), height, width)
        for strip in level.strips():
            values = np.pad(level.read(strip), ((0, strip.height % 2), (0, strip.width % 2)))
            reduced = reduce(*(values[row::2, column::2].copy() for row, column in np.ndindex(2, 2)))
            half.write(Window(strip.row // 2, 0, *reduced.shape), reduced)
            done += strip.size
            progress(done / full.window.size / 3)
        overview = SubElement(band, "Overview")
        add_element(overview, "SourceFilename", _describe(half, _raw_source(half)).name, relativeToVRT="1")
        add_element(overview, "SourceBand", 1)
        level = half
    return band


def _raw_source(raw: RawBand) -> Element:
    band = Element("VRTRasterBand", dataType="Byte", band="1", subClass="VRTRawRasterBand")
    add_element(band, "SourceFilename", raw.path.name, relativeToVRT="1")
    add_element(band, "NoDataValue", NO_CLASS)
    return band


def _describe(raw: RawBand, *parts: Element) -> Path:
    """A virtual raster through which GDAL reads the raw file."""
    raw.flush()
    dataset = Element("VRTDataset", rasterXSize=str(raw.window.width), rasterYSize=str(raw.window.height))
    dataset.extend(parts)
    path = raw.path.with_name(raw.path.name + ".vrt")
    ElementTree(dataset).write(path, "utf-8")
    return path


def _write(path: Path, raw: RawBand, band: Element, grid: Grid) -> None:
    source = _describe(raw, *georeferencing(grid), band)
    try:
        rasterio.shutil.copy(
            source,
            path,
            driver="COG",
            blocksize=_BLOCK_SIZE,
            compress="DEFLATE",
            level=_DEFLATE_LEVEL,
            overviews="FORCE_USE_EXISTING",
            bigtiff="IF_SAFER",
            num_threads="ALL_CPUS",
        )
    except CPLE_BaseError as error:
        raise OSError(str(error)) from error
