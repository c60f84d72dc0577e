"""What the analyst chose and corrected for a scene, and the doubts that ask for such a correction."""

import datetime
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from quadrat.io.grid import Grid
from quadrat.io.rasters.mask_codes import MaskCodes
from quadrat.io.rasters.units import Units
from quadrat.io.sensors.dates import DateOrder
from quadrat.messages import Message, QuadratError
from quadrat.scene.recipe import FileRole

if TYPE_CHECKING:
    from quadrat.io.parcels import Parcels


class Combine(StrEnum):
    """What several files are to each other."""

    AUTO = "auto"
    """Their footprints and dates decide."""
    BANDS = "bands"
    DATES = "dates"
    MOSAIC = "mosaic"
    COLLECTION = "collection"
    """Separate images, which share one legend and one model."""


def parse_combination(text: str) -> Combine:
    try:
        return Combine(text)
    except ValueError:
        raise QuadratError(
            "“{text}” is no way to combine files. Choose auto, bands, dates, mosaic or collection.", text=text
        ) from None


@dataclass(frozen=True)
class Extra:
    path: Path
    is_elevation: bool | None = None
    """Elevation brings its slope. With None, the file's name decides."""


@dataclass(frozen=True)
class ParcelSource:
    """A layer of polygons, each of which is to get one class."""

    path: Path
    layer: str | None = None
    declared: str | None = None
    """The field that holds each parcel's declared class."""
    encoding: str | None = None
    crs: str | None = None
    """These two overrule the file's own."""

    def on(self, grid: Grid) -> "Parcels":
        """Reads them."""
        from quadrat.io.parcels import Parcels
        from quadrat.io.polygon_layer import read_polygon_layer

        return Parcels(
            read_polygon_layer(self.path, self.layer, self.encoding), grid, self.declared, self.crs
        )


@dataclass(frozen=True)
class Correction:
    """What the analyst says about some files, in place of what would be guessed."""

    file: str = ""
    """The end of the path of a file, a folder or an archive; or a pattern such as *_QAI.tif.

    For `codes`, or the role of imagery, it may also be the name of a band.
    """
    role: FileRole | None = None
    date: datetime.date | None = None
    codes: MaskCodes | None = None
    units: Units | None = None
    band_names: tuple[str, ...] = ()
    wavelengths: tuple[float | None, ...] = ()
    must_match: bool = False
    """It was typed, so if it fits no file it is a mistake."""

    @property
    def is_pattern(self) -> bool:
        return "*" in self.file or "?" in self.file


