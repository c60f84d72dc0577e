import gc
import os
from pathlib import Path

import pytest
from hypothesis import settings

from quadrat.examples import INDIAN_PINES, NORTH_CAROLINA
from quadrat.features.networks import sam
from quadrat.features.registry import CHECKPOINTS
from quadrat.io.weights import WEIGHTS
from quadrat.process import take_over_process

INSTALLED_WEIGHTS = WEIGHTS.folder if all(map(WEIGHTS.has, CHECKPOINTS)) else None

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
take_over_process()
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


def pytest_collection_finish():
    """Every window's test ends by collecting garbage, which need not search the modules and the tests."""
    gc.collect()
    gc.freeze()


@pytest.fixture(scope="session")
def shared():
    """The folder of real files that may not be shipped."""
    if "QUADRAT_TEST_DATA" not in os.environ:
        pytest.skip("QUADRAT_TEST_DATA is not set")
    return Path(os.environ["QUADRAT_TEST_DATA"]).resolve()


@pytest.fixture
def cases(shared, tmp_path, monkeypatch):
    """The made-up files of other programs, with an empty folder to work in."""
    monkeypatch.chdir(tmp_path)
    return shared / "cases"


@pytest.fixture(scope="session")
def pines():
    return INDIAN_PINES.folder


@pytest.fixture(scope="session")
def carolina():
    return NORTH_CAROLINA.folder


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """Keeps settings and unnamed projects out of the real user's folders."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("QUADRAT_HOME", str(home))
    return home


@pytest.fixture(scope="session", autouse=True)
def no_weights_unless_asked_for(tmp_path_factory):
    """Also for fixtures that outlive a test."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("QUADRAT_HOME", str(tmp_path_factory.mktemp("home")))
        patch.delenv("QUADRAT_WEIGHTS", raising=False)
        yield


@pytest.fixture(scope="session")
def weights_folder():
    return INSTALLED_WEIGHTS or pytest.skip("Run `quadrat weights` to test the pretrained networks")


@pytest.fixture
def weights(weights_folder, monkeypatch):
    monkeypatch.setenv("QUADRAT_WEIGHTS", str(weights_folder))


@pytest.fixture
def object_weights(weights):
    if not WEIGHTS.has(sam.CHECKPOINT):
        pytest.skip("Run `quadrat weights` to test the Object tool")
