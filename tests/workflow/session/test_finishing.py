from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from pyogrio import raw
from scipy import ndimage

from projects import exported, read, trained
from quadrat.decision import Decision
from quadrat.edits import EditTool, MapEdit, PixelRuns, covered_pixels
from quadrat.features.cleanup import Cleanup
from quadrat.io.exports.outlines import runs_within, traced
from quadrat.io.geometry import to_pixel_space
from quadrat.labels import ERASED, Labels
from quadrat.learning.settings import LoopSettings
from quadrat.messages import QuadratError
from quadrat.progress import no_progress
from quadrat.project.history import StepSource
from quadrat.scene.label_reading import read_labels
from quadrat.scene.opening import array_scene
from quadrat.scene.spec import SceneSpec
from quadrat.tiles import Window
from quadrat.workflow.loop.loop import LabellingLoop
from quadrat.workflow.maps.census import Census
from quadrat.workflow.maps.importance import importances
from quadrat.workflow.maps.recipe import MapOutputs
from quadrat.workflow.session.finishing import add_the_rest, edit_map, remove_edits
from quadrat.workflow.session.given_map import adopt_map, close_map, place_map
from quadrat.workflow.session.project_map import ProjectMap
from quadrat.workflow.session.regions import pixels_within
from quadrat.workflow.session.results import LabelExport, Results
from quadrat.workflow.session.rounds import Rounds
from quadrat.workflow.session.starting import open_project

DEVELOPED, HERBS, FOREST, WATER = 1, 3, 5, 6
BOX = np.s_[:200, 30:260]


def box(session):
    return runs_within(shapely.box(30, -5, 260, 200), session.scene.grid)


def choose(session, **settings):
    session.project.store(replace(session.settings, **settings))


@given(st.integers(0, 1000), st.floats(0.05, 1))
def test_runs_hold_just_their_pixels(seed, share):
    masks = np.random.default_rng(seed).random((2, 6, 9)) < share
    masks[:, 2, 3] = True
    runs = [PixelRuns.of(mask, Window(0, 0, 6, 9), 9) for mask in masks]
    assert np.array_equal(runs[0].holds(np.arange(54)), masks[0].ravel())
    assert np.array_equal(runs[0].pixels, np.flatnonzero(masks[0]))
    assert np.array_equal(PixelRuns.at(runs[0].pixels, 9).ends, runs[0].ends)
    assert masks[0][runs[0].window.slices].sum() == runs[0].size == traced(runs[0]).area
    assert covered_pixels([MapEdit(1, EditTool.BRUSH, each, 1) for each in runs]) == masks.any(axis=0).sum()


def test_an_edit_changes_its_ground_and_nothing_else(session, tmp_path):
    choose(session, cleanup=Cleanup(3, 10))
    result = trained(session)
    before, _ = exported(session, result, tmp_path)
    edit_map(session, EditTool.POLYGON, box(session), WATER, only=FOREST)
    expected = before.copy()
    expected[BOX][before[BOX] == FOREST] = WATER
    after, confidence = exported(session, result, tmp_path)
    assert np.array_equal(after, expected)
    assert set(confidence[after != before]) == {100}
    assert Rounds(session).job(ask=False)(no_progress).model_bytes == result.model_bytes

    edit_map(session, EditTool.BRUSH, box(session), HERBS)
    assert np.array_equal(exported(session, result, tmp_path)[0][BOX], HERBS * (before[BOX] > 0))
    assert not before[BOX].all(), "the box must reach over nodata"
    session.project.log.undo()
    remove_edits(session, [1])
    assert np.array_equal(exported(session, result, tmp_path)[0], before)


def test_edits_survive_retraining_reopening_and_merging(session, tmp_path):
    edit_map(session, EditTool.POLYGON, box(session), WATER)
    edit_map(session, EditTool.POLYGON, box(session), DEVELOPED, only=HERBS)
    session.label(box(session).pixels[-300:], FOREST, StepSource.REGION)
    session.remove_class(WATER, merge_into=DEVELOPED)
    session.remove_class(HERBS)
    with closing(open_project(session.project.path, read_only=True)) as again:
        assert [(edit.to, edit.only) for edit in again.edits] == [(DEVELOPED, None)]
        assert set(exported(again, trained(again), tmp_path)[0][BOX].ravel()) == {0, DEVELOPED}


def test_edits_stay_with_the_map_that_they_were_made_on(session, carolina):
    edit_map(session, EditTool.POLYGON, box(session), WATER)
    adopt_map(session, place_map(carolina / "strata.tif", session.scene))
    assert not session.edits
    edit_map(session, EditTool.BRUSH, box(session), HERBS)
    session.remove_class(WATER, merge_into=FOREST)
    close_map(session)
    assert [edit.to for edit in session.edits] == [FOREST]
    session.project.log.undo()
    assert [edit.to for edit in session.edits] == [HERBS]


def test_a_zoomed_out_view_shows_the_edits(session, tmp_path):
    result = trained(session)
    edit_map(session, EditTool.POLYGON, box(session), WATER, only=FOREST)
    view = ProjectMap.of(session, result).tiled(result.lattice)
    result.lattice.fill()
    assert np.array_equal(
        view.tile(session.scene.grid.window, 4).codes, exported(session, result, tmp_path)[0][::4, ::4]
    )


