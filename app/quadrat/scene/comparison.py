"""The one comparison wherever two parts meet: tiles, dates, extra layers, or a model and an image.

Names propose which bands are the same and how their units relate, and the values confirm it.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from typing import NamedTuple, Self

import numpy as np

from quadrat.arrays import Array
from quadrat.io.rasters.units import Units, converted
from quadrat.io.sensors.band_names import POLARISATIONS, band_kind
from quadrat.io.sensors.dates import without_date
from quadrat.messages import Message
from quadrat.scene.recipe import UNCHANGED

COUNTS_SCALE = 0.1
"""A declared scale below this gives reflectance itself. A larger one leaves the values as counts."""
_QUANTILES = (0.02, 0.5, 0.98)
# No season or haze moves a scene this far beyond the darkest or brightest pixels of another; units do.
_OTHER_MAGNITUDE = 10
_AGREEING = 0.8
# Sentinel-2 stores reflectance 1,000 higher since 2022, and many copies do not say whether they do.
_OFFSETS = (Units(1, 1000), Units(1, -1000))
_FEWEST_PAIRS = 8
_COMPARED_PIXELS = 128


class Channel(NamedTuple):
    name: str
    wavelength: float | None


def band_key(name: str) -> str:
    """The same for two spellings of a band's name. It is empty for a name that only counts the bands."""
    if re.fullmatch(r"(?i)(.*: )?((band|layer|波段)[ _]?)?\d*", name):
        return ""
    return band_kind(name) or without_date(name).casefold()


def are_at_odds(reference: Sequence[Channel], other: Sequence[Channel]) -> int | None:
    """The first position at which the names of two equally long lists show that the bands differ."""
    ours, theirs = ([band_key(band.name) for band in bands] for bands in (reference, other))
    shared = set(ours) & set(theirs)
    for at, keys in enumerate(map(set, zip(ours, theirs, strict=True))):
        if len(keys - {""}) == 2 and (keys & shared or keys <= set(POLARISATIONS)):
            return at
    return None


def pair_bands(reference: Sequence[Channel], other: Sequence[Channel], tolerance: float) -> list[int | None]:
    """For each band of `reference`, the position of the same band in `other`: by name, order or wavelength.

    Two wavelengths agree if they differ by less than the share `tolerance`.
    """
    ours, theirs = (np.array([band.wavelength or np.nan for band in bands]) for bands in (reference, other))
    gaps = abs(theirs / ours[:, None] - 1)
    named: list[int | None] = []
    spellings: tuple[Callable[[str], str], ...] = (lambda name: band_key(name) and name, band_key)
    for spelling in spellings:
        wanted, offered = (_unique([spelling(band.name) for band in bands]) for bands in (reference, other))
        named = [None] * len(reference)
        for key in wanted.keys() & offered.keys():
            named[wanted[key]] = None if gaps[wanted[key], offered[key]] > tolerance else offered[key]
        if None not in named:
            return named
    if len(ours) == len(theirs):
        # The bands that no name pairs keep their order.
        rest = iter(sorted(set(range(len(other))).difference(named)))
        order = [next(rest) if at is None else at for at in named]
        if are_at_odds(reference, [other[at] for at in order]) is None and not any(
            gaps[pair] > tolerance for pair in enumerate(order)
        ):
            return list(order)
    gaps = np.nan_to_num(gaps, nan=np.inf)
    for own, nearest in enumerate(gaps.argmin(axis=1).tolist()):
        is_mutual = gaps[own, nearest] < tolerance and gaps[:, nearest].argmin() == own
        if named[own] is None and is_mutual and nearest not in named:
            named[own] = nearest
    return named


def _unique(keys: list[str]) -> dict[str, int]:
    counts = Counter(keys)
    return {key: at for at, key in enumerate(keys) if key and counts[key] == 1}


class Certainty(IntEnum):
    """How well a part's units are known."""

    UNKNOWN = 0
    PRESUMED = 1
    DECLARED = 2
    STATED = 3


