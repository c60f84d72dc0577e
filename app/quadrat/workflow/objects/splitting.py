"""Parting objects that touch, at the necks between them.

A pixel's depth is its distance from the object's edge. Pixels that climb to the same peak of depth form a
basin. Basins are then joined across their widest necks first, and two stay apart only if the neck between
them is narrow beside both. Basins are found tile by tile and joined over the whole map, so the edge of a
tile, which is no neck, cuts nothing.
"""

from contextlib import closing
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from quadrat.arrays import Array
from quadrat.io.raw_band import RawBand
from quadrat.progress import Progress
from quadrat.threads import core_count, in_parallel
from quadrat.tiles import Window

_TILE = 1024
_NEIGHBOURS = [(down, across) for down in (-1, 0, 1) for across in (-1, 0, 1) if down or across]


class _Basins(NamedTuple):
    """Those of one tile, numbered from 1."""

    tile: Window
    numbers: Array
    """(rows, columns); 0 is outside the objects."""
    depths: Array
    """(rows, columns), in pixels."""
    peaks: Array
    """The greatest depth of each basin."""


def split_at_necks(
    mask: RawBand, neck_share: float, least_pixels: float, deepest: int, progress: Progress
) -> RawBand:
    """A band beside `mask` in which each part of an object has a number of its own, and the rest is 0.

    A neck is cut if it is under `neck_share` of the width of the parts on both sides, and both have
    `least_pixels`. Depths are measured up to `deepest` pixels, so no neck wider than twice that is cut.
    """
    whole = mask.window
    parts = RawBand(mask.path.with_name("parts"), whole.height, whole.width, np.int32)
    peaks, sizes, necks = [np.zeros(1, np.float32)], [np.zeros(1, np.int64)], []
    count = 0
    above: tuple[Array, Array] = np.zeros((1, whole.width), np.int32), np.zeros((1, whole.width), np.float32)
    for strip in whole.tiles(_TILE, whole.width):
        around = strip.grown(deepest + 1).clipped(whole)
        numbers, depths = np.zeros(strip[2:], np.int32), np.zeros(strip[2:], np.float32)
        inside = mask.read(around)
        jobs = ((inside, around, tile, deepest) for tile in strip.tiles(_TILE, _TILE))
        with closing(in_parallel(lambda job: _basins(*job), jobs, min(core_count(), 4))) as found:
            for basins in found:
                progress((strip.row + strip.height * basins.tile.column / whole.width) / whole.height)
                place = basins.tile.relative_to(strip).slices
                numbers[place], depths[place] = basins.numbers + count * (basins.numbers > 0), basins.depths
                peaks.append(basins.peaks)
                sizes.append(np.bincount(basins.numbers.ravel())[1:])
                count += len(basins.peaks)
        parts.write(strip, numbers)
        necks.append(_necks(np.vstack([above[0], numbers]), np.vstack([above[1], depths])))
        above = numbers[-1:], depths[-1:]
    ends, widths = (np.concatenate(each, axis=-1) for each in zip(*necks, strict=True))
    joined = _joined(ends, widths, np.concatenate(peaks), np.concatenate(sizes), neck_share, least_pixels)
    for strip in parts.strips():
        parts.write(strip, joined[parts.read(strip)])
    return parts


def _basins(inside: Array, around: Window, tile: Window, deepest: int) -> _Basins:
    grown = tile.grown(deepest + 1).clipped(around)
    near = inside[grown.relative_to(around).slices]
    if near.all() or not near.any():
        # With no edge in sight there are no distances, and the tile is one basin or none.
        numbers = near[: tile.height, : tile.width].astype(np.int32)
        return _Basins(tile, numbers, numbers * np.float32(deepest), np.full(numbers.max(), deepest))
    nearest = ndimage.distance_transform_edt(near, return_distances=False, return_indices=True)
    own = tile.relative_to(grown)
    rows, columns = np.nonzero(near[own.slices])
    down, across = nearest[:, rows + own.row, columns + own.column]
    depth = np.hypot(down - rows - own.row, across - columns - own.column).clip(max=deepest)
    depth = depth.astype(np.float32)
    depths = np.zeros((tile.height + 2, tile.width + 2), np.float32)
    places = (rows + 1) * depths.shape[1] + columns + 1
    depths.ravel()[places] = depth
    uphill, steepest = places.copy(), np.zeros(len(places), np.float32)
    for step_down, step_across in _NEIGHBOURS:
        beside = places + (step_down * depths.shape[1] + step_across)
        slope = (depths.ravel()[beside] - depth) / np.float32(np.hypot(step_down, step_across))
        np.copyto(uphill, beside, where=slope > steepest)
        np.maximum(steepest, slope, out=steepest)
    # A ridge of level pixels is one peak.
    is_peak = np.zeros(depths.shape, bool)
    is_peak.ravel()[places[steepest == 0]] = True
    numbers, count = ndimage.label(is_peak)
    pointers = np.zeros(depths.size, np.int64)
    pointers[places] = uphill
    while not np.array_equal(further := pointers[uphill], uphill):
        pointers[places] = uphill = further
    numbers.ravel()[places] = numbers.ravel()[uphill]
    peaks = np.zeros(count + 1, np.float32)
    peaks[numbers[is_peak]] = depths[is_peak]
    return _Basins(tile, numbers[1:-1, 1:-1], depths[1:-1, 1:-1], peaks[1:])


def _necks(numbers: Array, depths: Array) -> tuple[Array, Array]:
    """Each pair of basins that touch, as (2, pairs), and the greatest depth at which they do."""
    pairs, widths = [], []
    for first, second in ((np.s_[1:], np.s_[:-1]), (np.s_[:, 1:], np.s_[:, :-1])):
        one, other = numbers[first], numbers[second]
        touch = np.nonzero((one != other) & (one > 0) & (other > 0))
        one, other = one[touch].astype(np.int64), other[touch].astype(np.int64)
        pairs.append(np.minimum(one, other) << 32 | np.maximum(one, other))
        widths.append(np.minimum(depths[first][touch], depths[second][touch]))
    distinct, which = np.unique(np.concatenate(pairs), return_inverse=True)
    widest = np.zeros(len(distinct), np.float32)
    np.maximum.at(widest, which, np.concatenate(widths))
    return np.stack(np.divmod(distinct, 2**32)), widest


def _joined(
    ends: Array, widths: Array, peaks: Array, sizes: Array, neck_share: float, least_pixels: float
) -> Array:
    """For each basin, the number of the part that it belongs to."""
    parents, peak, size = list(range(len(peaks))), peaks.tolist(), sizes.tolist()

    def root(basin: int) -> int:
        while parents[basin] != basin:
            parents[basin] = parents[parents[basin]]
            basin = parents[basin]
        return basin

    def join(first: int, second: int) -> None:
        parents[second] = first
        peak[first], size[first] = max(peak[first], peak[second]), size[first] + size[second]

    order = np.argsort(-widths, kind="stable")
    cuts = []
    for first, second, width in zip(*ends[:, order].tolist(), widths[order].tolist(), strict=True):
        if (first := root(first)) != (second := root(second)):
            lesser = min(peak[first], peak[second])
            # Depths on a grid wobble by a pixel along a strip of even width.
            if width < min(neck_share * lesser, lesser - 1):
                cuts.append((first, second))
            else:
                join(first, second)
    # Only now is the size of each part known.
    for first, second in cuts:
        if (first := root(first)) != (second := root(second)) and min(
            size[first], size[second]
        ) < least_pixels:
            join(first, second)
    return np.array([root(basin) for basin in range(len(parents))], np.int32)
