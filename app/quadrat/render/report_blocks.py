"""A report as a run of headings, paragraphs, tables and figures, which HTML and PDF each lay out."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

import numpy as np

from quadrat import __version__
from quadrat.accuracy.confusion import kappa_grade
from quadrat.accuracy.kinds import AccuracyKind
from quadrat.accuracy.strata import Frame
from quadrat.io.class_map import ClassMap, ConfidenceMap
from quadrat.legend import MapClass, sole_target
from quadrat.messages import paragraph, tr
from quadrat.progress import Progress, part
from quadrat.render.heat_map import HeatMap
from quadrat.render.line_chart import LineChart, Series
from quadrat.render.map_figure import MapFigure
from quadrat.render.painting import Figure
from quadrat.scene.collection import Collection
from quadrat.scene.scene import Scene
from quadrat.scene.series import clearest_date, spectrum_bands
from quadrat.workflow.reporting import report_tables as tables
from quadrat.workflow.reporting.assessment import Accuracy, frame_of
from quadrat.workflow.reporting.map_notes import sheet_notes
from quadrat.workflow.reporting.report import (
    Learning,
    ReportContent,
    methods_paragraphs,
    references,
)
from quadrat.workflow.reporting.report_tables import Table

ACCENT = "#0b5c8c"
_CURVE_COLOURS = dict(zip(AccuracyKind, ("#009e73", "#0072b2", "#d55e00"), strict=True))
# A spectrometer's lines break where bands are missing; a multispectral sensor's are joined.
_FEWEST_NARROW_BANDS, _GAP_IN_BANDS = 30, 4
_MOST_ZONES, _MOST_CLASSES_BY_ZONE = 100, 5


class Text(NamedTuple):
    style: str
    """One of title, subtitle, heading, subheading, body, note and caption."""
    text: str


class KeyFigures(NamedTuple):
    entries: Sequence[tuple[str, str]]
    """A value and what it is."""


class Picture(NamedTuple):
    figure: Figure
    description: str


_MOST_MAPS = 4
ReportBlock = Text | KeyFigures | Table | Picture


def report_blocks(content: ReportContent, progress: Progress) -> list[ReportBlock]:
    grid = content.scene.grid if content.scene and content.images else None
    class_map = ClassMap(content.map_path, part(progress, 0, 0.4), known=content.classes, grid=grid)
    classes = content.classes or class_map.classes
    frame = frame_of(class_map, part(progress, 0.4, 0.7))
    codes = {entry.code for entry in classes}
    frame = Frame({code: frame.strata[code] for code in frame.strata if code in codes}, frame.in_hectares)
    accuracies = content.ranked_accuracies
    confidence = ConfidenceMap(content.confidence_path, class_map.grid) if content.confidence_path else None
    subtitle = tr("Classification and accuracy report, {date}", date=date.today().isoformat())
    blocks: list[ReportBlock] = [
        Text("title", content.title),
        Text("subtitle", " · ".join(filter(None, (subtitle, content.author)))),
        *(Text("body", line) for line in content.notes.splitlines() if line.strip()),
        *_opening(accuracies, frame, sole_target(classes)),
        *(_image_maps(content) if content.images else [_map(class_map, classes, content.scene, confidence)]),
        *(Text("note", note) for note in sheet_notes(content, class_map)),
    ]
    progress(1)
    if accuracies and accuracies[0].estimates:
        caption = tr(
            "Quote the estimated area: it corrects the map for the errors that the sample found. "
            "The true area lies in the interval with 95% confidence."
        )
        if accuracies[0].is_agreement:
            caption = tr(
                "The estimated area corrects the map where the interpreter saw otherwise. The interval "
                "holds, with 95% confidence, the area that the interpreter would find on the whole image."
            )
        blocks += [Text("heading", tr("Area of each class")), Text("caption", caption)]
        blocks.append(tables.area_table(accuracies[0], classes, accuracies[0].mapped_areas(frame, classes)))
        if accuracies[0].matrix.unclassified:
            shared = tr("The estimates share out the unclassified ground too, so they add up to more.")
            blocks.append(Text("note", shared))
    elif frame.strata:
        blocks += [
            Text("heading", tr("Classes")),
            Text("caption", tr("What the map shows. A count of pixels carries the map's errors with it.")),
            tables.map_table(frame, classes, content.learning.label_counts if content.learning else {}),
        ]
    blocks += [*_objects(content), *_zones(content)]
    # Beside a better figure, cross-validation would only mislead. The methods give it.
    is_outdone = any(accuracy.kind is not AccuracyKind.CROSS_VALIDATION for accuracy in accuracies)
    kinds = set(AccuracyKind) - ({AccuracyKind.CROSS_VALIDATION} if is_outdone else set())
    for accuracy in accuracies:
        if accuracy.kind in kinds:
            blocks += _accuracy(accuracy, classes)
    if content.learning is not None:
        blocks += _spectra(content.learning, content.scene, classes)
        blocks += _learning_curve(content.learning, kinds)
    blocks.append(Text("heading", tr("Methods")))
    blocks += [Text("body", text) for text in methods_paragraphs(content, class_map.grid)]
    return blocks + [Text("note", reference) for reference in references(content)]


def _map(
    class_map: ClassMap, classes: Sequence[MapClass], scene: Scene | None, confidence: ConfidenceMap | None
) -> Picture:
    figure = MapFigure.of(class_map, classes, scene=scene, confidence=confidence)
    return Picture(figure, tr("The class map, with its scale bar and legend"))


def _image_maps(content: ReportContent) -> Iterator[ReportBlock]:
    """The first few maps of a collection. The figures of the report cover them all."""
    collection = content.scene
    assert isinstance(collection, Collection)
    mapped = [each for each in content.images if any(each.counts.values())]
    for each in mapped[:_MOST_MAPS]:
        class_map = ClassMap(each.path, known=content.classes)
        percent = (
            ConfidenceMap(each.confidence, class_map.grid)
            if each.confidence and content.confidence_path
            else None
        )
        yield Text("caption", each.name)
        yield _map(
            class_map, content.classes, collection.image(collection.grid.names.index(each.name)), percent
        )
    if len(mapped) > _MOST_MAPS:
        yield Text("note", tr("The other {count:,} maps are in the folder.", count=len(mapped) - _MOST_MAPS))


def colophon() -> str:
    return tr("Made with Quadrat {version}", version=__version__)


def _extent(best: Accuracy | None, frame: Frame, target: MapClass | None) -> list[tuple[str, str]]:
    """The reader of a map of one thing wants to know how much of it there is."""

    def amount(*areas: float) -> str:
        figures = " – ".join(tables.area_text(area, frame) for area in areas)
        if tables.in_square_metres(frame):
            return tr("{area} m²", area=figures)
        return tr("{area} ha", area=figures) if frame.in_hectares else tr("{area} px", area=figures)

    if target and best and best.estimates and (found := best.estimates.areas.get(target.code)):
        return [
            (amount(found.estimate), tr("{name}, estimated", name=target.name[:30])),
            (amount(found.low, found.high), tr("Its 95% interval")),
        ]
    if target and target.code in frame.strata:
        return [(amount(frame.strata[target.code].area), tr("{name}, as mapped", name=target.name[:30]))]
    return [(amount(frame.area), tr("Area mapped")), (str(len(frame.strata)), tr("Classes"))]


def _opening(accuracies: Sequence[Accuracy], frame: Frame, target: MapClass | None) -> Iterator[ReportBlock]:
    extent = _extent(next(iter(accuracies), None), frame, target)
    if not accuracies:
        yield KeyFigures(extent)
        yield Text("body", tr("The accuracy of this map has not been assessed."))
        return
    best = accuracies[0]
    name = {
        AccuracyKind.DESIGN_BASED: str(best.overall_name),
        AccuracyKind.REFERENCE: tr("Agreement with reference"),
        AccuracyKind.CROSS_VALIDATION: tr("Cross-validation only"),
    }[best.kind]
    if best.is_agreement:
        name = tr("Agreement with interpreter")
    kappa = best.figures.kappa
    second = (tables.kappa_text(kappa), tr("Kappa: {grade}", grade=kappa_grade(kappa)))
    if best.estimates:
        second = (tables.bounds_text(best.estimates.overall), tr("Its 95% interval"))
    overall = [(tables.percent(best.figures.overall_accuracy), name), second]
    yield KeyFigures([*extent, *overall] if target else [*overall, *extent])
    if target and best.estimates and target.code in best.estimates.users:
        found = tr(
            "Of what the map shows as {name}, the reference confirms {users}. Of all the {name} in the "
            "reference, the map finds {producers}.",
            name=target.name,
            users=tables.estimate_text(best.estimates.users[target.code]),
            producers=tables.estimate_text(best.estimates.producers[target.code]),
        )
        yield Text("body", found)
    if best.sampling is None:
        yield Text(
            "note",
            tr(
                "{kind}. No probability sample was used, so the accuracy of the whole map is not known.",
                kind=best.title,
            ),
        )
    elif best.sampling.map_changed:
        yield Text(
            "note",
            tr(
                "{kind}, on {count:,} pixels. The map changed after the sample was seen.",
                kind=best.title,
                count=best.matrix.total,
            ),
        )
    else:
        counted = tr("{kind}, on {count:,} pixels.", kind=best.title, count=best.matrix.total)
        yield Text("note", tables.headline(best) if best.parcels else counted)
    if best.about_reference:
        yield Text("note", best.about_reference)
    if best.matrix.unclassified:
        yield Text("note", tr("The accuracy is that of the ground that the map gives a class."))


def _objects(content: ReportContent) -> Iterator[ReportBlock]:
    if objects := content.objects:
        yield Text("heading", tr("Objects of {name}", name=objects.classes[0].name))
        caution = tr("The count is the map's own: objects that it fused or missed are not corrected for.")
        yield Text("body", paragraph(*objects.summary, *objects.notes, caution))


def _zones(content: ReportContent) -> Iterator[ReportBlock]:
    if zones := content.zones:
        from quadrat.render.zone_maps import zone_maps
        from quadrat.workflow.reporting.zone_summary import zone_summary

        table, caption = zone_summary(zones, _MOST_ZONES, _MOST_CLASSES_BY_ZONE)
        method = tr(
            "The zones are those of {name}. A pixel counts by the share of it that a zone covers. These are "
            "the map's own areas, and carry its errors with them.",
            name=zones.layer.path.name,
        )
        yield Text("heading", tr("Classes by zone"))
        yield Text("caption", paragraph(method, caption))
        yield table
        for title, figure in zone_maps(zones):
            yield Text("subheading", title)
            yield Picture(figure, title)


def _accuracy(accuracy: Accuracy, classes: Sequence[MapClass]) -> Iterator[ReportBlock]:
    yield Text("heading", str(accuracy.title))
    yield Text("body", paragraph(accuracy.explanation, accuracy.about_reference))
    yield tables.summary_table(accuracy)
    yield from (Text("note", str(remark)) for remark in accuracy.remarks)
    yield Text("subheading", tr("Accuracy of each class"))
    yield Text(
        "caption",
        tr(
            "User's accuracy: how much of what the map calls a class is that class. "
            "Producer's accuracy: how much of the class the map found. IoU: of the ground that the map or "
            "the reference gives the class, the share on which both do. F1: the harmonic mean of the two "
            "accuracies. The counts are the pixels compared."
        )
        if not accuracy.parcels
        else tr(
            "User's accuracy: how much of what the map calls a class is that class. Producer's accuracy: how "
            "much of the class the map found. These, IoU and F1 go by area. The counts are the parcels "
            "compared."
        ),
    )
    yield from tables.class_tables(accuracy, classes)
    counted = tr("Confusion matrix, in parcels") if accuracy.parcels else tr("Confusion matrix, in pixels")
    yield Text("subheading", counted)
    caption = tr(
        "Rows are the map and columns the reference. Blue is agreement and orange is confusion, "
        "the darker the larger its share of the row."
    )
    if accuracy.estimates is not None:
        caption = paragraph(
            caption, tr("The accuracies in the margins are weighted by area, with their 95% intervals.")
        )
    yield Text("caption", caption)
    yield Picture(HeatMap.of(accuracy, classes), counted)
    if accuracy.estimates is not None:
        title = tr("Confusion matrix, in percent of the area")
        yield Text("subheading", title)
        caption = tr(
            "Each sample pixel is weighted by the area that it stands for. Under each estimate is its 95% "
            "interval. The sample met no pixel in an empty cell."
        )
        if accuracy.parcels:
            caption = tr(
                "Each parcel is weighted by the area that it stands for. Under each estimate is its 95% "
                "interval."
            )
        yield Text("caption", caption)
        yield Picture(HeatMap.of_areas(accuracy.estimates, classes), title)


def _spectra(learning: Learning, scene: Scene | None, classes: Sequence[MapClass]) -> Iterator[ReportBlock]:
    entries = [entry for entry in classes if entry.code in learning.class_means]
    if scene is None or not entries:
        return
    shown = spectrum_bands(scene, day := clearest_date(scene))
    columns = np.searchsorted(scene.used_bands, shown)
    wavelengths = [scene.bands[index].wavelength for index in shown]
    positions = np.array(wavelengths if all(wavelengths) else np.add(shown, 1), float)
    order = np.argsort(positions, kind="stable")
    steps = np.diff(positions[order])
    widest_step = _GAP_IN_BANDS * np.median(steps) if len(order) >= _FEWEST_NARROW_BANDS else np.inf
    gaps = np.flatnonzero(steps > widest_step) + 1
    x = np.insert(positions[order], gaps, np.nan)
    series = [
        Series(
            entry.name,
            entry.colour,
            x,
            np.insert(np.array(learning.class_means[entry.code], float)[columns[order]], gaps, np.nan),
        )
        for entry in entries
    ]
    yield Text("heading", tr("Class spectra on {date}", date=day) if day else tr("Class spectra"))
    yield Text("caption", tr("The mean of each class's training labels."))
    x_title = tr("Wavelength (nm)") if all(wavelengths) else tr("Band")
    yield Picture(LineChart(series, x_title, tr("Pixel value")), tr("Class spectra"))


def _learning_curve(learning: Learning, kinds: set[AccuracyKind]) -> Iterator[ReportBlock]:
    series = [
        Series(str(kind.title), _CURVE_COLOURS[kind], *np.array(points, float).T)
        for kind, points in learning.curves.items()
        if len(points) > 1 and kind in kinds
    ]
    if series:
        yield Text("heading", tr("Learning curve"))
        yield Text("caption", tr("Overall accuracy after each round of labelling."))
        chart = LineChart(series, tr("Training labels"), tr("Overall accuracy"), percent=True)
        yield Picture(chart, tr("Learning curve"))
