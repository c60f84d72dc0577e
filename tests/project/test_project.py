import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from image_files import cube, opened, write_raster
from quadrat.labels import ERASED, Labels, Role
from quadrat.legend import MapClass
from quadrat.messages import QuadratError
from quadrat.project.history import Recode, SetClasses, SetLabels, StepSource
from quadrat.project.project import Project
from quadrat.project.scene_record import SceneRecord

CLASSES = (MapClass(1, "'; DROP TABLE steps; --", "#000000"), MapClass(2, "水体", "#0000ff", left_out=True))


def new_project(folder):
    project = Project(folder / "p.quadrat", create=True)
    with closing(opened(write_raster(folder / "image.tif", cube()))) as scene:
        project.put_scene(SceneRecord.of(scene))
    project.log.record(StepSource.SETUP, SetClasses(CLASSES))
    return project


def label(project, pixels, codes):
    project.log.record(StepSource.CLICK, SetLabels(1, Role.TRAINING, Labels.of(pixels, codes)))


def labels_of(project):
    labels = project.log.state.labels(1, Role.TRAINING)
    return dict(zip(labels.pixels.tolist(), labels.codes.tolist(), strict=True))


CODES = st.sampled_from([ERASED, 0, 1, 2])
STEPS = st.one_of(
    st.sampled_from(["undo", "redo"]),
    st.dictionaries(st.integers(0, 12) | st.just(10**11 - 1), CODES, min_size=1),
    st.tuples(st.integers(1, 2), CODES),
)


@given(st.lists(STEPS, max_size=14))
def test_the_log_agrees_with_a_plain_dictionary_and_reopens_the_same(tmp_path_factory, steps):
    done, undone = [{}], []
    with closing(new_project(tmp_path_factory.mktemp("log"))) as project:
        for step in steps:
            if step == "undo":
                project.log.undo()
                undone += [done.pop()] if len(done) > 1 else []
            elif step == "redo":
                project.log.redo()
                done += [undone.pop()] if undone else []
            else:
                if isinstance(step, dict):
                    label(project, list(step), list(step.values()))
                    after = done[-1] | step
                else:
                    project.log.record(StepSource.CLASSES, Recode(*step))
                    after = {pixel: step[1] if code == step[0] else code for pixel, code in done[-1].items()}
                done, undone = [*done, {pixel: code for pixel, code in after.items() if code != ERASED}], []
            assert labels_of(project) == done[-1]
    with closing(Project(project.path)) as reopened:
        assert labels_of(reopened) == done[-1]
        assert reopened.log.state.classes == CLASSES
        assert (reopened.log.next is not None) == bool(undone)


def test_a_region_of_a_million_pixels_takes_little_room(tmp_path):
    with closing(new_project(tmp_path)) as project:
        label(project, (np.arange(1000)[:, None] * 10980 + np.arange(1000)).ravel(), 1)
    assert project.path.stat().st_size < 250_000


def test_a_full_disk_refuses_the_step_and_loses_nothing(tmp_path):
    with closing(new_project(tmp_path)) as project:
        label(project, [5], [1])
        project.log.database.rows("PRAGMA max_page_count = 1")
        with pytest.raises(QuadratError, match="full"):
            label(project, np.random.default_rng(0).integers(0, 10**9, 50_000), 2)
        assert labels_of(project) == {5: 1}
        project.log.database.rows("PRAGMA max_page_count = 100000")
        label(project, [6], [2])
    with closing(Project(project.path)) as reopened:
        assert labels_of(reopened) == {5: 1, 6: 2}


def test_one_writer_and_any_readers(tmp_path):
    (tmp_path / "other").mkdir()
    with closing(new_project(tmp_path)) as project, closing(new_project(tmp_path / "other")) as other:
        label(project, [5], [1])
        for attempt in (lambda: Project(project.path), lambda: other.save_as(project.path)):
            with pytest.raises(QuadratError, match="another Quadrat window"):
                attempt()
        with closing(Project(project.path, read_only=True)) as reader:
            assert labels_of(reader) == {5: 1}
    assert sorted(path.name for path in tmp_path.iterdir()) == ["image.tif", "other", "p.quadrat"]


def test_saving_never_replaces_a_file_that_is_not_a_project(tmp_path):
    with (
        closing(new_project(tmp_path)) as project,
        pytest.raises(QuadratError, match="not a Quadrat project"),
    ):
        project.save_as(tmp_path / "image.tif")


def test_the_image_is_found_when_the_folder_moves_and_when_the_project_moves_alone(tmp_path):
    (first := tmp_path / "first").mkdir()
    with closing(new_project(first)) as project:
        scene_id = project.scenes[1]
    shutil.copy(first / "p.quadrat", tmp_path)
    with closing(Project(tmp_path / "p.quadrat")) as alone:
        assert alone.scenes[1] == scene_id
    second = first.rename(tmp_path / "second")
    with closing(Project(second / "p.quadrat")) as moved:
        assert moved.scenes[1].spec.paths == (second.resolve() / "image.tif",)


def test_a_newer_format_is_refused_untouched(tmp_path):
    new_project(tmp_path).close()
    with closing(sqlite3.connect(tmp_path / "p.quadrat")) as connection:
        connection.execute("PRAGMA user_version = 99")
    before = (tmp_path / "p.quadrat").read_bytes()
    with pytest.raises(QuadratError, match="newer Quadrat"):
        Project(tmp_path / "p.quadrat")
    assert (tmp_path / "p.quadrat").read_bytes() == before


@given(st.integers(0, 40_000), st.binary(min_size=1, max_size=2000), st.booleans())
def test_a_damaged_project_raises_only_our_error(tmp_path_factory, offset, noise, cut):
    with closing(new_project(tmp_path_factory.mktemp("damaged"))) as project:
        label(project, range(500), 1)
    whole = project.path.read_bytes()
    offset %= len(whole)
    project.path.write_bytes(whole[:offset] + (b"" if cut else noise + whole[offset + len(noise) :]))
    try:
        Project(project.path).close()
    except QuadratError as error:
        assert "p.quadrat" in str(error)
