"""Executing a recipe: its files opened, and put together as it says. Nothing is guessed here."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import groupby
from pathlib import Path

from quadrat.io.grid import Grid
from quadrat.io.rasters.band_file import BandFile
from quadrat.io.rasters.chunked_source import CACHE_BYTES
from quadrat.io.rasters.derived_sources import rescaled
from quadrat.io.rasters.nodata import Nodata
from quadrat.io.sensors.registry import open_band_file
from quadrat.messages import Message, QuadratError
from quadrat.scene.footprints import union_grid
from quadrat.scene.mosaic import mosaic_of
from quadrat.scene.recipe import FileRole, Granule, Reason, RecipeBand, SceneRecipe, readable_path
from quadrat.scene.spec import SceneSpec
from quadrat.scene.stack import common_grid

_MOST_NAMES = 8


@dataclass
class FileOpener:
    """Opens each file once, so that resolving a scene, executing it and changing its choices share them."""

    variable: str | None = None
    encoding: str | None = None
    as_stored: bool = False
    _opened: dict[Path, BandFile] = field(default_factory=dict, compare=False)

    @classmethod
    def of(cls, spec: SceneSpec) -> "FileOpener":
        return cls(spec.variable, spec.encoding, spec.as_stored)

    def open(self, path: Path, file_count: int, is_imagery: bool = True) -> BandFile:
        """The files of a scene share one cache. Only the imagery has the chosen variable."""
        if path not in self._opened:
            variable = self.variable if is_imagery else None
            share = CACHE_BYTES // file_count
            self._opened[path] = open_band_file(path, variable, self.encoding, share, self.as_stored)
        return self._opened[path]


@dataclass
class Assembly:
    grid: Grid
    images: list[tuple[date | None, list[BandFile]]]
    """One, or one for each date in the order of time."""
    layers: list[tuple[BandFile, bool]]
    """Each with whether it is elevation."""
    notes: list[Message]


def declared_digest(file: BandFile) -> str:
    """Of what a file says about its bands and its date, which a corrected header or sidecar changes."""
    said = [(band.name, band.wavelength, band.units and tuple(band.units), band.date) for band in file.bands]
    return f"{zlib.crc32(ascii((said, str(file.date))).encode()):08x}"


def opened_files(recipe: SceneRecipe, spec: SceneSpec, opener: FileOpener) -> dict[int, BandFile]:
    """Those that hold the recipe's bands, by their position among its files."""
    numbers = {band.file for band in recipe.bands if recipe.files[band.file].origin >= 0}
    files = {}
    for number in sorted(numbers):
        entry = recipe.files[number]
        path = readable_path(spec.inputs[entry.origin], entry.inner)
        file = opener.open(path, len(numbers), entry.origin < len(spec.paths))
        files[number] = file if entry.uses_own_clouds else replace(file, clouds=None)
    for band in recipe.bands:
        if band.file in files and band.position >= len(files[band.file].bands):
            raise QuadratError(
                "{path} has fewer bands than it had. Open it anew.", path=files[band.file].path
            )
    return files


def assemble(recipe: SceneRecipe, files: Mapping[int, BandFile]) -> Assembly:
    parts = [granule_files(granule, files) for image in recipe.images for granule in image.granules]
    every = [file for bands, masks in parts for file in (*bands, *masks)]
    grid = common_grid(every) if len(parts) == 1 else union_grid(every)
    images = [(image.date, _joined(image.granules, files, grid)) for image in recipe.images]
    layers = [(_joined(layer.granules, files, None)[0], layer.is_elevation) for layer in recipe.layers]
    coarser = [bands[0].path.name for bands, _ in parts if _is_coarser(common_grid(bands, False), grid)]
    note = Message(
        "These files have coarser pixels, and are read by nearest neighbour: {names}.", names=_listed(coarser)
    )
    return Assembly(grid, images, layers, [note] if coarser else [])


def _is_coarser(own: Grid, grid: Grid) -> bool:
    if not (own.transform and grid.transform and own.crs == grid.crs):
        return False
    return bool(abs(own.transform.determinant) > 1.1 * abs(grid.transform.determinant))


def granule_files(
    granule: Granule, files: Mapping[int, BandFile], as_floats: bool = False
) -> tuple[list[BandFile], list[BandFile]]:
    """Its bands and its quality bands, as the recipe describes them. `as_floats` makes all nodata NaN."""
    runs = (list(run) for _, run in groupby(granule.bands, lambda band: band.file))
    return (
        [_described(files[run[0].file], run, as_floats) for run in runs],
        [replace(_described(files[band.file], [band], False), clouds=None) for band in granule.masks],
    )


