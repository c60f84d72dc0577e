"""Kills the window at random moments, and checks that it comes back with every answer and edit."""

import os
import random
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QApplication

from analyst import Analyst
from quadrat.edits import EditTool, PixelRuns
from quadrat.examples import INDIAN_PINES
from quadrat.gui import jobs
from quadrat.labels import Role
from quadrat.project import drafts
from quadrat.project.project import Project
from quadrat.workflow.session.finishing import edit_map


def work_until_killed():
    """Prints each question before it is answered, and a line once an answer or an edit has been taken."""
    jobs._give_way = int
    _application = QApplication([])
    analyst = Analyst()
    if earlier := drafts.drafts():
        analyst.window.opening.open_project(earlier[0])
    else:
        analyst.window.opening.open_example(INDIAN_PINES)
    while True:
        analyst.wait_until(lambda: analyst.workspace and analyst.state.question.focus is not None)
        pixel = analyst.state.question.focus
        code = int(analyst.state.rounds.truth_at([pixel])[0])
        print("asked", pixel, code, flush=True)
        analyst.answer(INDIAN_PINES.class_names[code - 1] if code else None, settle=False)
        print("answered", pixel, code, flush=True)
        if code and pixel % 2:
            ground = PixelRuns.at(np.array([pixel]), analyst.session.scene.grid.width)
            edit_map(analyst.session, EditTool.BRUSH, ground, code)
            analyst.state.edited()
            print("edited", pixel, code, flush=True)


def survive_kills(count, seed):
    """Returns how many answers and edits were made."""
    pick, given, edits, open_question = random.Random(seed), {}, set(), None
    command = [sys.executable, "-c", "import kills; kills.work_until_killed()"]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(Path(__file__).parent), *sys.path])}
    for number in range(count):
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True, env=environment
        ) as window:
            output = window.stdout.readline()
            assert output, "the window did not come back"
            # However slow the machine, every other kill comes after some answers.
            for _ in range(4 * (number % 2)):
                output += window.stdout.readline()
            time.sleep(pick.random() ** 2 * pick.choice((0.1, 0.1, 0.1, 1.5)))
            assert window.poll() is None, "the window fell over by itself"
            window.kill()
            output += window.stdout.read()
        lines = (line.split() for line in output.splitlines(keepends=True) if line.endswith("\n"))
        events = [(kind, int(pixel), int(code)) for kind, pixel, code in lines]
        assert open_question in (None, events[0][1]), "the open question changed"
        given |= {pixel: code for kind, pixel, code in events if kind == "answered"}
        edits |= {(pixel, code) for kind, pixel, code in events if kind == "edited"}
        [path] = drafts.drafts()
        with closing(Project(path, read_only=True)) as project:
            state = project.log.state
        labels = state.labels(1, Role.TRAINING)
        assert labels.codes_at(list(given)).tolist() == list(given.values()), "an answer was lost"
        kept = {(edit.ground.pixels.item(), edit.to) for edit in state.edits.get(1, ())}
        assert edits <= kept, "an edit was lost"
        open_question = None if labels.holds(events[-1][1]) else events[-1][1]
    return len(given), len(edits)
