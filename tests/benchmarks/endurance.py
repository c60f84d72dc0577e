"""A working day in minutes: a seeded random walk through the window, then kills at random moments.

    python tests/benchmarks/endurance.py [--actions 20000] [--kills 200] [--seed 0] [--networks]

It fails on any unexpected error, lost label or edit, changed question, or view that is not the export.
With --networks it uses the installed weights, and so reaches the Object tool and fine detail.
It needs Linux, for the memory figures.
"""

import argparse
import gc
import os
import sys
import tempfile
from pathlib import Path

from quadrat.process import take_over_process

sys.path.insert(0, str(Path(__file__).parents[1]))
take_over_process()

from PySide6.QtCore import Qt  # noqa: E402
from PySide6.QtWidgets import QApplication  # noqa: E402

from analyst import Analyst  # noqa: E402
from kills import survive_kills  # noqa: E402
from quadrat.gui.application import prepare  # noqa: E402
from quadrat.io.weights import WEIGHTS  # noqa: E402
from random_walk import Walk  # noqa: E402


def resident_megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20


def walk_for(actions, seed, folder):
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    prepare(_application := QApplication([]))
    walk = Walk(Analyst(), folder, seed)
    actions_offered = {entry.name for entry in walk.analyst.window.commands.entries}
    for number in range(1, actions + 1):
        try:
            walk.step()
            if number % 25 == 0:
                walk.check()
        except Exception as error:
            sys.excepthook = sys.__excepthook__
            error.add_note("\n  ".join((f"At action {number} of seed {seed}, after:", *walk.trail)))
            raise
        if number % (actions // 10) == 0:
            walk.analyst.settle()
            gc.collect()
            widgets = len(QApplication.allWidgets())
            print(f"{number:>6} actions: {resident_megabytes():.0f} MB, {widgets} widgets", flush=True)
    walk.analyst.leave()
    print("Undo steps made:", ", ".join(f"{count} {source}" for source, count in walk.recorded.most_common()))
    print("Reached:", ", ".join(sorted(name for name in +walk.visited if name not in actions_offered)))
    print("Actions never run:", ", ".join(sorted(actions_offered - set(+walk.visited))))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--actions", type=int, default=20_000)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--networks", action="store_true")
    options = parser.parse_args()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    if options.networks:
        os.environ["QUADRAT_WEIGHTS"] = str(WEIGHTS.folder)
    with tempfile.TemporaryDirectory() as folder:
        if options.actions:
            os.environ["QUADRAT_HOME"] = str(Path(folder) / "walk")
            walk_for(options.actions, options.seed, Path(folder))
        if options.kills:
            os.environ["QUADRAT_HOME"] = str(Path(folder) / "kills")
            answers, edits = survive_kills(options.kills, options.seed)
            print(
                f"{options.kills} kills: {answers} answers, {edits} edits and every open question came back"
            )


if __name__ == "__main__":
    main()
