"""A class map as a sheet: with coordinates, a north arrow, a scale bar, a legend and the source picture."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QImage, QPainter, QPen

from quadrat.arrays import Array
from quadrat.io.areas import pixel_size
from quadrat.io.class_map import ClassMap, ConfidenceMap
from quadrat.io.grid import Grid
from quadrat.io.outputs import staged
from quadrat.legend import NO_CLASS, MapClass, colour_table, unclassified_ground
from quadrat.messages import tr
from quadrat.render.composite import Composite, presets
from quadrat.render.legend_box import LegendBox
from quadrat.render.map_margins import north_angle, paint_coordinates, paint_north_arrow
from quadrat.render.painting import PAPER, Theme, draw_label, line_height, picture, png_bytes, saved
from quadrat.render.scale_bar import ScaleBar
from quadrat.scene.scene import Scene
from quadrat.scene.series import clearest_date
from quadrat.tiles import Window

_SIDE_ON_A_PAGE = 1400
"""Over 200 dots an inch on A4. Qt stalls the window for as long as it takes to put a larger one in a PDF."""
_SOURCE_SIDE = 600
_TALLEST = 0.92
"""The map's height at most, as a share of the figure's width."""
_SOURCE_WIDTH = 0.27
_PNG_WIDTH, _PNG_SCALE = 800, 2.5
# In line heights.
_MARGIN, _UNDER, _CAPTION = 1.4, 3.6, 2.2


class SourcePicture(NamedTuple):
    colours: QImage
    caption: str

    @staticmethod
    def of(scene: Scene, window: Window) -> "SourcePicture":
        title, bands = presets(scene)[0]
        step = -(-max(window[2:]) // _SOURCE_SIDE)
        rgba = Composite.fit(scene, scene.sample(5000).values, bands).rgba(window, step)
        shown = f"{title}, {day}" if (day := clearest_date(scene)) else title
        return SourcePicture(_image(rgba, _SOURCE_SIDE), tr("Source: {composite}", composite=shown))


@dataclass(frozen=True)
class MapFigure:
    colours: QImage
    legend: LegendBox
    grid: Grid
    source: SourcePicture | None = None

    @classmethod
    def of(
        cls,
        class_map: ClassMap,
        classes: Sequence[MapClass] = (),
        longest_side: int = _SIDE_ON_A_PAGE,
        scene: Scene | None = None,
        confidence: ConfidenceMap | None = None,
    ) -> "MapFigure":
        """Of the mapped ground alone. With `confidence`, what is unclassified is told from other holes."""
        shown = [entry for entry in classes or class_map.classes if class_map.counts.get(entry.code)]
        window = (confidence or class_map).filled_window()
        codes = class_map.overview(longest_side, window)
        rgba = colour_table(shown)[codes]
        if (
            confidence
            and (unclassified := (codes == NO_CLASS) & (confidence.overview(longest_side, window) > 0)).any()
        ):
            shown.append(unclassified_ground())
            rgba[unclassified] = *shown[-1].rgb, 255
        if not rgba[..., 3].all():
            shown.append(MapClass(NO_CLASS, tr("Not mapped"), PAPER.background))
        source = SourcePicture.of(scene, window) if scene and not scene.is_table else None
        return cls(_image(rgba, longest_side), LegendBox(shown), class_map.grid.cropped(window), source)

    def height(self, width: float, font: QFont) -> float:
        unit, (wide, tall) = line_height(font), self.ground
        if self._is_beside(width, font):
            own = (1 - _SOURCE_WIDTH) * width - (_MARGIN + 1) * unit
            return max(
                min(own * tall / wide, _TALLEST * width) + _UNDER * unit, self._key_height(width, font)
            )
        return (
            min((width - _MARGIN * unit) * tall / wide, _TALLEST * width)
            + _UNDER * unit
            + self._key_height(width, font)
        )

    def paint(self, painter: QPainter, area: QRectF, theme: Theme) -> None:
        font, (wide, tall) = painter.font(), self.ground
        unit, beside = line_height(font), self._is_beside(area.width(), font)
        column, key_height = _SOURCE_WIDTH * area.width(), self._key_height(area.width(), font)
        room = area.adjusted(
            _MARGIN * unit, 0, -(column + unit) * beside, -_UNDER * unit - key_height * (not beside)
        )
        ground_per_unit = max(wide / room.width(), tall / max(room.height(), 1))
        frame = QRectF(0, 0, wide / ground_per_unit, tall / ground_per_unit)
        frame.moveTopLeft(QPointF(room.center().x() - frame.width() / 2, room.top()))
        _paint_framed(painter, frame, self.colours, theme)
        if self.grid.is_georeferenced:
            paint_coordinates(painter, frame, self.grid, theme)
        under = QRectF(frame.left(), frame.bottom() + 1.7 * unit, room.width() / 2, 1.2 * unit)
        ScaleBar(ground_per_unit, pixel_size(self.grid) is not None).paint(painter, under, theme)
        if (angle := north_angle(self.grid)) is not None:
            centre = QPointF(max(frame.right(), under.right() + 3 * unit) - unit, under.center().y())
            paint_north_arrow(painter, centre, angle, theme)

        key = QRectF(area.left(), frame.bottom() + _UNDER * unit, area.width(), key_height)
        if beside:
            key = QRectF(area.right() - column, area.top(), column, key_height)
        if self.source:
            height = self._source_height(area.width())
            _paint_framed(
                painter,
                QRectF(key.left(), key.top(), height * wide / tall, height),
                self.source.colours,
                theme,
            )
            caption = QRectF(key.left(), key.top() + height, column, 1.4 * unit)
            draw_label(painter, caption, self.source.caption, theme.muted)
            key = (
                key.adjusted(0, height + _CAPTION * unit, 0, 0)
                if beside
                else key.adjusted(column + unit, 0, 0, 0)
            )
        self.legend.paint(painter, key, theme)

    @cached_property
    def ground(self) -> tuple[float, float]:
        """The width and the height, in metres or else in pixels."""
        across, down = pixel_size(self.grid) or (1, 1)
        return self.grid.width * across, self.grid.height * down

    def _source_height(self, width: float) -> float:
        return _SOURCE_WIDTH * width * min(self.ground[1] / self.ground[0], 1.2)

    def _is_beside(self, width: float, font: QFont) -> bool:
        """Whether the source picture and the legend stand to the map's right, and not below it."""
        wide, tall = self.ground
        return (
            bool(self.source)
            and tall > 0.7 * wide
            and self.legend.height(_SOURCE_WIDTH * width, font) < 0.5 * width
        )

    def _key_height(self, width: float, font: QFont) -> float:
        if self.source is None:
            return self.legend.height(width, font)
        unit, column = line_height(font), _SOURCE_WIDTH * width
        source = self._source_height(width) + _CAPTION * unit
        if self._is_beside(width, font):
            return source + self.legend.height(column, font)
        return max(source, self.legend.height(width - column - unit, font))


