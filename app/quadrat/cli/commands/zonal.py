"""`quadrat zonal`: the area of each class in each of the user's polygons."""

from pathlib import Path
from typing import Annotated

import typer

from quadrat.cli.console import (
    AsJson,
    Encoding,
    Overwrite,
    print_json,
    print_table,
    progress_bar,
    remark,
    say,
)
from quadrat.cli.label_options import ZeroIsClass
from quadrat.messages import tr

_MOST_ROWS, _MOST_QUANTITIES = 20, 4


def run(
    map_path: Annotated[Path, typer.Argument(metavar="MAP", help="A class map, made by any program.")],
    zones: Annotated[Path, typer.Option(help="Polygons, in any coordinate system.")],
    out: Annotated[
        list[Path],
        typer.Option(
            help="The zones with more fields: .gpkg, .shp, .geojson, .csv or .xlsx. May be repeated."
        ),
    ],
    groups: Annotated[
        list[str] | None,
        typer.Option("--group", metavar="NAME=A+B", help="Also sum these classes. May be repeated."),
    ] = None,
    objects: Annotated[Path | None, typer.Option(help="Count these objects or points in each zone.")] = None,
    count: Annotated[
        str | None,
        typer.Option(
            metavar="CLASS", help="Count the objects of this class, as `quadrat objects` finds them."
        ),
    ] = None,
    of_mapped: Annotated[
        bool,
        typer.Option(
            "--of-mapped", help="Take shares of the ground that has a class, not of the whole zone."
        ),
    ] = False,
    reports: Annotated[
        list[Path] | None,
        typer.Option("--report", help="Write a report with the table and a shaded map, as .html or .pdf."),
    ] = None,
    layer: Annotated[str | None, typer.Option(help="The zones' layer, in a file that has several.")] = None,
    encoding: Encoding = None,
    zero_is_class: ZeroIsClass = None,
    overwrite: Overwrite = False,
    as_json: AsJson = False,
) -> None:
    """Give each polygon its area and share of each class."""
    from quadrat.api.zonal import zonal
    from quadrat.io.outputs import check_outputs
    from quadrat.workflow.reporting.zone_summary import zone_summary

    reports, inputs = reports or [], [map_path, zones, *filter(None, [objects])]
    check_outputs([*out, *reports], inputs=inputs, overwrite=overwrite)
    if reports:
        from quadrat.render.report_writer import check_report_names, write_report
        from quadrat.workflow.reporting.report import ReportContent

        check_report_names(reports)
    with progress_bar(tr("Summing the zones")) as progress:
        table = zonal(
            map_path,
            zones,
            out,
            groups=groups or (),
            objects=objects,
            count=count,
            of_mapped=of_mapped,
            layer=layer,
            encoding=encoding,
            zero_is_class=zero_is_class,
            overwrite=overwrite,
            progress=progress,
        )
    if reports:
        content = ReportContent(map_path.stem, map_path, classes=table.legend, zones=table)
        with progress_bar(tr("Writing the report")) as progress:
            write_report(content, *reports, inputs=inputs, progress=progress)
    for note in table.notes:
        remark(note)
    if as_json:
        unit = "ha" if table.in_hectares else "px"
        print_json(
            {
                "zones": len(table.shapes),
                "fields": list(table.fields),
                f"area_{unit}": {name: float(areas.sum()) for name, areas in (*table.groups, *table.classes)},
                f"no_class_{unit}": float(table.no_class.sum()),
                "files": [str(path) for path in (*out, *reports)],
                "notes": [str(note) for note in table.notes],
            }
        )
        return
    summary, caption = zone_summary(table, _MOST_ROWS, _MOST_QUANTITIES)
    print_table(summary.headings, summary.rows)
    say(caption)
    say(tr("Wrote {path}.", path=", ".join(map(str, (*out, *reports)))))
