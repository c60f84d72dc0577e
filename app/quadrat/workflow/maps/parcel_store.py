"""The features of parcels: the mean of their pixels' features, in which the mixed rim counts for little."""

import threading
from contextlib import closing
from dataclasses import dataclass, field
from enum import IntEnum
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from quadrat.arrays import Array, Mask, PixelIndices
from quadrat.features.samples import Samples
from quadrat.features.scaling import Scaling
from quadrat.features.statistics import standard_scaling
from quadrat.features.two_crops import CELLS_A_SIDE, holds_two_crops
from quadrat.messages import Message, QuadratError
from quadrat.progress import Progress, no_progress
from quadrat.scene.scene import Scene
from quadrat.threads import in_parallel
from quadrat.tiles import Window
from quadrat.workflow.maps.feature_store import FeatureStore, Spatial

if TYPE_CHECKING:
    from quadrat.io.parcels import Parcels

# A pixel's weight is the share of its 3 x 3 neighbourhood that is in its parcel, to this power. That leaves
# 0.09 on a straight edge, and still prefers the middle of a strip that is all rim.
_RIM_POWER = 6
_LEAST_CLEAR_SHARE = 1 / 3
_COMPONENTS = 6
_SAMPLED_PIXELS, _FEWEST_SAMPLED = 10_000, 16


class Status(IntEnum):
    """What the imagery allows to be said of a parcel. From `TOO_SMALL` on, it gets no class."""

    OK = 0
    TWO_CROPS = 1
    TOO_SMALL = 2
    CLOUDED = 3
    """Or masked in any other way, or without data."""
    OUTSIDE = 4
    OVERLAPPED = 5
    """Other parcels have all of its pixels."""
    NO_SHAPE = 6

    @property
    def text(self) -> str:
        """As a file holds it, in any language."""
        return self.name.lower().replace("_", " ")

    @property
    def title(self) -> Message:
        return (
            Message("Clear"),
            Message("Seems to hold two crops"),
            Message("Too small"),
            Message("Clouded or masked"),
            Message("Outside the image"),
            Message("Covered by other parcels"),
            Message("No polygon"),
        )[self]


class _Sums(NamedTuple):
    """What one tile adds to the parcels in it."""

    numbers: Array
    all_weights: Array
    """Of their pixels, whether clear or not."""
    cells: Array
    """(parcels, cells, 2 + components): the weighted sums of 1, the squared length and the components."""
    spectra: Array
    blocks: list[Array]
    some_pixels: tuple[Array, Array]
    """The parcels and the spectra of a few of the tile's pixels."""


@dataclass
class _Means:
    lock: threading.Lock = field(default_factory=threading.Lock)
    status: Array | None = None
    spectra: Array = field(default_factory=lambda: np.empty(0))
    blocks: dict[str, Array] = field(default_factory=dict)
    """By the digest of their extractor."""
    some_pixels: list[tuple[Array, Array]] = field(default_factory=list)


# They take a pass over the whole scene, so training, the view and every export share them.
_MEANS: "WeakKeyDictionary[Parcels, _Means]" = WeakKeyDictionary()


