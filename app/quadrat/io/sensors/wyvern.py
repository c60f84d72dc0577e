"""Wyvern's cubes, whose bands are called Band_503 for 503 nm."""

import re
from dataclasses import replace

from quadrat.io.rasters.band_file import BandFile


def describe(file: BandFile) -> BandFile:
    found = [re.fullmatch(r"Band_([4-9]\d\d)(nm)?", band.name) for band in file.bands]
    centres = [float(each[1]) for each in found if each]
    # Numbers that follow one another only count the bands of some larger cube.
    if len(centres) < len(found) or centres[-1] - centres[0] < 2 * len(centres):
        return file
    pairs = zip(file.bands, centres, strict=True)
    return replace(file, bands=tuple(replace(band, wavelength=band.wavelength or nm) for band, nm in pairs))
