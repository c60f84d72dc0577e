"""Which column of a file of spectra is which band of an image."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from quadrat.arrays import Array
from quadrat.io.labels.placing import Marks
from quadrat.io.labels.spectral_resampling import resampled
from quadrat.io.rasters.nodata import DEEP_FILL, Nodata
from quadrat.io.sensors.band_names import band_code, colour_wavelength
from quadrat.legend import name_key
from quadrat.messages import Message, QuadratError
from quadrat.scene.scene import Band, Scene

_WAVELENGTH_SHARE = 0.02


def heading_wavelength(heading: str) -> float | None:
    """Spectral libraries head their columns with nanometres."""
    try:
        number = float(heading.lower().removesuffix("nm"))
    except ValueError:
        return None
    return number if 300 <= number <= 20_000 else None


def in_bands_of(scene: Scene, marks: Marks, path: Path) -> tuple[Array, list[Message]]:
    """The spectra with a column for each used band, and a note if they had to be resampled for that."""
    assert marks.spectra is not None
    count, bands = marks.spectra.shape[1], [scene.bands[index] for index in scene.used_bands]
    wavelengths = np.array(marks.wavelengths or list(map(heading_wavelength, marks.headings)), float)
    centres = np.array([band.wavelength for band in bands], float)
    has_wavelengths = np.count_nonzero(np.isfinite(wavelengths)) > count / 2
    if not (has_wavelengths and np.isfinite(centres).all()):
        is_named = any(name_key(band.name) in map(name_key, marks.headings) for band in bands)
        if has_wavelengths and not is_named and count not in (len(bands), len(scene.bands)):
            raise QuadratError(
                "The spectra in {path} have {count:,} channels, and cannot be resampled because the image "
                "gives no wavelengths. List them under “wavelength” in a .hdr file beside it.",
                path=path,
                count=count,
            )
        return marks.spectra[:, _columns_for(scene, marks.headings, count, path)], []
    if _is_same_sensor(scene, wavelengths):
        spectra = marks.spectra[:, scene.used_bands]
    else:
        known = np.where(Nodata((DEEP_FILL,)).matches(marks.spectra), np.nan, marks.spectra)
        spectra = resampled(known, wavelengths, centres)
    if (uncovered := np.isnan(spectra).all(axis=0)).any():
        numbers = np.add(scene.used_bands, 1)[uncovered]
        runs = np.split(numbers, np.flatnonzero(np.diff(numbers) > 1) + 1)
        raise QuadratError(
            "The spectra in {path} have no values near the image's bands {numbers}. "
            "Leave those bands out (--leave-out-bands).",
            path=path,
            numbers=",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs),
        )
    note = Message("The spectra in {path} were resampled to the image's bands.", path=path)
    return spectra, [] if count <= len(scene.bands) else [note]


def _is_same_sensor(scene: Scene, wavelengths: Array) -> bool:
    """Nominal and measured centres differ, but by far less than one band does from the next."""
    centres = np.array([band.wavelength for band in scene.bands], float)
    if len(centres) != len(wavelengths) or len(centres) < 2:
        return False
    slack = np.minimum(np.abs(np.gradient(centres)) / 4, _WAVELENGTH_SHARE * centres)
    return bool((np.abs(wavelengths - centres) <= slack).all())


def _columns_for(scene: Scene, headings: Sequence[str], count: int, path: Path) -> list[int]:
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
