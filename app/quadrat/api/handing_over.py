"""Packing a project for a colleague, and merging theirs in."""

from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from quadrat.api.keywords import File, public
from quadrat.io.outputs import check_outputs
from quadrat.messages import Message, QuadratError
from quadrat.progress import Progress, no_progress
from quadrat.project import drafts
from quadrat.project.project import Project
from quadrat.workflow.handover.disagreements import Disagreement, open_disagreements, write_disagreements
from quadrat.workflow.handover.merging import plan_merge
from quadrat.workflow.handover.packing import Pack, pack_project
from quadrat.workflow.handover.pairing import ProjectPairing
from quadrat.workflow.handover.work import Work


@dataclass(frozen=True)
class Merged:
    added: int
    agreed: int
    disputed: int
    """These three count pixels."""
    classes: dict[str, str]
    """What each of the colleague's classes became."""
    disagreements: list[Disagreement]
    notes: list[Message]


@public
def pack(project: File, out: File, *, imagery: bool = False, progress: Progress = no_progress) -> Pack:
    """Writes a ZIP archive with the project, its masks, overlays and zones and, if wanted, its imagery."""
    return pack_project(Path(project), Path(out), imagery, progress)


@public
def merge(
    project: File,
    other: File,
    out: File,
    *,
    pairs: Mapping[str, str | None] = {},
    image_pairs: Mapping[str, str | None] = {},
    disagreements: File | None = None,
) -> Merged:
    """Writes `out`: the project, with the labels of `other`, a project or a pack. Neither of them is changed.

    Where the two differ, the project's label stays, and `disagreements` (.gpkg or .csv) lists the place.
    `pairs` and `image_pairs` go from their names to the project's. None adds a class, or leaves an image out.
    """
    target, table = Path(out), Path(disagreements) if disagreements else None
    if target.suffix.lower() != drafts.SUFFIX:
        raise QuadratError("{path} will hold a project. End its name in .quadrat.", path=target)
    if table and table.suffix.lower() not in (".gpkg", ".csv"):
        raise QuadratError("{path}: points are written as .gpkg or .csv. End the name in one.", path=table)
    with closing(Project(Path(project), read_only=True)) as merged:
        ours, theirs = Work.of(merged), Work.read(Path(other))
        inputs = [*merged.inputs, theirs.path]
        check_outputs([target, *filter(None, [table])], inputs=inputs)
        plan = plan_merge(
            ours, theirs, ProjectPairing.proposed(ours, theirs).stated(ours, theirs, pairs, image_pairs)
        )
        plan.record(merged)
        merged.save_as(target, inputs)
        if table:
            write_disagreements(merged, table)
        added, agreed, disputed = (plan.counts[name] for name in ("added", "agreed", "disputed"))
        return Merged(added, agreed, disputed, plan.names, open_disagreements(merged), plan.summary)
