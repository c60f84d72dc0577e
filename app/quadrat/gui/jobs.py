"""Background work. A job gets frozen inputs and can be cancelled; a cancelled job's result is dropped."""

import os
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, TypeVar

from PySide6.QtCore import QCoreApplication, QObject, Qt, Signal

from quadrat.progress import Cancelled, Progress

Result = TypeVar("Result")


def background_threads(count: int, name: str) -> ThreadPoolExecutor:
    """Threads that leave the processor to the window's thread whenever it wants it."""
    return ThreadPoolExecutor(count, name, initializer=_give_way)


def _give_way() -> None:
    # Only on Linux is niceness a thread's own. The threads that it starts inherit it.
    if sys.platform == "linux":
        os.nice(10)


@dataclass(eq=False)
class Job:
    title: str
    work: Callable[[Progress], Any]
    then: Callable[[Any], object]
    done: float = 0.0
    cancelled: bool = False
    started: float = field(default_factory=time.monotonic)

    def report(self, done: float) -> None:
        if self.cancelled:
            raise Cancelled
        self.done = done

    @property
    def seconds_left(self) -> float | None:
        elapsed = time.monotonic() - self.started
        return elapsed * (1 - self.done) / self.done if elapsed > 1.5 and self.done > 0.01 else None


class JobQueue(QObject):
    """Runs jobs one after another. Results and errors arrive on the window's thread.

    An error is raised there, and so reaches the application's exception hook.
    """

    changed = Signal()
    _ended = Signal(object, object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.jobs: list[Job] = []
        self._thread = background_threads(1, "quadrat-job")
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return bool(self.jobs)

    def add(self, title: str, work: Callable[[Progress], Result], then: Callable[[Result], object]) -> None:
        job = Job(title, work, then)
        self.jobs.append(job)
        self._thread.submit(self._run, job)
        self.changed.emit()

    def replace(
        self, title: str, work: Callable[[Progress], Result], then: Callable[[Result], object]
    ) -> None:
        self._drop_jobs()
        self.add(title, work, then)

    def cancel(self) -> None:
        self._drop_jobs()
        self.changed.emit()

    def finish(self) -> None:
        """Waits for every job, and delivers their results."""
        self._thread.submit(int).result()
        QCoreApplication.sendPostedEvents(self)

    def close(self) -> None:
        """Returns when the running job has stopped, so that its files can be closed."""
        self._drop_jobs()
        self._thread.shutdown()

    def _drop_jobs(self) -> None:
        while self.jobs:
            self.jobs.pop().cancelled = True

    def _run(self, job: Job) -> None:
        try:
            job.started = time.monotonic()
            job.report(0.0)
            self._ended.emit(job, job.work(job.report), None)
        except Exception as error:
            self._ended.emit(job, None, error)

    def _deliver(self, job: Job, result: object, error: Exception | None) -> None:
        if job.cancelled:
            # An image or a project that nobody wants any more must let go of its files.
            getattr(result, "close", int)()
            return
        self.jobs.remove(job)
        try:
            if error is not None:
                raise error
            job.then(result)
        finally:
            self.changed.emit()
