"""Opens what a simulation runs on."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from quadrat.io.images.image import Image, ImageSpec
from quadrat.io.images.opening import open_image
from quadrat.io.labels.reading import FileKind, LabelOptions, file_kind, read_labels
from quadrat.io.labels.spectra_image import open_labelled_spectra
from quadrat.legend import MapClass
from quadrat.messages import Message, QuadratError
from quadrat.workflow.class_matching import adopt_classes, match_classes
from quadrat.workflow.experiments.simulation import Truth

_DEFAULTS = LabelOptions()


class SimulationData(NamedTuple):
    image: Image
    classes: list[MapClass]
    truth: Truth
    test: Truth | None
    notes: list[Message]


@contextmanager
def open_simulation_data(
    spec: ImageSpec, truth_path: Path | None, test_path: Path | None = None, options: LabelOptions = _DEFAULTS
) -> Iterator[SimulationData]:
    """A table, or an ROI file with spectra, is its own truth."""
    own_truth = file_kind(spec.paths[0], spec.encoding) is FileKind.LABELLED_SPECTRA
    if truth_path is None and not own_truth:
        raise QuadratError(
            "{path} holds no labels to answer with. Choose its truth (--truth).", path=spec.paths[0]
        )
    with closing(
        open_labelled_spectra(spec, field=options.field) if own_truth else open_image(spec)
    ) as image:
        yield read_simulation_data(image, truth_path or spec.paths[0], test_path, options)


def read_simulation_data(
    image: Image, truth_path: Path, test_path: Path | None = None, options: LabelOptions = _DEFAULTS
) -> SimulationData:
    labels = read_labels(truth_path, image, options)
    if labels.pixels is None:
        raise QuadratError(
            "{path} has no positions on the image, so it cannot answer about it. Simulate on it alone.",
            path=truth_path,
        )
    classes, codes = adopt_classes([], labels.classes)
    truth, test = Truth(labels.pixels, codes[labels.class_indices]), None
    notes = [*image.notes, *labels.summary()]
    if test_path is not None:
        labels = read_labels(test_path, image, options)
        pairing = match_classes(classes, labels.classes)
        if not any(pairing):
            raise QuadratError(
                "{path} has no class in common with {truth}. Give their classes the same names.",
                path=test_path,
                truth=truth_path,
            )
        classes, codes = adopt_classes(classes, labels.classes, pairing)
        test = Truth(labels.pixels, codes[labels.class_indices], labels.spectra)
        notes += labels.summary()
    return SimulationData(image, classes, truth, test, notes)
