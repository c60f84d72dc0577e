"""What one training of the labelling loop yields."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from quadrat.arrays import Array
from quadrat.learning import settling
from quadrat.learning.checking import HeldOut
from quadrat.learning.model import Model
from quadrat.learning.strategies.protocol import Memory
from quadrat.learning.tuning import Choice
from quadrat.messages import Message
from quadrat.workflow.loop.training_set import TrainingSet


class CrossValidation(NamedTuple):
    pixels: Array
    """-1 for a carried label."""
    true_codes: Array
    predicted_codes: Array


class Suspect(NamedTuple):
    pixel: int
    code: int
    likelier_code: int


@dataclass(frozen=True)
class Training:
    model: Model | None
    memory: Memory
    labels: TrainingSet
    parameters: Choice
    training_size: int
    class_counts: dict[int, int]
    """Over all the labels, used or not."""
    missing: tuple[int, ...]
    """The declared classes that have no label yet."""
    check: Callable[[], HeldOut | None]

    @property
    def notes(self) -> list[Message]:
        return self.labels.notes

    @property
    def choice(self) -> Message:
        if self.model is None:
            return Message("There is no model until a pixel has a label.")
        if self.parameters.blend.bands:
            return Message("The map is made from each pixel's own band values.")
        if not self.parameters.blend.context:
            return Message("The map is made from each pixel's own spectrum, with its noise filtered out.")
        if self.parameters.blend.context < 0.5:
            return Message(
                "The map is made from each pixel's spectrum, with some help from its surroundings."
            )
        return Message("The map leans on each pixel's surroundings, up to the nearest edges.")

    @property
    def balance(self) -> float:
        """The smallest class's count over the largest's."""
        counts = self.class_counts.values()
        return min(counts, default=1) / max(counts, default=1)

    @property
    def class_means(self) -> dict[int, Array]:
        codes, spectra = self.labels.codes, self.labels.samples.spectra
        return {code: spectra[codes == code].mean(axis=0) for code in np.unique(codes).tolist()}

    @property
    def changed_shares(self) -> list[float]:
        """The share of the map that each round changed, oldest first."""
        return settling.changed_shares(self.memory)

    @property
    def changed_share(self) -> float | None:
        return next(reversed(self.changed_shares), None)

    @property
    def settled(self) -> bool:
        """More labels are unlikely to help."""
        complete = len(self.class_counts) > 1 and not self.missing
        return complete and settling.is_settled(self.memory)

    @property
    def cross_validation(self) -> CrossValidation | None:
        """By grouped folds. The first use of this or of `suspects` trains a model a fold."""
        if self._held_out is None:
            return None
        return CrossValidation(self.labels.pixels, self.labels.codes, self._held_out.predicted)

    @property
    def suspects(self) -> list[Suspect]:
        """Labels that deserve a second look, the least believable first."""
        if self._held_out is None:
            return []
        labels, predicted = self.labels, self._held_out.predicted
        return [
            Suspect(int(labels.pixels[row]), int(labels.codes[row]), int(predicted[row]))
            for row in self._held_out.suspect_rows
            if labels.pixels[row] >= 0
        ]

    @cached_property
    def _held_out(self) -> HeldOut | None:
        return self.check()
