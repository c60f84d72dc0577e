import gc
import threading
from contextlib import closing

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from analyst import Analyst
from quadrat.examples import INDIAN_PINES, NORTH_CAROLINA
from quadrat.gui import jobs
from quadrat.io.folders import home
from quadrat.progress import no_progress
from quadrat.project.history import StepSource
from quadrat.scene.opening import open_scene
from quadrat.scene.spec import SceneSpec
from quadrat.workflow.session.rounds import Rounds
from quadrat.workflow.session.starting import start_example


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


@pytest.fixture(scope="session")
def after_three_rounds():
    """Opens a fresh copy of an example's project. The rounds are played once, for all the tests."""
    made = {}

    def play(example):
        with closing(start_example(example, open_scene(SceneSpec(example.images)))) as session:
            rounds = Rounds(session)
            for _ in range(3):
                rounds.accept(rounds.job(ask=True)(no_progress))
                waiting = rounds.open_questions
                rounds.answer(waiting, rounds.truth_at(waiting).tolist(), StepSource.TRUTH)
            rounds.accept(rounds.job(ask=True)(no_progress))
        made[example] = session.project.path.relative_to(home()), session.project.path.read_bytes()

    def open_in(analyst, example):
        if example not in made:
            play(example)
        path = home() / made[example][0]
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(made[example][1])
        analyst.window.opening.open_project(path)
        analyst.settle()
        return analyst

    return open_in


@pytest.fixture
def on_pines(analyst, after_three_rounds):
    return after_three_rounds(analyst, INDIAN_PINES)


@pytest.fixture
def on_carolina(analyst, after_three_rounds):
    return after_three_rounds(analyst, NORTH_CAROLINA)
