"""Folders, masks, dates and units as other programs leave them."""

import numpy as np
import pytest
import rasterio

from command_line import quadrat_json
from image_files import opened, whole
from projects import read
from quadrat.project.model_bands import ModelBands
from quadrat.scene.spec import SceneSpec

QUICKLY = "--context", "off"


def assert_right(case, *arguments):
    quadrat_json(*arguments, "--out", "out.tif", "--overwrite")
    mapped, truth = read("out.tif"), read(case / "truth.tif")
    assert np.mean(mapped[mapped > 0] == truth[mapped > 0]) > 0.97 and np.mean(mapped > 0) > 0.97
    return mapped


def classify(case, *inputs):
    return assert_right(case, "classify", *inputs, "--labels", case / "labels.geojson", *QUICKLY)


def test_naip_folder(cases, shared):
    result = quadrat_json("info", cases / "naip-folder/tiles")
    assert result["valid_pixels"] == 4800 and [file["role"] for file in result["files"]] == ["imagery"] * 8
    for path in (cases / "naip-folder/tiles", *(shared / "products/naip").glob("*.tif")):
        assert (
            whole(scene := opened(path, indices=("NDVI",))).valid.all() and scene.bands[3].wavelength == 840
        )


@pytest.mark.parametrize("folder", ["hyp3", "plain"])
def test_radar_folder(cases, folder):
    result = quadrat_json("info", cases / "radar-folder" / folder)
    assert len(result["dates"]) == 3 and [name[-2:] for name in result["band_names"]] == ["VH", "VV"] * 3


@pytest.mark.parametrize("name", ["clipped", "HLS_export.tif", "HLSS30.020_2017182_to_2017212"])
def test_mask_names(cases, name):
    result = quadrat_json("info", cases / "mask-names" / name)
    assert (result["masked_pixels"], result["bands_used"]) == (1024, 4)


def test_sits_cloud_band(cases):
    classify(case := cases / "sits-cloud-band", case / "cube")
    assert opened(case / "cube").clear_dates(np.arange(4800)).sum(axis=0).min() == 2


def test_dates_in_one_file(cases):
    case = cases / "dates-in-one-file"
    assert classify(case, case / "stack.tif").all()
    assert len(opened(case / "stack.tif").dates) == 3


def test_offset_without_metadata(cases):
    case = cases / "offset-without-metadata"
    quadrat_json("classify", case / "tiles", "--labels", case / "labels.tif", *QUICKLY, "--out", "out.tif")
    np.testing.assert_array_equal(*np.hsplit(read("out.tif"), 2))


def test_earth_search_offset(cases):
    folders = sorted((cases / "earth-search-offset").iterdir())
    np.testing.assert_array_equal(*np.split(whole(opened(*folders)).values, 2))
    for trained_on, other in (folders, folders[::-1]):
        matched = ModelBands.of(opened(trained_on)).matching(opened(other))
        np.testing.assert_array_equal(whole(matched).values, whole(opened(trained_on)).values)


@pytest.mark.parametrize(
    ("pattern", "index", "expected"),
    [("landsat-other-names/*.tif", "NDVI", 0.797), ("planet-toar/*.tif", "EVI", 0.528)],
)
def test_landsat_other_names_and_planet_toar(cases, pattern, index, expected):
    for path in cases.glob(pattern):
        values, valid = whole(opened(path, indices=(index,)))
        assert np.median(values[-1, valid]) == pytest.approx(expected, abs=0.001)


@pytest.mark.parametrize("index", ["NDREI", "NDRE"])
def test_drone_red_edge_index(cases, index):
    classify(case := cases / "drone-red-edge-index", case / "reflectance", "--index", index)


def test_drone_band_order(cases):
    classify(case := cases / "drone-band-order", case / "flight_1.tif", "--save-model", "m.qmodel")
    assert_right(case, "apply", "m.qmodel", case / "flight_2.tif")


def test_rgb_and_rgba_tiles(cases):
    case = cases / "rgb-and-rgba-tiles"
    assert np.count_nonzero(classify(case, case / "west.tif", case / "east.tif") == 0) == 81


def test_no_tile_of_a_models_own_photograph_is_in_other_units(shared, tmp_path):
    scene = opened(path := shared / "data/loveda_0/image.tif")
    bands, values = ModelBands.of(scene), whole(scene).values
    with rasterio.open(path) as dataset:
        profile = dataset.profile | {"width": 128, "height": 128, "compress": None, "photometric": "rgb"}
    for window in scene.grid.window.tiles(128, 128):
        with rasterio.open(tmp_path / "tile.tif", "w", **profile) as tile:
            tile.write(values[:, *window.slices])
        assert not bands.open_matching(SceneSpec((tmp_path / "tile.tif",))).spec.conversions
