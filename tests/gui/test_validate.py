import csv
from dataclasses import replace

import numpy as np
import pytest
import rasterio
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from command_line import quadrat_json
from quadrat.accuracy.kinds import AccuracyKind, ReferenceSource
from quadrat.labels import Role
from quadrat.messages import QuadratError
from quadrat.progress import no_progress
from quadrat.project.documents import Attachment, RoundLog, StoredModel


@pytest.fixture
def validating(on_carolina):
    analyst = on_carolina
    analyst.click_button("Validate")
    analyst.click_button("Design the sample…")
    analyst.dialog.minimum.setValue(3)
    analyst.dialog.sample_size.setValue(40)
    analyst.click_button("Draw the sample")
    return analyst


def exported_map(analyst, folder):
    quadrat_json("export", analyst.session.project.path, "--out", folder)
    with rasterio.open(folder / "map.tif") as dataset:
        return dataset.read(1)


def test_nothing_on_screen_depends_on_the_map_while_answering(validating):
    analyst, workspace = validating, validating.workspace
    assert workspace.question.title.text() == "Validation 1 of 40"
    analyst.press("Return")
    assert not len(analyst.session.labels(Role.VALIDATION))
    seen = workspace.grab().toImage()
    workspace.map_panel.class_layers.set_map(None)
    analyst.state.rounds.result = analyst.state.learner.score = None
    analyst.state.changed.emit()
    analyst.settle()
    assert workspace.grab().toImage() == seen


def test_answers_give_estimates_and_a_report(validating, tmp_path):
    analyst = validating
    analyst.press("Space", "5", "F3")
    accuracy = analyst.state.learner.validated
    assert accuracy.kind is AccuracyKind.DESIGN_BASED
    assert (accuracy.matrix.total, accuracy.sampling.cant_tell) == (39, 1)
    assert "%)" in analyst.workspace.step.estimates.view.headline.text()

    first = analyst.session.sample.pixels
    analyst.click_button("Enlarge…")
    analyst.click_button("Enlarge")
    assert analyst.session.sample.pixels[:40] == first
    assert analyst.workspace.question.title.text() == "Validation 41 of 60"
    analyst.press("F3", "Ctrl+E")
    analyst.choose_file(tmp_path)
    assert (tmp_path / "validation_sample.gpkg").exists()
    report = (tmp_path / "report.html").read_text("utf-8")
    assert "probability sample" in report and "<span>Overall accuracy</span>" not in report
    assert "Agreement with an interpreter of the same image</h2>" in report

    analyst.press("Ctrl+2")
    step = analyst.workspace.step
    assert step.estimates.view.headline.text().startswith("Agreement with an interpreter")
    QTest.keyClick(step.source.choice, Qt.Key.Key_Down)
    analyst.settle()
    assert step.estimates.view.headline.text().startswith("Estimate from a probability sample")
    assert "finer or other imagery" in analyst.state.learner.validated.about_reference


def test_validation_answers_cannot_change_the_map_or_the_questions(validating, tmp_path):
    analyst = validating

    def next_questions():
        return analyst.state.rounds.job(ask=True)(no_progress).questions.pixels

    before, questions = exported_map(analyst, tmp_path / "before"), next_questions()
    analyst.answer("A class first met in validation")
    analyst.press(*"6" * 39)
    assert np.array_equal(exported_map(analyst, tmp_path / "after"), before)
    assert np.array_equal(next_questions(), questions)
    # Without the stored model too: the learner itself never hears of them.
    project = analyst.session.project
    project.store(
        replace(project.document(RoundLog), state=project.document(StoredModel).state),
        attachments={Attachment.MODEL: b""},
    )
    assert np.array_equal(exported_map(analyst, tmp_path / "retrained"), before)


def test_training_on_keeps_the_sample_out_and_says_that_the_map_changed(validating):
    analyst = validating
    analyst.press("F3", "Ctrl+1")
    assert not analyst.state.learner.validated.sampling.map_changed
    analyst.workspace.map_panel.show_pixel(analyst.session.sample.pixels[0])
    analyst.settle()
    analyst.press("1")
    assert "validation sample" in analyst.message()
    analyst.press("Esc", "F3", "F3", "Ctrl+2")
    assert analyst.state.learner.validated.sampling.map_changed
    assert analyst.state.learner.validated.matrix.total == 40


