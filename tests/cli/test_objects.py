"""`quadrat objects`, and `quadrat assess` on its result."""

import numpy as np
import pytest
import rasterio
import shapely
from affine import Affine
from hypothesis import given, settings
from hypothesis import strategies as st
from pyproj import Geod, Transformer
from rasterio.features import rasterize
from scipy import ndimage
from shapely.affinity import rotate, translate

import quadrat
from command_line import quadrat as run
from command_line import quadrat_json
from maps import export, land_cover
from quadrat.io.exports import tracing
from quadrat.io.exports.geopackage import append_rows, on_map
from quadrat.io.exports.outline_style import Outline
from quadrat.io.polygon_layer import read_polygon_layer
from quadrat.workflow.objects import splitting

HALF_METRE = Affine(0.5, 0, 500_000, 0, -0.5, 4_000_000)
L_SHAPE = shapely.Polygon([(0, 0), (50, 0), (50, 20), (22, 20), (22, 44), (0, 44)])


def write(path, values, transform=HALF_METRE, crs="EPSG:32617"):
    height, width = values.shape
    with rasterio.open(path, "w", "GTiff", width, height, 1, crs, transform, "uint8", nodata=0) as dataset:
        dataset.write(values.astype(np.uint8), 1)
    return path


def drawn(path, shapes, size=(200, 200), **place):
    """A map whose class 2 is these shapes, in pixels, on a background of class 1."""
    return write(path, 1 + rasterize(shapes, size, dtype="uint8"), **place)


@pytest.mark.parametrize("ending", [".gpkg", ".shp", ".geojson"])
def test_objects_are_counted_measured_and_scored(tmp_path, ending):
    courtyard = shapely.box(100, 100, 160, 160).difference(shapely.box(120, 120, 130, 130))
    source = drawn(
        tmp_path / "map.tif", [shapely.box(10, 10, 50, 30), courtyard, shapely.box(0, 190, 2, 192)]
    )
    write(tmp_path / "confidence.tif", np.tile(np.repeat([60, 90], [30, 170]), (200, 1)))
    out = tmp_path / f"roofs{ending}"
    assert quadrat_json("objects", source, "--class", 2, "--out", out, "--outline", "pixels")["count"] == 3
    _, _, _, areas, perimeters, confidence = list(read_polygon_layer(out).fields.values())[-6:]
    assert areas.tolist() == [200, 875, 1] and perimeters.tolist() == [60, 140, 4]
    assert confidence.tolist() == [75, 90, 60]
    assert run("objects", source, "--class", 2, "--out", out).status == 2
    large = tmp_path / "large.gpkg"
    assert quadrat_json("objects", source, "--class", 2, "--out", large, "--min-area", 2)["dropped"] == 1
    for reference in (out, source):
        scores = quadrat_json("assess", large, "--reference", reference)["objects"]
        assert (scores["precision"], scores["recall"], scores["f1"]) == pytest.approx((1, 2 / 3, 0.8))


@pytest.mark.parametrize(
    ("crs", "transform"),
    [
        ("EPSG:3857", Affine(1, 0, 1e6, 0, -1, 8.4e6)),
        ("EPSG:4326", Affine(1e-5, 0, 10, 0, -1e-5, 60)),
        ("EPSG:4326", Affine(0.2, 0, 10, 0, -0.2, 70)),
        ("EPSG:2264", Affine(2, 0, 2e6, 0, -2, 7e5)),
        ("+proj=sinu +R=6371007", Affine(30, 0, 6e6, 0, -30, 5e6)),
    ],
)
def test_areas_and_perimeters_are_true_in_any_coordinate_system(tmp_path, crs, transform):
    source = drawn(tmp_path / "map.tif", [shapely.box(20, 30, 150, 90)], transform=transform, crs=crs)
    found = quadrat.objects(source, 2, outline="pixels")
    columns, rows = shapely.get_coordinates(found.shapes[0].segmentize(1)).T
    degrees = Transformer.from_crs(crs, 4326, always_xy=True).transform(*transform @ (columns, rows))
    area, perimeter = Geod(ellps="WGS84").polygon_area_perimeter(*degrees)
    assert (found.areas[0], found.perimeters[0]) == pytest.approx((abs(area), perimeter), rel=0.004)


