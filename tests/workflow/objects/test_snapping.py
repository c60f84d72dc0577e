import numpy as np
import pyogrio.raw
import pytest
import shapely

from command_line import quadrat, quadrat_json
from image_files import write_raster


@pytest.fixture
def files(tmp_path):
    """An image of two roofs, and a map that has them both too wide and bitten into."""
    picture = np.full((100, 120, 3), (60, 110, 50)) + np.random.default_rng(0).normal(0, 4, (100, 120, 3))
    picture[20:50, 15:60], picture[60:85, 70:100] = (200, 70, 50), (230, 230, 235)
    codes = np.ones((100, 120), np.uint8)
    codes[18:52, 13:62] = codes[58:87, 68:102] = 2
    codes[18:35, 30:45] = codes[70:78, 68:85] = 1
    image = write_raster(
        tmp_path / "image.tif", np.moveaxis(picture, -1, 0).astype(np.uint8), photometric="rgb"
    )
    return image, write_raster(tmp_path / "map.tif", codes), tmp_path / "roofs.gpkg"


def test_rough_objects_snap_to_the_roofs(object_weights, files):
    image, class_map, out = files
    options = "--class", 2, "--outline", "pixels", "--snap-to", image, "--out", out
    assert quadrat_json("objects", class_map, *options)["count"] == 2
    shapes = shapely.from_wkb(pyogrio.raw.read(out, "objects")[2])
    areas = shapely.area(shapes)
    assert (areas / shapely.area(shapely.envelope(shapes)) > 0.93).all()
    assert areas.max() / areas.min() == pytest.approx(1350 / 750, rel=0.06)


def test_an_image_on_another_grid_is_refused(object_weights, files, tmp_path):
    _, class_map, out = files
    other = write_raster(
        tmp_path / "other.tif", np.random.default_rng(0).integers(1, 255, (3, 50, 50), np.uint8)
    )
    outcome = quadrat("objects", class_map, "--class", 2, "--snap-to", other, "--out", out)
    assert outcome.status and "pixel on pixel" in " ".join(outcome.err.split()) and not out.exists()


def test_without_the_network_it_says_how_to_get_it(files):
    image, class_map, out = files
    outcome = quadrat("objects", class_map, "--class", 2, "--snap-to", image, "--out", out)
    assert outcome.status and "quadrat weights" in " ".join(outcome.err.split())
