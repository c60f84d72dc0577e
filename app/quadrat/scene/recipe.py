"""What a scene is made of, with nothing left to guess: every file's role, and every band's place and units.

A recipe holds no absolute path, so it stays true when its files move together.
"""

import datetime
import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path, PurePosixPath

import msgspec

from quadrat.io.archives import is_archive, unpacked
from quadrat.io.offline import local_file
from quadrat.io.rasters.mask_codes import MaskCodes
from quadrat.io.rasters.units import Quantity, Units
from quadrat.messages import Message, QuadratError

UNCHANGED = Units()
IN_MEMORY = -1
"""The origin of an array, which has no file."""


class FileRole(StrEnum):
    IMAGERY = "imagery"
    MASK = "mask"
    LAYER = "layer"
    AREA = "area"
    METADATA = "metadata"
    UNUSED = "unused"

    @property
    def description(self) -> Message:
        return {
            FileRole.IMAGERY: Message("Imagery"),
            FileRole.MASK: Message("Mask"),
            FileRole.LAYER: Message("Extra layer"),
            FileRole.AREA: Message("Area of interest"),
            FileRole.METADATA: Message("Metadata"),
            FileRole.UNUSED: Message("Not used"),
        }[self]


STATED_ROLES = (FileRole.IMAGERY, FileRole.MASK, FileRole.LAYER, FileRole.UNUSED)
"""Those that the analyst may give a file."""


def parse_role(text: str) -> FileRole:
    if text.strip().lower() not in STATED_ROLES:
        raise QuadratError("“{text}” is no role. Choose imagery, mask, layer or unused.", text=text)
    return FileRole(text.strip().lower())


class Reason(StrEnum):
    """Why a file has its role."""

    STATED = "stated"
    BANDS = "bands"
    TILE = "tile"
    DATE = "date"
    QUALITY = "quality"
    COMPANION = "companion"
    UNPLACED = "unplaced"
    NO_RASTER = "no raster"
    PICTURE = "picture"
    ANCILLARY = "ancillary"
    COARSER = "coarser"
    COPY = "copy"
    CLASSES = "classes"
    UNSHARED = "unshared"
    STRAY = "stray"

    @property
    def description(self) -> Message:
        return {
            Reason.STATED: Message("As you said"),
            Reason.BANDS: Message("Holds bands of the image"),
            Reason.TILE: Message("Holds a tile of the mosaic"),
            Reason.DATE: Message("Holds a date of the series"),
            Reason.QUALITY: Message("A product's cloud mask"),
            Reason.COMPANION: Message("Read together with its image"),
            Reason.UNPLACED: Message("Belongs to no single date or tile"),
            Reason.NO_RASTER: Message("Not a raster"),
            Reason.PICTURE: Message("In another format than the rasters beside it"),
            Reason.ANCILLARY: Message("A preview, angles, flags or a panchromatic band"),
            Reason.COARSER: Message("A finer or better corrected copy is used"),
            Reason.COPY: Message("The same as another file"),
            Reason.CLASSES: Message("Holds classes, as labels or a map do"),
            Reason.UNSHARED: Message("Some dates lack this band"),
            Reason.STRAY: Message("Fits none of the tiles"),
        }[self]


@dataclass(frozen=True)
class RecipeFile:
    origin: int
    """The position, among the spec's `inputs`, of the file, folder or archive that led to this file."""
    inner: str
    """The way from there to the file, through any archives, with forward slashes."""
    role: FileRole
    reason: Reason
    date: datetime.date | None = None
    codes: MaskCodes | None = None
    """Of a mask, or of the quality band of an image."""
    uses_own_clouds: bool = False
    """Whether the cloud flags that its product's reader found are applied."""
    declared: str = ""
    """A digest of what the file said about its bands when it was resolved."""


