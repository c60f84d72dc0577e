"""`quadrat assess`: the accuracy of any class map."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from quadrat.cli.console import AsJson, Overwrite, print_json, print_table, progress_bar, remark, say
from quadrat.cli.label_options import LabelArguments
from quadrat.cli.option_groups import with_option_groups
from quadrat.cli.parcel_options import ParcelArguments
from quadrat.messages import QuadratError, tr

if TYPE_CHECKING:
    from quadrat.io.labels.label_set import LabelOptions
    from quadrat.workflow.reporting.assessment_result import Assessment
    from quadrat.workflow.reporting.report_tables import Table

_MOST_CLASSES_PRINTED = 24


@with_option_groups
def run(
    map_path: Annotated[
        Path, typer.Argument(metavar="MAP", help="A class map made by any program, or a layer of objects.")
    ],
    reference: Annotated[
        list[Path], typer.Option("--reference", help="Labels that hold the true classes. May be repeated.")
    ],
    label_choices: LabelArguments,
    parcel_choices: ParcelArguments,
    exclude: Annotated[
        list[Path] | None, typer.Option("--exclude", help="Training labels, whose pixels are not scored.")
    ] = None,
    source: Annotated[
        Literal["same-image", "other-imagery", "field", "records"] | None,
        typer.Option(
            "--reference-source",
            help="How the reference classes were found. The report says so, and same-image titles the "
            "figures as agreement with an interpreter.",
        ),
    ] = None,
    stratified: Annotated[
        bool | None,
        typer.Option(
            "--stratified/--no-stratified",
            help="The reference is a random sample within the map's classes: estimate accuracies and areas "
            "with 95% intervals. A sample that Quadrat drew is weighed without this.",
        ),
    ] = None,
    strata: Annotated[
        Path | None,
        typer.Option(
            "--strata",
            help="A raster of the sample's strata, where they are not the map's classes. Implies "
            "--stratified.",
        ),
    ] = None,
    pairs: Annotated[
        list[str] | None,
        typer.Option(
            "--pair", metavar="REFERENCE=MAP", help="Pair two classes, by name or value. May be repeated."
        ),
    ] = None,
    unclassified: Annotated[
        list[str] | None,
        typer.Option(
            "--unclassified", metavar="CLASS", help="A name or value of the map that means no class."
        ),
    ] = None,
    within: Annotated[
        Path | None, typer.Option(help="For objects: polygons of the ground that the footprints cover.")
    ] = None,
    reports: Annotated[
        list[Path] | None, typer.Option("--report", help="Write a report, as .html or .pdf. May be repeated.")
    ] = None,
    matrix: Annotated[
        Path | None, typer.Option("--matrix", help="Write the confusion matrix as CSV.")
    ] = None,
    accuracies: Annotated[
        Path | None, typer.Option("--accuracies", help="Write the accuracies as CSV.")
    ] = None,
    areas: Annotated[Path | None, typer.Option("--areas", help="Write the areas as CSV.")] = None,
    png: Annotated[Path | None, typer.Option("--png", help="Write the map and its legend as a PNG.")] = None,
    title: Annotated[str | None, typer.Option("--title", help="The report's title.")] = None,
    author: Annotated[str, typer.Option("--author", help="The report's author.")] = "",
    notes: Annotated[str, typer.Option("--notes", help="A text for the report's first page.")] = "",
    overwrite: Overwrite = False,
    as_json: AsJson = False,
) -> None:
    """Score a class map against reference labels, or objects against footprints."""
    from quadrat.accuracy.kinds import ReferenceSource
    from quadrat.render.assessment_writer import AssessmentOutputs
    from quadrat.workflow.reporting.assessment_of_files import AssessmentRequest, assess_map

    outputs = AssessmentOutputs(reports or (), png, matrix, accuracies, areas, title, author, notes)
    request = AssessmentRequest(
        map_path,
        reference,
        label_choices.options(),
        exclude or (),
        stratified,
        pairs or (),
        unclassified or (),
        strata,
        ReferenceSource(source) if source else None,
        parcel_choices.source(),
    )
    outputs.check(request, overwrite)
    if request.is_of_objects:
        _score_objects(map_path, reference, request.options, within or request.options.labelled_area, as_json)
        return
    if within:
        raise QuadratError(
            "--within is for a layer of objects. A raster is scored wherever it has reference."
        )
    with progress_bar(tr("Comparing")) as progress:
        assessment = assess_map(request, progress)
    with progress_bar(tr("Writing the report")) as progress:
        outputs.write(request, assessment, progress)
    if as_json:
        print_json(assessment.record())
    else:
        _print(assessment)
    for note in assessment.accuracy.remarks:
        (remark if as_json else say)(note)


def _print(assessment: "Assessment") -> None:
    from quadrat.workflow.reporting.report_tables import Table, area_table, class_tables, summary_table

    accuracy, classes = assessment.accuracy, assessment.classes
    say(accuracy.title)
    say(accuracy.about_reference)
    for table in (summary_table(accuracy), *class_tables(accuracy, classes)):
        _print_unfolded(table)
    if accuracy.estimates is not None:
        _print_unfolded(area_table(accuracy, classes))
    entries = accuracy.matrix.classes_among(classes)
    if len(entries) <= _MOST_CLASSES_PRINTED:
        say(tr("Confusion matrix: rows are the map, columns the reference."))
        numbers = [str(number) for number in range(1, len(entries) + 1)]
        rows = [
            [f"{number:>2} {entry.name}", *map(str, counts)]
            for number, entry, counts in zip(numbers, entries, accuracy.matrix.counts, strict=True)
        ]
        _print_unfolded(Table(["", *numbers], rows))


def _print_unfolded(table: "Table") -> None:
    """At its natural width: fitted to a narrow terminal, figures would break across lines."""
    from rich.cells import cell_len

    lines = [table.headings, *table.rows]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    printed = []
    for name, *figures in lines:
        padded = (
            " " * (width - cell_len(cell)) + cell for cell, width in zip(figures, widths[1:], strict=True)
        )
        printed.append("  ".join([name + " " * (widths[0] - cell_len(name)), *padded]))
    say("\n".join([*printed, ""]))


def _score_objects(
    path: Path, references: Sequence[Path], options: "LabelOptions", within: Path | None, as_json: bool
) -> None:
    from quadrat.workflow.objects.assessing import assess_objects

    assessment = assess_objects(path, references, options, within)
    scores = assessment.objects
    for note in assessment.notes:
        remark(note)
    if as_json:
        keys = "precision", "recall", "f1", "mapped", "reference", "matched", "count_error", "mean_iou"
        figures = {key: None if math.isnan(value := getattr(scores, key)) else value for key in keys}
        notes = [str(note) for note in assessment.notes]
        print_json({"objects": figures | {"iou_threshold": scores.threshold}, "notes": notes})
        return
    say(tr("Objects are matched one to one, at an IoU of {threshold}.", threshold=scores.threshold))
    shares = {
        tr("Precision"): scores.precision,
        tr("Recall"): scores.recall,
        tr("F1"): scores.f1,
        tr("Mean IoU of the matches"): scores.mean_iou,
    }
    rows = [
        (tr("Footprints"), f"{scores.reference:,}"),
        (tr("Matched"), f"{scores.matched:,}"),
        (tr("Error of the count"), f"{scores.count_error:+.1%}"),
        *((name, "–" if math.isnan(share) else f"{share:.1%}") for name, share in shares.items()),
    ]
    print_table([tr("Objects"), f"{scores.mapped:,}"], rows)
