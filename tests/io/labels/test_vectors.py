import numpy as np
import pytest
import shapely

from array_scene import ArrayScene
from label_files import UTM, box, centre, placed, write_vector
from quadrat.io.grid import reproject_points
from quadrat.io.labels import shapes
from quadrat.io.labels.label_set import FieldNeeded, LabelOptions
from quadrat.messages import QuadratError
from quadrat.scene.label_reading import class_fields, read_labels, survey_labels
from quadrat.scene.opening import open_scene
from quadrat.scene.spec import SceneSpec

NO_CODE = "+proj=laea +lat_0=52.1 +lon_0=13.3 +datum=WGS84 +units=ft"
POINTS = [centre(0, column) for column in (0, 2, 4, 6)]


@pytest.mark.parametrize(
    ("name", "crs"),
    [
        ("样本.shp", "EPSG:3857"),
        ("a.shp", NO_CODE),
        ("a.gpkg", NO_CODE),
        ("a.gpkg", "EPSG:3035"),
        ("a.geojson", "EPSG:4326"),
    ],
)
def test_labels_in_any_crs_land_on_their_pixels(tmp_path, name, crs):
    drawn = shapely.transform(
        [box(1, 2, 1, 2), box(19, 29, 1, 1)],
        lambda xy: np.column_stack(reproject_points(*xy.T, UTM.crs, crs)),
    )
    path = write_vector(tmp_path / name, drawn, {"class": ["水体", "Forêt"]}, crs, "Polygon")
    assert placed(read_labels(path, UTM)) == {32: "水体", 33: "水体", 599: "Forêt"}


@pytest.mark.parametrize("tile", [1024, 4])
def test_what_was_dropped_is_counted(tmp_path, monkeypatch, tile):
    monkeypatch.setattr(shapes, "TILE", tile)
    drawn = [
        box(0, 0, 4, 4),
        box(2, 2, 4, 4),
        box(0, 0, 1, 6),
        box(18, 28, 4, 4),
        centre(50, 0),
        centre(5, 5),
        centre(9, 9),
    ]
    path = write_vector(tmp_path / "a.gpkg", drawn, {"class": ["a", "b", "a", "b", "a", "a", None]})
    valid = np.ones((20, 30), bool)
    valid[19] = False
    labels = read_labels(path, ArrayScene(np.random.default_rng(0).random((2, 20, 30)), UTM, valid=valid))
    assert labels.counts == {"a": 14, "b": 13}
    assert (labels.outside, labels.on_nodata, labels.in_conflict) == (13, 2, 5)
    assert len(labels.summary()) == 5


def test_each_polygon_is_a_group_even_where_they_touch(tmp_path):
    drawn = [
        box(0, 0, 2, 2),
        shapely.MultiPolygon([box(0, 2, 2, 2), box(9, 9, 1, 1)]),
        centre(15, 1),
        centre(15, 2),
    ]
    labels = read_labels(write_vector(tmp_path / "a.gpkg", drawn, {"class": ["a"] * 4}), UTM)
    assert sorted(np.bincount(labels.groups)) == [1, 2, 4, 4]


def test_tiny_plots_lines_and_crossed_outlines_all_give_labels(tmp_path):
    crossed = shapely.Polygon(np.column_stack(UTM.to_map([16, 24, 16, 24], [0, 8, 8, 0])))
    drawn = [box(3.1, 4.1, 0.2, 0.2), shapely.LineString([centre(8, 0), centre(8, 4)]), crossed]
    labels = read_labels(write_vector(tmp_path / "a.gpkg", drawn, {"class": ["plot", "road", "bow"]}), UTM)
    assert placed(labels)[94] == "plot" and labels.counts["road"] == 5 and labels.counts["bow"] > 10


def test_zero_in_a_field_is_a_class(tmp_path):
    labels = read_labels(write_vector(tmp_path / "a.gpkg", POINTS, {"cover": [0.0, 1.0, 0.0, np.nan]}), UTM)
    assert placed(labels) == {0: "0", 2: "1", 4: "0"}


@pytest.mark.parametrize(
    ("fields", "classes"),
    [
        ({"id": [7, 3, 7, 3], "name": ["oak", "ash", "Oak ", "ash"]}, [("ash", 3), ("oak", 7)]),
        ({"Classvalue": [7, 3, 7, 3], "Art": list("baba"), "Count": [1, 1, 2, 2]}, [("a", 3), ("b", 7)]),
        (
            {"id": [1, 2, 3, 4], "area": [0.5, 0.5, 2.5, 2.5], "crop": list("abab")},
            [("a", None), ("b", None)],
        ),
        ({"Id": [0] * 4, "observer": list("xxyy"), "LC": [5, 6, 5, 6]}, [("5", 5), ("6", 6)]),
    ],
)
def test_a_clear_class_field_is_picked_with_its_codes(tmp_path, fields, classes):
    labels = read_labels(write_vector(tmp_path / "a.gpkg", POINTS, fields), UTM)
    assert [(entry.name, entry.value) for entry in labels.classes] == classes


