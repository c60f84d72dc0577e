"""Map another image: the project's model, with its threshold and clean-up, on an image that is not open."""

from collections.abc import Callable
from contextlib import closing
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtWidgets import QMessageBox, QPushButton, QWidget

from quadrat.gui.dialogs.dialog import choose_files, choose_output, tell
from quadrat.gui.dialogs.other_image import LayersDialog, OtherMap, OtherMapDialog
from quadrat.gui.dialogs.stating_units import open_matching
from quadrat.gui.state.project_state import ProjectState
from quadrat.io.class_map import ClassMap
from quadrat.io.exports.map_writer import GEOTIFF_SUFFIXES, MapTile
from quadrat.messages import tr
from quadrat.progress import Progress, part
from quadrat.project.model_file import SavedModel
from quadrat.render.map_figure import MapFigure
from quadrat.scene.scene import Scene
from quadrat.scene.spec import Extra, SceneSpec
from quadrat.workflow.maps.applying import AppliedModel, UnfamiliarGround
from quadrat.workflow.maps.class_areas import class_areas
from quadrat.workflow.maps.map_job import write_map
from quadrat.workflow.maps.recipe import MapOutputs, MapRecipe
from quadrat.workflow.session.results import Results


class OtherImageFlow:
    def __init__(self, parent: QWidget, state: ProjectState, map_kinds: Callable[[], list[str]]) -> None:
        self._parent, self._state, self._map_kinds = parent, state, map_kinds

    def start(self) -> None:
        choose_files(self._parent, tr("The image to map"), [], self._ask_for_layers, several=True)

    def _ask_for_layers(self, paths: list[Path]) -> None:
        if (scene := self._state.session.scene).spec.extras:
            LayersDialog(self._parent, scene, partial(self._open, paths))
        else:
            self._open(paths, ())

    def _open(self, paths: list[Path], extras: tuple[Extra, ...]) -> None:
        state = self._state
        own = state.session.scene.spec
        spec = SceneSpec(tuple(paths), extras=extras, use_quality_band=own.use_quality_band)
        state.learner.when_trained(lambda result: self._match(Results.of(state.session, result), spec))

    def _match(self, results: Results, spec: SceneSpec) -> None:
        saved = cache(results.saved_model)

        def choose(scene: Scene) -> None:
            # It opens its files again when it is read.
            scene.close()
            write = partial(self._write, saved(), scene, results.inputs)
            choose_output(
                self._parent, tr("Export the map"), f"{spec.paths[0].stem} map", self._map_kinds(), write
            )

        open_matching(
            self._parent, self._state.tasks, lambda own: saved().bands.open_matching(own), choose, spec
        )

    def _write(
        self, saved: SavedModel, scene: Scene, inputs: list[Path], path: Path, anyway: bool = False
    ) -> None:
        def work(progress: Progress) -> OtherMap | UnfamiliarGround:
            try:
                with closing(scene):
                    return _mapped(AppliedModel(saved, scene, anyway=anyway), path, inputs, progress)
            except UnfamiliarGround as refusal:
                return refusal

        def show(found: OtherMap | UnfamiliarGround) -> None:
            if isinstance(found, OtherMap):
                OtherMapDialog(self._parent, found)
            else:
                choices = {tr("Map it anyway"): partial(self._write, saved, scene, inputs, path, True)}
                box = tell(self._parent, found, choices, QMessageBox.Icon.Warning)
                # The analyst may have gone back to answering, where Enter accepts a suggestion.
                for each in box.findChildren(QPushButton):
                    if box.buttonRole(each) == QMessageBox.ButtonRole.RejectRole:
                        box.setDefaultButton(each)

        self._state.tasks.add(tr("Mapping"), work, show)


def _mapped(applied: AppliedModel, path: Path, inputs: list[Path], progress: Progress) -> OtherMap:
    """What is shown is read from a GeoTIFF, so a map in another format is converted from one."""
    scene, classes = applied.scene, applied.saved.classes
    MapOutputs(path).check(scene.grid, [*scene.files, *inputs])
    with TemporaryDirectory() as folder:
        raster = path if path.suffix.lower() in GEOTIFF_SUFFIXES else Path(folder, "map.tif")
        counts = applied.write(
            MapRecipe.of(applied.saved).to(MapOutputs(raster)), inputs, part(progress, 0, 0.85)
        )
        class_map = ClassMap(raster, known=classes)
        if raster != path:
            tiles = (MapTile(window, codes) for window, codes, _ in class_map.tiles())
            write_map(
                scene,
                tiles,
                classes,
                MapRecipe().to(MapOutputs(path)),
                inputs=inputs,
                progress=part(progress, 0.85, 1),
            )
        figure = MapFigure.of(class_map, classes, scene=scene) if any(counts.values()) else None
        areas = class_areas(raster, scene.grid, classes, counts)
    return OtherMap(path, figure, classes, areas, (*applied.notes, *scene.notes))
