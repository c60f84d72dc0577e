"""`quadrat apply`: map an image with a saved model."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from quadrat.cli import image_options as options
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
from quadrat.messages import tr


def run(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A model that Quadrat saved.")],
    images: options.Images,
    out: Annotated[Path, typer.Option("--out", help="The map: .tif, .img (ENVI) or .gpkg (polygons).")],
    confidence: Annotated[
        Path | None, typer.Option("--confidence", help="Also write each pixel's confidence, in percent.")
    ] = None,
    majority: Annotated[int, typer.Option("--majority", help="The odd width of a majority filter.")] = 0,
    minimum_pixels: Annotated[
        int, typer.Option("--minimum-pixels", help="Smaller patches go to the patches around them.")
    ] = 0,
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
    """Map an image with a saved model. The image must have the bands that the model was trained on."""
    from quadrat.features.cleanup import Cleanup
    from quadrat.io.exports.class_map import check_map_output
    from quadrat.project.model_file import load_model
    from quadrat.workflow.mapping import export_map

    cleanup = Cleanup(majority, minimum_pixels)
    check_map_output(out, confidence, [model, *images], overwrite)
    saved = load_model(model)
    spec = options.image_spec(
        images, leave_out_bands, mask_bands, masks, area, keep_clouds, variable, encoding
    )
    with closing(saved.open_matching(spec)) as image:
        for note in image.notes:
            remark(note)
        with progress_bar(tr("Mapping")) as progress:
            counts = export_map(
                image,
                saved.model,
                saved.classes,
                out,
                confidence_path=confidence,
                cleanup=cleanup,
                inputs=[model],
                progress=progress,
            )
    shown = [entry for entry in saved.classes if not entry.left_out]
    if as_json:
        codes = {entry.name: entry.code for entry in shown}
        print_json({"codes": codes, "pixels": {entry.name: counts[entry.code] for entry in shown}})
    else:
        rows = [(entry.name, entry.code, f"{counts[entry.code]:,}") for entry in shown]
        print_table([tr("Class"), tr("Code"), tr("Pixels")], rows)
        say(tr("Wrote {path}.", path=out))
