"""`quadrat zonal`, against the geometry of each pixel and against exactextract."""

import csv

import numpy as np
import pytest
import shapely
from affine import Affine
from hypothesis import given, settings
from hypothesis import strategies as st
from pyproj import Geod, Transformer
from rasterio.crs import CRS

from command_line import quadrat as run
from command_line import quadrat_json
from maps import CLASSES, NAMES, NORTH_UP, export, land_cover
from quadrat import zonal
from quadrat.io.class_map import ClassMap
from quadrat.io.exports.geopackage import on_map
from quadrat.io.exports.map_writer import MapTile, write_class_map
from quadrat.io.exports.vector_file import write_features
from quadrat.io.grid import Grid
from quadrat.io.polygon_layer import read_polygon_layer
from quadrat.workflow.zones import coverage


def save_zones(path, shapes, crs="EPSG:32617", **fields):
    columns = {name: np.array(values, object) for name, values in fields.items()}
    write_features(path, path.stem, columns, crs, "Unknown", shapely.to_wkb(shapes))
    return path


def placed(shapes, crs=32617):
    """From the pixels of a north-up map to any coordinate system."""
    to_crs = Transformer.from_crs(32617, crs, always_xy=True).transform
    return shapely.transform(shapes, lambda x, y: to_crs(*NORTH_UP @ (x, y)), interleaved=False)


def tiling(random, count, frame):
    points = shapely.multipoints(random.random((count, 2)) * frame.bounds[2:])
    return shapely.intersection(shapely.get_parts(shapely.voronoi_polygons(points, extend_to=frame)), frame)


