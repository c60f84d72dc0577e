"""A saved model keeps its threshold and clean-up, whichever way it is saved and applied."""

import pytest
import rasterio

import quadrat as api
from command_line import quadrat_json
from trained_models import pines_arrays, write_image

FINISHING = ("--threshold", "2=20", "--min-confidence", 30, "--majority", 3, "--minimum-pixels", 9)
NO_FINISHING = ("--threshold", "none", "--min-confidence", 0, "--majority", 0, "--minimum-pixels", 0)


def read(path):
    with rasterio.open(path) as dataset:
        return dataset.read(1)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, (cube, truth) = tmp_path_factory.mktemp("finished"), pines_arrays()
    (folder / "scenes").mkdir()
    image = write_image(folder / "scenes" / "pines.tif", cube[::20])
    sparse = truth.copy()
    sparse.flat[[pixel for pixel in range(truth.size) if pixel % 37]] = 0
    labels = ("--labels", write_image(folder / "labels.tif", sparse[None]), "--context", "off")
    quadrat_json("classify", image, *labels, "--out", folder / "plain.tif")
    saving = ("--out", folder / "saved.tif", "--save-model", folder / "m.qmodel")
    quadrat_json("classify", image, *labels, *saving, *FINISHING)
    return folder


def test_every_way_to_apply_a_model_gives_the_map_that_was_saved(folder, tmp_path):
    model, image, saved = folder / "m.qmodel", folder / "scenes" / "pines.tif", read(folder / "saved.tif")
    assert (saved != read(folder / "plain.tif")).mean() > 0.1
    quadrat_json("apply", model, image, "--out", tmp_path / "applied.tif")
    quadrat_json("batch", model, image.parent, "--out", tmp_path)
    assert (read(tmp_path / "applied.tif") == saved).all()
    assert (read(tmp_path / "pines.tif") == saved).all()
    assert (api.load_model(model).predict(api.open_scene(image)) == saved).all()


def test_options_overrule_the_saved_ones_one_by_one(folder, tmp_path):
    applying = ("apply", folder / "m.qmodel", folder / "scenes" / "pines.tif", "--overwrite", "--out")
    quadrat_json(*applying, tmp_path / "plain.tif", *NO_FINISHING)
    assert (read(tmp_path / "plain.tif") == read(folder / "plain.tif")).all()
    quadrat_json(*applying, tmp_path / "one.tif", "--majority", 5)
    quadrat_json(*applying, tmp_path / "all.tif", *FINISHING[:4], "--majority", 5, *FINISHING[6:])
    assert (read(tmp_path / "one.tif") == read(tmp_path / "all.tif")).all()
    assert (read(tmp_path / "one.tif") != read(folder / "saved.tif")).any()
