"""One date's bands, with their own rule of validity."""

from collections.abc import Sequence
from datetime import date

from quadrat.io.grid import Grid
from quadrat.io.rasters.band_file import BandFile
from quadrat.io.rasters.mask_codes import MaskCodes
from quadrat.io.rasters.nodata import any_missing
from quadrat.io.rasters.source import Placed
from quadrat.io.rasters.stacked_source import Stack
from quadrat.messages import Message
from quadrat.scene.band_choice import choose_bands
from quadrat.scene.mask_layers import MaskLayer, Place, is_zero, without
from quadrat.scene.scene import Block
from quadrat.scene.spec import SceneSpec
from quadrat.scene.stack import cloud_layers, on_grid


class Layer:
    """The files of one image on the scene's grid. A pixel has data where every band in use has."""

    def __init__(
        self,
        spec: SceneSpec,
        files: Sequence[BandFile],
        grid: Grid,
        day: date | None,
        date_count: int,
        mask_band_codes: MaskCodes | None,
    ) -> None:
        self.date, in_series = day, date_count > 1
        sources = [on_grid(file.source, file, grid, in_series) for file in files]
        self.stack = Stack(sources)
        self.choice = choose_bands(spec, files, self.stack, mask_band_codes, date_count)
        used = [index for index, band in enumerate(self.choice.bands) if band.left_out is None]
        in_use = {self.stack.origins[band][0] for band in used} or {0}
        self._partial = [source for number in in_use if isinstance(source := sources[number], Placed)]
        self.gaps = self.choice.gaps + [
            MaskLayer(on_grid(file.mask, file, grid, in_series), 0, is_zero)
            for number, file in enumerate(files)
            if file.mask and number in in_use
        ]
        clouds = cloud_layers(files, grid) if spec.use_quality_band else []
        self.masks = self.choice.masks + clouds
        """Its clouds, and whatever else hides this date alone."""
        self.notes = list(self.choice.notes)
        if clouds and not in_series:
            self.notes.append(Message("Clouds and their shadows are masked by the product's quality files."))
        if self._partial:
            self.notes.append(
                Message(
                    "The files differ in pixel size or extent. All are read on one grid of "
                    "{width} x {height} pixels, by nearest neighbour.",
                    width=grid.width,
                    height=grid.height,
                )
            )

    def read(self, place: Place, bands: list[int]) -> Block:
        """Valid is where there is data, clouded or not."""
        values = place.read(self.stack, bands)
        kept = ~any_missing(values, [self.choice.nodata[band] for band in bands])
        if self.choice.fill:
            kept &= ~self.choice.fill.hides(values, bands, place.positions)
        for source in self._partial:
            kept &= source.covers(*place.positions)
        return Block(values, without(kept, self.gaps, place))

    def close(self) -> None:
        for source in (self.stack, *(mask.source for mask in (*self.gaps, *self.masks))):
            source.close()
