"""An open project with its image: the classes, the labels, and every way of changing them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from quadrat.accuracy.sample import ValidationSample
from quadrat.arrays import Array, PixelIndices
from quadrat.edits import MapEdit
from quadrat.io.labels.label_set import LabelSet
from quadrat.labels import ALONE, ERASED, UNASKED, UNSURE, Labels, Role
from quadrat.legend import NO_CLASS, MapClass, free_colour, name_key, new_class
from quadrat.messages import QuadratError
from quadrat.project import drafts
from quadrat.project.documents import Settings, Validation
from quadrat.project.history import GivenMap, Recode, SetClasses, SetLabels, SetOutline, State, StepSource
from quadrat.project.migrate_signatures import renew_signatures
from quadrat.project.project import Project
from quadrat.project.scene_record import SceneRecord, StoredGrid
from quadrat.project.stored_spectra import StoredSpectra
from quadrat.scene.scene import Scene
from quadrat.scene.spec import SceneSpec
from quadrat.workflow.class_matching import adopt_classes
from quadrat.workflow.loop.parcel_labels import by_parcel
from quadrat.workflow.session.declarations import take_declarations
from quadrat.workflow.session.source_labels import SourceLabels


class Session:
    """Each change is on disk when its method returns. One thread at a time may use a session."""

    def __init__(self, project: Project, scene: Scene) -> None:
        self.project, self.scene = project, scene
        self.scene_id = project.current_scene
        self.typical = scene.typical
        self.stored_spectra = project.stored_spectra()
        sources = self.source_labels(Role.TRAINING)
        renew_signatures(project, scene, [self.labels(), *(entry.labels for entry in sources)])
        # Its files may have moved, or their georeferencing been corrected.
        project.put_scene(SceneRecord.of(scene), self.scene_id)
        take_declarations(project, scene)

    @property
    def settings(self) -> Settings:
        return self.project.document(Settings, self.scene_id)

    @property
    def sample(self) -> ValidationSample | None:
        return self.project.document(Validation, self.scene_id).sample

    @property
    def state(self) -> State:
        return self.project.log.state

    @property
    def classes(self) -> tuple[MapClass, ...]:
        return self.state.classes

    @property
    def edits(self) -> tuple[MapEdit, ...]:
        return self.state.edits.get(self.scene_id, ())

    @property
    def given_map(self) -> GivenMap | None:
        return self.state.given_maps.get(self.scene_id)

    @property
    def inputs(self) -> list[Path]:
        """What no output may replace."""
        return [*self.project.inputs, *self.scene.files]

    @property
    def validation_pixels(self) -> PixelIndices:
        """The validation sample's pixels, which must never become training labels."""
        return np.array(self.sample.pixels if self.sample else (), np.int64)

    def class_of(self, code: int) -> MapClass | None:
        return next((entry for entry in self.classes if entry.code == code), None)

    def labels(self, role: Role = Role.TRAINING) -> Labels:
        return self.state.labels(self.scene_id, role)

    def source_labels(self, role: Role) -> tuple[SourceLabels, ...]:
        """Those that do not lie on the open scene. An earlier image's only go forward, to train."""
        return tuple(
            SourceLabels(labels, stored)
            for scene_id, stored in self.stored_spectra.items()
            if len(labels := self.state.labels(scene_id, role))
            and (not stored.is_of_image or (role is Role.TRAINING and scene_id < self.scene_id))
        )

    @property
    def label_counts(self) -> Array:
        """The training labels of each code, wherever they lie."""
        own = self.labels()
        if parcels := self.scene.parcels:
            own = self.labels(Role.DECLARED).updated([by_parcel(parcels, own)[0]])
        tables = [own, *(entry.labels for entry in self.source_labels(Role.TRAINING))]
        return np.asarray(np.sum([labels.counts for labels in tables], axis=0))

    def label(
        self,
        pixels: ArrayLike,
        codes: ArrayLike,
        source: StepSource,
        *,
        role: Role = Role.TRAINING,
        rounds: ArrayLike = UNASKED,
        outline: bytes | None = None,
        unsure: ArrayLike = False,
    ) -> None:
        """One undo step. The pixels of a `StepSource.REGION` form one group; the code `ERASED` erases.

        `outline` is the WKB of the shape that a region was drawn as. `unsure` marks validation answers.
        """
        group = self._next_group(role) if source is StepSource.REGION else ALONE
        labels = Labels.of(pixels, codes, np.where(unsure, UNSURE, group), rounds)
        held = self.labels(role).holds(labels.pixels)
        labels = self._without_validation_pixels(labels[held | (labels.codes != ERASED)], role)
        if len(labels):
            drawn = (
                [SetOutline(self.scene_id, group, outline)] if outline and labels.codes[0] > NO_CLASS else []
            )
            self.project.log.record(
                source, SetLabels(self.scene_id, role, self._keeping_rounds(labels, role)), *drawn
            )

    def import_labels(
        self,
        path: Path | None,
        found: LabelSet,
        role: Role,
        pairing: Sequence[int | None] | None = None,
        source: StepSource = StepSource.IMPORT,
    ) -> None:
        """`pairing` gives each of the file's classes one of the project's codes, or None to add it."""
        classes, codes = adopt_classes(self.classes, found.classes, pairing)
        alone = np.bincount(found.groups)[found.groups] == 1
        groups = np.where(alone, ALONE, found.groups + self._next_group(role))
        if found.pixels is None:
            assert path and found.spectra is not None
            scene_id = self._store_spectra(path, found.spectra)
            labels = Labels.of(np.arange(len(groups)), codes[found.class_indices], groups)
        else:
            scene_id = self.scene_id
            labels = self._without_validation_pixels(
                Labels.of(found.pixels, codes[found.class_indices], groups), role
            )
            labels = self._keeping_rounds(labels, role)
        if path:
            self.project.add_input(path)
        self.project.log.record(source, SetClasses(tuple(classes)), SetLabels(scene_id, role, labels))

    def add_class(self, name: str, role: Role = Role.TRAINING) -> MapClass:
        colour = free_colour({other.colour for other in self.classes}, name)
        barred = self.sample.frame.members if self.sample else ()
        entry = new_class(self._checked_name(name, None), colour, self.classes, barred=set(barred))
        self.set_classes((*self.classes, entry), role)
        return entry

    def edit_class(self, entry: MapClass) -> None:
        entry = replace(entry, name=self._checked_name(entry.name, entry.code))
        self.set_classes([entry if other.code == entry.code else other for other in self.classes])

    def set_classes(self, classes: Sequence[MapClass], role: Role = Role.TRAINING) -> None:
        """Every class that exists must still be among them."""
        if tuple(classes) != self.classes:
            self.project.log.record(StepSource.CLASSES, SetClasses(tuple(classes), role))

    def remove_class(self, code: int, merge_into: int = ERASED) -> None:
        answers = (labels for (_, role), labels in self.state.tables.items() if role is Role.VALIDATION)
        if merge_into == ERASED and any(labels.counts[code] for labels in answers):
            raise QuadratError(
                "Validation answers name this class, and the estimates would be wrong without them. "
                "Merge it into another class, or erase its training labels."
            )
        remaining = tuple(entry for entry in self.classes if entry.code != code)
        self.project.log.record(StepSource.CLASSES, SetClasses(remaining), Recode(code, merge_into))
        if (decision := self.settings.decision).target == code:
            # The next new class may get this code, and must not get the threshold with it.
            self.project.store(replace(self.settings, decision=replace(decision, target=None)))

    def save_as(self, path: Path) -> None:
        previous = self.project.path
        self.project.save_as(path, self.inputs)
        if drafts.is_draft(previous) and previous != self.project.path:
            drafts.discard(previous)

    def close(self) -> None:
        self.scene.close()
        stored = self.project.scenes[self.scene_id]
        if stored.images and stored.fingerprint == self.scene.fingerprint:
            # The images that were opened meanwhile can now be known again. Nothing is lost if that fails.
            with suppress(QuadratError):
                self.project.put_scene(SceneRecord.of(self.scene), self.scene_id)
        self.project.close()
        project = self.project
        if drafts.is_draft(project.path) and not (project.read_only or project.log.holds_work):
            drafts.discard(project.path)

    def _next_group(self, role: Role) -> int:
        return int(self.labels(role).groups.max(initial=ALONE)) + 1

    def _keeping_rounds(self, labels: Labels, role: Role) -> Labels:
        """A corrected answer is still the answer to its question."""
        before = self.labels(role)
        asked = before[before.rounds != UNASKED]
        again = np.flatnonzero(asked.holds(labels.pixels) & (labels.rounds == UNASKED))
        rounds = labels.rounds.copy()
        rounds[again] = asked.rounds[np.searchsorted(asked.pixels, labels.pixels[again])]
        return replace(labels, rounds=rounds)

    def _without_validation_pixels(self, labels: Labels, role: Role) -> Labels:
        if role is not Role.TRAINING or self.sample is None:
            return labels
        units = self.scene.parcels.anchored(labels.pixels) if self.scene.parcels else labels.pixels
        allowed = labels[~np.isin(units, self.validation_pixels) | (labels.codes == ERASED)]
        if len(labels) and not len(allowed):
            raise QuadratError(
                "Pixels of the validation sample must not train the model. Label a neighbouring pixel "
                "instead."
            )
        return allowed

    def _store_spectra(self, path: Path, spectra: Array) -> int:
        for scene_id, earlier in self.stored_spectra.items():
            if not earlier.is_of_image and np.array_equal(earlier.values, spectra):
                return scene_id
        scene_id = self.project.put_scene(
            SceneRecord(SceneSpec((path.absolute(),)), "", StoredGrid(len(spectra), 1))
        )
        nothing = np.empty(0)
        stored = StoredSpectra(
            np.arange(len(spectra)), spectra, np.array(self.scene.used_bands), nothing, nothing
        )
        self.project.store_spectra(scene_id, stored)
        self.stored_spectra = {**self.stored_spectra, scene_id: stored}
        return scene_id

    def _checked_name(self, name: str, own_code: int | None) -> str:
        name = " ".join(name.split())
        if not name:
            raise QuadratError("A class needs a name. Type one.")
        if any(name_key(other.name) == name_key(name) and other.code != own_code for other in self.classes):
            raise QuadratError(
                "There is a class named “{name}” already. Choose another name, or merge the two.", name=name
            )
        return name
