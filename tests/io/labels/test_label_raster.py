import h5py
import numpy as np
import pytest
import rasterio.warp
from affine import Affine
from rasterio.control import GroundControlPoint
from rasterio.crs import CRS
from scipy.io import savemat

from label_files import PLAIN, UTM, placed, write_raster, write_text
from quadrat.io.backgrounds import ZeroInDoubt
from quadrat.io.grid import Grid
from quadrat.io.labels import gathering, resampling
from quadrat.io.labels.label_set import LabelOptions
from quadrat.messages import QuadratError
from quadrat.scene.label_reading import read_labels, survey_labels

TRUTH = np.zeros((20, 30), np.uint8)
TRUTH[2:5, 3:8], TRUTH[10:12, 20:], TRUTH[19, 0] = 4, 9, 4
ANSWER = {int(pixel): str(TRUTH.flat[pixel]) for pixel in np.flatnonzero(TRUTH)}


@pytest.mark.parametrize("dtype", ["uint8", "int8", "int16", "uint32", "int64", "float32", "float64"])
def test_an_undeclared_background_of_zero_is_never_a_class(tmp_path, dtype):
    labels = read_labels(write_raster(tmp_path / "truth.tif", TRUTH.astype(dtype)), UTM)
    assert placed(labels) == ANSWER
    assert [entry.value for entry in labels.classes] == [4, 9]
    assert np.bincount(labels.groups).tolist() == [15, 20, 1]


@pytest.mark.parametrize(
    ("dtype", "nodata"), [("uint8", 255), ("int16", -1), ("float32", np.nan), ("float32", 1e20)]
)
def test_zero_is_a_class_beside_another_nodata_value_unless_the_analyst_objects(tmp_path, dtype, nodata):
    values = TRUTH.astype(dtype)
    values[:10][values[:10] == 0] = nodata
    path = write_raster(tmp_path / "truth.tif", values, nodata=nodata)
    assert read_labels(path, PLAIN).counts == {"0": 279, "4": 16, "9": 20}
    assert placed(read_labels(path, PLAIN, LabelOptions(zero_is_class=False))) == ANSWER


@pytest.mark.parametrize(("dtype", "nodata"), [("uint8", 255), ("float32", -99999), ("float32", np.nan)])
def test_a_few_labels_on_zeros_that_kept_their_image_s_nodata(tmp_path, dtype, nodata):
    values = np.zeros((20, 30), dtype)
    values[1, 1], values[5, :3] = 1, 2
    path = write_raster(tmp_path / "few.tif", values, nodata=nodata)
    with pytest.raises(ZeroInDoubt, match="--zero-is-class or --zero-is-background"):
        read_labels(path, PLAIN)
    labels = read_labels(path, PLAIN, LabelOptions(zero_is_class=False))
    assert labels.counts == {"1": 1, "2": 3}
    assert "value 0, taken for background: 596" in " ".join(map(str, labels.summary()))
    assert read_labels(path, PLAIN, LabelOptions(zero_is_class=True)).counts["0"] == 596


def test_the_analyst_can_make_zero_a_class(tmp_path):
    path = write_raster(tmp_path / "truth.tif", TRUTH, nodata=0)
    assert read_labels(path, PLAIN, LabelOptions(zero_is_class=True)).counts["0"] == 564


@pytest.mark.parametrize(
    ("first", "kept"), [("Unclassified", {}), ("bg", {}), ('"Open water"', {"Open water": 564})]
)
def test_an_envi_header_decides_by_the_name_of_zero(tmp_path, first, kept):
    (TRUTH > 0).astype(np.uint8).tofile(tmp_path / "classes.img")
    header = "ENVI\nsamples = 30\nlines = 20\nbands = 1\ndata type = 1\ninterleave = bsq\nbyte order = 0\n"
    header += (
        f"file type = Classification\nclass names = {{{first}, Reed}}\nclass lookup = {{0,0,9, 0,255,0}}\n"
    )
    labels = read_labels(write_text(tmp_path / "classes.hdr", header), PLAIN)
    assert labels.counts == kept | {"Reed": 36}
    assert labels.classes[-1].colour == "#00ff00"


def test_large_and_negative_values_are_classes_but_fill_is_not(tmp_path):
    values = np.array([[70_000, -1, -9999, 0]], np.int32)
    labels = read_labels(write_raster(tmp_path / "truth.tif", values), Grid(4, 1))
    assert placed(labels) == {0: "70000", 1: "-1"}


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        (TRUTH / 8, "not class numbers"),
        (np.arange(600, dtype=np.uint16).reshape(20, 30), "more than 255"),
        (TRUTH[:, 1:], "cannot be aligned"),
        (TRUTH * 0, "holds no labels"),
    ],
)
def test_what_is_not_a_label_raster_for_this_image_is_refused(tmp_path, values, cause):
    with pytest.raises(QuadratError, match=cause):
        read_labels(write_raster(tmp_path / "truth.tif", values), UTM)


