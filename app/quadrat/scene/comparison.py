"""The one comparison wherever two parts meet: tiles, dates, extra layers, or a model and an image.

Names propose which bands are the same and how their units relate, and the values confirm it.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple, Self

import numpy as np

from quadrat.arrays import Array
from quadrat.io.rasters.units import Units, converted
from quadrat.io.sensors.band_names import POLARISATIONS, band_kind, colour_wavelength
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

    @property
    def leeway(self) -> int:
        """A colour's name gives its wavelength only roughly, so it may lie twice as far from another."""
        return 2 if self.wavelength and self.wavelength == colour_wavelength(self.name) else 1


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
    leeways = np.maximum.outer([band.leeway for band in reference], [band.leeway for band in other])
    distances = abs(theirs / ours[:, None] - 1)
    gaps = distances / leeways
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
    distances = np.nan_to_num(distances, nan=np.inf)
    for own, nearest in enumerate(distances.argmin(axis=1).tolist()):
        is_mutual = gaps[own, nearest] < tolerance and distances[:, nearest].argmin() == own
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
        """A part as described by a (pixels, bands) sample of its values, and the units of each band."""
        return cls(units, certainty, levels_of(spectra), brightness(spectra), spectra, is_8_bit)


class UnitVerdict(NamedTuple):
    conversions: list[Units]
    """For each band, from the part's values to the reference's."""
    slip: Units | None = None
    """If the part is still in other units after that: how its values follow from the reference's."""


def compare_units(
    reference: Part, part: Part, pairs: tuple[Array, Array] | None = None, are_dates: bool = False
) -> UnitVerdict:
    """How to bring a part into the units of the reference, and whether its values then agree.

    `pairs` are the two parts' (pixels, bands) where they touch or overlap. `are_dates` of the same ground.
    """
    meeting = _Meeting(
        reference, part, pairs if pairs and len(pairs[0]) >= _FEWEST_PAIRS else None, are_dates
    )
    as_stored = [UNCHANGED] * len(part.units)
    declared = declared_conversions(reference, part) if any(part.units) or any(reference.units) else as_stored
    if Certainty.STATED in (part.certainty, reference.certainty):
        return UnitVerdict(declared)
    if any(part.units) != any(reference.units):
        # The side that declares nothing may hold either measurements or the same stored values.
        declared = min(as_stored, declared, key=meeting.misfit)
    slip = meeting.slip(declared)
    if slip and Certainty.PRESUMED in (part.certainty, reference.certainty) and not meeting.slip(as_stored):
        return UnitVerdict(as_stored)
    return UnitVerdict(declared, slip)


def have_same_names(reference: Sequence[Channel], other: Sequence[Channel]) -> bool:
    """Whether names or wavelengths confirm the pairing of two equally long lists, and not order alone."""
    return all(
        (ours.wavelength and theirs.wavelength) or (band_key(ours.name) or None) == band_key(theirs.name)
        for ours, theirs in zip(reference, other, strict=True)
    )


def other_order(reference: Part, part: Part, pairs: tuple[Array, Array] | None = None) -> str | None:
    """An order of the part's bands, such as 3,2,1, in which its values fit the reference far better.

    The two are in the same units. Photographs are passed over, since any colour may occur in one.
    """
    pairs = pairs if pairs and len(pairs[0]) >= _FEWEST_PAIRS else None
    ours, theirs = pairs or (reference.spectra, part.spectra)
    if part.is_8_bit or not len(ours) or np.isnan(ours).any() or np.isnan(theirs).any():
        return None
    order = np.argsort(np.median(theirs, axis=0))[np.argsort(np.argsort(np.median(ours, axis=0)))]
    before, after = (
        _median(np.linalg.norm(each - ours, axis=1)) if pairs else distance_to(ours, each)
        for each in (theirs, theirs[:, order])
    )
    is_better = after < before / 3 and before > 2 * distance_to(ours[::2], ours[1::2])
    return ",".join(map(str, order + 1)) if is_better else None


