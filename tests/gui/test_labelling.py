import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QLabel, QWidget

from analyst import LEFT
from quadrat.gui.map.layers import ViewLayer
from quadrat.io.class_map import ClassMap
from quadrat.labels import ERASED, Role
from quadrat.project.history import StepSource
from random_walk import assert_view_equals_export


def named(analyst):
    return {entry.name: entry for entry in analyst.session.classes}


def test_undo_reopens_the_question_even_across_the_end_of_a_round(on_pines):
    analyst = on_pines
    asked = list(analyst.state.question.waiting)
    analyst.press(*"123456789", settle=False)
    analyst.press("Space")
    assert analyst.state.question.focus not in asked
    analyst.press("Ctrl+Z", "Ctrl+Z")
    assert analyst.state.question.focus == asked[8]
    assert not analyst.session.labels().holds(asked[8:]).any()
    analyst.press("Ctrl+Y", "Ctrl+Y")
    assert analyst.session.labels().codes_at(asked).tolist() == [1, 2, 3, 4, 5, 6, 7, 8, 9, 0]


def test_a_key_pressed_between_rounds_labels_nothing(on_pines):
    analyst = on_pines
    analyst.state.answer_all(analyst.state.question.waiting, [1] * 10)
    QTest.keyClick(analyst.view, Qt.Key.Key_2)
    analyst.settle()
    assert analyst.state.rounds.asked == 40


def test_any_pixel_can_be_labelled_relabelled_and_cleared(on_pines):
    analyst, pixel = on_pines, 40 * 145 + 100
    question = analyst.state.question.focus
    for key, code in (("R", 14), ("3", 3), ("Del", -1)):
        analyst.click_pixel(40, 100)
        analyst.press(key)
        assert analyst.session.labels().codes_at(pixel) == code
        assert analyst.state.question.focus == question
    assert analyst.state.rounds.asked == 30


def test_the_keyboard_alone_reaches_any_pixel_and_class(on_carolina):
    analyst = on_carolina
    analyst.press("Ctrl+G")
    analyst.dialog.kind.setCurrentIndex(2)
    analyst.type("200, 300")
    analyst.press("Right", "Down", "/")
    analyst.type("WAT")
    assert analyst.session.labels().codes_at(201 * 489 + 301) == named(analyst)["water"].code


def test_a_pixel_with_no_data_cannot_be_labelled(on_carolina):
    analyst = on_carolina
    before = len(analyst.session.labels())
    analyst.press("Home")
    analyst.click_pixel(3, 3)
    analyst.press("1")
    assert len(analyst.session.labels()) == before
    assert "no data" in analyst.workspace.question.hint.text()


def test_classes_are_renamed_recoloured_merged_and_deleted(on_carolina):
    analyst, counts = on_carolina, on_carolina.session.labels().counts
    forest, developed = (named(analyst)[name].code for name in ("forest", "developed"))
    analyst.edit_class("forest", "Rename…")
    analyst.type(" Water")
    assert "already" in analyst.dialog.problem.text()
    analyst.type("<b>R&D =1")
    analyst.edit_class("<b>R&D =1", "Change the colour…")
    analyst.dialog.setCurrentColor(QColor("#123456"))
    analyst.dialog.accept()
    assert named(analyst)["<b>R&D =1"].colour == "#123456"
    listed = analyst.index_of_class("<b>R&D =1")
    assert "&lt;b&gt;R&amp;D" in listed.data(Qt.ItemDataRole.ToolTipRole)
    labels = [label for label in analyst.workspace.findChildren(QLabel) if label.window() is analyst.window]
    assert {label.textFormat() for label in labels} == {Qt.TextFormat.PlainText}

    analyst.edit_class("<b>R&D =1", "Merge into another class…")
    analyst.type("developed")
    assert analyst.session.labels().counts[developed] == counts[forest] + counts[developed]
    analyst.choose_menu("delete_class")
    analyst.type("developed")
    analyst.click_button("Delete")
    assert not {forest, developed} & set(analyst.state.learner.training.class_counts)
    analyst.press("Ctrl+Z", "Ctrl+Z")
    assert np.array_equal(analyst.session.labels().counts, counts)


