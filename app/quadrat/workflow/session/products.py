"""What a project makes from its finished map: the objects of a class, and a table by zone."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from quadrat.io.class_map import ClassMap, ConfidenceMap
from quadrat.learning.model import Model
from quadrat.legend import MapClass
from quadrat.progress import Progress, no_progress, part
from quadrat.project.documents import ObjectChoice, ZoneChoice
from quadrat.project.project import Project
from quadrat.workflow.maps.recipe import MapOutputs
from quadrat.workflow.session.project_map import ProjectMap

if TYPE_CHECKING:
    from quadrat.workflow.objects.finding import Objects
    from quadrat.workflow.objects.snapping import Snapping
    from quadrat.workflow.zones.zone_table import ZoneTable


@dataclass(frozen=True)
class MapFiles:
    """A project's finished map as it was written, with its edits."""

    classes: ClassMap
    confidence: ConfidenceMap | None

    @staticmethod
    def at(path: Path, confidence_path: Path | None, classes: Sequence[MapClass]) -> "MapFiles":
        class_map = ClassMap(path, known=classes)
        return MapFiles(
            class_map, ConfidenceMap(confidence_path, class_map.grid) if confidence_path else None
        )

    def objects(
        self, choice: ObjectChoice, progress: Progress = no_progress, snapping: "Snapping | None" = None
    ) -> "Objects":
        """With no class in the choice, every patch of the map."""
        from quadrat.workflow.objects.finding import ObjectOptions, find_objects

        target = next((entry for entry in self.classes.classes if entry.code == choice.code), None)
        options = ObjectOptions(choice.outline, choice.min_area, choice.split or None)
        return find_objects(self.classes, target, options, self.confidence, progress, snapping)

    def zone_table(
        self, choice: ZoneChoice, objects: "Objects | None", progress: Progress = no_progress
    ) -> "ZoneTable":
        from quadrat.io.polygon_layer import read_polygon_layer
        from quadrat.workflow.zones.zone_table import ClassGroup, tabulate

        assert choice.path is not None
        layer = read_polygon_layer(choice.path, choice.layer)
        groups = [ClassGroup(name, codes) for name, codes in choice.groups.items()]
        table = tabulate(self.classes, layer, groups, choice.of_mapped, progress)
        return table.counting(objects.shapes) if objects else table


@contextmanager
def written(current: ProjectMap, progress: Progress) -> Iterator[MapFiles]:
    """The map in temporary files."""
    with TemporaryDirectory() as folder:
        path = Path(folder) / "map.tif"
        confidence = path.with_name("confidence.tif") if isinstance(current.source, Model) else None
        current.write(MapOutputs(path, confidence), progress=progress)
        yield MapFiles.at(path, confidence, current.classes)


@dataclass(frozen=True)
class Products:
    """The analyst's choices, less the classes that have since been deleted or left out."""

    objects: ObjectChoice = field(default_factory=ObjectChoice)
    zones: ZoneChoice = field(default_factory=ZoneChoice)

    @staticmethod
    def of(project: Project) -> "Products":
        if project.scenes[project.current_scene].images:
            # Objects and zones are of one map. The commands make them from each map of a collection.
            return Products()
        objects, zones = project.document(ObjectChoice), project.document(ZoneChoice)
        shown = {entry.code for entry in project.log.state.classes if not entry.left_out}
        groups = {name: tuple(sorted(shown & {*codes})) for name, codes in zones.groups.items()}
        return Products(
            objects if objects.code in shown else replace(objects, code=None),
            replace(zones, groups={name: codes for name, codes in groups.items() if codes}),
        )

    def made_from(self, files: MapFiles, progress: Progress) -> tuple["Objects | None", "ZoneTable | None"]:
        """Whichever of the two was chosen. The objects are counted in the zones."""
        objects = files.objects(self.objects, part(progress, 0, 0.6)) if self.objects.code else None
        return objects, files.zone_table(
            self.zones, objects, part(progress, 0.6, 1)
        ) if self.zones.path else None


NO_PRODUCTS = Products()
