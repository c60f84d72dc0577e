"""How the window feels: waits, stalls and memory, on Indian Pines and on whole satellite scenes.

    python tests/benchmarks/window.py FOLDER [SCENE...] [--layout tiled]

FOLDER holds the big scenes, which are made if they are not there. Each scene runs in a process of its own.
Waits and stalls are also given as a share of their targets. It needs Linux or macOS.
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
from scenes import CUBE, SENTINEL

from quadrat.examples import INDIAN_PINES

SCENES = {ground.name: ground for ground in (CUBE, CUBE.tenth, SENTINEL, SENTINEL.tenth)}
_LABELS = 300
_TIMED_ROUNDS = 5
_COLUMNS = {
    "First picture, s": 2,
    "First question, s": 10,
    "Next question, s": None,
    "Redrawn view, s": 1,
    "Stall panning, ms": 100,
    "Stall training, ms": 100,
    "Stall exporting, ms": 100,
    "Peak memory, MB": 1000,
}


class Stalls:
    """The longest time between two turns of the event loop."""

    def __init__(self, parent):
        from PySide6.QtCore import Qt, QTimer

        self._last, self._longest = time.perf_counter(), 0.0
        QTimer(parent, interval=2, timerType=Qt.TimerType.PreciseTimer, timeout=self._tick).start()

    def _tick(self):
        now = time.perf_counter()
        self._last, self._longest = now, max(self._longest, now - self._last)

    def take(self):
        longest, self._longest, self._last = self._longest, 0.0, time.perf_counter()
        return 1000 * longest


def measure(path, truth_at, folder):
    sys.path.insert(0, str(Path(__file__).parents[1]))
    from PySide6.QtCore import QPoint
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    from analyst import LEFT, Analyst
    from quadrat.gui.application import prepare

    prepare(application := QApplication([]))
    analyst = Analyst()
    analyst.window.load_libraries(int)
    analyst.settle()

    def seconds_until(condition):
        analyst.wait_until(condition)
        return time.perf_counter() - start

    start = time.perf_counter()
    analyst.window.opening.open_files([path])
    picture = seconds_until(
        lambda: analyst.workspace and analyst.workspace.map_panel.layers.has_imagery("map")
    )
    question = seconds_until(lambda: analyst.state.question.waiting)

    state, layers, stalls = analyst.state, analyst.workspace.map_panel.layers, Stalls(application)
    for name in INDIAN_PINES.class_names:
        analyst.session.add_class(name)
    state.edited()
    while len(analyst.session.labels().named) < _LABELS:
        analyst.wait_until(lambda: state.question.waiting)
        state.answer_all(state.question.waiting, truth_at(np.array(state.question.waiting)).tolist())
    analyst.settle()
    stalls.take()
    waits = []
    for _ in range(_TIMED_ROUNDS):
        for code in truth_at(np.array(state.question.waiting)).tolist():
            analyst.settle()
            start = time.perf_counter()
            analyst.answer(INDIAN_PINES.class_names[code - 1] if code else None, settle=False)
        asked = seconds_until(lambda: state.question.waiting)
        analyst.view.repaint()
        waits.append((asked, seconds_until(lambda: not layers.busy)))
        analyst.settle()
    training = stalls.take()

    for key in ("End", "-", "-", "Home"):
        analyst.press(key, settle=False)
        QTest.mousePress(analyst.view, LEFT, pos=QPoint(700, 300))
        for frame in range(60):
            QTest.mouseMove(analyst.view, QPoint(700 - 25 * frame, 300 - 9 * frame))
            start = time.perf_counter()
            analyst.wait_until(lambda start=start: time.perf_counter() - start > 0.016)
        QTest.mouseRelease(analyst.view, LEFT)
        analyst.settle()
    panning = stalls.take()

    analyst.workspace.exporting.to_folder(folder)
    analyst.settle()
    exporting = stalls.take()
    assert (folder / "map.tif").exists()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    analyst.leave()
    return [
        picture,
        question,
        *map(statistics.median, zip(*waits, strict=True)),
        panning,
        training,
        exporting,
        peak,
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("scenes", nargs="*", default=["pines", *SCENES])
    parser.add_argument("--layout", default="tiled")
    parser.add_argument("--inside", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.inside:
        [name] = options.scenes
        path = SCENES[name].file(options.folder, options.layout) if name in SCENES else INDIAN_PINES.images[0]
        ground = SCENES.get(name) or type(CUBE)("pines", 145, ())
        print(json.dumps(measure(path, ground.truth, options.inside / "export")))
        return
    print("| Scene | " + " | ".join(_COLUMNS) + " |\n" + "|---" * (len(_COLUMNS) + 1) + "|")
    for name in options.scenes:
        if name in SCENES:
            with SCENES[name].file(options.folder, options.layout).open("rb", buffering=0) as file:
                # Into the system's cache: the disk is not what is measured.
                while file.read(2**24):
                    pass
        with tempfile.TemporaryDirectory() as home:
            command = [
                sys.executable,
                __file__,
                options.folder,
                name,
                "--layout",
                options.layout,
                "--inside",
                home,
            ]
            run = subprocess.run(
                command, stdout=subprocess.PIPE, check=True, env=os.environ | {"QUADRAT_HOME": home}
            )
        targets = _COLUMNS | ({} if name in SCENES else {"Redrawn view, s": 0.3})
        cells = [
            f"{value:.{2 if value < 10 else 0}f}" + (f" ({value / target:.0%})" if target else "")
            for value, target in zip(json.loads(run.stdout), targets.values(), strict=True)
        ]
        print(f"| {name} | " + " | ".join(cells) + " |", flush=True)


if __name__ == "__main__":
    main()
