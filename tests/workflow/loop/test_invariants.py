"""A map gets better with every right label, however it is given: on spectral, aerial and radar scenes."""

import numpy as np
import pytest
import rasterio

import invariants
import quadrat
from made_scenes import fields, painted, truth_of
from quadrat.learning.settings import LoopSettings
from quadrat.progress import no_progress
from quadrat.workflow.experiments.simulation import Plan, simulate
from quadrat.workflow.loop.loop import LabellingLoop
from quadrat.workflow.maps import lattice
from quadrat.workflow.session.rounds import Rounds
from quadrat.workflow.session.starting import open_project

SCENES = ("indian_pines", "s2_france_crops@2018-08-26", "houston2018_rgb", "flood_spain_s1")


@pytest.fixture(scope="module", params=SCENES)
def files(request, shared, weights_folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("QUADRAT_WEIGHTS", str(weights_folder))
        yield invariants.files_of(shared / "data", request.param)


@pytest.fixture(scope="module")
def ground(files):
    with invariants.ground(*files) as opened:
        yield opened


def test_the_whole_truth_maps_as_well_as_a_sample_of_it(ground):
    assert invariants.whole_truth_loss(ground, 1) < 1


def test_fields_that_chain_into_one_site_keep_a_sound_accuracy_and_confidence(shared):
    """Fields that have no label are mapped 44 to 60% right here. Chance is 17%."""
    with invariants.ground(*invariants.files_of(shared / "data", SCENES[1])) as france:
        training = france.loop().train(france.regions())
        by_site, by_field = (
            np.mean(training.check(as_the_map).predicted == training.labels.codes)
            for as_the_map in (True, False)
        )
        assert by_field / 2 < by_site <= by_field
        assert training.model.predict(france.tested[1]).confidence.mean() > 44


def test_a_labelled_block_maps_the_rest_as_well_as_a_sample_of_it(ground):
    assert invariants.block_loss(ground, 4) < 1


def test_strokes_are_as_good_as_their_points(ground):
    assert invariants.stroke_loss(ground, 3) <= 0


@pytest.mark.parametrize("crowded", [False, True])
def test_further_answers_do_not_spoil_the_map(ground, crowded):
    assert invariants.further_answers_loss(ground, 1, 400, 80, crowded) < 1.5


@pytest.mark.parametrize("grain", [0, 3])
def test_a_layer_of_noise_costs_little(ground, files, grain, tmp_path):
    layer = invariants.write_noise(files[0][0], tmp_path / "noise.tif", grain)
    with invariants.ground(*files, layer) as with_layer:
        assert invariants.layer_loss(ground, with_layer, 2) < 1
        assert any("at random" in str(note) for note in with_layer.features.notes) == (not grain)


@pytest.mark.parametrize("classifier", ["svm", "logistic", "forest"])
def test_the_likeliest_class_is_the_mapped_class(ground, classifier):
    model, samples = ground.loop(classifier=classifier).train(ground.points(100, 0)).model, ground.tested[1]
    codes, _, percent = model.predict_with_probabilities(samples, np.ones(len(samples), bool))
    assert np.array_equal(codes, ground.mapped(model))
    assert np.array_equal(model.classifier.codes[percent.argmax(axis=1)], codes)


def test_the_window_the_api_and_simulate_ask_the_same_all_over_the_scene(tmp_path, monkeypatch):
    monkeypatch.setattr(lattice, "_SECONDS_FOR_FIRST_TILES", 0)
    truth = np.tile(fields(128, 32), (1, 40))
    made, path = painted(truth, noise=1.5), tmp_path / "strip.tif"
    with rasterio.open(path, "w", "GTiff", *truth.shape[::-1], 5, dtype="float32") as image:
        image.write(made.read(made.grid.window).values)
    learner, asked = quadrat.ActiveLearner(path, classes=list("abcd")), []
    learner.save(tmp_path / "strip.quadrat")
    for _ in range(5):
        places = learner.query()
        learner.teach(places, truth[*places.T])
        asked.append(np.ravel_multi_index(places.T, truth.shape))
    assert len(np.unique(np.concatenate(asked) % truth.shape[1] // 512)) >= 9

    [run] = simulate(learner.scene, truth_of(truth), Plan(("ba-al",), 50, 1, pool="scene"))["ba-al"]
    assert np.array_equal(run.answers.pixels, np.sort(np.concatenate(asked)))

    session = open_project(tmp_path / "strip.quadrat")
    rounds = Rounds(session)
    for pixels in asked:
        rounds.accept(rounds.job(ask=True, hurried=True)(no_progress))
        assert rounds.open_questions == pixels.tolist()
        rounds.answer(pixels.tolist(), truth.ravel()[pixels].tolist())
    session.close()


def test_a_hurried_round_does_not_wait_for_a_large_scene(monkeypatch):
    monkeypatch.setattr(lattice, "_SECONDS_FOR_FIRST_TILES", 0)
    loop = LabellingLoop(painted(np.tile(fields(32, 16), (1, 256))), LoopSettings())
    assert len(loop.ask(loop.train(truth_of(np.zeros(1))), 1, hurried=True).pixels) == 10
    assert loop.features.lattice.share_done == 0.25


def test_keeping_off_edges_loses_no_class_of_small_patches(shared):
    """Oats and two more classes of Indian Pines have under 50 pixels each, nearly all on an edge."""
    with invariants.ground(*invariants.files_of(shared / "data", "indian_pines")) as ground:
        for seed in range(2):
            loop = LabellingLoop(ground.scene, LoopSettings(context="off", seed=seed), ground.truth.pixels)
            *_, (answers, _) = invariants.answered(ground, loop, 160)
            assert len(set(answers.codes.tolist())) >= 15
