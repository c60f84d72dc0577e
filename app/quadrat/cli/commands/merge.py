"""`quadrat merge`."""

from pathlib import Path
from typing import Annotated

import typer

from quadrat.cli.console import AsJson, Overwrite, print_json, print_table, say
from quadrat.messages import QuadratError


def run(
    project: Annotated[Path, typer.Argument(metavar="PROJECT", help="Your .quadrat file.")],
    other: Annotated[Path, typer.Argument(metavar="OTHER", help="A colleague's project, or its pack.")],
    out: Annotated[Path, typer.Option(help="The merged project to write. The other two are not changed.")],
    pairs: Annotated[
        list[str] | None,
        typer.Option(
            "--pair", metavar="THEIRS=OURS", help="Pair two classes. THEIRS= adds the class as new."
        ),
    ] = None,
    image_pairs: Annotated[
        list[str] | None,
        typer.Option(
            "--pair-image",
            metavar="THEIRS=OURS",
            help="Pair two images by name. THEIRS= leaves its labels out.",
        ),
    ] = None,
    disagreements: Annotated[
        Path | None, typer.Option(help="Also list the places where the two disagree, as .gpkg or .csv.")
    ] = None,
    overwrite: Overwrite = False,
    as_json: AsJson = False,
) -> None:
    """Take a colleague's labels into a project, and list the places where the two disagree."""
    from quadrat.api.handing_over import merge
    from quadrat.io.outputs import check_outputs

    check_outputs([out, *filter(None, [disagreements])], overwrite=overwrite)
    merged = merge(
        project, other, out, pairs=_pairs(pairs), image_pairs=_pairs(image_pairs), disagreements=disagreements
    )
    if as_json:
        counts = {"added": merged.added, "agreed": merged.agreed, "disputed": merged.disputed}
        notes = list(map(str, merged.notes))
        print_json(counts | {"classes": merged.classes, "places": len(merged.disagreements), "notes": notes})
        return
    print_table(["Their class", "Became"], merged.classes.items())
    say("\n".join(map(str, merged.notes)))
    if merged.disagreements:
        say(f"Places where you disagree: {len(merged.disagreements):,}. Open {out} to settle them.")


def _pairs(texts: list[str] | None) -> dict[str, str | None]:
    if wrong := next((text for text in texts or () if "=" not in text), None):
        raise QuadratError("“{text}” is no pair. Write it as THEIRS=OURS.", text=wrong)
    return {name.strip(): own.strip() or None for name, own in (text.split("=", 1) for text in texts or ())}
