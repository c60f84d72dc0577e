"""An image over an array in memory."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from quadrat.arrays import Array, Mask
from quadrat.io.grid import Grid
from quadrat.io.images.band_metadata import FileBand
from quadrat.io.images.image import ImageSpec
from quadrat.io.images.layer import Layer
from quadrat.io.images.layered_image import LayeredImage
from quadrat.io.images.source import ArraySource


class ArrayImage(LayeredImage):
    """`values` are (bands, rows, columns). As in a file, blank bands are left out and fill is found."""

    def __init__(
        self,
        values: Array,
        grid: Grid | None = None,
        *,
        valid: Mask | None = None,
        nodata: float | None = None,
        wavelengths: Sequence[float] | None = None,
        spec: ImageSpec | None = None,
        used_bands: Sequence[int] | None = None,
    ) -> None:
        count, height, width = values.shape
        spec = spec or ImageSpec(())
        layer = Layer(
            spec.paths[0] if spec.paths else Path("array"),
            grid or Grid(width, height),
            ArraySource(values),
            tuple(
                FileBand("", None if wavelengths is None else wavelengths[band], nodata)
                for band in range(count)
            ),
            spec.paths,
            None if valid is None else ArraySource(valid[None].astype(np.uint8)),
        )
        super().__init__(spec, [layer], used_bands=used_bands)
