"""`quadrat classify`: train on a file of labels, and map the image."""

from contextlib import closing
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated

import typer

from quadrat.cli.console import AsJson, print_json, progress_bar, remark
from quadrat.cli.label_options import SceneLabelArguments
from quadrat.cli.learning_options import ClassifierName, Context, Cost, Detail, FeatureNames, Gamma, listed
from quadrat.cli.map_output import MapArguments, MapOutput
from quadrat.cli.option_groups import with_option_groups
from quadrat.cli.parcel_options import ParcelMapArguments
from quadrat.cli.scene_options import Images, SceneOptions
from quadrat.messages import tr


@with_option_groups
def run(
    images: Images,
    labels: Annotated[
        list[Path] | None,
        typer.Option(help="ROIs, polygons, points, a label raster or spectra. May be repeated."),
    ] = None,
    *,
    output: MapOutput,
    finishing: MapArguments,
    save_model: Annotated[Path | None, typer.Option(help="Also save the model, for `quadrat apply`.")] = None,
    leave_out_class: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="A class to learn but write as nodata, such as cloud. May be repeated."
        ),
    ] = None,
    detail: Detail = "quick",
    context: Context = "auto",
    features: FeatureNames = None,
    classifier: ClassifierName = "svm",
    c: Cost = None,
    gamma: Gamma = None,
    per_band: Annotated[
        bool, typer.Option("--per-band", help="With context off, never mix bands into components.")
    ] = False,
    parcel_choices: ParcelMapArguments,
    label_choices: SceneLabelArguments,
    scene_options: SceneOptions,
    as_json: AsJson = False,
) -> None:
    """Train on a file of labels, and map the image."""
    from quadrat.api.parcels import labelling_themselves
    from quadrat.api.training import train_model
    from quadrat.learning.settings import LoopSettings
    from quadrat.workflow.collection_opening import open_imagery

    options = finishing.options()
    settings = LoopSettings(
        classifier=classifier,
        context=context,
        detail=detail,
        c=c,
        gamma=gamma,
        per_band=per_band,
        features=listed(features),
    )
    parcels, labels = labelling_themselves(parcel_choices.source(), labels or (), label_choices.options())
    with closing(open_imagery(replace(scene_options.spec(images), parcels=parcels))) as scene:
        sources = [*labels, *label_choices.options().files]
        output.check(scene, sources, [*filter(None, [save_model]), *parcel_choices.outputs])
        parcel_choices.check(scene, finishing, sources, output.overwrite)
        with progress_bar(tr("Training")) as progress:
            model = train_model(
                scene,
                labels,
                label_choices.options(),
                settings,
                leave_out_class or (),
                progress,
                for_other_scenes=save_model is not None,
            ).with_options(**asdict(options))
        training, classes = model.training, model.classes
        assert training is not None
        for note in (*scene.notes, *model.notes, training.choice):
            remark(note)
        written = output.write_own(model, scene)
        of_parcels = parcel_choices.write(model, model.applied(scene)) if parcels else None
        if save_model is not None:
            model.save(save_model)
    if as_json:
        print_json(
            {
                "classes": {entry.name: training.class_counts.get(entry.code, 0) for entry in classes},
                **written.result(),
                **(of_parcels.result() if of_parcels else {}),
                "training_size": training.training_size,
                "context": bool(training.space.spatial),
                "features": dict(training.space.weights),
            }
        )
    else:
        written.print(training.class_counts)
        if of_parcels:
            of_parcels.print()
