"""Workbooks, angles, and tables that carry their own shapes or coordinate systems."""

import json

import numpy as np
import pyogrio.raw
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from label_files import UTM, box, centre, placed, write_text, write_workbook
from quadrat.io.delimited import read_sheet
from quadrat.io.grid import reproject_points
from quadrat.io.labels.angles import parse_angle
from quadrat.io.labels.formats import FileKind, file_kind
from quadrat.io.labels.label_set import LabelOptions
from quadrat.messages import QuadratError
from quadrat.scene.label_reading import class_fields, read_labels

SPOTS = [centre(0, 0), centre(0, 2), centre(1, 0)]
EXPECTED = {0: "Lake", 2: "Lake", 30: "Wood"}
PLOTS = [
    ["x", "y", "Class"],
    *([spot.x, spot.y, name] for spot, name in zip(SPOTS, EXPECTED.values(), strict=True)),
]


def in_degrees(shape):
    return shapely.transform(
        shape, lambda x, y: reproject_points(x, y, UTM.crs, "EPSG:4326"), interleaved=False
    )


def test_a_field_sheet_with_a_title_a_key_and_merged_cells(tmp_path):
    rows = [[None, "Survey, June"], [], *([None, *row] for row in PLOTS)]
    rows[4][3] = None
    key = [["code", "name"], [1, "Lake"], [2, "Wood"]]
    path = write_workbook(tmp_path / "a.xlsx", {"Plots": rows, "Key": key, "Notes": [["Rain"]]}, "D4:D5")
    assert placed(read_labels(path, UTM)) == EXPECTED
    assert file_kind(path) is FileKind.LABELS and class_fields(path) == ["Class"]


def test_of_two_sheets_of_plots_one_must_be_named(tmp_path):
    path = write_workbook(tmp_path / "a.xlsx", {"May": PLOTS[:2], "June": PLOTS})
    assert file_kind(path) is FileKind.LABELS
    for layer in (None, "July"):
        with pytest.raises(QuadratError, match="May, June"):
            read_labels(path, UTM, LabelOptions(layer=layer))
    assert placed(read_labels(path, UTM, LabelOptions(layer="June"))) == EXPECTED


@pytest.mark.parametrize("name", ["a.xlsx", "a.ods"])
def test_codes_in_a_workbook_stay_whole_numbers(tmp_path, name):
    columns = [*shapely.get_coordinates(SPOTS).T, np.array([3.0, 3.0, 512.0])]
    pyogrio.raw.write(tmp_path / name, None, columns, ["x", "y", "class"])
    labels = read_labels(tmp_path / name, UTM)
    assert [(entry.name, entry.value) for entry in labels.classes] == [("3", 3), ("512", 512)]


def test_a_slip_in_a_workbook_is_reported_with_its_row(tmp_path):
    path = write_workbook(tmp_path / "a.xlsx", {"Plots": [[], [], *PLOTS, ["lost", 5, "Wood"]]})
    with pytest.raises(QuadratError, match="line 7: “lost”"):
        read_labels(path, UTM)
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(QuadratError, match="cannot be read as a workbook"):
        read_labels(path, UTM)


def test_text_that_is_only_called_a_workbook(tmp_path):
    path = write_text(tmp_path / "a.xls", "\n".join("\t".join(map(str, row)) for row in PLOTS))
    assert placed(read_labels(path, UTM)) == EXPECTED


@given(
    st.integers(0, 89),
    st.integers(0, 59),
    st.integers(0, 5999),
    st.booleans(),
    st.sampled_from(
        [
            "{d}°{m:02}'{s:05.2f}\"{side}",
            "{side} {d}° {m}′ {s}″",
            "{sign}{d}º{m}’{s}''",
            "{d} {m} {s} {side}",
            "{sign}{d}:{m}:{s}",
            "{d}-{m}-{s}{side}",
            "{sign}{d}d{m}m{s}s",
            "{side}{d} {minutes:.7f}",
            "{d}°{minutes:.7f}'{side}",
            "{degrees:.9f}° {side}",
            "{word}{d}度{m}分{s}秒",
        ]
    ),
    st.sampled_from(".,"),
)
def test_every_spelling_of_an_angle(d, m, hundredths, south, form, mark):
    s = hundredths / 100
    degrees = d + m / 60 + s / 3600
    sides = {"side": "NS"[south], "sign": "-" * south, "word": ("北纬", "南纬")[south]}
    text = form.format(d=d, m=m, s=s, minutes=m + s / 60, degrees=degrees, **sides).replace(".", mark)
    assert parse_angle(text, "NS") == pytest.approx(-degrees if south else degrees, abs=1e-8)


