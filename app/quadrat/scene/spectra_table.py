"""Labelled spectra with no image behind them, as an image: an ROI file's sparse raster, or a table's rows."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from quadrat.arrays import Array, PixelIndices
from quadrat.features.statistics import is_inlier
from quadrat.io.grid import Grid
from quadrat.io.labels.formats import Format, format_of
from quadrat.io.labels.placing import OUTSIDE, Marks, pixels_at
from quadrat.io.labels.roi_text import parse_roi_text
from quadrat.io.offline import local_file
from quadrat.io.rasters.limits import check_size
from quadrat.io.rasters.nodata import DEEP_FILL, Nodata
from quadrat.io.rasters.units import converted
from quadrat.io.tables import SampleTable, read_table
from quadrat.legend import name_key
from quadrat.messages import Message, QuadratError
from quadrat.progress import Progress, no_progress
from quadrat.scene.band_columns import heading_wavelength
from quadrat.scene.scene import AreaCounts, Band, Block, Scene, Spectra
from quadrat.scene.spec import SceneSpec
from quadrat.tiles import Window


class SpectraTable(Scene):
    """Only the pixels that the file lists are valid."""

    is_table = True

    def __init__(
        self,
        spec: SceneSpec,
        grid: Grid,
        names: Sequence[str],
        marks: Marks,
        table: SampleTable | None = None,
    ) -> None:
        assert marks.pixels is not None and marks.spectra is not None
        self.spec, self.grid, self.marks, self.table = spec, grid, marks, table
        self.notes, self.extent = marks.notes, grid.window
        inside = np.flatnonzero(marks.pixels != OUTSIDE)
        pixels, first = np.unique(marks.pixels[inside], return_index=True)
        values = marks.spectra[inside[first]]
        values = converted(values, spec.conversions, axis=1) if spec.conversions else values
        self.bands = tuple(
            Band(
                name,
                heading_wavelength(name),
                _reason_to_leave_out(column, index, spec),
                spec.units,
            )
            for index, (name, column) in enumerate(zip(names, values.T, strict=True))
        )
        nodata = Nodata.of(values.dtype, spec.nodata, DEEP_FILL if spec.find_fill else None)
        valid = ~nodata.matches(values[:, self.used_bands]).any(axis=1)
        if not self.used_bands or not valid.any():
            raise QuadratError(
                "{path} has no valid spectra: its bands are empty, constant or left out. "
                "Check that it is the right file.",
                path=spec.paths[0],
            )
        self.pixels, self._values = pixels[valid], values[valid]

    @property
    def files(self) -> tuple[Path, ...]:
        return self.spec.paths

    @cached_property
    def fingerprint(self) -> str:
        assert self.marks.pixels is not None and self.marks.spectra is not None
        return hashlib.sha256(self.marks.pixels.tobytes() + self.marks.spectra.tobytes()).hexdigest()

    def labelled_by(self, field: str | None) -> Marks:
        """The file's own labels. A table's class column was settled when it was opened."""
        if self.table and field and name_key(field) != name_key(self.table.class_field):
            raise QuadratError(
                "{path} was opened with its classes in “{used}”, so “{field}” is among its values. "
                "Rename that column to “class”.",
                path=self.spec.paths[0],
                used=self.table.class_field,
                field=field,
            )
        return replace(self.marks, notes=())

    def read(self, window: Window, step: int = 1, bands: Sequence[int] | None = None) -> Block:
        """With a step, a cell shows any pixel that it holds, so that sparse pixels stay in view."""
        chosen = self.used_bands if bands is None else list(bands)
        width = self.grid.width
        start, end = np.searchsorted(self.pixels, [window.row * width, (window.row + window.height) * width])
        rows, columns = np.divmod(self.pixels[start:end], width)
        within = np.flatnonzero((columns >= window.column) & (columns < window.column + window.width))
        cells = (rows[within] - window.row) // step, (columns[within] - window.column) // step
        valid = np.zeros((math.ceil(window.height / step), math.ceil(window.width / step)), bool)
        values = np.zeros((*valid.shape, len(chosen)), np.float32)
        valid[cells] = True
        values[cells] = self._values[start + within][:, chosen]
        return Block(values.transpose(2, 0, 1), valid)

    def read_pixels(self, pixels: PixelIndices) -> Spectra:
        found = np.searchsorted(self.pixels, pixels).clip(max=len(self.pixels) - 1)
        valid = self.pixels[found] == pixels
        values = self._values[found][:, self.used_bands]
        values[~valid] = 0
        return Spectra(pixels, values, valid)

    def sample(self, count: int, seed: int = 0) -> Spectra:
        chosen = np.random.default_rng(seed).choice(self.pixels, min(count, len(self.pixels)), replace=False)
        values = self.read_pixels(chosen := np.sort(chosen)).values
        return self.read_pixels(chosen[is_inlier(values, values)])

    def with_spec(self, spec: SceneSpec) -> "SpectraTable":
        return SpectraTable(spec, self.grid, [band.name for band in self.bands], self.marks, self.table)

    def area_counts(self, progress: Progress = no_progress) -> AreaCounts:
        return AreaCounts(len(self.pixels), 0, 0, self.grid.window.size - len(self.pixels))

    def close(self) -> None:
        """No file stays open."""


def open_labelled_spectra(spec: SceneSpec, field: str | None = None) -> SpectraTable:
    """`field` is a table's class column, which must not become a band."""
    path = local_file(spec.paths[0])
    if len(spec.paths) > 1 or spec.masks or spec.mask_bands or spec.area_file or spec.area_outline:
        raise QuadratError(
            "{path} holds labelled spectra, not an image, so it takes no other bands, mask or area. "
            "Open it alone.",
            path=path,
        )
    if format_of(path) is not Format.ROI_TEXT:
        table = read_table(path, field, spec.encoding)
        grid, pixels = _rows_on_a_grid(len(table.features))
        check_size(path, len(table.column_names), grid.height, grid.width)
        spectra = table.features.astype(np.float32)
        marks = Marks(table.classes, table.class_indices, pixels, pixels, spectra, notes=table.notes)
        return SpectraTable(spec, grid, table.column_names, marks, table)

    rois = parse_roi_text(path, spec.encoding)
    if rois.spectra is None:
        raise QuadratError(
            "{path} holds positions but no band values. Open its image first, and add this file as labels.",
            path=path,
        )
    if rois.positions is None:
        grid, pixels = _rows_on_a_grid(len(rois.spectra))
    else:
        grid = Grid(*(rois.size or (rois.positions.max(axis=0).clip(min=0) + 1).tolist()))
        check_size(path, rois.spectra.shape[1], grid.height, grid.width)
        pixels = pixels_at(grid, rois.positions[:, 1], rois.positions[:, 0])
    groups = pixels if rois.positions is None else None
    names = [f"B{number}" for number in range(1, rois.spectra.shape[1] + 1)]
    return SpectraTable(
        spec, grid, names, Marks(rois.classes, rois.class_indices, pixels, groups, rois.spectra)
    )


def _rows_on_a_grid(count: int) -> tuple[Grid, Array]:
    width = math.ceil(math.sqrt(count))
    return Grid(width, math.ceil(count / width)), np.arange(count)


def _reason_to_leave_out(values: Array, index: int, spec: SceneSpec) -> Message | None:
    if spec.used_bands is not None:
        return None if index in spec.used_bands else Message("Not used by the model")
    known = values[np.isfinite(values)]
    if index in spec.left_out_bands:
        return Message("Left out by you")
    if not len(known):
        return Message("Holds no data")
    return Message("Holds one value everywhere") if len(known) > 1 and known.min() == known.max() else None
