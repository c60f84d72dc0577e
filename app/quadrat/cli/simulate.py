"""`quadrat simulate`: replay labelling with the truth answering."""

from pathlib import Path
from typing import Annotated

import typer

from quadrat.cli import image_options as options
from quadrat.cli import label_options
from quadrat.cli.console import AsJson, Encoding, Field, print_json, print_table, progress_bar, remark
from quadrat.cli.learning_options import Classifier, Context, Cost, Gamma
from quadrat.messages import tr


def run(
    data: Annotated[
        list[Path],
        typer.Argument(metavar="DATA...", help="An image or its band files, a table, or ROIs with spectra."),
    ],
    budget: Annotated[int, typer.Option(help="How many questions to ask.")],
    strategy: Annotated[str, typer.Option(help="Strategies, with commas between them.")] = "ba-al",
    truth: Annotated[Path | None, typer.Option(help="The labels that answer for an image.")] = None,
    test: Annotated[Path | None, typer.Option(help="A separate test set, instead of a split.")] = None,
    batch: Annotated[int, typer.Option(help="Questions in a round.")] = 10,
    seeds: Annotated[int, typer.Option(help="How many runs to average.")] = 10,
    split: Annotated[str, typer.Option(help="random, or blocks for a checkerboard.")] = "random",
    pool: Annotated[str, typer.Option(help="labelled, or scene to ask anywhere.")] = "labelled",
    label_noise: Annotated[float, typer.Option(help="The chance that an answer is wrong.")] = 0,
    context: Context = "auto",
    classifier: Classifier = "svm",
    c: Cost = None,
    gamma: Gamma = None,
    field: Field = None,
    crs: label_options.Crs = None,
    layer: label_options.Layer = None,
    label_variable: label_options.LabelVariable = None,
    zero_is_class: label_options.ZeroIsClass = None,
    trust_positions: label_options.TrustPositions = False,
    leave_out_bands: options.LeaveOutBands = None,
    mask_bands: options.MaskBands = None,
    masks: options.Masks = None,
    area: options.Area = None,
    keep_clouds: options.KeepClouds = False,
    variable: options.Variable = None,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Replay labelling with the truth answering, and print each strategy's learning curve."""
    from quadrat.io.labels.reading import LabelOptions
    from quadrat.workflow.loop import LoopSettings
    from quadrat.workflow.simulation import Plan, mean_curve, simulate
    from quadrat.workflow.simulation_data import open_simulation_data

    names = tuple(name for part in strategy.split(",") if (name := part.strip().lower()))
    settings = LoopSettings(classifier=classifier, context=context, batch=batch, c=c, gamma=gamma)
    plan = Plan(names, budget, seeds, split, pool, label_noise, settings)
    spec = options.image_spec(data, leave_out_bands, mask_bands, masks, area, keep_clouds, variable, encoding)
    label_choices = LabelOptions(field, encoding, zero_is_class, crs, layer, label_variable, trust_positions)
    with open_simulation_data(spec, truth, test, label_choices) as opened:
        for note in opened.notes:
            remark(note)
        with progress_bar(tr("Simulating")) as progress:
            runs = simulate(opened.image, opened.truth, plan, opened.test, progress)
    curves = {name: mean_curve(own) for name, own in runs.items()}
    if as_json:
        print_json({"strategies": curves})
        return
    print_table(
        [tr("Strategy"), tr("Asked"), tr("Overall accuracy"), tr("Average accuracy"), tr("Kappa")],
        (
            [
                name,
                row["asked"],
                _shown(row["overall_accuracy"], ".1%"),
                _shown(row["average_accuracy"], ".1%"),
                _shown(row["kappa"], ".3f"),
            ]
            for name, curve in curves.items()
            for row in curve
        ),
    )


def _shown(figure: float | None, style: str) -> str:
    return "–" if figure is None else format(figure, style)
