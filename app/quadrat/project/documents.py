"""The project's schema: every document that it keeps beside its log, and every attachment.

A file that a document names as a `Path` is found again when the project moves, and is packed with it.
"""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from quadrat.accuracy.kinds import AccuracyKind, ReferenceSource
from quadrat.accuracy.sample import ValidationSample
from quadrat.decision import BY_VOTE, Decision
from quadrat.features.cleanup import Cleanup
from quadrat.io.exports.outline_style import Outline
from quadrat.learning.settings import LearnerState, LoopSettings
from quadrat.legend import MapClass


@dataclass(frozen=True)
class Index:
    """Of the whole project; all other documents are of one scene."""

    current_scene: int = 1
    imported: tuple[str, ...] = ()
    """Files that were read, and that no output may replace."""


@dataclass(frozen=True)
class Settings:
    loop: LoopSettings = field(default_factory=LoopSettings)
    cleanup: Cleanup = field(default_factory=Cleanup)
    budget: int | None = None
    """Rounds stop after this many questions."""
    target: float | None = None
    """Rounds stop at this overall accuracy."""
    decision: Decision = BY_VOTE


class Round(NamedTuple):
    pixels: list[int]
    strategy: str


@dataclass(frozen=True)
class RoundLog:
    rounds: tuple[Round, ...] = ()
    first_open: int = 0
    """The questions of earlier rounds were dropped."""
    state: LearnerState = field(default_factory=LearnerState)


@dataclass(frozen=True)
class StoredModel:
    """What the attached model was trained from."""

    digest: str = ""
    state: LearnerState = field(default_factory=LearnerState)


@dataclass(frozen=True)
class Curves:
    points: dict[AccuracyKind, list[tuple[int, float]]] = field(default_factory=dict)
    """(labels, overall accuracy)."""


@dataclass(frozen=True)
class Validation:
    sample: ValidationSample | None = None
    map_signature: str = ""
    ground_signature: str = ""
    classes: tuple[MapClass, ...] = ()
    """These three describe the map that the sample was drawn from. Its strata are attached."""


@dataclass(frozen=True)
class ReferenceSources:
    """How the classes of the validation answers, and of the reference set, were found."""

    sample: ReferenceSource = ReferenceSource.UNSTATED
    reference_set: ReferenceSource = ReferenceSource.UNSTATED


@dataclass(frozen=True)
class ReportDetails:
    title: str = ""
    """By default the project's."""
    author: str = ""
    notes: str = ""
    probabilities: bool = False
    """Export writes each class's probability too."""


@dataclass(frozen=True)
class ObjectChoice:
    code: int | None = None
    """The class whose objects are counted and exported."""
    outline: Outline = Outline.SMOOTH
    min_area: float | None = None
    """In square metres. None drops the specks of a speckled map."""
    split: bool = False


@dataclass(frozen=True)
class ZoneChoice:
    path: Path | None = None
    """The polygons for which Export writes a table."""
    layer: str | None = None
    groups: dict[str, tuple[int, ...]] = field(default_factory=dict)
    """The codes of the classes that are summed under each name."""
    of_mapped: bool = False


@dataclass(frozen=True)
class Declarations:
    digest: str = ""
    """Of the parcels' declared classes, as they were when they were last taken into the log."""


@dataclass(frozen=True)
class Overlays:
    paths: tuple[Path, ...] = ()
    """Vector files that are drawn over the map."""


@dataclass(frozen=True)
class View:
    step: str = "label"
    bands: tuple[int, ...] | None = None
    quantity: str | None = None
    """An index or an extra layer's band, shown in place of the composite."""
    date: str | None = None
    clip: float | None = None
    backdrop: Path | None = None
    backdrop_bands: tuple[int, ...] | None = None
    """The sharper image's bands for red, green and blue, if the analyst chose them."""
    notes_seen: str = ""


DOCUMENTS: dict[type, str] = {
    Index: "index",
    Settings: "settings",
    RoundLog: "rounds",
    StoredModel: "model",
    Curves: "curves",
    Validation: "validation",
    ReferenceSources: "reference sources",
    View: "view",
    ReportDetails: "report",
    Overlays: "overlays",
    ObjectChoice: "objects",
    ZoneChoice: "zones",
    Declarations: "declarations",
}


class Attachment(StrEnum):
    MODEL = "model"
    FROZEN_MAP = "frozen map"
    SPECTRA = "spectra"
