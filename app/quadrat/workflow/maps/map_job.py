"""The one way to write a map. The window, the commands, the API and the batch all come here."""

from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from pathlib import Path

from quadrat.edits import MapEdit
from quadrat.io.exports.map_writer import MapTile, ProbableTile, write_class_map
from quadrat.io.grid import Grid
from quadrat.io.outputs import Inputs
from quadrat.learning.model import Model
from quadrat.legend import MapClass
from quadrat.progress import Progress, no_progress
from quadrat.scene.scene import Scene
from quadrat.workflow.maps.mapping import map_tiles
from quadrat.workflow.maps.recipe import MapRecipe

Tiles = Generator[MapTile | ProbableTile]


def write_map(
    scene: Scene,
    model: Model | Tiles,
    classes: Sequence[MapClass],
    recipe: MapRecipe,
    *,
    edits: Sequence[MapEdit] = (),
    inputs: Iterable[Path] = (),
    progress: Progress = no_progress,
    grid: Grid | None = None,
) -> dict[int, int]:
    """Classifies the scene, cleans the map up, applies the edits, and writes the recipe's outputs.

    In place of a model, `model` may be tiles that are classified already, such as a cluster's. No output may
    replace one of the scene's files or of `inputs`. Returns the number of pixels of each class, by its code.
    `grid` is that of such tiles, if they are cut out of the scene.
    """
    outputs = recipe.outputs
    assert outputs is not None, "the recipe names no file"
    tiles = map_tiles(scene, model, recipe, confidence=bool(edits)) if isinstance(model, Model) else model
    with closing(tiles):
        return write_class_map(
            outputs.map,
            grid or scene.grid,
            classes,
            tiles,
            confidence_path=outputs.confidence,
            probabilities_path=outputs.probabilities,
            cleanup=recipe.cleanup,
            edits=edits,
            inputs=Inputs(scene.files, inputs),
            progress=progress,
            show_left_out=outputs.show_left_out,
            outline=outputs.outline,
        )
