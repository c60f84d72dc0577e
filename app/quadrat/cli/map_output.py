"""What `classify`, `apply` and `batch` share: the map's options, its writing, and what is said about it."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from quadrat.cli.console import Overwrite, print_table, progress_bar, remark, say
from quadrat.io.exports.outline_style import Outline
from quadrat.messages import tr

if TYPE_CHECKING:
    from quadrat.api.models import MappedPixels, TrainedModel
    from quadrat.scene.scene import Scene
    from quadrat.workflow.maps.applying import AppliedModel
    from quadrat.workflow.maps.recipe import MapOptions, MapOutputs

Anyway = Annotated[bool, typer.Option("--anyway", help="Also map ground that the model does not know.")]


@dataclass(frozen=True)
class MapArguments:
    """The fields of `MapOptions`. One that is left out stays as the model was saved."""

    threshold: Annotated[
        str | None,
        typer.Option(
            metavar="CLASS=PERCENT|none",
            help="Map this class wherever its probability reaches the percentage.",
        ),
    ] = None
    min_confidence: Annotated[
        int | None,
        typer.Option(min=0, max=100, metavar="PERCENT", help="Leave less certain pixels unclassified."),
    ] = None
    majority: Annotated[int | None, typer.Option(help="The odd width of a majority filter; 0 for none.")] = (
        None
    )
    minimum_pixels: Annotated[
        int | None, typer.Option(help="Smaller patches go to the patches around them; 0 for no minimum.")
    ] = None

    def options(self) -> "MapOptions":
        from quadrat.workflow.maps.recipe import MapOptions

        return MapOptions(**asdict(self))


@dataclass(frozen=True)
class WrittenMap:
    path: Path
    model: "TrainedModel"
    pixels: "MappedPixels"
    masked_pixels: int
    all_pixels: int

    def result(self) -> dict[str, object]:
        shown = [entry for entry in self.model.classes if not entry.left_out]
        images = [
            {"name": name, "map": str(own.path), "pixels": own} for name, own in self.pixels.images.items()
        ]
        return {
            "codes": {entry.name: entry.value for entry in shown},
            "pixels": self.pixels,
            "features": self.model.features,
            "left_out": [entry.name for entry in self.model.classes if entry.left_out],
            "masked_pixels": self.masked_pixels,
        } | ({"images": images} if images else {})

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
        if images := list(self.pixels.images.values()):
            say(tr("Wrote each image's map and one table in {path}.", path=images[0].path.parent))
        else:
            say(tr("Wrote {path}.", path=self.path))


@dataclass(frozen=True)
class MapOutput:
    out: Annotated[
        Path,
        typer.Option(help="The map: .tif, .img (ENVI), .gpkg, .shp or .geojson. For a collection, a folder."),
    ]
    confidence: Annotated[
        Path | None, typer.Option(help="Also write each pixel's confidence, in percent.")
    ] = None
    overwrite: Overwrite = False
    probabilities: Annotated[
        Path | None, typer.Option(metavar="FILE.tif", help="Also write each class's probability, in percent.")
    ] = None
    outline: Annotated[
        Outline,
        typer.Option(metavar="pixels|smooth", help="How polygons are drawn. Smooth ones leave no gaps."),
    ] = Outline.PIXELS

    @property
    def outputs(self) -> "MapOutputs":
        from quadrat.workflow.maps.recipe import MapOutputs

        return MapOutputs(self.out, self.confidence, self.probabilities, outline=self.outline)

    def check(self, scene: "Scene", sources: Sequence[Path], others: Sequence[Path] = ()) -> None:
        """Refuse before any long work. `sources` are labels or a model; `others` are further outputs."""
        from quadrat.scene.collection import Collection
        from quadrat.workflow.reporting.collection_maps import check_image_outputs

        if isinstance(scene, Collection):
            check_image_outputs(scene, self.outputs, sources, self.overwrite, others)
        elif scene.spec.parcels:
            from quadrat.workflow.maps.parcel_map import check_parcel_outputs

            check_parcel_outputs(scene, self.outputs, [*scene.files, *sources], self.overwrite, others)
        else:
            self.outputs.check(scene.grid, [*scene.files, *sources], self.overwrite, others)

    def write_own(self, model: "TrainedModel", scene: "Scene") -> WrittenMap:
        """The map of the scene that the model was trained on; of a collection, one for each image."""
        from quadrat.scene.collection import Collection
        from quadrat.workflow.maps.recipe import MapRecipe

        if not isinstance(scene, Collection):
            return self.write(model, model.applied(scene))
        with progress_bar(tr("Mapping")) as progress:
            pixels = model.write_images(scene, MapRecipe.of(model.saved).to(self.outputs), progress=progress)
        return self._written(model, scene, pixels)

    def write(self, model: "TrainedModel", applied: "AppliedModel") -> WrittenMap:
        from quadrat.workflow.maps.recipe import MapRecipe

        with progress_bar(tr("Mapping")) as progress:
            pixels = model.write(applied, MapRecipe.of(model.saved).to(self.outputs), progress)
        return self._written(model, applied.scene, pixels)

    def _written(self, model: "TrainedModel", scene: "Scene", pixels: "MappedPixels") -> WrittenMap:
        masked = 0
        if scene.has_masks and not scene.spec.parcels:
            with progress_bar(tr("Counting masked pixels")) as progress:
                masked = scene.area_counts(progress).masked
        for note in pixels.notes:
            remark(note)
        return WrittenMap(self.out, model, pixels, masked, sum(frame.size for frame in scene.grid.frames))
