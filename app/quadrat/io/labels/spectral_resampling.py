"""Spectra measured at some wavelengths, as a sensor with other bands would see them."""

import numpy as np

from quadrat.arrays import Array

# Landsat's and Sentinel-2's bands are about this wide, as a share of their wavelength.
_BROAD_BAND = 0.07
# Their near-infrared bands, at 865 and 842 nm, stand for each other; red and red edge do not.
_REACH = 0.03


def resampled(spectra: Array, wavelengths: Array, centres: Array) -> Array:
    """(spectra, centres), with NaN where a spectrum has no value near a band. NaN in `spectra` is missing."""
    distances = np.abs(centres[:, None] - centres)
    spacing = np.where(distances > 0, distances, np.inf).min(axis=1)
    widths = np.minimum(spacing, _BROAD_BAND * centres)
    order = np.argsort(wavelengths)
    spectra, wavelengths = spectra[:, order], wavelengths[order]
    result = np.full((len(spectra), len(centres)), np.nan, np.float32)
    alike: dict[bytes, list[int]] = {}
    for row, known in enumerate(np.isfinite(spectra) & np.isfinite(wavelengths)):
        alike.setdefault(known.tobytes(), []).append(row)
    for pattern, rows in alike.items():
        if (known := np.frombuffer(pattern, bool)).any():
            responses = [_response(wavelengths[known], *band) for band in zip(centres, widths, strict=True)]
            result[rows] = spectra[rows][:, known] @ np.transpose(responses)
    return result


def _response(wavelengths: Array, centre: float, width: float) -> Array:
    """The weight of each channel in one band. `width` is its full width at half maximum."""
    offsets = wavelengths - centre
    near = np.abs(offsets) <= _REACH * centre
    weights = np.zeros(len(wavelengths))
    if not near.any():
        return weights + np.nan
    above = int(np.searchsorted(offsets, 0))
    if np.count_nonzero(np.abs(offsets) <= width / 2) > 2:
        weights = 0.5 ** ((2 * offsets / width) ** 2)
    elif 0 < above < len(offsets) and offsets[above] - offsets[above - 1] <= 3 * _REACH * centre:
        # Channels as broad as the band have been averaged already, and are only interpolated.
        weights[above - 1 : above + 1] = offsets[above], -offsets[above - 1]
    else:
        weights[np.abs(offsets).argmin()] = 1
    normalised: Array = weights / weights.sum()
    return normalised
