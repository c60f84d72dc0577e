"""Each strategy's last map from the first seed, and the truth, at a size for showing side by side."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from quadrat.arrays import Array
from quadrat.io.exports.map_writer import NO_CLEANUP
from quadrat.labels import Labels
from quadrat.messages import tr
from quadrat.progress import Progress, no_progress
from quadrat.scene.scene import Scene
from quadrat.scene.spectra_table import SpectraTable
from quadrat.workflow.experiments.simulation import Run
from quadrat.workflow.maps.feature_store import FeatureStore
from quadrat.workflow.maps.lattice import Lattice
from quadrat.workflow.maps.live_map import LiveMap

_LONGEST_SIDE = 640


def small_maps(
    scene: Scene, truth: Labels, runs: Mapping[str, Sequence[Run]], progress: Progress = no_progress
) -> dict[str, Array]:
    """Codes by title. A table's rows lie nowhere, so it has no maps."""
    if isinstance(scene, SpectraTable) and scene.table is not None:
        return {}
    models = {name: model for name, own in runs.items() if (model := own[0].model) is not None}
    spatial = {each.digest: each for model in models.values() for each in model.space.spatial}
    lattice, grid = Lattice(FeatureStore(scene), list(spatial.values())), scene.grid
    step = 2 ** max(0, math.ceil(math.log2(max(grid.height, grid.width) / _LONGEST_SIDE)))
    shape = math.ceil(grid.height / step), math.ceil(grid.width / step)
    known = np.zeros(shape, np.uint8)
    known[truth.pixels // grid.width // step, truth.pixels % grid.width // step] = truth.codes
    if not scene.is_table:
        lattice.fill(progress)
    maps = {
        name: LiveMap(lattice, model, (), NO_CLEANUP).sampled(grid.window, step).codes
        for name, model in models.items()
    }
    return {tr("Truth"): known, **maps}
