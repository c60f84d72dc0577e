import gc
import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from analyst import Analyst
from quadrat.gui import jobs


@pytest.fixture
def new_analyst(qapp, monkeypatch):
    """Opens windows, and checks at the end that none of their widgets or threads is left."""
    # On a busy machine, workers that give way to everything would take ten times as long.
    monkeypatch.setattr(jobs, "_give_way", int)
    qapp.setStyle("Fusion")
    qapp.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    # As in the application, no worker may be the one to collect a widget.
    gc.disable()
    widgets_before, threads_before, analysts = set(QApplication.allWidgets()), set(threading.enumerate()), []

    def make():
        analysts.append(Analyst())
        return analysts[-1]

    try:
        yield make
        for analyst in reversed(analysts):
            analyst.leave()
    finally:
        gc.collect()
        gc.enable()
    assert set(threading.enumerate()) <= threads_before
    assert not [widget for widget in set(QApplication.allWidgets()) - widgets_before if widget.isVisible()]


@pytest.fixture
def analyst(new_analyst):
    return new_analyst()


@pytest.fixture
def on_pines(analyst):
    """The Indian Pines example, after three rounds."""
    analyst.open_example("indian_pines")
    analyst.press("F3", "F3", "F3")
    return analyst


@pytest.fixture
def on_carolina(analyst):
    analyst.open_example("north_carolina")
    analyst.press("F3", "F3", "F3")
    return analyst
