"""Parcels in the window: from the Scene step to the files that a client gets."""

import csv

import numpy as np
import pytest

import parcel_data as made
from quadrat.gui.state import question
from quadrat.labels import Role
from random_walk import assert_view_equals_export


@pytest.fixture
def on_farm(analyst, tmp_path, monkeypatch):
    monkeypatch.setattr(question, "READING_SECONDS", 0)
    image, parcels, true = made.farm(tmp_path)

    def add_parcels(declared):
        analyst.open(image)
        analyst.click_button("Scene")
        analyst.choose_menu("parcels")
        dialog = analyst.dialog
        analyst.click(dialog.file.browse)
        analyst.choose_file(parcels)
        dialog.declared.setCurrentIndex(max(dialog.declared.findData(declared), 0))
        analyst.click_button("Apply")
        analyst.click_button("Label")
        return true

    return add_parcels


def parcel_in_question(analyst):
    return int(analyst.session.scene.parcels.at(np.array([analyst.state.question.focus]))[0])


def test_declarations_are_reviewed_by_key_validated_by_parcel_and_exported(analyst, on_farm, tmp_path):
    true = on_farm("crop")
    assert (
        parcel_in_question(analyst) == made.FALSELY_DECLARED == analyst.show_tab("Parcels").model.numbers[0]
    )
    assert "Declared as" in analyst.workspace.question.hint.text()
    analyst.press("Return")
    assert_view_equals_export(analyst)

    analyst.click_button("Validate")
    analyst.choose_menu("design_sample")
    analyst.dialog.sample_size.setValue(8)
    analyst.click_button("Draw the sample")
    while analyst.state.step.is_blind:
        assert "Declared" not in analyst.workspace.question.hint.text()
        analyst.press(analyst.key_of(true[parcel_in_question(analyst)]))
    assert analyst.state.learner.validated.parcels.by_count.estimate > 0.8

    (folder := tmp_path / "client").mkdir()
    analyst.workspace.exporting.to_folder(folder)
    analyst.settle()
    fields = made.read_layer(folder / "classified_parcels.gpkg")[0]
    assert fields["class"][made.FALSELY_DECLARED] == true[made.FALSELY_DECLARED]
    with (folder / "differing_parcels.csv").open(encoding="utf-8-sig") as file:
        first = next(csv.DictReader(file))
    assert (first["block"], first["checked"]) == (f"F-{made.FALSELY_DECLARED}", "True")
    assert "by count" in (folder / "report.html").read_text("utf-8")


def test_a_click_anywhere_picks_the_parcel_and_one_key_labels_it(analyst, on_farm):
    true, panel = on_farm(None), analyst.workspace.question
    assert "outlined parcel" in panel.hint.text() and not len(analyst.session.labels(Role.DECLARED))
    for name in made.CROPS:
        analyst.session.add_class(name)
    analyst.state.edited()
    for _ in range(10):
        analyst.press(analyst.key_of(true[parcel_in_question(analyst)]))
    analyst.press("Home")
    parcels = analyst.session.scene.parcels
    free = next(n for n in range(20, 40) if parcels.anchors[n] not in analyst.state.question.waiting)
    analyst.click_pixel(*(made.SIDE * each + 1 for each in divmod(free, made.ACROSS)))
    assert panel.title.text() == f"Parcel F-{free}"
    analyst.press("1")
    live_map = analyst.state.learner.live_map
    assert set(live_map.codes_at(np.flatnonzero(parcels.within(parcels.grid.window) == free))) == {1}
    analyst.click_pixel(10, 10)
    assert "Clouded" in panel.hint.text()
