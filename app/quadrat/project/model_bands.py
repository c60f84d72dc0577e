"""The bands that a model was trained on, and how to read another image so that it has the same."""

import datetime
import math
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
from quadrat.project.model_pairing import (
    channel_of,
    imagery_positions,
    paired_dates,
    paired_layers,
    positions_of,
)
from quadrat.scene.comparison import (
    COUNTS_SCALE,
    Certainty,
    Part,
    brightness,
    compare_units,
    described,
    have_same_names,
    levels_of,
    other_order,
)
from quadrat.scene.indices import reflectance_units
from quadrat.scene.opening import open_scene
from quadrat.scene.recipe import UNCHANGED, SceneRecipe
from quadrat.scene.resampling import nominal_pixel_size
from quadrat.scene.resolving.resolve import SeveralPhotographs
from quadrat.scene.scene import BandRole, Scene
from quadrat.scene.spec import Combine, Correction, Doubt, SceneSpec

_SAMPLED_PIXELS = 1000
# A model keeps a sample of about this many values, but of no fewer pixels than this.
_KEPT_VALUES, _FEWEST_KEPT = 20_000, 50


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
        kept, levels = spectra[: max(_KEPT_VALUES // spectra.shape[1], _FEWEST_KEPT)], levels_of(spectra)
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
            len(positions_of(scene, BandRole.EXTRA)),
            tuple(positions_of(scene, BandRole.IMAGERY)),
            scene.recipe,
            tuple(
                replace(each, must_match=False, date=None, units=None)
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

    def open_scene(self, spec: SceneSpec) -> Scene:
        """Opened as the training image was, but not yet matched to it."""
        try:
            return open_scene(self.inherited(spec))
        except SeveralPhotographs:
            # The model's bands settle whether they make one image.
            return open_scene(replace(self.inherited(spec), combine=Combine.BANDS))

    def open_matching(self, spec: SceneSpec, check_values: bool = True) -> Scene:
        with ExitStack() as on_failure:
            scene = on_failure.enter_context(closing(self.open_scene(spec)))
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

    def with_role(self, role: BandRole) -> list[ModelBand]:
        return [band for band in self.used if band.role is role]

    def _matching(self, scene: Scene, check_values: bool) -> Scene:
        days = paired_dates(self, scene)
        spec, extras = scene.spec, positions_of(scene, BandRole.EXTRA)
        if self.mask_bands and not spec.mask_bands and len(scene.bands) == self.total_without_indices:
            spec = replace(spec, mask_bands=self.mask_bands)
        imagery = imagery_positions(self, scene, days)
        spec = replace(spec, used_bands=(*imagery, *extras))
        if list(spec.used_bands or ()) != scene.used_bands or spec.mask_bands != scene.spec.mask_bands:
            scene = scene.with_spec(spec)
        spectra = _sample(scene)
        columns = [*range(len(imagery)), *(len(imagery) + at for at in paired_layers(self, scene, spectra))]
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
                (scene.bands[at].date, scene.bands[at].channel): at
                for at in positions_of(scene, BandRole.INDEX)
            }
            positions += [
                places[days.get(band.date, scene.bands[imagery[0]].date), band.channel]
                for band in self.with_role(BandRole.INDEX)
            ]
        spec = replace(spec, used_bands=tuple(positions))
        is_same = positions == scene.used_bands and spec.conversions == scene.spec.conversions
        return scene if is_same else scene.with_spec(spec)

    @property
    def total_without_indices(self) -> int:
        return self.total - len(self.with_role(BandRole.INDEX))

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
        brightest = max(each.levels[-1] for each in self.with_role(BandRole.IMAGERY)) * units.scale
        return band.reflectance or units.then(Units(format_2_scale(brightest) if is_counts else 1))

    def _conversions(
        self, scene: Scene, positions: Sequence[int], spectra: Array, check: bool
    ) -> list[Units]:
        """For each band but the indices, from the image's values to the model's."""
        own, units = self.with_role(BandRole.IMAGERY), [scene.bands[at].units for at in positions]
        certainty = Certainty.STATED if scene.spec.units else _certainty(units[: len(own)], scene.recipe)
        part = Part.of(spectra[:, : len(own)], units[: len(own)], certainty, scene.stored_type.itemsize == 1)
        trained = self._part(own, (self.darkest, self.brightest))
        conversions, slip = compare_units(trained, part)
        channels = [channel_of(scene.bands[at]) for at in positions[: len(own)]]
        is_settled = not check or scene.spec.units or have_same_names(list(map(channel_of, own)), channels)
        is_as_stored = not slip and all(each.is_identity for each in conversions)
        if not is_settled and is_as_stored and (order := other_order(trained, part)):
            raise Doubt(
                "The bands of {path} have no names that match the model's, and would fit it far better in "
                "the order {order}. Save them in that order, or map it as it is (--anyway).",
                path=scene.name,
                order=order,
            ).offer(Message("The ground really differs"), units=units[0] or UNCHANGED)
        if slip and check:
            raise UnitsDiffer(
                "The values in {path} are not in the same units as those that the model was trained on: they "
                "are {difference}. State the scale and offset that undo this (--scale, --offset), or a scale "
                "of 1 if the ground really differs so much. --anyway maps it as it is.",
                path=scene.name,
                difference=described(slip),
            )
        for column, band in enumerate(self.with_role(BandRole.EXTRA), len(own)):
            reference = self._part([band], (min(map(abs, band.levels)), max(map(abs, band.levels))))
            slip = compare_units(reference, Part.of(spectra[:, [column]], [None], Certainty.UNKNOWN)).slip
            # Ground may lie at any height, and a slope follows from its elevation.
            if check and slip and slip.scale != 1 and not (units[column] or band.channel):
                raise Doubt(
                    "The extra layer {name} is {difference} as the one that the model was trained with. "
                    "If its units differ, state them (--units FILE={scale:.3g}). Otherwise give it a scale "
                    "of 1.",
                    name=scene.bands[positions[column]].name,
                    difference=described(slip),
                    scale=1 / slip.scale,
                ).offer(Message("The ground really differs"), *_layers_as_stored(scene))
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


def _layers_as_stored(scene: Scene) -> list[Correction]:
    """A scale of 1 for each added layer that declares no units."""
    recipe, spec = scene.recipe, scene.spec
    bands = (band for layer in recipe.layers for granule in layer.granules for band in granule.bands)
    origins = sorted({recipe.files[band.file].origin for band in bands if not band.units})
    added = (spec.inputs[origin] for origin in origins if origin >= len(spec.paths))
    return [Correction(str(path.resolve()), units=UNCHANGED) for path in added]


def _sample(scene: Scene) -> Array:
    values = scene.sample(_SAMPLED_PIXELS).values
    if not len(values):
        raise QuadratError(
            "{path} has no valid pixels. Check its masks and its area of interest.", path=scene.name
        )
    return values