@dataclass(frozen=True)
class Part:
    """The values of some bands, as far as a comparison needs them. A band with no data is NaN throughout."""

    units: Sequence[Units | None]
    certainty: Certainty
    levels: Array
    """(3, bands): each band's dark end, middle and bright end. The oldest models have the middle alone."""
    brightness: Sequence[float]
    """The least and the greatest of a pixel's mean absolute value, leaving out the extremes."""
    spectra: Array
    """(pixels, bands). It is empty for a model in format 2."""
    is_8_bit: bool = False

    @classmethod
    def of(
        cls, spectra: Array, units: Sequence[Units | None], certainty: Certainty, is_8_bit: bool = False
    ) -> Self:
        return cls(units, certainty, levels_of(spectra), brightness(spectra), spectra, is_8_bit)


class Verdict(NamedTuple):
    conversions: list[Units]
    """For each band, from the part's values to the reference's."""
    slip: Units | None = None
    """If the part is still in other units after that: how its values follow from the reference's."""


def compare_units(
    reference: Part,
    part: Part,
    pairs: Callable[[], tuple[Array, Array]] | None = None,
    only_magnitude: bool = False,
) -> Verdict:
    """`pairs` gives the two parts' (pixels, bands) where they touch or overlap, and is called only in doubt.

    `only_magnitude` is for one or two bands through time, which a season may well double or shift alike.
    """
    seam = cache(pairs or (lambda: (np.empty(0), np.empty(0))))

    def misfit(conversions: Sequence[Units], undone: Units = UNCHANGED) -> float:
        """How far the part's pixels lie from the same ground in the reference, or else from its likest."""
        conversions = [each.then(undone.inverse) for each in conversions]
        if len(seam()[0]) >= _FEWEST_PAIRS:
            return _median(np.nanmean(abs(converted(seam()[1], conversions, axis=1) - seam()[0]), axis=1))
        if len(reference.spectra):
            return distance_to(reference.spectra, converted(part.spectra, conversions, axis=1))
        return _median(
            abs(converted(_like(part.levels, reference), conversions, axis=1) - reference.levels)[:2]
        )

    def slip(conversions: Sequence[Units]) -> Units | None:
        spectra = converted(part.spectra, conversions, axis=1)
        gain = other_magnitude(spectra, reference.brightness)
        if gain and (len(seam()[0]) < _FEWEST_PAIRS or misfit(conversions, gain) < misfit(conversions) / 2):
            return gain
        suspects = () if only_magnitude else _suspects(reference, part, spectra)
        if not len(reference.spectra):
            return next(iter(suspects), None)
        return next((each for each in suspects if misfit(conversions, each) < misfit(conversions) / 2), None)

    as_stored = [UNCHANGED] * len(part.units)
    declared = declared_conversions(reference, part) if any(part.units) or any(reference.units) else as_stored
    if Certainty.STATED in (part.certainty, reference.certainty):
        return Verdict(declared)
    if any(part.units) != any(reference.units):
        # The side that declares nothing may hold either measurements or the same stored values.
        declared = min(as_stored, declared, key=misfit)
    found = slip(declared)
    if found and Certainty.PRESUMED in (part.certainty, reference.certainty) and not slip(as_stored):
        return Verdict(as_stored)
    return Verdict(declared, found)


def _suspects(reference: Part, part: Part, spectra: Array) -> Iterator[Units]:
    """Slips short of another magnitude. A photograph's exposure is none, and nor is a declared difference."""
    is_declared = min(part.certainty, reference.certainty) >= Certainty.DECLARED
    if (part.is_8_bit and reference.is_8_bit) or is_declared or len(reference.levels) == 1:
        return
    found = plain_difference(levels_of(spectra), reference.levels)
    if len(reference.spectra):
        # Other ground hides a slip from the levels, but its pixels are then like none of the reference's.
        strangeness = distance_to(reference.spectra, spectra)
        if strangeness <= 2 * distance_to(reference.spectra[::2], reference.spectra[1::2]):
            return
        for offset in _OFFSETS:
            undone = distance_to(reference.spectra, spectra - offset.offset)
            if undone < strangeness / 2 or (found and abs(found.offset / offset.offset - 1) < 0.3):
                yield offset
    if found and not (part.certainty and reference.certainty):
        yield found


