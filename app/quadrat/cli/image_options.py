"""The options of every command that opens an image."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from quadrat.messages import QuadratError

if TYPE_CHECKING:
    from quadrat.io.images.image import ImageSpec

Images = Annotated[
    list[Path], typer.Argument(metavar="IMAGE...", help="One image, several band files or a product folder.")
]
LeaveOutBands = Annotated[
    str | None, typer.Option("--leave-out-bands", help="Bands not to use, counted from 1, such as 7,104-108.")
]
MaskBands = Annotated[
    str | None, typer.Option("--mask-band", help="A band, counted from 1, that is not 0 where to leave out.")
]
Masks = Annotated[
    list[Path] | None,
    typer.Option("--mask", help="Polygons to leave out, or a raster that is not 0 there. May be repeated."),
]
Area = Annotated[Path | None, typer.Option("--area", help="Polygons that hold the area of interest.")]
KeepClouds = Annotated[
    bool, typer.Option("--keep-clouds", help="Do not mask clouds by the product's quality band.")
]
Variable = Annotated[
    str | None, typer.Option("--variable", help="The array to use, in a file that holds several.")
]


def image_spec(
    paths: Sequence[Path],
    leave_out_bands: str | None = None,
    mask_bands: str | None = None,
    masks: Sequence[Path] | None = None,
    area: Path | None = None,
    keep_clouds: bool = False,
    variable: str | None = None,
    encoding: str | None = None,
) -> "ImageSpec":
    from quadrat.io.images.image import ImageSpec

    return ImageSpec(
        tuple(paths),
        left_out_bands=band_positions(leave_out_bands or ""),
        mask_bands=band_positions(mask_bands or ""),
        masks=tuple(masks or ()),
        area_file=area,
        use_quality_band=not keep_clouds,
        variable=variable,
        encoding=encoding,
    )


def band_positions(text: str) -> tuple[int, ...]:
    """The 0-based positions meant by a list such as "1, 5-7"."""
    positions: set[int] = set()
    for part in re.findall(r"[^,;\s]+", re.sub(r"\s*[-–]\s*", "-", text)):
        match = re.fullmatch(r"(\d{1,4})(?:-(\d{1,4}))?", part)
        first, last = (int(match[1]), int(match[2] or match[1])) if match else (0, 0)
        if not 1 <= first <= last:
            raise QuadratError(
                "“{text}” is not a list of bands. Count them from 1, as in 7,104-108.", text=text
            )
        positions.update(range(first - 1, last))
    return tuple(sorted(positions))
