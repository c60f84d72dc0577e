"""What `classify` and `apply` share: the map's options, its writing, and what is said about it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from quadrat.cli.console import Overwrite, print_table, progress_bar, say
from quadrat.messages import QuadratError, tr

if TYPE_CHECKING:
    from quadrat.api.models import TrainedModel
    from quadrat.scene.scene import Scene

Threshold = Annotated[
    str | None,
    typer.Option(
        metavar="CLASS=PERCENT", help="Map this class wherever its probability reaches the percentage."
    ),
]
MinConfidence = Annotated[
    int, typer.Option(min=0, max=100, metavar="PERCENT", help="Leave less certain pixels unclassified.")
]


def stated_threshold(text: str | None) -> tuple[str, int] | None:
    if text is None:
        return None
    if not (found := re.fullmatch(r"(.+)=\s*0*(100|[1-9]\d?)\s*%?", text)):
        raise QuadratError(
            "“{text}” is no threshold. Write a class and a percentage from 1 to 100, as in water=70.",
            text=text,
        )
    return found[1], int(found[2])


@dataclass(frozen=True)
class WrittenMap:
    path: Path
    model: "TrainedModel"
    pixels: Mapping[str, int]
    masked_pixels: int
    all_pixels: int

    def result(self) -> dict[str, object]:
        shown = [entry for entry in self.model.classes if not entry.left_out]
        return {
            "codes": {entry.name: entry.value for entry in shown},
            "pixels": self.pixels,
            "features": self.model.features,
            "left_out": [entry.name for entry in self.model.classes if entry.left_out],
            "masked_pixels": self.masked_pixels,
        }

    def print(self, labels: Mapping[int, int] | None = None) -> None:
        columns = {tr("Labels"): labels} if labels else {}
        print_table(
            [tr("Class"), tr("Code"), *columns, tr("Pixels")],
            (
                [
                    entry.name,
                    entry.value,
                    *(f"{counts.get(entry.code, 0):,}" for counts in columns.values()),
                    tr("left out") if entry.left_out else f"{self.pixels[entry.name]:,}",
                ]
                for entry in self.model.classes
            ),
        )
        if count := self.masked_pixels:
            share = count / self.all_pixels
            say(tr("Masks left out {count:,} pixels, {share:.1%} of the image.", count=count, share=share))
        say(tr("Wrote {path}.", path=self.path))


@dataclass(frozen=True)
class MapOutput:
    out: Annotated[Path, typer.Option(help="The map: .tif, .img (ENVI) or .gpkg (polygons).")]
    confidence: Annotated[
        Path | None, typer.Option(help="Also write each pixel's confidence, in percent.")
    ] = None
    majority: Annotated[int, typer.Option(help="The odd width of a majority filter.")] = 0
    minimum_pixels: Annotated[int, typer.Option(help="Smaller patches go to the patches around them.")] = 0
    overwrite: Overwrite = False
    probabilities: Annotated[
        Path | None, typer.Option(metavar="FILE.tif", help="Also write each class's probability, in percent.")
    ] = None
    threshold: Threshold = None
    min_confidence: MinConfidence = 0

    def check(self, scene: "Scene", sources: Sequence[Path], others: Sequence[Path] = ()) -> None:
        """Refuse before any long work. `sources` are labels or a model; `others` are further outputs."""
        from quadrat.features.cleanup import Cleanup
        from quadrat.io.exports.map_writer import check_map_output

        Cleanup(self.majority, self.minimum_pixels)
        stated_threshold(self.threshold)
        inputs = [*scene.files, *sources]
        check_map_output(
            self.out,
            self.confidence,
            inputs,
            self.overwrite,
            grid=scene.grid,
            others=others,
            probabilities_path=self.probabilities,
        )

    def write(self, scene: "Scene", model: "TrainedModel") -> WrittenMap:
        masked = 0
        if scene.has_masks:
            with progress_bar(tr("Counting masked pixels")) as progress:
                masked = scene.area_counts(progress).masked
        with progress_bar(tr("Mapping")) as progress:
            pixels = model.write_map(
                scene,
                self.out,
                confidence=self.confidence,
                probabilities=self.probabilities,
                threshold=stated_threshold(self.threshold),
                min_confidence=self.min_confidence,
                majority=self.majority,
                minimum_pixels=self.minimum_pixels,
                progress=progress,
            )
        return WrittenMap(self.out, model, pixels, masked, scene.grid.window.size)
