"""What a report says, as a plain value, and its methods."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from quadrat import __version__
from quadrat.accuracy.kinds import AccuracyKind
from quadrat.arrays import Array
from quadrat.decision import BY_VOTE, Decision
from quadrat.edits import MapEdit, covered_pixels
from quadrat.features.cleanup import Cleanup
from quadrat.io.areas import pixel_size
from quadrat.io.collection_grid import CollectionGrid
from quadrat.io.grid import Grid
from quadrat.legend import MapClass
from quadrat.messages import paragraph, tr
from quadrat.scene.scene import AreaCounts, Scene
from quadrat.workflow.reporting.assessment import Accuracy
from quadrat.workflow.reporting.assessment_methods import (
    assessment_methods,
    has_other_strata,
    unidentified_sentences,
)
from quadrat.workflow.reporting.collection_maps import ImageMap
from quadrat.workflow.reporting.parcel_methods import classifying_parcels
from quadrat.workflow.reporting.report_tables import percent

if TYPE_CHECKING:
    from quadrat.workflow.maps.parcel_map import ParcelClasses
    from quadrat.workflow.objects.finding import Objects
    from quadrat.workflow.zones.zone_table import ZoneTable

REPORT_SUFFIXES = (".html", ".htm", ".pdf")
_MOST_DATES = 6
_OLOFSSON = (
    "Olofsson, P., Foody, G. M., Herold, M., Stehman, S. V., Woodcock, C. E. and Wulder, M. A. (2014). "
    "Good practices for estimating area and assessing accuracy of land change. "
    "Remote Sensing of Environment 148, 42–57. doi:10.1016/j.rse.2014.02.015"
)
_STEHMAN = (
    "Stehman, S. V. (2014). Estimating area and map accuracy for stratified random sampling when the strata "
    "are different from the map classes. International Journal of Remote Sensing 35, 4923–4939. "
    "doi:10.1080/01431161.2014.930207"
)


@dataclass(frozen=True)
class Learning:
    """How the map was made."""

    strategy: str
    classifier: str
    choice: str
    """The parameters and the context that were chosen, as a sentence."""
    batch: int
    seed: int
    label_counts: Mapping[int, int]
    asked: int = 0
    cant_tell: int = 0
    rounds: int = 0
    class_means: Mapping[int, Array] = field(default_factory=dict)
    """Over the image's used bands."""
    curves: Mapping[AccuracyKind, Sequence[tuple[int, float]]] = field(default_factory=dict)
    """The number of labels and the overall accuracy after each round."""
    carried: int = 0
    """Of the labels, those that lie on an earlier image or in a file of spectra."""


@dataclass(frozen=True)
class Finishing:
    """What was done to the map after it was classified."""

    decision: Decision = BY_VOTE
    cleanup: Cleanup = field(default_factory=Cleanup)
    edits: Sequence[MapEdit] = ()


@dataclass(frozen=True)
class ReportContent:
    title: str
    map_path: Path
    accuracies: Sequence[Accuracy] = ()
    classes: Sequence[MapClass] = ()
    """By default the map file's own."""
    scene: Scene | None = None
    learning: Learning | None = None
    ground: AreaCounts | None = None
    """The scene's, where the map has holes to explain."""
    finishing: Finishing = Finishing()
    confidence_path: Path | None = None
    """It tells unclassified ground from other holes."""
    given_name: str = ""
    """The file's name, for a map that was made elsewhere and is shown over `scene`."""
    author: str = ""
    notes: str = ""
    objects: "Objects | None" = None
    zones: "ZoneTable | None" = None
    parcels: "ParcelClasses | None" = None
    images: Sequence[ImageMap] = ()
    """The maps of a collection. `map_path` then holds them all, on the collection's grid."""

    @property
    def ranked_accuracies(self) -> list[Accuracy]:
        """The one that says most about the map comes first."""
        scored = (accuracy for accuracy in self.accuracies if accuracy.matrix.total)
        return sorted(scored, key=lambda accuracy: list(AccuracyKind).index(accuracy.kind))


def methods_paragraphs(content: ReportContent, grid: Grid) -> list[str]:
    """How the map was made, and then how each accuracy was found."""
    making = list(_source(content, grid))
    if content.parcels:
        making += classifying_parcels(content.parcels)
    if content.learning:
        making += _parcel_learning(content.learning) if content.parcels else _learning(content.learning)
    parts = [[*making, *_finishing(content, grid)], *map(assessment_methods, content.ranked_accuracies)]
    return [paragraph(*sentences) for sentences in parts]


def references(content: ReportContent) -> list[str]:
    """The works that the methods cite."""
    samplings = [accuracy.sampling for accuracy in content.accuracies if accuracy.sampling]
    changed = any(has_other_strata(sampling) for sampling in samplings)
    return [_OLOFSSON] * bool(samplings) + [_STEHMAN] * changed


def grid_description(grid: Grid) -> str:
    if isinstance(grid, CollectionGrid):
        return tr(
            "{count:,} images, {pixels:,} pixels in all", count=len(grid.grids), pixels=grid.pixel_count
        )
    size = tr("{width:,} × {height:,} pixels", width=grid.width, height=grid.height)
    sides = pixel_size(grid)
    if sides is None:
        return tr("{size}, no coordinate system", size=size)
    from pyproj import CRS

    crs = CRS.from_wkt(grid.crs.to_wkt() if grid.crs else "")
    authority = crs.to_authority()
    name = f"{crs.name}, {':'.join(authority)}" if authority else crs.name
    if name.lower() in ("unnamed", "unknown"):
        name = tr("custom coordinate system")
    metres = " × ".join(dict.fromkeys(f"{float(f'{side:.3g}'):,g}" for side in sides))
    return tr("{size} of {metres} m, {crs}", size=size, metres=metres, crs=name)


