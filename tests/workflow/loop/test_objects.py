"""Aerial and radar imagery, with the pretrained networks and without."""

import shutil

import numpy as np
import pytest
import rasterio

import invariants
from command_line import quadrat, quadrat_json
from image_files import opened, whole, write_raster
from made_scenes import answer_rounds, fields, free_labels, painted, samples_at
from quadrat.features.networks.network import NetworkExtractor
from quadrat.io.folders import cache_folder
from quadrat.labels import Labels
from quadrat.learning.settings import LoopSettings
from quadrat.workflow.loop.loop import LabellingLoop
from quadrat.workflow.loop.scene_features import SceneFeatures


def simulated(folder, *options):
    plan = ("--truth", folder / "truth.tif", "--budget", 80, "--seeds", 1, *options)
    report = quadrat_json("simulate", folder / "image.tif", *plan)
    return report["strategies"]["ba-al"][-1]["overall_accuracy"], report["features"]


def test_the_networks_lift_an_aerial_map(shared, weights):
    accuracy, features = simulated(shared / "data/isprs_potsdam")
    assert accuracy > 0.95 and features["dino"] > 0.1


def test_without_weights_texture_serves_and_the_tail_of_radar_power_is_drawn_in(shared):
    accuracy, features = simulated(shared / "data/polsar_flevoland")
    assert accuracy > 0.88 and "texture" in features and "dino" not in features


def test_smoothing_gives_way_where_most_fields_have_no_label(shared):
    with invariants.ground(*invariants.files_of(shared / "data", "s2_france_crops")) as ground:
        spread, crowded = (ground.points(200, 0, where) for where in (None, ground.corner(0.5)))
        weights = [ground.loop().train(each).space.weights.get("smoothing", 0) for each in (spread, crowded)]
    assert weights[1] < min(0.35, weights[0])


def test_fine_detail_sharpens_buildings_and_is_saved_in_the_model(shared, weights, tmp_path):
    paths = {name: tmp_path / f"{name}.tif" for name in ("image", "truth", "labels", "map", "again")}
    for name in ("image", "truth"):
        with rasterio.open(shared / f"data/whu_buildings/{name}.tif") as whole_scene:
            write_raster(paths[name], whole_scene.read(window=((1024, 1408), (3072, 3456))), crs=None)
    truth = whole(opened(paths["truth"])).values
    write_raster(paths["labels"], truth * (np.random.default_rng(0).random(truth.shape) < 0.002), crs=None)
    found = {}
    for detail in ("quick", "fine"):
        outputs = ("--out", paths["map"], "--save-model", tmp_path / "roofs.qmodel", "--overwrite")
        quadrat_json("classify", paths["image"], "--labels", paths["labels"], "--detail", detail, *outputs)
        found[detail] = quadrat_json("assess", paths["map"], "--reference", paths["truth"])["mean_iou"]
    assert found["fine"] > found["quick"] + 0.005
    quadrat_json("apply", tmp_path / "roofs.qmodel", paths["image"], "--out", paths["again"])
    assert np.array_equal(*(whole(opened(paths[name])).values for name in ("map", "again")))


def test_fine_detail_says_when_it_is_not_used_and_refuses_fixed_features(pines, weights, tmp_path):
    job = ("classify", pines / "image.tif", "--labels", pines / "train_rois.txt", "--detail", "fine")
    outcome = quadrat(*job, "--out", tmp_path / "map.tif")
    assert outcome.status == 0 and "Fine detail is not used" in " ".join(outcome.err.split())
    assert quadrat(*job, "--features", "bands", "--out", tmp_path / "other.tif").status == 2


def test_no_network_is_run_on_a_hyperspectral_cube(pines, weights):
    assert "dino" not in SceneFeatures(opened(pines / "image.tif"), LoopSettings()).pipeline


@pytest.fixture
def aerial(shared, tmp_path):
    """The image, and the options that train on a few of its labels."""
    folder = shared / "data/isprs_potsdam"
    with rasterio.open(folder / "truth.tif") as truth:
        profile, codes = truth.profile, truth.read()
    with rasterio.open(tmp_path / "labels.tif", "w", **profile) as labels:
        labels.write(codes * (np.random.default_rng(0).random(codes.shape) < 0.001))
    return folder / "image.tif", "--labels", tmp_path / "labels.tif"


def test_without_weights_the_analyst_is_told_how_to_get_them(aerial, tmp_path):
    outcome = quadrat("classify", *aerial, "--out", tmp_path / "map.tif")
    assert outcome.status == 0 and "quadrat weights" in " ".join(outcome.err.split())
    refused = quadrat("classify", *aerial, "--features", "dino", "--out", tmp_path / "other.tif")
    assert refused.status and "quadrat weights" in " ".join(refused.err.split())


def test_a_model_maps_alike_from_the_cache_and_without_and_names_its_weights(
    aerial, weights, tmp_path, monkeypatch
):
    model, maps = tmp_path / "aerial.model", [tmp_path / f"{name}.tif" for name in "abcd"]
    fixed = ("--features", "components,resnet", "--save-model", model)
    report = quadrat_json("classify", *aerial, *fixed, "--out", maps[0])
    assert report["features"].keys() == {"components", "resnet"}
    with monkeypatch.context() as patch:
        patch.setattr(NetworkExtractor, "describe", None)
        quadrat_json("apply", model, aerial[0], "--out", maps[1])
    shutil.rmtree(cache_folder())
    quadrat_json("apply", model, aerial[0], "--out", maps[2])
    first, *others = (whole(opened(path)).values for path in maps[:3])
    assert all(np.array_equal(first, other) for other in others)
    monkeypatch.delenv("QUADRAT_WEIGHTS")
    refused = quadrat("apply", model, aerial[0], "--out", maps[3])
    assert refused.status and "timm/resnet18.a1_in1k" in refused.err and not maps[3].exists()


def test_a_stroke_changes_little_of_a_real_map(carolina):
    truth = whole(opened(carolina / "strata.tif")).values[0].clip(0).astype(np.uint8)
    scene = opened(*sorted(carolina.glob("lsat*.tif")))
    loop = LabellingLoop(scene, LoopSettings())
    answers, before = answer_rounds(loop, truth, 8)
    samples = samples_at(loop, scene.sample(5000).pixels)
    stroke = (np.arange(200, 203)[:, None] * truth.shape[1] + np.arange(200, 224)).ravel()
    code = np.bincount(truth.ravel()[stroke]).argmax()
    after = loop.train(
        answers.updated([Labels.of(stroke, np.full(72, code), np.ones(72, int))]), before.state
    )
    assert np.mean(after.model.predict(samples).codes != before.model.predict(samples).codes) < 0.04


def test_the_stray_edge_of_a_stroke_does_not_outweigh_its_centre():
    truth = fields()
    scene = painted(truth, noise=0.1)
    loop = LabellingLoop(scene, LoopSettings(context="off"))
    centres = (np.arange(7, 60, 15)[:, None] * 60 + np.arange(7, 60, 15)).ravel()
    # Its lowest row has slipped into the next field.
    stroke = (np.arange(11, 16)[:, None] * 60 + np.arange(15)).ravel()
    drawn = Labels.of(stroke, np.full(75, truth[0, 0]), np.ones(75, int))
    model = loop.train(free_labels(centres, truth).updated([drawn])).model
    neighbour = np.flatnonzero(truth == truth[15, 0])
    assert np.mean(model.predict(samples_at(loop, neighbour)).codes == truth[15, 0]) > 0.95
