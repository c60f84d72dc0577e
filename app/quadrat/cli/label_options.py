"""The options of every command that reads labels."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from quadrat.cli.console import Encoding, Field

if TYPE_CHECKING:
    from quadrat.io.labels.label_set import LabelOptions

ZeroIsClass = Annotated[
    bool | None,
    typer.Option("--zero-is-class/--zero-is-background", help="What 0 means in a raster of classes."),
]


@dataclass(frozen=True)
class LabelArguments:
    field: Field = None
    crs: Annotated[
        str | None, typer.Option(help="The coordinate system of the labels, such as EPSG:4326.")
    ] = None
    layer: Annotated[
        str | None,
        typer.Option(help="The layer, sheet or COCO picture of labels, in a file that has several."),
    ] = None
    label_variable: Annotated[
        str | None, typer.Option(help="The array of labels, in a file that has several.")
    ] = None
    zero_is_class: ZeroIsClass = None
    legend: Annotated[
        Path | None, typer.Option(help="Names and colours for the labels' classes: .qml, .clr or a table.")
    ] = None
    label_date: Annotated[
        str | None,
        typer.Option(
            metavar="DATE|any",
            help="The date that samples with periods are to hold for; by default the image's.",
        ),
    ] = None
    one_class: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Give every shape this class, whatever its fields hold."),
    ] = None
    labelled_area: Annotated[
        Path | None,
        typer.Option(
            help="Polygons that are labelled in full: whatever has no label there is “Something else”."
        ),
    ] = None
    encoding: Encoding = None

    def options(self) -> "LabelOptions":
        from quadrat.io.labels.label_set import LabelOptions

        return LabelOptions(
            self.field,
            self.encoding,
            self.zero_is_class,
            self.crs,
            self.layer,
            self.label_variable,
            legend=self.legend,
            label_date=self.label_date,
            one_class=self.one_class,
            labelled_area=self.labelled_area,
        )


@dataclass(frozen=True)
class SceneLabelArguments(LabelArguments):
    """On an image, unlike on a map, an ROI file's band values are checked."""

    trust_positions: Annotated[
        bool, typer.Option("--trust-positions", help="Accept ROIs whose band values are not the image's.")
    ] = False

    def options(self) -> "LabelOptions":
        return replace(super().options(), trust_positions=self.trust_positions)
