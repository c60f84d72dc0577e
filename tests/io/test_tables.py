import csv
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from label_files import write_text
from quadrat.io.tables import read_table
from quadrat.messages import QuadratError

MIXED = "id,height,wet,soil,class\n1,1.5,yes,clay,oak\n2,?,no,Sand,ash\n3,4.5,no,loam,oak\n4,2,YES,?,\n"


def test_text_columns_and_missing_values(tmp_path):
    table = read_table(write_text(tmp_path / "t.csv", MIXED))
    assert table.column_names == ("height", "wet=yes", "soil=clay", "soil=loam", "soil=sand")
    assert table.features.tolist() == [[1.5, 1, 1, 0, 0], [2, 0, 0, 0, 1], [4.5, 0, 0, 1, 0]]
    assert (table.class_names, table.class_indices.tolist()) == (("ash", "oak"), [1, 0, 1])
    assert any("median: 1" in str(note) for note in table.notes)


def test_a_test_table_gets_the_features_of_its_training_table(tmp_path):
    training = read_table(write_text(tmp_path / "t.csv", MIXED))
    test = read_table(write_text(tmp_path / "u.csv", "SOIL;wet;height;class\nsand;no;;oak\n"), like=training)
    assert test.features.tolist() == [[2, 0, 0, 0, 1]]
    with pytest.raises(QuadratError, match="lacks columns that the first table has: wet"):
        read_table(write_text(tmp_path / "v.csv", "soil,height,class\nsand,1,oak\n"), like=training)


@pytest.mark.parametrize(
    "text",
    [
        "1,2,oak\n3,4,ash\n5,6,oak\n",
        "x,y,class\n1,2,oak\n3,4,ash\n5,6,oak\n",
        "a,Pclass,tree\n1,2,oak\n3,4,ash\n5,6,oak\n",
        ",label,a,b\n0,oak,1,2\n1,ash,3,4\n2,oak,5,6\n",
        "a,b,name,class_id\n1,2,oak,9\n3,4,ash,8\n5,6,oak,9\n",
        "lon,lat,code,a,b,class\n7,7,9,1,2,oak\n8,8,8,3,4,ash\n9,9,9,5,6,oak\n",
    ],
    ids=["no header", "toy set", "last column", "pandas index", "names beside codes", "positions and codes"],
)
def test_only_measurements_become_features(tmp_path, text):
    table = read_table(write_text(tmp_path / "t.csv", text))
    assert table.features.tolist() == [[1, 2], [3, 4], [5, 6]]
    assert [table.class_names[index] for index in table.class_indices] == ["oak", "ash", "oak"]


def test_a_last_column_of_measurements_is_not_taken_for_classes(tmp_path):
    rows = "".join(f"{number},{number / 7}\n" for number in range(300))
    with pytest.raises(QuadratError, match="more than 255"):
        read_table(write_text(tmp_path / "t.csv", "a,b\n" + rows))


@given(
    st.lists(
        st.tuples(st.floats(-1e9, 1e9), st.floats(-1e9, 1e9), st.sampled_from(["a b", "c,d", 'e;"f"', "水"])),
        min_size=1,
    ),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.booleans(),
)
def test_tables_round_trip(tmp_path_factory, rows, separator, quoting, decimal_comma):
    text = io.StringIO()
    mark = "," if decimal_comma and separator == ";" else "."
    cells = [(str(a).replace(".", mark), str(b).replace(".", mark), name) for a, b, name in rows]
    csv.writer(text, delimiter=separator, quoting=quoting).writerows([("a", "b", "class"), *cells])
    table = read_table(write_text(tmp_path_factory.getbasetemp() / "trip.csv", text.getvalue(), "utf-8-sig"))
    names = [table.class_names[index] for index in table.class_indices]
    assert list(zip(*table.features.T.tolist(), names, strict=True)) == rows


@pytest.mark.parametrize(
    ("name", "rows", "features", "classes"),
    [
        ("acute_inflammations_bladder", 120, 6, 2),
        ("blood_transfusion", 748, 4, 2),
        ("breast_cancer_wisconsin", 699, 9, 2),
        ("bupa", 345, 6, 2),
        ("covertype_first15120", 15_120, 54, 7),
        ("electricity", 45_312, 6, 2),
        ("flame", 240, 2, 2),
        ("heart_statlog", 270, 13, 2),
        ("kr_vs_kp", 3196, 38, 2),
        ("movement_libras", 360, 90, 15),
        ("seeds", 210, 7, 3),
        ("sonar", 208, 60, 2),
        ("spectf_heart", 267, 44, 2),
        ("spiral", 312, 2, 3),
        ("thyroid_ann", 7200, 21, 3),
        ("tic_tac_toe", 958, 27, 2),
        ("waveform", 5000, 21, 3),
        ("wine", 178, 13, 3),
        ("winequality_red", 1599, 11, 6),
        ("yeast", 1484, 8, 10),
    ],
)
def test_public_tables(shared, name, rows, features, classes):
    table = read_table(shared / f"data/tables/{name}.csv")
    assert (*table.features.shape, len(table.classes)) == (rows, features, classes)
    assert np.isfinite(table.features).all()
