"""The parcel as the unit, from a script."""

import numpy as np
import pytest
import rasterio
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from rasterio.features import rasterize

import parcel_data as made
import quadrat
from quadrat.accuracy.parcels import ParcelAccuracy
from quadrat.api.parcels import with_parcels
from quadrat.io.grid import Grid
from quadrat.io.parcels import Parcels
from quadrat.io.polygon_layer import PolygonLayer
from quadrat.labels import Labels
from quadrat.messages import QuadratError
from quadrat.scene.spec import ParcelSource
from quadrat.workflow.loop.parcel_labels import by_parcel
from quadrat.workflow.maps.parcel_store import ParcelStore

UNCLASSIFIED = [made.CLOUDED, made.TOO_SMALL, made.OUTSIDE, made.TWIN]


@pytest.fixture(scope="module")
def farm(tmp_path_factory):
    return made.farm(tmp_path_factory.mktemp("farm"))


@pytest.fixture(scope="module")
def checked(farm):
    return quadrat.train(farm[0], parcels=farm[1], declared="crop")


def is_right(classes, true):
    return np.delete(classes == true, [*UNCLASSIFIED, made.TWO_CROPS]).all()


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.integers(0, 10**6))
def test_parcels_have_the_pixels_that_gdal_gives_them_and_own_their_anchors(tmp_path_factory, seed):
    random = np.random.default_rng(seed)
    corners = random.uniform(-5, 35, (8, 1, 2)) + random.normal(0, 6, (8, 6, 2))
    shapes = shapely.make_valid(
        shapely.polygons([*corners, [(1, 1), (9, 1), (9, 9), (1, 9), (1, 5), (1, 1)]])
    )
    grid = Grid(31, 27, rasterio.Affine(1, 0, 0, 0, 1, 0))
    parcels = Parcels(PolygonLayer(tmp_path_factory.getbasetemp(), "", shapes, None, {}), grid)
    largest_first = np.argsort(-shapely.area(parcels.shapes))
    expected = rasterize([(parcels.shapes[n], n) for n in largest_first], (27, 31), -1, dtype="int32")
    assert np.array_equal(parcels.within(grid.window), expected)
    placed = np.flatnonzero(parcels.sizes)
    assert np.array_equal(parcels.at(parcels.anchors[placed]), placed)


def test_the_rim_counts_for_little_whatever_the_tiles(farm):
    scene = quadrat.open_scene(farm[0])
    values = scene.read(scene.grid.window).values[:, : made.SIDE, made.SIDE : 2 * made.SIDE].astype(float)
    core, means = values[:, 1:-1, 1:-1].mean(axis=(1, 2)), []
    for size in (512, 12):
        store = ParcelStore(with_parcels(scene, ParcelSource(farm[1])))
        store.pixel_store.tile_size = size
        means.append(store.means(()).spectra)
    assert np.allclose(*means, rtol=1e-5)
    assert np.abs(means[0][1] - core).sum() < 0.15 * np.abs(values.mean(axis=(1, 2)) - core).sum()


def test_the_result_is_the_users_own_layer_and_the_raster_agrees(farm, checked, tmp_path):
    for name in ("result.gpkg", "result.tif"):
        checked.write_map(farm[0], tmp_path / name)
    (own, shapes), (fields, written) = made.read_layer(farm[1]), made.read_layer(tmp_path / "result.gpkg")
    assert shapely.equals_exact(shapes, written).all()
    assert all(np.array_equal(fields[name], values) for name, values in own.items())
    assert is_right(fields["class"], farm[2])
    remarks = {number: status for number, status in enumerate(fields["status"]) if status != "ok"}
    assert remarks == {
        made.CLOUDED: "clouded",
        made.TWO_CROPS: "two crops",
        made.TOO_SMALL: "too small",
        made.OUTSIDE: "outside",
        made.TWIN: "overlapped",
    }
    assert np.isnan(fields["code"][UNCLASSIFIED]).all() and not any(fields["class"][UNCLASSIFIED])
    with rasterio.open(tmp_path / "result.tif") as raster:
        burnt = [(shape, code) for shape, code in zip(written, fields["code"], strict=True) if code > 0]
        assert np.array_equal(raster.read(1), rasterize(burnt, raster.shape, transform=raster.transform))


def test_a_false_declaration_heads_the_list_even_for_a_model_that_learns_by_heart(farm):
    model = quadrat.train(farm[0], farm[1], field="crop", parcels=farm[1], c=1000, gamma=30, context="off")
    fields = model.predict_parcels(farm[0])
    assert fields["rank"][made.FALSELY_DECLARED] == 1
    assert fields["class"][made.FALSELY_DECLARED] == farm[2][made.FALSELY_DECLARED]
    assert fields["declared"][made.UNDECLARED] is None and not fields["differs"][made.UNDECLARED]


