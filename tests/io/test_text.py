import pytest

from quadrat.io.text import read_text
from quadrat.messages import QuadratError


def test_a_named_encoding_is_obeyed_or_blamed(tmp_path):
    path = tmp_path / "names.txt"
    path.write_bytes("лес".encode("cp1251"))
    assert read_text(path, "cp1251") == "лес"
    for wrong in ("utf-8", "klingon"):
        with pytest.raises(QuadratError, match=wrong):
            read_text(path, wrong)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("1,Baë Mönâ-Teçgümô\n", "utf-8"),
        ("1,\u0f00\ua66e±\n", "utf-8-sig"),
        ("1,水体\n2,林地\n3,建筑用地\n", "gbk"),
        ("1,Forêt\n2,Prés salés\n", "cp1252"),
        ("1,水体\n", "utf-16"),
    ],
)
def test_the_usual_encodings_need_no_naming(tmp_path, text, encoding):
    text = "x,class\n" + text * 5
    (tmp_path / "names.csv").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "names.csv") == text
