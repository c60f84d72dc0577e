import numpy as np
import pytest
from affine import Affine
from hypothesis import given
from hypothesis import strategies as st

from array_scene import ArrayScene
from label_files import PLAIN, UTM, placed, write_text
from quadrat.io.grid import Grid
from quadrat.io.labels.label_set import LabelOptions, SpectraDiffer
from quadrat.io.labels.roi_text import parse_roi_text
from quadrat.messages import QuadratError
from quadrat.scene.label_reading import read_labels
from quadrat.scene.opening import open_scene
from quadrat.scene.spec import SceneSpec

HEADER = """; Number of ROIs: 2
; File Dimension: 30 x 20
;
; ROI name: Forêt #1 / a=b
; ROI rgb value: {0, 128, 0}
; ROI npts: 2
;
; ROI name: water
; ROI rgb value: {0, 0, 255}
; ROI npts: 1
"""
CLASSIC = f"""; ENVI Output of ROIs (4.8) [Tue Oct 31 19:11:26 2023]
{HEADER};   ID    X    Y      B1      B2
     1    4    2  0.2500  1.5000
     2    5    2  0.5000    -NaN

     1   30   20  0.7500  3.5000
"""
ENVI_5 = f"""{HEADER};
; File X, File Y, B1, B2
;
  3,  1,  0.25,  1.5
  4,  1,  0.5,  NaN
 29, 19,  0.75,  3.5
"""
REARRANGED = """; File Dimension: 30 x 20
; ROI name: Forêt #1 / a=b
; ROI rgb value: {0, 128, 0}
; ROI npts: 2
; ID X Y B1 B2
1 4 2 0.25 1.5
2 5 2 0.5 -NaN
; ROI name: water
; ROI rgb value: {0, 0, 255}
; ROI npts: 1
; ID X Y B1 B2
1 30 20 0.75 3.5
"""
ANSWER = {33: "Forêt #1 / a=b", 34: "Forêt #1 / a=b", 599: "water"}


def from_spreadsheet(text, separator):
    rows = [[f'"{line}"', "", "", ""] if ":" in line else line.split(",") for line in text.splitlines()]
    return "\r\n".join(separator.join(cell.strip() for cell in row) for row in rows)


SAVED_AS = {
    "classic": CLASSIC,
    "envi 5": ENVI_5,
    "rearranged": REARRANGED,
    "crlf and trailing spaces": CLASSIC.replace("\n", "  \r\n"),
    "old mac line ends": CLASSIC.replace("\n", "\r"),
    "title and prose": "\n\nSurvey of May\n2023 season\n;\tX, Y count from one\n" + CLASSIC,
    "tabs": ENVI_5.replace(", ", "\t"),
    "decimal commas": CLASSIC.replace(".", ","),
    "decimal commas among commas": ENVI_5.replace(".", ","),
    "upper-case keys": CLASSIC.replace("ROI name", "ROI NAME").replace("npts", "NPTS"),
    "no-break spaces": ENVI_5.replace("File ", "File\xa0"),
    "spreadsheet": from_spreadsheet(ENVI_5, ","),
    "european spreadsheet": from_spreadsheet(ENVI_5, ";").replace(".", ",") + "\r\n;;;\r\n",
    "named bands": CLASSIC.replace("B1      B2", "Red edge   Near infrared"),
}


@pytest.mark.parametrize("text", SAVED_AS.values(), ids=SAVED_AS)
def test_every_layout_gives_the_same_labels(tmp_path, text):
    labels = read_labels(write_text(tmp_path / "rois.txt", text), PLAIN)
    assert placed(labels) == ANSWER
    assert [entry.colour for entry in labels.classes] == ["#008000", "#0000ff"]
    np.testing.assert_array_equal(labels.spectra, [[0.25, 1.5], [0.5, np.nan], [0.75, 3.5]])
    assert labels.groups.tolist() == [0, 0, 1]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Forêt", "cp1252"), ("水体", "gb18030"), ("水体", "utf-16"), ("水体", "utf-8-sig")],
)
def test_names_survive_their_encoding(tmp_path, name, encoding):
    path = write_text(tmp_path / "样本.txt", CLASSIC.replace("Forêt #1 / a=b", name), encoding)
    assert read_labels(path, PLAIN).counts == {name: 2, "water": 1}


