"""Which files are cloud masks. A name proposes that, and the values decide where it names a band as well."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import numpy as np

from quadrat.arrays import Array
from quadrat.io.rasters.band_file import BandFile, raster_file
from quadrat.io.rasters.limits import MAX_FILES
from quadrat.io.rasters.nodata import Nodata
from quadrat.io.sensors.band_names import band_kind
from quadrat.io.sensors.quality import mask_schemes
from quadrat.messages import QuadratError
from quadrat.scene.sampling import glance

MOST_CLASSES = 32


def is_mask_file(path: Path) -> bool:
    """plot_B1_SCL is a mask, and B04_SCL_masked is a band. So is St_Cloud_B4, whose word is no product's."""
    schemes = mask_schemes(path.stem)
    if not (schemes and band_kind(path.stem)):
        return bool(schemes)
    # A file that cannot be read is reported when it is opened as imagery.
    with suppress(OSError, QuadratError):
        return len(schemes) == 1 and _file_holds_classes(path, path.stat().st_mtime_ns)
    return False


def distinct_values(file: BandFile, position: int) -> Array:
    """In a small sample of one band, without its nodata."""
    [values] = glance(file.source, [position])
    return np.unique(values[~Nodata.of(values.dtype, file.bands[position].nodata).matches(values)])


def holds_classes(distinct: Array) -> bool:
    return len(distinct) <= MOST_CLASSES and not (distinct % 1).any()


@lru_cache(MAX_FILES)
def _file_holds_classes(path: Path, _modified: int) -> bool:
    return holds_classes(distinct_values(raster_file(path), 0))
