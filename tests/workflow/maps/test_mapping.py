import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import rasterio

from array_scene import ArrayScene
from quadrat.io.exports.map_writer import NO_CLEANUP
from quadrat.messages import QuadratError
from quadrat.progress import Cancelled
from quadrat.scene.opening import open_scene
from quadrat.scene.spec import SceneSpec
from quadrat.threads import in_parallel
from quadrat.tiles import Window
from quadrat.workflow.maps import feature_store, lattice
from quadrat.workflow.maps.feature_store import FeatureStore
from quadrat.workflow.maps.lattice import Lattice
from quadrat.workflow.maps.live_map import LiveMap
from quadrat.workflow.maps.map_job import write_map
from quadrat.workflow.maps.recipe import MapOutputs, MapRecipe
from trained_models import CLASSES, pines_arrays, train_model, write_image

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
HEIGHT, WIDTH = 290, 580


@pytest.fixture(scope="module")
def values():
    """Two rows of three tiles, with a hole across a seam and one tile that is all nodata."""
    values = np.tile(pines_arrays()[0][::5], (1, 2, 4)).astype(np.float32)
    values[:, 240:270, 200:300] = values[:, 256:, 512:] = values[3, 7, 9] = np.nan
    return values


@pytest.fixture(scope="module")
def scene(values):
    return ArrayScene(values)


@pytest.fixture(scope="module")
def models(scene):
    return {
        with_context: train_model(scene, with_context, projected=not with_context)
        for with_context in (False, True)
    }


def live(scene, model):
    return LiveMap(Lattice(FeatureStore(scene), model.space.spatial), model, CLASSES, NO_CLEANUP)


def exported(scene, model, folder, with_confidence=True):
    paths = [folder / "map.tif", folder / "confidence.tif"][: 1 + with_confidence]
    write_map(scene, model, CLASSES, MapRecipe().to(MapOutputs(*paths)))
    return [
        (lambda band: band.read(band.grid.window).values[0])(open_scene(SceneSpec((path,)))) for path in paths
    ]


@pytest.mark.parametrize("with_context", [False, True])
def test_the_view_equals_the_export_bit_for_bit(scene, values, models, with_context, tmp_path):
    model = models[with_context]
    codes, confidence = exported(scene, model, tmp_path)
    view = live(scene, model)
    windows = list(scene.grid.window.tiles(view.tile_size, view.tile_size))
    with ThreadPoolExecutor(3) as pool:
        for tile in pool.map(view.tile, windows + windows[::-1]):
            np.testing.assert_array_equal(tile.codes, codes[tile.window.slices])
            np.testing.assert_array_equal(tile.confidence, confidence[tile.window.slices])
    np.testing.assert_array_equal(exported(scene, model, tmp_path, with_confidence=False)[0], codes)

    is_nodata = np.isnan(values).any(axis=0)
    np.testing.assert_array_equal(codes == 0, is_nodata)
    np.testing.assert_array_equal(confidence == 0, is_nodata)
    truth = np.tile(pines_arrays()[1], (2, 4))
    assert np.mean((codes == truth)[(truth > 0) & ~is_nodata]) > (0.8 if with_context else 0.6)


def test_no_seam_shows_where_tiles_meet(scene, models, tmp_path):
    [codes] = exported(scene, models[True], tmp_path, with_confidence=False)
    in_one_piece = live(scene, models[True]).tile(scene.grid.window).codes
    assert np.mean(codes[:, 252:260] == in_one_piece[:, 252:260]) > 0.995


@pytest.mark.parametrize("interleave", ["band", "pixel"])
def test_a_file_that_is_mapped_by_rows_equals_the_views_tiles(scene, values, models, interleave, tmp_path):
    stored = open_scene(SceneSpec((write_image(tmp_path / "image.tif", values, interleave=interleave),)))
    assert stored.stored_by_rows
    codes, confidence = exported(stored, models[False], tmp_path)
    for window in scene.grid.window.tiles(256, 256):
        tile = live(scene, models[False]).tile(window)
        np.testing.assert_array_equal(tile.codes, codes[window.slices])
        np.testing.assert_array_equal(tile.confidence, confidence[window.slices])


@pytest.mark.parametrize("with_context", [False, True])
def test_the_zoomed_out_view_is_the_export_sampled(scene, models, with_context, tmp_path, monkeypatch):
    monkeypatch.setattr(lattice, "_MOST_POINTS", 12_000)
    [codes], view = exported(scene, models[with_context], tmp_path, False), live(scene, models[with_context])
    view.lattice.fill(count=4)
    assert view.lattice.step == 4 and view.lattice.share_done < 1
    assert np.array_equal(view.tile(scene.grid.window, 4).codes > 0, codes[::4, ::4] > 0)
    view.lattice.fill()
    for step in (2, 4, 16):
        assert np.array_equal(view.tile(scene.grid.window, step).codes, codes[::step, ::step])


def test_labelled_pixels_get_the_features_that_they_are_mapped_with(scene, models):
    spatial, store = models[True].space.spatial, FeatureStore(scene)
    tile = store.tile(Window(256, 256, HEIGHT - 256, 256), spatial)[0][np.array([-1, 24 * 256])]
    store.labelled(np.array([280 * WIDTH + 256]), spatial)
    found = store.labelled(np.array([289 * WIDTH + 511, 0, 280 * WIDTH + 256]), spatial)[0][np.array([0, 2])]
    np.testing.assert_array_equal(models[True].space.features(found), models[True].space.features(tile))


def test_the_cache_saves_reading_until_it_is_full(scene, monkeypatch):
    reads, read = [], scene.read
    monkeypatch.setattr(scene, "read", lambda window: reads.append(window.column) or read(window))
    monkeypatch.setattr(feature_store, "_TILE_BYTES", 2 * 10 * 10 * 40 * 4)
    store = FeatureStore(scene)
    for column in (0, 10, 0, 10, 20, 0):
        store.tile(Window(0, column, 10, 10), ())
    assert reads == [0, 10, 20, 0]


@pytest.mark.parametrize("failure", [Cancelled(), QuadratError("The disk went away.")])
def test_a_stopped_export_keeps_the_previous_map_and_leaves_nothing(
    scene, models, failure, tmp_path, monkeypatch
):
    exported(scene, models[False], tmp_path)
    before, threads = {path: path.read_bytes() for path in tmp_path.iterdir()}, threading.active_count()

    def stop(*_):
        raise failure

    if isinstance(failure, QuadratError):
        monkeypatch.setattr(scene, "read", stop)
    with pytest.raises(type(failure)):
        write_map(
            scene, models[True], CLASSES, MapRecipe().to(MapOutputs(tmp_path / "map.tif")), progress=stop
        )
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    assert threading.active_count() == threads


def test_an_export_never_replaces_its_image(values, models, tmp_path):
    path = write_image(tmp_path / "image.tif", values[:, :20, :20])
    with pytest.raises(QuadratError, match="input"):
        write_map(open_scene(SceneSpec((path,))), models[False], CLASSES, MapRecipe().to(MapOutputs(path)))
    with rasterio.open(path) as dataset:
        assert dataset.count == len(values)


def test_workers_run_only_a_little_ahead():
    started = []
    results = in_parallel(lambda job: started.append(job) or -job, range(1000), workers=2)
    assert [next(results) for _ in range(3)] == [0, -1, -2]
    results.close()
    assert len(started) <= 7
