"""Map another image with this model."""

import numpy as np
import pytest
import rasterio

import quadrat
from trained_models import pines_arrays, write_image


@pytest.fixture
def ground(analyst, tmp_path):
    """A project on the left half of a small image, with elevation. Gives those of the right half."""
    cube, truth = pines_arrays()[0][5::50, :80, :120], pines_arrays()[1][:80, :60]
    heights = np.add.outer(np.arange(80), np.arange(120) % 60)[None].astype(np.float32)
    scene = quadrat.open_scene(
        write_image(tmp_path / "west.tif", cube[..., :60]),
        add=write_image(tmp_path / "dem.tif", heights[..., :60]),
    )
    learner, places = quadrat.ActiveLearner(scene, context="off"), np.argwhere(truth)[::40]
    learner.teach(places, np.where(truth[*places.T] == 2, "corn", "other"))
    learner.save(tmp_path / "west.quadrat")
    analyst.open(tmp_path / "west.quadrat")
    return cube[..., 60:], heights[..., 60:]


def choose_image(analyst, folder, bands, heights):
    analyst.choose_menu("apply_model")
    analyst.choose_file(write_image(folder / "east.tif", bands))
    analyst.click(analyst.dialog.fields[0].browse)
    analyst.choose_file(write_image(folder / "east_layer.tif", heights))
    analyst.click_button("OK")


@pytest.mark.parametrize("name", ["map.tif", "map.gpkg"])
def test_it_takes_that_images_own_layers_and_shows_its_map(analyst, ground, name, tmp_path):
    choose_image(analyst, tmp_path, *ground)
    analyst.choose_file(tmp_path / name)
    shown = analyst.dialog
    assert (tmp_path / name).exists() and shown.picture.figure and "unfamiliar" in shown.notes[0].text()
    assert sum(float(shown.table.item(row, 1).text()) for row in range(2)) == pytest.approx(80 * 60 * 0.04)


def test_foreign_ground_is_mapped_only_when_the_analyst_insists(analyst, ground, tmp_path):
    choose_image(analyst, tmp_path, ground[0][[1, 0, 3, 2]], ground[1])
    assert "in the order 2,1,4,3" in analyst.dialog.text()
    analyst.click_button("The ground really differs")
    analyst.choose_file(tmp_path / "map.tif")
    assert "unlike any ground" in analyst.dialog.text() and not (tmp_path / "map.tif").exists()
    analyst.click_button("Map it anyway")
    assert "Validate this map" in analyst.dialog.notes[0].text()
    with rasterio.open(tmp_path / "map.tif") as dataset:
        assert dataset.read().all()


def test_a_doubt_about_its_files_is_answered_with_a_button(analyst, ground, tmp_path):
    cloud = write_image(tmp_path / "cloud.tif", (np.indices((1, 80, 60))[1] < 40).astype(np.uint8) * 7)
    analyst.choose_menu("apply_model")
    analyst.choose_file(write_image(tmp_path / "east.tif", ground[0]), cloud)
    analyst.click(analyst.dialog.fields[0].browse)
    analyst.choose_file(write_image(tmp_path / "east_layer.tif", ground[1]))
    analyst.click_button("OK")
    assert "cloud mask" in analyst.dialog.text() and "--" not in analyst.dialog.text()
    analyst.click_button("All but 0 is cloud")
    analyst.choose_file(tmp_path / "map.tif")
    with rasterio.open(tmp_path / "map.tif") as dataset:
        assert not dataset.read(1)[:40].any() and dataset.read(1)[40:].all()
