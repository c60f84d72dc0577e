"""A scene at another pixel size."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rasterio.warp import Resampling, reproject

from quadrat.scene.opening import array_scene, open_scene
from quadrat.scene.resampled_scene import ResampledScene
from quadrat.scene.spec import SceneSpec
from quadrat.tiles import Window
from trained_models import pines_arrays, write_image


@pytest.mark.parametrize(
    ("factor", "method"), [(4, Resampling.average), (2.5, Resampling.average), (0.25, Resampling.lanczos)]
)
def test_it_agrees_with_gdal(factor, method, tmp_path):
    values = pines_arrays()[0][::70, :60, :80].astype(np.float32)
    if factor > 1:
        values[:, 10:23, 17:41] = np.nan
    source = open_scene(SceneSpec((write_image(tmp_path / "image.tif", values),)))
    scene = ResampledScene(source, factor, factor)
    expected = np.empty((3, scene.grid.height, scene.grid.width), np.float32)
    grids = {"src_transform": source.grid.transform, "dst_transform": scene.grid.transform}
    reproject(values, expected, **grids, src_crs=32616, dst_crs=32616, resampling=method, src_nodata=np.nan)
    found, valid = scene.read(scene.grid.window)
    assert (valid == np.isfinite(expected[0])).all()
    # At the image's edge GDAL cuts its kernel short, where we repeat the last pixel.
    inner = valid if factor > 1 else np.pad(valid[12:-12, 12:-12], 12)
    np.testing.assert_allclose(found[:, inner], expected[:, inner], rtol=1e-5)
    assert scene.area_counts()[::3] == (valid.sum(), (~valid).sum())


@given(st.floats(0.2, 9), st.floats(0.2, 9), st.sampled_from(["u1", "i2", "f4"]), st.integers(0, 99))
def test_a_pixel_is_the_same_however_it_is_read(across, down, dtype, seed):
    random = np.random.default_rng(seed)
    source = array_scene(
        random.uniform(1, 250, (2, 23, 31)).astype(dtype), SceneSpec(()), valid=random.random((23, 31)) < 0.7
    )
    scene = ResampledScene(source, across, down)
    values, valid = scene.read(whole := scene.grid.window)
    assert values.dtype == dtype
    part = Window(*random.integers(whole[2:]).tolist(), 7, 9).clipped(whole)
    assert (scene.read(part).values == values[:, *part.slices]).all()
    pixels, spectra, are_valid = scene.read_pixels(random.integers(whole.size, size=30))
    assert (spectra == values.reshape(2, -1).T[pixels]).all() and (are_valid == valid.flat[pixels]).all()
    assert scene.read(whole, 4).valid.shape == valid[::4, ::4].shape
    sample = scene.sample(20)
    assert sample.valid.all() and 0 < len(set(sample.pixels)) == len(sample.pixels) <= 20
