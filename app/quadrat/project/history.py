"""What the analyst has done, as steps, and the classes and labels that follow from them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from quadrat.labels import UNASKED, Labels, Role
from quadrat.legend import MapClass


class StepSource(StrEnum):
    SETUP = "setup"
    """What a project starts with. It cannot be undone."""
    SAMPLE = "sample"
    """A validation sample was drawn. Undo stops here too."""
    QUESTION = "question"
    TRUTH = "truth"
    CLICK = "click"
    REGION = "region"
    IMPORT = "import"
    CLASSES = "classes"


@dataclass(frozen=True)
class SetClasses:
    classes: tuple[MapClass, ...]
    role: Role = Role.TRAINING
    """The role in which any new class came up."""


@dataclass(frozen=True)
class SetLabels:
    scene_id: int
    role: Role
    labels: Labels


@dataclass(frozen=True)
class Recode:
    """A merge, or with `ERASED` as `new`, a deletion. It holds for every scene and role."""

    old: int
    new: int


Change = SetClasses | SetLabels | Recode


@dataclass(frozen=True)
class Step:
    """What one undo takes back."""

    source: StepSource
    changes: tuple[Change, ...]


@dataclass(frozen=True)
class State:
    """Immutable, so a worker can hold one while the analyst goes on."""

    classes: tuple[MapClass, ...] = ()
    tables: Mapping[tuple[int, Role], Labels] = field(default_factory=dict)
    validation_only: frozenset[int] = frozenset()
    """Classes that came up in validation: the learner must not hear of them."""
    answered: frozenset[tuple[int, int]] = frozenset()
    """(scene, pixel) of each question that got an answer, even one erased since."""

    def labels(self, scene_id: int, role: Role) -> Labels:
        return self.tables.get((scene_id, role), _NO_LABELS)

    def after(self, steps: Iterable[Step]) -> "State":
        classes, tables = self.classes, dict(self.tables)
        validation_only, answered = set(self.validation_only), set(self.answered)
        # Merged in one go: a thousand answers must not each copy a million imported labels.
        waiting: dict[tuple[int, Role], list[Labels]] = defaultdict(list)

        def merge_waiting() -> None:
            while waiting:
                key, changes = waiting.popitem()
                tables[key] = tables.get(key, _NO_LABELS).updated(changes)

        for change in (change for step in steps for change in step.changes):
            match change:
                case SetClasses(new_classes, role):
                    added = {entry.code for entry in new_classes} - {entry.code for entry in classes}
                    validation_only = (
                        validation_only | added if role is Role.VALIDATION else validation_only - added
                    )
                    classes = new_classes
                case SetLabels(scene_id, role, labels):
                    waiting[scene_id, role].append(labels)
                    answered.update(
                        (scene_id, pixel) for pixel in labels.pixels[labels.rounds != UNASKED].tolist()
                    )
                case Recode(old, new):
                    merge_waiting()
                    tables.update({key: labels.recoded(old, new) for key, labels in tables.items()})
        merge_waiting()
        return State(classes, tables, frozenset(validation_only), frozenset(answered))


_NO_LABELS = Labels()
