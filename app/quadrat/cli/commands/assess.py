"""`quadrat assess`: the accuracy of any class map."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from quadrat.cli.console import AsJson, Overwrite, print_json, progress_bar, remark, say
from quadrat.cli.label_options import LabelArguments
from quadrat.cli.object_scores import score_objects
from quadrat.cli.option_groups import with_option_groups
from quadrat.messages import QuadratError, tr

if TYPE_CHECKING:
    from quadrat.workflow.reporting.assessment_of_files import Assessment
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
    exclude: Annotated[
        list[Path] | None, typer.Option("--exclude", help="Training labels, whose pixels are not scored.")
    ] = None,
    stratified: Annotated[
        bool,
        typer.Option(
            "--stratified",
            help="The reference is a random sample within the map's classes: estimate "
            "accuracies and areas with 95% intervals.",
        ),
    ] = False,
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
    from quadrat.api.assessing import assess
    from quadrat.io.geometry import VECTOR_SUFFIXES
    from quadrat.io.outputs import check_outputs
    from quadrat.workflow.reporting import csv_tables
    from quadrat.workflow.reporting.assessment_record import assessment_record
    from quadrat.workflow.reporting.report import REPORT_SUFFIXES, ReportContent

    reports, inputs = reports or [], [map_path, *reference, *(exclude or ()), *filter(None, [strata])]
    outputs = [(path, REPORT_SUFFIXES) for path in reports] + [(png, (".png",))]
    outputs += [(path, (".csv",)) for path in (matrix, accuracies, areas)]
    for path, suffixes in outputs:
        if path is not None and path.suffix.lower() not in suffixes:
            raise QuadratError(
                "{path} has the wrong ending for what it will hold. End it in {endings}.",
                path=path,
                endings=" / ".join(suffixes),
            )
    if map_path.suffix.lower() in VECTOR_SUFFIXES:
        if exclude or stratified or strata or pairs or unclassified or any(path for path, _ in outputs):
            raise QuadratError(
                "{path} is a layer, so its objects are matched with footprints. Samples, pairs of classes, "
                "reports and tables need the map as a raster.",
                path=map_path,
            )
        score_objects(map_path, reference, label_choices.options(), within, as_json)
        return
    if within:
        raise QuadratError(
            "--within is for a layer of objects. A raster is scored wherever it has reference."
        )
    check_outputs([path for path, _ in outputs if path], inputs=inputs, overwrite=overwrite)
    with progress_bar(tr("Comparing")) as progress:
        assessment = assess(
            map_path,
            reference,
            label_options=label_choices.options(),
            exclude=exclude or (),
            stratified=stratified,
            strata=strata,
            pairs=pairs or (),
            unclassified=unclassified or (),
            progress=progress,
        )
    accuracy, classes = assessment.accuracy, assessment.classes
    if reports:
        from quadrat.render.report_writer import write_report

        content = ReportContent(
            title or map_path.stem, map_path, [accuracy], classes, author=author, notes=notes
        )
        with progress_bar(tr("Writing the report")) as progress:
            write_report(content, *reports, inputs=inputs, progress=progress)
    if png:
        from quadrat.render.map_figure import write_map_png

        write_map_png(map_path, png, inputs, classes)
    if matrix:
        csv_tables.write_matrix_csv(matrix, accuracy.matrix, classes, inputs)
    if accuracies:
        csv_tables.write_accuracy_csv(accuracies, accuracy, classes, inputs)
    if areas:
        csv_tables.write_areas_csv(areas, assessment.mapped, accuracy, classes, inputs)
    if as_json:
        print_json(assessment_record(assessment))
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
    for name, *figures in lines:
        padded = (
            " " * (width - cell_len(cell)) + cell for cell, width in zip(figures, widths[1:], strict=True)
        )
        say("  ".join([name + " " * (widths[0] - cell_len(name)), *padded]))
    say("")
