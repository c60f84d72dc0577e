"""A project's map at one moment: the view, the sample and the export are all made from it."""

from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from quadrat.decision import BY_VOTE, Decision
from quadrat.edits import MapEdit
from quadrat.features.cleanup import Cleanup
from quadrat.io.exports.map_writer import MapTile, ProbableTile, write_class_map
from quadrat.learning.model import Model
from quadrat.legend import MapClass
from quadrat.messages import QuadratError
from quadrat.progress import Progress, no_progress
from quadrat.project.history import GivenMap
from quadrat.project.signatures import map_signature
from quadrat.scene.scene import Scene
from quadrat.workflow.maps.lattice import Lattice
from quadrat.workflow.maps.live_map import LiveMap
from quadrat.workflow.maps.mapping import map_tiles, probable_tiles
from quadrat.workflow.maps.tiled_map import TiledMap
from quadrat.workflow.session.given_map import TiledGivenMap, given_tile
from quadrat.workflow.session.rounds import RoundResult
from quadrat.workflow.session.session import Session


@dataclass(frozen=True)
class ProjectMap:
    scene: Scene
    source: Model | GivenMap
    classes: tuple[MapClass, ...]
    decision: Decision
    cleanup: Cleanup
    edits: tuple[MapEdit, ...]

    @staticmethod
    def of(session: Session, result: RoundResult) -> "ProjectMap | None":
        """None until there are two classes to tell apart: a model of one would call everything that."""
        model, settings = result.training.model, session.settings
        source: Model | GivenMap | None = session.given_map
        decision = BY_VOTE
        if source is None:
            if model is None or len(model.classifier.codes) < 2:
                return None
            source, decision = model, settings.decision.among(model.classifier.codes)
        return ProjectMap(session.scene, source, session.classes, decision, settings.cleanup, session.edits)

    @staticmethod
    def required(session: Session, result: RoundResult) -> "ProjectMap":
        if found := ProjectMap.of(session, result):
            return found
        raise QuadratError(
            "{path} has no map yet, which takes labels of two classes. To map one thing alone, label some of "
            "it and some of everything else.",
            path=session.project.path,
        )

    @property
    def signature(self) -> str:
        return map_signature(self.source, self.scene, self.cleanup, self.classes, self.decision, self.edits)

    def tiled(self, lattice: Lattice, earlier: TiledMap | None = None) -> TiledMap:
        """What `earlier` has classified is kept, if only the finishing differs."""
        finishing = self.classes, self.cleanup, self.edits
        if isinstance(self.source, GivenMap):
            return TiledGivenMap(lattice.store, self.source, *finishing)
        if isinstance(earlier, LiveMap) and (earlier.lattice, earlier.model.digest, earlier.decision) == (
            lattice,
            self.source.digest,
            self.decision,
        ):
            return earlier.refinished(*finishing)
        return LiveMap(lattice, self.source, self.classes, self.cleanup, self.decision, self.edits)

    def write(
        self,
        path: Path,
        *,
        confidence_path: Path | None = None,
        probabilities_path: Path | None = None,
        inputs: Iterable[Path] = (),
        progress: Progress = no_progress,
        show_left_out: bool = False,
    ) -> dict[int, int]:
        """Returns the pixels of each class. Only a model has probabilities."""
        source, scene = self.source, self.scene
        tiles: Generator[MapTile | ProbableTile]
        if isinstance(source, GivenMap):
            tiles = (given_tile(source, window) for window in scene.grid.window.tiles(512, scene.grid.width))
        elif probabilities_path:
            tiles = probable_tiles(scene, source, self.decision)
        else:
            tiles = map_tiles(scene, source, bool(confidence_path or self.edits), self.decision)
        with closing(tiles):
            return write_class_map(
                path,
                scene.grid,
                self.classes,
                tiles,
                confidence_path=confidence_path,
                probabilities_path=probabilities_path,
                cleanup=self.cleanup,
                edits=self.edits,
                inputs=(*scene.files, *inputs),
                progress=progress,
                show_left_out=show_left_out,
            )
