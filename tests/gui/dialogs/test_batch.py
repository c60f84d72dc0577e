import csv
import shutil
import threading

import numpy as np
import pytest
import rasterio
from affine import Affine
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from command_line import quadrat_json
from quadrat.examples import NORTH_CAROLINA
from quadrat.gui.state import question
from quadrat.workflow.batch import jobs


@pytest.fixture
def folders(tmp_path):
    """Two parts of the example with a broken download between them, and a folder for their maps."""
    scenes, maps = tmp_path / "影像", tmp_path / "maps"
    scenes.mkdir()
    maps.mkdir()
    for name, left in (("&east", 250), ("west", 100)):
        window = rasterio.windows.Window(left, 150, 90, 80)
        bands = []
        for path in NORTH_CAROLINA.images:
            with rasterio.open(path) as band:
                bands.append(band.read(1, window=window))
                place = {
                    "width": 90,
                    "height": 80,
                    "count": 6,
                    "transform": band.transform @ Affine.translation(left, 150),
                }
                profile = band.meta | place | {"dtype": "float32", "nodata": None}
        with rasterio.open(scenes / f"{name}.tif", "w", **profile) as part:
            part.write(np.array(bands))
    (scenes / "middle.tif").write_bytes(b"<html>Sign in</html>")
    return scenes, maps


def choose(analyst, **paths):
    dialog = analyst.dialog
    for name, path in paths.items():
        analyst.click(getattr(dialog.choices, name).browse)
        analyst.choose_file(path)
    return dialog


def cells(dialog):
    """The names, the statuses and the areas, by name and with the total last."""
    table = dialog.table
    rows = [
        [table.index(row, column).data() for column in (0, 1, *range(5, table.columnCount()))]
        for row in range(table.rowCount())
    ]
    return sorted(rows[:-1]) + rows[-1:]


def test_the_projects_model_maps_a_folder_and_a_second_run_does_only_the_rest(analyst, folders, tmp_path):
    scenes, maps = folders
    analyst.open_example("north_carolina")
    analyst.press("F3", "Alt+5")
    analyst.choose_menu("batch")
    dialog = choose(analyst, scenes=scenes, folder=maps)
    dialog.choices.majority.setCurrentText("3 × 3")
    analyst.click(dialog.choices.confidence)
    analyst.click_button("Make the maps")
    east, middle, west, total = cells(dialog)
    assert [row[:2] for row in (east, middle, west)] == [
        ["&east", "Mapped"],
        ["middle", "Failed"],
        ["west", "Mapped"],
    ]
    assert "middle.tif" in dialog.details.text() and "2 of 3" in dialog.status.text()
    assert sum(map(float, total[2:])) == pytest.approx(2 * 90 * 80 * 28.5**2 / 1e4, rel=0.002)
    with (maps / "areas.csv").open(encoding="utf-8-sig") as file:
        assert [f"{float(row['area_ha']):.2f}" for row in csv.DictReader(file)] == east[2:] + west[2:]
    QTest.mouseClick(
        dialog.view.viewport(),
        Qt.MouseButton.LeftButton,
        pos=dialog.view.visualRect(dialog.table.index(2, 0)).center(),
    )
    assert "middle.tif" not in dialog.details.text()

    shutil.copy(scenes / "west.tif", scenes / "middle.tif")
    analyst.click_button("Make the maps")
    assert [row[1] for row in cells(dialog)[:3]] == ["Up to date", "Mapped", "Up to date"]
    analyst.click_button("Close")

    analyst.choose_menu("export_model")
    analyst.choose_file(tmp_path / "own.qmodel")
    again = quadrat_json(
        "batch", tmp_path / "own.qmodel", scenes, "--out", maps, "--majority", 3, "--confidence"
    )
    assert again["skipped"] == ["&east", "middle", "west"]


def test_a_saved_model_needs_no_project_and_can_be_stopped(analyst, carolina, folders, tmp_path, monkeypatch):
    (scenes, maps), model = folders, tmp_path / "saved.qmodel"
    labels = ("--labels", carolina / "landsat96_polygons.shp", "--context", "off")
    quadrat_json(
        "classify", *NORTH_CAROLINA.images, *labels, "--out", tmp_path / "a.tif", "--save-model", model
    )
    analyst.choose_menu("batch")
    for paths, cause in (
        ({}, "Choose the model"),
        ({"model": scenes / "west.tif"}, "Choose the folder"),
        ({"scenes": scenes, "folder": scenes}, "not a Quadrat model"),
        ({"model": model}, "holds the scenes"),
    ):
        dialog = choose(analyst, **paths)
        analyst.click_button("Make the maps")
        assert cause in dialog.problem.text()

    choose(analyst, folder=maps)
    go_on, write = threading.Event(), jobs._write
    monkeypatch.setattr(
        jobs, "_write", lambda job, *rest: (job.name == "west" and go_on.wait(60), write(job, *rest))
    )
    QTest.mouseClick(dialog.start_button, Qt.MouseButton.LeftButton)
    analyst.wait_until(lambda: "2 of 3" in dialog.status.text())
    assert dialog.bar.value() == 667 and not dialog.choices.isEnabled() and not dialog.problem.isVisible()
    for _ in ("asks before it stops", "and stays"):
        analyst.press("Esc", settle=False)
    assert analyst.dialog is dialog and dialog.queue.busy
    QTest.mouseClick(dialog.stop_button, Qt.MouseButton.LeftButton)
    go_on.set()
    dialog.queue.finish()
    assert [path.name for path in maps.glob("*.tif")] == ["&east.tif"] and "Stopped" in dialog.status.text()
    analyst.click_button("Make the maps")
    assert [row[1] for row in cells(dialog)[:3]] == ["Up to date", "Failed", "Mapped"]


def test_a_scene_that_fails_its_spot_check_joins_the_project_and_is_mapped_again(
    analyst, folders, monkeypatch
):
    monkeypatch.setattr(question, "READING_SECONDS", 0)
    scenes, maps = folders
    (scenes / "middle.tif").unlink()
    analyst.open_example("north_carolina")
    analyst.press("F3")
    analyst.choose_menu("batch")
    dialog = choose(analyst, scenes=scenes, folder=maps)
    analyst.click_button("Make the maps")
    assert dialog.picture.figure and dialog.table.index(0, 2).data().endswith("%")
    analyst.click_button("Spot check…")
    analyst.dialog.answers.setValue(5)
    analyst.click_button("Start")
    asking = analyst.dialog
    assert dialog.picture.figure is None and len(asking.questions) == 10
    analyst.press("Space", "Ctrl+Z")
    for each in asking.questions:
        analyst.press("N" if each.job.name == "west" else analyst.key_of(each.blank.mapped))
    checks = [[dialog.table.index(row, column).data() for column in (0, 4)] for row in (0, 1)]
    assert checks == [["west", "Fails (0–53%)"], ["&east", "Undecided (47–100%)"]]

    analyst.click_button("Add it to the project")
    grid = analyst.session.scene.grid
    assert grid.place_of(analyst.state.question.focus)[0] == "west"
    analyst.press("1", "2")
    analyst.click_button("Redo the maps")
    assert [row[1] for row in cells(analyst.dialog)[:2]] == ["Mapped", "Mapped"]
    assert not analyst.dialog.table.results["west"].check
