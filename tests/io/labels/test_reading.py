"""What holds for every kind of label file."""

import numpy as np
import pytest
import rasterio
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import ndimage

from array_scene import ArrayScene
from label_files import UTM, box, centre, mangled, write_text, write_vector
from quadrat.io.labels.formats import FileKind, file_kind
from quadrat.io.labels.placing import patches
from quadrat.messages import QuadratError
from quadrat.progress import Cancelled
from quadrat.scene.label_reading import class_fields, read_labels, survey_labels
from quadrat.scene.spec import SceneSpec
from quadrat.scene.spectra_table import open_labelled_spectra

IMAGE = ArrayScene(np.random.default_rng(0).random((2, 20, 30)), UTM)
SAMPLES = {
    "rois.txt": "; Number of ROIs: 2\n; File Dimension: 30 x 20\n; ROI name: a\n; ROI rgb value: {1, 2, 3}\n"
    "; ROI npts: 2\n; ROI name: b\n; ROI npts: 1\n; ID X Y Map X Map Y Lat Lon B1 B2\n"
    "1 1 1 400000 5800000 52.34117 13.53211 0.6 0.1\n2 2 1 400010 5800000 52.34117 13.53226 0.3 0.2\n\n"
    "1 9 9 400080 5799920 52.34047 13.53331 0.1 0.3\n",
    "rois.xml": '<RegionsOfInterest><Region name="a" color="1,2,3"><GeometryDef>'
    "<CoordSysStr>none</CoordSysStr>"
    "<Polygon><Exterior><LinearRing><Coordinates>0 0 3 0 3 3 0 0</Coordinates></LinearRing></Exterior>"
    "</Polygon></GeometryDef><PixelDef>"
    "<SpatialRef>tiePoint=0,0,400000,5800000 pixelSize=10,10 dims=30,20</SpatialRef>"
    "<Coordinates>7 2 9 9</Coordinates></PixelDef></Region></RegionsOfInterest>",
    "points.csv": "id;x;y;class;code\n1;400035,5;5799985;oak;1\n"
    '2;400295,5;5799805;"a;b";2\n3;400005;5799995;oak;1\n',
    "table.csv": "red,soil,class\n0.5,clay,1\n?,sand,2\n0.25,clay,1\n1e3,sand,2\n",
    "points.geojson": '{"type":"FeatureCollection","features":[{"type":"Feature",'
    '"properties":{"class":"a","visits":[1,2]},'
    '"geometry":{"type":"Polygon","coordinates":'
    "[[[13.533,52.340],[13.534,52.340],[13.534,52.341],[13.533,52.340]]]}}]}",
}


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("name", SAMPLES)
@settings(max_examples=100)
@given(data=st.data())
def test_mangled_files_raise_only_our_error(tmp_path_factory, name, data):
    path = tmp_path_factory.getbasetemp() / name
    path.write_bytes(data.draw(mangled(SAMPLES[name].encode())))
    for attempt in (file_kind, class_fields, survey_labels, read_and_check, open_and_check):
        try:
            attempt(path)
        except QuadratError as error:
            assert str(error)


def read_and_check(path):
    labels = read_labels(path, IMAGE)
    assert sum(labels.counts.values()) == len(labels.groups) > 0
    if labels.pixels is not None:
        assert len(set(labels.pixels) & set(range(600))) == len(labels.groups)


def open_and_check(path):
    assert np.isfinite(open_labelled_spectra(SceneSpec((path,))).sample(5).values).all()


@given(
    arrays(
        np.uint8,
        st.tuples(st.integers(1, 7), st.integers(1, 7)),
        elements=st.integers(0, 2),
        fill=st.nothing(),
    )
)
def test_patches_are_the_connected_parts_of_each_class(values):
    expected = sum(ndimage.label(values == value, np.ones((3, 3)))[0] * 100**value for value in (1, 2))
    pixels = np.flatnonzero(values)
    found = patches(pixels, values.flat[pixels], values.shape[1])
    assert (
        len(set(zip(found, expected.flat[pixels], strict=True)))
        == len(set(found))
        == len(set(expected.flat[pixels]))
    )


def test_kinds_of_file(pines, carolina, tmp_path):
    np.save(tmp_path / "cube.npy", np.ones((4, 4, 3)))
    np.save(tmp_path / "gt.npy", np.ones((4, 4)))
    grid = "ncols 2\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\n0.5 1.5\n"
    with rasterio.open(tmp_path / "tiles.gpkg", "w", "GPKG", count=3, dtype="uint8", **UTM.profile) as file:
        file.write(np.ones((3, 20, 30), np.uint8))
    expected = {
        tmp_path / "tiles.gpkg": FileKind.IMAGE,
        pines / "image.tif": FileKind.IMAGE,
        carolina / "lsat7_2000_10.tif": FileKind.IMAGE,
        tmp_path / "cube.npy": FileKind.IMAGE,
        write_text(tmp_path / "height.txt", grid): FileKind.IMAGE,
        carolina: FileKind.IMAGE,
        pines / "truth.tif": FileKind.CLASS_RASTER,
        carolina / "strata.tif": FileKind.CLASS_RASTER,
        tmp_path / "gt.npy": FileKind.CLASS_RASTER,
        pines / "train_rois.txt": FileKind.LABELLED_SPECTRA,
        write_text(tmp_path / "table.csv", SAMPLES["table.csv"]): FileKind.LABELLED_SPECTRA,
        carolina / "landsat96_points.dbf": FileKind.LABELS,
        write_text(tmp_path / "points.csv", SAMPLES["points.csv"], "utf-16"): FileKind.LABELS,
        write_text(tmp_path / "rois.xml", SAMPLES["rois.xml"]): FileKind.LABELS,
        write_text(tmp_path / "rois", "; ROI name: a\n; ROI npts: 1\n; ID X Y\n1 1 1"): FileKind.LABELS,
    }
    assert {path: file_kind(path) for path in expected} == expected
    assert class_fields(pines / "truth.tif") == class_fields(pines / "train_rois.txt") == []


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(QuadratError, match="does not exist"):
        read_labels(tmp_path / "gone.shp", UTM)


def test_an_import_can_be_cancelled(tmp_path):
    def cancel(_done):
        raise Cancelled

    path = write_vector(tmp_path / "a.gpkg", [box(0, 0, 2, 2), centre(5, 5)], {"class": ["a", "b"]})
    with pytest.raises(Cancelled):
        read_labels(path, IMAGE, progress=cancel)
