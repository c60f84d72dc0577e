"""The bands that a model was trained on, and how to read another image so that it has the same."""

import datetime
import math
import re
from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, replace

import numpy as np

from quadrat.arrays import Array
from quadrat.io.rasters.mask_codes import MaskCodes
from quadrat.io.rasters.units import Quantity, Units
from quadrat.io.sensors.dates import DateOrder
from quadrat.messages import Message, QuadratError
from quadrat.project.migrate_scene import format_2_scale, format_2_scenes
from quadrat.scene.comparison import (
    COUNTS_SCALE,
    Certainty,
    Channel,
    Part,
    are_at_odds,
    brightness,
    compare_units,
    described,
    levels_of,
    pair_bands,
)
from quadrat.scene.indices import reflectance_units
from quadrat.scene.opening import open_scene
from quadrat.scene.recipe import UNCHANGED, SceneRecipe
from quadrat.scene.resampling import nominal_pixel_size
from quadrat.scene.scene import Band, BandRole, Combine, Correction, Scene, SceneSpec
from quadrat.tiles import Window

# Sister sensors place a band up to 0.8% apart, and a nominal centre lies 1.1% from the measured one.
_WAVELENGTH_SHARE = 0.02
_ROUNDING_NANOMETRES = 0.51
_SAMPLED_PIXELS, _KEPT_VALUES = 1000, 20_000
_SAME_SEASON_DAYS = 45


class UnitsDiffer(QuadratError):
    """Offer to state the image's units."""


@dataclass(frozen=True)
class ModelBand:
    position: int
    """Among all the bands of the training image, 0-based."""
    name: str
    wavelength: float | None
    levels: tuple[float, ...]
    """Its dark end, middle and bright end in the training image; or the middle alone."""
    units: Units | None = None
    quantity: Quantity | None = None
    role: BandRole = BandRole.IMAGERY
    date: datetime.date | None = None
    channel: str = ""
    reflectance: Units | None = None
    """From its values to what the model's indices took."""
    sample: tuple[float, ...] = ()
    """Its values at some pixels, which are the same for every band."""