class ParcelStore(FeatureStore):
    """Every pixel has the features of its parcel, and is valid if that parcel can be given a class."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene, caching=False)
        self.pixel_store = FeatureStore(scene)

    @property
    def parcels(self) -> "Parcels":
        assert self.scene.parcels is not None
        return self.scene.parcels

    @property
    def status(self) -> Array:
        """A `Status` for each parcel."""
        self.means(())
        status = _MEANS[self.parcels].status
        assert status is not None
        return status

    @property
    def known_status(self) -> Array | None:
        """As `status`, if that needs no waiting."""
        return _MEANS.get(self.parcels, _Means()).status

    @property
    def usable(self) -> Mask:
        """Which parcels can be given a class."""
        return np.asarray(self.status < Status.TOO_SMALL)

    def means(self, extractors: Spatial, progress: Progress = no_progress) -> Samples:
        """A row for each parcel. The first call for an extractor reads every tile that holds a parcel."""
        known = _MEANS.setdefault(self.parcels, _Means())
        if known.status is None or any(each.digest not in known.blocks for each in extractors):
            with known.lock:
                lacking = [each for each in extractors if each.digest not in known.blocks]
                if known.status is None or lacking:
                    self._average(known, lacking, progress)
        return Samples(known.spectra, {each.name: known.blocks[each.digest] for each in extractors})

    def spread(self) -> tuple[Array, Array, Array]:
        """The usable parcels' mean spectra, those of some of their pixels, and each pixel's row."""
        usable, known = self.usable, _MEANS[self.parcels]
        numbers, spectra = map(np.concatenate, zip(*known.some_pixels, strict=True))
        rows = usable.cumsum() - 1
        return known.spectra[usable], spectra[usable[numbers]], rows[numbers[usable[numbers]]]

    def tile(self, window: Window, extractors: Spatial, keep: bool = True) -> tuple[Samples, Mask]:
        return self._of(self.parcels.within(window), extractors)

    def sampled(
        self, window: Window, step: int, extractors: Spatial, keep: bool = True
    ) -> tuple[Samples, Mask]:
        down, across = -window.row % step, -window.column % step
        rest = Window(window.row + down, window.column + across, window.height - down, window.width - across)
        return self._of(self.parcels.within(rest, step), extractors)

    def at(
        self, pixels: PixelIndices, extractors: Spatial, progress: Progress = no_progress
    ) -> tuple[Samples, Mask]:
        return self._of(self.parcels.at(pixels), extractors, progress)

    labelled = at

    def remember(self, pixels: PixelIndices, samples: Samples, extractors: Spatial) -> None:
        """Every parcel is remembered already."""

    def _of(
        self, numbers: Array, extractors: Spatial, progress: Progress = no_progress
    ) -> tuple[Samples, Mask]:
        return self.means(extractors, progress)[numbers.ravel()], np.append(self.usable, False)[numbers]

    def _average(self, known: _Means, extractors: Spatial, progress: Progress) -> None:
        count, store = len(self.parcels), self.pixel_store
        components, frames = _leading_components(self.scene), _frames(self.parcels)
        all_weights = np.zeros(count)
        cells = np.zeros((count, CELLS_A_SIDE**2, 2 + components.feature_count), np.float32)
        spectra, *blocks = (
            np.zeros((count, width), np.float32)
            for width in (components.band_count, *(each.feature_count for each in extractors))
        )
        totals: list[Array] = [all_weights, cells, spectra, *blocks]
        tiles, some_pixels = store.tiles_in(self.scene.extent), []
        work = in_parallel(
            lambda tile: self._sums(tile, extractors, components, frames), tiles, store.workers(extractors)
        )
        with closing(work) as done:
            for number, sums in enumerate(done, 1):
                progress(number / len(tiles))
                if sums:
                    some_pixels.append(sums.some_pixels)
                    own = sums.all_weights, sums.cells, sums.spectra, *sums.blocks
                    for total, added in zip(totals, own, strict=True):
                        total[sums.numbers] += added
        weights = cells[..., 0].sum(axis=1)
        for total in (spectra, *blocks):
            total /= np.where(weights, weights, 1)[:, None]
        if known.status is None:
            status = self._judged(cells, all_weights)
            known.spectra, known.some_pixels, known.status = spectra, some_pixels, status
        known.blocks |= {each.digest: block for each, block in zip(extractors, blocks, strict=True)}

    def _sums(self, tile: Window, extractors: Spatial, components: Scaling, frames: Array) -> _Sums | None:
        from scipy.sparse import csr_array

        owners, weights = _owners_and_weights(self.parcels, tile)
        if not len(places := np.flatnonzero(owners >= 0)):
            return None
        numbers, rows = np.unique(owners[places], return_inverse=True)
        all_weights = np.bincount(rows, weights[places])
        samples, valid = self.pixel_store.tile(tile, extractors, keep=False)
        is_clear = valid.ravel()[places]
        places, rows = places[is_clear], rows[is_clear]
        samples, weights = samples[places], weights[places]

        def summed(keys: Array, count: int, values: Array) -> Array:
            matrix = csr_array((weights, (keys, np.arange(len(keys)))), shape=(count, len(keys)))
            return np.asarray(matrix @ values.astype(float))

        y, x = np.divmod(places, tile.width)
        centres = np.column_stack([x + tile.column + 0.5, y + tile.row + 0.5, np.ones(len(places))])
        within = np.einsum("pij,pj->pi", frames[numbers[rows]], centres)
        cell = (within * CELLS_A_SIDE).clip(0, CELLS_A_SIDE - 1).astype(np.int64) @ (CELLS_A_SIDE, 1)
        leading = components.apply(samples.spectra)
        moments = np.column_stack([np.ones(len(places)), np.square(leading).sum(axis=1), leading])
        cells = summed(rows * CELLS_A_SIDE**2 + cell, len(numbers) * CELLS_A_SIDE**2, moments)
        # Each parcel has the same chance, whatever its size.
        turns = np.random.default_rng(tile).exponential(size=len(rows)) * np.bincount(rows)[rows]
        drawn = np.argsort(turns)[: max(_SAMPLED_PIXELS * len(numbers) // len(self.parcels), _FEWEST_SAMPLED)]
        return _Sums(
            numbers,
            all_weights,
            cells.reshape(len(numbers), CELLS_A_SIDE**2, -1),
            summed(rows, len(numbers), samples.spectra),
            [summed(rows, len(numbers), samples.blocks[each.name][:]) for each in extractors],
            (numbers[rows[drawn]], samples.spectra[drawn]),
        )

    def _judged(self, cells: Array, all_weights: Array) -> Array:
        """Each parcel's status. Where several hold, the later one here is the more basic."""
        import shapely

        parcels, extent = self.parcels, self.scene.extent
        frame = shapely.box(
            extent.column, extent.row, extent.column + extent.width, extent.row + extent.height
        )
        unseen = np.flatnonzero(all_weights == 0)
        inside = shapely.area(shapely.intersection(parcels.shapes[unseen], frame))
        status = np.zeros(len(parcels), np.uint8)
        status[holds_two_crops(cells[..., 2:], cells[..., 0], cells[..., 1].sum(axis=1))] = Status.TWO_CROPS
        status[cells[..., 0].sum(axis=1) < _LEAST_CLEAR_SHARE * all_weights] = Status.CLOUDED
        middles = shapely.get_coordinates(shapely.point_on_surface(parcels.shapes[unseen[inside > 0]]))
        status[unseen] = Status.TOO_SMALL
        if len(middles):
            column, row = np.floor(middles).astype(np.int64).T
            is_taken = parcels.at(row * parcels.grid.width + column) >= 0
            status[unseen[inside > 0][is_taken]] = Status.OVERLAPPED
        status[parcels.is_too_small] = Status.TOO_SMALL
        status[unseen[inside < shapely.area(parcels.shapes[unseen]) / 2]] = Status.OUTSIDE
        status[shapely.is_empty(parcels.shapes)] = Status.NO_SHAPE
        if not (status < Status.TOO_SMALL).any():
            raise QuadratError(
                "Every parcel of {path} is too small for the image's pixels, clouded or outside the image. "
                "Use finer or clearer imagery.",
                path=parcels.layer.path,
            )
        return status


