"""All of a project that a merge looks at, frozen so that a worker can hold it. No image is opened."""

from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from quadrat.arrays import Array
from quadrat.io.collection_grid import CollectionGrid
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
    number: int
    """Within its scene, which may be a collection."""
    name: str
    record: SceneRecord
    scene_grid: CollectionGrid
    """A scene of one image is a collection of one here, which numbers its pixels in the same way."""

    @property
    def grid(self) -> Grid:
        return self.scene_grid.grids[self.number]

    @property
    def fingerprint(self) -> str:
        return self.record.fingerprint.removeprefix(UNCONFIRMED)

    def is_same_as(self, other: "ProjectImage") -> bool:
        """By their pixels, whatever the files are called. The projects may work at different pixel sizes."""
        if self.fingerprint and other.fingerprint:
            return self.fingerprint == other.fingerprint
        # A collection knows an image's pixels only once it has read it.
        return self.name == other.name and self.grid.same_pixels_as(other.grid)

    def can_take_labels_of(self, other: "ProjectImage") -> bool:
        return self.is_same_as(other) or self.grid.same_pixels_as(other.grid)

    def lies_as(self, other: "ProjectImage") -> bool:
        """Whether its rows and columns in its scene are those of the other in its own."""
        return self.scene_grid.frames[self.number] == other.scene_grid.frames[other.number]


def moved_labels(pairs: Mapping[ProjectImage, ProjectImage], labels: Labels) -> tuple[Array, Array]:
    """Which labels lie on the images that `pairs` leads from, and their pixels in the scene that it leads to.

    The keys are of one scene, that of the labels, and so are the values.
    """
    by_number, parts = {image.number: image for image in pairs}, [np.empty((2, 0), np.int64)]
    for number, rows, pixels in next(iter(pairs)).scene_grid.by_image(labels.pixels):
        if source := by_number.get(number):
            target = pairs[source]
            if target.grid.window != source.grid.window:
                kept, pixels = regridded(pixels, labels[rows].distinct_groups, source.grid, target.grid)
                rows = rows[kept]
            parts.append(np.stack([rows, target.scene_grid.from_image(target.number, pixels)]))
    rows, pixels = np.concatenate(parts, axis=1)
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
        """The training, reference and validation labels that the image has."""
        frame, width = image.scene_grid.frames[image.number], image.scene_grid.width
        ends = frame.row * width, (frame.row + frame.height) * width
        roles = Role.TRAINING, Role.REFERENCE, Role.VALIDATION
        return sum(
            int(np.ptp(self.state.labels(image.scene_id, role).pixels.searchsorted(ends))) for role in roles
        )


def _images(scene_id: int, record: SceneRecord) -> list[ProjectImage]:
    named = [(image.name, image.record) for image in record.images] or [(record.title, record)]
    grid = CollectionGrid.of([own.grid for _, own in named], [name for name, _ in named])
    return [ProjectImage(scene_id, number, *each, grid) for number, each in enumerate(named)]