@settings(max_examples=12)
@given(angle=st.floats(0, 90), is_in_degrees=st.booleans())
def test_a_house_is_squared_at_any_angle(tmp_path_factory, angle, is_in_degrees):
    house = translate(rotate(L_SHAPE, angle), 25, 25)
    # At 60 degrees north, a degree of longitude is half as long as one of latitude.
    stretch = (2, 1) if is_in_degrees else (1, 1)
    place = {"transform": Affine(5e-6, 0, 10, 0, -5e-6, 60), "crs": "EPSG:4326"} if is_in_degrees else {}
    in_pixels = shapely.transform(house, lambda xy: xy * stretch)
    source = drawn(tmp_path_factory.mktemp("house") / "map.tif", [in_pixels], **place)
    [shape] = quadrat.objects(source, 2, outline="square").shapes
    walls = np.diff(shapely.get_coordinates(shape) / stretch @ [1, 1j])
    assert len(walls) == 6 and np.allclose(np.cos(np.angle(walls[1:] / walls[:-1])), 0, atol=0.01)
    assert shape.intersection(in_pixels).area / shape.union(in_pixels).area > 0.95


def test_a_round_tank_is_not_made_a_staircase(tmp_path):
    tank = shapely.Point(100, 100).buffer(40)
    [shape] = quadrat.objects(drawn(tmp_path / "map.tif", [tank]), 2, outline="square").shapes
    assert shape.area / shape.convex_hull.area > 0.999 and shape.area == pytest.approx(tank.area, rel=0.03)


@pytest.mark.parametrize("tile", [16, 37, 1024])
def test_necks_are_cut_on_request_and_the_edges_of_tiles_never(tmp_path, monkeypatch, tile):
    monkeypatch.setattr(splitting, "_TILE", tile)
    monkeypatch.setattr(tracing, "_STRIP_PIXELS", 200 * tile)
    crowns = [shapely.Point(40, 40).buffer(20), shapely.Point(70, 58).buffer(20)]
    whole = [translate(rotate(L_SHAPE, 30), 120, 30), rotate(shapely.box(10, 140, 190, 147), 17)]
    source = drawn(tmp_path / "map.tif", crowns + whole)
    joined, parted = (quadrat.objects(source, 2, outline="pixels", split=split) for split in (None, True))
    assert (joined.count, parted.count) == (3, 4) and joined.areas.sum() == parted.areas.sum()
    for crown in crowns:
        assert max(shapely.area(shapely.intersection(parted.shapes, crown))) > 0.9 * crown.area


def test_specks_and_pinholes_go_only_from_a_speckled_map(tmp_path):
    houses = rasterize([shapely.box(x, 50, x + 30, 90) for x in (10, 60, 110)], (200, 200), dtype="uint8")
    source = write(
        tmp_path / "map.tif", 1 + (houses ^ (np.random.default_rng(0).random(houses.shape) < 0.01))
    )
    found = quadrat.objects(source, 2)
    assert found.count == 3 and found.dropped > 200 and not shapely.get_num_interior_rings(found.shapes).any()
    assert quadrat.objects(source, 2, min_area=0).count >= found.count + found.dropped
    # A hole in a speck is no object, and a speck in a hole leaves no hole.
    rings = np.random.default_rng(0).random(houses.shape) < 0.002
    rings = ndimage.binary_dilation(rings, np.ones((3, 3))) & ~rings
    found = quadrat.objects(write(tmp_path / "rings.tif", 1 + (houses ^ rings)), 2)
    assert found.count == 3 and not shapely.get_num_interior_rings(found.shapes).any()
    # Sheds as small as a speck may be are kept, if the specks end well below them.
    houses[150:155, 10:190] = np.arange(180) % 12 < 6
    noise = np.random.default_rng(0).random(houses.shape) < 0.01
    assert quadrat.objects(write(tmp_path / "sheds.tif", 1 + (houses ^ noise)), 2).count == 3 + 15
    seedlings = np.ones((60, 60))
    seedlings[::3, ::3] = 2
    assert quadrat.objects(write(tmp_path / "seedlings.tif", seedlings), 2, outline="square").count == 400


