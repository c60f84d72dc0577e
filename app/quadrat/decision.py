"""How a pixel's probabilities become its class, where the analyst overrules the model's own vote."""

from dataclasses import dataclass

import numpy as np

from quadrat.arrays import Array, ClassCodes
from quadrat.messages import QuadratError


@dataclass(frozen=True)
class Decision:
    target: int | None = None
    """The class that is mapped wherever its probability reaches the threshold, and nowhere else."""
    threshold: int = 50
    floor: int = 0
    """Pixels of a lower confidence stay unclassified. Both are in percent."""

    def __post_init__(self) -> None:
        if not (1 <= self.threshold <= 100 and 0 <= self.floor <= 100):
            raise QuadratError("A threshold or a least confidence is a percentage. Choose one from 1 to 100.")

    def among(self, known: Array) -> "Decision":
        """For a model of these codes. A target that it does not know, or cannot oppose, decides nothing."""
        return self if self.target in known.tolist() and len(known) > 1 else Decision(floor=self.floor)

    def apply(
        self, codes: ClassCodes, confidence: Array, percent: Array | None, known: Array
    ) -> tuple[Array, Array]:
        """`percent` is (pixels, known codes). An unclassified pixel has code 0 and keeps its confidence."""
        if self.target is not None:
            assert percent is not None
            place = known.tolist().index(self.target)
            is_target, others = percent[:, place] >= self.threshold, np.delete(percent, place, axis=1)
            moved = (is_target != (codes == self.target)) & (confidence > 0)
            instead = np.where(is_target, self.target, np.delete(known, place)[others.argmax(axis=1)])
            chance = np.where(is_target, percent[:, place], others.max(axis=1)).clip(1)
            codes, confidence = np.where(moved, instead, codes), np.where(moved, chance, confidence)
        return (codes * (confidence >= self.floor) if self.floor else codes).astype(
            np.uint8, copy=False
        ), confidence


BY_VOTE = Decision()
