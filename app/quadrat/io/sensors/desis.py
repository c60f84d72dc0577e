"""DESIS's images. The ENVI header beside one gives its wavelengths and gains; failing that, the XML does."""

from quadrat.io.rasters.band_file import BandFile
from quadrat.io.sensors.dlr import product_of, with_metadata


def describe(file: BandFile) -> BandFile:
    product = product_of(file, "DESIS")
    return with_metadata(file, product) if product else file
