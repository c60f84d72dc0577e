import csv
import json

import numpy as np
import pytest
import rasterio
import shapely
from affine import Affine
from hypothesis import given
from hypothesis import strategies as st
from rasterio.crs import CRS

import quadrat
from collection_files import image_and_truth, write_images
from command_line import quadrat as run
from command_line import quadrat_json
from image_files import opened, write_raster
from quadrat.io.collection_grid import CollectionGrid, Places, renumbered
from quadrat.io.exports.label_writer import read_points, write_labels
from quadrat.io.exports.vector_file import write_features
from quadrat.io.grid import Grid
from quadrat.io.labels.label_set import LabelOptions
from quadrat.learning.settings import LoopSettings
from quadrat.legend import MapClass
from quadrat.messages import QuadratError
from quadrat.workflow.label_files import read_label_files
from quadrat.workflow.loop.scene_features import SceneFeatures
from quadrat.workflow.maps import lattice
from quadrat.workflow.maps.feature_store import FeatureStore

pytestmark = pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")
NO_PLACE = {"crs": None, "transform": None}
NAMES = ("north", "south")
TRUTHS = [image_and_truth(name)[1] for name in (*NAMES, "east")]


def collection(*paths):
    return quadrat.open_scene(*paths, combine="collection")


def strip(path, left, right):
    shapes = shapely.to_wkb([shapely.box(left, 3_990_000, right, 4_010_000)])
    write_features(path, "strip", {}, CRS.from_epsg(32633), "Polygon", shapes)
    return path


def answer(learner):
    places = learner.query()
    learner.teach(places, [int(TRUTHS[image][row, column]) for image, row, column in places])
    return places


@given(st.lists(st.tuples(st.integers(1, 1500), st.integers(1, 1500)), min_size=2, max_size=5), st.data())
def test_a_place_stays_when_images_are_added(sizes, data):
    grids = [Grid(*size) for size in sizes]
    before, after = (CollectionGrid.of(own, [""] * len(own)) for own in (grids[:-1], grids))
    image = data.draw(st.integers(0, len(grids) - 2))
    place = image, *(data.draw(st.integers(0, side - 1)) for side in grids[image].window[2:])
    pixels = renumbered(before.pixels(Places(*np.array(place)[:, None])), before, after)
    assert tuple(np.ravel(after.places(pixels))) == place


def test_features_are_those_of_each_image_alone(tmp_path):
    paths = write_images(tmp_path)
    scene = collection(*paths)
    features = SceneFeatures(scene, LoopSettings())
    extractors = features.lattice.extractors
    assert extractors
    for number, path in enumerate(paths):
        alone = opened(path)
        pixels = np.arange(alone.grid.window.size)
        expected = FeatureStore(alone).at(pixels, extractors)[0]
        found, valid = features.store.at(scene.grid.from_image(number, pixels), extractors)
        assert valid.all()
        for name, block in expected.blocks.items():
            np.testing.assert_array_equal(found.blocks[name], block)


