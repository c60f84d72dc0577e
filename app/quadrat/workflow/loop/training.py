"""What one training of the labelling loop yields."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np

from quadrat.arrays import Array
from quadrat.features.samples import LabelledSamples
from quadrat.features.space import FeatureSpace
from quadrat.labels import Labels
from quadrat.learning import stopping
from quadrat.learning.cross_validation import HeldOut
from quadrat.learning.model import Model
from quadrat.learning.selection import Choice
from quadrat.learning.settings import LearnerState
from quadrat.messages import Message, tr


class Suspect(NamedTuple):
    pixel: int
    code: int
    likelier_code: int


@dataclass(frozen=True)
class Training:
    answers: Labels
    """All that lie on the scene, "can't tell" included."""
    labels: LabelledSamples
    """Those that were trained on."""
    space: FeatureSpace
    parameters: Choice
    state: LearnerState
    class_counts: dict[int, int]
    """Over all the labels, used or not."""
    missing: tuple[int, ...]
    """The declared classes that have no label yet."""
    notes: list[Message]
    model: Model | None = None
    training_size: int = 0
    check: Callable[[bool], HeldOut | None] = lambda as_the_map: None
    """Holds labels out: as the map will meet them, or just group by group."""
    has_earlier_model: bool = False
    """The model was stored by another release or computer, so `parameters` do not describe it."""

    def with_stored(self, model: Model) -> "Training":
        """With the model that was once made from the same labels, in place of the new one."""
        return replace(
            self, model=model, has_earlier_model=not self.model or model.digest != self.model.digest
        )

    @property
    def choice(self) -> str:
        """What the model sees, in plain words."""
        if self.model is None:
            return tr("There is no model until a pixel has a label.")
        space = self.model.space
        if len(space.extractors) == 1:
            return tr("The map is made from {parts}.", parts=space.extractors[0].title)
        # Rounding the running total keeps the sum at 100%.
        totals = np.cumsum([0, *(space.weights[each.name] for each in space.extractors)])
        parts = (
            tr("{family} ({share:.0%})", family=each.title, share=share)
            for each, share in zip(space.extractors, np.diff((totals / totals[-1]).round(2)), strict=True)
        )
        listed = reduce(lambda first, second: tr("{first}, {second}", first=first, second=second), parts)
        return tr("The map is made from {parts}.", parts=listed)

    @property
    def balance(self) -> float:
        """The smallest class's count over the largest's."""
        counts = self.class_counts.values()
        return min(counts, default=1) / max(counts, default=1)

    @property
    def class_means(self) -> dict[int, Array]:
        """For each class code, the mean of its labels in each used band."""
        codes, spectra = self.labels.codes, self.labels.samples.spectra
        return {code: spectra[codes == code].mean(axis=0) for code in np.unique(codes).tolist()}

    @property
    def changed_shares(self) -> list[float]:
        """The share of the map that each round changed, oldest first."""
        return [entry.changed for entry in self.state.history if entry.changed is not None]

    @property
    def changed_share(self) -> float | None:
        return next(reversed(self.changed_shares), None)

    @property
    def settled(self) -> bool:
        """More labels are unlikely to help."""
        complete = len(self.class_counts) > 1 and not self.missing
        return complete and stopping.is_settled(self.state.history)

    @cached_property
    def cross_validation(self) -> Array | None:
        """Each label's class when it is held out with the labels near it. Its first use trains the folds."""
        return None if (held_out := self.check(True)) is None else held_out.predicted

    @cached_property
    def suspects(self) -> list[Suspect]:
        """Labels that deserve a second look, the least believable first.

        Its folds are by group alone, so labels of one field can fall on both sides.
        """
        if (held_out := self.check(False)) is None:
            return []
        labels, predicted = self.labels, held_out.predicted
        return [
            Suspect(int(labels.pixels[row]), int(labels.codes[row]), int(predicted[row]))
            for row in held_out.suspect_rows
            if labels.pixels[row] >= 0
        ]
