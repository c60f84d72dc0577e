"""`quadrat pack`."""

from pathlib import Path
from typing import Annotated

import typer

from quadrat.cli.console import AsJson, Overwrite, print_json, progress_bar, remark, say


def run(
    project: Annotated[Path, typer.Argument(metavar="PROJECT", help="A .quadrat file. It is not changed.")],
    out: Annotated[Path, typer.Option(help="The archive to write, ending in .zip.")],
    imagery: Annotated[
        bool, typer.Option("--imagery", help="Pack the imagery too, for a colleague who does not have it.")
    ] = False,
    overwrite: Overwrite = False,
    as_json: AsJson = False,
) -> None:
    """Pack a project with its masks and overlays, so that it opens on another computer."""
    from quadrat.api.handing_over import pack
    from quadrat.io.outputs import check_output

    check_output(out, overwrite=overwrite)
    with progress_bar("Packing") as progress:
        packed = pack(project, out, imagery=imagery, progress=progress)
    for note in packed.notes:
        remark(note)
    if as_json:
        print_json({"path": str(out), "files": packed.files, "notes": list(map(str, packed.notes))})
    else:
        say(f"Packed into {out}: {len(packed.files):,} files, {out.stat().st_size / 1e6:,.1f} MB.")