def test_a_saved_model_checks_declarations(farm, checked, tmp_path):
    checked.save(tmp_path / "crops.qmodel")
    fields = quadrat.load_model(tmp_path / "crops.qmodel").predict_parcels(farm[0], farm[1], declared="crop")
    assert fields["differs"][made.FALSELY_DECLARED] and is_right(fields["class"], farm[2])
    with pytest.raises(QuadratError, match="none of the model's classes"):
        quadrat.load_model(tmp_path / "crops.qmodel").predict_parcels(farm[0], farm[1], declared="block")


def test_a_learner_asks_about_each_usable_parcel_once(farm):
    learner, asked = quadrat.ActiveLearner(farm[0], parcels=farm[1], batch=32), []
    while len(places := learner.query()):
        asked += learner.parcels_at(places).tolist()
        learner.teach(places + 1, farm[2][learner.parcels_at(places)])
    assert sorted(asked) == sorted(set(range(len(farm[2]))) - set(UNCLASSIFIED))
    assert learner.model.predict_parcels(farm[0])["checked"][asked].all()


def test_a_learner_puts_the_false_declaration_first_and_its_project_keeps_the_answer(farm, tmp_path):
    learner = quadrat.ActiveLearner(farm[0], parcels=farm[1], declared="crop")
    first = learner.query()[:1]
    assert learner.parcels_at(first) == [made.FALSELY_DECLARED]
    declared = made.read_layer(farm[1])[0]["crop"][made.FALSELY_DECLARED]
    learner.teach(first, declared)
    learner.save(tmp_path / "farm.quadrat")
    with quadrat.open_project(tmp_path / "farm.quadrat") as project:
        project.write_map(tmp_path / "result.gpkg")
    fields = {
        name: own[made.FALSELY_DECLARED] for name, own in made.read_layer(tmp_path / "result.gpkg")[0].items()
    }
    assert (fields["class"], fields["checked"], fields["differs"]) == (declared, True, False)


def test_a_region_labels_the_parcel_that_it_was_drawn_in_and_not_the_one_that_it_strays_into(checked):
    parcels, width = checked.scene.parcels, checked.scene.grid.width
    region = (np.arange(1, 7)[:, None] * width + np.arange(9, 17)).ravel()
    found, _ = by_parcel(parcels, Labels.of(region, 2, 0))
    assert parcels.at(found.pixels).tolist() == [1]
    answer = Labels.of(parcels.anchors[1], 3)
    assert by_parcel(parcels, Labels.of(region, 2, 0).updated([answer]))[0].codes.tolist() == [3]


def test_a_sample_of_parcels_gives_both_accuracies(farm, checked, tmp_path, qapp):
    checked.write_map(farm[0], tmp_path / "map.tif")
    agreement = quadrat.assess(tmp_path / "map.tif", farm[1], field="crop", parcels=farm[1]).record()
    assert agreement["parcels"] == 62 and round(62 * agreement["accuracy_by_count"]) in (60, 61)
    assert quadrat.sample(tmp_path / "map.tif", tmp_path / "sample.gpkg", parcels=farm[1], size=30).size == 30
    fields, points = made.read_layer(tmp_path / "sample.gpkg")
    numbers = shapely.STRtree(made.read_layer(farm[1])[1][: made.ACROSS**2]).query(points, "within")[1]
    assert len(set(numbers)) == 30
    answered = {**{name: list(own) for name, own in fields.items()}, "class": list(farm[2][numbers])}
    del answered["unsure"]
    made.write_parcels(tmp_path / "answered.gpkg", points, made.CRS, **answered)
    record = quadrat.assess(
        tmp_path / "map.tif", tmp_path / "answered.gpkg", report=tmp_path / "report.html"
    ).record()
    assert record["kind"] == "design-based" and record["design"]["same_map"]
    assert record["accuracy_by_area_interval"][0] < record["accuracy_by_area"] > 0.9
    assert sum(own["estimate"] for own in record["area_ha"].values()) == pytest.approx(63 * 0.64)


def test_count_and_area_are_different_accuracies():
    found = ParcelAccuracy.of(np.array([1, 1, 2, 0]), np.array([1, 1, 1, 1]), np.array([1.0, 1, 6, 9]))
    assert (found.by_count.estimate, found.by_area.estimate) == pytest.approx((2 / 3, 1 / 4))


def test_what_cannot_be_done_with_parcels_is_refused(farm, checked, tmp_path):
    far = made.write_parcels(
        tmp_path / "far.gpkg", [shapely.box(0, 0, 50, 50)] * 2, made.CRS, crop=["a", "b"]
    )
    for words, call in {
        "same ground|coordinate system": lambda: quadrat.train(farm[0], parcels=far, declared="crop"),
        "no field named": lambda: quadrat.train(farm[0], parcels=farm[1], declared="owner"),
        "Give the parcels": lambda: quadrat.train(farm[0], farm[1], declared="crop"),
        "nothing to clean up": lambda: checked.predict(farm[0], majority=3),
        "input|replace": lambda: checked.write_map(farm[0], farm[1]),
    }.items():
        with pytest.raises(QuadratError, match=words):
            call()
