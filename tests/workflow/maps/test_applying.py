"""A model knows its pixel size and its ground."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest
import rasterio
from affine import Affine

import quadrat as api
from command_line import quadrat, quadrat_json
from quadrat.learning import selection
from quadrat.workflow.batch import jobs
from quadrat.workflow.batch.batch import Batch
from quadrat.workflow.maps import applying, training_ground
from trained_models import pines_arrays, write_image


def read(path):
    with rasterio.open(path) as dataset:
        return dataset.read()


def few_labels(truth, count=30):
    labels, random = np.zeros_like(truth), np.random.default_rng(0)
    for value in np.unique(truth):
        labels.flat[random.permutation(np.flatnonzero(truth == value))[:count]] = value
    return labels


def placed(values, metres=20):
    return api.open_scene(values, transform=Affine(metres, 0, 500_000, 0, -metres, 4_480_000), crs=32616)


@pytest.fixture(scope="module")
def cube():
    return pines_arrays()[0][5::33, :144, :144].astype(np.float32)


@pytest.fixture(scope="module")
def model(cube):
    return api.train(placed(cube), few_labels(pines_arrays()[1][:144, :144], 12), features="bands,smoothing")


@pytest.fixture(scope="module")
def foreign(cube):
    """Every band has its usual level, so only the combinations of values are new."""
    shuffled = np.random.default_rng(0).permuted(cube.reshape(6, -1), axis=1).reshape(cube.shape)
    middles = np.median(cube, axis=(1, 2), keepdims=True)
    return middles + 3 * (shuffled - middles)


def test_foreign_ground_is_refused_with_the_cure_and_mapped_anyway(model, foreign, tmp_path):
    model.save(tmp_path / "m.qmodel")
    command = (
        "apply",
        tmp_path / "m.qmodel",
        write_image(tmp_path / "other.tif", foreign),
        "--out",
        tmp_path / "map.tif",
    )
    refusal = quadrat(*command)
    assert refusal.status == 2 and all(words in refusal.err for words in ("other.tif", "season", "--anyway"))
    assert not (tmp_path / "map.tif").exists()
    assert quadrat_json(*command, "--anyway")["unfamiliar"] > 0.9 and read(tmp_path / "map.tif").all()


@pytest.mark.parametrize("is_large", [False, True])
def test_the_share_is_that_of_the_ground(model, cube, foreign, is_large, tmp_path, monkeypatch):
    if is_large:
        monkeypatch.setattr(training_ground, "_SMALL_SCENE_PIXELS", 0)
        monkeypatch.setattr(applying, "_LARGE_SCENE_PIXELS", 0)
    half = placed(np.concatenate([cube, cube[..., ::-1], foreign, foreign], axis=2))
    assert model.write_map(half, tmp_path / "map.tif").unfamiliar == pytest.approx(0.5, abs=0.07)
    assert model.unfamiliar_share(half) == pytest.approx(0.5, abs=0.1)
    done = []
    with pytest.raises(applying.UnfamiliarGround):
        model.write_map(placed(foreign), tmp_path / "map.tif", progress=done.append)
    assert bool(done) != is_large


def test_a_map_made_in_parts_is_judged_as_a_whole(model, cube, foreign, tmp_path):
    model.save(tmp_path / "m.qmodel")
    (scenes := tmp_path / "scenes").mkdir()
    for name, count in (("half", 6), ("most", 11)):
        write_image(
            scenes / f"{name}.tif", np.concatenate([foreign] * count + [cube] * (12 - count), axis=2)[:, :40]
        )
    outcomes = {}
    for job in Batch.plan(tmp_path / "m.qmodel", [scenes], tmp_path / "maps").jobs:
        job.parts_folder.parent.mkdir(parents=True, exist_ok=True)
        parts = jobs.start(job, 1)
        assert len(parts) == 4
        for part in parts:
            jobs.map_part(job, part)
        outcomes[job.name] = (
            jobs.attempt(job, partial(jobs.finish, job, parts)).problem or job.current_record().unfamiliar
        )
    assert outcomes["half"] == pytest.approx(0.5, abs=0.08) and "--anyway" in outcomes["most"]


def test_a_model_with_no_record_maps_as_before(model, foreign, tmp_path):
    old = replace(model, saved=replace(model.saved, ground=None))
    assert old.write_map(placed(foreign), tmp_path / "map.tif").unfamiliar is None
    assert (old.predict(placed(foreign, 5)) == model.predict(placed(foreign), anyway=True)).all()


def test_finer_pixels_give_the_same_map_on_their_own_grid(model, cube):
    fine = cube.repeat(4, axis=1).repeat(4, axis=2)
    fine[:, 101, 50:70] = np.nan
    expected = model.predict(placed(cube)).repeat(4, axis=0).repeat(4, axis=1) * np.isfinite(fine[0])
    assert (model.predict(placed(fine, 5)) == expected).all()


def test_far_coarser_pixels_are_refused_at_once(model, cube):
    with pytest.raises(api.QuadratError, match="too coarse"):
        model.predict(placed(cube, 500))
    assert model.predict(placed(cube, 500), anyway=True).all()


def test_a_model_of_5_cm_maps_20_cm(cases, weights):
    folder = cases / "other-pixel-size"
    api.train(folder / "ortho_5cm.tif", folder / "points.geojson").save("m.qmodel")
    assert (
        quadrat_json("apply", "m.qmodel", folder / "ortho_20cm.tif", "--out", "map.tif")["unfamiliar"] < 0.2
    )
    truth = read(folder / "truth.tif")
    assert (read("map.tif") == truth)[truth > 0].mean() > 0.92


@pytest.mark.parametrize(("context", "uses_surroundings"), [("off", False), ("auto", False), ("auto", True)])
def test_an_august_model_refuses_april_and_takes_september(shared, context, uses_surroundings, monkeypatch):
    monkeypatch.setattr(selection, "_SHARES_OF_SURROUNDINGS", (0.7 * uses_surroundings,))
    folder = shared / "data" / "s2_france_crops"
    model = api.train(
        folder / "image_2018-08-26.tif", few_labels(read(folder / "truth.tif")[0]), context=context
    )
    assert ("smoothing" in model.features) == uses_surroundings
    assert model.predict(folder / "image_2018-09-20.tif").any()
    with pytest.raises(api.QuadratError, match="2018-04-18, and the model of 2018-08-26, another season"):
        model.predict(folder / "image_2018-04-18.tif")
    own = read(folder / "image_2018-08-26.tif")
    chips = (own[:, row : row + 12, 120:132] for row in range(0, 220, 20))
    assert max(model.unfamiliar_share(api.open_scene(chip, band_axis=0)) for chip in chips) < 0.8
