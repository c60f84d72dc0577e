from threading import Event

import rasterio

from image_files import write_raster
from quadrat.gui.panels.detail_button import DetailButton
from quadrat.workflow.maps.lattice import Lattice


def test_fine_detail_is_one_click_and_labelling_goes_on(analyst, shared, weights, tmp_path, monkeypatch):
    with rasterio.open(shared / "data/houston2018_rgb/image.tif") as image:
        analyst.open(write_raster(tmp_path / "town.tif", image.read(window=((0, 160), (200, 360))), crs=None))
    analyst.answer("roof")
    analyst.answer("grass")
    button, may_go_on, embed = analyst.window.findChild(DetailButton), Event(), Lattice.embed
    assert button.isVisible() and "about" in button.text()

    monkeypatch.setattr(Lattice, "embed", lambda *given: may_go_on.wait(60) and embed(*given))
    button.click()
    analyst.answer("roof", settle=False)
    analyst.wait_until(lambda: analyst.state.rounds.is_current)
    assert (
        len(analyst.session.labels()) == 3
        and "dino-outlines" not in analyst.state.learner.training.space.weights
    )
    may_go_on.set()
    analyst.settle()
    assert "dino-outlines" in analyst.state.learner.training.space.weights
    assert analyst.state.rounds.open_questions and analyst.session.settings.loop.detail == "fine"

    analyst.click(button)
    assert "dino-outlines" not in analyst.state.learner.training.space.weights


def test_a_hyperspectral_scene_is_not_offered_fine_detail(analyst, weights):
    analyst.open_example("indian_pines")
    assert not analyst.window.findChild(DetailButton).isVisible()