@settings(max_examples=15)
@given(seed=st.integers(0, 1000), blur=st.sampled_from([0, 0.7, 2]))
def test_a_whole_map_is_smooth_with_no_gap_or_overlap(tmp_path_factory, seed, blur):
    codes = 1 + ndimage.gaussian_filter(
        np.random.default_rng(seed).random((3, 40, 50)), (0, blur, blur)
    ).argmax(0)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tracing, "_STRIP_PIXELS", 50 * 6)
        found = quadrat.objects(write(tmp_path_factory.mktemp("whole") / "map.tif", codes))
    assert shapely.is_valid(found.shapes).all() and shapely.coverage_is_valid(found.shapes)
    assert shapely.union_all(found.shapes).equals(shapely.box(0, 0, 50, 40))
    assert found.areas.sum() == pytest.approx(40 * 50 / 4)
    assert np.array_equal(rasterize(zip(found.shapes, found.codes, strict=True), codes.shape), codes)


@settings(max_examples=10)
@given(seed=st.integers(0, 1000), outline=st.sampled_from(["smooth", "square"]), split=st.booleans())
def test_objects_are_valid_and_never_overlap(tmp_path_factory, seed, outline, split):
    blobs = ndimage.gaussian_filter(np.random.default_rng(seed).random((90, 90)), seed % 4) > 0.5
    source = write(tmp_path_factory.mktemp("blobs") / "map.tif", 1 + blobs)
    shapes = quadrat.objects(source, 2, outline=outline, split=split, min_area=0).shapes
    assert shapely.is_valid(shapes).all() and set(shapely.get_type_id(shapes)) == {3}
    assert split or len(shapes) == ndimage.label(blobs)[1]
    assert shapely.union_all(shapes).area == pytest.approx(shapely.area(shapes).sum())
    assert shapely.box(0, 0, 90, 90).buffer(1e-6).covers(shapes).all()


@pytest.mark.parametrize("name", ["map.shp", "map.geojson"])
def test_any_map_can_be_written_as_smooth_polygons(tmp_path, carolina, name):
    codes = land_cover(carolina)[100:160, 100:190]
    export(tmp_path / name, codes, outline=Outline.SMOOTH)
    layer = read_polygon_layer(tmp_path / name)
    assert shapely.coverage_is_valid(layer.geometries) and layer.fields["pixels"].sum() == codes.size
    assert "水体 & Forêt" in layer.fields["class"].tolist()


def test_a_class_that_is_not_there(tmp_path):
    export(tmp_path / "map.tif", np.ones((9, 9), np.uint8))
    out = tmp_path / "none.gpkg"
    assert "Its classes are" in run("objects", tmp_path / "map.tif", "--class", "roof", "--out", out).err
    for options in (["--outline", "square", "--split"], []):
        found = quadrat_json(
            "objects", tmp_path / "map.tif", "--class", "water", "--out", out, "--overwrite", *options
        )
        assert found["count"] == 0


def test_footprints_are_chosen_by_class_and_by_ground(tmp_path):
    boxes = [shapely.box(x, 10, x + 20, 30) for x in (10, 60, 110)]
    roofs = tmp_path / "roofs.gpkg"
    found = quadrat.objects(drawn(tmp_path / "map.tif", boxes), 2, roofs)
    shapes = shapely.to_wkb(on_map(np.array([*boxes[:2], shapely.box(0, 0, 100, 200)]), found.grid))
    kinds = {"kind": np.array(["2", "2", "park"], object)}
    append_rows(tmp_path / "survey.gpkg", "survey", kinds, found.grid, "Polygon", shapes)
    append_rows(tmp_path / "west.gpkg", "west", {}, found.grid, "Polygon", shapes[2:])

    def counts(*options):
        scores = quadrat_json("assess", roofs, "--reference", tmp_path / "survey.gpkg", *options)["objects"]
        return scores["mapped"], scores["reference"], scores["matched"]

    assert counts() == (3, 3, 2) and counts("--field", "kind") == (3, 2, 2)
    assert counts("--field", "kind", "--within", tmp_path / "west.gpkg") == (2, 2, 2)


def test_real_footprints_are_found_again(shared, tmp_path):
    folder, out = shared / "data" / "drone_buildings", tmp_path / "roofs.gpkg"
    quadrat.objects(folder / "truth" / "nepal1.tif", 2, out, outline="square")
    result = quadrat.assess_objects(out, folder / "footprints.gpkg")
    assert result.objects.f1 > 0.95 and result.objects.mean_iou > 0.95 and "left out" in str(result.notes[-1])