def test_a_patch_is_followed_across_tiles(session, tmp_path):
    result = trained(session)
    codes, _ = exported(session, result, tmp_path)
    patches = ndimage.label(codes == FOREST)[0]
    largest = np.flatnonzero(patches == np.bincount(patches.ravel())[1:].argmax() + 1)
    result.lattice.store.tile_size = 64
    view = ProjectMap.of(session, result).tiled(result.lattice)
    assert np.array_equal(view.patch_at(largest[0]).pixels, largest)
    assert view.patch_at(0).size == 0


def test_the_threshold_and_the_floor_follow_from_the_probabilities_file(session, tmp_path):
    result = trained(session)
    voted, confidence = exported(session, result, tmp_path)
    ProjectMap.of(session, result).write(
        MapOutputs(tmp_path / "same.tif", probabilities=tmp_path / "each.tif")
    )
    percent = read(tmp_path / "each.tif")
    assert percent.shape[0] == 7
    assert set(percent[:, voted == 0].ravel()) == {255}
    assert np.abs(percent[:, voted > 0].sum(axis=0, dtype=int) - 100).max() <= 2
    result.lattice.fill()
    census = Census.of(result.lattice, result.training.model)
    for threshold in (20, 80):
        choose(session, decision=Decision(WATER, threshold))
        codes, _ = exported(session, result, tmp_path)
        assert np.array_equal(codes == WATER, (percent[WATER - 1] >= threshold) & (voted > 0))
        assert np.array_equal(codes > 0, voted > 0)
        area = np.count_nonzero(codes == WATER) * 28.5**2 / 1e4
        assert census.areas(session.settings.decision)[WATER] == pytest.approx(area, rel=0.05)
    choose(session, decision=Decision(floor=60))
    codes, kept = exported(session, result, tmp_path)
    assert np.array_equal(codes, voted * (confidence >= 60))
    assert np.array_equal(kept, confidence)
    edit_map(session, EditTool.POLYGON, box(session), WATER, only=0)
    assert np.array_equal(exported(session, result, tmp_path)[0][BOX] > 0, voted[BOX] > 0)


def test_a_threshold_ends_with_its_class(session):
    choose(session, decision=Decision(WATER, 20, 40))
    session.remove_class(WATER)
    assert session.add_class("Quarry").code == WATER
    assert (session.settings.decision.target, session.settings.decision.floor) == (None, 40)


def test_the_hardest_pair_is_one_that_the_map_really_confuses(session, truth, tmp_path):
    result = trained(session)
    result.lattice.fill()
    pairs = Census.of(result.lattice, result.training.model).hard_pairs()
    assert len(pairs) == 6
    assert WATER not in pairs[0][:2]
    assert WATER in pairs[-1][:2]


def test_one_class_makes_no_map_until_there_is_something_else(session):
    labels = session.labels()
    session.label(labels.pixels[labels.codes != WATER], ERASED, StepSource.CLICK)
    with pytest.raises(QuadratError, match="labels of two classes"):
        Results.of(session, trained(session))
    rest = add_the_rest(session)
    assert add_the_rest(session) == rest
    session.label(labels.pixels[labels.codes != WATER], rest.code, StepSource.CLICK)
    assert ProjectMap.of(session, trained(session))


def test_a_drawn_polygon_is_exported_as_it_was_drawn(session, tmp_path):
    grid, drawn = session.scene.grid, shapely.Polygon([(200.31, 100.13), (230.77, 104.91), (210.23, 131.69)])
    session.label(pixels_within(session.scene, drawn), FOREST, StepSource.REGION, outline=drawn.wkb)

    def polygon():
        LabelExport.of(session.project).write(tmp_path / "labels.gpkg")
        back = read_labels(tmp_path / "labels.gpkg", grid)
        assert np.array_equal(np.sort(back.pixels), session.labels().pixels)
        shapes = shapely.from_wkb(raw.read(tmp_path / "labels.gpkg")[2])
        [found] = to_pixel_space(shapes[shapely.area(shapes) > 0], grid)
        return found

    assert polygon().symmetric_difference(drawn).area < 1e-6
    session.label([112 * grid.width + 212], WATER, StepSource.CLICK)
    assert polygon().area == pytest.approx(drawn.area - 1)


@pytest.mark.parametrize("context", ["off", "on"])
def test_the_band_that_tells_the_classes_matters_most(context):
    random = np.random.default_rng(0)
    truth = np.kron(random.integers(1, 3, (6, 6)), np.ones((10, 10), int))
    values = random.normal(size=(4, 60, 60)).astype(np.float32)
    values[2] += 5 * truth
    scene = array_scene(values, SceneSpec(()))
    loop, pixels = LabellingLoop(scene, LoopSettings(context=context)), random.choice(3600, 60, False)
    model = loop.train(Labels.of(pixels, truth.flat[pixels])).model
    lattice = loop.features.lattice_for(model.space)
    lattice.fill()
    found = importances(lattice, model)
    assert "3" in found.bands[0].name
    assert found.bands[0].change > 0.3 > 0.1 > found.bands[1].change
    assert found.bands[0].alone > 0.9 > 0.2 > max(each.alone for each in found.bands[1:])
    assert not found.dates
