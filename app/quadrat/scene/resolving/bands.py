"""Giving every tile and every date the same bands, in the same order and under the same names."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from quadrat.io.rasters.mask_codes import MaskCodes
from quadrat.io.sensors.band_names import band_kind, wavelengths_by_name
from quadrat.io.sensors.dates import without_date
from quadrat.messages import Message
from quadrat.scene.comparison import Channel, band_key, pair_bands
from quadrat.scene.recipe import FileRole, Granule, RecipeBand
from quadrat.scene.resolving.layout import Layout
from quadrat.scene.resolving.pieces import Piece
from quadrat.scene.spec import Combine, Correction, Doubt

# Sister sensors place a band up to 2% apart, and the near infrared of Landsat 5 and of Landsat 8 4.2%.
_SAME_SENSOR, _SAME_BAND = 0.02, 0.045
_FEWEST_SHARED = 3
_TRANSPARENT = MaskCodes(fill_values=(0,))


def stack_of(pieces: Sequence[Piece]) -> Granule:
    """All the bands as they come. Among several files, each is named after its file."""
    stems = [piece.entry.path.stem for piece in pieces]
    bands = []
    for piece, stem in zip(pieces, stems, strict=True):
        if len(piece.bands) == 1 and (len(pieces) > 1 or not piece.bands[0].name):
            [implied] = wavelengths_by_name([stem], piece.entry.path, stems)
            name = stem if len(pieces) > 1 and not piece.entry.stated.band_names else piece.bands[0].name
            bands.append(replace(piece.bands[0], name=name, wavelength=piece.bands[0].wavelength or implied))
        elif len(pieces) > 1:
            bands += [replace(band, name=f"{stem}: {band.name or band.position + 1}") for band in piece.bands]
        else:
            bands += piece.bands
    return Granule(tuple(bands))


def matched_granules(layout: Layout) -> tuple[list[Granule], list[str]] | None:
    """A granule for each footprint of each date, and the names of the bands that some date lacks.

    None if no two dates have the same bands, as with one radar image and one optical image.
    """
    parts = [pieces for granules in layout.images.values() for pieces in granules]
    is_series = len(layout.images) > 1
    if len(parts) == 1:
        return [stack_of(parts[0])], []
    bands = [_plainly_named([piece for piece in pieces if not piece.is_mask]) for pieces in parts]
    # The commonest set of bands is the reference, so that it is the odd file that gets named.
    sizes = Counter((len(own), own[0].quantity) for own in bands)
    first = max(range(len(parts)), key=lambda at: sizes[len(bands[at]), bands[at][0].quantity])
    found = [
        _pairs(bands[first], own, parts[first] + pieces, is_series)
        for own, pieces in zip(bands, parts, strict=True)
    ]
    if None in found:
        fitting = {pieces[0].date for pieces, own in zip(parts, found, strict=True) if own}
        if is_series and len(fitting) < 2:
            return None
        raise _other_bands(parts[found.index(None)], parts[first], is_series)
    pairs = list(filter(None, found))
    shared = [at for at in range(len(bands[first])) if all(own[at] is not None for own in pairs)]
    shared.sort(key=lambda at: pairs[0][at] or 0)
    named = bands[0] if is_series else stack_of([piece for piece in parts[0] if not piece.is_mask]).bands
    names = [named[pairs[0][at] or 0].name or f"B{(pairs[0][at] or 0) + 1}" * is_series for at in shared]
    if is_series and len(set(names)) < len(names):
        names = [f"{number} {name}" for number, name in enumerate(names, 1)]
    granules, unshared = [], dict[str, None]()
    for pieces, own, positions in zip(parts, bands, pairs, strict=True):
        kept = [positions[at] or 0 for at in shared]
        rest = [_as_mask(own[at], pieces) for at in sorted(set(range(len(own))).difference(kept))]
        unshared |= {band.name or f"B{band.position + 1}": None for band in rest if not band.codes}
        masks = [band for band in rest if band.codes] + [
            replace(piece.bands[0], name=piece.bands[0].name or piece.entry.path.stem)
            for piece in pieces
            if piece.is_mask
        ]
        chosen = (replace(own[at], name=name) for at, name in zip(kept, names, strict=True))
        granules.append(Granule(tuple(chosen), tuple(masks)))
    return granules, list(unshared)


def is_paired_by_order(parts: Sequence[Sequence[Piece]]) -> bool:
    """Whether two parts name all their bands, but none alike, and one of them gives no wavelengths."""
    bands = [own[0].bands for own in parts if len(own[0].bands) > 1]
    names = {
        frozenset(band_key(band.name) for band in own): all(band.wavelength for band in own) for own in bands
    }
    return any(
        "" not in one | other and not one & other and not (names[one] and names[other])
        for one, other in combinations(names, 2)
    )


def _plainly_named(pieces: Sequence[Piece]) -> list[RecipeBand]:
    """Without the date, the tile and the product, which every granule writes differently."""
    stems = [without_date(piece.entry.path.stem) for piece in pieces]
    words = [re.findall(r"[^\W_]+", stem) for stem in stems]
    common = set.intersection(*map(set, words))
    names = []
    for piece, own in zip(pieces, words, strict=True):
        telling = " ".join(word for word in own if word not in common)
        is_file_a_band = len(piece.file.bands) == 1 and not piece.entry.stated.band_names
        names += [
            str(piece.kind or band.name or telling) if is_file_a_band else band.name for band in piece.bands
        ]
    return [replace(band, name=name) for band, name in zip(stack_of(pieces).bands, names, strict=True)]


def _pairs(
    reference: list[RecipeBand], bands: list[RecipeBand], pieces: Sequence[Piece], is_series: bool
) -> list[int | None] | None:
    """For each band of the reference, its position among `bands`; None if the two do not go together."""
    pairs: list[int | None] = [None] * len(reference)
    for is_mask in (True, False):
        ours, theirs = (
            [at for at, band in enumerate(own) if bool(_as_mask(band, pieces).codes) == is_mask]
            for own in (reference, bands)
        )
        wanted, offered = (
            [Channel(own[at].name, own[at].wavelength) for at in chosen]
            for own, chosen in ((reference, ours), (bands, theirs))
        )
        found = (
            pair_bands(wanted, offered, _SAME_BAND if is_series else _SAME_SENSOR) if ours and theirs else []
        )
        for own, other in zip(ours, found, strict=False):
            pairs[own] = None if other is None else theirs[other]
    count, most = len(found) - found.count(None), max(len(ours), len(theirs))
    # One band a file, of another kind each day, is one image whose files were saved on several days.
    kinds = {band_kind(own[0].name) for own in (reference, bands)} - {None} if most == 1 else ()
    is_alike = len({reference[0].quantity, bands[0].quantity} - {None}) < 2 and len(kinds) < 2
    return pairs if is_alike and count >= (min(most, _FEWEST_SHARED) if is_series else most) else None


def _as_mask(band: RecipeBand, pieces: Sequence[Piece]) -> RecipeBand:
    """Transparency, which one tile may have and the next not, only says where there is no data."""
    is_alpha = any(piece.bands[0].file == band.file and piece.file.alpha == band.position for piece in pieces)
    return replace(band, codes=_TRANSPARENT) if is_alpha else band


def _other_bands(odd: Sequence[Piece], usual: Sequence[Piece], is_series: bool) -> Doubt:
    names = {"path": odd[0].entry.path, "other": usual[0].entry.path.name}
    if is_series:
        doubt = Doubt(
            "{path} has other bands or another processing level than {other} and the other dates. Make it an "
            "extra layer or leave it out (--role FILE=layer, --role FILE=unused), or stack all the files "
            "(--combine bands).",
            **names,
        )
    else:
        doubt = Doubt(
            "{path} lies beside {other}, but has other bands or another processing level, so they make "
            "no mosaic. Choose tiles of one product, each with all its band files, or leave it out "
            "(--role FILE=unused).",
            **names,
        )
    for role, title in (
        (FileRole.UNUSED, Message("Do not use it")),
        (FileRole.LAYER, Message("An extra layer")),
    ):
        own = [Correction(piece.entry.key, FileRole.UNUSED if piece.is_mask else role) for piece in odd]
        doubt.offer(title, *own)
    return doubt.offer(Message("Bands of one image"), combine=Combine.BANDS) if is_series else doubt
