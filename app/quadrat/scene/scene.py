"""What every image offers, whatever files it comes from."""

import datetime
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from quadrat.arrays import Array, Mask, PixelIndices
from quadrat.io.grid import Grid
from quadrat.io.rasters.units import Quantity, Units
from quadrat.messages import Message, QuadratError
from quadrat.progress import Progress, no_progress
from quadrat.scene.recipe import SceneRecipe, shown_path
from quadrat.scene.spec import SceneSpec
from quadrat.tiles import Window

if TYPE_CHECKING:
    from quadrat.io.parcels import Parcels

_THERMAL_NANOMETRES = 3000
_TYPICAL_NUMBERS, _MOST_TYPICAL = 600_000, 20_000
_SAMPLED_FOR_CLOUD = 2000


class BandRole(StrEnum):
    IMAGERY = "imagery"
    EXTRA = "extra"
    """Of a layer such as a DEM. It has no place in a spectrum."""
    INDEX = "index"


@dataclass(frozen=True)
class Band:
    name: str
    wavelength: float | None = None
    """In nanometres."""
    left_out: Message | None = None
    """Why the band is not a feature; None if it is one."""
    units: Units | None = None
    """Of the values as they are read; None if nothing declares them."""
    quantity: Quantity | None = None
    role: BandRole = BandRole.IMAGERY
    date: datetime.date | None = None
    channel: str = ""
    """In a series, the name that this band has on every date."""
    is_mask: bool = False
    """It holds quality flags, a mask or transparency, and no measurement."""

    @property
    def is_thermal(self) -> bool:
        if self.wavelength:
            return self.wavelength > _THERMAL_NANOMETRES
        return any(word in self.name.lower() for word in ("thermal", "temperature", "tirs", "lwir"))


class Block(NamedTuple):
    values: Array
    """(bands, rows, columns) of any real type and any strides; arbitrary where a pixel is not valid."""
    valid: Mask
    """(rows, columns)."""


class Spectra(NamedTuple):
    pixels: PixelIndices
    values: Array
    """(pixels, used bands), float32; 0 where a pixel is not valid."""
    valid: Mask


class DatedFiles(NamedTuple):
    """One image of a scene."""

    date: datetime.date | None
    files: tuple[Path, ...]
    bands: range


class AreaCounts(NamedTuple):
    """Each pixel counts once: as outside the area, else as nodata, else as masked, else as valid."""

    valid: int
    masked: int
    outside_area: int
    nodata: int


class AreaEstimate(NamedTuple):
    """From a sample of the image's blocks."""

    counts: AreaCounts
    low: AreaCounts
    high: AreaCounts
    """The bounds of each count's 95% interval."""
    blocks: int


