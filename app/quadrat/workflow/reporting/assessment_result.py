"""What the assessment of a map's file gives: to a script, and as the JSON of `quadrat assess`."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from quadrat.accuracy.estimators import Estimates
from quadrat.accuracy.intervals import Interval
from quadrat.accuracy.strata import Frame
from quadrat.arrays import Array
from quadrat.legend import MapClass
from quadrat.workflow.reporting.assessment import Accuracy, Sampling
from quadrat.workflow.reporting.figures import Statistic, class_figures, overall_figures
from quadrat.workflow.reporting.report_tables import headline


@dataclass(frozen=True, repr=False)
class Assessment:
    accuracy: Accuracy
    classes: list[MapClass]
    """The map's, then those that only the reference has."""
    pairing: dict[str, str | None]
    """The map's class for each class of the reference."""
    excluded: int
    unanswered: int
    mapped: Frame
    """What the map shows of each class."""
    unclassified: int
    """Reference pixels that the map gives no class."""

    @property
    def overall_accuracy(self) -> float:
        return self.accuracy.figures.overall_accuracy

    @property
    def kappa(self) -> float:
        return self.accuracy.figures.kappa

    @property
    def mean_iou(self) -> float:
        return self.accuracy.figures.mean_iou

    @property
    def users_accuracy(self) -> dict[str, float]:
        """By class name, as are the next three. A figure that is undefined is NaN."""
        return self._by_name(self.accuracy.figures.users)

    @property
    def producers_accuracy(self) -> dict[str, float]:
        return self._by_name(self.accuracy.figures.producers)

    @property
    def iou(self) -> dict[str, float]:
        return self._by_name(self.accuracy.figures.iou)

    @property
    def f1(self) -> dict[str, float]:
        return self._by_name(self.accuracy.figures.f1)

    @property
    def matrix(self) -> Array:
        """Counts. Rows are the map and columns the reference, both in the order of `class_names`."""
        return self.accuracy.matrix.counts

    @property
    def class_names(self) -> list[str]:
        return [entry.name for entry in self.accuracy.matrix.classes_among(self.classes)]

    @property
    def intervals(self) -> dict[str, Any]:
        """The 95% bounds of each figure above, under its name. Empty without a probability sample."""
        ending, record = "_interval", self.record()
        return {key.removesuffix(ending): bounds for key, bounds in record.items() if key.endswith(ending)}

    @property
    def notes(self) -> list[str]:
        """What must be said beside the figures."""
        return [str(note) for note in self.accuracy.remarks]

    def record(self) -> dict[str, Any]:
        """Everything as plain values, as `--json` prints it. A figure that is undefined is None."""
        return _record(self)

    def __repr__(self) -> str:
        return f"<{headline(self.accuracy)}>"

    def _by_name(self, figures: Array) -> dict[str, float]:
        return dict(zip(self.class_names, figures.tolist(), strict=True))


def _record(assessment: Assessment) -> dict[str, Any]:
    accuracy, names = assessment.accuracy, assessment.class_names
    record: dict[str, Any] = {
        "kind": accuracy.kind.value,
        "title": str(accuracy.title),
        "reference_source": accuracy.source.value,
        "classes": names,
        "matrix": accuracy.matrix.counts.tolist(),
        "matrix_axes": {"rows": "map", "columns": "reference"},
    }
    for key, figure in overall_figures(accuracy).items():
        record |= {key + ending: value for ending, value in _parts(figure).items()}
    for key, figures in class_figures(accuracy).items():
        for name, figure in zip(names, figures, strict=True):
            for ending, value in _parts(figure).items():
                record.setdefault(key + ending, {})[name] = value
    record |= {
        "pixels": accuracy.matrix.total,
        "unclassified": assessment.unclassified,
        "shared_fields": accuracy.shared_fields,
        "excluded": assessment.excluded,
        "unanswered": assessment.unanswered,
        "pairing": assessment.pairing,
        "notes": assessment.notes,
    }
    if accuracy.parcels:
        record["parcels"] = accuracy.matrix.total
        for name, own in accuracy.parcels._asdict().items():
            parts = _parts(Statistic(own.estimate, own))
            record |= {f"accuracy_{name}{ending}": value for ending, value in parts.items()}
    if accuracy.estimates and accuracy.sampling:
        record |= _of_sample(assessment, accuracy.estimates, accuracy.sampling)
    return record


def _of_sample(assessment: Assessment, estimates: Estimates, sampling: Sampling) -> dict[str, Any]:
    matrix, frame = assessment.accuracy.matrix, sampling.frame
    codes = matrix.codes.tolist()
    areas = {
        name: {
            "estimate": estimates.areas[code].estimate,
            "ci": estimates.areas[code].margin,
            "interval": _bounds(estimates.areas[code]),
            "mapped_pixels": assessment.mapped.sizes.get(code, 0),
        }
        for name, code in zip(assessment.class_names, codes, strict=True)
    }
    cells: list[list[list[float] | None]] = [[None] * len(codes) for _ in codes]
    for row, column in np.argwhere(matrix.counts).tolist():
        cells[row][column] = _bounds(estimates.cell_share(codes[row], codes[column]))
    design = {
        "drawn_from": sampling.drawn_from or None,
        "same_map": not sampling.map_changed if sampling.drawn_from else None,
        "size": sampling.size,
        "strata": [{"pixels": stratum.pixels, "area": stratum.area} for stratum in frame.strata.values()],
    }
    return {
        "kappa_from_counts": _number(matrix.kappa),
        "area_shares": estimates.area_matrix.shares.tolist(),
        "area_shares_interval": cells,
        "cant_tell": sampling.cant_tell,
        "area_ha": areas if frame.in_hectares else None,
        "area_pixels": None if frame.in_hectares else areas,
        "design": design,
    }


def _parts(figure: Statistic) -> dict[str, Any]:
    """By the ending of their keys: the figure and, for an estimate, its half-width and its bounds."""
    parts: dict[str, Any] = {"": _number(figure.value)}
    if figure.interval:
        parts |= {"_ci": _number(figure.interval.margin), "_interval": _bounds(figure.interval)}
    return parts


def _number(value: float) -> float | None:
    return None if math.isnan(value) else value


def _bounds(interval: Interval) -> list[float] | None:
    return None if math.isnan(interval.low) else [interval.low, interval.high]
