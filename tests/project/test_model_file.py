import io
import json
import zipfile
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from array_scene import ArrayScene
from quadrat.messages import QuadratError
from quadrat.project.model_file import (
    FORMAT_VERSION,
    load_model,
    model_from_bytes,
    model_to_bytes,
)
from quadrat.workflow.maps.feature_store import FeatureStore
from trained_models import CLASSES, pines_arrays, save_model, train_model

DESCRIPTION = "quadrat-model.json"


@pytest.fixture(scope="module")
def scene():
    return ArrayScene(pines_arrays()[0][::20], wavelengths=range(400, 2400, 200))


@pytest.fixture(scope="module")
def model(scene):
    return train_model(scene, with_context=True, count=40)


@pytest.fixture(scope="module")
def saved(scene, model, tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "模型.qmodel"
    save_model(path, model, CLASSES, scene)
    return path


def predictions(model, scene):
    return np.array(model.predict(FeatureStore(scene).at(np.arange(0, 21025, 9), model.space.spatial)[0]))


def with_member(saved, name, content):
    path = saved.with_name("changed.qmodel")
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile(path, "w") as target:
        for member in source.namelist():
            if member != name or content is not None:
                target.writestr(member, content if member == name else source.read(member))
    return path


def as_npy(array):
    content = io.BytesIO()
    np.save(content, array)
    return content.getvalue()


def test_a_model_comes_back_the_same(scene, model, saved):
    loaded = load_model(saved)
    assert list(loaded.classes) == CLASSES
    assert [band.wavelength for band in loaded.bands.used] == list(range(400, 2400, 200))
    for copy in (loaded.model, model_from_bytes(model_to_bytes(model))):
        np.testing.assert_array_equal(predictions(copy, scene), predictions(model, scene))


@settings(max_examples=100)
@given(data=st.data())
def test_a_damaged_file_gives_our_error_or_the_same_model(saved, data):
    content = bytearray(saved.read_bytes())
    at = data.draw(st.integers(0, len(content) - 1) | st.integers(len(content) - 1500, len(content) - 1))
    content[at : at + data.draw(st.sampled_from([1, 9, len(content)]))] = data.draw(st.binary(max_size=2))
    path = saved.with_name("damaged.qmodel")
    path.write_bytes(content)
    with suppress(QuadratError):
        assert model_to_bytes(load_model(path).model) == model_to_bytes(load_model(saved).model)


@pytest.mark.parametrize(
    "change",
    [lambda array: None, lambda array: as_npy(array.ravel()[1:]), lambda array: as_npy(array.astype(object))],
    ids=["missing", "cut short", "pickled"],
)
def test_every_array_is_checked(saved, model, change):
    for name, array in model.to_arrays().items():
        is_still_sound = name.endswith("edges.factors") or not array.size
        if not is_still_sound or change(array) != as_npy(array[1:]):
            with pytest.raises(QuadratError, match=r"changed\.qmodel is damaged"):
                load_model(with_member(saved, f"{name}.npy", change(array)))


def test_numbers_that_are_not_finite_are_refused(saved, model):
    with pytest.raises(QuadratError, match="damaged"):
        load_model(with_member(saved, "svm/gamma.npy", as_npy(np.array(np.inf))))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda description: description.update(version=FORMAT_VERSION + 1), "newer Quadrat"),
        (lambda description: description["classes"].pop(1), "damaged"),
        (lambda description: description["classes"][0].update(colour="red"), "damaged"),
        (lambda description: description["bands"]["used"].reverse(), "damaged"),
    ],
)
def test_the_description_is_checked(saved, change, cause):
    description = json.loads(zipfile.Path(saved, DESCRIPTION).read_bytes())
    change(description)
    with pytest.raises(QuadratError, match=cause):
        load_model(with_member(saved, DESCRIPTION, json.dumps(description)))


def test_other_files_are_refused_by_name(pines, tmp_path):
    for path in (pines / "image.tif", tmp_path, tmp_path / "absent.qmodel"):
        with pytest.raises(QuadratError, match=path.name):
            load_model(path)
