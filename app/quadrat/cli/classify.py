"""`quadrat classify`: train on a file of labels, and map the image."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from quadrat.cli import image_options as options
from quadrat.cli import label_options
from quadrat.cli.console import (
    AsJson,
    Encoding,
    Field,
    Overwrite,
    print_json,
    print_table,
    progress_bar,
    remark,
    say,
)
from quadrat.cli.learning_options import Classifier, Context, Cost, Gamma
from quadrat.messages import QuadratError, tr


def run(
    images: options.Images,
    labels: Annotated[Path, typer.Option(help="ROIs, polygons, points, a label raster or labelled spectra.")],
    out: Annotated[Path, typer.Option(help="The map: .tif, .img (ENVI) or .gpkg (polygons).")],
    field: Field = None,
    context: Context = "auto",
    save_model: Annotated[Path | None, typer.Option(help="Also save the model, for `quadrat apply`.")] = None,
    confidence: Annotated[
        Path | None, typer.Option(help="Also write each pixel's confidence, in percent.")
    ] = None,
    majority: Annotated[int, typer.Option(help="The odd width of a majority filter.")] = 0,
    minimum_pixels: Annotated[int, typer.Option(help="Smaller patches go to the patches around them.")] = 0,
    classifier: Classifier = "svm",
    c: Cost = None,
    gamma: Gamma = None,
    per_band: Annotated[
        bool, typer.Option("--per-band", help="With context off, never mix bands into components.")
    ] = False,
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
    overwrite: Overwrite = False,
    as_json: AsJson = False,
) -> None:
    """Train on a file of labels, and map the image."""
    from quadrat.features.cleanup import Cleanup
    from quadrat.io.exports.class_map import check_map_output
    from quadrat.io.images.opening import open_image
    from quadrat.io.labels.reading import LabelOptions, read_labels
    from quadrat.io.outputs import check_output
    from quadrat.project import model_file
    from quadrat.workflow.class_matching import adopt_classes
    from quadrat.workflow.loop import Answers, LabellingLoop, LoopSettings
    from quadrat.workflow.mapping import export_map

    settings = LoopSettings(classifier=classifier, context=context, c=c, gamma=gamma, per_band=per_band)
    cleanup = Cleanup(majority, minimum_pixels)
    spec = options.image_spec(
        images, leave_out_bands, mask_bands, masks, area, keep_clouds, variable, encoding
    )
    label_choices = LabelOptions(field, encoding, zero_is_class, crs, layer, label_variable, trust_positions)
    with closing(open_image(spec)) as image:
        check_map_output(out, confidence, [*image.files, labels], overwrite)
        if save_model is not None:
            check_output(save_model, [*image.files, labels], overwrite)
            if save_model.resolve() in [path.resolve() for path in (out, confidence) if path]:
                raise QuadratError(
                    "{path} is named for two outputs. Give each its own name.", path=save_model
                )
        with progress_bar(tr("Reading labels")) as progress:
            label_set = read_labels(labels, image, label_choices, progress)
        classes, codes = adopt_classes([], label_set.classes)
        with progress_bar(tr("Training")) as progress:
            training = LabellingLoop(image, settings).train(Answers.imported(label_set, codes), {}, progress)
        if training.model is None:
            raise QuadratError(
                "{path} labels no valid pixel of the image. Check that they belong together.", path=labels
            )
        for note in (*image.notes, *label_set.summary(), *training.notes, training.choice):
            remark(note)
        with progress_bar(tr("Mapping")) as progress:
            counts = export_map(
                image,
                training.model,
                classes,
                out,
                confidence_path=confidence,
                cleanup=cleanup,
                inputs=[labels],
                progress=progress,
            )
        if save_model is not None:
            model_file.save_model(save_model, training.model, classes, image, [labels])
    labelled = training.class_counts
    if as_json:
        print_json(
            {
                "classes": {entry.name: labelled.get(entry.code, 0) for entry in classes},
                "codes": {entry.name: entry.code for entry in classes},
                "pixels": {entry.name: counts[entry.code] for entry in classes},
                "training_size": training.training_size,
                "context": training.model.context is not None,
            }
        )
        return
    print_table(
        [tr("Class"), tr("Code"), tr("Labels"), tr("Pixels")],
        [(e.name, e.code, f"{labelled.get(e.code, 0):,}", f"{counts[e.code]:,}") for e in classes],
    )
    say(tr("Wrote {path}.", path=out))
