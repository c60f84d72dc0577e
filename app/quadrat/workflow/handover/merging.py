"""Taking a colleague's labels into a project. None of the analyst's own is changed."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from quadrat.arrays import Array, ClassCodes, PixelIndices, groups
from quadrat.labels import UNASKED, Labels, Role
from quadrat.legend import MAX_CLASSES, NO_CLASS, MapClass
from quadrat.messages import Message, QuadratError
from quadrat.project.credits import last_changes
from quadrat.project.history import Change, SetClasses, SetLabels, SetOutline, StepSource
from quadrat.project.project import Project
from quadrat.project.scene_record import SceneRecord
from quadrat.project.stored_spectra import StoredSpectra
from quadrat.workflow.class_matching import adopt_classes
from quadrat.workflow.handover.disagreements import RIVALS, after_groups_of
from quadrat.workflow.handover.pairing import ProjectPairing, as_incoming, by_scenes
from quadrat.workflow.handover.work import ProjectImage, Work, moved_labels

Placing = Callable[[Labels], tuple[Array, Array]]
"""Which of the colleague's labels have a place in one of our scenes, and their pixels there."""


@dataclass
class Merge:
    """What a merge would do. Nothing changes until `record` is called."""

    ours: Work
    theirs: Work
    changes: list[Change] = field(default_factory=list)
    new_classes: list[MapClass] = field(default_factory=list)
    names: dict[str, str] = field(default_factory=dict)
    """What each of their classes becomes."""
    new_spectra: dict[int, tuple[SceneRecord, StoredSpectra]] = field(default_factory=dict)
    counts: Counter[str] = field(default_factory=Counter)
    """Pixels that are "added", "agreed" or "disputed", and what is left behind for each reason."""

    @property
    def summary(self) -> list[Message]:
        counts = self.counts
        lines = [
            Message(
                "New labels: {added:,}. The same in both: {agreed:,}. Different, where yours stay for now: "
                "{disputed:,}.",
                **{name: counts[name] for name in ("added", "agreed", "disputed")},
            )
        ]
        if self.new_classes:
            names = ", ".join(entry.name for entry in self.new_classes)
            lines.append(Message("New classes: {names}.", names=names))
        left = {
            "no image": Message("Labels left out with their image: {n:,}.", n=counts["no image"]),
            "coarser": Message("Labels that share one of your coarser pixels: {n:,}.", n=counts["coarser"]),
            "in sample": Message("Labels left out, on your validation sample: {n:,}.", n=counts["in sample"]),
            "unsettled": Message(
                "Labels at places that are in dispute already: {n:,}. Settle those, and merge again.",
                n=counts["unsettled"],
            ),
            "other sample": Message(
                "Answers left out, of another validation sample: {n:,}.", n=counts["other sample"]
            ),
            "edits": Message("Edits of their map, which are not merged: {n:,}.", n=counts["edits"]),
        }
        return lines + [text for reason, text in left.items() if counts[reason]]

    def record(self, project: Project) -> None:
        """One undo step."""
        if project.log.state is not self.ours.state:
            raise QuadratError("The project has changed meanwhile. Merge again.")
        for scene_id, (record, spectra) in self.new_spectra.items():
            project.store_spectra(project.put_scene(record, scene_id), spectra)
        project.add_input(self.theirs.path)
        if self.changes:
            project.log.record(StepSource.MERGE, *self.changes)


def plan_merge(ours: Work, theirs: Work, pairing: ProjectPairing) -> Merge:
    if ours.path.resolve() == theirs.path.resolve():
        raise QuadratError("{path} cannot be merged into itself. Choose another project.", path=ours.path)
    merge = Merge(ours, theirs)
    tables = _Tables(merge, _adopt_classes(merge, pairing))
    for image in theirs.images:
        own, count = pairing.images.get(image), theirs.count_on(image)
        if count and image not in pairing.images:
            raise QuadratError(
                "“{name}” has {count:,} labels in {path}, and is no image of this project: its pixels "
                "differ. Add that image to the project first, or pair it with one of the same ground, or "
                "leave it out (--pair-image THEIRS=OURS).",
                name=image.name,
                count=count,
                path=theirs.path,
            )
        if own and not own.can_take_labels_of(image):
            raise QuadratError(
                "“{theirs}” and “{ours}” do not lie pixel on pixel. Export the labels of the one, and import "
                "them on the other.",
                theirs=image.name,
                ours=own.name,
            )
        merge.counts["no image"] += 0 if own else count
    for scenes, pairs in by_scenes(pairing.images).items():
        _merge_images(tables, *scenes, pairs)
    for scene_id in theirs.spectra:
        _merge_spectra(tables, scene_id)
    own_edits = {edit.ground.ends.tobytes() for edits in ours.state.edits.values() for edit in edits}
    merge.counts["edits"] = sum(
        edit.ground.ends.tobytes() not in own_edits for edits in theirs.state.edits.values() for edit in edits
    )
    return merge


