import csv
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import rasterio
from affine import Affine
from rasterio.crs import CRS

import oracles
from class_maps import all_codes, classes_named, displaced, saved_map
from command_line import quadrat, quadrat_json
from image_files import write_raster
from quadrat.examples import INDIAN_PINES, NORTH_CAROLINA
from quadrat.io.class_map import ClassMap
from quadrat.io.exports.label_writer import write_points
from quadrat.io.exports.map_writer import MapTile, write_class_map
from quadrat.io.grid import Grid
from quadrat.io.labels import gathering

pytestmark = pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")


@pytest.fixture
def assess(tmp_path):
    """The arguments that score one row of map codes against a class name for each pixel."""

    def arguments(codes, names, reference):
        class_map = saved_map(tmp_path / "map.tif", [codes], names)
        write_points(tmp_path / "truth.csv", class_map.grid, np.arange(len(reference)), {"class": reference})
        return "assess", class_map.path, "--reference", tmp_path / "truth.csv"

    return arguments


def test_classes_are_matched_by_name(assess):
    result = quadrat_json(*assess([1, 1, 2, 2], ["water", "forest"], ["Water", "forest", "forest", "forest"]))
    assert (result["classes"], result["matrix"]) == (["water", "forest"], [[1, 1], [0, 2]])
    assert (result["overall_accuracy"], result["kappa"], result["kind"]) == (0.75, 0.5, "reference")


def test_a_map_with_no_names_is_matched_by_value(carolina):
    points = carolina / "landsat96_points.shp"
    by_name, by_number = (
        quadrat_json("assess", carolina / "strata.tif", "--reference", points, "--field", field)
        for field in ("label", "id")
    )
    assert by_name["matrix"] == by_number["matrix"]
    assert by_name["pairing"]["forest"] == "5"
    assert by_name["overall_accuracy"] > 0.9


def test_a_class_that_the_map_lacks_counts_as_errors_until_it_is_paired(assess):
    arguments = assess([1, 2, 2, 2], ["water", "a=b"], ["water", "a=b", "oak", "pine"])
    result = quadrat_json(*arguments)
    assert (result["overall_accuracy"], result["users_accuracy"]["oak"]) == (0.5, None)
    assert "count as errors: oak, pine" in " ".join(result["notes"])
    assert quadrat_json(*arguments, "--pair", "oak=a=b", "--pair", "PINE=2")["matrix"] == [[1, 0], [0, 3]]
    assert quadrat_json(*arguments, "--pair", "water=")["overall_accuracy"] == 0.25


def test_unclassified_pixels_never_distort_the_figures(assess):
    arguments = assess([1, 2, 0, 3, 4], ["a", "b", "Unclassified", "cloud"], ["a", "b", "a", "a", "b"])
    for more in ((), ("--stratified",)):
        result = quadrat_json(*arguments, "--unclassified", "cloud", *more)
        assert (result["matrix"], result["unclassified"], result["kappa"]) == ([[1, 0], [0, 1]], 3, 1)
    assert result["area_ha"] is None
    assert result["area_pixels"]["a"]["estimate"] == 1


def test_training_pixels_are_left_out(pines):
    truth = pines / "truth.tif"
    result = quadrat_json("assess", truth, "--reference", truth, "--exclude", pines / "train_rois.txt")
    assert (result["excluded"], result["pixels"]) == (517, 10_249 - 517)


def test_files_past_the_label_limit_neither_leak_nor_favour_small_classes(tmp_path, monkeypatch):
    monkeypatch.setattr(gathering, "MAX_LABELS", 5000)
    truth = np.ones((200, 200), np.uint8)
    truth[160:176, :48] = 2
    training = truth * (np.arange(200) < 96)[:, None]
    paths = [
        saved_map(tmp_path / f"{name}.tif", codes, ["a", "b"]).path
        for name, codes in (("map", np.ones_like(truth)), ("truth", truth), ("training", training))
    ]
    result = quadrat_json("assess", paths[0], "--reference", paths[1], "--exclude", paths[2])
    assert result["overall_accuracy"] == pytest.approx(1 - 16 * 48 / (104 * 200))


