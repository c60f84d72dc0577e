"""What only the values can tell about two parts."""

import numpy as np
import pytest
from affine import Affine

from image_files import UTM, opened, whole, write_raster
from quadrat.messages import QuadratError
from quadrat.project.model_bands import ModelBands
from quadrat.scene.spec import Correction, Doubt


@pytest.fixture(scope="module")
def values(pines):
    return whole(opened(pines / "image.tif")).values[[20, 50, 130], :48, :48]


def east(path, values, pixel=1):
    return write_raster(
        path, values, transform=UTM["transform"] @ Affine.translation(24, 0) @ Affine.scale(pixel)
    )


def test_unnamed_bands_in_another_order_are_refused_until_they_are_named(values, tmp_path):
    tiles = (
        write_raster(tmp_path / "west.tif", values[..., :24]),
        east(tmp_path / "east.tif", values[::-1, :, 24:]),
    )
    with pytest.raises(Doubt, match="in the order 3,2,1"):
        opened(*tiles)
    with pytest.raises(QuadratError, match="in the order 3,2,1"):
        ModelBands.of(opened(tiles[0])).matching(opened(tiles[1]))
    names = ("green", "nir", "swir1")
    named = Correction("west.tif", band_names=names), Correction("east.tif", band_names=names[::-1])
    np.testing.assert_array_equal(whole(opened(*tiles, corrections=named)).values, values)


def test_decibels_beside_linear_power_are_offered_no_scale(values, tmp_path):
    power = values[:2] / 1e5
    dates = (
        write_raster(tmp_path / "20200101.tif", power),
        write_raster(tmp_path / "20200113.tif", 10 * np.log10(power)),
    )
    with pytest.raises(Doubt, match="decibels") as caught:
        opened(*dates)
    assert len(caught.value.answers) == 2


def test_a_coarser_tile_is_read_on_the_finer_grid_and_named(values, tmp_path):
    scene = opened(
        write_raster(tmp_path / "a.tif", values[..., :24]), east(tmp_path / "b.tif", values[:, ::2, 24::2], 2)
    )
    np.testing.assert_array_equal(whole(scene).values[:, ::2, ::2], values[:, ::2, ::2])
    assert any("coarser pixels" in str(note) and "b.tif" in str(note) for note in scene.notes)
