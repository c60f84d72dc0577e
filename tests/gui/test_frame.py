"""The frame around the map: its room, its tips and notices, and the settings."""

import re
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect
from PySide6.QtGui import QKeySequence

from image_files import write_raster
from made_scenes import fields, painted
from quadrat.features.cleanup import Cleanup
from quadrat.gui.map import class_layers
from quadrat.gui.state.step import WorkStep
from quadrat.labels import ERASED, Role
from quadrat.legend import MAX_CLASSES, MapClass
from quadrat.project.history import StepSource
from quadrat.workflow.maps import lattice

# As the released manual and its sheet of shortcuts give them.
RELEASED_KEYS = """
    open Ctrl+O  save_as Ctrl+S  close Ctrl+W  import_labels Ctrl+I  import_reference Ctrl+Shift+I
    export Ctrl+E  export_map Ctrl+Shift+E  quit Ctrl+Q  undo Ctrl+Z  undo Backspace  redo Ctrl+Y
    redo Ctrl+Shift+Z  accept Return  cant_tell Space  new_class N  find_class /  erase Delete  escape Esc
    ask_afresh F5  reveal F2  truth_round F3  pick V  polygon C  brush B  wand M  eraser X  label_step Ctrl+1
    validate_step Ctrl+2  bands Ctrl+B  settings Ctrl+,  zoom_in +  zoom_in =  zoom_out -  fit Home
    actual_size End  go_to Ctrl+G  peek Z  swipe Ctrl+\\  enlarge_tabs F4  manual F1  shortcuts Ctrl+/
"""


@pytest.fixture
def on_fields(analyst, tmp_path):
    """A small scene of four classes, with its truth at hand and no label yet."""
    analyst.truth = fields(96, 24)
    scene = painted(analyst.truth)
    analyst.open(write_raster(tmp_path / "fields.tif", scene.read(scene.grid.window).values))
    return analyst


def answer_round(analyst):
    for name in "ABCD"[len(analyst.session.classes) :]:
        analyst.session.add_class(name)
    waiting = analyst.state.question.waiting
    analyst.state.answer_all(waiting, analyst.truth.ravel()[waiting].tolist())
    analyst.settle()


def test_every_released_key_does_what_it_did_and_no_key_does_two_things(analyst):
    commands = analyst.window.commands
    for name, key in re.findall(r"(\S+) (\S+)", RELEASED_KEYS):
        assert QKeySequence(key) in commands[name].shortcuts(), name
    keys = [QKeySequence(key).toString() for entry in commands.entries for key in entry.keys]
    assert len(set(keys)) == len(keys) and not set(keys) & set("1234567890QWERTYUIOPASDFGHJKL")


def test_the_map_keeps_its_room_and_the_tabs_keep_still(on_fields):
    analyst, window, drawer = on_fields, on_fields.window, on_fields.workspace.drawer

    def share():
        return analyst.view.width() * analyst.view.height() / (window.width() * window.height())

    def tab_places():
        return [QRect(tab.mapTo(window, QPoint()), tab.size()) for tab in drawer.tabs.values()]

    for size in ((1366, 768), (1920, 1080)):
        window.resize(*size)
        analyst.settle()
        assert window.size().toTuple() == size and share() >= 0.55
        places = tab_places()
        for page in drawer.tabs:
            analyst.show_tab(page.title)
            assert share() > 0.28 and tab_places() == places
        analyst.press("Shift+Esc")


def test_the_tips_lead_through_the_first_round_once(on_fields):
    analyst, guide = on_fields, on_fields.workspace.steps[WorkStep.LABEL].guide
    assert guide.isVisible() and "Press N" in guide.text.text()
    analyst.answer("A")
    assert guide.title.text() == "Answer the rest of the round"
    answer_round(analyst)
    assert guide.title.text() == "This is your first map"
    assert not guide.geometry().contains(analyst.point_of(*divmod(analyst.state.question.focus, 96)))
    analyst.click_button("Got it")
    answer_round(analyst)
    assert not guide.isVisible()


