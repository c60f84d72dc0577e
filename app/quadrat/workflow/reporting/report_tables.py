"""An accuracy in words and tables: the same in the window, the terminal and the report."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from quadrat.accuracy.confusion import kappa_grade
from quadrat.accuracy.intervals import Interval
from quadrat.accuracy.sample import Frame
from quadrat.legend import MapClass
from quadrat.messages import tr
from quadrat.workflow.reporting.assessment import Accuracy

UNDEFINED = "–"


class Table(NamedTuple):
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    colours: Sequence[str] = ()
    """Of each row's class, where the rows are classes."""


def percent(share: float) -> str:
    if math.isnan(share):
        return UNDEFINED
    # Rounding must not make a perfect map, or an empty class.
    return ">99.9%" if 0.9995 <= share < 1 - 1e-12 else "<0.1%" if 1e-12 < share < 0.0005 else f"{share:.1%}"


def overall_text(accuracy: Accuracy) -> str:
    if accuracy.estimates is None:
        return percent(accuracy.figures.overall_accuracy)
    overall = accuracy.estimates.overall
    return f"{percent(overall.estimate)} ± {100 * overall.margin:.1f}"


def kappa_text(kappa: float) -> str:
    return UNDEFINED if math.isnan(kappa) else f"{kappa:z.3f}"


def headline(accuracy: Accuracy) -> str:
    return tr(
        "{kind}: overall accuracy {overall}, Kappa {kappa} ({grade}), on {count:,} pixels.",
        kind=accuracy.title,
        overall=overall_text(accuracy),
        kappa=kappa_text(accuracy.figures.kappa),
        grade=kappa_grade(accuracy.figures.kappa),
        count=accuracy.matrix.total,
    )


def summary_table(accuracy: Accuracy) -> Table:
    figures = accuracy.figures
    rows = [(tr("Overall accuracy"), overall_text(accuracy))]
    kappas = [(tr("Kappa"), figures.kappa)]
    if accuracy.estimates is not None:
        rows.append((tr("95% interval of overall accuracy"), _bounds(accuracy.estimates.overall)))
        kappas = [
            (tr("Kappa, weighted by area"), figures.kappa),
            (tr("Kappa, from the sample's counts"), accuracy.matrix.kappa),
        ]
    rows += [
        (tr("Average accuracy (mean of the producer's)"), percent(figures.average_accuracy)),
        *((name, f"{kappa_text(kappa)} ({kappa_grade(kappa)})") for name, kappa in kappas),
        (tr("Quantity disagreement (wrong amounts)"), percent(figures.quantity_disagreement)),
        (tr("Allocation disagreement (wrong places)"), percent(figures.allocation_disagreement)),
        (tr("Pixels compared"), f"{accuracy.matrix.total:,}"),
    ]
    return Table((tr("Measure"), tr("Value")), rows)


def class_table(accuracy: Accuracy, classes: Sequence[MapClass]) -> Table:
    matrix, estimates = accuracy.matrix, accuracy.estimates
    entries = matrix.classes_among(classes)
    columns = [(tr("Class"), [entry.name for entry in entries])]
    sides = (
        (
            tr("Map count"),
            1,
            tr("User's accuracy"),
            accuracy.figures.users,
            estimates and estimates.users,
        ),
        (
            tr("Reference count"),
            0,
            tr("Producer's accuracy"),
            accuracy.figures.producers,
            estimates and estimates.producers,
        ),
    )
    for count_heading, axis, heading, shares, intervals in sides:
        columns.append((count_heading, [f"{count:,}" for count in matrix.counts.sum(axis=axis)]))
        columns.append((heading, [percent(share) for share in shares]))
        if intervals:
            columns.append((tr("95% interval"), [_bounds(intervals[entry.code]) for entry in entries]))
    headings, cells = zip(*columns, strict=True)
    return Table(headings, list(zip(*cells, strict=True)), [entry.colour for entry in entries])


def area_table(accuracy: Accuracy, classes: Sequence[MapClass]) -> Table:
    """For the design-based kind. The pixel counts are those of the map that was sampled."""
    estimates, sampling = accuracy.estimates, accuracy.sampling
    assert estimates is not None and sampling is not None
    frame, entries = sampling.frame, accuracy.matrix.classes_among(classes)
    rows = []
    for entry in entries:
        pixels, area = frame.strata.get(entry.code, (0, 0.0))
        found, (low, high) = estimates.areas[entry.code], estimates.area_ranges[entry.code]
        mapped = (f"{pixels:,}", area_text(area, frame)) if frame.in_hectares else (f"{pixels:,}",)
        cautious = f"{area_text(low, frame)}–{area_text(high, frame)}"
        rows.append(
            (
                entry.name,
                *mapped,
                area_text(found.estimate, frame),
                f"± {area_text(found.margin, frame)}",
                cautious,
            )
        )
    counted = tr("Pixels when sampled") if sampling.map_changed else tr("Mapped pixels")
    if frame.in_hectares:
        measured = tr("Area when sampled, ha") if sampling.map_changed else tr("Mapped area, ha")
        amounts = [counted, measured, tr("Estimated area, ha")]
    else:
        amounts = [counted, tr("Estimated area, pixels")]
    headings = (tr("Class"), *amounts, tr("95% interval"), tr("Cautious range"))
    return Table(headings, rows, [entry.colour for entry in entries])


def map_table(frame: Frame, classes: Sequence[MapClass], label_counts: Mapping[int, int]) -> Table:
    """What the map shows, by counting its pixels."""
    entries = [entry for entry in classes if entry.code in frame.strata or label_counts.get(entry.code)]
    pixels, areas = zip(*(frame.strata.get(entry.code, (0, 0.0)) for entry in entries), strict=True)
    whole = sum(areas)
    columns = [(tr("Class"), [entry.name for entry in entries])]
    if label_counts:
        columns.append((tr("Training labels"), [f"{label_counts.get(entry.code, 0):,}" for entry in entries]))
    columns.append((tr("Mapped pixels"), [f"{count:,}" for count in pixels]))
    if frame.in_hectares:
        columns.append((tr("Mapped area, ha"), [area_text(area, frame) for area in areas]))
    columns.append((tr("Share of the map"), [percent(area / whole if whole else 0) for area in areas]))
    headings, cells = zip(*columns, strict=True)
    return Table(headings, list(zip(*cells, strict=True)), [entry.colour for entry in entries])


def area_text(area: float, frame: Frame) -> str:
    """With the same decimals throughout a map: enough for five figures of its whole area."""
    whole = sum(stratum.area for stratum in frame.strata.values())
    decimals = max(4 - math.floor(math.log10(whole)), 0) if frame.in_hectares and whole else 0
    least = 10.0**-decimals
    return f"<{least:.{decimals}f}" if 1e-6 * least < area < least / 2 else f"{area:,.{decimals}f}"


def _bounds(interval: Interval) -> str:
    share, margin = interval
    if math.isnan(share):
        return UNDEFINED
    return f"{100 * max(share - margin, 0):.1f}–{100 * min(share + margin, 1):.1f}%"
