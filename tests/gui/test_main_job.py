"""From no labels to an exported map, by mouse and keys."""

import numpy as np
import rasterio
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from command_line import quadrat, quadrat_json
from image_files import write_raster
from quadrat.accuracy.kinds import AccuracyKind
from quadrat.examples import INDIAN_PINES
from quadrat.io.class_map import ClassMap


def band(path):
    with rasterio.open(path) as dataset:
        return dataset.read(1)


def test_indian_pines_from_no_labels_to_a_geotiff(analyst, pines, tmp_path):
    truth, names = band(pines / "truth.tif").ravel(), (None, *INDIAN_PINES.class_names)
    analyst.open(pines / "image.tif")
    assert not analyst.session.classes
    for number in range(160):
        analyst.wait_until(lambda: analyst.state.question.waiting)
        name = names[truth[analyst.state.question.focus]]
        known = [entry.code for entry in analyst.session.classes if entry.name == name]
        if known and number % 25 == 0:
            analyst.click_class(name)
        else:
            analyst.answer(name, settle=False)
    analyst.settle()
    assert analyst.state.rounds.asked == 160
    assert analyst.state.learner.accuracy.kind is AccuracyKind.CROSS_VALIDATION
    assert "Cross-validation" in analyst.show_tab("Progress").headline.text()

    analyst.click_button("Export")
    analyst.click_button("Export everything to a folder…")
    analyst.choose_file(tmp_path)
    value_of = np.zeros(256, int)
    for entry in ClassMap(tmp_path / "map.tif").classes:
        value_of[entry.code] = names.index(entry.name)
    unseen = (truth > 0) & ~analyst.session.labels().holds(np.arange(truth.size))
    assert np.mean(value_of[band(tmp_path / "map.tif").ravel()][unseen] == truth[unseen]) > 0.85
    written = {path.name for path in tmp_path.iterdir()}
    assert {"confidence.tif", "matrix.csv", "map.png", "labels.gpkg", "report.html", "report.pdf"} <= written


def test_a_click_lands_on_the_right_pixel_of_an_oblong_georeferenced_image(analyst, tmp_path):
    values = np.random.default_rng(0).integers(20, 60, (1, 30, 70)).repeat(3, axis=0).astype("uint8")
    values[:, 17, 42] = 250, 20, 20
    analyst.open(write_raster(tmp_path / "oblong.tif", values))

    for _ in range(2):
        # Found by its colour on screen, so that nothing here relies on the view's own arithmetic.
        picture = analyst.view.grab().toImage()
        screen = np.frombuffer(picture.constBits(), np.uint8).reshape(picture.height(), picture.width(), 4)
        down, across = np.nonzero((screen[:-120, :, :3] == (0, 0, 255)).all(axis=2))
        for spot in (QPoint(across.min() + 1, down.min() + 1), QPoint(across.max() - 1, down.max() - 1)):
            QTest.mouseMove(analyst.view, spot)
            QTest.mouseClick(analyst.view, Qt.MouseButton.LeftButton, pos=spot)
            assert divmod(analyst.state.question.picked, 70) == (17, 42)
            assert "500425.0, 3999825.0" in analyst.workspace.readout.text()
        analyst.press("Esc", "Home", "+")
        analyst.drag(QPoint(300, 200), QPoint(263, 215))


def test_the_command_line_rebuilds_the_windows_map(on_carolina, tmp_path):
    analyst, project, folder = on_carolina, tmp_path / "Ünï 项目.quadrat", tmp_path / "new" / "folder"
    analyst.choose_menu("cleanup")
    analyst.workspace.step.majority.setCurrentIndex(1)
    analyst.workspace.step.minimum.setValue(9)
    analyst.click_button("Label")
    # Part of a round: the model on show has not seen these yet.
    analyst.press("F2", "Return", "F2", "Return", "F2", "Return")
    analyst.press("Ctrl+S")
    analyst.choose_file(project)
    analyst.press("Ctrl+Shift+E")
    analyst.choose_file(tmp_path / "window.tif")

    quadrat_json("export", project, "--out", folder)
    exported = band(tmp_path / "window.tif")
    assert np.array_equal(band(folder / "map.tif"), exported)
    assert np.array_equal(analyst.state.learner.live_map.codes_at(np.arange(exported.size)), exported.ravel())
    again = quadrat("export", project, "--out", folder)
    assert again.status == 2 and "--overwrite" in again.err


def test_an_roi_file_alone_is_trained_on_and_tested_by_a_second(analyst, pines, tmp_path):
    analyst.open(pines / "train_rois.txt")
    analyst.click_button("Train on all of it")
    assert analyst.workspace.question.title.text() == "Nothing is left to ask"
    analyst.drop(pines / "test_rois.txt")
    analyst.click_button("Import")
    accuracy = analyst.state.learner.accuracy
    assert (accuracy.kind, accuracy.matrix.total) == (AccuracyKind.REFERENCE, 1041)
    assert accuracy.matrix.overall_accuracy > 0.75
    analyst.open(pines / "test_rois.txt")
    analyst.click_button("Use it as the test set")
    analyst.click_button("Import")
    assert analyst.state.learner.accuracy.matrix.total == 1041
    assert not analyst.window.commands["design_sample"].isEnabled()

    analyst.press("Ctrl+E")
    analyst.choose_file(tmp_path)
    assert np.count_nonzero(band(tmp_path / "map.tif")) == 517
    analyst.choose_menu("apply_model")
    analyst.choose_file(pines / "image.tif")
    analyst.choose_file(tmp_path / "whole.tif")
    assert band(tmp_path / "whole.tif").all()

    analyst.press("Ctrl+I")
    analyst.choose_file(pines / "test_rois.txt")
    analyst.click_button("Import")
    assert analyst.state.learner.accuracy.kind is AccuracyKind.CROSS_VALIDATION


def test_an_roi_file_can_hide_its_labels_and_answer(analyst, pines):
    analyst.open(pines / "train_rois.txt")
    analyst.click_button("Hide the labels and ask")
    assert not len(analyst.session.labels())
    analyst.press("F3", "F3")
    assert len(analyst.session.labels().named) == 20
    assert analyst.state.learner.accuracy.matrix.total == 517 - 20
