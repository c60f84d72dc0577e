"""`quadrat objects`: one polygon for each object of a class map."""

from pathlib import Path
from typing import Annotated

import typer

from quadrat.cli.console import AsJson, Overwrite, print_json, progress_bar, remark, say
from quadrat.cli.label_options import ZeroIsClass
from quadrat.io.exports.outline_style import Outline
from quadrat.messages import paragraph, tr


def run(
    map_path: Annotated[Path, typer.Argument(metavar="MAP", help="A class map, made by any program.")],
    out: Annotated[Path, typer.Option(help="The polygons: .gpkg, .shp or .geojson.")],
    class_name: Annotated[
        str | None,
        typer.Option(
            "--class",
            metavar="NAME",
            help="The class, by name or value. Without it the whole map is written, with no gaps.",
        ),
    ] = None,
    outline: Annotated[
        Outline, typer.Option(help="Along the pixels, smooth, or squared for buildings.")
    ] = Outline.SMOOTH,
    min_area: Annotated[
        float | None,
        typer.Option(
            metavar="M2",
            help="Drop objects under so many square metres. By default only the specks of a speckled map "
            "go; 0 keeps every patch as it is.",
        ),
    ] = None,
    split: Annotated[
        bool | None,
        typer.Option(
            "--split/--no-split",
            help="Part objects that touch, at their necks. By default only the narrow necks of a "
            "speckled map are cut.",
            show_default=False,
        ),
    ] = None,
    snap_to: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="IMAGE",
            help="Move rough outlines to the edges in the map's image, with a pretrained network. It takes "
            "minutes. Repeat it for an image of several files.",
        ),
    ] = None,
    confidence: Annotated[
        Path | None, typer.Option(help="The map's confidence raster, if it is not found beside the map.")
    ] = None,
    zero_is_class: ZeroIsClass = None,
    overwrite: Overwrite = False,
    as_json: AsJson = False,
) -> None:
    """Turn a class of a map into one polygon an object, and count them."""
    from quadrat.api.objects import objects

    with progress_bar(tr("Tracing the objects")) as progress:
        found = objects(
            map_path,
            class_name,
            out,
            outline=outline,
            min_area=min_area,
            split=split,
            snap_to=snap_to or None,
            confidence=confidence,
            zero_is_class=zero_is_class,
            overwrite=overwrite,
            progress=progress,
        )
    for note in found.notes:
        remark(note)
    if as_json:
        unit = "m2" if found.in_metres else "px"
        print_json(
            {
                "count": found.count,
                "classes": [entry.name for entry in found.classes],
                f"area_{unit}": float(found.areas.sum()),
                f"min_area_{unit}": found.min_area,
                "dropped": found.dropped,
                "outline": outline.value,
                "out": str(out),
                "notes": [str(note) for note in found.notes],
            }
        )
        return
    say(paragraph(*found.summary))
    say(tr("Wrote {path}.", path=out))
