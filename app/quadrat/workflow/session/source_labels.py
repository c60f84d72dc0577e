"""Labels that do not lie on the open image: those of files of spectra, and of earlier images."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from quadrat.arrays import Array
from quadrat.features.samples import LabelledSamples, Samples
from quadrat.labels import Labels
from quadrat.learning.reduction import fair_rows
from quadrat.messages import QuadratError
from quadrat.project.stored_spectra import StoredSpectra
from quadrat.scene.scene import Scene
from quadrat.workflow.loop import transfer
from quadrat.workflow.loop.training_set import MOST_LABELS

Novelty = Callable[[Samples], Array]


@dataclass(frozen=True)
class SourceLabels:
    labels: Labels
    stored: StoredSpectra

    def with_spectra(self, scene: Scene) -> LabelledSamples:
        # An image that was matched to an earlier one has its bands in that order, wherever its file has them.
        is_matched = scene.spec.used_bands is not None and len(self.stored.bands) == len(scene.used_bands)
        if self.stored.bands.tolist() != scene.used_bands and not is_matched:
            raise QuadratError(
                "Some labels were stored as spectra in other bands than the ones now in use. "
                "Choose those bands again, or undo the import."
            )
        labels = self.labels.named
        labels = labels[np.isin(labels.pixels, self.stored.pixels)]
        return LabelledSamples.transferred(
            self.stored.at(labels.pixels), labels.codes, labels.distinct_groups
        )


def transferred_labels(
    sources: Sequence[SourceLabels], own: Labels, scene: Scene, typical: Array
) -> tuple[LabelledSamples | None, Novelty | None]:
    """The labels to train on beside the scene's own, and where those of earlier images no longer hold."""
    found = [(entry.with_spectra(scene), entry.stored) for entry in sources]
    parts, novelty = [labels for labels, stored in found if not stored.is_of_image], None
    earlier = [
        transfer.EarlierLabels(labels, stored.band_mean, stored.band_spread)
        for labels, stored in found
        if stored.is_of_image and len(labels)
    ]
    if earlier:
        _, spectra, codes = _readable_share(own, scene)
        parts.append(transfer.transferred(earlier, typical, spectra, codes))
        novelty = transfer.novelty(earlier, typical, spectra, codes)
    return LabelledSamples.joined(parts) if parts else None, novelty


def snapshot(labels: Labels, scene: Scene, typical: Array) -> StoredSpectra:
    """What a later image needs of this one, so that this one's files need not stay."""
    pixels, spectra, _ = _readable_share(labels, scene)
    return StoredSpectra(pixels, spectra, np.array(scene.used_bands), *transfer.band_statistics(typical))


def _readable_share(labels: Labels, scene: Scene) -> tuple[Array, Array, Array]:
    """Pixels, spectra and codes of as many labels as training would use."""
    labels = labels.named
    labels = labels[
        np.sort(fair_rows(labels.codes, labels.distinct_groups, MOST_LABELS, np.random.default_rng(0)))
    ]
    _, spectra, valid = scene.read_pixels(labels.pixels)
    return labels.pixels[valid], spectra[valid], labels.codes[valid]
