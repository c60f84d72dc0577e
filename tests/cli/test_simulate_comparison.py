import csv

import numpy as np
import pytest
from PySide6.QtGui import QImage

from command_line import quadrat, quadrat_json

QUICK = ("--budget", 20, "--seeds", 2)


@pytest.fixture
def table(tmp_path):
    """With a text column, gaps, and a class that a spreadsheet would run."""
    random, path = np.random.default_rng(0), tmp_path / "plots.csv"
    heights = ["?" if row % 17 == 0 else f"{random.normal(row % 2):.2f}" for row in range(120)]
    rows = map(",".join, zip(heights, random.choice(["wet", "dry"], 120), ["=1+1", "moss"] * 60, strict=True))
    path.write_text("\n".join(["height,soil,class", *rows]))
    return path


def rows_of(path):
    with path.open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def test_a_scene_exports_what_it_prints(qapp, pines, tmp_path):
    out = tmp_path / "new" / "comparison"
    ground = (pines / "image.tif", "--truth", pines / "truth.tif")
    result = quadrat_json("simulate", *ground, "--strategy", "margin,random", *QUICK, "--out", out)
    last = result["strategies"]["margin"][-1]["overall_accuracy"]
    assert result["summary"][0]["overall_accuracy"] == pytest.approx(last)
    assert float(rows_of(out / "summary.csv")[0]["overall_accuracy"]) == pytest.approx(last)
    assert [len(rows_of(out / f"{name}.csv")) for name in ("curves", "runs", "win_draw_loss")] == [4, 8, 1]
    for name in ("maps", "kappa", "matrix_margin"):
        assert QImage(str(out / f"{name}.png")).height() > 400


@pytest.mark.parametrize("classifier", ["logistic", "forest"])
def test_a_table_prints_its_comparison(table, classifier):
    outcome = quadrat("simulate", table, "--strategy", "bsde,random", *QUICK, "--classifier", classifier)
    assert outcome.status == 0
    assert all(word in outcome.out for word in ("Weighted F1", "Area", "Wins", "±"))


def test_an_export_replaces_another_only_when_told_and_then_wholly(qapp, table, tmp_path):
    out = tmp_path / "out"
    assert quadrat("simulate", table, "--strategy", "gal,random", *QUICK, "--out", out).status == 0
    assert "'=1+1" in rows_of(out / "matrix_gal.csv")[0]
    assert not (out / "maps.png").exists()
    again = ("simulate", table, "--strategy", "margin", *QUICK, "--out", out)
    assert "--overwrite" in quadrat(*again).err
    assert quadrat(*again, "--overwrite").status == 0
    assert {path.stem for path in out.glob("*[_]*.csv")} == {"matrix_margin"}


def test_bad_choices_are_refused_and_the_input_is_safe(qapp, table, tmp_path):
    own = table.rename(tmp_path / "curves.csv")
    before = own.read_bytes()
    for options, cause in (
        (("--out", tmp_path, "--overwrite"), "damage the input"),
        (("--out", own / "below"), "is a file"),
        (("--target", 90), "from 0 to 1"),
    ):
        outcome = quadrat("simulate", own, *QUICK, *options)
        assert outcome.status == 2 and cause in outcome.err
    assert list(tmp_path.iterdir()) == [own] and own.read_bytes() == before
