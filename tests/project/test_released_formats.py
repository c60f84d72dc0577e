"""Files in each released format must always open whole. Never regenerate one: add a folder for the next."""

import shutil
from contextlib import closing
from pathlib import Path

import pytest

from command_line import quadrat_json
from quadrat.io.class_map import ClassMap
from quadrat.labels import Role
from quadrat.progress import no_progress
from quadrat.project.database import FORMAT_VERSION, Database
from quadrat.project.documents import StoredModel
from quadrat.workflow.maps.recipe import MapOutputs
from quadrat.workflow.session.project_map import ProjectMap
from quadrat.workflow.session.rounds import Rounds
from quadrat.workflow.session.starting import open_project
from quadrat.workflow.session.validating import ValidationData

FORMAT_1 = Path(__file__).parent / "format_1"
FORMAT_2 = Path(__file__).parent / "format_2"
MAPPED = {2: 7353, 3: 818, 5: 3923, 6: 928, 8: 644, 10: 860, 11: 4039, 12: 423, 13: 283, 14: 1691, 16: 63}


def test_a_project_keeps_its_labels_question_sample_and_settings():
    with closing(open_project(FORMAT_1 / "pines.quadrat", read_only=True)) as session:
        assert (len(session.labels()), len(session.labels().named)) == (43, 27)
        assert (len(session.classes), session.class_of(14).name) == (15, "林地 & Woods")
        assert Rounds(session).open_questions[0] == 17453
        assert (len(session.sample.pixels), len(session.labels(Role.VALIDATION))) == (40, 30)
        assert (session.settings.budget, session.settings.cleanup.minimum_pixels) == (100, 4)


def test_a_project_and_a_model_make_the_map_that_they_made(qapp, pines, tmp_path):
    quadrat_json("export", FORMAT_1 / "pines.quadrat", "--out", tmp_path)
    cleanup = ("--majority", 3, "--minimum-pixels", 4)
    quadrat_json(
        "apply", FORMAT_1 / "pines.qmodel", pines / "image.tif", "--out", tmp_path / "b.tif", *cleanup
    )
    for name in ("map.tif", "b.tif"):
        counts = {code: count for code, count in ClassMap(tmp_path / name).counts.items() if count}
        # Another processor may round a tie the other way.
        assert counts == pytest.approx(MAPPED, abs=5)
    assert "changed after" not in (tmp_path / "report.html").read_text("utf-8")


def test_opening_a_project_to_work_on_migrates_it_once(tmp_path):
    path = Path(shutil.copy(FORMAT_1 / "pines.quadrat", tmp_path))
    for _ in range(2):
        with closing(open_project(path)) as session:
            validation = ValidationData.of(session, Rounds(session).job(ask=False)(no_progress))
            assert (len(validation.answers), validation.map_changed, validation.extent_changed) == (
                30,
                False,
                False,
            )
    assert Database(path, read_only=True).version == FORMAT_VERSION


def mapped(path):
    return {code: count for code, count in ClassMap(path).counts.items() if count and code}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        # Two dates with cloud masks, a band left out, a DEM and an index.
        ("series", {1: 334, 5: 1294, 6: 660}),
        # Format 2 read two of this folder's three tiles, and the labels lie on that narrower grid.
        ("tiles", {1: 159, 5: 902, 6: 475}),
        # Format 2 did not see the dates in these names, and stacked the files alphabetically.
        ("stacked", {1: 330, 5: 876, 6: 1098}),
    ],
)
def test_a_project_in_format_2_keeps_its_model_edits_and_validation(name, expected, tmp_path):
    path = shutil.copytree(FORMAT_2, tmp_path / "copy") / f"{name}.quadrat"
    for _ in range(2):
        with closing(open_project(path)) as session:
            assert (len(session.labels()), len(session.edits)) == (30, 1)
            result = Rounds(session).job(ask=False)(no_progress)
            assert result.inputs.digest == session.project.document(StoredModel).digest
            validation = ValidationData.of(session, result)
            assert (len(validation.answers), validation.map_changed, validation.extent_changed) == (
                30,
                False,
                False,
            )
            ProjectMap.of(session, result).write(MapOutputs(tmp_path / "map.tif"))
        assert mapped(tmp_path / "map.tif") == pytest.approx(expected, abs=5)
    assert Database(path, read_only=True).version == FORMAT_VERSION


@pytest.mark.parametrize(
    ("name", "inputs", "expected"),
    [
        ("series", ["series", "--add", "dem.tif"], {1: 356, 5: 1324, 6: 608}),
        ("tiles", ["tiles/tile_1.tif", "tiles/tile_2.tif"], {1: 199, 5: 913, 6: 424}),
        ("stacked", ["stacked"], {1: 337, 5: 936, 6: 1031}),
    ],
)
def test_a_model_in_format_2_makes_the_map_that_it_made(name, inputs, expected, tmp_path, monkeypatch):
    monkeypatch.chdir(FORMAT_2)
    quadrat_json("apply", f"{name}.qmodel", *inputs, "--out", tmp_path / "map.tif")
    assert mapped(tmp_path / "map.tif") == pytest.approx(expected, abs=5)
