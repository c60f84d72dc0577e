import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import rasterio

from array_image import ArrayImage
from quadrat.io.images.image import ImageSpec
from quadrat.io.images.opening import open_image
from quadrat.messages import QuadratError
from quadrat.progress import Cancelled
from quadrat.tiles import Window
from quadrat.workflow.maps.mapping import export_map, map_tile
from quadrat.workflow.maps.threads import in_parallel
from quadrat.workflow.maps.tile_features import TileFeatures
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
def image(values):
    return ArrayImage(values)


@pytest.fixture(scope="module")
def models(image):
    return {
        with_context: train_model(image, with_context, projected=not with_context)
        for with_context in (False, True)
    }


def exported(image, model, folder, with_confidence=True):
    paths = [folder / "map.tif", folder / "confidence.tif"][: 1 + with_confidence]
    export_map(image, model, CLASSES, paths[0], confidence_path=paths[1] if with_confidence else None)
    return [
        (lambda band: band.read(band.grid.window).values[0])(open_image(ImageSpec((path,)))) for path in paths
    ]


@pytest.mark.parametrize("with_context", [False, True])
def test_the_view_equals_the_export_bit_for_bit(image, values, models, with_context, tmp_path):
    model = models[with_context]
    codes, confidence = exported(image, model, tmp_path)
    # The view's features have a context filter even while the model does without.
    features = TileFeatures(image, models[True].context)
    windows = list(image.grid.window.tiles(features.tile_size, features.tile_size))
    with ThreadPoolExecutor(3) as pool:
        for tile in pool.map(lambda window: map_tile(features, model, window), windows + windows[::-1]):
            np.testing.assert_array_equal(tile.codes, codes[tile.window.slices])
            np.testing.assert_array_equal(tile.confidence, confidence[tile.window.slices])
    np.testing.assert_array_equal(exported(image, model, tmp_path, with_confidence=False)[0], codes)

    is_nodata = np.isnan(values).any(axis=0)
    np.testing.assert_array_equal(codes == 0, is_nodata)
    np.testing.assert_array_equal(confidence == 0, is_nodata)
    truth = np.tile(pines_arrays()[1], (2, 4))
    assert np.mean((codes == truth)[(truth > 0) & ~is_nodata]) > (0.8 if with_context else 0.6)


def test_no_seam_shows_where_tiles_meet(image, models, tmp_path):
    [codes] = exported(image, models[True], tmp_path, with_confidence=False)
    in_one_piece = map_tile(TileFeatures(image, models[True].context), models[True], image.grid.window).codes
    assert np.mean(codes[:, 252:260] == in_one_piece[:, 252:260]) > 0.995


@pytest.mark.parametrize("interleave", ["band", "pixel"])
def test_a_file_that_is_mapped_by_rows_equals_the_views_tiles(image, values, models, interleave, tmp_path):
    stored = open_image(ImageSpec((write_image(tmp_path / "image.tif", values, interleave=interleave),)))
    assert stored.stored_by_rows
    codes, confidence = exported(stored, models[False], tmp_path)
    for window in image.grid.window.tiles(256, 256):
        tile = map_tile(TileFeatures(image, None), models[False], window)
        np.testing.assert_array_equal(tile.codes, codes[window.slices])
        np.testing.assert_array_equal(tile.confidence, confidence[window.slices])


@pytest.mark.parametrize("window", [Window(0, 0, HEIGHT, WIDTH), Window(5, 131, 200, 301)])
def test_a_preview_picks_the_same_pixels(image, models, window):
    features = TileFeatures(image, models[True].context)
    for with_context, agreement in ((False, 1), (True, 0.75)):
        full, preview = (map_tile(features, models[with_context], window, step).codes for step in (1, 3))
        assert np.mean(full[::3, ::3] == preview) >= agreement
        np.testing.assert_array_equal(full[::3, ::3] == 0, preview == 0)


def test_labelled_pixels_get_the_features_that_they_are_mapped_with(image, models):
    context = models[True].context
    window = Window(256, 256, HEIGHT - 256, 256)
    tile, _ = TileFeatures(image, context).tile(window)
    found = TileFeatures(image, context, cache_bytes=0).at(
        np.array([289 * WIDTH + 511, 0, 280 * WIDTH + 256])
    )
    np.testing.assert_array_equal(found.context[[0, 2]], tile.context[[-1, 24 * 256]])
    np.testing.assert_array_equal(found.spectra[[0, 2]], tile.spectra[[-1, 24 * 256]])
    assert TileFeatures(image, context).at(np.empty(0, int)).context.shape == (0, context.feature_count)


def test_the_cache_saves_reading_until_it_is_full(image, monkeypatch):
    reads, read = [], image.read
    monkeypatch.setattr(image, "read", lambda window, step: reads.append(window.column) or read(window, step))
    features = TileFeatures(image, None, cache_bytes=2 * 10 * 10 * (40 * 4 + 1))
    for column in (0, 10, 0, 10, 20, 0):
        features.tile(Window(0, column, 10, 10))
    assert reads == [0, 10, 20, 0]


@pytest.mark.parametrize("failure", [Cancelled(), QuadratError("The disk went away.")])
def test_a_stopped_export_keeps_the_previous_map_and_leaves_nothing(
    image, models, failure, tmp_path, monkeypatch
):
    exported(image, models[False], tmp_path)
    before, threads = {path: path.read_bytes() for path in tmp_path.iterdir()}, threading.active_count()

    def stop(*_):
        raise failure

    if isinstance(failure, QuadratError):
        monkeypatch.setattr(image, "read", stop)
    with pytest.raises(type(failure)):
        export_map(image, models[True], CLASSES, tmp_path / "map.tif", progress=stop)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    assert threading.active_count() == threads


def test_an_export_never_replaces_its_image(values, models, tmp_path):
    path = write_image(tmp_path / "image.tif", values[:, :20, :20])
    with pytest.raises(QuadratError, match="input"):
        export_map(open_image(ImageSpec((path,))), models[False], CLASSES, path)
    with rasterio.open(path) as dataset:
        assert dataset.count == len(values)


def test_workers_run_only_a_little_ahead():
    started = []
    results = in_parallel(lambda job: started.append(job) or -job, range(1000), workers=2)
    assert [next(results) for _ in range(3)] == [0, -1, -2]
    results.close()
    assert len(started) <= 7
