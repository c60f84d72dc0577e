"""Small builders. All text is shown as plain text, since much of it comes from users' files."""

import html
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, TypeVar

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import (
    QAction,
    QColor,
    QFont,
    QFontMetrics,
    QIcon,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
    QShowEvent,
)
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QFormLayout,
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

from quadrat.gui.theme import colours
from quadrat.render.painting import LEFT, RIGHT

STRETCH = None
"""In a row or column: take up the spare room."""
TIGHT, GAP, MARGIN, APART = 4, 8, 12, 18
"""Spacing: within a control, between controls, at a panel's edge, and between sections."""
SMALL, TITLE, FIGURE = 0.9, 1.3, 1.35
"""Type sizes, as multiples of the system's."""

Widget = TypeVar("Widget", bound=QWidget)
Box = TypeVar("Box", bound=QBoxLayout)
Item = QWidget | QLayout | None


def styled(widget: Widget, look: str) -> Widget:
    """The looks are in resources/theme/window.qss."""
    widget.setProperty("look", look)
    return widget


def sized(font: QFont, scale: float, *, bold: bool = False) -> QFont:
    font = QFont(font)
    font.setBold(bold)
    font.setPointSizeF(font.pointSizeF() * scale)
    return font


def label(text: object = "", *, wrap: bool = False, muted: bool = False, scale: float = 1.0) -> QLabel:
    widget = QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setText(str(text))
    widget.setWordWrap(wrap)
    if scale != 1:
        widget.setFont(sized(widget.font(), scale))
    return styled(widget, "muted") if muted else widget


class ElidedLabel(QLabel):
    """A muted line that never widens the window. What does not fit is in its tooltip."""

    def __init__(self) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self._brief = ""
        yielding(self)

    def set_texts(self, full: str, brief: str = "") -> None:
        """`brief` is shown in place of `full` where that would be cut."""
        self._brief = brief
        self.setText(full)

    @property
    def shown_text(self) -> str:
        metrics, room = self.fontMetrics(), self.width() - GAP - MARGIN
        text = self._brief if self._brief and metrics.horizontalAdvance(self.text()) >= room else self.text()
        return metrics.elidedText(text, Qt.TextElideMode.ElideRight, room)

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.shown_text
        self.setToolTip("" if text == self.text() else tooltip(self.text()))
        with QPainter(self) as painter:
            painter.setPen(QColor(colours().muted))
            painter.drawText(self.rect().adjusted(GAP, 0, -MARGIN, 0), LEFT, text)


def heading(text: object = "", scale: float = 1.0) -> QLabel:
    widget = label(text)
    widget.setFont(sized(widget.font(), scale, bold=True))
    return widget


def note(text: object = "") -> QLabel:
    """An explanation, which gives way to the controls around it."""
    return label(text, wrap=True, muted=True)


def section(title: object, *items: Item) -> QVBoxLayout:
    return column(heading(title), *items, spacing=GAP)


def yielding(widget: Widget) -> Widget:
    """However long its text, it never widens the window."""
    widget.setSizePolicy(QSizePolicy.Policy.Ignored, widget.sizePolicy().verticalPolicy())
    return widget


def rule() -> QFrame:
    """Parts the groups of a bar."""
    line = styled(QFrame(), "rule")
    line.setFixedSize(1, 18)
    return line


def sentence_case(phrase: object) -> str:
    return str(phrase)[:1].upper() + str(phrase)[1:]


def tooltip(*lines: object) -> str:
    """Qt guesses whether a tooltip is markup, so it is always given markup."""
    return f"<qt>{'<br>'.join(html.escape(str(line)) for line in lines)}</qt>"


def caption(text: object) -> str:
    """For buttons and menus, where an ampersand would mark a shortcut."""
    return str(text).replace("&", "&&")


@lru_cache(maxsize=512)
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