@dataclass(frozen=True)
class SceneSpec:
    """The files and the analyst's choices that make an image. Resolving it gives a `SceneRecipe`."""

    paths: tuple[Path, ...]
    left_out_bands: tuple[int, ...] = ()
    """0-based, among all the bands."""
    mask_bands: tuple[int, ...] = ()
    """Bands of the image itself that hold a mask, 0-based. They are never features."""
    masks: tuple[Path, ...] = ()
    """Rasters or vectors that mark what to leave out."""
    area_file: Path | None = None
    """A vector file that holds the area of interest."""
    area_outline: tuple[tuple[float, float], ...] = ()
    """A drawn area of interest, as (column, row) corners on the grid that is worked on."""
    use_quality_band: bool = True
    variable: str | None = None
    """Which array, in a file that holds several."""
    encoding: str | None = None
    nodata: float | None = None
    """A fill value that the files do not declare."""
    find_fill: bool = True
    """Look for such a value, if none is given."""
    used_bands: tuple[int, ...] | None = None
    """A model's or an earlier image's: just these are the features, in this order, even a constant one."""
    kept_bands: tuple[int, ...] = ()
    """Used although the file calls them bad, or transparency."""
    units: Units | None = None
    """What the analyst says that the stored values mean, whatever the files declare."""
    conversions: tuple[Units, ...] = ()
    """For each band, from its stored values to those of the model or the earlier image that it must match."""
    combine: Combine = Combine.AUTO
    dates: tuple[tuple[Path, datetime.date], ...] = ()
    """The analyst's date for a file, or for all that a folder or an archive holds."""
    fill_gaps: bool = True
    """Where a pixel is clear on two dates or more. If not, it must be clear on every date."""
    fills_from_one_date: bool = False
    """One clear date is enough, as it was for the series of projects and models in format 2."""
    extras: tuple[Extra, ...] = ()
    indices: tuple[str, ...] = ()
    """Their bands follow those of the imagery and of the extra layers."""
    corrections: tuple[Correction, ...] = ()
    date_order: DateOrder | None = None
    mask_codes: MaskCodes | None = None
    """For every mask that no correction gives codes of its own."""
    band_names: tuple[str, ...] = ()
    wavelengths: tuple[float | None, ...] = ()
    """These two have an entry for each band of one date but its quality bands. A blank changes nothing."""
    reflectance: tuple[Units, ...] = ()
    """A model's or an earlier image's: for each band, from its converted values to what its indices take."""
    pixel_size: float | None = None
    """In metres, to work on a coarser grid than the image's."""
    parcels: ParcelSource | None = None
    """With these, the parcel is the unit of questions, labels, the map and its validation."""
    is_one_of_many: bool = False
    """It is an image of a collection, so a sample of it may read only its share."""
    as_stored: bool = False
    """Pictures are not turned or given their colours, as in the projects that formats 1 and 2 saved."""
    keeps_order: bool = False
    """Band files stay in the order given, even where their names tell another."""
    former_signatures: tuple[tuple[str, str], ...] = ()
    """For a project that was migrated: a signature of its scene, and what format 2 called the same."""

    @property
    def inputs(self) -> tuple[Path, ...]:
        """Every file, folder or archive that was chosen."""
        layers = (extra.path for extra in self.extras)
        return *self.paths, *self.masks, *layers, *filter(None, [self.area_file])

    def corrected(self, *corrections: Correction) -> "SceneSpec":
        """Of two corrections about the same thing, the later one holds."""
        return replace(self, corrections=(*self.corrections, *corrections))

    def resolves_like(self, other: "SceneSpec") -> bool:
        """Whether the two differ only in choices that no file's role or band's place depends on."""
        names = (
            "left_out_bands", "mask_bands", "kept_bands", "used_bands", "area_outline", "use_quality_band",
            "nodata", "find_fill", "units", "conversions", "reflectance", "fill_gaps", "indices",
            "pixel_size", "fills_from_one_date", "former_signatures", "parcels", "is_one_of_many",
        )  # fmt: skip
        return replace(self, **{name: getattr(other, name) for name in names}) == other

    def of_bands(self, own: range) -> "SceneSpec":
        """For a layer that holds only these bands, and counts them from 0."""

        def among(bands: Sequence[int]) -> tuple[int, ...]:
            return tuple(band - own.start for band in bands if band in own)

        return replace(
            self,
            left_out_bands=among(self.left_out_bands),
            mask_bands=among(self.mask_bands),
            kept_bands=among(self.kept_bands),
            used_bands=None if self.used_bands is None else among(self.used_bands),
            conversions=self.conversions[own.start : own.stop],
        )


class Answer(NamedTuple):
    title: Message
    corrections: tuple[Correction, ...]
    choices: dict[str, Any]

    def applied_to(self, spec: SceneSpec) -> SceneSpec:
        return replace(spec.corrected(*self.corrections), **self.choices)


class Doubt(QuadratError):
    """Two readings remain. The text names the options that settle it, and the window offers `answers`."""

    answers: tuple[Answer, ...] = ()

    @property
    def question(self) -> str:
        """The text without the commands' options, for the window."""
        return re.sub(r" ?[(（]--[^)）]*[)）]", "", str(self))

    def offer(self, title: Message, *corrections: Correction, **choices: Any) -> Self:
        """`choices` are fields of `SceneSpec`."""
        self.answers += (Answer(title, corrections, choices),)
        return self
