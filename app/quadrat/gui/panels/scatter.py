"""The scene in feature space, linked to the map both ways."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pyqtgraph
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor

from quadrat.arrays import Array, ClassCodes
from quadrat.features.statistics import principal_axes
from quadrat.gui.display_bar import band_options
from quadrat.gui.map.marks import HIGHLIGHT
from quadrat.gui.panels.lazy_panel import LazyPanel
from quadrat.gui.panels.plot import Plot
from quadrat.gui.state.project_state import ProjectState
from quadrat.gui.widgets import GAP, STRETCH, check_box, choice, column, label, row
from quadrat.messages import tr
from quadrat.progress import Progress
from quadrat.scene.scene import Spectra

_SCENE_POINTS = 3000
_LABEL_POINTS = 600


class Points(NamedTuple):
    labelled: Spectra
    codes: ClassCodes
    focus: Spectra


class ScatterPanel(LazyPanel):
    def __init__(self, state: ProjectState, show_pixel: Callable[[int], None]) -> None:
        super().__init__(state)
        self._show_pixel = show_pixel
        state.changed.connect(self.invalidate)
        state.learner.trained.connect(self.invalidate)

    def _build(self) -> None:
        """A plot takes a while to make, so this waits until the panel is first shown."""
        scene = self.state.session.scene
        # Negative numbers stand for components, and the others for bands.
        components = [
            (tr("Component {number}", number=n), -n) for n in range(1, min(len(scene.used_bands), 3) + 1)
        ]
        options = [*components, *band_options(scene)]
        self._axes = [choice(name, options, -n) for n, name in enumerate((tr("Across"), tr("Up")), 1)]
        self.select = check_box(tr("Show a range on the map"))
        self.plot = Plot(tr("Feature space"))
        self._ground = pyqtgraph.ScatterPlotItem(size=3, pen=None, brush=QColor(128, 128, 128, 110))
        self._labels = pyqtgraph.ScatterPlotItem(size=8, pen=QColor(255, 255, 255, 200))
        self._focus = pyqtgraph.ScatterPlotItem(size=15, symbol="+", brush=HIGHLIGHT, pen="k")
        self._range = pyqtgraph.RectROI(
            (0, 0), (1, 1), pen=pyqtgraph.mkPen("#d9480f", width=2), handlePen="#d9480f"
        )
        for item in (self._ground, self._labels, self._focus):
            self.plot.canvas.addItem(item)
        self.plot.canvas.addItem(self._range, ignoreBounds=True)
        self._range.hide()
        hint = label(
            tr("Grey dots are the scene and coloured ones your labels. Click one to see it on the map."),
            wrap=True,
            muted=True,
        )
        axes = (each for axis in self._axes for each in (label(axis.accessibleName(), muted=True), axis))
        layout = column(row(*axes, STRETCH, spacing=GAP), self.plot, self.select, hint, spacing=GAP)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self._points: Points | None = None
        self._components: Array | None = None
        for item in (self._ground, self._labels):
            item.sigClicked.connect(self._jump)
        for axis in self._axes:
            axis.currentIndexChanged.connect(self._change_axes)
        self.select.toggled.connect(self._toggle_range)
        self._range.sigRegionChangeFinished.connect(self._highlight_range)

    def refresh(self) -> None:
        if self.layout() is None:
            self._build()
        state, scene = self.state, self.state.session.scene
        labels, focus = (
            state.session.labels().named,
            [] if state.question.focus is None else [state.question.focus],
        )
        labels = labels[:: -(-len(labels) // _LABEL_POINTS) or 1]

        def read(_progress: Progress) -> Points:
            return Points(
                scene.read_pixels(labels.pixels), labels.codes, scene.read_pixels(np.array(focus, np.int64))
            )

        self.queue.replace("", read, self._show_points)

    def _project(self, spectra: Array) -> Array:
        session = self.state.session
        if self._components is None:
            self._components = principal_axes(session.typical.values)
        centred = spectra - session.typical.values.mean(axis=0)
        return np.column_stack(
            [
                centred @ self._components[-which - 1]
                if which < 0
                else spectra[:, session.scene.used_bands.index(which)]
                for which in (axis.currentData() for axis in self._axes)
            ]
        )

    def _change_axes(self) -> None:
        self.select.setChecked(False)
        self._ground.clear()
        if self._points:
            self._show_points(self._points)
        self.plot.canvas.enableAutoRange()

    def _show_points(self, points: Points) -> None:
        self._points = points
        if not len(self._ground.data):
            pixels, values, _ = self.state.session.typical
            step = -(-len(pixels) // _SCENE_POINTS)
            self._ground.setData(pos=self._project(values[::step]), data=pixels[::step])
        brushes = {entry.code: pyqtgraph.mkBrush(entry.colour) for entry in self.state.session.classes}
        pixels, values, valid = points.labelled
        shown = valid & np.isin(points.codes, list(brushes))
        self._labels.setData(
            pos=self._project(values[shown]),
            data=pixels[shown],
            brush=[brushes[code] for code in points.codes[shown]],
        )
        self._focus.setData(pos=self._project(points.focus.values[points.focus.valid]))

    def _jump(self, _item: object, spots: Any, _event: object) -> None:
        self._show_pixel(int(spots[0].data()))

    def _toggle_range(self, shown: bool) -> None:
        self._range.setVisible(shown)
        if shown:
            view: QRectF = self.plot.canvas.viewRect()
            self._range.setPos(view.center(), finish=False)
            self._range.setSize((view.width() / 6, view.height() / 4))
        else:
            self.state.question.highlight(np.empty(0, np.int64))

    def _highlight_range(self) -> None:
        pixels, values, _ = self.state.session.typical
        offsets = self._project(values) - tuple(self._range.pos())
        self.state.question.highlight(
            np.sort(pixels[((offsets >= 0) & (offsets <= tuple(self._range.size()))).all(axis=1)])
        )
