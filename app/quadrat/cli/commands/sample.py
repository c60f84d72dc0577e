"""`quadrat sample`: a blind random sample of any class map."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from quadrat.cli.console import AsJson, Overwrite, print_json, print_table, progress_bar, remark, say
from quadrat.cli.label_options import ZeroIsClass
from quadrat.cli.option_groups import with_option_groups
from quadrat.cli.parcel_options import ParcelArguments
from quadrat.messages import tr


@with_option_groups
def run(
    map_path: Annotated[Path, typer.Argument(metavar="MAP", help="A class map, made by any program.")],
    out: Annotated[Path, typer.Option(help="The sample's points: .gpkg or .csv.")],
    size: Annotated[
        int | None, typer.Option(help="The number of points. By default, enough for --margin.")
    ] = None,
    margin: Annotated[
        float, typer.Option(min=0.1, max=50, help="The half-width wanted for overall accuracy, in points.")
    ] = 5,
    allocation: Annotated[
        Literal["minimum", "proportional", "equal"],
        typer.Option(help="How the points are shared among the classes."),
    ] = "minimum",
    minimum: Annotated[int, typer.Option(min=2, help="The fewest points a class.")] = 30,
    strata: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE.tif",
            help="Split each class by how sure the map is, which takes fewer points, and write the "
            "strata here.",
        ),
    ] = None,
    confidence: Annotated[
        Path | None, typer.Option(help="The map's confidence, to split the classes better. Implies --strata.")
    ] = None,
    zero_is_class: ZeroIsClass = None,
    seed: Annotated[int, typer.Option(help="The same seed gives the same sample.")] = 0,
    overwrite: Overwrite = False,
    as_json: AsJson = False,
    *,
    parcel_choices: ParcelArguments,
) -> None:
    """Draw a blind stratified sample of a class map, to be answered and given to `assess`."""
    from quadrat.accuracy.design import Allocation, Design
    from quadrat.workflow.reporting.sampling_of_files import SampleRequest, sample_map

    design = Design(0, Allocation(allocation), minimum, seed)
    request = SampleRequest(
        map_path,
        out,
        design,
        size,
        margin / 100,
        strata,
        confidence,
        zero_is_class,
        overwrite,
        parcel_choices.source(),
    )
    with progress_bar(tr("Drawing the sample")) as progress:
        drawn = sample_map(request, progress)
    for note in drawn.notes:
        remark(note)
    if as_json:
        files = {"out": str(out), "strata": drawn.strata and str(drawn.strata)}
        print_json(
            {"size": drawn.size, "classes": drawn.counts, "expected_margin": drawn.expected_margin, **files}
        )
        return
    print_table([tr("Class"), tr("In the sample")], drawn.counts.items())
    say(
        tr(
            "Wrote {size:,} points to {path}; expect overall accuracy to within ± {margin:.1%}. Fill in "
            "the field “class”, then run: quadrat assess MAP --reference SAMPLE",
            size=drawn.size,
            path=out,
            margin=drawn.expected_margin,
        )
    )
