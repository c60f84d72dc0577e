"""Getting the pretrained weights, once. No other module downloads anything."""

import os
import shutil
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from quadrat.features.checkpoint import Checkpoint
from quadrat.features.networks import sam
from quadrat.features.registry import CHECKPOINTS
from quadrat.io.outputs import explained, staged
from quadrat.io.weights import WEIGHTS, is_intact
from quadrat.messages import QuadratError
from quadrat.progress import Progress, no_progress

EVERY_CHECKPOINT = (*CHECKPOINTS, sam.CHECKPOINT)
"""The learner's networks, and then the one that only clicking and snapping objects need."""
_HUB = "https://huggingface.co"
_SECONDS_OF_SILENCE = 60


def address_of(checkpoint: Checkpoint) -> str:
    hub = (os.environ.get("HF_ENDPOINT") or _HUB).rstrip("/")
    return f"{hub}/{checkpoint.repository}/resolve/{checkpoint.revision}/model.safetensors"


def install(checkpoint: Checkpoint, source: Path | None = None, progress: Progress = no_progress) -> Path:
    """From the Hub, or from any file below `source` that has the right hash. Sound weights are left alone."""
    if is_intact(path := WEIGHTS.path_of(checkpoint), checkpoint):
        return path
    with explained(path):
        path.parent.mkdir(parents=True, exist_ok=True)
    with staged(path) as [draft]:
        if source is None:
            _download(checkpoint, draft, progress)
        else:
            shutil.copyfile(_found_in(source, checkpoint), draft)
    return path


def is_available(checkpoint: Checkpoint, source: Path) -> bool:
    """Whether `install` would succeed with this folder."""
    return is_intact(WEIGHTS.path_of(checkpoint), checkpoint) or _copy_in(source, checkpoint) is not None


def _copy_in(folder: Path, checkpoint: Checkpoint) -> Path | None:
    return next((path for path in folder.rglob("*.safetensors") if is_intact(path, checkpoint)), None)


def _found_in(folder: Path, checkpoint: Checkpoint) -> Path:
    if path := _copy_in(folder, checkpoint):
        return path
    raise QuadratError(
        "{folder} holds no sound copy of the weights of {name}. Put {address} there.",
        folder=folder,
        name=checkpoint.repository,
        address=address_of(checkpoint),
    )


def _download(checkpoint: Checkpoint, path: Path, progress: Progress) -> None:
    try:
        with urlopen(address_of(checkpoint), timeout=_SECONDS_OF_SILENCE) as reply, path.open("wb") as file:
            while file.tell() <= checkpoint.size and (chunk := reply.read(2**20)):
                file.write(chunk)
                progress(min(file.tell() / checkpoint.size, 1))
    except (OSError, HTTPException, ValueError) as error:
        raise QuadratError(
            "{address} could not be fetched: {cause}. Check the connection, or download it elsewhere "
            "and give its folder to “quadrat weights --from”.",
            address=address_of(checkpoint),
            cause=getattr(error, "reason", error),
        ) from error
    if not is_intact(path, checkpoint):
        raise QuadratError(
            "{address} did not send the expected weights, so they were not kept. Try again.",
            address=address_of(checkpoint),
        )
