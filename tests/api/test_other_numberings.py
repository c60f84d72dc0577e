"""Masks and places that are numbered or ordered in another way than Quadrat's own."""

import numpy as np
import pytest

import quadrat
from image_files import write_raster
from quadrat.api.label_sources import pixels_of

ROWS, COLUMNS = np.indices((40, 40))
ONE, OTHER = (ROWS % 10 < 5).astype("u1"), (COLUMNS % 10 < 3).astype("u1")


def test_a_mask_of_255_is_a_mask_of_1(tmp_path):
    ones, full = write_raster(tmp_path / "ones.tif", ONE), write_raster(tmp_path / "full.tif", OTHER * 255)
    for pair in ((ones, full), (full, ones)):
        assert quadrat.assess(*pair).overall_accuracy == pytest.approx(np.mean(ONE == OTHER))
        assert quadrat.change(*pair, tmp_path / "change.tif").changed_share == pytest.approx(
            np.mean(ONE != OTHER)
        )


def test_classes_counted_from_0_and_from_1_are_asked_about_however_poor_the_map(tmp_path):
    files = write_raster(tmp_path / "map.tif", ONE), write_raster(tmp_path / "truth.tif", OTHER + 1)
    with pytest.raises(quadrat.QuadratError, match="--pair 1=0 --pair 2=1"):
        quadrat.assess(*files)
    assert quadrat.assess(*files, pairs=["1=0", "2=1"]).overall_accuracy == np.mean(ONE == OTHER)


def test_places_in_a_table_are_read_by_its_headings():
    class Table:
        """As much of a DataFrame as is used."""

        columns = ("col", "row")

        def __getitem__(self, headings):
            return np.column_stack([{"row": [1, 2, 3], "col": [7, 8, 9]}[each] for each in headings])

    grid = quadrat.open_scene(np.array([ROWS, COLUMNS]) + 1).grid
    for places in (Table(), zip([1, 2, 3], [7, 8, 9], strict=True)):
        assert pixels_of(places, grid).tolist() == [47, 88, 129]
