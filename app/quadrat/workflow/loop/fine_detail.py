"""Prepares fine detail beside a running loop, and says beforehand how long that will take."""

from dataclasses import replace

from quadrat.features.networks.fine_dino import DinoOutlines, processor_seconds_a_pixel
from quadrat.labels import Labels
from quadrat.progress import Progress, part
from quadrat.threads import core_count
from quadrat.workflow.loop.loop import LabellingLoop
from quadrat.workflow.loop.parcel_loop import loop_for
from quadrat.workflow.loop.scene_features import SceneFeatures


def seconds_for_fine_detail(loop: LabellingLoop) -> float | None:
    """On this computer, with nothing cached. None where the imagery or the settings have no use for it."""
    statistics, lattice = loop.features.statistics, loop.features.lattice
    if not (loop.settings.allows_fine_detail and statistics.edges and DinoOutlines.suits(statistics)):
        return None
    return processor_seconds_a_pixel(statistics) * lattice.size * lattice.step**2 / core_count()


def prepare_fine_detail(quick: LabellingLoop, labels: Labels, progress: Progress) -> SceneFeatures:
    """The scene's features at fine detail, with all computed that the next round will need."""
    loop = loop_for(quick.scene, replace(quick.settings, detail="fine"))
    lattice = loop.features.lattice
    # The networks run first and by themselves, so that the view's own tiles need not queue behind them.
    lattice.embed(part(progress, 0, 0.85))
    lattice.fill(part(progress, 0.85, 0.95))
    loop.train(labels, progress=part(progress, 0.95, 1))
    return loop.features
