"""A scene over an array in memory, as a file would declare it."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from quadrat.io.grid import Grid
from quadrat.io.rasters.band_file import BandFile
from quadrat.io.rasters.band_metadata import FileBand
from quadrat.io.rasters.source import ArraySource
from quadrat.scene.raster_scene import RasterScene
from quadrat.scene.spec import SceneSpec


def ArrayScene(values, grid=None, *, valid=None, nodata=None, wavelengths=None, spec=None, used_bands=None):
    bands = tuple(FileBand("", wavelength, nodata) for wavelength in wavelengths or [None] * len(values))
    mask = None if valid is None else ArraySource(valid[None].astype(np.uint8))
    file = BandFile(Path("array"), grid or Grid(*values.shape[:0:-1]), ArraySource(values), bands, (), mask)
    return RasterScene(replace(spec or SceneSpec(()), used_bands=used_bands), array=file)
