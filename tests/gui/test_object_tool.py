"""Clicking objects, with the real network, and judging them in the outline view."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

from analyst import LEFT
from image_files import write_raster
from quadrat.edits import EditTool
from quadrat.gui.map.outline_view import outlines_of
from quadrat.gui.state.areas import area_text
from quadrat.io.polygon_layer import read_polygon_layer

ROOFS = {"red": np.s_[20:50, 15:60], "white": np.s_[70:100, 30:55], "annex": np.s_[70:90, 62:82]}
WIDTH = 128


def pixels_of(*names):
    return set(
        np.concatenate([np.arange(120 * WIDTH).reshape(120, WIDTH)[ROOFS[name]].ravel() for name in names])
    )


def iou(pixels, *names):
    return len(set(pixels) & pixels_of(*names)) / len(set(pixels) | pixels_of(*names))


@pytest.fixture
def village(tmp_path):
    picture = np.full((120, WIDTH, 3), (60, 110, 50)) + np.random.default_rng(0).normal(0, 4, (120, WIDTH, 3))
    for name, colour in zip(ROOFS, ((200, 70, 50), (230, 230, 235), (70, 80, 190)), strict=True):
        picture[ROOFS[name]] = colour
    return write_raster(
        tmp_path / "village.tif", np.moveaxis(picture, -1, 0).astype(np.uint8), photometric="rgb"
    )


def click(analyst, row, column, button=LEFT, modifier=Qt.KeyboardModifier.NoModifier):
    QTest.mouseClick(analyst.view, button, modifier, analyst.point_of(row, column))


def test_clicks_and_boxes_label_objects_and_mend_the_map(object_weights, analyst, village, tmp_path):
    analyst.open(village)
    labels = analyst.session.labels
    analyst.press(",")
    analyst.answer("Roof")
    # The second click does not wait for the first, and neither is lost.
    click(analyst, 35, 40)
    click(analyst, 85, 40)
    analyst.settle()
    assert iou(labels().pixels, "red", "white") > 0.9 and len(set(labels().groups)) == 2
    click(analyst, 80, 72, modifier=Qt.KeyboardModifier.ShiftModifier)
    analyst.settle()
    assert iou(labels().pixels, *ROOFS) > 0.9 and len(set(labels().groups)) == 2
    click(analyst, 80, 72, Qt.MouseButton.RightButton)
    analyst.settle()
    assert not labels().holds(80 * WIDTH + 72) and labels().holds(85 * WIDTH + 40)
    analyst.press("Ctrl+Z")
    assert iou(labels().pixels, "red") > 0.9

    analyst.press("B", "2")
    analyst.drag(analyst.point_of(110, 5), analyst.point_of(60, 120))
    before = len(labels())
    analyst.press("Shift+V", "1")
    analyst.drag(analyst.point_of(91, 83), analyst.point_of(69, 61))
    [edit] = analyst.session.edits
    assert edit.tool is EditTool.OBJECT and iou(edit.ground.pixels, "annex") > 0.85
    assert analyst.state.learner.live_map.at(80 * WIDTH + 72)[0] == 1 and len(labels()) == before

    analyst.choose_menu("export_objects")
    analyst.click(analyst.dialog.snap)
    analyst.click_button("Save…")
    analyst.choose_file(tmp_path / "roofs.gpkg")
    assert len(read_polygon_layer(tmp_path / "roofs.gpkg").fields["area_m2"]) >= 2


def test_without_its_network_the_tool_says_how_to_get_it(analyst, village):
    analyst.open(village)
    analyst.press(",")
    analyst.answer("Roof")
    analyst.click_pixel(35, 40)
    assert "quadrat weights" in analyst.workspace.question.hint.text()
    assert not len(analyst.session.labels()) and analyst.dialog is None


def test_the_outline_view_shows_the_imagery_but_for_the_edges(analyst, village):
    analyst.open(village)
    analyst.press("B")
    for name, row in (("Roof", 25), ("Grass", 110)):
        analyst.answer(name)
        analyst.drag(analyst.point_of(row, 20), analyst.point_of(row, 55))

    def column_of_colours():
        picture, top = analyst.view.grab().toImage(), analyst.point_of(44, 40)
        return [picture.pixelColor(top + QPoint(0, down)).name() for down in range(60)]

    filled = column_of_colours()
    analyst.press("Shift+Z")
    outlined = column_of_colours()
    analyst.choose_menu("peek")
    bare = column_of_colours()
    drawn = [own for own, ground in zip(outlined, bare, strict=True) if own != ground]
    assert filled[0] != bare[0] == outlined[0] and len(drawn) <= 8
    assert {entry.colour.lower() for entry in analyst.session.classes} <= set(drawn)


def test_clear_ground_gets_no_outline():
    colours = np.zeros((20, 20), np.uint32)
    colours[4:16, 4:16] = QColor("red").rgba()
    outlines = outlines_of(colours)
    assert not outlines[colours == 0].any() and not outlines[8:12, 8:12].any()
    assert (outlines[4, 4:16] == colours[4, 4:16]).all()


def test_areas_under_a_hectare_are_in_square_metres():
    assert [area_text(area) for area in (0.0009, 0.4321, 1, 12.34)] == ["9 m²", "4,320 m²", "1 ha", "12.3 ha"]
