"""Starting the application."""

import gc
import sys
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from quadrat.examples import RESOURCES
from quadrat.gui.errors import show_errors_over
from quadrat.gui.main_window import MainWindow
from quadrat.gui.preferences import remembered
from quadrat.gui.theme import apply_theme
from quadrat.render.language import CHINESE, CHINESE_FONTS, current_language, use_language

_COLLECTION_INTERVAL_MS = 1000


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
    _collect_garbage_on_this_thread(application)


def run_application(files: Sequence[Path]) -> int:
    application = QApplication(sys.argv[:1])
    prepare(application)
    window = MainWindow()
    show_errors_over(window)
    window.show()
    if files:
        QTimer.singleShot(0, lambda: window.opening.open_files(files))
    return application.exec()


def _speak_chosen_language(application: QApplication) -> None:
    use_language(remembered("language"))
    if current_language() == CHINESE:
        font = application.font()
        font.setFamilies([*font.families(), *CHINESE_FONTS])
        application.setFont(font)


def _collect_garbage_on_this_thread(application: QApplication) -> None:
    """Left to itself, Python collects on any thread, and a widget destroyed by a worker crashes Qt."""

    def collect() -> None:
        counts, thresholds = gc.get_count(), gc.get_threshold()
        due = [generation for generation in range(3) if counts[generation] > thresholds[generation]]
        if due:
            gc.collect(max(due))

    gc.disable()
    timer = QTimer(application, interval=_COLLECTION_INTERVAL_MS)
    timer.timeout.connect(collect)
    timer.start()
