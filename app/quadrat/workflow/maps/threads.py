"""Spreading tiles over the processor's cores."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

Job = TypeVar("Job")
Result = TypeVar("Result")


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def keep_blas_to_one_thread() -> None:
    """Our own threads already fill the cores, and BLAS's would only get in their way.

    The limit is one for the whole process. It is never lifted, because the thread that lifted it could
    not know whether another is still at work.
    """
    _blas().limit(limits=1)
    # SciPy brings a BLAS of its own, which may be loaded later.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"


@cache
def _blas() -> Any:
    return ThreadpoolController().select(user_api="blas")


def in_parallel(work: Callable[[Job], Result], jobs: Iterable[Job], workers: int) -> Generator[Result]:
    """Results in the order of `jobs`, with only a few made ahead of the caller. Closing it ends the work."""
    pool = ThreadPoolExecutor(workers, "quadrat-tiles")
    ahead: deque[Future[Result]] = deque()
    try:
        for job in jobs:
            ahead.append(pool.submit(work, job))
            if len(ahead) > 2 * workers:
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