@pytest.fixture
def roads(tmp_path, monkeypatch):
    """A map that misses every road, none of which lies on an even row, and references past the limit."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(gathering, "MAX_LABELS", 5000)
    truth = np.ones((200, 200), np.uint8)
    truth[1::10] = 2
    grid = Grid(200, 200, Affine(10, 0, 5e5, 0, -10, 4e6), CRS.from_epsg(32633))
    saved_map(tmp_path / "map.tif", np.ones_like(truth), ["land", "road"], grid)
    saved_map(tmp_path / "truth.tif", truth, ["land", "road"], grid)
    write_class_map(
        tmp_path / "truth.gpkg", grid, classes_named(["land", "road"]), [MapTile(grid.window, truth)]
    )
    finer = Grid(400, 400, Affine(5, 0, 5e5, 0, -5, 4e6), grid.crs)
    saved_map(tmp_path / "finer.tif", 3 - truth.repeat(2, 0).repeat(2, 1), ["road", "land"], finer)
    return grid


@pytest.mark.parametrize(
    "references", [["truth.tif"], ["finer.tif"], ["truth.gpkg"], ["finer.tif", "truth.tif"]]
)
def test_every_pixel_of_a_large_reference_is_scored(roads, references):
    result = quadrat_json("assess", "map.tif", *(f"--reference={name}" for name in references))
    assert result["matrix"] == [[36_000, 4000], [0, 0]]
    assert (result["iou"], result["mean_iou"]) == ({"land": 0.9, "road": 0}, 0.45)
    assert result["f1"] == pytest.approx({"land": 18 / 19, "road": 0})


def test_points_beside_a_large_reference_are_excluded_or_contested_one_by_one(roads):
    write_points(Path("points.csv"), roads, [0, 201, 203], {"class": ["land", "road", "land"]})
    result = quadrat_json("assess", "map.tif", "--reference", "truth.tif", "--exclude", "points.csv")
    assert (result["excluded"], result["matrix"][0]) == (3, [35_999, 3998])
    assert 0 < result["shared_fields"] < 0.2
    result = quadrat_json("assess", "map.tif", "--reference", "truth.tif", "--reference", "points.csv")
    assert result["matrix"][0] == [36_000, 3999] and "claim the same pixel: 1." in result["notes"][0]


@pytest.mark.parametrize("renumbered", [[2, 1, 3, 4], [2, 3, 4, 1], [2, 3, 4, 5]])
def test_classes_that_look_swapped_by_their_values_are_asked_about(tmp_path, renumbered):
    truth = np.repeat([1, 2, 3, 4], [50, 30, 200, 20])
    codes = np.where(np.arange(300) % 5, truth, 3)
    paths = [
        write_raster(tmp_path / name, values.reshape(15, 20).astype("u1"), nodata=0)
        for name, values in (("map.tif", codes), ("truth.tif", np.array([0, *renumbered])[truth]))
    ]
    arguments = "assess", paths[0], "--reference", paths[1]
    outcome = quadrat(*arguments)
    assert outcome.status == 2 and "look swapped" in outcome.err
    likely, by_value = (each.split() for each in re.findall(r"add (--pair [^.]*)\.", outcome.err))
    assert quadrat_json(*arguments, *likely)["overall_accuracy"] == np.mean(codes == truth)
    assert quadrat_json(*arguments, *by_value)["overall_accuracy"] == np.mean(
        codes == np.array([0, *renumbered])[truth]
    )


def test_points_may_hold_the_class_values_of_an_arcgis_attribute_table(cases):
    folder = cases / "arcgis-map"
    result = quadrat_json("assess", folder / "map.tif", "--reference", folder / "points.geojson")
    assert (result["overall_accuracy"], result["pairing"]["40"]) == (1, "Forest")


def test_a_poor_map_and_classes_paired_by_name_are_not_asked_about(assess):
    swapped = assess([1] * 20 + [2] * 20, ["a", "b"], ["b"] * 20 + ["a"] * 20)
    assert quadrat_json(*swapped)["overall_accuracy"] == 0
    random = np.random.default_rng(0)
    for codes in (random.integers(1, 4, 90), np.repeat([1, 1, 3], 30)):
        assert quadrat(*assess(codes, ["a", "b", "c"], np.repeat([1, 2, 3], 30))).status == 0


def test_a_reference_judged_on_the_same_image_gives_agreement(assess, tmp_path):
    arguments = assess([1, 1, 2, 2], ["a", "b"], ["a", "b", "b", "b"])
    assert "has not been stated" in quadrat(*arguments).out
    more = "--stratified", "--reference-source", "same-image", "--report", tmp_path / "report.html"
    assert quadrat(*arguments, *more).out.startswith("Agreement with an interpreter of the same image")
    report = (tmp_path / "report.html").read_text("utf-8")
    assert "The reference is truth.csv." in report and "judged by eye on the image" in report
    assert "verall accuracy" not in report and ">IoU<" in report and ">F1<" in report


def test_olofsson_2014_from_another_programs_files(tmp_path):
    grid = Grid(4000, 2500, Affine(30, 0, 440_000, 0, -30, 4_000_000), CRS.from_epsg(32617))
    codes = np.repeat(np.arange(1, 5, dtype=np.uint8), oracles.MAPPED_PIXELS).reshape(2500, 4000)
    with rasterio.open(tmp_path / "map.tif", "w", count=1, dtype="uint8", **grid.profile) as dataset:
        dataset.write(codes, 1)
    mapped, reference = oracles.pixels_of(oracles.COUNTS)
    pixels = np.cumsum([0, *oracles.MAPPED_PIXELS])[mapped - 1] + 7 * np.arange(len(mapped))
    write_points(tmp_path / "sample.gpkg", grid, pixels, {"class": reference})
    result = quadrat_json(
        "assess", tmp_path / "map.tif", "--reference", tmp_path / "sample.gpkg", "--stratified"
    )
    assert result["matrix"] == oracles.COUNTS.tolist()
    assert (result["overall_accuracy"], result["overall_accuracy_ci"]) == pytest.approx(
        oracles.OVERALL, abs=5e-5
    )
    areas = [(area["estimate"], area["ci"]) for area in result["area_ha"].values()]
    np.testing.assert_allclose(areas, oracles.AREAS, atol=1.5, rtol=0)


def test_cant_tell_in_a_field_sample_is_no_class(assess):
    arguments = assess([1, 1, 1, 2, 2], ["a", "b"], ["a", "can't tell", "b", "b", "b"])
    result = quadrat_json(*arguments, "--stratified")
    assert (result["classes"], result["cant_tell"], result["pixels"]) == (["a", "b"], 1, 4)
    assert result["overall_accuracy"] == pytest.approx(0.7)


def test_the_matrix_as_csv_and_as_text(assess, tmp_path):
    arguments = assess([1, 1, 2], ["=1+1", "水体"], ["=1+1", "水体", "水体"])
    outcome = quadrat(*arguments, "--matrix", tmp_path / "matrix.csv")
    assert "66.7%" in outcome.out
    assert "rows are the map" in outcome.out
    assert list(csv.reader((tmp_path / "matrix.csv").read_text("utf-8-sig").splitlines())) == [
        ["Map (rows) / Reference (columns)", "'=1+1", "水体"],
        ["'=1+1", "1", "1"],
        ["水体", "0", "1"],
    ]


def test_reports_need_no_display(tmp_path, carolina):
    truth = ClassMap(NORTH_CAROLINA.truth)
    saved_map(tmp_path / "map.tif", displaced(all_codes(truth), 2, 1), NORTH_CAROLINA.class_names, truth.grid)
    environment = {
        name: value
        for name, value in os.environ.items()
        if name not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    }
    command = [sys.executable, "-c", "from quadrat.cli.main import main; main()", "assess", "map.tif"]
    command += ["--reference", carolina / "landsat96_points.shp", "--field", "label", "--stratified"]
    command += ["--report", "report.html", "--report", "report.pdf", "--png", "map.png"]
    subprocess.run(command, cwd=tmp_path, env=environment, check=True, capture_output=True)
    assert "Estimated area, ha" in (tmp_path / "report.html").read_text("utf-8")
    assert (tmp_path / "report.pdf").read_bytes().startswith(b"%PDF")
    assert (tmp_path / "map.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("codes", "reference", "more", "cause"),
    [
        ([1, 2], ["x", "y"], [], "Pair them with --pair"),
        ([1, 2], ["a", "b"], ["--pair", "a=z"], "does not pair two classes"),
        ([1, 2], ["a", "b"], ["--unclassified", "z"], "has no class “z”"),
        ([1, 2], ["a", "b"], ["--exclude", "truth.csv"], "nothing is left to score"),
        ([0, 0, 1], ["a", "b"], [], "gives no class to any labelled pixel"),
        ([0, 0], ["a", "b"], [], "has no classified pixel"),
        ([1, 2], ["a", "b"], ["--report", "report.docx"], "wrong ending"),
        ([1, 2], ["a", "b"], ["--matrix", "truth.csv", "--overwrite"], "would damage the input"),
        ([1, 2], ["a", "b"], ["--report", "nowhere/report.html"], "does not exist"),
    ],
)
def test_bad_input_is_explained_and_writes_nothing(
    assess, tmp_path, monkeypatch, codes, reference, more, cause
):
    monkeypatch.chdir(tmp_path)
    arguments = assess(codes, ["a", "b"], reference)
    before = set(tmp_path.iterdir())
    outcome = quadrat(*arguments, "--png", "map.png", *more)
    assert (outcome.status, outcome.out) == (2, "")
    assert cause in outcome.err
    assert set(tmp_path.iterdir()) == before


def test_an_image_is_not_a_map():
    outcome = quadrat("assess", INDIAN_PINES.images[0], "--reference", INDIAN_PINES.truth)
    assert outcome.status == 2
    assert "a class map has one" in outcome.err


def test_a_reference_class_called_unclassified_is_no_error_of_the_map(assess):
    result = quadrat_json(*assess([1, 2, 2], ["a", "b"], ["a", "b", "Unclassified"]))
    assert (result["classes"], result["overall_accuracy"]) == (["a", "b"], 1)
