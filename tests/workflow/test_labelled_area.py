"""Outlines for part of an image, and "Something else" for the rest of that part."""

from contextlib import closing

import numpy as np
import pytest
import rasterio
import shapely
from affine import Affine

import quadrat as api
from command_line import quadrat, quadrat_json
from image_files import opened, write_raster
from label_files import write_vector
from quadrat.io.labels import gathering, labelled_area
from quadrat.io.labels.label_set import LabelOptions
from quadrat.io.labels.placing import lattice_steps
from quadrat.learning.reduction import spread_rows
from quadrat.workflow.label_files import read_label_files

SIDE = 192
ROOFS = [(row, column) for row in range(7, SIDE - 24, 32) for column in range(5, SIDE - 24, 32)]


def ground(row, column, height, width):
    return shapely.box(500_000 + column, 6_000_000 - row - height, 500_000 + column + width, 6_000_000 - row)


@pytest.fixture
def town(tmp_path):
    """The image, the outlines of its upper half, that half, and where the roofs are."""
    is_roof = np.zeros((SIDE, SIDE), bool)
    for row, column in ROOFS:
        is_roof[row : row + 16, column : column + 16] = True
    values = np.random.default_rng(0).normal(60, 5, (3, SIDE, SIDE)) + 100 * is_roof
    placing = {"crs": "EPSG:32633", "transform": Affine(1, 0, 500_000, 0, -1, 6_000_000)}
    outlines = [ground(row, column, 16, 16) for row, column in ROOFS if row < 96]
    return (
        write_raster(tmp_path / "town.tif", values.astype(np.uint8), **placing),
        write_vector(tmp_path / "roofs.gpkg", outlines, {"height": np.linspace(3.1, 9.7, len(outlines))}),
        write_vector(tmp_path / "block.gpkg", [ground(0, 0, 96, SIDE)], {"id": np.array([1])}),
        is_roof,
    )


def test_outlines_of_one_block_map_and_score_the_town(town, tmp_path):
    image, roofs, block, is_roof = town
    choices = "--one-class", "roof", "--labelled-area", block
    result = quadrat_json("classify", image, "--labels", roofs, *choices, "--out", tmp_path / "map.tif")
    assert result["classes"] == {"roof": 18 * 256, "Something else": 96 * SIDE - 18 * 256}
    with rasterio.open(tmp_path / "map.tif") as made:
        assert np.mean((made.read(1) == 1) == is_roof) > 0.99
    scored = api.assess(tmp_path / "map.tif", roofs, one_class="roof", labelled_area=block)
    assert scored.accuracy.matrix.counts.sum() == 96 * SIDE
    model = api.train(image, is_roof.astype(int), zero_is_class=False, labelled_area=block, context="off")
    assert [entry.name for entry in model.classes] == ["1", "Something else"]
    refused = quadrat("classify", image, "--labels", roofs, *choices, "--out", block, "--overwrite")
    assert refused.status and block.read_bytes().startswith(b"SQLite")


@pytest.mark.parametrize("pixel_size", [None, 3])
@pytest.mark.parametrize("thinned", [gathering, labelled_area])
def test_thinning_never_turns_a_roof_into_the_rest(town, monkeypatch, thinned, pixel_size):
    image, roofs, block, is_roof = town
    monkeypatch.setattr(thinned, "MAX_LABELS", 2000)
    with closing(opened(image, pixel_size=pixel_size)) as scene:
        [found] = read_label_files([roofs], scene, LabelOptions(one_class="roof", labelled_area=block))
    factor = pixel_size or 1
    truth = is_roof[factor // 2 :: factor, factor // 2 :: factor].ravel()[found.pixels]
    assert np.mean(truth == (found.class_indices == 0)) > (0.95 if pixel_size else 0.9999)
    assert np.mean(found.class_indices == 0) == pytest.approx(0.25, abs=0.04)


def test_training_takes_a_thinned_region_by_its_ground():
    rows, columns = np.divmod(pixels := np.arange(1024**2), 1024)
    is_roof = (rows % 40 < 20) & (columns % 40 < 20)
    pixels = pixels[is_roof | ((rows | columns) % 4 == 0)]
    codes = is_roof[pixels].astype(int)
    chosen = spread_rows(pixels, codes, 1024, 3000, lattice_steps(pixels, codes, 1024) ** 2)
    assert codes[chosen].mean() == pytest.approx(is_roof.mean(), abs=0.03)
