"""A pyqtgraph plot that follows the window's theme."""

import pyqtgraph
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QWidget

from quadrat.gui.theme import figure_theme
from quadrat.gui.widgets import GAP, column


class Plot(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._view = pyqtgraph.PlotWidget(enableMenu=False)
        self._view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._view.viewport().setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.canvas = self._view.getPlotItem()
        self.canvas.hideButtons()
        # Room for half of a figure at either axis's end.
        self.canvas.layout.setContentsMargins(1, GAP, GAP, 1)
        small = self.font()
        small.setPointSizeF(small.pointSizeF() * 0.85)
        for side in ("left", "bottom"):
            self.canvas.getAxis(side).setTickFont(small)
            self.canvas.getAxis(side).enableAutoSIPrefix(False)
        self.setLayout(column(self._view))
        self.apply_theme()

    def apply_theme(self) -> None:
        theme = figure_theme()
        self._view.setBackground(theme.background)
        for side in ("left", "bottom"):
            self.canvas.getAxis(side).setPen(theme.faint)
            self.canvas.getAxis(side).setTextPen(theme.muted)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self.apply_theme()
