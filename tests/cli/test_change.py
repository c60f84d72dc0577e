import csv
from collections import Counter
from pathlib import Path

import numpy as np
import pyogrio.raw
import pytest
import rasterio
from affine import Affine
from hypothesis import given, settings
from hypothesis import strategies as st

from command_line import quadrat, quadrat_json
from image_files import write_raster
from quadrat.io.class_map import ClassMap
from quadrat.io.exports.map_writer import MapTile, write_class_map
from quadrat.io.grid import Grid
from quadrat.io.legends import read_legend
from quadrat.io.rasters.datasets import open_raster
from quadrat.legend import MapClass
from quadrat.workflow.change import write_change


def named_map(path, codes, names, metres=10):
    grid = Grid(*codes.shape[::-1], Affine(metres, 0, 5e5, 0, -metres, 4e6), rasterio.CRS.from_epsg(32633))
    classes = [MapClass(code, name, f"#00{code}000") for code, name in enumerate(names, 1)]
    write_class_map(path, grid, classes, [MapTile(grid.window, codes.astype("u1"))])
    return path


@pytest.fixture
def maps(tmp_path):
    """The later map numbers its classes otherwise, has one more, a gap, and finer pixels."""
    before, after = np.ones((10, 20)), np.full((20, 40), 2)
    before[:, 15:], after[:, 30:], after[:4, :10], after[-2:, :2] = 2, 1, 3, 0
    return (
        named_map(tmp_path / "before.tif", before, ["Forest", "Water"], 20),
        named_map(tmp_path / "after.tif", after, ["water", "Forest", "=Mine"]),
    )


def test_classes_are_paired_by_name_on_the_finer_grid(maps, tmp_path):
    found = quadrat_json("change", *maps, "--out", tmp_path / "change.tif")["transitions"]
    assert [tuple(each.values()) for each in found] == [
        ("Forest", "Forest", 556, 5.56, 101),
        ("Forest", "=Mine", 40, 0.4, 103),
        ("Water", "Water", 200, 2.0, 202),
    ]
    with (tmp_path / "change_transitions.csv").open(encoding="utf-8-sig") as file:
        assert [row["to"] for row in csv.DictReader(file)] == ["Forest", "'=Mine", "Water"]
    written = ClassMap(tmp_path / "change.tif")
    counts = {entry.name: written.counts[entry.code] for entry in written.classes}
    assert (counts["Stable Forest"], counts["Forest → =Mine"], counts["Water → Forest"]) == (556, 40, 0)


def test_the_from_to_map_can_be_assessed(maps, tmp_path):
    assert "=Mine" in quadrat("change", *maps, "--out", tmp_path / "change.tif").err
    with rasterio.open(tmp_path / "change.tif") as dataset:
        truth = dataset.read(1)
    truth[0, :10] = 101
    result = quadrat_json(
        "assess", tmp_path / "change.tif", "--reference", write_raster(tmp_path / "t.tif", truth)
    )
    assert result["overall_accuracy"] == pytest.approx(786 / 796)


@settings(max_examples=8)
@given(st.sampled_from([1, 3, 30]), st.sampled_from([1, 17, 4000]), st.integers(0, 99))
def test_the_table_counts_the_pairs_and_the_map_holds_them(tmp_path_factory, classes, spacing, seed):
    folder = tmp_path_factory.mktemp("maps")
    before, after = np.random.default_rng(seed).integers(0, classes + 1, (2, 30, 40), "i4") * spacing
    paths = [
        write_raster(folder / f"{at}.tif", values, nodata=0) for at, values in enumerate((before, after))
    ]
    change = write_change(*paths, folder / "change.tif")
    expected = Counter(
        (str(old), str(new)) for old, new in zip(before.flat, after.flat, strict=True) if old and new
    )
    assert {each[:2]: each.pixels for each in change.transitions} == expected
    with rasterio.open(change.path) as dataset:
        values = dataset.read(1)
    assert np.array_equal(values == 0, (before == 0) | (after == 0))
    for each in change.transitions:
        assert (values[(before == int(each.before)) & (after == int(each.after))] == each.value).all()
    assert len({each.value for each in change.transitions}) == len(expected)


@pytest.mark.parametrize("name", ["change.tif", "change.img", "change.gpkg"])
def test_more_than_255_transitions_stay_apart_and_can_still_be_sampled(tmp_path, name):
    before, after = np.indices((20, 20), "u1").repeat(2, 1).repeat(27, 2) + 1
    paths = [
        write_raster(tmp_path / f"{at}.tif", values, nodata=0) for at, values in enumerate((before, after))
    ]
    found = quadrat_json("change", *paths, "--out", tmp_path / name)
    expected = 100 * before.astype(int) + after
    if name.endswith(".gpkg"):
        assert (
            sorted(pyogrio.raw.read(tmp_path / name, layer="classes")[3][0]) == np.unique(expected).tolist()
        )
    else:
        with open_raster(tmp_path / name) as dataset:
            assert np.array_equal(dataset.read(1), expected)
            assert read_legend(dataset).names[2019] == "20 → 19"
            if dataset.overviews(1):
                assert set(dataset.read(1, out_shape=(20, 270)).flat) == set(expected.flat)
    grouped = ClassMap(Path(found["grouped"]))
    assert len(grouped.classes) == 255 and sum(grouped.counts.values()) == before.size


def test_unclassified_ground_is_not_change(tmp_path):
    before = named_map(
        tmp_path / "a.tif", np.array([[1, 1, 2, 3, 1, 1]]), ["Forest", "Water", "Unclassified"]
    )
    after = named_map(
        tmp_path / "b.tif", np.array([[2, 1, 3, 2, 4, 3]]), ["No data", "Forest", "Water", "Cloud"]
    )
    found = quadrat_json("change", before, after, "--out", tmp_path / "c.tif", "--unclassified", "cloud")
    assert [(each["from"], each["to"]) for each in found["transitions"]] == [
        ("Forest", "Forest"),
        ("Forest", "Water"),
        ("Water", "Water"),
    ]
    assert found["changed_share"] == pytest.approx(1 / 3)
    assert (
        "Neither map"
        in quadrat("change", before, after, "--out", tmp_path / "d.tif", "--unclassified", "x").err
    )


def test_what_cannot_be_compared_writes_nothing(maps, tmp_path):
    far = write_raster(tmp_path / "far.tif", np.ones((5, 5), "u1"), transform=Affine(10, 0, 6e5, 0, -10, 4e6))
    assert "no mapped ground in common" in quadrat("change", maps[0], far, "--out", tmp_path / "c.tif").err
    assert "damage the input" in quadrat("change", *maps, "--out", maps[1], "--overwrite").err
    assert not list(tmp_path.glob("c*"))
