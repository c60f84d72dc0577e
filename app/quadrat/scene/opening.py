"""From the files that the analyst chose to a scene."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from quadrat.arrays import Array, Mask
from quadrat.io.grid import Grid
from quadrat.io.labels.formats import Format, format_of
from quadrat.io.offline import local_file
from quadrat.io.rasters.band_file import BandFile
from quadrat.io.rasters.band_metadata import FileBand
from quadrat.io.rasters.envi_header import header_beside
from quadrat.io.rasters.limits import check_size
from quadrat.io.rasters.source import ArraySource
from quadrat.io.sensors.products import is_product
from quadrat.messages import QuadratError
from quadrat.scene.raster_scene import RasterScene
from quadrat.scene.recipe import SceneRecipe
from quadrat.scene.resampled_scene import at_chosen_pixel_size
from quadrat.scene.scene import Scene
from quadrat.scene.spec import Combine, SceneSpec


def open_scene(spec: SceneSpec, recipe: SceneRecipe | None = None) -> Scene:
    """Resolves the spec's files; or, given the `recipe` that they were once resolved to, replays that."""
    if spec.combine is Combine.COLLECTION:
        raise QuadratError(
            "This takes one image, and not a collection. To map many images with a saved model, use a batch."
        )
    path = local_file(spec.paths[0]) if len(spec.paths) == 1 else None
    if path and not is_product(path) and not header_beside(path):
        kind = format_of(path)
        if kind in (Format.ROI_TEXT, Format.DELIMITED):
            from quadrat.scene.spectra_table import open_labelled_spectra

            return at_chosen_pixel_size(open_labelled_spectra(spec))
        if kind != Format.RASTER and path.suffix.lower() != ".gpkg":
            raise QuadratError(
                "{path} holds shapes, not an image. Open the image first, then add it as labels.", path=path
            )
    return at_chosen_pixel_size(RasterScene(spec, recipe))


def array_scene(
    values: Array,
    spec: SceneSpec,
    grid: Grid | None = None,
    bands: Sequence[FileBand] | None = None,
    valid: Mask | None = None,
) -> Scene:
    """`values` are (bands, rows, columns). As in a file, blank bands are left out and fill is found."""
    path, (count, height, width) = Path("array"), values.shape
    check_size(path, count, height, width)
    bands = tuple(bands or [FileBand()] * count)
    mask = None if valid is None else ArraySource(valid[None].astype(np.uint8))
    array = BandFile(path, grid or Grid(width, height), ArraySource(values), bands, (), mask)
    return at_chosen_pixel_size(RasterScene(spec, array=array))
