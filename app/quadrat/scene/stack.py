"""Several files as the bands of one grid."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from quadrat.io.grid import Grid
from quadrat.io.rasters.band_file import BandFile
from quadrat.io.rasters.band_metadata import FileBand
from quadrat.io.rasters.limits import check_size
from quadrat.io.rasters.resampled_source import Resampled, scale_and_shift
from quadrat.io.rasters.source import Source
from quadrat.io.rasters.warped_source import Warped
from quadrat.io.sensors.band_names import QualityRule, quality_rule, wavelengths_by_name
from quadrat.messages import QuadratError, tr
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
            "or all the bands of each tile.",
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


def rule_of(band: FileBand) -> QualityRule | None:
    return quality_rule(band.quality or band.name)


def is_quality_file(file: BandFile) -> bool:
    return quality_rule(file.bands[0].quality or file.path.stem) is not None


def cloud_layers(files: Sequence[BandFile], grid: Grid) -> list[MaskLayer]:
    return [
        MaskLayer(on_grid(file.clouds, file, grid, may_warp=True), 0, lambda flags: flags != 0)
        for file in files
        if file.clouds
    ]


def named_bands(layers: Sequence[BandFile], keep_names: bool = False) -> list[FileBand]:
    """Every band with a name, and with the wavelength that its name implies if the file gave none."""
    bands, hints = [], []
    for file in layers:
        for number, band in enumerate(file.bands, 1):
            name = band.name or tr("Band {number}", number=number)
            if len(layers) > 1 and not (keep_names and band.name):
                # The same in every language, since a saved model checks the files' order by these names.
                stem = file.path.stem
                name = stem if len(file.bands) == 1 else f"{stem}: {band.name or number}"
            bands.append(replace(band, name=name))
        one_band_file = len(layers) > 1 and len(file.bands) == 1
        hints.append([file.path.stem] if one_band_file else [band.name for band in file.bands])
    context = [name for names in hints for name in names]
    implied = [
        wavelength
        for file, names in zip(layers, hints, strict=True)
        for wavelength in wavelengths_by_name(names, file.path, context)
    ]
    return [
        replace(band, wavelength=band.wavelength or other) for band, other in zip(bands, implied, strict=True)
    ]
