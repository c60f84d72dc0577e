"""Light and dark."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from quadrat.gui.preferences import remembered
from quadrat.render.painting import Theme

_Role = QPalette.ColorRole
# (light, dark). Spelled out, since on many Linux desktops Qt has no dark palette of its own.
_COLOURS = {
    _Role.Window: ("#f3f4f5", "#26292c"),
    _Role.Base: ("#ffffff", "#1b1d1f"),
    _Role.AlternateBase: ("#f6f7f8", "#222528"),
    _Role.Button: ("#f3f4f5", "#34383c"),
    _Role.WindowText: ("#1c2529", "#e6e8ea"),
    _Role.Text: ("#1c2529", "#e6e8ea"),
    _Role.ButtonText: ("#1c2529", "#e6e8ea"),
    _Role.PlaceholderText: ("#5b666c", "#a0a8ae"),
    _Role.Highlight: ("#0b6aa2", "#2f7fb5"),
    _Role.Accent: ("#0b6aa2", "#4ba3de"),
    _Role.Link: ("#0b6aa2", "#6cb8ea"),
    _Role.HighlightedText: ("#ffffff", "#ffffff"),
    _Role.ToolTipBase: ("#ffffff", "#34383c"),
    _Role.ToolTipText: ("#1c2529", "#e6e8ea"),
}
_DISABLED_TEXT = ("#a3aaae", "#6b7278")


def apply_theme() -> None:
    chosen = remembered("theme", "system")
    follows_dark = chosen == "system" and QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    side = int(chosen == "dark" or follows_dark)
    palette = QPalette(QColor(_COLOURS[_Role.Button][side]), QColor(_COLOURS[_Role.Window][side]))
    for role, colours in _COLOURS.items():
        palette.setColor(role, QColor(colours[side]))
    for role in (_Role.WindowText, _Role.Text, _Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(_DISABLED_TEXT[side]))
    QApplication.setPalette(palette)


def theme_of(widget: QWidget) -> Theme:
    palette = widget.palette()
    return Theme(palette.color(_Role.Text).name(), palette.color(_Role.Base).name())
