"""Small builders. All text is shown as plain text, since much of it comes from users' files."""

import html
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QAction, QColor, QIcon, QMouseEvent, QPainter, QPalette, QPixmap
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSlider,
    QSpinBox,
    QTableView,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

STRETCH = None
"""In a row or column: take up the spare room."""
Box = TypeVar("Box", bound=QBoxLayout)
Item = QWidget | QLayout | None


def label(text: object = "", *, wrap: bool = False, muted: bool = False) -> QLabel:
    widget = QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setText(str(text))
    widget.setWordWrap(wrap)
    if muted:
        widget.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    return widget


def heading(text: object = "", scale: float = 1.0) -> QLabel:
    widget = label(text)
    font = widget.font()
    font.setBold(True)
    font.setPointSizeF(font.pointSizeF() * scale)
    widget.setFont(font)
    return widget


def tooltip(text: object) -> str:
    """Qt guesses whether a tooltip is markup, so it is always given markup."""
    return f"<qt>{html.escape(str(text))}</qt>"


def caption(text: object) -> str:
    """For buttons and menus, where an ampersand would mark a shortcut."""
    return str(text).replace("&", "&&")


def swatch(colour: str) -> QIcon:
    picture = QPixmap(32, 32)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(128, 128, 128, 160))
        painter.setBrush(QColor(colour))
        painter.drawRoundedRect(QRectF(3, 3, 26, 26), 5, 5)
    icon = QIcon(picture)
    # Unless told, Qt tints the icon of a selected row, and the class's colour would be wrong.
    icon.addPixmap(picture, QIcon.Mode.Selected)
    return icon


class _OnceButton(QPushButton):
    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The second half of a double click would answer the next question unseen."""


def button(text: str, clicked: Callable[[], object]) -> QPushButton:
    widget = _OnceButton(caption(text))
    widget.setAutoDefault(False)
    # A clicked button must not keep the focus, or the next Space would press it again.
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.clicked.connect(lambda: clicked())
    return widget


def action_button(action: QAction, *, text: bool = True) -> QToolButton:
    widget = QToolButton()
    widget.setDefaultAction(action)
    widget.setAccessibleName(action.text())
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if text:
        widget.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        widget.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
    else:
        widget.setAutoRaise(True)
    return widget


def choice(name: str, options: Iterable[tuple[object, Any]], current: Any = None) -> QComboBox:
    """Options are (text, value)."""
    widget = QComboBox()
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.setAccessibleName(name)
    for position, (text, value) in enumerate(options):
        widget.addItem(str(text), value)
        if value == current:
            widget.setCurrentIndex(position)
    return widget


def number(
    name: str, value: int, low: int, high: int, *, lowest_means: str = "", suffix: str = ""
) -> QSpinBox:
    widget = QSpinBox(minimum=low, maximum=high, value=value)
    widget.setAccessibleName(name)
    widget.setSpecialValueText(lowest_means)
    widget.setSuffix(suffix)
    widget.setKeyboardTracking(False)
    return widget


def line_edit(name: str, text: str = "", *, hint: str = "") -> QLineEdit:
    widget = QLineEdit(text, placeholderText=hint)
    widget.setAccessibleName(name)
    return widget


def slider(name: str, value: int, low: int, high: int) -> QSlider:
    widget = QSlider(Qt.Orientation.Horizontal)
    widget.setRange(low, high)
    widget.setValue(value)
    widget.setAccessibleName(name)
    widget.setToolTip(name)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return widget


def row(*items: Item, margin: int = 0, spacing: int = 6) -> QHBoxLayout:
    return _filled(QHBoxLayout(), items, margin, spacing)


def column(*items: Item, margin: int = 0, spacing: int = 6) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, margin, spacing)


def panel(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area


def _filled(box: Box, items: Iterable[Item], margin: int, spacing: int) -> Box:
    box.setSpacing(spacing)
    box.setContentsMargins(margin, margin, margin, margin)
    for item in items:
        if item is STRETCH:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item)
        else:
            box.addWidget(item)
    return box


def style_table(table: QTableView) -> None:
    table.verticalHeader().hide()
    table.verticalHeader().setDefaultSectionSize(table.fontMetrics().height() + 6)
    table.horizontalHeader().setHighlightSections(False)
    table.setShowGrid(False)
    table.setWordWrap(False)
    table.setAlternatingRowColors(True)
    table.setTabKeyNavigation(False)
    table.setEditTriggers(QTableView.EditTrigger.NoEditTriggers)
    table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
    table.setSelectionMode(QTableView.SelectionMode.SingleSelection)


def check_box(text: str, checked: bool = False) -> QCheckBox:
    widget = QCheckBox(caption(text))
    widget.setChecked(checked)
    outline_empty_boxes(widget)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return widget


def outline_empty_boxes(widget: QWidget) -> None:
    """On a dark ground, the style draws no visible outline around an empty check box."""
    widget.setStyleSheet(
        "::indicator:unchecked { border: 1px solid #8a9196; background: palette(base); width: 12px; height: "
        "12px }"
    )
