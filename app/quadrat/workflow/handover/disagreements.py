"""The places where a colleague's labels differ from the analyst's, and settling them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from quadrat.arrays import Array, PixelIndices, groups
from quadrat.io.exports.label_writer import write_points
from quadrat.labels import ALONE, ERASED, Labels, Role
from quadrat.legend import NO_CLASS
from quadrat.project.credits import by_credit, credit_fields
from quadrat.project.history import SetLabels, StepSource
from quadrat.project.project import Project

RIVALS = {
    Role.TRAINING: Role.RIVAL_TRAINING,
    Role.REFERENCE: Role.RIVAL_REFERENCE,
    Role.VALIDATION: Role.RIVAL_VALIDATION,
}
"""Where a merge keeps the colleague's side. There, `NO_CLASS` stands for a label that they removed."""


@dataclass(frozen=True, eq=False)
class Disagreement:
    """One pixel, or the pixels of one of the colleague's regions that the analyst gave one other class."""

    role: Role
    pixels: PixelIndices
    ours: int
    theirs: int
    """These two are codes. `NO_CLASS` stands for no label."""
    our_author: str
    their_author: str

    @property
    def pixel(self) -> int:
        """The one to show."""
        return int(self.pixels[len(self.pixels) // 2])


def has_disagreements(project: Project) -> bool:
    return any(len(_in_dispute(project, role)[0]) for role in RIVALS)


def _in_dispute(project: Project, role: Role) -> tuple[Labels, Array]:
    """Their labels on the open image, and our codes. Giving a place their class ends its dispute."""
    own, rivals = (project.log.state.labels(project.current_scene, each) for each in (role, RIVALS[role]))
    ours = own.codes_at(rivals.pixels).clip(NO_CLASS)
    return rivals[ours != rivals.codes], ours[ours != rivals.codes]


def open_disagreements(project: Project) -> list[Disagreement]:
    """On the open image, the largest first."""
    scene_id, found = project.current_scene, []
    for role, rival_role in RIVALS.items():
        rivals, ours = _in_dispute(project, role)
        if not len(rivals):
            continue
        authors = [
            credit_fields(project.log.label_history(scene_id, each), rivals.pixels)["labelled_by"]
            for each in (role, rival_role)
        ]
        places = np.unique((rivals.distinct_groups * 256 + ours) * 256 + rivals.codes, return_inverse=True)[1]
        for _, rows in groups(places):
            names = (column[rows[0]] or "" for column in authors)
            found.append(
                Disagreement(
                    role, rivals.pixels[rows], int(ours[rows[0]]), int(rivals.codes[rows[0]]), *names
                )
            )
    return sorted(found, key=lambda each: (-len(each.pixels), each.pixel))


def settle(project: Project, chosen: Sequence[Disagreement], take_theirs: bool) -> None:
    """One undo step, on the open image. Labels that are taken keep the colleague's name and time."""
    scene_id, log, changes = project.current_scene, project.log, []
    for role, rival_role in RIVALS.items():
        if not (places := [each.pixels for each in chosen if each.role is role]):
            continue
        rivals = log.state.labels(scene_id, rival_role)
        rivals = rivals[np.isin(rivals.pixels, np.concatenate(places))]
        changes.append(SetLabels(scene_id, rival_role, Labels.of(rivals.pixels, ERASED)))
        if take_theirs:
            taken = after_groups_of(log.state.labels(scene_id, role), rivals)
            taken = replace(taken, codes=np.where(taken.codes == NO_CLASS, ERASED, taken.codes))
            history = log.label_history(scene_id, rival_role)
            changes += [SetLabels(scene_id, role, *part) for part in by_credit(history, taken)]
    if changes:
        log.record(StepSource.SETTLE, *changes)


def after_groups_of(present: Labels, added: Labels) -> Labels:
    """The added labels, with their groups renumbered so that none joins a group that is present."""
    first = int(present.groups.max(initial=ALONE).clip(ALONE)) + 1
    return replace(added, groups=np.where(added.groups < 0, added.groups, added.groups + first))


def write_disagreements(project: Project, path: Path, inputs: Sequence[Path] = ()) -> None:
    """A point for each place on the open image, as .gpkg or .csv."""
    found, names = (
        open_disagreements(project),
        {entry.code: entry.name for entry in project.log.state.classes},
    )
    texts = {
        "role": [each.role.value for each in found],
        "ours": [names.get(each.ours) for each in found],
        "ours_by": [each.our_author or None for each in found],
        "theirs": [names.get(each.theirs) for each in found],
        "theirs_by": [each.their_author or None for each in found],
    }
    fields = {name: np.array(column, object) for name, column in texts.items()}
    fields["pixels"] = np.array([len(each.pixels) for each in found], np.int64)
    grid, pixels = (
        project.scenes[project.current_scene].grid,
        np.array([each.pixel for each in found], np.int64),
    )
    write_points(path, grid, pixels, fields, [*project.inputs, *inputs])
