"""Dates, extra layers, indices, mosaics, archives and change, in the window."""

import shutil
from datetime import date

import numpy as np
import pytest
from affine import Affine
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from rasterio.crs import CRS

from analyst import LEFT
from class_maps import saved_map
from image_files import UTM, write_envi, write_raster
from made_scenes import fields
from quadrat.gui.panels.date_strip import DateStrip
from quadrat.gui.state.step import WorkStep
from quadrat.gui.steps import recipe_page
from quadrat.io.grid import Grid
from quadrat.io.rasters.units import Units
from quadrat.project.history import StepSource
from quadrat.project.signatures import extent_signature

DAYS = [date(2024, 3, 1), date(2024, 5, 1), date(2024, 7, 1)]
TRUTH = fields(40, 20, 2)


def write_date(folder, day, cloud_rows=0, truth=TRUTH):
    """Blue, green, red and near infrared. The second class greens as the year goes on."""
    values = np.random.default_rng(day.month).integers(500, 560, (4, 40, 40)).astype("uint16")
    values[3, truth == 2] += 400 * day.month
    path = write_raster(folder / f"image_{day}.tif", values)
    wavelengths = "wavelength = {490, 560, 665, 842}"
    write_envi(folder / f"image_{day}.img", values, extra=wavelengths).unlink()
    classes = np.full((40, 40), 4, "uint8")
    classes[:cloud_rows] = 9
    return path, write_raster(folder / f"scl_{day}.tif", classes)


@pytest.fixture
def series(tmp_path):
    for day, cloud_rows in zip(DAYS, (30, 5, 8), strict=True):
        write_date(tmp_path / "series", day, cloud_rows)
    return tmp_path / "series"


def label_both_classes(analyst):
    session, pixels = analyst.session, np.arange(7, 1600, 97)
    codes = np.array([0, session.add_class("Bare").code, session.add_class("Crop").code])
    session.label(pixels, codes[TRUTH.ravel()[pixels]], StepSource.CLICK)
    analyst.state.edited()
    analyst.settle()
    return pixels.tolist()


def choose(analyst, box, text):
    box.setCurrentIndex(position := box.findText(text))
    box.activated.emit(position)
    analyst.settle()


