"""`quadrat classify`: train on a file of labels, and map the image."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from quadrat.cli.console import AsJson, print_json, progress_bar, remark
from quadrat.cli.image_options import ImageChoices, Images
from quadrat.cli.label_options import ImageLabelChoices
from quadrat.cli.learning_options import Classifier, Context, Cost, Gamma
from quadrat.cli.map_output import MapOutput
from quadrat.cli.option_groups import with_option_groups
from quadrat.messages import QuadratError, tr

if TYPE_CHECKING:
    from quadrat.legend import MapClass


@with_option_groups
def run(
    images: Images,
    labels: Annotated[
        list[Path], typer.Option(help="ROIs, polygons, points, a label raster or spectra. May be repeated.")
    ],
    *,
    output: MapOutput,
    save_model: Annotated[Path | None, typer.Option(help="Also save the model, for `quadrat apply`.")] = None,
    leave_out_class: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="A class to learn but write as nodata, such as cloud. May be repeated."
        ),
    ] = None,
    context: Context = "auto",
    classifier: Classifier = "svm",
    c: Cost = None,
    gamma: Gamma = None,
    per_band: Annotated[
        bool, typer.Option("--per-band", help="With context off, never mix bands into components.")
    ] = False,
    label_choices: ImageLabelChoices,
    image_choices: ImageChoices,
    as_json: AsJson = False,
) -> None:
    """Train on a file of labels, and map the image."""
    from quadrat.io.images.opening import open_image
    from quadrat.project import model_file
    from quadrat.workflow.class_matching import adopt_classes
    from quadrat.workflow.label_files import read_label_files
    from quadrat.workflow.loop.inputs import Answers, LoopSettings
    from quadrat.workflow.loop.loop import LabellingLoop

    settings = LoopSettings(classifier=classifier, context=context, c=c, gamma=gamma, per_band=per_band)
    with closing(open_image(image_choices.spec(images))) as image:
        output.check(image, labels, [save_model] if save_model else [])
        with progress_bar(tr("Reading labels")) as progress:
            sets = read_label_files(labels, image, label_choices.options(), progress)
        classes, codes = adopt_classes([], sets[0].classes)
        classes = _with_left_out(classes, leave_out_class or [], labels[0])
        with progress_bar(tr("Training")) as progress:
            training = LabellingLoop(image, settings).train(Answers.imported(sets, codes), {}, progress)
        if training.model is None:
            raise QuadratError(
                "{path} labels no valid pixel of the image. Check that they belong together.", path=labels[0]
            )
        for note in (
            *image.notes,
            *(line for each in sets for line in each.summary()),
            *training.notes,
            training.choice,
        ):
            remark(note)
        written = output.write(image, labels, training.model, classes)
        if save_model is not None:
            model_file.save_model(save_model, training.model, classes, image, labels)
    if as_json:
        print_json(
            {
                "classes": {entry.name: training.class_counts.get(entry.code, 0) for entry in classes},
                **written.result(),
                "training_size": training.training_size,
                "context": training.model.context is not None,
            }
        )
    else:
        written.print(training.class_counts)


def _with_left_out(classes: Sequence["MapClass"], names: Sequence[str], labels: Path) -> list["MapClass"]:
    from quadrat.legend import name_key

    known = {name_key(entry.name) for entry in classes}
    for name in names:
        if name_key(name) not in known:
            raise QuadratError(
                "{path} has no class “{name}”. Its classes are: {names}.",
                path=labels,
                name=name,
                names=", ".join(entry.name for entry in classes),
            )
    left_out = set(map(name_key, names))
    if left_out == known:
        raise QuadratError(
            "Every class of {path} would be left out of the map. Keep at least one.", path=labels
        )
    return [replace(entry, left_out=name_key(entry.name) in left_out) for entry in classes]
