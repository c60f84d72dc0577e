"""Recognises dual-polarised radar, so that it can be shown in the usual way. The learner never asks."""

from datetime import date
from typing import NamedTuple

import numpy as np

from quadrat.arrays import Array
from quadrat.io.sensors.band_names import band_kind
from quadrat.scene.scene import Scene
from quadrat.scene.series import imagery_bands

_PAIRS = (("VV", "VH"), ("HH", "HV"))
_USUAL_DECIBELS = (-35, -3)
"""The median backscatter of any scene lies between these, from open water to a city."""
_USUAL_GAP_DECIBELS = (3, 15)
"""How much weaker the cross-polarised return is than the co-polarised one."""
_NOISE_FLOOR = 1e-5


class Polarisations(NamedTuple):
    bands: tuple[int, int]
    """The co-polarised band and the cross-polarised one, as positions in the scene's bands."""
    names: tuple[str, str] | None
    """Such as VV and VH. It is None if the bands were recognised by their values alone."""


def polarisations(scene: Scene, day: date | None) -> Polarisations | None:
    """The radar bands of that date, or None if the imagery is something else."""
    used = imagery_bands(scene, day)
    kinds = {band_kind(scene.bands[at].channel or scene.bands[at].name): at for at in used}
    for co, cross in _PAIRS:
        if co in kinds and cross in kinds:
            return Polarisations((kinds[co], kinds[cross]), (co, cross))
    if len(used) not in (2, 3) or any(scene.bands[at].wavelength for at in used):
        return None
    values = scene.typical.values[:, [scene.used_bands.index(at) for at in used[:2]]]
    # Earth Engine adds the angle of incidence as a third band. Three positive bands are more likely colours.
    if not len(values) or (len(used) == 3 and not are_decibels(values)):
        return None
    medians = np.median(values if are_decibels(values) else to_decibels(values), axis=0)
    (low, high), (least_gap, most_gap) = _USUAL_DECIBELS, _USUAL_GAP_DECIBELS
    if low < medians.min() and medians.max() < high and least_gap < np.ptp(medians) < most_gap:
        return Polarisations((used[int(medians.argmax())], used[int(medians.argmin())]), None)
    return None


def are_decibels(backscatter: Array) -> bool:
    """Whether a sample of backscatter is in decibels, since power and amplitude are positive."""
    return bool(backscatter.size and np.median(backscatter) < 0)


def to_decibels(power: Array) -> Array:
    decibels: Array = 10 * np.log10(np.maximum(power, _NOISE_FLOOR, dtype=np.float32))
    return decibels
