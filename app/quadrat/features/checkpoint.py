"""A network's published weights, and whatever supplies them."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol

from quadrat.arrays import Array


class Checkpoint(NamedTuple):
    """One safetensors file on the Hugging Face Hub."""

    repository: str
    revision: str
    sha256: str
    size: int


class WeightSource(Protocol):
    def has(self, checkpoint: Checkpoint) -> bool: ...

    def load(self, checkpoint: Checkpoint) -> Mapping[str, Array]:
        """Raises QuadratError, which says how to get them, if they are missing or damaged."""