def _adopt_classes(merge: Merge, pairing: ProjectPairing) -> Array:
    """Returns our code for each of theirs."""
    own, state = merge.ours.state.classes, merge.theirs.state
    classes, codes = adopt_classes(own, as_incoming(state.classes), pairing.classes)
    names = {entry.code: entry.name for entry in classes}
    merge.names = {entry.name: names[code] for entry, code in zip(state.classes, codes.tolist(), strict=True)}
    origins = dict(zip(codes.tolist(), state.classes, strict=True))
    merge.new_classes = [
        replace(entry, left_out=origins[entry.code].left_out) for entry in classes[len(own) :]
    ]
    if merge.new_classes:
        # The learner must not hear of a class that came up only in their validation.
        taught = [
            entry for entry in merge.new_classes if origins[entry.code].code not in state.validation_only
        ]
        merge.changes += [
            SetClasses((*own, *taught)),
            SetClasses((*own, *merge.new_classes), Role.VALIDATION),
        ]
    table = np.zeros(MAX_CLASSES + 1, np.int64)
    table[[entry.code for entry in state.classes]] = codes
    return table


def _merge_images(
    tables: "_Tables", their_scene: int, scene: int, pairs: dict[ProjectImage, ProjectImage]
) -> None:
    merge, place = tables.merge, partial(moved_labels, pairs)
    their_sample = place(Labels.of(merge.theirs.samples[their_scene], NO_CLASS))[1]
    is_same_sample = np.array_equal(np.sort(their_sample), np.sort(merge.ours.samples[scene]))
    # An outline is in the rows and columns of its own scene.
    lie_alike = all(ours.lies_as(theirs) for theirs, ours in pairs.items())
    for role in RIVALS:
        labels = merge.theirs.state.labels(their_scene, role)
        count = len(moved_labels({image: image for image in pairs}, labels)[0])
        if role is Role.VALIDATION and not is_same_sample:
            merge.counts["other sample"] += count
        else:
            merge.counts["coarser"] += count - len(np.unique(place(labels)[1]))
            tables.add(their_scene, scene, role, place, lie_alike and role is Role.TRAINING)


def _merge_spectra(tables: "_Tables", their_scene: int) -> None:
    merge = tables.merge
    record, spectra = merge.theirs.spectra[their_scene]
    if not any(len(merge.theirs.state.labels(their_scene, role)) for role in RIVALS):
        return
    known = merge.ours.spectra | merge.new_spectra
    own = next(
        (number for number, (_, each) in known.items() if np.array_equal(each.values, spectra.values)), None
    )
    if own is None:
        own = max([*merge.ours.samples, *known]) + 1
        merge.new_spectra[own] = record, spectra
    for role in (Role.TRAINING, Role.REFERENCE):
        tables.add(their_scene, own, role, lambda labels: (np.arange(len(labels)), labels.pixels))


