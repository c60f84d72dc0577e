"""What the analyst has done, as steps, and the classes and labels that follow from them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum

from quadrat.edits import MapEdit
from quadrat.labels import UNASKED, Labels, Role
from quadrat.legend import NO_CLASS, MapClass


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
    EDIT = "edit"
    """Of the map itself."""
    REVIEW = "review"
    """A validation answer was corrected with the map in view."""
    MERGE = "merge"
    """A colleague's project was merged in."""
    SETTLE = "settle"
    """The analyst chose between their own labels and a colleague's."""


@dataclass(frozen=True)
class SetClasses:
    classes: tuple[MapClass, ...]
    role: Role = Role.TRAINING
    """The role in which any new class came up."""


@dataclass(frozen=True)
class Credit:
    """Who gave some labels, when and how. It stays with them in every copy and through a merge."""

    author: str
    """Empty if it is not known, as for all labels from formats 1 and 2."""
    time: str
    """In ISO 8601 and UTC. It is exact enough to tell one step from every other."""
    source: str
    """The `StepSource` of the step that gave them."""


@dataclass(frozen=True)
class SetLabels:
    scene_id: int
    role: Role
    labels: Labels
    credit: Credit | None = None
    """The log fills it in, unless the labels are somebody else's."""


@dataclass(frozen=True)
class Recode:
    """A merge, or with `ERASED` as `new`, a deletion. It holds for every scene and role."""

    old: int
    new: int


@dataclass(frozen=True)
class SetOutline:
    """The shape that was drawn to make a group of training labels."""

    scene_id: int
    group: int
    wkb: bytes
    """With x as the column and y as the row."""


@dataclass(frozen=True)
class AddEdit:
    scene_id: int
    edit: MapEdit


@dataclass(frozen=True)
class RemoveEdits:
    scene_id: int
    numbers: tuple[int, ...]


@dataclass(frozen=True)
class GivenMap:
    """A class map that was made elsewhere, laid on the scene's grid."""

    name: str
    codes: tuple[int, ...]
    """The project's code for each value of the raster, from 0."""
    resampled: bool
    geotiff: bytes = field(repr=False)

    def recoded(self, old: int, new: int) -> "GivenMap":
        return replace(self, codes=tuple(max(new, NO_CLASS) if code == old else code for code in self.codes))


@dataclass(frozen=True)
class SetGivenMap:
    """While a scene has one, it stands in place of the model's map."""

    scene_id: int
    given: GivenMap | None


Change = SetClasses | SetLabels | Recode | SetOutline | AddEdit | RemoveEdits | SetGivenMap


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
    first_answers: Mapping[tuple[int, int], int] = field(default_factory=dict)
    """The class first given to each (scene, pixel) in validation, whatever corrections followed."""
    outlines: Mapping[tuple[int, int], bytes] = field(default_factory=dict)
    """By scene and group."""
    edits: Mapping[int, tuple[MapEdit, ...]] = field(default_factory=dict)
    given_maps: Mapping[int, GivenMap | None] = field(default_factory=dict)
    set_aside: Mapping[int, tuple[MapEdit, ...]] = field(default_factory=dict)
    """The edits of the model's map, while a given one stands in its place. These three are by scene."""

    def labels(self, scene_id: int, role: Role) -> Labels:
        return self.tables.get((scene_id, role), _NO_LABELS)

    def after(self, steps: Iterable[Step]) -> "State":
        classes, tables = self.classes, dict(self.tables)
        validation_only, answered = set(self.validation_only), set(self.answered)
        first_answers, outlines = dict(self.first_answers), dict(self.outlines)
        edits, given_maps, set_aside = dict(self.edits), dict(self.given_maps), dict(self.set_aside)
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
                    if role is Role.VALIDATION:
                        for pixel, code in zip(labels.pixels.tolist(), labels.codes.tolist(), strict=True):
                            first_answers.setdefault((scene_id, pixel), code)
                case SetOutline(scene_id, group, wkb):
                    outlines[scene_id, group] = wkb
                case AddEdit(scene_id, edit):
                    edits[scene_id] = (*edits.get(scene_id, ()), edit)
                case RemoveEdits(scene_id, numbers):
                    edits[scene_id] = tuple(edit for edit in edits[scene_id] if edit.number not in numbers)
                case SetGivenMap(scene_id, given):
                    set_aside.setdefault(scene_id, edits.get(scene_id, ()))
                    given_maps[scene_id], edits[scene_id] = given, () if given else set_aside.pop(scene_id)
                case Recode(old, new):
                    merge_waiting()
                    first_answers = {
                        key: max(new, NO_CLASS) if code == old else code
                        for key, code in first_answers.items()
                    }
                    for held in (edits, set_aside):
                        for key, own_edits in held.items():
                            held[key] = tuple(filter(None, (edit.recoded(old, new) for edit in own_edits)))
                    given_maps = {key: own and own.recoded(old, new) for key, own in given_maps.items()}
                    tables.update({key: labels.recoded(old, new) for key, labels in tables.items()})
        merge_waiting()
        return State(
            classes,
            tables,
            frozenset(validation_only),
            frozenset(answered),
            first_answers,
            outlines,
            edits,
            given_maps,
            set_aside,
        )


_NO_LABELS = Labels()
