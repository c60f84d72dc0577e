"""Light and dark: the colours, and the style sheet and icons that are made from them."""

from dataclasses import asdict, dataclass
from string import Template

import qtawesome
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication, QMainWindow

from quadrat.examples import RESOURCES
from quadrat.gui.preferences import remembered
from quadrat.render.painting import Theme

_FOLDER = RESOURCES / "theme"


@dataclass(frozen=True)
class Colours:
    window: str
    surface: str
    """Of lists, plots and pages."""
    raised: str
    """Of buttons, and of what floats over the map."""
    canvas: str
    """Around the image. It is far from white, so that it cannot pass for cloud."""
    line: str
    outline: str
    hover: str
    chosen: str
    text: str
    muted: str
    disabled: str
    accent: str
    primary: str
    primary_hover: str
    warning: str


LIGHT = Colours(
    window="#f3f4f6", surface="#ffffff", raised="#ffffff", canvas="#d3d7dc", line="#dcdfe4",
    outline="#c2c7ce", hover="#e7eaee", chosen="#d8e8f6", text="#1c2529", muted="#59636b",
    disabled="#a3aaae", accent="#0b6aa2", primary="#0b6aa2", primary_hover="#095a8a", warning="#b8420f",
)  # fmt: skip
DARK = Colours(
    window="#26292d", surface="#1d1f22", raised="#33373c", canvas="#121315", line="#383c42",
    outline="#4d535a", hover="#3b4046", chosen="#26445c", text="#e6e8ea", muted="#a3abb2",
    disabled="#6b7278", accent="#62b3ea", primary="#2273ab", primary_hover="#2b82be", warning="#ff9a66",
)  # fmt: skip


def colours() -> Colours:
    """Those of the theme in use. Read them when painting, since the theme can change."""
    return DARK if QApplication.palette().window().color().lightness() < 128 else LIGHT


def icon(name: str) -> QIcon:
    """One of the Material Design Icons, in the theme in use."""
    now = colours()
    made: QIcon = qtawesome.icon(
        f"mdi6.{name}",
        color=now.text,
        color_on=now.accent,
        color_on_active=now.accent,
        color_disabled=now.disabled,
        scale_factor=1.1,
    )
    return made


def apply_theme() -> None:
    chosen = remembered("theme", "system")
    follows_dark = chosen == "system" and QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    now = DARK if chosen == "dark" or follows_dark else LIGHT
    QApplication.setPalette(_palette(now))
    for window in QApplication.topLevelWidgets():
        if isinstance(window, QMainWindow):
            style_window(window)


def style_window(window: QMainWindow) -> None:
    """The application itself has no sheet, or Qt would restyle each panel at every step of its assembly."""
    sheet = Template((_FOLDER / "window.qss").read_text("utf-8"))
    window.setStyleSheet(sheet.substitute(asdict(colours()), pictures=_FOLDER.as_posix()))


def figure_theme() -> Theme:
    """For the figures that the window shares with the report."""
    return Theme(colours().text, colours().surface)


def _palette(now: Colours) -> QPalette:
    """Spelled out, since on many Linux desktops Qt has no dark palette of its own."""
    role, palette = QPalette.ColorRole, QPalette(QColor(now.raised), QColor(now.window))
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
    for each, colour in {
        **dict.fromkeys(texts, now.text),
        role.Window: now.window,
        role.Base: now.surface,
        role.AlternateBase: now.window,
        role.PlaceholderText: now.muted,
        role.Highlight: now.primary,
        role.HighlightedText: "#ffffff",
        role.Accent: now.accent,
        role.Link: now.accent,
        role.ToolTipBase: now.raised,
    }.items():
        palette.setColor(each, QColor(colour))
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(now.disabled))
    return palette
