"""The header of an ENVI classification image."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

import numpy as np
import rasterio
from rasterio.control import GroundControlPoint
from rasterio.crs import CRS
from rasterio.io import MemoryFile

from quadrat.io.exports.sidecars import beside, own_by_stem, plain_text, raster_sidecars
from quadrat.io.grid import Grid, reproject_points
from quadrat.io.outputs import ENVI_DATA_SUFFIXES
from quadrat.io.rasters.datasets import grid_of
from quadrat.io.rasters.envi_header import DESCRIBED_SUFFIXES
from quadrat.io.rasters.envi_rpc import format_rpc_info
from quadrat.legend import NO_CLASS, MapClass, value_table
from quadrat.messages import QuadratError

# A header's lists have no way to escape these. The attribute table beside it keeps the exact names.
_LIST_MARKS = str.maketrans(",{}", ";()")
_DATA_TYPES = {1: 1, 2: 12, 4: 13}


def envi_files(path: Path) -> list[Path]:
    """The data file and the header, whichever of them the user named."""
    named_header = path.suffix.lower() == ".hdr"
    data, header = (path.with_suffix(".img"), path) if named_header else (path, path.with_suffix(".hdr"))
    # A header that stands without our data file gives some GeoTIFF its wavelengths.
    described = DESCRIBED_SUFFIXES if header.exists() and not data.exists() else ()
    for other in map(data.with_suffix, (*ENVI_DATA_SUFFIXES, *described)):
        if other.is_file() and not (data.exists() and other.samefile(data)):
            raise QuadratError(
                "{path} would share its header with {other}. Choose another name.", path=path, other=other
            )
    return [data, header]


def envi_sidecars(data: Path) -> list[Path]:
    return [*raster_sidecars(data), beside(data, ".hdr"), beside(data, ".enp"), *own_by_stem(data, ".sta")]


def envi_header(grid: Grid, classes: Sequence[MapClass]) -> str:
    names = {entry.value: plain_text(entry.name).translate(_LIST_MARKS) for entry in classes}
    names[NO_CLASS] = "Unclassified"
    colours, size = {entry.value: entry.rgb for entry in classes}, value_table(classes).itemsize
    # ENVI's own legend lists every value up to the highest, and is for bytes alone.
    values = range(max(names) + 1 if size == 1 else 0)
    # One item a line: GDAL drops the rest of a header after a very long line.
    lists = {
        "class names": [names.get(value, f"Unused {value}") for value in values],
        "class lookup": [", ".join(map(str, colours.get(value, (0, 0, 0)))) for value in values],
        "band names": ["Class"],
        "rpc info": format_rpc_info(grid.rpcs) if grid.rpcs else [],
    }
    lines = [
        "ENVI",
        f"samples = {grid.width}",
        f"lines = {grid.height}",
        "bands = 1",
        "header offset = 0",
        f"file type = ENVI {'Classification' if values else 'Standard'}",
        f"data type = {_DATA_TYPES[size]}",
        "interleave = bsq",
        "byte order = 0",
        f"data ignore value = {NO_CLASS}",
        *_georeferencing(grid),
        *([f"classes = {len(values)}"] if values else []),
        *(f"{key} = {{\n " + ",\n ".join(items) + "}" for key, items in lists.items() if items),
    ]
    return "\n".join(lines) + "\n"


def _georeferencing(grid: Grid) -> list[str]:
    if not grid.is_georeferenced:
        return []
    if grid.transform is None:
        grid = _with_geographic_points(grid)
    # GDAL knows ENVI's names for projections: let it describe one pixel, and check that by reading it back.
    with (
        MemoryFile(filename="pixel.hdr") as header,
        MemoryFile(dirname=PurePosixPath(header.name).parent.name, filename="pixel.img") as pixel,
        rasterio.Env(GDAL_PAM_ENABLED=False),
    ):
        pixel.open(
            driver="ENVI", count=1, dtype="uint8", **replace(grid, width=1, height=1, rpcs=None).profile
        ).close()
        # GDAL would read “units=Feet” back as international feet, even where the CRS is in US survey feet.
        content = bytes(header.getbuffer())
        if grid.crs and grid.crs.linear_units == "US survey foot":
            content = content.replace(b"units=Feet", b"Units=Feet")
            header.write(content)
        text = content.decode(errors="replace")
        with pixel.open() as dataset:
            described = replace(grid_of(dataset), width=grid.width, height=grid.height)
    if not (described.is_georeferenced and described.same_pixels_as(grid)):
        raise QuadratError(
            "An ENVI header cannot describe where this image's pixels lie. Export the map as a GeoTIFF."
        )
    return re.findall(
        r"(?m)^(?:map info|projection info|coordinate system string|geo points) = \{[^}]*\}", text
    )


def _with_geographic_points(grid: Grid) -> Grid:
    """ENVI's control points are always in longitude and latitude."""
    geographic = CRS.from_epsg(4326)
    rows, columns, x, y = np.transpose(
        [(point.row, point.col, point.x, point.y) for point in grid.control_points]
    )
    x, y = reproject_points(x, y, grid.crs or geographic, geographic)
    points = tuple(map(GroundControlPoint, rows, columns, x, y))
    return Grid(grid.width, grid.height, None, geographic, points)