def test_the_sample_goes_to_the_field_and_comes_back(validating, tmp_path):
    analyst = validating
    analyst.click_button("Send to the field…")
    analyst.choose_file(tmp_path / "field.csv")
    with (tmp_path / "field.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    with (tmp_path / "back.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows([row | {"class": "Forest "} for row in rows[:25]] + rows[25:])
    analyst.click_button("Read answers…")
    analyst.choose_file(tmp_path / "back.csv")
    analyst.dialog.source.setCurrentText("On the ground")
    analyst.click_button("OK")
    assert analyst.workspace.question.title.text() == "Validation 26 of 40"
    assert analyst.state.learner.validated.source is ReferenceSource.FIELD


def test_a_best_guess_is_marked_and_a_slip_is_corrected_from_the_matrix(validating):
    analyst, step = validating, validating.workspace.step
    slipped = analyst.state.question.focus
    true, mapped = int(analyst.state.rounds.truth_at([slipped])[0]), int(analyst.session.sample.mapped[0])
    wrong = next(code for code in range(1, 8) if code not in (true, mapped))
    analyst.press(str(wrong), ".")
    assert step.unsure.isChecked()
    analyst.press("5")
    assert not step.unsure.isChecked()
    analyst.press("F3")
    assert analyst.state.learner.validated.sampling.unsure == 1

    matrix = step.estimates.view.matrix
    points = (QPoint(x, y) for x in range(0, matrix.width(), 6) for y in range(0, matrix.height(), 6))
    cell = next(
        point
        for point in points
        if matrix.figure.cell_at(point.toPointF(), matrix.area, matrix.font()) == (mapped, wrong)
    )
    QTest.mouseClick(matrix, Qt.MouseButton.LeftButton, pos=cell)
    analyst.settle()
    for _ in analyst.state.question.highlights:
        if analyst.state.question.focus != slipped:
            analyst.press("PgDown")
    assert analyst.session.class_of(mapped).name in analyst.workspace.question.hint.text()
    analyst.press(str(true), "Esc")
    assert analyst.session.labels(Role.VALIDATION).codes_at([slipped]) == [true]
    assert "corrected after they were first given: 1." in step.status.text()
    analyst.press("Ctrl+Z")
    assert analyst.state.learner.validated.sampling.corrected == 0


def test_a_map_made_elsewhere_is_validated_over_its_imagery(analyst, carolina, tmp_path):
    analyst.open(carolina / "lsat7_2000_40.tif")
    analyst.click_button("Validate")
    analyst.click_button("Open a map made elsewhere…")
    analyst.choose_file(carolina / "strata.tif")
    assert analyst.state.areas.by_code[5] > analyst.state.areas.by_code[6] > 0
    analyst.click_button("Design the sample…")
    analyst.dialog.minimum.setValue(2)
    analyst.dialog.sample_size.setValue(16)
    analyst.click_button("Draw the sample")
    assert analyst.state.step.hides_map
    with rasterio.open(carolina / "strata.tif") as dataset:
        values = dataset.read(1).ravel()
    analyst.press(*(str(int(values[pixel])) for pixel in analyst.session.sample.pixels), settle=False)
    analyst.settle()
    assert analyst.state.learner.validated.figures.overall_accuracy == pytest.approx(1)
    analyst.press("Ctrl+E")
    analyst.choose_file(tmp_path)
    assert "strata.tif was made elsewhere" in (tmp_path / "report.html").read_text("utf-8")


def test_reopening_stays_blind(validating):
    analyst = validating
    analyst.press("1", "2")
    path, question = analyst.session.project.path, analyst.state.question.focus
    analyst.press("Ctrl+W")
    analyst.drop(path)
    assert analyst.state.step.is_blind and analyst.state.question.focus == question


def test_undo_never_crosses_the_wall(validating):
    analyst, training = validating, validating.session.labels()
    analyst.press("1", "Backspace", "Backspace", "Backspace", "2", "Ctrl+1", "Ctrl+Z")
    assert np.array_equal(analyst.session.labels().pixels, training.pixels)
    assert analyst.session.labels(Role.VALIDATION).codes.tolist() == [2]


def test_a_map_that_outgrew_its_sample_is_not_claimed_whole(validating, tmp_path):
    analyst = validating
    analyst.press("F3")
    analyst.click_button("Leave it out")
    assert "sampled area only" in analyst.workspace.step.estimates.view.headline.text()
    analyst.press("Ctrl+E")
    analyst.choose_file(tmp_path)
    report = (tmp_path / "report.html").read_text("utf-8")
    assert "sampled area only" in report and "describes the whole map" not in report


def test_redo_cannot_put_labels_on_the_sample_and_its_classes_cannot_be_deleted(on_carolina):
    analyst = on_carolina
    analyst.press("B", "5")
    analyst.drag(QPoint(300, 200), QPoint(350, 200))
    analyst.press("Esc", "Ctrl+Z", "Ctrl+2", "Return", "Return", "6", "Ctrl+1")
    assert analyst.session.project.log.next is None
    with pytest.raises(QuadratError, match="Validation answers"):
        analyst.session.remove_class(6)


def test_left_out_ground_is_sampled_and_its_misses_count(on_carolina):
    analyst = on_carolina
    for entry in analyst.session.classes:
        analyst.session.edit_class(replace(entry, left_out=entry.name != "forest"))
    analyst.state.edited()
    analyst.press("Ctrl+2", "Return", "Return")
    analyst.press("F3")
    accuracy = analyst.state.learner.validated
    assert len(accuracy.sampling.frame.members) == 2 and accuracy.sampling.size == accuracy.matrix.total
    assert accuracy.estimates.producers[5].high < 1
