"""EnMAP's images, with the cloud masks beside them."""

from dataclasses import replace

from quadrat.io.rasters.band_file import BandFile, raster_file
from quadrat.io.rasters.derived_sources import flagged
from quadrat.io.rasters.stacked_source import Stack
from quadrat.io.sensors.dlr import part_of, product_of, with_metadata

_MASKS = ("QL_QUALITY_CLOUD", "QL_QUALITY_CLOUDSHADOW", "QL_QUALITY_CIRRUS")


def describe(file: BandFile) -> BandFile:
    if not (product := product_of(file, "ENMAP")):
        return file
    file = with_metadata(file, product)
    found = [raster_file(path) for name in _MASKS if (path := part_of(file.path, product, name))]
    if not (masks := [mask for mask in found if file.grid.same_pixels_as(mask.grid)]):
        return file
    flags = Stack([mask.source for mask in masks])
    return replace(
        file,
        clouds=flagged(flags, range(flags.shape[0]), lambda values: values.any(axis=0)),
        files=(*file.files, *(mask.path for mask in masks)),
    )
