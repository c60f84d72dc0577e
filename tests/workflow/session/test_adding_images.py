import shutil

import numpy as np
import pytest

from collection_files import image_and_truth, write_images
from image_files import opened, write_raster
from quadrat.edits import EditTool, PixelRuns
from quadrat.progress import no_progress
from quadrat.project.history import StepSource
from quadrat.scene.spec import SceneSpec
from quadrat.workflow.session.adding_images import images_job, with_collection, with_image_left_out
from quadrat.workflow.session.finishing import edit_map
from quadrat.workflow.session.rounds import Rounds
from quadrat.workflow.session.starting import ImageMoved, open_project, start_project

NORTH = image_and_truth("north")[1]
PIXELS = np.arange(69, NORTH.size, 97)


def places(session, pixels):
    return np.column_stack(session.scene.grid.places(pixels)).tolist()


def on_north(pixels):
    return [[0, *divmod(int(pixel), NORTH.shape[1])] for pixel in pixels]


@pytest.fixture
def session(tmp_path):
    """Labels, an edit and an undone label on one image, to which a wider one has then been added."""
    north, south = write_images(tmp_path)
    session = start_project(opened(north))
    for name in "abc":
        session.add_class(name)
    session.label(PIXELS, NORTH.ravel()[PIXELS], StepSource.CLICK)
    edit_map(session, EditTool.BRUSH, PixelRuns.at(np.arange(138, 142), NORTH.shape[1]), 3)
    session.label([777], 1, StepSource.CLICK)
    session.project.log.undo()
    session = with_collection(session, images_job(session, [SceneSpec((south,))])(no_progress))
    session.save_as(tmp_path / "work.quadrat")
    yield session
    session.project.close()


def test_labels_edits_and_undo_keep_their_places_and_the_new_image_is_asked(session):
    session.close()
    again = open_project(session.project.path)
    assert places(again, again.labels().pixels) == on_north(PIXELS)
    assert places(again, again.edits[0].ground.pixels) == on_north(range(138, 142))
    again.project.log.redo()
    assert on_north([777])[0] in places(again, again.labels().pixels)
    result = Rounds(again).job(ask=True)(no_progress)
    assert result.training.model.space.spatial or len(result.lattice.extractors) > 1
    assert {image for image, _, _ in places(again, result.questions.pixels)} == {1}
    again.close()


def test_an_image_that_is_lost_or_replaced_can_be_left_out_and_taken_back(session, tmp_path):
    north, path = tmp_path / "images" / "north.tif", session.project.path
    session.close()
    shutil.move(north, tmp_path / "aside.tif")
    write_raster(north, image_and_truth("north", shift=0.1)[0])
    with pytest.raises(ImageMoved, match="pixels differ") as refusal:
        open_project(path)
    assert (refusal.value.missing, refusal.value.is_dispensable) == (north, True)
    without = open_project(path, {north: None})
    assert not without.scene.read_pixels(without.labels().pixels).valid.any()
    shutil.move(tmp_path / "aside.tif", north)
    whole = with_collection(without, with_image_left_out(without.scene, 0, False))
    assert whole.scene.read_pixels(whole.labels().pixels).valid.sum() == len(PIXELS)
    whole.close()
