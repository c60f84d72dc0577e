"""How imagery looks in the window: radar, photographs, a sharper image and an area of interest."""

from dataclasses import replace

import numpy as np
import pytest
import rasterio

from image_files import write_raster
from quadrat.gui.map import imagery
from quadrat.gui.map.layers import ViewLayer
from quadrat.gui.panels.spectrum import SpectrumPlot
from quadrat.gui.state.picture import with_surroundings
from quadrat.render.composite import Composite, presets
from quadrat.scene.opening import open_scene
from quadrat.scene.spec import SceneSpec


def opened(path, **choices):
    return open_scene(SceneSpec((path,), **choices))


def default_picture(scene):
    return Composite.fit(scene, scene.typical.values, presets(scene)[0][1])


@pytest.fixture
def flood(shared):
    return shared / "data" / "flood_spain_s1" / "image.tif"


def test_radar_looks_the_same_named_or_not_in_either_order_and_in_either_unit(flood, tmp_path):
    named = opened(flood)
    assert str(presets(named)[0][0]) == "VV, VH, VV/VH"
    expected = default_picture(named).rgba(named.grid.window).astype(int)
    with rasterio.open(flood) as image:
        decibels = image.read()
    water = decibels[0] < -18
    red, green, blue, _ = np.median(expected[water], axis=0)
    assert red < green < blue < 128
    with_angle = np.concatenate(
        [decibels, np.broadcast_to(np.linspace(35, 40, 512, dtype="f4"), (1, 512, 512))]
    )
    for number, values in enumerate((decibels, decibels[::-1], 10 ** (decibels / 10), with_angle)):
        scene = opened(write_raster(tmp_path / f"image{number}.tif", values))
        assert np.percentile(abs(default_picture(scene).rgba(scene.grid.window) - expected), 95) < 16


@pytest.mark.parametrize("middles", [(0.05, 0.06), (400, 2500), (0.4, -0.2)])
def test_two_other_bands_are_not_taken_for_radar(tmp_path, middles):
    values = np.array(middles)[:, None, None] * np.random.default_rng(0).uniform(0.5, 1.5, (2, 30, 30))
    assert len(presets(opened(write_raster(tmp_path / "two.tif", values.astype("f4"))))[0][1]) == 3


def test_without_class_means_the_plot_keeps_one_scale(qtbot, flood):
    scene = opened(flood)
    qtbot.addWidget(plot := SpectrumPlot(scene))
    scales = set()
    for spectrum in scene.typical.values[:40]:
        plot.show_pixel(spectrum)
        low, high = plot.canvas.viewRange()[1]
        assert low < spectrum.min() and spectrum.max() < high
        scales.add((low, high))
    assert len(scales) == 1


@pytest.mark.parametrize("name", ["isprs_potsdam", "loveda_0"])
def test_a_photograph_keeps_its_highlights_and_its_greys(shared, name):
    scene = opened(shared / "data" / name / "image.tif")
    shown = default_picture(scene).rgba(scene.grid.window)[..., :3].astype(int)
    assert (shown == 255).any(axis=2).mean() < 0.003
    is_grey = np.ptp(scene.read(scene.grid.window).values, axis=0) == 0
    assert np.ptp(shown[is_grey], axis=1).max() <= 1


@pytest.mark.parametrize("pixel_size", [None, 60])
def test_ground_outside_the_area_is_dimmed_and_masked_ground_is_not_drawn(tmp_path, pixel_size):
    values = np.random.default_rng(0).integers(100, 3000, (5, 120, 120), np.int16)
    cloud = np.zeros((120, 120), "uint8")
    cloud[:, -24:] = 1
    masks = (write_raster(tmp_path / "cloud.tif", cloud),)
    whole = opened(write_raster(tmp_path / "image.tif", values), masks=masks, pixel_size=pixel_size)
    scene = whole.with_spec(replace(whole.spec, area_outline=((0, 0), (8, 0), (8, 6), (0, 6))))
    picture, window = default_picture(whole), whole.grid.window
    plain, shown = picture.rgba(window), with_surroundings(replace(picture, scene=scene), window)
    inside = scene.read(window).valid
    outside = whole.read(window).valid & ~inside
    assert inside.sum() == 48
    assert np.array_equal(shown[inside], plain[inside]) and np.array_equal(shown[..., 3], plain[..., 3])
    assert shown[outside, :3].mean() < 0.7 * plain[outside, :3].mean()
    assert np.corrcoef(shown[outside, 0], plain[outside, 0])[0, 1] > 0.99


