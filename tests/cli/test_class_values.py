"""Classes keep their values, backgrounds are no classes, and no label or option is dropped in silence."""

from pathlib import Path

import numpy as np
import pyogrio
import pytest
import rasterio
import shapely
from affine import Affine
from rasterio.crs import CRS

from command_line import quadrat, quadrat_json
from image_files import whole, write_envi, write_raster
from label_files import write_vector
from made_scenes import fields, painted
from maps import export
from quadrat.io.class_map import ClassMap
from quadrat.io.class_scheme import read_scheme
from quadrat.io.grid import Grid
from quadrat.scene.label_reading import read_labels
from quadrat.workflow.class_matching import adopt_classes


@pytest.mark.parametrize(
    ("folder", "arguments", "expected"),
    [
        ("map-class-zero", "map.tif --reference reference.geojson", (0.9, 40, 0)),
        ("map-class-zero", "map.tif --reference reference.geojson --zero-is-class", (0.9, 40, 0)),
        ("qml-legend", "map.tif --reference ../labels.geojson", (1, 192, 0)),
        (
            "arcgis-accuracy-points",
            "../truth.tif --reference unfinished.shp --field GrndTruth",
            (22 / 30, 30, 10),
        ),
        (
            "several-label-files",
            "../qml-legend/map.tif --reference spring.geojson --reference summer.geojson",
            (1, 192, 0),
        ),
    ],
)
def test_assessing_other_programs_files(cases, monkeypatch, folder, arguments, expected):
    monkeypatch.chdir(cases / folder)
    found = quadrat_json("assess", *arguments.split())
    assert (found["overall_accuracy"], found["pixels"], found["unanswered"]) == pytest.approx(expected)


def test_every_label_file_counts_and_no_other_option_may_be_repeated(cases):
    spring, summer = sorted((cases / "several-label-files").iterdir())
    command = ("classify", cases / "scene.tif", "--labels", spring, "--labels", summer, "--out", "a.tif")
    assert list(quadrat_json(*command)["classes"].values()) == [48] * 4
    outcome = quadrat(*command, "--out=b.tif")
    assert outcome.status == 2 and "twice" in outcome.err
    assert (
        quadrat_json("info", cases / "scene.tif", "--leave-out-bands", 1, "--leave-out-bands", 2)[
            "bands_used"
        ]
        == 4
    )


@pytest.mark.parametrize("values", [(112, 211, 311, 512), (3, 1, 70_000, 255)])
def test_values_over_255_reach_every_output(qapp, tmp_path, monkeypatch, values):
    monkeypatch.chdir(tmp_path)
    truth = np.array([0, *values], "u4")[fields()]
    scene = write_raster(Path("image.tif"), whole(painted(fields(), noise=0.01)).values)
    labels = write_raster(
        Path("labels.tif"), truth * (np.indices(truth.shape) % 5 == 2).all(axis=0), nodata=0
    )
    found = quadrat_json(
        "classify",
        scene,
        "--labels",
        labels,
        "--out",
        "map.tif",
        "--save-model",
        "m.qmodel",
        "--context",
        "off",
    )
    assert sorted(found["codes"].values()) == sorted(values)
    for name in ("map.img", "map.gpkg"):
        quadrat_json("apply", "m.qmodel", scene, "--out", name)
    for name in ("map.tif", "map.img"):
        with rasterio.open(name) as dataset:
            assert np.array_equal(dataset.read(1), truth)
        assert quadrat_json("assess", name, "--reference", labels, "--report", f"{name}.html")["kappa"] == 1
    assert set(pyogrio.raw.read("map.gpkg", layer="classes")[3][0]) == set(values)


@pytest.mark.parametrize(
    ("dtype", "background"), [("f4", np.nan), ("i2", -1), ("u1", 255), ("u2", 65535), ("i2", -9999)]
)
def test_beside_another_background_zero_is_a_class(tmp_path, dtype, background):
    values = np.full((20, 30), background, dtype)
    values[0, :5], values[1, :3] = 0, 1
    assert quadrat_json("info", write_raster(tmp_path / "labels.tif", values))["classes"] == {"0": 5, "1": 3}


def test_a_map_of_water_alone_is_scored_on_the_water_that_it_misses(tmp_path):
    truth, water = np.ones((20, 30), "u1"), np.zeros((20, 30), "u1")
    truth[10:], water[5:10] = 2, 1
    paths = write_raster(tmp_path / "water.tif", water, nodata=0), write_raster(tmp_path / "truth.tif", truth)
    for options in ((), ("--stratified",)):
        found = quadrat_json("assess", paths[0], "--reference", paths[1], *options)
        assert found["producers_accuracy"]["1"] == pytest.approx(0.5)


def test_a_scheme_and_an_envi_legend_as_other_programs_write_them(tmp_path):
    (tmp_path / "scheme.csv").write_text("code,name\n10.0,Forest\n512,Water\n")
    assert [entry.value for entry in adopt_classes([], read_scheme(tmp_path / "scheme.csv")[0])[0]] == [
        10,
        512,
    ]
    names = "class names = {'Unclassified', 'Oak, old', 'Ash'}"
    path = write_envi(tmp_path / "map.img", np.array([[[0, 1, 2]]], "u1"), extra=names)
    assert [entry.name for entry in ClassMap(path).classes] == ["Oak, old", "Ash"]


def test_a_truth_larger_than_the_test_sample_can_be_split(shared):
    folder = shared / "data/isprs_potsdam"
    found = quadrat_json(
        "simulate", folder / "image.tif", "--truth", folder / "truth.tif", "--budget", 20, "--seeds", 1
    )
    assert found["summary"][0]["overall_accuracy"] > 0.5


@pytest.mark.parametrize("west", [179.85, 199.85, -180.15])
def test_labels_on_a_grid_that_crosses_180_degrees(tmp_path, west):
    grid = Grid(30, 20, Affine(0.01, 0, west, 0, -0.01, -16), CRS.from_epsg(4326))
    left, right = ((west + step + 180) % 360 - 180 for step in (0.1, 0.2))
    shapes = [
        shapely.Polygon([(left, -16), (right, -16), (right, -16.1), (left, -16.1)]),
        shapely.Point(right + 0.005, -16.155),
    ]
    path = write_vector(tmp_path / "labels.gpkg", shapes, {"class": ["reef", "palm"]}, "EPSG:4326")
    assert read_labels(path, grid).counts == {"palm": 1, "reef": 100}
    local = CRS.from_proj4(f"+proj=tmerc +lon_0={west + 0.15} +ellps=WGS84")
    projected = Grid(30, 20, Affine(1070, 0, -1070 * 15, 0, -1106, -1_769_500), local)
    assert read_labels(path, projected).counts["reef"] == pytest.approx(100, abs=12)


def test_another_layers_style_is_left_alone(tmp_path):
    style = tmp_path / "site.qml"
    for other, out, content in (
        ("site.shp", "site.gpkg", "<renderer-v2"),
        ("site.img", "site.tif", "<rasterrenderer"),
    ):
        (tmp_path / other).touch()
        style.write_text(f"<qgis>{content}/></qgis>")
        export(tmp_path / out, np.ones((4, 4), "u1"))
        assert style.exists()
