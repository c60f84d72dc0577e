"""Teaching an `ActiveLearner`, and carrying its work to a project and back."""

from contextlib import closing

import numpy as np
import pytest
import rasterio

import quadrat
from quadrat import QuadratError
from quadrat.edits import EditTool, PixelRuns
from quadrat.tiles import Window
from quadrat.workflow.session.finishing import edit_map
from quadrat.workflow.session.rounds import Rounds
from quadrat.workflow.session.starting import open_project

PLACES = [(1, 2), (3, 4), (5, 6)]


@pytest.fixture
def learner(scene):
    return quadrat.ActiveLearner(scene, context="off")


def taught(learner, tmp_path):
    learner.save(tmp_path / "taught.quadrat", overwrite=True)
    places, names = quadrat.open_project(tmp_path / "taught.quadrat").labels
    return dict(zip(map(tuple, places.tolist()), names, strict=True))


def test_every_way_to_give_places_means_the_same_pixels(scene, sparse, tmp_path):
    expected = {(row, column): str(sparse[row, column]) for row, column in np.argwhere(sparse).tolist()}
    for places in (
        np.argwhere(sparse),
        np.nonzero(sparse),
        sparse > 0,
        list(expected),
        np.argwhere(sparse) * 1.0,
    ):
        learner = quadrat.ActiveLearner(scene, context="off")
        learner.teach(places, sparse[sparse > 0])
        assert taught(learner, tmp_path) == expected


def test_a_number_is_its_value_however_it_is_written(learner, tmp_path):
    learner.teach(
        [*PLACES, (7, 8), (9, 9), (10, 10), (11, 11)], ["15", 15.0, np.uint8(15), " 512 ", "0", np.nan, None]
    )
    assert [(entry.name, entry.value) for entry in learner.classes] == [("15", 15), ("512", 512)]
    assert len(taught(learner, tmp_path)) == 4


def test_one_class_does_for_many_places_and_one_place_needs_no_list(learner, tmp_path):
    learner.teach(PLACES, "sea")
    learner.teach((3, 4), "land")
    assert taught(learner, tmp_path) == {(1, 2): "sea", (3, 4): "land", (5, 6): "sea"}


def test_a_name_and_a_number_are_one_class_only_if_that_was_declared(scene, learner, tmp_path):
    learner.teach(PLACES[:1], "sea")
    with pytest.raises(QuadratError, match="may mean “sea”"):
        learner.teach(PLACES[1:2], 1)
    declared = quadrat.ActiveLearner(scene, classes={1: "sea", 40: "land"}, context="off")
    declared.teach(PLACES, [1, "Sea", "40"])
    assert list(taught(declared, tmp_path).values()) == ["sea", "sea", "land"]


@pytest.mark.parametrize(
    ("places", "classes", "cause"),
    [
        (PLACES, [1, 2, -1], "no class"),
        (PLACES, [1, 2, "-1"], "no class"),
        (PLACES, [1, 2, 2.5], "no class"),
        (PLACES, np.array([True, False, True]), "False may be"),
        (PLACES, {"a", "b", "c"}, "no order"),
        (PLACES, [1, 2], "3 places and 2 classes"),
        ([(1, 2), (1, 2)], [1, 2], "two classes at once"),
        ([(1, 2), (-1, 4)], [1, 2], "no pixel"),
        ([(1, 2), (100, 4)], [1, 2], "no pixel"),
        ([(1.5, 2.5)], [1], "no pixel"),
        ([1, 2, 3, 4], [1, 2], "pairs"),
        ([(1, 2), (3,)], [1, 2], "pairs"),
        ((np.array([1, 2]), np.array([3, 4])), [1, 2], "two places, or rows and columns"),
    ],
)
def test_doubtful_answers_are_refused_together(learner, places, classes, cause):
    with pytest.raises(QuadratError, match=cause):
        learner.teach(places, classes)
    assert not learner.classes


def test_answers_of_0_and_1_make_no_map_of_1(learner, truth):
    places = learner.query()
    learner.teach(places, np.arange(len(places)) % 2)
    with pytest.raises(QuadratError, match="If 0 is a class"):
        learner.model.predict(learner.scene)


@pytest.mark.parametrize("in_memory", [False, True])
def test_the_window_goes_on_where_the_learner_stopped(cube, image, truth, in_memory, tmp_path):
    masked = np.ma.masked_array(cube, np.broadcast_to(np.arange(120) < 5, cube.shape))
    learner = quadrat.ActiveLearner(masked if in_memory else image, batch=12, context="off")
    for _ in range(2):
        places = learner.query()
        learner.teach(places, truth[*places.T] + 1)
    waiting = learner.query() @ (120, 1)
    learner.save(path := tmp_path / "work.quadrat")
    with closing(open_project(path)) as session:
        rounds = Rounds(session)
        assert (rounds.asked, rounds.open_questions) == (24, waiting.tolist())
        assert session.settings.loop.batch == 12 and session.classes == learner.classes
    with quadrat.open_project(path) as project:
        assert (project.model.predict(project.scene) == learner.model.predict(learner.scene)).all()
        assert not np.isin(project.learner().query() @ (120, 1), project.labels[0] @ (120, 1)).any()


def test_saving_never_loses_work_done_in_the_window(learner, tmp_path):
    learner.teach(PLACES, [1, 2, 2])
    for _ in range(2):
        learner.save(path := tmp_path / "work.quadrat")
    with closing(open_project(path)) as session:
        Rounds(session).answer([500], [1])
    with pytest.raises(QuadratError, match="overwrite=True"):
        learner.save(path)
    with pytest.raises(QuadratError, match=r"\.quadrat"):
        learner.save(tmp_path / "work.tif")
    assert len(quadrat.open_project(path).labels[1]) == 4


@pytest.mark.usefixtures("qapp")
def test_a_project_gives_its_edited_map_and_its_export_and_stays_as_it_was(learner, sparse, tmp_path):
    learner.teach(np.nonzero(sparse), sparse[sparse > 0])
    learner.save(path := tmp_path / "work.quadrat")
    with closing(open_project(path)) as session:
        edit_map(
            session, next(iter(EditTool)), PixelRuns.of(np.ones((9, 9), bool), Window(0, 0, 9, 9), 120), 15
        )
    before, expected = path.read_bytes(), learner.model.predict(learner.scene)
    expected[:9, :9] = 15
    with quadrat.open_project(path) as project:
        assert project.write_map(tmp_path / "map.tif")["15"] == (expected == 15).sum()
        files = {file.name: file for file in project.export(tmp_path / "out", author="Survey office")}
        with pytest.raises(QuadratError, match="input"):
            project.model.save(path)
    with rasterio.open(files["map.tif"]) as dataset:
        assert (dataset.read(1) == expected).all()
    assert "Survey office" in files["report.html"].read_text("utf-8") and path.read_bytes() == before
