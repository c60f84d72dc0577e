"""The bands that a model was trained on, and whether another image has the same."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace

import numpy as np

from quadrat.arrays import Array
from quadrat.io.rasters.units import Quantity, Units, converted
from quadrat.messages import QuadratError
from quadrat.scene.matching_units import (
    brightness,
    levels_of,
    other_magnitude,
    plain_difference,
    readings,
)
from quadrat.scene.opening import open_scene
from quadrat.scene.scene import Scene, SceneSpec
from quadrat.tiles import Window

# Sister sensors place a band up to 0.8% apart, and a nominal centre lies 1.1% from the measured one.
_WAVELENGTH_SHARE = 0.02
_ROUNDING_NANOMETRES = 0.51
_SAMPLED_PIXELS = 1000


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


@dataclass(frozen=True)
class ModelBands:
    used: tuple[ModelBand, ...]
    total: int
    """Bands in the training image, used or not."""
    mask_bands: tuple[int, ...]
    darkest: float
    brightest: float
    """Of a pixel's mean absolute value, leaving out the extremes."""

    @classmethod
    def of(cls, scene: Scene) -> "ModelBands":
        spectra = _sample(scene)
        used = (
            ModelBand(at, band.name, band.wavelength, tuple(levels), band.units, band.quantity)
            for at, levels in zip(scene.used_bands, levels_of(spectra).T.tolist(), strict=True)
            for band in [scene.bands[at]]
        )
        darkest, brightest = brightness(spectra)
        return cls(tuple(used), len(scene.bands), scene.spec.mask_bands, darkest, brightest)

    def open_matching(self, spec: SceneSpec) -> Scene:
        with ExitStack() as on_failure:
            scene = self.matching(on_failure.enter_context(closing(open_scene(spec))))
            on_failure.pop_all()
        return scene

    def matching(self, scene: Scene) -> Scene:
        """The scene with just these bands in use, in these units; or a refusal that says how it differs."""
        positions = self._positions(scene)
        self._check_bands(scene, positions)
        mask_bands = scene.spec.mask_bands or (self.mask_bands if len(scene.bands) == self.total else ())
        spec = replace(scene.spec, mask_bands=mask_bands, used_bands=tuple(positions))
        if positions != scene.used_bands or mask_bands != scene.spec.mask_bands:
            scene = scene.with_spec(spec)
        conversions = dict(zip(positions, self._conversions(scene), strict=True))
        if all(conversion.is_identity for conversion in conversions.values()):
            return scene
        earlier = spec.conversions or [Units()] * len(scene.bands)
        every = tuple(own.then(conversions.get(band, Units())) for band, own in enumerate(earlier))
        return scene.with_spec(replace(spec, conversions=every))

    def _positions(self, scene: Scene) -> list[int]:
        """Where the model's bands should be in the image."""
        if len(scene.bands) == self.total:
            return [band.position for band in self.used]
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

    def _check_bands(self, scene: Scene, positions: Sequence[int]) -> None:
        path, found = scene.name, [scene.bands[at] for at in positions]
        # Names change from date to date and are often just numbers, so only the same ones reordered count.
        names = {band.name for band in (scene.bands if len(scene.bands) == self.total else found)}
        has_same_names = all(band.name in names for band in self.used)
        for at, band, own, tolerance in zip(positions, found, self.used, self._tolerances(), strict=True):
            if band.left_out and not _is_steady(scene, at):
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
        order = wavelengths.argsort()
        gaps = np.diff(wavelengths[order], prepend=-np.inf, append=np.inf)
        nearest = np.minimum(gaps[:-1], gaps[1:])[order.argsort()]
        return list(np.minimum(_WAVELENGTH_SHARE * wavelengths, nearest / 2).clip(_ROUNDING_NANOMETRES))

    def _conversions(self, scene: Scene) -> list[Units]:
        """For each used band, from the image's values to the model's."""
        spectra, expected = _sample(scene), np.transpose([band.levels for band in self.used])
        own, trained = [scene.bands[at].units for at in scene.used_bands], [band.units for band in self.used]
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