def test_a_class_left_out_is_learned_but_not_mapped(on_carolina, tmp_path):
    analyst, forest = on_carolina, named(on_carolina)["forest"].code
    analyst.edit_class("forest", "Leave out of the map")
    assert forest in analyst.state.learner.training.class_counts
    analyst.choose_menu("export_map")
    analyst.choose_file(tmp_path / "map.tif")
    assert forest not in ClassMap(tmp_path / "map.tif").counts


def test_setting_up_a_legend_answers_no_question(on_pines):
    analyst, before = on_pines, (len(on_pines.session.labels()), on_pines.state.question.focus)
    analyst.choose_menu("add_class")
    analyst.type("Road")
    assert analyst.session.classes[-1].name == "Road"
    assert (len(analyst.session.labels()), analyst.state.question.focus) == before


def test_the_map_follows_answers_that_were_undone_and_given_differently(on_carolina):
    on_carolina.press(*["1"] * 9, settle=False)
    on_carolina.press("1", "Ctrl+Z", "Ctrl+Z", "6", "6")
    assert_view_equals_export(on_carolina)


def test_a_wrong_region_counts_by_its_weight_in_cross_validation(on_pines):
    analyst = on_pines
    analyst.press(*["F3"] * 5)
    analyst.session.label(np.arange(145 * 145), ERASED, StepSource.REGION, role=Role.TRUTH)
    rows, columns = np.indices((20, 20)).reshape(2, -1)
    analyst.session.label((rows + 120) * 145 + columns + 90, 2, StepSource.REGION)
    analyst.state.edited()
    analyst.settle()
    accuracy = analyst.state.learner.accuracy
    assert accuracy.matrix.total > 400 and accuracy.figures.total < 100
    assert accuracy.figures.overall_accuracy > accuracy.matrix.overall_accuracy + 0.2


def test_a_class_scheme_is_saved_and_reused(on_carolina, pines, tmp_path):
    analyst = on_carolina
    analyst.edit_class("sediment", "Leave out of the map")
    analyst.edit_class("sediment", "Rename…")
    analyst.type("=1+1, 沙")
    classes = analyst.session.classes
    analyst.choose_menu("save_scheme")
    analyst.choose_file(tmp_path / "scheme.csv")
    analyst.open(pines / "image.tif")
    analyst.choose_menu("load_scheme")
    analyst.choose_file(tmp_path / "scheme.csv")
    assert analyst.session.classes == classes


def test_each_region_is_one_group_and_one_undo_step(analyst):
    analyst.open_example("indian_pines")
    labels = analyst.session.labels
    analyst.press("C", "2")
    for corner in ((9.5, 9.5), (9.5, 29.5), (19.5, 29.5), (19.5, 9.5)):
        analyst.click_pixel(*corner)
    analyst.press("Return")
    polygon = labels()
    assert len(polygon) == 200 and set(polygon.codes) == {2} and len(set(polygon.groups)) == 1

    analyst.press("B", "R")
    analyst.drag(analyst.point_of(120, 100), analyst.point_of(120, 110), analyst.point_of(120, 119))
    assert labels().counts[14] == 3 * 22
    analyst.press("M", "8")
    analyst.click_pixel(45, 132)
    assert labels().counts[8] > 20 and len(set(labels().groups)) == 3
    analyst.press("X")
    analyst.drag(analyst.point_of(15, 5), analyst.point_of(15, 40))
    assert labels().counts[2] == 200 - 3 * 20
    analyst.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert np.array_equal(labels().pixels, polygon.pixels)

    analyst.show_tab("Labels").table.selectRow(0)
    analyst.settle()
    analyst.press("7")
    assert labels().counts[7] == 200


@pytest.mark.parametrize(("field", "value"), [("budget", 35), ("target", 30)])
def test_rounds_stop_at_a_budget_or_a_target(on_pines, field, value):
    analyst = on_pines
    analyst.press("Ctrl+,")
    getattr(analyst.dialog, field).setValue(value)
    analyst.click_button("OK")
    analyst.press("F3", "F3")
    assert analyst.state.rounds.asked == {"budget": 35, "target": 30}[field]
    assert analyst.workspace.question.title.text() == "The rounds have stopped"
    analyst.click_button("Go on asking")
    assert analyst.state.question.waiting


