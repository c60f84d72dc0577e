"""How a long job reports its progress, and how it is stopped."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Called often with the share done, from 0 to 1. It raises `Cancelled` to stop the job."""


class Cancelled(Exception):
    """The job's result is no longer wanted."""


def no_progress(_done: float) -> None:
    """For callers that neither watch nor cancel."""


def part(progress: Progress, start: float, end: float) -> Progress:
    """The progress of one stage that fills `start` to `end` of a larger job."""
    return lambda done: progress(start + done * (end - start))
