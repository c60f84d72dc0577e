"""Opening, importing and reopening, with good files and bad."""

import shutil

import numpy as np
import pytest

from command_line import quadrat_json
from image_files import write_raster
from quadrat.accuracy.kinds import AccuracyKind
from quadrat.examples import NORTH_CAROLINA
from quadrat.gui.map.layers import ViewLayer
from quadrat.project import drafts


def mapped_pixels(analyst):
    return np.count_nonzero(
        analyst.state.learner.live_map.codes_at(np.arange(analyst.session.scene.grid.window.size))
    )


def test_band_files_and_polygons_in_another_crs_dropped_together(analyst, carolina):
    analyst.drop(*NORTH_CAROLINA.images, carolina / "landsat96_polygons.shp")
    counts = analyst.dialog.found.counts
    analyst.click_button("Import")
    assert {
        entry.name: analyst.session.labels().counts[entry.code] for entry in analyst.session.classes
    } == counts
    analyst.press("Ctrl+Shift+I")
    analyst.choose_file(carolina / "landsat96_points.shp")
    analyst.click_button("Import")
    assert analyst.state.learner.accuracy.kind is AccuracyKind.REFERENCE
    assert len(analyst.session.classes) == 7


def test_the_pairing_of_classes_can_be_changed(on_carolina, carolina):
    analyst = on_carolina
    analyst.drop(carolina / "landsat96_polygons.shp")
    dialog = analyst.dialog
    names = [entry.name for entry in dialog.found.classes]
    assert [box.currentText() for box in dialog.pairing] == names
    dialog.pairing[names.index("water")].setCurrentText("A new class")
    water = dialog.found.counts["water"]
    analyst.click_button("Import")
    added = analyst.session.classes[-1]
    assert (added.name, analyst.session.labels().counts[added.code]) == ("water (2)", water)


def test_leaving_out_a_costly_band_keeps_the_labels_and_widens_the_map(on_carolina):
    analyst = on_carolina
    labels, before = analyst.session.labels(), mapped_pixels(analyst)
    analyst.click_button("Leave it out")
    assert len(analyst.session.scene.used_bands) == 5
    assert np.array_equal(analyst.session.labels().codes, labels.codes)
    assert mapped_pixels(analyst) > 1.3 * before


def test_a_drawn_area_limits_the_questions_and_the_map(on_pines):
    analyst = on_pines
    analyst.press("Ctrl+B")
    analyst.click_button("Draw")
    for corner in ((19.5, 19.5), (19.5, 119.5), (89.5, 119.5), (89.5, 19.5)):
        analyst.click_pixel(*corner)
    analyst.press("Return")
    analyst.click_button("Go on to Label")
    rows, columns = np.divmod(analyst.state.question.waiting, 145)
    assert len(rows) == 10 and set(rows) <= set(range(20, 90)) and set(columns) <= set(range(20, 120))
    assert mapped_pixels(analyst) == 7000


def test_a_band_becomes_the_cloud_mask_and_the_next_date_carries_the_labels(analyst, shared):
    folder = shared / "data" / "chiapas_landsat7"
    analyst.drop(folder / "LE70220491999322EDC01_stack.gtif", folder / "training_data.shp")
    analyst.click_button("Import")
    analyst.press("Ctrl+B")
    analyst.dialog.table.selectRow(7)
    analyst.click_button("Use as a mask")
    analyst.click_button("Apply")
    classes, first_labels = analyst.session.classes, len(analyst.session.labels())

    analyst.choose_menu("another_image")
    analyst.choose_file(folder / "LE70220492002106EDC00_stack.gtif")
    assert analyst.session.classes == classes and not len(analyst.session.labels())
    assert analyst.session.settings.loop.strategy == "three-way"
    assert analyst.session.scene.area_counts().masked > 0
    assert "LE70220492002106" in analyst.window.windowTitle()
    assert len(analyst.state.learner.training.class_counts) == 5
    assert ViewLayer.NOVELTY in analyst.workspace.layer_list.boxes
    analyst.press(*"123451234", settle=False)
    analyst.press("5")
    assert analyst.state.question.waiting

    analyst.choose_menu("another_image")
    analyst.choose_file(folder / "LE70220491999322EDC01_stack.gtif")
    assert len(analyst.session.labels()) == first_labels
    assert (analyst.session.scene.spec.masks, analyst.session.settings.loop.strategy) == ((), "ba-al")


def test_a_dropped_raster_can_be_a_mask_and_be_done_without(on_pines, tmp_path):
    analyst, mask = on_pines, np.zeros((145, 145), "uint8")
    mask[:45] = 1
    analyst.drop(write_raster(tmp_path / "clouds.tif", mask))
    analyst.click_button("Use as a mask")
    assert mapped_pixels(analyst) == 100 * 145
    project = analyst.session.project.path
    analyst.press("Ctrl+W")
    (tmp_path / "clouds.tif").unlink()
    analyst.drop(project)
    analyst.click_button("Go on without it")
    assert mapped_pixels(analyst) == 145 * 145


