"""The bands that a model was trained on, and whether another image has the same."""

import datetime
import math
from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, replace

import numpy as np

from quadrat.arrays import Array
from quadrat.io.rasters.units import Quantity, Units, converted
from quadrat.messages import Message, QuadratError
from quadrat.scene.matching_units import (
    brightness,
    levels_of,
    other_magnitude,
    plain_difference,
    readings,
)
from quadrat.scene.opening import open_scene
from quadrat.scene.scene import Band, BandRole, Combine, Scene, SceneSpec
from quadrat.tiles import Window

# Sister sensors place a band up to 0.8% apart, and a nominal centre lies 1.1% from the measured one.
_WAVELENGTH_SHARE = 0.02
_ROUNDING_NANOMETRES = 0.51
_SAMPLED_PIXELS = 1000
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

    @classmethod
    def of(cls, scene: Scene) -> "ModelBands":
        spectra = _sample(scene)
        used = (
            ModelBand(
                at,
                band.name,
                band.wavelength,
                tuple(levels),
                band.units,
                band.quantity,
                band.role,
                band.date,
                band.channel,
            )
            for at, levels in zip(scene.used_bands, levels_of(spectra).T.tolist(), strict=True)
            for band in [scene.bands[at]]
        )
        darkest, brightest = brightness(spectra[:, : _imagery_count(scene)])
        return cls(
            tuple(used),
            len(scene.bands),
            scene.spec.mask_bands,
            darkest,
            brightest,
            scene.spec.indices,
            len(_extra_bands(scene)),
        )

    @property
    def dates(self) -> list[datetime.date]:
        return sorted({band.date for band in self.used if band.date})

    def open_matching(self, spec: SceneSpec) -> Scene:
        with ExitStack() as on_failure:
            scene = self.matching(on_failure.enter_context(closing(open_scene(spec))))
            on_failure.pop_all()
        return scene

    def matching(self, scene: Scene) -> Scene:
        """The scene with just these bands in use, in these units; or a refusal that says how it differs."""
        if scene.spec.indices != self.indices:
            scene = scene.with_spec(replace(scene.spec, indices=self.indices))
        try:
            return self._matching(scene)
        except QuadratError as refusal:
            if (
                len(self.dates) > 1
                or scene.spec.combine is not Combine.AUTO
                or isinstance(refusal, UnitsDiffer)
            ):
                raise
            # It may have been trained on files that were stacked as bands, whatever their dates and places.
            with suppress(QuadratError):
                return self._matching(scene.with_spec(replace(scene.spec, combine=Combine.BANDS)))
            raise

    def _matching(self, scene: Scene) -> Scene:
        self._check_dates(scene)
        self._check_extras(scene)
        positions = self._positions(scene)
        self._check_bands(scene, positions)
        mask_bands = scene.spec.mask_bands or (self.mask_bands if len(scene.bands) == self.total else ())
        spec = replace(scene.spec, mask_bands=mask_bands, used_bands=tuple(positions))
        if positions != scene.used_bands or mask_bands != scene.spec.mask_bands:
            scene = scene.with_spec(spec)
        conversions = dict(zip(positions, self._conversions(scene), strict=False))
        if all(conversion.is_identity for conversion in conversions.values()):
            return scene
        earlier = spec.conversions or [Units()] * len(scene.bands)
        every = tuple(own.then(conversions.get(band, Units())) for band, own in enumerate(earlier))
        return scene.with_spec(replace(spec, conversions=every))

    def _dates_of(self, scene: Scene) -> list[datetime.date]:
        """Those in use; or, if that makes as many as the model has, the empty ones too."""
        every = sorted({band.date for band in scene.bands if band.date})
        return every if len(every) == len(self.dates) else scene.dates

    def _check_dates(self, scene: Scene) -> None:
        found = self._dates_of(scene)
        if max(len(found), len(self.dates)) < 2:
            return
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

    def _check_extras(self, scene: Scene) -> None:
        found = _extra_bands(scene)
        own = [band for band in self.used if band.role is BandRole.EXTRA]
        is_same = len(found) == len(own) or len(found) == self.extra_bands
        if len(found) == len(own):
            # Their files have other names in another place, but a slope must stand where a slope stood.
            is_same = [band.channel for band in found] == [band.channel for band in own]
        if not is_same:
            raise QuadratError(
                "The model was trained with these extra layers: {expected}. {path} has these: {found}. "
                "Add the same kinds in the same order (--add, --add-dem).",
                expected=", ".join(band.name for band in own) or Message("none"),
                path=scene.name,
                found=", ".join(band.name for band in found) or Message("none"),
            )

    def _positions(self, scene: Scene) -> list[int]:
        """Where the model's bands should be in the image."""
        if len(scene.bands) == self.total:
            return [band.position for band in self.used]
        if len(self.dates) > 1 and (by_channel := self._by_channel(scene)):
            return by_channel
        if len(scene.bands) == len(self.used):
            return list(range(len(self.used)))
        # That some bands happen to be empty does not show that the others are the right ones.
        is_chosen = scene.spec.left_out_bands or scene.spec.mask_bands
        is_checked = all(band.wavelength for band in self.used) and all(
            scene.bands[at].wavelength for at in scene.used_bands
        )
        if len(scene.used_bands) == len(self.used) and (is_chosen or is_checked):
            return scene.used_bands
        raise QuadratError(
            "{path} has {found} bands, but the model was trained on an image of {total} bands and uses "
            "{used} of them. Give an image with the same bands, or train a model on this one.",
            path=scene.name,
            found=len(scene.bands),
            total=self.total,
            used=len(self.used),
        )

    def _by_channel(self, scene: Scene) -> list[int] | None:
        """In a series, some dates may come with a quality file and some without."""
        days = dict(zip(self.dates, self._dates_of(scene), strict=True))
        places = {(band.date, band.channel): at for at, band in enumerate(scene.bands) if band.date}
        extras = iter(at for at, band in enumerate(scene.bands) if band.role is BandRole.EXTRA)
        found = [
            places.get((days[band.date], band.channel)) if band.date else next(extras) for band in self.used
        ]
        positions = [at for at in found if at is not None]
        return positions if len(positions) == len(found) and positions == sorted(positions) else None

    def _check_bands(self, scene: Scene, positions: Sequence[int]) -> None:
        path, found = scene.name, [scene.bands[at] for at in positions]
        # Names change from date to date and are often just numbers, so only the same ones reordered count.
        names = {band.name for band in (scene.bands if len(scene.bands) == self.total else found)}
        has_same_names = all(band.name in names for band in self.used)
        for at, band, own, tolerance in zip(positions, found, self.used, self._tolerances(), strict=True):
            # An empty date of a series is filled from the others.
            is_filled = len(self.dates) > 1 and scene.spec.fill_gaps and at not in scene.spec.left_out_bands
            if band.left_out and not is_filled and not _is_steady(scene, at):
                raise QuadratError(
                    "The model needs band {number} ({name}), which is left out of {path} ({reason}). "
                    "Give an image that has it, or train a model without that band.",
                    number=at + 1,
                    name=band.name,
                    path=path,
                    reason=band.left_out,
                )
            if band.quantity and own.quantity and band.quantity != own.quantity and not scene.spec.units:
                raise QuadratError(
                    "{path} holds {found}, but the model was trained on {expected}. "
                    "Give a product of the same level, or train a model on this one.",
                    path=path,
                    found=band.quantity.description,
                    expected=own.quantity.description,
                )
            if band.wavelength and own.wavelength and abs(band.wavelength - own.wavelength) > tolerance:
                raise QuadratError(
                    "Band {number} of {path} is at {found:.1f} nm, where the model expects {expected:.1f} "
                    "nm. Give the same bands in the same order, or train a model on this image.",
                    number=at + 1,
                    path=path,
                    found=band.wavelength,
                    expected=own.wavelength,
                )
            if has_same_names and band.name != own.name:
                raise QuadratError(
                    "Band {number} of {path} is “{found}”, where the model expects “{expected}”. "
                    "Give the same bands in the same order, or train a model on this image.",
                    number=at + 1,
                    path=path,
                    found=band.name,
                    expected=own.name,
                )

    def _tolerances(self) -> list[float]:
        """Never so wide that a band could pass for its neighbour."""
        wavelengths = np.array([band.wavelength or 0 for band in self.used], float)
        # Dates repeat their wavelengths, and may each come from another sister sensor.
        first = [not band.date or band.date == self.used[0].date for band in self.used]
        distinct = np.unique(wavelengths[first])
        gaps = np.diff(distinct, prepend=-np.inf, append=np.inf)
        nearest = np.minimum(gaps[:-1], gaps[1:])[abs(wavelengths[:, None] - distinct).argmin(axis=1)]
        return list(np.minimum(_WAVELENGTH_SHARE * wavelengths, nearest / 2).clip(_ROUNDING_NANOMETRES))

    def _conversions(self, scene: Scene) -> list[Units]:
        """For each used band of the imagery, from the image's values to the model's."""
        count = _imagery_count(scene)
        spectra, expected = (
            _sample(scene)[:, :count],
            np.transpose([band.levels for band in self.used[:count]]),
        )
        own = [scene.bands[at].units for at in scene.used_bands[:count]]
        trained = [band.units for band in self.used[:count]]
        found = levels_of(spectra)[[1] if len(expected) == 1 else slice(None)]
        options = readings(own, trained, found[len(found) // 2], expected[len(found) // 2])
        if not (any(own) or any(trained)):
            options = options[:1]
        elif scene.spec.units:
            options = options[-1:]
        best = min(options, key=lambda each: np.median(abs(converted(found, each, axis=1) - expected)[:2]))
        difference = other_magnitude(converted(spectra, best, axis=1), self.darkest, self.brightest)
        if len(expected) > 1 and not scene.spec.units and not (any(own) and any(trained)):
            difference = plain_difference(converted(found, best, axis=1), expected) or difference
        if difference:
            raise UnitsDiffer(
                "The values in {path} are not in the same units as those that the model was trained on: they "
                "are {difference}. State the scale and offset that undo this (--scale, --offset), or a scale "
                "of 1 if the ground really differs so much.",
                path=scene.name,
                difference=difference,
            )
        return best


def _imagery_count(scene: Scene) -> int:
    """They come first among the used bands."""
    return sum(scene.bands[at].role is BandRole.IMAGERY for at in scene.used_bands)


def _extra_bands(scene: Scene) -> list[Band]:
    return [band for band in scene.bands if band.role is BandRole.EXTRA]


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
