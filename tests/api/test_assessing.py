import csv
import json

import numpy as np
import pytest
from affine import Affine
from rasterio.crs import CRS

import quadrat
from class_maps import saved_map
from command_line import quadrat_json
from projects import read
from quadrat.io.grid import Grid

pytestmark = pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")
GRID = Grid(40, 30, Affine(10, 0, 5e5, 0, -10, 4e6), CRS.from_epsg(32633))
NAMES = ["forest", "water", "town"]
TRUE = np.repeat([1, 2, 3], [900, 200, 100]).reshape(30, 40)
MAPPED = np.repeat([1, 2, 3], [950, 150, 100]).reshape(30, 40)
MATRIX = [[900, 50, 0], [0, 150, 0], [0, 0, 100]]


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    saved_map(tmp_path / "map.tif", MAPPED, NAMES, GRID)
    saved_map(tmp_path / "truth.tif", TRUE, NAMES, GRID)


def test_assess_gives_what_the_command_prints_and_writes_its_files(tmp_path):
    result = quadrat.assess("map.tif", "truth.tif", reference_source="records", accuracies="figures.csv")
    printed = quadrat_json("assess", "map.tif", "--reference", "truth.tif", "--reference-source", "records")
    assert json.loads(json.dumps(result.record())) == printed
    assert result.iou == {"forest": 900 / 950, "water": 0.75, "town": 1}
    assert (result.f1["water"], result.intervals) == (300 / 350, {})
    assert result.mean_iou == pytest.approx((900 / 950 + 1.75) / 3)
    assert "IoU,water,0.75," in (tmp_path / "figures.csv").read_text("utf-8-sig")


@pytest.mark.parametrize(
    ("class_map", "reference"),
    [
        (MAPPED, TRUE),
        (MAPPED[None].astype(float), "truth.tif"),
        ("map.tif", np.array(["", *NAMES])[TRUE]),
        (np.ma.masked_equal(np.vstack([MAPPED, 9 + 0 * MAPPED]), 9), np.vstack([TRUE, TRUE])),
    ],
)
def test_assess_takes_arrays(class_map, reference):
    assert quadrat.assess(class_map, reference).matrix.tolist() == MATRIX


def test_an_xarray_lies_where_its_coordinates_say():
    xarray = pytest.importorskip("xarray")
    places = {"y": 4e6 - 10 * np.arange(30) - 5, "x": 5e5 + 10 * np.arange(40) + 5}
    truth = xarray.DataArray(TRUE, places, ("y", "x"), attrs={"crs": "EPSG:32633"})
    assert quadrat.assess("map.tif", [truth[::-1]]).matrix.tolist() == MATRIX
    assert quadrat.assess(truth[22:], "map.tif").matrix.sum() == 8 * 40


def test_assess_takes_one_string_for_a_list_and_a_dictionary_of_pairs():
    for pairs in ("water=forest", {2: "forest"}):
        assert quadrat.assess("map.tif", "truth.tif", pairs=pairs).matrix[0, 0] == 950
    for unclassified in ("town", 3, [3]):
        assert (
            quadrat.assess("map.tif", TRUE * (TRUE < 3), unclassified=unclassified).class_names == NAMES[:2]
        )


def test_an_arrays_zero_is_asked_about_unless_it_is_a_mask():
    assert quadrat.assess(MAPPED == 2, TRUE == 2).matrix.tolist() == [[150, 0], [50, 1000]]
    holed = MAPPED.copy()
    holed[5:8, 5:8] = 0
    with pytest.raises(quadrat.QuadratError, match="zero_is_class"):
        quadrat.assess(holed, TRUE)
    assert quadrat.assess(holed, TRUE, zero_is_class=False).unclassified == 9


def test_a_sample_is_drawn_as_the_command_draws_it_and_weighed_by_itself(tmp_path):
    drawn = quadrat.sample("map.tif", "api.csv", size=90, seed=3)
    quadrat_json("sample", "map.tif", "--out", "command.csv", "--size", 90, "--seed", 3)
    assert drawn.path.read_bytes() == (tmp_path / "command.csv").read_bytes()
    assert drawn.counts == dict.fromkeys(NAMES, 30)
    rows = list(csv.DictReader(drawn.path.read_text("utf-8-sig").splitlines()))
    answered = [
        {
            "type": "Feature",
            "properties": row | {"class": NAMES[TRUE[int(row["row"]), int(row["column"])] - 1]},
            "geometry": {"type": "Point", "coordinates": [float(row["longitude"]), float(row["latitude"])]},
        }
        for row in rows
    ]
    table = type("Table", (), {"__geo_interface__": {"type": "FeatureCollection", "features": answered}})()
    result = quadrat.assess(np.array(["", *NAMES])[MAPPED], table, grid=GRID)
    low, high = result.intervals["overall_accuracy"]
    assert low < 1150 / 1200 < high and result.record()["design"]["same_map"]
    assert f"{100 * low:.1f}–{100 * high:.1f}%" in repr(result)


def test_change_compares_files_or_arrays():
    found = quadrat.change("truth.tif", "map.tif", "change.tif", unclassified="town")
    assert [each[:4] for each in found.transitions] == [
        ("forest", "forest", 900, 9),
        ("water", "forest", 50, 0.5),
        ("water", "water", 150, 1.5),
    ]
    assert found.changed_share == pytest.approx(50 / 1100) and found.table.exists()
    assert quadrat.change(TRUE, MAPPED, "arrays.tif", grid=GRID).transitions[1].hectares == 0.5
    assert np.array_equal(read("arrays.tif"), 100 * TRUE + MAPPED)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: quadrat.sample("map.tif", "s.csv", margin=5), "give 0.05"),
        (lambda: quadrat.sample("map.tif", "s.csv", size=10.5), "whole number"),
        (lambda: quadrat.sample("map.tif", "s.csv", allocation="even"), "Choose from"),
        (lambda: quadrat.assess("map.tif", "truth.tif", reference_source="eye"), "Choose from"),
        (lambda: quadrat.assess("map.tif", []), "No reference"),
        (lambda: quadrat.assess("map.tif", TRUE.ravel()), "shape"),
        (lambda: quadrat.assess("map.tif", "truth.tif", stratify=True), "stratified"),
        (lambda: quadrat.assess("map.tif", "truth.tif", report="report.docx"), "wrong ending"),
        (lambda: quadrat.change("map.tif", "truth.tif", "map.tif"), "damage the input"),
    ],
)
def test_what_is_not_sure_is_refused_and_writes_nothing(tmp_path, call, cause):
    before = set(tmp_path.iterdir())
    with pytest.raises(quadrat.QuadratError, match=cause):
        call()
    assert set(tmp_path.iterdir()) == before
