"""Small scenes that are unusual but honest, through the commands."""

import numpy as np
import pytest
import rasterio
import shapely
from affine import Affine
from rasterio.crs import CRS

from command_line import quadrat, quadrat_json
from image_files import opened, write_raster

TRUTH = np.repeat(np.arange(30)[None] // 10 + 1, 20, axis=0).astype("uint8")
CUBE = TRUTH * np.array([20, 30, 10])[:, None, None] + np.random.default_rng(0).normal(size=(3, 20, 30))
CLASSIFY = ("classify", "image.tif", "--labels", "truth.tif", "--context", "off")
pytestmark = pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")


@pytest.fixture
def scene(tmp_path, monkeypatch):
    def write(**grid):
        write_raster(tmp_path / "image.tif", CUBE, **grid)
        write_raster(tmp_path / "truth.tif", TRUTH, **grid)

    monkeypatch.chdir(tmp_path)
    write()
    return write


def band(path):
    with rasterio.open(path) as dataset:
        return dataset.read(1)


def assert_refused(folder, cause, *arguments):
    before = set(folder.iterdir())
    outcome = quadrat(*arguments)
    assert outcome.status == 2 and cause in outcome.err and len(outcome.err.splitlines()) == 1
    assert set(folder.iterdir()) == before


def test_a_left_out_class_is_nodata_and_the_model_remembers(scene):
    result = quadrat_json(*CLASSIFY, "--out", "a.tif", "--leave-out-class", "2", "--save-model", "model")
    assert result["classes"] == {"1": 200, "2": 200, "3": 200}
    assert (result["codes"], result["left_out"]) == ({"1": 1, "3": 3}, ["2"])
    assert "left out" in quadrat("apply", "model", "image.tif", "--out", "b.tif").out
    for path in ("a.tif", "b.tif"):
        np.testing.assert_array_equal(band(path), TRUTH * (TRUTH != 2))


@pytest.mark.parametrize(("names", "cause"), [(["cloud"], "are: 1, 2, 3"), ("123", "Keep at least one")])
def test_left_out_classes_must_exist_and_leave_one(scene, tmp_path, names, cause):
    options = (f"--leave-out-class={name}" for name in names)
    assert_refused(tmp_path, cause, *CLASSIFY, "--out", "map.tif", *options)


def test_the_masked_area_is_reported(scene, tmp_path):
    write_raster(tmp_path / "clouds.tif", TRUTH * (np.arange(20) < 2)[:, None])
    result = quadrat_json(*CLASSIFY, "--out", "a.tif", "--mask", "clouds.tif", "--save-model", "model")
    assert result["masked_pixels"] == 60 and sum(result["pixels"].values()) == 540
    outcome = quadrat("apply", "model", "image.tif", "--out", "b.tif", "--mask", "clouds.tif")
    assert "60 pixels, 10.0%" in outcome.out


@pytest.mark.parametrize(
    ("out", "model"), [("map.img", "map.hdr"), ("map.hdr", "map.img"), ("map.tif", "map.tif.aux.xml")]
)
def test_the_model_never_lands_on_a_file_of_the_map(scene, tmp_path, out, model):
    assert_refused(tmp_path, "Two outputs", *CLASSIFY, "--out", out, "--save-model", model)


@pytest.mark.parametrize("ending", [".tif", ".img", ".gpkg"])
def test_a_name_that_the_system_rejects(scene, tmp_path, ending):
    assert_refused(tmp_path, "cannot be written", *CLASSIFY, "--out", "a" * 300 + ending)


def test_a_grid_that_envi_cannot_hold_is_refused_before_training(scene, tmp_path):
    scene(transform=Affine(30, 5, 500000, 0, -30, 4000000))
    assert_refused(tmp_path, "GeoTIFF", *CLASSIFY, "--out", "map.img")


@pytest.mark.parametrize("code", [2227, 2264, 2222])
def test_envi_files_keep_their_kind_of_foot(scene, tmp_path, code):
    grid = {"crs": CRS.from_epsg(code), "transform": Affine(1, 0, 2e6, 0, -1, 7e5)}
    scene(**grid)
    expected = opened("image.tif").grid
    write_raster(tmp_path / "cube.img", CUBE, "ENVI", **grid)
    assert opened("cube.img").grid.same_pixels_as(expected)
    quadrat_json(*CLASSIFY, "--out", "map.img")
    assert opened("map.img").grid.same_pixels_as(expected)
    with rasterio.open("map.img") as dataset:
        assert dataset.crs.linear_units_factor[1] == pytest.approx(grid["crs"].linear_units_factor[1], 1e-9)


def test_polygons_along_the_top_of_an_image_with_no_georeferencing(scene):
    scene(crs=None, transform=None)
    quadrat_json(*CLASSIFY, "--out", "map.gpkg")
    result = quadrat_json("assess", "truth.tif", "--reference", "map.gpkg")
    assert (result["pixels"], result["overall_accuracy"]) == (600, 1)


@pytest.mark.parametrize("separator", ",;\t")
def test_a_csv_with_shapes_as_qgis_saves_it(scene, tmp_path, separator):
    x, y = opened("image.tif").grid.to_map([0, 2, 5.5], [0, 3, 15.5])
    shapes = {"Forêt": shapely.box(x[0], y[1], x[1], y[0]), "水体": shapely.Point(x[2], y[2])}
    rows = [f"WKT{separator}cover", *(f'"{shape}"{separator}{name}' for name, shape in shapes.items())]
    (tmp_path / "shapes.csv").write_text("\n".join(rows), "utf-8-sig")
    assert quadrat_json("info", "image.tif", "shapes.csv")["classes"] == {"Forêt": 6, "水体": 1}


def test_a_workbook_is_not_taken_for_a_headers_data(tmp_path):
    for name in ("site.hdr", "site.xlsx"):
        (tmp_path / name).write_text("ENVI\n")
    assert_refused(tmp_path, "only a header", "info", tmp_path / "site.hdr")
