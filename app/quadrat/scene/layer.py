"""Some of a scene's bands, with their own rule of validity."""

from collections.abc import Sequence

from quadrat.io.grid import Grid
from quadrat.io.rasters.band_file import BandFile
from quadrat.io.rasters.nodata import any_missing
from quadrat.io.rasters.resampled_source import Resampled
from quadrat.io.rasters.units import converted
from quadrat.scene.band_choice import choose_bands
from quadrat.scene.mask_layers import MaskLayer, Place, is_zero, without
from quadrat.scene.scene import Block, SceneSpec
from quadrat.scene.stack import Stack, named_bands, on_grid


class Layer:
    """The files of one image on the scene's grid. A pixel has data where every band in use has."""

    def __init__(self, spec: SceneSpec, files: Sequence[BandFile], grid: Grid) -> None:
        sources = [on_grid(file.source, file, grid) for file in files]
        self.stack = Stack(sources)
        self.choice = choose_bands(spec, files, self.stack, named_bands(files))
        self.used = [index for index, band in enumerate(self.choice.bands) if band.left_out is None]
        self._conversions = spec.conversions
        in_use = {self.stack.origins[band][0] for band in self.used}
        self.partial = [source for number in in_use if isinstance(source := sources[number], Resampled)]
        self._gaps = self.choice.gaps + [
            MaskLayer(on_grid(file.mask, file, grid), 0, is_zero)
            for number, file in enumerate(files)
            if file.mask and number in in_use
        ]

    def read(self, place: Place, bands: list[int]) -> Block:
        """Valid is where there is data, clouded or not."""
        values = place.read(self.stack, bands)
        kept = ~any_missing(values, [self.choice.nodata[band] for band in bands])
        if self.choice.fill:
            kept &= ~self.choice.fill.hides(values, bands, place.positions)
        for source in self.partial:
            kept &= source.covers(*place.positions)
        if self._conversions:
            values = converted(values, [self._conversions[band] for band in bands])
        return Block(values, without(kept, self._gaps, place))

    def close(self) -> None:
        for source in (self.stack, *(mask.source for mask in self._gaps)):
            source.close()