def test_the_encoding_can_be_named(tmp_path):
    path = write_text(tmp_path / "rois.txt", CLASSIC.replace("Forêt #1 / a=b", "Лес"), "cp1251")
    assert "Лес" in read_labels(path, PLAIN, LabelOptions(encoding="cp1251")).counts


def test_columns_may_come_in_any_order(tmp_path):
    path = write_text(tmp_path / "rois.csv", HEADER + "B1, File Y, File X\n7, 1, 3\n8, 1, 4\n9, 19, 29\n")
    labels = read_labels(path, PLAIN)
    assert placed(labels) == ANSWER
    assert labels.spectra.ravel().tolist() == [7, 8, 9]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (ENVI_5.replace("npts: 2", "npts: 3"), "promise 4 points, but it holds 3"),
        (ENVI_5.replace("ROIs: 2", "ROIs: 3"), "announces 3 ROIs but describes 2"),
        (
            CLASSIC.replace("npts: 1", "npts: two").replace("npts: 2", "npts: 1").replace("two", "2"),
            "ID column",
        ),
        (REARRANGED.replace("npts: 1", "npts: 0").replace("npts: 2", "npts: 3"), "should have 3 points"),
        (CLASSIC[:-9], "line 16"),
        (CLASSIC.replace("0.5000", "0.5ooo"), "line 14"),
        (CLASSIC.replace("B2", "B2 B3"), "names 6 columns"),
        (ENVI_5.replace("; File X, File Y, B1, B2", ";"), "does not name its columns"),
        (CLASSIC.replace("30 x 20", "20 x 30"), "made for another image"),
        (CLASSIC.replace("30 x 20", "9999999 x 9999999"), "limit"),
        ("JoeB\0\1\2", "Output ROIs to ASCII"),
        ("", "is empty"),
    ],
)
def test_bad_files_name_the_cause(tmp_path, text, cause):
    with pytest.raises(QuadratError, match=cause) as refusal:
        read_labels(write_text(tmp_path / "bad.roi", text), PLAIN)
    assert "bad.roi" in str(refusal.value)


def test_rois_of_one_name_are_one_class_and_overlaps_are_counted(tmp_path):
    rois = "".join(f"; ROI name: {name}\n; ROI npts: 2\n" for name in ("oak", "Oak ", "ash"))
    text = f"; File Dimension: 30 x 20\n{rois}; X Y\n1 1\n2 1\n2 1\n3 1\n3 1\n31 1\n"
    labels = read_labels(write_text(tmp_path / "rois.txt", text), PLAIN)
    assert placed(labels) == {0: "oak", 1: "oak"}
    assert (labels.in_conflict, labels.outside) == (1, 1)
    assert "These classes got no label: ash." in map(str, labels.summary())


def with_map_coordinates(tmp_path):
    x, y = UTM.to_map([1, 1, 19], [3, 4, 29])
    rows = "".join(f"{c}, {r}, {e}, {n}\n" for c, r, e, n in zip([3, 4, 29], [1, 1, 19], x, y, strict=True))
    return write_text(tmp_path / "rois.csv", f"{HEADER}; File X, File Y, Map X, Map Y\n{rows}")


def test_rois_from_another_cut_of_the_scene_go_by_their_map_coordinates(tmp_path):
    path = with_map_coordinates(tmp_path)
    assert placed(read_labels(path, UTM)) == ANSWER
    shifted = read_labels(path, Grid(30, 20, UTM.transform @ Affine.translation(2, 1), UTM.crs))
    assert shifted.pixels.tolist() == [1, 2, 18 * 30 + 27]
    assert "placed by its map coordinates" in str(shifted.notes[0])
    finer = read_labels(path, Grid(90, 60, UTM.transform @ Affine.scale(1 / 3), UTM.crs))
    assert finer.pixels[0] == 4 * 90 + 10


def test_a_neighbouring_tile_of_the_same_size_is_another_image(tmp_path):
    neighbour = Grid(30, 20, UTM.transform @ Affine.translation(30, 0), UTM.crs)
    with pytest.raises(QuadratError, match="made for another image"):
        read_labels(with_map_coordinates(tmp_path), neighbour)


@pytest.fixture(scope="module")
def cube(pines):
    scene = open_scene(SceneSpec((pines / "image.tif",)))
    values = scene.read(scene.grid.window).values
    scene.close()
    return values


