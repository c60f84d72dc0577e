"""The matrix, the accuracies and the areas as CSV, for a spreadsheet.

Headings are data, so never translated.
"""

import csv
import math
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from quadrat.accuracy.confusion import ConfusionMatrix
from quadrat.accuracy.strata import Frame, Stratum
from quadrat.io.outputs import spreadsheet_text, staged
from quadrat.legend import MapClass
from quadrat.workflow.reporting.assessment import Accuracy
from quadrat.workflow.reporting.figures import Statistic, class_figures, overall_figures


def write_matrix_csv(
    path: Path, matrix: ConfusionMatrix, classes: Sequence[MapClass], inputs: Iterable[Path] = ()
) -> None:
    """The counts, with both axes named in the corner."""
    names = [entry.name for entry in matrix.classes_among(classes)]
    rows = [[name, *row] for name, row in zip(names, matrix.counts.tolist(), strict=True)]
    write_rows(path, [["Map (rows) / Reference (columns)", *names], *rows], inputs)


def write_accuracy_csv(
    path: Path, accuracy: Accuracy, classes: Sequence[MapClass], inputs: Iterable[Path] = ()
) -> None:
    """A row a figure, as fractions. Only a probability sample has intervals."""
    matrix, overall, by_class = accuracy.matrix, overall_figures(accuracy), class_figures(accuracy)
    source = accuracy.source.value if accuracy.about_reference else ""

    def row(measure: str, name: str, figure: Statistic, count: int) -> list[object]:
        bounds = (figure.interval.low, figure.interval.high) if figure.interval else (None, None)
        return [accuracy.kind.value, measure, name, figure.value, *bounds, count, source]

    rows: list[Sequence[object]] = [
        ["kind", "measure", "class", "estimate", "low_95", "high_95", "pixels_compared", "reference_source"],
        row("overall accuracy", "", overall["overall_accuracy"], matrix.total),
        row("kappa", "", overall["kappa"], matrix.total),
    ]
    in_map, in_reference = matrix.counts.sum(axis=1), matrix.counts.sum(axis=0)
    in_either = in_map + in_reference - matrix.counts.diagonal()
    for measure, key, counts in (
        ("user's accuracy", "users_accuracy", in_map),
        ("producer's accuracy", "producers_accuracy", in_reference),
        ("IoU", "iou", in_either),
        ("F1", "f1", in_either),
    ):
        for entry, figure, count in zip(
            matrix.classes_among(classes), by_class[key], counts.tolist(), strict=True
        ):
            rows.append(row(measure, entry.name, figure, count))
    rows.append(row("mean IoU", "", overall["mean_iou"], matrix.total))
    for basis, own in zip(("by count", "by area"), accuracy.parcels or (), strict=False):
        rows.append(row(f"overall accuracy {basis}", "", Statistic(own.estimate, own), matrix.total))
    write_rows(path, rows, inputs)


def write_areas_csv(
    path: Path,
    mapped: Frame,
    accuracy: Accuracy | None,
    classes: Sequence[MapClass],
    inputs: Iterable[Path] = (),
) -> None:
    """What the map shows of each class, and what a probability sample, if there is one, says is there."""
    mapped = accuracy.mapped_areas(mapped, classes) if accuracy else mapped
    unit = "ha" if mapped.in_hectares else "pixels"
    estimates = accuracy.estimates.areas if accuracy and accuracy.estimates else {}
    entries = (
        accuracy.matrix.classes_among(classes)
        if accuracy and estimates
        else [each for each in classes if not each.left_out]
    )
    measures = ("mapped_area", "estimated_area", "low_95", "high_95") if estimates else ("mapped_area",)
    rows: list[Sequence[object]] = [
        ["class", "code", "mapped_pixels", *(f"{name}_{unit}" for name in measures)]
    ]
    for entry in entries:
        own, found = mapped.strata.get(entry.code, Stratum(0, 0.0)), estimates.get(entry.code)
        rows.append(
            [entry.name, entry.value, *own[:2], *((found.estimate, found.low, found.high) if found else ())]
        )
    write_rows(path, rows, inputs)


def write_rows(path: Path, rows: Iterable[Sequence[object]], inputs: Iterable[Path]) -> None:
    def cell(value: object) -> object:
        if isinstance(value, float):
            return "" if math.isnan(value) else np.format_float_positional(value, 6, trim="-")
        return spreadsheet_text(value) if isinstance(value, str) else value

    # Excel needs the byte order mark to see that the file is UTF-8.
    with staged(path, inputs=inputs) as [draft], draft.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([cell(value) for value in row] for row in rows)
