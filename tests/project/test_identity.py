"""A project knows its image, its masks and its map by their content."""

from contextlib import closing

import numpy as np
import pytest
from affine import Affine

from array_scene import ArrayScene
from image_files import cube, opened, write_raster
from quadrat.accuracy.design import Design
from quadrat.labels import Role
from quadrat.progress import no_progress
from quadrat.project.history import StepSource
from quadrat.workflow.session import validating
from quadrat.workflow.session.results import Results
from quadrat.workflow.session.rounds import Rounds
from quadrat.workflow.session.starting import open_project, start_project


def validated(scene):
    """A project with labels, a model and an answered sample."""
    session = start_project(scene)
    for name in "ab":
        session.add_class(name)
    session.label([0, 1, 30, 31], [1, 1, 2, 2], StepSource.CLICK)
    rounds = Rounds(session)
    rounds.accept(rounds.job(ask=True)(no_progress))
    frozen = validating.freezing_job(session, rounds.result)(no_progress)
    validating.keep_sample(session, frozen, frozen.draw(Design(10), no_progress))
    session.label(session.validation_pixels, 1, StepSource.QUESTION, role=Role.VALIDATION)
    session.close()
    return session.project.path


def results_of(path):
    with closing(open_project(path)) as session:
        return Results.of(session, Rounds(session).job(ask=False)(no_progress))


def test_two_dates_with_the_same_swath_edge_are_told_apart():
    dates = [cube(3, 1700, 1700, "u2", seed) for seed in (0, 1)]
    for values in dates:
        values[:, :, :1500] = 0
    assert len({ArrayScene(values).fingerprint for values in dates}) == 2


def test_corrected_georeferencing_reaches_the_labels_and_the_areas(tmp_path):
    path = validated(opened(write_raster(tmp_path / "image.tif", cube())))
    corrected = Affine(20, 0, 500_300, 0, -20, 4_000_000)
    write_raster(tmp_path / "image.tif", cube(), transform=corrected)
    results = results_of(path)
    assert results.labels.grid.transform == corrected and not results.validation.map_changed
    assert sum(stratum.area for stratum in results.validation.sample.frame.strata.values()) == pytest.approx(
        37 * 53 * 0.04
    )


def test_a_mask_that_was_edited_changes_the_map_and_one_saved_again_does_not(tmp_path):
    mask = np.zeros((37, 53), "u1")
    mask[30:] = 1
    masks = (write_raster(tmp_path / "mask.tif", mask),)
    path = validated(opened(write_raster(tmp_path / "image.tif", cube()), masks=masks))
    write_raster(masks[0], mask, compress="deflate")
    assert not results_of(path).validation.extent_changed
    mask[20:] = 1
    write_raster(masks[0], mask)
    assert results_of(path).validation.extent_changed
