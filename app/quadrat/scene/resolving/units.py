"""Bringing the tiles of a mosaic and the dates of a series into the same units, or asking about them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from quadrat.arrays import Array
from quadrat.io.grid import Grid
from quadrat.io.rasters.band_file import BandFile
from quadrat.io.rasters.units import Units
from quadrat.messages import Message
from quadrat.scene.assembly import granule_files
from quadrat.scene.comparison import (
    COUNTS_SCALE,
    Certainty,
    Channel,
    Part,
    brightness,
    compare_units,
    described,
    have_same_names,
    other_order,
)
from quadrat.scene.footprints import union_grid
from quadrat.scene.mosaic import PlacedGranule
from quadrat.scene.recipe import UNCHANGED, FileRole, Granule
from quadrat.scene.resolving.pieces import Piece
from quadrat.scene.spec import Correction, Doubt

_POOLED_PIXELS = 1024
_NEIGHBOURS_READ = 3
# Correction leaves dark water a little below 0, but never this share of the offset below it.
_BELOW_ZERO = 0.4


class _Member:
    """One granule while its units are compared."""

    def __init__(
        self, granule: Granule, pieces: Sequence[Piece], files: Mapping[int, BandFile], grid: Grid
    ) -> None:
        self.granule, self.pieces = granule, [piece for piece in pieces if not piece.is_mask]
        # The granule's bands are all named after the first granule's by now, so the pieces are asked.
        names = {
            (band.file, band.position): str(piece.kind) if len(piece.file.bands) == 1 else band.name
            for piece in pieces
            for band in piece.bands
        }
        self.channels = [
            Channel(names[band.file, band.position], band.wavelength)
            for band in granule.bands
            if not band.codes
        ]
        self.masks = [piece for piece in pieces if piece.is_mask]
        self.measured = [at for at, band in enumerate(granule.bands) if not band.codes]
        self.units = [granule.bands[at].units for at in self.measured]
        self.certainty = max(piece.certainty for piece in self.pieces)
        self.dtype = self.pieces[0].file.source.dtype
        self.placed = PlacedGranule(*granule_files(granule, files), grid)
        if self.certainty is Certainty.PRESUMED and self._is_too_dark():
            # Sentinel-2 is then without its offset. Landsat has been converted by somebody already.
            self.units = [Units(1e-4) if units and units.scale == 1e-4 else None for units in self.units]
            self.certainty = Certainty.DECLARED if any(self.units) else Certainty.UNKNOWN

    @cached_property
    def spectra(self) -> Array:
        """(pixels, bands). A tile of one colour is blank, and says nothing about units."""
        sample = self.placed.sample(self.measured)
        return sample if (np.nan_to_num(sample - sample[:1])).any() else sample[:0]

    def _is_too_dark(self) -> bool:
        zeros = np.array([-units.offset / units.scale if units else 0 for units in self.units])
        if zeros.max() <= 0 or not len(self.spectra):
            return False
        return bool(
            ((np.quantile(self.spectra, 0.02, axis=0) < (1 - _BELOW_ZERO) * zeros) & (zeros > 0)).any()
        )


def in_common_units(
    granules: Sequence[Granule],
    parts: Sequence[Sequence[Piece]],
    files: Mapping[int, BandFile],
    is_series: bool,
) -> tuple[list[Granule], bool]:
    """Each granule with its conversion to the first one's values, and whether the units are presumed."""
    if len(granules) == 1 and all(piece.certainty is not Certainty.PRESUMED for piece in parts[0]):
        return list(granules), False
    grid = union_grid([piece.file for pieces in parts for piece in pieces])
    members = [_Member(granule, pieces, files, grid) for granule, pieces in zip(granules, parts, strict=True)]
    groups: dict[object, list[_Member]] = defaultdict(list)
    for member in members:
        groups[member.certainty, member.dtype, *member.units].append(member)
    for group in groups.values():
        if group[0].certainty < Certainty.DECLARED and group[0].dtype.itemsize > 1 and len(group) > 1:
            _check_alike(group, is_series)
    anchor = max(groups.values(), key=_trust)
    conversions: dict[_Member, list[Units]] = {}
    for group in groups.values():
        found = (
            [UNCHANGED] * len(group[0].units) if group is anchor else _conversions(anchor, group, is_series)
        )
        conversions |= dict.fromkeys(group, found)
    to_first = [each.inverse for each in conversions[members[0]]]
    units = [
        own and first.then(own) for own, first in zip(anchor[0].units, conversions[members[0]], strict=True)
    ]
    result = []
    for member in members:
        bands = list(member.granule.bands)
        for at, own, onward, common in zip(
            member.measured, conversions[member], to_first, units, strict=True
        ):
            conversion = own.then(onward)
            bands[at] = replace(
                bands[at], units=common, conversion=UNCHANGED if conversion.is_identity else conversion
            )
        result.append(replace(member.granule, bands=tuple(bands)))
    return result, anchor[0].certainty is Certainty.PRESUMED