def declared_conversions(reference: Part, part: Part) -> list[Units]:
    """Reflectance comes as often in ten-thousandths as in ones, so the levels settle a power of ten."""
    ours, theirs = ([units or UNCHANGED for units in each.units] for each in (part, reference))
    middles = (
        abs(converted(each.levels[len(each.levels) // 2], own)) + 1e-30
        for each, own in ((reference, theirs), (part, ours))
    )
    power = round(_median(np.log10(np.divide(*middles))))
    is_open = max(ours[0].scale, theirs[0].scale) >= COUNTS_SCALE and 2 <= abs(power) <= 4
    # A stated scale of 1 says that the ground differs, which it may do a hundredfold.
    factor = Units(10.0**power if is_open and (abs(power) == 4 or UNCHANGED not in part.units) else 1)
    return [first.then(factor).then(last.inverse) for first, last in zip(ours, theirs, strict=True)]


def plain_difference(found: Array, expected: Array) -> Units | None:
    """How one `levels_of` differs from another, if it does so alike in all bands, as no season does."""
    known = np.isfinite(found + expected).all(axis=0)
    found, expected = found[:, known], expected[:, known]
    gaps = found - expected
    shift = _median(gaps[0])
    level, spread = _median(np.minimum(abs(found[1]), abs(expected[1]))), _median(expected[2] - expected[0])
    with np.errstate(divide="ignore", invalid="ignore"):
        ratios = (found / expected)[expected != 0]
        gain = _median(ratios)
        gain_misfits, shift_misfits = np.abs(np.log(ratios / gain)), np.abs(gaps / shift - 1)
    is_gain = gain > 0 and not 1 / 1.75 < gain < 1.75 and np.mean(gain_misfits < np.log(1.25)) >= _AGREEING
    is_shift = (
        abs(shift) > max(0.3 * level, 0.15 * spread)
        and np.mean(shift_misfits[0] < 0.45) >= _AGREEING
        and np.mean(gaps[1] / shift > 0.3) >= _AGREEING
    )
    if is_gain and not (is_shift and shift_misfits.mean() < gain_misfits.mean()):
        return Units(gain)
    return Units(1, shift) if is_shift else None


def other_magnitude(spectra: Array, expected: Sequence[float]) -> Units | None:
    """The factor by which the spectra lie far outside the `brightness` that is expected, if they do."""
    [typical], (darkest, brightest) = brightness(spectra, (50,)), expected
    if darkest / _OTHER_MAGNITUDE <= typical <= brightest * _OTHER_MAGNITUDE or not typical * brightest:
        return None
    gain = typical / (np.sqrt(darkest * brightest) or brightest)
    usual = min((1e4, 1e-4, 255, 1 / 255), key=lambda each: abs(np.log(each / gain)))
    return Units(usual if 0.5 < usual / gain < 2 else float(gain))


def levels_of(spectra: Array) -> Array:
    """(3, bands): each band's dark end, middle and bright end."""
    return np.quantile(spectra.astype(float), _QUANTILES, axis=0)


def brightness(spectra: Array, percentiles: Sequence[float] = (1, 99)) -> list[float]:
    """Percentiles of a pixel's mean absolute value."""
    return list(np.percentile(np.nanmean(abs(spectra), axis=1, dtype=float), percentiles).tolist())


def distance_to(reference: Array, spectra: Array) -> float:
    """The median distance from a spectrum to the nearest of `reference`. Both are (pixels, bands)."""
    if not (len(reference) and len(spectra)):
        return 0.0
    known = np.isfinite(reference[0] + spectra[0])
    ours = spectra[:: len(spectra) // _COMPARED_PIXELS + 1, known].astype(float)
    theirs = reference[:, known].astype(float)
    squares = (ours**2).sum(axis=1)[:, None] - 2 * ours @ theirs.T + (theirs**2).sum(axis=1)
    return _median(np.sqrt(squares.min(axis=1).clip(0)))


def described(slip: Units) -> Message:
    if slip.scale != 1:
        return Message("about {factor:g} times as high in every band", factor=float(f"{slip.scale:.2g}"))
    amount = float(f"{abs(slip.offset):.2g}")
    if slip.offset > 0:
        return Message("about {amount:,g} higher in every band", amount=amount)
    return Message("about {amount:,g} lower in every band", amount=amount)


def _like(levels: Array, reference: Part) -> Array:
    return levels[1:2] if len(reference.levels) == 1 else levels


def _median(values: Array) -> float:
    known = values[np.isfinite(values)]
    return float(np.median(known)) if known.size else 0.0
