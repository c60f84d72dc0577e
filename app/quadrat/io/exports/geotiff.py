"""Cloud-optimised GeoTIFFs of classes, of confidence and of probabilities."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement

import numpy as np
import rasterio.shutil
from rasterio._err import CPLE_BaseError

from quadrat.arrays import Array
from quadrat.features.cleanup import commonest
from quadrat.io.exports.sidecars import add_element, beside, georeferencing, plain_text
from quadrat.io.grid import Grid
from quadrat.io.legends import NAME_TAG
from quadrat.io.raw_band import RawBand
from quadrat.legend import MAX_CLASSES, NO_CLASS, MapClass
from quadrat.messages import tr
from quadrat.progress import Progress, no_progress, part
from quadrat.tiles import Window

NO_PROBABILITY = 255
_BLOCK_SIZE = 512
# Higher levels take four times as long to save a tenth of the size.
_DEFLATE_LEVEL = 3
# Values of two bytes or more take a third less time at this level, for 6% more room.
_WIDE_DEFLATE_LEVEL = 1


def write_classes(
    path: Path, codes: RawBand, grid: Grid, classes: Sequence[MapClass], progress: Progress
) -> None:
    levels = [level.as_values(classes) for level in _with_overviews(codes, commonest, part(progress, 0, 0.3))]
    band = _raw_source(levels[0])
    add_element(band, "Description", "Class")
    # TIFF has no palette for larger values; the attribute table colours those.
    if levels[0].dtype.itemsize <= 2:
        add_element(band, "ColorInterp", "Palette")
        table, colours = SubElement(band, "ColorTable"), {entry.value: (*entry.rgb, 255) for entry in classes}
        for value in range(max([MAX_CLASSES, *colours]) + 1):
            colour = colours.get(value, (0, 0, 0, 0))
            SubElement(table, "Entry", {f"c{index}": str(level) for index, level in enumerate(colour, 1)})
    # A GIS takes the names from the sidecars; these keep them when the file travels alone.
    tags = SubElement(band, "Metadata")
    for entry in classes:
        add_element(tags, "MDI", plain_text(entry.name), key=f"{NAME_TAG}{entry.value}")
    _write(path, [(levels, band)], grid)


def write_confidence(path: Path, confidence: RawBand, grid: Grid, progress: Progress) -> None:
    band = _raw_source(confidence)
    add_element(band, "Description", "Confidence (%)")
    _write(path, [(_with_overviews(confidence, _mean, part(progress, 0, 0.3)), band)], grid)


def write_probabilities(
    path: Path, probabilities: Mapping[MapClass, RawBand], grid: Grid, progress: Progress
) -> None:
    """A band a class, in percent."""
    bands = []
    for number, (entry, raw) in enumerate(probabilities.items()):
        progress(0.3 * number / len(probabilities))
        band = _raw_source(raw, NO_PROBABILITY, number + 1)
        add_element(band, "Description", plain_text(entry.name))
        add_element(band, "UnitType", "%")
        add_element(SubElement(band, "Metadata"), "MDI", entry.value, key="CLASS_VALUE")
        # Overviews pick pixels, so that their bands still add up to 100.
        bands.append((_with_overviews(raw, lambda first, *_others: first, no_progress), band))
    _write(path, bands, grid)


def _mean(*quarters: Array) -> Array:
    count = np.sum([quarter != NO_CLASS for quarter in quarters], axis=0, dtype=np.uint8)
    total = np.sum(quarters, axis=0, dtype=np.uint16)
    return np.asarray((total + count // 2) // np.maximum(count, 1), np.uint8)


def _with_overviews(level: RawBand, reduce: Callable[..., Array], progress: Progress) -> list[RawBand]:
    """With GDAL's own overviews, a map takes twice as long to write, and that cannot be cancelled."""
    if max(level.window.height, level.window.width) <= _BLOCK_SIZE:
        return [level]
    height, width = (level.window.height + 1) // 2, (level.window.width + 1) // 2
    half = RawBand(beside(level.path, "-half"), height, width, level.dtype)
    for strip in level.strips():
        values = np.pad(level.read(strip), ((0, strip.height % 2), (0, strip.width % 2)))
        reduced = reduce(*(values[row::2, column::2].copy() for row, column in np.ndindex(2, 2)))
        half.write(Window(strip.row // 2, 0, *reduced.shape), reduced)
        progress(0.75 * strip.row / level.window.height)
    return [level, *_with_overviews(half, reduce, part(progress, 0.75, 1))]


def _raw_source(raw: RawBand, nodata: int = NO_CLASS, number: int = 1) -> Element:
    kind = {1: "Byte", 2: "UInt16", 4: "UInt32"}[raw.dtype.itemsize]
    band = Element("VRTRasterBand", dataType=kind, band=str(number), subClass="VRTRawRasterBand")
    add_element(band, "SourceFilename", raw.path.name, relativeToVRT="1")
    add_element(band, "NoDataValue", nodata)
    return band


def _describe(raw: RawBand, *parts: Element) -> Path:
    """A virtual raster through which GDAL reads the raw file."""
    raw.flush()
    dataset = Element("VRTDataset", rasterXSize=str(raw.window.width), rasterYSize=str(raw.window.height))
    dataset.extend(parts)
    path = beside(raw.path, ".vrt")
    ElementTree(dataset).write(path, "utf-8")
    return path


def _write(path: Path, bands: Sequence[tuple[Sequence[RawBand], Element]], grid: Grid) -> None:
    """Each band comes as its levels, the finest first, and its description."""
    for levels, band in bands:
        levels[0].flush()
        for level in levels[1:]:
            overview = SubElement(band, "Overview")
            add_element(
                overview, "SourceFilename", _describe(level, _raw_source(level)).name, relativeToVRT="1"
            )
            add_element(overview, "SourceBand", 1)
    last = bands[-1][0][0]
    # Absolute, so that GDAL cannot take the name for a connection string.
    source, path = (
        _describe(last, *georeferencing(grid), *(band for _, band in bands)).absolute(),
        path.absolute(),
    )
    try:
        rasterio.shutil.copy(
            source,
            path,
            driver="COG",
            blocksize=_BLOCK_SIZE,
            compress="DEFLATE",
            level=_DEFLATE_LEVEL if last.dtype.itemsize == 1 else _WIDE_DEFLATE_LEVEL,
            overviews="FORCE_USE_EXISTING",
            bigtiff="IF_SAFER",
            num_threads="ALL_CPUS",
        )
        # On a full disk GDAL cuts the file short and reports success. These pixels are the last it writes.
        with rasterio.open(path, num_threads="ALL_CPUS") as dataset:
            for strip in last.window.tiles(_BLOCK_SIZE, grid.width):
                written = dataset.read(
                    len(bands), window=((strip.row, strip.row + strip.height), (0, grid.width))
                )
                if not np.array_equal(written, last.read(strip)):
                    raise OSError(tr("it does not read back as it was written"))
    # rasterio raises SystemError where GDAL fails without a message.
    except (CPLE_BaseError, SystemError) as error:
        raise OSError(str(error)) from error