def test_a_sharper_image_shows_in_the_close_up(on_carolina, carolina):
    analyst = on_carolina
    before = analyst.workspace.question.close_up.grab().toImage()
    analyst.choose_menu("reference_image")
    analyst.choose_file(carolina / "lsat7_2000_40.tif")
    assert analyst.workspace.question.close_up.grab().toImage() != before


def test_an_unnamed_project_is_offered_again(on_pines):
    analyst = on_pines
    analyst.press("1", "2")
    labels, question = analyst.session.labels(), analyst.state.question.focus
    analyst.press("Ctrl+W")
    assert analyst.window.welcome.recent.count() == 1
    analyst.open_example("indian_pines")
    analyst.click_button("Go on from there")
    assert np.array_equal(analyst.session.labels().codes, labels.codes)
    assert analyst.state.question.focus == question


def test_a_named_project_is_offered_when_its_image_is_opened(on_pines, pines, tmp_path):
    analyst = on_pines
    analyst.press("Ctrl+S")
    analyst.choose_file(tmp_path / "named.quadrat")
    analyst.press("Ctrl+W")
    analyst.open(pines / "image.tif")
    analyst.click_button("Go on from there")
    assert analyst.session.project.path.name == "named.quadrat"


def test_leaving_asks_first_while_an_export_waits_for_training(on_pines, tmp_path):
    analyst = on_pines
    analyst.press("1")
    analyst.workspace.exporting.to_folder(tmp_path)
    analyst.window.close()
    assert "still running" in analyst.message()
    assert (tmp_path / "map.tif").exists()


def test_an_untouched_project_leaves_nothing_behind(analyst):
    analyst.open_example("indian_pines")
    analyst.press("Ctrl+W")
    assert not drafts.drafts()


def test_a_second_window_cannot_open_the_same_project(on_pines, new_analyst):
    second = new_analyst()
    second.drop(on_pines.session.project.path)
    assert "another Quadrat window" in second.message()


def test_a_moved_image_is_asked_for_and_checked(analyst, pines, carolina, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    shutil.copy(pines / "image.tif", tmp_path)
    analyst.open(tmp_path / "image.tif")
    analyst.answer("Corn")
    analyst.press("Ctrl+S")
    analyst.choose_file(tmp_path / "p.quadrat")
    analyst.press("Ctrl+W")
    (tmp_path / "image.tif").rename(tmp_path / "elsewhere" / "renamed.tif")

    analyst.open(tmp_path / "p.quadrat")
    analyst.click_button("Export the labels…")
    analyst.choose_file(tmp_path / "rescued.gpkg")
    assert quadrat_json("info", tmp_path / "rescued.gpkg")["classes"] == {"Corn": 1}
    quadrat_json("export", tmp_path / "p.quadrat", "--out", tmp_path, "--labels-only", "csv")
    assert "Corn" in (tmp_path / "labels.csv").read_text("utf-8-sig")
    analyst.open(tmp_path / "p.quadrat")
    analyst.click_button("Find it…")
    analyst.choose_file(carolina / "strata.tif")
    assert "its pixels differ" in analyst.dialog.text()
    analyst.click_button("Find it…")
    analyst.choose_file(tmp_path / "elsewhere" / "renamed.tif")
    assert len(analyst.session.labels()) == 1


def test_bad_input_gets_a_message_and_the_project_stays(on_carolina, pines, tmp_path):
    analyst = on_carolina
    session, labels = analyst.session, analyst.session.labels()
    (tmp_path / "cut.tif").write_bytes((pines / "image.tif").read_bytes()[:2_000_000])
    (tmp_path / "noise.quadrat").write_bytes(b"not a database" * 100)
    write_raster(tmp_path / "empty.tif", np.zeros((3, 9, 9), "uint8"), nodata=0)
    for name in ("cut.tif", "noise.quadrat", "empty.tif"):
        analyst.open(tmp_path / name)
        assert name in analyst.message()
    analyst.drop(pines / "train_rois.txt")
    assert "145" in analyst.dialog.problem.text() and not analyst.dialog.confirm_button.isEnabled()
    analyst.press("Esc")
    analyst.workspace.exporting.to_folder(tmp_path / "cut.tif" / "folder")
    analyst.settle()
    assert "cut.tif" in analyst.message()
    assert analyst.session is session and session.labels() is labels


def test_a_cancelled_export_leaves_nothing(on_carolina, tmp_path):
    on_carolina.workspace.exporting.to_folder(tmp_path / "out")
    on_carolina.window.job_bar.cancel.click()
    on_carolina.state.tasks.finish()
    assert not list(tmp_path.iterdir())


def test_an_unexpected_error_shows_a_log_and_the_work_goes_on(on_pines, qapp):
    analyst = on_pines
    analyst.state.tasks.add("", lambda _progress: 1 / 0, print)
    with pytest.raises(ZeroDivisionError):
        analyst.settle()
    analyst.click_button("Copy the log")
    assert "ZeroDivisionError" in qapp.clipboard().text()
    analyst.press("1")
    assert analyst.state.rounds.asked == 31


def test_a_name_with_a_dot_still_gets_its_ending(on_pines, tmp_path):
    on_pines.press("Ctrl+S")
    on_pines.choose_file(tmp_path / "wake v1.2")
    assert on_pines.session.project.path.name == "wake v1.2.quadrat"