@dataclass(frozen=True)
class ModelBands:
    used: tuple[ModelBand, ...]
    total: int
    """Bands in the training image, used or not."""
    mask_bands: tuple[int, ...]
    darkest: float
    brightest: float
    """Of a pixel's mean absolute value, leaving out the extremes."""
    indices: tuple[str, ...] = ()
    extra_bands: int = 0
    """How many of `total` were of extra layers."""
    measured: tuple[int, ...] = ()
    """Which of `total` were imagery, and no masks."""
    recipe: SceneRecipe | None = None
    """Of the training image. A model in format 1 or 2 has none."""
    corrections: tuple[Correction, ...] = ()
    mask_codes: MaskCodes | None = None
    date_order: DateOrder | None = None
    """These three are what the analyst said of the product, which holds for its other images too."""
    pixel_size: float | None = None
    """The size in metres that the analyst chose to work at. Finer images are mapped at it too."""

    @classmethod
    def of(cls, scene: Scene) -> "ModelBands":
        spec, spectra = scene.spec, _sample(scene)
        kept, levels = spectra[:: spectra.size // _KEPT_VALUES + 1], levels_of(spectra)
        reflectance = reflectance_units(scene, scene.recipe.reflectance_scale)
        used = (
            ModelBand(
                position,
                band.name,
                band.wavelength,
                tuple(levels[:, column].tolist()),
                band.units,
                band.quantity,
                band.role,
                band.date,
                band.channel,
                reflectance[at] if spec.indices else None,
                tuple(float(f"{value:.4g}") for value in kept[:, column].tolist()),
            )
            for column, (position, at) in enumerate(
                zip(sorted(scene.used_bands), scene.used_bands, strict=True)
            )
            for band in [scene.bands[at]]
        )
        count = sum(scene.bands[at].role is BandRole.IMAGERY for at in scene.used_bands)
        darkest, brightest = brightness(spectra[:, :count])
        names = {band.channel or band.name for band in scene.bands}
        return cls(
            tuple(used),
            len(scene.bands),
            spec.mask_bands,
            darkest,
            brightest,
            spec.indices,
            len(_of_role(scene, BandRole.EXTRA)),
            tuple(_of_role(scene, BandRole.IMAGERY)),
            scene.recipe,
            tuple(
                replace(each, must_match=False)
                for each in spec.corrections
                if each.is_pattern or (each.codes and each.file in names)
            ),
            spec.mask_codes,
            spec.date_order,
            spec.pixel_size,
        )

    @property
    def dates(self) -> list[datetime.date]:
        return sorted({band.date for band in self.used if band.date})

    def inherited(self, spec: SceneSpec) -> SceneSpec:
        """With what the analyst said about the training image's product, unless `spec` says otherwise."""
        return replace(
            spec,
            corrections=(
                *(each for each in self.corrections if each not in spec.corrections),
                *spec.corrections,
            ),
            mask_codes=spec.mask_codes or self.mask_codes,
            date_order=spec.date_order or self.date_order,
            indices=(),
            fills_from_one_date=self.recipe is None,
        )

    def open_matching(self, spec: SceneSpec, check_values: bool = True) -> Scene:
        with ExitStack() as on_failure:
            scene = on_failure.enter_context(closing(open_scene(self.inherited(spec))))
            scene = self.matching(scene, check_values)
            on_failure.pop_all()
        return scene

    def matching(self, scene: Scene, check_values: bool = True) -> Scene:
        """The scene with just these bands in use, in this order and these units; or a refusal.

        Without `check_values`, declared units are converted, but no values are refused for their level.
        """
        spec = replace(self.inherited(scene.spec), used_bands=None)
        if (
            self.pixel_size
            and not spec.pixel_size
            and min(nominal_pixel_size(scene.grid) or [math.inf]) < self.pixel_size
        ):
            spec = replace(spec, pixel_size=self.pixel_size)
        scene = scene if spec == scene.spec else scene.with_spec(spec)
        try:
            return self._matching(scene, check_values)
        except QuadratError as refusal:
            if isinstance(refusal, UnitsDiffer):
                raise
            # Its files may have been stacked as bands whatever their dates, or read as format 2 read them.
            if len(self.dates) < 2 and spec.combine is Combine.AUTO:
                with suppress(QuadratError):
                    return self._matching(scene.with_spec(replace(spec, combine=Combine.BANDS)), check_values)
            with suppress(QuadratError):
                for other in format_2_scenes(spec) if self.recipe is None and spec.paths else ():
                    with suppress(QuadratError):
                        return self._matching(other, check_values)
            raise

    def _own(self, role: BandRole) -> list[ModelBand]:
        return [band for band in self.used if band.role is role]

    def _matching(self, scene: Scene, check_values: bool) -> Scene:
        days = self._paired_dates(scene)
        spec, extras = scene.spec, _of_role(scene, BandRole.EXTRA)
        if self.mask_bands and not spec.mask_bands and len(scene.bands) == self._total_without_indices:
            spec = replace(spec, mask_bands=self.mask_bands)
        imagery = self._imagery_positions(scene, days)
        spec = replace(spec, used_bands=(*imagery, *extras))
        if list(spec.used_bands or ()) != scene.used_bands or spec.mask_bands != scene.spec.mask_bands:
            scene = scene.with_spec(spec)
        spectra = _sample(scene)
        columns = [*range(len(imagery)), *(len(imagery) + at for at in self._paired_layers(scene, spectra))]
        positions = [scene.used_bands[column] for column in columns]
        found = self._conversions(scene, positions, spectra[:, columns], check_values)
        conversions = list(spec.conversions or [UNCHANGED] * len(scene.bands))[: len(scene.bands)]
        for at, conversion in zip(positions, found, strict=True):
            conversions[at] = conversions[at].then(conversion)
        if not all(conversion.is_identity for conversion in found):
            spec = replace(spec, conversions=tuple(conversions))
        if self.indices:
            reflectance = dict(zip(imagery, map(self._reflectance, self.used), strict=False))
            every = tuple(reflectance.get(at, UNCHANGED) for at in range(len(scene.bands)))
            spec = replace(spec, indices=self.indices, reflectance=every, used_bands=tuple(positions))
            spec = self._with_wavelengths(scene, spec, imagery)
            scene = scene.with_spec(spec)
            places = {
                (scene.bands[at].date, scene.bands[at].channel): at for at in _of_role(scene, BandRole.INDEX)
            }
            positions += [
                places[days.get(band.date, scene.bands[imagery[0]].date), band.channel]
                for band in self._own(BandRole.INDEX)
            ]
        spec = replace(spec, used_bands=tuple(positions))
        is_same = positions == scene.used_bands and spec.conversions == scene.spec.conversions
        return scene if is_same else scene.with_spec(spec)

    @property
    def _total_without_indices(self) -> int:
        return self.total - len(self._own(BandRole.INDEX))

    def _with_wavelengths(self, scene: Scene, spec: SceneSpec, imagery: Sequence[int]) -> SceneSpec:
        """An index finds its bands by wavelength, so an image that gives none takes the model's."""
        if all(
            scene.bands[at].wavelength or not own.wavelength
            for at, own in zip(imagery, self.used, strict=False)
        ):
            return spec
        known = {
            scene.bands[at].channel or at: own.wavelength for at, own in zip(imagery, self.used, strict=False)
        }
        first = [at for at in scene.images[0].bands if not scene.recipe.images[0].granules[0].is_mask(at)]
        return replace(spec, wavelengths=tuple(known.get(scene.bands[at].channel or at) for at in first))

    def _reflectance(self, band: ModelBand) -> Units:
        """Format 2 did not record it, but told it from the training image's brightest values."""
        units = band.units or UNCHANGED
        is_counts = units.scale >= COUNTS_SCALE and 0 < (band.wavelength or 0) < 3000
        brightest = max(each.levels[-1] for each in self._own(BandRole.IMAGERY)) * units.scale
        return band.reflectance or units.then(Units(format_2_scale(brightest) if is_counts else 1))

    def _paired_dates(self, scene: Scene) -> dict[datetime.date | None, datetime.date | None]:
        """From each of the model's dates to the image's; empty unless they are series."""
        every = sorted({band.date for band in scene.bands if band.date})
        # An empty date counts too, if that makes as many as the model has.
        found = every if len(every) == len(self.dates) else scene.dates
        if max(len(found), len(self.dates)) < 2:
            return {}
        if len(found) != len(self.dates):
            raise QuadratError(
                "The number of dates of {path} is {found}, but the model was trained on {expected}: {dates}. "
                "Give as many, or train a model on these.",
                path=scene.name,
                found=len(found) or 1,
                expected=len(self.dates) or 1,
                dates=", ".join(map(str, self.dates)) or Message("undated"),
            )
        for day, own in zip(found, self.dates, strict=True):
            if abs(math.remainder((day - own).days, 365.25)) > _SAME_SEASON_DAYS:
                raise QuadratError(
                    "{path} has the date {found} where the model was trained on {expected}, another time of "
                    "year. Give dates within {days} days of its season, or train a model on these.",
                    path=scene.name,
                    found=day,
                    expected=own,
                    days=_SAME_SEASON_DAYS,
                )
        return dict(zip(self.dates, found, strict=True))

    def _imagery_positions(
        self, scene: Scene, days: dict[datetime.date | None, datetime.date | None]
    ) -> list[int]:
        """In the order of the training image if nothing speaks against it, else by names and wavelengths."""
        own, measured = self._own(BandRole.IMAGERY), _of_role(scene, BandRole.IMAGERY)
        in_use = [at for at in scene.used_bands if at in measured]
        candidates = []
        if len(measured) == len(self.measured):
            places = dict(zip(self.measured, measured, strict=True))
            candidates.append([places.get(band.position, band.position) for band in own])
        elif (
            len(scene.bands) - len(_of_role(scene, BandRole.EXTRA))
            == self._total_without_indices - self.extra_bands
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
            ours = [_channel(band) for band in own if not days or band.date == day]
            pairs = pair_bands(ours, [_channel(scene.bands[at]) for at in theirs], _WAVELENGTH_SHARE)
            paired += [theirs[at] for at in pairs if at is not None]
        candidates += [paired] * (len(paired) == len(own))
        refusals = [self._refusal(scene, positions) for positions in candidates]
        if None in refusals:
            return candidates[refusals.index(None)]
        raise next(filter(None, refusals), None) or QuadratError(
            "{path} has {found} bands, but the model was trained on an image of {total} bands and uses "
            "{used} of them. Give an image with the same bands, or train a model on this one.",
            path=scene.name,
            found=len(scene.bands),
            total=self.total,
            used=len(self.used),
        )

    def _refusal(self, scene: Scene, positions: Sequence[int]) -> QuadratError | None:
        path, found, used = scene.name, [scene.bands[at] for at in positions], self._own(BandRole.IMAGERY)
        odd = are_at_odds(list(map(_channel, used)), list(map(_channel, found)))
        for column, (at, band, own, tolerance) in enumerate(
            zip(positions, found, used, _tolerances(used), strict=True)
        ):
            # An empty date of a series is filled from the others.
            is_filled = len(self.dates) > 1 and scene.spec.fill_gaps and at not in scene.spec.left_out_bands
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

    def _paired_layers(self, scene: Scene, spectra: Array) -> list[int]:
        """For each of the model's extra bands, which of the scene's it is: by name, then by values."""
        own, found = self._own(BandRole.EXTRA), [scene.bands[at] for at in _of_role(scene, BandRole.EXTRA)]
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
        if len(found) not in (len(own), self.extra_bands) or (costs[rows, columns] > 1e5).any():
            raise QuadratError(
                "The model was trained with these extra layers: {expected}. {path} has these: {found}. "
                "Add the same kinds (--add, --add-dem).",
                expected=", ".join(band.name for band in own) or Message("none"),
                path=scene.name,
                found=", ".join(band.name for band in found) or Message("none"),
            )
        return list(columns.tolist())

    def _conversions(
        self, scene: Scene, positions: Sequence[int], spectra: Array, check: bool
    ) -> list[Units]:
        """For each band but the indices, from the image's values to the model's."""
        own, units = self._own(BandRole.IMAGERY), [scene.bands[at].units for at in positions]
        certainty = Certainty.STATED if scene.spec.units else _certainty(units[: len(own)], scene.recipe)
        part = Part.of(spectra[:, : len(own)], units[: len(own)], certainty, scene.stored_type.itemsize == 1)
        conversions, slip = compare_units(self._part(own, (self.darkest, self.brightest)), part)
        if slip and check:
            raise UnitsDiffer(
                "The values in {path} are not in the same units as those that the model was trained on: they "
                "are {difference}. State the scale and offset that undo this (--scale, --offset), or a scale "
                "of 1 if the ground really differs so much.",
                path=scene.name,
                difference=described(slip),
            )
        for column, band in enumerate(self._own(BandRole.EXTRA), len(own)):
            reference = self._part([band], (min(map(abs, band.levels)), max(map(abs, band.levels))))
            slip = compare_units(reference, Part.of(spectra[:, [column]], [None], Certainty.UNKNOWN)).slip
            # Ground may lie at any height, and a slope follows from its elevation.
            if check and slip and slip.scale != 1 and not (units[column] or band.channel):
                raise QuadratError(
                    "The extra layer {name} is {difference} as the one that the model was trained with. "
                    "If its units differ, state them (--units FILE={scale:.3g}). Otherwise give it a scale "
                    "of 1.",
                    name=scene.bands[positions[column]].name,
                    difference=described(slip),
                    scale=1 / slip.scale,
                )
        return conversions + [UNCHANGED] * (len(positions) - len(own))

    def _part(self, bands: Sequence[ModelBand], extremes: tuple[float, float]) -> Part:
        units = [band.units if band.role is BandRole.IMAGERY else None for band in bands]
        levels, sample = (
            np.transpose([getattr(band, name) for band in bands]) for name in ("levels", "sample")
        )
        return Part(units, _certainty(units, self.recipe), levels, extremes, sample, 2 < extremes[1] <= 255)


def _certainty(units: Sequence[Units | None], recipe: SceneRecipe | None) -> Certainty:
    is_presumed = recipe is not None and recipe.has_presumed_units
    return Certainty.UNKNOWN if not any(units) else Certainty.PRESUMED if is_presumed else Certainty.DECLARED


def _channel(band: Band | ModelBand) -> Channel:
    return Channel(band.channel or band.name, band.wavelength)


def _of_role(scene: Scene, role: BandRole) -> list[int]:
    """The positions of the bands that have it, without masks."""
    return [at for at, band in enumerate(scene.bands) if band.role is role and not band.is_mask]


def _tolerances(bands: Sequence[ModelBand]) -> list[float]:
    """In nanometres, and never so wide that a band could pass for its neighbour."""
    wavelengths = np.array([band.wavelength or 0 for band in bands], float)
    # Dates repeat their wavelengths, and may each come from another sister sensor.
    distinct = np.unique(wavelengths[[band.date == bands[0].date for band in bands]])
    gaps = np.diff(distinct, prepend=-np.inf, append=np.inf)
    nearest = np.minimum(gaps[:-1], gaps[1:])[abs(wavelengths[:, None] - distinct).argmin(axis=1)]
    return list(np.minimum(_WAVELENGTH_SHARE * wavelengths, nearest / 2).clip(_ROUNDING_NANOMETRES))


def _is_steady(scene: Scene, position: int) -> bool:
    """Whether a band was left out only for holding one real value, as may happen in a small scene."""
    if position in (*scene.spec.left_out_bands, *scene.spec.mask_bands):
        return False
    places = (divmod(pixel, scene.grid.width) for pixel in scene.sample(8).pixels.tolist())
    blocks = [scene.read(Window(row, column, 1, 1), bands=[position]) for row, column in places]
    values = {block.values.item() if block.valid.all() else 0 for block in blocks}
    return len(values) == 1 and values.pop() > 0


def _sample(scene: Scene) -> Array:
    values = scene.sample(_SAMPLED_PIXELS).values
    if not len(values):
        raise QuadratError(
            "{path} has no valid pixels. Check its masks and its area of interest.", path=scene.name
        )
    return values
