"""The bar over the map: the step's own tools, the options of the one in use, and the ways of looking."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QToolButton

from quadrat.gui.actions import Actions
from quadrat.gui.map.map_panel import MapPanel
from quadrat.gui.widgets import (
    GAP,
    STRETCH,
    TIGHT,
    OnlyThese,
    action_button,
    row,
    rule,
    styled,
)

_LOOKING = ("outlines", "peek", "swipe", "go_to")


class ToolBar(QFrame):
    def __init__(self, actions: Actions, map_panel: MapPanel) -> None:
        super().__init__()
        styled(self, "tool bar")
        self._actions, self._map_panel = actions, map_panel
        self._names: Sequence[str] = ()
        self.buttons: list[QToolButton] = []
        self._tools, self._options = row(spacing=2), OnlyThese()
        self._looking = [action_button(actions[name]) for name in _LOOKING]
        self._row = row(
            action_button(actions["layers"]),
            rule(),
            self._tools,
            self._options,
            STRETCH,
            *self._looking,
            spacing=TIGHT,
        )
        self._row.setContentsMargins(GAP, 2, GAP, 2)
        self.setLayout(self._row)
        self.setFixedHeight(self.fontMetrics().height() + 20)
        self.setMinimumWidth(520)
        map_panel.tool_changed.connect(self._show_options)

    def show_tools(self, names: Sequence[str]) -> None:
        if names == self._names:
            return
        for old in self.buttons:
            old.hide()
            old.deleteLater()
        self._names, self.buttons = names, [action_button(self._actions[name]) for name in names]
        for button in self.buttons:
            self._tools.addWidget(button)
            button.show()
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _show_options(self) -> None:
        options = self._map_panel.tool.options
        self._options.show_widgets([options] if options else [])
        self._fit()

    def _fit(self) -> None:
        """In a narrow window names give way to icons, those of the step's tools last."""
        for button in (*self._looking, *self.buttons):
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        for group in (*([button] for button in reversed(self._looking)), self.buttons):
            self._row.invalidate()
            self._tools.invalidate()
            if self._row.sizeHint().width() > self.width():
                for button in group:
                    button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)
