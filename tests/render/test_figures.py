import numpy as np
import pytest
from affine import Affine
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter
from rasterio.crs import CRS

from class_maps import classes_named, saved_map
from quadrat.accuracy.confusion import ConfusionMatrix
from quadrat.io.grid import Grid
from quadrat.render.heat_map import HeatMap, fitting
from quadrat.render.legend_box import LegendBox
from quadrat.render.line_chart import LineChart, Series, ticks
from quadrat.render.map_figure import MapFigure, write_map_png
from quadrat.render.painting import PAPER, Theme, paper_font
from quadrat.render.scale_bar import ScaleBar

pytestmark = pytest.mark.usefixtures("qapp")
DARK = Theme("#eeeeee", "#202020")
CLASSES = classes_named(
    ["Broadleaved woodland with a dense understorey of hazel " * 2, "水体", *"abcdefghijklmn"]
)
MATRIX = ConfusionMatrix.of(*np.random.default_rng(0).integers(1, 17, (2, 90_000)))
FIGURES = {
    "matrix": HeatMap(MATRIX, CLASSES),
    "shares": HeatMap(MATRIX, CLASSES, as_shares=True),
    "one class": HeatMap(ConfusionMatrix.of(np.ones(1), np.ones(1)), CLASSES),
    "chart": LineChart([Series("a", "#0072b2", [1, 2, 3], [0.2, 0.9, 1], [0.3, 0.1, 0.1])], "x", "y", True),
    "one point": LineChart([Series("a", "#0072b2", [5], [0])], "x", "y"),
    "legend": LegendBox(CLASSES),
    "scale bar": ScaleBar(28.5),
}


def levels(scene):
    scene = scene.convertToFormat(QImage.Format.Format_RGB32)
    return np.array(scene.constBits()).view(np.uint32).reshape(scene.height(), scene.width())


@pytest.mark.parametrize("theme", [PAPER, DARK])
@pytest.mark.parametrize("width", [260, 900])
@pytest.mark.parametrize("name", FIGURES)
def test_figures_keep_to_their_rectangle(name, width, theme):
    scene = QImage(width + 100, 1200, QImage.Format.Format_RGB32)
    scene.fill(QColor(theme.background))
    with QPainter(scene) as painter:
        font, height = painter.font(), round(FIGURES[name].height(width, painter.font()))
        FIGURES[name].paint(painter, QRectF(50, 50, width, height), theme)
        assert painter.font() == font
        assert painter.transform().isIdentity()
    inked = levels(scene) != QColor(theme.background).rgb()
    assert inked.sum() == inked[47 : 53 + height, 47 : 53 + width].sum() > 100


@given(st.floats(-1e6, 1e6), st.just(0) | st.floats(1e-3, 1e6), st.floats(-3, 20))
def test_ticks_enclose_their_range(low, extent, most):
    marks = ticks(low, low + extent, most)
    slack = 1e-6 * (marks[1] - marks[0])
    assert marks[0] - slack <= low <= low + extent <= marks[-1] + slack
    assert len(marks) <= max(most, 2) + 3


@pytest.mark.parametrize(
    ("bar", "label"), [(ScaleBar(30), "2 km"), (ScaleBar(0.07), "5 m"), (ScaleBar(0.2, False), "20 pixels")]
)
def test_the_scale_bar_has_a_round_length(bar, label):
    assert bar.label(bar.length(100)) == label


def test_a_map_in_degrees_is_drawn_in_its_shape_on_the_ground(tmp_path):
    grid = Grid(100, 100, Affine(0.001, 0, 10, 0, -0.001, 60.05), CRS.from_epsg(4326))
    figure = MapFigure.of(saved_map(tmp_path / "map.tif", np.ones((100, 100)), ["a"], grid))
    assert figure.ground == pytest.approx((5580, 11_141), rel=1e-3)


@pytest.mark.parametrize("forms", [("12,345", "12.3k", "12k", ""), ("92.8%", "93%", "93", "")])
def test_a_narrow_cell_rounds_its_figure_and_never_overflows(forms):
    found = (fitting(forms[0], paper_font(), width / 2) for width in range(160, 0, -1))
    assert tuple(dict.fromkeys(found)) == forms


def test_the_sheet_is_of_the_mapped_ground_alone_and_in_its_place(tmp_path):
    codes = np.zeros((300, 400), np.uint8)
    codes[40:90, 250:370] = 1
    class_map = saved_map(tmp_path / "map.tif", codes, ["Water"])
    sheet = MapFigure.of(class_map)
    assert sheet.grid.window == (0, 0, 50, 120)
    assert sheet.colours.pixelColor(0, 0).alpha() == 255
    grid = Grid(400, 300, Affine(10, 0, 5e5, 0, -10, 4e6))
    assert grid.cropped(class_map.filled_window()).to_map(0, 0) == grid.to_map(40, 250)


def test_the_png_shows_each_class_in_its_place_and_in_the_legend(tmp_path):
    class_map = saved_map(tmp_path / "map.tif", [[1, 0, 2]], ["west", "east", "absent"])
    write_map_png(class_map.path, tmp_path / "map.png")
    pixels = levels(QImage(str(tmp_path / "map.png")))
    west, east, absent = (QColor(entry.colour).rgb() for entry in class_map.classes)
    assert pixels[300, [400, 1000, 1600]].tolist() == [west, QColor("white").rgb(), east]
    assert {west, east} <= set(pixels[720:].ravel())
    assert absent not in pixels


@pytest.mark.parametrize("height", [60, 400])
def test_a_click_finds_the_cell_painted_under_it(height):
    figure = HeatMap(ConfusionMatrix.of(np.array([3, 5, 9]), np.array([3, 5, 3])), CLASSES)
    scene, area = QImage(500, 500, QImage.Format.Format_RGB32), QRectF(30, 20, 400, height)
    scene.fill(QColor("white"))
    with QPainter(scene) as painter:
        font = painter.font()
        figure.paint(painter, area, PAPER)
    rows, columns = np.nonzero(levels(scene) == figure.cells(PAPER)[2][0].fill.rgb())
    assert figure.cell_at(QPointF(columns.mean(), rows.mean()), area, font) == (9, 3)
    assert figure.cell_at(area.topLeft(), area, font) is None
