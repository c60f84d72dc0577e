"""The pretrained weights on this machine."""

import hashlib
import os
from pathlib import Path

from quadrat.arrays import Array
from quadrat.examples import RESOURCES
from quadrat.features.checkpoint import Checkpoint
from quadrat.io.folders import home
from quadrat.messages import QuadratError


class LocalWeights:
    """The user's own folder, and the one that a bundle carries."""

    @property
    def folder(self) -> Path:
        return Path(os.environ.get("QUADRAT_WEIGHTS") or home() / "weights")

    def path_of(self, checkpoint: Checkpoint) -> Path:
        """Where they are, or else where they belong."""
        name = f"{checkpoint.repository.partition('/')[2]}.safetensors"
        bundled = RESOURCES / "weights" / name
        return bundled if bundled.is_file() else self.folder / name

    def has(self, checkpoint: Checkpoint) -> bool:
        path = self.path_of(checkpoint)
        return path.is_file() and path.stat().st_size == checkpoint.size

    def require(self, checkpoint: Checkpoint) -> None:
        if not self.has(checkpoint):
            raise QuadratError(
                "This needs the pretrained weights of {name}, which are not in {folder}. "
                "Run “quadrat weights” once to get them.",
                name=checkpoint.repository,
                folder=self.folder,
            )

    def load(self, checkpoint: Checkpoint) -> dict[str, Array]:
        """A network's tensors by name, once the file has been checked against its digest."""
        from safetensors.numpy import load_file

        self.require(checkpoint)
        if not is_intact(path := self.path_of(checkpoint), checkpoint):
            raise QuadratError("{path} is damaged. Run “quadrat weights” to get it again.", path=path)
        return load_file(path)


WEIGHTS = LocalWeights()


def is_intact(path: Path, checkpoint: Checkpoint) -> bool:
    if not path.is_file() or path.stat().st_size != checkpoint.size:
        return False
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == checkpoint.sha256