@settings(max_examples=20)
@given(seed=st.integers(0, 10_000), is_on_corners=st.booleans())
def test_pixels_count_by_their_covered_share(tmp_path_factory, seed, is_on_corners):
    random = np.random.default_rng(seed)
    codes = random.integers(0, 4, (12, 5)).repeat(3, axis=1).astype(np.uint8)
    path = tmp_path_factory.mktemp("shares") / "map.tif"
    export(path, codes, classes=CLASSES[:3])
    # Tangled rings give holes and several parts. Some zones reach off the map, and some are tiny.
    corners = random.random((6, 1, 2)) * 12 + random.normal(size=(6, 9, 2)) * 10 ** random.uniform(
        -2, 1.3, (6, 1, 1)
    )
    rings = shapely.polygons(corners.round() if is_on_corners else corners)
    zones = shapely.make_valid(rings, method="structure", keep_collapsed=False)
    zones[0] = shapely.box(-3, -3, 20, 20).difference(zones[0])
    rows, columns = np.indices(codes.shape).reshape(2, -1)
    shares = shapely.area(
        shapely.intersection(zones[:, None], shapely.box(columns, rows, columns + 1, rows + 1))
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(coverage, "_STRIP_PIXELS", 15 * 5)
        patch.setattr(coverage, "_ITEMS_AT_ONCE", 40)
        found = coverage.covered_areas(ClassMap(path), zones)
    assert found == pytest.approx(0.09 * shares @ np.eye(4)[codes.ravel()], abs=1e-8)


def test_the_values_are_those_of_exactextract(tmp_path, carolina):
    exact_extract = pytest.importorskip("exactextract").exact_extract
    export(tmp_path / "map.tif", land_cover(carolina))
    shapes = placed(tiling(np.random.default_rng(0), 40, shapely.box(0, 0, 520, 470)))
    fields = zonal(tmp_path / "map.tif", save_zones(tmp_path / "zones.gpkg", shapes)).fields
    features = [{"type": "Feature", "properties": {}, "geometry": each.__geo_interface__} for each in shapes]
    for zone, theirs in enumerate(
        exact_extract(str(tmp_path / "map.tif"), features, ["count", "unique", "frac"])
    ):
        count, values, shares = (theirs["properties"][key] for key in ("count", "unique", "frac"))
        expected = np.bincount(values, shares, 8)[1:] * count * 0.09
        assert [fields[f"{name}_ha"][zone] for name in NAMES] == pytest.approx(expected, rel=1e-5, abs=1e-6)


@pytest.mark.parametrize("georeferencing", ["north up", "rotated", "geographic", "control points", "none"])
def test_zones_that_tile_a_map_add_up_to_it(tmp_path, carolina, georeferencing):
    codes = land_cover(carolina)[100:160, 100:190]
    export(tmp_path / "map.tif", codes, georeferencing)
    grid, frame = ClassMap(tmp_path / "map.tif").grid, shapely.box(0, 0, 90, 60)
    shapes = on_map(np.array([frame, *tiling(np.random.default_rng(1), 30, frame)]), grid)
    table = zonal(tmp_path / "map.tif", save_zones(tmp_path / "zones.gpkg", shapes, grid.crs))
    areas = np.array([each.areas for each in table.classes])
    assert areas[:, 1:].sum(axis=1) == pytest.approx(areas[:, 0]) and table.no_class.max() < 1e-5
    assert areas[:, 0] / areas[:, 0].sum() == pytest.approx(
        np.bincount(codes.ravel(), minlength=8)[1:] / 5400, abs=1e-4
    )
    assert ("zone_px" in table.fields) == (georeferencing == "none")


def test_areas_are_true_in_web_mercator_on_the_map_and_off_it(tmp_path):
    grid = Grid(50, 40, Affine(1000, 0, 1e6, 0, -1000, 8.4e6), CRS.from_epsg(3857))
    write_class_map(
        tmp_path / "map.tif", grid, CLASSES, [MapTile(grid.window, np.full((40, 50), 5, np.uint8))]
    )
    zone = shapely.box(9.2, 59.9, 9.7, 59.95)
    fields = zonal(tmp_path / "map.tif", save_zones(tmp_path / "zones.gpkg", [zone], "EPSG:4326")).fields
    true = abs(Geod(ellps="WGS84").geometry_area_perimeter(zone.segmentize(0.01))[0]) / 10_000
    assert fields["zone_ha"][0] == pytest.approx(true, rel=1e-4)
    assert fields["Urban_percent"][0] == pytest.approx(100 * (9.43231 - 9.2) / 0.5, abs=0.01)


def test_a_long_edge_in_degrees_is_followed_across_the_map(tmp_path):
    export(tmp_path / "map.tif", np.full((100, 100), 5, np.uint8))
    _, middle = Transformer.from_crs(32617, 4326, always_xy=True).transform(*NORTH_UP @ (50, 50))
    zones = save_zones(tmp_path / "zones.gpkg", [shapely.box(-90, 20, -70.3, middle)], "EPSG:4326")
    table = zonal(tmp_path / "map.tif", zones, tmp_path / "gpkg table.gpkg")
    assert table.fields["Urban_ha"][0] == pytest.approx(50 * 100 * 0.09, rel=1e-3)


@pytest.fixture
def districts(tmp_path):
    """Urban on the left, water on the right, and two bare patches. The last row has no class."""
    codes = np.tile(np.repeat(np.uint8([5, 6]), 10), (10, 1))
    codes[9], codes[1, 1], codes[4:6, 9:11] = 0, 7, 7
    export(tmp_path / "map.tif", codes)
    shapes = [shapely.box(0, 0, 10, 10), shapely.box(10, 0, 30, 10), shapely.box(50, 0, 60, 10), None]
    names = ["<b>West", "=East", "Away", "Nowhere"]
    return tmp_path / "map.tif", save_zones(
        tmp_path / "zones.gpkg", placed(shapes, 4326), "EPSG:4326", name=names
    )


def test_groups_counts_and_ground_with_no_class(districts, tmp_path):
    source, zones = districts
    outputs = [tmp_path / name for name in ("table.gpkg", "table.csv", "table.xlsx")]
    options = "--group", "sealed=urban+7", "--group", "sum==1+1+Water", "--count", "Bare"
    result = quadrat_json("zonal", source, "--zones", zones, *options, *(f"--out={path}" for path in outputs))
    assert result["zones"] == 4 and result["area_ha"]["sealed"] == pytest.approx(92 * 0.09, abs=1e-4)
    fields = {name: values.tolist() for name, values in read_polygon_layer(outputs[0]).fields.items()}
    assert fields["name"][1] == "=East" and fields["class"] == ["Urban", "Water", None, None]
    assert (
        fields["sealed_percent"][:3] == pytest.approx([90, 1, 0], abs=1e-3)
        and fields["sealed_percent"][3] is None
    )
    assert (
        fields["share"][:2] == pytest.approx([0.87, 0.44], abs=1e-4)
        and fields["sum_ha"] == fields["Water_ha"]
    )
    assert (
        fields["no_class_ha"] == pytest.approx([0.9, 9.9, 9, None], abs=1e-3) and sum(fields["objects"]) == 2
    )
    rows = list(csv.DictReader(outputs[1].read_text("utf-8-sig").splitlines()))
    assert rows[1]["name"] == "'=East" and "'=1+1_ha" in rows[0]
    assert zonal(source, zones, of_mapped=True).fields["Water_percent"][1] == pytest.approx(
        8800 / 90, abs=1e-2
    )


def test_the_report_has_the_table_and_a_shaded_map(qapp, districts, tmp_path):
    source, zones = districts
    reports = "--report", tmp_path / "report.html", "--report", tmp_path / "report.pdf"
    outcome = run(
        "zonal", source, "--zones", zones, "--out", tmp_path / "t.csv", "--group", "sealed=5+7", *reports
    )
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "&lt;b&gt;West" in page and 'alt="Share of sealed in each zone"' in page and "90.0%" in page
    assert "<b>West" in outcome.out and (tmp_path / "report.pdf").stat().st_size


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--group", "sealed"], "is no group"),
        (["--group", "sealed=roof"], "has no class “roof”"),
        (["--group", "water=5+6"], "name of its own"),
        (["--out", "table.txt"], "does not say what to write"),
        (["--report", "report.doc"], "html or .pdf"),
    ],
)
def test_mistakes_are_explained_and_nothing_is_written(districts, tmp_path, monkeypatch, options, cause):
    monkeypatch.chdir(tmp_path)
    outcome = run("zonal", districts[0], "--zones", districts[1], "--out", "table.csv", *options)
    assert outcome.status == 2 and cause in outcome.err and not (tmp_path / "table.csv").exists()


def test_a_change_map_is_summed_by_its_transitions(districts, tmp_path):
    export(tmp_path / "later.tif", np.full((10, 20), 5, np.uint8))
    quadrat_json("change", districts[0], tmp_path / "later.tif", "--out", tmp_path / "change.tif")
    fields = zonal(tmp_path / "change.tif", districts[1]).fields
    assert fields["class"][:2].tolist() == ["Stable Urban", "Water → Urban"]


@pytest.mark.parametrize(("side", "unit", "area"), [(2, "m²", "3,600"), (20, "Hectares", "36.0")])
def test_small_zones_are_summed_up_in_square_metres(side, unit, area, tmp_path):
    export(tmp_path / "map.tif", np.ones((20, 20), np.uint8), classes=CLASSES[:1])
    zones = save_zones(tmp_path / "zones.gpkg", placed([shapely.box(0, 0, side, side)]))
    printed = run("zonal", tmp_path / "map.tif", "--zones", zones, "--out", tmp_path / "table.csv").out
    assert unit in printed and area in printed
