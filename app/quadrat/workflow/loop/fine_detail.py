"""Prepares fine detail beside a running loop, and says beforehand how long that will take."""

from contextlib import closing
from dataclasses import replace

from quadrat.features.networks.dino import Dino
from quadrat.features.networks.fine_dino import DinoOutlines, processor_seconds_a_pixel
from quadrat.labels import Labels
from quadrat.progress import Progress, part
from quadrat.threads import core_count, in_parallel
from quadrat.workflow.loop.loop import LabellingLoop
from quadrat.workflow.loop.scene_features import SceneFeatures


def seconds_for_fine_detail(features: SceneFeatures) -> float | None:
    """On this computer, with nothing cached. None where the imagery or the settings have no use for it."""
    if not isinstance(dino := features.pipeline.get(Dino.name), Dino) or not DinoOutlines.suits(
        features.statistics
    ):
        return None
    return processor_seconds_a_pixel(dino, features.statistics) * features.scene.extent.size / core_count()


def prepare_fine_detail(quick: LabellingLoop, labels: Labels, progress: Progress) -> SceneFeatures:
    """The scene's features at fine detail, with all computed that the next round will need."""
    loop = LabellingLoop(quick.scene, replace(quick.settings, detail="fine"))
    store, lattice = loop.features.store, loop.features.lattice
    tiles = store.tiles_in(loop.scene.extent)
    # The networks run first and by themselves, so that the view's own tiles need not queue behind them.
    with closing(
        in_parallel(lambda tile: store.embed(tile, lattice.extractors), tiles, core_count())
    ) as done:
        for count, _ in enumerate(done, 1):
            progress(0.85 * count / len(tiles))
    lattice.fill(part(progress, 0.85, 0.95))
    loop.train(labels, progress=part(progress, 0.95, 1))
    return loop.features
