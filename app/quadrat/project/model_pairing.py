"""Which dates, bands and extra layers of an image are those that a model was trained on."""

import datetime
import math
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from quadrat.arrays import Array
from quadrat.messages import Message, QuadratError
from quadrat.scene.comparison import Channel, are_at_odds, pair_bands
from quadrat.scene.scene import Band, BandRole, Scene
from quadrat.tiles import Window

if TYPE_CHECKING:
    from quadrat.project.model_bands import ModelBand, ModelBands

# Sister sensors place a band up to 0.8% apart, and a nominal centre lies 1.1% from the measured one.
_WAVELENGTH_SHARE = 0.02
_ROUNDING_NANOMETRES = 0.51
_SAME_SEASON_DAYS = 45


def paired_dates(model: "ModelBands", scene: Scene) -> dict[datetime.date | None, datetime.date | None]:
    """From each of the model's dates to the image's; empty unless they are series."""
    every = sorted({band.date for band in scene.bands if band.date})
    # An empty date counts too, if that makes as many as the model has.
    found = every if len(every) == len(model.dates) else scene.dates
    if max(len(found), len(model.dates)) < 2:
        return {}
    if len(found) != len(model.dates):
        raise QuadratError(
            "The number of dates of {path} is {found}, but the model was trained on {expected}: {dates}. "
            "Give as many, or train a model on these.",
            path=scene.name,
            found=len(found) or 1,
            expected=len(model.dates) or 1,
            dates=", ".join(map(str, model.dates)) or Message("undated"),
        )
    for day, own in zip(found, model.dates, strict=True):
        if abs(math.remainder((day - own).days, 365.25)) > _SAME_SEASON_DAYS:
            raise QuadratError(
                "{path} has the date {found} where the model was trained on {expected}, another time of "
                "year. Give dates within {days} days of its season, or train a model on these.",
                path=scene.name,
                found=day,
                expected=own,
                days=_SAME_SEASON_DAYS,
            )
    return dict(zip(model.dates, found, strict=True))


def imagery_positions(
    model: "ModelBands", scene: Scene, days: dict[datetime.date | None, datetime.date | None]
) -> list[int]:
    """In the order of the training image if nothing speaks against it, else by names and wavelengths."""
    own, measured = model.with_role(BandRole.IMAGERY), positions_of(scene, BandRole.IMAGERY)
    in_use = [at for at in scene.used_bands if at in measured]
    candidates = []
    if len(measured) == len(model.measured):
        # Even names that only count the bands, such as “a: 1”, tell when the same files are swapped.
        by_name = {scene.bands[at].name: at for at in measured}
        if len(by_name) == len(measured) and all(band.name in by_name for band in own):
            candidates.append([by_name[band.name] for band in own])
        places = dict(zip(model.measured, measured, strict=True))
        candidates.append([places.get(band.position, band.position) for band in own])
    elif (
        len(scene.bands) - len(positions_of(scene, BandRole.EXTRA))
        == model.total_without_indices - model.extra_bands
    ):
        candidates.append([band.position for band in own])
    # That some bands happen to be empty does not show that the others are the right ones.
    is_chosen = scene.spec.left_out_bands or scene.spec.mask_bands
    candidates = candidates or [
        each for each in (measured, in_use if is_chosen else []) if len(each) == len(own)
    ]
    paired = []
    for day, found in (days or {None: None}).items():
        theirs = [at for at in measured if not days or scene.bands[at].date == found]
        ours = [channel_of(band) for band in own if not days or band.date == day]
        pairs = pair_bands(ours, [channel_of(scene.bands[at]) for at in theirs], _WAVELENGTH_SHARE)
        paired += [theirs[at] for at in pairs if at is not None]
    candidates += [paired] * (len(paired) == len(own))
    refusals = [_refusal(model, scene, positions) for positions in candidates]
    if None in refusals:
        return candidates[refusals.index(None)]
    raise next(filter(None, refusals), None) or QuadratError(
        "{path} has {found} bands, but the model was trained on an image of {total} bands and uses "
        "{used} of them. Give an image with the same bands, or train a model on this one.",
        path=scene.name,
        found=len(scene.bands),
        total=model.total,
        used=len(model.used),
    )


