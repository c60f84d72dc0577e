"""Folders, archives, GPS files, styles and colour maps."""

import zipfile

import numpy as np
import pytest

from label_files import UTM, centre, placed, write_raster, write_text, write_vector
from quadrat.io.class_scheme import read_scheme
from quadrat.io.grid import reproject_points
from quadrat.io.labels.label_set import FieldNeeded, LabelClass, LabelOptions
from quadrat.messages import QuadratError
from quadrat.scene.label_reading import read_labels

SPOTS = [centre(0, column) for column in (0, 2, 4, 6)]
STYLE = """<qgis><renderer-v2 type="categorizedSymbol" attr="kind"><categories>
<category value="7" label="7 - Lake" symbol="0"/><category value="9" label="Wood" symbol="1"/>
<category value="" label="" symbol="2"/></categories><symbols>
<symbol name="0"><layer><Option type="Map"><Option name="color" value="0,90,200,255,rgb:0,0.3,0.7,1"/></Option></layer></symbol>
<symbol name="1"><layer><prop k="color" v="0,99,0,255"/></layer></symbol></symbols></renderer-v2></qgis>"""  # noqa: E501
KEY = (LabelClass("Lake", "#005ac8", 7), LabelClass("Wood", "#006300", 9))


def degrees(column):
    spot = centre(0, column)
    return [float(value) for value in reproject_points(spot.x, spot.y, UTM.crs, "EPSG:4326")]


def kml(path, *folders):
    def placemark(column, name):
        place = ",".join(map(str, degrees(column)))
        return f"<Placemark><name>{name}</name><Point><coordinates>{place}</coordinates></Point></Placemark>"

    body = "".join(
        f"<Folder><name>{title}</name>{''.join(placemark(*mark) for mark in marks.items())}</Folder>"
        for title, marks in folders
    )
    nested = f"<Document><Folder><name>My Places</name>{body}</Folder></Document>"
    return write_text(path, f'<kml xmlns="http://www.opengis.net/kml/2.2">{nested}</kml>')


def test_folders_are_classes_unless_the_names_may_be(tmp_path):
    path = kml(tmp_path / "a.kml", ("Lake", {0: "p1", 2: "p2"}), ("林地", {4: "p3"}), ("Lake", {6: "p4"}))
    assert placed(read_labels(path, UTM)) == {0: "Lake", 2: "Lake", 4: "林地", 6: "Lake"}
    assert placed(read_labels(path, UTM, LabelOptions(layer="林地"))) == {4: "p3"}
    path = kml(tmp_path / "b.kml", ("Lake", {0: "Untitled Placemark"}), ("Wood", {2: "Untitled Placemark"}))
    assert placed(read_labels(path, UTM)) == {0: "Lake", 2: "Wood"}
    path = kml(tmp_path / "c.kml", ("Monday", {0: "a", 2: "b"}), ("Friday", {4: "a", 6: "b"}))
    with pytest.raises(FieldNeeded, match="folder, Name"):
        read_labels(path, UTM)
    assert placed(read_labels(path, UTM, LabelOptions("name"))) == {0: "a", 2: "b", 4: "a", 6: "b"}


def test_a_gps_files_waypoints_come_before_its_tracks(tmp_path):
    places = ['lon="{}" lat="{}"'.format(*degrees(column)) for column in (0, 1)]
    track = f"<trk><name>Road</name><trkseg><trkpt {places[0]}/><trkpt {places[1]}/></trkseg></trk>"
    for waypoints, expected in ((f"<wpt {places[0]}><name>Lake</name></wpt>", {"Lake"}), ("", {"Road"})):
        path = write_text(tmp_path / "a.gpx", f'<gpx version="1.1" creator="x">{waypoints}{track}</gpx>')
        assert set(placed(read_labels(path, UTM)).values()) == expected


def test_an_scp_8_archive_has_its_names_beside_its_shapes(tmp_path):
    fields = {"roi_id": list("abcd"), "class_id": [1, 2, 3, 4], "macroclass_id": [7, 7, 9, 9]}
    with zipfile.ZipFile(tmp_path / "训练.scpx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(write_vector(tmp_path / "geometry.gpkg", SPOTS, fields), "geometry.gpkg")
        listed = "".join(f'<macroclass id="{c.value}" name="{c.name}" color="{c.colour}"/>' for c in KEY)
        archive.writestr("macroclasses.xml", f'<macroclass version="1">{listed}</macroclass>')
    assert read_labels(tmp_path / "训练.scpx", UTM).classes == KEY
    assert len(read_labels(tmp_path / "训练.scpx", UTM, LabelOptions("C_ID")).classes) == 4


def test_a_mapinfo_table_is_no_text_table(tmp_path):
    path = write_vector(tmp_path / "a.tab", SPOTS[:2], {"class": ["a", "b"]}, driver="MapInfo File")
    assert placed(read_labels(path, UTM)) == {0: "a", 2: "b"}


@pytest.mark.parametrize(("red", "colour"), [([9, 9, 0, 0], "#090102"), ([9, 8, 0, 0], None)])
def test_red_green_and_blue_are_a_colour_only_if_a_class_keeps_to_them(tmp_path, red, colour):
    fields = {"kind": list("aabb"), "RED": red, "GREEN": [1] * 4, "BLUE": [2] * 4}
    assert read_labels(write_vector(tmp_path / "a.gpkg", SPOTS, fields), UTM).classes[0].colour == colour


def test_a_style_beside_shapes_picks_their_field_and_describes_their_classes(tmp_path):
    path = write_vector(tmp_path / "a.gpkg", SPOTS, {"team": [7, 9, 7, 9], "kind": [7, 7, 9, 9]})
    write_text(tmp_path / "a.qml", STYLE)
    labels = read_labels(path, UTM)
    assert labels.classes == KEY and placed(labels) == {0: "Lake", 2: "Lake", 4: "Wood", 6: "Wood"}
    assert read_labels(path, UTM, LabelOptions("team")).counts == {"7": 2, "9": 2}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.qml", STYLE),
        ("a.clr", "0 0 0 0 0 No data\r\n7 0 90 200 255 Lake\r\n9\t0\t99\t0\t255\tWood\r\n"),
        ("a.clr", "# key\n7 0 90 200 # Lake\n9 0 99 0 Wood\n"),
        ("a.txt", "# QGIS\nINTERPOLATION:EXACT\n7,0,90,200,255,Lake\n9.0,0,99,0,255,9 - Wood\n"),
    ],
    ids=["style", "QGIS", "ArcGIS", "colour map"],
)
def test_another_programs_legend_is_a_class_scheme(tmp_path, name, text):
    assert read_scheme(write_text(tmp_path / name, text)) == (KEY, set())


def test_a_style_without_classes_is_no_scheme(tmp_path):
    with pytest.raises(QuadratError, match="lists no classes"):
        read_scheme(write_text(tmp_path / "a.qml", '<qgis><renderer-v2 type="singleSymbol"/></qgis>'))


@pytest.mark.parametrize("name", ["a.clr", "a.tif.clr"])
def test_a_colour_map_beside_a_raster(tmp_path, name):
    path = write_raster(tmp_path / "a.tif", np.tile(np.uint8([0, 7, 9]), (20, 10)), UTM)
    write_text(tmp_path / name, "7 0 90 200 255 Lake\n9 0 99 0\n")
    assert read_labels(path, UTM).classes == (KEY[0], LabelClass("9", "#006300", 9))
