"""Labels as other programs export them, from the file to the map."""

import numpy as np
import pytest
import rasterio

from command_line import quadrat, quadrat_json

NAMES = ["Water", "Forest", "Crop", "Urban"]
NUMBERS = ["1", "2", "3", "4"]


@pytest.mark.parametrize(
    ("labels", "options", "names", "count"),
    [
        ("kml-folders/untitled.kml", [], NAMES, 48),
        ("earth-engine-csv/points.csv", [], NUMBERS, 10),
        ("earth-engine-csv/sampled.csv", [], NUMBERS, 10),
        ("collect-earth/plots.csv", [], NAMES, 10),
        ("scp-training/training.scp", [], NAMES, 48),
        ("scp-training/training.scp", ["--field", "MC_name"], NAMES, 48),
        ("spectral-library/library.sli", [], NAMES, 10),
        ("spectral-library/library.hdr", [], NAMES, 10),
        ("field-gps/waypoints.gpx", [], NAMES, 10),
        ("field-gps/waypoints.gpx", ["--field", "desc"], NAMES, 10),
        ("field-gps/dms.csv", [], NAMES, 10),
        ("arcgis-colours/samples.shp", [], NAMES, 48),
    ],
)
def test_each_export_gives_the_four_quadrants(cases, labels, options, names, count):
    result = quadrat_json(
        "classify", cases / "scene.tif", "--labels", cases / labels, *options, "--out", "a.tif"
    )
    assert result["classes"] == dict.fromkeys(names, count)
    with rasterio.open("a.tif") as made, rasterio.open(cases / "truth.tif") as truth:
        expected = np.array([0, *(result["codes"][name] for name in names)])[truth.read(1)]
        assert np.mean(made.read(1) == expected) > 0.97
        if "arcgis" in labels:
            assert made.colormap(1)[10] == (0, 90, 200, 255)
    assert quadrat_json("info", cases / labels)["classes"].keys() == set(names)


@pytest.mark.parametrize("product", ["subset.dim", "subset.data"])
def test_a_snap_product_need_not_describe_its_bands(cases, product):
    made = quadrat_json(
        "classify", cases / "snap-dimap" / product, "--labels", cases / "labels.geojson", "--out", "a.tif"
    )
    assert made["pixels"] == pytest.approx(dict.fromkeys(NAMES, 400), abs=8)


def test_a_legend_names_and_colours_numbered_labels(cases, tmp_path):
    (tmp_path / "key.clr").write_text("1 0 90 200 255 Water\n2 0 99 0 255 Green\n3 0 88 0 255 Green\n")
    labels = cases / "earth-engine-csv/points.csv"
    result = quadrat_json(
        "classify", cases / "scene.tif", "--labels", labels, "--legend", "key.clr", "--out", "a.tif"
    )
    assert result["classes"] == {"Water": 10, "Green": 20, "4": 10}
    with rasterio.open("a.tif") as made:
        assert made.colormap(1)[1] == (0, 90, 200, 255)


@pytest.mark.parametrize(
    ("name", "words"),
    [("a.qml", "legend"), ("a.clr", "legend"), ("a.qgz", "QGIS"), ("a.gsg", "ArcGIS"), ("a.aoi", "ERDAS")],
)
def test_a_file_of_a_known_kind_is_named_for_what_it_is(cases, tmp_path, name, words):
    (tmp_path / name).write_text("1 2 3 4\n")
    for command in (["info", name], ["classify", cases / "scene.tif", "--labels", name, "--out", "b.tif"]):
        outcome = quadrat(*command)
        assert outcome.status == 2 and words in outcome.err and "damaged" not in outcome.err


def test_what_a_chinese_keyboard_typed_in_full_width_is_the_same(cases, tmp_path):
    text = (cases / "collect-earth/plots.csv").read_text("utf-8")
    text = text.replace("15.0022998", "１５．００２２９９８").replace("Crop", "Ｃｒｏｐ", 1)
    (tmp_path / "plots.csv").write_text(text, "utf-8")
    found = quadrat_json("info", cases / "scene.tif", "--labels", "plots.csv")
    assert list(found["classes"].values()) == [10] * 4