def dates_sentence(scene: Scene) -> str:
    dates = scene.dates
    if len(dates) > _MOST_DATES:
        return tr(
            "The imagery is of {count} dates, from {first} to {last}.",
            count=len(dates),
            first=dates[0],
            last=dates[-1],
        )
    return tr("The imagery is of {dates}.", dates=", ".join(map(str, dates))) if dates else ""


def _source(content: ReportContent, grid: Grid) -> Iterator[str]:
    scene = content.scene
    if scene is None:
        yield tr(
            "The map {name} ({grid}) was assessed with Quadrat {version}.",
            name=content.map_path.name,
            grid=grid_description(grid),
            version=__version__,
        )
        return
    names = [path.name for path in scene.spec.paths] or [content.title]
    name = names[0] if len(names) == 1 else tr("{first} to {last}", first=names[0], last=names[-1])
    if content.given_name:
        yield tr(
            "The map {map} was made elsewhere. It was laid on the imagery ({name}; {grid}) with "
            "Quadrat {version}.",
            map=content.given_name,
            name=name,
            grid=grid_description(grid),
            version=__version__,
        )
        return
    yield tr(
        "The imagery ({name}; {grid}) was classified with Quadrat {version}.",
        name=name,
        grid=grid_description(grid),
        version=__version__,
    )
    yield tr(
        "The classification used {used} of its {bands} bands.",
        used=len(scene.used_bands),
        bands=len(scene.bands),
    )
    wavelengths = [wavelength for index in scene.used_bands if (wavelength := scene.bands[index].wavelength)]
    if wavelengths:
        yield tr(
            "These lie between {shortest:,.0f} and {longest:,.0f} nm.",
            shortest=min(wavelengths),
            longest=max(wavelengths),
        )
    if dates := dates_sentence(scene):
        yield dates
    if content.ground and content.ground.masked:
        share = content.ground.masked / grid.pixel_count
        yield tr(
            "Masks left out {count:,} pixels, {share:.1%} of the image.",
            count=content.ground.masked,
            share=share,
        )
    if scene.spec.area_file or scene.spec.area_outline:
        yield tr("Only the area of interest was mapped.")


def _learning(learning: Learning) -> Iterator[str]:
    counts = [count for count in learning.label_counts.values() if count]
    if learning.asked:
        yield tr(
            "Active learning (strategy: {strategy}; batch size: {batch}; rounds: {rounds}) chose {asked:,} "
            "pixels to label.",
            strategy=learning.strategy,
            batch=learning.batch,
            rounds=learning.rounds,
            asked=learning.asked,
        )
        yield from unidentified_sentences(learning.cant_tell)
    if learning.carried:
        yield tr(
            "Labels carried over from earlier images or from files of spectra numbered {count:,}.",
            count=learning.carried,
        )
    if (others := sum(counts) - learning.carried - (learning.asked - learning.cant_tell)) > 0:
        yield tr(
            "Labels that were drawn, picked or imported by the analyst numbered {count:,}.", count=others
        )
    yield tr(
        "The classifier ({classifier}; random seed {seed}) was trained on {labels:,} labelled pixels in "
        "{classes} classes, from {fewest:,} to {most:,} a class.",
        classifier=learning.classifier,
        seed=learning.seed,
        labels=sum(counts),
        classes=len(counts),
        fewest=min(counts, default=0),
        most=max(counts, default=0),
    )
    if choice := learning.choice.strip():
        yield choice if choice.endswith((".", "。")) else choice + "."


def _parcel_learning(learning: Learning) -> Iterator[str]:
    if learning.asked:
        yield tr(
            "The analyst was asked about {asked:,} parcels (strategy: {strategy}; rounds: {rounds}).",
            asked=learning.asked,
            strategy=learning.strategy,
            rounds=learning.rounds,
        )
    yield tr(
        "The classifier ({classifier}; random seed {seed}) learned from {labels:,} labelled parcels in "
        "{classes} classes.",
        classifier=learning.classifier,
        seed=learning.seed,
        labels=sum(learning.label_counts.values()),
        classes=len(learning.label_counts),
    )
    yield learning.choice


def _finishing(content: ReportContent, grid: Grid) -> Iterator[str]:
    decision, cleanup, edits = content.finishing.decision, content.finishing.cleanup, content.finishing.edits
    if target := next((entry for entry in content.classes if entry.code == decision.target), None):
        yield tr(
            "“{name}” was mapped wherever its probability reached {percent}%.",
            name=target.name,
            percent=decision.threshold,
        )
    if decision.floor:
        yield tr("Pixels with a confidence under {percent}% were left unclassified.", percent=decision.floor)
    if cleanup.majority_size > 1:
        yield tr(
            "The map was smoothed with a {size} × {size} majority filter.",
            size=cleanup.majority_size,
        )
    if cleanup.minimum_pixels > 1:
        yield tr(
            "Patches of fewer than {pixels:,} pixels were merged into their surroundings.",
            pixels=cleanup.minimum_pixels,
        )
    if edits:
        yield edits_sentence(edits, grid)


def edits_sentence(edits: Sequence[MapEdit], grid: Grid) -> str:
    covered = covered_pixels(edits)
    return tr(
        "Edits made to the map by hand: {count:,}. They cover {pixels:,} pixels, {share} of the image.",
        count=len(edits),
        pixels=covered,
        share=percent(covered / grid.pixel_count),
    )
