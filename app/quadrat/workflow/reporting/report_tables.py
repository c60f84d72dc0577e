"""An accuracy in words and tables: the same in the window, the terminal and the report."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from quadrat.accuracy.confusion import kappa_grade
from quadrat.accuracy.intervals import Interval
from quadrat.accuracy.strata import Frame, Stratum
from quadrat.io.areas import SQUARE_METRES_A_HECTARE, is_small_map
from quadrat.legend import MapClass
from quadrat.messages import tr
from quadrat.workflow.reporting.assessment import Accuracy
from quadrat.workflow.reporting.figures import class_figures, overall_figures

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
    return estimate_text(accuracy.estimates.overall)


def estimate_text(interval: Interval) -> str:
    """A share that was estimated from a sample, which is never shown without its interval."""
    if math.isnan(interval.estimate):
        return UNDEFINED
    return f"{percent(interval.estimate)} ({bounds_text(interval)})"


def kappa_text(kappa: float) -> str:
    return UNDEFINED if math.isnan(kappa) else f"{kappa:z.3f}"


def headline(accuracy: Accuracy) -> str:
    if accuracy.parcels:
        return tr(
            "{kind}: {by_count} by count and {by_area} by area, on {count:,} parcels.",
            kind=accuracy.title,
            by_count=estimate_text(accuracy.parcels.by_count),
            by_area=estimate_text(accuracy.parcels.by_area),
            count=accuracy.matrix.total,
        )
    if accuracy.is_agreement:
        return tr(
            "{kind}: {overall}, on {count:,} pixels.",
            kind=accuracy.title,
            overall=overall_text(accuracy),
            count=accuracy.matrix.total,
        )
    return tr(
        "{kind}: overall accuracy {overall}, Kappa {kappa} ({grade}), on {count:,} pixels.",
        kind=accuracy.title,
        overall=overall_text(accuracy),
        kappa=kappa_text(accuracy.figures.kappa),
        grade=_kappa_bounds(accuracy.estimates.kappa)
        if accuracy.estimates
        else kappa_grade(accuracy.figures.kappa),
        count=accuracy.matrix.total,
    )


def summary_table(accuracy: Accuracy) -> Table:
    kappa = tr("Kappa, weighted by area") if accuracy.estimates else tr("Kappa")
    names = {
        "overall_accuracy": str(accuracy.overall_name),
        "average_accuracy": tr("Average accuracy (mean of the producer's)"),
        "mean_iou": tr("Mean IoU"),
        "kappa": f"{kappa} ({kappa_grade(accuracy.figures.kappa)})",
        "quantity_disagreement": tr("Quantity disagreement (wrong amounts)"),
        "allocation_disagreement": tr("Allocation disagreement (wrong places)"),
    }
    rows = []
    for key, (value, interval) in overall_figures(accuracy).items():
        text, bounds = (kappa_text(value), _kappa_bounds) if key == "kappa" else (percent(value), bounds_text)
        rows.append([names[key], text, *([bounds(interval)] if interval else [])])
    has_intervals = accuracy.estimates is not None or accuracy.parcels is not None
    if accuracy.parcels:
        titles = (
            tr("{figure}, by count", figure=accuracy.overall_name),
            tr("{figure}, by area", figure=accuracy.overall_name),
        )
        rows = [
            *(
                [title, percent(own.estimate), bounds_text(own)]
                for title, own in zip(titles, accuracy.parcels, strict=True)
            ),
            *([*cells, ""][:3] for cells in rows[1:]),
        ]
    compared = tr("Parcels compared") if accuracy.parcels else tr("Pixels compared")
    rows.append([compared, f"{accuracy.matrix.total:,}", *[""] * has_intervals])
    return Table([tr("Measure"), tr("Value"), *[tr("95% interval")] * has_intervals], rows)


def class_tables(accuracy: Accuracy, classes: Sequence[MapClass], narrow: bool = False) -> list[Table]:
    """The figures of each class, in as many tables as it takes to fit a page, or a `narrow` panel.

    A panel does without the counts, which the matrix above it has.
    """
    entries, figures = accuracy.matrix.classes_among(classes), class_figures(accuracy)

    def counts(heading: str, axis: int) -> list[tuple[str, list[str]]]:
        return (
            [] if narrow else [(heading, [f"{count:,}" for count in accuracy.matrix.counts.sum(axis=axis)])]
        )

    def shares(heading: str, key: str) -> list[tuple[str, list[str]]]:
        bounds = [bounds_text(interval) for _, interval in figures[key] if interval]
        values = [percent(value) for value, _ in figures[key]]
        return [(heading, values), *[(tr("95% interval"), bounds)] * bool(bounds)]

    def table(columns: list[tuple[str, list[str]]]) -> Table:
        headings, cells = zip((tr("Class"), [entry.name for entry in entries]), *columns, strict=True)
        return Table(headings, list(zip(*cells, strict=True)), [entry.colour for entry in entries])

    users = counts(tr("Map count"), 1) + shares(tr("User's accuracy"), "users_accuracy")
    producers = counts(tr("Reference count"), 0) + shares(tr("Producer's accuracy"), "producers_accuracy")
    overlaps = shares(tr("IoU"), "iou") + shares(tr("F1"), "f1")
    if accuracy.estimates is None:
        return [table(users + producers + overlaps)]
    groups = [users, producers, overlaps] if narrow else [users + producers, overlaps]
    return [table(columns) for columns in groups]


def area_table(accuracy: Accuracy, classes: Sequence[MapClass], mapped: Frame | None = None) -> Table:
    """For the design-based kind. `mapped` is what the map shows now; by default, what the sampled one did."""
    estimates, sampling = accuracy.estimates, accuracy.sampling
    assert estimates is not None and sampling is not None
    frame, entries = sampling.frame, accuracy.matrix.classes_among(classes)
    shown, whole = (
        (mapped or sampling.classes).strata,
        sum(area.estimate for area in estimates.areas.values()),
    )
    rows = [
        (
            entry.name,
            area_text(shown[entry.code].area if entry.code in shown else 0, frame),
            area_text(found.estimate, frame),
            f"{area_text(found.low, frame)} – {area_text(found.high, frame)}",
            estimate_text(Interval(*(amount / whole for amount in found))),
        )
        for entry in entries
        for found in [estimates.areas[entry.code]]
    ]
    is_past = sampling.map_changed and mapped is None
    if in_square_metres(frame):
        amounts = tr("Area when sampled, m²") if is_past else tr("Mapped area, m²"), tr("Estimated area, m²")
    elif frame.in_hectares:
        amounts = tr("Area when sampled, ha") if is_past else tr("Mapped area, ha"), tr("Estimated area, ha")
    else:
        amounts = tr("Pixels when sampled") if is_past else tr("Mapped pixels"), tr("Estimated area, pixels")
    headings = (tr("Class"), *amounts, tr("95% interval"), tr("Share of the ground"))
    return Table(headings, rows, [entry.colour for entry in entries])


def map_table(frame: Frame, classes: Sequence[MapClass], label_counts: Mapping[int, int]) -> Table:
    """What the map shows, by counting its pixels."""
    entries = [entry for entry in classes if entry.code in frame.strata or label_counts.get(entry.code)]
    pixels, areas = zip(
        *(frame.strata.get(entry.code, Stratum(0, 0.0))[:2] for entry in entries), strict=True
    )
    whole = sum(areas)
    columns = [(tr("Class"), [entry.name for entry in entries])]
    if label_counts:
        columns.append((tr("Training labels"), [f"{label_counts.get(entry.code, 0):,}" for entry in entries]))
    columns.append((tr("Mapped pixels"), [f"{count:,}" for count in pixels]))
    if frame.in_hectares:
        heading = tr("Mapped area, m²") if in_square_metres(frame) else tr("Mapped area, ha")
        columns.append((heading, [area_text(area, frame) for area in areas]))
    columns.append((tr("Share of the map"), [percent(area / whole if whole else 0) for area in areas]))
    headings, cells = zip(*columns, strict=True)
    return Table(headings, list(zip(*cells, strict=True)), [entry.colour for entry in entries])


def in_square_metres(frame: Frame) -> bool:
    """Whether the map is so small that its tables give square metres in place of hectares."""
    return frame.in_hectares and is_small_map(frame.area)


def area_text(area: float, frame: Frame) -> str:
    """In the same unit and decimals throughout a map: enough for five figures of its whole area."""
    factor = SQUARE_METRES_A_HECTARE if in_square_metres(frame) else 1
    area, whole = area * factor, frame.area * factor
    decimals = max(4 - math.floor(math.log10(whole)), 0) if frame.in_hectares and whole else 0
    least = 10.0**-decimals
    return f"<{least:.{decimals}f}" if 1e-6 * least < area < least / 2 else f"{area:,.{decimals}f}"


def bounds_text(interval: Interval) -> str:
    if math.isnan(interval.estimate):
        return UNDEFINED
    return f"{100 * interval.low:.1f}–{100 * interval.high:.1f}%"


def _kappa_bounds(interval: Interval) -> str:
    if math.isnan(interval.estimate):
        return UNDEFINED
    return f"{kappa_text(interval.low)} – {kappa_text(interval.high)}"
