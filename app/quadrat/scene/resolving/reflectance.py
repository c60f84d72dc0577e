"""The scale that turns a scene's values into reflectance, which indices need."""

from collections.abc import Mapping

import numpy as np

from quadrat.io.rasters.band_file import BandFile
from quadrat.io.rasters.units import Units, converted
from quadrat.io.sensors.band_names import is_8_bit_sensor
from quadrat.messages import Message
from quadrat.scene.assembly import granule_files
from quadrat.scene.footprints import union_grid
from quadrat.scene.indices import depends_on_scale, scale_by_type
from quadrat.scene.mosaic import PlacedGranule
from quadrat.scene.recipe import UNCHANGED, SceneRecipe
from quadrat.scene.spec import Doubt, SceneSpec

_LANDSAT = Units(2.75e-05, -0.2)
# Landsat stores a reflectance of 0 as 7,273. In ten-thousandths, only snow and cloud are nowhere darker.
_LANDSAT_DARKEST = 6000


def reflectance_scale(recipe: SceneRecipe, spec: SceneSpec, files: Mapping[int, BandFile]) -> float | None:
    """None unless an index needs it. Raises a `Doubt` if neither the units nor the values' type tell."""
    granule = recipe.images[0].granules[0]
    optical = [at for at, band in enumerate(granule.bands) if 0 < (band.wavelength or 0) < 3000]
    if not (spec.indices and optical) or spec.reflectance:
        return None
    first = granule.bands[optical[0]]
    units, file = spec.units or first.units, files[first.file]
    bands, masks = granule_files(granule, files)
    sample = PlacedGranule(bands, masks, union_grid(bands)).sample(optical)
    values = converted(sample, [units or UNCHANGED] * len(optical), axis=1)
    darkest, brightest = np.nanquantile(values, (0.002, 0.98)) if values.size else (0, 1)
    scale = scale_by_type(units, file.source.dtype, brightest)
    if darkest > _LANDSAT_DARKEST and not units:
        readings = {Message("Landsat Level 2"): _LANDSAT, Message("Reflectance × 10,000"): Units(1e-4)}
    elif scale:
        return scale
    elif is_8_bit_sensor(file.path) or not any(map(depends_on_scale, spec.indices)):
        return 1 / 255
    else:
        readings = {Message("0 to 255"): Units(1 / 255), Message("Reflectance × 10,000"): Units(1e-4)}
    doubt = Doubt(
        "An index needs reflectance, and {path} does not say what its values of {low:.0f} to {high:.0f} "
        "stand for. State their units: reflectance times 10,000 (--scale 0.0001), 0 to 255 "
        "(--scale 0.00392), or Landsat Level 2 (--scale 0.0000275 --offset -0.2).",
        path=file.path,
        low=darkest,
        high=brightest,
    )
    for title, reading in readings.items():
        doubt.offer(title, units=reading)
    raise doubt