def _owners_and_weights(parcels: "Parcels", tile: Window) -> tuple[Array, Array]:
    """The parcel and the weight of each pixel of a tile, row by row."""
    around = tile.grown(1).clipped(parcels.grid.window)
    padded, own = np.pad(parcels.within(around), 1, constant_values=-1), tile.relative_to(around)

    def shifted(down: int, across: int) -> Array:
        return padded[Window(own.row + down, own.column + across, own.height, own.width).slices]

    owners, alike = shifted(1, 1), np.zeros((tile.height, tile.width), np.uint8)
    for down, across in np.ndindex(3, 3):
        alike += shifted(down, across) == owners
    return owners.ravel(), ((np.arange(10) / 9) ** _RIM_POWER)[alike.ravel()]


def _leading_components(scene: Scene) -> Scaling:
    """The first few principal components of the standardised bands."""
    standard = standard_scaling(scene.typical.values)
    features = standard.apply(scene.typical.values)
    axes = np.linalg.eigh(features.T @ features)[1][:, -_COMPONENTS:]
    return Scaling(standard.offset, standard.factor[:, None] * axes)


def _frames(parcels: "Parcels") -> Array:
    """(parcels, 2, 3): from (column, row, 1) to a place from 0 to 1 along each side of the parcel's box.

    The box is turned to fit the parcel, since crops are sown along its sides.
    """
    import shapely

    frames, placed = np.zeros((len(parcels), 2, 3)), parcels.sizes > 0
    boxes = shapely.get_exterior_ring(shapely.oriented_envelope(parcels.shapes[placed]))
    origin, first, last = (shapely.get_coordinates(shapely.get_point(boxes, corner)) for corner in (0, 1, 3))
    sides = np.stack([first - origin, last - origin], axis=1)
    sides /= np.square(sides).sum(axis=2, keepdims=True) + 1e-12
    frames[placed] = np.concatenate([sides, -sides @ origin[..., None]], axis=2)
    return frames
