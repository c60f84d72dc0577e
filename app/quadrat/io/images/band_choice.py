"""Which bands are features, which are masks, and why the rest are left out."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from quadrat.io.images.band_metadata import FileBand
from quadrat.io.images.covers import Cover, is_zero
from quadrat.io.images.image import Band, ImageSpec
from quadrat.io.images.layer import Layer
from quadrat.io.images.masks import marks
from quadrat.io.images.nodata import Fill
from quadrat.io.images.sensors import is_ancillary, quality_rule
from quadrat.io.images.stack import Stack
from quadrat.io.images.survey import Survey
from quadrat.messages import Message, QuadratError


@dataclass
class BandChoice:
    bands: tuple[Band, ...] = ()
    costly: tuple[tuple[int, float], ...] = ()
    fill: Fill | None = None
    gaps: list[Cover] = field(default_factory=list)
    """Bands that say where there is no data."""
    masks: list[Cover] = field(default_factory=list)
    notes: list[Message] = field(default_factory=list)


def choose_bands(
    spec: ImageSpec,
    layers: Sequence[Layer],
    stack: Stack,
    described: Sequence[FileBand],
    nodata: Sequence[float | None],
    used_bands: Sequence[int] | None,
) -> BandChoice:
    """`used_bands`, if given, are the features whatever they hold."""
    path, everything = layers[0].path, range(len(described))
    for band in (*spec.left_out_bands, *spec.mask_bands, *(used_bands or ())):
        if band not in everything:
            raise QuadratError(
                "{path} has {count} bands, so there is no band {number}. Choose among those that it has.",
                path=path,
                count=len(described),
                number=band + 1,
            )
    survey, choice = Survey(stack, nodata), BandChoice()
    reasons: dict[int, Message] = {}
    for band, (number, position) in enumerate(stack.origins):
        name = described[band].name
        if len(described) > 1 and (rule := quality_rule(name)):
            reasons[band] = Message("Quality band")
            choice.gaps.append(Cover(stack, band, rule.is_fill))
            if spec.use_quality_band or band in spec.mask_bands:
                choice.masks.append(Cover(stack, band, rule.is_cloud))
                choice.notes.append(Message("Clouds and their shadows are masked by {name}.", name=name))
        elif band in spec.mask_bands:
            reasons[band] = Message("Used as a mask")
            choice.masks.append(Cover(stack, band, partial(marks, nodata=nodata[band])))
        elif position == layers[number].alpha and survey.is_transparency(band):
            reasons[band] = Message("Transparency")
            choice.gaps.append(Cover(stack, band, is_zero))
        elif described[band].bad:
            reasons[band] = Message("Marked as bad in the file")
        elif len(layers) == 1 < len(described) and is_ancillary(name) and not described[band].wavelength:
            reasons[band] = Message("Not a spectral band")

    unmarked = [band for band in everything if band not in reasons]
    wanted = (
        [band for band in unmarked if band not in spec.left_out_bands]
        if used_bands is None
        else list(used_bands)
    )
    # One band alone cannot show what is fill.
    choice.fill = survey.find_fill(wanted if len(wanted) > 1 else unmarked)
    if used_bands is None:
        reasons |= survey.blank_bands(wanted, choice.fill)
        reasons = dict.fromkeys(spec.left_out_bands, Message("Left out by you")) | reasons
    else:
        unused = Message("Not used by the model")
        reasons = {band: reasons.get(band, unused) for band in everything if band not in used_bands}
    used = [band for band in everything if band not in reasons]
    if not used:
        raise QuadratError(
            "{path} has no valid pixels to work with: every band is empty, marked as bad or left out. "
            "Check the file, or leave out fewer bands.",
            path=path,
        )
    choice.bands = tuple(
        Band(band.name, band.wavelength, reasons.get(index)) for index, band in enumerate(described)
    )
    choice.costly = survey.costly_bands(used)
    if choice.fill:
        choice.notes.append(
            Message("Pixels that hold {value:g} in every band are taken for fill.", value=choice.fill.value)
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
