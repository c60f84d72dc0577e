"""Recognises that memory has run out, in whichever way a library reports it, and says so in words."""

import errno
import re

from quadrat.messages import QuadratError

# From GDAL, ONNX Runtime, HDF5, the loader of libraries and Python's threads, which raise no MemoryError.
_COMPLAINTS = re.compile(
    r"bad[_ ]alloc|out of memory|(cannot|failed to|unable to) allocate|memory allocation failed"
    r"|failed to map segment|can't start new thread",
    re.IGNORECASE,
)


def with_memory_explained(error: BaseException) -> BaseException:
    """A message for the analyst if lack of memory caused this error, and otherwise the error itself.

    Causes count too, since a reader may have taken the failure for a fault of its file.
    """
    cause: BaseException | None = error
    while cause is not None:
        if (
            isinstance(cause, MemoryError)
            or (isinstance(cause, OSError) and cause.errno == errno.ENOMEM)
            or (not isinstance(cause, QuadratError) and _COMPLAINTS.search(str(cause)))
        ):
            return QuadratError(
                "The computer ran out of memory. Your files and labels are safe. Close other programs and "
                "try again, or work on a smaller area or on fewer bands or dates."
            )
        cause = cause.__cause__
    return error
