"""From the files that the analyst chose to a scene."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from quadrat.arrays import Array, Mask
from quadrat.io.grid import Grid
from quadrat.io.labels.formats import Format, format_of
from quadrat.io.rasters.band_file import BandFile
from quadrat.io.rasters.band_metadata import FileBand
from quadrat.io.rasters.envi_header import header_beside
from quadrat.io.rasters.limits import check_size
from quadrat.io.rasters.source import ArraySource
from quadrat.io.sensors.products import image_files
from quadrat.messages import Message, QuadratError
from quadrat.scene.raster_scene import RasterScene
from quadrat.scene.scene import Scene, SceneSpec
from quadrat.scene.scene_files import open_files

_MOST_NAMES = 8


def open_scene(spec: SceneSpec) -> Scene:
    paths, spare = image_files(spec.paths)
    if len(paths) == 1 and not header_beside(paths[0]):
        kind = format_of(paths[0])
        if kind in (Format.ROI_TEXT, Format.DELIMITED):
            from quadrat.scene.spectra_table import open_labelled_spectra

            return open_labelled_spectra(spec)
        if kind != Format.RASTER and paths[0].suffix.lower() != ".gpkg":
            raise QuadratError(
                "{path} holds shapes, not an image. Open the image first, then add it as labels.",
                path=paths[0],
            )
    files = open_files(paths, spec.variable, spec.encoding)
    read = {path for file in files for path in file.files}
    names = list(dict.fromkeys(path.name for path in spare if path not in read))
    note = Message(
        "Previews, flags, panchromatic bands and coarser copies are not used: {names}.",
        names=", ".join(names[:_MOST_NAMES] + ["…"] * (len(names) > _MOST_NAMES)),
    )
    return RasterScene(spec, files, [note] if names else [])


def array_scene(
    values: Array,
    spec: SceneSpec,
    grid: Grid | None = None,
    wavelengths: Sequence[float] | None = None,
    valid: Mask | None = None,
) -> Scene:
    """`values` are (bands, rows, columns). As in a file, blank bands are left out and fill is found."""
    path, (count, height, width) = Path("array"), values.shape
    check_size(path, count, height, width)
    bands = tuple(FileBand("", None if wavelengths is None else wavelengths[band]) for band in range(count))
    mask = None if valid is None else ArraySource(valid[None].astype(np.uint8))
    return RasterScene(
        spec, [BandFile(path, grid or Grid(width, height), ArraySource(values), bands, (), mask)]
    )