def test_dimmed_ground_takes_no_label_and_no_class(on_pines):
    analyst, corners = on_pines, ((0, 0), (145, 0), (145, 70), (0, 70))
    analyst.window.opening.change_choices(replace(analyst.session.scene.spec, area_outline=corners))
    analyst.settle()
    analyst.press("Home")
    before = len(analyst.session.labels())
    analyst.click_pixel(100, 60)
    analyst.press("1")
    assert len(analyst.session.labels()) == before
    assert not analyst.state.learner.live_map.codes_at(np.arange(70 * 145, 145 * 145)).any()


def test_a_sharper_image_stands_beside_the_imagery_in_the_bands_chosen(on_pines):
    analyst, workspace = on_pines, on_pines.workspace
    analyst.choose_menu("reference_image")
    analyst.choose_file(analyst.session.scene.spec.paths[0])
    question, controls = workspace.question, workspace.display_bar.sharper
    assert question.sharper.isVisible()
    own, sharper = question.close_up.grab().toImage(), question.sharper.grab().toImage()
    controls.channels[0].setCurrentIndex(60)
    controls.channels[0].activated.emit(60)
    analyst.settle()
    assert question.close_up.grab().toImage() == own and question.sharper.grab().toImage() != sharper

    bands, project = workspace.map_panel.imagery.reference.bands, analyst.session.project.path
    analyst.press("Ctrl+W")
    analyst.drop(project)
    assert analyst.workspace.map_panel.imagery.reference.bands == bands
    assert analyst.workspace.map_panel.layers[ViewLayer.REFERENCE].shown
    analyst.workspace.display_bar.sharper.beside.setChecked(False)
    assert not analyst.workspace.question.sharper.isVisible()


def test_the_switch_between_images_does_not_hide_a_questions_mark(analyst, tmp_path):
    values = np.random.default_rng(0).integers(100, 3000, (5, 30, 30), np.int16)
    analyst.drop(write_raster(tmp_path / "north.tif", values))
    analyst.choose_menu("add_images")
    analyst.choose_file(write_raster(tmp_path / "south.tif", values[::-1].copy()))
    view, pixel = analyst.view, 29 * 30 + 15
    view.show_image(0)
    view.fit()
    assert view.childAt(analyst.point_of(29, 15))
    view.follow(pixel, 30)
    assert not view.childAt(analyst.point_of(29, 15))


def test_the_status_bar_says_less_where_its_sentence_would_be_cut(on_pines):
    readout = on_pines.workspace.readout
    readout.setFixedWidth(readout.fontMetrics().horizontalAdvance(readout.text()) - 10)
    assert readout.shown_text.startswith("The map leans most on") and readout.shown_text.endswith(".")


def test_a_slow_tile_is_shown_strip_by_strip_and_ends_as_the_whole_picture(analyst, tmp_path, monkeypatch):
    values = np.random.default_rng(0).integers(1, 255, (3, 1100, 1000), np.uint8)
    analyst.drop(write_raster(tmp_path / "image.tif", values))
    analyst.press("Alt+1", "Home")
    whole, panel = analyst.view.grab().toImage(), analyst.workspace.map_panel
    monkeypatch.setattr(imagery, "_VALUES_A_STRIP", 100_000)
    tiles, first_sight, viewport = panel.layers[ViewLayer.IMAGE].tiles, [], analyst.view.viewport
    tiles.arrived.connect(lambda: first_sight.extend(tiles.tiles_for("map", viewport, 2)))
    tiles.set_source(None)
    panel.imagery.set_picture(analyst.state.picture.on(None))
    analyst.settle()
    key, draft, _ = first_sight[0]
    assert 0 < draft.height() * key.step < key.window.height
    assert analyst.view.grab().toImage() == whole
