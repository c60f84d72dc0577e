"""How the window feels: waits, stalls and memory, on Indian Pines and on whole scenes.

    python tests/benchmarks/window.py FOLDER [SCENE...] [--layout tiled] [--no-export] [--busy]

FOLDER holds the big scenes, which are made if they are not there; `aerial` needs QUADRAT_TEST_DATA, and uses
the pretrained weights if they are installed. Each scene runs in a process of its own, with nothing cached.
Figures are also given as a share of their targets. It needs Linux or macOS.
On cores that have other work, --busy counts a stall in the processor time of the window's own thread.
"""

import argparse
import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from scenes import AERIAL, CUBE, ONE_DATE, SENTINEL, SERIES, Scene

from quadrat.examples import INDIAN_PINES
from quadrat.process import take_over_process

_WHOLE = (AERIAL, CUBE, SENTINEL)
SCENES = {ground.name: ground for whole in (*_WHOLE, SERIES, ONE_DATE) for ground in (whole, whole.tenth)}
_LABELS = 160
_TIMED_ROUNDS = 3
_ZOOMS = {"whole scene": None, "1:4": 0.25, "3:1": 3}
_PHASES = "opening", "answering", "panning", "exporting", "validating"
_TARGETS = {
    "Something to look at, s": 1,
    "First picture, s": 2,
    "First question, s": 10,
    "Last answer to next question, s": 0.5,
    **{f"Last answer to redrawn view, {zoom}, s": 0.5 for zoom in _ZOOMS},
    **{f"Longest stall {phase}, ms": 100 for phase in _PHASES},
    "Peak memory, MB": 1300,
}


class Stalls:
    """The longest time between two turns of the event loop, by the clock that it is given."""

    def __init__(self, parent, clock):
        from PySide6.QtCore import Qt, QTimer

        self._clock, self._last, self._longest = clock, clock(), 0.0
        QTimer(parent, interval=2, timerType=Qt.TimerType.PreciseTimer, timeout=self._tick).start()

    def _tick(self):
        now = self._clock()
        self._last, self._longest = now, max(self._longest, now - self._last)

    def take(self):
        longest, self._longest, self._last = self._longest, 0.0, self._clock()
        return 1000 * longest


