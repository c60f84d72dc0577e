import pytest

from quadrat.scene.opening import open_scene
from quadrat.scene.spec import SceneSpec
from trained_models import CLASSES, pines_arrays, save_model, train_model, write_image


@pytest.fixture(scope="session")
def cube():
    return pines_arrays()[0][10::40]


@pytest.fixture(scope="session")
def model(cube, tmp_path_factory):
    """It looks at each pixel's surroundings, so a seam would show."""
    folder = tmp_path_factory.mktemp("model")
    scene = open_scene(SceneSpec((write_image(folder / "training.tif", cube),)))
    save_model(folder / "pines.qmodel", train_model(scene, with_context=True, count=60), CLASSES, scene)
    return folder / "pines.qmodel"


@pytest.fixture
def scenes(cube, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder = tmp_path / "影像"
    folder.mkdir()
    for name, values in {"east": cube[:, :, 70:], "north": cube[:, :70], "west": cube[:, :, :70]}.items():
        write_image(folder / f"{name}.tif", values)
    return folder
