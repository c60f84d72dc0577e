"""`quadrat batch`: map many scenes with one saved model."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from quadrat.cli.console import AsJson, print_json, print_table, progress_bar, remark, say
from quadrat.cli.map_output import Anyway, MapArguments
from quadrat.cli.option_groups import with_option_groups
from quadrat.cli.scene_options import SceneOptions
from quadrat.messages import QuadratError, tr

if TYPE_CHECKING:
    from quadrat.workflow.batch.batch import SceneResult

_MOST_LISTED = 5


@with_option_groups
def run(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A model that Quadrat saved.")],
    scenes: Annotated[
        list[Path], typer.Argument(metavar="SCENE...", help="Images, products, or folders that hold them.")
    ],
    *,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the maps and areas.csv.")],
    confidence: Annotated[
        bool, typer.Option("--confidence", help="Also write each map's confidence.")
    ] = False,
    probabilities: Annotated[
        bool, typer.Option("--probabilities", help="Also write each class's probability.")
    ] = False,
    finishing: MapArguments,
    anyway: Anyway = False,
    separate: Annotated[
        bool, typer.Option("--separate", help="Map each tile alone, without reading its neighbours' edges.")
    ] = False,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Work on this Dask cluster, which shares the files.")
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Make every map again, and replace files in the way.")
    ] = False,
    scene_options: SceneOptions,
    as_json: AsJson = False,
) -> None:
    """Map many scenes with a saved model. A second run does only what is missing or stale."""
    from quadrat.workflow.batch.batch import Batch, ranked

    batch = Batch.plan(
        model,
        scenes,
        out,
        scene_options.spec(scenes),
        options=finishing.options(),
        confidence=confidence,
        probabilities=probabilities,
        anyway=anyway,
        separate=separate,
        overwrite=overwrite,
    )
    with progress_bar(tr("Mapping")) as progress:
        results = batch.run(progress, _report, scheduler, remark)
    done = [result for result in results if not result.problem]
    failed = [result for result in results if result.problem]
    if as_json:
        print_json(
            {
                "done": [result.name for result in done],
                "skipped": [result.name for result in done if result.was_current],
                "failed": [{"scene": result.name, "error": result.problem} for result in failed],
                "unfamiliar": {result.name: result.unfamiliar for result in done},
                "doubt": {result.name: result.doubt for result in done},
                "ranked": [result.name for result in ranked(done)],
                "areas": [
                    {
                        "scene": result.name,
                        "class": area.name,
                        "pixels": area.pixels,
                        "area_ha": area.hectares,
                    }
                    for result in done
                    for area in result.areas
                ],
            }
        )
    elif done:
        _print_totals(done)
        if len(done) > 1:
            _print_doubtful(ranked(done)[:_MOST_LISTED])
        say(tr("Wrote {path}.", path=batch.areas_path))
    if failed:
        raise QuadratError(
            "{failed:,} of {count:,} scenes were not mapped: {names}. Put them right and run it again.",
            failed=len(failed),
            count=len(results),
            names=", ".join([result.name for result in failed[:10]] + ["…"] * (len(failed) > 10)),
        )


def _report(result: "SceneResult") -> None:
    remark(f"{result.name}: {result.status}")
    for note in () if result.was_current else result.notes:
        remark(f"  {note}")


def _print_doubtful(results: Sequence["SceneResult"]) -> None:
    rows = (
        [
            result.name,
            *("-" if share is None else f"{share:.0%}" for share in (result.doubt, result.unfamiliar)),
        ]
        for result in results
    )
    print_table(["Check these first", "Doubt", "Unfamiliar"], rows)


def _print_totals(results: Sequence["SceneResult"]) -> None:
    from quadrat.workflow.batch.batch import total_areas

    rows = (
        [area.name, area.value, f"{area.pixels:,}", "-" if area.hectares is None else f"{area.hectares:,.2f}"]
        for area in total_areas(results)
    )
    print_table([tr("Class"), tr("Code"), tr("Pixels"), tr("Hectares")], rows)