def write_map_png(
    map_path: Path,
    path: Path,
    inputs: Iterable[Path] = (),
    classes: Sequence[MapClass] = (),
    confidence_path: Path | None = None,
) -> None:
    """`classes` default to the map file's own."""
    with staged(path, inputs=(map_path, *inputs)) as [draft]:
        class_map = ClassMap(map_path, known=classes)
        confidence = ConfidenceMap(confidence_path, class_map.grid) if confidence_path else None
        figure = MapFigure.of(class_map, classes, round(_PNG_WIDTH * _PNG_SCALE), confidence=confidence)
        draft.write_bytes(png_bytes(picture(figure, _PNG_WIDTH, scale=_PNG_SCALE, margin=20)))


def _image(rgba: Array, longest_side: int) -> QImage:
    # PDF readers blur a small picture as they enlarge it.
    zoom = max(longest_side // max(rgba.shape[:2]), 1)
    rgba = np.ascontiguousarray(rgba.repeat(zoom, axis=0).repeat(zoom, axis=1))
    height, width = rgba.shape[:2]
    return QImage(rgba.data, width, height, 4 * width, QImage.Format.Format_RGBA8888).copy()


def _paint_framed(painter: QPainter, frame: QRectF, colours: QImage, theme: Theme) -> None:
    with saved(painter):
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        painter.drawImage(frame, colours)
        painter.setPen(QPen(theme.muted, 0.6))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(frame)
