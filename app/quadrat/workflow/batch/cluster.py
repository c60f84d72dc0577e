"""The same jobs on a Dask cluster that shares the files. Workers get paths and settings, as JSON."""

import time
from collections.abc import Callable, Generator, Sequence
from functools import partial
from typing import Any

from threadpoolctl import threadpool_limits

from quadrat.messages import Message, QuadratError, tr
from quadrat.progress import Progress
from quadrat.tiles import Window
from quadrat.workflow.batch.jobs import Outcome, SceneJob, attempt, finish, map_part, start
from quadrat.workflow.batch.records import decoded, encoded

TILES_A_PART = 36
_CONNECTING_SECONDS = 10
_POLL_SECONDS = 0.02


def on_cluster(
    client: Any, jobs: Sequence[SceneJob], progress: Progress, notify: Callable[[Message], None]
) -> Generator[tuple[SceneJob, Outcome]]:
    """Each job's outcome as it comes. Dask gives the work of a worker that dies to another."""
    from distributed import as_completed

    address = client.scheduler.address
    if jobs and not client.nthreads():
        notify(Message("The scheduler at {address} has no workers yet. Waiting for them.", address=address))
    running: Any = as_completed(loop=client.loop)  # type: ignore[no-untyped-call]
    steps: dict[str, tuple[SceneJob, str]] = {}
    parts: dict[str, tuple[Window, ...]] = {}
    awaited: dict[str, int] = {}
    problems: dict[str, Outcome] = {}
    done = 0.0

    def submit(job: SceneJob, step: str, argument: object) -> None:
        # Later steps go first, so that scenes are finished and their parts do not pile up on disk.
        future = client.submit(
            quadrat_step,
            step,
            encoded(job),
            encoded(argument),
            pure=False,
            priority=list(_STEPS).index(step),
            fifo_timeout=0,
        )
        steps[future.key] = job, step
        running.add(future)

    for job in jobs:
        submit(job, "start", TILES_A_PART)
    while steps:
        # Not a blocking wait: the job must be stoppable while the cluster has no workers.
        progress(min(done / len(jobs), 1))
        if not running.has_ready():
            time.sleep(_POLL_SECONDS)
            continue
        future = next(running)
        job, step = steps.pop(future.key)
        outcome = _outcome(future, address)
        if outcome.parts:
            parts[job.name], awaited[job.name] = outcome.parts, len(outcome.parts)
            for window in outcome.parts:
                submit(job, "part", window)
            continue
        done += 1 / (len(parts.get(job.name, ())) + 1)
        if step != "part":
            yield job, outcome
            continue
        awaited[job.name] -= 1
        if outcome.problem:
            problems[job.name] = outcome
        if not awaited[job.name] and job.name in problems:
            yield job, problems[job.name]
        elif not awaited[job.name]:
            submit(job, "finish", parts[job.name])


_STEPS: dict[str, tuple[Callable[..., Any], Any]] = {
    "start": (start, int),
    "part": (map_part, Window),
    "finish": (finish, tuple[Window, ...]),
}


def quadrat_step(step: str, job_json: bytes, argument_json: bytes) -> bytes:
    """What a worker runs. Dask's dashboard shows it by this name."""
    job, (work, kind) = decoded(job_json, SceneJob), _STEPS[step]
    with threadpool_limits(1, "blas"):
        return encoded(attempt(job, partial(work, job, decoded(argument_json, kind))))


def connected(address: str) -> Any:
    """A Dask client, to be closed."""
    try:
        from distributed import Client
    except ImportError as error:
        raise QuadratError(
            "--scheduler needs Dask. Install Quadrat with its extra “cluster”, here and on the cluster."
        ) from error
    try:
        # With no address, Dask would start a cluster of its own.
        if not address.strip():
            raise ValueError("the address is empty")
        return Client(  # type: ignore[no-untyped-call]
            address, timeout=_CONNECTING_SECONDS, set_as_default=False, direct_to_workers=False
        )
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise QuadratError(
            "No Dask scheduler answers at “{address}”: {cause}. Check that it runs, and give its address as "
            "tcp://HOST:8786.",
            address=address,
            cause=error,
        ) from error


def _outcome(future: Any, address: str) -> Outcome:
    from distributed import KilledWorker

    try:
        return decoded(future.result(), Outcome)
    except KilledWorker:
        return Outcome(tr("Every worker that took this scene died. Give the workers more memory."))
    except Exception as error:
        raise QuadratError(
            "The cluster at {address} stopped working ({cause}). Check that the scheduler runs, and that it "
            "and the workers have this version of Quadrat. Then run the batch again: finished maps are kept.",
            address=address,
            cause=f"{type(error).__name__}: {error}"[:300],
        ) from error
