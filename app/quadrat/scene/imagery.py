"""A scene's images: one, or a series of dates whose gaps are filled along time."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from quadrat.arrays import Array, Mask
from quadrat.io.rasters.mask_codes import MaskCodes
from quadrat.io.rasters.stacked_source import Stack
from quadrat.messages import Message
from quadrat.scene.assembly import Assembly
from quadrat.scene.layer import Layer
from quadrat.scene.mask_layers import Place, without
from quadrat.scene.scene import DatedFiles
from quadrat.scene.spec import SceneSpec


class Reading(NamedTuple):
    values: Array
    has_data: Mask
    valid: Mask
    """Has data, and is not under cloud."""


class Imagery:
    def __init__(self, spec: SceneSpec, assembly: Assembly, mask_band_codes: MaskCodes | None) -> None:
        self.layers: list[Layer] = []
        self._starts, self._fills_gaps = [0], spec.fill_gaps
        # One clear date would stand in for all the others, and so say that nothing has changed.
        self._fewest_clear = 1 if spec.fills_from_one_date else 2
        for day, files in assembly.images:
            count = sum(len(file.bands) for file in files)
            own = spec.of_bands(range(self._starts[-1], self._starts[-1] + count))
            self.layers.append(Layer(own, files, assembly.grid, day, len(assembly.images), mask_band_codes))
            self._starts.append(self._starts[-1] + count)
        self._notes = assembly.notes
        self.is_series = len(self.layers) > 1
        self.images = tuple(
            DatedFiles(day, tuple(dict.fromkeys(path for file in files for path in file.files)), range(*ends))
            for (day, files), ends in zip(assembly.images, pairwise(self._starts), strict=True)
        )
        self.stack = Stack([layer.stack for layer in self.layers]) if self.is_series else self.layers[0].stack
        self.bands = tuple(
            replace(band, name=f"{layer.date} {band.name}", channel=band.name, date=layer.date)
            if self.is_series
            else replace(band, date=layer.date)
            for layer in self.layers
            for band in layer.choice.bands
        )
        self._layer_of = [number for number, layer in enumerate(self.layers) for _ in layer.choice.bands]
        self._channels: dict[str, list[int]] = defaultdict(list)
        for at, band in enumerate(self.bands):
            if band.left_out is None:
                self._channels[band.channel].append(at)

    @property
    def fill_values(self) -> tuple[float, ...]:
        choices = [layer.choice for layer in self.layers]
        declared = {
            value
            for choice in choices
            for band, nodata in zip(choice.bands, choice.nodata, strict=True)
            for value in nodata.values
            if band.left_out is None
        }
        return tuple(sorted(declared | {choice.fill.value for choice in choices if choice.fill}))

    @property
    def notes(self) -> list[Message]:
        if not self.is_series:
            return self._notes + self.layers[0].notes
        notes = {str(note): note for layer in self.layers for note in layer.notes}
        has_gaps = any(layer.masks for layer in self.layers)
        if not has_gaps:
            notes[""] = Message("No date has a cloud mask of its own.")
        elif bare := [str(layer.date) for layer in self.layers if not layer.masks]:
            notes["bare"] = Message("These dates have no cloud mask: {dates}.", dates=", ".join(bare))
        else:
            notes["all"] = Message("Each has its own cloud mask.")
        if len(self.layers) == 2 and not (self._fills_gaps and self._fewest_clear == 1):
            notes["two"] = Message("Ground that only one of the two dates shows gets no class.")
        elif len(self.layers) == 2 and has_gaps:
            notes[""] = Message(
                "Where one of the two dates is clouded the other stands in, so no change can be seen there. "
                "To leave those pixels out, turn gap filling off (--no-gap-fill)."
            )
        return [*self._notes, *notes.values()]

    def read(self, place: Place, bands: list[int]) -> Reading:
        if not self.is_series:
            return self.observed(place, bands)
        channels = {self.bands[band].channel for band in bands if self.bands[band].left_out is None}
        needed = sorted({*bands, *(band for channel in channels for band in self._channels[channel])})
        values, readings = self._by_date(place, needed)
        position = {band: at for at, band in enumerate(needed)}
        # A band may be left out on some dates only, so channels with the same dates are filled together.
        groups: dict[tuple[int, ...], list[list[int]]] = defaultdict(list)
        for members in (self._channels[channel] for channel in channels):
            groups[tuple(self._layer_of[band] for band in members)].append(
                [position[band] for band in members]
            )
        has_data, valid = np.ones((2, *place.shape), bool)
        for dates, rows in (groups or {tuple(readings): []}).items():
            clear = np.array([readings[number].valid for number in dates])
            fewest = min(self._fewest_clear, len(dates)) if self._fills_gaps else len(dates)
            has_data &= (
                np.sum([readings[number].has_data for number in dates], axis=0, dtype=np.uint16) >= fewest
            )
            valid &= clear.sum(axis=0, dtype=np.uint16) >= fewest
            if fewest < len(dates) and rows:
                # Only a series needs this kernel, and LLVM takes a while to load.
                from quadrat.kernels.gap_filling import fill_along_time

                days = np.array([day.toordinal() for number in dates if (day := self.layers[number].date)])
                fill_along_time(
                    values.reshape(len(needed), -1), np.transpose(rows), clear.reshape(len(dates), -1), days
                )
        return Reading(
            values if bands == needed else values[[position[band] for band in bands]], has_data, valid
        )

    def observed(self, place: Place, bands: list[int]) -> Reading:
        """As the sensor saw them, with nothing filled."""
        numbers = {self._layer_of[band] for band in bands}
        if len(numbers) > 1:
            values, readings = self._by_date(place, bands)
            return Reading(values, *np.all([reading[1:] for reading in readings.values()], axis=0))
        number = numbers.pop()
        layer, start = self.layers[number], self._starts[number]
        values, has_data = layer.read(place, [band - start for band in bands] if start else bands)
        return Reading(values, has_data, without(has_data.copy(), layer.masks, place))

    def close(self) -> None:
        for layer in self.layers:
            layer.close()

    def _by_date(self, place: Place, bands: Sequence[int]) -> tuple[Array, dict[int, Reading]]:
        places: dict[int, list[int]] = defaultdict(list)
        for at, band in enumerate(bands):
            places[self._layer_of[band]].append(at)
        values, readings = np.empty((len(bands), *place.shape), self.stack.dtype), {}
        for number, own in places.items():
            reading = self.observed(place, [bands[at] for at in own])
            values[own] = reading.values
            readings[number] = reading._replace(values=values)
        return values, readings
