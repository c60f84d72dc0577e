"""Keeps a project's table of declared classes in step with the field of its parcels."""

from quadrat.labels import ERASED, Labels, Role
from quadrat.project.documents import Declarations
from quadrat.project.history import SetClasses, SetLabels, StepSource
from quadrat.project.project import Project
from quadrat.project.signatures import signature_of
from quadrat.scene.scene import Scene
from quadrat.workflow.loop.parcel_labels import declarations


def take_declarations(project: Project, scene: Scene) -> None:
    """Only when they have changed, so that classes which were merged, renamed or deleted since stay so.

    They follow the file and not the analyst's steps, so this cannot be undone.
    """
    parcels, state, scene_id = scene.parcels, project.log.state, project.current_scene
    digest = (
        signature_of(parcels.digest, parcels.declared_names.tolist()) if parcels and parcels.declared else ""
    )
    if digest == project.document(Declarations).digest:
        return
    classes, declared = declarations(parcels, state.classes) if parcels else (state.classes, Labels())
    earlier = Labels.of(state.labels(scene_id, Role.DECLARED).pixels, ERASED)
    tables = (SetLabels(scene_id, Role.DECLARED, each) for each in (earlier, declared))
    project.log.record(StepSource.SETUP, SetClasses(tuple(classes)), *tables)
    project.store(Declarations(digest))
