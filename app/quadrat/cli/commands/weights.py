"""`quadrat weights`: get the pretrained networks."""

from pathlib import Path
from typing import Annotated

import typer

from quadrat.cli.console import AsJson, print_json, progress_bar, remark, say


def run(
    source: Annotated[
        Path | None,
        typer.Option("--from", metavar="FOLDER", help="Copy them from this folder, and use no network."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Fetch the pretrained networks (291 MB), once."""
    from quadrat.features.networks import sam
    from quadrat.io.weights_setup import EVERY_CHECKPOINT, address_of, install, is_available

    paths = {}
    for checkpoint in EVERY_CHECKPOINT:
        # A folder with only the learner's networks is enough to map with.
        if source and checkpoint is sam.CHECKPOINT and not is_available(checkpoint, source):
            remark(
                f"{source} holds no sound copy of {checkpoint.repository}, which only "
                f"the Object tool and --snap-to need. To use them, put {address_of(checkpoint)} there "
                "and run this again."
            )
            continue
        with progress_bar(checkpoint.repository) as progress:
            paths[checkpoint.repository] = str(install(checkpoint, source, progress))
    if as_json:
        print_json({"weights": paths})
    else:
        say("\n".join(f"{name}: {path}" for name, path in paths.items()))