def test_classify_pairs_folders_and_writes_each_image_on_its_own_grid(tmp_path):
    write_images(tmp_path, ["north"], **NO_PLACE)
    write_images(tmp_path, ["south"], crs="EPSG:4326", transform=Affine(1e-4, 0, 9, 0, -1e-4, 50))
    maps, model = tmp_path / "maps", tmp_path / "both.qmodel"
    arguments = "classify", tmp_path / "images", "--combine", "collection", "--labels", tmp_path / "masks"
    result = quadrat_json(*arguments, "--out", maps, "--confidence", maps, "--save-model", model)
    assert [each["name"] for each in result["images"]] == list(NAMES)
    for name, truth in zip(NAMES, TRUTHS, strict=False):
        image = tmp_path / "images" / f"{name}.tif"
        with rasterio.open(maps / f"{name}.tif") as made, rasterio.open(image) as source:
            assert (made.crs, made.transform) == (source.crs, source.transform)
            assert (made.read(1) == truth).mean() > 0.98
            np.testing.assert_array_equal(made.read(1), quadrat.load_model(model).predict(image))
    with (maps / "areas_by_image.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert sum(int(row["pixels"]) for row in rows) == TRUTHS[0].size + TRUTHS[1].size
    assert {(row["image"], bool(row["hectares"])) for row in rows} == {("north", False), ("south", True)}
    assert "already exists" in run(*arguments, "--out", maps).err
    assert run(*arguments, "--out", tmp_path / "images", "--overwrite").status


def test_the_image_options_hold_for_every_image(tmp_path):
    write_images(tmp_path, ["north"])
    write_images(tmp_path, ["south"], transform=Affine(30, 0, 600_000, 0, -30, 4_000_000))
    options = (
        "--combine",
        "collection",
        "--pixel-size",
        20,
        "--band-names",
        "blue,green,red,nir",
        "--index",
        "NDVI",
    )
    about = quadrat_json("info", tmp_path / "images", "--labels", tmp_path / "masks", *options)
    assert [each["width"] for each in about["images"]] == [35, 90] and about["band_names"][-1] == "NDVI"
    assert "differ in pixel size" in " ".join(about["notes"]) and len(about["classes"]) == 3


def test_a_mask_or_an_area_may_miss_some_images_but_not_all(tmp_path):
    paths = write_images(tmp_path, ["north", "south", "east"])
    # The area holds the first two images, and the mask ten columns of the second.
    area, mask, far = (
        strip(tmp_path / f"{left}.gpkg", left, right)
        for left, right in ((499_000, 503_500), (502_000, 502_100), (700_000, 701_000))
    )
    counts = quadrat.open_scene(paths, combine="collection", area_file=area, masks=mask).area_counts()
    assert counts == (60 * 70 + 45 * 80, 45 * 10, 50 * 40, 0)
    with pytest.raises(QuadratError, match="wholly outside"):
        quadrat.open_scene(paths, combine="collection", masks=far)


def test_simulate_takes_a_collection(tmp_path):
    options = "--combine", "collection", "--truth", tmp_path / "masks", "--budget", 20, "--seeds", 1
    result = quadrat_json("simulate", *write_images(tmp_path), *options)
    assert result["strategies"]["ba-al"][-1]["overall_accuracy"] > 0.9


def test_one_vector_file_labels_many_images_and_counts_what_lies_on_none(tmp_path):
    scene, path = collection(*write_images(tmp_path)), tmp_path / "points.geojson"
    points = [("a", 500_015), ("b", 502_025), ("b", 509_000)]
    features = [
        {
            "type": "Feature",
            "properties": {"class": name},
            "geometry": {"type": "Point", "coordinates": [x, 3_999_965]},
        }
        for name, x in points
    ]
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    [found] = read_label_files([path], scene, LabelOptions())
    assert np.column_stack(scene.grid.places(found.pixels)).tolist() == [[0, 3, 1], [1, 3, 2]]
    assert "none of the images: 1" in " ".join(map(str, found.summary()))


def test_a_coco_file_labels_only_the_pictures_that_it_names(tmp_path):
    scene, path = collection(*write_images(tmp_path, **NO_PLACE)), tmp_path / "coco.json"
    content = {
        "images": [{"id": 7, "file_name": "south.jpg"}],
        "categories": [{"id": 1, "name": "roof"}],
        "annotations": [{"image_id": 7, "category_id": 1, "segmentation": [[2, 2, 6, 2, 6, 5, 2, 5]]}],
    }
    path.write_text(json.dumps(content))
    [found] = read_label_files([path], scene, LabelOptions())
    assert scene.grid.places(found.pixels).images.tolist() == [1] * 12


@pytest.mark.parametrize("suffix", [".gpkg", ".csv"])
@pytest.mark.parametrize("south", [{}, NO_PLACE, {"crs": "EPSG:32632"}])
def test_exported_labels_come_back_to_their_own_images(tmp_path, suffix, south):
    scene = collection(*write_images(tmp_path, ["north"]), *write_images(tmp_path, ["south"], **south))
    pixels = scene.grid.pixels(Places(*np.array([[0, 5, 6], [1, 5, 6], [1, 5, 7], [1, 40, 80]]).T))
    classes, path = [MapClass(1, "a", "#ff0000"), MapClass(2, "b", "#00ff00")], tmp_path / f"out{suffix}"
    for groups in (np.array([0, 1, 1, 2]), None):
        write_labels(path, scene.grid, classes, pixels, np.array([1, 2, 2, 1]), groups)
        [found] = read_label_files([path], scene, LabelOptions())
        assert sorted(found.pixels) == pixels.tolist()
    np.testing.assert_array_equal(read_points(path, scene.grid)[0], pixels)


def test_train_takes_images_and_labels_in_the_same_order(tmp_path):
    arrays = [image_and_truth(name)[0] for name in NAMES]
    maps = quadrat.train(arrays, [TRUTHS[0], None]).predict(arrays)
    assert all((found == truth).mean() > 0.98 for found, truth in zip(maps, TRUTHS, strict=False))
    paths = write_images(tmp_path, **NO_PLACE)[::-1]
    labels = [
        write_raster(tmp_path / f"{name}.tif", TRUTHS[at], **NO_PLACE) for at, name in ((1, "p"), (0, "q"))
    ]
    assert (quadrat.train(paths, labels).predict(paths[1]) == TRUTHS[0]).mean() > 0.98
    with pytest.raises(QuadratError, match="none of the images"):
        quadrat.train(paths, labels[0])


def test_a_learner_asks_in_every_image_and_then_in_one_that_is_added(tmp_path):
    learner = quadrat.ActiveLearner([image_and_truth(name)[0] for name in NAMES])
    asked = np.vstack([answer(learner) for _ in range(2)])
    assert asked.shape == (20, 3) and set(asked[:, 0]) == {0, 1}
    learner.add_image(image_and_truth("east", shift=0.1)[0])
    assert set(answer(learner)[:, 0]) == {2}
    learner.save(tmp_path / "work.quadrat")
    with quadrat.open_project(tmp_path / "work.quadrat") as project:
        assert set(project.learner().query()[:, 0]) == {2}
    with pytest.raises(QuadratError, match="no pixel of the image"):
        learner.teach([[1, 50, 0]], 1)


def test_an_image_with_other_bands_is_refused_by_name_and_an_empty_one_is_passed_over(tmp_path):
    paths, values = write_images(tmp_path), image_and_truth("east")[0]
    with pytest.raises(QuadratError, match=r"“short” does not fit.* 3 bands"):
        collection(*paths, write_raster(tmp_path / "short.tif", values[:3]))
    empty = write_raster(tmp_path / "empty.tif", 0 * values, nodata=0)
    scene = collection(empty, *paths)
    pixels = quadrat.train(scene, tmp_path / "masks").write_map(scene, tmp_path / "maps")
    assert list(pixels.images) == list(NAMES) and "“empty” has no valid pixels" in str(pixels.notes[0])


def test_a_large_collection_opens_few_images_and_samples_its_tiles(tmp_path, monkeypatch):
    monkeypatch.setattr(lattice, "_MOST_TILES_OF_A_COLLECTION", 40)
    values = np.tile(image_and_truth("north")[0][:, :8], 16)
    first = write_raster(tmp_path / "tile_0.tif", values, compress="deflate")
    for number in range(1, 40):
        (tmp_path / f"tile_{number}.tif").hardlink_to(first)
    learner = quadrat.ActiveLearner(collection(tmp_path))
    sampled = learner._loop.features.lattice
    assert sum(bool(each.fingerprint) for each in learner.scene.members) < 15
    assert sampled.is_partial and len(set(learner.query()[:, 0])) > 3
    sampled.fill()
    stood_for = sampled.pixels_per_point()[sampled.images_at(sampled.valid_points())].sum()
    assert stood_for == pytest.approx(40 * values[0].size, rel=0.3)
