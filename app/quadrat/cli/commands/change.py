"""`quadrat change`: a from-to map of two class maps."""

from pathlib import Path
from typing import Annotated

import typer

from quadrat.cli.console import AsJson, Overwrite, print_json, print_table, progress_bar, remark, say
from quadrat.cli.label_options import ZeroIsClass
from quadrat.messages import tr


def run(
    before: Annotated[Path, typer.Argument(metavar="BEFORE", help="The earlier class map.")],
    after: Annotated[Path, typer.Argument(metavar="AFTER", help="The later one, on any grid.")],
    out: Annotated[Path, typer.Option(help="The from-to map: .tif, .img (ENVI) or .gpkg (polygons).")],
    table: Annotated[
        Path | None, typer.Option(help="Its table, as CSV. By default NAME_transitions.csv beside the map.")
    ] = None,
    unclassified: Annotated[
        list[str] | None,
        typer.Option(metavar="CLASS", help="A name or value of either map that means no class."),
    ] = None,
    zero_is_class: ZeroIsClass = None,
    overwrite: Overwrite = False,
    as_json: AsJson = False,
) -> None:
    """Make a from-to map of two class maps, and the table of its areas."""
    from quadrat.workflow.change import write_change

    with progress_bar(tr("Comparing the maps")) as progress:
        change = write_change(
            before, after, out, table, overwrite, progress, zero_is_class, unclassified or ()
        )
    for note in change.notes:
        remark(note)
    if as_json:
        print_json(
            {
                "transitions": [transition.record() for transition in change.transitions],
                "changed_share": change.changed_share,
                "table": str(change.table),
                "grouped": change.grouped and str(change.grouped),
            }
        )
        return
    print_table(
        [tr("From"), tr("To"), tr("Code"), tr("Pixels"), tr("Hectares")],
        (
            [old, new, value, f"{pixels:,}", "" if hectares is None else f"{hectares:,.2f}"]
            for old, new, pixels, hectares, value in change.transitions
        ),
    )
    say(tr("The maps differ on {share:.1%} of the ground.", share=change.changed_share))
    say(tr("That includes the errors of both. Validate this map for areas with intervals."))
    say(tr("Wrote {path} and {table}.", path=change.path, table=change.table))
