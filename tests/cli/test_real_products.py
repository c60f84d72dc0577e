"""Real products, from their folders to a map."""

import shutil

import numpy as np
import pytest
import rasterio

from command_line import quadrat_json
from image_files import cube, opened, whole, write_raster
from quadrat.render.composite import presets
from quadrat.workflow.session.starting import images_and_labels

LANDSAT = {
    "LC08_L2SP_008059": (21_323, 84_502, 156_319),
    "LC08_L2SP_098084": (198, 1_241, 2_161),
    "LE07_L2SP": (1_630, 1_779, 191),
    "LT05_L2SP": (1_911, 1_270, 419),
    "LC08_L1TP": (160, 1_255, 2_185),
    "LE07_L1TP": (194, 188, 18),
}


def counts(*arguments):
    found = quadrat_json("info", *arguments)
    return found["valid_pixels"], found["nodata_pixels"], found["masked_pixels"]


@pytest.mark.parametrize("name", LANDSAT)
def test_a_landsat_product_opens_by_its_folder_or_any_of_its_metadata(shared, name):
    [folder] = (shared / "products/landsat").glob(f"{name}*")
    for path in (folder, *folder.glob("*_MTL.*")):
        assert counts(path) == LANDSAT[name]
        assert images_and_labels([path], False) == ([path], [])


@pytest.mark.parametrize("pattern", ["landsat/LC08_L2SP_008059*", "sentinel2/S2A_29RKH*"])
def test_the_main_job_on_a_real_product(shared, tmp_path, pattern):
    """The truth is made from the brightness of the near infrared, so that it is known everywhere."""
    [folder] = (shared / "products").glob(pattern)
    scene = opened(folder)
    infrared = min(scene.used_bands, key=lambda band: abs(scene.bands[band].wavelength - 850))
    values, valid = scene.read(scene.grid.window, bands=[infrared])[0][0], whole(scene).valid
    truth = valid * np.where(values > np.median(values[valid]), 311, 211).astype("u2")
    place = {"crs": scene.grid.crs, "transform": scene.grid.transform}
    chosen = np.random.default_rng(0).random(truth.shape) < 300 / valid.sum()
    labels = write_raster(tmp_path / "labels.tif", truth * chosen, **place)
    quadrat_json("classify", folder, "--labels", labels, "--out", tmp_path / "map.tif")
    with rasterio.open(tmp_path / "map.tif") as dataset:
        assert (dataset.crs, dataset.transform) == tuple(place.values())
        assert np.array_equal(dataset.read(1) > 0, valid) and (dataset.read(1) == truth)[valid].mean() > 0.93


def test_landsat_and_sentinel_declare_their_reflectance(shared, tmp_path):
    level_2 = opened(next((shared / "products/landsat").glob("LC08_L2SP_098*")))
    assert (level_2.bands[0].units, level_2.bands[7].units) == ((2.75e-05, -0.2), (0.00341802, 149))
    for metadata in (shared / "products/sentinel2/metadata").glob("*/MTD*"):
        shutil.copyfile(metadata, tmp_path / metadata.name)
        band = opened(write_raster(tmp_path / "B04.tif", cube(1))).bands[0]
        assert band.units == pytest.approx((1e-4, 0 if "N0214" in str(metadata) else -0.1))


@pytest.mark.parametrize(
    ("pattern", "side", "epsg", "day", "used", "pixels"),
    [
        ("landsat/*.tar", 60, 32650, "2022-02-09", 10, {}),
        ("landsat/*.tar.gz", 60, 32652, "2013-12-09", 8, {}),
        ("sentinel2/*T56JMM*.zip", 439, 32756, "2018-06-29", 13, {}),
        ("sentinel2/*T48LWP*.zip", 20, 32748, "2021-07-13", 13, {"valid": 296}),
        ("sentinel2/S2A_29RKH*", 1098, 32629, "2020-02-19", 12, {"masked": 48_952, "nodata": 0}),
        ("planetscope", 256, 32615, "2017-08-31", 4, {"masked": 1_530, "nodata": 23_371}),
        ("emit/*.nc", 354, 4326, "2022-08-27", 3, {"valid": 57_130}),
        ("netcdf/openEO.nc", 292, 32631, "2022-07-01", 3, {"nodata": 3_729}),
        ("enmap/*.tif", 32, 32633, None, 218, {"valid": 1_024}),
    ],
)
def test_products_as_downloaded(shared, pattern, side, epsg, day, used, pixels):
    found = quadrat_json("info", *(shared / "products").glob(pattern))
    assert (found["width"], found["crs"], found["bands_used"]) == (side, f"EPSG:{epsg}", used)
    assert found["dates"] == [day] * bool(day)
    assert {name: found[f"{name}_pixels"] for name in pixels} == pixels


def test_hls_fmask_hides_its_clouds(shared, tmp_path):
    [mask] = (shared / "products/hls").glob("*Fmask.tif")
    with rasterio.open(mask) as dataset:
        image = write_raster(
            tmp_path / "a.tif", dataset.read() // 4 + 1, crs=dataset.crs, transform=dataset.transform
        )
    assert counts(image, "--mask", mask, "--nodata", "none")[2] == 1_381_022


def test_planetscope_has_blue_first(shared):
    scene = opened(next((shared / "products/planetscope").glob("*MS.tif")))
    assert presets(scene)[0][1] == (2, 1, 0)


def test_neon_does_without_its_water_vapour_bands(shared):
    assert quadrat_json("info", shared / "products/neon/ex.h5")["bands_used"] == 426 - 54


def test_the_near_infrared_of_a_narrow_clip_is_no_transparency(tmp_path):
    values = cube(4, 200, 200, "u1") * (np.abs(np.subtract(*np.indices((200, 200)))) < 4)
    assert opened(write_raster(tmp_path / "clip.tif", values)).used_bands == [0, 1, 2, 3]


def test_white_in_one_corner_is_fill_and_a_drones_alpha_is_its_mask(shared):
    corner = shared / "cases/ortho-borders/one_corner.tif"
    assert (counts(corner)[1], counts(corner, "--nodata", "none")[1]) == (105, 0)
    assert counts(shared / "products/drone/pix4d_alpha_nodata.tif")[1] == 64_663


def test_no_photograph_or_radar_scene_has_fill_but_for_one_real_void(shared):
    voids = {"houston2018_rgb": 5065}
    for pattern in ("loveda_*", "dubai_*", "isprs_*", "houston*", "weeds_*", "polsar_*"):
        for folder in (shared / "data").glob(pattern):
            assert counts(folder / "image.tif")[1] == voids.get(folder.name, 0), folder.name
