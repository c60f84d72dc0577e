"""An assessment as plain values: what `quadrat assess --json` prints."""

import math
from typing import Any

import numpy as np

from quadrat.accuracy.estimators import Estimates
from quadrat.accuracy.intervals import Interval
from quadrat.workflow.reporting.assessment import Sampling
from quadrat.workflow.reporting.assessment_of_files import Assessment
from quadrat.workflow.reporting.figures import Figure, class_figures, overall_figures


def assessment_record(assessment: Assessment) -> dict[str, Any]:
    """Accuracies are fractions, and a figure that is undefined is None."""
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
        "notes": [str(note) for note in accuracy.remarks],
    }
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
            "cautious_range": _bounds(estimates.areas[code]),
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


def _parts(figure: Figure) -> dict[str, Any]:
    """By the ending of their keys: the figure and, for an estimate, its half-width and its bounds."""
    parts: dict[str, Any] = {"": _number(figure.value)}
    if figure.interval:
        parts |= {"_ci": _number(figure.interval.margin), "_interval": _bounds(figure.interval)}
    return parts


def _number(value: float) -> float | None:
    return None if math.isnan(value) else value


def _bounds(interval: Interval) -> list[float] | None:
    return None if math.isnan(interval.low) else [interval.low, interval.high]
