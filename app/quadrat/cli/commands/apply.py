"""`quadrat apply`: map an image with a saved model."""

from contextlib import closing
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated

import typer

from quadrat.cli.console import AsJson, print_json, remark
from quadrat.cli.map_output import Anyway, MapArguments, MapOutput
from quadrat.cli.option_groups import with_option_groups
from quadrat.cli.parcel_options import ParcelMapArguments
from quadrat.cli.scene_options import Images, SceneOptions


@with_option_groups
def run(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A model that Quadrat saved.")],
    images: Images,
    output: MapOutput,
    finishing: MapArguments,
    *,
    anyway: Anyway = False,
    parcel_choices: ParcelMapArguments,
    scene_options: SceneOptions,
    as_json: AsJson = False,
) -> None:
    """Map an image with a saved model, and with its threshold and clean-up unless you give others."""
    from quadrat.api.models import load_model

    trained = load_model(model).with_options(**asdict(finishing))
    spec = replace(scene_options.spec(images), parcels=parcel_choices.source())
    with closing(trained.saved.bands.open_scene(spec)) as opened:
        applied = trained.applied(opened, anyway)
        output.check(applied.scene, [model], parcel_choices.outputs)
        parcel_choices.check(applied.scene, finishing, [model], output.overwrite)
        for note in applied.scene.notes:
            remark(note)
        written = output.write(trained, applied)
        of_parcels = parcel_choices.write(trained, applied)
    if as_json:
        counts = of_parcels.result() if of_parcels else {}
        print_json({**written.result(), **counts, "unfamiliar": applied.unfamiliar})
    else:
        written.print()
        if of_parcels:
            of_parcels.print()
