"""`quadrat apply`: map an image with a saved model."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from quadrat.cli.console import AsJson, print_json, remark
from quadrat.cli.image_options import ImageChoices, Images
from quadrat.cli.map_output import MapOutput
from quadrat.cli.option_groups import with_option_groups


@with_option_groups
def run(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A model that Quadrat saved.")],
    images: Images,
    output: MapOutput,
    image_choices: ImageChoices,
    as_json: AsJson = False,
) -> None:
    """Map an image with a saved model. The image must have the bands that the model was trained on."""
    from quadrat.project.model_file import load_model

    saved = load_model(model)
    with closing(saved.open_matching(image_choices.spec(images))) as image:
        output.check(image, [model])
        for note in image.notes:
            remark(note)
        written = output.write(image, [model], saved.model, saved.classes)
    if as_json:
        print_json(written.result())
    else:
        written.print()
