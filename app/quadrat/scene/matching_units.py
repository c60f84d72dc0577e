"""Bringing an image, or labelled spectra, into the units of what they must be compared with."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from quadrat.arrays import Array
from quadrat.features.statistics import standard_scaling
from quadrat.io.rasters.units import Units, converted
from quadrat.messages import Message, QuadratError
from quadrat.scene.scene import Scene

QUANTILES = (0.02, 0.5, 0.98)
# No season or haze moves a scene this far beyond the darkest or brightest pixels of another; units do.
_OTHER_MAGNITUDE = 10
_AGREEING = 0.8
_AS_STORED = Units()


def levels_of(spectra: Array) -> Array:
    """(3, bands): each band's dark end, middle and bright end."""
    return np.quantile(spectra.astype(float), QUANTILES, axis=0)


def readings(
    own: Sequence[Units | None], other: Sequence[Units | None], middle: Array, other_middle: Array
) -> list[list[Units]]:
    """The conversions from one set of bands to the other that their declarations allow, the likeliest first.

    Reflectance is declared as often in ten-thousandths as in ones, so the levels settle a power of ten. Where
    only one side declares anything, the other may also hold the same stored values.
    """
    to_measured, from_measured = (
        [units or _AS_STORED for units in own],
        [(units or _AS_STORED).inverse for units in other],
    )
    ours = np.abs(converted(middle, to_measured))
    theirs = np.abs(converted(other_middle, [units.inverse for units in from_measured]))
    power = round(float(np.median(np.log10((theirs + 1e-30) / (ours + 1e-30)))))
    factor = Units(10.0**power if 2 <= abs(power) <= 4 else 1)
    declared = [first.then(factor).then(last) for first, last in zip(to_measured, from_measured, strict=True)]
    return [declared] if any(own) and any(other) else [[_AS_STORED] * len(own), declared]


def plain_difference(found: Array, expected: Array) -> Message | None:
    """How the `levels_of` an image differ from another's, if it is alike in all bands, as no season's is."""
    gaps = found - expected
    shift = float(np.median(gaps[0]))
    level, spread = (
        np.median(np.minimum(abs(found[1]), abs(expected[1]))),
        np.median(expected[2] - expected[0]),
    )
    with np.errstate(divide="ignore", invalid="ignore"):
        ratios = (found / expected)[expected != 0]
        gain = float(np.median(ratios)) if len(ratios) else 1.0
        gain_misfits, shift_misfits = np.abs(np.log(ratios / gain)), np.abs(gaps / shift - 1)
    is_gain = gain > 0 and not 1 / 1.75 < gain < 1.75 and np.mean(gain_misfits < np.log(1.25)) >= _AGREEING
    is_shift = (
        abs(shift) > max(0.3 * level, 0.15 * spread)
        and np.mean(shift_misfits[0] < 0.45) >= _AGREEING
        and np.mean(gaps[1] / shift > 0.3) >= _AGREEING
    )
    if is_gain and not (is_shift and shift_misfits.mean() < gain_misfits.mean()):
        return _described(Units(gain))
    return _described(Units(1, shift)) if is_shift else None


def other_magnitude(spectra: Array, darkest: float, brightest: float) -> Message | None:
    """`darkest` and `brightest` are the `brightness` of what the spectra should be like."""
    [typical] = brightness(spectra, (50,))
    if darkest / _OTHER_MAGNITUDE <= typical <= brightest * _OTHER_MAGNITUDE:
        return None
    found, low, high = (float(f"{value:.3g}") for value in (typical, darkest, brightest))
    return Message("around {found:g}, and not from {low:g} to {high:g}", found=found, low=low, high=high)


def brightness(spectra: Array, percentiles: Sequence[float] = (1, 99)) -> list[float]:
    """Percentiles of a pixel's mean absolute value."""
    return [float(level) for level in np.percentile(np.abs(spectra).mean(axis=1, dtype=float), percentiles)]


def spectra_in_units_of(scene: Scene, spectra: Array, path: Path) -> tuple[Array, list[Message]]:
    """Labelled spectra as the image would store them, with a note if that took a conversion."""
    sample = scene.sample(2000).values
    scaling, some = standard_scaling(sample), spectra[:: len(spectra) // 200 + 1]
    ground = scaling.apply(sample)

    def misfit(conversions: Sequence[Units]) -> float:
        points = scaling.apply(converted(some, conversions, axis=1)).astype(float)
        return float(np.median([np.linalg.norm(ground - point, axis=1).min() for point in points]))

    count = spectra.shape[1]
    units = [scene.bands[band].units for band in scene.used_bands]
    as_stored, declared = readings([None] * count, units, np.median(some, axis=0), np.median(sample, axis=0))
    if misfit(declared) < misfit(as_stored) / 2:
        note = Message("The spectra in {path} were converted to the image's units.", path=path)
        return converted(spectra, declared, axis=1), [note]
    difference = other_magnitude(some, *brightness(sample))
    for slip in (Units(1, 1000), Units(1, -1000), Units(2), Units(0.5), Units(10), Units(0.1)):
        if misfit([slip.inverse] * count) < misfit(as_stored) / 4:
            difference = _described(slip)
    if difference and not scene.is_table and not scene.spec.units:
        raise QuadratError(
            "The spectra in {path} are not in the image's units: they are {difference}. Convert them, or "
            "state the scale and offset that turn the image's values into theirs (--scale, --offset).",
            path=path,
            difference=difference,
        )
    return spectra, []


def _described(slip: Units) -> Message:
    if slip.scale != 1:
        return Message("about {factor:g} times as high in every band", factor=float(f"{slip.scale:.2g}"))
    amount = float(f"{abs(slip.offset):.2g}")
    if slip.offset > 0:
        return Message("about {amount:,g} higher in every band", amount=amount)
    return Message("about {amount:,g} lower in every band", amount=amount)
