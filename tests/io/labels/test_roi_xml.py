import numpy as np
import pytest
from affine import Affine
from rasterio.crs import CRS

from label_files import PLAIN, UTM, placed, write_text
from quadrat.io.grid import Grid
from quadrat.messages import QuadratError
from quadrat.scene.label_reading import read_labels, survey_labels

ZONE_11 = CRS.from_epsg(32611)
RING = "<LinearRing><Coordinates>{}</Coordinates></LinearRing>"
XML = f"""<?xml version="1.0" encoding="UTF-8"?>
<RegionsOfInterest version="1.1">
<Region name="&lt;b&gt;ring" color="255,0,0"><GeometryDef><CoordSysStr>none</CoordSysStr>
<Polygon><Exterior>{RING.format("0 0 3 0 3 3 0 3 0 0")}</Exterior>
<Interior>{RING.format("1 1 2 1 2 2 1 2 1 1")}</Interior></Polygon>
<Point><Coordinates>9.5 0.5</Coordinates></Point></GeometryDef></Region>
<Region name="dots" color="0,0,255"><PixelDef>
<SpatialRef>tiePoint=0,0,400000,5800000 pixelSize=10,10 dims=30,20 rotation=0</SpatialRef>
<Coordinates>7 2 29 19</Coordinates></PixelDef></Region>
</RegionsOfInterest>"""


def test_holes_points_and_pixels(tmp_path):
    labels = read_labels(write_text(tmp_path / "rois.xml", XML), PLAIN)
    assert placed(labels) == dict.fromkeys([0, 1, 2, 30, 32, 60, 61, 62, 9], "<b>ring") | {
        67: "dots",
        599: "dots",
    }
    assert [entry.colour for entry in labels.classes] == ["#ff0000", "#0000ff"]
    assert len(set(labels.groups)) == 4


def test_pixels_of_another_image_move_by_its_tie_point_or_are_refused(tmp_path):
    path = write_text(tmp_path / "rois.xml", XML)
    labels = read_labels(path, Grid(20, 10, UTM.transform @ Affine.translation(2, 0), UTM.crs))
    assert (placed(labels)[2 * 20 + 5], labels.outside) == ("dots", 1)
    with pytest.raises(QuadratError, match="made for another image"):
        read_labels(path, Grid(20, 10))


@pytest.mark.parametrize(
    "text",
    [XML[:-30], XML.replace("29 19", "29"), XML.replace("?>", '?><!DOCTYPE r [<!ENTITY a "b">]>')],
    ids=["cut short", "odd coordinates", "entities"],
)
def test_damaged_xml_is_refused(tmp_path, text):
    with pytest.raises(QuadratError, match="not complete ROI XML"):
        read_labels(write_text(tmp_path / "rois.xml", text), PLAIN)


def test_envi_pixel_regions(shared):
    grid = Grid(1832, 1666, Affine(30, 0, 643477.881, 0, -30, 4029504.945), ZONE_11)
    labels = read_labels(shared / "formats/roi_xml/LasVegasMay2010_rois.xml", grid)
    assert labels.counts == {
        "Class 5": 2354,
        "Class 4": 2832,
        "Class 3": 500,
        "Class 2": 1458,
        "Class 1": 1624,
    }
    assert labels.pixels[0] == 1832 + 174 and not labels.notes


def test_envi_polygons_in_utm(shared):
    path = shared / "formats/roi_xml/08_TrainingSample.xml"
    polygons = {"居民用地": 2, "水体": 3, "休耕地/裸地": 11, "留茬耕地": 11, "绿植耕地": 11}
    assert survey_labels(path).counts == polygons
    labels = read_labels(path, Grid(2000, 2500, Affine(30, 0, 609075, 0, -30, 3682815), ZONE_11))
    assert [len(set(labels.groups[labels.class_indices == n])) for n in range(5)] == list(polygons.values())
    assert labels.outside == 0
    with pytest.raises(QuadratError, match="no georeferencing"):
        read_labels(path, Grid(2000, 2500))


def test_rectangles_in_pixel_space(shared):
    labels = read_labels(shared / "formats/roi_xml/specpipe_demo_1.xml", Grid(600, 500))
    rows, columns = np.divmod(labels.pixels[labels.class_indices == 0], 600)
    assert len(labels.classes) == 5
    assert (columns.min(), columns.max() + 1, rows.min(), rows.max() + 1) == (323, 372, 328, 355)
