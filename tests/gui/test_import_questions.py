"""What a file leaves open is a question in the window."""

import json
from pathlib import Path

import numpy as np

from image_files import cube, write_raster
from quadrat.examples import INDIAN_PINES
from quadrat.gui.flows import open_flow


def label_counts(analyst):
    session = analyst.session
    return {entry.name: session.label_counts[entry.code] for entry in session.classes}


def test_what_0_means_and_which_picture_is_meant(analyst, tmp_path):
    analyst.open(write_raster(tmp_path / "image.tif", cube(3, 20, 30)))
    mask = np.zeros((20, 30), "u1")
    mask[:2, :3] = 1
    analyst.drop(write_raster(tmp_path / "mask.tif", mask))
    assert not analyst.dialog.confirm_button.isEnabled()
    analyst.click_button("Background")
    analyst.click_button("Import")
    assert label_counts(analyst) == {"1": 6}
    coco = {
        "images": [{"id": 1, "file_name": "a.jpg"}, {"id": 2, "file_name": "b.jpg"}],
        "annotations": [{"image_id": 2, "category_id": 5, "bbox": [10, 10, 2, 4]}],
        "categories": [{"id": 5, "name": "roof"}],
    }
    (tmp_path / "coco.json").write_text(json.dumps(coco))
    analyst.drop(tmp_path / "coco.json")
    pictures = analyst.dialog.picture
    assert pictures.isVisible()
    pictures.setFocus()
    analyst.press("End")
    analyst.click_button("Import")
    assert label_counts(analyst) == {"1": 6, "roof": 8}


def test_lack_of_memory_is_a_plain_message(analyst, tmp_path, monkeypatch):
    monkeypatch.setattr(open_flow, "spec_of", lambda _: np.empty(2**60, "u1"))
    analyst.window.opening.open_files([write_raster(tmp_path / "image.tif", cube())])
    analyst.window.opening.queue.finish()
    assert isinstance(analyst.unexpected.pop(), MemoryError)
    assert "ran out of memory" in analyst.message()


def test_an_examples_labels_are_offered_but_its_folder_is_not_remembered(analyst):
    analyst.open_example("indian_pines")
    analyst.choose_menu("import_labels")
    assert Path(analyst.dialog.directory().path()) == INDIAN_PINES.folder
    analyst.choose_file(INDIAN_PINES.folder / "train_rois.txt")
    analyst.click_button("Cancel")
    analyst.choose_menu("save_as")
    assert Path(analyst.dialog.directory().path()) != INDIAN_PINES.folder
