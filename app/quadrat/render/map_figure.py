"""A class map with its scale bar and legend."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont, QImage, QPainter, QPen

from quadrat.io.areas import pixel_size
from quadrat.io.class_map import ClassMap
from quadrat.io.outputs import staged
from quadrat.legend import MapClass, colour_table
from quadrat.render.legend_box import LegendBox
from quadrat.render.painting import Theme, line_height, picture, png_bytes, saved
from quadrat.render.scale_bar import ScaleBar

_SIDE_ON_A_PAGE = 1400
"""Over 200 dots an inch on A4. Qt stalls the window for as long as it takes to put a larger one in a PDF."""
_TALLEST = 0.92
"""The map's height at most, as a share of the figure's width."""
_PNG_WIDTH, _PNG_SCALE = 800, 2.5


@dataclass(frozen=True)
class MapFigure:
    colours: QImage
    legend: LegendBox
    ground_width: float
    ground_height: float
    in_metres: bool

    @classmethod
    def of(
        cls, class_map: ClassMap, classes: Sequence[MapClass] = (), longest_side: int = _SIDE_ON_A_PAGE
    ) -> "MapFigure":
        shown = [entry for entry in classes or class_map.classes if class_map.counts.get(entry.code)]
        codes = class_map.overview(longest_side)
        # PDF readers blur a small picture as they enlarge it.
        zoom = longest_side // max(codes.shape)
        codes = np.ascontiguousarray(codes.repeat(zoom, axis=0).repeat(zoom, axis=1))
        rgba = colour_table(shown)[codes]
        height, width = codes.shape
        colours = QImage(rgba.data, width, height, 4 * width, QImage.Format.Format_RGBA8888).copy()
        grid = class_map.grid
        sides = pixel_size(grid)
        across, down = sides or (1, 1)
        return cls(colours, LegendBox(shown), grid.width * across, grid.height * down, sides is not None)

    def height(self, width: float, font: QFont) -> float:
        natural = width * min(self.ground_height / self.ground_width, _TALLEST)
        return natural + self._height_below(width, font)

    def paint(self, painter: QPainter, area: QRectF, theme: Theme) -> None:
        font = painter.font()
        unit = line_height(font)
        room = max(area.height() - self._height_below(area.width(), font), 1)
        ground_per_unit = max(self.ground_width / area.width(), self.ground_height / room)
        width, height = self.ground_width / ground_per_unit, self.ground_height / ground_per_unit
        frame = QRectF(area.center().x() - width / 2, area.top(), width, height)
        with saved(painter):
            painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
            painter.drawImage(frame, self.colours)
            painter.setPen(QPen(theme.muted, 0.6))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(frame)
        under = QRectF(frame.left(), frame.bottom() + 0.4 * unit, area.width() / 2, 1.2 * unit)
        ScaleBar(ground_per_unit, self.in_metres).paint(painter, under, theme)
        self.legend.paint(painter, area.adjusted(0, height + 2.2 * unit, 0, 0), theme)

    def _height_below(self, width: float, font: QFont) -> float:
        return 2.2 * line_height(font) + self.legend.height(width, font)


def write_map_png(
    map_path: Path, path: Path, inputs: Iterable[Path] = (), classes: Sequence[MapClass] = ()
) -> None:
    """`classes` default to the map file's own."""
    with staged(path, inputs=(map_path, *inputs)) as [draft]:
        figure = MapFigure.of(ClassMap(map_path, known=classes), classes, round(_PNG_WIDTH * _PNG_SCALE))
        draft.write_bytes(png_bytes(picture(figure, _PNG_WIDTH, scale=_PNG_SCALE, margin=20)))