def _trust(group: list[_Member]) -> tuple[object, ...]:
    """A stated part is the one that was at odds, and a presumed offset is the likeliest to be wrong."""
    first = group[0]
    has_offset = first.certainty is Certainty.PRESUMED and any(
        units and units.offset for units in first.units
    )
    return first.certainty is not Certainty.STATED, first.certainty, not has_offset, len(group)


def _check_alike(group: list[_Member], is_series: bool) -> None:
    """Parts that say the same about their units must agree in their values, outward from a typical one."""
    seen = sorted(
        (each for each in group if len(each.spectra)), key=lambda each: brightness(each.spectra, (50,))
    )
    if seen:
        typical = seen[(len(seen) - 1) // 2]
        seen.sort(key=lambda each: (each is not typical, each.placed.distance_to(typical.placed)))
    for count in range(1, len(seen)):
        _conversions(seen[:count], [seen[count]], is_series)


def _conversions(reference: list[_Member], group: list[_Member], is_series: bool) -> list[Units]:
    first, other = group[0], reference[0]
    both = list(zip(first.units, other.units, strict=True))
    is_declared = min(first.certainty, other.certainty) >= Certainty.DECLARED
    is_plain = is_declared and all(units and units.scale < COUNTS_SCALE for pair in both for units in pair)
    if is_plain or not (ours := _part(reference)) or not (theirs := _part(group)):
        return [own.then(target.inverse) if own and target else UNCHANGED for own, target in both]
    pairs = _pairs(reference, group)
    conversions, slip = compare_units(ours, theirs, pairs, is_series)
    names = {"path": first.pieces[0].entry.path, "other": other.pieces[0].entry.path.name}
    if slip and slip.scale != 1 and np.nanmedian(ours.levels[1]) * np.nanmedian(theirs.levels[1]) < 0:
        doubt = Doubt(
            "Of {path} and {other}, one holds mostly negative values and the other positive ones, as "
            "decibels and linear power do. Convert one, so that both hold the same. If the ground really "
            "differs so much, give them a scale of 1 (--units FILE=1).",
            **names,
        )
        raise _with_answers(doubt, group)
    if slip:
        cure = conversions[0].then(slip.inverse).then(other.units[0] or UNCHANGED)
        cure = Units(float(f"{cure.scale:.3g}"), float(f"{cure.offset:.3g}") + 0)
        doubt = Doubt(
            "The values in {path} are not in the same units as those in {other}: they are {difference}. "
            "State the units of its files (--units FILE={scale:g},{offset:g}). If the ground really differs "
            "so much, give them a scale of 1 (--units FILE=1).",
            difference=described(slip),
            scale=cure.scale,
            offset=cure.offset,
            **names,
        )
        keys = [piece.entry.key for member in group for piece in member.pieces]
        doubt.offer(Message("Convert its values"), *(Correction(key, units=cure) for key in keys))
        raise _with_answers(doubt, group)
    is_settled = first.certainty is Certainty.STATED or have_same_names(other.channels, first.channels)
    is_as_stored = all(each.is_identity for each in conversions)
    if not is_settled and is_as_stored and (order := other_order(ours, theirs, pairs)):
        doubt = Doubt(
            "The bands of {path} have no names that match those of {other}, and would fit them far better in "
            "the order {order}. Name the bands of both (--band-names FILE=red,green,nir). If the ground "
            "really differs so much, give them a scale of 1 (--units FILE=1).",
            order=order,
            **names,
        )
        raise _with_answers(doubt, group)
    return conversions


def _with_answers(doubt: Doubt, group: Sequence[_Member]) -> Doubt:
    keys = [piece.entry.key for member in group for piece in member.pieces]
    as_it_is = group[0].units[0] or UNCHANGED
    doubt.offer(Message("The ground really differs"), *(Correction(key, units=as_it_is) for key in keys))
    keys += [piece.entry.key for member in group for piece in member.masks]
    return doubt.offer(Message("Do not use it"), *(Correction(key, FileRole.UNUSED) for key in keys))


def _part(members: Sequence[_Member]) -> Part | None:
    """None if no clear pixel was found."""
    few = members[:: len(members) // 64 + 1]
    spectra = np.concatenate([member.spectra for member in few])
    if not len(spectra):
        return None
    spectra = spectra[:: len(spectra) // _POOLED_PIXELS + 1]
    spectra[:, np.isnan(spectra).any(axis=0)] = np.nan
    return Part.of(spectra, members[0].units, members[0].certainty, members[0].dtype.itemsize == 1)


def _pairs(reference: Sequence[_Member], group: Sequence[_Member]) -> tuple[Array, Array]:
    """The values of both, at the same or neighbouring pixels."""
    found = [
        other.placed.pairs_with(member.placed, member.measured)
        for member in group[:_NEIGHBOURS_READ]
        for other in sorted(reference, key=lambda each: each.placed.distance_to(member.placed))[
            :_NEIGHBOURS_READ
        ]
    ]
    return np.concatenate([ours for ours, _ in found]), np.concatenate([theirs for _, theirs in found])
