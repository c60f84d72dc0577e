"""The bands that a model was trained on, and whether another image has the same."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace

import numpy as np

from quadrat.io.images.image import Image, ImageSpec
from quadrat.io.images.opening import open_image
from quadrat.messages import QuadratError
from quadrat.tiles import Window

# Sister sensors, such as Sentinel-2A and 2B, place a band up to 0.8% apart.
_WAVELENGTH_SHARE = 0.01
_ROUNDING_NANOMETRES = 0.51
_SAMPLED_PIXELS = 300
# No season or haze moves a scene this far beyond the darkest or brightest pixels of another; units do.
_OTHER_UNITS = 10


@dataclass(frozen=True)
class ModelBand:
    position: int
    """Among all the bands of the training image, 0-based."""
    name: str
    wavelength: float | None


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
    def of(cls, image: Image) -> "ModelBands":
        used = (ModelBand(at, image.bands[at].name, image.bands[at].wavelength) for at in image.used_bands)
        darkest, brightest = _brightness(image, (1, 99))
        return cls(tuple(used), len(image.bands), image.spec.mask_bands, darkest, brightest)

    def open_matching(self, spec: ImageSpec) -> Image:
        """The image with exactly these bands in use, or a refusal that says how it differs."""
        with ExitStack() as on_failure:
            image = on_failure.enter_context(closing(open_image(spec)))
            positions = self._positions(image)
            self._check_bands(image, positions)
            mask_bands = spec.mask_bands or (self.mask_bands if len(image.bands) == self.total else ())
            if positions != image.used_bands or mask_bands != spec.mask_bands:
                on_failure.close()
                image = open_image(replace(spec, mask_bands=mask_bands), positions)
                on_failure.callback(image.close)
            self._check_units(image)
            on_failure.pop_all()
        return image

    def _positions(self, image: Image) -> list[int]:
        """Where the model's bands should be in the image."""
        if len(image.bands) == self.total:
            return [band.position for band in self.used]
        if len(image.bands) == len(self.used):
            return list(range(len(self.used)))
        # That some bands happen to be empty does not show that the others are the right ones.
        is_chosen = image.spec.left_out_bands or image.spec.mask_bands
        is_checked = all(band.wavelength for band in self.used) and all(
            image.bands[at].wavelength for at in image.used_bands
        )
        if len(image.used_bands) == len(self.used) and (is_chosen or is_checked):
            return image.used_bands
        raise QuadratError(
            "{path} has {found} bands, but the model was trained on an image of {total} bands and uses "
            "{used} of them. Give an image with the same bands, or train a model on this one.",
            path=image.spec.paths[0],
            found=len(image.bands),
            total=self.total,
            used=len(self.used),
        )

    def _check_bands(self, image: Image, positions: Sequence[int]) -> None:
        path, found = image.spec.paths[0], [image.bands[at] for at in positions]
        # Names change from date to date and are often just numbers, so only the same ones reordered count.
        names = {band.name for band in (image.bands if len(image.bands) == self.total else found)}
        has_same_names = all(band.name in names for band in self.used)
        for at, band, own, tolerance in zip(positions, found, self.used, self._tolerances(), strict=True):
            if band.left_out and not _is_steady(image, at):
                raise QuadratError(
                    "The model needs band {number} ({name}), which is left out of {path} ({reason}). "
                    "Give an image that has it, or train a model without that band.",
                    number=at + 1,
                    name=band.name,
                    path=path,
                    reason=band.left_out,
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

    def _check_units(self, image: Image) -> None:
        [typical] = _brightness(image, (50,))
        if not self.darkest / _OTHER_UNITS <= typical <= self.brightest * _OTHER_UNITS:
            raise QuadratError(
                "The values in {path} are around {found:g}, but the model was trained on values from {low:g} "
                "to {high:g}. Give an image in the same units, or train a model on this one.",
                path=image.spec.paths[0],
                found=float(f"{typical:.3g}"),
                low=float(f"{self.darkest:.3g}"),
                high=float(f"{self.brightest:.3g}"),
            )


def _is_steady(image: Image, position: int) -> bool:
    """Whether a band was left out only for holding one real value, as may happen in a small scene."""
    if position in (*image.spec.left_out_bands, *image.spec.mask_bands):
        return False
    places = (divmod(pixel, image.grid.width) for pixel in image.sample(8).pixels.tolist())
    blocks = [image.read(Window(row, column, 1, 1), bands=[position]) for row, column in places]
    values = {block.values.item() if block.valid.all() else 0 for block in blocks}
    return len(values) == 1 and values.pop() > 0


def _brightness(image: Image, percentiles: Sequence[float]) -> list[float]:
    values = image.sample(_SAMPLED_PIXELS).values
    if not len(values):
        raise QuadratError(
            "{path} has no valid pixels. Check its masks and its area of interest.", path=image.spec.paths[0]
        )
    return [float(level) for level in np.percentile(np.abs(values).mean(axis=1, dtype=float), percentiles)]
