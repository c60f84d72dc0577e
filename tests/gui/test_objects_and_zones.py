"""Objects in the Finish step, and objects and tables by zone in the Export step."""

import numpy as np
import pytest
import shapely
from PySide6.QtWidgets import QApplication
from scipy import ndimage

from command_line import quadrat_json
from quadrat.gui.panels.objects import ObjectPanel
from quadrat.io.exports.geopackage import append_rows, on_map
from quadrat.io.polygon_layer import read_polygon_layer


def pixels_of(analyst, *names):
    whole = analyst.session.scene.grid.window
    codes = analyst.state.learner.live_map.codes_at(np.arange(whole.size)).reshape(whole[2:])
    return np.isin(codes, [entry.code for entry in analyst.session.classes if entry.name in names])


def test_the_count_follows_edits_and_is_that_of_the_exported_layer(on_carolina, tmp_path):
    analyst = on_carolina
    analyst.click_button("Finish")
    analyst.press("Home")
    panel = analyst.workspace.findChild(ObjectPanel)
    panel.fields.target.setCurrentText("water")
    analyst.settle()
    before = panel.found.count
    assert before == ndimage.label(pixels_of(analyst, "water"))[1]
    analyst.click_button("Polygon")
    analyst.click_class("water")
    for corner in ((100, 100), (100, 300), (300, 300), (300, 100)):
        analyst.click_pixel(*corner)
    analyst.press("Return")
    count = ndimage.label(pixels_of(analyst, "water"))[1]
    assert panel.found.count == count != before and f"Objects: {count:,}" in panel.summary.text()
    assert analyst.workspace.map_panel.layers["objects"].shown

    analyst.click_button("Export")
    analyst.click_button("Objects…")
    analyst.press("Return")
    analyst.choose_file(tmp_path / "lakes.shp")
    fields = read_polygon_layer(tmp_path / "lakes.shp").fields
    # Each click lands on a point of the screen, which may be the next pixel.
    assert len(fields["area_m2"]) == count and fields["area_m2"].max() > 198**2 * 28.5**2
    assert fields["confidence"].count() == count
    analyst.click_button("Label")
    assert "objects" not in [layer.key for layer in analyst.workspace.map_panel.layers.stack]


def test_a_table_by_zone_is_previewed_saved_and_exported_with_the_report(on_carolina, tmp_path):
    analyst, grid = on_carolina, on_carolina.session.scene.grid
    halves = on_map(shapely.box([0, 200], 0, [200, grid.width], grid.height), grid)
    for layer in ("wards", "districts"):
        names = {"name": np.array(["West", "East"], object)}
        append_rows(tmp_path / "zones.gpkg", layer, names, grid, "Polygon", shapely.to_wkb(halves))
    analyst.click_button("Export")
    analyst.click_button("Table by zone…")
    dialog = QApplication.activeModalWidget()
    analyst.click(dialog.zones.browse)
    analyst.choose_file(tmp_path / "zones.gpkg")
    assert "districts" in dialog.problem.text() and not dialog.save_button.isEnabled()
    dialog.layer.setCurrentText("districts")
    for field in dialog.groups.values():
        if field.accessibleName() in ("forest", "shrubland"):
            field.setText("woody")
            field.setFocus()
    analyst.press("Return")
    assert dialog.table.horizontalHeaderItem(2).text() == "woody" and dialog.table.item(1, 0).text() == "East"
    analyst.click(dialog.save_button)
    analyst.choose_file(tmp_path / "table.gpkg")
    expected = [
        half.sum() * 28.5**2 / 1e4 for half in np.hsplit(pixels_of(analyst, "forest", "shrubland"), [200])
    ]
    assert read_polygon_layer(tmp_path / "table.gpkg").fields["woody_ha"].tolist() == pytest.approx(expected)

    files = quadrat_json("export", analyst.session.project.path, "--out", tmp_path / "client")["files"]
    assert str(tmp_path / "client" / "table_by_zone.xlsx") in files
    assert "Share of woody in each zone" in (tmp_path / "client" / "report.html").read_text("utf-8")
