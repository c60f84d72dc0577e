import csv

import numpy as np
import pytest
from affine import Affine
from hypothesis import given
from hypothesis import strategies as st
from rasterio.control import GroundControlPoint
from rasterio.crs import CRS

from label_files import PLAIN, UTM, placed
from quadrat.io.exports.label_writer import LABEL_SUFFIXES, read_points, write_labels, write_points
from quadrat.io.grid import Grid
from quadrat.legend import MapClass, name_key
from quadrat.messages import QuadratError
from quadrat.scene.label_reading import read_labels
from quadrat.scene.spec import SceneSpec
from quadrat.scene.spectra_table import open_labelled_spectra
from quadrat.workflow.class_matching import adopt_classes

GRIDS = {
    "utm": UTM,
    "plain": PLAIN,
    "degrees": Grid(30, 20, Affine(1e-6, 0, -70.1, 0, -1e-6, -33.3), CRS.from_epsg(4326)),
    "rotated": Grid(30, 20, UTM.transform @ Affine.rotation(-114), UTM.crs),
    "no crs": Grid(30, 20, UTM.transform),
    "no epsg code": Grid(30, 20, UTM.transform, CRS.from_proj4("+proj=sinu +R=6371007.181")),
    "control points": Grid(30, 20, None, UTM.crs, tuple(
        GroundControlPoint(row, column, 4e5 + 10 * column + row**2 / 50, 58e5 - 10 * row)
        for row in (0, 10, 20) for column in (0, 15, 30)
    )),
}  # fmt: skip
NAMES = ["=1+1", "<b>x", '水体, "deep"; é', "NA", "007", "7", "'-quoted", "; ROI npts: 3,"]
CLASSES = [MapClass(3 + 2 * number, name, f"#0a0b{number:02x}") for number, name in enumerate(NAMES)]
PIXELS = np.array([599, 0, 29, 570, 31, 32, 300, 77, 78])
CODES = np.array([entry.code for entry in CLASSES] + [3], np.uint8)


@pytest.mark.parametrize("suffix", LABEL_SUFFIXES)
@pytest.mark.parametrize("grid", GRIDS.values(), ids=GRIDS)
def test_labels_read_back_the_same(tmp_path, grid, suffix):
    path, groups = tmp_path / f"标签{suffix}", np.array([0, 1, 2, 3, 4, 5, 6, 7, 0])
    write_labels(path, grid, CLASSES, PIXELS, CODES, groups)
    labels = read_labels(path, grid)
    classes, codes = adopt_classes([], labels.classes)
    assert classes == CLASSES
    assert dict(zip(labels.pixels, codes[labels.class_indices], strict=True)) == dict(
        zip(PIXELS, CODES, strict=True)
    )
    assert not labels.notes
    if suffix != ".txt":
        assert dict(zip(labels.pixels, labels.groups, strict=True)) == dict(zip(PIXELS, groups, strict=True))


@pytest.mark.parametrize("suffix", LABEL_SUFFIXES)
@given(
    names=st.lists(
        st.text(st.characters(exclude_categories=["Cs", "Cc"]), min_size=1).map(str.strip).filter(bool),
        min_size=1,
        max_size=4,
        unique_by=name_key,
    )
)
def test_any_class_name_reads_back(tmp_path_factory, suffix, names):
    path, codes = tmp_path_factory.getbasetemp() / f"names{suffix}", np.arange(1, len(names) + 1)
    write_labels(
        path, UTM, [MapClass(code, name, "#102030") for code, name in enumerate(names, 1)], codes, codes
    )
    assert placed(read_labels(path, UTM)) == dict(enumerate(names, 1))


@pytest.mark.parametrize("suffix", LABEL_SUFFIXES)
def test_exported_labels_fit_another_cut_of_the_scene(tmp_path, suffix):
    write_labels(tmp_path / f"a{suffix}", UTM, CLASSES, PIXELS[4:6], CODES[4:6])
    cut = Grid(10, 10, UTM.transform @ Affine.translation(1, 1), UTM.crs)
    assert placed(read_labels(tmp_path / f"a{suffix}", cut)) == {0: "007", 1: "7"}


@pytest.mark.parametrize("suffix", [".csv", ".txt"])
def test_labels_with_spectra_open_alone(tmp_path, suffix):
    path, spectra = tmp_path / f"a{suffix}", np.random.default_rng(0).random((9, 3), np.float32)
    write_labels(path, UTM, CLASSES, PIXELS, CODES, np.arange(9), spectra)
    scene = open_labelled_spectra(SceneSpec((path,)))
    labels = read_labels(path, scene)
    assert list(labels.counts) == NAMES
    assert sorted(scene.read_pixels(labels.pixels).values.tolist()) == sorted(spectra.tolist())


def test_a_spreadsheet_sees_no_formula_and_no_unanswered_pixel(tmp_path):
    write_labels(tmp_path / "a.csv", UTM, CLASSES, PIXELS[:2], np.array([3, 0]))
    [row] = csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines())
    assert (row["class"], float(row["x"]), float(row["y"])) == ("'=1+1", 400_295, 5_799_805)


@pytest.mark.parametrize("suffix", [".gpkg", ".csv"])
@pytest.mark.parametrize("grid", [UTM, PLAIN], ids=["utm", "plain"])
def test_points_keep_their_order_and_their_empty_fields(tmp_path, grid, suffix):
    write_points(
        tmp_path / f"a{suffix}", grid, PIXELS[:3], {"number": [1, 2, 3], "reference": ["", "=a", None]}
    )
    pixels, fields = read_points(tmp_path / f"a{suffix}", grid)
    assert pixels.tolist() == [599, 0, 29]
    assert (list(map(int, fields["number"])), list(fields["reference"])) == ([1, 2, 3], [None, "=a", None])


def test_refusals_leave_the_folder_as_it_was(tmp_path):
    source = tmp_path / "a.csv"
    source.write_text("mine")
    for path, codes, cause in (
        (source, CODES, "input"),
        (tmp_path / "a.xlsx", CODES, ".gpkg"),
        (tmp_path / "b.csv", CODES * 0, "no labels"),
    ):
        with pytest.raises(QuadratError, match=cause):
            write_labels(path, UTM, CLASSES, PIXELS, codes, inputs=[source])
    assert list(tmp_path.iterdir()) == [source] and source.read_text() == "mine"
