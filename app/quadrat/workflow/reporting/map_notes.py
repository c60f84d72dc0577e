"""What the map sheet says under the map: its ground, its dates, its holes and its edits."""

from collections.abc import Iterator

import numpy as np

from quadrat.io.class_map import ClassMap, ConfidenceMap
from quadrat.legend import NO_CLASS
from quadrat.messages import paragraph, tr
from quadrat.workflow.reporting.report import ReportContent, dates_sentence, edits_sentence, grid_description
from quadrat.workflow.reporting.report_tables import percent


def sheet_notes(content: ReportContent, class_map: ClassMap) -> Iterator[str]:
    grid, scene = class_map.grid, content.scene
    name = content.title if content.images else content.given_name or content.map_path.name
    facts = [f"{name}: {grid_description(grid)}."]
    if scene and (dates := dates_sentence(scene)):
        facts.append(dates)
    yield paragraph(*facts)
    if holes := [
        tr("{cause} ({share})", cause=cause, share=percent(count / grid.pixel_count))
        for cause, count in _holes(content, class_map)
        if count > 0
    ]:
        yield tr("Without a class, as shares of the whole image: {causes}.", causes="; ".join(holes))
    if content.finishing.edits:
        yield edits_sentence(content.finishing.edits, grid)


def _holes(content: ReportContent, class_map: ClassMap) -> Iterator[tuple[str, int]]:
    mapped = sum(class_map.counts.get(entry.code, 0) for entry in content.classes or class_map.classes)
    if (ground := content.ground) is None:
        yield tr("nodata in the map's file"), class_map.grid.pixel_count - mapped
        return
    yield tr("no data in the image"), ground.nodata
    yield tr("masked, as cloud is"), ground.masked
    yield tr("outside the area of interest"), ground.outside_area
    unclassified = 0
    if content.confidence_path:
        confidence = ConfidenceMap(content.confidence_path, class_map.grid)
        unclassified = sum(
            int(np.count_nonzero(confidence.read(window)[codes == NO_CLASS]))
            for window, codes, _ in class_map.tiles()
        )
        floor = content.finishing.decision.floor
        yield tr("unclassified, with a confidence under {percent}%", percent=floor), unclassified
    names = ", ".join(entry.name for entry in content.classes if entry.left_out)
    cause = tr("left out as {names}", names=names) if names else tr("nodata in the map's file")
    yield cause, ground.valid - mapped - unclassified