def test_a_series_opens_on_its_clearest_date_and_shows_each_pixel_through_time(analyst, series):
    analyst.drop(series)
    picture, strip = analyst.state.picture, analyst.workspace.question.close_up
    assert picture.chosen_date == DAYS[1]
    analyst.click_pixel(10, 30)
    assert picture.clear.tolist() == [False, True, True]
    assert [strip.images[day].hasAlphaChannel() for day in DAYS] == [True] * 3
    plot = analyst.workspace.question.spectrum
    assert plot.measure.currentText() == "NDVI" and plot.filled_in.text()
    analyst.click_pixel(35, 5)
    np.testing.assert_allclose(plot.dots.getData()[1], [0.53, 0.65, 0.73], atol=0.04)
    assert not plot.filled_in.text()
    for position in range(plot.measure.count()):
        plot.measure.setCurrentIndex(position)
        assert len(plot.dots.getData()[1]) in (3, 4, 12)

    QTest.mouseClick(strip, LEFT, pos=strip.cells[DAYS[2]].center())
    analyst.settle()
    july = analyst.view.grab().toImage()
    analyst.press("]")
    assert picture.date == DAYS[0] and analyst.view.grab().toImage() != july

    # A question under this date's cloud is shown on the nearest date that is clear.
    analyst.press("Esc")
    rows = []
    for _ in range(5):
        rows.append(analyst.state.question.focus // 40)
        assert (picture.date, picture.chosen_date) == (DAYS[rows[-1] < 30], DAYS[0])
        analyst.press("Space")
    assert min(rows) < 30
    analyst.click_button("Scene")
    assert list(analyst.workspace.findChild(DateStrip).images) == list(DAYS)


def test_dates_are_corrected_left_out_and_added_without_losing_a_label(analyst, series, tmp_path):
    analyst.drop(series)
    pixels = label_both_classes(analyst)
    analyst.press("Ctrl+D")
    table = analyst.dialog.table
    table.item(0, 1).setText("soon")
    analyst.click_button("Apply")
    assert "is no date" in analyst.dialog.problem.text()
    table.item(0, 1).setText("2024-09-01")
    table.item(2, 0).setCheckState(Qt.CheckState.Unchecked)
    analyst.click_button("Apply")
    scene = analyst.session.scene
    assert scene.dates == [DAYS[1], date(2024, 9, 1)]
    assert scene.clear_dates(np.array([20 * 40])).ravel().tolist() == [True, False]

    analyst.drop(*write_date(tmp_path / "more", date(2024, 1, 5)))
    analyst.click_button("Another date")
    analyst.click_button("Apply")
    project = analyst.session.project.path
    analyst.press("Ctrl+W")
    analyst.drop(project)
    assert analyst.session.scene.dates == [date(2024, 1, 5), DAYS[1], date(2024, 9, 1)]
    assert analyst.session.labels().pixels.tolist() == pixels
    assert analyst.state.learner.training.model


def test_layers_and_indices_come_and_go_and_stay_out_of_the_spectrum(analyst, tmp_path):
    analyst.open(write_date(tmp_path, DAYS[0])[0])
    pixels = label_both_classes(analyst)
    extent = extent_signature(analyst.session.scene)
    heights = np.add.outer(np.arange(100), np.arange(100)).astype("int16") + 3000
    finer = UTM["transform"] @ Affine.scale(0.4)
    analyst.drop(write_raster(tmp_path / "srtm.tif", heights, transform=finer))
    analyst.click_button("An extra layer")
    analyst.choose_menu("indices")
    analyst.dialog.items["NDWI"].setCheckState(Qt.CheckState.Checked)
    analyst.click_button("Apply")
    scene = analyst.session.scene
    assert [band.name for band in scene.bands[4:]] == ["srtm", "srtm: slope", "NDWI"]
    assert extent_signature(scene) == extent, "a validation sample still stands"
    assert scene.grid.width == 40 and len(analyst.state.learner.training.class_means[1]) == 7
    analyst.click_pixel(5, 5)
    assert analyst.workspace.question.spectrum.dots.getData()[0].tolist() == [490, 560, 665, 842]

    for name, low, high in (("NDVI", -0.05, 0.56), ("srtm", 3020, 3178)):
        choose(analyst, analyst.workspace.display_bar.preset, name)
        shown = analyst.state.picture.on(None)
        assert (shown.low, shown.high) == pytest.approx((low, high), rel=0.01, abs=0.03)

    analyst.press("Alt+1")
    analyst.click_button("Remove")
    assert [band.name for band in analyst.session.scene.bands[4:]] == ["NDWI"]
    assert analyst.session.labels().pixels.tolist() == pixels


def test_an_archive_of_tiles_opens_as_one_scene_whose_fill_and_units_can_be_stated(analyst, tmp_path):
    values = np.random.default_rng(0).integers(100, 200, (3, 20, 20)).astype("uint16")
    values[:, 5:8, 5:8] = 7
    for column in range(2):
        place = UTM["transform"] @ Affine.translation(20 * column, 0)
        write_raster(tmp_path / "tiles" / f"tile_{column}.tif", values, transform=place)
    shutil.make_archive(str(tmp_path / "order"), "gztar", tmp_path / "tiles")
    analyst.open(tmp_path / "order.tar.gz")
    assert analyst.session.scene.area_counts().valid == 800
    analyst.choose_menu("values")
    analyst.dialog.fill.setText("7")
    analyst.dialog.scale.setText("ten")
    analyst.click_button("Apply")
    assert "must be numbers" in analyst.dialog.problem.text()
    analyst.dialog.scale.setText("0,001")
    analyst.click_button("Apply")
    scene = analyst.session.scene
    assert (scene.area_counts().valid, scene.fill_values, scene.bands[0].units) == (782, (7,), Units(0.001))


def test_labels_and_elevation_chosen_with_dates_are_not_taken_for_imagery(analyst, series):
    truth = write_raster(series / "truth.tif", TRUTH)
    dem = write_raster(series / "dem.tif", np.add.outer(np.arange(40), np.arange(40)).astype("int16"))
    analyst.open(*sorted(series.glob("*_2024*.tif")), truth, dem)
    assert [band.name for band in analyst.session.scene.bands[15:]] == ["dem", "dem: slope"]
    assert analyst.dialog.windowTitle().startswith("Import")


def test_a_from_to_map_is_made_and_taken_to_validation_with_before_and_after(analyst, tmp_path):
    cleared = np.where(np.arange(40)[:, None] >= 30, 1, TRUTH).astype("uint8")
    images = write_date(tmp_path, DAYS[0])[0], write_date(tmp_path, DAYS[1], truth=cleared)[0]
    grid = Grid(40, 40, UTM["transform"], CRS.from_string(UTM["crs"]))
    analyst.choose_menu("change")
    dialog = analyst.dialog
    for field, name, codes in ((dialog.before, "old", TRUTH), (dialog.after, "new", cleared)):
        analyst.click(field.browse)
        analyst.choose_file(saved_map(tmp_path / f"{name}.tif", codes, ["Bare", "Forest"], grid).path)
    analyst.click(dialog.make_button)
    analyst.choose_file(tmp_path / "change.tif")
    assert [dialog.table.item(0, column).text() for column in range(4)] == ["Forest", "Bare", "400", "4 ha"]
    analyst.click(dialog.validate_button)
    analyst.click_button("Choose the images…")
    analyst.choose_file(*images)
    assert analyst.state.step.current is WorkStep.VALIDATE
    assert analyst.session.given_map.name == "change.tif"
    assert "Forest → Bare" in [entry.name for entry in analyst.session.classes]
    analyst.choose_menu("design_sample")
    analyst.press("Return")
    assert analyst.state.step.is_blind
    assert list(analyst.workspace.question.close_up.images) == DAYS[:2]


def test_the_recipe_is_shown_and_corrected_in_the_scene_step(analyst, series):
    write_raster(series / "truth.tif", TRUTH)
    analyst.drop(series)
    pixels = label_both_classes(analyst)

    def page():
        analyst.choose_menu("scene_step")
        return analyst.workspace.drawer.page.widget

    def type_in(name, column, text):
        [item] = page().files.findItems(name, Qt.MatchFlag.MatchExactly)
        page().files.item(item.row(), column).setText(text)

    last = page().files.rowCount() - 1
    rows = [[page().files.item(at, column).text() for column in range(3)] for at in range(last + 1)]
    assert ["truth.tif", "Not used", "Holds classes, as labels or a map do"] in rows
    assert ["scl_2024-05-01.tif", "Mask", "2024-05-01"] in rows
    type_in("scl_2024-03-01.tif", recipe_page.CODES, "cloudy")
    analyst.click(page().apply_button)
    assert "no list of a mask's codes" in page().problem.text()
    type_in("scl_2024-03-01.tif", recipe_page.CODES, "3")
    type_in("image_2024-07-01.tif", recipe_page.DATE, "2024-07-09")
    type_in("truth.tif", recipe_page.ROLE, "Extra layer")
    page().bands.item(3, recipe_page.NAME).setText("nir08")
    page().bands.item(0, recipe_page.WAVELENGTH).setText("0,48")
    analyst.click(page().apply_button)
    scene = analyst.session.scene
    assert scene.clear_shares[DAYS[0]] == 1 and scene.clear_shares[date(2024, 7, 9)] < 1
    assert [scene.bands[at].wavelength for at in (0, 3)] == [480, 865] and scene.bands[-1].name == "truth"
    assert analyst.session.labels().pixels.tolist() == pixels
    analyst.click_button("Forget my corrections")
    assert analyst.session.scene.dates == DAYS


def test_the_window_asks_where_two_readings_remain(analyst, tmp_path):
    for name, day in (("05-03-2024", DAYS[0]), ("06-05-2024", DAYS[1])):
        write_date(tmp_path, day)[0].rename(tmp_path / f"scene_{name}.tif")
    analyst.drop(*tmp_path.glob("scene_*"))
    assert "--date-order" not in analyst.dialog.text()
    analyst.click_button("The month comes first")
    assert analyst.session.scene.dates == [date(2024, 5, 3), date(2024, 6, 5)]
