"""Where every error ends: ours as a plain message, any other with a log to copy."""

import platform
import sys
import traceback
from contextlib import suppress
from types import TracebackType

from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from quadrat import __version__
from quadrat.gui.dialogs.dialog import tell
from quadrat.io.folders import home
from quadrat.messages import QuadratError, tr
from quadrat.out_of_memory import with_memory_explained


def show_errors_over(window: QWidget) -> None:
    """Qt hands whatever a slot or an event handler raises to this hook."""

    def hook(_kind: type[BaseException], error: BaseException, _trace: TracebackType | None) -> None:
        if isinstance(error, KeyboardInterrupt):
            window.close()
        else:
            _show(QApplication.activeModalWidget() or window, with_memory_explained(error))

    sys.excepthook = hook


def _show(parent: QWidget, error: BaseException) -> None:
    is_ours = isinstance(error, QuadratError)
    text = (
        str(error)
        if is_ours
        else tr(
            "Quadrat met an error that it did not expect. Every answer is safe in the project, and you can "
            "go on. "
            "To report it, copy the log."
        )
    )
    # An error in painting would otherwise open a box for every frame.
    if any(
        isinstance(box, QMessageBox) and box.isVisible() and box.text() == text
        for box in QApplication.topLevelWidgets()
    ):
        return
    if is_ours:
        tell(parent, text, icon=QMessageBox.Icon.Warning)
        return
    log = f"Quadrat {__version__}, Python {platform.python_version()}, {platform.platform()}\n"
    log += "".join(traceback.format_exception(error))
    with suppress(OSError):
        (home() / "last-error.log").write_text(log, "utf-8")
    copy = {tr("Copy the log"): lambda: QApplication.clipboard().setText(log)}
    tell(parent, text, copy, QMessageBox.Icon.Critical, dismiss=tr("Close")).setDetailedText(log)
