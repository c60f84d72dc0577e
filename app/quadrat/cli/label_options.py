"""The options of every command that reads labels, beside `--field` and `--encoding`."""

from typing import Annotated

import typer

Crs = Annotated[
    str | None, typer.Option("--crs", help="The coordinate system of the labels, such as EPSG:4326.")
]
Layer = Annotated[
    str | None, typer.Option("--layer", help="The layer of labels, in a file that has several.")
]
LabelVariable = Annotated[
    str | None, typer.Option("--label-variable", help="The array of labels, in a file that has several.")
]
ZeroIsClass = Annotated[
    bool | None,
    typer.Option("--zero-is-class/--zero-is-background", help="What 0 means in a label raster."),
]
TrustPositions = Annotated[
    bool, typer.Option("--trust-positions", help="Accept ROIs whose band values are not the image's.")
]
