"""A user's polygons come back with their own fields."""

import csv
import json

import numpy as np
import pytest
import shapely
from pyogrio import raw, read_info
from python_calamine import CalamineWorkbook

from quadrat.io.exports.layer_writer import write_layer
from quadrat.io.polygon_layer import read_polygon_layer
from quadrat.messages import QuadratError

LONG_ID = 2**62 + 1
FIELDS = {
    "fid": np.array([7, 30, 99]),
    "parcel": np.array([LONG_ID, 0, 5]),
    "small": np.array([1, 0, 3], np.int16),
    "is_wet": np.array([True, False, False]),
    "ratio": np.array([0.1, 0, 2], np.float32),
    "名称": np.array(["=1+1", None, "007"], object),
    "sown": np.array(["2024-03-01", "NaT", "2024-04-02"], "datetime64[D]"),
    "seen": np.array(["2024-03-01T10:30", "NaT", "2024-04-02T08:00"], "datetime64[ms]"),
    "Class": np.array(["a", "b", "c"], object),
}
SHAPES = [
    shapely.force_3d(shapely.box(10, 50, 11, 51), 3),
    None,
    shapely.force_3d(shapely.box(12, 50, 13, 51)),
]
ADDED = {"class": np.array(["x", None, "z"], object), "share": np.array([0.5, np.nan, 1])}


@pytest.fixture
def layer(tmp_path):
    nulls = [np.array([False, name not in ("fid", "Class"), False]) for name in FIELDS]
    raw.write(
        tmp_path / "zones.gpkg",
        shapely.to_wkb(SHAPES),
        list(FIELDS.values()),
        list(FIELDS),
        nulls,
        geometry_type="Polygon Z",
        crs="EPSG:4326",
        gdal_tz_offsets={"seen": np.array([100, 0, 100])},
    )
    return read_polygon_layer(tmp_path / "zones.gpkg")


def test_types_nulls_identifiers_and_heights_are_kept(layer, tmp_path):
    [note] = write_layer(tmp_path / "out.gpkg", layer, ADDED)
    back = read_polygon_layer(tmp_path / "out.gpkg")
    assert list(back.fields) == [*FIELDS, "class_2", "share"] and "class_2" in str(note)
    assert back.id_field == "fid" and back.fields["parcel"].tolist() == [LONG_ID, None, 5]
    for name, values in FIELDS.items():
        assert back.fields[name].dtype == values.dtype
        assert back.fields[name].tolist() == layer.fields[name].tolist()
    before, after = (read_info(tmp_path / name) for name in ("zones.gpkg", "out.gpkg"))
    assert list(after["ogr_types"][:-2]) == list(before["ogr_types"])
    assert back.time_zones["seen"].tolist() == [100, 0, 100] and back.geometries.tolist() == SHAPES


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("name", ["out.shp", "OUT.SHP", "out.geojson"])
def test_other_formats_keep_the_values(layer, tmp_path, name):
    write_layer(tmp_path / name, layer, ADDED)
    back = read_polygon_layer(tmp_path / name)
    for field in ("fid", "名称", "small", "sown"):
        assert back.fields[field].tolist() == layer.fields[field].tolist()
    assert back.fields["share"].tolist() == [0.5, None, 1]


@pytest.mark.filterwarnings("ignore:The default load_merged_cells")
def test_text_stays_text_in_tables(layer, tmp_path):
    write_layer(tmp_path / "out.csv", layer, ADDED)
    first, second, _ = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert (first["名称"], first["parcel"], first["ratio"]) == ("'=1+1", str(LONG_ID), "0.1")
    assert first["seen"] == "2024-03-01T10:30:00+00:00" and second["share"] == second["small"] == ""
    write_layer(tmp_path / "out.xlsx", layer, ADDED)
    headings, *rows = CalamineWorkbook.from_path(tmp_path / "out.xlsx").get_sheet_by_index(0).to_python()
    columns = dict(zip(headings, zip(*rows, strict=True), strict=True))
    assert columns["名称"] == ("=1+1", "", "007") and columns["parcel"] == (str(LONG_ID), "", 5)
    assert str(columns["sown"][0]) == "2024-03-01" and columns["share"] == (0.5, "", 1)


def test_geojson_keeps_its_ids_and_lists(tmp_path):
    feature = {"type": "Feature", "geometry": shapely.box(0, 0, 1, 1).__geo_interface__}
    features = [feature | {"id": number, "properties": {"crops": ["rye", "oat"]}} for number in (4, 9)]
    (tmp_path / "a.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    fields = read_polygon_layer(tmp_path / "a.geojson").fields
    assert fields["id"].tolist() == [4, 9] and json.loads(fields["crops"][0]) == ["rye", "oat"]


def test_the_input_is_never_replaced(layer):
    with pytest.raises(QuadratError, match="damage the input"):
        write_layer(layer.path, layer, ADDED)
