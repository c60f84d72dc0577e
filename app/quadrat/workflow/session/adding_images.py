"""Adding images to an open project, and leaving some out. No label is lost either way."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from quadrat.messages import Message, QuadratError
from quadrat.progress import Progress
from quadrat.project.documents import RoundLog, Validation
from quadrat.project.history import StepSource
from quadrat.project.renumbering import renumbered_change, renumbered_rounds, renumbered_validation
from quadrat.project.scene_record import SceneRecord
from quadrat.scene.collection import Collection, CollectionImage
from quadrat.scene.scene import Scene
from quadrat.scene.spec import SceneSpec
from quadrat.workflow.collection_opening import enlarged, images_in, members_of
from quadrat.workflow.session.session import Session


def images_job(session: Session, specs: Sequence[SceneSpec]) -> Callable[[Progress], Collection]:
    """Opens the project's images and those in the specs' files and folders as one collection, on any thread.

    Nothing changes until the result is given to `with_collection`.
    """
    scene, has_labels = session.scene, bool(len(session.labels()))
    if session.given_map:
        raise QuadratError(
            "{name} was made elsewhere, and covers only the open image. Close that map, then add images.",
            name=session.given_map.name,
        )

    def read(progress: Progress) -> Collection:
        added: list[CollectionImage] = []
        notes: list[Message] = []
        for spec in specs:
            found, own_notes = images_in(spec, [*members_of(scene), *added], progress)
            added, notes = added + found, notes + own_notes
        collection = enlarged(scene, added, are_new=has_labels)
        collection.notes += tuple(notes)
        return collection

    return read


def spec_like(scene: Scene, chosen: SceneSpec) -> SceneSpec:
    """For images that are to join the scene: what the analyst said of its kind of file holds for them too."""
    own, members = scene.spec, members_of(scene)
    # A mask that was given for one image alone may well not fit the next.
    masks = own.masks if len(members) > 1 and all(each.spec.masks == own.masks for each in members) else ()
    return replace(
        chosen,
        masks=(*chosen.masks, *masks),
        extras=chosen.extras or own.extras,
        use_quality_band=own.use_quality_band,
        nodata=own.nodata,
        find_fill=own.find_fill,
        variable=own.variable,
        encoding=own.encoding,
    )


def with_image_left_out(collection: Collection, number: int, is_left_out: bool) -> Collection:
    """Its labels stay in the project, and count again once it is taken back."""
    members = list(collection.members)
    members[number] = replace(members[number], is_left_out=is_left_out)
    if all(each.is_left_out for each in members):
        raise QuadratError("A project needs at least one image. Add another before you leave this one out.")
    changed = collection.with_members(members)
    changed.open_images([number])
    return changed


def with_collection(session: Session, collection: Collection) -> Session:
    """Goes on with a collection whose first images are the session's, which must not be used again."""
    project, before, after = session.project, session.scene.grid, collection.grid
    if session.scene_id in session.state.given_maps:
        # An undo must not bring back a map that covers the first image alone.
        project.log.record(StepSource.SAMPLE)
    project.regrid(
        SceneRecord.of(collection),
        partial(renumbered_change, before=before, after=after) if before.width != after.width else None,
        renumbered_rounds(project.document(RoundLog), before, after),
        renumbered_validation(project.document(Validation), before, after),
    )
    return Session(project, collection)
