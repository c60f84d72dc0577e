"""Maps in which each zone is shaded by what it holds."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
import shapely
from affine import Affine
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter, QPainterPath, QPen
from rasterio.features import rasterize

from quadrat.arrays import Array
from quadrat.legend import NO_CLASS, MapClass, unclassified_ground
from quadrat.messages import tr
from quadrat.render.legend_box import LegendBox
from quadrat.render.map_figure import MapFigure
from quadrat.render.painting import PAPER, paper_font
from quadrat.tiles import Window
from quadrat.workflow.reporting.zone_summary import featured, zone_names
from quadrat.workflow.zones.zone_table import NamedAreas, ZoneTable

_MOST_MAPS, _MOST_NAMED_ZONES, _MOST_OUTLINED_ZONES = 4, 60, 5000
_SIDE = 1400
# ColorBrewer's YlOrBr, which keeps its order in grey and for those who are colour-blind.
_SHADES = ("#ffffd4", "#fee391", "#fec44f", "#fe9929", "#d95f0e", "#993404")
_ROUND_STEPS = [digit * 10.0**power for power in range(-4, 2) for digit in (1, 2, 5)]


def zone_maps(table: ZoneTable) -> Iterator[tuple[str, MapFigure]]:
    """Each with its title: the share of each featured quantity or, if there is none, the leading class."""
    sheet, quantities = _ZoneSheet(table), featured(table)[:_MOST_MAPS]
    for each in quantities:
        yield tr("Share of {name} in each zone", name=each.name), sheet.shaded(*_by_share(table, each))
    if not quantities:
        yield tr("The leading class of each zone"), sheet.shaded(table.legend, table.leading)


def _by_share(table: ZoneTable, quantity: NamedAreas) -> tuple[list[MapClass], Array]:
    """A legend of round, equal steps, and the position in it of each zone; -1 for one with no class."""
    percents, known = 100 * table.shares(quantity.areas), table.mapped > 0
    low, high = percents[known].min(), percents[known].max()

    def steps(step: float) -> range:
        first = min(math.floor(low / step), round(100 / step) - 1)
        return range(first, max(math.ceil(high / step - 1e-6), first + 1))

    step = next(each for each in _ROUND_STEPS if len(steps(each)) <= len(_SHADES))
    bins = steps(step)
    shades = [_SHADES[round(place)] for place in np.linspace(0, len(_SHADES) - 1, len(bins))]
    legend = [
        MapClass(NO_CLASS, f"{number * step:g} – {(number + 1) * step:g}%", shade)
        for number, shade in zip(bins, shades, strict=True)
    ]
    entries = (np.nan_to_num(percents) // step - bins.start).clip(0, len(bins) - 1)
    return legend, np.where(known, entries, -1).astype(int)


class _ZoneSheet:
    """The zones on the map and around it, as a picture of their numbers. Smaller ones lie over larger."""

    def __init__(self, table: ZoneTable) -> None:
        self._table, whole = table, table.grid.window
        left, top, right, bottom = shapely.total_bounds(table.shapes[table.mapped > 0])
        row, column = math.floor(top), math.floor(left)
        window = Window(row, column, math.ceil(bottom) - row, math.ceil(right) - column)
        self._window = window = window.clipped(whole.grown(max(whole[2:]) // 4))
        self._step = max(window[2:]) / _SIDE
        self._shown = np.flatnonzero(shapely.intersects(table.shapes, shapely.box(left, top, right, bottom)))
        order = self._shown[np.argsort(-shapely.area(table.shapes[self._shown]))]
        self._numbers = rasterize(
            zip(table.shapes[order], (order + 1).tolist(), strict=True),
            [max(round(side / self._step), 1) for side in window[2:]],
            transform=Affine(self._step, 0, window.column, 0, self._step, window.row),
            dtype="int32",
        )

    def shaded(self, legend: Sequence[MapClass], entries: Array) -> MapFigure:
        """`entries` are each zone's position in the legend, or -1."""
        legend = [*legend, MapClass(NO_CLASS, tr("No class"), unclassified_ground().colour)]
        colours = np.array([QColor(each.colour).rgb() for each in legend], np.uint32)
        numbers, is_few = self._numbers, len(self._shown) <= _MOST_NAMED_ZONES
        pixels = np.insert(colours[entries], 0, QColor(PAPER.background).rgb())[numbers]
        if len(self._shown) <= _MOST_OUTLINED_ZONES:
            for shift in (1, -1) if is_few else (1,):
                borders = (numbers != np.roll(numbers, shift, 0)) | (numbers != np.roll(numbers, shift, 1))
                pixels[borders] = PAPER.muted.rgb()
        height, width = pixels.shape
        picture = QImage(pixels.data, width, height, 4 * width, QImage.Format.Format_RGB32).copy()
        if is_few:
            self._write_names(picture)
        used = [legend[entry] for entry in np.unique(entries[self._shown] % len(legend))]
        return MapFigure(picture, LegendBox(used), self._table.grid.cropped(self._window))

    def _write_names(self, picture: QImage) -> None:
        """The largest zones first. A name that would lie on another, or off the sheet, is left out."""
        names, shapes, written = zone_names(self._table), self._table.shapes, list[QRectF]()
        font, (row, column) = paper_font(24), self._window[:2]
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for zone in self._shown[np.argsort(-shapely.area(shapes[self._shown]))].tolist():
                point, name = shapes[zone].point_on_surface(), " ".join(names[zone].split())
                box = QFontMetricsF(font).boundingRect(name)
                box.moveCenter(QPointF(point.x - column, point.y - row) / self._step)
                if QRectF(picture.rect()).contains(box) and not any(box.intersects(each) for each in written):
                    written.append(box)
                    letters = QPainterPath()
                    letters.addText(box.left(), box.top() + QFontMetricsF(font).ascent(), font, name)
                    painter.strokePath(letters, QPen(QColor(PAPER.background), 7))
                    painter.fillPath(letters, QColor(PAPER.text))