class _Tables:
    """Merges one table at a time.

    A pixel and a credit together name one act of labelling, in every copy of a project. So a label that we
    have had before is not brought back after we changed it, and merging twice adds nothing.
    """

    def __init__(self, merge: Merge, codes: ClassCodes) -> None:
        self.merge, self._codes = merge, codes
        histories = (*merge.ours.histories.values(), *merge.theirs.histories.values())
        self._credits = list(dict.fromkeys(change.credit for history in histories for change in history))
        self._numbers = {credit: number for number, credit in enumerate(self._credits)}

    def add(
        self, their_scene: int, scene: int, role: Role, place: Placing, has_outlines: bool = False
    ) -> None:
        ours, theirs, counts = self.merge.ours, self.merge.theirs, self.merge.counts
        their_history, history = theirs.histories[their_scene, role], ours.histories.get((scene, role), [])
        if not their_history:
            return
        own, waiting = ours.state.labels(scene, role), ours.state.labels(scene, RIVALS[role])
        offered, credits = self._latest(their_history, theirs.state.labels(their_scene, role), place)
        present = own.codes_at(offered.pixels)
        counts["agreed"] += int(np.count_nonzero((present == offered.codes) & (present > NO_CLASS)))

        known = self._acts([*history, *ours.histories.get((scene, RIVALS[role]), [])])
        is_news = ~np.isin(self._act(offered.pixels, credits), known) & (present != offered.codes)
        is_named, is_taken = offered.codes > NO_CLASS, present > NO_CLASS
        is_added = is_news & ~is_taken & (offered.codes >= NO_CLASS)
        # Having no label is an opinion only where they had ours, and took it away.
        our_acts = self._act(offered.pixels, self._credits_at(history, offered.pixels))
        is_disputed = is_news & is_taken & (is_named | np.isin(our_acts, self._acts(their_history, place)))
        is_barred = is_added & np.isin(
            offered.pixels, ours.samples.get(scene, ()) if role is Role.TRAINING else ()
        )
        rivals = waiting.codes_at(offered.pixels)
        is_blocked = is_disputed & (rivals >= NO_CLASS) & (rivals != present)
        for name, chosen in (("in sample", is_barred), ("unsettled", is_blocked)):
            counts[name] += int(np.count_nonzero(chosen))
        is_added, is_disputed = is_added & ~is_barred, is_disputed & ~is_blocked
        counts["added"] += int(np.count_nonzero(is_added & is_named))
        counts["disputed"] += int(np.count_nonzero(is_disputed))

        added = self._set(scene, role, after_groups_of(own, offered[is_added]), credits[is_added])
        disputed = replace(offered, codes=offered.codes.clip(NO_CLASS))[is_disputed]
        self._set(scene, RIVALS[role], after_groups_of(waiting, disputed), credits[is_disputed])
        if has_outlines:
            old, firsts = np.unique(offered.groups[is_added], return_index=True)
            self.merge.changes += [
                SetOutline(scene, new, outline)
                for group, new in zip(old.tolist(), added.groups[firsts].tolist(), strict=True)
                if (outline := theirs.state.outlines.get((their_scene, group)))
            ]

    def _latest(self, history: Sequence[SetLabels], live: Labels, place: Placing) -> tuple[Labels, Array]:
        """Their last word on every pixel that they ever labelled, in our pixels and codes, and its credit."""
        erased = np.setdiff1d(np.concatenate([change.labels.pixels for change in history]), live.pixels)
        recoded = replace(live, codes=self._codes[live.codes])
        parts = [Labels.of(erased, live.codes_at(erased)), recoded]
        placed = [place(part) for part in parts]
        kept = [part[rows] for part, (rows, _) in zip(parts, placed, strict=True)]
        pixels, codes, regions, _ = map(np.concatenate, zip(*(part.columns for part in kept), strict=True))
        moved = np.concatenate([own for _, own in placed])
        # Their rounds are not ours, so no label is taken as the answer to a question.
        credits = Labels.of(moved, self._credits_at(history, pixels)).codes
        return Labels.of(moved, codes, regions, UNASKED), credits

    def _set(self, scene: int, role: Role, labels: Labels, credits: Array) -> Labels:
        self.merge.changes += [
            SetLabels(scene, role, labels[rows], self._credits[number]) for number, rows in groups(credits)
        ]
        return labels

    def _credits_at(self, history: Sequence[SetLabels], pixels: PixelIndices) -> Array:
        numbers = np.array([*(self._numbers[change.credit] for change in history), 0])
        return np.asarray(numbers[last_changes(history, pixels)])

    def _acts(self, history: Sequence[SetLabels], place: Placing | None = None) -> Array:
        acts = (
            self._act(
                place(change.labels)[1] if place else change.labels.pixels, self._numbers[change.credit]
            )
            for change in history
        )
        return np.concatenate([np.empty(0, np.int64), *acts])

    def _act(self, pixels: PixelIndices, credits: Array | int) -> Array:
        return np.asarray(pixels * len(self._credits) + credits)