@pytest.mark.parametrize("text", ["46°75'N", "46°57'E", "-46°57'N", "N46S", "46.5°30'", "4657.177N", "north"])
def test_what_is_no_latitude_is_reported_with_its_line(tmp_path, text):
    path = write_text(tmp_path / "a.csv", f"lat;lon;class\n52°N;13°E;a\n{text};13°E;b\n")
    with pytest.raises(QuadratError, match=r"line 3: .* is not an angle"):
        read_labels(path, UTM)


def test_each_row_may_name_its_coordinate_system(tmp_path):
    first, second = in_degrees(SPOTS[0]), SPOTS[2]
    rows = [f"EPSG:4326,{first.x},{first.y},a", f"32633,{second.x},{second.y},b"]
    text = "\n".join(["location_srs,location_x,location_y,use", *rows])
    assert placed(read_labels(write_text(tmp_path / "a.csv", text), UTM)) == {0: "a", 30: "b"}
    with pytest.raises(QuadratError, match="line 3: “local”"):
        read_labels(write_text(tmp_path / "a.csv", text.replace("32633", "local")), UTM)


@pytest.mark.parametrize(
    ("heading", "write"),
    [
        (".geo", lambda shape: json.dumps({"geodesic": False, **in_degrees(shape).__geo_interface__})),
        ("geometry", lambda shape: shape.wkt),
        ("wkt_geom", lambda shape: in_degrees(shape).wkt),
    ],
)
def test_a_column_of_shapes_places_the_rows(tmp_path, heading, write):
    shapes = {"a": shapely.segmentize(box(0, 0, 1, 2), 0.01), "b": centre(1, 0)}
    cells = {name: write(shape).replace('"', '""') for name, shape in shapes.items()}
    text = f"system:index,class,{heading}\n" + "".join(
        f'0_{name},{name},"{cell}"\n' for name, cell in cells.items()
    )
    assert placed(read_labels(write_text(tmp_path / "a.csv", text), UTM)) == {0: "a", 1: "a", 30: "b"}
    with pytest.raises(QuadratError, match="line 3: the shape"):
        read_labels(write_text(tmp_path / "a.csv", text[:-8] + '"\n'), UTM)


def test_codes_in_exponent_notation_and_a_row_of_totals(tmp_path):
    path = write_text(
        tmp_path / "a.csv", "plot,row,column,class\na,0,0,1.00e+00\nb,0,2,1.2E+01\nc,0,4,12\nTotal,0,6,25\n"
    )
    assert placed(read_labels(path, UTM)) == {0: "1", 2: "12", 4: "12"}


def test_points_that_may_mark_thousands(tmp_path):
    def values(*cells):
        path = write_text(tmp_path / "a.csv", "B1;class\n" + "".join(f"{cell};a\n" for cell in cells))
        return read_sheet(path).numbers("B1").tolist()

    assert values("1.398", "2", "46.953") == [1.398, 2, 46.953]
    assert values("1.398", "930,5") == [1398, 930.5]
    with pytest.raises(QuadratError, match=r"line 3: the point in “1\.398”"):
        values("930", "1.398")


def test_slips_in_the_class_column_are_pointed_out(tmp_path):
    path = write_text(tmp_path / "a.csv", "row,column,class\n0,0,Bare soil\n0,2,bare-soil.\n0,4,Wood\n")
    assert "“Bare soil”, “bare-soil.”" in str(read_labels(path, UTM).notes[0])
    path = write_text(tmp_path / "a.csv", "row,column,operator,land_use\n0,0,me,\n0,2,me,\n")
    with pytest.raises(QuadratError, match=r"“land_use” .* is empty"):
        read_labels(path, UTM)
