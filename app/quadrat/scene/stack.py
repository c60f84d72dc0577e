"""Several files as the bands of one grid."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from quadrat.io.grid import Grid
from quadrat.io.rasters.band_file import BandFile
from quadrat.io.rasters.band_metadata import FileBand
from quadrat.io.rasters.limits import check_size
from quadrat.io.rasters.mask_codes import NOT_ZERO
from quadrat.io.rasters.resampled_source import Resampled, scale_and_shift
from quadrat.io.rasters.source import Source
from quadrat.io.rasters.warped_source import Warped
from quadrat.messages import QuadratError
from quadrat.scene.mask_layers import MaskLayer


def common_grid(layers: Sequence[BandFile], are_stacked: bool = True) -> Grid:
    """That of the first file with the finest pixels."""

    def pixel_area(file: BandFile) -> float:
        transform = file.grid.transform
        return float(f"{abs(transform.determinant):.6g}") if transform else np.inf

    grid = min([file for file in layers if not is_quality_file(file)] or layers, key=pixel_area).grid
    if are_stacked:
        check_size(layers[0].path, sum(len(file.bands) for file in layers), grid.height, grid.width)
    return grid


def on_grid(source: Source, file: BandFile, grid: Grid, may_warp: bool = False) -> Source:
    """The layer's bands or mask, pixel for pixel on the image's grid."""
    if file.grid is grid or grid.same_pixels_as(file.grid):
        return source
    if between := scale_and_shift(grid, file.grid):
        resampled = Resampled(source, grid.height, grid.width, between)
        if (
            may_warp
            or resampled.covers(
                np.linspace(0, grid.height - 1, 64)[:, None], np.linspace(0, grid.width - 1, 64)
            ).any()
        ):
            return resampled
        raise QuadratError(
            "{path} covers another place than the other files. Choose the bands of one scene, "
            "or all the bands of each tile, or leave it out (--role FILE=unused).",
            path=file.path,
        )
    if grid.is_georeferenced and file.grid.is_georeferenced:
        if may_warp:
            return Warped(source, file.grid, grid)
        raise QuadratError(
            "{path} has another coordinate system or rotation than the other files. "
            "Choose the bands of one scene, and add this one as an extra layer (--add).",
            path=file.path,
        )
    raise size_mismatch(file, grid)


def size_mismatch(file: BandFile, grid: Grid) -> QuadratError:
    return QuadratError(
        "{path} is {width} x {height} pixels and the image {image_width} x {image_height}, and without "
        "georeferencing they cannot be laid on each other. Choose files of the same size.",
        path=file.path,
        width=file.grid.width,
        height=file.grid.height,
        image_width=grid.width,
        image_height=grid.height,
    )


def is_quality_file(file: BandFile) -> bool:
    return all(band.codes for band in file.bands)


def quality_layers(source: Source, position: int, band: FileBand) -> tuple[MaskLayer, MaskLayer]:
    """Where a quality band says that there is no data, and where that there is cloud."""
    codes = band.codes or NOT_ZERO
    clouds = partial(codes.is_cloud, nodata=band.nodata)
    return MaskLayer(source, position, codes.is_fill), MaskLayer(source, position, clouds)


def cloud_layers(files: Sequence[BandFile], grid: Grid) -> list[MaskLayer]:
    return [
        MaskLayer(on_grid(file.clouds, file, grid, may_warp=True), 0, lambda flags: flags != 0)
        for file in files
        if file.clouds
    ]