def test_any_of_255_classes_can_be_clicked_in_a_window_that_does_not_grow(on_fields):
    analyst, size, pixel = on_fields, on_fields.window.size(), on_fields.state.question.focus
    analyst.session.set_classes([MapClass(n, f"Class {n}", "#808080") for n in range(1, MAX_CLASSES + 1)])
    analyst.state.edited()
    analyst.settle()
    analyst.click_class("Class 254")
    assert analyst.session.labels().codes_at(pixel) == 254 and analyst.window.size() == size


def test_advanced_fixes_the_features_and_progress_names_them(on_fields):
    analyst = on_fields
    answer_round(analyst)
    progress = analyst.show_tab("Progress")
    analyst.click_button("Advanced…")
    chooser = analyst.dialog.features
    analyst.click(chooser.is_fixed)
    assert not chooser.boxes["dino"].isEnabled()
    for box in chooser.boxes.values():
        box.setChecked(False)
    place = analyst.dialog.confirm_button.mapToGlobal(QPoint())
    analyst.click_button("OK")
    assert "No feature" in analyst.dialog.problem.text()
    assert analyst.dialog.confirm_button.mapToGlobal(QPoint()) == place
    analyst.click(chooser.boxes["texture"])
    analyst.click_button("OK")
    assert progress.features.figure.shares == [("The texture of the ground", 1)]

    analyst.press("Ctrl+,")
    analyst.dialog.batch.setValue(5)
    analyst.click_button("OK")
    assert analyst.session.settings.loop.features == ("texture",)


def test_a_photograph_without_the_weights_says_how_to_get_them(analyst, tmp_path):
    values = np.random.default_rng(0).integers(40, 200, (3, 160, 160), np.uint8)
    analyst.open(write_raster(tmp_path / "photograph.tif", values, crs=None, photometric="rgb"))
    analyst.click_button("How to get them")
    assert "quadrat weights --from" in analyst.message()


def test_a_zoomed_out_map_says_when_it_is_not_the_export(monkeypatch, analyst, tmp_path):
    monkeypatch.setattr(class_layers, "_FULL_DETAIL_PIXELS", 100_000)
    monkeypatch.setattr(lattice, "_MOST_POINTS", 20_000)
    truth = fields(1100, 100)[:300]
    scene = painted(truth)
    analyst.open(write_raster(tmp_path / "wide.tif", scene.read(scene.grid.window).values))
    state, panel = analyst.state, analyst.workspace.map_panel
    state.set_settings(
        replace(state.session.settings, loop=replace(state.session.settings.loop, context="off"))
    )
    pixels = np.arange(50 * 1100 + 48, 51 * 1100, 100)
    for name in "ABCD":
        state.session.add_class(name)
    state.session.label(pixels, truth.ravel()[pixels].tolist(), StepSource.CLICK)
    state.edited()
    analyst.press("Home")
    scale = analyst.view.viewport.scale
    assert scale < 1 and panel.notice == ""

    with monkeypatch.context() as patch:
        patch.setattr(lattice.Lattice, "share_done", 0.4)
        panel.class_layers.set_map(state.learner.live_map)
        assert panel.notice == "Provisional: 40% of the scene is exact so far"
    panel.class_layers.catch_up()
    analyst.settle()
    assert panel.notice == ""

    # The zoom stays, and the guess is there all the same.
    analyst.press("Space")
    question = np.array([state.question.focus])
    mapped = state.learner.live_map.codes_at(question)
    analyst.press("Return")
    assert analyst.view.viewport.scale == scale
    assert state.session.labels().codes_at(question) == mapped

    state.set_settings(replace(state.session.settings, cleanup=Cleanup(3, 0)))
    analyst.settle()
    assert "clean-up" in panel.notice


def test_the_export_panel_is_not_squeezed_when_it_is_first_shown(on_carolina):
    analyst = on_carolina
    pixels = np.arange(analyst.session.scene.grid.window.size)
    for role in (Role.TRUTH, Role.REFERENCE):
        analyst.session.label(pixels, ERASED, StepSource.REGION, role=role)
    analyst.state.edited()
    analyst.settle()
    analyst.click_button("Export")
    analyst.settle()
    content = analyst.workspace.step.side()[0].widget()
    assert "Cross-validation" in analyst.workspace.step.claim.text()
    assert content.layout().geometry() == content.rect()