def test_the_table_of_labels_sorts_jumps_and_corrects(on_pines):
    analyst = on_pines
    page = analyst.show_tab("Labels")
    page.table.sortByColumn(1, Qt.SortOrder.AscendingOrder)
    QTest.mouseClick(page.table.viewport(), LEFT, pos=page.table.visualRect(page.model.index(0, 0)).center())
    analyst.settle()
    topmost = analyst.state.question.focus
    assert topmost // 145 == analyst.session.labels().pixels.min() // 145
    analyst.press("9")
    assert analyst.session.labels().codes_at(topmost) == 9
    assert page.model.index(0, 0).data() == "Oats"
    assert analyst.state.rounds.asked == 30


def test_a_cell_of_the_matrix_shows_its_pixels(on_pines):
    analyst = on_pines
    view, matrix = (
        analyst.show_tab("Accuracy").view.matrix,
        analyst.state.learner.accuracy.matrix,
    )
    errors = matrix.counts - np.diag(matrix.counts.diagonal())
    cell = tuple(matrix.codes[list(np.unravel_index(errors.argmax(), errors.shape))])
    spots = (QPoint(x, y) for x in range(0, view.width(), 15) for y in range(0, view.height(), 11))
    spot = next(
        spot for spot in spots if view.figure.cell_at(spot.toPointF(), view.area, view.font()) == cell
    )
    QTest.mouseClick(view, LEFT, pos=spot)
    assert len(analyst.state.question.highlights) == errors.max()
    assert set(analyst.state.rounds.truth_at(analyst.state.question.highlights)) == {cell[1]}


def test_a_range_in_feature_space_shows_on_the_map(on_carolina):
    analyst = on_carolina
    analyst.click(analyst.show_tab("Feature space").select)
    assert 0 < len(analyst.state.question.highlights) < len(analyst.session.typical.pixels)
    analyst.press("Esc")
    assert not len(analyst.state.question.highlights)


def test_peeking_layers_and_composites_change_the_picture(on_pines):
    analyst = on_pines

    def picture():
        analyst.settle()
        return analyst.view.grab().toImage()

    usual = picture()
    QTest.keyPress(analyst.view, Qt.Key.Key_Z)
    assert picture() != usual
    QTest.keyRelease(analyst.view, Qt.Key.Key_Z)
    assert picture() == usual
    analyst.click_button("Layers")
    seen = [picture()]
    analyst.click(analyst.workspace.layer_list.boxes[ViewLayer.UNCERTAINTY])
    seen.append(picture())
    analyst.choose_menu("swipe")
    seen.append(picture())
    for _ in range(3):
        QTest.keyClick(analyst.workspace.display_bar.preset, Qt.Key.Key_Down)
        seen.append(picture())
    assert all(first != second for at, first in enumerate(seen) for second in seen[:at])


def test_the_window_fits_a_small_screen_and_names_its_controls(on_pines):
    window = on_pines.window
    assert window.minimumSizeHint().width() <= 1366 and window.minimumSizeHint().height() <= 700
    for widget in window.workspace.findChildren(QWidget):
        if widget.isVisible() and widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
            has_text = isinstance(widget, QAbstractButton) and widget.text()
            assert has_text or widget.accessibleName() or widget.parent().accessibleName(), widget


def test_a_double_click_answers_one_question(on_pines):
    rows, spot = on_pines.workspace.class_list.table.viewport(), on_pines.place_of_class("Alfalfa")
    QTest.mouseDClick(on_pines.window.windowHandle(), LEFT, pos=rows.mapTo(on_pines.window, spot))
    on_pines.settle()
    assert on_pines.state.rounds.asked == 31


def test_one_region_a_class_gives_a_map_but_no_false_accuracy(analyst, pines):
    analyst.open(pines / "image.tif")
    analyst.press("B")
    for name, row in (("Corn", 30), ("Soybean", 90), ("Woods", 130)):
        analyst.answer(name)
        analyst.drag(analyst.point_of(row, 100), analyst.point_of(row, 105))
    assert len(analyst.state.learner.training.class_counts) == 3
    assert analyst.state.learner.accuracy is None
