"""The Finish step of a project: edits of the map, and one target against the rest."""

from collections.abc import Collection

from quadrat.edits import EditTool, MapEdit, PixelRuns
from quadrat.legend import MapClass, free_colour, new_class, the_rest
from quadrat.messages import QuadratError, tr
from quadrat.project.history import AddEdit, RemoveEdits, StepSource
from quadrat.workflow.session.session import Session


def edit_map(session: Session, tool: EditTool, ground: PixelRuns, to: int, only: int | None = None) -> None:
    """One undo step. Nothing retrains."""
    if not ground.size:
        raise QuadratError("No pixel of the map lies there, so nothing was changed.")
    if session.class_of(to) is None or (only and session.class_of(only) is None):
        raise QuadratError("The class of this edit has been deleted. Choose another.")
    number = max((edit.number for edit in session.edits), default=0) + 1
    session.project.log.record(
        StepSource.EDIT, AddEdit(session.scene_id, MapEdit(number, tool, ground, to, only))
    )


def remove_edits(session: Session, numbers: Collection[int]) -> None:
    if present := tuple(edit.number for edit in session.edits if edit.number in numbers):
        session.project.log.record(StepSource.EDIT, RemoveEdits(session.scene_id, present))


def offered_rest(session: Session) -> MapClass | None:
    """While there is one class, the second that `add_the_rest` would make."""
    name, classes = tr("Something else"), session.classes
    if len(classes) != 1 or the_rest(classes):
        return None
    return new_class(name, free_colour({classes[0].colour}, name), classes)


def add_the_rest(session: Session) -> MapClass:
    return the_rest(session.classes) or session.add_class(tr("Something else"))
