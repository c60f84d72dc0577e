"""What the question panel says about a parcel."""

import numpy as np

from quadrat.gui.state.project_state import ProjectState
from quadrat.labels import Role
from quadrat.messages import tr
from quadrat.workflow.maps.parcel_store import ParcelStore, Status


def parcel_question(state: ProjectState, pixel: int) -> str:
    """One line. For a declared parcel it names the declaration, which the question is then about."""
    if declared := state.session.class_of(int(state.session.labels(Role.DECLARED).codes_at(pixel))):
        return tr("Declared as {name}. Is it?", name=declared.name)
    if _status(state, pixel) is Status.TWO_CROPS:
        return tr("What is the outlined parcel? It may hold two crops.")
    return tr("What is the outlined parcel?")


def picked_parcel_words(state: ProjectState, pixel: int, suggestion: str) -> tuple[str, str]:
    """A title and a hint, for a parcel that the analyst has chosen."""
    session, parcels = state.session, state.session.scene.parcels
    assert parcels is not None
    if (number := int(parcels.at(np.array([pixel]))[0])) < 0:
        return tr("No parcel"), tr("Only parcels get a class. Click inside one.")
    title, status = tr("Parcel {name}", name=parcels.names[number]), _status(state, pixel)
    if status >= Status.TOO_SMALL:
        return title, tr("{status}, so it gets no class.", status=status.title)
    own, declared = (
        session.class_of(int(session.labels(role).codes_at(pixel))) for role in (Role.TRAINING, Role.DECLARED)
    )
    if own:
        said = tr("Labelled as {name}.", name=own.name)
    elif declared:
        said = tr("Declared as {name}.", name=declared.name)
    else:
        said = tr("It may hold two crops.") if status else tr("Choose a class to label it.")
    return title, f"{said}\n{suggestion}"


def _status(state: ProjectState, pixel: int) -> Status:
    """`OK` while the parcels are still being looked at."""
    store = state.rounds.loop.features.store
    if not isinstance(store, ParcelStore) or (known := store.known_status) is None:
        return Status.OK
    return Status(known[store.parcels.at(np.array([pixel]))[0]])