def _refusal(model: "ModelBands", scene: Scene, positions: Sequence[int]) -> QuadratError | None:
    path, found, used = scene.name, [scene.bands[at] for at in positions], model.with_role(BandRole.IMAGERY)
    odd = are_at_odds(list(map(channel_of, used)), list(map(channel_of, found)))
    for column, (at, band, own, tolerance) in enumerate(
        zip(positions, found, used, _tolerances(used, found), strict=True)
    ):
        # An empty date of a series is filled from the others.
        is_filled = len(model.dates) > 1 and scene.spec.fill_gaps and at not in scene.spec.left_out_bands
        if band.left_out and (band.is_mask or not (is_filled or _is_steady(scene, at))):
            return QuadratError(
                "The model needs band {number} ({name}), which is left out of {path} ({reason}). "
                "Give an image that has it, or train a model without that band.",
                number=at + 1,
                name=band.name,
                path=path,
                reason=band.left_out,
            )
        if band.quantity and own.quantity and band.quantity != own.quantity and not scene.spec.units:
            return QuadratError(
                "{path} holds {found}, but the model was trained on {expected}. "
                "Give a product of the same level, or train a model on this one.",
                path=path,
                found=band.quantity.description,
                expected=own.quantity.description,
            )
        if band.wavelength and own.wavelength and abs(band.wavelength - own.wavelength) > tolerance:
            return QuadratError(
                "Band {number} of {path} is at {found:.1f} nm, where the model expects {expected:.1f} "
                "nm. Give the same bands in the same order, or train a model on this image.",
                number=at + 1,
                path=path,
                found=band.wavelength,
                expected=own.wavelength,
            )
        if column == odd and not (band.wavelength and own.wavelength):
            return QuadratError(
                "Band {number} of {path} is “{found}”, where the model expects “{expected}”. "
                "Give the same bands in the same order, or train a model on this image.",
                number=at + 1,
                path=path,
                found=band.name,
                expected=own.name,
            )
    return None


def paired_layers(model: "ModelBands", scene: Scene, spectra: Array) -> list[int]:
    """For each of the model's extra bands, which of the scene's it is: by name, then by values."""
    own, found = (
        model.with_role(BandRole.EXTRA),
        [scene.bands[at] for at in positions_of(scene, BandRole.EXTRA)],
    )
    if not (own or found):
        return []
    from scipy.optimize import linear_sum_assignment

    middles, costs = (
        np.median(spectra[:, spectra.shape[1] - len(found) :], axis=0),
        np.zeros((len(own), len(found))),
    )
    for ours, theirs in np.ndindex(*costs.shape):
        band, other = own[ours], found[theirs]
        words = [set(re.findall(r"[^\W\d_]+", each.name.casefold())) for each in (band, other)]
        distance = abs(middles[theirs] - band.levels[1]) / (band.levels[2] - band.levels[0] or 1)
        costs[ours, theirs] = (
            math.log1p(distance)
            - 10 * len(words[0] & words[1]) / (len(words[0] | words[1]) or 1)
            + 0.25 * (ours != theirs)
            # A slope must stand where a slope stood.
            + 1e6 * (band.channel != other.channel)
        )
    rows, columns = linear_sum_assignment(costs)
    if len(found) not in (len(own), model.extra_bands) or (costs[rows, columns] > 1e5).any():
        raise QuadratError(
            "The model was trained with these extra layers: {expected}. {path} has these: {found}. "
            "Add the same kinds (--add, --add-dem).",
            expected=", ".join(band.name for band in own) or Message("none"),
            path=scene.name,
            found=", ".join(band.name for band in found) or Message("none"),
        )
    return list(columns.tolist())


def channel_of(band: "Band | ModelBand") -> Channel:
    return Channel(band.channel or band.name, band.wavelength)


def positions_of(scene: Scene, role: BandRole) -> list[int]:
    """The positions of the bands that have it, without masks."""
    return [at for at, band in enumerate(scene.bands) if band.role is role and not band.is_mask]


def _tolerances(bands: Sequence["ModelBand"], found: Sequence[Band]) -> list[float]:
    """In nanometres, and never so wide that a band could pass for its neighbour."""
    wavelengths = np.array([band.wavelength or 0 for band in bands], float)
    # Dates repeat their wavelengths, and may each come from another sister sensor.
    distinct = np.unique(wavelengths[[band.date == bands[0].date for band in bands]])
    gaps = np.diff(distinct, prepend=-np.inf, append=np.inf)
    nearest = np.minimum(gaps[:-1], gaps[1:])[abs(wavelengths[:, None] - distinct).argmin(axis=1)]
    leeways = [max(channel_of(band).leeway for band in pair) for pair in zip(bands, found, strict=True)]
    return list(np.minimum(_WAVELENGTH_SHARE * wavelengths * leeways, nearest / 2).clip(_ROUNDING_NANOMETRES))


def _is_steady(scene: Scene, position: int) -> bool:
    """Whether a band was left out only for holding one real value, as may happen in a small scene."""
    if position in (*scene.spec.left_out_bands, *scene.spec.mask_bands):
        return False
    places = (divmod(pixel, scene.grid.width) for pixel in scene.sample(8).pixels.tolist())
    blocks = [scene.read(Window(row, column, 1, 1), bands=[position]) for row, column in places]
    values = {block.values.item() if block.valid.all() else 0 for block in blocks}
    return len(values) == 1 and values.pop() > 0
