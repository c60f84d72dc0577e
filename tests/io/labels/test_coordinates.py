import pytest

from label_files import PLAIN, UTM, placed, write_text
from quadrat.io.grid import reproject_points
from quadrat.io.labels.label_set import LabelOptions
from quadrat.messages import QuadratError
from quadrat.scene.label_reading import read_labels

CLEAN = "x,y,class\n400035.5,5799985.5,oak\n400295.5,5799805.5,open water\n400005.5,5799995.5,oak\n"
ANSWER = {33: "oak", 599: "open water", 0: "oak"}
SAVED_AS = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "thousands points": CLEAN.replace(",", ";")
    .replace(".", ",")
    .replace("400", "400.")
    .replace("5799", "5.799."),
    "quoted thousands": CLEAN.replace("400035.5", '"400,035.5"'),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace("open water", '"open water"').replace(",", "   "),
    "spaces after commas": CLEAN.replace(",", ", "),
    "title": "Field survey, May\n\n" + CLEAN,
    "title as wide as the table": "Survey,May,by bike\n" + CLEAN,
    "padded title and empty rows": "Field survey,,\n,,\n" + CLEAN.replace("oak\n", "oak\n,,\n\n"),
    "separator hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "comments": "# exported\n" + CLEAN + "# end\n",
    "other headings": CLEAN.replace("x,y,class", "Easting (m),NORTHING,Land cover"),
    "trailing separators": CLEAN.replace("\n", ",\r\n"),
    "byte order mark": "\ufeff" + CLEAN,
    "joined files": CLEAN + CLEAN,
}


@pytest.mark.parametrize("text", SAVED_AS.values(), ids=SAVED_AS)
def test_a_csv_as_people_save_it_gives_the_clean_result(tmp_path, text):
    assert placed(read_labels(write_text(tmp_path / "points.csv", text), UTM)) == ANSWER


@pytest.mark.parametrize(
    ("headings", "crs", "stated"),
    [
        ("Longitude,Latitude", "EPSG:4326", None),
        ("x,y", "EPSG:4326", None),
        ("x,y", "EPSG:3035", "EPSG:3035"),
    ],
)
def test_coordinates_in_another_crs(tmp_path, headings, crs, stated):
    x, y = reproject_points(*UTM.to_map([1.5, 19.5, 0.5], [3.5, 29.5, 0.5]), UTM.crs, crs)
    rows = "".join(f"{a},{b},{name}\n" for a, b, name in zip(x, y, ANSWER.values(), strict=True))
    path = write_text(tmp_path / "points.csv", f"{headings},class\n{rows}")
    assert placed(read_labels(path, UTM, LabelOptions(crs=stated))) == ANSWER


@pytest.mark.parametrize(("headings", "grid"), [("col,row", UTM), ("Column,Row", PLAIN), ("x,y", PLAIN)])
def test_pixel_positions_count_from_zero(tmp_path, headings, grid):
    path = write_text(tmp_path / "points.csv", f"{headings},class\n3,1,0\n29,19,1\n30,0,1\n")
    labels = read_labels(path, grid)
    assert (placed(labels), labels.outside) == ({33: "0", 599: "1"}, 1)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN.replace("x,y", "y,x"), "swapped"),
        (CLEAN.replace("400295.5", "about 4"), "line 3: “about 4” in the column “x”"),
        (CLEAN.replace("open water", "open, water"), "line 3: this row has 4 cells"),
        (CLEAN[:-10], "line 4: this row has 2 cells"),
        ("x\ty\tclass\n400,035\t12\toak\n", "decimals or thousands"),
        ("x,y,class\n", "no rows"),
        ("x,y,class\n1,2,\n", "is empty"),
        ("Dear colleague\nhere are my labels\n", "is not a table"),
    ],
)
def test_doubt_is_named(tmp_path, text, cause):
    with pytest.raises(QuadratError, match=cause):
        read_labels(write_text(tmp_path / "points.csv", text), UTM)
