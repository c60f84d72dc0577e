"""Which bands are features, which are masks, and why the rest are left out."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from quadrat.arrays import Array, Mask
from quadrat.io.rasters.band_file import BandFile
from quadrat.io.rasters.band_metadata import FileBand
from quadrat.io.rasters.mask_codes import MaskCodes
from quadrat.io.rasters.nodata import Fill, Nodata
from quadrat.io.rasters.stacked_source import Stack
from quadrat.io.rasters.units import Units
from quadrat.io.sensors.band_names import is_ancillary
from quadrat.messages import Message, tr
from quadrat.scene.mask_layers import MaskLayer, is_zero
from quadrat.scene.scene import Band
from quadrat.scene.screening import BandScreening
from quadrat.scene.spec import SceneSpec
from quadrat.scene.stack import quality_layers


@dataclass
class BandChoice:
    bands: tuple[Band, ...] = ()
    costly: tuple[tuple[int, float], ...] = ()
    nodata: Sequence[Nodata] = ()
    fill: Fill | None = None
    gaps: list[MaskLayer] = field(default_factory=list)
    """Bands that say where there is no data."""
    masks: list[MaskLayer] = field(default_factory=list)
    notes: list[Message] = field(default_factory=list)


def choose_bands(
    spec: SceneSpec,
    layers: Sequence[BandFile],
    stack: Stack,
    mask_band_codes: MaskCodes | None,
    date_count: int = 1,
) -> BandChoice:
    described = [
        replace(band, name=band.name or tr("Band {number}", number=number))
        for file in layers
        for number, band in enumerate(file.bands, 1)
    ]
    everything, used_bands = range(len(described)), spec.used_bands
    choice = BandChoice()
    nodata = [
        Nodata.of(layers[number].source.dtype, band.nodata, spec.nodata)
        for band, (number, _) in zip(described, stack.origins, strict=True)
    ]
    for number, file in enumerate(layers):
        own = [band for band in everything if stack.origins[band][0] == number]
        if len(own) in (3, 4) and file.source.dtype.itemsize == 1 and nodata[own[0]].values:
            # Stretching a photograph takes dark water to 0 in one or two of its colours.
            choice.gaps.append(MaskLayer(stack, own[:3], partial(_all_missing, nodata[own[0]])))
            nodata[own[0] : own[-1] + 1] = [Nodata()] * len(own)
    quality = {
        band
        for band in everything
        if described[band].codes and band not in (*spec.kept_bands, *(used_bands or ()))
    }
    screening = BandScreening(stack, nodata, date_count, quality)
    choice.nodata = screening.with_floors() if spec.find_fill else nodata
    reasons: dict[int, Message] = {}
    masks = {*quality, *spec.mask_bands}
    for band, (number, position) in enumerate(stack.origins):
        name = described[band].name
        if band in quality:
            reasons[band] = Message("Quality band")
            fill, clouds = quality_layers(stack, band, described[band])
            choice.gaps.append(fill)
            if spec.use_quality_band or band in spec.mask_bands:
                choice.masks.append(clouds)
                if date_count == 1:
                    choice.notes.append(Message("Clouds and their shadows are masked by {name}.", name=name))
        elif band in spec.mask_bands:
            reasons[band] = Message("Used as a mask")
            choice.masks.append(
                quality_layers(stack, band, replace(described[band], codes=mask_band_codes))[1]
            )
        elif band in spec.kept_bands:
            continue
        elif position == layers[number].alpha and screening.is_transparency(band):
            reasons[band] = Message("Transparency")
            choice.gaps.append(MaskLayer(stack, band, is_zero))
            masks.add(band)
        elif described[band].bad:
            reasons[band] = Message("Marked as bad in the file")
        elif len(layers) == 1 < len(described) and is_ancillary(name) and not described[band].wavelength:
            reasons[band] = Message("Not a spectral band")

    unmarked = [band for band in everything if band not in reasons]
    wanted = (
        [band for band in unmarked if band not in spec.left_out_bands]
        if used_bands is None
        else sorted(used_bands)
    )
    if spec.find_fill and spec.nodata is None and unmarked:
        # Several bands show what is fill better than one.
        choice.fill = screening.find_fill(wanted if len(wanted) > 1 else unmarked, spec.as_stored)
    if used_bands is None:
        reasons |= screening.blank_bands(wanted, choice.fill)
        reasons = dict.fromkeys(spec.left_out_bands, Message("Left out by you")) | reasons
    else:
        unused = Message("Not used by the model")
        reasons = {band: reasons.get(band, unused) for band in everything if band not in used_bands}
    used = [band for band in everything if band not in reasons]
    choice.bands = tuple(
        Band(
            band.name,
            band.wavelength,
            reasons.get(index),
            _units(spec, band, index),
            band.quantity,
            is_mask=index in masks,
        )
        for index, band in enumerate(described)
    )
    choice.costly = screening.costly_bands(used) if used and date_count == 1 else ()
    if choice.fill:
        choice.notes.append(
            Message(
                "The value {value:g} is taken for fill. If it is real, set the fill to none (--nodata none).",
                value=choice.fill.value,
            )
        )
    choice.notes += [
        Message(
            "{name} has no data in {share:.0%} of the scene. Leave it out to map that part too.",
            name=described[band].name,
            share=share,
        )
        for band, share in choice.costly[:5]
    ]
    return choice


def _all_missing(nodata: Nodata, values: Array) -> Mask:
    return np.asarray(nodata.matches(values).all(axis=0))


def _units(spec: SceneSpec, band: FileBand, index: int) -> Units | None:
    units = spec.units or band.units
    return spec.conversions[index].inverse.then(units) if units and spec.conversions else units
