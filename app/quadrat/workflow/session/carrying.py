"""Labels that do not lie on the open image: those of files of spectra, and of earlier images."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from quadrat.arrays import Array
from quadrat.features.samples import Samples
from quadrat.io.images.image import Image
from quadrat.learning.reduction import fair_rows
from quadrat.messages import QuadratError
from quadrat.project.labels import Labels, Role
from quadrat.project.stored_spectra import StoredSpectra
from quadrat.workflow.loop import transfer
from quadrat.workflow.loop.loop import Carried
from quadrat.workflow.loop.training_set import MOST_LABELS
from quadrat.workflow.session.session import Session

Unfamiliarity = Callable[[Samples], Array]


@dataclass(frozen=True)
class Elsewhere:
    labels: Labels
    stored: StoredSpectra

    def with_spectra(self, image: Image) -> tuple[Labels, Array]:
        if self.stored.bands.tolist() != image.used_bands:
            raise QuadratError(
                "Some labels were stored as spectra in other bands than the ones now in use. "
                "Choose those bands again, or undo the import."
            )
        labels = self.labels.named
        labels = labels[np.isin(labels.pixels, self.stored.pixels)]
        return labels, self.stored.at(labels.pixels)


def labels_elsewhere(session: Session, role: Role) -> tuple[Elsewhere, ...]:
    """An image's labels are carried forward only, and only for training."""
    return tuple(
        Elsewhere(labels, stored)
        for scene, stored in session.stored_spectra.items()
        if len(labels := session.state.labels(scene, role))
        and (not stored.is_of_image or (role is Role.TRAINING and scene < session.scene))
    )


def label_counts(session: Session) -> Array:
    """The training labels of each code, wherever they lie."""
    tables = [session.labels(), *(entry.labels for entry in labels_elsewhere(session, Role.TRAINING))]
    return np.asarray(np.sum([labels.counts for labels in tables], axis=0))


def _earlier_labels(elsewhere: Sequence[Elsewhere], image: Image) -> list[transfer.EarlierLabels]:
    found = [(*entry.with_spectra(image), entry.stored) for entry in elsewhere if entry.stored.is_of_image]
    return [
        transfer.EarlierLabels(
            spectra, labels.codes, labels.distinct_groups, stored.band_mean, stored.band_spread
        )
        for labels, spectra, stored in found
        if len(labels)
    ]


def carried_labels(
    elsewhere: Sequence[Elsewhere], own: Labels, image: Image, typical: Array
) -> tuple[Carried | None, Unfamiliarity | None]:
    """The labels to train on beside the image's own, and where those of earlier images no longer hold."""
    unfamiliarity = None
    parts = [
        Carried(Samples(spectra), labels.codes, labels.distinct_groups, np.ones(len(labels)))
        for labels, spectra in (
            entry.with_spectra(image) for entry in elsewhere if not entry.stored.is_of_image
        )
    ]
    if earlier := _earlier_labels(elsewhere, image):
        _, spectra, codes = _readable_share(own, image)
        parts.append(transfer.carried(earlier, typical, spectra, codes))
        unfamiliarity = transfer.unfamiliarity(earlier, typical, spectra, codes)
    if not parts:
        return None, None
    carried = Carried(
        Samples(np.concatenate([entry.samples.spectra for entry in parts])),
        np.concatenate([entry.codes for entry in parts]),
        np.concatenate([entry.groups * len(parts) + number for number, entry in enumerate(parts)]),
        np.concatenate([entry.weights for entry in parts]),
    )
    return carried, unfamiliarity


def snapshot(labels: Labels, image: Image, typical: Array) -> StoredSpectra:
    """What a later image needs of this one, so that this one's files need not stay."""
    pixels, spectra, _ = _readable_share(labels, image)
    return StoredSpectra(pixels, spectra, np.array(image.used_bands), *transfer.band_statistics(typical))


def _readable_share(labels: Labels, image: Image) -> tuple[Array, Array, Array]:
    """Pixels, spectra and codes of as many labels as training would use."""
    labels = labels.named
    labels = labels[
        np.sort(fair_rows(labels.codes, labels.distinct_groups, MOST_LABELS, np.random.default_rng(0)))
    ]
    _, spectra, valid = image.read_pixels(labels.pixels)
    return labels.pixels[valid], spectra[valid], labels.codes[valid]
