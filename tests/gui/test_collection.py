"""A project of several images in the window."""

import csv

import numpy as np
import pytest
import rasterio
from affine import Affine
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from collection_files import SIZES, image_and_truth, write_images
from quadrat.workflow.session import validating
from random_walk import assert_view_equals_export

NAMES = {1: "Water", 2: "Forest", 3: "Town"}


def answer(analyst, count):
    """Truthfully. Returns the images that were asked about, each of which must have been on show."""
    grid, asked = analyst.session.scene.grid, []
    for _ in range(count):
        place = grid.place_of(analyst.state.question.focus)
        assert grid.names[analyst.view.image] == place.image
        analyst.answer(NAMES[image_and_truth(place.image)[1][place.row, place.column]])
        asked.append(place.image)
    return asked


@pytest.fixture
def on_two(analyst, tmp_path):
    """The second image has pixels of four times the area."""
    write_images(tmp_path, ["north"])
    write_images(tmp_path, ["south"], transform=Affine(20, 0, 600_000, 0, -20, 4_000_000))
    analyst.choose_menu("open_collection")
    analyst.click_button("Choose a folder…")
    analyst.choose_file(tmp_path / "images")
    return analyst


def test_questions_lead_from_image_to_image_and_on_to_one_that_is_added(on_two, tmp_path):
    analyst = on_two
    assert set(answer(analyst, 10)) == {"north", "south"}
    analyst.choose_menu("add_images")
    analyst.choose_file(*write_images(tmp_path, ["east"]))
    assert len(analyst.session.labels()) == 10 and answer(analyst, 2) == ["east"] * 2
    images = analyst.show_tab("Images")
    assert images.model.label_counts.sum() == 12 and len(images.model.thumbnails) == 3
    assert (
        all(0 < doubt < 1 for doubt, _ in images.model.standings.values())
        and len(images.model.standings) == 3
    )
    spot = images.table.visualRect(images.model.index(1, 0)).center()
    QTest.mouseClick(images.table.viewport(), Qt.MouseButton.LeftButton, pos=spot)
    assert analyst.view.viewport.visible == analyst.session.scene.grid.frames[1]
    assert_view_equals_export(analyst)
    analyst.click_button("Leave the image out")
    assert analyst.session.scene.in_use == [0, 2] and len(analyst.session.labels()) == 12


def test_validation_samples_every_image_and_the_export_has_a_map_for_each(on_two, tmp_path):
    analyst = on_two
    analyst.choose_menu("import_folder")
    analyst.choose_file(tmp_path / "masks")
    analyst.click_button("Import")
    analyst.press("Alt+4", "Return", "Return")
    session, grid = analyst.session, analyst.session.scene.grid
    places = [grid.place_of(pixel) for pixel in session.sample.pixels]
    assert {place.image for place in places} == {"north", "south"}
    assert session.sample.frame.area == pytest.approx(0.01 * (60 * 70 + 4 * 45 * 90))
    codes = {entry.value: entry.code for entry in session.classes}
    truths = {name: image_and_truth(name)[1] for name in grid.names}
    given = [codes[truths[image][row, column]] for image, _, row, column in places]
    analyst.state.answer_all(validating.unanswered(session), given)
    analyst.settle()
    assert analyst.state.learner.validated.estimates.overall.estimate > 0.97
    (folder := tmp_path / "out").mkdir()
    analyst.choose_menu("export")
    analyst.choose_file(folder)
    for name in grid.names:
        with rasterio.open(folder / f"map_{name}.tif") as made:
            assert made.shape == SIZES[name] and (made.read(1) == truths[name]).mean() > 0.98
    tables = []
    for name, field in (("map_areas_by_image.csv", "hectares"), ("areas.csv", "mapped_area_ha")):
        with (folder / name).open(encoding="utf-8-sig") as file:
            tables.append(sum(float(row[field]) for row in csv.DictReader(file)))
    assert np.allclose(tables, session.sample.frame.area)
    assert "2 images" in (folder / "report.html").read_text() and not (folder / "joined").exists()
