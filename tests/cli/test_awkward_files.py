"""Small scenes that are unusual but honest, through the commands."""

import json
import subprocess
import sys
import zipfile

import numpy as np
import pytest
import rasterio
import shapely
import tifffile
from affine import Affine
from rasterio.crs import CRS

from command_line import quadrat, quadrat_json
from image_files import opened, write_envi, write_raster
from label_files import write_vector

TRUTH = np.repeat(np.arange(30)[None] // 10 + 1, 20, axis=0).astype("uint8")
CUBE = TRUTH * np.array([20, 30, 10])[:, None, None] + np.random.default_rng(0).normal(size=(3, 20, 30))
CLASSIFY = ("classify", "image.tif", "--labels", "truth.tif", "--context", "off")
pytestmark = pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")


@pytest.fixture
def ground(tmp_path, monkeypatch):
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


def test_a_left_out_class_is_nodata_and_the_model_remembers(ground):
    result = quadrat_json(*CLASSIFY, "--out", "a.tif", "--leave-out-class", "2", "--save-model", "model")
    assert result["classes"] == {"1": 200, "2": 200, "3": 200}
    assert (result["codes"], result["left_out"]) == ({"1": 1, "3": 3}, ["2"])
    assert "left out" in quadrat("apply", "model", "image.tif", "--out", "b.tif").out
    for path in ("a.tif", "b.tif"):
        np.testing.assert_array_equal(band(path), TRUTH * (TRUTH != 2))


@pytest.mark.parametrize(("names", "cause"), [(["cloud"], "are: 1, 2, 3"), ("123", "Keep at least one")])
def test_left_out_classes_must_exist_and_leave_one(ground, tmp_path, names, cause):
    options = (f"--leave-out-class={name}" for name in names)
    assert_refused(tmp_path, cause, *CLASSIFY, "--out", "map.tif", *options)


def test_the_masked_area_is_reported(ground, tmp_path):
    write_raster(tmp_path / "clouds.tif", TRUTH * (np.arange(20) < 2)[:, None])
    result = quadrat_json(*CLASSIFY, "--out", "a.tif", "--mask", "clouds.tif", "--save-model", "model")
    assert result["masked_pixels"] == 60 and sum(result["pixels"].values()) == 540
    outcome = quadrat("apply", "model", "image.tif", "--out", "b.tif", "--mask", "clouds.tif")
    assert "60 pixels, 10.0%" in outcome.out


@pytest.mark.parametrize(
    ("out", "model"), [("map.img", "map.hdr"), ("map.hdr", "map.img"), ("map.tif", "map.tif.aux.xml")]
)
def test_the_model_never_lands_on_a_file_of_the_map(ground, tmp_path, out, model):
    assert_refused(tmp_path, "Two outputs", *CLASSIFY, "--out", out, "--save-model", model)


@pytest.mark.parametrize("ending", [".tif", ".img", ".gpkg"])
def test_a_name_that_the_system_rejects(ground, tmp_path, ending):
    assert_refused(tmp_path, "cannot be written", *CLASSIFY, "--out", "a" * 300 + ending)


def test_a_grid_that_envi_cannot_hold_is_refused_before_training(ground, tmp_path):
    ground(transform=Affine(30, 5, 500000, 0, -30, 4000000))
    assert_refused(tmp_path, "GeoTIFF", *CLASSIFY, "--out", "map.img")


@pytest.mark.parametrize("code", [2227, 2264, 2222])
def test_envi_files_keep_their_kind_of_foot(ground, tmp_path, code):
    grid = {"crs": CRS.from_epsg(code), "transform": Affine(1, 0, 2e6, 0, -1, 7e5)}
    ground(**grid)
    expected = opened("image.tif").grid
    write_raster(tmp_path / "cube.img", CUBE, "ENVI", **grid)
    assert opened("cube.img").grid.same_pixels_as(expected)
    quadrat_json(*CLASSIFY, "--out", "map.img")
    assert opened("map.img").grid.same_pixels_as(expected)
    with rasterio.open("map.img") as dataset:
        assert dataset.crs.linear_units_factor[1] == pytest.approx(grid["crs"].linear_units_factor[1], 1e-9)


def test_polygons_along_the_top_of_an_image_with_no_georeferencing(ground):
    ground(crs=None, transform=None)
    quadrat_json(*CLASSIFY, "--out", "map.gpkg")
    result = quadrat_json("assess", "truth.tif", "--reference", "map.gpkg")
    assert (result["pixels"], result["overall_accuracy"]) == (600, 1)


@pytest.mark.parametrize(("separator", "encoding"), [(",", "utf-8-sig"), (";", "utf-8"), ("\t", "gb18030")])
def test_a_csv_with_shapes_as_qgis_saves_it(ground, tmp_path, separator, encoding):
    x, y = opened("image.tif").grid.to_map([0, 2, 5.5], [0, 3, 15.5])
    shapes = {"Forêt": shapely.box(x[0], y[1], x[1], y[0]), "水体": shapely.Point(x[2], y[2])}
    rows = [f"WKT{separator}cover", *(f'"{shape}"{separator}{name}' for name, shape in shapes.items())]
    (tmp_path / "shapes.csv").write_text("\n".join(rows), encoding)
    assert quadrat_json("info", "image.tif", "shapes.csv")["classes"] == {"Forêt": 6, "水体": 1}


def test_a_workbook_is_not_taken_for_a_headers_data(tmp_path):
    for name in ("site.hdr", "site.xlsx"):
        (tmp_path / name).write_text("ENVI\n")
    assert_refused(tmp_path, "only a header", "info", tmp_path / "site.hdr")


def plots():
    """Two squares of four pixels."""
    x, y = opened("image.tif").grid.to_map([2, 4, 6, 8], [2, 4, 12, 14])
    return [shapely.box(x[at], y[at + 1], x[at + 1], y[at]) for at in (0, 2)]


def classes_on_image(path):
    return quadrat_json("info", "image.tif", path)["classes"]


def test_placemarks_are_classed_by_name_and_not_by_identifier(ground, tmp_path):
    crs = opened("image.tif").grid.crs.to_wkt()
    write_vector(tmp_path / "doc.kml", plots(), {"Name": ["crop", "lake"]}, crs, driver="KML")
    with zipfile.ZipFile("plots.kmz", "w") as archive:
        archive.write("doc.kml")
    assert classes_on_image("doc.kml") == classes_on_image("plots.kmz") == {"crop": 4, "lake": 4}


@pytest.mark.parametrize("folder", ["", "survey/"])
def test_a_zipped_shapefile(ground, tmp_path, folder):
    crs = opened("image.tif").grid.crs.to_wkt()
    write_vector(tmp_path / "plots.shp", plots(), {"class": ["crop", "lake"]}, crs, "Polygon")
    with zipfile.ZipFile("survey.zip", "w") as archive:
        for part in tmp_path.glob("plots.*"):
            archive.write(part, folder + part.name)
        archive.writestr(f"__MACOSX/{folder}._plots.shp", "")
    assert classes_on_image("survey.zip") == {"crop": 4, "lake": 4}


@pytest.mark.filterwarnings("ignore:::pyogrio.raw")
def test_geojson_in_map_coordinates_with_open_rings(ground, tmp_path):
    features = [
        {
            "type": "Feature",
            "properties": {"class": name},
            "geometry": {"type": "Polygon", "coordinates": [plot.exterior.coords[:-1]]},
        }
        for name, plot in zip(["crop", "lake"], plots(), strict=True)
    ]
    (tmp_path / "plots.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    result = quadrat_json("info", "image.tif", "plots.geojson")
    assert result["classes"] == {"crop": 4, "lake": 4}
    assert any("names no coordinate system" in note for note in result["notes"])


@pytest.mark.parametrize("fill", [np.int16(-9999), np.finfo("float32").min])
def test_undeclared_fill_in_a_map_is_unclassified(ground, tmp_path, fill):
    write_raster(tmp_path / "map.tif", np.where(np.arange(20)[:, None] < 5, fill, TRUTH))
    result = quadrat_json("assess", "map.tif", "--reference", "truth.tif")
    assert (result["overall_accuracy"], result["unclassified"]) == (1, 150)


def test_polygons_given_as_the_map(ground, tmp_path):
    write_vector(tmp_path / "plots.gpkg", plots(), {"class": ["crop", "lake"]})
    assert_refused(tmp_path, "give the map as a raster", "assess", "plots.gpkg", "--reference", "truth.tif")


def test_a_background_named_in_chinese_is_no_class(tmp_path):
    write_envi(tmp_path / "truth.img", TRUTH[None] - 1, extra="class names = {未分类, 水体, 林地}")
    assert quadrat_json("info", tmp_path / "truth.img")["classes"] == {"水体": 200, "林地": 200}


def test_the_libraries_remarks_stay_off_standard_error(tmp_path):
    nodata_as_arcgis_rounds_it = (42113, "s", 0, "-3.40282346638529e+38", True)
    tifffile.imwrite(
        tmp_path / "image.tif", CUBE[0].astype("float32"), extratags=[nodata_as_arcgis_rounds_it]
    )
    point = {"type": "Point", "coordinates": [2, 3]}
    twice = [{"type": "Feature", "id": 1, "properties": {"class": "crop"}, "geometry": point}] * 2
    (tmp_path / "points.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": twice}))
    command = [sys.executable, "-c", "from quadrat.cli.main import main; main()", "info"]
    done = subprocess.run([*command, "image.tif", "points.geojson"], cwd=tmp_path, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