def _described(file: BandFile, bands: Sequence[RecipeBand], as_floats: bool) -> BandFile:
    file = file.with_bands([band.position for band in bands])
    described = [
        replace(
            own, name=band.name, wavelength=band.wavelength, units=band.units, codes=band.codes, date=None
        )
        for own, band in zip(file.bands, bands, strict=True)
    ]
    if file.alpha is not None and bands[file.alpha].wavelength:
        file = replace(file, alpha=None)
    if not as_floats and all(band.conversion.is_identity for band in bands):
        return replace(file, bands=tuple(described))
    nodata = [
        Nodata.of(file.source.dtype, own.nodata, band.fill)
        for own, band in zip(described, bands, strict=True)
    ]
    source = rescaled(file.source, [band.conversion for band in bands], nodata)
    return replace(file, source=source, bands=tuple(replace(band, nodata=None) for band in described))


def _joined(granules: Sequence[Granule], files: Mapping[int, BandFile], grid: Grid | None) -> list[BandFile]:
    if len(granules) == 1:
        bands, masks = granule_files(granules[0], files)
        return bands + masks
    # One value must stand for no data in all the tiles.
    bands_read = [band for granule in granules for band in granule.bands]
    nodata = {str(files[band.file].bands[band.position].nodata) for band in bands_read}
    as_floats = len(nodata) > 1 or not all(band.conversion.is_identity for band in bands_read)
    parts = [granule_files(granule, files, as_floats) for granule in granules]
    return [mosaic_of(parts, grid or union_grid([file for own, _ in parts for file in own]))]


def recipe_notes(recipe: SceneRecipe, names: Sequence[str]) -> list[Message]:
    """What the analyst should hear about a recipe. `names` are those of its files."""

    def named(role: FileRole, *reasons: Reason) -> str:
        files = zip(names, recipe.files, strict=True)
        return _listed([name for name, file in files if file.role is role and file.reason in reasons])

    notes, images = [], recipe.images
    days = sorted({file.date for file in recipe.files if file.date and file.role is FileRole.IMAGERY})
    if len(images) > 1:
        notes.append(
            Message(
                "{count} dates from {first} to {last}.",
                count=len(images),
                first=images[0].date,
                last=images[-1].date,
            )
        )
        if joined := _listed([str(image.date) for image in images if len(image.granules) > 1]):
            notes.append(
                Message(
                    "These dates come in several tiles or copies, which are joined: {dates}.", dates=joined
                )
            )
    elif len(images[0].granules) > 1:
        notes.append(Message("{count:,} tiles are joined in one mosaic.", count=len(images[0].granules)))
        if len(days) > 1:
            notes.append(Message("They date from {first} to {last}.", first=days[0], last=days[-1]))
    elif len(days) > 1:
        notes.append(
            Message(
                "The files have several dates but are stacked as bands, so a cloud on any date "
                "leaves the pixel out."
            )
        )
    if recipe.is_paired_by_order:
        notes.append(
            Message("The files name their bands differently, so the bands are matched by their order.")
        )
    if recipe.unshared_bands:
        notes.append(
            Message(
                "Some dates lack these bands, so none uses them: {names}.",
                names=_listed(recipe.unshared_bands),
            )
        )
    if converted := _listed([names[band.file] for band in recipe.bands if not band.conversion.is_identity]):
        notes.append(
            Message("These files are converted to the units of the first: {names}.", names=converted)
        )
    if recipe.has_presumed_units and (units := recipe.bands[0].units) and units.offset:
        notes.append(
            Message(
                "No file declares the units. By the names, reflectance is the value times {scale:g}, plus "
                "{offset:g}. If it is not, state them (--scale, --offset).",
                scale=units.scale,
                offset=units.offset,
            )
        )
    if layers := named(FileRole.LAYER, Reason.UNPLACED):
        notes.append(
            Message("These files belong to no date or tile, and are extra layers: {names}.", names=layers)
        )
    if spare := named(FileRole.UNUSED, Reason.ANCILLARY, Reason.COARSER):
        notes.append(
            Message(
                "Previews, flags, panchromatic bands and coarser copies are not used: {names}.", names=spare
            )
        )
    for reason in (Reason.CLASSES, Reason.STRAY, Reason.COPY, Reason.PICTURE):
        if spare := named(FileRole.UNUSED, reason):
            notes.append(Message("Not used: {names}. {reason}.", names=spare, reason=reason.description))
    return notes


def _listed(names: Sequence[str]) -> str:
    names = list(dict.fromkeys(names))
    return ", ".join(names[:_MOST_NAMES] + ["…"] * (len(names) > _MOST_NAMES))
