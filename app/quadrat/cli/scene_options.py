"""The options of every command that opens an image."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from quadrat.cli.console import Encoding
from quadrat.messages import QuadratError

if TYPE_CHECKING:
    from quadrat.scene.spec import SceneSpec

Images = Annotated[
    list[Path],
    typer.Argument(
        metavar="IMAGE...",
        help="An image, its band files or its product; tiles of a mosaic; several dates; or a collection.",
    ),
]


@dataclass(frozen=True)
class SceneOptions:
    add: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="One more layer, such as a DEM, on any grid. May be repeated."),
    ] = None
    add_dem: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="As --add, for elevation whose name does not say so."),
    ] = None
    index: Annotated[
        list[str] | None, typer.Option(metavar="NAME[,NAME]", help="Indices to learn from, such as NDVI,NBR.")
    ] = None
    date: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE=DATE", help="States or corrects the date of a file or a product."),
    ] = None
    date_order: Annotated[
        str | None,
        typer.Option(
            metavar="dmy|mdy|ymd", help="How to read a date such as 05-04-2018 or 180405 in a name."
        ),
    ] = None
    role: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FILE=imagery|mask|layer|unused",
            help="What a file is for. FILE may be the end of its path, or a pattern such as '*_QA.tif'.",
        ),
    ] = None
    mask_codes: Annotated[
        list[str] | None,
        typer.Option(
            metavar="[FILE=]CODES",
            help="What hides a pixel in a mask: 3,8-10, 'not 4,5', 'bits 1-3', or a name such as SCL.",
        ),
    ] = None
    band_names: Annotated[
        list[str] | None,
        typer.Option(metavar="[FILE=]NAME,...", help="Names the bands, such as blue,red,nir."),
    ] = None
    wavelengths: Annotated[
        list[str] | None, typer.Option(metavar="[FILE=]NM,...", help="Gives the bands' wavelengths.")
    ] = None
    units: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FILE=SCALE[,OFFSET]", help="As --scale and --offset, for one tile, date or layer."
        ),
    ] = None
    combine: Annotated[
        str,
        typer.Option(
            metavar="auto|bands|dates|mosaic|collection", help="What several files are to each other."
        ),
    ] = "auto"
    no_gap_fill: Annotated[
        bool, typer.Option("--no-gap-fill", help="Map only the pixels that are clear on every date.")
    ] = False
    leave_out_bands: Annotated[
        list[str] | None, typer.Option(help="Bands not to use, counted from 1, such as 7,104-108.")
    ] = None
    keep_bands: Annotated[
        list[str] | None, typer.Option(help="Bands to use although the file marks them as bad.")
    ] = None
    mask_band: Annotated[
        list[str] | None, typer.Option(help="A band, counted from 1, that is not 0 where to leave out.")
    ] = None
    nodata: Annotated[
        str | None, typer.Option(metavar="VALUE|none", help="The fill value, if the file declares none.")
    ] = None
    scale: Annotated[
        float | None, typer.Option(help="A measurement is the stored value times this, plus --offset.")
    ] = None
    offset: Annotated[float | None, typer.Option(help="See --scale. Both overrule the file.")] = None
    mask: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE", help="Polygons to leave out, or a raster that is not 0 there. May be repeated."
        ),
    ] = None
    area: Annotated[Path | None, typer.Option(help="Polygons that hold the area of interest.")] = None
    pixel_size: Annotated[
        float | None,
        typer.Option(metavar="METRES", help="Work on a coarser grid than the image's, which is quicker."),
    ] = None
    keep_clouds: Annotated[
        bool, typer.Option("--keep-clouds", help="Do not mask clouds by the product's quality band.")
    ] = False
    variable: Annotated[str | None, typer.Option(help="The array to use, in a file that holds several.")] = (
        None
    )
    encoding: Encoding = None

    def spec(self, paths: Sequence[Path]) -> "SceneSpec":
        from quadrat.io.rasters.nodata import parse_fill
        from quadrat.io.rasters.units import checked_units
        from quadrat.io.sensors.dates import parse_date
        from quadrat.scene.spec import Extra, SceneSpec, parse_combination
        from quadrat.scene.statements import with_statements

        stated = [entry.rpartition("=") for entry in self.date or ()]
        if len(paths) > 1 and not all(file for file, _, _ in stated):
            raise QuadratError("Say which file each date is of, as in --date before.tif=2024-06-30.")
        extras = [Extra(path) for path in self.add or ()] + [Extra(path, True) for path in self.add_dem or ()]
        nodata, find_fill = parse_fill(self.nodata or "")
        spec = SceneSpec(
            tuple(paths),
            left_out_bands=band_positions(",".join(self.leave_out_bands or ())),
            kept_bands=band_positions(",".join(self.keep_bands or ())),
            mask_bands=band_positions(",".join(self.mask_band or ())),
            nodata=nodata,
            find_fill=find_fill,
            units=checked_units(self.scale, self.offset),
            masks=tuple(self.mask or ()),
            area_file=self.area,
            use_quality_band=not self.keep_clouds,
            variable=self.variable,
            encoding=self.encoding,
            combine=parse_combination(self.combine),
            dates=tuple((Path(file or paths[0]), parse_date(day)) for file, _, day in stated),
            fill_gaps=not self.no_gap_fill,
            pixel_size=self.pixel_size,
            extras=tuple(extras),
            indices=tuple(re.findall(r"[^,\s]+", ",".join(self.index or ()))),
        )
        return with_statements(
            spec,
            self.date_order,
            role=self.role or (),
            codes=self.mask_codes or (),
            band_names=self.band_names or (),
            wavelengths=self.wavelengths or (),
            units=self.units or (),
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
