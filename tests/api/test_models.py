"""Training on what people have, and the keywords of a map."""

from dataclasses import fields

import numpy as np
import pytest
import rasterio
import shapely

import quadrat
from quadrat import QuadratError
from quadrat.api.keywords import AskingKeywords, MapKeywords
from quadrat.learning.settings import LoopSettings
from quadrat.workflow.maps.recipe import MapOptions
from trained_models import write_image

NAMES = {0: "", 2: "corn", 10: "soy", 11: "beans", 15: "yard"}


def named(model, scene):
    names = {entry.value: entry.name for entry in model.classes}
    return np.vectorize(names.get)(model.predict(scene))


@pytest.fixture(scope="module")
def expected(model, scene):
    return np.vectorize(NAMES.get)(model.predict(scene))


def test_the_keywords_are_the_settings():
    assert set(AskingKeywords.__annotations__) == {field.name for field in fields(LoopSettings)}
    assert set(MapKeywords.__annotations__) == {field.name for field in fields(MapOptions)}


def test_every_way_to_mark_unlabelled_pixels_gives_the_same_model(scene, sparse, model):
    signed = sparse.astype(int)
    for labels in (
        np.where(sparse, signed, -1),
        np.where(sparse, sparse, np.nan),
        np.ma.masked_equal(sparse, 0),
        sparse[None],
        sparse.astype(str),
    ):
        trained = quadrat.train(scene, labels, context="off")
        assert sorted(entry.value for entry in trained.classes) == [2, 10, 11, 15]
        assert (trained.predict(scene) == model.predict(scene)).mean() > 0.99


def test_names_are_labels(scene, sparse, expected):
    names = np.vectorize(NAMES.get)(sparse)
    for labels in (names, np.where(sparse, names.astype(object), None)):
        assert (named(quadrat.train(scene, labels, context="off"), scene) == expected).mean() > 0.97


def test_a_geodataframe_in_any_crs_is_labels_and_an_area(image, scene, sparse, expected):
    geopandas = pytest.importorskip("geopandas")
    rows, columns = np.nonzero(sparse)
    table = {"cover": [NAMES[value] for value in sparse[rows, columns]], "fid": 1}
    points = geopandas.GeoDataFrame(
        table, geometry=shapely.points(*scene.grid.to_map(rows + 0.5, columns + 0.5)), crs=32616
    )
    for labels in (points.to_crs(4326), [points[::2], points[1::2].astype({"cover": "category"})]):
        assert (
            named(quadrat.train(scene, labels, field="cover", context="off"), scene) == expected
        ).mean() > 0.97
    area = geopandas.GeoSeries([shapely.box(500_000, 4_479_800, 500_400, 4_480_000)], crs=32616)
    assert quadrat.open_scene(image, area_file=area.to_crs(3857)).area_counts().valid == 200


def test_labels_that_could_be_misread_are_refused(scene, sparse):
    for labels, cause in (
        (sparse > 0, "True and False"),
        (sparse.T, "rows and columns"),
        (sparse / 3, "not class numbers"),
        ((sparse == 2) * 1, "only|0"),
        ([], "No labels"),
        (sparse.tolist(), "where a file was expected"),
    ):
        with pytest.raises(QuadratError, match=cause):
            quadrat.train(scene, labels, context="off")


def test_one_string_stands_for_a_list(scene, sparse):
    model = quadrat.train(scene, sparse, features="bands", leave_out="15")
    assert list(model.features) == ["bands"] and set(np.unique(model.predict(scene))) == {0, 2, 10, 11}


@pytest.mark.parametrize(
    "keywords",
    [
        {"context": False},
        {"seed": 0.5},
        {"seed": -1},
        {"c": "10"},
        {"clasifier": "forest"},
        {"features": "colour"},
    ],
)
def test_a_mistyped_setting_is_refused(scene, sparse, keywords):
    with pytest.raises(QuadratError):
        quadrat.train(scene, sparse, **keywords)


@pytest.mark.parametrize(
    "keywords",
    [
        {"min_confidence": 0.8}, {"min_confidence": 1.0}, {"min_confidence": 101}, {"min_confidence": True},
        {"threshold": (2, 0.7)}, {"threshold": 70}, {"threshold": "2"}, {"threshold": ("lake", 70)},
        {"majority": 4}, {"majority": True}, {"minimum_pixels": 2.5}, {"confidence": True},
    ],
)  # fmt: skip
def test_a_fraction_is_no_percentage(model, scene, keywords, tmp_path):
    with pytest.raises(QuadratError):
        model.write_map(scene, tmp_path / "map.tif", **keywords)
    assert not list(tmp_path.iterdir())


def test_a_model_keeps_its_options_and_predicts_what_it_writes(model, image, scene, tmp_path):
    model.with_options(threshold="15=20", min_confidence=np.int64(40), majority=3).save(tmp_path / "m.qmodel")
    loaded = quadrat.load_model(tmp_path / "m.qmodel")
    pixels = loaded.write_map(image, tmp_path / "map.tif")
    with rasterio.open(tmp_path / "map.tif") as dataset:
        written = dataset.read(1)
    assert (written == model.predict(scene, threshold=(15, 20), min_confidence=40.0, majority=3)).all()
    assert pixels["15"] == (written == 15).sum() != (model.predict(scene) == 15).sum()
    assert (written == 0).any() and pixels.unfamiliar < 0.1


def test_a_batch_takes_a_model_in_memory_and_tells_what_failed(model, cube, scene, tmp_path):
    (scenes := tmp_path / "scenes").mkdir()
    write_image(scenes / "same.tif", cube)
    write_image(scenes / "odd.tif", cube[::-1])
    with pytest.warns(UserWarning, match="odd was not mapped"):
        result = quadrat.batch(model, str(scenes), tmp_path / "maps", majority=3)
    assert result.done == ["same"] and "--anyway" in result.failed["odd"] and result.areas_path.exists()
    with rasterio.open(tmp_path / "maps" / "same.tif") as dataset:
        assert (dataset.read(1) == model.predict(scene, majority=3)).all()
    again = quadrat.batch(model, [scenes], tmp_path / "maps", majority=3, anyway=True)
    assert (again.done, again.skipped) == (["odd", "same"], ["same"])
    assert [round(each.unfamiliar) for each in again.scenes] == [1, 0]
