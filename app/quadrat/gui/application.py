"""Starting the application."""

import sys
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from quadrat.examples import RESOURCES
from quadrat.gui import memory
from quadrat.gui.errors import show_errors_over
from quadrat.gui.main_window import MainWindow
from quadrat.gui.preferences import remembered
from quadrat.gui.theme import apply_theme
from quadrat.render.language import CHINESE, CHINESE_FONTS, current_language, use_language


def prepare(application: QApplication) -> None:
    application.setApplicationName("Quadrat")
    application.setDesktopFileName("quadrat")
    application.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
    application.setStyle("Fusion")
    _speak_chosen_language(application)
    apply_theme()
    application.styleHints().colorSchemeChanged.connect(lambda: apply_theme())
    # The window takes the interpreter's lock hundreds of times a frame, and must not wait long each time.
    sys.setswitchinterval(0.001)
    memory.take_charge(application)


def run_application(files: Sequence[Path]) -> int:
    application = QApplication(sys.argv[:1])
    prepare(application)
    window = MainWindow()
    show_errors_over(window)
    window.show()
    window.load_libraries(lambda: window.opening.open_files(files) if files else None)
    return application.exec()


def _speak_chosen_language(application: QApplication) -> None:
    use_language(remembered("language"))
    if current_language() == CHINESE:
        font = application.font()
        font.setFamilies([*font.families(), *CHINESE_FONTS])
        application.setFont(font)
