import numpy as np
import pytest
import rasterio

from command_line import quadrat, quadrat_json
from quadrat.features.samples import Samples
from quadrat.project.model_file import load_model
from quadrat.scene.opening import open_scene
from quadrat.scene.spec import SceneSpec
from trained_models import CLASSES, pines_arrays, save_model, train_model, write_image

WAVELENGTHS = list(range(400, 2400, 200))
NAMES = [f"channel {letter}" for letter in "abcdefghij"]
USED = [0, 1, 3, 4, 5, 6, 7, 8, 9]


@pytest.fixture(scope="module")
def cube():
    return pines_arrays()[0][::20, :, :]


@pytest.fixture(scope="module")
def model(cube, tmp_path_factory):
    """Trained without the third band."""
    folder = tmp_path_factory.mktemp("model")
    path = write_image(folder / "training.tif", cube, WAVELENGTHS, NAMES)
    scene = open_scene(SceneSpec((path,), left_out_bands=(2,)))
    save_model(folder / "pines.qmodel", train_model(scene), CLASSES, scene)
    return folder / "pines.qmodel"


def with_band(cube, band, value):
    changed = cube.astype(np.float32)
    changed[band] = value
    return changed


def assert_maps(model, scene, spectra, *options):
    out = scene.with_name("map.tif")
    result = quadrat_json("apply", model, scene, "--out", out, *options)
    assert result["codes"] == {entry.name: entry.code for entry in CLASSES}
    expected = load_model(model).model.predict(Samples(spectra[USED].reshape(len(USED), -1).T)).codes
    with rasterio.open(out) as dataset:
        np.testing.assert_array_equal(dataset.read(1).ravel(), expected)


@pytest.mark.parametrize(
    "ground",
    [
        lambda cube: (cube, WAVELENGTHS, NAMES),
        lambda cube: (cube[:, 5:60, 90:], None, None),
        lambda cube: (cube[:, 9:10, 9:10], None, None),
        lambda cube: (cube, [1.004 * wavelength for wavelength in WAVELENGTHS], None),
        lambda cube: (with_band(cube, 2, np.nan), None, None),
        lambda cube: (with_band(cube, 5, 1500), None, None),
    ],
    ids=["the same", "a bare crop", "one pixel", "a sister sensor", "unused band empty", "used band steady"],
)
def test_the_models_own_bands_are_used(model, cube, ground, tmp_path):
    values, wavelengths, names = ground(cube)
    assert_maps(model, write_image(tmp_path / "image.tif", values, wavelengths, names), values)


@pytest.mark.parametrize("described", [(WAVELENGTHS[::-1], None), (None, NAMES[::-1])])
def test_bands_in_another_order_are_matched_by_wavelength_or_name(model, cube, described, tmp_path):
    assert_maps(model, write_image(tmp_path / "image.tif", cube[::-1], *described), cube)


def test_an_image_of_just_the_used_bands_or_with_its_extras_left_out(model, cube, tmp_path):
    assert_maps(model, write_image(tmp_path / "fewer.tif", cube[USED]), cube)
    more = write_image(tmp_path / "more.tif", cube[[0, *range(10)]])
    assert_maps(model, more, cube, "--leave-out-bands", "1,4", "--overwrite")


@pytest.mark.parametrize(
    ("ground", "options", "cause"),
    [
        (lambda cube: (cube[:7],), (), "has 7 bands, but the model was trained on an image of 10 bands"),
        (lambda cube: (cube[:9], WAVELENGTHS[:9]), (), "is at 800.0 nm, where the model expects 1000.0 nm"),
        (
            lambda cube: (cube[::-1], None, [*NAMES[:0:-1], "other"]),
            (),
            "“channel j”, where the model expects “channel a”",
        ),
        (lambda cube: (cube / 10_000,), (), "same units"),
        (lambda cube: (with_band(cube, 5, np.nan),), (), "needs band 6"),
        (lambda cube: (with_band(cube, 5, 0),), (), "needs band 6"),
        (lambda cube: (cube,), ("--leave-out-bands", "4"), "needs band 4"),
    ],
)
def test_a_mismatch_is_refused_and_named(model, cube, ground, options, cause, tmp_path):
    scene = write_image(tmp_path / "other.tif", *ground(cube))
    outcome = quadrat("apply", model, scene, "--out", tmp_path / "map.tif", *options)
    assert outcome.status == 2
    assert cause in outcome.err and "other.tif" in outcome.err
    assert list(tmp_path.iterdir()) == [scene]


def test_the_training_images_mask_band_masks_the_next_image_too(cube, tmp_path):
    clouds = np.zeros((2, 145, 145), cube.dtype)
    clouds[0, :9], clouds[1, -20:] = 1, 1
    first, second = (write_image(tmp_path / f"{day}.tif", np.vstack([cube, clouds[[day]]])) for day in (0, 1))
    scene = open_scene(SceneSpec((first,), mask_bands=(10,)))
    save_model(tmp_path / "model", train_model(scene), CLASSES, scene)
    quadrat_json("apply", tmp_path / "model", second, "--out", tmp_path / "map.tif")
    with rasterio.open(tmp_path / "map.tif") as dataset:
        np.testing.assert_array_equal(dataset.read(1) == 0, clouds[1])


def test_an_existing_map_and_the_inputs_are_safe(model, cube, tmp_path):
    scene, out = write_image(tmp_path / "image.tif", cube), tmp_path / "map.tif"
    assert "Soybean-mintill" in quadrat("apply", model, scene, "--out", out).out
    assert "--overwrite" in quadrat("apply", model, scene, "--out", out).err
    assert "input" in quadrat("apply", model, scene, "--out", scene, "--overwrite").err


def test_a_saved_model_becomes_a_libsvm_file(model, tmp_path):
    pytest.importorskip("libsvm")
    out = tmp_path / "模型.model"
    assert len(quadrat_json("libsvm", model, "--out", out)["files"]) == 3
    assert out.read_text().startswith("svm_type c_svc\nkernel_type rbf\ngamma 0.5\n")
    assert quadrat("libsvm", model, "--out", out).status == 2