def test_a_shifted_raster_counts_what_lies_outside(tmp_path):
    path = write_raster(tmp_path / "truth.tif", TRUTH, UTM)
    labels = read_labels(path, Grid(20, 20, UTM.transform @ Affine.translation(3, 0), UTM.crs))
    assert (labels.counts, labels.outside, labels.pixels[0]) == ({"4": 15, "9": 6}, 15, 40)
    with pytest.raises(QuadratError, match="outside the image"):
        read_labels(path, Grid(30, 20, UTM.transform @ Affine.translation(500, 0), UTM.crs))


def test_a_much_finer_raster_is_read_in_pieces(tmp_path, monkeypatch):
    monkeypatch.setattr(resampling, "_LARGEST_READ", 500)
    fine = Grid(120, 80, UTM.transform @ Affine.scale(0.25), UTM.crs)
    assert (
        placed(read_labels(write_raster(tmp_path / "truth.tif", TRUTH.repeat(4, 0).repeat(4, 1), fine), UTM))
        == ANSWER
    )


def test_another_crs_agrees_with_gdal(tmp_path):
    values = np.random.default_rng(0).integers(1, 6, (60, 90), dtype=np.uint8)
    source = Grid(90, 60, Affine(1e-4, 0, 13.529, 0, -1e-4, 52.343), CRS.from_epsg(4326))
    expected = np.zeros((20, 30), np.uint8)
    rasterio.warp.reproject(
        values,
        expected,
        src_transform=source.transform,
        src_crs=source.crs,
        dst_transform=UTM.transform,
        dst_crs=UTM.crs,
    )
    labels = read_labels(write_raster(tmp_path / "truth.tif", values, source), UTM)
    assert len(labels.pixels) == 600
    assert np.mean(labels.class_indices + 1 == expected.flat[labels.pixels]) > 0.99


def test_an_image_with_control_points(tmp_path):
    corners = [(0, 0), (0, 30), (20, 0), (20, 30)]
    points = tuple(
        GroundControlPoint(row, column, *map(float, UTM.to_map(row, column))) for row, column in corners
    )
    labels = read_labels(
        write_raster(tmp_path / "truth.tif", TRUTH, UTM), Grid(30, 19, None, UTM.crs, points)
    )
    assert placed(labels) == {pixel: name for pixel, name in ANSWER.items() if pixel < 570}


def test_a_huge_truth_is_thinned_evenly_and_keeps_its_small_classes(tmp_path, monkeypatch):
    monkeypatch.setattr(gathering, "MAX_LABELS", 50_000)
    values = np.ones((1200, 1100), np.uint8)
    values[300:], values[701, 33:38] = 2, 3
    path = write_raster(tmp_path / "truth.tif", values)
    labels = read_labels(path, Grid(1100, 1200))
    assert len(labels.pixels) <= 50_000 and labels.counts["3"] == 5
    assert labels.counts["2"] / labels.counts["1"] == pytest.approx(3, rel=0.03)
    assert (values.flat[labels.pixels] == labels.class_indices + 1).all()
    assert labels.groups.max() == 2 and "one in every 8 rows" in str(labels.notes[-1])
    assert "1,320,000" in str(labels.notes[0]) and "thinned evenly" in str(labels.notes[0])
    assert survey_labels(path).counts == {"1": 330_000, "2": 989_995, "3": 5}


def test_label_arrays(tmp_path):
    np.save(tmp_path / "gt.npy", TRUTH.astype(int))
    savemat(tmp_path / "scene.mat", {"cube": np.ones((20, 30, 3)), "gt": TRUTH * 1.0, "nm": [400, 500, 600]})
    with h5py.File(tmp_path / "gt73.mat", "w", userblock_size=512) as file:
        file["gt"] = TRUTH.T
    for name in ("gt.npy", "scene.mat", "gt73.mat"):
        assert placed(read_labels(tmp_path / name, UTM)) == ANSWER


def test_one_of_several_label_arrays_must_be_named(tmp_path):
    savemat(tmp_path / "split.mat", {"train": TRUTH * (TRUTH == 4), "test": TRUTH * (TRUTH == 9)})
    with pytest.raises(QuadratError, match="train, test"):
        read_labels(tmp_path / "split.mat", PLAIN)
    assert read_labels(
        tmp_path / "split.mat", PLAIN, LabelOptions(variable="test", zero_is_class=False)
    ).counts == {"9": 20}


def test_envi_classification_images(shared):
    def counts(pattern):
        return survey_labels(next((shared / "formats/envi_classification").glob(pattern))).counts

    assert counts("classmap.hdr") == {
        "open panels [Yellow] 62 points": 62,
        "shadow panels [Magenta] 6 points": 6,
    }
    minerals = counts("ang20150422*.img")
    assert list(minerals.values()) == [8, 1, 19, 12] and all("=" in name for name in minerals)
    assert counts("ang20150420*.hdr")["Almandine WS477 Garnet s06av95a=b"] == 25


def test_a_map_with_sidecars_keeps_its_names(shared):
    marks = survey_labels(shared / "formats/legend_example/classified.tif")
    assert list(marks.counts) == ["Water", "水体 & Forêt", "Urban"]
    assert all(entry.colour for entry in marks.classes)
