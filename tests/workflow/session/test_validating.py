import csv
import html
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
import shapely
from affine import Affine

from class_maps import saved_map
from command_line import quadrat_json
from projects import exported, read, trained
from quadrat.accuracy.design import Design
from quadrat.accuracy.kinds import ReferenceSource
from quadrat.decision import Decision
from quadrat.edits import EditTool
from quadrat.io.class_map import ClassMap
from quadrat.io.exports.outlines import runs_within
from quadrat.labels import ERASED, Role
from quadrat.messages import QuadratError
from quadrat.progress import no_progress
from quadrat.project.documents import ReferenceSources, ReportDetails
from quadrat.project.history import StepSource
from quadrat.render.delivery import deliver
from quadrat.workflow.reporting.validation_file import read_unsure
from quadrat.workflow.session import validating
from quadrat.workflow.session.finishing import edit_map
from quadrat.workflow.session.given_map import adopt_map, close_map, place_map
from quadrat.workflow.session.project_map import ProjectMap
from quadrat.workflow.session.results import Results
from quadrat.workflow.session.starting import open_project
from quadrat.workflow.session.validating import ValidationData

pytestmark = pytest.mark.usefixtures("qapp")


def validated(session, truth, size=200):
    result = trained(session)
    frozen = validating.freezing_job(session, result)(no_progress)
    validating.keep_sample(session, frozen, frozen.draw(Design(size), no_progress))
    pixels = session.validation_pixels
    session.label(pixels, truth.flat[pixels], StepSource.QUESTION, role=Role.VALIDATION)
    return result


def accuracy_of(session, result):
    return ValidationData.of(session, result).job(ProjectMap.of(session, result).tiled(result.lattice))(
        no_progress
    )


