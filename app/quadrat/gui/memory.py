"""When memory is given back, and on which thread."""

import ctypes
import gc
import platform
import sys

from PySide6.QtCore import QObject, QTimer

_INTERVAL_MS = 1000
# For glibc's mallopt. Else each of a dozen threads keeps as much as it ever needed at once, and the gaps that
# tiles leave in the heap are never given back.
_ONE_ARENA, _MAP_LARGE_BLOCKS, _KEEP_SOME_SPARE = (-8, 1), (-3, 4 * 2**20), (-1, 32 * 2**20)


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
    if platform.libc_ver()[0] == "glibc":
        for option in (_ONE_ARENA, _MAP_LARGE_BLOCKS, _KEEP_SOME_SPARE):
            ctypes.CDLL(None).mallopt(*option)


def collect_all_soon() -> None:
    """After a project has closed: some of it may have been frozen along with the libraries."""

    def collect() -> None:
        was_frozen = gc.get_freeze_count()
        gc.unfreeze()
        gc.collect()
        if was_frozen:
            gc.freeze()

    QTimer.singleShot(0, collect)
