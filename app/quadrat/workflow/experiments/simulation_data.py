"""Opens what a simulation runs on."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from quadrat.io.labels.formats import FileKind, file_kind
from quadrat.io.labels.label_set import LabelOptions
from quadrat.labels import Labels
from quadrat.legend import MapClass
from quadrat.messages import Message, QuadratError
from quadrat.scene.scene import Scene
from quadrat.scene.spec import Combine, SceneSpec
from quadrat.scene.spectra_table import open_labelled_spectra
from quadrat.workflow.class_matching import adopt_classes, match_classes
from quadrat.workflow.collection_opening import open_imagery
from quadrat.workflow.label_files import as_labels, read_label_files

_DEFAULTS = LabelOptions()


class SimulationData(NamedTuple):
    scene: Scene
    classes: list[MapClass]
    truth: Labels
    test: Labels | None
    notes: list[Message]


@contextmanager
def open_simulation_data(
    spec: SceneSpec, truth_path: Path | None, test_path: Path | None = None, options: LabelOptions = _DEFAULTS
) -> Iterator[SimulationData]:
    """A table, or an ROI file with spectra, is its own truth."""
    own_truth = (
        spec.combine is not Combine.COLLECTION
        and file_kind(spec.paths[0], spec.encoding) is FileKind.LABELLED_SPECTRA
    )
    if truth_path is None and not own_truth:
        raise QuadratError(
            "{path} holds no labels to answer with. Choose its truth (--truth).", path=spec.paths[0]
        )
    with closing(
        open_labelled_spectra(spec, field=options.field) if own_truth else open_imagery(spec)
    ) as scene:
        yield read_simulation_data(scene, truth_path or spec.paths[0], test_path, options)


def read_simulation_data(
    scene: Scene, truth_path: Path, test_path: Path | None = None, options: LabelOptions = _DEFAULTS
) -> SimulationData:
    [labels] = read_label_files([truth_path], scene, options)
    if labels.pixels is None:
        raise QuadratError(
            "{path} has no positions on the image, so it cannot answer about it. Simulate on it alone.",
            path=truth_path,
        )
    classes, codes = adopt_classes([], labels.classes)
    truth, test = as_labels([labels], codes)[0], None
    notes = [*scene.notes, *labels.summary()]
    if test_path is not None:
        [labels] = read_label_files([test_path], scene, replace(options, labelled_area=None))
        pairing = match_classes(classes, labels.classes)
        if not any(pairing):
            raise QuadratError(
                "{path} has no class in common with {truth}. Give their classes the same names.",
                path=test_path,
                truth=truth_path,
            )
        classes, codes = adopt_classes(classes, labels.classes, pairing)
        placed, spectra = as_labels([labels], codes)
        test = spectra or placed
        notes += labels.summary()
    return SimulationData(scene, classes, truth, test, notes)
