import hashlib
import shutil
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest
from safetensors.numpy import save

from command_line import quadrat, quadrat_json
from quadrat.features.checkpoint import Checkpoint
from quadrat.features.registry import CHECKPOINTS
from quadrat.io.weights import WEIGHTS
from quadrat.io.weights_setup import EVERY_CHECKPOINT, install
from quadrat.messages import QuadratError

BYTES = save({"bias": np.arange(3.0)})
TINY = Checkpoint("maker/tiny", "abc", hashlib.sha256(BYTES).hexdigest(), len(BYTES))


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The file that a stand-in for the Hub serves."""
    path = tmp_path / "maker/tiny/resolve/abc/model.safetensors"
    path.parent.mkdir(parents=True)
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield path
        server.shutdown()


def test_weights_are_fetched_once_and_again_if_damaged(served):
    served.write_bytes(BYTES)
    path = install(TINY)
    path.write_bytes(BYTES[:-1] + b"?")
    with pytest.raises(QuadratError, match="damaged"):
        WEIGHTS.load(TINY)
    install(TINY)
    served.unlink()
    assert install(TINY) == path and WEIGHTS.load(TINY)["bias"].tolist() == [0, 1, 2]


@pytest.mark.parametrize("sent", [None, b"<html>Sign in</html>", BYTES[:-1] + b"?", BYTES * 2])
def test_nothing_but_the_expected_file_is_kept(served, sent):
    if sent:
        served.write_bytes(sent)
    with pytest.raises(QuadratError, match="not send the expected" if sent else "could not be fetched"):
        install(TINY)
    assert not list(WEIGHTS.folder.iterdir())


def test_a_folder_without_them_says_what_to_put_there(tmp_path):
    outcome = quadrat("weights", "--from", tmp_path)
    assert outcome.status and "model.safetensors there" in " ".join(outcome.err.split())


def test_the_real_weights_are_copied_from_a_folder(weights_folder, object_weights, monkeypatch):
    monkeypatch.delenv("QUADRAT_WEIGHTS")
    assert len(quadrat_json("weights", "--from", weights_folder)["weights"]) == len(EVERY_CHECKPOINT)
    assert all(map(WEIGHTS.has, EVERY_CHECKPOINT))


def test_a_folder_with_only_the_learners_networks_is_enough(weights_folder, tmp_path):
    for checkpoint in CHECKPOINTS:
        shutil.copy(weights_folder / WEIGHTS.path_of(checkpoint).name, tmp_path)
    outcome = quadrat("weights", "--from", tmp_path)
    assert not outcome.status and "Object tool" in outcome.err
    assert all(map(WEIGHTS.has, CHECKPOINTS))
