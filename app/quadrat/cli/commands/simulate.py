"""`quadrat simulate`: replay labelling with the truth answering."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from quadrat.cli.console import AsJson, Overwrite, print_json, print_table, progress_bar, remark, say
from quadrat.cli.label_options import SceneLabelArguments
from quadrat.cli.learning_options import ClassifierName, Context, Cost, Detail, FeatureNames, Gamma, listed
from quadrat.cli.option_groups import with_option_groups
from quadrat.cli.parcel_options import ParcelArguments
from quadrat.cli.scene_options import SceneOptions
from quadrat.messages import QuadratError, tr


@with_option_groups
def run(
    data: Annotated[
        list[Path],
        typer.Argument(metavar="DATA...", help="An image or its band files, a table, or ROIs with spectra."),
    ],
    budget: Annotated[int, typer.Option(help="How many questions to ask.")],
    strategy: Annotated[
        list[str] | None, typer.Option(help="Strategies, with commas between them. By default ba-al.")
    ] = None,
    truth: Annotated[Path | None, typer.Option(help="The labels that answer for an image.")] = None,
    test: Annotated[Path | None, typer.Option(help="A separate test set, instead of a split.")] = None,
    batch: Annotated[int, typer.Option(help="Questions in a round.")] = 10,
    seeds: Annotated[int, typer.Option(help="How many runs to average.")] = 10,
    split: Annotated[
        str, typer.Option(help="random; or blocks, fields or halves, to test where nothing was asked.")
    ] = "random",
    pool: Annotated[str, typer.Option(help="labelled, or scene to ask anywhere.")] = "labelled",
    label_noise: Annotated[float, typer.Option(help="The chance that an answer is wrong.")] = 0,
    target: Annotated[
        float | None, typer.Option(help="The overall accuracy at which data utilisation is read.")
    ] = None,
    out: Annotated[Path | None, typer.Option(help="A folder for the comparison's CSV and figures.")] = None,
    overwrite: Overwrite = False,
    detail: Detail = "quick",
    context: Context = "auto",
    features: FeatureNames = None,
    classifier: ClassifierName = "svm",
    c: Cost = None,
    gamma: Gamma = None,
    *,
    parcel_choices: ParcelArguments,
    label_choices: SceneLabelArguments,
    scene_options: SceneOptions,
    as_json: AsJson = False,
) -> None:
    """Replay labelling with the truth answering, and compare the strategies' learning curves."""
    from quadrat.learning.settings import LoopSettings
    from quadrat.workflow.experiments import comparison_tables as tables
    from quadrat.workflow.experiments.comparison import Comparison
    from quadrat.workflow.experiments.comparison_maps import small_maps
    from quadrat.workflow.experiments.simulation import Plan, mean_curve, mean_weights, simulate
    from quadrat.workflow.experiments.simulation_data import open_simulation_data

    names = listed(strategy) if strategy else ("ba-al",)
    settings = LoopSettings(
        features=listed(features),
        classifier=classifier,
        context=context,
        detail=detail,
        batch=batch,
        c=c,
        gamma=gamma,
    )
    plan = Plan(names, budget, seeds, split, pool, label_noise, settings)
    if target is not None and not 0 < target <= 1:
        raise QuadratError("The target is an overall accuracy from 0 to 1, such as 0.9.")
    spec, truth = (
        replace(scene_options.spec(data), parcels=parcel_choices.source()),
        truth or parcel_choices.parcels,
    )
    with open_simulation_data(spec, truth, test, label_choices.options()) as opened:
        inputs = [*opened.scene.files, *filter(None, (truth, test)), *label_choices.options().files]
        if out is not None:
            from quadrat.render.comparison_writer import check_comparison_folder, write_comparison

            check_comparison_folder(out, inputs, overwrite)
        for note in opened.notes:
            remark(note)
        with progress_bar(tr("Simulating")) as progress:
            runs = simulate(opened.scene, opened.truth, plan, opened.test, progress)
        comparison = Comparison.of(runs, opened.classes, target)
        if out is not None:
            write_comparison(out, comparison, small_maps(opened.scene, opened.truth, runs), inputs)
    if as_json:
        print_json(
            {
                "strategies": {name: mean_curve(own) for name, own in runs.items()},
                "features": mean_weights([run for own in runs.values() for run in own]),
                "summary": tables.summary_records(comparison),
                "win_draw_loss": tables.duel_records(comparison),
            }
        )
        return
    print_table(*tables.curve_table(comparison)[:2])
    say(f"\n{tables.summary_caption(comparison)}")
    headings, rows, _ = tables.summary_table(comparison)
    # In two halves, to fit a terminal.
    for half in (slice(1, 5), slice(5, None)):
        print_table([headings[0], *headings[half]], ([cells[0], *cells[half]] for cells in rows))
    if len(runs) > 1:
        say(f"\n{tables.duel_caption(comparison)}")
        print_table(*tables.duel_table(comparison)[:2])
