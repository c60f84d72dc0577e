"""`quadrat weights`: get the pretrained networks."""

from pathlib import Path
from typing import Annotated

import typer

from quadrat.cli.console import AsJson, print_json, progress_bar, say


def run(
    source: Annotated[
        Path | None,
        typer.Option("--from", metavar="FOLDER", help="Copy them from this folder, and use no network."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Fetch the pretrained networks (135 MB), once."""
    from quadrat.features.registry import CHECKPOINTS
    from quadrat.io.weights_setup import install

    paths = {}
    for checkpoint in CHECKPOINTS:
        with progress_bar(checkpoint.repository) as progress:
            paths[checkpoint.repository] = str(install(checkpoint, source, progress))
    if as_json:
        print_json({"weights": paths})
    else:
        say("\n".join(f"{name}: {path}" for name, path in paths.items()))
