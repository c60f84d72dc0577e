"""The Finish step, with the mouse and keys."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from scipy import ndimage

from projects import read
from quadrat.decision import Decision
from quadrat.io.geometry import read_features
from random_walk import assert_view_equals_export

HECTARES_A_PIXEL = 28.5**2 / 1e4


@pytest.fixture
def finishing(on_carolina):
    on_carolina.click_button("Finish")
    on_carolina.press("Home")
    return on_carolina


def shown(analyst):
    extent = analyst.session.scene.grid.window
    return analyst.state.learner.live_map.codes_at(np.arange(extent.size)).reshape(extent[2:])


def code_of(analyst, name):
    return next(entry.code for entry in analyst.session.classes if entry.name == name)


def test_each_tool_edits_its_ground_and_the_edits_are_listed_removed_and_exported(finishing, tmp_path):
    analyst, step = finishing, finishing.workspace.step
    before, model = shown(analyst), analyst.state.learner.training.model
    forest, water = code_of(analyst, "forest"), code_of(analyst, "water")
    analyst.click_button("Polygon")
    for corner in ((100, 100), (100, 200), (200, 200), (200, 100)):
        analyst.click_pixel(*corner)
    analyst.press("Return")
    assert not analyst.session.edits, "no class is chosen yet, so the corners wait"
    analyst.click_class("water")
    step.editing.only.setCurrentText("forest")
    analyst.press("Return")
    changed = shown(analyst) != before
    assert np.array_equal(changed[102:199, 102:199], before[102:199, 102:199] == forest)
    assert changed.sum() == changed[99:202, 99:202].sum() > 0

    step.editing.only.setCurrentText("Anything")
    analyst.click_button("Brush")
    analyst.drag(analyst.point_of(300, 100), analyst.point_of(300, 200))
    brushed = shown(analyst)
    assert set(brushed[299:302, 100:200].ravel()) == {water}

    analyst.click_button("Patch")
    patches = ndimage.label(brushed == forest)[0]
    patch = patches == np.bincount(patches.ravel())[1:].argmax() + 1
    for _ in range(2):
        analyst.click_pixel(*np.argwhere(ndimage.binary_erosion(patch, iterations=2))[0])
    assert len(analyst.session.edits) == 3, "a patch that has the class already is no edit"
    assert np.array_equal(shown(analyst), np.where(patch, water, brushed))
    assert analyst.state.learner.training.model is model
    area = np.count_nonzero(shown(analyst) == water) * HECTARES_A_PIXEL
    assert analyst.state.areas.by_code[water] == pytest.approx(area, rel=0.02)

    analyst.press("Ctrl+Z")
    assert np.array_equal(shown(analyst), brushed)
    table = analyst.show_tab("Edits").table
    assert [table.item(row, 2).text() for row in range(table.rowCount())] == ["Brush", "Polygon"]
    QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(20, 8))
    analyst.click_button("Remove")
    assert np.array_equal(shown(analyst) != before, changed)

    analyst.click_button("Export")
    analyst.workspace.step.title.setText("Wake <County>")
    analyst.workspace.step.author.setText("Survey office")
    analyst.workspace.step.notes.setPlainText("For the spring plan.")
    analyst.click(analyst.workspace.step.probabilities)
    analyst.press("Ctrl+E")
    analyst.choose_file(tmp_path)
    assert np.array_equal(read(tmp_path / "map.tif"), shown(analyst))
    assert read(tmp_path / "probabilities.tif").shape[1:] == before.shape
    report = (tmp_path / "report.html").read_text("utf-8")
    for text in ("Wake &lt;County&gt;", "Survey office", "For the spring plan.", "by hand: 1."):
        assert text in report


def test_the_sliders_show_the_area_that_the_map_then_has(finishing):
    analyst, panel = finishing, finishing.workspace.step.decision
    forest = code_of(analyst, "forest")
    panel.target.setCurrentText("forest")
    panel.threshold.setSliderDown(True)
    panel.threshold.setValue(20)
    promised = panel.target_area.text()
    assert analyst.session.settings.decision == Decision(), "the figure must not wait for the map"
    panel.threshold.setSliderDown(False)
    analyst.settle()
    codes = shown(analyst)
    assert f"{np.mean(codes[codes > 0] == forest):.1%}" in promised

    analyst.click(panel.has_floor)
    assert analyst.session.settings.decision == Decision(forest, 20, 60)
    assert f"{np.mean(shown(analyst)[codes > 0] == 0):.1%}" in panel.unclassified_area.text()
    assert_view_equals_export(analyst)

    plain = analyst.view.grab().toImage()
    analyst.click(panel.shows_probability)
    assert analyst.view.grab().toImage() != plain
    insight = analyst.show_tab("What matters")
    assert insight.pairs.shares[0][1] > insight.pairs.shares[-1][1] > 0
    assert len(insight.bands.shares) == len(analyst.session.scene.used_bands)
    analyst.click_button("Label")
    assert "probability" not in analyst.workspace.layer_list.boxes


def test_one_class_makes_no_map_and_the_rest_is_offered(analyst, carolina):
    analyst.open(*sorted(carolina.glob("lsat7_2000_[345]0.tif")))
    analyst.answer("Water")
    assert analyst.state.learner.live_map is None
    assert "Is this Water, or something else?" in analyst.workspace.question.hint.text()
    analyst.press("2", "2")
    assert [entry.name for entry in analyst.session.classes] == ["Water", "Something else"]
    assert analyst.session.label_counts[1:3].tolist() == [1, 2]
    assert analyst.state.learner.live_map
    assert " ha" in analyst.workspace.class_list.table.figures[1].aside


def test_an_overlay_is_drawn_where_it_lies_and_kept_with_the_project(on_carolina, carolina, tmp_path):
    analyst, path = on_carolina, carolina / "landsat96_polygons.shp"
    analyst.press("Home")
    corner = read_features(path, analyst.session.scene.grid).geometries[5].exterior.coords[0]

    def colour_at_corner():
        return analyst.view.grab().toImage().pixelColor(analyst.point_of(corner[1] - 0.5, corner[0] - 0.5))

    before = colour_at_corner()
    analyst.choose_menu("add_overlay")
    analyst.choose_file(path)
    assert colour_at_corner() != before
    project = analyst.session.project.path
    analyst.press("Ctrl+W")
    analyst.drop(project)
    assert path.stem in [layer.name for layer in analyst.workspace.map_panel.layers.stack]
    analyst.choose_menu("remove_overlay")
    assert path.stem not in [layer.name for layer in analyst.workspace.map_panel.layers.stack]

    with (tmp_path / "far.geojson").open("w") as file:
        file.write('{"type": "Point", "coordinates": [10, 50]}')
    analyst.choose_menu("add_overlay")
    analyst.choose_file(tmp_path / "far.geojson")
    assert "lies on the image" in analyst.message()
