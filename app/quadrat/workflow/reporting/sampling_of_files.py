"""Drawing a blind sample of any class map."""

from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from quadrat.accuracy.allocation import expected_margin, proposed_size
from quadrat.accuracy.design import Design
from quadrat.io.class_map import ClassMap, ConfidenceMap
from quadrat.io.exports.map_writer import GEOTIFF_SUFFIXES
from quadrat.io.exports.sidecars import geopackage_sidecars, raster_sidecars
from quadrat.io.outputs import check_outputs, staged
from quadrat.legend import unclassified_ground
from quadrat.messages import Message, QuadratError
from quadrat.progress import Progress, no_progress, part
from quadrat.scene.spec import ParcelSource
from quadrat.workflow.reporting.assessment import frame_of
from quadrat.workflow.reporting.parcel_sampling import ParcelVote, write_parcel_strata
from quadrat.workflow.reporting.stratifying import write_sampled_strata, write_strata
from quadrat.workflow.reporting.validation import draw_sample
from quadrat.workflow.reporting.validation_file import SampleOrigin, write_sample


@dataclass(frozen=True)
class SampleRequest:
    map_path: Path
    out: Path
    design: Design
    size: int | None
    """It overrules the design's. None asks for as many as `margin` needs."""
    margin: float
    strata: Path | None = None
    """Where to write the strata, if the classes are to be split by how sure the map is. By default they are
    split only if there is a confidence, and written beside the sample."""
    confidence: Path | None = None
    zero_is_class: bool | None = None
    overwrite: bool = True
    parcels: ParcelSource | None = None
    """With these, whole parcels are drawn, each with the class that most of its pixels have."""


@dataclass(frozen=True)
class DrawnSample:
    size: int
    counts: dict[str, int]
    """By the map's class."""
    expected_margin: float
    """The half-width that overall accuracy's interval is expected to have, as a fraction."""
    path: Path
    strata: Path | None
    notes: tuple[Message, ...] = ()


def sample_map(request: SampleRequest, progress: Progress = no_progress) -> DrawnSample:
    """Writes the points and their strata together, or neither."""
    out, strata_path, design = request.out, request.strata, request.design
    strata_path = strata_path or (out.with_name(f"{out.stem}_strata.tif") if request.confidence else None)
    inputs = [request.map_path, *filter(None, [request.confidence])]
    if request.parcels:
        inputs.append(request.parcels.path)
        if strata_path:
            raise QuadratError(
                "Parcels are stratified by class and size. Leave out the strata and the confidence."
            )
    check_outputs([out, *filter(None, [strata_path])], (), inputs, request.overwrite)
    if out.suffix.lower() not in (".gpkg", ".csv"):
        raise QuadratError("{path}: points are written as .gpkg or .csv. End the name in one.", path=out)
    if strata_path and strata_path.suffix.lower() not in GEOTIFF_SUFFIXES:
        raise QuadratError("Strata are written as a GeoTIFF. End {path} with .tif.", path=strata_path)
    class_map = ClassMap(request.map_path, part(progress, 0, 0.2), request.zero_is_class)
    if not any(class_map.counts.values()):
        raise QuadratError("{path} has no classified pixel. Check that it is the map.", path=class_map.path)
    parcels = request.parcels.on(class_map.grid) if request.parcels else None
    sidecars = geopackage_sidecars(out) if out.suffix.lower() == ".gpkg" else []
    sidecars += raster_sidecars(strata_path) if strata_path else []
    with staged(out, *filter(None, [strata_path]), sidecars=sidecars, inputs=inputs) as drafts:
        if parcels:
            codes, anchors = ParcelVote.of(class_map, parcels).codes, drafts[0].with_name("anchors.tif")
            frame = write_parcel_strata(anchors, parcels, codes, codes > 0, class_map.classes)
            strata = ClassMap(anchors)
        elif strata_path:
            confidence = ConfidenceMap(request.confidence, class_map.grid) if request.confidence else None
            finest = drafts[1].with_name(f"finest {drafts[1].name}")
            frame = write_strata(finest, class_map, confidence, part(progress, 0.2, 0.7))
            strata = ClassMap(finest)
        else:
            strata, frame = class_map, frame_of(class_map, part(progress, 0.2, 0.4))
        size = (
            proposed_size(frame, request.margin, design.allocation, design.minimum)
            if request.size is None
            else request.size
        )
        areas_at = parcels.areas_at if parcels else None
        sample = draw_sample(strata, replace(design, size=size), part(progress, 0.7, 1), frame, areas_at)
        if strata_path:
            write_sampled_strata(drafts[1], strata, sample.frame)
        has_zero = any(entry.value == 0 for entry in class_map.classes)
        origin = SampleOrigin(request.map_path.name, strata_file=drafts[-1].name, zero_is_class=has_zero)
        write_sample(drafts[0], sample, class_map.grid, (), origin)
    counts = Counter(sample.mapped.tolist())
    named = {
        entry.name: counts[entry.code]
        for entry in (*class_map.classes, unclassified_ground())
        if counts[entry.code]
    }
    return DrawnSample(
        len(sample),
        named,
        expected_margin(sample.frame, sample.design),
        out,
        strata_path,
        tuple(class_map.notes),
    )
