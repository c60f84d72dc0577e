"""`quadrat export`."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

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
    from quadrat.io.outputs import output_folder
    from quadrat.project.documents import ReportDetails
    from quadrat.project.project import Project
    from quadrat.render import delivery
    from quadrat.workflow.session.results import LabelExport, Results
    from quadrat.workflow.session.rounds import Rounds
    from quadrat.workflow.session.starting import open_project

    with closing(Project(project, read_only=True)) as saved:
        labels, first_file = LabelExport.of(saved), saved.scenes[saved.current_scene].spec.paths[0]
    written = [out / f"labels.{labels_only}"]
    existing = (
        [path for path in written if path.exists()]
        if labels_only
        else delivery.replaced_files(out, labels.inputs)
    )
    if existing and not overwrite:
        raise QuadratError(
            "{path} already exists. Choose another folder, or add --overwrite.", path=existing[0]
        )
    if labels_only:
        with output_folder(out):
            labels.write(written[0])
    else:
        with closing(open_project(project, {first_file: scene} if scene else {}, read_only=True)) as session:
            given: dict[str, Any] = {
                "title": title,
                "author": author,
                "notes": notes,
                "probabilities": probabilities,
            }
            chosen = {name: value for name, value in given.items() if value is not None}
            session.project.store(replace(session.project.document(ReportDetails), **chosen))
            with progress_bar("Training") as progress:
                result = Rounds(session).job(ask=False)(progress)
            with progress_bar("Exporting") as progress:
                written = delivery.deliver(Results.of(session, result), out, progress)
    if as_json:
        print_json({"files": [str(path) for path in written]})
    else:
        say("\n".join(map(str, written)))
