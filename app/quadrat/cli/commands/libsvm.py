"""`quadrat libsvm`: a saved model as LIBSVM's own tools read it."""

from pathlib import Path
from typing import Annotated

import typer

from quadrat.cli.console import AsJson, Overwrite, print_json, say
from quadrat.messages import tr


def run(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A model trained with --context off.")],
    out: Annotated[Path, typer.Option("--out", help="The LIBSVM model file to write.")],
    overwrite: Overwrite = False,
    as_json: AsJson = False,
) -> None:
    """Write a saved model as a LIBSVM file, with its scaling and class names."""
    from quadrat.io.exports.libsvm import libsvm_files
    from quadrat.io.outputs import check_output
    from quadrat.project.model_file import load_model
    from quadrat.workflow.maps.libsvm_export import export_libsvm

    check_output(out, [model], overwrite)
    for sidecar in libsvm_files(out)[1:]:
        check_output(sidecar, [model], overwrite)
    saved = load_model(model)
    positions = [band.position for band in saved.bands.used]
    written = export_libsvm(out, saved.model, saved.classes, positions, [model])
    if as_json:
        print_json({"files": [str(path) for path in written]})
    else:
        for path in written:
            say(tr("Wrote {path}.", path=path))
