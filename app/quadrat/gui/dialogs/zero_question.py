"""Asks what 0 means in a class raster that does not show it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMessageBox, QWidget

from quadrat.gui.dialogs.dialog import tell
from quadrat.io.backgrounds import ZeroInDoubt
from quadrat.messages import tr


def zero_question(doubt: ZeroInDoubt) -> str:
    return tr(
        "{name} is {share:.0%} zeros. Is 0 a class, or the background where there is none?",
        name=doubt.path.name,
        share=doubt.share,
    )


def ask_about_zero(parent: QWidget, doubt: ZeroInDoubt, then: Callable[[bool], object]) -> None:
    """Calls `then` with whether 0 is a class, unless the analyst cancels."""
    answers = {tr("Background"): partial(then, False), tr("A class"): partial(then, True)}
    tell(parent, zero_question(doubt), answers, QMessageBox.Icon.Question)