@dataclass(frozen=True)
class RecipeBand:
    file: int
    """Among the recipe's files."""
    position: int
    """Among that file's bands."""
    name: str = ""
    wavelength: float | None = None
    """In nanometres."""
    units: Units | None = None
    """Of its values after `conversion`."""
    quantity: Quantity | None = None
    codes: MaskCodes | None = None
    """How to read it, if it is a quality band."""
    conversion: Units = UNCHANGED
    """From its stored values to those of the scene's first tile."""
    fill: float | None = None
    """A stored value that is no data though the file declares none, and that a conversion would disguise."""


@dataclass(frozen=True)
class Granule:
    """The bands of one footprint on one date. Every granule of a scene has the same, in the same order."""

    bands: tuple[RecipeBand, ...]
    masks: tuple[RecipeBand, ...] = ()
    """Quality bands that the other granules need not have."""

    def is_mask(self, position: int) -> bool:
        """Of one date's bands as a scene lists them: these, then the quality files."""
        return position >= len(self.bands) or self.bands[position].codes is not None


@dataclass(frozen=True)
class RecipeImage:
    date: datetime.date | None
    granules: tuple[Granule, ...]
    """Several make a mosaic."""


@dataclass(frozen=True)
class RecipeLayer:
    granules: tuple[Granule, ...]
    is_elevation: bool


@dataclass(frozen=True)
class SceneRecipe:
    files: tuple[RecipeFile, ...] = ()
    images: tuple[RecipeImage, ...] = ()
    """One, or one for each date in the order of time."""
    layers: tuple[RecipeLayer, ...] = ()
    masks: tuple[int, ...] = ()
    """The files that mask on a grid of their own. One with the date of an image hides that image alone."""
    mask_band_codes: MaskCodes | None = None
    """For the spec's `mask_bands`. By default they hide where they are not 0."""
    reflectance_scale: float | None = None
    """From the values in their units to reflectance. It is settled only if an index needs it."""
    has_presumed_units: bool = False
    """The units come from names, and not from the files' own metadata."""
    unshared_bands: tuple[str, ...] = ()
    """Those that were left out because some date lacks them."""
    is_paired_by_order: bool = False
    """Tiles or dates name their bands differently, and no wavelengths confirm that they are the same."""

    @property
    def bands(self) -> list[RecipeBand]:
        """Every band that is read: of the imagery, its quality files and the extra layers."""
        granules = [granule for image in self.images for granule in image.granules]
        granules += [granule for layer in self.layers for granule in layer.granules]
        return [band for granule in granules for band in (*granule.bands, *granule.masks)]

    @property
    def digest(self) -> str:
        """Of all that bears on the scene's values. Names do not, and nor do files that are not read."""
        read = dict.fromkeys([*(band.file for band in self.bands), *self.masks])
        numbers = {file: number for number, file in enumerate(read)}
        content = (
            [(self.files[at].date, self.files[at].codes, self.files[at].uses_own_clouds) for at in read],
            [replace(band, file=numbers[band.file], name="") for band in self.bands],
            [(image.date, len(image.granules)) for image in self.images],
            [(layer.is_elevation, len(layer.granules)) for layer in self.layers],
            (self.mask_band_codes, self.reflectance_scale),
        )
        return hashlib.sha256(msgspec.json.encode(content)).hexdigest()


def shown_path(given: Path, inner: str) -> Path:
    """Where the analyst would look for a file: an archive counts as a folder."""
    for part in PurePosixPath(inner).parts:
        given = given.absolute().parent if part == ".." else given / part
    return given


def readable_path(given: Path, inner: str) -> Path:
    """Where a file can be read, after unpacking any archive on the way."""
    path = local_file(given)
    for part in PurePosixPath(inner).parts:
        path = path.parent if part == ".." else (unpacked(path) if is_archive(path) else path) / part
    return local_file(path)


def file_keys(paths: Sequence[Path]) -> list[str]:
    """What a correction calls each file: the shortest end of its path that tells it from the others."""
    counts = Counter(path.parts[-size:] for path in set(paths) for size in range(1, len(path.parts) + 1))
    endings = ((path.parts[-size:] for size in range(1, len(path.parts) + 1)) for path in paths)
    return [
        Path(*next((each for each in own if counts[each] == 1), path.parts)).as_posix()
        for path, own in zip(paths, endings, strict=True)
    ]