def ink_on(ground: str) -> QColor:
    """Black or white, whichever reads better on that colour."""
    colour = QColor(ground)
    is_light = 0.3 * colour.redF() + 0.59 * colour.greenF() + 0.11 * colour.blueF() > 0.55
    return QColor("black" if is_light else "white")


class OnceButton(QPushButton):
    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The second half of a double click would answer the next question unseen."""


def button(text: str, clicked: Callable[[], object]) -> QPushButton:
    widget = OnceButton(caption(text))
    widget.setAutoDefault(False)
    # A clicked button must not keep the focus, or the next Space would press it again.
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.clicked.connect(lambda: clicked())
    return widget


def action_button(action: QAction, *, text: bool = True) -> QToolButton:
    """Flat, for a bar. Only an icon that everyone knows may go without its name."""
    widget = QToolButton()
    widget.setDefaultAction(action)
    widget.setAccessibleName(action.text())
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.setIconSize(QSize(18, 18))
    if text:
        widget.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return widget


class CommandButton(OnceButton):
    """An action as a button in a panel, with its key. A panel has at most one that is `primary`."""

    def __init__(self, action: QAction, text: str = "", *, primary: bool = False) -> None:
        super().__init__(caption(text or action.iconText()))
        self._key = "" if primary else action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        styled(self, "primary" if primary else "keyed")
        self.setToolTip(action.toolTip())
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setEnabled(action.isEnabled())
        action.enabledChanged.connect(self.setEnabled)
        self.clicked.connect(action.trigger)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        font = sized(self.font(), SMALL)
        needed = self.fontMetrics().horizontalAdvance(self.text()) + QFontMetrics(font).horizontalAdvance(
            self._key
        )
        if needed + 2 * MARGIN <= self.width():
            with QPainter(self) as painter:
                painter.setFont(font)
                painter.setPen(QColor(colours().muted if self.isEnabled() else colours().disabled))
                painter.drawText(self.rect().adjusted(0, 0, -GAP, 0), RIGHT, self._key)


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


def framed(look: str, layout: QLayout) -> QFrame:
    frame = styled(QFrame(), look)
    frame.setLayout(layout)
    return frame


def bar(look: str, *items: Item) -> QFrame:
    layout = row(*items, spacing=TIGHT)
    layout.setContentsMargins(GAP, 0, MARGIN, 0)
    return framed(look, layout)


class _ScrollArea(QScrollArea):
    def showEvent(self, event: QShowEvent) -> None:
        """Content that grows as it is first shown would otherwise stay squeezed into its earlier height."""
        super().showEvent(event)
        if (content := self.widget()) and (layout := content.layout()):
            layout.invalidate()


def scrolling(content: QWidget) -> QScrollArea:
    area = _ScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(styled(content, "clear"))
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
    table.verticalHeader().setDefaultSectionSize(table.fontMetrics().height() + 8)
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
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return widget


class OnlyThese(QWidget):
    """A column that shows some of many widgets, which several steps may share."""

    def __init__(self, margin: int = 0) -> None:
        super().__init__()
        self._column = column(margin=margin, spacing=GAP)
        self.setLayout(self._column)
        self.shown: Sequence[QWidget] = ()

    def show_widgets(self, widgets: Sequence[QWidget]) -> None:
        if list(widgets) == list(self.shown):
            return
        for old in self.shown:
            self._column.removeWidget(old)
            old.hide()
        self.shown = widgets
        for widget in widgets:
            self._column.addWidget(widget)
            widget.show()


def facts(values: Mapping[str, str]) -> QFormLayout:
    """Names on the left, and what they are on the right."""
    layout = QFormLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setHorizontalSpacing(MARGIN)
    layout.setVerticalSpacing(TIGHT)
    layout.setLabelAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)
    for name, value in values.items():
        text = label(value, wrap=True)
        text.setMinimumWidth(1)
        text.setAlignment(Qt.AlignmentFlag.AlignTop)
        layout.addRow(label(name, muted=True), text)
    return layout
