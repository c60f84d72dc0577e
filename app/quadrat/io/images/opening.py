"""From the files that the analyst chose to an image."""

from collections.abc import Sequence
from pathlib import Path

from quadrat.io.images.array_files import ARRAY_SUFFIXES
from quadrat.io.images.array_layer import array_layer
from quadrat.io.images.chunked_source import CACHE_BYTES
from quadrat.io.images.envi_header import header_beside
from quadrat.io.images.image import Image, ImageSpec
from quadrat.io.images.layer import Layer, raster_layer
from quadrat.io.images.layered_image import LayeredImage
from quadrat.io.images.masks import MASK_CACHE_BYTES, mask_cover
from quadrat.io.images.products import image_files
from quadrat.io.images.stack import common_grid
from quadrat.io.labels.kinds import Format, format_of
from quadrat.io.offline import local_file
from quadrat.io.sensors import landsat, planetscope, sentinel2
from quadrat.messages import QuadratError


def open_image(spec: ImageSpec, used_bands: Sequence[int] | None = None) -> Image:
    """`used_bands` are a model's: exactly these become the features, even one that is constant here."""
    files, notes = image_files(spec.paths)
    if len(files) == 1 and not header_beside(files[0]):
        kind = format_of(files[0])
        if kind in (Format.ROI_TEXT, Format.DELIMITED):
            from quadrat.io.labels.spectra_image import open_labelled_spectra

            return open_labelled_spectra(spec, used_bands)
        if kind != Format.RASTER and files[0].suffix.lower() != ".gpkg":
            raise QuadratError(
                "{path} holds shapes, not an image. Open the image first, then add it as labels.",
                path=files[0],
            )
    layers = [_open_layer(file, spec, CACHE_BYTES // len(files)) for file in files]
    grid = common_grid(layers)
    masks = [
        mask_cover(local_file(path), grid, lambda path: _open_layer(path, ImageSpec(()), MASK_CACHE_BYTES))
        for path in spec.masks
    ]
    image = LayeredImage(spec, layers, masks, used_bands)
    image.notes += tuple(notes)
    if not image.has_valid_pixels():
        image.close()
        raise QuadratError(
            "{path} has no valid pixels: all are nodata in some band, masked, or outside the area. "
            "Leave out the bands with gaps, or check the masks and the area.",
            path=files[0],
        )
    return image


def _open_layer(path: Path, spec: ImageSpec, cache_bytes: int) -> Layer:
    if path.suffix.lower() in ARRAY_SUFFIXES:
        return array_layer(path, spec.variable)
    if path.suffix.lower() == ".h5":
        from quadrat.io.sensors.neon import neon_layer

        if layer := neon_layer(path):
            return layer
    layer = raster_layer(path, spec.variable, spec.encoding, cache_bytes)
    for describe in (landsat.describe, sentinel2.describe, planetscope.describe):
        layer = describe(layer)
    return layer
