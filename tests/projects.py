"""What a project shows and exports, for tests that need no window."""

import numpy as np
import rasterio

from quadrat.io.exports.map_writer import without_left_out
from quadrat.progress import no_progress
from quadrat.workflow.maps.recipe import MapOutputs
from quadrat.workflow.session.project_map import ProjectMap
from quadrat.workflow.session.rounds import Rounds


def trained(session):
    rounds = Rounds(session)
    rounds.accept(rounds.job(ask=False)(no_progress))
    return rounds.result


def read(path):
    with rasterio.open(path) as dataset:
        return dataset.read().squeeze()


def exported(session, result, folder):
    """The map and its confidence, after checking that the view shows the same."""
    current = ProjectMap.of(session, result)
    current.write(MapOutputs(folder / "map.tif", folder / "confidence.tif"))
    codes, view = read(folder / "map.tif"), current.tiled(result.lattice)
    shown = np.zeros_like(codes)
    for window in view.store.tiles_in(session.scene.grid.window):
        shown[window.slices] = view.tile(window).codes
    assert np.array_equal(without_left_out(shown, session.classes), codes)
    assert np.array_equal(view.codes_at(np.arange(0, codes.size, 97)), shown.ravel()[::97])
    return codes, read(folder / "confidence.tif")