@pytest.mark.parametrize("fields", [{"crop": list("abab"), "soil": list("xxyy")}, {"id": [1, 2, 3, 4]}])
def test_an_unclear_class_field_is_asked_for(tmp_path, fields):
    path = write_vector(tmp_path / "a.gpkg", POINTS, fields)
    with pytest.raises(FieldNeeded, match=", ".join(fields)):
        read_labels(path, UTM)
    assert class_fields(path) == list(fields)
    assert len(read_labels(path, UTM, LabelOptions(field=next(iter(fields)).upper())).pixels) == 4
    with pytest.raises(FieldNeeded, match="no field named"):
        read_labels(path, UTM, LabelOptions(field="kind"))


def test_a_wrong_crs_is_named_as_the_cause_and_can_be_overruled(tmp_path):
    path = write_vector(tmp_path / "a.shp", POINTS, {"class": list("abab")}, "EPSG:32610", "Point")
    with pytest.raises(QuadratError, match="coordinate system"):
        read_labels(path, UTM)
    with pytest.raises(QuadratError, match="not a known coordinate system"):
        read_labels(path, UTM, LabelOptions(crs="EPSG:0"))
    assert read_labels(path.with_suffix(".dbf"), UTM, LabelOptions(crs="EPSG:32633")).pixels.tolist() == [
        0,
        2,
        4,
        6,
    ]


def test_an_incomplete_shapefile_is_refused(tmp_path):
    path = write_vector(tmp_path / "a.shp", POINTS, {"class": list("abab")}, kind="Point")
    whole = path.read_bytes()
    path.write_bytes(whole[:-30])
    with pytest.raises(QuadratError, match="truncated"):
        read_labels(path, UTM)
    path.write_bytes(whole)
    path.with_suffix(".dbf").unlink()
    with pytest.raises(QuadratError, match="dbf file"):
        read_labels(path, UTM)


def test_north_carolina_labels_agree_with_its_map(carolina):
    scene = open_scene(SceneSpec(tuple(sorted(carolina.glob("lsat7*.tif")))))
    strata = placed(read_labels(carolina / "strata.tif", scene))
    for name, shape_count in (("landsat96_polygons.shp", 34), ("landsat96_points.shp", 1000)):
        assert sum(survey_labels(carolina / name).counts.values()) == shape_count
        labels = read_labels(carolina / name, scene)
        assert (labels.classes[4].name, labels.classes[4].value) == ("forest", 5)
        mapped = [int(strata[pixel]) - 1 for pixel in labels.pixels]
        assert np.mean(mapped == labels.class_indices) > 0.9
    scene.close()


def test_chiapas_polygons_give_the_published_raster(shared):
    folder = shared / "data/chiapas_landsat7"
    scene = open_scene(SceneSpec((folder / "LE70220491999322EDC01_stack.gtif",)))
    labels = read_labels(folder / "training_data.shp", scene, LabelOptions(field="id"))
    raster = read_labels(folder / "training_data.gtif", scene)
    named = read_labels(folder / "training_data.shp", scene)
    scene.close()
    assert (len(labels.pixels), len(labels.classes), labels.groups.max() + 1) == (718, 5, 30)
    assert (labels.pixels == raster.pixels).all() and (labels.class_indices == raster.class_indices).all()
    # Two polygons carry each other's id, so the ids are not the codes of the names.
    assert named.counts["forest"] == 383 and {entry.value for entry in named.classes} == {None}


def test_potsdam(shared):
    folder = shared / "data/enmap_potsdam"
    scene = open_scene(SceneSpec((folder / "image.tif",)))
    assert class_fields(folder / "landcover_potsdam_point.gpkg") == ["level_1", "level_2"]
    points = read_labels(folder / "landcover_potsdam_point.gpkg", scene, LabelOptions(field="level_2"))
    assert (len(points.pixels), points.outside + points.on_nodata) == (57, 63)
    assert len(read_labels(folder / "truth.tif", scene).pixels) == 5672
    scene.close()


@pytest.mark.parametrize("mistyped", ['"type": "feature"', '"type": "Featur"', '"kind": "Feature"'])
def test_a_geojson_feature_that_gdal_would_pass_over_is_not_lost_in_silence(tmp_path, mistyped):
    path = write_vector(tmp_path / "a.geojson", POINTS, {"class": list("abab")}, str(UTM.crs), "Point")
    path.write_text(mistyped.join(path.read_text().rsplit('"type": "Feature"', 1)))
    with pytest.raises(QuadratError, match="lists 4 features, and only 3"):
        read_labels(path, UTM)
