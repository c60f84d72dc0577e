"""The map of one model, made piece by piece as it is looked at."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from quadrat.arrays import Array, ClassCodes, Mask, PixelIndices
from quadrat.decision import BY_VOTE, Decision
from quadrat.edits import MapEdit, edited
from quadrat.features.cleanup import Cleanup
from quadrat.features.samples import Samples
from quadrat.features.statistics import standard_scaling
from quadrat.io.exports.map_writer import MapTile
from quadrat.learning.distances import squared_distances
from quadrat.learning.model import Model
from quadrat.legend import MapClass
from quadrat.progress import Progress, no_progress
from quadrat.tiles import Window
from quadrat.workflow.maps.lattice import Lattice
from quadrat.workflow.maps.mapping import decided
from quadrat.workflow.maps.tiled_map import TiledMap

_LANDMARKS = 300
Reading = Callable[[Samples, Mask], Sequence[Array]]
"""Some uint8 figures for each of the samples, 0 where one is not valid."""


class LiveMap(TiledMap):
    def __init__(
        self,
        lattice: Lattice,
        model: Model,
        classes: Sequence[MapClass],
        cleanup: Cleanup,
        decision: Decision = BY_VOTE,
        edits: Sequence[MapEdit] = (),
    ) -> None:
        super().__init__(lattice.store, classes, cleanup, edits)
        self.lattice, self.model, self.decision = lattice, model, decision

    def at(self, pixel: int) -> tuple[int, int]:
        """A question lies on the lattice, so its tile need not be computed."""
        (row, column), step = divmod(pixel, self._extent.width), self.lattice.step
        [point], [done] = self.lattice.points_in(Window(row, column, 1, 1), step)
        if self.cleanup.halo or row % step or column % step or point < 0 or not done:
            return super().at(pixel)
        found = decided(self.model, self.decision, *self.lattice.samples_at(point))
        [code], [confidence] = edited(self.edits, np.array([pixel]), *found)
        return int(code), int(confidence)

    def codes_at(self, pixels: PixelIndices, progress: Progress = no_progress) -> ClassCodes:
        if self.cleanup.halo:
            return super().codes_at(pixels, progress)
        samples, valid = self.store.at(pixels, self.model.space.spatial, progress)
        return edited(self.edits, pixels, *decided(self.model, self.decision, samples, valid))[0]

    def probability(self, window: Window, step: int, code: int) -> tuple[Array, Mask]:
        """A class's, in percent, for a tile as `tile` takes it; and which pixels have data."""
        own = self.model.classifier.codes == code

        def read(samples: Samples, valid: Mask) -> Sequence[Array]:
            return self.model.predict_with_probabilities(samples, valid).percent[:, own].sum(axis=1), valid

        percent, valid = self._planes(window, step, read)
        return percent, valid > 0

    def unfinished(self, window: Window, step: int) -> MapTile:
        return MapTile(window, *self._planes(window, step, partial(decided, self.model, self.decision)))

    def _planes(self, window: Window, step: int, read: Reading) -> Array:
        store, spatial = self.store, self.model.space.spatial

        def shaped(samples: Samples, valid: Mask) -> Array:
            return np.array(read(samples, valid.ravel()), np.uint8).reshape(-1, *valid.shape)

        if step == 1:
            return shaped(*store.tile(window, spatial))
        if store.scene.is_table:
            values, valid = store.scene.read(window, step)
            return shaped(Samples(values.reshape(len(values), -1).T), valid)
        if step >= self.lattice.step:
            points, done = self.lattice.points_in(window, step)
            samples, valid = self.lattice.samples_at(points.ravel())
            planes = shaped(samples, valid.reshape(points.shape) & (points >= 0))
            if not done.all():
                self._guess(planes, window, step, ~done, read)
            return planes
        planes = np.zeros((2, -(-window.height // step), -(-window.width // step)), np.uint8)
        for part in store.tiles_in(window):
            own = shaped(*store.sampled(part, step, spatial))
            planes[
                :, *Window(*(side // step for side in part.relative_to(window)[:2]), *own.shape[1:]).slices
            ] = own
        return planes

    def _guess(self, planes: Array, window: Window, step: int, waiting: Mask, read: Reading) -> None:
        """Where the lattice is not there yet, a pixel takes after the likest spectrum where it is."""
        points = np.random.default_rng(0).permutation(self.lattice.valid_points())[:_LANDMARKS]
        if len(points):
            known = self.lattice.samples_at(points)
            values, valid = self.store.scene.read(window, step)
            scaling = standard_scaling(known[0].spectra)
            spectra, landmarks = values[:, waiting & valid].T, scaling.apply(known[0].spectra)
            nearest = [
                squared_distances(scaling.apply(some), landmarks).argmin(axis=1)
                for some in np.array_split(spectra, len(spectra) // 4096 + 1)
            ]
            planes[:, waiting & valid] = np.array(read(*known))[:, np.concatenate(nearest)]
