"""`quadrat [FILE...]`."""

from pathlib import Path
from typing import Annotated

import typer


def run(
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="[FILE]...", help="An image, an ROI file or a project.")
    ] = None,
) -> None:
    """Open the window. This is also what `quadrat` and `quadrat FILE` do."""
    from quadrat.gui.application import run_application

    raise typer.Exit(run_application(files or []))
