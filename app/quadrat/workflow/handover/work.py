"""All of a project that a merge looks at, frozen so that a worker can hold it. No image is opened."""

from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from quadrat.arrays import Array
from quadrat.io.grid import Grid
from quadrat.io.labels.regridding import regridded
from quadrat.labels import Labels, Role
from quadrat.project.documents import Attachment, Validation
from quadrat.project.history import SetLabels, State
from quadrat.project.migrate_project import UNCONFIRMED
from quadrat.project.project import Project
from quadrat.project.scene_record import SceneRecord
from quadrat.project.stored_spectra import StoredSpectra
from quadrat.workflow.handover.packing import project_file


@dataclass(frozen=True, eq=False)
class ProjectImage:
    scene_id: int
    name: str
    record: SceneRecord
    grid: Grid

    @property
    def fingerprint(self) -> str:
        return self.record.fingerprint.removeprefix(UNCONFIRMED)

    def is_same_as(self, other: "ProjectImage") -> bool:
        """By their pixels, whatever the files are called. The projects may work at different pixel sizes."""
        return self.fingerprint == other.fingerprint != ""

    def can_take_labels_of(self, other: "ProjectImage") -> bool:
        return self.is_same_as(other) or self.grid.same_pixels_as(other.grid)

    def lies_as(self, other: "ProjectImage") -> bool:
        """Whether its rows and columns in its scene are those of the other in its own."""
        return self.grid.window == other.grid.window

    def taking(self, labels: Labels, other: "ProjectImage") -> tuple[Array, Array]:
        """Which labels of the other's scene fall on this image, and their pixels in this one's scene."""
        rows, pixels = np.arange(len(labels)), labels.pixels
        if self.grid.window != other.grid.window:
            kept, pixels = regridded(pixels, labels[rows].distinct_groups, other.grid, self.grid)
            rows = rows[kept]
        return rows, pixels


@dataclass(frozen=True, eq=False)
class Work:
    path: Path
    state: State
    histories: dict[tuple[int, Role], list[SetLabels]]
    images: list[ProjectImage]
    spectra: dict[int, tuple[SceneRecord, StoredSpectra]]
    """The files of spectra that were imported, by scene."""
    samples: dict[int, Array]
    """The pixels of each scene's validation sample."""

    @staticmethod
    def of(project: Project, path: Path | None = None) -> "Work":
        scenes, log = project.scenes, project.log
        # The open image comes first, since it is the likeliest partner.
        order = sorted(scenes, key=lambda number: number != project.current_scene)
        samples = {number: project.document(Validation, number).sample for number in scenes}
        return Work(
            path or project.path,
            log.state,
            {(number, role): log.label_history(number, role) for number in scenes for role in Role},
            [
                image
                for number in order
                if scenes[number].fingerprint
                for image in _images(number, scenes[number])
            ],
            {
                number: (record, StoredSpectra.from_bytes(content))
                for number, record in scenes.items()
                if not record.fingerprint and (content := project.attachment(Attachment.SPECTRA, number))
            },
            {
                number: np.array(sample.pixels if sample else (), np.int64)
                for number, sample in samples.items()
            },
        )

    @staticmethod
    def read(path: Path) -> "Work":
        """From a project or a pack, neither of which is changed."""
        with closing(Project(project_file(path), read_only=True)) as project:
            return Work.of(project, path)

    def count_on(self, image: ProjectImage) -> int:
        """The training and reference labels that the image has."""
        tables = (self.state.labels(image.scene_id, role) for role in (Role.TRAINING, Role.REFERENCE))
        return sum(len(image.taking(labels, image)[0]) for labels in tables)


def _images(scene_id: int, record: SceneRecord) -> list[ProjectImage]:
    return [ProjectImage(scene_id, record.title, record, record.grid)]
