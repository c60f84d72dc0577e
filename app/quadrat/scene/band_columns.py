"""Which column of a file of spectra is which band of an image."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from quadrat.io.sensors.band_names import band_code, colour_wavelength
from quadrat.legend import name_key
from quadrat.messages import QuadratError
from quadrat.scene.scene import Band, Scene

_WAVELENGTH_SHARE = 0.02


def heading_wavelength(heading: str) -> float | None:
    """Spectral libraries head their columns with nanometres."""
    try:
        number = float(heading.lower().removesuffix("nm"))
    except ValueError:
        return None
    return number if 300 <= number <= 20_000 else None


def columns_for(scene: Scene, headings: Sequence[str], count: int, path: Path) -> list[int]:
    """The column of each used band: by name where the headings name the bands, else by position."""
    bands = [scene.bands[index] for index in scene.used_bands]
    codes = [band_code(heading) for heading in headings]
    numbers = [str(number) for number in range(1, count + 1)]
    # B1 to Bn may only count the columns, as they do in ENVI's files and in ours.
    only_count = sorted(map(str, codes)) == sorted(numbers)
    found = [_column(band, headings, codes) for band in bands]
    if None not in found and len(set(found)) == len(found):
        return [column for column in found if column is not None]
    if not only_count and 2 * len(set(found) - {None}) >= min(len(bands), count):
        raise QuadratError(
            "{path} has no column for these bands of the image: {names}. Add them, or leave those bands out.",
            path=path,
            names=", ".join(
                [band.name for band, column in zip(bands, found, strict=True) if column is None][:10]
            ),
        )
    order = [codes.index(number) for number in numbers] if only_count else list(range(count))
    if count == len(scene.bands):
        return [order[index] for index in scene.used_bands]
    if count != len(bands):
        raise QuadratError(
            "{path} cannot label this image: it has no positions on it, and {theirs} columns of values for "
            "the image's {ours} bands. Name position columns “x” and “y”, or give one column for each band.",
            path=path,
            theirs=count,
            ours=len(scene.bands),
        )
    return order


def _column(band: Band, headings: Sequence[str], codes: Sequence[str | None]) -> int | None:
    keys = [name_key(heading) for heading in headings]
    if name_key(band.name) in keys:
        return keys.index(name_key(band.name))
    # “Band 3” is only the third.
    code = None if re.fullmatch(r"\D+ \d+", band.name) else band_code(band.name)
    if code and codes.count(code) == 1:
        return codes.index(code)
    if band.wavelength and headings:
        stated, named = (
            np.abs(np.array([read(heading) or np.inf for heading in headings]) / band.wavelength - 1)
            for read in (heading_wavelength, colour_wavelength)
        )
        # A colour's name gives its wavelength only roughly.
        misses = np.minimum(stated, named / 2.5)
        return int(misses.argmin()) if misses.min() < _WAVELENGTH_SHARE else None
    return None
