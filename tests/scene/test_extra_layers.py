"""Extra layers and indices."""

import numpy as np
import pytest
import rasterio
from affine import Affine
from rasterio.warp import transform

import quadrat as api
from command_line import quadrat, quadrat_json
from image_files import UTM, assert_valid, cube, opened, whole, write_raster
from quadrat.messages import QuadratError
from quadrat.project.model_bands import ModelBands
from quadrat.scene.scene import BandRole
from quadrat.scene.spec import Extra


@pytest.fixture
def image(tmp_path):
    with rasterio.open(write_raster(tmp_path / "image.tif", cube(4) * 10), "r+") as dataset:
        dataset.descriptions = ["blue", "green", "red", "nir"]
    return tmp_path / "image.tif"


@pytest.fixture
def dem(tmp_path):
    """In degrees, rising by 1 m in 10 to the east."""
    [west], [north] = transform(UTM["crs"], "EPSG:4326", [499_800], [4_000_200])
    place = Affine(0.0003, 0, west, 0, -0.0003, north)
    rows, columns = np.indices((40, 50)).reshape(2, -1) + 0.5
    x, _ = transform("EPSG:4326", UTM["crs"], *(place @ (columns, rows)))
    heights = (np.reshape(x, (40, 50)) - 499_000) / 10
    return write_raster(tmp_path / "srtm.tif", heights.astype("f4"), crs="EPSG:4326", transform=place)


def test_a_dem_in_degrees_is_interpolated_and_brings_its_slope(image, dem):
    scene = api.open_scene(image, add=dem)
    assert scene.grid == opened(image).grid and scene.fingerprint == opened(image).fingerprint
    assert [band.role for band in scene.bands[3:]] == [BandRole.IMAGERY, BandRole.EXTRA, BandRole.EXTRA]
    values = whole(scene).values
    np.testing.assert_allclose(values[4], 100.5 + np.indices((37, 53))[1], atol=0.01)
    np.testing.assert_allclose(values[5], np.degrees(np.arctan(0.1)), atol=0.02)
    np.testing.assert_array_equal(scene.read_pixels(np.arange(37 * 53)).values.T, values.reshape(6, -1))


def test_a_finer_layer_is_averaged_and_its_gaps_remove_nothing(image, tmp_path):
    canopy = np.random.default_rng(0).random((100, 150), np.float32)
    canopy[:5, :5] = -9999
    finer = UTM["transform"] @ Affine.scale(0.2)
    scene = api.open_scene(image, add=write_raster(tmp_path / "chm.tif", canopy, transform=finer))
    assert_valid(scene, np.ones((37, 53), bool))
    [heights] = whole(scene).values[4:]
    np.testing.assert_allclose(
        heights[2:20, :30], canopy.reshape(20, 5, 30, 5).mean(axis=(1, 3))[2:], atol=1e-4
    )
    assert heights[0, 0] == heights[30, 40] == pytest.approx(0.5, abs=0.02)
    assert any("no data in 69%" in str(note) or "no data in 70%" in str(note) for note in scene.notes)


def test_codes_are_never_mixed_and_tiles_are_one_layer(image, tmp_path):
    soils = np.random.default_rng(0).choice(np.array([10, 20, 90], np.uint8), (2, 13, 9))
    tiles = [
        write_raster(
            tmp_path / f"soil_{at}.tif", own, transform=UTM["transform"] @ Affine(3, 0, 27 * at, 0, 3, 0)
        )
        for at, own in enumerate(soils)
    ]
    [found] = whole(api.open_scene(image, add=tiles)).values[4:]
    np.testing.assert_array_equal(found, np.hstack(soils).repeat(3, 0).repeat(3, 1)[:37, :53])


def test_a_layer_elsewhere_is_refused(image, tmp_path):
    far = write_raster(tmp_path / "far.tif", cube(1), transform=Affine(10, 0, 600_000, 0, -10, 4_000_000))
    assert "wholly outside" in quadrat("info", image, "--add", far).err


def test_a_model_checks_extra_layers_and_brings_its_indices(image, dem):
    bands = ModelBands.of(api.open_scene(image, add=dem, indices="ndvi"))
    assert bands.matching(api.open_scene(image, add=dem)).bands[-1].name == "NDVI"
    for extras in ((), (Extra(dem, False),), (Extra(dem, False), Extra(image.with_name("srtm.tif"), False))):
        with pytest.raises(QuadratError, match="extra layers"):
            bands.matching(opened(image, extras=extras))
    with pytest.raises(QuadratError, match="extra layers: none"):
        ModelBands.of(opened(image)).matching(api.open_scene(image, add=dem))


def test_indices_are_of_reflectance_and_found_by_wavelength(image):
    blue, _, red, nir = cube(4) / 1000
    *_, ndvi, evi = whole(api.open_scene(image, indices=["NDVI", "EVI"])).values
    np.testing.assert_allclose(ndvi, (nir - red) / (nir + red), atol=1e-5)
    steady = abs(nir + 6 * red - 7.5 * blue + 1) > 0.3
    np.testing.assert_allclose(
        evi[steady], (2.5 * (nir - red) / (nir + 6 * red - 7.5 * blue + 1 + 1e-12))[steady], atol=1e-4
    )
    possible = quadrat_json("info", image)["possible_indices"]
    assert "NDWI" in possible and "NBR" not in possible
    assert np.isfinite(whole(api.open_scene(image, indices=possible)).values).all()
    assert "lacks" in quadrat("info", image, "--index", "NBR").err
    assert "no index" in quadrat("info", image, "--index", "__import__").err
