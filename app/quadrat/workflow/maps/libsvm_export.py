"""Handing a model over to LIBSVM's own tools."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from quadrat.features.extractor import PixelExtractor
from quadrat.io.exports.libsvm import write_libsvm
from quadrat.learning.classifiers.svm import Svm
from quadrat.learning.model import Model
from quadrat.legend import MapClass
from quadrat.messages import QuadratError


def export_libsvm(
    path: Path,
    model: Model,
    classes: Sequence[MapClass],
    used_bands: Sequence[int],
    inputs: Iterable[Path] = (),
) -> list[Path]:
    """Returns the files written: the model, its scaling and its class names."""
    extractor, *others = model.space.extractors
    if (
        others
        or not (isinstance(extractor, PixelExtractor) and isinstance(model.classifier, Svm))
        or len(extractor.scaling.knees)
    ):
        raise QuadratError(
            "{path} cannot be written: a LIBSVM file holds only an SVM on each pixel's own bands. "
            "Train a support vector machine with spatial context off.",
            path=path,
        )
    return write_libsvm(path, model.classifier, extractor.scaling, used_bands, classes, inputs)