class _Meeting(NamedTuple):
    reference: Part
    part: Part
    pairs: tuple[Array, Array] | None
    are_dates: bool

    def misfit(self, conversions: Sequence[Units]) -> float:
        """How far the part's pixels lie from the same ground in the reference, or else from its likest."""
        reference, part = self.reference, self.part
        if self.pairs:
            return _median(
                np.nanmean(abs(converted(self.pairs[1], conversions, axis=1) - self.pairs[0]), axis=1)
            )
        if len(reference.spectra):
            return distance_to(reference.spectra, converted(part.spectra, conversions, axis=1))
        levels = part.levels[1:2] if len(reference.levels) == 1 else part.levels
        return _median(abs(converted(levels, conversions, axis=1) - reference.levels)[:2])

    def slip(self, conversions: Sequence[Units]) -> Units | None:
        """The first suspect whose undoing brings the part as much closer to the reference as it must."""
        misfit = self.misfit(conversions)
        for suspect, share in self._suspects(conversions):
            if (
                share is None
                or self.misfit([each.then(suspect.inverse) for each in conversions]) < share * misfit
            ):
                return suspect
        return None

    def _suspects(self, conversions: Sequence[Units]) -> Iterator[tuple[Units, float | None]]:
        """Each with the share of the misfit that may remain once it is undone; None if it needs no proof."""
        reference, part = self.reference, self.part
        spectra, certainty = (
            converted(part.spectra, conversions, axis=1),
            min(part.certainty, reference.certainty),
        )
        if gain := other_magnitude(spectra, reference.brightness):
            yield gain, 0.5 if self.pairs else None
        # A photograph's exposure is no slip. Nor is a season, which may move one or two bands alike.
        is_photograph, is_season = (
            part.is_8_bit and reference.is_8_bit,
            self.are_dates and len(part.units) < 3,
        )
        if is_photograph or is_season or certainty >= Certainty.DECLARED or len(reference.levels) == 1:
            return
        levels, sample = levels_of(spectra), reference.spectra
        # A seam may run between two fields, which differ much as a slip would, so it must fit better.
        share = 0.4 if self.pairs and not self.are_dates else 0.5
        touching = converted(self.pairs[1], conversions, axis=1) if self.pairs else spectra[:0]
        # Other ground hides a slip from the levels, but the pixels are then like none of the reference's.
        is_strange = distance_to(sample, spectra) > 2 * distance_to(sample[::2], sample[1::2])
        for offset in _OFFSETS if len(sample) else ():
            if self.pairs:
                steps = np.nanmedian(touching - self.pairs[0], axis=0)
                if np.nanmax(abs(steps / offset.offset - 1)) < 0.2:
                    yield offset, 1
            # No season lifts the darkest pixels of the darkest band by so much, and varied ground has some.
            floors = np.nanmin(levels[0]) - np.nanmin(reference.levels[0])
            is_varied = self.pairs and _median(levels[2] - levels[0]) > abs(offset.offset) / 2
            if (self.are_dates or is_varied) and abs(floors / offset.offset - 1) < 0.35:
                yield offset, 1
            if is_strange:
                yield offset, share
        if self.pairs and not (self.are_dates or certainty) and (gain := _seam_gain(self.pairs[0], touching)):
            yield gain, share
        if (
            not certainty
            and (is_strange or not len(sample))
            and (found := plain_difference(levels, reference.levels))
        ):
            yield found, share if len(sample) else None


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
    is_gain = _is_gain(gain) and np.mean(gain_misfits < np.log(1.25)) >= _AGREEING
    is_shift = (
        abs(shift) > max(0.3 * level, 0.15 * spread)
        and np.mean(shift_misfits[0] < 0.45) >= _AGREEING
        and np.mean(gaps[1] / shift > 0.3) >= _AGREEING
    )
    if is_gain and not (is_shift and shift_misfits.mean() < gain_misfits.mean()):
        return Units(gain)
    return Units(1, shift) if is_shift else None


def _seam_gain(ours: Array, theirs: Array) -> Units | None:
    """The factor between the (pixels, bands) on two sides of a seam, if it holds all along the seam.

    A seam that follows the edge of a field has a factor too, but the ground beside it does not vary alike.
    """
    is_known = np.isfinite(ours + theirs).any(axis=0)
    pairs = np.nanmean(abs(np.array([ours, theirs]))[..., is_known], axis=2)
    logarithms = np.log(pairs[:, (pairs > 0).all(axis=0)])
    if logarithms.shape[1] < _FEWEST_PAIRS:
        return None
    steps = logarithms[1] - logarithms[0]
    gain = float(np.exp(np.median(steps)))
    return Units(gain) if _is_gain(gain) and steps.std() < logarithms.std(axis=1).min() else None


def _is_gain(factor: float) -> bool:
    """Light and haze change a scene's brightness by less."""
    return factor > 0 and not 1 / 1.75 < factor < 1.75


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


def _median(values: Array) -> float:
    known = values[np.isfinite(values)]
    return float(np.median(known)) if known.size else 0.0