class Sitting:
    """One analyst's work on one scene. It prints each figure as a line of JSON."""

    def __init__(self, ground, stall_clock):
        sys.path.insert(0, str(Path(__file__).parents[1]))
        from PySide6.QtWidgets import QApplication

        from analyst import Analyst
        from quadrat.gui.application import prepare

        prepare(application := QApplication([]))
        self.ground, self.analyst = ground, Analyst(patience=1800)
        self.analyst.window.load_libraries(int)
        self.analyst.settle()
        self.stalls, self.start = Stalls(application, stall_clock), time.perf_counter()

    def report(self, name, value):
        print(json.dumps([name, value]), flush=True)

    def seconds_until(self, condition):
        self.analyst.wait_until(condition)
        return time.perf_counter() - self.start

    def open(self, path):
        analyst = self.analyst
        analyst.window.opening.open_files([path])
        layers = lambda: analyst.workspace and analyst.workspace.map_panel.layers  # noqa: E731
        tiles = lambda: layers()["image"].tiles  # noqa: E731
        self.report(
            "Something to look at, s", self.seconds_until(lambda: layers() and tiles().has_begun("map"))
        )
        self.report("First picture, s", self.seconds_until(lambda: layers() and layers().has_imagery("map")))
        self.report("First question, s", self.seconds_until(lambda: analyst.state.question.waiting))
        self.report("Longest stall opening, ms", self.stalls.take())
        self.report("Whole lattice, s", self.seconds_until(lambda: not analyst.state.learner.filling.busy))

    def answer(self):
        analyst, state = self.analyst, self.analyst.state
        for name in self.ground.class_names:
            analyst.session.add_class(name)
        state.edited()
        analyst.press("Home")
        while len(analyst.session.labels().named) < _LABELS:
            analyst.wait_until(lambda: state.question.waiting)
            state.answer_all(state.question.waiting, self._truth())
        analyst.settle()
        asked = []
        for zoom, scale in _ZOOMS.items():
            analyst.view.zoom_to(scale) if scale else analyst.view.fit()
            waits = [self._round() for _ in range(_TIMED_ROUNDS)]
            asked += [wait for wait, _, _ in waits]
            self.report(f"Last answer to redrawn view, {zoom}, s", statistics.median(w[1] for w in waits))
            self.report(f"Last answer to exact view, {zoom}, s", statistics.median(w[2] for w in waits))
        self.report("Last answer to next question, s", statistics.median(asked))
        self.report("Longest stall answering, ms", self.stalls.take())

    def pan(self):
        from PySide6.QtCore import QPoint
        from PySide6.QtTest import QTest

        from analyst import LEFT

        analyst = self.analyst
        for key in ("End", "-", "-", "Home"):
            analyst.press(key, settle=False)
            QTest.mousePress(analyst.view, LEFT, pos=QPoint(700, 300))
            for frame in range(60):
                QTest.mouseMove(analyst.view, QPoint(700 - 25 * frame, 300 - 9 * frame))
                self.start = time.perf_counter()
                analyst.wait_until(lambda: time.perf_counter() - self.start > 0.016)
            QTest.mouseRelease(analyst.view, LEFT)
        analyst.settle()
        self.report("Longest stall panning, ms", self.stalls.take())

    def validate(self):
        analyst, self.start = self.analyst, time.perf_counter()
        analyst.window.commands["design_sample"].trigger()
        self.report("Freezing the map to validate it, s", self.seconds_until(lambda: analyst.dialog))
        self.start = time.perf_counter()
        analyst.dialog.accept()
        self.report("Drawing the sample, s", self.seconds_until(lambda: analyst.session.sample))
        analyst.settle()
        self.report("Longest stall validating, ms", self.stalls.take())

    def export(self, folder):
        self.start = time.perf_counter()
        self.analyst.workspace.exporting.to_folder(folder)
        self.report("Export of everything, s", self.seconds_until(lambda: not self.analyst.is_busy))
        assert (folder / "map.tif").exists()
        self.report("Longest stall exporting, ms", self.stalls.take())

    def leave(self):
        unit = 2**20 if sys.platform == "darwin" else 2**10
        self.report("Peak memory, MB", resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit)
        self.analyst.leave()

    def _truth(self):
        return self.ground.truth(np.array(self.analyst.state.question.waiting)).tolist()

    def _round(self):
        """The view is redrawn once all of it shows the new model, if only from the lattice."""
        analyst, state = self.analyst, self.analyst.state
        layers = analyst.workspace.map_panel.layers
        *codes, last = self._truth()
        state.answer_all(state.question.waiting[:-1], codes)
        analyst.settle()
        self.start = time.perf_counter()
        analyst.answer(self.ground.class_names[last - 1] if last else None, settle=False)
        asked = self.seconds_until(lambda: state.question.waiting)
        analyst.view.repaint()
        tiles = analyst.workspace.map_panel.class_layers.tiles
        waits = asked, self.seconds_until(lambda: tiles.is_covered("map"))
        exact = self.seconds_until(lambda: not layers.busy)
        analyst.settle()
        return *waits, exact


def measure(name, options):
    ground = SCENES.get(name) or Scene("pines", 145, ())
    path = ground.file(options.folder, options.layout) if name in SCENES else INDIAN_PINES.images[0]
    for part in path.iterdir() if path.is_dir() else [path]:
        with part.open("rb", buffering=0) as file:
            # Into the system's cache: the disk is not what is measured.
            while file.read(2**24):
                pass
    # Loading the truth must not count as a stall.
    ground.truth(np.zeros(1, int))
    sitting = Sitting(ground, time.thread_time if options.busy else time.perf_counter)
    try:
        sitting.open(path)
        sitting.answer()
        sitting.pan()
        if not options.no_export:
            sitting.export(options.inside / "export")
            sitting.validate()
    finally:
        sitting.leave()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("scenes", nargs="*", default=["pines", *(ground.name for ground in _WHOLE)])
    parser.add_argument("--layout", default="tiled")
    parser.add_argument("--no-export", action="store_true")
    parser.add_argument("--busy", action="store_true")
    parser.add_argument("--inside", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    # Too late for this process's BLAS, but each scene's inherits the settings.
    take_over_process()
    if options.inside:
        measure(options.scenes[0], options)
        return
    from quadrat.io.weights import WEIGHTS

    for name in options.scenes:
        if name in SCENES:
            SCENES[name].file(options.folder, options.layout)
        print(f"\n| {name} | | Of the target |\n|---|---|---|")
        with tempfile.TemporaryDirectory() as home:
            command = [sys.executable, __file__, options.folder, name, "--layout", options.layout]
            command += ["--inside", home, *["--no-export"] * options.no_export, *["--busy"] * options.busy]
            places = {"QUADRAT_HOME": home, "QUADRAT_WEIGHTS": str(WEIGHTS.folder)}
            with subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | places) as run:
                for figure, value in map(json.loads, run.stdout):
                    share = f"{value / _TARGETS[figure]:.0%}" if figure in _TARGETS else ""
                    print(f"| {figure} | {value:.{2 if value < 10 else 0}f} | {share} |", flush=True)
        if run.returncode:
            sys.exit(run.returncode)


if __name__ == "__main__":
    main()