class Scene(ABC):
    """Bands on one grid, with a mask. Any thread may read it."""

    spec: SceneSpec
    recipe: SceneRecipe = SceneRecipe()
    stored_type: np.dtype[Any] = np.dtype(np.float32)
    """Of the first band in its file, before any conversion."""
    grid: Grid
    extent: Window
    """The part of the grid that holds the area of interest."""
    bands: tuple[Band, ...]
    notes: tuple[Message, ...] = ()
    """What the analyst should hear about how the files were understood."""
    is_table: bool = False
    """Labelled spectra laid on a grid to be looked at: they have no surroundings and no areas."""
    has_masks: bool = False
    """If not, `area_counts` would find no masked pixel."""
    stored_by_rows: bool = False
    """Windows as wide as the image are read several times quicker than square ones."""
    costly_bands: tuple[tuple[int, float], ...] = ()
    """Used bands that lack data where the others have it, with the share of that area that each costs."""
    is_outdated: bool = False
    """A file now says something else about its bands than when the recipe was made."""
    images: tuple[DatedFiles, ...] = ()
    """One, or one for each date."""
    fill_values: tuple[float, ...] = ()
    """The stored values that are taken for no data, whether declared, stated or found."""

    @property
    def name(self) -> object:
        """What messages call it."""
        return self.spec.paths[0] if self.spec.paths else Message("the array")

    @property
    def is_one_image(self) -> bool:
        """Its map is one raster of the ground, which that of a table or of a collection is not."""
        return not self.is_table

    @property
    def used_bands(self) -> list[int]:
        """The imagery first, then the extra layers, then the indices. A model sets the order within those."""
        used = [index for index, band in enumerate(self.bands) if band.left_out is None]
        places = {band: at for at, band in enumerate(self.spec.used_bands or ())}
        return sorted(used, key=lambda band: places.get(band, band)) if places else used

    @property
    def recipe_paths(self) -> list[Path]:
        """Of each of the recipe's files, as the analyst knows it."""
        inputs = self.spec.inputs
        return [
            shown_path(inputs[file.origin], file.inner) if file.origin >= 0 else Path("array")
            for file in self.recipe.files
        ]

    @property
    def dates(self) -> list[datetime.date]:
        """Of the bands in use, rising. With more than one, the scene is a series."""
        return sorted({band.date for band in self.bands if band.date and band.left_out is None})

    @cached_property
    def typical(self) -> Spectra:
        """A sample to stretch pictures by and to compare labels with."""
        return self.sample(min(_TYPICAL_NUMBERS // len(self.used_bands), _MOST_TYPICAL))

    @cached_property
    def parcels(self) -> "Parcels | None":
        """Those of the spec, on this grid. Their first use reads them."""
        if self.spec.parcels and self.is_table:
            raise QuadratError("{path} holds spectra, not an image, so it has no parcels.", path=self.name)
        return self.spec.parcels.on(self.grid) if self.spec.parcels else None

    @cached_property
    def clear_shares(self) -> dict[datetime.date, float]:
        """For each date, about what share of the valid pixels was seen on it."""
        pixels = self.typical.pixels[:_SAMPLED_FOR_CLOUD]
        if len(self.dates) < 2 or not len(pixels):
            return dict.fromkeys(self.dates, 1.0)
        return dict(zip(self.dates, self.clear_dates(pixels).mean(axis=1).tolist(), strict=True))

    @property
    @abstractmethod
    def files(self) -> tuple[Path, ...]:
        """Every file that the image is read from, headers and masks too; no output may replace one."""

    @property
    @abstractmethod
    def fingerprint(self) -> str:
        """Quick to compute, the same wherever the files move, and independent of masks and band choices."""

    @property
    def limits_digest(self) -> str:
        """Of what the masks and the area hold, whatever their files are called."""
        return ""

    @property
    def extras_digest(self) -> str:
        return ""

    @property
    def validity_digest(self) -> str:
        """Of what the files themselves say is missing or clouded."""
        return ""

    @abstractmethod
    def read(self, window: Window, step: int = 1, bands: Sequence[int] | None = None) -> Block:
        """A window inside the grid, one pixel for each `step` in both directions (sizes round up).

        `bands` are positions in `self.bands`, by default the used ones. With other `bands`, or with
        a step above 1, `valid` may be judged from what was read alone.
        """

    def read_observed(self, window: Window, step: int, bands: Sequence[int]) -> Block:
        """As `read`, to be looked at: a date of a series has its own clouds masked, and no gap is filled."""
        return self.read(window, step, bands)

    @property
    def without_area(self) -> "Scene":
        """The same ground with no area of interest, only to be looked at. It shares this scene's files."""
        return self

    def clear_dates(self, pixels: PixelIndices) -> Mask:
        """(dates, pixels): whether each was seen on that date, and not filled in."""
        return np.ones((len(self.dates), len(pixels)), bool)

    @abstractmethod
    def read_pixels(self, pixels: PixelIndices) -> Spectra:
        """The used bands at these flat indices, in the order given."""

    @abstractmethod
    def sample(self, count: int, seed: int = 0) -> Spectra:
        """Up to `count` distinct valid pixels spread over the scene, at a cost that its size does not set.

        Wild values are passed over, so that statistics of the sample describe the scene.
        """

    @abstractmethod
    def with_spec(self, spec: SceneSpec) -> "Scene":
        """The same files under other choices."""

    @abstractmethod
    def area_counts(self, progress: Progress = no_progress) -> AreaCounts:
        """Exact, so it may read the whole image."""

    def area_estimate(self) -> AreaEstimate | None:
        """A quick stand-in for `area_counts`; None if that is quick enough itself."""
        return None

    @abstractmethod
    def close(self) -> None: ...