def rows(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def report(folder):
    return html.unescape((folder / "report.html").read_text("utf-8"))


def test_the_window_the_export_and_assess_agree(session, truth, tmp_path):
    session.project.store(
        replace(session.settings, decision=Decision(floor=45)),
        ReportDetails("Wake <County>", "A. Author", "One\nTwo", True),
        ReferenceSources(sample=ReferenceSource.FIELD),
    )
    result = validated(session, truth)
    sample, accuracy = session.sample, accuracy_of(session, result)
    deliver(Results.of(session, result), tmp_path)
    assert len(sample.frame.strata) > 2 * len(sample.frame.members)
    assert np.array_equal(read(tmp_path / "map.tif").flat[list(sample.pixels)], sample.mapped)
    assert accuracy.matrix.unclassified >= 30
    assert len(read(tmp_path / "probabilities.tif")) == 7

    found = quadrat_json("assess", tmp_path / "map.tif", "--reference", tmp_path / "validation_sample.gpkg")
    assert found["design"]["same_map"] and found["reference_source"] == "field"
    overall = accuracy.estimates.overall
    assert [found["overall_accuracy"], *found["overall_accuracy_interval"]] == pytest.approx(
        [overall[0], *overall[2:]]
    )
    assert float(rows(tmp_path / "accuracy.csv")[0]["low_95"]) == pytest.approx(overall.low, abs=1e-6)
    areas = {row["class"]: row for row in rows(tmp_path / "areas.csv")}
    assert list(areas) == [entry.name for entry in session.classes]
    valid = session.scene.area_counts().valid * 28.5**2 / 1e4
    assert sum(float(row["estimated_area_ha"]) for row in areas.values()) == pytest.approx(valid)
    assert [float(areas["water"][key]) for key in ("low_95_ha", "high_95_ha")] == pytest.approx(
        found["area_ha"]["water"]["interval"]
    )
    for words in (
        "Wake <County>",
        "A. Author",
        ">Two<",
        "no data in the image",
        "with a confidence under 45%",
    ):
        assert words in report(tmp_path)


def test_later_edits_corrections_and_guesses_are_all_reported(session, truth, tmp_path):
    result = validated(session, truth)
    before = accuracy_of(session, result)
    wrong = before.compared.pixels_in_cell(5, 1)
    assert len(wrong) == before.matrix.counts[4, 0] > 1
    validating.correct_answer(session, wrong[0], 5, unsure=True)
    validating.correct_answer(session, wrong[1], 5)
    validating.correct_answer(session, wrong[1], 1)
    after = accuracy_of(session, result)
    assert (after.sampling.corrected, after.sampling.unsure, after.sampling.map_changed) == (1, 1, False)
    assert after.figures.overall_accuracy > before.figures.overall_accuracy
    assert after.sampling.uncorrected_accuracy == before.estimates.overall

    edit_map(session, EditTool.POLYGON, runs_within(shapely.box(200, 200, 210, 205), session.scene.grid), 6)
    deliver(Results.of(session, result), tmp_path)
    for words in (
        "map changed after the sample",
        "by hand: 1. They cover 50 pixels",
        "first given: 1.",
        "unsure: 1 of",
    ):
        assert words in report(tmp_path)
    assert (tmp_path / "edits.gpkg").exists()
    assert read_unsure(tmp_path / "validation_sample.gpkg", session.scene.grid) == {wrong[0]}
    session.project.log.undo()
    assert not accuracy_of(session, result).sampling.map_changed


def test_a_sample_of_split_classes_can_grow(session, truth):
    validated(session, truth)
    larger = validating.frozen_map(session).enlarge(session.sample, 300, no_progress)
    assert (len(set(larger.pixels)), larger.pixels[:200]) == (300, session.sample.pixels)


def test_a_small_sample_keeps_its_size_by_not_splitting_classes(session, truth, tmp_path):
    validated(session, truth, size=24)
    assert (len(session.sample), len(session.sample.frame.strata)) == (24, 4)
    validating.frozen_map(session).write(tmp_path / "strata.tif")
    assert ClassMap(tmp_path / "strata.tif").counts == session.sample.frame.sizes
    assert len(validating.frozen_map(session).enlarge(session.sample, 90, no_progress)) == 90


def test_a_map_from_elsewhere_is_edited_validated_and_exported(session, truth, tmp_path):
    grid, names = session.scene.grid, [entry.name.upper() for entry in session.classes[::-1]]
    coarse = replace(
        grid, width=grid.width // 3, height=grid.height // 3, transform=grid.transform @ Affine.scale(3)
    )
    codes = truth[1::3, 1::3][: coarse.height, : coarse.width]
    saved_map(tmp_path / "theirs.tif", (8 - codes) % 8, names, coarse)
    session.label(session.labels().pixels, ERASED, StepSource.CLICK)
    adopt_map(session, place_map(tmp_path / "theirs.tif", session.scene))
    edit_map(session, EditTool.POLYGON, runs_within(shapely.box(200, 200, 210, 205), grid), 7)
    result = validated(session, truth)
    shown, _ = exported(session, result, tmp_path)
    expected = codes.repeat(3, 0).repeat(3, 1) * session.scene.read(grid.window).valid[: 3 * coarse.height]
    expected[200:205, 200:210] = 7
    assert np.array_equal(shown[: len(expected)], expected)
    overall = accuracy_of(session, result).estimates.overall
    assert overall.low < np.mean((shown == truth)[shown > 0]) < overall.high
    with closing(open_project(session.project.path, read_only=True)) as again:
        written = deliver(Results.of(again, trained(again)), tmp_path / "out")
    assert "model.qmodel" not in {path.name for path in written}
    assert "theirs.tif was made elsewhere" in report(tmp_path / "out")
    close_map(session)
    assert ProjectMap.of(session, result) is None


def test_a_map_of_other_ground_is_refused(session, tmp_path):
    far = replace(session.scene.grid, transform=session.scene.grid.transform @ Affine.translation(9000, 0))
    saved_map(tmp_path / "far.tif", np.ones(far.window[2:]), ["a"], far)
    with pytest.raises(QuadratError, match="cover the same ground"):
        place_map(tmp_path / "far.tif", session.scene)