def test_spectra_that_match_the_image_pass_in_silence(pines, cube):
    labels = read_labels(pines / "train_rois.txt", ArrayScene(cube))
    truth = read_labels(pines / "truth.tif", Grid(145, 145))
    assert len(labels.pixels) == 517 and not labels.notes
    assert (truth.class_indices[np.searchsorted(truth.pixels, labels.pixels)] == labels.class_indices).all()
    assert not read_labels(pines / "train_rois.txt", ArrayScene(cube / 10_000)).notes


def test_an_offset_is_found_by_the_spectra_and_put_right(pines, cube):
    scene = ArrayScene(np.roll(cube, (1, 1), (1, 2)))
    labels = read_labels(pines / "train_rois.txt", scene)
    assert "+1 in X and +1 in Y" in str(labels.notes[0])
    np.testing.assert_array_equal(scene.read_pixels(labels.pixels).values, labels.spectra)


def test_spectra_of_another_image_are_refused_until_the_analyst_trusts_them(pines, cube):
    other = ArrayScene(cube[:, ::-1])
    with pytest.raises(SpectraDiffer, match="another image"):
        read_labels(pines / "train_rois.txt", other)
    assert len(read_labels(pines / "train_rois.txt", other, LabelOptions(trust_positions=True)).pixels) == 517


def test_another_calibration_or_band_set_is_reported(pines, cube):
    assert "calibration" in str(read_labels(pines / "train_rois.txt", ArrayScene(cube * 0.3 + 7)).notes[0])
    assert "200 bands" in str(read_labels(pines / "train_rois.txt", ArrayScene(cube[:9])).notes[0])


@given(
    st.lists(
        st.lists(st.tuples(st.integers(0, 29), st.integers(0, 19), st.floats(width=32)), max_size=4),
        min_size=1,
        max_size=4,
    ).filter(any),
    st.booleans(),
    st.sampled_from(["\n", "\r\n"]),
)
def test_points_round_trip(tmp_path_factory, rois, classic, line_end):
    lines = [f"; ROI name: r{number}{line_end}; ROI npts: {len(roi)}" for number, roi in enumerate(rois)]
    lines.append("; ID X Y B1" if classic else "; File X, File Y, B1")
    for roi in rois:
        for number, (x, y, value) in enumerate(roi, 1):
            lines.append(f"{number} {x + 1} {y + 1} {value}" if classic else f"{x}, {y}, {value}")
    parsed = parse_roi_text(write_text(tmp_path_factory.getbasetemp() / "trip.txt", line_end.join(lines)))
    np.testing.assert_array_equal(
        np.column_stack([parsed.positions, parsed.spectra]), np.concatenate([r for r in rois if r])
    )
    assert parsed.class_indices.tolist() == [number for number, roi in enumerate(rois) for _ in roi]


@pytest.mark.parametrize(
    ("name", "size", "classes", "total", "firsts"),
    [
        ("houston2013_VA.txt", (1905, 349), 15, 12_197, {"grass_healthy": (1053, 11, 783)}),
        ("modis_Reflectance_ROI_first2000.csv", (2400, 2400), 1, 2000, {"ImportROI": (2000, 1677, 91)}),
        ("ismailia_excerpt.csv", (2000, 2000), 2, 12, {"water": (7, 1103, 1517), "Desert": (5, 1030, 1943)}),
    ],
)
def test_files_written_by_envi(shared, name, size, classes, total, firsts):
    labels = read_labels(shared / "formats/roi_text" / name, Grid(*size))
    assert (len(labels.classes), len(labels.pixels)) == (classes, total)
    for class_name, (count, row, column) in firsts.items():
        pixels = [pixel for pixel, found in placed(labels).items() if found == class_name]
        assert (len(pixels), pixels[0]) == (count, row * size[0] + column)


def test_envi_5_map_coordinates_name_the_corner(shared):
    path = shared / "formats/roi_text/ismailia_excerpt.csv"
    transform = Affine(30, 0, 431685 - 1517 * 30, 0, -30, 3383175 + 1103 * 30)
    for crs in ("EPSG:32636", None):
        grid = Grid(2000, 2000, transform, crs and type(UTM.crs).from_string(crs))
        labels = read_labels(path, grid)
        assert labels.pixels[0] == 1103 * 2000 + 1517 and not labels.notes
