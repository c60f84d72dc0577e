import numpy as np
import pytest
import rasterio

from command_line import quadrat, quadrat_json
from made_scenes import pines_arrays


def band(path):
    with rasterio.open(path) as dataset:
        return dataset.read(1)


@pytest.fixture
def training(pines):
    return "classify", pines / "image.tif", "--labels", pines / "train_rois.txt"


@pytest.mark.parametrize(("context", "least"), [("off", 0.82), ("auto", 0.96)])
def test_the_map_agrees_with_the_test_rois_and_the_saved_model_repeats_it(
    pines, training, tmp_path, context, least
):
    out, model, again = tmp_path / "map.tif", tmp_path / "model", tmp_path / "again.tif"
    result = quadrat_json(*training, "--out", out, "--context", context, "--save-model", model)
    assert sum(result["classes"].values()) == 517 and len(result["codes"]) == 16
    assert quadrat_json("assess", out, "--reference", pines / "test_rois.txt")["overall_accuracy"] > least
    quadrat_json("apply", model, pines / "image.tif", "--out", again)
    assert np.array_equal(band(again), band(out))


def test_a_table_of_spectra_trains_a_map(pines, tmp_path):
    values, truth = pines_arrays()
    pixels = np.flatnonzero(truth)[::20]
    rows = np.column_stack([values.reshape(200, -1).T[pixels], truth.ravel()[pixels]])
    heading = ",".join([*(f"B{number + 1}" for number in range(200)), "class"])
    np.savetxt(table := tmp_path / "spectra.csv", rows, "%d", ",", header=heading, comments="")
    out, confidence = tmp_path / "map.tif", tmp_path / "confidence.tif"
    quadrat_json("classify", pines / "image.tif", "--labels", table, "--out", out, "--confidence", confidence)
    right = (band(out) == truth)[truth > 0]
    sure = band(confidence)[truth > 0]
    assert right.mean() > 0.78 and sure[right].mean() > sure[~right].mean() + 10


def test_points_in_another_crs_train_on_band_files(carolina, tmp_path):
    bands, out = sorted(carolina.glob("lsat7_*.tif")), tmp_path / "map.tif"
    labels = carolina / "landsat96_points.shp"
    quadrat_json("classify", *bands, "--labels", labels, "--field", "label", "--out", out, "--majority", 3)
    assert quadrat_json("assess", out, "--reference", carolina / "strata.tif")["overall_accuracy"] > 0.72


@pytest.mark.parametrize("model_name", ["map.tif", "old"])
def test_a_clash_of_outputs_is_refused_before_anything_is_written(training, tmp_path, model_name):
    (tmp_path / "old").write_text("kept")
    outcome = quadrat(*training, "--out", tmp_path / "map.tif", "--save-model", tmp_path / model_name)
    assert outcome.status == 2 and model_name in outcome.err
    assert [path.name for path in tmp_path.iterdir()] == ["old"]
