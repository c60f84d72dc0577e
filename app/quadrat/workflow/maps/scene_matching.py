"""Bringing a scene to the bands and units of a saved model."""

from contextlib import ExitStack, closing

from quadrat.project.model_file import SavedModel
from quadrat.scene.opening import open_scene
from quadrat.scene.scene import Scene, SceneSpec


def matching_scene(saved: SavedModel, scene: Scene, anyway: bool = False) -> Scene:
    """The scene with the model's bands in use, in its units. One that cannot be so is refused."""
    return saved.bands.matching(scene, check_values=not anyway)


def open_matching_scene(saved: SavedModel, spec: SceneSpec, anyway: bool = False) -> Scene:
    with ExitStack() as on_failure:
        scene = matching_scene(
            saved, on_failure.enter_context(closing(open_scene(saved.bands.inherited(spec)))), anyway
        )
        on_failure.pop_all()
    return scene
