import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from pyogrio import raw
from rasterio.crs import CRS
from rasterio.features import rasterize

from class_maps import patch_numbers
from maps import GEOREFERENCING, NAMES, NORTH_UP, export, land_cover
from quadrat.features.cleanup import Cleanup
from quadrat.io.exports import tracing
from quadrat.io.grid import Grid


def read(path):
    details, _, geometry, columns = raw.read(path, layer="classes")
    return shapely.from_wkb(geometry), dict(zip(details["fields"], columns, strict=True)), details["crs"]


@pytest.mark.parametrize("georeferencing", GEOREFERENCING)
def test_polygons_lie_on_their_pixels(tmp_path, carolina, georeferencing):
    codes = land_cover(carolina)[100:160, 100:190]
    export(tmp_path / "地图.gpkg", codes, georeferencing)
    shapes, fields, crs = read(tmp_path / "地图.gpkg")
    grid = Grid(90, 60, *GEOREFERENCING[georeferencing])
    x, y = grid.to_map(*np.indices(codes.shape).reshape(2, -1) + 0.5)
    centres = shapely.points(x, y if grid.is_georeferenced else -y)
    _, owners = shapely.STRtree(shapes).query(centres, "within")
    assert np.array_equal(fields["code"][owners], codes.ravel())
    assert np.array_equal(np.bincount(owners), fields["pixels"])
    assert fields["class"].tolist() == [NAMES[code - 1] for code in fields["code"]]
    assert (crs and CRS.from_user_input(crs)) == grid.crs


@settings(max_examples=20)
@given(seed=st.integers(0, 1000), height=st.integers(1, 24), share=st.sampled_from([0, 0.4, 0.62, 0.8, 1]))
def test_a_patch_is_one_valid_polygon_across_strips(tmp_path_factory, seed, height, share):
    random = np.random.default_rng(seed)
    codes = np.where(
        random.random((height, 30)) < share, 1, random.choice([0, 2], (height, 30)) * bool(share)
    )
    path = tmp_path_factory.mktemp("polygons") / "map.gpkg"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tracing, "_STRIP_PIXELS", 30 * 6)
        patch.setattr(tracing, "_CORNERS_AT_ONCE", 100)
        export(path, codes.astype(np.uint8))
    shapes, fields, _ = read(path)
    assert len(shapes) == patch_numbers(codes).max()
    assert shapely.is_valid(shapes).all()
    drawn = rasterize(
        zip(shapes, fields["code"], strict=True), codes.shape, transform=NORTH_UP, dtype="uint8"
    )
    assert np.array_equal(drawn, codes)


def test_no_polygon_is_under_the_minimum_mapping_unit(tmp_path, carolina):
    export(tmp_path / "map.gpkg", land_cover(carolina), cleanup=Cleanup(minimum_pixels=25))
    assert read(tmp_path / "map.gpkg")[1]["pixels"].min() >= 25
