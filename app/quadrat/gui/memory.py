"""When memory is given back, and on which thread."""

import gc
import sys

from PySide6.QtCore import QObject, QTimer

from quadrat.process import LEAST_MAPPED_BYTES, MOST_ARENAS, SPARE_BYTES, tune_allocator

_INTERVAL_MS = 1000


def take_charge(parent: QObject) -> None:
    """Left alone, Python collects garbage on any thread, and a widget destroyed by a worker crashes Qt."""
    modules_seen = 0

    def collect() -> None:
        nonlocal modules_seen
        if len(sys.modules) != modules_seen:
            # Libraries live for ever, and searching them for garbage would stall the window.
            modules_seen = len(sys.modules)
            gc.freeze()
        counts, thresholds = gc.get_count(), gc.get_threshold()
        if due := [generation for generation in range(3) if counts[generation] > thresholds[generation]]:
            gc.collect(max(due))

    gc.disable()
    timer = QTimer(parent, interval=_INTERVAL_MS)
    timer.timeout.connect(collect)
    timer.start()
    # Else each of a dozen threads keeps as much as it ever needed at once, and the gaps that tiles leave in
    # the heap are never given back.
    tune_allocator({MOST_ARENAS: 1, LEAST_MAPPED_BYTES: 4 * 2**20, SPARE_BYTES: 32 * 2**20})


def collect_all_soon() -> None:
    """After a project has closed: some of it may have been frozen along with the libraries."""

    def collect() -> None:
        was_frozen = gc.get_freeze_count()
        gc.unfreeze()
        gc.collect()
        if was_frozen:
            gc.freeze()

    QTimer.singleShot(0, collect)
