"""The options that make the parcel the unit, and what the commands say about parcels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from quadrat.cli.console import Encoding, print_table, progress_bar, say
from quadrat.messages import QuadratError, tr

if TYPE_CHECKING:
    from quadrat.api.models import TrainedModel
    from quadrat.arrays import Array
    from quadrat.cli.map_output import MapArguments
    from quadrat.scene.scene import Scene
    from quadrat.scene.spec import ParcelSource
    from quadrat.workflow.maps.applying import AppliedModel
    from quadrat.workflow.maps.parcel_map import ParcelClasses
    from quadrat.workflow.reporting.assessment import Accuracy

_MOST_PRINTED = 10


@dataclass(frozen=True)
class ParcelArguments:
    parcels: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Polygons, each of which counts as one unit.")
    ] = None
    parcel_layer: Annotated[
        str | None, typer.Option(metavar="NAME", help="The layer of parcels, in a file that has several.")
    ] = None
    encoding: Encoding = None

    def source(self) -> "ParcelSource | None":
        from quadrat.scene.spec import ParcelSource

        if self.parcels is None and self.parcel_layer:
            raise _needs_parcels("--parcel-layer")
        return ParcelSource(self.parcels, self.parcel_layer, encoding=self.encoding) if self.parcels else None


@dataclass(frozen=True)
class ParcelMapArguments(ParcelArguments):
    """For the commands that write a map. With parcels, `--out` may also be .csv or .xlsx."""

    declared: Annotated[
        str | None,
        typer.Option(metavar="FIELD", help="The field of the parcels that holds declared classes."),
    ] = None
    raster: Annotated[
        Path | None, typer.Option(metavar="FILE.tif", help="Also write the parcels' classes as a raster.")
    ] = None
    differing: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also write the parcels that differ from their declarations."),
    ] = None

    def source(self) -> "ParcelSource | None":
        if source := super().source():
            return replace(source, declared=self.declared)
        for name in ("declared", "raster", "differing"):
            if getattr(self, name):
                raise _needs_parcels(f"--{name}")
        return None

    @property
    def outputs(self) -> list[Path]:
        return [path for path in (self.raster, self.differing) if path]

    def check(
        self, scene: "Scene", finishing: "MapArguments", inputs: Sequence[Path], overwrite: bool
    ) -> None:
        """Refuses before any long work."""
        if (source := scene.spec.parcels) is None:
            return
        from quadrat.io.exports.layer_writer import check_layer_output
        from quadrat.workflow.maps.parcel_map import is_layer_output, refuse_cleanup
        from quadrat.workflow.maps.recipe import MapOutputs

        refuse_cleanup(finishing.options())
        inputs = [*scene.files, *inputs]
        if self.raster and is_layer_output(self.raster):
            raise QuadratError("--raster writes a raster. End {path} with .tif or .img.", path=self.raster)
        if self.raster:
            MapOutputs(self.raster).check(scene.grid, inputs, overwrite)
        if self.differing and source.declared is None:
            raise QuadratError(
                "Only declared parcels can differ. Name the field that declares them (--declared)."
            )
        if self.differing:
            check_layer_output(self.differing, inputs, overwrite)

    def write(self, model: "TrainedModel", applied: "AppliedModel") -> "ParcelReport | None":
        """Writes the further outputs, once the map is written. None if the unit is the pixel."""
        if applied.scene.spec.parcels is None:
            return None
        from quadrat.workflow.maps.applying_to_parcels import AppliedToParcels
        from quadrat.workflow.maps.recipe import MapOutputs, MapRecipe
        from quadrat.workflow.session.scoring import cross_validated_parcels

        assert isinstance(applied, AppliedToParcels)
        recipe = MapRecipe.of(model.saved)
        found = applied.classified(recipe)
        if self.raster:
            with progress_bar(tr("Mapping")) as progress:
                model.write(applied, recipe.to(MapOutputs(self.raster)), progress)
        if self.differing:
            found.write_differing(self.differing, model.classes, [*applied.scene.files, *model.sources])
        checked = cross_validated_parcels(model.training, applied.parcels) if model.training else None
        return ParcelReport(found, found.fields(model.classes), checked, self.outputs)


@dataclass(frozen=True)
class ParcelReport:
    found: "ParcelClasses"
    fields: dict[str, "Array"]
    accuracy: "Accuracy | None"
    written: list[Path]

    def result(self) -> dict[str, object]:
        from collections import Counter

        record: dict[str, object] = {
            "count": len(self.found.codes),
            "classes": Counter(filter(None, self.fields["class"])),
            "status": Counter(self.fields["status"]),
            "differing": len(self.found.differing),
        }
        if self.accuracy and self.accuracy.parcels:
            record["cross_validation"] = {
                name: {"accuracy": own.estimate, "interval": [own.low, own.high]}
                for name, own in self.accuracy.parcels._asdict().items()
            }
        return {"parcels": record}

    def print(self) -> None:
        from quadrat.messages import paragraph
        from quadrat.workflow.reporting.report_tables import headline

        for path in self.written:
            say(tr("Wrote {path}.", path=path))
        say(paragraph(*self.found.summary()))
        if self.accuracy:
            say(headline(self.accuracy))
        if surest := self.found.differing[:_MOST_PRINTED].tolist():
            columns = [
                self.found.parcels.names,
                *(self.fields[name] for name in ("declared", "class", "confidence")),
            ]
            print_table(
                [tr("Parcel"), tr("Declared"), tr("Class"), tr("Confidence")],
                ([str(column[number]) for column in columns] for number in surest),
            )


def _needs_parcels(option: str) -> QuadratError:
    return QuadratError("{option} goes with parcels. Give them too (--parcels).", option=option)
