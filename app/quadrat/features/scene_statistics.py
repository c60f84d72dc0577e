"""What extractors are fitted on."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from threading import Lock

import numpy as np

from quadrat.arrays import Array, Mask
from quadrat.features.checkpoint import WeightSource
from quadrat.features.edges import EdgeGuide
from quadrat.features.scaling import Scaling, tamed
from quadrat.features.statistics import is_inlier, is_white_noise, mnf, neighbour_steps, standard_scaling
from quadrat.features.surroundings import Surroundings
from quadrat.tiles import Window

_PATCHES, _PATCH_SIDE = 12, 48
_FINE_METRES = 5
_FEW_BANDS, _MOST_BANDS_OF_A_CAMERA = 4, 12

Patch = tuple[Array, Mask]
"""(bands, rows, columns), and which of the pixels are valid."""


@dataclass(frozen=True, eq=False)
class SceneStatistics:
    spectra: Array
    """(pixels, bands), spread over the scene."""
    read_patches: Callable[[int, int], Iterable[Patch]]
    """So many squares of this side, spread over the scene. A table has none."""
    weights: WeightSource
    knees: Array
    """Those of every `Scaling` of this scene."""
    image_bands: int
    """How many of the bands are imagery. Those of added layers and indices follow them."""
    colour_bands: tuple[int, ...] = ()
    """The red, green and blue among the bands, if they are known."""
    pixel_metres: float | None = None
    _surroundings: dict[tuple[int, int], list[Patch]] = field(default_factory=dict, init=False)
    _lock: Lock = field(default_factory=Lock, init=False)

    @property
    def has_fine_pixels(self) -> bool:
        """Pixels of unknown size count as fine, since most such images are photographs."""
        return (self.pixel_metres or 0) <= _FINE_METRES

    @property
    def shows_objects(self) -> bool:
        """Whether shape and texture are likely to tell the classes, as in aerial, drone and radar imagery."""
        is_radar = np.count_nonzero(self.knees[: self.image_bands]) > 0.75 * self.image_bands
        return bool(
            self.image_bands <= _FEW_BANDS
            or (self.image_bands <= _MOST_BANDS_OF_A_CAMERA and (self.has_fine_pixels or is_radar))
        )

    def surroundings(self, count: int, side: int) -> list[Surroundings]:
        """Patches that hold some valid pixels. They are read once, whichever families ask."""
        with self._lock:
            if (count, side) not in self._surroundings:
                self._surroundings[count, side] = [
                    patch for patch in self._patches(count, side) if patch[1].any()
                ]
        return [
            Surroundings(values, valid, Window(0, 0, *valid.shape))
            for values, valid in self._surroundings[count, side]
        ]

    def forget_surroundings(self) -> None:
        """Of a scene with many bands they are hundreds of megabytes, and only fitting needs them."""
        with self._lock:
            self._surroundings.clear()

    @cached_property
    def is_noise(self) -> Mask:
        """For each band, whether it shows nothing of the ground. No feature is made from such a band."""
        return is_white_noise(self._inlier_patches, self.spectra.shape[1])

    @cached_property
    def standard(self) -> Scaling:
        return replace(standard_scaling(self._signal), knees=self.knees)

    @cached_property
    def components(self) -> Scaling:
        steps = [neighbour_steps(values, valid) for values, valid in self._inlier_patches]
        return replace(mnf(self._signal, np.concatenate(steps) if steps else None), knees=self.knees)

    @cached_property
    def edges(self) -> EdgeGuide | None:
        """None for a table."""
        return EdgeGuide.fit(self.components, self._small_patches) if self._small_patches else None

    @property
    def _signal(self) -> Array:
        """The tamed spectra, with noise made constant: a scaling gives a constant band no weight."""
        return np.where(self.is_noise, 0, tamed(self.spectra, self.knees))

    @cached_property
    def _inlier_patches(self) -> list[Patch]:
        return [
            (np.moveaxis(tamed(np.moveaxis(values, 0, -1), self.knees), -1, 0), valid)
            for values, valid in self._small_patches
        ]

    @cached_property
    def _small_patches(self) -> list[Patch]:
        return list(self._patches(_PATCHES, _PATCH_SIDE))

    def _patches(self, count: int, side: int) -> Iterator[Patch]:
        """Wild pixels are not valid here, and whatever is not valid is 0."""
        for values, valid in self.read_patches(count, side):
            valid = valid & is_inlier(np.moveaxis(values, 0, -1), self.spectra)
            yield np.where(valid, values, 0), valid
