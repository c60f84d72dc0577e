"""`quadrat export`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from quadrat.cli.console import AsJson, Overwrite, print_json, progress_bar, say
from quadrat.messages import QuadratError


def run(
    project: Annotated[Path, typer.Argument(metavar="PROJECT", help="A .quadrat file. It is not changed.")],
    out: Annotated[Path, typer.Option("--out", metavar="DIR", help="The folder to write into.")],
    scene: Annotated[
        Path | None, typer.Option("--image", help="Where the project's image is now, if it has moved.")
    ] = None,
    labels_only: Annotated[
        Literal["gpkg", "csv", "txt"] | None,
        typer.Option(help="Write just the labels, in this format (txt is ENVI ROI text). It needs no image."),
    ] = None,
    title: Annotated[str | None, typer.Option(help="The report's title.")] = None,
    author: Annotated[str | None, typer.Option(help="The report's author.")] = None,
    notes: Annotated[str | None, typer.Option(help="A text for the report's first page.")] = None,
    probabilities: Annotated[
        bool | None,
        typer.Option("--probabilities/--no-probabilities", help="Also write each class's probability."),
    ] = None,
    overwrite: Overwrite = False,
    as_json: AsJson = False,
) -> None:
    """Write a project's map, labels, validation sample and report. Options left out are as in the project."""
    from quadrat.api.projects import open_project
    from quadrat.render import delivery

    opened = open_project(project, image=scene)
    written = [out / f"labels.{labels_only}"]
    existing = (
        [path for path in written if path.exists()]
        if labels_only
        else delivery.replaced_files(out, opened.inputs, opened.products, opened.grid)
    )
    if existing and not overwrite:
        raise QuadratError(
            "{path} already exists. Choose another folder, or add --overwrite.", path=existing[0]
        )
    with opened:
        if labels_only:
            opened.write_labels(written[0])
        else:
            with progress_bar("Exporting") as progress:
                written = opened.export(
                    out,
                    title=title,
                    author=author,
                    notes=notes,
                    probabilities=probabilities,
                    progress=progress,
                )
    if as_json:
        print_json({"files": [str(path) for path in written]})
    else:
        say("\n".join(map(str, written)))
