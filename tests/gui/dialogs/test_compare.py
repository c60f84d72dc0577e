from contextlib import closing
from types import SimpleNamespace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from quadrat.examples import INDIAN_PINES
from quadrat.gui.dialogs.compare import CompareDialog
from quadrat.scene.opening import open_scene
from quadrat.scene.spec import SceneSpec
from quadrat.workflow.session.starting import start_example


@pytest.fixture
def opened(qtbot):
    parent, dialogs = QWidget(), []
    qtbot.addWidget(parent)

    def open_dialog(session=None):
        dialogs.append(CompareDialog(parent, session and SimpleNamespace(session=session)))
        dialogs[-1].budget.setValue(20)
        dialogs[-1].seeds.setValue(2)
        return dialogs[-1]

    yield open_dialog
    for dialog in dialogs:
        dialog.queue.close()


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "plots.csv"
    path.write_text(
        "\n".join(["height,class", *(f"{row},{('<b>low', 'high')[row > 60]}" for row in range(120))])
    )
    return path


def compare(qtbot, dialog):
    qtbot.mouseClick(dialog.start_button, Qt.MouseButton.LeftButton)
    dialog.queue.finish()


def test_the_projects_truth_gives_results_that_export(qtbot, opened, pines, tmp_path):
    session = start_example(INDIAN_PINES, open_scene(SceneSpec((pines / "image.tif",))))
    with closing(session):
        dialog = opened(session)
        assert not dialog.export_button.isEnabled()
        compare(qtbot, dialog)
        assert not len(session.labels())
    results = dialog.results
    assert [results.summary.item(row, 0).text() for row in range(2)] == ["Ba-AL", "Random"]
    assert list(results.maps) == ["Truth", "ba-al", "random"]
    assert results.maps["ba-al"].all() and (results.maps["Truth"] > 0).sum() == 10_249
    for tab in range(results.count()):
        results.setCurrentIndex(tab)
        assert dialog.grab().height() <= 700
    assert dialog.minimumSizeHint().width() < 1300
    dialog.target.setValue(100)
    assert results.summary.item(0, 6).text() == "–"
    dialog.export(tmp_path / "out")
    dialog.queue.finish()
    assert (tmp_path / "out" / "maps.png").exists() and "out" in dialog.status.text()


def test_a_table_needs_no_project(qtbot, opened, table):
    dialog = opened()
    dialog.truth.data.set_paths([table])
    compare(qtbot, dialog)
    assert dialog.results.comparison.figures("ba-al")[:, -1].min() > 0.9
    assert dialog.results.map_sheet.figure is None
    dialog.results.measure.setCurrentText("Kappa")
    assert dialog.results.curves.figure.y_title == "Kappa"


def test_stopping_drops_the_run_and_frees_the_choices(qtbot, opened, table):
    dialog = opened()
    dialog.truth.data.set_paths([table])
    dialog.seeds.setValue(100)
    dialog.start()
    assert not dialog.choices.isEnabled()
    qtbot.waitUntil(lambda: dialog.queue.jobs[0].done > 0, timeout=60_000)
    qtbot.mouseClick(dialog.stop_button, Qt.MouseButton.LeftButton)
    dialog.queue.finish()
    assert dialog.results.comparison is None and dialog.start_button.isEnabled()


def test_what_is_missing_or_wrong_is_said_in_the_dialog(qtbot, opened, pines, table):
    dialog = opened()
    dialog.split.setCurrentText("Separate blocks")
    for paths, cause in (
        ([], "Choose a scene"),
        ([pines / "image.tif"], "Choose its truth"),
        ([table], "split by place"),
    ):
        dialog.truth.data.set_paths(paths)
        compare(qtbot, dialog)
        assert cause in dialog.problem.text() and dialog.start_button.isEnabled()
    for row in range(dialog.strategies.count()):
        dialog.strategies.item(row).setCheckState(Qt.CheckState.Unchecked)
    compare(qtbot, dialog)
    assert "Tick" in dialog.problem.text()
